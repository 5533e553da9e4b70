//! Tests of the teacher's controls over a match: who plays each side, at which level, and when the computer moves.

use serde_json::json;

use super::page::TestPage;

#[test]
fn a_paused_computer_makes_one_move_for_each_step_and_plays_on_afterwards() {
    for is_simulated in [false, true] {
        let mut page = TestPage::in_a_game(is_simulated);
        page.send(json!({ "action": "pause", "paused": true }));
        for mark in ["cross", "square"] {
            page.send(json!({ "action": "seat", "mark": mark, "player": "negamax" }));
        }
        for moves in 0..2 {
            page.until_match(|table| table["awaits_step"] == true);
            // Wait longer than the timeout after which the master would stop waiting for the host and search for a move
            // itself.
            page.wait(20);
            assert_eq!(page.state()["match"]["moves"].as_array().unwrap().len(), moves);
            page.send(json!({ "action": "step" }));
            let again = serde_json::from_value(json!({ "action": "step" })).unwrap();
            assert!(page.classroom().handle(again).is_err());
        }
        page.send(json!({ "action": "pause", "paused": false }));
        page.until_match(|table| table["drawn"] == 4);
    }
}

#[test]
fn forward_takes_a_side_back_on_the_other_sides_turn() {
    for is_simulated in [false, true] {
        let mut page = TestPage::in_a_game(is_simulated);
        page.press("forward");
        let table = page.until_match(|table| table["turn"] == "square" && table["awaits_move"] == true);
        assert_eq!(table["players"], json!({ "cross": "negamax", "square": "human" }));
        page.press("forward");
        assert_eq!(
            page.state()["match"]["players"],
            json!({ "cross": "human", "square": "human" })
        );
    }
}

#[test]
fn left_and_right_between_games_move_the_level_that_the_list_shows() {
    for is_simulated in [false, true] {
        let mut page = TestPage::in_a_game(is_simulated);
        page.wait(2);
        page.send(json!({ "action": "abandon" }));
        page.send(json!({ "action": "seat", "mark": "square", "player": "negamax:1" }));
        page.until_match(|table| table["awaits_game"] == true && table["players"]["square"] == "negamax:1");
        page.wait(1);
        for (button, level, player) in [
            ("left", 1, "negamax:1"),
            ("right", 2, "negamax:2"),
            ("right", 3, "negamax"),
            ("right", 3, "negamax"),
            ("left", 2, "negamax:2"),
        ] {
            page.press(button);
            let table = &page.state()["match"];
            let shown = json!([table["level"], table["players"]["square"]]);
            assert_eq!(shown, json!([level, player]), "{button}, simulated: {is_simulated}");
        }
    }
}

#[test]
fn the_computer_keeps_its_level_when_it_changes_sides_and_random_is_below_easy() {
    let mut page = TestPage::in_a_game(true);
    page.send(json!({ "action": "pause", "paused": true }));
    page.send(json!({ "action": "seat", "mark": "square", "player": "random" }));
    page.wait(2);
    page.press("forward");
    page.press("forward");
    assert_eq!(
        page.state()["match"]["players"],
        json!({ "cross": "random", "square": "human" })
    );
    page.send(json!({ "action": "abandon" }));
    page.until_match(|table| table["awaits_game"] == true);
    page.press("right");
    assert_eq!(page.state()["match"]["players"]["cross"], "negamax:1");
}
