//! What a person can do about each thing that goes wrong.

use std::io::ErrorKind;

use crate::calibrate::{CalibrationError, Implausible};
use crate::host::store::StoreError;
use crate::host::target::Endpoint;
use crate::host::usb;
use crate::host::wires::{LinkError, OpenError};
use crate::node::NodeError;
use crate::node::resident::ResidentError;
use crate::table::{Cause, Role, Stop};

pub const NO_PERMISSION: &str = "Install hardware-notes/70-thymio.rules in /etc/udev/rules.d and plug the cable in again, or join the `dialout` group and log in again.";
pub const CLOSE_OTHERS: &str =
    "Close Thymio Suite, Aseba Studio and any other Morpion, then unplug the cable and plug it in again.";
pub const INSTALL_RULE: &str =
    "Install hardware-notes/70-thymio.rules in /etc/udev/rules.d and plug the cable in again.";
pub const PLUG_IN: &str = "Plug in a robot that is switched on, with a cable that carries data, or a dongle. If Thymio Suite was open, close it and plug the cable in again. To play without robots: morpion play --sim";
pub const SAME_ID: &str = "Connect one of them by cable. Or give it another id: run `call _rf.nodeid(2)` on it in Aseba Studio, and restart it.";
pub const UPDATE_FIRMWARE: &str =
    "Update it with the firmware upgrader of Aseba 1.6. Thymio Suite may not take so old a robot.";
pub const LIGHTS_GO_OUT: &str = "A robot's lights go out when Morpion finds it, though it is still on. Any program but Morpion's is stopped, so that it does not drive off the desk; what is stored in the robot is kept.";
pub const SWITCH_OFF: &str = "If it moves, hold its centre button for three seconds.";
const PUT_BACK: &str = "Put the drawer on its start mark and press its centre button.";

/// A port of Windows is no file.
fn is_present(port: &str) -> bool {
    std::path::Path::new(port).exists() || usb::thymio_ports().iter().any(|found| found.path == port)
}

pub fn for_link(error: &LinkError) -> &'static str {
    match &error.cause {
        OpenError::Socket(_) => "Check the host and the port, and that the simulator or Aseba switch there is running.",
        OpenError::Serial(cause)
            if cause.kind == serialport::ErrorKind::Io(ErrorKind::PermissionDenied) && cfg!(unix) =>
        {
            NO_PERMISSION
        }
        OpenError::Serial(_) if matches!(&error.endpoint, Endpoint::Serial(path) if is_present(path)) => {
            "If that is a Thymio's port, another program may hold it. Close Thymio Suite, Aseba Studio and any other Morpion."
        }
        OpenError::Serial(_) | OpenError::NoThymio => {
            "Switch the robot on and plug it in. `morpion doctor` lists the ports, and what may be in the way."
        }
        OpenError::SeveralThymios(_) => "Name one of those ports.",
    }
}

pub fn for_robot(error: &ResidentError) -> &'static str {
    match error {
        ResidentError::Node(NodeError::NoAnswer) => {
            "Check that the robot is on and that this is its port. Close Thymio Suite and Aseba Studio."
        }
        ResidentError::Node(NodeError::NoSuchNode { .. }) => {
            "Switch that robot on, or end the target with one of those ids."
        }
        ResidentError::Node(NodeError::SeveralNodes(_)) => "End the target with one of those ids, as in ser:COM3#1.",
        ResidentError::Node(NodeError::NoDescription) => {
            "Bring the robot nearer to the dongle, or use a cable. Two robots with one node id do this too: switch one off."
        }
        ResidentError::NotAThymio(_) => "Give the target of a Thymio II, or of a simulator of one.",
        ResidentError::FirmwareTooOld => UPDATE_FIRMWARE,
        ResidentError::Program(_) => "Correct the program, or leave out --programs to use the built-in one.",
    }
}

pub fn for_calibration(error: &CalibrationError) -> &'static str {
    match error {
        CalibrationError::Robot(error) => for_robot(error),
        CalibrationError::Interrupted => {
            "Check its cable and its battery, put it back on its start mark, and calibrate again."
        }
        CalibrationError::Implausible(Implausible::NoPaper) => {
            "Stand the drawer on its start mark on the printed sheet, and calibrate again."
        }
        CalibrationError::Implausible(Implausible::InvisibleInk { .. }) => {
            "Check that the drawer is on its start mark. Print the sheet with a laser printer or a photocopier: infrared sees through many inkjet inks."
        }
        CalibrationError::Implausible(Implausible::ScaledPrint(_)) => {
            "Print the sheet again at actual size, without \"fit to page\". Its bar must be 100 mm long."
        }
        CalibrationError::Implausible(Implausible::OffItsMark) => {
            "Stand the drawer in the pale outline with its pen hole over the white ring, check that the sheet's bar is 100 mm long, and calibrate again."
        }
    }
}

pub fn for_store(error: &StoreError) -> Option<&'static str> {
    Some(match error {
        StoreError::Io { error, .. }
            if matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge) =>
        {
            "Free some space. `morpion play --resume` carries a match on."
        }
        StoreError::Io { .. } => return None,
        StoreError::Unreadable { .. } => "The file is left as it is. Correct it or move it away.",
        StoreError::Newer { .. } => "Update Morpion. The file is left as it is.",
        StoreError::InUse(_) => "Close it, or give this table a folder of its own with --data-dir.",
        StoreError::NoFolder => "Choose one with --data-dir.",
        StoreError::NoSuchCalibration { .. } => "`morpion calibrate --calibration NAME` stores one.",
        StoreError::NothingToResume(_) => {
            "Leave out --resume to begin one. Simulated matches are kept apart, and resumed with --sim."
        }
        StoreError::NoSuchMatch(_) => "`morpion replay` lists them.",
    })
}

pub fn about_running_motors(robot: impl std::fmt::Display) -> String {
    format!("the {robot} did not confirm that its motors have stopped. {SWITCH_OFF}")
}

/// What has happened, as a clause.
pub fn about_stop(stop: &Stop) -> String {
    let robot = stop.robot;
    let what = match stop.cause {
        Cause::LostGrid => "the drawer has lost the grid".to_owned(),
        Cause::Lifted => "the drawer was lifted".to_owned(),
        Cause::Blocked => "the drawer's wheels are blocked".to_owned(),
        Cause::OffMark => "the drawer is not on its start mark".to_owned(),
        Cause::Restarted => "the drawer was restarted, and no longer knows where it is".to_owned(),
        Cause::ProgramFault => format!("the {robot}'s program failed"),
        Cause::NoAnswer => format!("the {robot} does not answer"),
        Cause::LostTrack => "the master's game is not the one in the journal".to_owned(),
        Cause::MissedMoves => "moves were made that the host never saw, and the master has forgotten them".to_owned(),
        Cause::Calibration => "the drawer cannot be calibrated".to_owned(),
    };
    stop.detail.as_ref().map_or(what.clone(), |detail| format!("{what}: {detail}"))
}

/// What to do while the table waits.
pub fn for_stop(stop: &Stop) -> String {
    match (stop.cause, stop.robot, stop.unsure_of) {
        (.., Some(cell)) => {
            format!("Is the mark at {cell} complete on the paper? If it is, answer y. Either way: {PUT_BACK}")
        }
        (Cause::NoAnswer, ..) => "Check its cable and its battery.".to_owned(),
        (Cause::LostTrack, ..) => "Switch the master off and on, so that it takes the journal's game.".to_owned(),
        (Cause::MissedMoves, ..) => "That game is closed without them. Play the next on a fresh sheet.".to_owned(),
        (Cause::Restarted | Cause::ProgramFault, Role::Drawer, _) => {
            format!("{PUT_BACK} If the paper shows a mark that the board lacks, abandon the game.")
        }
        (Cause::ProgramFault, Role::Master, _) => {
            "Correct the program, or leave out --programs to use the built-in one.".to_owned()
        }
        (Cause::Calibration, ..) => "Try another --seed, or --uncalibrated.".to_owned(),
        (Cause::OffMark, ..) => format!(
            "{PUT_BACK} It must face the master. If the sheet has no black block in its left margin, print it again: morpion sheet"
        ),
        (Cause::LostGrid, ..) => format!("{PUT_BACK} If it happens again, run `morpion calibrate`."),
        _ => PUT_BACK.to_owned(),
    }
}
