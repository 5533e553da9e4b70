//! Flashes the programs into the robots, or erases them, one robot after the other. The page and the terminal both use
//! this module.
//!
//! A robot's own program cannot be read back, so nothing is written until every robot has answered.

use crate::classroom::problem::{Problem, RobotPlace, RobotProblem};
use crate::robots::bus::flasher::{FlashError, Flasher};
use crate::robots::bus::loaded_program::{LoadedProgram, Presence};
use crate::robots::bus::{Idle, Job};
use crate::robots::table::Role;
use crate::robots::transport::Connection;
use crate::robots::transport::target::Target;

pub struct FlashRun {
    /// The robots in the order in which they are flashed, which is also the order of their sessions.
    robots: Vec<(Role, Target)>,
    pub erases: bool,
    /// Each robot's program, as it is before the robot has been contacted.
    programs: Vec<LoadedProgram>,
    stage: FlashRunStage,
    /// How many of the robots have confirmed that they were flashed or erased.
    confirmed: usize,
}

enum FlashRunStage {
    WaitingForAnswers(Vec<LoadedProgram>),
    Flashing(Box<Flasher>),
}

impl FlashRun {
    /// `program` returns the program for a role, on the session with the given index.
    pub fn begin(
        robots: Vec<(Role, Target)>,
        program: impl Fn(Role, usize) -> LoadedProgram,
        erases: bool,
        connection: &mut Connection,
    ) -> Self {
        let targets: Vec<Target> = robots.iter().map(|(_, target)| target.clone()).collect();
        connection.restart_with(&targets);
        let programs: Vec<_> = robots
            .iter()
            .enumerate()
            .map(|(session, (role, _))| program(*role, session))
            .collect();
        Self {
            stage: FlashRunStage::WaitingForAnswers(programs.clone()),
            confirmed: 0,
            robots,
            erases,
            programs,
        }
    }

    /// The robots that have confirmed that they were flashed or erased, even if a later robot has failed.
    pub fn confirmed_robots(&self) -> &[(Role, Target)] {
        &self.robots[..self.confirmed]
    }

    /// Returns the result once the run has ended.
    pub fn step(&mut self, connection: &mut Connection) -> Option<Result<(), Problem>> {
        self.advance(connection).transpose()
    }

    /// Advances the run by one step. Returns `Some` once every robot has confirmed that it was flashed or erased.
    fn advance(&mut self, connection: &mut Connection) -> Result<Option<()>, Problem> {
        match &mut self.stage {
            FlashRunStage::WaitingForAnswers(awaited) => {
                if !have_all_answered(awaited, &self.robots, connection)? {
                    return Ok(None);
                }
            }
            FlashRunStage::Flashing(flasher) => {
                connection.step(&mut **flasher)?;
                if !flasher.is_finished() {
                    return Ok(None);
                }
                flasher
                    .result()
                    .map_err(|error| failure(&self.robots[self.confirmed], error))?;
                self.confirmed += 1;
            }
        }
        let Some(program) = self.programs.get(self.confirmed) else {
            return Ok(Some(()));
        };
        let flasher = Flasher::new(program.clone(), self.erases);
        self.stage = FlashRunStage::Flashing(Box::new(flasher));
        Ok(None)
    }
}

fn have_all_answered(
    awaited: &mut [LoadedProgram],
    robots: &[(Role, Target)],
    connection: &mut Connection,
) -> Result<bool, Problem> {
    connection.step(&mut Idle)?;
    for (program, robot) in awaited.iter_mut().zip(robots) {
        program
            .step(&mut connection.bus, connection.now)
            .map_err(|error| failure(robot, FlashError::Robot(error)))?;
        if program.was_connected() && connection.bus.is_lost(program.session, connection.now) {
            return Err(failure(robot, FlashError::Interrupted));
        }
    }
    Ok(awaited.iter().all(|program| program.presence() != Presence::Unknown))
}

fn failure((role, target): &(Role, Target), error: FlashError) -> Problem {
    Problem::Robot {
        place: RobotPlace {
            role: Some(*role),
            target: Some(target.to_string()),
        },
        problem: RobotProblem::Flash(error),
    }
}
