//! Tests of drawing the custom marks that teams design in place of the cross and the square.

use super::*;
use crate::robots::table::Input;

const MIRRORED_F: &str = "2,-3 2,3 -2,3 2,3 2,0 -1,0";
const F_UPSIDE_DOWN: &str = "-2,3 -2,-3 2,-3 -2,-3 -2,0 1,0";
const STAR_UPSIDE_DOWN: &str = "0,-3 2,3 -3,-1 3,-1 -2,3 0,-3";
/// A custom mark with the maximum number of points, all of them different.
const ZIGZAG: &str = "-3,3 -2,1 -1,3 0,1 1,3 2,1 3,3 3,-3 2,-1 1,-3 0,-1 -1,-3 -3,-1";

fn marks(cross: &str, square: &str) -> TeamMarks {
    TeamMarks {
        cross: cross.parse().ok(),
        square: square.parse().ok(),
    }
}

fn begun_with(setup: &TableSetup, players: [Player; 2], marks: TeamMarks, programs: &Programs) -> Scenario {
    let settings = Settings {
        marks,
        ..settings(players)
    };
    let mut scenario = Scenario::at(SimulatedTable::new(setup), settings, programs);
    scenario.begin();
    scenario
}

fn is_legible_as(scenario: &mut Scenario, marks: &TeamMarks) -> bool {
    let moves = scenario.driver.table.state().moves.clone();
    judge_marks(scenario.world().paper.path(), &moves, marks).legible
}

#[test]
fn they_stand_upright_in_every_cell_and_a_wrong_or_mirrored_figure_fails_the_judge() {
    let mut scenario = begun_with(
        &setup("typical", 1),
        both("negamax"),
        marks("star", "f"),
        &Programs::built_in(),
    );
    scenario.until(|event| *event == Event::Parked);
    assert_eq!(scenario.driver.table.state().moves.len(), 9);
    assert!(is_legible_as(&mut scenario, &marks("star", "f")));
    for (cross, square) in [
        ("f", "star"),
        ("", "f"),
        ("star", ""),
        ("star", MIRRORED_F),
        ("star", F_UPSIDE_DOWN),
        (STAR_UPSIDE_DOWN, "f"),
    ] {
        assert!(
            !is_legible_as(&mut scenario, &marks(cross, square)),
            "{cross} and {square}"
        );
    }
}

#[test]
fn a_mark_comes_with_the_next_game_and_goes_again_with_no_stop() {
    let mut scenario = Scenario::begun();
    for wanted in [marks(ZIGZAG, ""), marks("", "f"), marks("", "")] {
        for side in Mark::BOTH {
            scenario
                .driver
                .table
                .input(Input::DrawAs(side, wanted.of(side).cloned()));
        }
        scenario.play(&[33]);
        assert!(scenario.verdict().legible && scenario.driver.table.state().marks != wanted);
        scenario.driver.table.input(Input::Abandon);
        scenario.until(|event| *event == Event::Parked);
        scenario.begin();
        scenario.play(&[11, 22]);
        assert!(is_legible_as(&mut scenario, &wanted));
    }
    assert!(scenario.stops().is_empty() && !scenario.has_reloaded());
}

#[test]
fn they_outlast_a_lossy_radio_and_a_restart_of_the_drawer_and_of_the_host() {
    let setup = TableSetup {
        radio_loss: Some(30.0),
        firmware: [crate::aseba::firmware::Firmware::OLDEST; 2],
        ..setup("typical", 2)
    };
    let mut scenario = begun_with(&setup, Player::PEOPLE, marks("f", "star"), &Programs::built_in());
    scenario.play(&[11]);
    scenario.restart(Role::Drawer);
    assert_eq!(scenario.until_stopped().cause, Cause::Restarted);
    scenario.simulation_mut().put_drawer_back();
    scenario.until(|event| *event == Event::Resumed);
    scenario.play(&[32]);
    let mut scenario = scenario.resumed(1.0);
    scenario.until(|event| *event == Event::Ready);
    scenario.play(&[23]);
    assert!(is_legible_as(&mut scenario, &marks("f", "star")) && !scenario.has_reloaded());
}

#[test]
fn a_drawer_that_finds_its_own_way_draws_its_crosses() {
    let mut scenario = begun_with(
        &setup("typical", 1),
        Player::PEOPLE,
        marks("star", "f"),
        &Programs::flashed(),
    );
    scenario.play(&[22]);
    assert!(!scenario.driver.table.can_draw_own_marks());
    assert!(is_legible_as(&mut scenario, &TeamMarks::default()));
}
