//! The answers that the classroom sends to the one connection that asked.

use serde::{Deserialize, Serialize};

use super::play::match_view::{GameView, Players};
use super::storage::journal::{MatchName, Teams};
use crate::games::lab::view::{LabView, Observation};
use crate::games::rules::{Cell, Mark};
use crate::games::search::why_tree::Branch;
use crate::message::Text;
use crate::robots::table::Score;

/// The answer to an action that asks a question. It is sent only to the connection that asked.
#[derive(Debug, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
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
        /// Whether the next page lists more matches or lab games.
        has_older: bool,
    },
    LabReplay {
        number: u32,
        lab: Box<LabView>,
        /// What can be seen of the game at its start, and after each of its turns.
        sights: Vec<Observation>,
    },
    File {
        name: String,
        text: String,
    },
    /// Confirms that a file was imported, and gives the name under which the match or the calibration is stored.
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

/// One page of a list of stored matches or games.
pub struct ListPage<T> {
    pub entries: Vec<T>,
    pub has_older: bool,
}

impl<T> ListPage<T> {
    const LENGTH: usize = 100;

    /// Summarises page number `page` of `names`, which are ordered newest first.
    pub fn of<Name: Copy>(names: &[Name], page: usize, summarise: impl Fn(Name) -> Option<T>) -> Self {
        let mut pages = names.chunks(Self::LENGTH).skip(page);
        Self {
            entries: pages
                .next()
                .unwrap_or_default()
                .iter()
                .copied()
                .filter_map(summarise)
                .collect(),
            has_older: pages.next().is_some(),
        }
    }
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum MatchSummary {
    Readable {
        #[serde(rename = "match")]
        name: MatchName,
        began: String,
        games: u32,
        score: Score,
        unfinished: bool,
        teams: Teams,
        players: Players,
        has_moves: bool,
        can_carry_on: bool,
    },
    Unreadable {
        #[serde(rename = "match")]
        name: MatchName,
        error: String,
    },
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum LabGameSummary {
    Readable {
        number: u32,
        game: String,
        began: String,
        players: Vec<String>,
        winner: Option<usize>,
        forfeit: Option<Text>,
        unfinished: bool,
    },
    Unreadable {
        number: u32,
        error: String,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WhyQuestion {
    pub(super) first: Mark,
    pub(super) moves: Vec<Cell>,
    /// The moves that lead from the position to the branch of the search tree that is to be expanded.
    #[serde(default)]
    pub(super) path: Vec<Cell>,
}
