//! A team's own two programs on the real robots: the teacher's request, and the run until the motors have stopped.

use serde::Serialize;

use crate::classroom::Refusal;
use crate::classroom::problem::{CommandProblem, Problem, RobotProblem, WorkshopProblem};
use crate::classroom::storage::DataFolder;
use crate::classroom::storage::workshop::{TeamId, WorkshopFiles};
use crate::robots::bus::Job;
use crate::robots::bus::motor_stop::Brake;
use crate::robots::own_programs::{InfraredMessage, OwnPrograms, OwnProgramsRun};
use crate::robots::table::Role;
use crate::robots::transport::Connection;

/// The teacher's request to run a team's programs, or to store them in the robots.
pub struct TeamPrograms {
    pub team: String,
    pub programs: OwnPrograms,
    pub stores: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TeamProgramsView {
    team: String,
    status: TeamProgramsStatus,
    infrared: Vec<InfraredMessage>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
enum TeamProgramsStatus {
    /// The robots have yet to be found.
    Waiting,
    Loading,
    Running,
    Stopping,
}

pub struct TeamRun {
    team: String,
    run: OwnProgramsRun,
    brake: Option<Brake>,
    link_problem: Option<Problem>,
}

impl TeamPrograms {
    /// Reads the programs of a team of the current class, and fails if they cannot be run or stored.
    pub fn read(folder: &DataFolder, id: TeamId, stores: bool) -> Result<Self, Refusal> {
        let team = WorkshopFiles::new(folder)
            .current_team(id)
            .filter(|team| team.work.has_robot_programs());
        let team = team.ok_or_else(|| Refusal::failed(WorkshopProblem::NoRobotPrograms))?;
        let programs = team.work.robot_programs().map_err(Refusal::failed)?;
        if stores {
            programs.check_that_no_host_is_needed().map_err(Refusal::failed)?;
        }
        Ok(Self {
            team: team.name,
            programs,
            stores,
        })
    }

    pub fn view(&self) -> TeamProgramsView {
        TeamProgramsView {
            team: self.team.clone(),
            status: TeamProgramsStatus::Waiting,
            infrared: Vec::new(),
        }
    }
}

impl TeamRun {
    /// The connection that is passed to [`Self::step`] must have the master's session first, and then the drawer's.
    pub fn begin(TeamPrograms { team, programs, .. }: TeamPrograms) -> Self {
        Self {
            team,
            run: OwnProgramsRun::new(programs),
            brake: None,
            link_problem: None,
        }
    }

    pub fn is_stopping(&self) -> bool {
        self.brake.is_some()
    }

    /// Begins to stop the motors. Keep calling [`Self::step`] until it returns a result.
    pub fn stop(&mut self, connection: &mut Connection) {
        if self.brake.is_none() {
            self.brake = Some(connection.begin_braking(self.run.brake_requests(), &mut ()));
        }
    }

    /// Returns the outcome once the run has ended and the motors have been stopped.
    pub fn step(&mut self, connection: &mut Connection) -> Option<Result<(), Problem>> {
        let Some(brake) = &mut self.brake else {
            self.link_problem = connection.step(&mut self.run).err().map(Problem::Link);
            if self.link_problem.is_some() || self.run.is_finished() {
                self.stop(connection);
            }
            return None;
        };
        if !connection.step_brake(brake, &mut ()) {
            return None;
        }
        let may_still_drive = brake
            .unconfirmed()
            .next()
            .map(|session| Problem::of(Role::BOTH[session], RobotProblem::MotorsMayRun));
        let unusable = self
            .run
            .failure
            .take()
            .map(|(role, error)| Problem::of(role, RobotProblem::Unusable(error)));
        let fault = self
            .run
            .fault()
            .map(|(_, fault)| CommandProblem::ProgramFault(fault.clone()).into());
        Some(
            may_still_drive
                .or(self.link_problem.take())
                .or(unusable)
                .or(fault)
                .map_or(Ok(()), Err),
        )
    }

    pub fn view(&self, connection: &Connection) -> TeamProgramsView {
        TeamProgramsView {
            team: self.team.clone(),
            status: match self.run.running_time(connection.now) {
                _ if self.is_stopping() => TeamProgramsStatus::Stopping,
                Some(_) => TeamProgramsStatus::Running,
                None => TeamProgramsStatus::Loading,
            },
            infrared: self.run.infrared.messages.clone(),
        }
    }
}
