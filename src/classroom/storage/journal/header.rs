//! The first line of a journal.

use serde::{Deserialize, Serialize};

use crate::robots::table::{MatchState, Score};

pub(super) const FORMAT: u32 = 1;

/// A journal's first line, with the settings that are needed to resume the match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub format: u32,
    /// The match's id, which the master holds in a variable while it plays this match.
    pub match_id: i16,
    /// The time at which the journal began, in RFC 3339 format.
    pub began: String,
    pub seed: u64,
    pub games: Option<u32>,
    /// The targets of the master and the drawer. The list is empty for simulated robots.
    pub targets: Vec<String>,
    /// The name of the drawer's calibration, if it had one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub calibration: Option<String>,
    /// The state of the match at the start of this journal, if the journal continues an earlier one with a new score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) continues: Option<MatchState>,
}

impl Header {
    pub fn new(now: jiff::Timestamp, seed: u64, games: Option<u32>, targets: Vec<String>) -> Self {
        let match_id = (now.as_millisecond().rem_euclid(32_767) + 1) as i16;
        Self {
            format: FORMAT,
            match_id,
            began: format!("{now:.0}"),
            seed,
            games,
            targets,
            calibration: None,
            continues: None,
        }
    }

    /// The initial state, to which the events from [`super::read`] are applied. Its score is zero, since those events
    /// count the score from zero.
    pub fn first_state(&self) -> MatchState {
        MatchState {
            score: Score::default(),
            ..self.continues.clone().unwrap_or_default()
        }
    }

    pub(super) fn continued(&self, now: jiff::Timestamp, state: &MatchState, is_a_reset: bool) -> Self {
        Self {
            began: format!("{now:.0}"),
            games: self.games.map(|games| games.saturating_sub(state.finished)),
            continues: Some(MatchState {
                score: if is_a_reset { Score::default() } else { state.score },
                finished: 0,
                ..state.clone()
            }),
            ..self.clone()
        }
    }
}
