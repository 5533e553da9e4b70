//! `morpion calibrate`: measures the drawer's speed, wheel base and ground sensors, and stores the calibration.

use std::io::IsTerminal;
use std::path::Path;

use serde_json::json;

use super::common_options::Common;
use super::console::{confirm, print, progress_bar};
use super::language::translate;
use super::options::{self, SimulationOptions, Speed};
use super::output_streams::tell;
use super::{Failure, compile, robot_prompts};
use crate::classroom::problem::CommandProblem;
use crate::classroom::setup::calibration_run::{CalibrationEnd, CalibrationRun};
use crate::classroom::storage::DataFolder;
use crate::classroom::storage::calibrations::{RobotName, StoredCalibration};
use crate::native::{self, interrupt};
use crate::robots::estimation::Calibration;
use crate::robots::table::Role;
use crate::robots::transport::Connection;
use crate::robots::transport::target::Target;
use crate::simulator::simulated_table::SimulatedTable;

#[derive(clap::Args)]
pub struct Arguments {
    /// Where the drawer is [default: the one Thymio that is plugged in]
    #[arg(long, value_name = "TARGET", conflicts_with = "sim")]
    drawer: Option<Target>,
    /// The name to store it under, which replaces a calibration of that name. Write it on a sticker on the robot
    /// [default: "drawer", with a number if that is taken]
    #[arg(long, value_name = "NAME")]
    calibration: Option<RobotName>,
    /// Begin at once: the pen is out and the drawer is on its start mark
    #[arg(long)]
    yes: bool,
    /// Calibrate a simulated drawer
    #[arg(long)]
    sim: bool,
    /// For a repeatable simulated run
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The simulation's speed, as a multiple of real time
    #[arg(long, value_name = "FACTOR|max", default_value = "max")]
    speed: Speed,
    #[command(flatten)]
    simulation: SimulationOptions,
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    options::check_simulated(arguments.sim, arguments.simulation.is_any_given())?;
    let folders = common.folders()?;
    let folder = folders.of(arguments.sim);
    let name = match &arguments.calibration {
        Some(name) => name.clone(),
        None => folder.free_calibration_name(&RobotName::default())?,
    };
    // Fail now if the result cannot be stored, rather than after a minute of measuring.
    folder.calibration_path(&name)?;
    let mut connection = connect(arguments)?;
    interrupt::catch()?;
    let figures = measure(&mut connection, folder)?;
    let seconds = connection.now.as_secs_f64();
    let (stored, path) = folder.save_calibration(&name, figures)?;
    if common.json {
        let mut found = json!(stored);
        found["file"] = json!(path.to_string_lossy());
        found["seconds"] = json!(seconds.round());
        return print(found);
    }
    show(&stored, &path, seconds)
}

fn connect(arguments: &Arguments) -> Result<Connection, Failure> {
    if arguments.sim {
        let table = SimulatedTable::new(&arguments.simulation.table(options::seed(arguments.seed))?);
        return Ok(table.at_speed(arguments.speed.0).connect(&[Role::Drawer]));
    }
    connect_on_the_sheet(arguments.drawer.as_ref().unwrap_or(&Target::ONLY_THYMIO), arguments.yes)
}

/// Calibrates the drawer that a match is about to use, and returns the name under which the calibration is stored.
pub fn for_a_match(drawer: Option<&Target>, is_unattended: bool, folder: &DataFolder) -> Result<RobotName, Failure> {
    // Lock the data folder, because another Morpion process may be playing with these robots.
    let _lock = folder.lock()?;
    tell(translate!("calibration.needed_for_match"));
    let drawer = match drawer {
        Some(drawer) => drawer.clone(),
        None => robot_prompts::one_robot(Role::Drawer, &mut native::connect(&[])?)?,
    };
    // In an unattended run nobody takes the pen out. That does little harm, because the calibration's route keeps the
    // pen on a black line.
    let is_attended = !is_unattended && std::io::stdin().is_terminal();
    let mut connection = if is_attended {
        connect_on_the_sheet(&drawer, false)?
    } else {
        native::connect(&[drawer])?
    };
    let figures = measure(&mut connection, folder)?;
    let name = folder.free_calibration_name(&RobotName::default())?;
    let (stored, _) = folder.save_calibration(&name, figures)?;
    tell(translate!("calibration.stored_for_match", name = stored.name));
    if is_attended {
        tell(translate!("calibration.pen_in"));
    }
    Ok(name)
}

/// Asks the user to take the pen out and put the drawer on its start mark, waits for Enter unless `is_ready` is set,
/// and connects to the drawer.
pub fn connect_on_the_sheet(drawer: &Target, is_ready: bool) -> Result<Connection, Failure> {
    let targets = [drawer.clone()];
    // Try the target first, so that a wrong one is reported before anyone has set the robot up.
    compile::describe_with_notice(&mut native::connect(&targets)?, &targets[0])?;
    tell(translate!("calibration.pen_out"));
    if !is_ready {
        confirm(translate!("calibration.press_enter"))?;
    }
    // The port was closed during the wait, so a robot that was unplugged to be carried to the sheet still has the same
    // port name.
    Ok(native::connect(&targets)?)
}

/// Runs the calibration with a progress bar, and returns the measurements. The motors are stopped when it returns.
pub fn measure(connection: &mut Connection, folder: &DataFolder) -> Result<Calibration, Failure> {
    let bar = progress_bar(100);
    let mut run = CalibrationRun::begin(folder);
    let end = loop {
        if interrupt::is_raised() {
            run.stop(connection);
        }
        bar.set_position((run.progress() * 100.0) as u64);
        if let Some(end) = run.step(connection) {
            break end;
        }
        std::thread::sleep(connection.time_to_wait(native::clock()));
    };
    bar.finish_and_clear();
    match end {
        CalibrationEnd::Measured(figures) => Ok(figures),
        CalibrationEnd::Interrupted => Err(CommandProblem::CalibrationInterrupted.into()),
        CalibrationEnd::Failed(problem) => Err(problem.into()),
    }
}

fn show(stored: &StoredCalibration, path: &Path, seconds: f64) -> Result<(), Failure> {
    let name = &stored.name;
    let Calibration {
        mm_per_s_per_unit,
        wheel_base_mm: [left, right],
        white,
        black,
        ..
    } = stored.figures;
    print(translate!(
        "calibration.speed",
        mm_per_s_per_unit = format!("{mm_per_s_per_unit:.3}")
    ))?;
    print(translate!(
        "calibration.wheel_base",
        left = format!("{left:.1}"),
        right = format!("{right:.1}")
    ))?;
    print(translate!(
        "calibration.sensors",
        left_white = white[0],
        right_white = white[1],
        left_black = black[0],
        right_black = black[1]
    ))?;
    print(translate!(
        "calibration.stored",
        name,
        path = path.display(),
        seconds = format!("{seconds:.0}")
    ))?;
    print(translate!("calibration.sticker", name))
}
