//! Reading a journal. The reader tolerates a last line that a crash has truncated, and events that a later version of
//! Morpion has added.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;
use strum::VariantNames;

use super::StoredMatch;
use super::header::{FORMAT, Header};
use super::stored_match::Annotation;
use crate::classroom::storage::{FileAction, Storage, StorageError, Versioned, failed_to};
use crate::message::decode;
use crate::message::text;
use crate::robots::table::{Cause, Event, TimedEvent};

/// The maximum length of a journal's line, in bytes. The longest lines hold a player's source code, and JSON escapes
/// may take six bytes for each character.
const MAX_LINE: u64 = 1 << 20;

/// Reads a journal, and hands each event to `visit`. `path` is used only in error messages.
pub fn parse(
    mut input: impl BufRead,
    path: &Path,
    mut visit: impl FnMut(TimedEvent),
) -> Result<StoredMatch, StorageError> {
    let unreadable = |cause| StorageError::Unreadable {
        path: path.to_owned(),
        cause,
    };
    let mut found: Option<StoredMatch> = None;
    let mut bytes = Vec::new();
    let mut length = 0;
    for number in 1.. {
        bytes.clear();
        length += input
            .by_ref()
            .take(MAX_LINE)
            .read_until(b'\n', &mut bytes)
            .map_err(failed_to(FileAction::Read, path))? as u64;
        let text = decode(&bytes);
        let is_last = input.fill_buf().map_err(failed_to(FileAction::Read, path))?.is_empty();
        // The length excludes the line break, which the last line may lack.
        let length = length - u64::from(bytes.ends_with(b"\n"));
        let invalid = |error: serde_json::Error| unreadable(text!("file.bad_line", line = number, cause = error));
        match &mut found {
            _ if text.trim().is_empty() => {}
            None => {
                let version: Versioned = serde_json::from_str(&text).map_err(invalid)?;
                version.check(FORMAT, path)?;
                found
                    .insert(StoredMatch::new(serde_json::from_str(&text).map_err(invalid)?))
                    .length = length;
            }
            Some(found) => match serde_json::from_str::<Value>(&text) {
                Ok(line) => {
                    found.length = length;
                    if let Some(mut timed) = known_event(&line).map_err(invalid)? {
                        found.apply(&timed);
                        found.put_own_score_into(&mut timed.event);
                        visit(timed);
                    } else if let Ok(annotation) = Annotation::deserialize(&line) {
                        found.annotate(annotation);
                    }
                }
                Err(error) if is_last && is_torn(&text, &error) => tracing::debug!("the journal's last line is torn"),
                Err(error) => return Err(invalid(error)),
            },
        }
        if is_last {
            break;
        }
    }
    found.ok_or_else(|| unreadable(text!("file.bad_line", line = 1, cause = text!("file.empty"))))
}

/// Whether an invalid line looks like a write that a crash cut short. A line that is complete but invalid was damaged
/// by an edit, and dropping it would lose an event.
fn is_torn(line: &str, error: &serde_json::Error) -> bool {
    let line = line.trim();
    error.is_eof() || !line.starts_with('{') || !line.ends_with('}')
}

/// Parses a line as an event. Returns `None` for an annotation, and for an event or a stop's cause that only a later
/// version of Morpion knows.
fn known_event(line: &Value) -> Result<Option<TimedEvent>, serde_json::Error> {
    // Only unknown events and causes are skipped. Any other unknown value, such as a third mark, is corruption, and
    // skipping its line would change the game.
    let is_unknown = |field: &str, known: &[&str]| line[field].as_str().is_some_and(|word| !known.contains(&word));
    if is_unknown("event", Event::VARIANTS) || is_unknown("cause", Cause::VARIANTS) {
        return Ok(None);
    }
    TimedEvent::deserialize(line).map(Some)
}

pub fn read(storage: &dyn Storage, path: &Path, visit: impl FnMut(TimedEvent)) -> Result<StoredMatch, StorageError> {
    let file = storage.read(path).map_err(failed_to(FileAction::Read, path))?;
    parse(BufReader::new(file), path, visit)
}

/// Reads only a journal's first line. Returns `None` if that line cannot be read as a header.
pub(super) fn read_header(storage: &dyn Storage, path: &Path) -> Option<Header> {
    let mut line = Vec::new();
    BufReader::new(storage.read(path).ok()?.take(MAX_LINE))
        .read_until(b'\n', &mut line)
        .ok()?;
    Some(parse(&line[..], path, drop).ok()?.header)
}
