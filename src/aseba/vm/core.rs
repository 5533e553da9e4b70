//! The bytecode interpreter's loop. The VM's state is borrowed into plain local values, so that it can stay in the
//! processor's registers.

use super::hardware::{Hardware, Pause};
use super::stack::{Stack, assertion_fault};
use super::translation::{NO_ENTRY, REGISTERS, Translation};
use super::{Call, registers};
use crate::aseba::bytecode as op;
use crate::aseba::bytecode::Binary;
use crate::aseba::message::Fault;

pub struct Core<'a> {
    pub bytecode: &'a mut [u16],
    /// The node's variables, followed by the translation's other registers if the program has been translated.
    pub words: &'a mut [i16],
    pub variables: usize,
    pub stack: Stack<'a>,
    pub pc: usize,
}

impl Core<'_> {
    /// Interprets at most `limit` instructions. Returns how many instructions ran, and why execution stopped.
    #[inline(always)]
    pub fn run(&mut self, limit: u32, hardware: &mut impl Hardware) -> (u32, Pause) {
        let mut left = limit;
        let mut reason = None;
        while left > 0 {
            left -= 1;
            if self.execute(hardware, &mut reason).is_none() {
                return (limit - left, reason.unwrap_or_else(|| Pause::Fault(assertion_fault())));
            }
        }
        (limit, Pause::OutOfSteps)
    }

    /// Like [`Self::run`], but runs the faster translated code for the statements that have been translated, and
    /// interprets the rest.
    #[inline(always)]
    pub fn run_translated(
        &mut self,
        translation: &Translation,
        limit: u32,
        hardware: &mut impl Hardware,
    ) -> (u32, Pause) {
        let mut left = limit;
        let mut reason = None;
        loop {
            let entry = translation.entry_at(self.pc);
            if entry != NO_ENTRY
                && self.stack.has_room_for(translation.depth)
                && let Some(registers) = self.words.first_chunk_mut::<REGISTERS>()
            {
                (self.pc, left) = registers::run(translation, entry, left, registers, &mut self.stack, self.bytecode);
            }
            if left == 0 {
                return (limit, Pause::OutOfSteps);
            }
            left -= 1;
            // The instruction at which the translated code stops is nearly always a native call, so that case is tested
            // first.
            let outcome = match self.bytecode.get(self.pc) {
                Some(word) if word & op::OPCODE == op::CALL_NATIVE => self.call_native(*word, hardware, &mut reason),
                _ => self.execute(hardware, &mut reason),
            };
            if outcome.is_none() {
                return (limit - left, reason.unwrap_or_else(|| Pause::Fault(assertion_fault())));
            }
        }
    }

    /// Runs one instruction. Returns `None` if the handler ends. `reason` then holds the cause, or stays `None` if the
    /// bytecode is invalid.
    #[inline(always)]
    fn execute(&mut self, hardware: &mut impl Hardware, reason: &mut Option<Pause>) -> Option<()> {
        let Self {
            bytecode,
            words,
            variables,
            stack,
            pc,
        } = self;
        let memory = words.get_mut(..*variables)?;
        let instruction = *bytecode.get(*pc)?;
        let word = |offset: usize| bytecode.get(*pc + offset).copied();
        let operand = usize::from(instruction & op::OPERAND);
        let signed_operand = op::signed_operand(instruction);
        // A fast path for `LOAD` and `SMALL_NUMBER`, which are half of all instructions. This test costs much less than
        // the indirect jump of a `match`.
        if instruction & op::OPCODE & !(op::LOAD ^ op::SMALL_NUMBER) == op::SMALL_NUMBER {
            let value = if instruction >= op::LOAD {
                *memory.get(operand)?
            } else {
                signed_operand
            };
            return stack.push(value).map(|()| *pc += 1);
        }
        let distance: i16 = match instruction & op::OPCODE {
            op::STOP => return end(reason, Pause::Finished),
            op::LARGE_NUMBER => stack.push(word(1)? as i16).and(Some(2))?,
            op::STORE => {
                *memory.get_mut(operand)? = stack.pop()?;
                1
            }
            op::LOAD_INDEXED => {
                let address = operand + pop_index(stack, word(1)?, reason)?;
                stack.push(*memory.get(address)?).and(Some(2))?
            }
            op::STORE_INDEXED => {
                let address = operand + pop_index(stack, word(1)?, reason)?;
                *memory.get_mut(address)? = stack.pop()?;
                2
            }
            op::UNARY => {
                let value = stack.pop()?;
                let results = [value.wrapping_neg(), value.wrapping_abs(), !value];
                stack.push(*results.get(operand & 0xFF)?).and(Some(1))?
            }
            op::BINARY => {
                let result = pop_operation(stack, instruction, reason)?;
                stack.push(result).and(Some(1))?
            }
            op::JUMP => signed_operand,
            op::BRANCH => {
                if pop_operation(stack, instruction, reason)? == 0 {
                    let distance = word(1)?;
                    bytecode[*pc] = instruction & !op::WAS_TRUE;
                    distance as i16
                } else if instruction & (op::ON_EDGE | op::WAS_TRUE) == op::ON_EDGE | op::WAS_TRUE {
                    word(1)? as i16
                } else {
                    bytecode[*pc] = instruction | op::WAS_TRUE;
                    2
                }
            }
            op::EMIT => {
                let arguments = memory.get(usize::from(word(1)?)..)?.get(..usize::from(word(2)?))?;
                unless_faulty(hardware.emit(operand as u16, arguments), reason).and(Some(3))?
            }
            op::CALL_NATIVE => return self.call_native(instruction, hardware, reason),
            op::CALL_SUB => return stack.push((*pc + 1) as i16).map(|()| *pc = operand),
            op::RETURN => return stack.pop().map(|address| *pc = usize::from(address as u16)),
            _ => return None,
        };
        *pc = pc.wrapping_add_signed(distance.into());
        Some(())
    }

    #[inline(always)]
    fn call_native(
        &mut self,
        instruction: u16,
        hardware: &mut impl Hardware,
        reason: &mut Option<Pause>,
    ) -> Option<()> {
        let mut call = Call {
            memory: self.words.get_mut(..self.variables)?,
            stack: Stack {
                words: self.stack.words,
                len: self.stack.len,
            },
        };
        let outcome = hardware.call(instruction & op::OPERAND, &mut call);
        self.stack.len = call.stack.len;
        unless_faulty(outcome, reason)?;
        self.pc += 1;
        Some(())
    }
}

#[inline(always)]
fn end<T>(reason: &mut Option<Pause>, pause: Pause) -> Option<T> {
    *reason = Some(pause);
    None
}

#[inline(always)]
fn unless_faulty(outcome: Result<(), Fault>, reason: &mut Option<Pause>) -> Option<()> {
    outcome.map_or_else(|fault| end(reason, Pause::Fault(fault)), Some)
}

#[inline(always)]
fn pop_operation(stack: &mut Stack<'_>, instruction: u16, reason: &mut Option<Pause>) -> Option<i16> {
    let right = stack.pop()?;
    let left = stack.pop()?;
    match Binary::from_code(instruction & 0xFF)?.apply(left.into(), right.into()) {
        Some(result) => Some(result as i16),
        None => end(reason, Pause::Fault(Fault::DivisionByZero)),
    }
}

#[inline(always)]
fn pop_index(stack: &mut Stack<'_>, size: u16, reason: &mut Option<Pause>) -> Option<usize> {
    let index = stack.pop()?;
    if (index as u16) < size {
        Some(usize::from(index as u16))
    } else {
        end(reason, Pause::Fault(Fault::OutOfBounds { size, index }))
    }
}
