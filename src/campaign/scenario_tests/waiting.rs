//! Tests that the drawer parks clear of the board's cells while a person chooses a move.

use super::guiding::game_with;
use super::*;

fn is_board_clear(scenario: &mut Scenario) -> bool {
    scenario.robot(Role::Drawer).body.pose.is_clear_of_the_cells()
}

#[test]
fn the_board_is_clear_for_each_move_of_a_person_and_for_none_of_the_computer() {
    for seed in 1..=4 {
        // Skip the first move, which may be entered while the drawer is still on its warm-up drive.
        let cleared = |people| game_with(people, setup("typical", seed)).was_board_clear[1..].to_vec();
        assert_eq!(cleared(0), [false; 8]);
        assert_eq!(cleared(1), [false, true].repeat(4));
        assert_eq!(cleared(2), [true; 8]);
    }
}

#[test]
fn a_game_between_people_is_legible_on_a_dongle_too() {
    let games = (1..=20).map(|seed| game_with(2, setup("typical", seed).on_a_dongle()));
    assert!(
        games
            .filter(|game| game.stop.is_none() && game.verdicts[0].legible)
            .count()
            >= 19
    );
}

#[test]
fn infrared_of_the_documented_range_reaches_the_waiting_place_and_the_furthest_door() {
    let short = || TableSetup::new(1, Profile::from_toml("infrared_range_cm = 15\nplacing_mm = 0").unwrap());
    let mut guided = Scenario::begun_in(&short());
    let mut flashed = Scenario::at(
        SimulatedTable::new(&short()),
        settings([Player::Human, Player::Human]),
        &Programs::flashed(),
    );
    flashed.begin();
    for scenario in [&mut guided, &mut flashed] {
        for xy in [11, 33, 13] {
            scenario.enter(xy);
            assert_eq!(scenario.until_drawn(), (xy, Via::Infrared));
        }
    }
    assert!(is_board_clear(&mut guided));
}

#[test]
fn a_drawer_that_is_put_back_during_a_persons_turn_clears_the_board_again() {
    let mut scenario = Scenario::begun_in(&setup("typical", 1));
    scenario.play(&[33]);
    scenario.robot(Role::Drawer).body.lifted = true;
    assert_eq!(scenario.until_stopped().cause, Cause::Lifted);
    scenario.simulation_mut().put_drawer_back();
    scenario.wait(3.0);
    assert!(!is_board_clear(&mut scenario));
    scenario.wait(12.0);
    assert!(is_board_clear(&mut scenario));
    scenario.play(&[11]);
    assert_eq!(scenario.inked(), [33, 11]);
}

#[test]
fn a_host_that_is_restarted_on_the_way_to_the_waiting_place_gets_the_drawer_there() {
    for seconds in 5..=16 {
        let mut scenario = Scenario::begun_in(&setup("typical", seconds));
        scenario.enter(31);
        scenario.wait(seconds as f64);
        let mut scenario = scenario.resumed(2.0);
        scenario.wait(20.0);
        assert!(
            is_board_clear(&mut scenario) && scenario.stops().is_empty(),
            "after {seconds} s"
        );
        assert_eq!(scenario.inked(), [31]);
    }
}

#[test]
fn a_master_that_is_reloaded_between_games_does_not_set_the_drawer_off() {
    for seed in 1..=10 {
        let simulation = SimulatedTable::new(&setup("typical", seed));
        let mut scenario = Scenario::at(simulation, settings(Player::PEOPLE), &Programs::built_in());
        scenario.until(|event| *event == Event::Ready);
        scenario.simulation_mut().put_drawer_back();
        scenario.wait(1.0 + seed as f64 / 100.0);
        let before = scenario.robot(Role::Drawer).body.pose;
        scenario.restart(Role::Master);
        scenario.wait(5.0);
        assert_eq!(scenario.robot(Role::Drawer).body.pose, before, "seed {seed}");
    }
}
