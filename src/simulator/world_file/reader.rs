//! Reads a world from a file in either format: Morpion's TOML or Aseba Playground's.

use std::fs::File;
use std::path::Path;

use super::description::WorldFile;
use super::source::{MAX_FILE_MEBIBYTES, Open, WorldError, read_at_most, text_of};
use super::{playground, toml_world};

impl WorldFile {
    pub fn read(path: &Path) -> Result<Self, WorldError> {
        Self::read_with(path, &|path| Ok(Box::new(File::open(path)?)))
    }

    /// Reads a world, with the callback `open` to open its files. The format is detected from the contents, since a
    /// browser or an editor may have changed the file's extension.
    pub fn read_with(path: &Path, open: Open<'_>) -> Result<Self, WorldError> {
        let name = path.display().to_string();
        let bytes =
            read_at_most(open(path), MAX_FILE_MEBIBYTES).map_err(|cause| WorldError::about_file(&name, cause))?;
        match playground::read_if_playground(path, &bytes, open)? {
            Some(world) => Ok(world),
            None => toml_world::read(path, &text_of(&name, &bytes)?, open),
        }
    }
}
