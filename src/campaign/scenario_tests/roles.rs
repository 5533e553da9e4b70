//! Tests that each robot keeps its role and its calibration, or else Morpion asks which robot is which. A button press
//! that answers such a question must never count as input to a game.

use serde_json::json;

use super::page::TestPage;
use super::radio::radio;
use super::*;
use crate::campaign::disturbance::Act;
use crate::classroom::storage::journal::Resume;
use crate::classroom::{Action, SetupView, StageName};
use crate::robots::table::RoleSelection;

impl TestPage {
    /// Returns a page in a match whose robots Morpion has discovered by itself, with a cross already drawn at 11.
    fn with_found_robots(setup: &TableSetup) -> Self {
        let mut page = Self::of(setup, &Programs::built_in()).led_to(StageName::Ready);
        page.send(json!({ "action": "start" }));
        page.begin();
        page.play(&[11]);
        page
    }

    fn swap_ports(&mut self, are_switched_off: bool) {
        if are_switched_off {
            self.switch_off_and_swap_ports();
            return self.switch_on_one_by_one(0);
        }
        self.0.computer.hardware().table.plug_all(false);
        self.wait(3);
        self.0.computer.hardware().swap_cables();
    }

    /// Switches the master on immediately, and the drawer `seconds` later.
    fn switch_on_one_by_one(&mut self, seconds: u64) {
        self.act(Act::Fault(InjectedFault::Power(Role::Master, true)));
        self.wait(seconds);
        self.act(Act::Fault(InjectedFault::Power(Role::Drawer, true)));
    }

    fn switch_off_and_swap_ports(&mut self) {
        self.0.computer.hardware().table.plug_all(false);
        for role in Role::BOTH {
            self.act(Act::Fault(InjectedFault::Power(role, false)));
        }
        self.wait(3);
        self.0.computer.hardware().swap_cables();
    }

    fn answer_which_is_the_master(&mut self) {
        self.until(|state| {
            matches!(
                state.setup,
                Some(SetupView::Finding {
                    robots: 2,
                    has_master: false,
                    ..
                })
            )
        });
        self.press_the_master();
    }

    fn press_the_master(&mut self) {
        self.wait(4);
        self.0
            .computer
            .hardware()
            .table
            .press(Role::Master, Button::Center, Duration::from_secs(1));
    }

    fn put_the_drawer_back(&mut self) {
        self.until_match(|table| table["stop"]["cause"] == "restarted");
        self.0.computer.hardware().table.put_drawer_back();
        self.until_match(|table| table["stop"].is_null());
    }

    /// Plays one more move. Asserts that it is the game's second move, and that the robot with the pen draws it.
    fn assert_play_goes_on(&mut self) {
        self.play(&[33]);
        assert_eq!(self.state()["match"]["moves"].as_array().unwrap().len(), 2);
        let visited = crate::robots::sheet::legibility::visits(self.0.computer.hardware().table.world.paper.path());
        assert_eq!(visited, [cell(11), cell(33)]);
    }

    fn loads_of_the_drawer(&self) -> u32 {
        self.0.computer.hardware().table.world.robots[Role::Drawer as usize]
            .thymio
            .loads()
    }
}

#[test]
fn carrying_on_asks_for_the_master_only_if_both_robots_were_switched_off() {
    for are_switched_off in [false, true] {
        let mut page = TestPage::with_found_robots(&setup("nominal", 1));
        page.0.start_host();
        page.swap_ports(are_switched_off);
        page.send(json!({ "action": "carry_on", "match": "1" }));
        if are_switched_off {
            page.answer_which_is_the_master();
            page.put_the_drawer_back();
        }
        page.assert_play_goes_on();
    }
}

#[test]
fn carrying_on_asks_for_the_master_if_the_first_robot_appears_just_after_the_click() {
    let mut page = TestPage::with_found_robots(&setup("nominal", 1));
    page.0.start_host();
    page.switch_off_and_swap_ports();
    page.send(json!({ "action": "carry_on", "match": "1" }));
    page.switch_on_one_by_one(3);
    page.answer_which_is_the_master();
    page.put_the_drawer_back();
    page.assert_play_goes_on();
}

#[test]
fn a_match_that_loses_both_robots_before_it_is_ready_asks_for_the_master() {
    let mut page = TestPage::at(StageName::Ready);
    page.send(json!({ "action": "start" }));
    page.0.step();
    page.switch_off_and_swap_ports();
    page.switch_on_one_by_one(5);
    page.answer_which_is_the_master();
    page.begin();
    page.play(&[11]);
    page.assert_play_goes_on();
}

#[test]
fn a_halted_master_on_the_radio_is_not_taken_for_another_computers() {
    let table = SimulatedTable::new(&radio(14, 0.0, None, 1));
    let mut scenario = Scenario::at(table, settings(Player::PEOPLE), &Programs::built_in());
    scenario.begin();
    let mut connection = SimulatedTable::unplug(&scenario.driver.connection).connect(&[Role::Master]);
    while connection.now < Duration::from_secs(2) {
        connection.bus.sessions[0].ask(crate::aseba::message::Request::Stop);
        connection.step(&mut crate::robots::bus::Idle).unwrap();
    }
    let mut selection = RoleSelection::of_two(&Programs::built_in(), None);
    while connection.now < Duration::from_secs(20) {
        connection.step(&mut selection).unwrap();
    }
    assert_eq!(selection.robots(), 2);
}

#[test]
fn carrying_on_knows_a_restarted_master_by_its_drawer() {
    let mut page = TestPage::with_found_robots(&setup("nominal", 1));
    page.0.start_host();
    page.act(Act::Fault(InjectedFault::Power(Role::Master, true)));
    page.swap_ports(false);
    page.send(json!({ "action": "carry_on", "match": "1" }));
    page.assert_play_goes_on();
}

#[test]
fn a_match_stops_and_asks_when_both_robots_come_back_blank() {
    for master_id in [1, 33_084] {
        let mut page = TestPage::at(StageName::Welcome);
        page.0.computer.hardware().table.world.robots[0]
            .thymio
            .set_id(master_id);
        page.send(json!({ "action": "find" }));
        page.answer_which_is_the_master();
        page.until(|state| state.stage == StageName::Ready);
        page.send(json!({ "action": "start" }));
        page.begin();
        page.play(&[11]);
        page.swap_ports(true);
        page.until_match(|table| table["stop"]["cause"] == "which_master");
        page.press_the_master();
        page.put_the_drawer_back();
        page.assert_play_goes_on();
    }
}

#[test]
fn setting_up_asks_again_when_both_cables_have_been_out() {
    let mut page = TestPage::at(StageName::Ready);
    page.swap_ports(false);
    page.answer_which_is_the_master();
    page.until(|state| state.stage == StageName::Ready);
    page.send(json!({ "action": "start" }));
    page.begin();
    page.play(&[11]);
    page.assert_play_goes_on();
}

#[test]
fn the_press_that_chooses_another_computers_master_is_no_move() {
    let edited = with_own(
        Role::Master,
        &Role::Master.built_in_program().replace("# THE MASTER", "# OUR MASTER"),
    );
    for (programs, seconds) in [(Programs::built_in(), 0.15), (Programs::built_in(), 1.0), (edited, 1.0)] {
        let mut scenario = Scenario::at(
            SimulatedTable::new(&radio(14, 0.0, None, 1)),
            settings(Player::PEOPLE),
            &programs,
        );
        scenario.begin();
        // Confirm the column, so that one more press of the centre button would play a move.
        scenario.press(Button::Center);
        let mut connection = SimulatedTable::unplug(&scenario.driver.connection).connect(&[]);
        connection.bus.add_link(0);
        let is_built_in = programs.texts() == Programs::built_in().texts();
        let mut selection = RoleSelection::of_two(&Programs::built_in(), None);
        while connection.now < Duration::from_secs(7) {
            // The other computer has only just disconnected. For five seconds, the master counts as still in use by
            // that computer, and is not offered for selection.
            assert!(connection.now > Duration::from_secs(4) || selection.robots() < 2 || !is_built_in);
            connection.step(&mut selection).unwrap();
        }
        assert_eq!((selection.robots(), selection.chosen(Role::Master)), (2, None));
        // Over the radio, a short tap can fall between two reads and be missed. The person then taps again, and that
        // tap must not play a move either.
        for next_tap in [10_050, 13_100, 16_150, 30_000] {
            if selection.chosen(Role::Master).is_none() {
                let table = connection.simulation_mut().unwrap();
                table.press(Role::Master, Button::Center, Duration::from_secs_f64(seconds));
            }
            while connection.now < Duration::from_millis(next_tap) {
                connection.step(&mut selection).unwrap();
            }
        }
        assert!(selection.chosen(Role::Drawer).is_some());
        assert_eq!(
            crate::robots::sheet::legibility::visits(connection.simulation().unwrap().world.paper.path()),
            []
        );
    }
}

#[test]
fn a_press_just_after_a_game_begins_no_other_on_the_same_sheet() {
    let mut page = TestPage::in_a_game(false);
    page.play(&[11, 12, 21, 22, 31]);
    page.until_match(|table| table["score"]["cross"] == 1);
    assert!(
        page.classroom()
            .handle(serde_json::from_value(json!({ "action": "press", "button": "center" })).unwrap())
            .is_err()
    );
    page.0
        .computer
        .hardware()
        .table
        .press(Role::Master, Button::Center, PRESS);
    page.wait(30);
    assert_eq!(page.state()["match"]["game"], 1);
    page.0
        .computer
        .hardware()
        .table
        .press(Role::Master, Button::Center, PRESS);
    page.until_match(|table| table["game"] == 2);
}

#[test]
fn a_resumed_match_reloads_its_drawer_only_for_a_calibration_that_is_named() {
    let mut page = TestPage::with_standalone_drawer(StageName::Welcome).with_a_game_begun(false);
    page.play(&[11]);
    let bytes = include_bytes!("../../../tests/data/calibration-1.toml").to_vec();
    let name = json!(
        page.classroom()
            .handle(Action::Load {
                name: String::new(),
                bytes
            })
            .unwrap()
    )["calibration"]
        .take();
    page.0.options.resume = Some(Resume::Latest);
    for (is_named, is_reloaded) in [(false, false), (true, true), (false, false)] {
        let loads = page.loads_of_the_drawer();
        page.0.options.calibration = match name.as_str().filter(|_| is_named) {
            Some(name) => crate::classroom::CalibrationChoice::Named(name.parse().unwrap()),
            None => crate::classroom::CalibrationChoice::Usual,
        };
        page.start_at_once();
        page.wait(10);
        assert_eq!(page.loads_of_the_drawer() > loads, is_reloaded, "{is_named}");
    }
}

#[test]
fn a_second_calibration_under_one_name_replaces_the_first_only_on_request() {
    let mut page = TestPage::at(StageName::Ready);
    for (replace, stored_as) in [(false, "drawer"), (false, "drawer (2)"), (true, "drawer")] {
        page.act(Act::ChangeSheet);
        page.act(Act::TakePenOut);
        page.send(json!({ "action": "calibrate", "name": "drawer", "replace": replace }));
        page.until(|state| state.stage == StageName::Ready);
        assert_eq!(page.state()["setup"]["last_calibration"]["name"], stored_as);
    }
    assert_eq!(page.state()["setup"]["calibrations"], json!(["drawer", "drawer (2)"]));
}

#[test]
fn flashing_writes_nothing_while_the_drawer_is_off_and_says_so_if_it_stops_halfway() {
    for is_off_from_the_start in [true, false] {
        let mut page = TestPage::of(&radio(14, 0.0, None, 1), &Programs::built_in()).led_to(StageName::Ready);
        let is_master_flashed = |page: &TestPage| {
            !page.0.computer.hardware().table.world.robots[0]
                .thymio
                .stored_bytecode()
                .is_empty()
        };
        page.send(json!({ "action": "flash" }));
        while !is_off_from_the_start && !is_master_flashed(&page) {
            page.0.step();
        }
        page.act(Act::Fault(InjectedFault::Power(Role::Drawer, false)));
        assert!(page.until(|state| state.stage == StageName::Ready).trouble.is_some());
        let outcome = if is_off_from_the_start { "failed" } else { "master_only" };
        assert_eq!(
            (is_master_flashed(&page), page.state()["setup"]["last_flash"].take()),
            (!is_off_from_the_start, json!(outcome))
        );
        page.act(Act::Fault(InjectedFault::Power(Role::Drawer, true)));
        page.until(|state| state.trouble.is_none());
    }
}

#[test]
fn a_robot_that_is_switched_off_during_setup_is_soon_missed_on_a_dongle_and_no_other_is() {
    for firmware in [9, 14] {
        let table = radio(firmware, 0.0, None, 1).on_a_dongle();
        let mut page = TestPage::of(&table, &Programs::built_in()).led_to(StageName::Ready);
        let missing_after = |page: &mut TestPage, seconds: u64| {
            let end = page.0.computer.hardware().table.world.now() + Duration::from_secs(seconds);
            let mut missing = json!([]);
            while missing == json!([]) && page.0.computer.hardware().table.world.now() < end {
                page.0.step();
                missing = page.state()["setup"]["missing"].take();
            }
            missing
        };
        assert_eq!(missing_after(&mut page, 20), json!([]), "firmware {firmware}");
        page.act(Act::Fault(InjectedFault::Power(Role::Drawer, false)));
        assert_eq!(missing_after(&mut page, 4), json!(["drawer"]), "firmware {firmware}");
    }
}
