//! The simulated, well-behaved pupils of a lesson. They play their games, and do what the host's messages or the
//! robots' lights ask of them.

use std::time::Duration;

use super::disturbance::{Act, HOLD_TO_ABANDON, Purpose, Sequence, TAP};
use super::host::LessonHost;
use super::invariant_checker::Umpire;
use super::robot_memory::{Master, RobotMemory};
use crate::games::rules::Cell;
use crate::robots::sheet::DRAWER_START;
use crate::robots::table::protocol::{drawer_state, phase};
use crate::robots::table::{Input, Role, Stop};
use crate::simulator::injected_fault::InjectedFault;
use crate::simulator::thymio::Button;

/// How long the pupils take to react to a problem, or to change the sheet after a game.
const REACTION_TIME: Duration = Duration::from_secs(3);
/// How long the pupils let the master blink orange (no answer from the drawer) before they look for the cause.
const TIMEOUT: Duration = Duration::from_secs(30);
/// The pause between two of the pupils' button presses, in seconds.
const PRESS_GAP_SECONDS: f64 = 0.3;

/// The games and moves that the simulated pupils intend to play.
#[derive(Clone, Debug)]
pub struct GamePlan {
    /// The number, counting from 1, of the game that is played to its end. It is the lesson's last game. Every other
    /// game is abandoned while its first mark is being drawn.
    pub whole_game: u32,
    /// The cells in order of preference. On each turn, a pupil plays the first of them that is free.
    pub cells: Vec<Cell>,
    /// Whether the pupils enter moves by clicking on the page whenever a host is running, instead of pressing the
    /// master's buttons.
    pub clicks: bool,
    pub is_standalone: bool,
}

/// A task that the pupils carry out once it has been needed for some time, which models their reaction time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum PupilTask {
    SwitchOn(Role),
    StartProgram(Role),
    SayWhichIsMaster,
    PutDrawerBack,
    /// Put the drawer back within the master's infrared range. This is needed only when no host is there to relay
    /// orders.
    BringDrawerIntoSight,
    BeginGame,
}

#[derive(Clone, Debug)]
pub struct Pupils {
    pub plan: GamePlan,
    memory: RobotMemory,
    /// The task that is currently needed, and the time since which it has been needed.
    task: Option<(PupilTask, Duration)>,
}

impl Pupils {
    pub fn new(plan: GamePlan, memory: RobotMemory) -> Self {
        Self {
            plan,
            memory,
            task: None,
        }
    }

    /// Returns the sequence of acts that the pupils carry out next, or `None` if they have nothing to do yet.
    pub fn decide(&mut self, host: &mut LessonHost, umpire: &Umpire) -> Option<Sequence> {
        let now = host.now();
        let Some(task) = self.find_task(host, umpire) else {
            self.task = None;
            return self.play(host, umpire);
        };
        let delay = if task == PupilTask::BringDrawerIntoSight {
            TIMEOUT
        } else {
            REACTION_TIME
        };
        match self.task {
            Some((known, since)) if known == task && now >= since + delay => {
                self.task = None;
                return Some(Self::sequence_for(task, host, umpire));
            }
            Some((known, _)) if known == task => {}
            _ => self.task = Some((task, now)),
        }
        None
    }

    fn find_task(&self, host: &mut LessonHost, umpire: &Umpire) -> Option<PupilTask> {
        let world = &host.simulation_mut().world;
        for role in Role::BOTH {
            let thymio = &world.robots[role as usize].thymio;
            if !thymio.is_on() {
                return Some(PupilTask::SwitchOn(role));
            } else if self.plan.is_standalone && !thymio.is_running() {
                return Some(PupilTask::StartProgram(role));
            }
        }
        let master = self.memory.master(world);
        let is_idle = master.is_some_and(|master| master.is_between_games() && !master.is_waiting);
        let is_red = master.is_some() && !is_idle && self.memory.is_drawer_stuck(world);
        let is_unheard = master.is_some_and(|master| master.is_waiting)
            && self.memory.drawer_state(world) == Some(drawer_state::IDLE);
        if host.is_asking_for_the_master() {
            return Some(PupilTask::SayWhichIsMaster);
        }
        let is_stopped = match host {
            LessonHost::Absent(_) if is_unheard => return Some(PupilTask::BringDrawerIntoSight),
            LessonHost::Absent(_) | LessonHost::Braking(..) => is_red,
            LessonHost::Choosing(_, selection) => {
                let is_asked = selection.robots() == 2 && selection.chosen(Role::Master).is_none();
                return is_asked.then_some(PupilTask::SayWhichIsMaster);
            }
            LessonHost::Playing(driver) => driver.table.stop().is_some() && driver.table.is_everyone_there(),
        };
        if is_stopped {
            return Some(PupilTask::PutDrawerBack);
        }
        (is_idle && umpire.games < self.plan.whole_game).then_some(PupilTask::BeginGame)
    }

    fn sequence_for(task: PupilTask, host: &mut LessonHost, umpire: &Umpire) -> Sequence {
        let start = Sequence::default();
        match task {
            PupilTask::SwitchOn(role) => start.then(Act::Fault(InjectedFault::Power(role, true))),
            PupilTask::StartProgram(role) => start.press_for(Purpose::Other, role, Button::Center, TAP),
            PupilTask::SayWhichIsMaster => start.press_for(Purpose::Other, Role::Master, Button::Center, 1.0),
            PupilTask::BeginGame => start
                .then(Act::ChangeSheet)
                .wait(PRESS_GAP_SECONDS)
                .tap_centre(Role::Master),
            PupilTask::PutDrawerBack | PupilTask::BringDrawerIntoSight => {
                let stop = host.driver().and_then(|driver| driver.table.stop());
                let answer = match stop {
                    Some(_) if umpire.has_paper_more() => Sequence::of(Act::Ask(Input::Abandon)),
                    Some(Stop {
                        unsure_of: Some(cell), ..
                    }) if umpire.looks_complete(*cell) => Sequence::of(Act::Ask(Input::MarkIsThere)),
                    _ => start,
                };
                answer
                    .move_drawer(Some(DRAWER_START))
                    .wait(PRESS_GAP_SECONDS)
                    .tap_centre(Role::Drawer)
            }
        }
    }

    fn play(&self, host: &mut LessonHost, umpire: &Umpire) -> Option<Sequence> {
        if matches!(host, LessonHost::Choosing(..)) {
            return None;
        }
        let master = self.memory.master(&host.simulation_mut().world)?;
        let press = |button, seconds| {
            Sequence::default()
                .wait(PRESS_GAP_SECONDS)
                .press(Role::Master, button, seconds)
        };
        if umpire.games != self.plan.whole_game && master.moves > 0 && master.phase >= phase::ACCEPTED {
            return Some(press(Button::Backward, HOLD_TO_ABANDON));
        }
        if master.phase != phase::COLUMN && master.phase != phase::ROW {
            return None;
        }
        let cell = *self
            .plan
            .cells
            .iter()
            .find(|cell| master.cells().all(|taken| taken != **cell))?;
        if self.plan.clicks && host.driver().is_some() {
            return Some(Sequence::default().wait(1.0).then(Act::ClickCell(cell)));
        }
        Some(press(next_button(&master, cell), TAP))
    }
}

/// Returns the master's button to press next in order to enter `cell`. It depends on the column and row that are
/// selected, as the pupils would read them from the master's lights before each press.
fn next_button(master: &Master, cell: Cell) -> Button {
    let steps = match master.phase {
        phase::ROW if master.column != cell.column() => return Button::Backward,
        phase::ROW => cell.row() - master.row,
        _ => cell.column() - master.column,
    };
    match steps {
        ..0 => Button::Left,
        0 => Button::Center,
        1.. => Button::Right,
    }
}
