//! The test bench of a step: the team's robot on a simulated table, a stand-in for the other robot, and a replay of what
//! has happened.

use std::collections::VecDeque;
use std::time::Duration;

use kurbo::Line;
use serde::Serialize;

use super::{StudioStep, end_slice};
use crate::aseba::aesl::{ProgramFile, at_line};
use crate::classroom::play::scene::{InkPoint, RobotView, SceneTracker};
use crate::message::Text;
use crate::robots::table::Role;
use crate::simulator::profile::Profile;
use crate::simulator::program_table::ProgramTable;
use crate::simulator::simulated_table::PRESS;
use crate::simulator::thymio::Button;

/// How often a check looks at the robots.
pub const SAMPLE: Duration = Duration::from_millis(50);
/// The simulated time of one slice of a check. It takes a few milliseconds even if the program is in an endless loop.
const SLICE: Duration = Duration::from_secs(4);
/// The pause after a press. It is longer than the timer with which a program would debounce a button.
const AFTER_A_PRESS: Duration = Duration::from_millis(450);
const MAX_MOMENTS: usize = 120;
/// The program of the robot that the team does not write. The check sets the value that this robot sends.
const STAND_IN: &str = "call prox.comm.enable(1)";

/// The outcome of a part of a check. The error says what the robot has done wrong.
pub type Checked<T = ()> = Result<T, Text>;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CheckReport {
    pub step: StudioStep,
    /// What went wrong, or `None` if the step is passed.
    pub failure: Option<Text>,
    /// The line of the program's run-time fault, if that is what went wrong.
    pub line: Option<usize>,
    /// The end of the last trial, which is the one that failed if any did.
    moments: Vec<Moment>,
    ink: Vec<InkPoint>,
    /// The lines that the pen should have drawn, each as the coordinates of its two ends.
    wanted: Vec<[f64; 4]>,
}

/// One picture of a replay.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Moment {
    seconds: f64,
    /// The name of the button that has just been pressed.
    pressed: Option<&'static str>,
    robots: Vec<RobotView>,
    /// The values that the master and the drawer send by infrared.
    sent: [i16; 2],
    /// How many points of the ink had been drawn.
    ink: usize,
}

pub struct Bench {
    role: Role,
    program: ProgramFile,
    /// The table of the current trial. `None` before the first trial.
    table: Option<ProgramTable>,
    scene: SceneTracker,
    moments: VecDeque<Moment>,
    pub wanted: Vec<Line>,
    end_of_slice: Duration,
}

impl Bench {
    pub fn new(role: Role, program: ProgramFile) -> Self {
        Self {
            role,
            program,
            table: None,
            scene: SceneTracker::without_a_match(0),
            moments: VecDeque::new(),
            wanted: Vec::new(),
            end_of_slice: SLICE,
        }
    }

    /// Begins a trial on new robots of the profile called `profile`.
    pub async fn begin(&mut self, profile: &str, seed: u64) -> Checked {
        end_slice().await;
        let stand_in = ProgramFile::plain("stand-in", STAND_IN);
        let files = Role::BOTH.map(|role| if role == self.role { &self.program } else { &stand_in });
        let profile = Profile::named(profile).expect("the checks name built-in profiles");
        *self = Self {
            table: Some(ProgramTable::new(files, profile, seed).map_err(|error| error.cause())?),
            ..Self::new(self.role, self.program.clone())
        };
        Ok(())
    }

    pub fn table(&self) -> &ProgramTable {
        self.table.as_ref().expect("a trial has begun")
    }

    pub fn table_mut(&mut self) -> &mut ProgramTable {
        self.table.as_mut().expect("a trial has begun")
    }

    pub fn now(&self) -> Duration {
        self.table().world().now()
    }

    /// Lets one [`SAMPLE`] pass. Fails if the team's program has a run-time fault.
    pub async fn sample(&mut self) -> Checked {
        self.table_mut().advance(SAMPLE);
        if self.role == Role::Drawer && self.now().subsec_millis() < SAMPLE.subsec_millis() {
            self.record(None);
        }
        if self.now() >= self.end_of_slice {
            self.end_of_slice = self.now() + SLICE;
            end_slice().await;
        }
        match self.table().fault(self.role) {
            Some(fault) => Err(at_line(fault.line, &fault.message).as_sentence()),
            None => Ok(()),
        }
    }

    /// Lets `length` pass, and calls `observe` at each sample.
    pub async fn watch(&mut self, length: Duration, mut observe: impl FnMut(&ProgramTable)) -> Checked {
        let end = self.now() + length;
        while self.now() < end {
            self.sample().await?;
            observe(self.table());
        }
        Ok(())
    }

    pub async fn wait(&mut self, length: Duration) -> Checked {
        self.watch(length, |_| {}).await
    }

    /// Holds a button of the team's robot for `length`, and pauses afterwards. Calls `observe` at each sample.
    pub async fn hold(&mut self, button: Button, length: Duration, observe: impl FnMut(&ProgramTable)) -> Checked {
        let role = self.role;
        self.table_mut().press(role, button, Duration::ZERO, length);
        let watched = self.watch(length + AFTER_A_PRESS, observe).await;
        self.record(Some(button));
        watched
    }

    pub async fn press(&mut self, button: Button) -> Checked {
        self.hold(button, PRESS, |_| {}).await
    }

    fn record(&mut self, pressed: Option<Button>) {
        let Some(table) = &self.table else { return };
        self.scene.follow_world(table.world());
        self.moments.drain(..self.moments.len().saturating_sub(MAX_MOMENTS - 1));
        self.moments.push_back(Moment {
            seconds: table.world().now().as_millis() as f64 / 1000.0,
            pressed: pressed.map(|button| Button::NAMES[button as usize]),
            robots: RobotView::all_simulated(table.world()),
            sent: Role::BOTH.map(|role| table.infrared(role)[1]),
            ink: self.scene.ink().len(),
        });
    }

    pub fn into_report(mut self, step: StudioStep, failure: Option<Text>) -> CheckReport {
        self.record(None);
        let fault = self.table.as_ref().and_then(|table| table.fault(self.role));
        CheckReport {
            step,
            failure,
            line: fault.map(|fault| fault.line),
            moments: self.moments.into(),
            ink: self.scene.ink().to_vec(),
            wanted: self
                .wanted
                .iter()
                .map(|Line { p0, p1 }| [p0.x, p0.y, p1.x, p1.y])
                .collect(),
        }
    }
}
