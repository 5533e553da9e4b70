//! Waiting for two robots whose targets are known, until both answer.

use std::time::Duration;

use crate::classroom::problem::{Problem, RobotProblem};
use crate::robots::bus::flasher::FlashError;
use crate::robots::bus::loaded_program::RobotError;
use crate::robots::bus::{Idle, NodeError, Session};
use crate::robots::estimation::CalibrationError;
use crate::robots::table::{Cause, Role, is_ours};
use crate::robots::transport::Connection;
use crate::robots::transport::target::Target;

/// How long a robot may stay silent before it counts as missing. An idle robot is polled once a second.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(3);

pub struct RobotWait {
    pub targets: [Target; 2],
    /// The errors of the links that could not be opened, each with its link's index. Those links are retried
    /// continually.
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

    /// Polls the robots once. Returns true when both have answered, or when further waiting cannot help.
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
        // Waiting cannot fix a target that matches several robots, so stop waiting and let the next step report the
        // cure.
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

/// Like [`missing_robots`], for a connection whose first sessions have these roles. A robot is listed only once it has
/// had enough time to answer.
pub fn missing_robots_after_timeout(connection: &Connection, roles: &[Role]) -> Vec<Role> {
    let Connection { bus, now, .. } = connection;
    let is_missing = |session: &Session| {
        let link = &bus.links[session.link];
        // Robots on one radio take turns to send their descriptions, so one may be silent for a while.
        let may_await_its_turn = link.is_up()
            && bus.sessions.iter().filter(|other| other.link == session.link).count() > 1
            && session.description().is_none()
            && session.failure(link, *now).is_none();
        *now > SILENCE_TIMEOUT && !answers(session, *now) && !may_await_its_turn
    };
    let sessions = roles.iter().zip(&bus.sessions);
    sessions
        .filter(|(_, session)| is_missing(session))
        .map(|(role, _)| *role)
        .collect()
}

/// Whether switching a robot on or plugging it in may be enough to fix `problem`.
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

/// Whether a failed calibration or flashing failed only because a robot could not be reached.
pub fn is_a_lost_robot(problem: &Problem) -> bool {
    match problem {
        Problem::Robot {
            problem: RobotProblem::Flash(error),
            ..
        } => {
            matches!(error, FlashError::Interrupted | FlashError::Robot(RobotError::Node(_)))
        }
        Problem::Robot {
            problem: RobotProblem::MotorsMayRun,
            ..
        } => true,
        Problem::Calibration(CalibrationError::Interrupted | CalibrationError::Robot(RobotError::Node(_))) => true,
        other => is_worth_waiting(other),
    }
}

fn answers(session: &Session, now: Duration) -> bool {
    session.description().is_some() && session.silence(now) < SILENCE_TIMEOUT
}
