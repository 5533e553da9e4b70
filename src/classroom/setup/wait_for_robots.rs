//! Waiting for two robots whose places are known, until both answer.

use std::time::Duration;

use crate::classroom::problem::{Problem, RobotProblem};
use crate::robots::bus::loaded_program::RobotError;
use crate::robots::bus::{Idle, NodeError, Session};
use crate::robots::table::{Cause, Role, is_ours};
use crate::robots::transport::Connection;
use crate::robots::transport::target::Target;

/// A robot with nothing to do is asked once a second.
const GONE: Duration = Duration::from_secs(3);

pub struct RobotWait {
    pub targets: [Target; 2],
    /// Why ports could not be opened at first. They are tried again all the time.
    link_problems: Vec<(usize, Problem)>,
}

impl RobotWait {
    pub fn begin(targets: [Target; 2], connection: &mut Connection) -> Self {
        connection.restart_with(&targets);
        Self {
            targets,
            link_problems: Vec::new(),
        }
    }

    /// True once there is nothing more to wait for.
    pub fn step(&mut self, connection: &mut Connection) -> bool {
        for session in &mut connection.bus.sessions {
            session.vet(is_ours);
        }
        if let Err(error) = connection.step(&mut Idle)
            && let Some(link) = connection.link_to(&error.endpoint)
        {
            self.link_problems.push((link, Problem::Link(error)));
        }
        let bus = &connection.bus;
        self.link_problems.retain(|(link, _)| !bus.links[*link].is_up());
        // Waiting would not mend this, and the next step says what does.
        let is_ambiguous = |session: &Session| {
            let failure = session.failure(&bus.links[session.link], connection.now);
            matches!(failure, Some(NodeError::SeveralNodes(_)))
        };
        let is_there = |session: &Session| answers(session, connection.now) && !session.is_vetting();
        bus.sessions.iter().any(is_ambiguous) || bus.sessions.iter().all(is_there)
    }

    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.link_problems.iter().map(|(_, problem)| problem)
    }
}

/// The robots that do not answer, on a connection whose sessions are the master's and the drawer's.
pub fn missing_robots(connection: &Connection) -> Vec<Role> {
    let sessions = Role::BOTH.into_iter().zip(&connection.bus.sessions);
    sessions
        .filter(|(_, session)| !answers(session, connection.now))
        .map(|(role, _)| role)
        .collect()
}

/// The same, once they have had the time to answer.
pub fn robots_gone(connection: &Connection) -> Vec<Role> {
    if connection.now > GONE {
        missing_robots(connection)
    } else {
        Vec::new()
    }
}

/// Whether switching a robot on or plugging it in may be all that this takes.
pub fn is_worth_waiting(problem: &Problem) -> bool {
    match problem {
        Problem::Link(_) => true,
        Problem::FinalStop { stop, .. } => stop.cause == Cause::NoAnswer,
        Problem::Robot {
            problem: RobotProblem::Unusable(RobotError::Node(error)),
            ..
        } => !matches!(error, NodeError::SeveralNodes(_)),
        _ => false,
    }
}

fn answers(session: &Session, now: Duration) -> bool {
    session.description().is_some() && session.silence(now) < GONE
}
