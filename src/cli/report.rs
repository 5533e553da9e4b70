//! `morpion report`: saves the recent matches, their traffic and a diagnosis as one file for a bug report.

use std::path::PathBuf;

use serde_json::json;

use super::common_options::Common;
use super::console::print;
use super::language::translate;
use super::output_files::OutputKind;
use super::output_streams::tell;
use super::{Failure, doctor};
use crate::classroom::problem_report;
use crate::classroom::setup::diagnosis::examine_computer;
use crate::classroom::storage::StorageError;
use crate::native::{self, ThisComputer};
use crate::robots::transport::target::Target;

#[derive(clap::Args)]
pub struct Arguments {
    /// The file to write
    #[arg(short, long, value_name = "FILE.zip", default_value = problem_report::FILE_NAME)]
    output: PathBuf,
    /// Examine the robot here, once for each place [default: every Thymio and dongle that is plugged in]
    #[arg(long)]
    target: Vec<Target>,
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let path = &arguments.output;
    let folders = common.folders()?;
    let output = common.output(path, OutputKind::Report).check()?;
    let origin = native::report_origin();
    let findings = match folders.real.lock() {
        // Another Morpion process is using the data folder, and opening the robots' ports would disturb its match.
        Err(StorageError::InUse(folder)) => {
            tell(translate!("note.robots_not_examined", folder = folder.display()));
            problem_report::findings(&examine_computer(&[], &folders.real, &ThisComputer), false, origin.date)
        }
        // Any other failure to lock is ignored, so that a report can be made even if the data folder is not writable.
        _lock => problem_report::findings(&doctor::diagnose(&arguments.target, &folders.real)?, true, origin.date),
    };
    output.write(problem_report::make(&folders, &findings, &origin)?)?;
    if common.json {
        return print(json!({ "file": path.to_string_lossy() }));
    }
    print(translate!("terminal.report_written", path = path.display()))
}
