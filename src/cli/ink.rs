//! The options that save the simulated sheet.

use std::path::{Path, PathBuf};

use super::failure::Failure;
use super::language::language;
use super::output_files::{self, Kind};
use super::pen_path;
use crate::problem::UsageProblem;
use crate::sheet::svg;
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

    pub fn files(&self) -> Vec<&Path> {
        self.paper.iter().chain(&self.trace).map(PathBuf::as_path).collect()
    }

    /// Fails before a match, rather than after it, if a file cannot be written.
    pub fn check(&self) -> Result<(), Failure> {
        if let Some(path) = &self.paper {
            if path
                .extension()
                .is_some_and(|ending| !ending.eq_ignore_ascii_case("svg"))
            {
                return Err(UsageProblem::PaperIsNotSvg(path.clone()).into());
            }
            output_files::check(path, Kind::SheetSvg)?;
        }
        if let Some(path) = &self.trace {
            output_files::check(path, Kind::PenPath)?;
        }
        output_files::check_apart(&self.files())
    }

    /// `epoch` is the world's time at which the trace's seconds begin.
    pub fn save(&self, paper: &Paper, epoch: f64) -> Result<(), Failure> {
        if let Some(path) = &self.paper {
            output_files::write(path, Kind::SheetSvg, svg::render(paper.page, language(), paper.path()))?;
        }
        if let Some(path) = &self.trace {
            output_files::write(path, Kind::PenPath, pen_path::to_csv(paper.path(), epoch))?;
        }
        Ok(())
    }
}
