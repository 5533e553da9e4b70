//! `morpion report`

use std::path::PathBuf;

use serde_json::{Value, json};

use super::doctor::{self, Diagnosis};
use super::output::{self, Kind};
use super::{Common, Failure, print, tell};
use crate::host::report;
use crate::host::store::{Store, StoreError};
use crate::host::target::Target;

#[derive(clap::Args)]
pub struct Arguments {
    /// The file to write
    #[arg(short, long, value_name = "FILE.zip", default_value = report::FILE_NAME)]
    output: PathBuf,
    /// Examine the robot here, once for each place [default: every Thymio and dongle that is plugged in]
    #[arg(long)]
    target: Vec<Target>,
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let (path, stores) = (&arguments.output, Store::both(common.data_dir.as_deref())?);
    output::refuse_another_kind(path, Kind::Report)?;
    let findings = match stores[0].lock() {
        Err(playing @ StoreError::InUse(_)) => {
            tell(format_args!("note: {playing}, so the robots are not examined"));
            findings_without_robots(&stores[0])
        }
        // A data folder that cannot be written is no reason to go without a report.
        _lock => findings(doctor::diagnose(&arguments.target, &stores[0]).as_ref(), true),
    };
    output::write(path, Kind::Report, report::make(&stores, &findings)?)?;
    if common.json {
        return print(json!({ "file": path.to_string_lossy() }));
    }
    print(format_args!(
        "Wrote {}. Send it with a few words on what happened, and a photograph of the sheet.",
        path.display()
    ))
}

/// What the doctor can find while the robots are in a match, which opening their ports would disturb.
pub fn findings_without_robots(store: &Store) -> Value {
    findings(doctor::diagnose_computer(&[], store).as_ref(), false)
}

/// As `doctor --json` prints them, with when they were made and whether the robots were asked.
pub fn findings(diagnosis: Result<&Diagnosis, &Failure>, has_asked_robots: bool) -> Value {
    let mut findings = match diagnosis {
        Ok(diagnosis) => json!(diagnosis),
        Err(failure) => json!({ "error": failure.cause }),
    };
    findings["made"] = json!(format!("{:.0}", jiff::Timestamp::now()));
    findings["asked_robots"] = json!(has_asked_robots);
    findings
}
