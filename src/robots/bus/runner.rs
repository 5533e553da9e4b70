//! Running any program on any node, and reading its variables at the end.

use std::collections::BTreeMap;
use std::time::Duration;

use super::loaded_program::describe_fault;
use super::{Bus, Job, Session, halt};
use crate::aseba::aesl::ProgramFile;
use crate::aseba::compiler::Compiled;
use crate::message::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum RunStage {
    Loading,
    Running,
    /// The program is being halted, and the motor targets are read before they are zeroed.
    Stopping,
    Reading,
    Done,
}

/// A user event that the program has emitted.
#[derive(Debug)]
pub struct Emitted {
    pub name: String,
    pub arguments: Vec<i16>,
    /// The time from the start of the program to the event.
    pub time: Duration,
}

/// A job that loads a program, runs it for a limited time and then reads its variables. Its session
/// must already have the robot's description.
pub struct Runner {
    session: usize,
    file: ProgramFile,
    compiled: Compiled,
    limit: Duration,
    stage: RunStage,
    began: Duration,
    halted_by_itself: bool,
    /// The motor targets that the program had set when it was halted, before the runner zeroed them.
    last_targets: Vec<i16>,
    pub emitted: Vec<Emitted>,
    /// The error that halted the program, with its source line. `None` if there was no error.
    pub fault: Option<Text>,
    /// The final values of the variables, by name. It is `None` during the run, and stays `None` if the node
    /// stopped answering.
    pub variables: Option<BTreeMap<String, Vec<i16>>>,
}

impl Runner {
    /// Runs the program on the bus's first session.
    pub fn new(bus: &mut Bus, file: ProgramFile, compiled: Compiled, limit: Duration) -> Self {
        Self::after_writing(bus, 0, file, compiled, limit, Vec::new())
    }

    /// Runs the program on `session`, after `writes` have been applied to the halted robot's variables.
    pub fn after_writing(
        bus: &mut Bus,
        session: usize,
        file: ProgramFile,
        compiled: Compiled,
        limit: Duration,
        writes: Vec<(usize, Vec<i16>)>,
    ) -> Self {
        bus.sessions[session].load(compiled.bytecode.clone(), true, writes);
        Self {
            session,
            file,
            compiled,
            limit,
            stage: RunStage::Loading,
            began: Duration::ZERO,
            halted_by_itself: false,
            last_targets: Vec::new(),
            emitted: Vec::new(),
            fault: None,
            variables: None,
        }
    }

    pub fn is_running(&self) -> bool {
        self.stage == RunStage::Running
    }

    /// Halts the program, and ends the run as soon as the variables are read.
    pub fn cut_short(&mut self) {
        self.limit = Duration::ZERO;
    }

    /// Halts the program and starts to read the motor targets. The halt comes first, because a program in a busy loop
    /// would delay each read by most of a second.
    fn stop(&mut self, session: &mut Session) {
        self.halted_by_itself = session.is_halted;
        session.halt(Vec::new());
        session.watch(self.targets());
        self.stage = RunStage::Stopping;
    }

    fn read(&mut self, session: &mut Session, last_targets: Vec<i16>) {
        self.last_targets = last_targets;
        session.halt(session.description().map(halt::still_motors).unwrap_or_default());
        session.watch(
            0..self
                .compiled
                .variables
                .values()
                .map(|place| place.end())
                .max()
                .unwrap_or(0),
        );
        self.stage = RunStage::Reading;
    }

    fn conclude(&mut self, session: &Session, mut memory: Vec<i16>) {
        if let Some(targets) = memory.get_mut(self.targets()) {
            targets.copy_from_slice(&self.last_targets);
        }
        let values = self
            .compiled
            .variables
            .iter()
            .map(|(name, place)| (name.clone(), memory[place.range()].into()));
        self.variables = Some(values.collect());
        if self.halted_by_itself || session.fault.is_some() {
            self.fault = Some(describe_fault(session, &self.file, &self.compiled));
        }
        self.stage = RunStage::Done;
    }

    /// The addresses of the two motor targets. For a node without motors this is the first word of memory, since
    /// reading any word confirms that the halt is complete.
    fn targets(&self) -> std::ops::Range<usize> {
        self.compiled
            .variables
            .get("motor.left.target")
            .map_or(0..1, |left| left.address..left.address + 2)
    }
}

impl Job for Runner {
    fn step(&mut self, bus: &mut Bus, now: Duration) {
        let session = &mut bus.sessions[self.session];
        if self.stage == RunStage::Loading {
            self.began = now;
            if session.is_loading() {
                // Events that arrive during the load come from the previous program.
                session.events.clear();
            } else {
                self.stage = RunStage::Running;
            }
        }
        let time = now - self.began;
        for (id, arguments) in session.events.drain(..) {
            self.emitted.push(Emitted {
                name: self.file.event_name(id),
                arguments,
                time,
            });
        }
        match (self.stage, session.watched()) {
            (RunStage::Running, _) if time >= self.limit || session.is_halted => self.stop(session),
            (RunStage::Stopping, Some(targets)) => self.read(session, targets),
            (RunStage::Reading, Some(memory)) => self.conclude(session, memory),
            _ => {}
        }
        if session.description().is_none() || bus.is_lost(self.session, now) {
            self.stage = RunStage::Done;
        }
    }

    fn is_finished(&self) -> bool {
        self.stage == RunStage::Done
    }
}
