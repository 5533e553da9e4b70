//! One simulated match from start to end, with its ink judged.

use std::time::Duration;

use kurbo::Point;

use super::rig::{Rig, Scene};
use super::sitting::{Script, Sitting};
use crate::agent::{Agent, Player};
use crate::calibrate::CalibrationError;
use crate::sheet::PenPoint;
use crate::sheet::judge::{Verdict, judge};
use crate::table::{Cause, Ending, Event, Programs, Role, Settings, Timed};

/// Several times the slowest game.
pub const GAME_LIMIT: Duration = Duration::from_secs(900);

#[derive(Clone, Debug)]
pub struct Trial {
    pub scene: Scene,
    pub programs: Programs,
    pub is_calibrated: bool,
    /// The robots are flashed, and play with no host.
    pub is_standalone: bool,
    pub games: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Report {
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
    pub beyond_sheet_mm: f64,
    pub longest_handler: u32,
    pub simulated: Duration,
    pub refusal: Option<CalibrationError>,
}

impl Trial {
    /// Perfect players, who always fill the board, by ways that vary with the seed.
    pub fn settings(&self) -> Settings {
        let players = [Player::Computer(Agent::PERFECT); 2];
        Settings {
            players,
            games: Some(self.games),
            is_attended: false,
            seed: self.scene.seed,
            match_id: 1,
            is_watching: self.is_standalone,
            resumed: None,
        }
    }

    pub fn run(&self) -> Report {
        let (mut rig, mut report, mut calibration) = (Rig::new(&self.scene), Report::default(), None);
        if self.is_calibrated {
            let result;
            (rig, result) = rig.calibrate();
            match result {
                Ok(figures) => calibration = Some(figures),
                Err(refusal) => return Report { stop: Some(Cause::Calibration), refusal: Some(refusal), ..report },
            }
        }
        let programs = self.programs.clone().calibrated(calibration.as_ref());
        if self.is_standalone {
            match rig.go_standalone(&programs) {
                Ok(flashed) => rig = flashed,
                Err(error) => return Report { wrong: Some(format!("flashing failed: {error}")), ..report },
            }
        }
        let mut sitting = Sitting::new(rig.connect(&Role::BOTH), self.settings(), &programs, Script::default(), true);
        while !sitting.is_finished() && sitting.connection.now < GAME_LIMIT * self.games {
            let events = sitting.step().expect("simulated links never fail to open");
            report.follow(&events, &mut sitting);
        }
        report.conclude(sitting)
    }
}

impl Report {
    pub fn follow(&mut self, events: &[Timed], sitting: &mut Sitting) {
        let world = &sitting.connection.rig().expect("trials are simulated").world;
        for Timed { event, time } in events {
            match event {
                Event::Ready => self.ready_seconds = Some(*time),
                Event::Move { .. } => self.move_seconds.push(-time),
                Event::Drawn { .. } => self.move_seconds.last_mut().into_iter().for_each(|began| *began += time),
                Event::Parked => self.verdicts.push(judge(world.paper.path(), &sitting.table.record().moves)),
                _ => {}
            }
        }
        let pen = world.robots[Role::Drawer as usize].body.pose.position;
        let page = world.paper.page.bounds();
        self.beyond_sheet_mm = self
            .beyond_sheet_mm
            .max(pen.distance(Point::new(pen.x.clamp(page.x0, page.x1), pen.y.clamp(page.y0, page.y1))));
    }

    pub fn conclude(mut self, mut sitting: Sitting) -> Self {
        match sitting.table.ending() {
            Some(Ending::Done) => {}
            Some(Ending::Stopped(stop)) => self.stop = Some(stop.cause),
            Some(Ending::Failed(role, error)) => self.wrong = Some(format!("the {role} failed: {error}")),
            None => self.wrong = self.wrong.or_else(|| Some("the match hung".to_owned())),
        }
        self.move_seconds.retain(|seconds| *seconds > 0.0);
        let world = &sitting.connection.rig().expect("trials are simulated").world;
        let longest_handler = world.robots.iter().map(|robot| robot.thymio.longest_handler()).max().unwrap_or(0);
        Self { ink: world.paper.path().to_vec(), simulated: world.now(), longest_handler, ..self }
    }
}
