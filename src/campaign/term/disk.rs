//! An in-memory disk that can run out of space, and whose files can be given new modification times.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use crate::classroom::storage::in_memory::MemoryStorage;
use crate::classroom::storage::{FileInfo, FileWriter, Lock, Storage, WriteMode, read_at_most};
use crate::simulator::random::Random;

#[derive(Clone, Default)]
pub struct SchoolDisk {
    files: MemoryStorage,
    usage: Arc<Mutex<Usage>>,
}

#[derive(Default)]
struct Usage {
    /// The space that is left on the disk, or `None` if its space is unlimited.
    free_bytes: Option<usize>,
    written_paths: BTreeSet<PathBuf>,
}

struct LimitedWriter {
    disk: SchoolDisk,
    file: Box<dyn FileWriter>,
}

impl SchoolDisk {
    pub fn set_free_bytes(&self, free_bytes: Option<usize>) {
        self.usage().free_bytes = free_bytes;
    }

    pub fn is_nearly_full(&self) -> bool {
        self.usage().free_bytes.is_some()
    }

    /// Rewrites every file in a random order, which changes the modification times just as copying the folder would.
    pub fn copy_with_new_times(&self, rng: &mut Random) {
        let mut paths: Vec<PathBuf> = self.usage().written_paths.iter().cloned().collect();
        while !paths.is_empty() {
            let path = paths.swap_remove(rng.below(paths.len()));
            if let Ok(bytes) = read_at_most(&self.files, &path, u64::MAX) {
                self.files.replace(&path, &bytes).expect("memory takes any file");
            }
        }
    }

    fn usage(&self) -> MutexGuard<'_, Usage> {
        self.usage.lock().expect("a term ends at its first panic")
    }

    /// Reserves up to `wanted` bytes of the free space, and returns how many were reserved.
    fn allocate(&self, wanted: usize) -> usize {
        let Some(free_bytes) = &mut self.usage().free_bytes else {
            return wanted;
        };
        let granted = wanted.min(*free_bytes);
        *free_bytes -= granted;
        granted
    }
}

impl Storage for SchoolDisk {
    fn make_folder(&self, folder: &Path) -> io::Result<()> {
        self.files.make_folder(folder)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.files.list(folder)
    }

    fn info(&self, path: &Path) -> io::Result<FileInfo> {
        self.files.info(path)
    }

    fn read(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        self.files.read(path)
    }

    fn write(&self, path: &Path, mode: WriteMode) -> io::Result<Box<dyn FileWriter>> {
        // Exempt traffic recordings from the space limit. Their failure affects no check, and would only fill the log
        // with warnings.
        if path.parent().is_some_and(|folder| folder.ends_with("traffic")) {
            return self.files.write(path, mode);
        }
        self.usage().written_paths.insert(path.to_owned());
        Ok(Box::new(LimitedWriter {
            disk: self.clone(),
            file: self.files.write(path, mode)?,
        }))
    }

    fn replace(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        if self.allocate(contents.len()) < contents.len() {
            return Err(ErrorKind::StorageFull.into());
        }
        self.usage().written_paths.insert(path.to_owned());
        self.files.replace(path, contents)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        self.files.remove(path)
    }

    fn lock(&self, path: &Path) -> io::Result<Option<Lock>> {
        self.files.lock(path)
    }
}

impl Write for LimitedWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.disk.allocate(bytes.len()) {
            0 if !bytes.is_empty() => Err(ErrorKind::StorageFull.into()),
            granted => self.file.write(&bytes[..granted]),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl FileWriter for LimitedWriter {
    fn sync(&mut self) -> io::Result<()> {
        self.file.sync()
    }
}
