//! What Morpion keeps: journals, calibrations and traffic, and their formats.
//!
//! Nothing here touches a disk. The bytes go through a [`Storage`], which the platform supplies.

pub mod calibrations;
pub mod csv_export;
pub mod custom_robot_programs;
mod data_folder;
pub mod in_memory;
pub mod journal;
mod json_file;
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

use crate::message::{Text, text};

/// Files in folders, wherever they are kept.
pub trait Storage: Send + Sync {
    /// With any folders above it.
    fn make_folder(&self, folder: &Path) -> io::Result<()>;
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;
    fn info(&self, path: &Path) -> io::Result<FileInfo>;
    fn read(&self, path: &Path) -> io::Result<Box<dyn Read>>;
    fn write(&self, path: &Path, mode: WriteMode) -> io::Result<Box<dyn FileWriter>>;
    /// The old contents stay whole if it fails.
    fn replace(&self, path: &Path, contents: &[u8]) -> io::Result<()>;
    fn remove(&self, path: &Path) -> io::Result<()>;
    /// `None` while somebody else holds the lock.
    fn lock(&self, path: &Path) -> io::Result<Option<Lock>>;

    /// Like [`Self::replace`], for a file with a secret, which the computer's other users must never be able to read.
    fn replace_privately(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        self.replace(path, contents)
    }

    /// Keeps the computer's other users from reading a file that is already there.
    fn make_private(&self, _path: &Path) -> io::Result<()> {
        Ok(())
    }

    /// The bytes that a data folder's recent traffic may take.
    fn room_for_traffic(&self) -> u64 {
        64 << 20
    }
}

#[derive(Clone, Copy, Debug)]
pub struct FileInfo {
    pub bytes: u64,
    /// When it was last written, from any fixed moment.
    pub modified: Duration,
}

#[derive(Clone, Copy, Debug)]
pub enum WriteMode {
    /// It fails if the file exists.
    CreateNew,
    Overwrite,
    /// Keeps so many bytes of the file, and writes after them.
    AppendAfter(u64),
}

pub trait FileWriter: Write + Send {
    /// Waits until what was written would outlast a power cut.
    fn sync(&mut self) -> io::Result<()>;
}

/// It is held until it is dropped.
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
    /// Its format is a later Morpion's.
    Newer {
        path: PathBuf,
        found: u32,
    },
    /// Another host holds the lock of this data folder, or of this journal.
    InUse(PathBuf),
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
    /// This journal ends where a new score began, and its match goes on in another.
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

/// The one field that every format has.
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

/// Reads a text file of at most `mebibytes`, as any editor saves it.
pub fn read_text(storage: &dyn Storage, path: &Path, mebibytes: u64) -> Result<String, StorageError> {
    let limit = mebibytes << 20;
    let bytes = read_at_most(storage, path, limit + 1)?;
    if bytes.len() as u64 > limit {
        return Err(StorageError::too_large(path, mebibytes));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

pub fn json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("its keys are all text") + "\n"
}
