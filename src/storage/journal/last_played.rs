//! Which match was played last. It is the newest, unless an older one has been carried on since.
//!
//! The files' times would say so too, but they do not survive a copy of the folder.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::list;
use crate::storage::{DataFolder, FileAction, StorageError, failed_to, json_line, read_text};

const FILE: &str = "carried-on.json";

#[derive(Serialize, Deserialize)]
struct CarriedOn {
    #[serde(rename = "match")]
    number: u32,
    /// The newest match at that time. Once there is a newer one, this note is out of date.
    newest: u32,
}

/// Its number and its journal.
pub fn last_played(folder: &DataFolder) -> Result<Option<(u32, PathBuf)>, StorageError> {
    let mut journals = list(folder)?;
    let Some(newest) = journals.pop() else { return Ok(None) };
    let note = read_text(&*folder.storage, &folder.path.join(FILE), 1).ok();
    let carried_on = note
        .and_then(|text| serde_json::from_str::<CarriedOn>(&text).ok())
        .filter(|note| note.newest == newest.0)
        .and_then(|note| journals.into_iter().find(|(number, _)| *number == note.number));
    Ok(Some(carried_on.unwrap_or(newest)))
}

pub(super) fn note_carried_on(folder: &DataFolder, number: u32) -> Result<(), StorageError> {
    let newest = list(folder)?.last().map_or(number, |(newest, _)| *newest);
    let path = folder.path.join(FILE);
    let note = json_line(&CarriedOn { number, newest });
    let written = folder.storage.replace(&path, note.as_bytes());
    written.map_err(failed_to(FileAction::Write, &path))
}
