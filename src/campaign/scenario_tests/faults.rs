//! Tests that each inject one fault in the cables, the radio or the power supply.

use super::*;
use crate::aseba::firmware::Firmware;
use crate::robots::bus::Job;
use crate::robots::table::{Ending, Input, RoleSelection, Score};
use crate::simulator::cable_and_dongle::Way;
use crate::simulator::injected_fault::InjectedFault::*;

#[test]
fn every_pairing_of_firmware_plays_on_a_radio_that_loses_three_frames_in_ten() {
    for (master, drawer) in (9..=14).flat_map(|master| (9..=14).map(move |drawer| (master, drawer))) {
        let firmware = [master, drawer].map(|version| Firmware::new(version).unwrap());
        let seed = u64::from(master) * 100 + u64::from(drawer);
        let mut scenario = Scenario::begun_in(&TableSetup {
            firmware,
            radio_loss: Some(30.0),
            ..setup("ideal", seed)
        });
        scenario.play(&[22, 11]);
        assert_eq!(
            (scenario.inked(), scenario.stops()),
            (vec![22, 11], vec![]),
            "{firmware:?}"
        );
    }
}

#[test]
fn a_radio_that_loses_three_frames_in_ten_never_makes_the_host_give_up_on_a_robot() {
    for (version, seed) in [9, 14]
        .into_iter()
        .flat_map(|version| (1..=300).map(move |seed| (version, seed)))
    {
        let firmware = [Firmware::new(version).unwrap(); 2];
        let simulation = SimulatedTable::new(&TableSetup {
            firmware,
            radio_loss: Some(30.0),
            ..setup("ideal", seed)
        });
        let mut scenario = Scenario::at(simulation, settings(Player::PEOPLE), &Programs::built_in());
        while !scenario.events.contains(&Event::Ready) {
            scenario.step();
            assert_eq!(scenario.driver.table.ending(), None, "firmware {version}, seed {seed}");
            assert!(
                scenario.driver.connection.now < TIMEOUT,
                "firmware {version}, seed {seed} is never ready"
            );
        }
    }
}

#[test]
fn a_master_that_restarts_in_mid_mark_gets_its_game_back_and_nothing_is_drawn_twice() {
    for seconds in [0.5, 5.0] {
        let mut scenario = Scenario::begun();
        scenario.play(&[22]);
        scenario.enter(11);
        scenario.wait(seconds);
        scenario.restart(Role::Master);
        scenario.until_drawn();
        scenario.wait(1.0);
        assert_eq!(scenario.enter(22), Event::Refused { xy: cell(22) });
        scenario.play(&[33]);
        assert_eq!((scenario.inked(), scenario.stops()), (vec![22, 11, 33], vec![]));
    }
}

#[test]
fn a_master_that_restarts_while_the_drawer_warms_up_is_not_given_the_mark_before() {
    let mut scenario = Scenario::begun();
    scenario.play(&[22]);
    scenario.enter(11);
    scenario.robot(Role::Drawer).body.lifted = true;
    scenario.until_stopped();
    scenario.simulation_mut().put_drawer_back();
    scenario.until(|event| *event == Event::Resumed);
    scenario.wait(1.0);
    scenario.restart(Role::Master);
    scenario.until(|event| matches!(event, Event::Reloading { .. }));
    scenario.wait(1.0);
    assert!(scenario.is_drawer_driving() && scenario.inked() == [22]);
    scenario.restart(Role::Drawer);
    scenario.until_stopped();
    scenario.simulation_mut().put_drawer_back();
    assert_eq!((scenario.until_drawn().0, scenario.inked()), (11, vec![22, 11]));
}

#[test]
fn a_master_that_restarts_during_a_warm_up_between_moves_does_not_order_the_last_mark_again() {
    let mut scenario = Scenario::begun();
    scenario.play(&[33]);
    scenario.wait(8.0);
    scenario.robot(Role::Drawer).body.lifted = true;
    scenario.until_stopped();
    scenario.simulation_mut().put_drawer_back();
    scenario.until(|event| *event == Event::Resumed);
    scenario.wait(0.5);
    scenario.restart(Role::Master);
    scenario.until(|event| matches!(event, Event::Reloading { .. }));
    scenario.wait(1.0);
    assert!(scenario.is_drawer_driving());
    scenario.restart(Role::Drawer);
    scenario.until_stopped();
    scenario.simulation_mut().put_drawer_back();
    scenario.wait(30.0);
    assert_eq!(scenario.inked(), [33]);
}

#[test]
fn a_drawer_that_restarts_in_mid_mark_makes_the_host_ask() {
    for (seconds, is_there) in [(3.2, false), (5.2, true)] {
        let mut scenario = Scenario::begun();
        scenario.wait(4.0);
        scenario.inject(BlockInfrared(Role::Drawer, true));
        scenario.enter(22);
        scenario.wait(seconds);
        scenario.restart(Role::Drawer);
        let stop = scenario.until_stopped();
        assert_eq!((stop.cause, stop.unsure_of), (Cause::Restarted, Some(cell(22))));
        if is_there {
            scenario.driver.table.input(Input::MarkIsThere);
            scenario.until_drawn();
        }
        scenario.simulation_mut().put_drawer_back();
        scenario.wait(20.0);
        scenario.play(&[11]);
        assert!(scenario.verdict().legible);
        assert_eq!(
            scenario.inked().iter().filter(|xy| **xy == 22).count(),
            if is_there { 1 } else { 2 }
        );
    }
}

#[test]
fn a_fault_leaves_the_motors_running_until_the_host_zeroes_them() {
    let mut scenario = Scenario::begun();
    scenario.enter(31);
    scenario.wait(3.0);
    scenario.inject(ProgramFault(Role::Drawer));
    scenario.unwatched(0.3);
    assert!(scenario.is_drawer_driving());
    let stop = scenario.until_stopped();
    assert!(
        stop.cause == Cause::ProgramFault && !scenario.is_drawer_driving(),
        "{stop:?}"
    );
}

#[test]
fn garbage_and_half_frames_each_way_cost_only_a_moment() {
    let mut scenario = Scenario::begun();
    for (way, xy) in [(Way::ToHost, 11), (Way::ToRobots, 22)] {
        for role in Role::BOTH {
            scenario.inject(Garbage(role, way, 50));
        }
        scenario.wait(4.0);
        scenario.inject(CutFrame(Role::Master, way));
        scenario.wait(6.0);
        scenario.play(&[xy]);
    }
    assert_eq!((scenario.inked(), scenario.stops()), (vec![11, 22], vec![]));
}

#[test]
fn the_winning_mark_is_not_relayed_again_while_the_masters_cable_is_out() {
    let mut scenario = Scenario::begun();
    scenario.play(&[11, 12, 21, 22]);
    scenario.enter(31);
    scenario.wait(1.0);
    scenario.inject(Plug(Role::Master, false));
    scenario.wait(40.0);
    scenario.inject(Plug(Role::Master, true));
    scenario.until(|event| *event == Event::Parked);
    assert_eq!(scenario.inked(), [11, 12, 21, 22, 31]);
}

#[test]
fn cables_that_come_back_swapped_leave_each_robot_its_part() {
    let mut scenario = Scenario::begun();
    scenario.play(&[22]);
    for role in Role::BOTH {
        scenario.inject(Plug(role, false));
    }
    scenario.wait(3.0);
    scenario.inject(SwapCables);
    scenario.wait(3.0);
    scenario.play(&[11]);
    assert!(!scenario.has_reloaded());
    assert_eq!(scenario.inked(), [22, 11]);
}

#[test]
fn a_host_that_resumes_leaves_the_robots_as_they_are_and_catches_up() {
    let mut scenario = Scenario::begun();
    scenario.play(&[22]);
    scenario.simulation_mut().enter(cell(11), Cursor::FIRST);
    let mut scenario = scenario.resumed(20.0);
    assert_eq!(scenario.until_drawn().0, 11);
    scenario.play(&[33]);
    assert!(!scenario.has_reloaded());
    assert_eq!((scenario.inked(), scenario.stops()), (vec![22, 11, 33], vec![]));
}

#[test]
fn moves_that_only_a_restarted_master_knew_of_end_the_game_with_a_reason() {
    let mut scenario = Scenario::begun_with(&Programs::flashed());
    scenario.play(&[22]);
    for xy in [11, 33, 13] {
        scenario.simulation_mut().enter(cell(xy), Cursor::FIRST);
        scenario.unwatched(20.0);
    }
    scenario.inject(Power(Role::Master, true));
    let mut scenario = scenario.resumed(1.0);
    scenario.until(|event| *event == Event::Parked);
    assert_eq!(scenario.stops(), [Cause::MissedMoves]);
    assert!(scenario.events.contains(&Event::Abandoned));
}

#[test]
fn a_winning_mark_that_only_the_parked_drawer_remembers_is_not_drawn_again() {
    let mut scenario = Scenario::begun_with(&Programs::flashed());
    scenario.play(&[11, 12, 21, 22]);
    scenario.enter(31);
    scenario.unwatched(60.0);
    scenario.inject(Power(Role::Master, true));
    let mut scenario = scenario.resumed(1.0);
    scenario.wait(60.0);
    assert_eq!(scenario.driver.table.state().score.cross, 1);
    assert_eq!(scenario.inked(), [11, 12, 21, 22, 31]);
}

#[test]
fn a_mark_is_drawn_again_a_game_abandoned_and_the_score_reset() {
    let mut scenario = Scenario::begun();
    scenario.play(&[11, 12, 21, 22, 31]);
    scenario.begin();
    scenario.robot(Role::Drawer).body.has_pen = false;
    scenario.play(&[33]);
    scenario.robot(Role::Drawer).body.has_pen = true;
    scenario.driver.table.input(Input::DrawAgain);
    scenario.wait(20.0);
    assert!(scenario.inked() == [33] && scenario.verdict().gap_mm < 6.0);
    scenario.hold(Button::Backward, 3.3);
    assert!(scenario.events.contains(&Event::Abandoned));
    assert_eq!(
        scenario.driver.table.state().score,
        Score {
            cross: 1,
            square: 0,
            draws: 0
        }
    );
    scenario.driver.table.input(Input::ResetScore);
    scenario.until(|event| {
        *event
            == Event::Score {
                score: Score::default(),
            }
    });
}

#[test]
fn with_nobody_there_a_stop_ends_the_match() {
    let players = both("random");
    let unattended = Settings {
        is_attended: false,
        ..settings(players)
    };
    let mut scenario = Scenario::at(
        SimulatedTable::new(&setup("ideal", 1)),
        unattended,
        &Programs::built_in(),
    );
    scenario.begin();
    scenario.robot(Role::Drawer).body.lifted = true;
    let stop = scenario.until_stopped();
    assert_eq!(scenario.driver.table.ending(), Some(&Ending::Stopped(stop)));
}

#[test]
fn on_a_shared_dongle_two_robots_are_chosen_by_their_buttons_and_the_third_is_left_alone() {
    let mut simulation = SimulatedTable::among(
        &TableSetup {
            radio_loss: Some(10.0),
            ..setup("ideal", 1)
        },
        &[crate::robots::sheet::Pose::new(900.0, 0.0, 0.0)],
    );
    simulation.change_sheet();
    let mut connection = simulation.connect(&[]);
    let mut selection = RoleSelection::of_two(&Programs::built_in(), None);
    connection.bus.add_link(0);
    let mut pass = |connection: &mut crate::robots::transport::Connection, seconds| {
        let end = connection.now + Duration::from_secs(seconds);
        while connection.now < end {
            connection.step(&mut selection).unwrap();
        }
        (
            selection.robots(),
            selection.is_finished(),
            Role::BOTH.map(|role| selection.chosen(role)),
        )
    };
    assert_eq!(pass(&mut connection, 8), (3, false, [None; 2]));
    connection
        .simulation_mut()
        .unwrap()
        .press(Role::Master, Button::Center, Duration::from_secs(1));
    assert!(!pass(&mut connection, 5).1);
    connection
        .simulation_mut()
        .unwrap()
        .press(Role::Drawer, Button::Center, Duration::from_secs(1));
    let chosen = pass(&mut connection, 3)
        .2
        .map(|session| connection.bus.sessions[session.unwrap()].id().unwrap());
    let simulation = SimulatedTable::unplug(&connection);
    assert_eq!(chosen, [0, 1].map(|robot| simulation.world.robots[robot].thymio.id()));
    assert!(
        simulation
            .world
            .robots
            .iter()
            .all(|robot| robot.thymio.longest_handler() == 0)
    );

    let mut scenario = Scenario::at(simulation, settings(Player::PEOPLE), &Programs::built_in());
    scenario.begin();
    scenario.play(&[22]);
    assert_eq!(scenario.world().robots[2].thymio.longest_handler(), 0);
}
