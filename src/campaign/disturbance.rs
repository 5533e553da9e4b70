//! The actions of people and the accidents that can disturb a simulated lesson, and timed sequences of them.

use std::collections::VecDeque;
use std::time::Duration;

use crate::games::rules::Cell;
use crate::robots::sheet::Pose;
use crate::robots::table::{Input, Role};
use crate::simulator::injected_fault::InjectedFault;
use crate::simulator::simulated_table::SimulatedTable;
use crate::simulator::thymio::Button;

/// How long a finger stays on a button for a tap, in seconds. The `HOLD_` constants are the lengths of long presses.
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
    /// Puts the lifted drawer down at this pose. `None` puts it back where it was lifted from.
    PutDrawerDown(Option<Pose>),
    ChangeSheet,
    TakePenOut,
    KillHost,
    /// Shuts the host down cleanly, as Ctrl-C does: the host stops the motors before it exits.
    QuitHost,
    /// Starts a new host, which works out the robots' roles again and resumes the match.
    StartHost,
    SuspendHost(Duration),
    /// Pauses the rest of the sequence until the drawer is running its program.
    AwaitDrawer,
    /// Clicks the button that begins a game. This variant and those below it are input from the page or the keyboard.
    ClickBegin,
    ClickCell(Cell),
    Ask(Input),
    Click(Click),
}

/// A button on the page that moves from one step of the setup to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Click {
    Simulate,
    Find,
    Calibrate,
    Start,
    Leave,
}

/// What a person intended by pressing a robot's button. Only a press that is meant for play may lead to a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The press is input to the game, whether the person is really playing or only fiddling with the buttons.
    Play,
    /// The press is not input to the game: it identifies the master, starts a stored program or switches the robot off.
    Other,
}

/// A timed script of what one person does: a queue of acts, each with the pause that comes before it.
#[derive(Clone, Debug, Default)]
pub struct Sequence {
    acts: VecDeque<(Duration, Act)>,
    /// The pause that `wait` has accumulated. It will come before the next act that is added.
    pause: Duration,
    /// The time at which the previous act was performed, or at which the sequence began. The next pause counts from
    /// here.
    since: Duration,
}

impl Act {
    /// Applies this act's physical effect to the simulated robots and sheet. Acts on the host or the page do nothing
    /// here.
    pub fn perform_on(&self, table: &mut SimulatedTable) {
        let world = &mut table.world;
        let drawer = Role::Drawer as usize;
        match *self {
            Self::Fault(fault) => fault.inject(world),
            Self::FingerDown(role, button, _) => world.robots[role as usize].thymio.touch(button, true),
            Self::FingerUp(role, button) => world.robots[role as usize].thymio.touch(button, false),
            Self::LiftDrawer => world.robots[drawer].body.lifted = true,
            // Put the drawer down only if it is still lifted. Another person's sequence may have put it down already.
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

    /// Returns the time at which the sequence's next act is due, or `None` if no act is left.
    pub fn next_time(&self) -> Option<Duration> {
        self.acts.front().map(|(pause, _)| self.since + *pause)
    }

    /// Removes and returns the next act if its time has come. [`Act::AwaitDrawer`] also waits for `is_drawer_running`.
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
