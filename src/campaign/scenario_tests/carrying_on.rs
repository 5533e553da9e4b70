//! Tests of resuming: an interrupted match is offered again with nothing lost, and each group of players keeps its own
//! entry in the list of past matches.

use serde_json::{Value, json};

use super::page::TestPage;
use super::*;
use crate::campaign::disturbance::Act;
use crate::classroom::play::match_options::Robots;
use crate::classroom::storage::journal::Resume;
use crate::classroom::{CalibrationChoice, Output, StageName};

const ROOM: &str = "http://192.0.2.7:8642/";
const CROSSES_WIN: [i16; 5] = [11, 12, 21, 22, 31];

fn name_teams(page: &mut TestPage, cross: &str, square: &str) {
    page.send(json!({ "action": "team", "mark": "cross", "name": cross }));
    page.send(json!({ "action": "team", "mark": "square", "name": square }));
}

/// Returns a page whose match is in its second game. The crosses lead 1–0, and the board has a square at 22 and a cross
/// at 33.
fn in_the_second_game(is_simulated: bool) -> TestPage {
    let mut page = TestPage::in_a_game(is_simulated);
    name_teams(&mut page, "Lions", "Zèbres");
    page.classroom().set_room(Some(ROOM.to_owned()));
    page.play(&CROSSES_WIN);
    page.begin();
    page.play(&[22, 33]);
    page
}

fn assert_is_the_second_game(game: &Value) {
    let moves = json!([{ "mark": "square", "xy": 22 }, { "mark": "cross", "xy": 33 }]);
    assert_eq!(game["moves"], moves);
    assert_eq!(game["score"], json!({ "cross": 1, "square": 0, "draws": 0 }));
}

#[test]
fn a_killed_match_is_offered_and_carried_on_with_its_board_ink_score_teams_and_room() {
    for is_simulated in [false, true] {
        let mut page = in_the_second_game(is_simulated);
        if is_simulated {
            page.0.options.robots = Robots::SIMULATED;
        }
        page.0.start_host();
        page.classroom().play().unwrap();
        let state = page.state();
        let offer = &state["interrupted"][0];
        assert_eq!((&state["stage"], &offer["room"]), (&json!("welcome"), &json!(ROOM)));
        assert_is_the_second_game(offer);

        page.send(json!({ "action": "carry_on", "match": offer["match"] }));
        let mut outputs = std::iter::from_fn(|| page.classroom().poll_output());
        assert!(outputs.any(|output| matches!(output, Output::ReopenRoom(room) if room == ROOM)));
        assert_is_the_second_game(&page.until_match(|table| table["awaits_move"] == true));
        assert_eq!(page.state()["teams"], json!({ "cross": "Lions", "square": "Zèbres" }));
        assert_eq!(page.inked_cells(), [22, 33]);
        page.play(&[11]);
        assert_eq!(page.inked_cells(), [11, 22, 33]);
        assert_eq!(page.past_matches().as_array().unwrap().len(), 1);
    }
}

#[test]
fn a_match_can_be_carried_on_after_a_newer_one() {
    let mut page = TestPage::in_a_game(true);
    page.play(&[11]);
    page.0.start_host();
    page.send(json!({ "action": "simulate" }));
    page.play(&[33]);
    page.0.start_host();
    page.send(json!({ "action": "carry_on", "match": "sim-1" }));
    let table = page.until_match(|table| table["awaits_move"] == true);
    assert_eq!(table["moves"], json!([{ "mark": "cross", "xy": 11 }]));
}

#[test]
fn an_older_match_takes_nothing_from_the_robots_last_one_and_is_then_the_one_to_resume() {
    let mut page = TestPage::in_a_game(false);
    page.play(&[22, 11]);
    page.0.start_host();
    page.send(json!({ "action": "find" }));
    page.until(|state| state.stage == StageName::Ready);
    page.send(json!({ "action": "start" }));
    page.begin();
    page.play(&[33]);
    page.0.start_host();
    page.send(json!({ "action": "carry_on", "match": "1" }));
    page.until_match(|table| table["stop"]["cause"] == "restarted");
    let moves = json!([{ "mark": "cross", "xy": 22 }, { "mark": "square", "xy": 11 }]);
    page.wait(5);
    assert_eq!(page.state()["match"]["moves"], moves);

    page.0.options.resume = Some(Resume::Latest);
    page.start_at_once();
    assert_eq!(page.state()["match"]["moves"], moves);
}

#[test]
fn a_paused_computer_is_still_paused_when_the_match_is_carried_on() {
    let mut page = TestPage::in_a_game(true);
    page.send(json!({ "action": "pause", "paused": true }));
    page.play(&[11]);
    page.0.start_host();
    page.send(json!({ "action": "carry_on", "match": "sim-1" }));
    assert_eq!(page.until_match(|table| table["awaits_move"] == true)["paused"], true);
}

#[test]
fn a_win_that_is_still_being_drawn_at_a_reset_stays_with_its_group() {
    let mut page = TestPage::in_a_game(true);
    page.play(&CROSSES_WIN);
    page.begin();
    page.play(&CROSSES_WIN[..4]);
    page.until_match(|table| table["awaits_move"] == true);
    page.send(json!({ "action": "play", "xy": 31 }));
    page.until_match(|table| table["result"] == "square");
    page.send(json!({ "action": "reset_score" }));
    page.until_match(|table| table["awaits_game"] == true && table["score"]["cross"] == 0);
    let matches = page.past_matches();
    let mut with_moves = matches
        .as_array()
        .unwrap()
        .iter()
        .filter(|entry| entry["has_moves"] == true);
    assert_eq!(
        with_moves.next().unwrap()["score"],
        json!({ "cross": 1, "square": 1, "draws": 0 })
    );
    assert_eq!(with_moves.next(), None);
}

#[test]
fn nothing_is_offered_when_nothing_is_stored_or_the_match_was_ended() {
    let mut page = TestPage::at(StageName::Ready);
    assert_eq!(page.state()["interrupted"], json!([]));

    let mut page = TestPage::in_a_game(true);
    page.play(&[11]);
    page.send(json!({ "action": "leave" }));
    page.until(|state| state.stage == StageName::Welcome);
    page.0.start_host();
    assert_eq!(page.state()["interrupted"], json!([]));
    assert_eq!(page.past_matches()[0]["can_carry_on"], true);
}

#[test]
fn past_matches_have_names_players_the_running_score_and_say_which_are_unfinished() {
    let mut page = in_the_second_game(true);
    page.send(json!({ "action": "seat", "mark": "cross", "player": "negamax:1" }));
    page.until_match(|table| table["players"]["cross"] == "negamax:1");
    assert_eq!(page.past_matches()[0]["players"]["cross"], "human");
    page.play(&[11]);
    page.until_match(|table| table["drawing"].is_number());
    page.0.start_host();
    let entry = &page.past_matches()[0];
    assert_eq!(entry["teams"], json!({ "cross": "Lions", "square": "Zèbres" }));
    // The entry names the players who earned its score, and not the player who was seated afterwards.
    assert_eq!(entry["players"], json!({ "cross": "human", "square": "human" }));
    assert_eq!(entry["unfinished"], true);
    let games = &page.send(json!({ "action": "replay", "match": "sim-1" }))["games"];
    assert_eq!(games[0]["players"]["cross"], "human");
    assert_eq!(
        (&games[0]["result"], &games[1]["result"]),
        (&json!("cross"), &Value::Null)
    );
    assert_eq!(games[1]["score"], json!({ "cross": 1, "square": 0, "draws": 0 }));
}

#[test]
fn a_group_keeps_its_entry_whether_the_next_is_named_before_or_after_the_reset() {
    for is_named_first in [false, true] {
        let mut page = TestPage::in_a_game(true);
        name_teams(&mut page, "Lions", "Zèbres");
        page.play(&CROSSES_WIN);
        if is_named_first {
            name_teams(&mut page, "Owls", "Bees");
            page.wait(1);
        }
        page.send(json!({ "action": "reset_score" }));
        page.until_match(|table| table["score"]["cross"] == 0);
        name_teams(&mut page, "Owls", "Bees");
        page.begin();
        page.play(&[22]);
        page.0.start_host();
        let matches = page.past_matches();
        let group = |name: &str| {
            let entry = matches
                .as_array()
                .unwrap()
                .iter()
                .find(|entry| entry["match"] == name)
                .unwrap();
            json!([entry["teams"]["cross"], entry["score"]["cross"], entry["can_carry_on"]])
        };
        assert_eq!(group("sim-1"), json!(["Lions", 1, false]));
        assert_eq!(group("sim-2"), json!(["Owls", 0, true]));
        page.send(json!({ "action": "carry_on", "match": "sim-2" }));
        let table = page.until_match(|table| table["awaits_move"] == true);
        assert_eq!(table["moves"], json!([{ "mark": "square", "xy": 22 }]));
    }
}

#[test]
fn a_direct_start_waits_for_robots_that_are_off_and_names_each_until_it_answers() {
    let mut page = TestPage::at(StageName::Welcome);
    for role in Role::BOTH {
        page.act(Act::Fault(InjectedFault::Power(role, false)));
    }
    page.start_at_once();
    page.wait(60);
    assert_eq!(page.state()["setup"]["missing"], json!(["master", "drawer"]));
    page.act(Act::Fault(InjectedFault::Power(Role::Master, true)));
    page.wait(10);
    assert_eq!(page.state()["setup"]["missing"], json!(["drawer"]));
    page.act(Act::Fault(InjectedFault::Power(Role::Drawer, true)));
    page.until_match(|table| table["awaits_game"] == true);
    assert_eq!(page.state()["trouble"], Value::Null);
}

#[test]
fn a_direct_start_offers_to_calibrate_a_drawer_that_finds_its_own_way_unless_its_figures_are_named() {
    let mut page = TestPage::with_standalone_drawer(StageName::Welcome);
    page.start_at_once();
    assert_eq!(
        page.until_match(|table| table["awaits_game"] == true)["needs_calibration"],
        true
    );
    page.send(json!({ "action": "seat", "mark": "cross", "player": "negamax:1" }));
    let players = page.until_match(|table| table["players"]["cross"] == "negamax:1")["players"].take();
    page.send(json!({ "action": "set_up" }));
    page.until(|state| state.stage == StageName::Ready);
    page.act(Act::ChangeSheet);
    page.act(Act::TakePenOut);
    page.send(json!({ "action": "calibrate", "name": "Zoé" }));
    page.until(|state| state.stage == StageName::Ready);
    let outcome = json!({ "outcome": "stored", "name": "Zoé" });
    assert_eq!(page.state()["setup"]["last_calibration"], outcome);
    page.send(json!({ "action": "start", "calibration": "Zoé" }));
    assert_eq!(
        page.until_match(|table| table["awaits_game"] == true)["players"],
        players
    );

    // The next drawer may be a different robot, so a stored calibration is used only when it is chosen by name.
    for (calibration, is_needed) in [
        (CalibrationChoice::Usual, true),
        (CalibrationChoice::Named("Zoé".parse().unwrap()), false),
    ] {
        page.0.options.calibration = calibration;
        page.start_at_once();
        assert_eq!(
            page.until_match(|table| table["awaits_game"] == true)["needs_calibration"],
            is_needed
        );
    }
}
