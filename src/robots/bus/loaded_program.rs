//! A program that runs on a robot and communicates with the host through shared variables.
//!
//! The host only reads and writes variables. Unlike user events, those messages are addressed to one node, so they do
//! not disturb other robots on a dongle, and a lost message only causes a short delay.

use std::ops::Range;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::{Bus, NodeError, Session};
use crate::aseba::aesl::{ProgramError, ProgramFile};
use crate::aseba::compiler::Compiled;
use crate::aseba::description::{Description, Place};
use crate::aseba::message::{Fault, WORDS_PER_REPLY};
use crate::message::{Text, text};

/// The name of the last shared variable of every Morpion program, which is set from the constant `STAMP`. Because it
/// comes last, checking it also rejects a reply that was truncated and completed with other bytes.
const STAMP: &str = "stamp";
/// The range of valid stamps. They are positive, and larger than any counter that a program keeps.
pub const STAMPS: Range<i16> = 2048..32_048;
/// The number of consecutive replies with a wrong stamp after which the robot is taken to have lost the program.
const WRONG_STAMPS: u32 = 3;

/// The variables that a program must declare so that the host can work with it, each as its name and size in words.
#[derive(Debug)]
pub struct Contract {
    pub read: &'static [(&'static str, usize)],
    /// The variables that the host writes, in groups. Each group is written in one frame, so its variables must be
    /// adjacent in memory and in this order.
    pub written: &'static [&'static [(&'static str, usize)]],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RobotError {
    Node(NodeError),
    NotAThymio(String),
    FirmwareTooOld,
    Program(ProgramError),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// The robot's variables have not been read yet, so it is unknown whether the robot holds the program.
    Unknown,
    Absent,
    Loading,
    Present,
}

/// The address of a program's variable. It is valid for one connection only, since another robot may be on the link
/// after a reconnection.
#[derive(Clone, Copy, Debug)]
pub struct VariableAddress {
    pub(super) word: usize,
    pub(super) connection: u32,
}

#[derive(Clone, Debug)]
pub struct LoadedProgram {
    pub session: usize,
    file: ProgramFile,
    /// `None` for a program that shares no variables with the host. Such a program is never known to be present.
    contract: Option<&'static Contract>,
    /// The stamp values that are accepted as identifying this program.
    stamps: Range<i16>,
    /// The session's connection count when the program was compiled, the compiled program, and the address of its first
    /// shared variable. `None` until the robot's description has arrived.
    build: Option<(u32, Compiled, usize)>,
    /// For each variable that the host reads, its range of indices in `values`.
    offsets: FxHashMap<&'static str, Range<usize>>,
    presence: Presence,
    values: Option<Vec<i16>>,
    replies: u32,
    wrong_stamps: u32,
}

/// Computes the program's stamp, which is a hash of its source and constants, stores it in the constant `STAMP` and
/// returns it. The stamp lets a host tell whether a robot holds exactly this program, with this calibration.
pub fn stamp(file: &mut ProgramFile) -> i16 {
    // `ALONE` is left out of the hash, so that a host can take over a flashed master in the middle of a game.
    let constants = file
        .definitions()
        .constants
        .iter()
        .filter(|(name, _)| name != "STAMP" && name != "ALONE");
    let bytes = file
        .source()
        .bytes()
        .chain(constants.flat_map(|(_, value)| value.to_le_bytes()));
    // The hash is FNV-1a, because the stamp must be the same in every build of Morpion.
    let hash = bytes.fold(0x811C_9DC5u32, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    });
    let stamp = STAMPS.start + (hash % STAMPS.len() as u32) as i16;
    file.set_constant("STAMP", stamp.into());
    stamp
}

/// Checks that `node` is a Thymio that Morpion can use.
pub fn check_robot(node: &Description) -> Result<(), RobotError> {
    if !node.is_thymio() {
        Err(RobotError::NotAThymio(node.name.clone()))
    } else if node.place("prox.comm.rx").is_none() || node.protocol < 4 {
        Err(RobotError::FirmwareTooOld)
    } else {
        Ok(())
    }
}

impl Contract {
    /// Compiles `file` and checks it against the contract. Returns the compiled program and the address range of the
    /// variables that the host reads.
    pub fn compile(&self, file: &ProgramFile, node: &Description) -> Result<(Compiled, Range<usize>), ProgramError> {
        let compiled = file.compile(node)?;
        let breach = |message| ProgramError::about_file(file.name(), message);
        let unmet = self.unmet_requirements(file, &compiled, node);
        if !unmet.is_empty() {
            let all = unmet
                .into_iter()
                .reduce(|first, second| text!("robot_program.both", first, second));
            return Err(breach(text!("robot_program.lacks", what = all.unwrap_or_default())));
        }
        for pair in self.written.iter().flat_map(|group| group.windows(2)) {
            let [first, second] = [pair[0].0, pair[1].0];
            if compiled.variables[first].end() != compiled.variables[second].address {
                return Err(breach(text!("robot_program.variables_apart", second, first)));
            }
        }
        let places = || self.read.iter().map(|(name, _)| compiled.variables[*name]);
        let shared = places().map(|place| place.address).min().unwrap_or(0)..compiled.variables[STAMP].end();
        if shared.len() > WORDS_PER_REPLY || places().any(|place| place.end() >= shared.end) {
            return Err(breach(text!(
                "robot_program.variables_too_spread",
                words_per_reply = WORDS_PER_REPLY
            )));
        }
        Ok((compiled, shared))
    }

    /// Everything that the program lacks: the missing declarations, and a stamp that the host can set.
    fn unmet_requirements(&self, file: &ProgramFile, compiled: &Compiled, node: &Description) -> Vec<Text> {
        // The host can only set the stamp if another value of the file's constant gives other bytecode.
        let mut restamped = file.clone();
        restamped.set_constant("STAMP", -1);
        let has_a_stamp = restamped
            .compile(node)
            .is_ok_and(|other| other.bytecode != compiled.bytecode);
        let mut needed: Vec<_> = self.read.iter().chain(has_a_stamp.then_some(&(STAMP, 1))).collect();
        needed.extend(self.written.iter().copied().flatten());
        needed.retain(|(name, size)| compiled.variables.get(*name).is_none_or(|place| place.size != *size));
        let declaration = |(name, size): &&(&str, usize)| match size {
            1 => format!("`var {name}`"),
            _ => format!("`var {name}[{size}]`"),
        };
        let declarations = needed.iter().map(declaration).collect::<Vec<_>>().join(", ");
        let missing_variables = (!needed.is_empty()).then(|| Text::verbatim(declarations));
        let missing_stamp = (!has_a_stamp).then(|| text!("robot_program.stamp"));
        missing_variables.into_iter().chain(missing_stamp).collect()
    }
}

impl LoadedProgram {
    pub fn new(session: usize, mut file: ProgramFile, contract: &'static Contract) -> Self {
        let stamp = stamp(&mut file);
        Self {
            contract: Some(contract),
            stamps: stamp..stamp + 1,
            ..Self::without_contract(session, file)
        }
    }

    pub fn without_contract(session: usize, file: ProgramFile) -> Self {
        Self {
            session,
            file,
            contract: None,
            stamps: 0..0,
            build: None,
            offsets: FxHashMap::default(),
            presence: Presence::Unknown,
            values: None,
            replies: 0,
            wrong_stamps: 0,
        }
    }

    /// Accepts any valid stamp, so that the program is recognised whatever its constants are. Its variables must still
    /// be at the expected addresses.
    pub fn with_any_stamp(self) -> Self {
        Self { stamps: STAMPS, ..self }
    }

    pub fn has_contract(&self) -> bool {
        self.contract.is_some()
    }

    pub fn presence(&self) -> Presence {
        self.presence
    }

    /// Switches to the robot of `session` and forgets what was read, so that the next step checks afresh whether that
    /// robot holds the program.
    pub fn move_to(&mut self, session: usize) {
        self.session = session;
        self.presence = Presence::Unknown;
        self.values = None;
        if let Some((connection, ..)) = &mut self.build {
            *connection = u32::MAX;
        }
    }

    pub fn was_connected(&self) -> bool {
        self.build.is_some()
    }

    /// Whether the program declares the variable `name`. This is for optional variables, which the contract does not
    /// require. It is false until the program has been compiled for a robot.
    pub fn has_variable(&self, name: &str) -> bool {
        self.place(name).is_some()
    }

    /// The address of the variable `name`, or `None` unless the robot is known to hold the program.
    pub fn address(&self, name: &str) -> Option<VariableAddress> {
        let (connection, ..) = self.build.as_ref().filter(|_| self.presence == Presence::Present)?;
        Some(VariableAddress {
            word: self.place(name)?.address,
            connection: *connection,
        })
    }

    /// Whether the shared variables have been read from a robot that holds the program.
    pub fn is_readable(&self) -> bool {
        self.values.is_some()
    }

    /// Updates the program's presence and variables from the session's latest replies, and compiles the program after
    /// each new connection. A robot that cannot be found is an error only if it has never been found before.
    pub fn step(&mut self, bus: &mut Bus, now: Duration) -> Result<(), RobotError> {
        let session = &mut bus.sessions[self.session];
        let Some(node) = session.description() else {
            self.presence = Presence::Unknown;
            self.values = None;
            let failure = session
                .failure(&bus.links[session.link], now)
                .filter(|_| !self.was_connected());
            return failure.map_or(Ok(()), |failure| Err(RobotError::Node(failure)));
        };
        if self
            .build
            .as_ref()
            .is_none_or(|(connection, ..)| *connection != session.connection_count())
        {
            check_robot(node)?;
            let build = match self.contract {
                Some(contract) => contract.compile(&self.file, node),
                None => self.file.compile(node).map(|compiled| (compiled, 0..1)),
            };
            let (compiled, shared) = build.map_err(RobotError::Program)?;
            let read = self.contract.iter().flat_map(|contract| contract.read);
            let places = read.map(|(name, _)| (*name, compiled.variables[*name]));
            self.offsets = places
                .map(|(name, at)| (name, at.address - shared.start..at.end() - shared.start))
                .collect();
            self.build = Some((session.connection_count(), compiled, shared.start));
            self.presence = Presence::Unknown;
            self.values = None;
            self.wrong_stamps = 0;
            session.watch(shared);
        }
        let is_news = std::mem::replace(&mut self.replies, session.reads.1) != session.reads.1;
        if let Some(values) = is_news.then(|| session.watched()).flatten() {
            if values.last().is_some_and(|stamp| self.stamps.contains(stamp)) {
                self.presence = Presence::Present;
                self.values = Some(values);
                self.wrong_stamps = 0;
            } else {
                self.wrong_stamps += 1;
                if self.wrong_stamps >= WRONG_STAMPS {
                    self.presence = Presence::Absent;
                    self.values = None;
                }
            }
        }
        Ok(())
    }

    /// Loads this program in place of whatever the robot runs. Panics unless [`Self::was_connected`] is true.
    pub fn load(&mut self, bus: &mut Bus, then_run: bool) {
        self.load_bytecode(bus, self.compiled().bytecode.clone(), then_run);
    }

    pub(super) fn load_bytecode(&mut self, bus: &mut Bus, bytecode: Vec<u16>, then_run: bool) {
        // The stamp is zeroed explicitly, because before firmware 10 a load leaves the old stamp in memory.
        let no_stamp = self
            .place(STAMP)
            .filter(|_| self.has_contract())
            .map(|place| (place.address, vec![0]));
        bus.sessions[self.session].load(bytecode, then_run, no_stamp.into_iter().collect());
        self.presence = Presence::Loading;
        self.values = None;
        self.wrong_stamps = 0;
    }

    /// Discards the cached variables. They become readable again after a read that follows all writes sent so far.
    pub fn refresh(&mut self, bus: &mut Bus) {
        bus.sessions[self.session].refresh();
        self.values = None;
    }

    fn compiled(&self) -> &Compiled {
        &self.build.as_ref().expect("the robot has been met").1
    }

    fn place(&self, name: &str) -> Option<Place> {
        self.build.as_ref()?.1.variables.get(name).copied()
    }

    /// The number of replies to reads of the shared variables. The cached values change only when this count does.
    pub fn replies(&self) -> u32 {
        self.replies
    }

    /// The latest value of the array variable `name`, which must be one that the contract reads. Returns `None` while
    /// the program is not readable.
    pub fn words<const N: usize>(&self, name: &str) -> Option<[i16; N]> {
        self.values
            .as_ref()?
            .get(self.offsets.get(name)?.clone())?
            .try_into()
            .ok()
    }

    pub fn word(&self, name: &str) -> Option<i16> {
        self.words(name).map(|[word]| word)
    }

    /// Requests `count` words, starting at the variable `name`. Call it repeatedly: it returns `None` until the reply
    /// has arrived, and then returns the values once.
    pub fn read_once(&self, bus: &mut Bus, name: &str, count: usize) -> Option<Vec<i16>> {
        bus.sessions[self.session].read_once(self.place(name)?.address, count)
    }

    /// Writes `values` starting at the variable `name`, with no retry if the frame is lost. Does nothing while the
    /// program's presence is unknown.
    pub fn put(&self, bus: &mut Bus, name: &str, values: &[i16]) {
        if let Some(place) = self.place(name).filter(|_| self.presence != Presence::Unknown) {
            bus.sessions[self.session].write(place.address, values);
        }
    }

    /// Changes several of the variables that the host reads. They are written in one frame, so the robot gets either
    /// all of the changes or none.
    pub fn put_together(&self, bus: &mut Bus, changes: &[(&str, &[i16])]) {
        let (Some(mut values), Some((.., start))) = (self.values.clone(), &self.build) else {
            return;
        };
        for (name, new) in changes {
            let old = self.offsets.get(name).and_then(|at| values.get_mut(at.clone()));
            for (old, new) in old.unwrap_or_default().iter_mut().zip(*new) {
                *old = *new;
            }
        }
        // The stamp is never written, or a robot that has just lost its program would still seem to hold it.
        values.pop();
        bus.sessions[self.session].write(*start, &values);
    }

    /// The file and the line at which the program was last seen running.
    pub fn place_in_source(&self, session: &Session) -> Text {
        locate(session.last_pc, &self.file, self.compiled())
    }

    /// If the program has halted, returns the reason, with the source line where it is known.
    pub fn fault(&self, session: &Session) -> Option<Text> {
        let is_ours =
            self.presence == Presence::Present || (self.presence == Presence::Absent && session.fault.is_some());
        (session.is_halted && is_ours).then(|| describe_fault(session, &self.file, self.compiled()))
    }
}

pub fn describe_fault(session: &Session, file: &ProgramFile, compiled: &Compiled) -> Text {
    match &session.fault {
        Some((pc, fault)) => locate_fault(*pc, fault, file, compiled),
        None => Text::verbatim(file.name()).colon(&text!("robot_program.halted")),
    }
}

pub fn locate_fault(pc: u16, fault: &Fault, file: &ProgramFile, compiled: &Compiled) -> Text {
    locate(Some(pc), file, compiled).colon(&fault.text())
}

fn locate(pc: Option<u16>, file: &ProgramFile, compiled: &Compiled) -> Text {
    Text::verbatim(match pc.and_then(|pc| compiled.origins.get(usize::from(pc))) {
        Some(origin) => format!("{}:{}", file.name(), file.line(*origin)),
        None => file.name().to_owned(),
    })
}
