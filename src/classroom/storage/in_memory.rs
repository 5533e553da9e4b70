//! An in-memory [`Storage`]. It is used by simulated lessons on the virtual clock, and in the browser, which persists
//! the changes when it can.

use std::collections::BTreeMap;
use std::io::{self, Cursor, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use super::{FileInfo, FileWriter, Lock, Storage, WriteMode};

#[derive(Clone, Default)]
pub struct MemoryStorage(Arc<Mutex<MemoryFiles>>);

#[derive(Default)]
struct MemoryFiles {
    /// Each file's bytes, and the sequence number of the last write to it.
    contents: BTreeMap<PathBuf, (Vec<u8>, u64)>,
    writes: u64,
    /// For each changed file, the lowest offset that has changed since `take_changes` last returned that file.
    changed: BTreeMap<PathBuf, usize>,
    locks: BTreeMap<PathBuf, Weak<()>>,
}

/// A change to one file, given as the file's bytes from an offset to its end.
#[cfg(any(feature = "browser", test))]
pub struct FileChange {
    pub path: PathBuf,
    pub offset: usize,
    /// The file's bytes from `offset` onward, or `None` if the file was removed.
    pub bytes: Option<Vec<u8>>,
    /// The sequence number of the file's last write. The sequence is shared by all files.
    pub modified: u64,
}

struct MemoryWriter {
    storage: MemoryStorage,
    path: PathBuf,
}

impl MemoryFiles {
    /// Truncates a file to at most `kept` bytes, and appends `added`. The file is created if it does not exist.
    fn edit(&mut self, path: &Path, kept: usize, added: &[u8]) {
        self.writes += 1;
        let (bytes, last_write) = self.contents.entry(path.to_owned()).or_default();
        *last_write = self.writes;
        bytes.truncate(kept);
        let offset = self.changed.entry(path.to_owned()).or_insert(usize::MAX);
        *offset = bytes.len().min(*offset);
        bytes.extend_from_slice(added);
    }

    #[cfg(any(feature = "browser", test))]
    fn change_from(&self, path: PathBuf, offset: usize) -> FileChange {
        let file = self.contents.get(&path);
        FileChange {
            bytes: file.map(|(bytes, _)| bytes[offset..].to_vec()),
            modified: file.map_or(0, |(_, last_write)| *last_write),
            path,
            offset,
        }
    }
}

#[cfg(any(feature = "browser", test))]
impl MemoryStorage {
    pub fn take_changes(&self, is_wanted: impl Fn(&Path) -> bool) -> Vec<FileChange> {
        let mut files = self.files();
        let taken: Vec<_> = files.changed.extract_if(.., |path, _| is_wanted(path)).collect();
        taken
            .into_iter()
            .map(|(path, offset)| files.change_from(path, offset))
            .collect()
    }

    /// Every file with its complete contents, as a change from offset 0.
    pub fn all(&self) -> Vec<FileChange> {
        let files = self.files();
        files
            .contents
            .keys()
            .map(|path| files.change_from(path.clone(), 0))
            .collect()
    }

    /// Applies a change that `take_changes` returned earlier, without recording it as a new change.
    pub fn restore(&self, change: FileChange) {
        let mut files = self.files();
        files.writes = files.writes.max(change.modified);
        let Some(added) = change.bytes else {
            files.contents.remove(&change.path);
            return;
        };
        let (bytes, last_write) = files.contents.entry(change.path).or_default();
        bytes.truncate(change.offset);
        bytes.extend(added);
        *last_write = change.modified;
    }
}

impl MemoryStorage {
    fn files(&self) -> MutexGuard<'_, MemoryFiles> {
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
        files.edit(path, kept, &[]);
        Ok(Box::new(MemoryWriter {
            storage: self.clone(),
            path: path.to_owned(),
        }))
    }

    fn replace(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        self.files().edit(path, 0, contents);
        Ok(())
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        let mut files = self.files();
        files.contents.remove(path).ok_or(ErrorKind::NotFound)?;
        files.changed.insert(path.to_owned(), 0);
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

    /// The limit is lower than on a disk, because a browser loads all the stored traffic at each start.
    fn room_for_traffic(&self) -> u64 {
        16 << 20
    }
}

impl Write for MemoryWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.storage.files().edit(&self.path, usize::MAX, bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl FileWriter for MemoryWriter {
    fn sync(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]
        #[test]
        fn a_copy_that_gets_every_change_holds_the_same_files(acts: Vec<(u8, bool, Vec<u8>)>) {
            let (storage, copy) = (MemoryStorage::default(), MemoryStorage::default());
            let bring_up_to_date = || {
                for change in storage.take_changes(|_| true) {
                    copy.restore(change);
                }
            };
            for (act, is_first, bytes) in acts {
                let path = Path::new(if is_first { "first" } else { "second" });
                match act % 4 {
                    0 => storage.replace(path, &bytes).unwrap(),
                    1 => storage.write(path, WriteMode::AppendAfter(act.into())).unwrap().write_all(&bytes).unwrap(),
                    2 => drop(storage.remove(path)),
                    _ => bring_up_to_date(),
                }
            }
            bring_up_to_date();
            let whole = |file: FileChange| (file.path, file.bytes, file.modified);
            prop_assert!(storage.all().into_iter().map(whole).eq(copy.all().into_iter().map(whole)));
        }
    }
}
