//! Runs one simulated match from start to end, and judges whether the marks on the paper are legible.

use std::time::Duration;

use kurbo::Point;

use crate::classroom::play::match_driver::{MatchDriver, MoveQueue};
use crate::games::players::Player;
use crate::games::players::team_mark::TeamMarks;
use crate::games::rules::{Cell, Mark};
use crate::games::search::{Control, Plan};
use crate::robots::estimation::CalibrationError;
use crate::robots::sheet::PenPoint;
use crate::robots::sheet::legibility::{Verdict, judge_marks};
use crate::robots::table::{Cause, Ending, Event, Programs, Role, Settings, Table, TimedEvent};
use crate::simulator::simulated_table::{SimulatedTable, TableSetup};

/// The timeout for one game, in simulated time. It is several times as long as the slowest game.
pub const GAME_LIMIT: Duration = Duration::from_secs(900);

#[derive(Clone, Debug)]
pub struct Trial {
    pub setup: TableSetup,
    pub programs: Programs,
    pub is_calibrated: bool,
    /// Whether the robots are flashed with their programs, and play without a host.
    pub is_standalone: bool,
    pub games: u32,
    pub marks: TeamMarks,
    /// How many sides (0 to 2) are played by simulated people, starting with the crosses. These people enter perfect
    /// moves on the master's buttons.
    pub people: usize,
}

#[derive(Clone, Debug, Default)]
pub struct TrialResult {
    /// The legibility verdict of each game that was played to its end.
    pub verdicts: Vec<Verdict>,
    /// The pen's path on the sheet of the last game that was begun.
    pub ink: Vec<PenPoint>,
    pub stop: Option<Cause>,
    /// A description of a failure that the table did not report as a stop, such as a match that hung.
    pub wrong: Option<String>,
    /// The seconds from the host's start until both robots were running their programs.
    pub ready_seconds: Option<f64>,
    /// For each move, the seconds from its acceptance until its mark was reported as drawn.
    pub move_seconds: Vec<f64>,
    /// For each move, whether the drawer stood clear of the board's cells when the move was accepted.
    pub was_board_clear: Vec<bool>,
    pub beyond_sheet_mm: f64,
    pub longest_handler: u32,
    pub simulated: Duration,
    pub refusal: Option<CalibrationError>,
}

impl Trial {
    /// Returns the trial's match settings. Both sides play perfectly, so every game fills the board. The order of the
    /// moves varies with the seed.
    pub fn settings(&self) -> Settings {
        let players = Mark::BOTH.map(|side| {
            if (side as usize) < self.people {
                Player::Human
            } else {
                Player::Computer(Plan::PERFECT)
            }
        });
        Settings {
            games: Some(self.games),
            is_watching: self.is_standalone,
            marks: self.marks.clone(),
            ..Settings::new(players, self.setup.seed)
        }
    }

    pub fn run(&self) -> TrialResult {
        let mut simulation = SimulatedTable::new(&self.setup);
        let mut report = TrialResult::default();
        let mut calibration = None;
        if self.is_calibrated {
            match simulation.calibrate() {
                Ok(figures) => calibration = Some(figures),
                Err(refusal) => {
                    return TrialResult {
                        stop: Some(Cause::Calibration),
                        refusal: Some(refusal),
                        ..report
                    };
                }
            }
        }
        let programs = self.programs.clone().calibrated(calibration.as_ref());
        if self.is_standalone {
            match simulation.go_standalone(&programs) {
                Ok(flashed) => simulation = flashed,
                Err(error) => {
                    return TrialResult {
                        wrong: Some(format!("flashing failed: {error:?}")),
                        ..report
                    };
                }
            }
        }
        let mut driver = MatchDriver::new(
            simulation.connect(&Role::BOTH),
            self.settings(),
            &programs,
            MoveQueue::default(),
            true,
        );
        while !driver.is_finished() && driver.connection.now < GAME_LIMIT * self.games {
            if driver.awaits_move() {
                driver.script.moves.extend(perfect_move(&driver.table));
            }
            let events = driver.step().expect("simulated links never fail to open");
            report.follow(&events, &driver);
        }
        report.conclude(&driver)
    }
}

fn perfect_move(table: &Table) -> Option<Cell> {
    let without_a_clock = Control::new(|| Duration::ZERO);
    let chosen = Plan::PERFECT.choose(&table.state().board(), table.seed_of_turn(), &without_a_clock);
    chosen.ok().map(Cell::of_move)
}

impl TrialResult {
    pub fn follow(&mut self, events: &[TimedEvent], driver: &MatchDriver) {
        let world = &driver.connection.simulation().expect("trials are simulated").world;
        for TimedEvent { event, time } in events {
            match event {
                Event::Ready => self.ready_seconds = Some(*time),
                Event::Move { .. } => {
                    self.move_seconds.push(-time);
                    self.was_board_clear
                        .push(world.pose_of(Role::Drawer as usize).is_clear_of_the_cells());
                }
                Event::Drawn { .. } => {
                    if let Some(seconds) = self.move_seconds.last_mut() {
                        *seconds += time;
                    }
                }
                Event::Parked => {
                    let state = driver.table.state();
                    self.verdicts
                        .push(judge_marks(world.paper.path(), &state.moves, &state.marks));
                }
                _ => {}
            }
        }
        let pen = world.robots[Role::Drawer as usize].body.pose.position;
        let page = world.paper.page.bounds();
        self.beyond_sheet_mm = self
            .beyond_sheet_mm
            .max(pen.distance(Point::new(pen.x.clamp(page.x0, page.x1), pen.y.clamp(page.y0, page.y1))));
    }

    /// Returns the duration, in seconds, of each move for which the drawer started from its waiting place off the
    /// board.
    pub fn seconds_from_waiting(&self) -> Vec<f64> {
        let moves = self.move_seconds.iter().zip(&self.was_board_clear);
        moves
            .filter(|(_, was_clear)| **was_clear)
            .map(|(seconds, _)| *seconds)
            .collect()
    }

    pub fn conclude(mut self, driver: &MatchDriver) -> Self {
        match driver.table.ending() {
            Some(Ending::Done) => {}
            Some(Ending::Stopped(stop)) => self.stop = Some(stop.cause),
            Some(Ending::Failed(role, error)) => self.wrong = Some(format!("the {role} failed: {error:?}")),
            None => self.wrong = self.wrong.or_else(|| Some("the match hung".to_owned())),
        }
        self.move_seconds.pop_if(|seconds| *seconds <= 0.0);
        let world = &driver.connection.simulation().expect("trials are simulated").world;
        let longest_handler = world
            .robots
            .iter()
            .map(|robot| robot.thymio.longest_handler())
            .max()
            .unwrap_or(0);
        Self {
            ink: world.paper.path().to_vec(),
            simulated: world.now(),
            longest_handler,
            ..self
        }
    }
}
