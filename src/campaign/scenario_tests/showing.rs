//! Tests that the state sent to the page is accurate: missing robots, notices, ink, and the robots' messages, lights
//! and sounds.

use serde_json::{Value, json};

use super::page::TestPage;
use super::*;
use crate::aseba::firmware::Firmware;
use crate::campaign::disturbance::{Act, HOLD_TO_ABANDON, Sequence};
use crate::classroom::StageName;

fn plug(page: &mut TestPage, roles: &[Role], is_plugged: bool) {
    for role in roles {
        page.act(Act::Fault(InjectedFault::Plug(*role, is_plugged)));
    }
}

/// Plays cell 22 on the master's own buttons, and waits long enough for the mark to be drawn.
fn play_the_centre_by_hand(page: &mut TestPage) {
    page.0.add(
        Sequence::default()
            .tap_centre(Role::Master)
            .wait(1.0)
            .tap_centre(Role::Master),
    );
    page.wait(30);
}

#[test]
fn each_missing_robot_is_named_until_it_answers_in_a_match_and_before_it() {
    let places = [
        (TestPage::in_a_game(false), "/match/away"),
        (TestPage::at(StageName::Ready), "/setup/missing"),
    ];
    for (mut page, place) in places {
        let mut missing_after = |roles: &[Role], is_plugged| {
            plug(&mut page, roles, is_plugged);
            page.wait(10);
            let mut missing: Vec<Role> = serde_json::from_value(page.state().pointer(place).unwrap().clone()).unwrap();
            missing.sort_by_key(|role| *role as usize);
            missing
        };
        assert_eq!(missing_after(&Role::BOTH, false), Role::BOTH, "{place}");
        assert_eq!(missing_after(&[Role::Master], true), [Role::Drawer], "{place}");
        assert_eq!(missing_after(&[Role::Drawer], true), [], "{place}");
    }
}

#[test]
fn a_mark_that_was_drawn_during_a_cut_has_ink() {
    let mut page = TestPage::in_a_game(false);
    page.play(&[11]);
    plug(&mut page, &Role::BOTH, false);
    play_the_centre_by_hand(&mut page);
    plug(&mut page, &Role::BOTH, true);
    page.until_match(|table| table["drawn"] == 2);
    assert_eq!(page.inked_cells(), [11, 22]);
}

#[test]
fn the_notice_of_lost_moves_stays_until_it_is_dismissed() {
    let mut page = TestPage::with_standalone_drawer(StageName::Welcome).with_a_game_begun(false);
    page.play(&[21, 11, 23, 13]);
    plug(&mut page, &Role::BOTH, false);
    play_the_centre_by_hand(&mut page);
    // That move won the game. Now begin a second game, abandon it and begin a third, so that the robots keep no trace
    // of the first.
    let begun = Sequence::default().tap_centre(Role::Master).wait(10.0);
    let abandoned = begun.press(Role::Master, Button::Backward, HOLD_TO_ABANDON).wait(10.0);
    page.0.add(abandoned.tap_centre(Role::Master));
    page.wait(35);
    plug(&mut page, &Role::BOTH, true);
    page.until_match(|table| table["notice"].is_object());
    page.wait(60);
    let table = &page.state()["match"];
    assert!(
        table["notice"]["cause"]["en"].as_str().unwrap().starts_with("Moves"),
        "{table}"
    );
    assert_eq!((&table["stop"], &table["awaits_move"]), (&Value::Null, &json!(true)));
    page.send(json!({ "action": "dismiss" }));
    assert_eq!(page.state()["match"]["notice"], Value::Null);
}

#[test]
fn a_mark_that_is_drawn_again_shows_as_being_drawn() {
    let mut page = TestPage::in_a_game(true);
    page.play(&[11]);
    page.send(json!({ "action": "redraw" }));
    page.until_match(|table| table["drawing"] == 11);
    page.until_match(|table| table["drawing"].is_null() && table["awaits_move"] == true);
}

#[test]
fn the_messages_of_a_whole_game_are_kept_in_order_under_their_moves() {
    let mut page = TestPage::in_a_game(false);
    page.play(&[11, 12, 21, 22, 31]);
    let said = page.until_match(|table| table["awaits_game"] == true)["said"].take();
    let of_move = |number: Value| -> Vec<&Value> {
        let lines = said.as_array().unwrap().iter();
        lines.filter(|line| line["move"] == number).collect()
    };
    let kinds = |number: Value| -> Vec<&str> {
        let lines = of_move(number).into_iter();
        lines.map(|line| line["kind"].as_str().unwrap()).collect()
    };
    assert_eq!(kinds(json!(0)), ["new_game", "busy", "done"]);
    for number in 1..=5 {
        assert_eq!(kinds(json!(number)), ["sums", "mark", "busy", "done"], "move {number}");
    }
    assert_eq!(kinds(Value::Null), ["go_home", "busy", "done"]);
    let fourth = of_move(json!(4));
    assert_eq!(fourth[0]["sums"], json!([2, -2, 0, 0, 0, 0, 0, -1]));
    let order = fourth[1]["number"].as_i64().unwrap();
    assert_eq!((order % 200, &fourth[3]["number"]), (122, &json!(order + 50)));
}

#[test]
fn a_pupils_colour_is_read_from_firmware_that_shows_it() {
    let built_in = Role::Master.built_in_program();
    let call = "call leds.top(colour[0], colour[1], colour[2])";
    assert!(built_in.contains(call));
    let programs = with_own(Role::Master, &built_in.replace(call, "call leds.top(31, 5, 17)"));
    for (version, shown) in [("14", [31, 5, 17]), ("12", [12, 12, 12])] {
        let firmware: Firmware = version.parse().unwrap();
        let robots = TableSetup {
            firmware: [firmware; 2],
            ..setup("nominal", 1)
        };
        let mut page = TestPage::of(&robots, &programs).led_to(StageName::Welcome);
        page.start_at_once();
        page.until_match(|table| table["awaits_game"] == true);
        page.wait(2);
        assert_eq!(page.scene()["robots"][0]["top"], json!(shown), "firmware {version}");
    }
}

#[test]
fn a_refused_cell_makes_the_masters_low_note() {
    for is_simulated in [false, true] {
        let mut page = TestPage::in_a_game(is_simulated);
        page.play(&[11]);
        page.until_match(|table| table["awaits_move"] == true);
        let before = page.scene()["sound"].take();
        page.send(json!({ "action": "play", "xy": 11 }));
        page.until_match(|table| table["refused"] == 11);
        let sound = page.scene()["sound"].take();
        assert_eq!(sound["notes"], json!([[150, 491]]));
        assert_ne!(sound["number"], before["number"]);
    }
}
