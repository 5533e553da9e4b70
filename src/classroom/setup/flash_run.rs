//! Storing the programs in both robots, or erasing them, one robot after the other.
//!
//! A robot's own program cannot be read back, so nothing is written until both robots have answered.

use crate::classroom::problem::{Problem, RobotProblem};
use crate::robots::bus::flasher::{FlashError, Flasher};
use crate::robots::bus::loaded_program::{LoadedProgram, Presence};
use crate::robots::bus::{Idle, Job};
use crate::robots::table::{Programs, Role};
use crate::robots::transport::Connection;
use crate::robots::transport::target::Target;

pub struct FlashRun {
    pub targets: [Target; 2],
    pub erases: bool,
    programs: Programs,
    /// The master and the drawer, until both have answered.
    awaited: Option<[LoadedProgram; 2]>,
    role: Role,
    flasher: Flasher,
}

impl FlashRun {
    pub fn begin(targets: [Target; 2], programs: Programs, erases: bool, connection: &mut Connection) -> Self {
        connection.restart_with(&targets);
        Self {
            flasher: flasher(&programs, Role::Master, erases),
            awaited: Some(Role::BOTH.map(|role| programs.on_session(role, role as usize))),
            role: Role::Master,
            targets,
            erases,
            programs,
        }
    }

    /// Whether the master has confirmed its part, whatever has become of the drawer's.
    pub fn has_done_the_master(&self) -> bool {
        self.role == Role::Drawer
    }

    /// Returns how it ended, once it has.
    pub fn step(&mut self, connection: &mut Connection) -> Option<Result<(), Problem>> {
        if let Some(robots) = &mut self.awaited {
            match have_both_answered(robots, connection) {
                Ok(true) => self.awaited = None,
                Ok(false) => {}
                Err(problem) => return Some(Err(problem)),
            }
            return None;
        }
        if let Err(error) = connection.step(&mut self.flasher) {
            return Some(Err(Problem::Link(error)));
        }
        if !self.flasher.is_finished() {
            return None;
        }
        let next = flasher(&self.programs, Role::Drawer, self.erases);
        let result = std::mem::replace(&mut self.flasher, next).into_result();
        match (result, self.role) {
            (Err(error), role) => Some(Err(Problem::of(role, RobotProblem::Flash(error)))),
            (Ok(()), Role::Master) => {
                self.role = Role::Drawer;
                None
            }
            (Ok(()), Role::Drawer) => Some(Ok(())),
        }
    }
}

fn have_both_answered(robots: &mut [LoadedProgram; 2], connection: &mut Connection) -> Result<bool, Problem> {
    connection.step(&mut Idle)?;
    for (role, robot) in Role::BOTH.into_iter().zip(robots.iter_mut()) {
        let failure = |error| Problem::of(role, RobotProblem::Flash(error));
        robot
            .step(&mut connection.bus, connection.now)
            .map_err(|error| failure(FlashError::Robot(error)))?;
        if robot.was_met() && connection.bus.is_lost(robot.session, connection.now) {
            return Err(failure(FlashError::Interrupted));
        }
    }
    Ok(robots.iter().all(|robot| robot.presence() != Presence::Unknown))
}

fn flasher(programs: &Programs, role: Role, erases: bool) -> Flasher {
    Flasher::new(programs.on_session(role, role as usize), erases)
}
