//! Writing the journal of the match that is being played.

use std::io;
use std::path::PathBuf;

use serde::Serialize;

use super::last_played::note_carried_on;
use super::{Annotation, EXTENSION, FOLDER, Header, Resume, StoredMatch, Teams, last_played, list, lock, read};
use crate::storage::{DataFolder, FileAction, FileWriter, Lock, StorageError, WriteMode, failed_to, json_line};
use crate::table::{Event, Score, TimedEvent};

pub struct Journal {
    folder: DataFolder,
    /// What the file holds so far.
    stored: StoredMatch,
    /// A new match has no file until something happens, so a failed start hides no interrupted match.
    open: Option<OpenFile>,
    /// One that is carried on is not touched until then either.
    resumed: Option<ResumedFile>,
    /// Another match was played after the one that is carried on.
    pub was_another_played: bool,
    /// Whether to wait for the disk, which guards against a power cut as well as a crash.
    is_durable: bool,
    teams_at_last_move: Teams,
}

pub(super) struct OpenFile {
    pub number: u32,
    file: Box<dyn FileWriter>,
    path: PathBuf,
    _lock: Lock,
}

struct ResumedFile {
    number: u32,
    path: PathBuf,
    lock: Lock,
}

/// It has a time, as every line after the header does.
#[derive(Serialize)]
struct AnnotationLine<'a> {
    #[serde(flatten)]
    annotation: &'a Annotation,
    time: f64,
}

impl Journal {
    pub fn new(folder: &DataFolder, header: Header, is_durable: bool) -> Result<Self, StorageError> {
        folder.make(FOLDER)?;
        Ok(Self {
            folder: folder.clone(),
            stored: StoredMatch::new(header, 0),
            open: None,
            resumed: None,
            was_another_played: false,
            is_durable,
            teams_at_last_move: Teams::default(),
        })
    }

    /// Opens a match, to carry it on.
    pub fn resume(folder: &DataFolder, which: Resume, is_durable: bool) -> Result<Self, StorageError> {
        let last = last_played(folder)?;
        let (number, path) = match which {
            Resume::Latest => last
                .clone()
                .ok_or_else(|| StorageError::NothingToResume(folder.path.clone()))?,
            Resume::Match(name) => list(folder)?
                .into_iter()
                .find(|(number, _)| *number == name.number)
                .ok_or_else(|| StorageError::NoSuchMatch(name.to_string()))?,
        };
        let lock = lock(folder, number)?.ok_or_else(|| StorageError::InUse(path.clone()))?;
        let stored = read(&*folder.storage, &path, drop)?;
        if stored.is_superseded {
            return Err(StorageError::Superseded(path));
        }
        Ok(Self {
            folder: folder.clone(),
            teams_at_last_move: stored.teams.clone(),
            stored,
            open: None,
            resumed: Some(ResumedFile { number, path, lock }),
            was_another_played: last.is_some_and(|(last, _)| last != number),
            is_durable,
        })
    }

    /// `None` until a new match has a file.
    pub fn number(&self) -> Option<u32> {
        let resumed = self.resumed.as_ref().map(|resumed| resumed.number);
        self.open.as_ref().map(|open| open.number).or(resumed)
    }

    pub fn stored(&self) -> &StoredMatch {
        &self.stored
    }

    /// A reset of the score begins a new journal, dated `now`, so that each group of players keeps its own.
    pub fn append(&mut self, events: &[TimedEvent], now: jiff::Timestamp) -> Result<(), StorageError> {
        let mut lines = String::new();
        for timed in events {
            let zero = Score::default();
            if timed.event == (Event::Score { score: zero }) && self.stored.state.score != zero {
                self.write(&std::mem::take(&mut lines))?;
                self.begin_the_next(now)?;
            }
            if matches!(timed.event, Event::Move { .. }) {
                self.teams_at_last_move = self.stored.teams.clone();
            }
            self.stored.apply(timed);
            lines += &json_line(timed);
        }
        self.write(&lines)
    }

    /// Stores whichever of these has changed.
    pub fn keep(&mut self, teams: &Teams, room: Option<&str>) -> Result<(), StorageError> {
        if *teams != self.stored.teams {
            self.annotate(Annotation::Teams(teams.clone()))?;
        }
        if let Some(address) = room.filter(|_| room != self.stored.room.as_deref()) {
            let address = address.to_owned();
            self.annotate(Annotation::Room { address })?;
        }
        Ok(())
    }

    pub fn keep_pause(&mut self, paused: bool) -> Result<(), StorageError> {
        if paused == self.stored.is_paused {
            return Ok(());
        }
        self.annotate(Annotation::Pause { paused })
    }

    /// Says that people have ended the match on purpose.
    pub fn end(&mut self) -> Result<(), StorageError> {
        self.annotate(Annotation::Ended)
    }

    fn begin_the_next(&mut self, now: jiff::Timestamp) -> Result<(), StorageError> {
        let header = self.stored.header.continued(now, &self.stored.state);
        let mut next = Self::new(&self.folder, header, self.is_durable)?;
        next.open = Some(create(&self.folder, &json_line(&next.stored.header))?);
        // It must be whole on the disk before the earlier one is closed for good.
        next.annotate(Annotation::Teams(self.stored.teams.clone()))?;
        let mut earlier = std::mem::replace(self, next);
        // Names that were typed after the last move are the next group's.
        let teams = earlier.teams_at_last_move.or(&earlier.stored.teams);
        earlier.open_file()?;
        earlier.keep(&teams, None)?;
        earlier.annotate(Annotation::Superseded)
    }

    fn annotate(&mut self, annotation: Annotation) -> Result<(), StorageError> {
        if self.open.is_some() {
            self.write(&json_line(&AnnotationLine {
                annotation: &annotation,
                time: self.stored.seconds,
            }))?;
            self.stored.annotate(annotation);
        }
        Ok(())
    }

    fn write(&mut self, lines: &str) -> Result<(), StorageError> {
        if lines.is_empty() {
            return Ok(());
        }
        let is_durable = self.is_durable;
        let OpenFile { file, path, .. } = self.open_file()?;
        file.write_all(lines.as_bytes())
            .map_err(failed_to(FileAction::Write, path))?;
        if is_durable {
            file.sync().map_err(failed_to(FileAction::Write, path))?;
        }
        Ok(())
    }

    fn open_file(&mut self) -> Result<&mut OpenFile, StorageError> {
        let open = match (self.open.take(), self.resumed.take()) {
            (Some(open), _) => open,
            (None, Some(resumed)) => self.reopen(resumed)?,
            (None, None) => create(&self.folder, &json_line(&self.stored.header))?,
        };
        Ok(self.open.insert(open))
    }

    fn reopen(&self, ResumedFile { number, path, lock }: ResumedFile) -> Result<OpenFile, StorageError> {
        if self.was_another_played {
            note_carried_on(&self.folder, number)?;
        }
        let opened = self
            .folder
            .storage
            .write(&path, WriteMode::AppendAfter(self.stored.length));
        let mut file = opened.map_err(failed_to(FileAction::Write, &path))?;
        file.write_all(b"\n").map_err(failed_to(FileAction::Write, &path))?;
        Ok(OpenFile {
            number,
            file,
            path,
            _lock: lock,
        })
    }
}

/// A new journal that begins with these lines.
pub(super) fn create(folder: &DataFolder, beginning: &str) -> Result<OpenFile, StorageError> {
    let matches = folder.make(FOLDER)?;
    let mut number = list(folder)?.last().map_or(0, |(number, _)| *number);
    loop {
        number += 1;
        let path = matches.join(format!("{number:04}.{EXTENSION}"));
        let Some(lock) = lock(folder, number)? else { continue };
        let mut file = match folder.storage.write(&path, WriteMode::CreateNew) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => continue,
            created => created.map_err(failed_to(FileAction::Create, &path))?,
        };
        if let Err(error) = file.write_all(beginning.as_bytes()) {
            // Best effort: without its header the file would only stand in the way of the match before it.
            let _ = folder.storage.remove(&path);
            return Err(failed_to(FileAction::Write, &path)(error));
        }
        return Ok(OpenFile {
            number,
            file,
            path,
            _lock: lock,
        });
    }
}
