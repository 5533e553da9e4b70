//! The journal: a file for each match, with a header and then one event a line, as `play --json` prints them.

mod import;
mod name;
mod play_order;
mod reader;
mod stored_match;
mod teams;
mod writer;

use std::path::PathBuf;

pub use import::import;
pub use name::{MatchName, Resume};
pub use play_order::{PlayOrder, match_id_on_robots};
#[cfg(fuzzing)]
pub use reader::parse;
pub use reader::read;
use serde::{Deserialize, Serialize};
pub use stored_match::{LineUp, StoredMatch, StoredProgram};
pub use teams::{TeamName, Teams};
pub use writer::{Journal, MatchSettings};

use super::{DataFolder, DataFolders, FileAction, Lock, StorageError, failed_to};
use crate::games::rules::Mark;
use crate::robots::table::{MatchState, Score};

const FORMAT: u32 = 1;
pub const FOLDER: &str = "matches";
const EXTENSION: &str = "jsonl";
const LOCKS: &str = "locks";

/// What it takes to carry a match on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub format: u32,
    /// The number that the master holds while it plays this match.
    pub match_id: i16,
    /// In RFC 3339.
    pub began: String,
    pub seed: u64,
    pub games: Option<u32>,
    /// The master's and the drawer's. None for simulated robots.
    pub targets: Vec<String>,
    /// The name of the drawer's calibration, if it had one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub calibration: Option<String>,
    /// The match so far, if this journal began with a new score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    continues: Option<MatchState>,
}

/// A line of a journal that tells of the class, and not of the robots.
#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum Annotation {
    Teams(Teams),
    /// The teams that have earned the score are the ones that now have these names.
    Renamed,
    Program {
        mark: Mark,
        #[serde(flatten)]
        program: StoredProgram,
    },
    Calibration {
        name: Option<String>,
    },
    Room {
        address: String,
    },
    Pause {
        paused: bool,
    },
    Ended,
    Superseded,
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

    /// The state to which the events from [`read`] are applied. Their scores begin at zero.
    pub fn first_state(&self) -> MatchState {
        MatchState {
            score: Score::default(),
            ..self.continues.clone().unwrap_or_default()
        }
    }

    fn continued(&self, now: jiff::Timestamp, state: &MatchState, is_a_reset: bool) -> Self {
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

/// The journals in `folder`, oldest first, each with its match's number.
pub fn list(folder: &DataFolder) -> Result<Vec<(u32, PathBuf)>, StorageError> {
    folder.numbered_files(FOLDER, EXTENSION)
}

/// The journals of real and of simulated robots, each with the name that people know it by.
pub fn named(folders: &DataFolders) -> Result<Vec<(MatchName, PathBuf)>, StorageError> {
    let mut named = Vec::new();
    for is_simulated in [false, true] {
        for (number, path) in list(folders.of(is_simulated))? {
            named.push((MatchName { is_simulated, number }, path));
        }
    }
    Ok(named)
}

/// The journal of this match. Its file may have been renamed to the bare number, as in `3.jsonl`.
pub fn path_of(folders: &DataFolders, name: MatchName) -> Result<PathBuf, StorageError> {
    let folder = folders.of(name.is_simulated);
    let usual = folder.numbered_path(FOLDER, name.number, EXTENSION);
    if folder.storage.info(&usual).is_ok() {
        return Ok(usual);
    }
    let found = list(folder)?.into_iter().find(|(number, _)| *number == name.number);
    found
        .map(|(_, path)| path)
        .ok_or_else(|| StorageError::NoSuchMatch(name.to_string()))
}

/// Whether a host is playing this match now. Simulated matches share their folder, so any of them may be.
pub fn is_being_played(folder: &DataFolder, number: u32) -> bool {
    matches!(lock(folder, number), Ok(None))
}

/// It is on a file of its own, since Windows lets nobody read a file that is locked.
fn lock(folder: &DataFolder, number: u32) -> Result<Option<Lock>, StorageError> {
    let path = folder.make(LOCKS)?.join(format!("{number:04}"));
    folder.storage.lock(&path).map_err(failed_to(FileAction::Create, &path))
}
