//! `morpion flash`: stores the programs in the robots' flash memory, so that they can play without a computer.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::common_options::Common;
use super::console::{confirm, fail_if_interrupted, print};
use super::language::{translate, translated};
use super::output_files::{self, OutputKind};
use super::output_streams::tell;
use super::{Failure, calibrate, options, robot_prompts};
use crate::aseba::abo;
use crate::aseba::aesl::ProgramFile;
use crate::aseba::firmware::Firmware;
use crate::classroom::problem::{UsageProblem, robot_name};
use crate::classroom::setup::flash_run::FlashRun;
use crate::classroom::storage::DataFolder;
use crate::classroom::storage::calibrations::RobotName;
use crate::classroom::storage::custom_robot_programs::read_programs;
use crate::message::text;
use crate::native::disk::Disk;
use crate::native::{self, interrupt};
use crate::robots::bus::loaded_program::LoadedProgram;
use crate::robots::estimation::Calibration;
use crate::robots::own_programs::OwnPrograms;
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
    /// Store the master.aesl and drawer.aesl in this folder, which may be any two programs
    #[arg(long, value_name = "DIR")]
    programs: Option<PathBuf>,
    /// Touch no robot, and write both programs here: .aesl files for Aseba Studio, VMCODE.ABO for SD cards
    #[arg(long, value_name = "DIR", conflicts_with_all = ["master", "drawer"])]
    export: Option<PathBuf>,
    /// The firmware of the robots that the SD cards are for
    #[arg(long, value_name = "N", default_value = "14", requires = "export")]
    firmware: Firmware,
}

/// The programs to store.
enum ToStore {
    /// Morpion's programs or edited copies of them, whose drawer needs a robot's measured figures.
    OfAMatch(Programs),
    Own(OwnPrograms),
}

impl ToStore {
    fn read(folder: Option<&Path>) -> Result<Self, Failure> {
        let Some(folder) = folder.filter(|folder| read_programs(&Disk, Some(folder)).is_err()) else {
            return Ok(Self::OfAMatch(options::programs(folder)?.standalone()?));
        };
        let programs = options::own_programs(folder)?;
        programs.check_that_no_host_is_needed()?;
        Ok(Self::Own(programs))
    }

    fn calibrated(self, figures: Option<&Calibration>) -> Self {
        match self {
            Self::OfAMatch(programs) => Self::OfAMatch(programs.calibrated(figures)),
            own => own,
        }
    }

    fn file(&self, role: Role) -> &ProgramFile {
        match self {
            Self::OfAMatch(programs) => programs.file(role),
            Self::Own(programs) => programs.file(role),
        }
    }

    fn on_session(&self, role: Role, session: usize) -> LoadedProgram {
        match self {
            Self::OfAMatch(programs) => programs.on_session(role, session),
            Self::Own(programs) => programs.on_session(role, session),
        }
    }
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let folder = common.folders()?.real;
    let stored = arguments
        .calibration
        .as_ref()
        .map(|name| folder.calibration(name))
        .transpose()?;
    let mut programs = if arguments.erase {
        ToStore::OfAMatch(Programs::flashed())
    } else {
        ToStore::read(arguments.programs.as_deref())?
    };
    programs = programs.calibrated(stored.as_ref().map(|stored| &stored.figures));
    let takes_figures = matches!(programs, ToStore::OfAMatch(_));
    if stored.is_some() && !takes_figures {
        tell(translate!("flashing.calibration_unused"));
    }
    let name = stored.map(|stored| stored.name).filter(|_| takes_figures);
    let is_for_the_master_alone = arguments.master.is_some() && arguments.drawer.is_none();
    let mut must_measure =
        takes_figures && name.is_none() && !(arguments.uncalibrated || arguments.erase || is_for_the_master_alone);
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
        options::check_distinct(master, drawer)?;
    }
    if arguments.erase {
        tell(translate!("flashing.warning_erase"));
    } else {
        tell(translate!("flashing.warning_replace"));
    }
    if !arguments.yes && std::io::IsTerminal::is_terminal(&std::io::stdin()) {
        confirm(translate!("flashing.press_enter"))?;
    }
    // Calibration can fail, so if the drawer's target is already known, calibrate before flashing either robot.
    if let Some(drawer) = arguments.drawer.as_ref().filter(|_| std::mem::take(&mut must_measure)) {
        programs = measured(programs, drawer, &folder)?;
    }
    interrupt::catch()?;
    let mut connection = native::connect(&[])?;
    let flash = |robots, programs: &ToStore, connection: &mut Connection| {
        let mut run = FlashRun::begin(
            robots,
            |role, session| programs.on_session(role, session),
            arguments.erase,
            connection,
        );
        // Ctrl-C is only checked after this loop. Flashing is quick, and stopping halfway would leave the two robots
        // with mismatched programs.
        let result = loop {
            if let Some(result) = run.step(connection) {
                break result;
            }
        };
        for (role, target) in run.confirmed_robots() {
            print_confirmation(*role, target, arguments.erase, name.as_deref(), common)?;
        }
        result?;
        fail_if_interrupted()
    };
    let named = Role::BOTH
        .into_iter()
        .zip(given)
        .filter_map(|(role, target)| Some((role, target.clone()?)));
    let named: Vec<(Role, Target)> = named.collect();
    if named.is_empty() {
        for role in Role::BOTH {
            let target = robot_prompts::one_robot(role, &mut connection)?;
            if role == Role::Drawer && must_measure {
                connection.restart_with(&[]);
                programs = measured(programs, &target, &folder)?;
            }
            flash(vec![(role, target)], &programs, &mut connection)?;
        }
    } else {
        flash(named, &programs, &mut connection)?;
    }
    if !arguments.erase {
        tell(translate!("flashing.how_to_play"));
    }
    Ok(())
}

/// Asks the user to put the drawer on the sheet, calibrates it there, and returns the programs with that calibration.
fn measured(programs: ToStore, drawer: &Target, folder: &DataFolder) -> Result<ToStore, Failure> {
    tell(translate!("flashing.must_measure"));
    let mut connection = calibrate::connect_on_the_sheet(drawer, false)?;
    interrupt::catch()?;
    Ok(programs.calibrated(Some(&calibrate::measure(&mut connection, folder)?)))
}

fn print_confirmation(
    role: Role,
    target: &Target,
    is_erased: bool,
    calibration: Option<&str>,
    common: &Common,
) -> Result<(), Failure> {
    if common.json {
        let done = if is_erased { "erased" } else { "flashed" };
        let calibration = calibration.filter(|_| role == Role::Drawer);
        return print(json!({ "robot": role, "target": target.to_string(), "done": done, "calibration": calibration }));
    }
    let robot = robot_name(role);
    let clause = if is_erased {
        text!("flashing.erased", robot, target)
    } else {
        text!("flashing.flashed", robot, target)
    };
    print(translated(&clause.as_sentence()))
}

fn export(programs: &ToStore, folder: &Path, firmware: Firmware, common: &Common) -> Result<(), Failure> {
    let node = firmware.description();
    let mut files = Vec::new();
    for role in Role::BOTH {
        let file = programs.file(role);
        let card = folder.join(format!("{role}-sd-card"));
        let bytecode = file.compile(&node)?.bytecode;
        files.push((folder.join(role.file_name()), file.to_aesl().into_bytes()));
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
