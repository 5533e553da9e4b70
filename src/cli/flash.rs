//! `morpion flash`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::common_options::Common;
use super::console::{confirm, print};
use super::language::{translate, translated};
use super::output_files::{self, OutputKind};
use super::output_streams::tell;
use super::{Failure, calibrate, compile, options, robot_prompts};
use crate::aseba::abo;
use crate::aseba::firmware::Firmware;
use crate::classroom::problem::{Problem, RobotPlace, RobotProblem, UsageProblem, the};
use crate::classroom::storage::DataFolder;
use crate::classroom::storage::calibrations::RobotName;
use crate::message::text;
use crate::native::{self, interrupt};
use crate::robots::bus::Job;
use crate::robots::bus::flasher::Flasher;
use crate::robots::table::{Programs, Role};
use crate::robots::transport::Connection;
use crate::robots::transport::target::Target;

#[derive(clap::Args)]
pub struct Arguments {
    /// Where the master is [default: ask for one robot after the other]
    #[arg(long, value_name = "TARGET")]
    master: Option<Target>,
    /// Where the drawer is
    #[arg(long, value_name = "TARGET")]
    drawer: Option<Target>,
    /// Remove the stored programs
    #[arg(long, conflicts_with_all = ["calibration", "uncalibrated", "programs", "export"])]
    erase: bool,
    /// Do not wait for Enter. The drawer is then not measured, so it needs --calibration or --uncalibrated
    #[arg(long)]
    yes: bool,
    /// The drawer's stored calibration [default: measure the drawer on the sheet]
    #[arg(long, value_name = "NAME")]
    calibration: Option<RobotName>,
    /// Give the drawer the figures of an average robot
    #[arg(long, conflicts_with = "calibration")]
    uncalibrated: bool,
    /// Use the master.aesl and drawer.aesl in this folder
    #[arg(long, value_name = "DIR")]
    programs: Option<PathBuf>,
    /// Touch no robot, and write both programs here: .aesl files for Aseba Studio, VMCODE.ABO for SD cards
    #[arg(long, value_name = "DIR", conflicts_with_all = ["master", "drawer"])]
    export: Option<PathBuf>,
    /// The firmware of the robots that the SD cards are for
    #[arg(long, value_name = "N", default_value = "14", requires = "export")]
    firmware: Firmware,
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let folder = common.folders()?.real;
    let stored = arguments
        .calibration
        .as_ref()
        .map(|name| folder.calibration(name))
        .transpose()?;
    let mut programs = if arguments.erase {
        Programs::flashed()
    } else {
        options::programs(arguments.programs.as_deref())?.standalone()?
    };
    programs = programs.calibrated(stored.as_ref().map(|stored| &stored.figures));
    let name = stored.map(|stored| stored.name);
    let is_for_the_master_alone = arguments.master.is_some() && arguments.drawer.is_none();
    let mut must_measure = name.is_none() && !(arguments.uncalibrated || arguments.erase || is_for_the_master_alone);
    if must_measure && (arguments.yes || arguments.export.is_some()) {
        return Err(UsageProblem::FlashNeedsFigures.into());
    }
    if let Some(name) = &name {
        tell(translate!("flashing.calibration", name));
    }
    if let Some(folder) = &arguments.export {
        return export(&programs, folder, arguments.firmware, common);
    }

    let given = [&arguments.master, &arguments.drawer];
    if let [Some(master), Some(drawer)] = given {
        options::check_apart(master, drawer)?;
    }
    if arguments.erase {
        tell(translate!("flashing.warning_erase"));
    } else {
        tell(translate!("flashing.warning_replace"));
    }
    // With targets named, a script needs no answer.
    let is_guided = given == [&None, &None];
    if !arguments.yes && std::io::IsTerminal::is_terminal(&std::io::stdin()) {
        confirm(translate!("flashing.press_enter"))?;
    }
    // The measuring can fail, so it comes before anything is written wherever the drawer is known by then.
    if let Some(drawer) = arguments.drawer.as_ref().filter(|_| std::mem::take(&mut must_measure)) {
        programs = measured(programs, drawer, &folder)?;
    }
    interrupt::catch()?;
    let mut connection = native::connect(&[])?;
    // A robot's own program cannot be read back, so the master's stays unless the drawer answers too.
    if let [Some(_), Some(drawer)] = given {
        connection.restart_with(std::slice::from_ref(drawer));
        compile::meet(&mut connection, drawer)?;
    }
    let done = if arguments.erase { "erased" } else { "flashed" };
    for (role, target) in Role::BOTH
        .into_iter()
        .zip(given)
        .filter(|(_, target)| is_guided || target.is_some())
    {
        let target = match target {
            Some(target) => target.clone(),
            None => robot_prompts::one_robot(role, &mut connection)?,
        };
        if role == Role::Drawer && must_measure {
            connection.restart_with(&[]);
            programs = measured(programs, &target, &folder)?;
        }
        flash(&mut connection, &programs, role, &target, arguments.erase)?;
        if common.json {
            let calibration = name.as_ref().filter(|_| role == Role::Drawer);
            print(json!({ "robot": role, "target": target.to_string(), "done": done, "calibration": calibration }))?;
        } else {
            let robot = the(role);
            let clause = if arguments.erase {
                text!("flashing.erased", robot, target)
            } else {
                text!("flashing.flashed", robot, target)
            };
            print(translated(&clause.as_sentence()))?;
        }
    }
    if !arguments.erase {
        tell(translate!("flashing.how_to_play"));
    }
    Ok(())
}

/// Asks people to stand the drawer on the sheet, and gives its program the figures that are measured there.
fn measured(programs: Programs, drawer: &Target, folder: &DataFolder) -> Result<Programs, Failure> {
    tell(translate!("flashing.must_measure"));
    let mut connection = calibrate::connect_on_the_sheet(drawer, false)?;
    interrupt::catch()?;
    Ok(programs.calibrated(Some(&calibrate::measure(&mut connection, folder)?)))
}

fn flash(
    connection: &mut Connection,
    programs: &Programs,
    role: Role,
    target: &Target,
    erases: bool,
) -> Result<(), Failure> {
    connection.restart_with(std::slice::from_ref(target));
    let mut flasher = Flasher::new(programs.on_session(role, 0), erases);
    while !flasher.is_finished() && !interrupt::is_raised() {
        connection.step(&mut flasher)?;
    }
    let place = RobotPlace {
        role: Some(role),
        target: Some(target.to_string()),
    };
    Ok(flasher.into_result().map_err(|error| Problem::Robot {
        place,
        problem: RobotProblem::Flash(error),
    })?)
}

fn export(programs: &Programs, folder: &Path, firmware: Firmware, common: &Common) -> Result<(), Failure> {
    let node = firmware.description();
    let mut files = Vec::new();
    for role in Role::BOTH {
        let file = programs.file(role);
        let card = folder.join(format!("{role}-sd-card"));
        let bytecode = file.compile(&node)?.bytecode;
        files.push((folder.join(role.file_name()), file.with_its_constants().into_bytes()));
        files.push((
            card.join("VMCODE.ABO"),
            abo::write(&node, firmware.version().into(), &bytecode),
        ));
    }
    let draft = |(path, contents): &(PathBuf, Vec<u8>)| {
        common
            .output(path, OutputKind::RobotProgram)
            .creating_folders()
            .draft(contents)
    };
    output_files::commit(files.iter().map(draft).collect::<Result<Vec<_>, _>>()?)?;
    if firmware == Firmware::OLDEST {
        tell(translate!("flashing.firmware_9"));
    }
    let names: Vec<String> = files.iter().map(|(path, _)| path.display().to_string()).collect();
    if common.json {
        return print(json!({ "files": names, "firmware": firmware.version() }));
    }
    print(translate!("flashing.exported", files = names.join(", "), firmware))
}
