//! `morpion run`

use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;

use super::compile::{compile_for, describe, refuse};
use super::ink::InkOptions;
use super::options::{self, SceneOptions, Speed};
use super::{Common, Failure, advice, print};
use crate::aseba::aesl::ProgramFile;
use crate::host::rig::Rig;
use crate::host::target::Target;
use crate::host::{Connection, interrupt, wires};
use crate::node::runner::{Emitted, Runner};
use crate::node::{Job, NodeError, brake};
use crate::table::Role;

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
    scene: SceneOptions,
    #[command(flatten)]
    ink: InkOptions,
}

fn connect(arguments: &Arguments) -> Result<(Connection, String), Failure> {
    if !arguments.sim {
        let target = arguments.target.clone().unwrap_or(Target::ONLY_THYMIO);
        return Ok((wires::connect(std::slice::from_ref(&target))?, target.to_string()));
    }
    let mut rig = Rig::new(&arguments.scene.scene(options::seed(arguments.seed))?);
    rig.world.robots[Role::Drawer as usize].body.has_pen = arguments.ink.is_any_given();
    rig.set_speed(arguments.speed.map_or(arguments.limit.is_none().then_some(1.0), |speed| speed.0));
    Ok((rig.connect(&[Role::Drawer]), "the simulator".to_owned()))
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let needs_simulator = arguments.scene.is_any_given() || arguments.ink.is_any_given() || arguments.speed.is_some();
    options::check_simulated(arguments.sim, needs_simulator)?;
    let file = ProgramFile::read(&arguments.file, arguments.node.as_deref()).map_err(|error| refuse(error, common))?;
    arguments.ink.check()?;
    let (mut connection, place) = connect(arguments)?;
    let node = describe(&mut connection, &place)?;
    let compiled = compile_for(&node, &file, common)?;

    interrupt::catch()?;
    let mut runner = Runner::new(&mut connection.bus, file, compiled, arguments.limit.unwrap_or(Duration::MAX));
    let followed = follow(&mut connection, &mut runner, common);
    let order = brake::Order { session: 0, pause: None, may_keep_running: false };
    if node.is_thymio() && !connection.brake(vec![order]).is_empty() {
        return Err(Failure::new(format!("{place}: {}", advice::about_running_motors("robot"))));
    }
    followed?;
    connection.rig().map_or(Ok(()), |rig| arguments.ink.save(&rig.world.paper, 0.0))?;
    let Some(variables) = runner.variables else {
        return Err(Failure::new(format!("{place}: the node has stopped answering"))
            .then(advice::for_robot(&NodeError::NoAnswer.into())));
    };
    if common.json {
        print(json!({ "variables": variables, "fault": runner.fault }))?;
    } else {
        for (name, values) in variables.iter().filter(|(name, _)| node.place(name).is_none()) {
            print(format_args!("{name} = {}", if values.len() == 1 { json!(values[0]) } else { json!(values) }))?;
        }
    }
    runner.fault.map_or(Ok(()), |fault| Err(Failure::new(fault)))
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
