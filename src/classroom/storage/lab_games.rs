//! Storage for the lab's games, with one file for each game. `docs/reference/files.md` describes the files.

use std::io::ErrorKind;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{DataFolder, FileAction, Lock, StorageError, WriteMode, failed_to, json_file};
use crate::message::Text;

const FORMAT: u32 = 1;
const FOLDER: &str = "lab";
const MAX_MEBIBYTES: u64 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredLabGame {
    pub game: String,
    pub began: String,
    pub players: Vec<String>,
    /// The game's moves. Each is the seat that moved, or `None` for a chance move, and the move's name.
    pub moves: Vec<(Option<usize>, String)>,
    pub forfeit: Option<(usize, Text)>,
    /// Whether the other seat failed as well, so that nobody won by the forfeit.
    #[serde(default)]
    pub is_void: bool,
    /// Whether the game is still in progress: nobody has finished it, closed it or begun another game.
    pub is_open: bool,
}

pub struct LabGames<'a>(pub &'a DataFolder);

impl LabGames<'_> {
    /// The numbers of the stored games, oldest first.
    pub fn numbers(&self) -> Result<Vec<u32>, StorageError> {
        Ok(self
            .0
            .numbered_files(FOLDER, "json")?
            .into_iter()
            .map(|(number, _)| number)
            .collect())
    }

    pub fn read(&self, number: u32) -> Result<StoredLabGame, StorageError> {
        json_file::read(&*self.0.storage, &self.path(number), FORMAT, MAX_MEBIBYTES)
    }

    /// Reserves the next game number by creating an empty file, so that no other host takes the same number.
    pub fn reserve_number(&self) -> Result<u32, StorageError> {
        self.0.make(FOLDER)?;
        let mut number = self.numbers()?.last().copied().unwrap_or(0);
        loop {
            number = number.wrapping_add(1);
            let path = self.path(number);
            match self.0.storage.write(&path, WriteMode::CreateNew) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                made => return made.map(|_| number).map_err(failed_to(FileAction::Create, &path)),
            }
        }
    }

    pub fn save(&self, number: u32, game: &StoredLabGame) -> Result<(), StorageError> {
        json_file::save(&*self.0.storage, &self.path(number), FORMAT, game)
    }

    pub fn delete(&self, number: u32) -> Result<(), StorageError> {
        let path = self.path(number);
        self.0
            .storage
            .remove(&path)
            .map_err(failed_to(FileAction::Write, &path))
    }

    /// Locks a game, so that no other host plays or deletes it meanwhile.
    pub fn lock(&self, number: u32) -> Result<Lock, StorageError> {
        let lock = self.0.subfolder(FOLDER).lock_number(number)?;
        lock.ok_or(StorageError::BeingPlayed)
    }

    pub fn path(&self, number: u32) -> PathBuf {
        self.0.numbered_path(FOLDER, number, "json")
    }
}
