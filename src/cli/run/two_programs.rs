//! `morpion run DIR`: runs any master and drawer together, and prints their infrared messages and their faults.

use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use serde_json::json;

use super::{Arguments, print_event};
use crate::classroom::problem::{CommandProblem, Problem, RobotProblem, robot_name};
use crate::cli::common_options::Common;
use crate::cli::console::{fail_if_interrupted, print};
use crate::cli::language::translated;
use crate::cli::{Failure, options, robot_prompts};
use crate::message::text;
use crate::native::{self, interrupt};
use crate::robots::bus::Job;
use crate::robots::own_programs::{InfraredMessage, OwnProgramsRun};
use crate::robots::table::Role;
use crate::robots::transport::Connection;
use crate::simulator::simulated_table::{PRESS, SimulatedTable};
use crate::simulator::thymio::Button;

/// A press of a simulated robot's button, at a time after the programs have started.
#[derive(Clone, Copy, Debug)]
pub struct Press {
    time: Duration,
    robot: Role,
    button: Button,
}

impl FromStr for Press {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        const FORM: &str =
            "give a time and a button, as in 1.5:right. The buttons are left, right, forward, backward and center";
        let (seconds, name) = typed.split_once(':').ok_or(FORM)?;
        let (robot, name) = match name.trim().strip_prefix("drawer.") {
            Some(name) => (Role::Drawer, name),
            None => (Role::Master, name),
        };
        Ok(Self {
            time: options::seconds(seconds)?,
            robot,
            button: Button::named(name).ok_or(FORM)?,
        })
    }
}

pub fn run(folder: &Path, arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let mut run = OwnProgramsRun::new(options::own_programs(folder)?);
    let ink = arguments.ink.files(arguments.limit.is_some(), common)?;
    interrupt::catch()?;
    let mut connection = connect(arguments)?;
    let followed = follow(&mut connection, &mut run, arguments, common);
    if let Some(session) = connection.brake(run.brake_requests()).first() {
        return Err(Problem::of(Role::BOTH[*session], RobotProblem::MotorsMayRun).into());
    }
    let started = followed?;
    if let Some((role, error)) = run.failure.take() {
        return Err(Problem::of(role, RobotProblem::Unusable(error)).into());
    }
    if let Some(simulation) = connection.simulation() {
        ink.save(&simulation.world.paper, started.as_secs_f64())?;
    }
    match run.fault() {
        Some((robot, fault)) => {
            if common.json {
                print(json!({ "robot": robot, "fault": fault.english() }))?;
            }
            Err(CommandProblem::ProgramFault(fault.clone()).into())
        }
        None if arguments.limit.is_some() => fail_if_interrupted(),
        None => Ok(()),
    }
}

fn connect(arguments: &Arguments) -> Result<Connection, Failure> {
    if arguments.sim {
        let mut simulation = SimulatedTable::new(&arguments.simulation.table(options::seed(arguments.seed))?);
        simulation.change_sheet();
        return Ok(simulation
            .at_speed(arguments.speed(arguments.limit).0)
            .connect(&Role::BOTH));
    }
    let mut connection = native::connect(&[])?;
    let targets = match (&arguments.master, &arguments.drawer) {
        (Some(master), Some(drawer)) => {
            options::check_distinct(master, drawer)?;
            vec![master.clone(), drawer.clone()]
        }
        _ => robot_prompts::both_robots(&mut connection)?,
    };
    connection.restart_with(&targets);
    Ok(connection)
}

/// Prints what happens until the run ends. Returns the simulator's time at which the programs started.
fn follow(
    connection: &mut Connection,
    run: &mut OwnProgramsRun,
    arguments: &Arguments,
    common: &Common,
) -> Result<Duration, Failure> {
    let mut started = None;
    let is_due = |time: Duration| arguments.limit.is_some_and(|limit| time >= limit);
    while !run.is_finished() && !interrupt::is_raised() && !run.running_time(connection.now).is_some_and(is_due) {
        std::thread::sleep(connection.time_to_wait(native::clock()));
        connection.step(run)?;
        if started.is_none()
            && run.running_time(connection.now).is_some()
            && let Some(SimulatedTable { world, .. }) = connection.simulation_mut()
        {
            started = Some(world.now());
            for Press { time, robot, button } in &arguments.press {
                world.press(*robot as usize, *button, *time, PRESS);
            }
        }
        for message in std::mem::take(&mut run.infrared.messages) {
            print_infrared(message, common)?;
        }
        for (robot, event) in run.take_events() {
            print_event(Some(robot), &event, common)?;
        }
    }
    Ok(started.unwrap_or_default())
}

fn print_infrared(
    InfraredMessage {
        robot,
        is_heard,
        value,
        time,
    }: InfraredMessage,
    common: &Common,
) -> Result<(), Failure> {
    if common.json {
        return print(json!({ "robot": robot, (if is_heard { "hears" } else { "sends" }): value, "time": time }));
    }
    let robot = robot_name(robot);
    let words = if is_heard {
        text!("terminal.hears", robot, value)
    } else {
        text!("terminal.sends", robot, value)
    };
    print(format_args!("{time:8.3} s  {}", translated(&words)))
}
