//! The workshop's files: the class, one for each team, and the last tournament. `docs/reference/files.md` describes them.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{DataFolder, FileAction, Lock, StorageError, failed_to, json_file};
use crate::games::contests::tournament::TournamentGame;
use crate::games::players::hand_in::HandIn;
use crate::games::players::rule_cards::{Card, CardProgram};
use crate::games::players::team_mark::TeamMark;
use crate::message::Language;

const FORMAT: u32 = 1;
const FOLDER: &str = "workshop";
const TEAMS: &str = "workshop/teams";
const CLASS: &str = "class.json";
const TOURNAMENT: &str = "tournament.json";
const MAX_MEBIBYTES: u64 = 16;

pub type TeamId = u32;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredClass {
    /// The secret key that identifies the teacher.
    pub key: String,
    pub takes_hand_ins: bool,
    /// The URL at which the teams have the page open.
    pub room: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredTeam {
    pub name: String,
    /// The secret token that gives a device access to this team.
    pub token: String,
    pub work: Work,
    /// How many grading steps the team's work passed when it was last graded.
    pub steps: usize,
    pub hand_in: Option<HandIn>,
    /// How many grading steps the hand-in passes. `None` until the hand-in is graded.
    pub hand_in_steps: Option<usize>,
}

/// A team's work in progress on its player. The rule cards and the code are both kept, so switching between them loses
/// nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Work {
    pub cards: Vec<Card>,
    pub code: String,
    pub uses_code: bool,
    pub mark: Option<TeamMark>,
    /// The language of the comments in the code that is generated from the rule cards.
    pub language: Language,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredTournament {
    /// The teams in the tournament. Each game refers to its players by their indexes in this list.
    pub teams: Vec<TeamId>,
    pub games: Vec<TournamentGame>,
}

#[derive(Clone)]
pub struct WorkshopFiles(pub DataFolder);

impl Work {
    pub fn card_program(&self) -> Option<CardProgram> {
        (!self.uses_code).then(|| CardProgram::new(&self.cards, self.language))
    }

    pub fn to_hand_in(&self) -> HandIn {
        HandIn {
            source: self
                .card_program()
                .map_or_else(|| self.code.clone(), |program| program.source),
            cards: (!self.uses_code).then(|| self.cards.clone()),
            mark: self.mark.clone(),
        }
    }
}

impl WorkshopFiles {
    /// Locks the workshop's folder against other hosts. Those hosts may still play simulated matches.
    pub fn lock(&self) -> Result<Lock, StorageError> {
        self.0.subfolder(FOLDER).lock()
    }

    pub fn has_class(&self) -> bool {
        self.0.storage.info(&self.path(CLASS)).is_ok()
    }

    /// Makes the files with the teacher's key and these teams' tokens unreadable for the computer's other users,
    /// whoever has written or copied the files.
    pub fn make_private(&self, teams: &[TeamId]) {
        for path in teams.iter().map(|id| self.team_path(*id)).chain([self.path(CLASS)]) {
            // A failure is only logged, since some file systems, such as a USB stick's, have no permissions.
            if let Err(error) = self.0.storage.make_private(&path) {
                tracing::debug!("cannot make {} private: {error}", path.display());
            }
        }
    }

    pub fn class(&self) -> Result<StoredClass, StorageError> {
        self.read(&self.path(CLASS))
    }

    pub fn save_class(&self, class: &StoredClass) -> Result<(), StorageError> {
        self.write(&self.path(CLASS), class)
    }

    /// The ids of all the teams' files. Unreadable files are included, so that no new team overwrites one.
    pub fn team_ids(&self) -> Result<Vec<TeamId>, StorageError> {
        Ok(self
            .0
            .numbered_files(TEAMS, "json")?
            .into_iter()
            .map(|(id, _)| id)
            .collect())
    }

    pub fn team(&self, id: TeamId) -> Result<StoredTeam, StorageError> {
        self.read(&self.team_path(id))
    }

    pub fn save_team(&self, id: TeamId, team: &StoredTeam) -> Result<(), StorageError> {
        self.write(&self.team_path(id), team)
    }

    pub fn remove_team(&self, id: TeamId) -> Result<(), StorageError> {
        self.remove(&self.team_path(id))
    }

    pub fn tournament(&self) -> Result<Option<StoredTournament>, StorageError> {
        let path = self.path(TOURNAMENT);
        self.0.storage.info(&path).ok().map(|_| self.read(&path)).transpose()
    }

    pub fn save_tournament(&self, tournament: &StoredTournament) -> Result<(), StorageError> {
        self.write(&self.path(TOURNAMENT), tournament)
    }

    pub fn remove_tournament(&self) -> Result<(), StorageError> {
        self.remove(&self.path(TOURNAMENT))
    }

    /// Deletes all the workshop's files. The class's file is deleted last, so that an interrupted erasure can be
    /// requested again.
    pub fn erase(&self) -> Result<(), StorageError> {
        self.remove_tournament()?;
        // A crash during a write may also have left a team's temporary `.new` file.
        for path in [self.0.list(TEAMS, "json")?, self.0.list(TEAMS, "new")?].concat() {
            self.remove(&path)?;
        }
        self.remove(&self.path(CLASS))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path.join(FOLDER).join(name)
    }

    fn team_path(&self, id: TeamId) -> PathBuf {
        self.0.numbered_path(TEAMS, id, "json")
    }

    fn read<T: DeserializeOwned>(&self, path: &Path) -> Result<T, StorageError> {
        json_file::read(&*self.0.storage, path, FORMAT, MAX_MEBIBYTES)
    }

    fn write(&self, path: &Path, contents: &impl Serialize) -> Result<(), StorageError> {
        self.0.make(TEAMS)?;
        let text = json_file::to_text(FORMAT, contents);
        self.0
            .storage
            .replace_privately(path, text.as_bytes())
            .map_err(failed_to(FileAction::Write, path))
    }

    fn remove(&self, path: &Path) -> Result<(), StorageError> {
        if self.0.storage.info(path).is_err() {
            return Ok(());
        }
        self.0.storage.remove(path).map_err(failed_to(FileAction::Write, path))
    }
}
