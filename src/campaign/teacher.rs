//! The simulated teacher of a setup lesson. She does whatever the page asks, after a short reaction time.

use std::time::Duration;

use super::disturbance::{Act, Click, Purpose, Sequence};
use crate::classroom::{SetupView, StageName, State};
use crate::games::rules::Cell;
use crate::robots::table::Role;
use crate::simulator::injected_fault::InjectedFault;
use crate::simulator::thymio::Button;
use crate::simulator::world::World;

/// The cell of the teacher's first move. It differs from 22, where the master's selection starts, so that a move caused
/// by a stray button press can be told from hers.
pub const CELL: i16 = 31;
pub const CALIBRATION_NAME: &str = "drawer";
const REACTION_TIME: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum TeacherTask {
    SwitchOn(Role),
    Find,
    SayWhichIsMaster,
    Calibrate,
    Start,
    LeaveTheSimulator,
    BeginGame,
    Play,
}

#[derive(Default)]
pub struct Teacher {
    /// The task that is currently needed, and the time since which it has been needed.
    task: Option<(TeacherTask, Duration)>,
}

impl Teacher {
    /// Returns the sequence of acts that the teacher carries out next, or `None` if she has nothing to do yet.
    pub fn decide(&mut self, page: &State, world: &World) -> Option<Sequence> {
        let now = world.now();
        match (self.task, find_task(page, world)) {
            (Some((known, since)), Some(task)) if known == task => {
                if now >= since + REACTION_TIME {
                    self.task = None;
                    return Some(sequence_for(task));
                }
            }
            (_, task) => self.task = task.map(|task| (task, now)),
        }
        None
    }
}

fn find_task(page: &State, world: &World) -> Option<TeacherTask> {
    if let Some(role) = Role::BOTH
        .into_iter()
        .find(|role| !world.robots[*role as usize].thymio.is_on())
    {
        return Some(TeacherTask::SwitchOn(role));
    }
    match (&page.setup, &page.table) {
        _ if page.stage == StageName::Welcome => Some(TeacherTask::Find),
        (
            Some(SetupView::Finding {
                robots: 2,
                has_master: false,
                ..
            }),
            _,
        ) => Some(TeacherTask::SayWhichIsMaster),
        // After an error, search for the robots again, because the wrong one may have been taken for the drawer.
        (Some(SetupView::Ready { .. }), _) if page.trouble.is_some() => Some(TeacherTask::Find),
        // A match does not need a calibration. The teacher runs one anyway, so that the sweep covers calibrating.
        (Some(SetupView::Ready { calibrations, .. }), _) if calibrations.is_empty() => Some(TeacherTask::Calibrate),
        (Some(SetupView::Ready { .. }), _) => Some(TeacherTask::Start),
        (_, Some(table)) if table.simulated => Some(TeacherTask::LeaveTheSimulator),
        (_, Some(table)) if table.awaits_game => Some(TeacherTask::BeginGame),
        (_, Some(table)) if table.awaits_move => Some(TeacherTask::Play),
        _ => None,
    }
}

fn sequence_for(task: TeacherTask) -> Sequence {
    let click = |click| Sequence::of(Act::Click(click));
    let on_a_fresh_sheet = Sequence::of(Act::ChangeSheet);
    match task {
        TeacherTask::SwitchOn(role) => Sequence::of(Act::Fault(InjectedFault::Power(role, true))),
        TeacherTask::Find => click(Click::Find),
        TeacherTask::SayWhichIsMaster => {
            Sequence::default().press_for(Purpose::Other, Role::Master, Button::Center, 1.0)
        }
        TeacherTask::Calibrate => on_a_fresh_sheet
            .then(Act::TakePenOut)
            .then(Act::Click(Click::Calibrate)),
        TeacherTask::Start => on_a_fresh_sheet.then(Act::Click(Click::Start)),
        TeacherTask::LeaveTheSimulator => click(Click::Leave),
        TeacherTask::BeginGame => on_a_fresh_sheet.then(Act::ClickBegin),
        TeacherTask::Play => Sequence::of(Act::ClickCell(Cell::try_from(CELL).expect("it is a cell"))),
    }
}
