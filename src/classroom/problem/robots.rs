//! The causes and cures of problems with a single robot.

use super::entry::{CatalogueEntry, Cure};
use super::files;
use crate::message::{Text, text};
use crate::robots::bus::NodeError;
use crate::robots::bus::flasher::FlashError;
use crate::robots::bus::loaded_program::RobotError;
use crate::robots::table::Role;

pub fn entry(problem: &RobotProblem, role: Option<Role>) -> CatalogueEntry {
    let robot = role.map_or_else(|| text!("robot.the_robot"), robot_name);
    match problem {
        RobotProblem::Unusable(error) => unusable(error),
        RobotProblem::SameNodeId => {
            let by_cable = text!("problem.same_node_id.cure");
            let renumber = text!("problem.same_node_id.change_id");
            let cause = text!("problem.same_node_id.cause");
            CatalogueEntry::new(
                "same_node_id",
                cause,
                Cure {
                    in_terminal: by_cable.then(&renumber),
                    on_page: by_cable,
                },
            )
        }
        RobotProblem::PoorLink { answered_percent } => CatalogueEntry::new(
            "poor_link",
            text!("problem.poor_link.cause", answered_percent),
            come_nearer(),
        ),
        RobotProblem::LowBattery { volts } => CatalogueEntry::new(
            "low_battery",
            text!("problem.low_battery.cause", volts = Text::decimal(*volts, 2)),
            text!("problem.low_battery.cure"),
        ),
        RobotProblem::ProgramMayRun => {
            CatalogueEntry::new("no_answer", text!("problem.program_may_run.cause"), switch_off())
        }
        RobotProblem::MotorsMayRun => CatalogueEntry::new("motors", text!("problem.motors.cause", robot), switch_off()),
        RobotProblem::Flash(error) => not_flashed(error),
    }
}

pub fn unusable(error: &RobotError) -> CatalogueEntry {
    match error {
        RobotError::Node(error) => not_found(error),
        RobotError::NotAThymio(name) => CatalogueEntry::new(
            "not_a_thymio",
            text!("problem.not_a_thymio.cause", name),
            Cure {
                in_terminal: text!("problem.not_a_thymio.cure_in_terminal"),
                on_page: text!("problem.not_a_thymio.cure_on_page"),
            },
        ),
        RobotError::FirmwareTooOld => CatalogueEntry::new(
            "old_firmware",
            text!("problem.old_firmware.cause"),
            text!("problem.old_firmware.cure"),
        ),
        RobotError::Program(error) => files::program(error),
    }
}

fn not_found(error: &NodeError) -> CatalogueEntry {
    let listed = |ids: &[u16]| ids.iter().map(|id| format!("#{id}")).collect::<Vec<_>>().join(", ");
    let find_again = text!("problem.robot.examine_again");
    let (cause, cure) = match error {
        NodeError::NoAnswer => (
            text!("problem.robot.silent.cause"),
            Cure::from(text!("problem.robot.silent.cure")),
        ),
        NodeError::NoSuchNode { wanted, found } => {
            let found = listed(found);
            let in_terminal = text!("problem.robot.wrong_node.cure");
            let cause = text!("problem.robot.wrong_node.cause", wanted, found);
            (
                cause,
                Cure {
                    in_terminal,
                    on_page: find_again,
                },
            )
        }
        NodeError::SeveralNodes(found) => {
            let found = listed(found);
            let in_terminal = text!("problem.robot.several_nodes.cure_in_terminal");
            let on_page = text!("problem.robot.several_nodes.cure_on_page");
            let cause = text!("problem.robot.several_nodes.cause", found);
            (cause, Cure { in_terminal, on_page })
        }
        NodeError::NoDescription => (
            text!("problem.robot.no_description.cause"),
            Cure::from(come_nearer().then(&text!("problem.robot.no_description.cure"))),
        ),
    };
    CatalogueEntry::new("no_answer", cause, cure)
}

fn not_flashed(error: &FlashError) -> CatalogueEntry {
    let cause = match error {
        FlashError::Robot(error) => return unusable(error),
        FlashError::Interrupted => text!("problem.not_flashed.lost"),
        FlashError::Unconfirmed => text!("problem.not_flashed.unconfirmed"),
        FlashError::Refused(fault) => text!("problem.not_flashed.reported").colon(&fault.text()),
    };
    let cure = text!("problem.not_flashed.cure");
    CatalogueEntry::new("not_flashed", cause, cure)
}

fn come_nearer() -> Text {
    text!("problem.poor_link.cure")
}

fn switch_off() -> Text {
    text!("problem.motors.cure")
}

/// Identifies the robot that has a problem, by its role and its target, as far as they are known.
#[derive(Clone, Debug, Default)]
pub struct RobotPlace {
    pub role: Option<Role>,
    pub target: Option<String>,
}

#[derive(Debug)]
pub enum RobotProblem {
    Unusable(RobotError),
    SameNodeId,
    PoorLink {
        answered_percent: u32,
    },
    LowBattery {
        volts: f64,
    },
    /// The robot was told to stop a program that is not Morpion's, and has not confirmed that it stopped.
    ProgramMayRun,
    MotorsMayRun,
    Flash(FlashError),
}

/// The translated words "the master" or "the drawer", for use as the subject of a sentence.
pub fn robot_name(role: Role) -> Text {
    match role {
        Role::Master => text!("robot.the_master"),
        Role::Drawer => text!("robot.the_drawer"),
    }
}
