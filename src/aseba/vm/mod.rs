//! Aseba's virtual machine. Every access is checked, so wrong bytecode faults the node and nothing else.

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
pub use stack::nonsense;
use translation::{MAX_VARIABLES, Translation};

use self::core::Core;
use self::stack::Stack;
use super::bytecode as op;
use super::description::Description;

const MAX_BREAKPOINTS: usize = 4;
/// Translating a program costs about as much as running so many instructions, so a short run is better off without.
const TRANSLATE_AFTER: u32 = 20_000;

#[derive(Clone, Debug)]
pub struct Vm {
    bytecode: Vec<u16>,
    translation: Option<Arc<Translation>>,
    /// How many more instructions this bytecode runs before it is translated.
    until_translation: u32,
    pub memory: Memory,
    stack: Vec<i16>,
    stack_len: usize,
    pc: usize,
    /// A handler has begun and not ended.
    pub in_handler: bool,
    /// Stopped, paused or faulted: nothing runs until the host says so.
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

    /// It changes nothing but the speed, and happens by itself once a program has run for a while.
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

    /// Begins the handler of `event` in place of any other, if the program has one.
    pub fn begin(&mut self, event: u16) -> bool {
        let Some(address) = op::handler(&self.bytecode, event) else {
            return false;
        };
        self.pc = address.into();
        self.stack_len = 0;
        self.in_handler = true;
        true
    }

    /// Halts and forgets every `when`. Like Aseba, it begins its sweep a table's length past the event table.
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

    /// Runs the current handler for at most `limit` instructions, and returns how many it ran.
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

    /// Like [`Self::run`], but through any breakpoint.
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
