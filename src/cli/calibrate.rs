//! `morpion calibrate`

use std::ops::ControlFlow;

use serde_json::json;

use super::options::{self, SceneOptions, Speed};
use super::{Common, Failure, advice, confirm, print, progress_bar, tell};
use crate::calibrate::{Calibration, CalibrationError, Calibrator};
use crate::host::recording::Recorder;
use crate::host::rig::Rig;
use crate::host::store::{RobotName, Store};
use crate::host::target::Target;
use crate::host::{Connection, interrupt, wires};
use crate::node::Job;
use crate::table::Role;

#[derive(clap::Args)]
pub struct Arguments {
    /// Where the drawer is [default: the one Thymio that is plugged in]
    #[arg(long, value_name = "TARGET", conflicts_with = "sim")]
    drawer: Option<Target>,
    /// The name to store it under: write it on a sticker on the robot
    #[arg(long, value_name = "NAME", default_value = "drawer")]
    calibration: RobotName,
    /// Begin at once: the pen is out and the drawer is on its start mark
    #[arg(long)]
    yes: bool,
    /// Calibrate a simulated drawer
    #[arg(long)]
    sim: bool,
    /// For a repeatable simulated run
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The simulator's pace
    #[arg(long, value_name = "FACTOR|max", default_value = "max")]
    speed: Speed,
    #[command(flatten)]
    scene: SceneOptions,
}

/// Leaves the motors stopped. `None` if it was interrupted, by Ctrl-C or by `show`.
pub fn measure(
    connection: &mut Connection,
    store: &Store,
    mut show: impl FnMut(f64) -> ControlFlow<()>,
) -> Result<Option<Result<Calibration, CalibrationError>>, Failure> {
    connection.recorder = Some(Recorder::of_calibration(store));
    let (mut calibrator, mut stepped) = (Calibrator::new(0), Ok(()));
    while !calibrator.is_finished()
        && !interrupt::is_raised()
        && stepped.is_ok()
        && show(calibrator.progress()).is_continue()
    {
        stepped = connection.step(&mut calibrator);
    }
    if !connection.brake(calibrator.brake_orders()).is_empty() {
        return Err(Failure::new(advice::about_running_motors("drawer")));
    }
    Ok(stepped.map(|()| calibrator.result().cloned())?)
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    options::check_simulated(arguments.sim, arguments.scene.is_any_given())?;
    let store = Store::new(common.data_dir.as_deref(), arguments.sim)?;
    store.calibration_path(&arguments.calibration)?;
    let target = arguments.drawer.clone().unwrap_or(Target::ONLY_THYMIO);
    let mut connection = if arguments.sim {
        let mut rig = Rig::new(&arguments.scene.scene(options::seed(arguments.seed))?);
        rig.set_speed(arguments.speed.0);
        rig.connect(&[Role::Drawer])
    } else {
        // A wrong target is better heard of before anyone has set the robot up.
        super::compile::meet(&mut wires::connect(std::slice::from_ref(&target))?, &target)?;
        tell(
            "Take the pen OUT. Stand the drawer on its start mark: in the pale outline, with its pen hole over the white ring.",
        );
        if !arguments.yes {
            confirm("Then press Enter. It will turn and drive for about a minute.")?;
        }
        wires::connect(&[target])?
    };

    interrupt::catch()?;
    let bar = progress_bar(100);
    let measured = measure(&mut connection, &store, |progress| {
        bar.set_position((progress * 100.0) as u64);
        ControlFlow::Continue(())
    });
    let seconds = connection.now.as_secs_f64();
    bar.finish_and_clear();
    let figures = match measured? {
        Some(result) => result.map_err(|error| {
            Failure::new(format!("calibration refused: {error}")).then(advice::for_calibration(&error))
        })?,
        None => return Err(Failure::new("calibration was interrupted, and nothing was stored")),
    };

    let (stored, path) = store.save_calibration(&arguments.calibration, figures)?;
    if common.json {
        let mut found = json!(stored);
        (found["file"], found["seconds"]) = (json!(path.to_string_lossy()), json!(seconds.round()));
        return print(found);
    }
    let (name, figures) = (&stored.name, &stored.figures);
    let ([left, right], white, black) = (figures.wheel_base_mm, figures.white, figures.black);
    print(format_args!("Speed        {:.3} mm/s per unit", figures.mm_per_s_per_unit))?;
    print(format_args!("Wheel base   {left:.1} mm turning left, {right:.1} mm turning right"))?;
    print(format_args!("Sensors      white {} and {}, black {} and {}", white[0], white[1], black[0], black[1]))?;
    print(format_args!("Stored as \"{name}\" in {}, after {seconds:.0} s.", path.display()))?;
    print(format_args!(
        "Write \"{name}\" on a sticker on the robot. It is back where it began: put the pen IN when you play."
    ))
}
