//! What people and accidents do to a lesson, and when.

use std::collections::VecDeque;
use std::time::Duration;

use crate::games::rules::Cell;
use crate::robots::sheet::Pose;
use crate::robots::table::{Input, Role};
use crate::simulator::injected_fault::InjectedFault;
use crate::simulator::simulated_table::SimulatedTable;
use crate::simulator::thymio::Button;

/// Seconds for which a finger stays on a button.
pub const TAP: f64 = 0.15;
pub const HOLD_TO_SWAP: f64 = 1.3;
pub const HOLD_TO_ABANDON: f64 = 3.3;
pub const HOLD_TO_SWITCH_OFF: f64 = 2.6;

#[derive(Clone, Debug, PartialEq)]
pub enum Act {
    Fault(InjectedFault),
    FingerDown(Role, Button, Purpose),
    FingerUp(Role, Button),
    LiftDrawer,
    /// `None` is where it was lifted from.
    PutDrawerDown(Option<Pose>),
    ChangeSheet,
    TakePenOut,
    KillHost,
    /// As Ctrl-C does: it stops the motors first.
    QuitHost,
    /// It chooses the robots again, and resumes the match.
    StartHost,
    SuspendHost(Duration),
    /// The rest of the sequence waits until the drawer runs its program.
    AwaitDrawer,
    /// The rest come from the page or the keyboard.
    ClickBegin,
    ClickCell(Cell),
    Ask(Input),
    Click(Click),
}

/// A button of the page that leads from one step of setting up to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Click {
    Simulate,
    Find,
    Calibrate,
    Start,
    Leave,
}

/// What the person meant by a press.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Whatever the robot is asking for, as when playing or fiddling.
    Play,
    /// To say which robot is the master, to start a stored program, or to switch the robot off.
    Other,
}

/// What one person does: each act, and the pause before it.
#[derive(Clone, Debug, Default)]
pub struct Sequence {
    acts: VecDeque<(Duration, Act)>,
    /// The pause so far before the next act to be added.
    pause: Duration,
    /// When the last act was done, or the sequence began.
    since: Duration,
}

impl Act {
    /// Does to the robots and the sheet whatever this act does to them.
    pub fn perform_on(&self, table: &mut SimulatedTable) {
        let world = &mut table.world;
        let drawer = Role::Drawer as usize;
        match *self {
            Self::Fault(fault) => fault.inject(world),
            Self::FingerDown(role, button, _) => world.robots[role as usize].thymio.touch(button, true),
            Self::FingerUp(role, button) => world.robots[role as usize].thymio.touch(button, false),
            Self::LiftDrawer => world.robots[drawer].body.lifted = true,
            // Two people cannot both be holding it.
            Self::PutDrawerDown(place) if world.robots[drawer].body.lifted => {
                let lifted_from = world.paper.on_sheet(world.robots[drawer].body.pose);
                world.place(drawer, place.unwrap_or(lifted_from));
            }
            Self::ChangeSheet => table.change_sheet(),
            Self::TakePenOut => world.robots[drawer].body.has_pen = false,
            _ => {}
        }
    }
}

impl Sequence {
    pub fn of(act: Act) -> Self {
        Self::default().then(act)
    }

    pub fn then(mut self, act: Act) -> Self {
        self.acts.push_back((std::mem::take(&mut self.pause), act));
        self
    }

    pub fn wait(mut self, seconds: f64) -> Self {
        self.pause += Duration::from_secs_f64(seconds);
        self
    }

    pub fn press_for(self, purpose: Purpose, robot: Role, button: Button, seconds: f64) -> Self {
        self.then(Act::FingerDown(robot, button, purpose))
            .wait(seconds)
            .then(Act::FingerUp(robot, button))
    }

    pub fn press(self, robot: Role, button: Button, seconds: f64) -> Self {
        let switches_off = button == Button::Center && seconds >= HOLD_TO_SWITCH_OFF;
        self.press_for(
            if switches_off { Purpose::Other } else { Purpose::Play },
            robot,
            button,
            seconds,
        )
    }

    pub fn tap_centre(self, robot: Role) -> Self {
        self.press(robot, Button::Center, TAP)
    }

    pub fn move_drawer(self, to: Option<Pose>) -> Self {
        self.then(Act::LiftDrawer).wait(1.0).then(Act::PutDrawerDown(to))
    }

    pub fn restart(self, robot: Role, seconds_off: f64) -> Self {
        let power = |is_on| Act::Fault(InjectedFault::Power(robot, is_on));
        self.then(power(false)).wait(seconds_off).then(power(true))
    }

    pub fn starting_at(self, time: Duration) -> Self {
        Self { since: time, ..self }
    }

    pub fn is_done(&self) -> bool {
        self.acts.is_empty()
    }

    /// When its next act is due.
    pub fn next_time(&self) -> Option<Duration> {
        self.acts.front().map(|(pause, _)| self.since + *pause)
    }

    /// Takes the next act, if it is due.
    pub fn take_due(&mut self, now: Duration, is_drawer_running: bool) -> Option<Act> {
        let (_, act) = self.acts.front()?.clone();
        if self.next_time()? > now || (act == Act::AwaitDrawer && !is_drawer_running) {
            return None;
        }
        self.acts.pop_front();
        self.since = now;
        Some(act)
    }
}
