//! Tests of flashed robots, which play without a host or with a host that connects and disconnects.

use super::*;
use crate::aseba::firmware::Firmware;
use crate::games::search::Plan;
use crate::robots::bus::Job;
use crate::robots::bus::flasher::Flasher;
use crate::robots::table::Score;

/// Returns a scenario with flashed robots whose cables are unplugged. Its host only watches them, by reading their
/// simulated memory directly.
fn flashed(setup: &TableSetup) -> Scenario {
    let mut simulation = SimulatedTable::new(setup);
    let programs = Programs::flashed().calibrated(Some(&simulation.calibrate().unwrap()));
    let simulation = simulation.go_standalone(&programs).unwrap();
    let mut scenario = Scenario::at(
        simulation,
        Settings {
            is_watching: true,
            ..settings(Player::PEOPLE)
        },
        &programs,
    );
    scenario.until(|event| *event == Event::Ready);
    scenario
}

/// Plays the first free cell on each of the person's turns, until the game is over and the drawer has parked.
fn play_badly(scenario: &mut Scenario) {
    while scenario.driver.table.state().stage != crate::robots::table::GameStage::Parked {
        if scenario.driver.table.awaits_person() {
            let first = scenario.driver.table.state().board().free_cells().next().unwrap();
            scenario.enter(first.xy());
        }
        scenario.wait(1.0);
    }
}

/// Waits until the master's bottom left light has this colour, and returns how many lights of its circle are then lit.
fn counted(scenario: &mut Scenario, colour: [i16; 3]) -> usize {
    let deadline = scenario.driver.connection.now + Duration::from_secs(10);
    while scenario.robot(Role::Master).thymio.lights().bottom_left() != colour {
        assert!(
            scenario.driver.connection.now < deadline,
            "the light is never {colour:?}"
        );
        scenario.step();
    }
    scenario
        .robot(Role::Master)
        .thymio
        .lights()
        .circle()
        .iter()
        .filter(|level| **level > 0)
        .count()
}

#[test]
fn a_person_plays_three_games_against_the_master_by_its_buttons() {
    let mut scenario = flashed(&setup("typical", 1));
    scenario.begin();
    scenario.play(&[11]);
    scenario.hold(Button::Forward, 1.3);
    for game in 1..=3 {
        if game > 1 {
            scenario.begin();
        }
        play_badly(&mut scenario);
        assert!(scenario.verdict().legible);
        assert_eq!(scenario.driver.table.state().moves[0].0, Mark::BOTH[(game + 1) % 2]);
    }
    assert_eq!(
        scenario.driver.table.state().score,
        Score {
            cross: 0,
            square: 3,
            draws: 0
        }
    );
    assert!(
        !scenario
            .events
            .iter()
            .any(|event| matches!(event, Event::Drawn { via: Via::Host, .. }))
    );
    assert_eq!(
        [[0, 0, 32], [32, 12, 0], [12, 12, 12]].map(|colour| counted(&mut scenario, colour)),
        [0, 3, 3]
    );
    scenario.press(Button::Left);
    assert_eq!(counted(&mut scenario, [12, 12, 12]), 2);
}

#[test]
fn an_unheard_drawer_is_shown_and_tried_again() {
    let mut scenario = flashed(&setup("ideal", 1));
    scenario.begin();
    scenario.robot(Role::Master).beam.blocked = true;
    scenario.enter(22);
    scenario.wait(4.0);
    let mut blinks = (0..20).map(|_| {
        scenario.wait(0.05);
        scenario.robot(Role::Master).thymio.lights().top().to_vec()
    });
    assert!(blinks.any(|colour| colour == [32, 0, 0]));
    scenario.robot(Role::Master).beam.blocked = false;
    assert_eq!(scenario.until_drawn(), (22, Via::Infrared));
}

#[test]
fn a_host_picks_up_the_board_and_the_score_and_the_master_takes_over_when_it_leaves() {
    let mut scenario = flashed(&setup("ideal", 1));
    scenario.begin();
    scenario.play(&[11, 12, 21, 22, 31]);
    scenario.begin();
    scenario.play(&[11]);
    let simulation = SimulatedTable::unplug(&scenario.driver.connection).plugged_in();
    let players = [Player::Computer(Plan::PERFECT), Player::Human];
    let mut scenario = Scenario::at(simulation, settings(players), &Programs::built_in());
    scenario.until(|event| matches!(event, Event::Drawn { xy, .. } if *xy == cell(22)));
    assert_eq!(scenario.events[0], Event::TakenOver);
    let state = scenario.driver.table.state();
    assert_eq!(state.moves, [(Mark::Square, cell(11)), (Mark::Cross, cell(22))]);
    assert_eq!(
        (state.games, state.score),
        (
            2,
            Score {
                cross: 1,
                square: 0,
                draws: 0
            }
        )
    );

    scenario.wait(1.0);
    scenario.simulation_mut().enter(cell(21), Cursor::FIRST);
    scenario.unwatched(40.0);
    let inked = crate::robots::sheet::legibility::visits(scenario.world().paper.path());
    assert_eq!(inked, [11, 22, 21, 31].map(cell));
}

#[test]
fn flashing_works_on_every_firmware_through_a_bad_radio_and_erasing_undoes_it() {
    for version in 9..=14 {
        let firmware = [Firmware::new(version).unwrap(); 2];
        let mut simulation = SimulatedTable::new(&TableSetup {
            firmware,
            radio_loss: Some(20.0),
            ..setup("ideal", version.into())
        });
        for erases in [false, true] {
            let mut connection = simulation.connect(&[Role::Master]);
            let mut flasher = Flasher::new(Programs::built_in().on_session(Role::Master, 0), erases);
            while !flasher.is_finished() {
                connection.step(&mut flasher).unwrap();
            }
            assert_eq!(flasher.result(), Ok(()));
            simulation = SimulatedTable::unplug(&connection);
            simulation.world.ports[0].empty_queues();
            simulation.switch_on(Role::Master);
            simulation.press(Role::Master, Button::Center, PRESS);
            for _ in 0..80 {
                simulation.advance(Duration::from_millis(50));
            }
            assert_eq!(
                simulation.world.robots[0].thymio.lights().top() == [0; 3],
                erases,
                "firmware {version}"
            );
        }
    }
}

#[test]
fn a_calibrated_flashed_drawer_finishes_its_game_with_a_host_and_is_guided_in_the_next() {
    let mut simulation = SimulatedTable::new(&setup("typical", 1));
    let programs = Programs::flashed().calibrated(Some(&simulation.calibrate().unwrap()));
    let watching = Settings {
        is_watching: true,
        ..settings(Player::PEOPLE)
    };
    let mut scenario = Scenario::at(simulation.go_standalone(&programs).unwrap(), watching, &programs);
    scenario.begin();
    scenario.play(&[11, 12, 21]);
    scenario.enter(22);
    scenario.wait(2.0);
    let simulation = SimulatedTable::unplug(&scenario.driver.connection).plugged_in();
    let mut scenario = Scenario::at(simulation, settings(Player::PEOPLE), &Programs::built_in());
    scenario.until(|event| matches!(event, Event::Drawn { xy, .. } if *xy == cell(22)));
    scenario.wait(0.5);
    scenario.play(&[31]);
    assert!(scenario.verdict().legible && scenario.driver.table.belief().is_none());
    scenario.begin();
    scenario.play(&[33]);
    assert!(scenario.verdict().legible && scenario.driver.table.belief().is_some());
    assert!(scenario.stops().is_empty() && !scenario.has_reloaded());
}

#[test]
fn a_host_that_connects_by_dongle_does_not_blind_a_drawer_that_is_driving() {
    for firmware in Firmware::all() {
        let mut scenario = flashed(&TableSetup {
            firmware: [firmware; 2],
            ..setup("typical", 1).on_a_dongle()
        });
        scenario.begin();
        scenario.play(&[11]);
        scenario.enter(33);
        while scenario
            .robot(Role::Drawer)
            .thymio
            .motor_targets()
            .iter()
            .any(|target| target.abs() < 200)
        {
            scenario.step();
        }
        let simulation = SimulatedTable::unplug(&scenario.driver.connection).plugged_in();
        let mut scenario = Scenario::at(simulation, settings(Player::PEOPLE), &Programs::built_in());
        scenario.until(|event| matches!(event, Event::Drawn { xy, .. } if *xy == cell(33)));
        assert!(scenario.stops().is_empty(), "firmware {firmware}");
        let inked = crate::robots::sheet::legibility::visits(scenario.world().paper.path());
        assert_eq!(inked, [11, 33].map(cell), "firmware {firmware}");
    }
}
