//! The journal: a file for each match, with a header and then one event a line, as `play --json` prints them.

use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    DataFolder, DataFolders, FileAction, FileWriter, Storage, StorageError, Versioned, WriteMode, failed_to, json_line,
};
use crate::language::text;
use crate::table::{MatchState, TimedEvent};

const FORMAT: u32 = 1;
pub const FOLDER: &str = "matches";
const EXTENSION: &str = "jsonl";
/// Many times the longest event.
const MAX_LINE: u64 = 64 * 1024;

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
        }
    }
}

/// A match as it was stored.
#[derive(Clone, Debug)]
pub struct StoredMatch {
    pub header: Header,
    pub state: MatchState,
    pub seconds: f64,
    /// The length of its whole lines. Anything after them is a line torn by a crash.
    length: u64,
}

/// Why a journal cannot be read.
#[derive(Debug)]
pub enum ParseError {
    Io(io::Error),
    Line(usize, String),
    Newer(u32),
}

/// Reads a journal, handing each event to `visit`.
pub fn parse(mut input: impl BufRead, mut visit: impl FnMut(TimedEvent)) -> Result<StoredMatch, ParseError> {
    let mut found: Option<StoredMatch> = None;
    let mut bytes = Vec::new();
    let mut length = 0;
    for number in 1.. {
        bytes.clear();
        length += input
            .by_ref()
            .take(MAX_LINE)
            .read_until(b'\n', &mut bytes)
            .map_err(ParseError::Io)? as u64;
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let is_last = input.fill_buf().map_err(ParseError::Io)?.is_empty();
        // Up to the line break, which the last line may lack.
        let length = length - u64::from(bytes.ends_with(b"\n"));
        let spoilt = |error: serde_json::Error| ParseError::Line(number, error.to_string());
        match &mut found {
            _ if text.trim().is_empty() => {}
            None => {
                let Versioned { format } = serde_json::from_str(&text).map_err(spoilt)?;
                if format > FORMAT {
                    return Err(ParseError::Newer(format));
                }
                found = Some(StoredMatch {
                    header: serde_json::from_str(&text).map_err(spoilt)?,
                    state: MatchState::default(),
                    seconds: 0.0,
                    length,
                });
            }
            Some(found) => match serde_json::from_str::<Value>(&text) {
                Ok(line) => {
                    found.length = length;
                    if let Some(timed) = known_event(&line).map_err(spoilt)? {
                        found.state.apply(&timed.event);
                        found.seconds = timed.time;
                        visit(timed);
                    }
                }
                Err(error) if is_last && is_torn(&text, &error) => tracing::debug!("the journal's last line is torn"),
                Err(error) => return Err(spoilt(error)),
            },
        }
        if is_last {
            break;
        }
    }
    found.ok_or_else(|| ParseError::Line(1, "the file is empty".to_owned()))
}

/// Whether a crash may have left this line. A whole one was spoilt by an edit, and dropping it would lose an event.
fn is_torn(line: &str, error: &serde_json::Error) -> bool {
    let line = line.trim();
    error.is_eof() || !line.starts_with('{') || !line.ends_with('}')
}

/// `None` for an event that a later Morpion has added, or a stop for a cause that it has added.
fn known_event(line: &Value) -> Result<Option<TimedEvent>, serde_json::Error> {
    // Any other unknown word, such as a third mark, is damage, and skipping it would change the game.
    let is_about = |error: &serde_json::Error, field: &str| {
        line[field]
            .as_str()
            .is_some_and(|word| error.to_string().starts_with(&format!("unknown variant `{word}`")))
    };
    match TimedEvent::deserialize(line) {
        Err(error) if is_about(&error, "event") || is_about(&error, "cause") => Ok(None),
        timed => timed.map(Some),
    }
}

pub fn read(storage: &dyn Storage, path: &Path, visit: impl FnMut(TimedEvent)) -> Result<StoredMatch, StorageError> {
    let file = storage.read(path).map_err(failed_to(FileAction::Read, path))?;
    parse(BufReader::new(file), visit).map_err(|error| match error {
        ParseError::Io(error) => failed_to(FileAction::Read, path)(error),
        ParseError::Line(line, cause) => {
            let cause = text!(en: "line {line}: {cause}", fr: "ligne {line} : {cause}", de: "Zeile {line}: {cause}");
            StorageError::Unreadable {
                path: path.to_owned(),
                cause,
            }
        }
        ParseError::Newer(found) => StorageError::Newer {
            path: path.to_owned(),
            found,
        },
    })
}

/// The journals in `folder`, oldest first, each with its match's number.
pub fn list(folder: &DataFolder) -> Result<Vec<(u32, PathBuf)>, StorageError> {
    let numbered = |path: PathBuf| Some((path.file_stem()?.to_str()?.parse().ok()?, path));
    let mut journals: Vec<(u32, PathBuf)> = folder
        .list(FOLDER, EXTENSION)?
        .into_iter()
        .filter_map(numbered)
        .collect();
    journals.sort();
    Ok(journals)
}

/// The journals of real and of simulated robots, each with the name that people know it by.
pub fn named(folders: &DataFolders) -> Result<Vec<(String, PathBuf)>, StorageError> {
    let mut named = Vec::new();
    for (folder, prefix) in [(&folders.real, ""), (&folders.simulated, "sim-")] {
        named.extend(
            list(folder)?
                .into_iter()
                .map(|(number, path)| (format!("{prefix}{number}"), path)),
        );
    }
    Ok(named)
}

/// The id of the latest match, which a master may still hold.
pub fn latest_match_id(folder: &DataFolder) -> Option<i16> {
    let (_, path) = list(folder).ok()?.pop()?;
    Some(read(&*folder.storage, &path, drop).ok()?.header.match_id)
}

pub struct Journal {
    folder: DataFolder,
    header: Header,
    /// A new match has no file until something happens, so a failed start hides no interrupted match.
    file: Option<(Box<dyn FileWriter>, PathBuf)>,
    /// Whether to wait for the disk, which guards against a power cut as well as a crash.
    is_durable: bool,
}

impl Journal {
    pub fn new(folder: &DataFolder, header: Header, is_durable: bool) -> Result<Self, StorageError> {
        folder.make(FOLDER)?;
        Ok(Self {
            folder: folder.clone(),
            header,
            file: None,
            is_durable,
        })
    }

    /// Opens the latest match, to carry it on.
    pub fn resume(folder: &DataFolder, is_durable: bool) -> Result<(Self, StoredMatch), StorageError> {
        let (_, path) = list(folder)?
            .pop()
            .ok_or_else(|| StorageError::NothingToResume(folder.path.clone()))?;
        let found = read(&*folder.storage, &path, drop)?;
        let opened = folder.storage.write(&path, WriteMode::AppendAfter(found.length));
        let mut file = opened.map_err(failed_to(FileAction::Write, &path))?;
        file.write_all(b"\n").map_err(failed_to(FileAction::Write, &path))?;
        let journal = Self {
            folder: folder.clone(),
            header: found.header.clone(),
            file: Some((file, path)),
            is_durable,
        };
        Ok((journal, found))
    }

    pub fn append(&mut self, events: &[TimedEvent]) -> Result<(), StorageError> {
        if events.is_empty() {
            return Ok(());
        }
        let text: String = events.iter().map(json_line).collect();
        let (file, path) = match &mut self.file {
            Some(open) => open,
            None => self.file.insert(create(&self.folder, &self.header)?),
        };
        file.write_all(text.as_bytes())
            .map_err(failed_to(FileAction::Write, path))?;
        if self.is_durable {
            file.sync().map_err(failed_to(FileAction::Write, path))?;
        }
        Ok(())
    }
}

fn create(folder: &DataFolder, header: &Header) -> Result<(Box<dyn FileWriter>, PathBuf), StorageError> {
    let matches = folder.make(FOLDER)?;
    let mut number = list(folder)?.last().map_or(0, |(number, _)| *number);
    loop {
        number += 1;
        let path = matches.join(format!("{number:04}.{EXTENSION}"));
        let mut file = match folder.storage.write(&path, WriteMode::CreateNew) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => continue,
            created => created.map_err(failed_to(FileAction::Create, &path))?,
        };
        if let Err(error) = file.write_all(json_line(header).as_bytes()) {
            // Best effort: without its header the file would only stand in the way of the match before it.
            let _ = folder.storage.remove(&path);
            return Err(failed_to(FileAction::Write, &path)(error));
        }
        return Ok((file, path));
    }
}
