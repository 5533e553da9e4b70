//! One mishap of cables, radios or power at a time.

use super::*;
use crate::aseba::firmware::Firmware;
use crate::host::mischief::Mischief::*;
use crate::node::Job;
use crate::sim::port::Way;
use crate::table::{Ending, Input, Score, Seating};

#[test]
fn every_pairing_of_firmware_plays_on_a_radio_that_loses_three_frames_in_ten() {
    for (master, drawer) in (9..=14).flat_map(|master| (9..=14).map(move |drawer| (master, drawer))) {
        let firmware = [master, drawer].map(|version| Firmware::new(version).unwrap());
        let seed = u64::from(master) * 100 + u64::from(drawer);
        let mut story = Story::begun_in(&Scene { firmware, radio_loss: Some(30.0), ..scene("ideal", seed) });
        story.play(&[22, 11]);
        assert_eq!((story.inked(), story.stops()), (vec![22, 11], vec![]), "{firmware:?}");
    }
}

#[test]
fn a_radio_that_loses_three_frames_in_ten_never_makes_the_host_give_up_on_a_robot() {
    for (version, seed) in [9, 14].into_iter().flat_map(|version| (1..=300).map(move |seed| (version, seed))) {
        let firmware = [Firmware::new(version).unwrap(); 2];
        let rig = Rig::new(&Scene { firmware, radio_loss: Some(30.0), ..scene("ideal", seed) });
        let mut story = Story::at(rig, settings([Player::Human; 2]), &Programs::built_in());
        while story.events.is_empty() {
            story.step();
            assert_eq!(story.sitting.table.ending(), None, "firmware {version}, seed {seed}");
        }
    }
}

#[test]
fn a_master_that_restarts_in_mid_mark_gets_its_game_back_and_nothing_is_drawn_twice() {
    for seconds in [0.5, 5.0] {
        let mut story = Story::begun();
        story.play(&[22]);
        story.enter(11);
        story.wait(seconds);
        story.restart(Role::Master);
        story.until_drawn();
        story.wait(1.0);
        assert_eq!(story.enter(22), Event::Refused { xy: cell(22) });
        story.play(&[33]);
        assert_eq!((story.inked(), story.stops()), (vec![22, 11, 33], vec![]));
    }
}

#[test]
fn a_drawer_that_restarts_in_mid_mark_makes_the_host_ask() {
    // The relay hands over the order after 1.5 s.
    for (seconds, is_there) in [(3.0, false), (7.0, true)] {
        let mut story = Story::begun();
        story.suffer(BlockInfrared(Role::Drawer, true));
        story.enter(22);
        story.wait(seconds);
        story.restart(Role::Drawer);
        let stop = story.until_stopped();
        assert_eq!((stop.cause, stop.unsure_of), (Cause::Restarted, Some(cell(22))));
        if is_there {
            story.sitting.table.input(Input::MarkIsThere);
            story.until_drawn();
        }
        story.rig().rescue_drawer();
        story.wait(20.0);
        story.play(&[11]);
        assert!(story.verdict().legible);
        assert_eq!(story.inked().iter().filter(|xy| **xy == 22).count(), if is_there { 1 } else { 2 });
    }
}

#[test]
fn a_fault_leaves_the_motors_running_until_the_host_zeroes_them() {
    let mut story = Story::begun();
    story.enter(31);
    story.wait(3.0);
    story.suffer(ProgramFault(Role::Drawer));
    story.unwatched(0.3);
    assert!(story.is_drawer_driving());
    let stop = story.until_stopped();
    assert!(stop.cause == Cause::ProgramFault && !story.is_drawer_driving(), "{stop:?}");
}

#[test]
fn garbage_and_half_frames_each_way_cost_only_a_moment() {
    let mut story = Story::begun();
    for (way, xy) in [(Way::ToHost, 11), (Way::ToRobots, 22)] {
        Role::BOTH.into_iter().for_each(|role| story.suffer(Garbage(role, way, 50)));
        story.wait(4.0);
        story.suffer(CutFrame(Role::Master, way));
        story.wait(6.0);
        story.play(&[xy]);
    }
    assert_eq!((story.inked(), story.stops()), (vec![11, 22], vec![]));
}

#[test]
fn the_winning_mark_is_not_relayed_again_while_the_masters_cable_is_out() {
    let mut story = Story::begun();
    story.play(&[11, 12, 21, 22]);
    story.enter(31);
    story.wait(1.0);
    story.suffer(Plug(Role::Master, false));
    story.wait(40.0);
    story.suffer(Plug(Role::Master, true));
    story.until(|event| *event == Event::Parked);
    assert_eq!(story.inked(), [11, 12, 21, 22, 31]);
}

#[test]
fn cables_that_come_back_swapped_leave_each_robot_its_part() {
    let mut story = Story::begun();
    story.play(&[22]);
    Role::BOTH.into_iter().for_each(|role| story.suffer(Plug(role, false)));
    story.wait(3.0);
    story.suffer(SwapCables);
    story.wait(3.0);
    story.play(&[11]);
    assert!(!story.has_reloaded());
    assert_eq!(story.inked(), [22, 11]);
}

#[test]
fn a_host_that_resumes_leaves_the_robots_as_they_are_and_catches_up() {
    let mut story = Story::begun();
    story.play(&[22]);
    story.rig().enter(cell(11), Choice::FIRST);
    let mut story = story.resumed(20.0);
    assert_eq!(story.until_drawn().0, 11);
    story.play(&[33]);
    assert!(!story.has_reloaded());
    assert_eq!((story.inked(), story.stops()), (vec![22, 11, 33], vec![]));
}

#[test]
fn moves_that_only_a_restarted_master_knew_of_end_the_game_with_a_reason() {
    let mut story = Story::begun();
    story.play(&[22]);
    for xy in [11, 33, 13] {
        story.rig().enter(cell(xy), Choice::FIRST);
        story.unwatched(20.0);
    }
    story.suffer(Power(Role::Master, true));
    let mut story = story.resumed(1.0);
    story.until(|event| *event == Event::Parked);
    assert_eq!(story.stops(), [Cause::MissedMoves]);
    assert!(story.events.contains(&Event::Abandoned));
}

#[test]
fn a_winning_mark_that_only_the_parked_drawer_remembers_is_not_drawn_again() {
    let mut story = Story::begun();
    story.play(&[11, 12, 21, 22]);
    story.enter(31);
    story.unwatched(60.0);
    story.suffer(Power(Role::Master, true));
    let mut story = story.resumed(1.0);
    story.wait(60.0);
    assert_eq!(story.sitting.table.record().score.cross, 1);
    assert_eq!(story.inked(), [11, 12, 21, 22, 31]);
}

#[test]
fn a_mark_is_drawn_again_a_game_abandoned_and_the_score_reset() {
    let mut story = Story::begun();
    story.play(&[11, 12, 21, 22, 31]);
    story.begin();
    story.robot(Role::Drawer).body.has_pen = false;
    story.play(&[33]);
    story.robot(Role::Drawer).body.has_pen = true;
    story.sitting.table.input(Input::DrawAgain);
    story.wait(20.0);
    assert!(story.inked() == [33] && story.verdict().gap_mm < 6.0);
    story.hold(Button::Backward, 3.3);
    assert!(story.events.contains(&Event::Abandoned));
    assert_eq!(story.sitting.table.record().score, Score { cross: 1, square: 0, draws: 0 });
    story.sitting.table.input(Input::ResetScore);
    story.until(|event| *event == Event::Score { score: Score::default() });
}

#[test]
fn with_nobody_there_a_stop_ends_the_match() {
    let players = ["random".parse().unwrap(); 2];
    let unattended = Settings { is_attended: false, ..settings(players) };
    let mut story = Story::at(Rig::new(&scene("ideal", 1)), unattended, &Programs::built_in());
    story.begin();
    story.robot(Role::Drawer).body.lifted = true;
    let stop = story.until_stopped();
    assert_eq!(story.sitting.table.ending(), Some(&Ending::Stopped(stop)));
}

#[test]
fn on_a_shared_dongle_two_robots_are_chosen_by_their_buttons_and_the_third_is_left_alone() {
    let mut rig =
        Rig::among(&Scene { radio_loss: Some(10.0), ..scene("ideal", 1) }, &[crate::sheet::Pose::new(900.0, 0.0, 0.0)]);
    rig.change_sheet();
    let (mut connection, mut seating) = (rig.connect(&[]), Seating::of_two(&Programs::built_in(), None));
    connection.bus.add_link(0);
    let mut pass = |connection: &mut crate::host::Connection, seconds| {
        let end = connection.now + Duration::from_secs(seconds);
        while connection.now < end {
            connection.step(&mut seating).unwrap();
        }
        (seating.robots(), seating.is_finished(), Role::BOTH.map(|role| seating.chosen(role)))
    };
    assert_eq!(pass(&mut connection, 8), (3, false, [None; 2]));
    connection.rig().unwrap().press(Role::Master, Button::Center, Duration::from_secs(1));
    assert!(!pass(&mut connection, 5).1);
    connection.rig().unwrap().press(Role::Drawer, Button::Center, Duration::from_secs(1));
    let chosen = pass(&mut connection, 3).2.map(|session| connection.bus.sessions[session.unwrap()].id().unwrap());
    let rig = Rig::unplug(connection).unwrap();
    assert_eq!(chosen, [0, 1].map(|robot| rig.world.robots[robot].thymio.id()));
    assert!(rig.world.robots.iter().all(|robot| robot.thymio.longest_handler() == 0));

    let mut story = Story::at(rig, settings([Player::Human; 2]), &Programs::built_in());
    story.begin();
    story.play(&[22]);
    assert_eq!(story.world().robots[2].thymio.longest_handler(), 0);
}
