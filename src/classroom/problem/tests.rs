use std::collections::BTreeSet;

use super::*;
use crate::classroom::storage::FileAction;
use crate::message::Language;
use crate::robots::bus::NodeError;
use crate::robots::bus::loaded_program::RobotError;
use crate::robots::estimation::Implausible;
use crate::robots::table::Cause;
use crate::robots::transport::OpenError;
use crate::robots::transport::target::Endpoint;

fn unopened(cause: OpenError) -> Problem {
    Problem::Link(LinkError {
        endpoint: Endpoint::Serial("COM3".to_owned()),
        cause,
    })
}

fn unusable(error: RobotError) -> Problem {
    Problem::at("COM3", RobotProblem::Unusable(error))
}

/// Problems that can reach the page, and whose cure for the terminal names a command or a flag.
fn problems_on_the_page() -> Vec<Problem> {
    let disk_full = io::ErrorKind::StorageFull.into();
    let mut problems = vec![
        Problem::NoRobot,
        unopened(OpenError::Missing(String::new())),
        unopened(OpenError::NoPermission(String::new())),
        unusable(RobotError::Node(NodeError::SeveralNodes(vec![1, 2]))),
        Problem::at("COM3", RobotProblem::SameNodeId),
        Problem::Calibration(CalibrationError::Implausible(Implausible::OffItsMark)),
        Problem::Program(ProgramError::about_file("master.aesl", Text::default())),
        Problem::from(AgentError::TooDeep("minimax".to_owned())),
        Problem::from(StorageError::Io {
            action: FileAction::Write,
            path: "data".into(),
            error: disk_full,
        }),
        Problem::from(StorageError::InUse("data".into())),
        Problem::from(StorageError::NothingToResume("data".into())),
        Problem::from(StorageError::NoSuchMatch("7".to_owned())),
        Problem::from(StorageError::NoSuchCalibration {
            name: "Zoé".to_owned(),
            known: Vec::new(),
        }),
    ];
    let causes = [
        Cause::LostGrid,
        Cause::Lifted,
        Cause::Blocked,
        Cause::OffMark,
        Cause::Restarted,
        Cause::ProgramFault,
        Cause::NoAnswer,
        Cause::LostTrack,
        Cause::MissedMoves,
        Cause::Calibration,
        Cause::MoveRefused,
        Cause::Stalled,
        Cause::WhichMaster,
    ];
    for cause in causes {
        for (robot, is_simulated) in [(Role::Master, false), (Role::Drawer, false), (Role::Drawer, true)] {
            problems.push(Problem::Stop {
                stop: Stop::new(cause, robot),
                is_simulated,
            });
            problems.push(Problem::FinalStop {
                stop: Stop::new(cause, robot),
                is_simulated,
            });
        }
    }
    problems
}

#[test]
fn a_teacher_on_the_page_is_never_told_to_type_anything() {
    for problem in problems_on_the_page() {
        let cure = problem.page_words().cure;
        let translations: BTreeSet<&str> = Language::all().map(|language| cure.get(language)).collect();
        for cure in &translations {
            assert!(
                cure.ends_with('.') && !cure.contains("--") && !cure.contains('`'),
                "{problem:?}: {cure}"
            );
        }
        assert_eq!(translations.len(), Language::all().count(), "{problem:?}");
    }
}

#[test]
fn a_port_without_permission_points_to_the_udev_rule() {
    let finding = unopened(OpenError::NoPermission(String::new())).finding();
    assert_eq!(finding.kind, "no_permission");
    assert!(finding.cure.contains("70-thymio.rules"));
}

#[test]
fn a_robot_without_prox_comm_is_told_to_update() {
    let mut node = crate::aseba::firmware::Firmware::OLDEST.description();
    node.variables
        .retain(|variable| !variable.name.starts_with("prox.comm"));
    let finding = unusable(crate::robots::bus::loaded_program::check_robot(&node).unwrap_err()).finding();
    assert_eq!(finding.kind, "old_firmware");
    assert!(finding.cure.contains("firmware upgrader"));
}
