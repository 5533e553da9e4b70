//! The workshop's files: the list of classes, and each class's teams and tournaments. `docs/reference/files.md`
//! describes them.

mod records;

use std::path::{Path, PathBuf};

use records::TeamOfFormat1;
pub use records::{
    ClassEntry, ClassId, ClassList, StoredHandIn, StoredTeam, StoredTournament, StudioStep, TeamId, TournamentEntry,
    WholeClass, Work,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{DataFolder, FileAction, Lock, StorageError, Versioned, failed_to, json_file};

pub const FORMAT: u32 = 2;
/// The class whose files lie directly in the workshop's folder. Format 1 had only this class.
pub const FIRST_CLASS: ClassId = 1;
const CLASS_LIST: &str = "class.json";
const TEAMS: &str = "teams";
const TOURNAMENTS: &str = "tournaments";
const FIRST_TOURNAMENT: &str = "tournament.json";
const MAX_MEBIBYTES: u64 = 16;

/// The workshop's folder.
#[derive(Clone)]
pub struct WorkshopFiles(DataFolder);

/// The folder of one class.
#[derive(Clone)]
pub struct ClassFiles(DataFolder);

impl WorkshopFiles {
    pub fn new(data_folder: &DataFolder) -> Self {
        Self(data_folder.subfolder("workshop"))
    }

    /// Locks the workshop's folder against other hosts. Those hosts may still play simulated matches.
    pub fn lock(&self) -> Result<Lock, StorageError> {
        self.0.lock()
    }

    pub fn has_classes(&self) -> bool {
        self.0.storage.info(&self.list_path()).is_ok()
    }

    pub fn class_list(&self) -> Result<ClassList, StorageError> {
        let path = self.list_path();
        make_private(&self.0, &path);
        if read::<Versioned>(&self.0, &path)?.format == 1 {
            return read(&self.0, &path).map(ClassList::from_format_1);
        }
        read(&self.0, &path)
    }

    /// Stores the list of classes. A list without classes is deleted, and the teacher's key with it.
    pub fn save_class_list(&self, list: &ClassList) -> Result<(), StorageError> {
        if list.classes.is_empty() {
            return remove(&self.0, &self.list_path());
        }
        write(&self.0, "", &self.list_path(), list)
    }

    pub fn class(&self, id: ClassId) -> ClassFiles {
        ClassFiles(match id {
            FIRST_CLASS => self.0.clone(),
            _ => self.0.subfolder("classes").subfolder(&format!("{id:04}")),
        })
    }

    /// Reads a team of the current class. `None` if there is no such team, or if a file cannot be read.
    pub fn current_team(&self, id: TeamId) -> Option<StoredTeam> {
        self.class(self.class_list().ok()?.current?).team(id).ok()
    }

    fn list_path(&self) -> PathBuf {
        self.0.path.join(CLASS_LIST)
    }
}

impl ClassFiles {
    /// The ids of all the teams' files. Unreadable files are included, so that no new team overwrites one.
    pub fn team_ids(&self) -> Result<Vec<TeamId>, StorageError> {
        self.numbers_in(TEAMS)
    }

    pub fn team(&self, id: TeamId) -> Result<StoredTeam, StorageError> {
        let path = self.team_path(id);
        make_private(&self.0, &path);
        if read::<Versioned>(&self.0, &path)?.format == 1 {
            return read::<TeamOfFormat1>(&self.0, &path).map(StoredTeam::from);
        }
        read(&self.0, &path)
    }

    pub fn save_team(&self, id: TeamId, team: &StoredTeam) -> Result<(), StorageError> {
        write(&self.0, TEAMS, &self.team_path(id), team)
    }

    pub fn remove_team(&self, id: TeamId) -> Result<(), StorageError> {
        remove(&self.0, &self.team_path(id))
    }

    /// The numbers of the stored tournaments, from the oldest to the newest.
    pub fn tournament_numbers(&self) -> Result<Vec<u32>, StorageError> {
        let first = self.0.storage.info(&self.tournament_path(1)).ok().map(|_| 1);
        Ok(first.into_iter().chain(self.numbers_in(TOURNAMENTS)?).collect())
    }

    pub fn tournament(&self, number: u32) -> Result<StoredTournament, StorageError> {
        read(&self.0, &self.tournament_path(number))
    }

    pub fn save_tournament(&self, number: u32, tournament: &StoredTournament) -> Result<(), StorageError> {
        write(&self.0, TOURNAMENTS, &self.tournament_path(number), tournament)
    }

    pub fn is_empty(&self) -> Result<bool, StorageError> {
        Ok(self.team_ids()?.is_empty() && self.tournament_numbers()?.is_empty())
    }

    pub fn read_whole(&self) -> Result<WholeClass, StorageError> {
        let teams = self.team_ids()?.into_iter().map(|id| Ok((id, self.team(id)?)));
        let tournaments = self.tournament_numbers()?.into_iter();
        Ok(WholeClass {
            teams: teams.collect::<Result<_, StorageError>>()?,
            tournaments: tournaments
                .map(|number| self.tournament(number))
                .collect::<Result<_, _>>()?,
        })
    }

    pub fn save_whole(&self, class: &WholeClass) -> Result<(), StorageError> {
        for (id, team) in &class.teams {
            self.save_team(*id, team)?;
        }
        (1..)
            .zip(&class.tournaments)
            .try_for_each(|(number, tournament)| self.save_tournament(number, tournament))
    }

    /// Deletes the class's teams and tournaments.
    pub fn erase(&self) -> Result<(), StorageError> {
        remove(&self.0, &self.tournament_path(1))?;
        // A crash during a write may also have left a temporary `.new` file.
        for (folder, extension) in [
            (TOURNAMENTS, "json"),
            (TOURNAMENTS, "new"),
            (TEAMS, "json"),
            (TEAMS, "new"),
        ] {
            for path in self.0.list(folder, extension)? {
                remove(&self.0, &path)?;
            }
        }
        Ok(())
    }

    fn numbers_in(&self, subfolder: &str) -> Result<Vec<u32>, StorageError> {
        let files = self.0.numbered_files(subfolder, "json")?;
        Ok(files.into_iter().map(|(number, _)| number).collect())
    }

    fn team_path(&self, id: TeamId) -> PathBuf {
        self.0.numbered_path(TEAMS, id, "json")
    }

    fn tournament_path(&self, number: u32) -> PathBuf {
        match number {
            1 => self.0.path.join(FIRST_TOURNAMENT),
            _ => self.0.numbered_path(TOURNAMENTS, number, "json"),
        }
    }
}

/// Makes a file with a key or a token unreadable for the computer's other users, whoever has written or copied it.
fn make_private(folder: &DataFolder, path: &Path) {
    // A failure is only logged, since some file systems, such as a USB stick's, have no permissions.
    if let Err(error) = folder.storage.make_private(path) {
        tracing::debug!("cannot make {} private: {error}", path.display());
    }
}

fn read<T: DeserializeOwned>(folder: &DataFolder, path: &Path) -> Result<T, StorageError> {
    json_file::read(&*folder.storage, path, FORMAT, MAX_MEBIBYTES)
}

fn write(folder: &DataFolder, subfolder: &str, path: &Path, contents: &impl Serialize) -> Result<(), StorageError> {
    folder.make(subfolder)?;
    let text = json_file::to_text(FORMAT, contents);
    let written = folder.storage.replace_privately(path, text.as_bytes());
    written.map_err(failed_to(FileAction::Write, path))
}

fn remove(folder: &DataFolder, path: &Path) -> Result<(), StorageError> {
    if folder.storage.info(path).is_err() {
        return Ok(());
    }
    folder.storage.remove(path).map_err(failed_to(FileAction::Write, path))
}
