//! `morpion doctor`

use std::path::Path;

use serde::Serialize;

use super::{Common, Failure, advice, print, tell};
use crate::host::rivals::{Rival, rivals};
use crate::host::store::Store;
use crate::host::target::{Endpoint, Target};
use crate::host::{Medium, usb, wires};
use crate::node::checkup::{Checkup, Health};
use crate::node::resident::ResidentError;
use crate::node::{Job, NodeError, Session};
use crate::table::is_ours;

/// Below this the robot's last battery light blinks.
const LOW_VOLTS: f64 = 3.4;
const POOR_LINK_PERCENT: u32 = 70;
const TWIN_PERCENT: u32 = 130;

#[derive(clap::Args)]
pub struct Arguments {
    /// Look here, once for each place [default: every Thymio and dongle that is plugged in]
    #[arg(long)]
    target: Vec<Target>,
}

#[derive(Serialize)]
pub struct Robot {
    port: String,
    node: u16,
    firmware: i16,
    battery_volts: f64,
    link_percent: u32,
    /// The one that it would draw with, since a robot cannot say which is its own.
    calibration: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Problem {
    /// A word for programs, which stays the same.
    pub kind: &'static str,
    pub problem: String,
    pub cure: String,
}

#[derive(Default, Serialize)]
pub struct Diagnosis {
    robots: Vec<Robot>,
    calibrations: Vec<String>,
    pub problems: Vec<Problem>,
}

impl Diagnosis {
    fn add(&mut self, kind: &'static str, problem: impl ToString, cure: &str) {
        self.problems.push(Problem { kind, problem: problem.to_string(), cure: cure.to_owned() });
    }

    fn add_error(&mut self, place: &dyn std::fmt::Display, error: ResidentError) {
        let kind = match error {
            ResidentError::FirmwareTooOld => "old_firmware",
            ResidentError::NotAThymio(_) => "not_a_thymio",
            _ => "no_answer",
        };
        self.add(kind, format_args!("{place}: {error}"), advice::for_robot(&error));
    }

    fn add_unopened(&mut self, error: &wires::LinkError) {
        let cure = advice::for_link(error);
        self.add(if cure == advice::NO_PERMISSION { "no_permission" } else { "cannot_open" }, error, cure);
    }

    fn add_robot(&mut self, endpoint: &Endpoint, node: u16, health: Health, calibration: Option<String>) {
        let Health { firmware, battery_volts, answered_percent } = health;
        let place = Target { endpoint: endpoint.clone(), node: Some(node) };
        if answered_percent >= TWIN_PERCENT {
            self.add("same_node_id", format_args!("{place}: two robots answer with this node id"), advice::SAME_ID);
        } else if answered_percent < POOR_LINK_PERCENT {
            let problem = format!("{place}: only {answered_percent} % of questions are answered");
            self.add("poor_link", problem, "Bring the robot nearer to the dongle, or use a cable.");
        }
        // Aseba Playground has no battery, and says 0.
        if (0.1..LOW_VOLTS).contains(&battery_volts) {
            let problem = format!("{place}: its battery is low, at {battery_volts} V");
            self.add("low_battery", problem, "Charge it by its USB cable before you play or flash.");
        }
        let (port, link_percent) = (endpoint.to_string(), answered_percent.min(100));
        self.robots.push(Robot { port, node, firmware, battery_volts, link_percent, calibration });
    }
}

/// The part of a diagnosis that opens no port.
pub fn diagnose_computer(given: &[Target], store: &Store) -> Result<Diagnosis, Failure> {
    let mut diagnosis = Diagnosis::default();
    for stored in store.calibrations()? {
        match stored {
            Ok(stored) => diagnosis.calibrations.push(stored.name),
            Err(error) => diagnosis.add("calibration", &error, advice::for_store(&error).unwrap_or_default()),
        }
    }
    if given.iter().all(|target| !matches!(target.endpoint, Endpoint::Tcp { .. })) {
        for rival in rivals(Path::new("/")) {
            match rival {
                Rival::ThymioSuite => diagnosis.add("thymio_suite", "Thymio Suite is running", advice::CLOSE_OTHERS),
                Rival::ModemManager => {
                    diagnosis.add("modem_manager", "ModemManager may take a Thymio for a modem", advice::INSTALL_RULE)
                }
            }
        }
    }
    Ok(diagnosis)
}

pub fn diagnose(given: &[Target], store: &Store) -> Result<Diagnosis, Failure> {
    let mut diagnosis = diagnose_computer(given, store)?;
    let calibration = store.calibration(None).ok().flatten().map(|stored| stored.name);
    let plugged =
        || usb::thymio_ports().into_iter().map(|port| Target { endpoint: Endpoint::Serial(port.path), node: None });
    let targets: Vec<Target> = if given.is_empty() { plugged().collect() } else { given.to_vec() };
    if targets.is_empty() {
        diagnosis.add("no_robot", "no Thymio or dongle is plugged in", advice::PLUG_IN);
        return Ok(diagnosis);
    }

    let (mut connection, mut unopened) = (wires::connect(&[])?, Vec::new());
    let Medium::Real(wires) = &mut connection.medium else { unreachable!("the connection was made of wires") };
    let links: Vec<usize> = targets.iter().map(|target| wires.open(&target.endpoint)).collect();
    let endpoints = wires.endpoints().len();
    connection.bus.add_link(endpoints - 1);
    for (link, endpoint) in connection.bus.links.iter_mut().zip(wires.endpoints()) {
        link.is_dongle = usb::is_dongle(endpoint);
    }
    let named = targets.iter().zip(&links).filter_map(|(target, link)| Some((*link, target.node?)));
    let mut checkup = Checkup::new(is_ours, named.collect());
    while !checkup.is_finished() && unopened.len() < endpoints {
        if let Err(error) = connection.step(&mut checkup) {
            diagnosis.add_unopened(&error);
            unopened.push(error.endpoint);
        }
    }
    if connection.bus.sessions.iter().any(Session::has_stopped_foreign_program) {
        tell(advice::LIGHTS_GO_OUT);
    }
    for (target, link) in targets.iter().zip(links).filter(|(target, _)| !unopened.contains(&target.endpoint)) {
        let found: Vec<u16> = connection.bus.links[link].nodes.keys().copied().collect();
        match target.node {
            _ if found.is_empty() => diagnosis.add_error(target, NodeError::NoAnswer.into()),
            Some(wanted) if !found.contains(&wanted) => {
                diagnosis.add_error(target, NodeError::NoSuchNode { wanted, found }.into())
            }
            _ => {}
        }
        for session in connection.bus.sessions.iter().filter(|session| session.link == link) {
            let Some(node) = session.wanted.filter(|node| target.node.is_none_or(|wanted| wanted == *node)) else {
                continue;
            };
            let place = Target { node: Some(node), ..target.clone() };
            match Checkup::result(session) {
                _ if session.is_vetting() => {
                    let problem = format!("{place}: the robot did not confirm that its program has stopped");
                    diagnosis.add("no_answer", problem, advice::SWITCH_OFF);
                }
                Ok(health) => diagnosis.add_robot(&target.endpoint, node, health, calibration.clone()),
                Err(error) => diagnosis.add_error(&place, error),
            }
        }
    }
    diagnosis.robots.sort_by(|a, b| (&a.port, a.node).cmp(&(&b.port, b.node)));
    Ok(diagnosis)
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let diagnosis = diagnose(&arguments.target, &Store::new(common.data_dir.as_deref(), false)?)?;
    if common.json {
        print(serde_json::json!(diagnosis))?;
    } else {
        for Robot { port, node, firmware, battery_volts, link_percent, calibration } in &diagnosis.robots {
            let calibration = calibration.as_ref().map_or("none".to_owned(), |name| format!("\"{name}\" by default"));
            print(format_args!(
                "{port}#{node}: firmware {firmware}, battery {battery_volts:.2} V, link {link_percent} %, calibration {calibration}"
            ))?;
        }
        match diagnosis.calibrations.as_slice() {
            [] => print("No drawer is calibrated yet: `morpion calibrate` takes a minute.")?,
            names => print(format_args!("Calibrations: {}", names.join(", ")))?,
        }
        diagnosis
            .problems
            .iter()
            .try_for_each(|Problem { problem, cure, .. }| print(format_args!("\nProblem: {problem}\n{cure}")))?;
    }
    match diagnosis.problems.len() {
        0 if common.json => Ok(()),
        0 => print("Nothing is wrong."),
        _ => Err(Failure::new("")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::aseba::firmware::Firmware;
    use crate::node::resident::check_robot;

    #[test]
    fn a_robot_without_prox_comm_is_told_to_update() {
        let (mut node, mut diagnosis) = (Firmware::OLDEST.description(), Diagnosis::default());
        node.variables.retain(|variable| !variable.name.starts_with("prox.comm"));
        diagnosis.add_error(&"COM3", check_robot(&node).unwrap_err());
        assert_eq!(
            (diagnosis.problems[0].kind, &*diagnosis.problems[0].cure),
            ("old_firmware", advice::UPDATE_FIRMWARE)
        );
    }

    /// No file is closed to root, who may be running the tests, so the error is made by hand.
    #[cfg(unix)]
    #[test]
    fn a_port_without_permission_points_to_the_udev_rule() {
        let cause = wires::OpenError::Serial(std::io::Error::from(std::io::ErrorKind::PermissionDenied).into());
        let mut diagnosis = Diagnosis::default();
        diagnosis.add_unopened(&wires::LinkError { endpoint: Endpoint::Serial("/dev/ttyACM0".to_owned()), cause });
        assert_eq!(diagnosis.problems[0].kind, "no_permission");
        assert!(diagnosis.problems[0].cure.contains("70-thymio.rules"));
    }
}
