//! Storing a program in a robot's flash memory, or removing the one that is there.

use std::time::Duration;

use super::loaded_program::{LoadedProgram, Presence, RobotError};
use super::repeat::Repeat;
use super::{Bus, Job};
use crate::aseba::message::{FLASHED, Fault, Request};

/// Bytecode that consists of an empty event table. The firmware treats it as no stored program.
const NO_PROGRAM: [u16; 1] = [1];
/// The interval between attempts to write the flash memory. It is long because a write takes time and wears the memory.
const REWRITE: Duration = Duration::from_secs(1);
const MAX_WRITES: u32 = 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FlashError {
    Robot(RobotError),
    Interrupted,
    Unconfirmed,
    Refused(Fault),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum FlashStage {
    Connecting,
    /// The program is loaded and started as a trial, so that its stamp confirms that the robot holds it.
    Trying,
    /// The bytecode to store is loaded without being started. The trial's copy cannot be stored, because a running
    /// program modifies its own bytecode.
    Loading,
    Writing,
}

pub struct Flasher {
    robot: LoadedProgram,
    erases: bool,
    stage: FlashStage,
    writes: u32,
    rewrite: Repeat,
    result: Option<Result<(), FlashError>>,
}

impl Flasher {
    pub fn new(robot: LoadedProgram, erases: bool) -> Self {
        Self {
            robot,
            erases,
            stage: FlashStage::Connecting,
            writes: 0,
            rewrite: Repeat::default(),
            result: None,
        }
    }

    pub fn result(&self) -> Result<(), FlashError> {
        self.result.clone().unwrap_or(Err(FlashError::Interrupted))
    }

    /// Runs one step of the flashing, and returns true once the robot has confirmed the write.
    fn advance(&mut self, bus: &mut Bus, now: Duration) -> Result<bool, FlashError> {
        self.robot.step(bus, now).map_err(FlashError::Robot)?;
        let presence = self.robot.presence();
        let is_lost = self.stage != FlashStage::Connecting && presence == Presence::Unknown;
        if is_lost || (self.robot.was_connected() && bus.is_lost(self.robot.session, now)) {
            return Err(FlashError::Interrupted);
        }
        let session = &mut bus.sessions[self.robot.session];
        match (self.stage, &session.fault) {
            (FlashStage::Connecting, _) if presence == Presence::Unknown => {}
            (FlashStage::Connecting, _) if self.erases => {
                self.robot.load_bytecode(bus, NO_PROGRAM.into(), false);
                self.stage = FlashStage::Loading;
            }
            // Only a program with a stamp can be tried. Any other might also drive off as soon as it starts.
            (FlashStage::Connecting, _) if !self.robot.has_contract() => {
                self.robot.load(bus, false);
                self.stage = FlashStage::Loading;
            }
            (FlashStage::Connecting, _) => {
                self.robot.load(bus, true);
                self.stage = FlashStage::Trying;
            }
            (FlashStage::Writing, Some((_, Fault::Specific(words)))) if words == FLASHED => return Ok(true),
            (_, Some((_, fault))) => return Err(FlashError::Refused(fault.clone())),
            (FlashStage::Trying, _) if presence == Presence::Absent => return Err(FlashError::Interrupted),
            (FlashStage::Trying, _) if presence == Presence::Present => {
                self.robot.load(bus, false);
                self.stage = FlashStage::Loading;
            }
            (FlashStage::Loading, _) if !session.is_loading() => self.stage = FlashStage::Writing,
            (FlashStage::Writing, _) if self.rewrite.is_due(now, REWRITE) => {
                self.writes += 1;
                if self.writes > MAX_WRITES {
                    return Err(FlashError::Unconfirmed);
                }
                session.ask(Request::WriteBytecode);
            }
            _ => {}
        }
        Ok(false)
    }
}

impl Job for Flasher {
    fn step(&mut self, bus: &mut Bus, now: Duration) {
        if self.result.is_none() {
            self.result = self.advance(bus, now).map(|is_done| is_done.then_some(())).transpose();
        }
    }

    fn is_finished(&self) -> bool {
        self.result.is_some()
    }
}
