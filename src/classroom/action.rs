//! What people can ask of a classroom, and what it answers. `docs/websocket.md` describes their JSON.

use serde::{Deserialize, Serialize};

use super::past_lab_games::LabGameSummary;
use super::past_matches::MatchSummary;
use super::play::match_view::GameView;
use super::problem::{PageWords, Problem};
use super::storage::journal::{MatchName, Teams};
use super::why_request::WhyQuestion;
use crate::games::lab::view::{LabView, Sight};
use crate::games::rules::{Cell, Mark};
use crate::games::search::why_tree::Branch;
use crate::message::{Text, text};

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

/// The answer to an action that is a question. Only the asker gets it.
#[derive(Debug, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Reply {
    Why {
        #[serde(flatten)]
        question: WhyQuestion,
        branches: Vec<Branch>,
    },
    Matches {
        matches: Vec<MatchSummary>,
        calibrations: Vec<String>,
        lab_games: Vec<LabGameSummary>,
    },
    LabReplay {
        number: u32,
        lab: Box<LabView>,
        /// At the start, and after each of its turns.
        sights: Vec<Sight>,
    },
    File {
        name: String,
        text: String,
    },
    /// With the name under which it is stored.
    Loaded {
        #[serde(rename = "match")]
        name: Option<MatchName>,
        calibration: Option<String>,
    },
    Replay {
        #[serde(rename = "match")]
        name: String,
        teams: Teams,
        games: Vec<GameView>,
    },
}

#[derive(Debug, Serialize)]
#[serde(tag = "type", rename = "error")]
pub struct Refusal {
    pub code: RefusalCode,
    /// The WebSocket carries only the English text.
    #[serde(serialize_with = "crate::message::in_english")]
    pub text: Text,
    #[serde(skip_serializing_if = "Option::is_none")]
    words: Option<Box<PageWords>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RefusalCode {
    BadMessage,
    NotAllowed,
    NotNow,
    IllegalMove,
    Failed,
}

impl Refusal {
    fn new(code: RefusalCode, text: Text) -> Self {
        Self {
            code,
            text,
            words: None,
        }
    }

    /// Only a program can send a bad message, so the text is not translated.
    pub fn bad_message(text: impl ToString) -> Self {
        Self::new(RefusalCode::BadMessage, Text::verbatim(text))
    }

    pub fn illegal_move(text: Text) -> Self {
        Self::new(RefusalCode::IllegalMove, text)
    }

    pub fn not_allowed() -> Self {
        Self::new(RefusalCode::NotAllowed, text!("action.not_allowed"))
    }

    pub fn not_its_seat() -> Self {
        Self::new(
            RefusalCode::NotAllowed,
            Text::verbatim("a seat's connection can only send lab_play, for its own remote seat"),
        )
    }

    pub fn not_now() -> Self {
        Self::new(RefusalCode::NotNow, text!("action.not_now"))
    }

    pub fn failed(problem: impl Into<Problem>) -> Self {
        Self::because_of(&problem.into())
    }

    pub fn because_of(problem: &Problem) -> Self {
        Self {
            code: RefusalCode::Failed,
            text: problem.line(),
            words: Some(Box::new(problem.page_words())),
        }
    }
}
