//! Tests of the whole table: the real programs on simulated robots, and the real host on a virtual clock.

mod buttons;
mod calibration;
mod campaign;
mod carrying_on;
mod drawing;
mod faults;
mod files;
mod guiding;
mod hands;
mod own_master;
mod pace;
mod page;
mod programs;
mod radio;
mod record;
mod recording;
mod roles;
mod rules;
mod setup;
mod showing;
mod standalone;
mod stopping;
mod team_marks;
mod waiting;

use std::time::Duration;

use crate::aseba::aesl::ProgramFile;
use crate::classroom::play::match_driver::{MatchDriver, MoveQueue};
use crate::games::players::Player;
use crate::games::players::team_mark::TeamMarks;
use crate::games::rules::{Cell, Mark};
use crate::robots::sheet::legibility::{Verdict, judge_marks};
use crate::robots::table::{Cause, Cursor, Event, Programs, Role, Settings, Stop, Via};
use crate::simulator::injected_fault::InjectedFault;
use crate::simulator::profile::Profile;
use crate::simulator::simulated_table::{PRESS, SimulatedTable, TableSetup};
use crate::simulator::thymio::Button;
use crate::simulator::world::{World, WorldRobot};

/// The timeout for every wait in a scenario, in simulated time. It is longer than any expected wait.
const TIMEOUT: Duration = Duration::from_secs(300);

fn cell(xy: i16) -> Cell {
    xy.try_into().unwrap()
}

fn setup(profile: &str, seed: u64) -> TableSetup {
    TableSetup::new(seed, Profile::named(profile).unwrap())
}

fn settings(players: [Player; 2]) -> Settings {
    Settings {
        is_attended: true,
        match_id: 7,
        ..Settings::new(players, 1)
    }
}

fn both(player: &str) -> [Player; 2] {
    [player, player].map(|name| name.parse().unwrap())
}

/// Returns the built-in programs, with the text `line` replaced by `changed` in the program of `role`.
fn mutant(role: Role, line: &str, changed: &str) -> Programs {
    assert!(role.built_in_program().contains(line), "{line}");
    with_own(role, &role.built_in_program().replace(line, changed))
}

/// Returns the built-in programs, with the source text `file` in place of the program of `role`.
fn with_own(role: Role, file: &str) -> Programs {
    let mut programs = Programs::built_in();
    programs
        .replace(role, ProgramFile::parse(role.file_name(), file, None).unwrap())
        .unwrap();
    programs
}

struct Scenario {
    driver: MatchDriver,
    programs: Programs,
    events: Vec<Event>,
}

impl Scenario {
    fn at(simulation: SimulatedTable, settings: Settings, programs: &Programs) -> Self {
        let driver = MatchDriver::new(
            simulation.connect(&Role::BOTH),
            settings,
            programs,
            MoveQueue::default(),
            false,
        );
        Self {
            driver,
            programs: programs.clone(),
            events: Vec::new(),
        }
    }

    /// Returns a scenario with two human players and `typical` robots, in which a game has just begun.
    fn begun() -> Self {
        Self::begun_in(&setup("typical", 1))
    }

    /// Returns a scenario with two human players and these programs, in which a game has just begun. With
    /// [`Programs::flashed`], the robots keep playing while the host is absent.
    fn begun_with(programs: &Programs) -> Self {
        let mut scenario = Self::at(
            SimulatedTable::new(&setup("typical", 1)),
            settings(Player::PEOPLE),
            programs,
        );
        scenario.begin();
        scenario
    }

    fn begun_in(setup: &TableSetup) -> Self {
        let mut scenario = Self::at(
            SimulatedTable::new(setup),
            settings(Player::PEOPLE),
            &Programs::built_in(),
        );
        scenario.begin();
        scenario
    }

    fn begin(&mut self) {
        self.driver.begin_game();
        self.until(|event| matches!(event, Event::Turn { .. }));
        // Give the drawer time to check its start mark.
        self.wait(7.0);
    }

    fn simulation_mut(&mut self) -> &mut SimulatedTable {
        self.driver.connection.simulation_mut().unwrap()
    }

    fn world(&mut self) -> &mut World {
        &mut self.simulation_mut().world
    }

    fn robot(&mut self, role: Role) -> &mut WorldRobot {
        &mut self.world().robots[role as usize]
    }

    fn step(&mut self) {
        self.events
            .extend(self.driver.step().unwrap().into_iter().map(|timed| timed.event));
    }

    /// Advances the simulation by exactly `seconds` without stepping the host. Whatever the robots send is discarded.
    fn unwatched(&mut self, seconds: f64) {
        let end = self.world().now() + Duration::from_secs_f64(seconds);
        while self.world().now() < end {
            let left = end - self.world().now();
            self.simulation_mut().advance(left);
            for port in &mut self.world().ports {
                port.empty_queues();
            }
        }
    }

    fn wait(&mut self, seconds: f64) {
        let end = self.world().now() + Duration::from_secs_f64(seconds);
        while self.world().now() < end {
            self.step();
        }
    }

    /// Steps the scenario until a new event satisfies `is_awaited`, and returns that event. Panics after [`TIMEOUT`].
    fn until(&mut self, is_awaited: impl Fn(&Event) -> bool) -> Event {
        let known = self.events.len();
        let end = self.driver.connection.now + TIMEOUT;
        loop {
            self.step();
            if let Some(event) = self.events[known..].iter().find(|event| is_awaited(event)) {
                return event.clone();
            }
            assert!(
                self.driver.connection.now < end,
                "it never came, after {:?}",
                self.events
            );
        }
    }

    fn until_stopped(&mut self) -> Stop {
        let Event::Stopped(stop) = self.until(|event| matches!(event, Event::Stopped(_))) else {
            unreachable!()
        };
        stop
    }

    fn until_drawn(&mut self) -> (i16, Via) {
        let Event::Drawn { xy, via } = self.until(|event| matches!(event, Event::Drawn { .. })) else {
            unreachable!()
        };
        (xy.xy(), via)
    }

    fn hold(&mut self, button: Button, seconds: f64) {
        self.simulation_mut()
            .press(Role::Master, button, Duration::from_secs_f64(seconds));
        self.wait(seconds + 0.5);
    }

    fn press(&mut self, button: Button) {
        self.hold(button, PRESS.as_secs_f64());
    }

    fn press_each(&mut self, buttons: &[Button]) {
        for button in buttons {
            self.press(*button);
        }
    }

    /// Enters a move on the master's buttons, and returns the event in which the master accepts or refuses it.
    fn enter(&mut self, xy: i16) -> Event {
        self.simulation_mut().enter(cell(xy), Cursor::FIRST);
        self.until(|event| matches!(event, Event::Move { .. } | Event::Refused { .. }))
    }

    /// Enters each move on the master's buttons, and waits until its mark is drawn.
    fn play(&mut self, moves: &[i16]) {
        for xy in moves {
            assert!(matches!(self.enter(*xy), Event::Move { .. }));
            assert_eq!(self.until_drawn().0, *xy);
            self.wait(0.5);
        }
    }

    fn verdict(&mut self) -> Verdict {
        let state = self.driver.table.state().clone();
        judge_marks(self.world().paper.path(), &state.moves, &state.marks)
    }

    fn is_drawer_driving(&mut self) -> bool {
        self.robot(Role::Drawer).thymio.motor_targets() != [0, 0]
    }

    fn stops(&self) -> Vec<Cause> {
        self.events
            .iter()
            .filter_map(|event| {
                if let Event::Stopped(stop) = event {
                    Some(stop.cause)
                } else {
                    None
                }
            })
            .collect()
    }

    fn inject(&mut self, fault: InjectedFault) {
        fault.inject(self.world());
    }

    fn restart(&mut self, role: Role) {
        self.inject(InjectedFault::Power(role, false));
        self.wait(3.0);
        self.inject(InjectedFault::Power(role, true));
    }

    fn inked(&mut self) -> Vec<i16> {
        crate::robots::sheet::legibility::visits(self.world().paper.path())
            .into_iter()
            .map(Cell::xy)
            .collect()
    }

    fn has_reloaded(&self) -> bool {
        self.events.iter().any(|event| matches!(event, Event::Reloading { .. }))
    }

    /// Kills the host and, `after` seconds later, starts a new one that resumes the match from the journal's state.
    fn resumed(self, after: f64) -> Self {
        let mut scenario = self;
        scenario.unwatched(after);
        let resumed = Some(scenario.driver.table.state().clone());
        let simulation = SimulatedTable::unplug(&scenario.driver.connection);
        Self::at(
            simulation,
            Settings {
                resumed,
                marks: scenario.driver.table.state().marks.clone(),
                ..settings(Player::PEOPLE)
            },
            &scenario.programs,
        )
    }
}
