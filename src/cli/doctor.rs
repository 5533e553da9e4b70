//! `morpion doctor`

use super::language::translated;
use super::notes::tell_note;
use super::{Common, Failure, print};
use crate::classroom::Note;
use crate::classroom::examination::{Diagnosis, Examination, ExaminedRobot};
use crate::language::text;
use crate::platform::{self, ThisComputer};
use crate::storage::DataFolder;
use crate::transport::target::Target;

#[derive(clap::Args)]
pub struct Arguments {
    /// Look here, once for each place [default: every Thymio and dongle that is plugged in]
    #[arg(long)]
    target: Vec<Target>,
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let diagnosis = diagnose(&arguments.target, &common.folders()?.real)?;
    if common.json {
        print(serde_json::json!(diagnosis))?;
    } else {
        show(&diagnosis)?;
    }
    if diagnosis.problems.is_empty() {
        Ok(())
    } else {
        Err(Failure::Silent)
    }
}

pub fn diagnose(given: &[Target], folder: &DataFolder) -> Result<Diagnosis, Failure> {
    let mut connection = platform::connect(&[])?;
    let mut examination = Examination::begin(given, &mut connection, folder, &ThisComputer);
    loop {
        if let Some(diagnosis) = examination.step(&mut connection) {
            if diagnosis.has_stopped_a_program {
                tell_note(&Note::LightsGoOut);
            }
            return Ok(diagnosis);
        }
    }
}

fn show(diagnosis: &Diagnosis) -> Result<(), Failure> {
    for ExaminedRobot {
        port,
        node,
        firmware,
        battery_volts,
        link_percent,
    } in &diagnosis.robots
    {
        print(format_args!(
            "{port}#{node}: firmware {firmware}, battery {battery_volts:.2} V, link {link_percent} %"
        ))?;
    }
    if !diagnosis.calibrations.is_empty() {
        print(format_args!("Calibrations: {}", diagnosis.calibrations.join(", ")))?;
    }
    for problem in &diagnosis.problems {
        let line = text!(en: "Problem", fr: "Problème", de: "Problem").colon(&problem.line());
        print(format_args!(
            "\n{}\n{}",
            translated(&line),
            translated(&problem.cure_in_terminal())
        ))?;
    }
    if diagnosis.problems.is_empty() {
        print(translated(
            &text!(en: "Nothing is wrong.", fr: "Tout va bien.", de: "Alles in Ordnung."),
        ))?;
    }
    Ok(())
}
