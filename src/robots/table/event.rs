//! What happens at a table. Every view shows these, and the journal stores them as they are printed.

use std::fmt;

use serde::{Deserialize, Serialize};
use strum::VariantNames;

use crate::games::players::Player;
use crate::games::players::team_mark::TeamMarks;
use crate::games::rules::{Cell, Finish, Mark};
use crate::message::{Text, english_only};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Role {
    Master,
    Drawer,
}

impl Role {
    pub const BOTH: [Self; 2] = [Self::Master, Self::Drawer];
}

impl fmt::Display for Role {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(["master", "drawer"][*self as usize])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Via {
    Infrared,
    Host,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Score {
    pub cross: u32,
    pub square: u32,
    pub draws: u32,
}

impl Score {
    pub fn after(mut self, winner: Option<Mark>) -> Self {
        *match winner {
            Some(Mark::Cross) => &mut self.cross,
            Some(Mark::Square) => &mut self.square,
            None => &mut self.draws,
        } += 1;
        self
    }

    /// The results that have come since the score was `earlier`.
    pub fn since(self, earlier: Self) -> Self {
        Self {
            cross: self.cross.saturating_sub(earlier.cross),
            square: self.square.saturating_sub(earlier.square),
            draws: self.draws.saturating_sub(earlier.draws),
        }
    }
}

/// Why a table cannot go on by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Cause {
    /// The drawer's sensors contradict where it believes it is.
    LostGrid,
    Lifted,
    /// The drawer's wheels do not take it where it is going.
    Blocked,
    /// The drawer did not find the sheet's black block from where it was put.
    OffMark,
    /// The sheet was not printed at its true size.
    ScaledPrint,
    /// Infrared cannot see the sheet's lines.
    InvisiblePrint,
    /// The sheet is of the first edition, which leaves the drawer no place to wait.
    OldPrint,
    /// The drawer lost its program, and with it its place.
    Restarted,
    ProgramFault,
    NoAnswer,
    /// The master and the host no longer agree on the game.
    LostTrack,
    /// The drawer has drawn moves that the host never saw, and the master has lost them.
    MissedMoves,
    /// The simulated drawer could not be calibrated.
    Calibration,
    /// The master refuses the computer's move again and again.
    MoveRefused,
    /// A robot's program runs, and gets nowhere.
    Stalled,
    /// Both robots have come back without their programs, perhaps on each other's ports.
    WhichMaster,
}

/// How a game stands, as the master sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ruling {
    Cross,
    Square,
    Draw,
    PlayOn,
}

impl Ruling {
    pub fn finish(self) -> Option<Finish> {
        match self {
            Self::Cross => Some(Finish::Win(Mark::Cross)),
            Self::Square => Some(Finish::Win(Mark::Square)),
            Self::Draw => Some(Finish::Draw),
            Self::PlayOn => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Stop {
    pub cause: Cause,
    pub robot: Role,
    /// The cell of a mark that may or may not be on the paper.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unsure_of: Option<Cell>,
    #[serde(default, skip_serializing_if = "Option::is_none", with = "english_only")]
    #[cfg_attr(test, ts(as = "Option<String>", optional))]
    pub detail: Option<Text>,
}

impl Stop {
    pub fn new(cause: Cause, robot: Role) -> Self {
        Self {
            cause,
            robot,
            unsure_of: None,
            detail: None,
        }
    }

    pub fn with_detail(self, detail: Text) -> Self {
        Self {
            detail: Some(detail),
            ..self
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, VariantNames)]
#[serde(tag = "event", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Event {
    /// Both programs are running.
    Ready,
    /// The robots were playing on their own, and the match goes on from their board and score.
    TakenOver,
    Players {
        cross: Player,
        square: Player,
    },
    /// Games count from 1.
    NewGame {
        game: u32,
    },
    Turn {
        mark: Mark,
    },
    Move {
        mark: Mark,
        xy: Cell,
    },
    /// A class's own master judges the last move otherwise than the usual rules do.
    Ruling {
        result: Ruling,
    },
    /// A program that played this side has failed, and a person takes over.
    Forfeit {
        mark: Mark,
        #[serde(with = "english_only")]
        reason: Option<Text>,
    },
    /// What the drawer draws from the next game on.
    Marks(TeamMarks),
    Refused {
        xy: Cell,
    },
    Drawn {
        xy: Cell,
        via: Via,
    },
    GameOver {
        winner: Option<Mark>,
        score: Score,
    },
    Abandoned,
    /// The drawer is home, and the sheet can be changed.
    Parked,
    /// The score changed other than by a game's end.
    Score {
        score: Score,
    },
    /// A robot does not answer. The table waits for it.
    Away {
        robot: Role,
    },
    Back {
        robot: Role,
    },
    /// A robot lost its program and is being given it again.
    Reloading {
        robot: Role,
        #[serde(default, skip_serializing_if = "Option::is_none", with = "english_only")]
        fault: Option<Text>,
    },
    Stopped(Stop),
    /// What stopped the table has been put right.
    Resumed,
}

impl Event {
    /// Whether the score was set to zero.
    pub fn is_a_reset(&self) -> bool {
        matches!(self, Self::Score { score } if *score == Score::default())
    }
}

/// An event with the seconds on the table's clock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TimedEvent {
    #[serde(flatten)]
    pub event: Event,
    pub time: f64,
}

impl Serialize for Player {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Player {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_event(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
