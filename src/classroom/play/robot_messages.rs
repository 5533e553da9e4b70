//! The log of the current game for the page's "What did the robots say?" panel. The messages are inferred from changes
//! in the robots' variables.

use serde::Serialize;

use crate::games::rules::{Board, Cell, Mark};
use crate::robots::table::protocol::{Order, answer, drawer_state, sign};
use crate::robots::table::{Cursor, Event, MatchState, Snapshot, TimedEvent, Via};

/// The most messages that are kept, which is several times what a game needs. Beyond it, button presses and refusals
/// are dropped first.
const MAX_MESSAGES: usize = 300;
/// The cell indexes of the board's eight lines, in the order of `sums` in `master.aesl`: rows, columns, diagonals.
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
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RobotMessage {
    /// The number of the move that the message is about, counted from 1. It is 0 for the game's beginning, and `None`
    /// for its end.
    #[serde(rename = "move")]
    pub turn: Option<usize>,
    #[serde(flatten)]
    pub said: Said,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Said {
    Press { button: &'static str },
    Refused { xy: Cell },
    Sums { xy: Cell, sums: [i16; 8] },
    Mark { number: i16, mark: Mark, xy: Cell },
    NewGame { number: i16 },
    GoHome { number: i16 },
    Busy { number: i16, via: Via },
    Done { number: i16 },
}

pub struct RobotMessages {
    messages: Vec<RobotMessage>,
    last: Option<Snapshot>,
    /// How many of the game's moves already have a `Said::Sums` message.
    moves: usize,
    /// The number of the move that the master's last order belongs to, as in [`RobotMessage::turn`].
    turn_of_last_order: Option<usize>,
}

impl RobotMessages {
    /// Creates the log. For the moves already made in a resumed match, only the line sums can be reconstructed.
    pub fn new(state: &MatchState) -> Self {
        let mut messages = Self {
            messages: Vec::new(),
            last: None,
            moves: 0,
            turn_of_last_order: Some(state.moves.len()),
        };
        messages.add_sums(state);
        messages
    }

    /// All the messages, oldest first.
    pub fn all(&self) -> Vec<RobotMessage> {
        self.messages.clone()
    }

    /// Adds the messages that `events` and the latest snapshot, `now`, imply. The events must already have been applied
    /// to `state`.
    pub fn follow(&mut self, events: &[TimedEvent], state: &MatchState, now: Option<Snapshot>) {
        let has = |is_wanted: fn(&Event) -> bool| events.iter().any(|timed| is_wanted(&timed.event));
        let before = self.last;
        self.last = now.or(before);
        if let Some((before, now)) = before.zip(now) {
            let is_entered = has(|event| matches!(event, Event::Move { .. } | Event::Refused { .. }));
            if let Some(button) = pressed_button(before.choice, now.choice, is_entered) {
                self.add(Some(self.moves + 1), Said::Press { button });
            }
            if before.is_waiting && (now.order != before.order || !now.is_waiting) {
                let number = before.order + answer::DONE;
                self.add(self.turn_of_last_order, Said::Done { number });
            }
        }
        if has(|event| matches!(event, Event::NewGame { .. })) {
            self.messages.clear();
            self.moves = 0;
        }
        for timed in events {
            if let Event::Refused { xy } = timed.event {
                self.add(Some(self.moves + 1), Said::Refused { xy });
            }
        }
        self.add_sums(state);
        if let Some((before, now)) = before.zip(now) {
            self.follow_orders(&before, &now, state);
        }
    }

    fn add_sums(&mut self, state: &MatchState) {
        while let Some((_, xy)) = state.moves.get(self.moves) {
            self.moves += 1;
            let played = &state.moves[..self.moves];
            let board = played
                .iter()
                .fold(Board::new(played[0].0), |board, (_, cell)| board.after(*cell));
            let cells: Vec<i16> = Cell::all().map(|cell| board.at(cell).map_or(0, sign)).collect();
            let sums = LINES.map(|line| line.iter().map(|cell| cells[*cell]).sum());
            self.add(Some(self.moves), Said::Sums { xy: *xy, sums });
        }
    }

    fn follow_orders(&mut self, before: &Snapshot, now: &Snapshot, state: &MatchState) {
        if now.order != before.order
            && let Some(order) = Order::from_number(now.order)
        {
            let number = now.order;
            let (turn, said) = match order {
                Order::Mark(mark, xy) => (Some(state.moves.len()), Said::Mark { number, mark, xy }),
                Order::NewGame => (Some(0), Said::NewGame { number }),
                Order::GoHome => (None, Said::GoHome { number }),
            };
            self.turn_of_last_order = turn;
            self.add(turn, said);
        }
        // The drawer may go from one order to the next between two reads, and so never be seen at rest.
        let has_set_off = before.drawer_state != drawer_state::MOVING || before.drawer_order != now.drawer_order;
        // The drawer's drive to its waiting place belongs to the same order, so it gets no second "busy" message.
        let is_told = self
            .messages
            .last()
            .is_some_and(|last| matches!(last.said, Said::Busy { .. }));
        if now.drawer_state == drawer_state::MOVING && has_set_off && !is_told {
            let busy = Said::Busy {
                number: answer::BUSY,
                via: now.via,
            };
            self.add(self.turn_of_last_order, busy);
        }
    }

    fn add(&mut self, turn: Option<usize>, said: Said) {
        if self.messages.len() == MAX_MESSAGES {
            let is_idle = |message: &RobotMessage| matches!(message.said, Said::Press { .. } | Said::Refused { .. });
            self.messages
                .remove(self.messages.iter().position(is_idle).unwrap_or(0));
        }
        self.messages.push(RobotMessage { turn, said });
    }
}

fn pressed_button(before: Option<Cursor>, now: Option<Cursor>, is_move_entered: bool) -> Option<&'static str> {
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
