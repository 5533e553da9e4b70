//! Aseba's virtual machine. Every memory access is checked, so invalid bytecode causes a fault on the node and never a
//! panic.

mod core;
mod deque;
mod hardware;
pub mod native_call;
mod natives;
mod registers;
pub mod stack;
mod translation;
mod trigonometry;

use std::sync::Arc;

pub use hardware::{Hardware, Pause};
pub use native_call::Call;
pub use natives::Standard;
use registers::Memory;
pub use stack::assertion_fault;
use translation::{MAX_VARIABLES, Translation};

use self::core::Core;
use self::stack::Stack;
use super::bytecode as op;
use super::description::Description;

const MAX_BREAKPOINTS: usize = 4;
/// The number of instructions that are interpreted before a program is translated to faster register code. Translating
/// costs about as much as interpreting this many instructions, so it would slow down a shorter run.
const TRANSLATE_AFTER: u32 = 20_000;

#[derive(Clone, Debug)]
pub struct Vm {
    bytecode: Vec<u16>,
    translation: Option<Arc<Translation>>,
    /// The number of instructions left to interpret before the bytecode is translated to register code.
    until_translation: u32,
    pub memory: Memory,
    stack: Vec<i16>,
    stack_len: usize,
    pc: usize,
    /// Whether an event handler has started and has not yet finished.
    pub in_handler: bool,
    /// Whether the VM is stopped, paused or faulted. No code runs until the host resumes the VM.
    pub halted: bool,
    breakpoints: Vec<u16>,
}

impl Vm {
    pub fn new(node: &Description) -> Self {
        Self {
            bytecode: vec![0; node.bytecode_size.into()],
            translation: None,
            until_translation: TRANSLATE_AFTER,
            memory: Memory::new(node.variables_size.into()),
            stack: vec![0; node.stack_size.into()],
            stack_len: 0,
            pc: 0,
            in_handler: false,
            halted: false,
            breakpoints: Vec::new(),
        }
    }

    pub fn bytecode(&self) -> &[u16] {
        &self.bytecode
    }

    pub fn bytecode_mut(&mut self) -> &mut [u16] {
        self.translation = None;
        self.until_translation = TRANSLATE_AFTER;
        &mut self.bytecode
    }

    /// Translates the bytecode to register code, which behaves identically but runs faster. The VM calls this
    /// automatically once a program has run for a while.
    pub fn translate(&mut self) {
        if self.memory.len() <= MAX_VARIABLES {
            let translation = translation::translate(&self.bytecode, self.memory.len());
            self.memory.make_room_for(&translation);
            self.translation = Some(Arc::new(translation));
        }
    }

    pub fn pc(&self) -> u16 {
        self.pc as u16
    }

    /// Starts the handler of `event`, and abandons any handler that is running. Returns false and changes nothing if
    /// the program has no handler for the event.
    pub fn begin(&mut self, event: u16) -> bool {
        let Some(address) = op::handler(&self.bytecode, event) else {
            return false;
        };
        self.pc = address.into();
        self.stack_len = 0;
        self.in_handler = true;
        true
    }

    /// Halts the VM and clears the remembered outcome of each `when` condition. As in Aseba, the scan for those
    /// conditions starts one table length beyond the end of the event table, so it misses any that come earlier.
    pub fn reset(&mut self) {
        self.in_handler = false;
        self.halted = true;
        let mut at = usize::from(self.bytecode[0].wrapping_mul(2).wrapping_add(1));
        while let Some(word) = self.bytecode.get_mut(at) {
            if *word & op::OPCODE == op::BRANCH {
                *word &= !op::WAS_TRUE;
            }
            at += op::instruction_length(*word);
        }
    }

    pub fn set_breakpoint(&mut self, pc: u16) -> bool {
        let has_room = self.breakpoints.len() < MAX_BREAKPOINTS;
        self.breakpoints.extend(has_room.then_some(pc));
        has_room
    }

    pub fn clear_breakpoint(&mut self, pc: u16) {
        if let Some(found) = self.breakpoints.iter().position(|known| *known == pc) {
            self.breakpoints.remove(found);
        }
    }

    pub fn clear_breakpoints(&mut self) {
        self.breakpoints.clear();
    }

    /// Runs the current handler for at most `limit` instructions. Returns how many ran, and why execution stopped.
    pub fn run(&mut self, limit: u32, hardware: &mut impl Hardware) -> (u32, Pause) {
        if self.breakpoints.is_empty() {
            return self.step(limit, hardware);
        }
        for steps in 0..limit {
            if self.breakpoints.contains(&self.pc()) {
                self.halted = true;
                return (steps, Pause::Breakpoint);
            }
            match self.step(1, hardware).1 {
                Pause::OutOfSteps => {}
                pause => return (steps + 1, pause),
            }
        }
        (limit, Pause::OutOfSteps)
    }

    /// Like [`Self::run`], but ignores breakpoints.
    pub fn step(&mut self, limit: u32, hardware: &mut impl Hardware) -> (u32, Pause) {
        if self.translation.is_none() && self.until_translation == 0 {
            self.translate();
        }
        let (words, variables) = self.memory.words();
        let stack = Stack {
            words: &mut self.stack,
            len: self.stack_len,
        };
        let mut core = Core {
            bytecode: &mut self.bytecode,
            words,
            variables,
            stack,
            pc: self.pc,
        };
        let (steps, pause) = match &self.translation {
            Some(translation) => core.run_translated(translation, limit, hardware),
            None => core.run(limit, hardware),
        };
        self.until_translation = self.until_translation.saturating_sub(steps);
        self.pc = core.pc;
        self.stack_len = core.stack.len;
        self.in_handler &= pause == Pause::OutOfSteps;
        self.halted |= matches!(pause, Pause::Fault(_));
        (steps, pause)
    }
}

#[cfg(test)]
pub mod test_vm;
#[cfg(test)]
mod tests;
