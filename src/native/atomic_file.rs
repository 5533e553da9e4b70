//! Replaces a file so that a reader, or a crash, finds either the old contents or the new ones.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use tempfile::TempPath;

/// A temporary file that [`commit`](Self::commit) renames into place. Dropping it removes the temporary file.
pub struct AtomicFile(TempPath);

impl AtomicFile {
    /// Creates an empty temporary file in `folder`, which must be on the same file system as the file that is to be
    /// replaced. Each call uses a unique name, since several processes may write to one folder.
    pub fn create_in(folder: &Path) -> io::Result<Self> {
        // `make_in` gives the file the user's default permissions, whereas `tempfile_in` would make it private.
        let temporary = tempfile::Builder::new()
            .prefix("morpion-")
            .suffix(".partial")
            .make_in(folder, |path| File::create_new(path))?;
        Ok(Self(temporary.into_temp_path()))
    }

    /// The path of the temporary file, to which the caller writes the new contents.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Waits until the new contents are on the disk. Without this, a power cut could cost both the old and the new
    /// contents.
    pub fn sync(&self) -> io::Result<()> {
        File::options().append(true).open(self.path())?.sync_all()
    }

    pub fn commit(self, target: &Path) -> io::Result<()> {
        // On Windows this also replaces a file that another program is reading, which tempfile's `persist` does not.
        fs::rename(self.path(), target)
    }
}
