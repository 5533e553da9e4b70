//! The numbers and variables that the host shares with `master.aesl` and `drawer.aesl`.

use crate::games::rules::{Cell, Mark};
use crate::robots::bus::loaded_program::Contract;

pub const MASTER: Contract = Contract {
    read: &[
        ("phase", 1),
        ("board", 9),
        ("player", 1),
        ("result", 1),
        ("games", 1),
        ("moves", 1),
        ("history", 9),
        ("drawn", 1),
        ("score", 3),
        ("computer", 2),
        ("level", 1),
        ("order", 1),
        ("waiting", 1),
        ("refusals", 1),
        ("refused", 1),
        ("served", 1),
        ("choice", 3),
        ("match", 1),
        ("alone", 1),
        ("host_near", 1),
    ],
    written: &[&[("command", 3)], &[("relayed", 1)]],
};

/// The variables that the host needs in a standalone drawer, which navigates by itself.
pub const DRAWER: Contract = Contract {
    read: &[
        ("state", 1),
        ("order", 1),
        ("by_host", 1),
        ("paused", 1),
        ("inked", 1),
        ("pose", 3),
    ],
    written: &[&[("relayed", 2)]],
};

pub const GUIDED_DRAWER: Contract = Contract {
    read: &[
        ("own_tag", 1),
        ("state", 1),
        ("order", 1),
        ("by_host", 1),
        ("paused", 1),
        ("inked", 1),
        ("run", 1),
        ("noted", 1),
        ("notes", NOTES * NOTE_WORDS),
        ("daylight", 1),
        ("motor_then", 2),
    ],
    written: &[
        &[("relayed", 2)],
        &[
            ("host_near", 1),
            ("fix_note", 1),
            ("fix_pose", 3),
            ("fix_state", 1),
            ("must_clear", 1),
            ("fix_run", 1),
            ("sent_gain", 9),
            ("learnt", 12),
            ("gain_seal", 1),
        ],
        &[
            ("own_entry", 8),
            ("own_size", 2),
            ("own_points", 96),
            ("own_written", 1),
        ],
    ],
};

/// A sentinel value that ends each write to the guided drawer. The robot completes a truncated frame with the next
/// frame's bytes, so the drawer ignores a write that does not end in the sentinel.
pub const SEAL: i16 = 1900;

/// The heartbeat value that the host keeps writing to the master's countdown `host_near`. It is five seconds, in ticks
/// of the master's clock.
pub const HOST_NEAR: i16 = 100;

/// The heartbeat value written instead of [`HOST_NEAR`] when the master must not play the computer's moves even if the
/// host disappears. The master never counts this value down to zero.
pub const HOST_AWAITED: i16 = 2000;

/// The value of a robot's `order` variable before the robot has sent or received any order.
pub const SILENCE: i16 = -1;

pub mod phase {
    pub const BETWEEN_GAMES: i16 = 0;
    pub const COLUMN: i16 = 1;
    pub const ROW: i16 = 2;
    pub const COMPUTER: i16 = 3;
    pub const ACCEPTED: i16 = 4;
    pub const DRAWING: i16 = 5;
    /// A phase in which the master does nothing, so that the host can safely restore its state.
    pub const FROZEN: i16 = 9;
}

pub mod result {
    pub const UNDECIDED: i16 = 0;
    pub const DRAW: i16 = 2;
    pub const ABANDONED: i16 = 3;
}

pub mod drawer_state {
    pub const IDLE: i16 = 0;
    pub const MOVING: i16 = 1;
    pub const UNPLACED: i16 = 2;
    pub const LOST: i16 = 3;
    pub const LIFTED: i16 = 4;
    pub const BLOCKED: i16 = 5;
    pub const OFF_MARK: i16 = 6;
    pub const SCALED_PRINT: i16 = 7;
    pub const INVISIBLE_PRINT: i16 = 8;
    pub const OLD_PRINT: i16 = 9;
}

pub mod answer {
    /// The drawer reports that it has completed an order by answering with the order's number plus this value.
    pub const DONE: i16 = 50;
    pub const BUSY: i16 = 1000;
    pub const STUCK: i16 = 1001;
}

/// The value that stands for `mark` on the master's board: 1 for a cross, and -1 for a square.
pub fn sign(mark: Mark) -> i16 {
    1 - 2 * mark as i16
}

/// Whether the drawer's bit mask `inked` shows that the drawer has begun a mark in `cell` during this game.
pub fn is_inked(inked: i16, cell: Cell) -> bool {
    inked >> (cell.row() * 3 + cell.column()) & 1 != 0
}

/// What an order asks for, without its sequence number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    NewGame,
    GoHome,
    Mark(Mark, Cell),
}

impl Order {
    pub fn from_number(number: i16) -> Option<Self> {
        match number % 200 {
            1 => Some(Self::NewGame),
            2 => Some(Self::GoHome),
            what => Cell::try_from(what % 100)
                .ok()
                .map(|cell| Self::Mark(Mark::BOTH[what as usize / 100], cell)),
        }
    }

    /// Encodes this order as a number, with the sequence number that follows the one in the previous order `last`.
    pub fn number_after(self, last: i16) -> i16 {
        let what = match self {
            Self::NewGame => 1,
            Self::GoHome => 2,
            Self::Mark(mark, cell) => 100 * mark as i16 + cell.xy(),
        };
        (last / 200 + 1) % 5 * 200 + what
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MasterCommand {
    Begin,
    /// Plays `cell`, but only if exactly `moves` moves have been made, so that a delayed command cannot
    /// play a later turn.
    Play {
        moves: usize,
        cell: Cell,
    },
    SetComputer([bool; 2]),
    DrawAgain,
    Abandon,
    ResetScore,
    SetPhase(i16),
}

impl MasterCommand {
    pub fn words(self, ticket: i16) -> [i16; 3] {
        match self {
            Self::Begin => [1, 0, ticket],
            Self::Play { moves, cell } => [2, moves as i16 * 100 + cell.xy(), ticket],
            Self::SetComputer([cross, square]) => [3, i16::from(cross) + 2 * i16::from(square), ticket],
            Self::DrawAgain => [4, 0, ticket],
            Self::Abandon => [5, 0, ticket],
            Self::ResetScore => [6, 0, ticket],
            Self::SetPhase(phase) => [7, phase, ticket],
        }
    }
}

/// The number of notes (wheel and sensor samples) that the guided drawer buffers.
pub const NOTES: usize = 7;

/// The number of words in one note.
pub const NOTE_WORDS: usize = 5;
