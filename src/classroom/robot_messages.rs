//! "What did the robots say?", worked out from what changes in their variables.

use std::collections::VecDeque;

use serde::Serialize;

use crate::game::{Cell, Mark};
use crate::table::protocol::{Order, answer, drawer_state};
use crate::table::{Choice, Event, Snapshot, TimedEvent, Via};

const KEPT: usize = 12;
/// In the order of `sums` in `master.aesl`: rows, columns, diagonals.
const LINES: [[usize; 3]; 8] = [
    [0, 1, 2],
    [3, 4, 5],
    [6, 7, 8],
    [0, 3, 6],
    [1, 4, 7],
    [2, 5, 8],
    [0, 4, 8],
    [2, 4, 6],
];

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum RobotMessage {
    Press { button: &'static str },
    Refused { xy: Cell },
    Sums { xy: Cell, sums: [i16; 8] },
    Mark { number: i16, mark: Mark, xy: Cell },
    NewGame { number: i16 },
    GoHome { number: i16 },
    Busy { number: i16, via: Via },
    Done { number: i16 },
}

#[derive(Default)]
pub struct RobotMessages {
    messages: VecDeque<RobotMessage>,
    last: Option<Snapshot>,
}

impl RobotMessages {
    /// The latest last.
    pub fn latest(&self) -> Vec<RobotMessage> {
        self.messages.iter().cloned().collect()
    }

    pub fn follow(&mut self, events: &[TimedEvent], now: Option<Snapshot>) {
        let before = std::mem::replace(&mut self.last, now);
        let (Some(before), Some(now)) = (before, now) else {
            return;
        };
        let verdict = events.iter().find_map(|timed| verdict_on_a_move(&timed.event, &now));
        if let Some(button) = pressed_button(before.choice, now.choice, verdict.is_some()) {
            self.add(RobotMessage::Press { button });
        }
        let has_new_order = now.order != before.order;
        if before.is_waiting && (has_new_order || !now.is_waiting) {
            self.add(RobotMessage::Done {
                number: before.order + answer::DONE,
            });
        }
        if let Some(verdict) = verdict {
            self.add(verdict);
        }
        if has_new_order && let Some(order) = Order::from_number(now.order) {
            let number = now.order;
            self.add(match order {
                Order::Mark(mark, xy) => RobotMessage::Mark { number, mark, xy },
                Order::NewGame => RobotMessage::NewGame { number },
                Order::GoHome => RobotMessage::GoHome { number },
            });
        }
        if now.drawer_state == drawer_state::MOVING && before.drawer_state != drawer_state::MOVING {
            self.add(RobotMessage::Busy {
                number: answer::BUSY,
                via: now.via,
            });
        }
    }

    fn add(&mut self, message: RobotMessage) {
        if self.messages.len() == KEPT {
            self.messages.pop_front();
        }
        self.messages.push_back(message);
    }
}

fn verdict_on_a_move(event: &Event, now: &Snapshot) -> Option<RobotMessage> {
    match *event {
        Event::Move { xy, .. } => {
            let sums = LINES.map(|line| line.iter().map(|cell| now.board[*cell]).sum());
            Some(RobotMessage::Sums { xy, sums })
        }
        Event::Refused { xy } => Some(RobotMessage::Refused { xy }),
        _ => None,
    }
}

fn pressed_button(before: Option<Choice>, now: Option<Choice>, is_move_entered: bool) -> Option<&'static str> {
    let before = before?;
    if is_move_entered {
        // A move that came from the host needed no button.
        return before.is_row.then_some("center");
    }
    match now? {
        now if now == before => None,
        now if now.is_row && !before.is_row => Some("center"),
        now if !now.is_row && before.is_row => Some("backward"),
        now if now.column + now.row < before.column + before.row => Some("left"),
        _ => Some("right"),
    }
}
