//! The options that every command has.

use std::path::{Path, PathBuf};

use super::failure::Failure;
use super::output_files::{OutputFile, OutputKind};
use crate::classroom::storage::{DataFolders, StorageError};
use crate::games::runtime_game::GameList;
use crate::message::Language;
use crate::native::disk;

#[derive(clap::Args)]
#[command(next_help_heading = "Options of every command")]
pub(super) struct Common {
    /// Print JSON alone on standard output
    #[arg(long, global = true)]
    pub(super) json: bool,
    /// Keep the journal and the calibrations here, in place of the user's data folder
    #[arg(long, global = true, value_name = "DIR")]
    pub(super) data_dir: Option<PathBuf>,
    /// The language of messages [default: the system's]
    #[arg(long, global = true, ignore_case = true)]
    pub(super) lang: Option<Language>,
    /// Replace an output file even if Morpion did not write it, or if it has been changed since
    #[arg(long, global = true)]
    pub(super) force: bool,
    #[arg(skip)]
    pub(super) opens_browser: bool,
    #[arg(skip)]
    pub(super) game_list: GameList,
}

impl Common {
    pub(super) fn folders(&self) -> Result<DataFolders, StorageError> {
        disk::data_folders(self.data_dir.as_deref())
    }

    pub(super) fn output(&self, path: &Path, kind: OutputKind) -> OutputFile {
        OutputFile::new(path, kind, self.force)
    }

    /// Returns the output file for an optional path, after checking that the file can be written.
    pub(super) fn checked_output(&self, path: Option<&Path>, kind: OutputKind) -> Result<Option<OutputFile>, Failure> {
        path.map(|path| self.output(path, kind).check()).transpose()
    }
}
