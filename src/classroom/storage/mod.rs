//! The files that Morpion stores, such as journals, calibrations and traffic recordings, and their formats.
//!
//! Nothing here touches a disk. The bytes go through a [`Storage`], which the platform supplies.

pub mod calibrations;
pub mod csv_export;
pub mod custom_robot_programs;
mod data_folder;
pub mod in_memory;
pub mod journal;
pub mod json_file;
pub mod lab_games;
pub mod recent_traffic;
pub mod recording;
pub mod recording_playback;
pub mod room_permission;
pub mod workshop;

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use data_folder::{DataFolder, DataFolders};
use serde::{Deserialize, Serialize};

use crate::message::decode;
use crate::message::{Text, text};

/// A file system, which may be on a disk or in memory.
pub trait Storage: Send + Sync {
    /// Creates a folder, and any missing parent folders.
    fn make_folder(&self, folder: &Path) -> io::Result<()>;
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;
    fn info(&self, path: &Path) -> io::Result<FileInfo>;
    fn read(&self, path: &Path) -> io::Result<Box<dyn Read>>;
    fn write(&self, path: &Path, mode: WriteMode) -> io::Result<Box<dyn FileWriter>>;
    /// Replaces a file's contents atomically: if the write fails, the old contents stay intact.
    fn replace(&self, path: &Path, contents: &[u8]) -> io::Result<()>;
    fn remove(&self, path: &Path) -> io::Result<()>;
    /// Takes the exclusive lock at `path`. Returns `None` if somebody else holds the lock.
    fn lock(&self, path: &Path) -> io::Result<Option<Lock>>;

    /// Like [`Self::replace`], for a file with a secret, which the computer's other users must never be able to read.
    fn replace_privately(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        self.replace(path, contents)
    }

    /// Keeps the computer's other users from reading a file that is already there.
    fn make_private(&self, _path: &Path) -> io::Result<()> {
        Ok(())
    }

    /// The maximum total size, in bytes, of a data folder's recent traffic recordings.
    fn room_for_traffic(&self) -> u64 {
        64 << 20
    }
}

#[derive(Clone, Copy, Debug)]
pub struct FileInfo {
    pub bytes: u64,
    /// The time of the file's last write, measured from an arbitrary fixed epoch.
    pub modified: Duration,
}

#[derive(Clone, Copy, Debug)]
pub enum WriteMode {
    /// Creates the file, and fails if it already exists.
    CreateNew,
    Overwrite,
    /// Truncates the file to this many bytes, and appends after them.
    AppendAfter(u64),
}

pub trait FileWriter: Write + Send {
    /// Flushes the written data to disk, so that it would survive a power cut.
    fn sync(&mut self) -> io::Result<()>;
}

/// A guard for a file lock. Dropping it releases the lock.
pub type Lock = Box<dyn Send>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileAction {
    Create,
    Read,
    Write,
}

#[derive(Debug)]
pub enum StorageError {
    Io {
        action: FileAction,
        path: PathBuf,
        error: io::Error,
    },
    Unreadable {
        path: PathBuf,
        cause: Text,
    },
    /// The file has a format version, `found`, that only a later version of Morpion can read.
    Newer {
        path: PathBuf,
        found: u32,
    },
    /// Another host holds the lock of this data folder, or of this journal.
    InUse(PathBuf),
    /// This match or lab game cannot be deleted or taken up, because a host is playing it.
    BeingPlayed,
    /// A file that was to be loaded is neither a match nor a calibration.
    OtherKind(PathBuf),
    NoFolder,
    NoSuchCalibration {
        name: String,
        known: Vec<String>,
    },
    BadName,
    NothingToResume(PathBuf),
    NoSuchMatch(String),
    /// This journal cannot be resumed, because a new score began and the match continued in another journal.
    Superseded(PathBuf),
}

impl StorageError {
    pub fn too_large(path: &Path, mebibytes: u64) -> Self {
        let cause = text!("file.too_large", mebibytes);
        Self::Unreadable {
            path: path.to_owned(),
            cause,
        }
    }
}

/// The format version, which is the one field that every stored file has.
#[derive(Deserialize)]
struct Versioned {
    format: u32,
}

impl Versioned {
    /// Refuses a file in a later format than `newest`, which is the latest that this Morpion can read.
    fn check(&self, newest: u32, path: &Path) -> Result<(), StorageError> {
        if self.format > newest {
            return Err(StorageError::Newer {
                path: path.to_owned(),
                found: self.format,
            });
        }
        Ok(())
    }
}

/// Turns an I/O error into one that says what was being done to which file.
pub fn failed_to(action: FileAction, path: &Path) -> impl FnOnce(io::Error) -> StorageError + use<> {
    let path = path.to_owned();
    move |error| StorageError::Io { action, path, error }
}

/// The first `limit` bytes of a file, or all of a shorter one.
pub fn read_at_most(storage: &dyn Storage, path: &Path, limit: u64) -> Result<Vec<u8>, StorageError> {
    let mut bytes = Vec::new();
    let read = storage
        .read(path)
        .and_then(|file| file.take(limit).read_to_end(&mut bytes));
    read.map_err(failed_to(FileAction::Read, path))?;
    Ok(bytes)
}

/// Reads a text file of at most `mebibytes`. The file may be UTF-8, or UTF-16 with a byte order mark, as editors save
/// it.
pub fn read_text(storage: &dyn Storage, path: &Path, mebibytes: u64) -> Result<String, StorageError> {
    let limit = mebibytes << 20;
    let bytes = read_at_most(storage, path, limit + 1)?;
    if bytes.len() as u64 > limit {
        return Err(StorageError::too_large(path, mebibytes));
    }
    Ok(decode(&bytes))
}

pub fn json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("its keys are all text") + "\n"
}
