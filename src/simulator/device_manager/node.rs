//! One simulated robot, as the Manager knows and commands it. Each is alone in its group.

use std::collections::BTreeMap;

use super::reply::{self, ClientId, Execution, ExecutionError, RequestError, Uuid};
use super::request::Values;
use crate::aseba::compiler::{self, CompileError, Compiled, Definitions};
use crate::aseba::description::Place;
use crate::aseba::message::{Fault, Frame, HOST, Message, Report, Request};
use crate::simulator::world::World;

/// A robot with so many frames yet to obey is refused more, so that no client can fill the memory.
const MAX_BACKLOG: usize = 2048;
/// The Manager gives no line for the first words of bytecode, which are the table of events.
const FIRST_WORD_WITH_A_LINE: usize = 5;
/// What the Manager's Stop loads in place of the program.
const AT_REST: &str = "motor.left.target = 0\nmotor.right.target = 0";
pub const STOP: u32 = 0;

pub struct Node {
    /// Its number in the world.
    robot: usize,
    pub name: String,
    pub is_on: bool,
    pub locked_by: Option<ClientId>,
    /// The group's events and constants.
    pub definitions: Definitions,
    /// The robot's own variables, and those of the last program that a client has loaded.
    places: BTreeMap<String, Place>,
    /// As the watchers were last told them.
    told: BTreeMap<String, Vec<i16>>,
    /// For each word of bytecode, counted from 1.
    lines: Vec<u32>,
}

/// The same in every run, so that a client may keep it.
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
            told: BTreeMap::new(),
            lines: Vec::new(),
        }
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

    /// Returns the names of the variables that are gone with the old program.
    pub fn load(&mut self, source: &str, compiled: &Compiled, world: &mut World) -> Result<Vec<String>, RequestError> {
        let words = compiled.bytecode.clone();
        self.ask([Request::SetBytecode { start: 0, words }], world)?;
        let line_ends: Vec<usize> = source.match_indices('\n').map(|(at, _)| at).collect();
        let line = |origin: &usize| line_ends.partition_point(|end| end < origin) as u32 + 1;
        self.lines = compiled.origins.iter().map(line).collect();
        self.told.clear();
        let old = std::mem::replace(&mut self.places, compiled.variables.clone());
        Ok(old.into_keys().filter(|name| !self.places.contains_key(name)).collect())
    }

    /// `command` is a `VMExecutionStateCommand`.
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

    /// Sets all of them or none.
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

    /// They take the place of the earlier ones.
    pub fn set_constants(&mut self, values: Values) -> Result<(), RequestError> {
        let mut constants = BTreeMap::new();
        for (name, value) in values {
            match value.as_deref() {
                Some([]) => {}
                Some([value]) => drop(constants.insert(name, i32::from(*value))),
                _ => return Err(RequestError::UnsupportedVariableType),
            }
        }
        self.definitions.constants = constants.into_iter().collect();
        Ok(())
    }

    /// The Manager calls a node busy when an event is unknown, or has the wrong size.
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

    /// Sorted by name.
    pub fn variables<'a>(&'a self, world: &'a World) -> impl Iterator<Item = (&'a str, &'a [i16])> {
        let memory = world.robots[self.robot].thymio.memory();
        self.places
            .iter()
            .map(|(name, place)| (name.as_str(), &memory[place.range()]))
    }

    /// Those that differ from what this last returned.
    pub fn changed_variables(&mut self, world: &World) -> Vec<(String, Vec<i16>)> {
        let is_news = |(name, values): &(&str, &[i16])| self.told.get(*name).is_none_or(|told| told != values);
        let changed = self.variables(world).filter(is_news);
        let changed: Vec<_> = changed
            .map(|(name, values)| (name.to_owned(), values.to_vec()))
            .collect();
        self.told.extend(changed.clone());
        changed
    }

    /// A new watcher has seen the present values, which may yet go back to the ones last told.
    pub fn forget_what_was_told(&mut self) {
        self.told.clear();
    }

    /// The message for watchers of the execution state, if `report` is about that.
    pub fn execution_news(&self, report: &Report) -> Option<Vec<u8>> {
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
