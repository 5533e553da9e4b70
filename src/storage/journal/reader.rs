//! Reading a journal, also one that a crash has torn or a later Morpion has added to.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::{Annotation, FORMAT, Header, Teams};
use crate::language::text;
use crate::search::Player;
use crate::storage::{FileAction, Storage, StorageError, Versioned, failed_to};
use crate::table::{Event, GameStage, MatchState, Score, TimedEvent};

/// Many times the longest event.
const MAX_LINE: u64 = 64 * 1024;

/// A match as it was stored.
#[derive(Clone, Debug)]
pub struct StoredMatch {
    pub header: Header,
    pub state: MatchState,
    pub seconds: f64,
    pub teams: Teams,
    /// Where the class was watching.
    pub room: Option<String>,
    pub is_paused: bool,
    pub has_moves: bool,
    /// Those who made the last move. Sides that changed hands after it have won or lost nothing.
    pub players: [Player; 2],
    /// People ended it on purpose, and have not played in it since.
    was_ended: bool,
    /// Its score was reset, so the match went on in the next journal.
    pub is_superseded: bool,
    /// The length of its whole lines. Anything after them is a line torn by a crash.
    pub(super) length: u64,
}

impl StoredMatch {
    pub(super) fn new(header: Header, length: u64) -> Self {
        let state = header.first_state();
        Self {
            has_moves: state.stage == GameStage::Playing && !state.moves.is_empty(),
            players: state.players.clone(),
            header,
            state,
            seconds: 0.0,
            teams: Teams::default(),
            room: None,
            is_paused: false,
            was_ended: false,
            is_superseded: false,
            length,
        }
    }

    /// Whether it breaks off in the middle of a game.
    pub fn is_unfinished(&self) -> bool {
        self.state.stage == GameStage::Playing && !self.is_superseded
    }

    pub fn can_be_carried_on(&self) -> bool {
        !self.is_superseded && self.header.games.is_none_or(|games| self.state.finished < games)
    }

    /// Whether it broke off with a game or a score that nobody meant to give up.
    pub fn was_interrupted(&self) -> bool {
        let has_something_to_lose = self.is_unfinished() || self.state.score != Score::default();
        has_something_to_lose && self.can_be_carried_on() && !self.was_ended
    }

    pub(super) fn apply(&mut self, timed: &TimedEvent) {
        self.state.apply(&timed.event);
        self.seconds = timed.time;
        let is_a_move = matches!(timed.event, Event::Move { .. });
        if is_a_move || !self.has_moves {
            self.players.clone_from(&self.state.players);
        }
        self.has_moves |= is_a_move;
        self.was_ended = false;
    }

    pub(super) fn annotate(&mut self, annotation: Annotation) {
        match annotation {
            Annotation::Teams(teams) => self.teams = teams,
            Annotation::Room { address } => self.room = Some(address),
            Annotation::Pause { paused } => self.is_paused = paused,
            Annotation::Ended => self.was_ended = true,
            Annotation::Superseded => self.is_superseded = true,
        }
    }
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
                found = Some(StoredMatch::new(serde_json::from_str(&text).map_err(spoilt)?, length));
            }
            Some(found) => match serde_json::from_str::<Value>(&text) {
                Ok(line) => {
                    found.length = length;
                    if let Some(timed) = known_event(&line).map_err(spoilt)? {
                        found.apply(&timed);
                        visit(timed);
                    } else if let Ok(annotation) = Annotation::deserialize(&line) {
                        found.annotate(annotation);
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

/// `None` for an annotation, an event that a later Morpion has added, or a stop for a cause that it has added.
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
    read_from(BufReader::new(file), path, visit)
}

/// `path` is only for messages.
pub(super) fn read_from(
    input: impl BufRead,
    path: &Path,
    visit: impl FnMut(TimedEvent),
) -> Result<StoredMatch, StorageError> {
    parse(input, visit).map_err(|error| match error {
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
