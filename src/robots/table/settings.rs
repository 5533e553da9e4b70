//! What a table is told: its settings at the start, and people's requests during the match.

use serde::{Deserialize, Serialize};

use super::match_state::MatchState;
use crate::games::players::Player;
use crate::games::players::team_mark::{TeamMark, TeamMarks};
use crate::games::rules::{Cell, Mark};
use crate::message::{Text, english_only};

/// A recording's header holds these, so a new field needs a default.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settings {
    pub players: [Player; 2],
    /// End after this many games.
    pub games: Option<u32>,
    /// Somebody is there to put things right, so a stop need not be the end.
    #[serde(default)]
    pub is_attended: bool,
    pub seed: u64,
    /// Tells this match from any other that the master may hold. Never 0.
    pub match_id: i16,
    /// The robots play on their own, and the table only reads them.
    #[serde(default)]
    pub is_watching: bool,
    /// The robots' lights are read too, for a page that shows them.
    #[serde(default)]
    pub reads_lights: bool,
    /// The match so far, if it was interrupted.
    pub resumed: Option<MatchState>,
    /// The robots may have played another match since this one was interrupted.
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
    /// For a new match that nobody attends, and that does not end.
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

/// What people can ask of a table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    Begin,
    Play(Cell),
    /// Gives a side to the computer, or back.
    Swap(Mark),
    Seat(Mark, Player),
    /// This side's program has failed, for this reason.
    Forfeit(Mark, #[serde(with = "english_only")] Option<Text>),
    /// What this side draws from the next game on.
    DrawAs(Mark, Option<TeamMark>),
    /// So many levels up, or down.
    ChangeLevel(i16),
    /// Whether the computer waits for [`Self::Step`] before each of its moves.
    Pause(bool),
    Step,
    DrawAgain,
    Abandon,
    ResetScore,
    /// The answer to [`Stop::unsure_of`]: the mark is on the paper.
    MarkIsThere,
}
