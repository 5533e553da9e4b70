//! Reading and writing files that hold one JSON object with a format version.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{FileAction, Storage, StorageError, Versioned, failed_to, json_line, read_text};
use crate::message::Text;

#[derive(Serialize)]
struct WithFormat<'a, T> {
    format: u32,
    #[serde(flatten)]
    contents: &'a T,
}

/// Reads a JSON file of at most `mebibytes`. `newest` is the latest format version that this Morpion can read, and
/// later versions are refused.
pub fn read<T: DeserializeOwned>(
    storage: &dyn Storage,
    path: &Path,
    newest: u32,
    mebibytes: u64,
) -> Result<T, StorageError> {
    parse(&read_text(storage, path, mebibytes)?, path, newest)
}

/// Like [`read`], for a file's text. `path` is only used in errors.
pub fn parse<T: DeserializeOwned>(text: &str, path: &Path, newest: u32) -> Result<T, StorageError> {
    let invalid = |error| StorageError::Unreadable {
        path: path.to_owned(),
        cause: Text::verbatim(error),
    };
    let version: Versioned = serde_json::from_str(text).map_err(invalid)?;
    version.check(newest, path)?;
    serde_json::from_str(text).map_err(invalid)
}

pub fn save(storage: &dyn Storage, path: &Path, format: u32, contents: &impl Serialize) -> Result<(), StorageError> {
    storage
        .replace(path, to_text(format, contents).as_bytes())
        .map_err(failed_to(FileAction::Write, path))
}

pub fn to_text(format: u32, contents: &impl Serialize) -> String {
    json_line(&WithFormat { format, contents })
}
