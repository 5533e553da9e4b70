//! The events that occur at a table. Every view displays them, and the journal stores them in the same form in which
//! they are printed.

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

    /// The wins and draws that have been added since the score was `earlier`.
    pub fn since(self, earlier: Self) -> Self {
        Self {
            cross: self.cross.saturating_sub(earlier.cross),
            square: self.square.saturating_sub(earlier.square),
            draws: self.draws.saturating_sub(earlier.draws),
        }
    }
}

/// The reason why a table has stopped and cannot continue without help.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Cause {
    /// The drawer's ground sensor readings contradict its estimated position.
    LostGrid,
    Lifted,
    /// The drawer did not reach its goal in time, because its wheels are blocked or slipping.
    Blocked,
    /// The drawer was not put on its start mark: it did not find the sheet's black block where it expected to.
    OffMark,
    /// The sheet was not printed at its true size.
    ScaledPrint,
    /// The drawer's infrared ground sensors cannot see the sheet's printed lines.
    InvisiblePrint,
    /// The sheet is the first edition, whose layout has no waiting place for the drawer.
    OldPrint,
    /// The drawer lost its program, for example by being switched off, so it no longer knows its position.
    Restarted,
    ProgramFault,
    NoAnswer,
    /// The moves on the master differ from those that the host has recorded.
    LostTrack,
    /// The drawer has drawn moves that the host never saw, and that the master no longer remembers.
    MissedMoves,
    /// The simulated drawer could not be calibrated.
    Calibration,
    /// The master has repeatedly refused the same move from the computer.
    MoveRefused,
    /// A robot's program is running but makes no progress.
    Stalled,
    /// Both robots have reconnected without their programs, perhaps on each other's ports, so the host cannot tell
    /// which is the master.
    WhichMaster,
}

/// The master's verdict on a game: a win for one side, a draw, or that play continues.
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
    /// The cell of a mark that was interrupted, if the host cannot tell whether the mark is complete on the paper.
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
    /// Both robots are running their programs, and the match can be played.
    Ready,
    /// The robots were already playing without a host, and the match continues from their board and score.
    TakenOver,
    Players {
        cross: Player,
        square: Player,
    },
    /// A game has begun. `game` is its number in the match, counted from 1.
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
    /// A master that a class has edited gives a different result for the last move than the standard rules do.
    Ruling {
        result: Ruling,
    },
    /// The written program that played this side has failed, and a person takes over the side.
    Forfeit {
        mark: Mark,
        #[serde(with = "english_only")]
        reason: Option<Text>,
    },
    /// The teams' marks have changed. The drawer draws these from the next game on.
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
    /// The drawer is back on its start mark after a game, and the sheet can be changed.
    Parked,
    /// The score changed for a reason other than the end of a game, such as a reset.
    Score {
        score: Score,
    },
    /// A robot has stopped answering, and the table waits for it to return.
    Away {
        robot: Role,
    },
    Back {
        robot: Role,
    },
    /// A robot's program was lost or has failed, and the host is loading it again.
    Reloading {
        robot: Role,
        #[serde(default, skip_serializing_if = "Option::is_none", with = "english_only")]
        fault: Option<Text>,
    },
    Stopped(Stop),
    /// The cause of the last stop has been fixed, and play continues.
    Resumed,
}

impl Event {
    /// Whether this event resets the score to zero.
    pub fn is_a_reset(&self) -> bool {
        matches!(self, Self::Score { score } if *score == Score::default())
    }
}

/// An event with the time at which it occurred, in seconds on the table's clock.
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
