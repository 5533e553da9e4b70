//! `morpion run`

use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;

use super::compile::{compile_for, describe, read_program};
use super::ink::InkOptions;
use super::options::{self, SimulationOptions, Speed};
use super::{Common, Failure, print};
use crate::node::brake::BrakeRequest;
use crate::node::loaded_program::RobotError;
use crate::node::runner::{Emitted, Runner};
use crate::node::{Job, NodeError};
use crate::platform::{self, interrupt};
use crate::problem::{CommandProblem, Problem, RobotProblem};
use crate::table::Role;
use crate::transport::Connection;
use crate::transport::simulated_table::SimulatedTable;
use crate::transport::target::Target;

#[derive(clap::Args)]
pub struct Arguments {
    /// An .aesl file, or plain Aseba source
    file: PathBuf,
    /// The name or id of the node whose program to run [default: the first]
    #[arg(long)]
    node: Option<String>,
    /// Run it on the simulated drawer, which stands on its start mark
    #[arg(long, conflicts_with = "target")]
    sim: bool,
    /// Run it on the node that answers here [default: the one Thymio that is plugged in]
    #[arg(long)]
    target: Option<Target>,
    /// End after this long [default: at Ctrl-C]
    #[arg(long = "for", value_name = "SECONDS", value_parser = options::seconds)]
    limit: Option<Duration>,
    /// For a repeatable simulated run
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The simulator's pace [default: max with --for, and otherwise 1]
    #[arg(long, value_name = "FACTOR|max")]
    speed: Option<Speed>,
    #[command(flatten)]
    simulation: SimulationOptions,
    #[command(flatten)]
    ink: InkOptions,
}

fn connect(arguments: &Arguments) -> Result<(Connection, String), Failure> {
    if !arguments.sim {
        let target = arguments.target.clone().unwrap_or(Target::ONLY_THYMIO);
        return Ok((platform::connect(std::slice::from_ref(&target))?, target.to_string()));
    }
    let mut simulation = SimulatedTable::new(&arguments.simulation.table(options::seed(arguments.seed))?);
    simulation.world.robots[Role::Drawer as usize].body.has_pen = arguments.ink.is_any_given();
    let usual_speed = if arguments.limit.is_some() {
        Speed::MAX
    } else {
        Speed::REAL_TIME
    };
    let speed = arguments.speed.unwrap_or(usual_speed);
    Ok((
        platform::connect_simulated(simulation, &[Role::Drawer], speed.0),
        "the simulator".to_owned(),
    ))
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let needs_simulator =
        arguments.simulation.is_any_given() || arguments.ink.is_any_given() || arguments.speed.is_some();
    options::check_simulated(arguments.sim, needs_simulator)?;
    let file = read_program(&arguments.file, arguments.node.as_deref(), common)?;
    arguments.ink.check()?;
    let (mut connection, place) = connect(arguments)?;
    let node = describe(&mut connection, &place)?;
    let compiled = compile_for(&node, &file, common)?;

    interrupt::catch()?;
    let mut runner = Runner::new(
        &mut connection.bus,
        file,
        compiled,
        arguments.limit.unwrap_or(Duration::MAX),
    );
    let followed = follow(&mut connection, &mut runner, common);
    if node.is_thymio() && !connection.brake(vec![BrakeRequest::halt(0)]).is_empty() {
        return Err(Problem::at(place, RobotProblem::MotorsMayRun).into());
    }
    followed?;
    if let Some(simulation) = connection.simulation() {
        arguments.ink.save(&simulation.world.paper, 0.0)?;
    }
    let Some(variables) = runner.variables else {
        return Err(Problem::at(place, RobotProblem::Unusable(RobotError::Node(NodeError::NoAnswer))).into());
    };
    if common.json {
        print(json!({ "variables": variables, "fault": runner.fault.as_ref().map(|fault| &fault.en) }))?;
    } else {
        for (name, values) in variables.iter().filter(|(name, _)| node.place(name).is_none()) {
            print(format_args!(
                "{name} = {}",
                if values.len() == 1 {
                    json!(values[0])
                } else {
                    json!(values)
                }
            ))?;
        }
    }
    match runner.fault {
        Some(fault) => Err(CommandProblem::ProgramFault(fault).into()),
        None => Ok(()),
    }
}

fn follow(connection: &mut Connection, runner: &mut Runner, common: &Common) -> Result<(), Failure> {
    while !runner.is_finished() {
        connection.step(runner)?;
        if interrupt::is_raised() {
            runner.cut_short();
        }
        for Emitted { name, arguments, time } in runner.emitted.drain(..) {
            let time = time.as_millis() as f64 / 1000.0;
            if common.json {
                print(json!({ "event": name, "args": arguments, "time": time }))?;
            } else {
                let words: String = arguments.iter().map(|argument| format!(" {argument}")).collect();
                print(format_args!("{time:8.3} s  {name}{words}"))?;
            }
        }
    }
    Ok(())
}
