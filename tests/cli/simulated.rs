//! Tests of the commands that need no connection to a robot, such as `play --sim` and `sheet`.

use serde_json::json;

use super::*;

const MATCH: &str = "play --sim --speed max --moves 22,22,11,21,12,23";

#[test]
fn a_match_refuses_a_taken_cell_draws_five_marks_by_infrared_and_cross_wins() {
    let folder = Folder::new();
    let events = folder.json(&format!("{MATCH} --seed 1 --paper paper.svg --trace pen.csv"));
    assert_eq!(each(&events, "refused", "xy"), json!([22]));
    assert_eq!(each(&events, "drawn", "xy"), json!([22, 11, 21, 12, 23]));
    assert_eq!(each(&events, "drawn", "via"), json!(vec!["infrared"; 5]));
    assert_eq!(each(&events, "game_over", "winner"), json!(["cross"]));
    assert_eq!(
        each(&events, "game_over", "score"),
        json!([{ "cross": 1, "square": 0, "draws": 0 }])
    );
    assert_eq!(
        folder.json("judge pen.csv --moves 22,22,11,21,12,23")[0]["legible"],
        true
    );
    folder.write("pen.csv", folder.read("pen.csv").replace(',', ";"));
    assert_eq!(folder.json("judge pen.csv --moves 22,11,21,12,33")[0]["legible"], false);
    assert!(
        folder.read("paper.svg").len() > folder.run("sheet -o blank.svg").out.len() + folder.read("blank.svg").len()
    );
}

#[test]
fn the_same_seed_gives_the_same_events_and_picture() {
    let play = |seed| {
        let folder = Folder::new();
        let line =
            format!("play --sim --speed max --cross random --square negamax --games 2 --paper p.svg --seed {seed}");
        (folder.json(&line), folder.read("p.svg"))
    };
    assert_eq!(play(5), play(5));
    assert_ne!(play(5).1, play(6).1);
}

#[test]
fn without_a_terminal_it_prints_lines_and_obeys_typed_ones() {
    let out = Folder::new()
        .run_typing("play --sim --speed max --seed 1 --square negamax", "\u{feff}11\r\n")
        .out;
    assert!(out.contains("A cross at 11.") && out.contains("Drawn at 22"), "{out}");
}

#[test]
fn with_yes_the_cells_on_standard_input_are_played() {
    let folder = Folder::new();
    let line = "play --sim --speed max --seed 1 --yes --json --trace pen.csv";
    let events = folder.run_typing(line, "22\n11\n21\n12\n23\n").lines();
    assert_eq!(each(&events, "drawn", "xy"), json!([22, 11, 21, 12, 23]));
    assert_eq!(each(&events, "new_game", "game"), json!([1]));
    assert_eq!(folder.json("judge pen.csv --moves 22,11,21,12,23")[0]["legible"], true);
}

#[test]
fn typed_lines_are_obeyed_in_their_order() {
    let events = Folder::new()
        .run_typing("play --sim --speed max --seed 1 --json", "22\nabandon\n")
        .lines();
    let place = |event: &str| events.iter().position(|line| line["event"] == event).expect(event);
    assert!(place("drawn") < place("abandoned"));
}

#[test]
fn standalone_robots_play_a_series_by_infrared_alone() {
    let folder = Folder::new();
    let events = folder.json("play --sim --standalone --speed max --seed 1 --cross negamax --square negamax --games 3");
    assert_eq!(
        each(&events, "game_over", "score")[2],
        json!({ "cross": 0, "square": 0, "draws": 3 })
    );
    assert_eq!(each(&events, "drawn", "via"), json!(vec!["infrared"; 27]));
    let events = folder.json("play --sim --standalone --speed max --seed 1 --square negamax --moves 11");
    assert_eq!(each(&events, "drawn", "xy"), json!([11, 22]));
    let events = folder.json("play --sim --standalone --speed max --seed 1 --cross negamax:1 --moves 11");
    assert_eq!(each(&events, "players", "cross"), json!(["negamax:1"]));
}

#[test]
fn every_page_shares_one_geometry() {
    let folder = Folder::new();
    let sheets =
        ["a3", "a2", "a4-tiles"].map(|page| folder.json(&format!("sheet --page {page} -o {page}.pdf")).remove(0));
    assert!(
        sheets
            .iter()
            .all(|sheet| sheet["cells"] == sheets[0]["cells"] && sheet["drawer"] == sheets[0]["drawer"])
    );
    assert_eq!(
        (&sheets[0]["cells"]["31"], &sheets[1]["page_mm"]),
        (&json!([60.0, 60.0]), &json!([420.0, 594.0]))
    );
    let pdf = String::from_utf8_lossy(&std::fs::read(folder.path("a4-tiles.pdf")).unwrap()).into_owned();
    assert!(pdf.contains("/Count 2") && pdf.contains("/PrintScaling /None"));
}

#[test]
fn a_class_can_load_its_own_drawer() {
    let folder = Folder::new();
    folder.write(
        "ours/drawer.aesl",
        include_str!("../../aseba/dead-reckoning/drawer.aesl").replace('\n', "\r\n"),
    );
    let events = folder.json(&format!("{MATCH} --programs ours --profile ideal"));
    assert_eq!(each(&events, "game_over", "winner"), json!(["cross"]));
}

#[test]
fn exported_programs_carry_the_calibration_and_never_replace_other_files() {
    let folder = Folder::new();
    let found = folder.json("calibrate --sim --seed 1").remove(0);
    folder.write(
        "data/calibrations/drawer-drawer.toml",
        folder.read(found["file"].as_str().unwrap()),
    );
    for unmeasured in ["flash --export out", "flash --yes --drawer tcp:127.0.0.1:1"] {
        folder.fails(unmeasured, 2, &["needs its own figures", "--uncalibrated"]);
    }
    folder.json("flash --calibration drawer --export out --firmware 12");
    assert!(
        folder
            .read("out/drawer.aesl")
            .contains(r#"name="CALIBRATED" value="1""#)
    );
    let code: Vec<u16> =
        serde_json::from_value(folder.json("compile out/drawer.aesl --firmware 12")[0]["bytecode"].clone()).unwrap();
    let card = std::fs::read(folder.path("out/drawer-sd-card/VMCODE.ABO")).unwrap();
    assert_eq!(card[..12], *b"ABO\0\0\0\x05\0\x08\0\x0C\0");
    assert_eq!(
        card[20..card.len() - 2],
        code.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>()
    );
    folder.write("out/master.aesl", "a class's work");
    folder.fails(
        "flash --uncalibrated --export out",
        1,
        &["master.aesl is there already"],
    );
}

#[test]
fn a_master_on_its_own_plays_both_sides_at_the_stronger_level_and_says_so() {
    let played = Folder::new()
        .run("play --sim --standalone --speed max --seed 1 --cross random --square negamax --games 1 --json");
    assert!(played.errors.contains("one level for both sides"), "{}", played.errors);
    assert_eq!(each(&played.lines(), "game_over", "winner"), serde_json::json!([null]));
}

#[test]
fn a_classes_guided_drawer_is_not_flashed() {
    let folder = Folder::new();
    folder.write(
        "ours/drawer.aesl",
        include_str!("../../aseba/drawer.aesl").replace("leds.top(0, 0, 32)", "leds.top(0, 9, 32)"),
    );
    for command in [
        "flash --uncalibrated --export out",
        "play --sim --standalone --moves 22",
    ] {
        folder.fails(
            &format!("{command} --programs ours"),
            1,
            &["aseba/standalone/drawer.aesl"],
        );
    }
}
