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
    /// Halted, to note the motors' targets before they are zeroed.
    Stopping,
    Reading,
    Done,
}

/// A user event that the program has emitted.
#[derive(Debug)]
pub struct Emitted {
    pub name: String,
    pub arguments: Vec<i16>,
    /// Since the program began.
    pub time: Duration,
}

/// It uses the bus's first session, which must be described.
pub struct Runner {
    file: ProgramFile,
    compiled: Compiled,
    limit: Duration,
    stage: RunStage,
    began: Duration,
    halted_by_itself: bool,
    /// The motors' targets as the program left them.
    last_targets: Vec<i16>,
    pub emitted: Vec<Emitted>,
    /// What halted the program, with its line.
    pub fault: Option<Text>,
    /// `None` at the end if the node fell silent.
    pub variables: Option<BTreeMap<String, Vec<i16>>>,
}

impl Runner {
    pub fn new(bus: &mut Bus, file: ProgramFile, compiled: Compiled, limit: Duration) -> Self {
        bus.sessions[0].load(compiled.bytecode.clone(), true, Vec::new());
        Self {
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

    /// Halts the program, and ends the run as soon as the variables are read.
    pub fn cut_short(&mut self) {
        self.limit = Duration::ZERO;
    }

    /// Stop goes ahead of the reads: a program that loops would take most of a second over each of them.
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

    /// Where both motors' targets are. On a node without motors, any word does to show that it has halted.
    fn targets(&self) -> std::ops::Range<usize> {
        self.compiled
            .variables
            .get("motor.left.target")
            .map_or(0..1, |left| left.address..left.address + 2)
    }
}

impl Job for Runner {
    fn step(&mut self, bus: &mut Bus, now: Duration) {
        let session = &mut bus.sessions[0];
        if self.stage == RunStage::Loading {
            self.began = now;
            if session.is_loading() {
                // They are the old program's.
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
        if session.description().is_none() || bus.is_lost(0, now) {
            self.stage = RunStage::Done;
        }
    }

    fn is_finished(&self) -> bool {
        self.stage == RunStage::Done
    }
}
