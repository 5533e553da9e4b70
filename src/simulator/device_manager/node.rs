//! The Device Manager's state for one simulated robot, and the commands that it sends to that robot. Each robot is the
//! only member of its group.

use std::collections::BTreeMap;

use super::reply::{self, ClientId, Execution, ExecutionError, RequestError, Uuid};
use super::request::Values;
use crate::aseba::compiler::{self, CompileError, Compiled, Definitions};
use crate::aseba::description::Place;
use crate::aseba::message::{Fault, Frame, HOST, Message, Report, Request};
use crate::simulator::world::World;

/// The most frames that may wait in a robot's inbox. Beyond this, requests to the robot are refused, so that a client
/// cannot exhaust the memory.
const MAX_BACKLOG: usize = 2048;
/// The first bytecode address for which the Device Manager reports a source line. The words before it are the event
/// table.
const FIRST_WORD_WITH_A_LINE: usize = 5;
/// The program that the Device Manager's Stop command loads in place of the robot's program, to stop the motors.
const AT_REST: &str = "motor.left.target = 0\nmotor.right.target = 0";
pub const STOP: u32 = 0;

pub struct Node {
    /// The robot's index in the world.
    robot: usize,
    pub name: String,
    pub is_on: bool,
    pub locked_by: Option<ClientId>,
    /// The user events and constants that clients have defined for this node's group.
    pub definitions: Definitions,
    /// The address and size of each variable by name: the firmware's variables, and those of the last program that a
    /// client loaded.
    places: BTreeMap<String, Place>,
    /// The value of each variable as it was last sent to the watching clients, for detecting changes.
    last_reported: BTreeMap<String, Vec<i16>>,
    /// The source line of each word of the loaded bytecode. Lines are counted from 1.
    lines: Vec<u32>,
}

/// Makes the UUID of the manager, a node or a group from a letter for its `kind` and its number. The UUID is the same
/// in every run, so a client may store it.
pub fn uuid(kind: u8, number: usize) -> Uuid {
    let mut id = *b"morpion\0\0\0\0\0\0\0\0\0";
    id[14..].copy_from_slice(&[kind, number as u8]);
    id
}

impl Node {
    pub fn new(robot: usize, name: String, world: &World) -> Self {
        let places = world.robots[robot].thymio.description().places();
        Self {
            robot,
            name,
            is_on: true,
            locked_by: None,
            definitions: Definitions::default(),
            places: places.map(|(name, place)| (name.to_owned(), place)).collect(),
            last_reported: BTreeMap::new(),
            lines: Vec::new(),
        }
    }

    /// Forgets the program that a client has loaded, because the robot no longer has it.
    pub fn forget_program(&mut self, world: &World) {
        let Self {
            places,
            last_reported,
            lines,
            ..
        } = Self::new(self.robot, String::new(), world);
        (self.places, self.last_reported, self.lines) = (places, last_reported, lines);
    }

    pub fn id(&self) -> Uuid {
        uuid(b'n', self.robot)
    }

    pub fn group(&self) -> Uuid {
        uuid(b'g', self.robot)
    }

    pub fn compile(&self, source: &str, world: &World) -> Result<Compiled, CompileError> {
        compiler::compile(source, &self.definitions, world.robots[self.robot].thymio.description())
    }

    /// Loads a compiled program into the robot. Returns the names of the old program's variables that the new program
    /// does not have.
    pub fn load(&mut self, source: &str, compiled: &Compiled, world: &mut World) -> Result<Vec<String>, RequestError> {
        let words = compiled.bytecode.clone();
        self.ask([Request::SetBytecode { start: 0, words }], world)?;
        let line_ends: Vec<usize> = source.match_indices('\n').map(|(at, _)| at).collect();
        let line = |origin: &usize| line_ends.partition_point(|end| end < origin) as u32 + 1;
        self.lines = compiled.origins.iter().map(line).collect();
        self.last_reported.clear();
        let old = std::mem::replace(&mut self.places, compiled.variables.clone());
        Ok(old.into_keys().filter(|name| !self.places.contains_key(name)).collect())
    }

    /// Sends the robot an execution command, such as stop, run or pause. `command` is a value of the protocol's
    /// `VMExecutionStateCommand`.
    pub fn command(&mut self, command: u32, world: &mut World) -> Result<(), RequestError> {
        let request = match command {
            STOP => {
                let node = world.robots[self.robot].thymio.description();
                let at_rest =
                    compiler::compile(AT_REST, &Definitions::default(), node).expect("every Thymio has motors");
                let load = Request::SetBytecode {
                    start: 0,
                    words: at_rest.bytecode,
                };
                self.lines.clear();
                return self.ask([load, Request::Run, Request::Stop], world);
            }
            1 => Request::Run,
            2 => Request::Step,
            4 => Request::Pause,
            5 => Request::Reset,
            6 => Request::Reboot,
            7 => Request::Sleep,
            8 => Request::WriteBytecode,
            _ => return Err(RequestError::UnknownError),
        };
        self.ask([request], world)
    }

    /// Sets variables in the robot. If any name is unknown or any value has the wrong size, none of them is set.
    pub fn set_variables(&self, variables: Values, world: &mut World) -> Result<(), RequestError> {
        let request = |(name, values): (String, Option<Vec<i16>>)| {
            let place = self.places.get(&name)?;
            let values = values.filter(|values| values.len() == place.size)?;
            Some(Request::SetVariables {
                start: place.address as u16,
                values,
            })
        };
        let requests: Option<Vec<Request>> = variables.into_iter().map(request).collect();
        self.ask(requests.ok_or(RequestError::UnsupportedVariableType)?, world)
    }

    /// Sets some of the group's constants, and keeps the others. A null value removes its constant.
    pub fn set_constants(&mut self, values: Values) -> Result<(), RequestError> {
        let mut constants: BTreeMap<_, _> = self.definitions.constants.iter().cloned().collect();
        for (name, value) in values {
            match value.as_deref() {
                Some([]) => drop(constants.remove(&name)),
                Some([value]) => drop(constants.insert(name, i32::from(*value))),
                _ => return Err(RequestError::UnsupportedVariableType),
            }
        }
        self.definitions.constants = constants.into_iter().collect();
        Ok(())
    }

    /// Sends user events to the robot. If an event is unknown or has the wrong number of arguments, the error is
    /// `NodeBusy`, as in the real Device Manager.
    pub fn send_events(&self, events: Values, world: &mut World) -> Result<(), RequestError> {
        let message = |(name, args): (String, Option<Vec<i16>>)| {
            let id = self.definitions.events.iter().position(|(known, _)| *known == name)?;
            let args = args.filter(|args| args.len() == self.definitions.events[id].1)?;
            Some(Message::Event { id: id as u16, args })
        };
        let messages: Option<Vec<Message>> = events.into_iter().map(message).collect();
        self.send(messages.ok_or(RequestError::NodeBusy)?, world)
    }

    fn ask(&self, requests: impl IntoIterator<Item = Request>, world: &mut World) -> Result<(), RequestError> {
        let to = world.robots[self.robot].thymio.id();
        self.send(
            requests.into_iter().map(|request| Message::Request { to, request }),
            world,
        )
    }

    fn send(&self, messages: impl IntoIterator<Item = Message>, world: &mut World) -> Result<(), RequestError> {
        if world.robots[self.robot].thymio.backlog() > MAX_BACKLOG {
            return Err(RequestError::NodeBusy);
        }
        for message in messages {
            world.send_to(self.robot, Frame { source: HOST, message });
        }
        Ok(())
    }

    /// Returns the name and current values of each of the robot's variables, sorted by name.
    pub fn variables<'a>(&'a self, world: &'a World) -> impl Iterator<Item = (&'a str, &'a [i16])> {
        let memory = world.robots[self.robot].thymio.memory();
        self.places
            .iter()
            .map(|(name, place)| (name.as_str(), &memory[place.range()]))
    }

    /// Returns the variables whose values have changed since this method last returned them.
    pub fn changed_variables(&mut self, world: &World) -> Vec<(String, Vec<i16>)> {
        let has_changed = |(name, values): &(&str, &[i16])| {
            self.last_reported
                .get(*name)
                .is_none_or(|last_reported| last_reported != values)
        };
        let changed = self.variables(world).filter(has_changed);
        let changed: Vec<_> = changed
            .map(|(name, values)| (name.to_owned(), values.to_vec()))
            .collect();
        self.last_reported.extend(changed.clone());
        changed
    }

    /// Clears the record of reported values, so that the next poll reports every variable. A new watcher is sent the
    /// current values, and would otherwise miss a variable that then returns to its last reported value.
    pub fn clear_last_reported(&mut self) {
        self.last_reported.clear();
    }

    /// Converts a robot's report into a notification for the clients that watch its execution state. Returns `None` if
    /// the report is about something else.
    pub fn execution_notification(&self, report: &Report) -> Option<Vec<u8>> {
        let stopped_by = |error, words| (Execution::Stopped, Some((error, words)));
        let (pc, (state, error)) = match report {
            Report::ExecutionState { pc, halted: false, .. } => (pc, (Execution::Running, None)),
            Report::ExecutionState {
                pc, in_handler: true, ..
            } => (pc, (Execution::Paused, None)),
            Report::ExecutionState { pc, .. } => (pc, (Execution::Stopped, None)),
            Report::HandlerKilled { pc } => (
                pc,
                stopped_by(ExecutionError::Killed, "a handler was killed".to_owned()),
            ),
            Report::Fault { pc, fault } => {
                let error = match fault {
                    Fault::OutOfBounds { .. } | Fault::DequeOutOfBounds => ExecutionError::OutOfBounds,
                    Fault::DivisionByZero => ExecutionError::DivisionByZero,
                    Fault::Specific(_) => ExecutionError::Other,
                };
                (pc, stopped_by(error, fault.text().english()))
            }
            _ => return None,
        };
        let line = self
            .lines
            .get(usize::from(*pc))
            .filter(|_| usize::from(*pc) >= FIRST_WORD_WITH_A_LINE);
        let error = error
            .as_ref()
            .map(|(error, words): &(_, String)| (*error, words.as_str()));
        Some(reply::execution(self.id(), state, line.copied().unwrap_or(0), error))
    }
}
