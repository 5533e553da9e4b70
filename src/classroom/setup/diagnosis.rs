//! The diagnosis behind `doctor`: which robots answer, and what is wrong with them or with the computer.

use serde::{Serialize, Serializer};

use crate::classroom::Environment;
use crate::classroom::problem::{Problem, RobotProblem};
use crate::classroom::storage::DataFolder;
use crate::robots::bus::health_check::{Health, HealthCheck};
use crate::robots::bus::loaded_program::RobotError;
use crate::robots::bus::{Job, NodeError, Session};
use crate::robots::table::is_ours;
use crate::robots::transport::Connection;
use crate::robots::transport::target::{Endpoint, Target};

/// The voltage below which a battery counts as low. Below it, the robot's last battery light blinks.
const LOW_VOLTS: f64 = 3.4;
/// A voltage below this value means that there is no battery. Aseba Playground's robots report 0.
const NO_BATTERY_VOLTS: f64 = 0.1;
const POOR_LINK_PERCENT: u32 = 70;
/// The number of answers per hundred requests at or above which two robots must be sharing one node id.
const DUPLICATE_ID_PERCENT: u32 = 130;

/// The result of examining the robots and the computer, in the form that `doctor --json` prints.
#[derive(Default, Serialize)]
pub struct Diagnosis {
    pub robots: Vec<ExaminedRobot>,
    pub calibrations: Vec<String>,
    #[serde(serialize_with = "as_findings")]
    pub problems: Vec<Problem>,
    #[serde(skip)]
    pub has_stopped_a_program: bool,
}

#[derive(Serialize)]
pub struct ExaminedRobot {
    pub port: String,
    pub node: u16,
    pub firmware: i16,
    pub battery_volts: f64,
    pub link_percent: u32,
}

pub struct Examination {
    targets: Vec<Target>,
    health_check: HealthCheck,
    unopened: Vec<Endpoint>,
    diagnosis: Diagnosis,
}

fn as_findings<S: Serializer>(problems: &[Problem], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(problems.iter().map(Problem::finding))
}

/// Runs the checks that need no open port: the stored calibrations, and other programs that may hold the ports.
pub fn examine_computer(given: &[Target], folder: &DataFolder, environment: &dyn Environment) -> Diagnosis {
    let mut diagnosis = Diagnosis::default();
    for stored in folder.calibrations().unwrap_or_else(|error| vec![Err(error)]) {
        match stored {
            Ok(stored) => diagnosis.calibrations.push(stored.name),
            Err(error) => diagnosis.problems.push(Problem::StoredCalibration(error)),
        }
    }
    let uses_sockets = given
        .iter()
        .any(|target| matches!(target.endpoint, Endpoint::Tcp { .. }));
    if !uses_sockets {
        diagnosis
            .problems
            .extend(environment.port_conflicts().into_iter().map(Problem::PortConflict));
    }
    diagnosis
}

impl Examination {
    /// Begins to examine the `given` targets or, if there are none, every Thymio and dongle that is plugged in.
    pub fn begin(
        given: &[Target],
        connection: &mut Connection,
        folder: &DataFolder,
        environment: &dyn Environment,
    ) -> Self {
        let mut diagnosis = examine_computer(given, folder, environment);
        let mut targets = given.to_vec();
        if targets.is_empty() {
            targets.extend(
                connection
                    .plugged_ports()
                    .into_iter()
                    .map(|endpoint| Target { endpoint, node: None }),
            );
        }
        if targets.is_empty() {
            diagnosis.problems.push(Problem::NoRobot);
        }
        connection.restart_on(targets.iter().map(|target| &target.endpoint));
        let named = targets
            .iter()
            .filter_map(|target| connection.link_to(&target.endpoint).zip(target.node))
            .collect();
        Self {
            targets,
            health_check: HealthCheck::new(is_ours, named),
            unopened: Vec::new(),
            diagnosis,
        }
    }

    /// Returns the diagnosis once it is complete.
    pub fn step(&mut self, connection: &mut Connection) -> Option<Diagnosis> {
        if self.health_check.is_finished() || self.unopened.len() == connection.endpoints().len() {
            return Some(self.conclude(connection));
        }
        if let Err(error) = connection.step(&mut self.health_check) {
            self.unopened.push(error.endpoint.clone());
            self.diagnosis.problems.push(Problem::Link(error));
        }
        None
    }

    fn conclude(&mut self, connection: &Connection) -> Diagnosis {
        for target in std::mem::take(&mut self.targets) {
            if !self.unopened.contains(&target.endpoint) {
                self.judge_target(&target, connection);
            }
        }
        let mut diagnosis = std::mem::take(&mut self.diagnosis);
        diagnosis
            .robots
            .sort_by(|a, b| (&a.port, a.node).cmp(&(&b.port, b.node)));
        diagnosis.has_stopped_a_program = connection.bus.sessions.iter().any(Session::has_stopped_foreign_program);
        diagnosis
    }

    fn judge_target(&mut self, target: &Target, connection: &Connection) {
        let link = connection.link_to(&target.endpoint).expect("every target has a link");
        let found: Vec<u16> = connection.bus.links[link].nodes.keys().copied().collect();
        let absence = match target.node {
            _ if found.is_empty() => Some(NodeError::NoAnswer),
            Some(wanted) if !found.contains(&wanted) => Some(NodeError::NoSuchNode { wanted, found }),
            _ => None,
        };
        if let Some(error) = absence {
            self.add(target, RobotProblem::Unusable(RobotError::Node(error)));
        }
        for session in connection.bus.sessions.iter().filter(|session| session.link == link) {
            if let Some(node) = session.wanted
                && target.node.is_none_or(|wanted| wanted == node)
            {
                self.judge_robot(&target.endpoint, node, session);
            }
        }
    }

    fn judge_robot(&mut self, endpoint: &Endpoint, node: u16, session: &Session) {
        let place = Target {
            endpoint: endpoint.clone(),
            node: Some(node),
        };
        if session.is_vetting() {
            return self.add(&place, RobotProblem::ProgramMayRun);
        }
        let Health {
            firmware,
            battery_volts,
            answered_percent,
        } = match HealthCheck::result(session) {
            Ok(health) => health,
            Err(error) => return self.add(&place, RobotProblem::Unusable(error)),
        };
        if answered_percent >= DUPLICATE_ID_PERCENT {
            self.add(&place, RobotProblem::SameNodeId);
        } else if answered_percent < POOR_LINK_PERCENT {
            self.add(&place, RobotProblem::PoorLink { answered_percent });
        }
        if (NO_BATTERY_VOLTS..LOW_VOLTS).contains(&battery_volts) {
            self.add(&place, RobotProblem::LowBattery { volts: battery_volts });
        }
        self.diagnosis.robots.push(ExaminedRobot {
            port: endpoint.to_string(),
            node,
            firmware,
            battery_volts,
            link_percent: answered_percent.min(100),
        });
    }

    fn add(&mut self, place: &Target, problem: RobotProblem) {
        self.diagnosis.problems.push(Problem::at(place, problem));
    }
}
