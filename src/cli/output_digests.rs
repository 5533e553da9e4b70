//! Remembers the hashes of the output files that Morpion has written for this user, so that it can recognise them later
//! and overwrite them safely.
//!
//! Each digest is the name of an empty file in the user's cache folder, so several processes need no lock. Losing a
//! digest is harmless: its output then needs `--force` once.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::classroom::storage::{FileAction, StorageError, failed_to};

const MAX_DIGESTS: usize = 20_000;

pub struct OutputDigests {
    folder: PathBuf,
    capacity: usize,
}

/// Returns the SHA-256, in hexadecimal, of the name of the output's `kind` followed by the file's contents.
pub fn digest_of(path: &Path, kind: &str) -> io::Result<String> {
    let mut hasher = Sha256::new_with_prefix(format!("{kind}\n"));
    let mut file = BufReader::new(File::open(path)?);
    loop {
        let chunk = file.fill_buf()?;
        if chunk.is_empty() {
            return Ok(hex::encode(hasher.finalize()));
        }
        hasher.update(chunk);
        let length = chunk.len();
        file.consume(length);
    }
}

impl OutputDigests {
    pub fn of_this_user() -> Result<Self, StorageError> {
        let folders = directories::ProjectDirs::from("", "", "morpion").ok_or(StorageError::NoFolder)?;
        Ok(Self {
            folder: folders.cache_dir().join("outputs"),
            capacity: MAX_DIGESTS,
        })
    }

    pub fn contains(&self, digest: &str) -> bool {
        self.folder.join(digest).exists()
    }

    /// Adds the digests, and forgets the oldest ones beyond the store's capacity.
    pub fn remember(&self, digests: &[String]) -> Result<(), StorageError> {
        fs::create_dir_all(&self.folder).map_err(failed_to(FileAction::Create, &self.folder))?;
        for digest in digests {
            let path = self.folder.join(digest);
            File::create(&path).map_err(failed_to(FileAction::Create, &path))?;
        }
        let listed = fs::read_dir(&self.folder).map_err(failed_to(FileAction::Read, &self.folder))?;
        let mut entries: Vec<_> = listed.flatten().collect();
        let excess = entries.len().saturating_sub(self.capacity);
        if excess > 0 {
            entries.sort_by_cached_key(|entry| entry.metadata().and_then(|metadata| metadata.modified()).ok());
            for entry in &entries[..excess] {
                // Another process may have removed the entry first.
                let _ = fs::remove_file(entry.path());
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, UNIX_EPOCH};

    use super::*;

    #[test]
    fn a_full_store_forgets_the_digest_that_was_written_longest_ago() {
        let folder = tempfile::tempdir().unwrap();
        let store = OutputDigests {
            folder: folder.path().join("outputs"),
            capacity: 2,
        };
        store.remember(&["a".to_owned(), "b".to_owned()]).unwrap();
        for (seconds, digest) in [(1, "a"), (2, "b")] {
            let file = File::create(store.folder.join(digest)).unwrap();
            file.set_modified(UNIX_EPOCH + Duration::from_secs(seconds)).unwrap();
        }
        store.remember(&["a".to_owned(), "c".to_owned()]).unwrap();
        assert_eq!(
            ["a", "b", "c"].map(|digest| store.contains(digest)),
            [true, false, true]
        );
    }
}
