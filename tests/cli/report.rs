//! Tests of `morpion report`, and of replaying the traffic that a report contains.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use serde_json::json;

use super::*;

const PLAY: &str = "play --sim --speed max --seed 1 --profile ideal";
/// The `report` command, aimed at a port that does not exist, so that it touches no robot plugged into this computer.
const REPORT: &str = "report --target ser:./nothing";

/// Unzips a report, and returns the text of each file by its name.
pub fn unzip(report: Vec<u8>) -> BTreeMap<String, String> {
    let mut zip = zip::ZipArchive::new(Cursor::new(report)).unwrap();
    let indices = 0..zip.len();
    let file = |index| {
        let mut file = zip.by_index(index).unwrap();
        let mut text = String::new();
        file.read_to_string(&mut text).unwrap();
        (file.name().unwrap().into_owned(), text)
    };
    indices.map(file).collect()
}

fn report(folder: &Folder) -> BTreeMap<String, String> {
    let file = folder.json(REPORT)[0]["file"].as_str().unwrap().to_owned();
    unzip(std::fs::read(folder.path(file)).unwrap())
}

#[test]
fn a_report_holds_the_journal_the_calibration_the_findings_and_traffic_that_replays() {
    let folder = Folder::new();
    let events = folder.json(&format!("{PLAY} --loss 20 --square negamax --moves 11,33"));
    folder.json("calibrate --sim --seed 1");
    let files = report(&folder);
    for name in [
        "simulated/matches/0001.jsonl",
        "simulated/calibrations/drawer-drawer.toml",
    ] {
        assert_eq!(files[name], folder.read(&format!("data/{name}")));
    }
    let findings: Value = files["doctor.json"].parse().unwrap();
    assert_eq!(findings["problems"][0]["kind"], "cannot_open");
    assert!(files["simulated/traffic/0002.jsonl"].contains("\"of\":\"calibration\""));
    assert_eq!(folder.json("replay morpion-report.zip"), events);
}

#[test]
fn a_resumed_match_a_classs_own_programs_and_robots_on_their_own_replay() {
    let folder = Folder::new();
    folder.write(
        "ours/drawer.aesl",
        include_str!("../../aseba/dead-reckoning/drawer.aesl"),
    );
    for options in [
        "--moves 22",
        "--resume --moves 11",
        "--programs ours --moves 31",
        "--standalone --moves 13",
    ] {
        let events = folder.json(&format!("{PLAY} {options} --record traffic.jsonl"));
        let replayed = folder.json("replay traffic.jsonl");
        assert_eq!(
            each(&replayed, "drawn", "time"),
            each(&events, "drawn", "time"),
            "{options}"
        );
        assert_eq!(each(&replayed, "drawn", "xy").as_array().unwrap().len(), 1, "{options}");
    }
}

#[test]
fn a_recording_that_cannot_be_replayed_says_why() {
    let folder = Folder::new();
    folder.json(&format!("{PLAY} --moves 22 --record whole.jsonl"));
    let whole = folder.read("whole.jsonl");
    let lines: Vec<&str> = whole.split_inclusive('\n').collect();
    for (spoilt, words) in [
        (
            whole.replacen("\"match_id\":", "\"match_id\":-", 1),
            "sends other bytes",
        ),
        (whole.replacen("\"format\":1", "\"format\":2", 1), "newer"),
        (whole.replacen("nanoseconds", "?", 1), "line 2"),
        (lines[0].to_owned() + &lines[lines.len() / 2..].concat(), "beginning"),
    ] {
        folder.write("spoilt.jsonl", spoilt);
        folder.fails("replay spoilt.jsonl", 1, &["spoilt.jsonl", words]);
    }
    folder.write("torn.jsonl", &whole[..whole.len() / 2]);
    assert_eq!(folder.json("replay torn.jsonl")[0]["event"], "ready");
}

/// The fixture holds the first lines of a recording from version 0.1.0. The robots' programs differ from that
/// version's, so the replay may send other bytes, but every line must still parse.
#[test]
fn a_recording_of_version_0_1_0_is_read_to_its_end() {
    let folder = Folder::new();
    folder.write("old.jsonl", include_str!("../data/recording-1.jsonl"));
    let Outcome { status, errors, .. } = folder.run("replay old.jsonl");
    assert!(
        status == 1 && errors.contains("sends other bytes") && errors.contains("journal"),
        "{errors}"
    );
}

#[test]
fn a_report_is_made_with_nothing_stored_and_with_files_that_cannot_be_read() {
    let folder = Folder::new();
    assert_eq!(
        report(&folder).keys().collect::<Vec<_>>(),
        ["doctor.json", "morpion-report.json"]
    );
    folder.fails("replay morpion-report.zip", 1, &["does not record a match"]);
    folder.write("data/calibrations/drawer-red.toml", "format = ");
    folder.write("data/matches/0001.jsonl/a folder", "");
    let files = report(&folder);
    assert_eq!(files["calibrations/drawer-red.toml"], "format = ");
    assert!(files["left-out.txt"].contains("matches/0001.jsonl"));
}

#[test]
fn the_robots_of_a_match_that_is_going_on_are_left_alone() {
    let folder = Folder::new();
    folder.write("data/lock", "");
    let lock = std::fs::File::open(folder.path("data/lock")).unwrap();
    lock.lock().unwrap();
    let findings: Value = report(&folder)["doctor.json"].parse().unwrap();
    assert_eq!(findings["asked_robots"], json!(false));
    assert!(!findings.to_string().contains("cannot_open"));
}

#[test]
fn a_match_goes_on_when_its_traffic_cannot_be_kept() {
    let folder = Folder::new();
    folder.write("data/simulated/traffic", "a file in the folder's place");
    let Outcome { status, out, errors } = folder.run(&format!("{PLAY} --moves 22"));
    assert!(
        status == 0 && out.contains("Drawn at 22") && errors.contains("no traffic is kept"),
        "{out}{errors}"
    );
}
