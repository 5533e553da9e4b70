//! `morpion flash`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Common, Failure, advice, confirm, find, options, print, tell};
use crate::aseba::abo;
use crate::aseba::firmware::Firmware;
use crate::host::store::{RobotName, Store, failed_to};
use crate::host::target::Target;
use crate::host::{interrupt, wires};
use crate::node::Job;
use crate::node::flasher::{FlashError, Flasher};
use crate::table::{Programs, Role};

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
    let store = Store::new(common.data_dir.as_deref(), false)?;
    let needs_calibration = !arguments.erase && !arguments.uncalibrated;
    let stored = if needs_calibration { store.calibration(arguments.calibration.as_ref())? } else { None };
    let programs =
        options::programs(arguments.programs.as_ref())?.calibrated(stored.as_ref().map(|stored| &stored.figures));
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
    tell(match arguments.erase {
        true => "This removes the program that is stored in each robot, whatever it is.",
        false => "This replaces the program that is stored in each robot. It cannot be read back or saved.",
    });
    // With targets named, a script needs no answer.
    let is_guided = given == [&None, &None];
    if !arguments.yes && std::io::IsTerminal::is_terminal(&std::io::stdin()) {
        confirm("Press Enter to go on, or Ctrl-C to leave.")?;
    }
    interrupt::catch()?;
    let done = if arguments.erase { "erased" } else { "flashed" };
    for (role, target) in Role::BOTH.into_iter().zip(given).filter(|(_, target)| is_guided || target.is_some()) {
        let target = target.clone().map_or_else(|| find::one_robot(role), Ok)?;
        flash(&programs, role, &target, arguments.erase)?;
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

fn flash(programs: &Programs, role: Role, target: &Target, erases: bool) -> Result<(), Failure> {
    let mut connection = wires::connect(std::slice::from_ref(target))?;
    let mut flasher = Flasher::new(programs.resident(role, 0), erases);
    while !flasher.is_finished() && !interrupt::is_raised() {
        connection.step(&mut flasher)?;
    }
    flasher.into_result().map_err(|error| {
        Failure::new(format!("the {role} at {target}: {error}")).then(match &error {
            FlashError::Robot(error) => advice::for_robot(error),
            _ => "Charge its battery, connect it by cable, and flash again.",
        })
    })
}

fn export(programs: &Programs, folder: &Path, firmware: Firmware, common: &Common) -> Result<(), Failure> {
    let (node, mut files) = (firmware.description(), Vec::new());
    for role in Role::BOTH {
        let (resident, card) = (programs.resident(role, 0), folder.join(format!("{role}-sd-card")));
        let bytecode = resident.file().compile(&node)?.bytecode;
        files.push((folder.join(role.file_name()), resident.file().with_its_constants().into_bytes()));
        files.push((card.join("VMCODE.ABO"), abo::write(&node, firmware.version().into(), &bytecode)));
    }
    // Even an earlier export is not replaced, since a class may have edited it.
    if let Some((path, _)) = files.iter().find(|(path, new)| std::fs::read(path).is_ok_and(|old| old != *new)) {
        return Err(Failure::new(format!("{} is there already", path.display())).then("Choose a new folder."));
    }
    for (path, contents) in &files {
        let parent = path.parent().unwrap_or(folder);
        std::fs::create_dir_all(parent).map_err(failed_to("create", parent))?;
        std::fs::write(path, contents).map_err(failed_to("write", path))?;
    }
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
