//! Tests of moving matches and calibrations between classrooms as files, and of flashing the robots from the page.

use serde_json::{Value, json};

use super::page::TestPage;
use super::*;
use crate::classroom::{Action, StageName};

const CALIBRATION: &str = include_str!("../../../tests/data/calibration-1.toml");
const JOURNAL: &str = include_str!("../../../tests/data/journal-1.jsonl");

fn load(page: &mut TestPage, bytes: impl Into<Vec<u8>>) -> Value {
    let (name, bytes) = ("download (1).txt".to_owned(), bytes.into());
    match page.classroom().handle(Action::Load { name, bytes }) {
        Ok(reply) => json!(reply),
        Err(refusal) => json!(refusal),
    }
}

fn as_notepad_saves_it(text: &str) -> Vec<u8> {
    let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_saved_match_is_carried_on_elsewhere_and_loading_it_again_adds_nothing() {
    let mut first = TestPage::in_a_game(true);
    first.play(&[11, 22]);
    let file = first.send(json!({ "action": "save_match", "match": "sim-1" }));
    let text = file["text"].as_str().unwrap();

    let mut second = TestPage::at(StageName::Welcome);
    assert_eq!(load(&mut second, as_notepad_saves_it(text))["match"], "sim-1");
    second.send(json!({ "action": "carry_on", "match": "sim-1" }));
    second.play(&[33]);
    assert_eq!(load(&mut second, text)["match"], "sim-1");
    assert_eq!(second.inked_cells(), [11, 22, 33]);

    let longer = second.send(json!({ "action": "save_match", "match": "sim-1" }));
    assert_eq!(load(&mut first, longer["text"].as_str().unwrap())["match"], "sim-2");
    assert_eq!(first.past_matches().as_array().unwrap().len(), 2);
}

#[test]
fn a_loaded_calibration_is_offered_at_once_and_replaces_no_other() {
    let mut page = TestPage::at(StageName::Ready);
    let name = load(&mut page, CALIBRATION)["calibration"].take();
    assert_eq!(load(&mut page, as_notepad_saves_it(CALIBRATION))["calibration"], name);
    let mut other: toml::Table = CALIBRATION.parse().unwrap();
    other["lag_ms"] = 12.5.into();
    let second = format!("{} (2)", name.as_str().unwrap());
    assert_eq!(load(&mut page, other.to_string())["calibration"], second);
    assert_eq!(page.state()["setup"]["calibrations"], json!([second, name]));
    let saved = page.send(json!({ "action": "save_calibration", "name": second }));
    assert!(saved["text"].as_str().unwrap().contains("lag_ms = 12.5"), "{saved}");
}

#[test]
fn a_file_that_cannot_be_loaded_is_named_and_nothing_is_stored() {
    let mut page = TestPage::at(StageName::Welcome);
    for (text, cause) in [
        (String::new(), "neither a match nor a calibration"),
        ("%PDF-1.7".to_owned(), "neither a match nor a calibration"),
        (JOURNAL.replacen("\"format\":1", "\"format\":2", 1), "newer Morpion"),
        (JOURNAL.replacen("\"event\":", "event:", 1), "line 2"),
        (CALIBRATION.replace("noise", "nose"), "noise"),
        (JOURNAL.to_owned() + &" ".repeat(4 << 20), "larger than 4 MiB"),
    ] {
        let refusal = load(&mut page, text);
        let words = refusal["text"].as_str().unwrap();
        assert!(words.contains("download (1).txt") && words.contains(cause), "{words}");
    }
    let stored = page.send(json!({ "action": "matches" }));
    assert_eq!(
        stored,
        json!({ "type": "matches", "matches": [], "calibrations": [], "lab_games": [], "has_older": false })
    );
}

#[test]
fn robots_that_the_page_has_flashed_start_their_programs_until_those_are_erased() {
    let mut page = TestPage::at(StageName::Ready);
    for (erase, outcome) in [(false, "flashed"), (true, "erased")] {
        page.send(json!({ "action": "flash", "erase": erase }));
        page.until(|state| state.stage == StageName::Ready);
        assert_eq!(page.state()["setup"]["last_flash"], outcome);

        let mut table = page.0.computer.hardware().table.clone();
        table.plug_all(false);
        for role in Role::BOTH {
            table.switch_on(role);
            table.press(role, Button::Center, Duration::from_millis(150));
        }
        while !table.are_presses_done() {
            table.advance(Duration::from_millis(50));
        }
        for robot in &table.world.robots {
            assert_eq!(robot.thymio.is_running(), !erase, "{outcome}");
        }
    }
}
