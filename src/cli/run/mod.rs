//! `morpion run`: runs any Aseba program on a real or simulated robot, and prints its events and variables.

mod two_programs;

use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;

use super::Failure;
use super::common_options::Common;
use super::compile::{compile_for, describe, read_program};
use super::console::{fail_if_interrupted, print};
use super::language::translate;
use super::options::{self, SimulationOptions, Speed};
use super::output_streams::tell;
use super::paper_options::InkOptions;
use super::world_reporting::{Reporter, robot_json};
use crate::aseba::aesl::ProgramFile;
use crate::classroom::problem::{CommandProblem, Problem, RobotProblem, UsageProblem};
use crate::native::{self, interrupt};
use crate::robots::bus::loaded_program::RobotError;
use crate::robots::bus::motor_stop::BrakeRequest;
use crate::robots::bus::runner::{Emitted, Runner};
use crate::robots::bus::{Job, NodeError};
use crate::robots::table::Role;
use crate::robots::transport::Connection;
use crate::robots::transport::target::Target;
use crate::simulator::simulated_table::SimulatedTable;
use crate::simulator::world_file::WorldFile;

#[derive(clap::Args)]
pub struct Arguments {
    /// An .aesl file, plain Aseba source, or a folder with a master.aesl and a drawer.aesl [default: the program of the world's first robot]
    #[arg(required_unless_present = "world")]
    file: Option<PathBuf>,
    /// The name or id of the node whose program to run [default: the first]
    #[arg(long)]
    node: Option<String>,
    /// Run it on the simulated drawer, which stands on its start mark, or run a folder's programs on both robots
    #[arg(long, conflicts_with = "target")]
    sim: bool,
    /// Run it on the first robot of this world, in TOML or from Aseba Playground
    #[arg(long, value_name = "FILE", conflicts_with = "target", conflicts_with_all = options::TABLE_ONLY_OPTIONS)]
    world: Option<PathBuf>,
    /// Run it on the node that answers here [default: the one Thymio that is plugged in]
    #[arg(long)]
    target: Option<Target>,
    /// Where the master is, for a folder's programs [default: find the robots]
    #[arg(long, value_name = "TARGET", requires = "drawer", conflicts_with_all = ["sim", "world", "target"])]
    master: Option<Target>,
    /// Where the drawer is
    #[arg(long, value_name = "TARGET", requires = "master")]
    drawer: Option<Target>,
    /// Press the simulated master's buttons, as in 1:right,2:center. For the drawer's, write 3:drawer.forward
    #[arg(long, value_name = "SECONDS:BUTTON", value_delimiter = ',', requires = "sim")]
    press: Vec<two_programs::Press>,
    /// End after this long [default: after a world's `seconds`, or at Ctrl-C]
    #[arg(long = "for", value_name = "SECONDS", value_parser = options::seconds)]
    limit: Option<Duration>,
    /// For a repeatable simulated run
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The simulation's speed, as a multiple of real time [default: max with --for, and otherwise 1]
    #[arg(long, value_name = "FACTOR|max")]
    speed: Option<Speed>,
    #[command(flatten)]
    simulation: SimulationOptions,
    #[command(flatten)]
    ink: InkOptions,
}

impl Arguments {
    fn speed(&self, limit: Option<Duration>) -> Speed {
        self.speed
            .unwrap_or(if limit.is_some() { Speed::MAX } else { Speed::REAL_TIME })
    }
}

/// The connection to the real or simulated robot on which the program runs.
struct RunSetup {
    connection: Connection,
    /// The robot's target, or "the simulator", for use in error messages.
    place: String,
    /// Reports collisions and other incidents in the simulation. It is `None` for a real robot.
    reporter: Option<Reporter>,
}

fn connect(arguments: &Arguments, world: Option<&WorldFile>, limit: Option<Duration>) -> Result<RunSetup, Failure> {
    let seed = options::seed(arguments.seed);
    let (simulation, role, reporter) = if let Some(file) = world {
        let programs = file.compile_programs().map_err(CommandProblem::Mistake)?;
        let mut world = file.build(seed, &programs);
        for unheard in &mut world.ports[1..] {
            unheard.set_plugged(false);
        }
        (
            SimulatedTable::in_world(world),
            Role::Master,
            Reporter::new(file.names(), programs),
        )
    } else if arguments.sim {
        let mut simulation = SimulatedTable::new(&arguments.simulation.table(seed)?);
        simulation.world.robots[Role::Drawer as usize].body.has_pen = arguments.ink.is_any_given();
        let names = Role::BOTH.map(|role| role.to_string());
        (simulation, Role::Drawer, Reporter::new(names.to_vec(), Vec::new()))
    } else {
        let target = arguments.target.clone().unwrap_or(Target::ONLY_THYMIO);
        let connection = native::connect(std::slice::from_ref(&target))?;
        return Ok(RunSetup {
            connection,
            place: target.to_string(),
            reporter: None,
        });
    };
    Ok(RunSetup {
        connection: simulation.at_speed(arguments.speed(limit).0).connect(&[role]),
        place: "the simulator".to_owned(),
        reporter: Some(reporter),
    })
}

/// Returns the program to run: the file named on the command line, or else the program of the world's first robot. That
/// robot's program is removed from the world either way, because the host loads the program itself.
fn take_program(arguments: &Arguments, world: Option<&mut WorldFile>, common: &Common) -> Result<ProgramFile, Failure> {
    let first_robot = world.map(|world| world.robots.first_mut().ok_or(UsageProblem::WorldWithoutRobots));
    let own = first_robot.transpose()?.and_then(|robot| robot.program.take());
    match &arguments.file {
        Some(path) => read_program(path, arguments.node.as_deref(), common),
        None => Ok(own
            .ok_or(UsageProblem::NoProgramToRun)?
            .map_err(CommandProblem::Mistake)?),
    }
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let needs_simulator =
        arguments.simulation.is_any_given() || arguments.ink.is_any_given() || arguments.speed.is_some();
    options::check_simulated(arguments.sim || arguments.world.is_some(), needs_simulator)?;
    let folder = arguments.file.as_deref().filter(|path| path.is_dir());
    let is_for_one = arguments.target.is_some() || arguments.world.is_some() || arguments.node.is_some();
    let is_for_two = arguments.master.is_some() || !arguments.press.is_empty();
    match folder {
        Some(folder) if !is_for_one => return two_programs::run(folder, arguments, common),
        None if !is_for_two => {}
        _ => return Err(UsageProblem::OptionsOfRun.into()),
    }
    let world = arguments
        .world
        .as_ref()
        .map(|path| arguments.simulation.robots.world(path));
    let mut world = world.transpose()?;
    let file = take_program(arguments, world.as_mut(), common)?;
    let limit = arguments.limit.or(world.as_ref().and_then(|world| world.seconds));
    let ink = arguments.ink.files(limit.is_some(), common)?;
    let RunSetup {
        mut connection,
        place,
        mut reporter,
    } = connect(arguments, world.as_ref(), limit)?;
    let node = describe(&mut connection, &place)?;
    let compiled = compile_for(&node, &file, common)?;

    interrupt::catch()?;
    let mut runner = Runner::new(&mut connection.bus, file, compiled, limit.unwrap_or(Duration::MAX));
    if let (Some(file), Some(simulation)) = (&world, connection.simulation_mut()) {
        file.schedule_presses(&mut simulation.world);
    }
    let followed = follow(&mut connection, &mut runner, reporter.as_mut(), common);
    let end_in_world = world
        .and(connection.simulation())
        .map(|simulation| robot_json(&simulation.world, 0));
    if node.is_thymio() && !connection.brake(vec![BrakeRequest::halt(0)]).is_empty() {
        return Err(Problem::at(place, RobotProblem::MotorsMayRun).into());
    }
    followed?;
    let saved = connection
        .simulation()
        .map_or(Ok(()), |simulation| ink.save(&simulation.world.paper, 0.0));
    let Some(variables) = runner.variables else {
        return Err(Problem::at(place, RobotProblem::Unusable(RobotError::Node(NodeError::NoAnswer))).into());
    };
    if common.json {
        let mut line = end_in_world.unwrap_or_default();
        line["variables"] = json!(variables);
        line["fault"] = json!(runner.fault.as_ref().map(|fault| fault.english()));
        print(line)?;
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
        if let Some(end) = end_in_world {
            let [x, y, degrees] = [0, 1, 2].map(|part| end["pose"][part].as_f64().unwrap_or_default());
            tell(translate!(
                "terminal.run_end",
                x = format!("{x:.0}"),
                y = format!("{y:.0}"),
                degrees = format!("{degrees:.0}"),
                collisions = end["collisions"]
            ));
        }
    }
    match runner.fault {
        Some(fault) => Err(CommandProblem::ProgramFault(fault).into()),
        None if limit.is_some() => saved.and_then(|()| fail_if_interrupted()),
        None => saved,
    }
}

fn follow(
    connection: &mut Connection,
    runner: &mut Runner,
    mut reporter: Option<&mut Reporter>,
    common: &Common,
) -> Result<(), Failure> {
    while !runner.is_finished() {
        std::thread::sleep(connection.time_to_wait(native::clock()));
        connection.step(runner)?;
        if let (Some(reporter), Some(simulation)) = (&mut reporter, connection.simulation_mut()) {
            reporter.tell_news(&mut simulation.world);
        }
        if interrupt::is_raised() {
            runner.cut_short();
        }
        for event in runner.emitted.drain(..) {
            print_event(None, &event, common)?;
        }
    }
    Ok(())
}

/// `robot` is `None` if only one robot runs.
fn print_event(
    robot: Option<Role>,
    Emitted { name, arguments, time }: &Emitted,
    common: &Common,
) -> Result<(), Failure> {
    let time = time.as_millis() as f64 / 1000.0;
    if common.json {
        let mut line = json!({ "event": name, "args": arguments, "time": time });
        if let Some(robot) = robot {
            line["robot"] = json!(robot);
        }
        return print(line);
    }
    let robot = robot.map(|robot| format!("{robot}  ")).unwrap_or_default();
    let words: String = arguments.iter().map(|argument| format!(" {argument}")).collect();
    print(format_args!("{time:8.3} s  {robot}{name}{words}"))
}
