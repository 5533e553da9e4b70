//! Reads a world from a file in either format.

use std::fs::File;
use std::path::Path;

use super::description::WorldFile;
use super::source::{MAX_FILE_MEBIBYTES, Open, WorldError, read_at_most, text_of};
use super::{playground, toml_world};

impl WorldFile {
    pub fn read(path: &Path) -> Result<Self, WorldError> {
        Self::read_with(path, &|path| Ok(Box::new(File::open(path)?)))
    }

    /// The format is told from the contents, since a browser or an editor may have changed the file's ending.
    pub fn read_with(path: &Path, open: Open<'_>) -> Result<Self, WorldError> {
        let name = path.display().to_string();
        let bytes =
            read_at_most(open(path), MAX_FILE_MEBIBYTES).map_err(|cause| WorldError::about_file(&name, cause))?;
        match playground::read_if_it_is_one(path, &bytes, open)? {
            Some(world) => Ok(world),
            None => toml_world::read(path, &text_of(&name, &bytes)?, open),
        }
    }
}
