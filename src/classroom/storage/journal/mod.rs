//! The journal: a file for each match, with a header and then one event a line, as `play --json` prints them.

mod header;
mod import;
mod name;
mod play_order;
mod reader;
mod stored_match;
mod teams;
mod writer;

use std::path::PathBuf;

pub use header::Header;
pub use import::import;
pub use name::{MatchName, Resume};
pub use play_order::{PlayOrder, match_id_on_robots};
#[cfg(fuzzing)]
pub use reader::parse;
pub use reader::read;
pub use stored_match::{LineUp, StoredMatch, StoredProgram};
pub use teams::{TeamName, Teams};
pub use writer::{Journal, MatchSettings};

use super::{DataFolder, DataFolders, FileAction, StorageError, failed_to};

pub const FOLDER: &str = "matches";
const EXTENSION: &str = "jsonl";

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

/// The path of a match's journal. The file is also found if it was renamed without leading zeros, as in `3.jsonl`.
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

/// Deletes a match's journal, unless a host is playing the match.
pub fn delete(folders: &DataFolders, name: MatchName) -> Result<(), StorageError> {
    let folder = folders.of(name.is_simulated);
    let path = path_of(folders, name)?;
    let _lock = folder.lock_number(name.number)?.ok_or(StorageError::BeingPlayed)?;
    let mut order = PlayOrder::read(folders)?;
    folder
        .storage
        .remove(&path)
        .map_err(failed_to(FileAction::Write, &path))?;
    order.forget(name);
    order.save(folders)
}

/// Whether a host is playing this match at the moment. Several hosts can play simulated matches in one folder, so any
/// of those matches may be in use.
pub fn is_being_played(folder: &DataFolder, number: u32) -> bool {
    matches!(folder.lock_number(number), Ok(None))
}
