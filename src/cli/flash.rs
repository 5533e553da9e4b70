//! `morpion flash`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::output_files::{self, Kind};
use super::{Common, Failure, compile, confirm, find, options, print, tell};
use crate::aseba::abo;
use crate::aseba::firmware::Firmware;
use crate::node::Job;
use crate::node::flasher::Flasher;
use crate::platform::{self, interrupt};
use crate::problem::{Problem, RobotPlace, RobotProblem};
use crate::storage::calibrations::RobotName;
use crate::table::{Programs, Role};
use crate::transport::Connection;
use crate::transport::target::Target;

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
    /// Do not wait for Enter after the warning
    #[arg(long)]
    yes: bool,
    /// The drawer's calibration [default: the one stored last]
    #[arg(long, value_name = "NAME")]
    calibration: Option<RobotName>,
    /// Use no calibration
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
    let needs_calibration = !arguments.erase && !arguments.uncalibrated;
    let stored = if needs_calibration {
        folder.calibration(arguments.calibration.as_ref())?
    } else {
        None
    };
    let programs =
        options::programs(arguments.programs.as_deref())?.calibrated(stored.as_ref().map(|stored| &stored.figures));
    let name = stored.map(|stored| stored.name);
    match &name {
        Some(name) => tell(format_args!("The drawer's program has the calibration \"{name}\".")),
        None if needs_calibration => tell("The drawer is not calibrated. It draws better after `morpion calibrate`."),
        None => {}
    }
    if let Some(folder) = &arguments.export {
        return export(&programs, folder, arguments.firmware, common);
    }

    let given = [&arguments.master, &arguments.drawer];
    if let [Some(master), Some(drawer)] = given {
        options::check_apart(master, drawer)?;
    }
    if arguments.erase {
        tell("This removes the program that is stored in each robot, whatever it is.");
    } else {
        tell("This replaces the program that is stored in each robot. It cannot be read back or saved.");
    }
    // With targets named, a script needs no answer.
    let is_guided = given == [&None, &None];
    if !arguments.yes && std::io::IsTerminal::is_terminal(&std::io::stdin()) {
        confirm("Press Enter to go on, or Ctrl-C to leave.")?;
    }
    interrupt::catch()?;
    let mut connection = platform::connect(&[])?;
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
            None => find::one_robot(role, &mut connection)?,
        };
        flash(&mut connection, &programs, role, &target, arguments.erase)?;
        if common.json {
            let calibration = name.as_ref().filter(|_| role == Role::Drawer);
            print(json!({ "robot": role, "target": target.to_string(), "done": done, "calibration": calibration }))?;
        } else {
            print(format_args!("The {role} at {target} confirms that it is {done}."))?;
        }
    }
    if !arguments.erase {
        tell("To play: unplug each robot, switch it off and on, wait three seconds, and press its centre button.");
    }
    Ok(())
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
            .output(path, Kind::RobotProgram)
            .creating_folders()
            .draft(contents)
    };
    output_files::commit(files.iter().map(draft).collect::<Result<Vec<_>, _>>()?)?;
    if firmware == Firmware::OLDEST {
        tell(
            "On firmware 9, only a robot whose node id is 1 takes the SD card's program. Flash a wireless one by cable.",
        );
    }
    let names: Vec<String> = files.iter().map(|(path, _)| path.display().to_string()).collect();
    if common.json {
        return print(json!({ "files": names, "firmware": firmware.version() }));
    }
    print(format_args!(
        "Wrote {}.\nA robot ignores its SD card's program unless it has firmware {firmware}.",
        names.join(", ")
    ))
}
