//! The inputs of a table: its settings at the start, and people's requests during the match.

use serde::{Deserialize, Serialize};

use super::match_state::MatchState;
use crate::games::players::Player;
use crate::games::players::team_mark::{TeamMark, TeamMarks};
use crate::games::rules::{Cell, Mark};
use crate::message::{Text, english_only};

/// The settings with which a table starts. They are stored in a recording's header, so a new field needs a serde
/// default to keep older recordings readable.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settings {
    pub players: [Player; 2],
    /// The number of finished games after which the match ends. `None` means no limit.
    pub games: Option<u32>,
    /// Whether a person is present to fix problems. If not, any stop ends the match.
    #[serde(default)]
    pub is_attended: bool,
    pub seed: u64,
    /// The id that distinguishes this match from any other that the master may hold. It is never 0.
    pub match_id: i16,
    /// Whether the robots play on their own, and the table only reads their variables.
    #[serde(default)]
    pub is_watching: bool,
    /// Whether the robots' lights are polled too, for a page that shows them.
    #[serde(default)]
    pub reads_lights: bool,
    /// The state to continue from, if this match was interrupted and is being resumed.
    pub resumed: Option<MatchState>,
    /// Whether the robots may have played another match since this one was interrupted.
    #[serde(default)]
    pub was_another_played: bool,
    /// The id of the stored match that the robots played last. A new match starts afresh if the master still holds
    /// that match, so that its results are not stored twice.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub previous_match: Option<i16>,
    #[serde(default, skip_serializing_if = "TeamMarks::are_usual")]
    pub marks: TeamMarks,
}

impl Settings {
    /// Default settings for a new match, with no person attending and no limit on the number of games.
    pub fn new(players: [Player; 2], seed: u64) -> Self {
        Self {
            players,
            games: None,
            is_attended: false,
            seed,
            match_id: 1,
            is_watching: false,
            reads_lights: false,
            resumed: None,
            was_another_played: false,
            previous_match: None,
            marks: TeamMarks::default(),
        }
    }
}

/// A request that a user can make to a table during a match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    Begin,
    Play(Cell),
    /// Hands this side from a person to the computer, or from the computer back to a person.
    Swap(Mark),
    Seat(Mark, Player),
    /// Reports that the written program playing this side has failed, with the reason. A person takes over the side.
    Forfeit(Mark, #[serde(with = "english_only")] Option<Text>),
    /// Sets the custom mark that this side draws from the next game on. `None` restores the standard cross or square.
    DrawAs(Mark, Option<TeamMark>),
    /// Raises the computer's level by one if the value is positive, and lowers it by one if the value is negative.
    ChangeLevel(i16),
    /// Sets whether the computer waits for [`Self::Step`] before each of its moves.
    Pause(bool),
    Step,
    DrawAgain,
    Abandon,
    ResetScore,
    /// A person confirms that the mark in [`super::Stop::unsure_of`] is complete on the paper, so it is
    /// not drawn again.
    MarkIsThere,
}
