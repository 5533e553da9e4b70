//! `morpion doctor`: lists the connected robots, and diagnoses problems with them.

use super::common_options::Common;
use super::console::print;
use super::language::{translate, translated};
use super::notices::tell_note;
use super::{Failure, compile};
use crate::classroom::Notice;
use crate::classroom::problem::{Problem, RobotProblem};
use crate::classroom::setup::diagnosis::{Diagnosis, Examination, ExaminedRobot};
use crate::classroom::storage::DataFolder;
use crate::message::{Text, text};
use crate::native::{self, ThisComputer};
use crate::robots::bus::light_up::light_up;
use crate::robots::bus::loaded_program::RobotError;
use crate::robots::bus::{Idle, NodeError};
use crate::robots::transport::target::Target;

#[derive(clap::Args)]
pub struct Arguments {
    /// Look here, once for each place [default: every Thymio and dongle that is plugged in]
    #[arg(long)]
    target: Vec<Target>,
    /// Only make this robot blink for ten seconds. That ends the program that it runs, and keeps the stored one
    #[arg(long, value_name = "TARGET", conflicts_with = "target")]
    light_up: Option<Target>,
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    if let Some(target) = &arguments.light_up {
        return make_blink(target, common);
    }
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

fn make_blink(target: &Target, common: &Common) -> Result<(), Failure> {
    let unusable = |error| Problem::at(target, RobotProblem::Unusable(error));
    let mut connection = native::connect(std::slice::from_ref(target))?;
    compile::describe(&mut connection, &target.to_string())?;
    light_up(&mut connection.bus.sessions[0])
        .transpose()
        .map_err(unusable)?;
    while connection.bus.sessions[0].is_loading() {
        connection.step(&mut Idle)?;
        if connection.bus.is_lost(0, connection.now) {
            return Err(unusable(RobotError::Node(NodeError::NoAnswer)).into());
        }
    }
    if common.json {
        return print(serde_json::json!({ "lit_up": target.to_string() }));
    }
    print(translate!("doctor.blinks", target))
}

pub fn diagnose(given: &[Target], folder: &DataFolder) -> Result<Diagnosis, Failure> {
    let mut connection = native::connect(&[])?;
    let mut examination = Examination::begin(given, &mut connection, folder, &ThisComputer);
    loop {
        if let Some(diagnosis) = examination.step(&mut connection) {
            if diagnosis.has_stopped_a_program {
                tell_note(&Notice::LightsGoOut);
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
        print(translate!(
            "doctor.robot",
            port,
            node,
            firmware,
            battery_volts = Text::decimal(*battery_volts, 2),
            link_percent
        ))?;
    }
    if let [first, _, ..] = &diagnosis.robots[..] {
        let command = format!("morpion doctor --light-up {}#{}", first.port, first.node);
        print(translate!("doctor.light_hint", command))?;
    }
    if !diagnosis.calibrations.is_empty() {
        print(translate!(
            "doctor.calibrations",
            names = diagnosis.calibrations.join(", ")
        ))?;
    }
    for problem in &diagnosis.problems {
        let line = text!("doctor.problem").colon(&problem.line());
        print(format_args!(
            "\n{}\n{}",
            translated(&line),
            translated(&problem.cure_in_terminal())
        ))?;
    }
    if diagnosis.problems.is_empty() {
        print(translate!("doctor.nothing_wrong"))?;
    }
    Ok(())
}
