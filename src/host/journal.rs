//! The journal: a file for each match, with a header and then one event a line, as `play --json` prints them.

use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::store::{Store, StoreError, Versioned, failed_to};
use crate::table::{Record, Stage, Timed};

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
    pub fn new(seed: u64, games: Option<u32>, targets: Vec<String>) -> Self {
        let now = jiff::Timestamp::now();
        let match_id = (now.as_millisecond().rem_euclid(32_767) + 1) as i16;
        Self { format: FORMAT, match_id, began: format!("{now:.0}"), seed, games, targets }
    }
}

/// A match as it was stored.
#[derive(Clone, Debug)]
pub struct Match {
    pub header: Header,
    pub record: Record,
    pub seconds: f64,
    /// The length of its whole lines. Anything after them is a line torn by a crash.
    length: u64,
}

/// Why a journal cannot be read.
#[derive(Debug)]
pub enum Flaw {
    Io(io::Error),
    Line(usize, String),
    Newer(u32),
}

/// Reads a journal, handing each event to `visit`.
pub fn parse(mut input: impl BufRead, mut visit: impl FnMut(Timed)) -> Result<Match, Flaw> {
    let mut found: Option<Match> = None;
    let (mut bytes, mut length) = (Vec::new(), 0);
    for number in 1.. {
        bytes.clear();
        length += input.by_ref().take(MAX_LINE).read_until(b'\n', &mut bytes).map_err(Flaw::Io)? as u64;
        let (text, is_last) = (encoding_rs::UTF_8.decode(&bytes).0, input.fill_buf().map_err(Flaw::Io)?.is_empty());
        // Up to the line break, which the last line may lack.
        let length = length - u64::from(bytes.ends_with(b"\n"));
        let flaw = |error: serde_json::Error| Flaw::Line(number, error.to_string());
        match &mut found {
            _ if text.trim().is_empty() => {}
            None => {
                let Versioned { format } = serde_json::from_str(&text).map_err(flaw)?;
                if format > FORMAT {
                    return Err(Flaw::Newer(format));
                }
                found = Some(Match {
                    header: serde_json::from_str(&text).map_err(flaw)?,
                    record: Record::default(),
                    seconds: 0.0,
                    length,
                });
            }
            Some(found) => match serde_json::from_str::<Value>(&text) {
                Ok(line) => {
                    found.length = length;
                    if let Some(timed) = known_event(&line).map_err(flaw)? {
                        found.record.apply(&timed.event);
                        found.seconds = timed.time;
                        visit(timed);
                    }
                }
                Err(error) if is_last && is_torn(&text, &error) => tracing::debug!("the journal's last line is torn"),
                Err(error) => return Err(flaw(error)),
            },
        }
        if is_last {
            break;
        }
    }
    found.ok_or_else(|| Flaw::Line(1, "the file is empty".to_owned()))
}

/// Whether a crash may have left this line. A whole one was spoilt by an edit, and dropping it would lose an event.
fn is_torn(line: &str, error: &serde_json::Error) -> bool {
    let line = line.trim();
    error.is_eof() || !line.starts_with('{') || !line.ends_with('}')
}

/// `None` for an event that a later Morpion has added, or a stop for a cause that it has added.
fn known_event(line: &Value) -> Result<Option<Timed>, serde_json::Error> {
    // Any other unknown word, such as a third mark, is damage, and skipping it would change the game.
    let is_about = |error: &serde_json::Error, field: &str| {
        line[field].as_str().is_some_and(|word| error.to_string().starts_with(&format!("unknown variant `{word}`")))
    };
    match Timed::deserialize(line) {
        Err(error) if is_about(&error, "event") || is_about(&error, "cause") => Ok(None),
        timed => timed.map(Some),
    }
}

pub fn read(path: &Path, visit: impl FnMut(Timed)) -> Result<Match, StoreError> {
    let file = File::open(path).map_err(failed_to("read", path))?;
    parse(BufReader::new(file), visit).map_err(|flaw| match flaw {
        Flaw::Io(error) => failed_to("read", path)(error),
        Flaw::Line(line, cause) => {
            StoreError::Unreadable { path: path.to_owned(), cause: format!("line {line}: {cause}") }
        }
        Flaw::Newer(found) => StoreError::Newer { path: path.to_owned(), found },
    })
}

/// The journals in `store`, oldest first, each with its match's number.
pub fn list(store: &Store) -> Result<Vec<(u32, PathBuf)>, StoreError> {
    let numbered = |path: PathBuf| Some((path.file_stem()?.to_str()?.parse().ok()?, path));
    let mut journals: Vec<(u32, PathBuf)> = store.list(FOLDER, EXTENSION)?.into_iter().filter_map(numbered).collect();
    journals.sort();
    Ok(journals)
}

/// The journals of [`Store::both`], each with the name that people know it by.
pub fn named(stores: &[Store; 2]) -> Result<Vec<(String, PathBuf)>, StoreError> {
    let mut named = Vec::new();
    for (store, prefix) in stores.iter().zip(["", "sim-"]) {
        named.extend(list(store)?.into_iter().map(|(number, path)| (format!("{prefix}{number}"), path)));
    }
    Ok(named)
}

/// One entry of a list of matches.
pub fn summary(name: &str, path: &Path) -> Value {
    match read(path, drop) {
        Ok(Match { header, record: Record { finished, score, stage, .. }, .. }) => {
            let unfinished = stage == Stage::Playing;
            json!({ "match": name, "began": header.began, "games": finished, "score": score, "unfinished": unfinished })
        }
        Err(error) => json!({ "match": name, "error": error.to_string() }),
    }
}

pub struct Journal {
    store: Store,
    header: Header,
    /// A new match has no file until something happens, so a failed start hides no interrupted match.
    file: Option<(File, PathBuf)>,
    /// Whether to wait for the disk, which guards against a power cut as well as a crash.
    is_durable: bool,
}

impl Journal {
    pub fn new(store: &Store, header: Header, is_durable: bool) -> Result<Self, StoreError> {
        store.make(FOLDER)?;
        Ok(Self { store: store.clone(), header, file: None, is_durable })
    }

    /// Opens the latest match, to carry it on.
    pub fn resume(store: &Store, is_durable: bool) -> Result<(Self, Match), StoreError> {
        let (_, path) = list(store)?.pop().ok_or_else(|| StoreError::NothingToResume(store.folder.clone()))?;
        let found = read(&path, drop)?;
        let mut file = OpenOptions::new().write(true).open(&path).map_err(failed_to("open", &path))?;
        file.set_len(found.length)
            .and_then(|()| io::Seek::seek(&mut file, io::SeekFrom::End(0)))
            .and_then(|_| file.write_all(b"\n"))
            .map_err(failed_to("write", &path))?;
        Ok((Self { store: store.clone(), header: found.header.clone(), file: Some((file, path)), is_durable }, found))
    }

    pub fn append(&mut self, events: &[Timed]) -> Result<(), StoreError> {
        if events.is_empty() {
            return Ok(());
        }
        let text: String = events.iter().map(json_line).collect();
        let (file, path) = match &mut self.file {
            Some(open) => open,
            None => self.file.insert(create(&self.store, &self.header)?),
        };
        let written =
            file.write_all(text.as_bytes()).and_then(|()| if self.is_durable { file.sync_data() } else { Ok(()) });
        written.map_err(failed_to("write", path))
    }
}

pub fn json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("its keys are all text") + "\n"
}

fn create(store: &Store, header: &Header) -> Result<(File, PathBuf), StoreError> {
    let (folder, mut number) = (store.make(FOLDER)?, list(store)?.last().map_or(0, |(number, _)| *number));
    loop {
        number += 1;
        let path = folder.join(format!("{number:04}.{EXTENSION}"));
        let mut file = match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => continue,
            created => created.map_err(failed_to("create", &path))?,
        };
        if let Err(error) = file.write_all(json_line(header).as_bytes()) {
            // Best effort: without its header the file would only stand in the way of the match before it.
            let _ = std::fs::remove_file(&path);
            return Err(failed_to("write", &path)(error));
        }
        return Ok((file, path));
    }
}
