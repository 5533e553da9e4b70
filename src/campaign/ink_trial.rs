//! One simulated match from start to end, with its ink judged.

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

/// Several times the slowest game.
pub const GAME_LIMIT: Duration = Duration::from_secs(900);

#[derive(Clone, Debug)]
pub struct Trial {
    pub setup: TableSetup,
    pub programs: Programs,
    pub is_calibrated: bool,
    /// The robots are flashed, and play with no host.
    pub is_standalone: bool,
    pub games: u32,
    pub marks: TeamMarks,
    /// How many sides are played by people, the crosses first. They enter the computer's moves on the master's buttons.
    pub people: usize,
}

#[derive(Clone, Debug, Default)]
pub struct TrialResult {
    /// For each game that was played to its end.
    pub verdicts: Vec<Verdict>,
    /// The ink of the last game begun.
    pub ink: Vec<PenPoint>,
    pub stop: Option<Cause>,
    /// What went wrong without the table saying so.
    pub wrong: Option<String>,
    /// From the host's start until both programs ran.
    pub ready_seconds: Option<f64>,
    /// From each move's acceptance until its mark was reported drawn.
    pub move_seconds: Vec<f64>,
    /// Whether the drawer was clear of the cells as each move was accepted.
    pub was_board_clear: Vec<bool>,
    pub beyond_sheet_mm: f64,
    pub longest_handler: u32,
    pub simulated: Duration,
    pub refusal: Option<CalibrationError>,
}

impl Trial {
    /// Perfect players, who always fill the board, by ways that vary with the seed.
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

    /// The seconds of the moves that began at the waiting place.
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
