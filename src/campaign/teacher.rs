//! The teacher of a setup lesson, who does what the page asks of her, a moment after it asks.

use std::time::Duration;

use super::disturbance::{Act, Click, Purpose, Sequence};
use crate::classroom::{SetupView, StageName, State};
use crate::games::rules::Cell;
use crate::robots::table::Role;
use crate::simulator::injected_fault::InjectedFault;
use crate::simulator::thymio::Button;
use crate::simulator::world::World;

/// Her first move. The master's buttons begin at 22, so a stray press would play another cell.
pub const CELL: i16 = 31;
pub const STICKER: &str = "drawer";
const REACTION: Duration = Duration::from_secs(1);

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
    /// What is called for, and since when.
    chore: Option<(TeacherTask, Duration)>,
}

impl Teacher {
    /// What she does next, if anything.
    pub fn decide(&mut self, page: &State, world: &World) -> Option<Sequence> {
        let now = world.now();
        match (self.chore, find_chore(page, world)) {
            (Some((known, since)), Some(chore)) if known == chore => {
                if now >= since + REACTION {
                    self.chore = None;
                    return Some(see_to(chore));
                }
            }
            (_, chore) => self.chore = chore.map(|chore| (chore, now)),
        }
        None
    }
}

fn find_chore(page: &State, world: &World) -> Option<TeacherTask> {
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
        // The wrong robot may have been taken for the drawer.
        (Some(SetupView::Ready { .. }), _) if page.trouble.is_some() => Some(TeacherTask::Find),
        // A match needs no calibration. She makes one all the same, so that the sweep covers it.
        (Some(SetupView::Ready { calibrations, .. }), _) if calibrations.is_empty() => Some(TeacherTask::Calibrate),
        (Some(SetupView::Ready { .. }), _) => Some(TeacherTask::Start),
        (_, Some(table)) if table.simulated => Some(TeacherTask::LeaveTheSimulator),
        (_, Some(table)) if table.awaits_game => Some(TeacherTask::BeginGame),
        (_, Some(table)) if table.awaits_move => Some(TeacherTask::Play),
        _ => None,
    }
}

fn see_to(chore: TeacherTask) -> Sequence {
    let click = |click| Sequence::of(Act::Click(click));
    let on_a_fresh_sheet = Sequence::of(Act::ChangeSheet);
    match chore {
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
