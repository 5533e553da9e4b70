//! The actions that people can send to a classroom. `docs/reference/websocket.md` describes their JSON.

use serde::Deserialize;

use super::reply::WhyQuestion;
use crate::games::rules::{Cell, Mark};

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Action {
    /// Asks for the search tree of a position ("Why this move?"). This is the only action that read-only viewers may
    /// send.
    Why(WhyQuestion),

    // Actions that are not tied to one stage of the classroom.
    Team {
        mark: Mark,
        name: String,
    },
    /// Opens the page to other devices on the network. The web server handles `OpenRoom` and `CloseRoom` itself, and
    /// never passes them to the classroom.
    OpenRoom,
    CloseRoom,
    /// Lists the stored matches and lab games. Page 0 holds the most recent ones.
    Matches {
        #[serde(default)]
        page: usize,
    },
    DeleteMatch {
        #[serde(rename = "match")]
        name: String,
    },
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
    /// Imports a saved match or calibration file. The file is too large for a WebSocket message, so it arrives
    /// separately, for example as an HTTP upload.
    #[serde(skip)]
    Load {
        name: String,
        bytes: Vec<u8>,
    },
    /// Gives both sides to new players, and resets the score. If no match is running, the players are seated in the
    /// next match.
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
    /// Gives a seat in the lab's game to another player, without restarting the game.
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
    /// Makes a stored, unfinished game the lab's current game.
    LabCarryOn {
        number: u32,
    },
    DeleteLabGame {
        number: u32,
    },
    /// Runs the two robot programs of a workshop's team on the real robots, or with `store` stores them there. The robots
    /// are searched for first if necessary.
    SendPrograms {
        team: u32,
        #[serde(default)]
        store: bool,
    },
    StopPrograms,
    /// Ends the match, or goes back from the current setup step.
    Leave,

    // Actions for setting up the robots.
    Simulate,
    Find,
    /// Makes one of the robots that are listed during setup blink, so that the teacher can identify it.
    LightUp {
        target: String,
    },
    CarryOn {
        #[serde(rename = "match")]
        name: String,
    },
    Calibrate {
        name: String,
        /// Whether to overwrite a stored calibration of the same name. If false, a number is appended to a name that is
        /// taken, since the stored calibration may belong to another robot.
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
        /// The name of the stored match to resume. If it is absent, `resume` refers to the last match.
        #[serde(rename = "match")]
        name: Option<String>,
        /// Whether the first game of a new match begins immediately, because the robots already stand on a fresh sheet.
        #[serde(default)]
        begin: bool,
    },

    // Actions during a match.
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
    /// Lets the computer player make one move while the match is paused.
    Step,
    Redraw,
    Abandon,
    ResetScore,
    /// Declares that the teams were only renamed, so that the score under their earlier names is kept.
    KeepScore,
    MarkIsThere,
    PutBack,
    /// Dismisses the notice that is shown during the match.
    Dismiss,
    /// Returns to the last setup step. This is only allowed between two games.
    SetUp,

    // Actions during a match that only the terminal can send.
    /// Hands a side from a person to the computer, or from the computer back to a person.
    #[serde(skip)]
    Swap(Mark),
    /// Queues a move, which is played at a person's next turn. If no game is in progress, one is begun.
    #[serde(skip)]
    QueueMove(Cell),
    /// Signals that no more moves will be queued, so the match ends when a person would have to move.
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
    /// The forward button. A press of this key stands for holding the button down for a second.
    Forward,
}
