//! Tests of people's interference: pressing buttons too early, lifting the drawer, and stopping and restarting the
//! host.

use super::*;
use crate::robots::bus::Job;
use crate::robots::sheet::{DRAWER_START, LINES, Pose};
use crate::robots::table::{Ending, GameStage, Input, RoleSelection, Score};
use crate::robots::transport::Connection;

const DRAWER: usize = Role::Drawer as usize;

impl Scenario {
    fn lift_and_put_back(&mut self) {
        self.robot(Role::Drawer).body.lifted = true;
        self.wait(1.0);
        self.simulation_mut().put_drawer_back();
    }

    /// Enters each move on the master's buttons while no host is listening, and waits long enough for its mark.
    fn play_unwatched(&mut self, moves: &[i16]) {
        for xy in moves {
            self.simulation_mut().enter(cell(*xy), Cursor::FIRST);
            self.unwatched(25.0);
        }
    }

    fn begin_unwatched(&mut self) {
        self.unwatched(10.0);
        self.simulation_mut().press(Role::Master, Button::Center, PRESS);
        self.unwatched(1.0);
    }
}

#[test]
fn a_game_begun_while_the_drawer_is_still_busy_is_inked_in_its_own_cells() {
    for is_won in [false, true] {
        let mut scenario = Scenario::begun();
        if is_won {
            scenario.play(&[31, 12, 32, 11]);
            scenario.enter(33);
            scenario.until_drawn();
        } else {
            scenario.play(&[11]);
            scenario.enter(33);
            scenario.hold(Button::Backward, 3.3);
        }
        // The master ignores its own centre button at this moment, but it accepts the host's command to begin a game.
        scenario.wait(0.5);
        scenario.driver.table.input(crate::robots::table::Input::Begin);
        scenario.wait(0.5);
        scenario.play(&[22]);
        assert_eq!((scenario.inked().last(), scenario.stops()), (Some(&22), vec![]));
        assert!(scenario.verdict().gap_mm < 3.0);
    }
}

#[test]
fn holding_centre_to_switch_the_master_off_plays_no_move() {
    let mut scenario = Scenario::begun();
    scenario.press(Button::Center);
    scenario.hold(Button::Center, 3.0);
    scenario.wait(15.0);
    assert!(!scenario.robot(Role::Master).thymio.is_on());
    assert_eq!(
        (scenario.driver.table.state().moves.len(), scenario.inked()),
        (0, vec![])
    );
}

#[test]
fn a_drawer_that_is_tapped_just_after_its_reload_still_stops_the_table() {
    for programs in [Programs::built_in(), Programs::flashed()] {
        let mut scenario = Scenario::begun_with(&programs);
        scenario.play(&[31]);
        scenario.restart(Role::Drawer);
        scenario.until(|event| matches!(event, Event::Reloading { .. }));
        for is_running in [true, false] {
            while scenario.robot(Role::Drawer).thymio.is_running() == is_running {
                scenario.step();
            }
        }
        assert_eq!(scenario.stops(), []);
        scenario.simulation_mut().press(Role::Drawer, Button::Center, PRESS);
        scenario.unwatched(1.0);
        assert_eq!(scenario.until_stopped().cause, Cause::Restarted);
        scenario.simulation_mut().put_drawer_back();
        scenario.wait(1.0);
        scenario.play(&[12]);
        assert_eq!(scenario.inked(), [31, 12]);
    }
}

#[test]
fn a_drawer_lifted_as_it_leaves_a_finished_mark_does_not_draw_it_again() {
    let mut scenario = Scenario::begun();
    scenario.enter(33);
    while scenario.inked().is_empty() || scenario.robot(Role::Drawer).body.pose.position.x > 35.0 {
        scenario.step();
    }
    scenario.lift_and_put_back();
    assert_eq!(scenario.until_drawn().0, 33);
    assert_eq!((scenario.inked(), scenario.stops()), (vec![33], vec![Cause::Lifted]));
}

#[test]
fn a_drawer_lifted_in_mid_mark_makes_the_host_ask() {
    let mut scenario = Scenario::begun();
    scenario.enter(33);
    while scenario.inked().is_empty() {
        scenario.step();
    }
    scenario.robot(Role::Drawer).body.lifted = true;
    assert_eq!(scenario.until_stopped().unsure_of, Some(cell(33)));
}

/// Runs role selection in a new host on the robots of `scenario`, with no button presses. Returns the node id of the
/// robot that it recognises as the master, or `None` if it recognises none.
fn master_known_by(scenario: Scenario, latest_match: Option<i16>) -> Option<u16> {
    let simulation = SimulatedTable::unplug(&scenario.driver.connection);
    let last_link = simulation.world.ports.len() - 1;
    let mut connection: Connection = simulation.connect(&[]);
    connection.bus.add_link(last_link);
    let mut selection = RoleSelection::of_two(&Programs::built_in(), latest_match);
    while !selection.is_finished() && connection.now < Duration::from_secs(20) {
        connection.step(&mut selection).unwrap();
    }
    let session = &connection.bus.sessions[selection.chosen(Role::Master).filter(|_| selection.is_finished())?];
    let link = session.link;
    let id = session.id();
    assert_eq!(
        link,
        connection
            .simulation_mut()
            .unwrap()
            .world
            .port_of(Role::Master as usize)
    );
    id
}

#[test]
fn a_master_that_holds_our_match_is_known_without_a_press_and_another_tables_is_not() {
    let cables = setup("ideal", 1);
    let radio = TableSetup {
        radio_loss: Some(10.0),
        ..setup("ideal", 1)
    };
    for (setup, latest_match, is_known) in [
        (&radio, Some(7), true),
        (&radio, Some(8), false),
        (&radio, None, false),
        (&cables, None, true),
    ] {
        let mut scenario = Scenario::begun_in(setup);
        let master = scenario.robot(Role::Master).thymio.id();
        assert_eq!(
            master_known_by(scenario, latest_match),
            is_known.then_some(master),
            "{latest_match:?}"
        );
    }
}

#[test]
fn a_game_that_was_won_while_the_host_was_gone_is_a_win() {
    let mut scenario = Scenario::begun_with(&Programs::flashed());
    scenario.play(&[11, 12, 21]);
    scenario.play_unwatched(&[22, 31]);
    scenario.begin_unwatched();
    let mut scenario = scenario.resumed(1.0);
    scenario.until(|event| *event == Event::NewGame { game: 2 });
    let won = Event::GameOver {
        winner: Some(Mark::Cross),
        score: Score {
            cross: 1,
            square: 0,
            draws: 0,
        },
    };
    let marks = scenario
        .events
        .iter()
        .filter(|event| matches!(event, Event::Move { .. } | Event::Drawn { .. }));
    assert!(
        scenario.events.contains(&won) && marks.count() == 4,
        "{:?}",
        scenario.events
    );
    assert_eq!(scenario.stops(), []);
}

#[test]
fn a_win_whose_moves_the_next_game_has_overwritten_is_said_to_be_missed() {
    let mut scenario = Scenario::begun_with(&Programs::flashed());
    scenario.play_unwatched(&[11, 12, 21, 22, 31]);
    scenario.begin_unwatched();
    scenario.play_unwatched(&[33]);
    let mut scenario = scenario.resumed(1.0);
    scenario.until_drawn();
    assert_eq!(
        (scenario.stops(), scenario.driver.table.state().score.cross),
        (vec![Cause::MissedMoves], 1)
    );
}

#[test]
fn a_game_that_was_abandoned_while_the_host_was_gone_is_abandoned() {
    let mut scenario = Scenario::begun_with(&Programs::flashed());
    scenario.play(&[11]);
    scenario
        .simulation_mut()
        .press(Role::Master, Button::Backward, Duration::from_secs_f64(3.3));
    scenario.begin_unwatched();
    let mut scenario = scenario.resumed(1.0);
    scenario.until(|event| *event == Event::NewGame { game: 2 });
    assert!(scenario.events.contains(&Event::Abandoned) && scenario.stops().is_empty());
}

#[test]
fn an_abandoned_move_is_not_called_drawn_when_the_master_restarts() {
    let mut scenario = Scenario::begun();
    scenario.enter(33);
    scenario.driver.table.input(Input::Abandon);
    scenario.until(|event| *event == Event::Abandoned);
    scenario.inject(InjectedFault::Power(Role::Master, true));
    scenario.until(|event| *event == Event::Parked);
    assert!(scenario.has_reloaded() && scenario.driver.table.state().drawn == 0);
}

#[test]
fn a_host_that_was_suspended_blames_nobody_and_plays_on() {
    let players = both("negamax");
    let unattended = Settings {
        is_attended: false,
        games: Some(1),
        ..settings(players)
    };
    let mut scenario = Scenario::at(
        SimulatedTable::new(&setup("typical", 1)),
        unattended,
        &Programs::built_in(),
    );
    scenario.begin();
    scenario.unwatched(35.0);
    scenario.until(|event| *event == Event::Parked);
    assert_eq!(
        (scenario.driver.table.ending(), scenario.stops()),
        (Some(&Ending::Done), vec![])
    );
    assert!(scenario.verdict().legible);
}

#[test]
fn a_drawer_that_is_switched_off_and_on_again_and_again_is_loaded_each_time() {
    for radio_loss in [None, Some(0.0)] {
        let mut scenario = Scenario::begun_in(&TableSetup {
            radio_loss,
            ..setup("ideal", 1)
        });
        scenario.wait(4.0);
        for _ in 0..6 {
            scenario.restart(Role::Drawer);
            scenario.until(|event| {
                matches!(
                    event,
                    Event::Reloading {
                        robot: Role::Drawer,
                        ..
                    }
                )
            });
            scenario.wait(3.0);
        }
        scenario.simulation_mut().put_drawer_back();
        scenario.play(&[22]);
        assert_eq!((scenario.inked(), scenario.driver.table.ending()), (vec![22], None));
    }
}

/// Puts the drawer down at `place`, begins a game, and enters a move in cell 22.
fn begun_from(place: Pose, mut simulation: SimulatedTable) -> Scenario {
    simulation.change_sheet();
    simulation.world.place(DRAWER, place);
    let mut scenario = Scenario::at(simulation, settings(Player::PEOPLE), &Programs::built_in());
    scenario.until(|event| *event == Event::Ready);
    scenario.press(Button::Center);
    scenario.simulation_mut().enter(cell(22), Cursor::FIRST);
    scenario
}

#[test]
fn any_other_crossing_or_heading_is_noticed_before_the_first_mark() {
    let crossings = [(1, 1), (2, 1), (1, 2), (2, 2)].map(|(column, row)| (LINES[column], LINES[row]));
    let places = crossings
        .into_iter()
        .flat_map(|(x, y)| [-90.0, 0.0, 90.0, 180.0].map(|way| Pose::new(x, y, way)));
    let wrong_places = places.filter(|place| *place != DRAWER_START);
    for (seed, place) in (1..=60).zip(wrong_places.cycle()) {
        let mut scenario = begun_from(place, SimulatedTable::new(&setup("typical", seed)));
        let cause = scenario.until_stopped().cause;
        assert!(
            [Cause::OffMark, Cause::LostGrid].contains(&cause) && scenario.inked().is_empty(),
            "{place:?}"
        );
        scenario.simulation_mut().put_drawer_back();
        assert_eq!(
            (scenario.until_drawn().0, scenario.inked()),
            (22, vec![22]),
            "{place:?}"
        );
    }
}

#[test]
fn a_drawer_that_is_put_back_on_another_crossing_stops_again() {
    let mut scenario = Scenario::begun();
    scenario.play(&[22]);
    scenario.lift_and_put_back();
    scenario.world().place(DRAWER, Pose::new(LINES[2], LINES[1], -90.0));
    scenario.wait(1.0);
    scenario.enter(11);
    assert_eq!(
        (scenario.until_stopped().cause, scenario.inked()),
        (Cause::OffMark, vec![22])
    );
}

#[test]
fn on_a_sheet_without_the_black_block_nothing_is_drawn() {
    let mut simulation = SimulatedTable::new(&setup("ideal", 1));
    simulation.world.paper.print = simulation.world.paper.print.clone().with_landmark(kurbo::Rect::ZERO);
    let mut scenario = begun_from(DRAWER_START, simulation);
    assert_eq!(
        (scenario.until_stopped().cause, scenario.inked()),
        (Cause::OffMark, vec![])
    );
    assert_eq!(scenario.driver.table.state().stage, GameStage::Playing);
}

#[test]
fn a_sheet_of_the_last_release_is_named_before_the_drawer_can_run_into_the_master() {
    for seed in 1..=20 {
        let mut simulation = SimulatedTable::new(&setup("typical", seed));
        simulation.world.paper.print = simulation
            .world
            .paper
            .print
            .clone()
            .with_landmark(crate::robots::sheet::OLD_LANDMARK);
        let mut scenario = begun_from(DRAWER_START, simulation);
        assert_eq!(scenario.until_stopped().cause, Cause::OldPrint, "seed {seed}");
        let path = scenario.world().paper.path();
        assert!(path.iter().all(|point| point.pose.position.y > -40.0), "seed {seed}");
    }
}

#[test]
fn a_drawer_that_has_begun_another_game_shows_that_this_one_has_ended() {
    cov_mark::check!(drawer_has_been_in_another_game);
    let mut scenario = Scenario::begun_with(&Programs::flashed());
    scenario.play(&[11]);
    scenario.play_unwatched(&[12, 21, 22, 31]);
    scenario.begin_unwatched();
    scenario.inject(InjectedFault::Power(Role::Master, true));
    let mut scenario = scenario.resumed(1.0);
    assert_eq!(scenario.until_stopped().cause, Cause::MissedMoves);
}
