//! What people can ask of a classroom, and what it answers. `docs/websocket.md` describes their JSON.

use serde::Deserialize;

use super::reply::WhyQuestion;
use crate::games::rules::{Cell, Mark};

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Action {
    /// The only one that viewers may send.
    Why(WhyQuestion),

    // At any time.
    Team {
        mark: Mark,
        name: String,
    },
    /// Only a web server can open or close the room, so it never passes these two on.
    OpenRoom,
    CloseRoom,
    Matches,
    Replay {
        #[serde(rename = "match")]
        name: String,
    },
    SaveMatch {
        #[serde(rename = "match")]
        name: String,
    },
    SaveCalibration {
        name: String,
    },
    /// A match or a calibration that was saved. It is too long for a message, so it comes another way.
    #[serde(skip)]
    Load {
        name: String,
        bytes: Vec<u8>,
    },
    /// Gives both sides to new players, for a fresh score. Before a match, it is for the next one.
    SeatBoth {
        cross: String,
        square: String,
    },
    LabStart {
        game: String,
        players: Vec<String>,
    },
    LabPlay {
        #[serde(rename = "move")]
        name: String,
        seat: Option<usize>,
    },
    /// Gives a seat to another player, and the game goes on.
    LabSeat {
        seat: usize,
        player: String,
    },
    LabTakeBack,
    LabPause {
        paused: bool,
    },
    LabStep,
    LabPace {
        seconds: f64,
    },
    LabClose,
    LabReplay {
        number: u32,
    },
    /// Ends a match, or goes back from a step of setting up.
    Leave,

    // Setting up.
    Simulate,
    Find,
    /// Makes one of the robots that the set-up lists blink.
    LightUp {
        target: String,
    },
    CarryOn {
        #[serde(rename = "match")]
        name: String,
    },
    Calibrate {
        name: String,
        /// Without it, a name that is taken gets a number, since the stored figures may be another robot's.
        #[serde(default)]
        replace: bool,
    },
    Flash {
        calibration: Option<String>,
        #[serde(default)]
        erase: bool,
    },
    Start {
        calibration: Option<String>,
        #[serde(default)]
        resume: bool,
        /// The match to carry on, if not the last.
        #[serde(rename = "match")]
        name: Option<String>,
        /// The robots stand on a fresh sheet, so the first game of a new match begins at once.
        #[serde(default)]
        begin: bool,
    },

    // In a match.
    Begin,
    Play {
        xy: Cell,
        mark: Option<Mark>,
    },
    Press {
        button: Key,
    },
    Seat {
        mark: Mark,
        player: String,
    },
    Pause {
        paused: bool,
    },
    /// Lets a paused computer make one move.
    Step,
    Redraw,
    Abandon,
    ResetScore,
    /// Says that the teams were only renamed, so the earlier score is theirs.
    KeepScore,
    MarkIsThere,
    PutBack,
    /// Takes the match's notice away.
    Dismiss,
    /// Goes back to the last step of setting up, between two games.
    SetUp,

    // In a match, from a terminal alone.
    /// Gives a side to the computer, or back.
    #[serde(skip)]
    Swap(Mark),
    /// A move that waits for a person's turn, and begins a game if need be.
    #[serde(skip)]
    QueueMove(Cell),
    /// No more moves will come, so the match ends when a person would have to move.
    #[serde(skip)]
    EndOfMoves,
}

/// One of the master's buttons.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Key {
    Left,
    Right,
    Center,
    Backward,
    /// Held for a second.
    Forward,
}
