//! The options that save the simulated sheet.

use std::path::PathBuf;

use super::common_options::Common;
use super::console::fail_if_interrupted;
use super::failure::Failure;
use super::language::language;
use super::output_files::{self, OutputFile, OutputKind};
use super::pen_path;
use crate::classroom::problem::UsageProblem;
use crate::robots::sheet::svg;
use crate::simulator::paper::Paper;

/// Where to save the simulated sheet.
#[derive(clap::Args, Debug, Default)]
#[command(next_help_heading = "Simulated robots")]
pub struct InkOptions {
    /// Save the last game's sheet, with its ink
    #[arg(long, value_name = "FILE.svg")]
    paper: Option<PathBuf>,
    /// Save the last game's pen path, as rows of seconds,x,y,degrees
    #[arg(long, value_name = "FILE.csv")]
    trace: Option<PathBuf>,
}

impl InkOptions {
    pub fn is_any_given(&self) -> bool {
        self.paper.is_some() || self.trace.is_some()
    }

    /// Returns the output files, after checking that they can be written, so that a command fails before a match rather
    /// than after it. `has_an_end` means that the command ends by itself, so that Ctrl-C leaves its work incomplete.
    pub fn files(&self, has_an_end: bool, common: &Common) -> Result<InkFiles, Failure> {
        if let Some(path) = &self.paper
            && path
                .extension()
                .is_some_and(|ending| !ending.eq_ignore_ascii_case("svg"))
        {
            return Err(UsageProblem::PaperIsNotSvg(path.clone()).into());
        }
        let files = InkFiles {
            paper: common.checked_output(self.paper.as_deref(), OutputKind::Sheet)?,
            trace: common.checked_output(self.trace.as_deref(), OutputKind::PenPath)?,
            has_an_end,
        };
        output_files::check_distinct(files.outputs())?;
        Ok(files)
    }
}

/// The output files that [`InkOptions`] names: the picture of the inked sheet, and the pen's path.
pub struct InkFiles {
    paper: Option<OutputFile>,
    trace: Option<OutputFile>,
    has_an_end: bool,
}

impl InkFiles {
    pub fn outputs(&self) -> impl Iterator<Item = &OutputFile> {
        self.paper.iter().chain(&self.trace)
    }

    /// Saves the sheet's picture and the pen's path. Times in the path are counted from `epoch`, in seconds on the
    /// world's clock. Nothing is saved if Ctrl-C interrupted a command that would have ended by itself.
    pub fn save(&self, paper: &Paper, epoch: f64) -> Result<(), Failure> {
        if self.has_an_end {
            fail_if_interrupted()?;
        }
        let mut drafts = Vec::new();
        if let Some(file) = &self.paper {
            drafts.push(file.draft(svg::render(paper.page, language(), paper.path()))?);
        }
        if let Some(file) = &self.trace {
            drafts.push(file.draft(pen_path::to_csv(paper.path(), epoch))?);
        }
        output_files::commit(drafts)
    }
}
