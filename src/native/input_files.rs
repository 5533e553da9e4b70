//! The files that this process has read, so that none of its outputs can replace one of them.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

static CANONICAL_PATHS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn canonical_paths() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    CANONICAL_PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Opens a file for reading, and records it as an input.
pub fn open(path: &Path) -> io::Result<File> {
    add(path);
    File::open(path)
}

/// Records an input that another process will read. A path that names nothing is ignored.
pub fn add(path: &Path) {
    if let Ok(canonical) = path.canonicalize() {
        canonical_paths().insert(canonical);
    }
}

pub fn contains(path: &Path) -> bool {
    path.canonicalize()
        .is_ok_and(|canonical| canonical_paths().contains(&canonical))
}
