//! Tests of the whole table: the real programs on simulated robots, and the real host on a virtual clock.

mod buttons;
mod calibration;
mod campaign;
mod drawing;
mod faults;
mod hands;
mod programs;
mod radio;
mod recording;
mod rules;
mod standalone;
mod stopping;

use std::time::Duration;

use crate::agent::Player;
use crate::game::{Cell, Mark};
use crate::host::mischief::Mischief;
use crate::host::rig::{PRESS, Rig, Scene};
use crate::host::sitting::{Script, Sitting};
use crate::sheet::judge::{Verdict, judge};
use crate::sim::profile::Profile;
use crate::sim::thymio::Button;
use crate::sim::{Robot, World};
use crate::table::{Cause, Choice, Event, Programs, Role, Settings, Stop, Via};

/// Longer than anything that a story waits for.
const PATIENCE: Duration = Duration::from_secs(300);

fn cell(xy: i16) -> Cell {
    xy.try_into().unwrap()
}

fn scene(profile: &str, seed: u64) -> Scene {
    Scene::new(seed, Profile::named(profile).unwrap())
}

fn settings(players: [Player; 2]) -> Settings {
    Settings { players, games: None, is_attended: true, seed: 1, match_id: 7, is_watching: false, resumed: None }
}

/// As a class may have copied them from version 0.1.0. The files are never edited.
fn first_programs() -> Programs {
    Programs::from_folder("tests/data/programs-1".as_ref()).unwrap()
}

struct Story {
    sitting: Sitting,
    events: Vec<Event>,
}

impl Story {
    fn at(rig: Rig, settings: Settings, programs: &Programs) -> Self {
        let sitting = Sitting::new(rig.connect(&Role::BOTH), settings, programs, Script::default(), false);
        Self { sitting, events: Vec::new() }
    }

    /// Two people at ideal robots, with a game just begun.
    fn begun() -> Self {
        Self::begun_in(&scene("ideal", 1))
    }

    fn begun_in(scene: &Scene) -> Self {
        let mut story = Self::at(Rig::new(scene), settings([Player::Human; 2]), &Programs::built_in());
        story.begin();
        story
    }

    fn begin(&mut self) {
        self.sitting.begin_game();
        self.until(|event| matches!(event, Event::Turn { .. }));
        // The drawer checks its start mark meanwhile.
        self.wait(7.0);
    }

    fn rig(&mut self) -> &mut Rig {
        self.sitting.connection.rig().unwrap()
    }

    fn world(&mut self) -> &mut World {
        &mut self.rig().world
    }

    fn robot(&mut self, role: Role) -> &mut Robot {
        &mut self.world().robots[role as usize]
    }

    fn step(&mut self) {
        self.events.extend(self.sitting.step().unwrap().into_iter().map(|timed| timed.event));
    }

    /// Lets exactly this long pass with no host listening.
    fn unwatched(&mut self, seconds: f64) {
        let end = self.world().now() + Duration::from_secs_f64(seconds);
        while self.world().now() < end {
            let left = end - self.world().now();
            self.rig().advance(left);
            self.world().ports.iter_mut().for_each(|port| port.empty_queues());
        }
    }

    fn wait(&mut self, seconds: f64) {
        let end = self.world().now() + Duration::from_secs_f64(seconds);
        while self.world().now() < end {
            self.step();
        }
    }

    /// Runs until such an event comes, and returns it.
    fn until(&mut self, is_awaited: impl Fn(&Event) -> bool) -> Event {
        let (known, end) = (self.events.len(), self.sitting.connection.now + PATIENCE);
        loop {
            self.step();
            if let Some(event) = self.events[known..].iter().find(|event| is_awaited(event)) {
                return event.clone();
            }
            assert!(self.sitting.connection.now < end, "it never came, after {:?}", self.events);
        }
    }

    fn until_stopped(&mut self) -> Stop {
        let Event::Stopped(stop) = self.until(|event| matches!(event, Event::Stopped(_))) else { unreachable!() };
        stop
    }

    fn until_drawn(&mut self) -> (i16, Via) {
        let Event::Drawn { xy, via } = self.until(|event| matches!(event, Event::Drawn { .. })) else { unreachable!() };
        (xy.xy(), via)
    }

    fn hold(&mut self, button: Button, seconds: f64) {
        self.rig().press(Role::Master, button, Duration::from_secs_f64(seconds));
        self.wait(seconds + 0.5);
    }

    fn press(&mut self, button: Button) {
        self.hold(button, PRESS.as_secs_f64());
    }

    fn press_each(&mut self, buttons: &[Button]) {
        buttons.iter().for_each(|button| self.press(*button));
    }

    /// Enters a move on the buttons, and goes on until the master has answered it.
    fn enter(&mut self, xy: i16) -> Event {
        self.rig().enter(cell(xy), Choice::FIRST);
        self.until(|event| matches!(event, Event::Move { .. } | Event::Refused { .. }))
    }

    /// Enters each move, and waits for its mark.
    fn play(&mut self, moves: &[i16]) {
        for xy in moves {
            assert!(matches!(self.enter(*xy), Event::Move { .. }));
            assert_eq!(self.until_drawn().0, *xy);
            self.wait(0.5);
        }
    }

    fn verdict(&mut self) -> Verdict {
        let moves: Vec<(Mark, Cell)> = self.sitting.table.record().moves.clone();
        judge(self.world().paper.path(), &moves)
    }

    fn is_drawer_driving(&mut self) -> bool {
        self.robot(Role::Drawer).thymio.motor_targets() != [0, 0]
    }

    fn stops(&self) -> Vec<Cause> {
        self.events
            .iter()
            .filter_map(|event| if let Event::Stopped(stop) = event { Some(stop.cause) } else { None })
            .collect()
    }

    fn suffer(&mut self, verb: Mischief) {
        verb.befall(self.world());
    }

    fn restart(&mut self, role: Role) {
        self.suffer(Mischief::Power(role, false));
        self.wait(3.0);
        self.suffer(Mischief::Power(role, true));
    }

    fn inked(&mut self) -> Vec<i16> {
        crate::sheet::judge::visits(self.world().paper.path()).into_iter().map(Cell::xy).collect()
    }

    fn has_reloaded(&self) -> bool {
        self.events.iter().any(|event| matches!(event, Event::Reloading { .. }))
    }

    /// Kills the host, and starts another from its journal.
    fn resumed(self, after: f64) -> Self {
        let mut story = self;
        story.unwatched(after);
        let resumed = Some(story.sitting.table.record().clone());
        let rig = Rig::unplug(story.sitting.connection).unwrap();
        Self::at(rig, Settings { resumed, ..settings([Player::Human; 2]) }, &Programs::built_in())
    }
}
