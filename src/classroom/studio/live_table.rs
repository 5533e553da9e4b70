//! A team's own simulated table, on which its two programs run while the team watches.

use std::time::Duration;

use serde::Serialize;

use crate::aseba::aesl::ProgramError;
use crate::classroom::play::scene::{Scene, SceneTracker};
use crate::robots::own_programs::{InfraredLog, InfraredMessage, OwnPrograms};
use crate::robots::table::Role;
use crate::simulator::profile::Profile;
use crate::simulator::program_table::{ProgramTable, RobotFault};
use crate::simulator::simulated_table::PRESS;
use crate::simulator::thymio::Button;

const MAX_SPEED: u32 = 8;
/// The limits of the real time that one step accounts for. On a busy host the table runs slowly, and does not catch up.
const STEP_TIME: [Duration; 2] = [Duration::from_millis(40), Duration::from_millis(200)];
/// How often the infrared variables are read. A robot sends ten times a second.
const SAMPLE: Duration = Duration::from_millis(100);
/// How often the variables that the page shows are refreshed, in real time.
const VIEW_INTERVAL: Duration = Duration::from_millis(250);
/// A robot switches itself off if its centre button is held for a little longer than this.
const LONGEST_PRESS: Duration = Duration::from_secs(2);
/// The pause between two presses, and how far ahead presses may be queued.
const PRESS_GAP: Duration = Duration::from_millis(150);
const PRESS_QUEUE: Duration = Duration::from_secs(5);
const WATCHED: [&str; 4] = [
    "motor.left.target",
    "motor.right.target",
    "prox.ground.delta",
    "timer.period",
];

pub struct LiveTable {
    table: ProgramTable,
    scene: SceneTracker,
    infrared: InfraredLog,
    /// The robot that the worked solution plays. Its variables are not shown.
    stand_in: Option<Role>,
    speed: u32,
    /// The simulated time at which the last queued press is over.
    presses_end: Duration,
    last_step: Duration,
    next_view: Duration,
    view: LiveTableView,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LiveTableView {
    /// The simulation's speed as a multiple of real time. It is 0 while the table is paused.
    speed: u32,
    infrared: Vec<InfraredMessage>,
    /// The names and values of the master's variables, and of the drawer's.
    variables: [Vec<(String, Vec<i16>)>; 2],
    faults: [Option<RobotFault>; 2],
}

impl LiveTable {
    /// Starts the programs. Each table with imperfect robots gets other robots, as a team would from a cart.
    pub fn new(
        programs: &OwnPrograms,
        stand_in: Option<Role>,
        is_imperfect: bool,
        speed: u32,
        now: Duration,
    ) -> Result<Self, ProgramError> {
        let profile = Profile::named(if is_imperfect { "typical" } else { "ideal" }).expect("both are built in");
        let seed = now.as_micros() as u64;
        Ok(Self {
            table: ProgramTable::new(Role::BOTH.map(|role| programs.file(role)), profile, seed)?,
            scene: SceneTracker::without_a_match(seed as u32),
            infrared: InfraredLog::default(),
            stand_in,
            speed: speed.min(MAX_SPEED),
            presses_end: Duration::ZERO,
            last_step: now,
            next_view: now,
            view: LiveTableView::default(),
        })
    }

    pub fn set_speed(&mut self, speed: u32) {
        self.speed = speed.min(MAX_SPEED);
        self.next_view = Duration::ZERO;
    }

    /// Queues a press behind the earlier ones, so that quick clicks reach the robot as separate presses.
    pub fn press(&mut self, role: Role, button: Button, length: Duration) {
        let now = self.table.world().now();
        let delay = self.presses_end.saturating_sub(now);
        if delay < PRESS_QUEUE {
            let length = length.clamp(PRESS, LONGEST_PRESS);
            self.table.press(role, button, delay, length);
            self.presses_end = now + delay + length + PRESS_GAP;
        }
    }

    pub fn change_sheet(&mut self) {
        self.table.change_sheet();
        self.scene.change_sheet();
    }

    pub fn step(&mut self, now: Duration) {
        let stride = now.saturating_sub(self.last_step);
        if stride < STEP_TIME[0] {
            return;
        }
        self.last_step = now;
        let end = self.table.world().now() + stride.min(STEP_TIME[1]) * self.speed;
        while let Some(left) = end.checked_sub(self.table.world().now()).filter(|left| !left.is_zero()) {
            self.table.advance(left.min(SAMPLE));
            for role in Role::BOTH {
                self.infrared
                    .note(role, self.table.infrared(role), self.table.world().now());
            }
        }
        self.scene.follow_world(self.table.world());
        if now >= self.next_view {
            self.next_view = now + VIEW_INTERVAL;
            self.view = LiveTableView {
                speed: self.speed,
                infrared: self.infrared.messages.clone(),
                variables: Role::BOTH.map(|role| self.shown_variables(role)),
                faults: Role::BOTH.map(|role| self.table.fault(role).cloned()),
            };
        }
    }

    /// The program's own variables, followed by the firmware's that matter most.
    fn shown_variables(&self, role: Role) -> Vec<(String, Vec<i16>)> {
        let mut variables = self.table.variables(role);
        variables.retain(|variable| {
            (variable.is_declared && self.stand_in != Some(role)) || WATCHED.contains(&variable.name)
        });
        variables.sort_by_key(|variable| !variable.is_declared);
        variables
            .iter()
            .map(|variable| (variable.name.to_owned(), variable.values.to_vec()))
            .collect()
    }

    pub fn view(&self) -> &LiveTableView {
        &self.view
    }

    pub fn scene(&self) -> Scene {
        self.scene.scene_of_world(self.table.world())
    }
}
