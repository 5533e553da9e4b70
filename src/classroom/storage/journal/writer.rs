//! Writing the journal of the match that is being played.

use std::io;
use std::path::PathBuf;

use serde::Serialize;

use super::header::Header;
use super::stored_match::Annotation;
use super::{EXTENSION, FOLDER, MatchName, PlayOrder, Resume, StoredMatch, StoredProgram, Teams, list, path_of, read};
use crate::classroom::storage::{
    DataFolder, DataFolders, FileAction, FileWriter, Lock, StorageError, WriteMode, failed_to, json_line,
};
use crate::games::rules::Mark;
use crate::robots::table::{Event, Score, TimedEvent};

pub struct Journal {
    folders: DataFolders,
    is_simulated: bool,
    /// The match as the file records it so far. It is updated only after a write has succeeded.
    stored: StoredMatch,
    /// The open journal file. A new match gets its file only at its first event, so that a failed start does not hide
    /// an interrupted match.
    open: Option<OpenFile>,
    /// The locked file of a resumed match, which is not opened for writing until there is something to write.
    resumed: Option<ResumedFile>,
    /// The number of a resumed match. The match keeps this number even if its file then cannot be written.
    resumed_number: Option<u32>,
    /// Whether another match was started on the real robots after the match that is being resumed.
    pub was_another_played: bool,
    /// Whether this match is first in the [`PlayOrder`].
    is_last_match: bool,
    /// The interrupted match that was the last-played one until this match was resumed. It gets that place back if this
    /// match is ended before any move is made.
    displaced: Option<MatchName>,
}

/// The settings that a journal records in addition to the table's events.
pub struct MatchSettings<'a> {
    pub teams: &'a Teams,
    pub programs: [Option<&'a StoredProgram>; 2],
    pub calibration: Option<&'a str>,
    pub room: Option<&'a str>,
    pub is_paused: bool,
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

/// Lines that have yet to be written, and the match as it will be stored afterwards.
struct Batch {
    stored: StoredMatch,
    lines: String,
    has_a_move: bool,
}

/// An annotation as it is written to the file. It has a time, as every line after the header does.
#[derive(Serialize)]
struct AnnotationLine<'a> {
    #[serde(flatten)]
    annotation: &'a Annotation,
    time: f64,
}

impl Journal {
    pub fn new(folders: &DataFolders, is_simulated: bool, header: Header) -> Result<Self, StorageError> {
        folders.of(is_simulated).make(FOLDER)?;
        Ok(Self::of(folders, is_simulated, StoredMatch::new(header)))
    }

    /// Locks and reads a stored match's journal, in order to resume the match.
    pub fn resume(folders: &DataFolders, is_simulated: bool, which: Resume) -> Result<Self, StorageError> {
        let folder = folders.of(is_simulated);
        let order = PlayOrder::read(folders)?;
        let name = match which {
            Resume::Latest => order
                .last(is_simulated)
                .ok_or_else(|| StorageError::NothingToResume(folder.path.clone()))?,
            Resume::Match(MatchName { number, .. }) => MatchName { is_simulated, number },
        };
        let path = path_of(folders, name)?;
        let lock = folder
            .lock_number(name.number)?
            .ok_or_else(|| StorageError::InUse(path.clone()))?;
        let stored = read(&*folder.storage, &path, drop)?;
        if stored.is_superseded {
            return Err(StorageError::Superseded(path));
        }
        Ok(Self {
            resumed: Some(ResumedFile {
                number: name.number,
                path,
                lock,
            }),
            resumed_number: Some(name.number),
            was_another_played: !is_simulated && !order.is_on_robots(name),
            ..Self::of(folders, is_simulated, stored)
        })
    }

    fn of(folders: &DataFolders, is_simulated: bool, stored: StoredMatch) -> Self {
        Self {
            folders: folders.clone(),
            is_simulated,
            stored,
            open: None,
            resumed: None,
            resumed_number: None,
            was_another_played: false,
            is_last_match: false,
            displaced: None,
        }
    }

    /// The match's name. `None` until a new match has a file.
    pub fn name(&self) -> Option<MatchName> {
        let number = self.open.as_ref().map(|open| open.number).or(self.resumed_number)?;
        Some(self.name_of(number))
    }

    pub fn stored(&self) -> &StoredMatch {
        &self.stored
    }

    /// Stores the settings that have changed, and then the events. A new score begins a new journal, dated `now`.
    ///
    /// Returns the events as they should be shown, with the current line-up's score in place of the robots' running
    /// score.
    pub fn append(
        &mut self,
        settings: &MatchSettings<'_>,
        events: Vec<TimedEvent>,
        now: jiff::Timestamp,
    ) -> Result<Vec<TimedEvent>, StorageError> {
        let changes = settings.changes_from(&self.stored);
        if events.is_empty() && (changes.is_empty() || self.open.is_none()) {
            return Ok(events);
        }
        let mut batch = Batch::after(&self.stored, changes);
        let mut shown = Vec::new();
        for mut timed in events {
            if batch.stored.needs_a_new_journal_for(&timed.event) {
                self.write(batch)?;
                self.begin_next_journal(settings, timed.event.is_a_reset(), now)?;
                batch = Batch::after(&self.stored, Vec::new());
                if !timed.event.is_a_reset() {
                    shown.push(TimedEvent {
                        event: Event::Score {
                            score: Score::default(),
                        },
                        time: timed.time,
                    });
                }
            }
            batch.stored.apply(&timed);
            batch.lines += &json_line(&timed);
            batch.has_a_move |= matches!(timed.event, Event::Move { .. });
            batch.stored.put_own_score_into(&mut timed.event);
            shown.push(timed);
        }
        self.write(batch)?;
        Ok(shown)
    }

    /// Transfers the score to the names in `teams`, for when the teams were only renamed.
    pub fn keep_score_for(&mut self, teams: &Teams) -> Result<(), StorageError> {
        self.write(Batch::after(
            &self.stored,
            vec![Annotation::Teams(teams.clone()), Annotation::Renamed],
        ))
    }

    /// Records that people have ended the match on purpose.
    pub fn end(&mut self) -> Result<(), StorageError> {
        if self.open.is_none() {
            return Ok(());
        }
        self.write(Batch::after(&self.stored, vec![Annotation::Ended]))?;
        // Resuming an older match without making a move must not hide the interrupted match, so restore that one as the
        // last match.
        self.displaced
            .take()
            .map_or(Ok(()), |displaced| self.make_last_match(displaced))
    }

    fn folder(&self) -> &DataFolder {
        self.folders.of(self.is_simulated)
    }

    fn name_of(&self, number: u32) -> MatchName {
        MatchName {
            is_simulated: self.is_simulated,
            number,
        }
    }

    fn begin_next_journal(
        &mut self,
        settings: &MatchSettings<'_>,
        is_a_reset: bool,
        now: jiff::Timestamp,
    ) -> Result<(), StorageError> {
        let header = self.stored.header.continued(now, &self.stored.state, is_a_reset);
        let empty = StoredMatch::new(header);
        let beginning = Batch::after(&empty, settings.changes_from(&empty));
        let mut next = create(self.folder(), &(json_line(&empty.header) + &beginning.lines))?;
        // The next journal must be completely on disk, and be recorded as the last match, before this journal is marked
        // as superseded.
        next.write("", !self.is_simulated)?;
        let mut order = PlayOrder::read(&self.folders)?;
        order.make_last(self.name_of(next.number));
        order.note_on_robots(self.name_of(next.number));
        order.save(&self.folders)?;
        self.write(Batch::after(&self.stored, vec![Annotation::Superseded]))?;
        *self = Self {
            open: Some(next),
            is_last_match: true,
            ..Self::of(&self.folders, self.is_simulated, beginning.stored)
        };
        Ok(())
    }

    fn write(&mut self, batch: Batch) -> Result<(), StorageError> {
        let mut open = match self.open.take() {
            Some(open) => open,
            None => self.open_file()?,
        };
        // Real robots' moves are on paper, so their journal is synced to disk to survive a power cut.
        let written = open.write(&batch.lines, !self.is_simulated);
        let name = self.name_of(open.number);
        self.open = Some(open);
        written?;
        if batch.has_a_move {
            self.displaced = None;
            // A host that plays a simulated match may have overwritten the play order with an older one, so a real
            // match checks the order at each move.
            if !self.is_last_match || !self.is_simulated {
                self.make_last_match(name)?;
                self.is_last_match = true;
            }
        }
        self.stored = batch.stored;
        Ok(())
    }

    fn make_last_match(&self, name: MatchName) -> Result<(), StorageError> {
        let mut order = PlayOrder::read(&self.folders)?;
        if order.matches.first() == Some(&name) {
            return Ok(());
        }
        order.make_last(name);
        order.save(&self.folders)
    }

    /// Creates or reopens the journal's file, and updates the play order. A new match replaces an interrupted one as
    /// the last match only at its first move.
    fn open_file(&mut self) -> Result<OpenFile, StorageError> {
        let mut order = PlayOrder::read(&self.folders)?;
        let interrupted = order
            .interrupted_match(&self.folders, self.is_simulated)
            .map(|(name, _)| name);
        let is_new = self.resumed.is_none();
        let open = match self.resumed.take() {
            Some(resumed) => self.reopen(resumed)?,
            None => create(self.folder(), &json_line(&self.stored.header))?,
        };
        let name = self.name_of(open.number);
        order.make_last(name);
        order.note_on_robots(name);
        match interrupted.filter(|interrupted| *interrupted != name) {
            Some(interrupted) if is_new => order.make_last(interrupted),
            displaced => {
                self.displaced = displaced;
                self.is_last_match = true;
            }
        }
        order.save(&self.folders)?;
        Ok(open)
    }

    fn reopen(&self, ResumedFile { number, path, lock }: ResumedFile) -> Result<OpenFile, StorageError> {
        let opened = self
            .folder()
            .storage
            .write(&path, WriteMode::AppendAfter(self.stored.length));
        let mut open = OpenFile {
            number,
            file: opened.map_err(failed_to(FileAction::Write, &path))?,
            path,
            _lock: lock,
        };
        open.write("\n", false)?;
        Ok(open)
    }
}

impl MatchSettings<'_> {
    fn changes_from(&self, stored: &StoredMatch) -> Vec<Annotation> {
        let mut changes = Vec::new();
        if *self.teams != stored.teams {
            changes.push(Annotation::Teams(self.teams.clone()));
        }
        for (mark, program) in Mark::BOTH.into_iter().zip(self.programs) {
            if let Some(program) = program.filter(|_| program != stored.programs[mark as usize].as_ref()) {
                changes.push(Annotation::Program {
                    mark,
                    program: program.clone(),
                });
            }
        }
        if self.calibration != stored.header.calibration.as_deref() {
            changes.push(Annotation::Calibration {
                name: self.calibration.map(str::to_owned),
            });
        }
        if let Some(address) = self.room.filter(|_| self.room != stored.room.as_deref()) {
            changes.push(Annotation::Room {
                address: address.to_owned(),
            });
        }
        if self.is_paused != stored.is_paused {
            changes.push(Annotation::Pause { paused: self.is_paused });
        }
        changes
    }
}

impl Batch {
    fn after(stored: &StoredMatch, annotations: Vec<Annotation>) -> Self {
        let mut batch = Self {
            stored: stored.clone(),
            lines: String::new(),
            has_a_move: false,
        };
        for annotation in annotations {
            batch.lines += &json_line(&AnnotationLine {
                annotation: &annotation,
                time: stored.seconds,
            });
            batch.stored.annotate(annotation);
        }
        batch
    }
}

impl OpenFile {
    fn write(&mut self, lines: &str, waits_for_the_disk: bool) -> Result<(), StorageError> {
        let mut written = self.file.write_all(lines.as_bytes());
        if waits_for_the_disk {
            written = written.and_then(|()| self.file.sync());
        }
        written.map_err(failed_to(FileAction::Write, &self.path))
    }
}

/// Creates and locks a journal file with the next free number, and writes `beginning` to it.
pub(super) fn create(folder: &DataFolder, beginning: &str) -> Result<OpenFile, StorageError> {
    folder.make(FOLDER)?;
    let mut number = list(folder)?.last().map_or(0, |(number, _)| *number);
    loop {
        number += 1;
        let path = folder.numbered_path(FOLDER, number, EXTENSION);
        let Some(lock) = folder.lock_number(number)? else {
            continue;
        };
        let mut file = match folder.storage.write(&path, WriteMode::CreateNew) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => continue,
            created => created.map_err(failed_to(FileAction::Create, &path))?,
        };
        if let Err(error) = file.write_all(beginning.as_bytes()) {
            // Try to remove the file. Without its header it is useless, and it would hide the previous match.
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
