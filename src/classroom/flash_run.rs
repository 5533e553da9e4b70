//! Storing the programs in both robots, or erasing them, one robot after the other.

use crate::node::Job;
use crate::node::flasher::Flasher;
use crate::problem::{Problem, RobotProblem};
use crate::table::{Programs, Role};
use crate::transport::Connection;
use crate::transport::target::Target;

pub struct FlashRun {
    pub targets: [Target; 2],
    pub erases: bool,
    programs: Programs,
    role: Role,
    flasher: Flasher,
}

impl FlashRun {
    pub fn begin(targets: [Target; 2], programs: Programs, erases: bool, connection: &mut Connection) -> Self {
        connection.restart_with(&targets);
        Self {
            flasher: flasher(&programs, Role::Master, erases),
            role: Role::Master,
            targets,
            erases,
            programs,
        }
    }

    /// Returns how it ended, once it has.
    pub fn step(&mut self, connection: &mut Connection) -> Option<Result<(), Problem>> {
        if let Err(error) = connection.step(&mut self.flasher) {
            return Some(Err(Problem::Link(error)));
        }
        if !self.flasher.is_finished() {
            return None;
        }
        let next = flasher(&self.programs, Role::Drawer, self.erases);
        let result = std::mem::replace(&mut self.flasher, next).into_result();
        match (result, std::mem::replace(&mut self.role, Role::Drawer)) {
            (Err(error), role) => Some(Err(Problem::of(role, RobotProblem::Flash(error)))),
            (Ok(()), Role::Master) => None,
            (Ok(()), Role::Drawer) => Some(Ok(())),
        }
    }
}

fn flasher(programs: &Programs, role: Role, erases: bool) -> Flasher {
    Flasher::new(programs.on_session(role, role as usize), erases)
}
