//! Writing the files that people name. An earlier output is replaced, and any other file is left as it is.
//!
//! No command reads the kind of file that it writes, so this also keeps every input safe.

use std::fs::File;
use std::path::Path;

use super::{Failure, pen_path};
use crate::classroom::report;
use crate::platform::disk;
use crate::problem::{CommandProblem, UsageProblem};
use crate::storage::{FileAction, failed_to, playback, spreadsheet};

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    SheetSvg,
    SheetPdf,
    PenPath,
    Recording,
    Report,
    Standings,
    RunPicture,
    RunCsv,
}

impl Kind {
    /// Whether Morpion begins a file of this kind with `head`. A name's ending would not tell a sheet from a thesis.
    fn begins_with(self, head: &str) -> bool {
        match self {
            Self::SheetSvg => head.starts_with("<svg xmlns=") && head.contains("mm\" viewBox=\"-"),
            Self::SheetPdf => head.starts_with("%PDF") && head.contains("/PrintScaling /None"),
            Self::PenPath => head.lines().next().is_some_and(pen_path::is_our_row),
            Self::Recording => playback::is_recording(head),
            Self::Standings => head.lines().next() == Some(&spreadsheet::STANDINGS.join(",")),
            Self::RunPicture => head.starts_with("<svg class=\"morpion-run\""),
            Self::RunCsv => head.starts_with(&spreadsheet::RUN.join(",")),
            Self::Report => report::is_report(head),
        }
    }
}

pub fn write(path: &Path, kind: Kind, contents: impl AsRef<[u8]>) -> Result<(), Failure> {
    refuse_another_kind(path, kind)?;
    Ok(std::fs::write(path, contents).map_err(failed_to(FileAction::Write, path))?)
}

/// Fails before long work, rather than after it, if its result could not be written to `path`.
pub fn check(path: &Path, kind: Kind) -> Result<(), Failure> {
    refuse_another_kind(path, kind)?;
    File::options()
        .append(true)
        .create(true)
        .open(path)
        .map_err(failed_to(FileAction::Write, path))?;
    Ok(())
}

/// Fails if two of a command's outputs are one file. Each must have passed [`check`], which creates it.
pub fn check_apart(paths: &[&Path]) -> Result<(), Failure> {
    let mut seen = Vec::new();
    for path in paths.iter().filter(|path| path.is_file()) {
        let place = path.canonicalize().map_err(failed_to(FileAction::Read, path))?;
        if seen.contains(&place) {
            return Err(UsageProblem::OneFileForTwoOutputs(path.to_path_buf()).into());
        }
        seen.push(place);
    }
    Ok(())
}

pub fn refuse_another_kind(path: &Path, kind: Kind) -> Result<(), Failure> {
    // A pipe or a device holds nothing to lose, and reading it could wait for ever.
    if !path.is_file() {
        return Ok(());
    }
    let head = disk::read_head(path)?;
    if head.is_empty() || kind.begins_with(&head) {
        return Ok(());
    }
    Err(CommandProblem::WouldOverwrite(path.to_owned()).into())
}
