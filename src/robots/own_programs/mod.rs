//! Any two programs for the master and the drawer. Unlike the programs of a match, they share no variables with the
//! host, which only loads them, watches them and stops them.

use std::time::Duration;

use serde::Serialize;

use super::bus::loaded_program::{LoadedProgram, RobotError, check_robot};
use super::bus::motor_stop::BrakeRequest;
use super::bus::runner::{Emitted, Runner};
use super::bus::turn_taking::TurnTaking;
use super::bus::{Bus, Job, NodeError, Session};
use super::table::{Programs, Role};
use crate::aseba::aesl::{ProgramError, ProgramFile};
use crate::aseba::firmware::Firmware;
use crate::message::Text;

/// The lesson's worked solution for a robot. The two solutions play a game with each other, with no host.
pub fn worked_solution(role: Role) -> ProgramFile {
    let source = match role {
        Role::Master => include_str!("../../../aseba/lesson/master-6.aseba"),
        Role::Drawer => include_str!("../../../aseba/lesson/drawer-6.aseba"),
    };
    ProgramFile::plain(&format!("{role}-6.aseba"), source)
}

/// The master's program and the drawer's, both of which compile for the latest firmware.
#[derive(Clone, Debug)]
pub struct OwnPrograms([ProgramFile; 2]);

impl OwnPrograms {
    /// The worked solution stands in for a program that is `None`.
    pub fn new(files: [Option<ProgramFile>; 2]) -> Result<Self, ProgramError> {
        let mut files = files.into_iter();
        let files = Role::BOTH.map(|role| files.next().flatten().unwrap_or_else(|| worked_solution(role)));
        let node = Firmware::LATEST.description();
        for file in &files {
            file.compile(&node)?;
        }
        Ok(Self(files))
    }

    pub fn file(&self, role: Role) -> &ProgramFile {
        &self.0[role as usize]
    }

    /// Fails if the drawer is one that a host guides, since such a drawer would stand still once it is stored.
    pub fn check_that_no_host_is_needed(&self) -> Result<(), ProgramError> {
        let drawer = self.file(Role::Drawer);
        if Programs::is_a_guided_drawer(drawer)? {
            return Err(Programs::needs_a_host(drawer));
        }
        Ok(())
    }

    pub fn on_session(&self, role: Role, session: usize) -> LoadedProgram {
        LoadedProgram::without_contract(session, self.file(role).clone())
    }
}

/// A value that a robot has begun to send, or has begun to hear, by infrared.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct InfraredMessage {
    pub robot: Role,
    pub is_heard: bool,
    pub value: i16,
    /// The time since the programs started, in seconds.
    pub time: f64,
}

/// Finds the infrared messages in successive readings of the robots' variables `prox.comm.rx` and `prox.comm.tx`.
#[derive(Clone, Debug, Default)]
pub struct InfraredLog {
    last_readings: [[i16; 2]; 2],
    /// The latest messages, with the oldest first.
    pub messages: Vec<InfraredMessage>,
}

impl InfraredLog {
    const LENGTH: usize = 12;

    /// A robot sends its value ten times a second, so only a change is a message. Zero is the value of a robot that has
    /// never sent or heard anything, and a negative value is not sent.
    pub fn note(&mut self, robot: Role, [heard, sent]: [i16; 2], time: Duration) {
        let before = std::mem::replace(&mut self.last_readings[robot as usize], [heard, sent]);
        for (is_heard, value, earlier) in [(true, heard, before[0]), (false, sent, before[1])] {
            if value != earlier && value > 0 {
                let time = time.as_millis() as f64 / 1000.0;
                self.messages.push(InfraredMessage {
                    robot,
                    is_heard,
                    value,
                    time,
                });
            }
        }
        self.messages.drain(..self.messages.len().saturating_sub(Self::LENGTH));
    }
}

/// A job that loads both programs and watches them, until a program has a fault or a robot is lost. The bus's first
/// session must be the master's, and its second the drawer's. Afterwards, brake with [`Self::brake_requests`].
pub struct OwnProgramsRun {
    programs: OwnPrograms,
    /// One runner for each robot. The list is empty until both robots have answered.
    runners: Vec<Runner>,
    /// The time at which both programs had been loaded.
    started: Option<Duration>,
    /// Whether both programs are in the robots. Neither starts earlier, since it would have to read the other's bytecode.
    may_start: bool,
    polling: TurnTaking,
    pub infrared: InfraredLog,
    /// The robot that could not be used or was lost.
    pub failure: Option<(Role, RobotError)>,
}

impl OwnProgramsRun {
    pub fn new(programs: OwnPrograms) -> Self {
        Self {
            programs,
            runners: Vec::new(),
            started: None,
            may_start: false,
            polling: TurnTaking::default(),
            infrared: InfraredLog::default(),
            failure: None,
        }
    }

    /// How long both programs have been running. `None` while they are being loaded.
    pub fn running_time(&self, now: Duration) -> Option<Duration> {
        Some(now - self.started?)
    }

    /// The run-time fault that has halted a robot's program, with its line.
    pub fn fault(&self) -> Option<(Role, &Text)> {
        let mut faults = Role::BOTH.into_iter().zip(&self.runners);
        faults.find_map(|(role, runner)| Some((role, runner.fault.as_ref()?)))
    }

    pub fn take_events(&mut self) -> Vec<(Role, Emitted)> {
        let runners = Role::BOTH.into_iter().zip(&mut self.runners);
        let events = runners.flat_map(|(role, runner)| runner.emitted.drain(..).map(move |event| (role, event)));
        events.collect()
    }

    /// The requests that stop both robots. There are none if no program has been sent yet.
    pub fn brake_requests(&self) -> Vec<BrakeRequest> {
        (0..self.runners.len()).map(BrakeRequest::halt).collect()
    }

    /// Begins to load the programs once both robots have answered, so that one robot never starts without the other.
    fn load_when_both_answer(&mut self, bus: &mut Bus, now: Duration) -> Result<(), (Role, RobotError)> {
        let mut builds = Vec::new();
        for (role, session) in Role::BOTH.into_iter().zip(&bus.sessions) {
            if let Some(error) = session.failure(&bus.links[session.link], now) {
                return Err((role, RobotError::Node(error)));
            }
            if let Some(node) = session.description() {
                check_robot(node).map_err(|error| (role, error))?;
                builds.push((role, node));
            }
        }
        if builds.len() < Role::BOTH.len() {
            return Ok(());
        }
        let compile = |(role, node)| {
            let compiled = self.programs.file(role).compile(node);
            Ok((role, compiled.map_err(|error| (role, RobotError::Program(error)))?))
        };
        for (role, compiled) in builds.into_iter().map(compile).collect::<Result<Vec<_>, _>>()? {
            let (session, infrared) = (role as usize, compiled.variables["prox.comm.rx"].address);
            let file = self.programs.file(role).clone();
            // Firmware 9 keeps the last value that it heard when a new program is loaded.
            let nothing_heard = vec![(infrared, vec![0])];
            self.runners.push(Runner::after_writing(
                bus,
                session,
                file,
                compiled,
                Duration::MAX,
                nothing_heard,
            ));
            bus.sessions[session].watch(infrared..infrared + 2);
        }
        Ok(())
    }
}

impl Job for OwnProgramsRun {
    fn step(&mut self, bus: &mut Bus, now: Duration) {
        if self.runners.is_empty() {
            self.failure = self.load_when_both_answer(bus, now).err();
            return;
        }
        if bus.sessions[..2].iter().all(|session| !session.is_loading()) {
            self.started.get_or_insert(now);
        }
        self.may_start |= bus.sessions[..2].iter().all(Session::is_ready_to_run);
        if self.runners.iter().all(Runner::is_running) {
            self.polling.step(bus, now);
        }
        for (role, runner) in Role::BOTH.into_iter().zip(&mut self.runners) {
            runner.step(bus, now);
            bus.sessions[role as usize].is_quiet = !self.may_start || runner.is_running();
            if runner.is_running()
                && let Some(started) = self.started
                && let Some(&[heard, sent]) = bus.sessions[role as usize].watched().as_deref()
            {
                self.infrared.note(role, [heard, sent], now - started);
            }
            if runner.is_finished() && runner.fault.is_none() {
                self.failure = Some((role, RobotError::Node(NodeError::NoAnswer)));
            }
        }
    }

    fn is_finished(&self) -> bool {
        self.failure.is_some() || self.runners.iter().any(Runner::is_finished)
    }
}
