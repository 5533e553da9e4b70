//! Files that last only as long as the program, for lessons on the virtual clock.

use std::collections::BTreeMap;
use std::io::{self, Cursor, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use super::{FileInfo, FileWriter, Lock, Storage, WriteMode};

#[derive(Clone, Default)]
pub struct MemoryStorage(Arc<Mutex<Files>>);

#[derive(Default)]
struct Files {
    /// Each file's bytes, and which write was its last.
    contents: BTreeMap<PathBuf, (Vec<u8>, u64)>,
    writes: u64,
    locks: BTreeMap<PathBuf, Weak<()>>,
}

struct Writer {
    storage: MemoryStorage,
    path: PathBuf,
}

impl Files {
    /// The bytes of a file that is about to change. It is created if need be.
    fn edit(&mut self, path: &Path) -> &mut Vec<u8> {
        self.writes += 1;
        let (bytes, last_write) = self.contents.entry(path.to_owned()).or_default();
        *last_write = self.writes;
        bytes
    }
}

impl MemoryStorage {
    fn files(&self) -> MutexGuard<'_, Files> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Storage for MemoryStorage {
    fn make_folder(&self, _: &Path) -> io::Result<()> {
        Ok(())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        Ok(self
            .files()
            .contents
            .keys()
            .filter(|path| path.parent() == Some(folder))
            .cloned()
            .collect())
    }

    fn info(&self, path: &Path) -> io::Result<FileInfo> {
        let files = self.files();
        let (bytes, last_write) = files.contents.get(path).ok_or(ErrorKind::NotFound)?;
        Ok(FileInfo {
            bytes: bytes.len() as u64,
            modified: Duration::from_nanos(*last_write),
        })
    }

    fn read(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        let (bytes, _) = self.files().contents.get(path).cloned().ok_or(ErrorKind::NotFound)?;
        Ok(Box::new(Cursor::new(bytes)))
    }

    fn write(&self, path: &Path, mode: WriteMode) -> io::Result<Box<dyn FileWriter>> {
        let mut files = self.files();
        let kept = match mode {
            WriteMode::CreateNew if files.contents.contains_key(path) => return Err(ErrorKind::AlreadyExists.into()),
            WriteMode::CreateNew | WriteMode::Overwrite => 0,
            WriteMode::AppendAfter(length) => length as usize,
        };
        files.edit(path).truncate(kept);
        Ok(Box::new(Writer {
            storage: self.clone(),
            path: path.to_owned(),
        }))
    }

    fn replace(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        contents.clone_into(self.files().edit(path));
        Ok(())
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        self.files().contents.remove(path).ok_or(ErrorKind::NotFound)?;
        Ok(())
    }

    fn lock(&self, path: &Path) -> io::Result<Option<Lock>> {
        let mut files = self.files();
        let holder = files.locks.entry(path.to_owned()).or_default();
        if holder.strong_count() > 0 {
            return Ok(None);
        }
        let lock = Arc::new(());
        *holder = Arc::downgrade(&lock);
        Ok(Some(Box::new(lock)))
    }
}

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.storage.files().edit(&self.path).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl FileWriter for Writer {
    fn sync(&mut self) -> io::Result<()> {
        Ok(())
    }
}
