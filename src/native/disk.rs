//! The [`Storage`] implementation for the computer's own file system, and the location of the user's data folder.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use super::atomic_file::AtomicFile;
use crate::classroom::storage::{self, DataFolders, FileInfo, FileWriter, Lock, Storage, StorageError, WriteMode};

const HEAD_BYTES: u64 = 1024;

pub struct Disk;

/// Morpion's data folders, under `chosen` if it is given, and otherwise in the system's standard place for application
/// data.
pub fn data_folders(chosen: Option<&Path>) -> Result<DataFolders, StorageError> {
    let usual = || directories::ProjectDirs::from("", "", "morpion").map(|folders| folders.data_dir().to_owned());
    let path = chosen
        .map(Path::to_owned)
        .or_else(usual)
        .ok_or(StorageError::NoFolder)?;
    Ok(DataFolders::new(Arc::new(Disk), path))
}

/// Reads the first kibibyte of a file as text, which is enough to detect the kind of file.
pub fn read_head(path: &Path) -> Result<String, StorageError> {
    Ok(String::from_utf8_lossy(&storage::read_at_most(&Disk, path, HEAD_BYTES)?).into_owned())
}

impl Storage for Disk {
    fn make_folder(&self, folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
    }

    fn info(&self, path: &Path) -> io::Result<FileInfo> {
        let metadata = path.metadata()?;
        let modified = metadata.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
        Ok(FileInfo {
            bytes: metadata.len(),
            modified,
        })
    }

    fn read(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(super::input_files::open(path)?))
    }

    fn write(&self, path: &Path, mode: WriteMode) -> io::Result<Box<dyn FileWriter>> {
        let file = match mode {
            WriteMode::CreateNew => File::create_new(path)?,
            WriteMode::Overwrite => File::create(path)?,
            WriteMode::AppendAfter(length) => {
                let mut file = File::options().write(true).open(path)?;
                file.set_len(length)?;
                file.seek(SeekFrom::End(0))?;
                file
            }
        };
        Ok(Box::new(file))
    }

    fn replace(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        write_and_commit(atomic_file_beside(path)?, path, contents)
    }

    fn replace_privately(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        let file = atomic_file_beside(path)?;
        // This fails on a file system that has no permissions, such as a memory stick's.
        let _ = self.make_private(file.path());
        write_and_commit(file, path, contents)
    }

    #[cfg(unix)]
    fn make_private(&self, path: &Path) -> io::Result<()> {
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600))
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path)
    }

    /// Takes an exclusive lock on the file, or returns `None` if the lock is already held. The operating system
    /// releases the lock if the host is killed.
    fn lock(&self, path: &Path) -> io::Result<Option<Lock>> {
        let file = File::create(path)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Box::new(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }
}

fn atomic_file_beside(path: &Path) -> io::Result<AtomicFile> {
    AtomicFile::create_in(path.parent().unwrap_or(Path::new(".")))
}

fn write_and_commit(file: AtomicFile, path: &Path, contents: &[u8]) -> io::Result<()> {
    fs::write(file.path(), contents)?;
    file.sync()?;
    file.commit(path)
}

impl FileWriter for File {
    fn sync(&mut self) -> io::Result<()> {
        self.sync_data()
    }
}
