//! Tests of the files that Morpion stores: match journals and calibrations.

use serde_json::json;

use super::*;

const PLAY: &str = "play --sim --speed max --seed 1";
const JOURNAL: &str = "data/simulated/matches/0001.jsonl";

#[test]
fn replay_lists_a_match_and_shows_its_events() {
    let folder = Folder::new();
    let events = folder.json(&format!("{PLAY} --moves 11,12,21,22,31"));
    assert_eq!(
        folder.json("replay")[0]["score"],
        json!({ "cross": 1, "square": 0, "draws": 0 })
    );
    assert_eq!(folder.json("replay sim-1"), events);
    folder.fails("replay 7", 1, &["no match 7", "morpion replay"]);
}

#[test]
fn a_torn_last_line_costs_that_line_only() {
    let folder = Folder::new();
    folder.json(&format!("{PLAY} --moves 11,12,21"));
    let whole = folder.read(JOURNAL);
    folder.write(JOURNAL, &whole[..whole.len() - 9]);
    let events = folder.json(&format!("{PLAY} --resume --moves 22,31"));
    assert_eq!(each(&events, "game_over", "winner"), json!(["cross"]));
    assert_eq!(
        each(&folder.json("replay last"), "move", "xy"),
        json!([11, 12, 21, 22, 31])
    );
    assert!(folder.read(JOURNAL).lines().all(|line| line.parse::<Value>().is_ok()));
}

#[test]
fn an_unreadable_or_newer_journal_is_named_and_left_as_it_is() {
    let folder = Folder::new();
    folder.json(&format!("{PLAY} --moves 11"));
    let whole = folder.read(JOURNAL);
    for (spoilt, words) in [
        (whole.replacen("\"ready\"", "?", 1), "line 2"),
        (whole.replacen(":1,", ":2,", 1), "newer"),
    ] {
        folder.write(JOURNAL, &spoilt);
        folder.fails(&format!("{PLAY} --resume --moves 22"), 1, &["0001.jsonl", words]);
        folder.json(&format!("{PLAY} --moves 11"));
        assert_eq!(folder.read(JOURNAL), spoilt);
        std::fs::remove_file(folder.path("data/simulated/matches/0002.jsonl")).unwrap();
    }
}

#[test]
fn a_second_host_on_the_same_folder_is_refused() {
    let folder = Folder::new();
    folder.write("data/simulated/lock", "");
    let lock = std::fs::File::open(folder.path("data/simulated/lock")).unwrap();
    lock.lock().unwrap();
    folder.fails(&format!("{PLAY} --moves 11"), 1, &["another Morpion", "--data-dir"]);
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_named_and_nothing_is_shown_that_was_not_stored() {
    let folder = Folder::new();
    let script =
        format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" --data-dir data --json {PLAY} --moves 11,12,21,22,33,31");
    let mut shell = Command::new("sh");
    let output = shell
        .args(["-c", &script, env!("CARGO_BIN_EXE_morpion")])
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("Free some space"),
        "{output:?}"
    );
    assert!(
        folder
            .read(JOURNAL)
            .contains(std::str::from_utf8(&output.stdout).unwrap())
    );
}

#[test]
fn a_calibration_is_stored_under_its_name_and_never_replaces_an_unreadable_file() {
    let folder = Folder::new();
    let found = folder.json("calibrate --sim --seed 1 --calibration Zoé/2").remove(0);
    assert_eq!(found["name"], "Zoé/2");
    folder.json("play --sim --speed max --seed 1 --moves 11 --calibration ZOÉ/2");
    folder.fails("play --sim --moves 11 --calibration Max", 1, &["`Max`", "only Zoé/2"]);
    let file = found["file"].as_str().unwrap();
    folder.write(file, "format = ");
    folder.fails(
        "calibrate --sim --calibration Zoé/2",
        1,
        &["cannot read", "left as it is"],
    );
    assert_eq!(folder.read(file), "format = ");
}

/// The fixtures are files exactly as a release wrote them. Never edit them: add new fixtures for a new format.
#[test]
fn files_of_format_1_open_whole() {
    let folder = Folder::new();
    folder.write(JOURNAL, include_str!("../data/journal-1.jsonl"));
    folder.write(
        "data/simulated/calibrations/drawer-blue.toml",
        include_str!("../data/calibration-1.toml"),
    );
    let stored: Vec<Value> = folder
        .read(JOURNAL)
        .lines()
        .skip(1)
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(folder.json("replay last"), stored);
    let events = folder.json("play --sim --speed max --resume --calibration blue --moves 33");
    assert_eq!(each(&events, "drawn", "xy")[0], 33);
}

#[test]
fn a_calibration_of_the_first_release_serves_a_guided_drawer_that_is_not_its_own() {
    let folder = Folder::new();
    folder.write(
        "data/simulated/calibrations/drawer-blue.toml",
        include_str!("../data/calibration-1.toml"),
    );
    for seed in ["--seed 3", "--seed 4"] {
        let moves = "--moves 22,11,21,23,12,32,31,13,33";
        folder.json(&format!(
            "play --sim --speed max {seed} --calibration blue {moves} --trace pen.csv"
        ));
        assert_eq!(
            folder.json(&format!("judge pen.csv {moves}"))[0]["legible"],
            true,
            "{seed}"
        );
    }
}

#[test]
fn an_event_of_a_later_version_is_kept_and_skipped() {
    let folder = Folder::new();
    folder.json(&format!("{PLAY} --moves 22"));
    let unknown = "{\"event\":\"moon_rises\",\"robot\":\"drawer\",\"time\":10.0}\n";
    let before = folder.read(JOURNAL) + unknown;
    folder.write(JOURNAL, &before);
    folder.json(&format!("{PLAY} --resume --moves 11"));
    assert!(folder.read(JOURNAL).starts_with(&before));
    assert_eq!(each(&folder.json("replay last"), "move", "xy"), json!([22, 11]));

    folder.write(JOURNAL, before.replace("\"cross\"", "\"circle\""));
    folder.fails("replay last", 1, &["0001.jsonl", "`circle`"]);
}

#[test]
fn a_last_line_that_an_edit_has_spoilt_is_not_dropped_as_torn() {
    let folder = Folder::new();
    let whole = include_str!("../data/journal-1.jsonl");
    let spoilt = format!("{whole}{{\"event\":\"parked\",\"time\":99.0,}}\n");
    folder.write(JOURNAL, &spoilt);
    folder.fails(
        &format!("{PLAY} --resume --moves 33"),
        1,
        &["0001.jsonl", "trailing comma"],
    );
    assert_eq!(folder.read(JOURNAL), spoilt);

    folder.write(
        JOURNAL,
        format!("{whole}{{\"event\":\"score\",\"score\":{{\"cross\":0}}"),
    );
    assert_eq!(folder.json("replay last").len(), whole.lines().count() - 1);
}

#[test]
fn a_match_is_found_by_the_name_of_its_file() {
    let folder = Folder::new();
    let events = folder.json(&format!("{PLAY} --moves 22"));
    for name in ["1", "0001", "0001.jsonl", "sim-0001", JOURNAL] {
        assert_eq!(folder.json(&format!("replay {name}")), events, "{name}");
    }
    folder.write("0042.jsonl", folder.read(JOURNAL));
    assert_eq!(folder.json("replay 0042"), events);
}

#[test]
fn the_hidden_twins_that_macos_makes_are_passed_over() {
    let folder = Folder::new();
    folder.write(
        "data/calibrations/drawer-blue.toml",
        include_str!("../data/calibration-1.toml"),
    );
    folder.write(
        "data/calibrations/._drawer-blue.toml",
        b"\0\x05\x16\x07\0\x02\0\0Mac OS X",
    );
    folder.write("data/matches/._0001.jsonl", b"\0\x05\x16\x07\0\x02\0\0Mac OS X");
    folder.json("flash --calibration blue --export out");
    assert!(
        folder
            .read("out/drawer.aesl")
            .contains(r#"name="CALIBRATED" value="1""#)
    );
    assert!(folder.json("replay").is_empty());
}

#[test]
fn a_calibration_is_found_however_its_accent_is_spelt() {
    let composed = "Zo\u{e9}";
    let decomposed = "Zoe\u{301}";
    // The last file name is how version 0.1.0 encoded a decomposed accent.
    for file in ["drawer-zo\u{e9}.toml", "drawer-zoe\u{301}.toml", "drawer-zoe_301_.toml"] {
        let folder = Folder::new();
        folder.write(
            &format!("data/simulated/calibrations/{file}"),
            include_str!("../data/calibration-1.toml"),
        );
        for name in [composed, decomposed] {
            folder.json(&format!("{PLAY} --moves= --calibration {name}"));
        }
        folder.json(&format!("calibrate --sim --seed 1 --calibration {decomposed}"));
        assert_eq!(
            std::fs::read_dir(folder.path("data/simulated/calibrations"))
                .unwrap()
                .count(),
            1,
            "{file}"
        );
    }
}

#[test]
fn a_second_calibration_with_no_name_gets_a_free_one() {
    let folder = Folder::new();
    let names = [1, 2].map(|seed| folder.json(&format!("calibrate --sim --seed {seed}"))[0]["name"].clone());
    assert_eq!(names, ["drawer", "drawer (2)"]);
}
