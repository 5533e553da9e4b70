//! The data folder: its subfolders and its lock.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{FileAction, Lock, Storage, StorageError, failed_to};

#[derive(Clone)]
pub struct DataFolder {
    pub storage: Arc<dyn Storage>,
    pub path: PathBuf,
}

/// The two data folders, which keep the files of simulated robots apart from those of real robots.
#[derive(Clone)]
pub struct DataFolders {
    pub real: DataFolder,
    pub simulated: DataFolder,
}

impl DataFolders {
    pub fn new(storage: Arc<dyn Storage>, path: PathBuf) -> Self {
        let real = DataFolder { storage, path };
        Self {
            simulated: real.subfolder("simulated"),
            real,
        }
    }

    pub fn of(&self, is_simulated: bool) -> &DataFolder {
        if is_simulated { &self.simulated } else { &self.real }
    }
}

impl DataFolder {
    /// Makes sure that a subfolder exists, and returns its path.
    pub fn make(&self, name: &str) -> Result<PathBuf, StorageError> {
        let folder = self.path.join(name);
        self.storage
            .make_folder(&folder)
            .map_err(failed_to(FileAction::Create, &folder))?;
        Ok(folder)
    }

    /// The files in a subfolder that end in `extension`, sorted by name.
    pub fn list(&self, name: &str, extension: &str) -> Result<Vec<PathBuf>, StorageError> {
        let folder = self.path.join(name);
        let mut paths = match self.storage.list(&folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            listed => listed.map_err(failed_to(FileAction::Read, &folder))?,
        };
        // Hidden files belong to other programs. For example, macOS puts a `._` file beside each file on a USB stick or
        // a network share.
        let is_hidden = |path: &Path| {
            path.file_name()
                .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
        };
        paths.retain(|path| path.extension().is_some_and(|found| found == extension) && !is_hidden(path));
        paths.sort();
        Ok(paths)
    }

    /// The files in a subfolder whose names are numbers, in the order of those numbers.
    pub fn numbered_files(&self, name: &str, extension: &str) -> Result<Vec<(u32, PathBuf)>, StorageError> {
        let with_number = |path: PathBuf| Some((path.file_stem()?.to_str()?.parse().ok()?, path));
        let mut files: Vec<_> = self
            .list(name, extension)?
            .into_iter()
            .filter_map(with_number)
            .collect();
        files.sort();
        Ok(files)
    }

    /// The path of a numbered file in a subfolder, such as `matches/0003.jsonl`.
    pub fn numbered_path(&self, name: &str, number: u32, extension: &str) -> PathBuf {
        self.path.join(name).join(format!("{number:04}.{extension}"))
    }

    /// A subfolder as a data folder of its own, which has its own lock.
    pub fn subfolder(&self, name: &str) -> Self {
        Self {
            storage: self.storage.clone(),
            path: self.path.join(name),
        }
    }

    /// Locks a numbered match or game, or returns `None` if another host holds the lock. The lock is on a separate file,
    /// since Windows lets nobody read a locked file.
    pub fn lock_number(&self, number: u32) -> Result<Option<Lock>, StorageError> {
        let path = self.make("locks")?.join(format!("{number:04}"));
        self.storage.lock(&path).map_err(failed_to(FileAction::Create, &path))
    }

    /// Locks the folder, so that no other host can use it until the returned lock is dropped.
    pub fn lock(&self) -> Result<Lock, StorageError> {
        let path = self.make("")?.join("lock");
        let lock = self.storage.lock(&path).map_err(failed_to(FileAction::Create, &path))?;
        lock.ok_or_else(|| StorageError::InUse(self.path.clone()))
    }
}
