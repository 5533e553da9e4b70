//! The options that save the simulated sheet.

use std::path::PathBuf;

use super::failure::Failure;
use crate::host::store;
use crate::sheet::svg;
use crate::sim::paper::Paper;

/// Where to save the simulated sheet.
#[derive(clap::Args, Clone, Debug)]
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

    /// Fails before a match, rather than after it, if a file cannot be written.
    pub fn check(&self) -> Result<(), Failure> {
        let is_svg = |path: &&PathBuf| path.extension().is_none_or(|ending| ending.eq_ignore_ascii_case("svg"));
        if let Some(path) = self.paper.as_ref().filter(|path| !is_svg(path)) {
            return Err(Failure::of_usage(format!("--paper writes SVG, so end {} with .svg", path.display())));
        }
        for path in self.paper.iter().chain(&self.trace) {
            std::fs::File::options().append(true).create(true).open(path).map_err(store::failed_to("write", path))?;
        }
        Ok(())
    }

    /// `epoch` is the world's time at which the trace's seconds begin.
    pub fn save(&self, paper: &Paper, epoch: f64) -> Result<(), Failure> {
        if let Some(path) = &self.paper {
            super::write_file(path, svg::render(paper.page, paper.path()))?;
        }
        if let Some(path) = &self.trace {
            let rows = paper.path().iter().map(|point| {
                let (at, degrees) = (point.pose.position, point.pose.heading.to_degrees());
                format!("{:.3},{:.2},{:.2},{degrees:.2}\n", point.seconds - epoch, at.x, at.y)
            });
            super::write_file(path, rows.collect::<String>())?;
        }
        Ok(())
    }
}
