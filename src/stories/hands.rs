//! People who press too early, lift the drawer, and stop and start the host.

use super::*;
use crate::host::Connection;
use crate::node::Job;
use crate::sheet::{DRAWER_START, LINES, Pose};
use crate::table::{Ending, Input, Score, Seating, Stage};

const DRAWER: usize = Role::Drawer as usize;

impl Story {
    fn begun_with(programs: &Programs) -> Self {
        let mut story = Self::at(Rig::new(&scene("ideal", 1)), settings([Player::Human; 2]), programs);
        story.begin();
        story
    }

    fn lift_and_put_back(&mut self) {
        self.robot(Role::Drawer).body.lifted = true;
        self.wait(1.0);
        self.rig().rescue_drawer();
    }

    /// Enters each move with no host listening, and waits for its mark.
    fn play_unwatched(&mut self, moves: &[i16]) {
        for xy in moves {
            self.rig().enter(cell(*xy), Choice::FIRST);
            self.unwatched(25.0);
        }
    }

    fn begin_unwatched(&mut self) {
        self.unwatched(10.0);
        self.rig().press(Role::Master, Button::Center, PRESS);
        self.unwatched(1.0);
    }
}

#[test]
fn a_game_begun_while_the_drawer_is_still_busy_is_inked_in_its_own_cells() {
    for is_won in [false, true] {
        let mut story = Story::begun();
        if is_won {
            story.play(&[31, 12, 32, 11]);
            story.enter(33);
            story.until_drawn();
        } else {
            story.play(&[11]);
            story.enter(33);
            story.hold(Button::Backward, 3.3);
        }
        story.press(Button::Center);
        story.play(&[22]);
        assert_eq!((story.inked().last(), story.stops()), (Some(&22), vec![]));
        assert!(story.verdict().gap_mm < 3.0);
    }
}

#[test]
fn holding_centre_to_switch_the_master_off_plays_no_move() {
    let mut story = Story::begun();
    story.press(Button::Center);
    story.hold(Button::Center, 3.0);
    story.wait(15.0);
    assert!(!story.robot(Role::Master).thymio.is_on());
    assert_eq!((story.sitting.table.record().moves.len(), story.inked()), (0, vec![]));
}

#[test]
fn a_drawer_that_is_tapped_just_after_its_reload_still_stops_the_table() {
    for programs in [Programs::built_in(), first_programs()] {
        let mut story = Story::begun_with(&programs);
        story.play(&[31]);
        story.restart(Role::Drawer);
        story.until(|event| matches!(event, Event::Reloading { .. }));
        for is_running in [true, false] {
            while story.robot(Role::Drawer).thymio.is_running() == is_running {
                story.step();
            }
        }
        assert_eq!(story.stops(), []);
        story.rig().press(Role::Drawer, Button::Center, PRESS);
        story.unwatched(1.0);
        assert_eq!(story.until_stopped().cause, Cause::Restarted);
        story.rig().rescue_drawer();
        story.wait(1.0);
        story.play(&[12]);
        assert_eq!(story.inked(), [31, 12]);
    }
}

#[test]
fn a_drawer_lifted_as_it_leaves_a_finished_mark_does_not_draw_it_again() {
    let mut story = Story::begun();
    story.enter(33);
    while story.inked().is_empty() || story.robot(Role::Drawer).body.pose.position.x > 35.0 {
        story.step();
    }
    story.lift_and_put_back();
    assert_eq!(story.until_drawn().0, 33);
    assert_eq!((story.inked(), story.stops()), (vec![33], vec![Cause::Lifted]));
}

#[test]
fn a_drawer_lifted_in_mid_mark_makes_the_host_ask() {
    let mut story = Story::begun_with(&first_programs());
    story.enter(33);
    while story.inked().is_empty() {
        story.step();
    }
    story.robot(Role::Drawer).body.lifted = true;
    assert_eq!(story.until_stopped().unsure_of, Some(cell(33)));
}

/// Lets a new host choose among the robots of `story`, with nobody pressing anything.
fn master_known_by(story: Story, latest_match: Option<i16>) -> Option<u16> {
    let rig = Rig::unplug(story.sitting.connection).unwrap();
    let last_link = rig.world.ports.len() - 1;
    let mut connection: Connection = rig.connect(&[]);
    connection.bus.add_link(last_link);
    let mut seating = Seating::of_two(&Programs::built_in(), latest_match);
    while !seating.is_finished() && connection.now < Duration::from_secs(20) {
        connection.step(&mut seating).unwrap();
    }
    let session = &connection.bus.sessions[seating.chosen(Role::Master).filter(|_| seating.is_finished())?];
    let (link, id) = (session.link, session.id());
    assert_eq!(link, connection.rig().unwrap().world.port_of(Role::Master as usize));
    id
}

#[test]
fn a_master_that_holds_our_match_is_known_without_a_press_and_another_tables_is_not() {
    let (cables, radio) = (scene("ideal", 1), Scene { radio_loss: Some(10.0), ..scene("ideal", 1) });
    for (scene, latest_match, is_known) in
        [(&radio, Some(7), true), (&radio, Some(8), false), (&radio, None, false), (&cables, None, true)]
    {
        let mut story = Story::begun_in(scene);
        let master = story.robot(Role::Master).thymio.id();
        assert_eq!(master_known_by(story, latest_match), is_known.then_some(master), "{latest_match:?}");
    }
}

#[test]
fn a_game_that_was_won_while_the_host_was_gone_is_a_win() {
    let mut story = Story::begun();
    story.play(&[11, 12, 21]);
    story.play_unwatched(&[22, 31]);
    story.begin_unwatched();
    let mut story = story.resumed(1.0);
    story.until(|event| *event == Event::NewGame { game: 2 });
    let won = Event::GameOver { winner: Some(Mark::Cross), score: Score { cross: 1, square: 0, draws: 0 } };
    let marks = story.events.iter().filter(|event| matches!(event, Event::Move { .. } | Event::Drawn { .. }));
    assert!(story.events.contains(&won) && marks.count() == 4, "{:?}", story.events);
    assert_eq!(story.stops(), []);
}

#[test]
fn a_win_whose_moves_the_next_game_has_overwritten_is_said_to_be_missed() {
    let mut story = Story::begun();
    story.play_unwatched(&[11, 12, 21, 22, 31]);
    story.begin_unwatched();
    story.play_unwatched(&[33]);
    let mut story = story.resumed(1.0);
    story.until_drawn();
    assert_eq!((story.stops(), story.sitting.table.record().score.cross), (vec![Cause::MissedMoves], 1));
}

#[test]
fn a_game_that_was_abandoned_while_the_host_was_gone_is_abandoned() {
    let mut story = Story::begun();
    story.play(&[11]);
    story.rig().press(Role::Master, Button::Backward, Duration::from_secs_f64(3.3));
    story.begin_unwatched();
    let mut story = story.resumed(1.0);
    story.until(|event| *event == Event::NewGame { game: 2 });
    assert!(story.events.contains(&Event::Abandoned) && story.stops().is_empty());
}

#[test]
fn an_abandoned_move_is_not_called_drawn_when_the_master_restarts() {
    let mut story = Story::begun();
    story.enter(33);
    story.sitting.table.input(Input::Abandon);
    story.until(|event| *event == Event::Abandoned);
    story.suffer(Mischief::Power(Role::Master, true));
    story.until(|event| *event == Event::Parked);
    assert!(story.has_reloaded() && story.sitting.table.record().drawn == 0);
}

#[test]
fn a_host_that_was_suspended_blames_nobody_and_plays_on() {
    let players = ["negamax".parse().unwrap(); 2];
    let unattended = Settings { is_attended: false, games: Some(1), ..settings(players) };
    let mut story = Story::at(Rig::new(&scene("ideal", 1)), unattended, &Programs::built_in());
    story.begin();
    story.unwatched(35.0);
    story.until(|event| *event == Event::Parked);
    assert_eq!((story.sitting.table.ending(), story.stops()), (Some(&Ending::Done), vec![]));
    assert!(story.verdict().legible);
}

#[test]
fn a_drawer_that_is_switched_off_and_on_again_and_again_is_loaded_each_time() {
    for radio_loss in [None, Some(0.0)] {
        let mut story = Story::begun_in(&Scene { radio_loss, ..scene("ideal", 1) });
        for _ in 0..6 {
            story.restart(Role::Drawer);
            story.until(|event| matches!(event, Event::Reloading { robot: Role::Drawer, .. }));
            story.wait(3.0);
        }
        story.rig().rescue_drawer();
        story.play(&[22]);
        assert_eq!((story.inked(), story.sitting.table.ending()), (vec![22], None));
    }
}

/// Begins a game and enters 22, with the drawer put down at `place`.
fn begun_from(place: Pose, mut rig: Rig) -> Story {
    rig.change_sheet();
    rig.world.place(DRAWER, place);
    let mut story = Story::at(rig, settings([Player::Human; 2]), &Programs::built_in());
    story.until(|event| *event == Event::Ready);
    story.press(Button::Center);
    story.rig().enter(cell(22), Choice::FIRST);
    story
}

#[test]
fn any_other_crossing_or_heading_is_noticed_before_the_first_mark() {
    let crossings = [(1, 1), (2, 1), (1, 2), (2, 2)].map(|(column, row)| (LINES[column], LINES[row]));
    let places = crossings.into_iter().flat_map(|(x, y)| [-90.0, 0.0, 90.0, 180.0].map(|way| Pose::new(x, y, way)));
    for (seed, place) in (1..).zip(places.filter(|place| *place != DRAWER_START)) {
        let mut story = begun_from(place, Rig::new(&scene("typical", seed)));
        let cause = story.until_stopped().cause;
        assert!([Cause::OffMark, Cause::LostGrid].contains(&cause) && story.inked().is_empty(), "{place:?}");
        story.rig().rescue_drawer();
        assert_eq!((story.until_drawn().0, story.inked()), (22, vec![22]), "{place:?}");
    }
}

#[test]
fn a_drawer_that_is_put_back_on_another_crossing_stops_again() {
    let mut story = Story::begun();
    story.play(&[22]);
    story.lift_and_put_back();
    story.world().place(DRAWER, Pose::new(LINES[2], LINES[1], -90.0));
    story.wait(1.0);
    story.enter(11);
    assert_eq!((story.until_stopped().cause, story.inked()), (Cause::OffMark, vec![22]));
}

#[test]
fn on_a_sheet_without_the_black_block_nothing_is_drawn() {
    let mut rig = Rig::new(&scene("ideal", 1));
    rig.world.paper.print = rig.world.paper.print.clone().without_landmark();
    let mut story = begun_from(DRAWER_START, rig);
    assert_eq!((story.until_stopped().cause, story.inked()), (Cause::OffMark, vec![]));
    assert_eq!(story.sitting.table.record().stage, Stage::Playing);
}
