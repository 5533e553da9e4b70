//! The loop that runs a [`Translation`], and the memory that this loop shares with the bytecode interpreter.

use std::ops::{Deref, DerefMut};

use super::stack::Stack;
use super::translation::{NO_ENTRY, REGISTERS, TranslatedKind, Translation};
use crate::aseba::bytecode as op;

/// The VM's memory, which dereferences to the node's variables. Once the program is translated, the translation's other
/// registers are stored after the variables.
#[derive(Clone, Debug)]
pub struct Memory {
    words: Vec<i16>,
    variables: usize,
}

impl Memory {
    pub(super) fn new(variables: usize) -> Self {
        Self {
            words: vec![0; variables],
            variables,
        }
    }

    pub(super) fn make_room_for(&mut self, translation: &Translation) {
        self.words.truncate(self.variables);
        self.words.extend(&translation.other_registers);
        self.words.resize(REGISTERS, 0);
    }

    /// Returns the whole memory, including the translation's registers, and the number of leading words that are
    /// variables.
    pub(super) fn words(&mut self) -> (&mut [i16], usize) {
        (&mut self.words, self.variables)
    }
}

impl Deref for Memory {
    type Target = [i16];

    fn deref(&self) -> &[i16] {
        &self.words[..self.variables]
    }
}

impl DerefMut for Memory {
    fn deref_mut(&mut self) -> &mut [i16] {
        &mut self.words[..self.variables]
    }
}

/// Runs translated statements, starting at the operation with index `entry`. It runs only whole statements, and no more
/// than the equivalent of `allowed` bytecode instructions.
///
/// Returns the bytecode address at which the interpreter must continue, and the remaining instruction budget.
#[inline(always)]
pub fn run(
    translation: &Translation,
    entry: u16,
    mut allowed: u32,
    registers: &mut [i16; REGISTERS],
    stack: &mut Stack<'_>,
    bytecode: &mut [u16],
) -> (usize, u32) {
    let mut next = entry;
    // Each iteration runs one basic block, up to the next branch or jump, and deducts the whole block from the
    // instruction budget in advance.
    let given_up = 'blocks: loop {
        let block = &translation.operations[usize::from(next)..];
        let Some(left_over) = allowed.checked_sub(block[0].instructions_ahead.into()) else {
            return (block[0].start.into(), allowed);
        };
        allowed = left_over;
        for operation in block {
            let left = registers[register_index(operation.left)];
            let right = |registers: &[i16; REGISTERS]| registers[register_index(operation.right)];
            let mut branch = |is_true: bool| {
                let word = &mut bytecode[usize::from(operation.pc)];
                if is_true {
                    *word |= op::WAS_TRUE;
                    next = operation.extra;
                } else {
                    *word &= !op::WAS_TRUE;
                    next = operation.to;
                }
            };
            let value = match operation.kind {
                TranslatedKind::Copy => left,
                TranslatedKind::Add => left.wrapping_add(right(registers)),
                TranslatedKind::Subtract => left.wrapping_sub(right(registers)),
                TranslatedKind::Multiply => left.wrapping_mul(right(registers)),
                TranslatedKind::Divide if right(registers) != 0 => left.wrapping_div(right(registers)),
                TranslatedKind::Remainder if right(registers) != 0 => left.wrapping_rem(right(registers)),
                // Shifts are computed in 32 bits, to match `Binary::apply`.
                TranslatedKind::ShiftLeft => i32::from(left).wrapping_shl(right(registers) as u32) as i16,
                TranslatedKind::ShiftRight => i32::from(left).wrapping_shr(right(registers) as u32) as i16,
                TranslatedKind::BitOr => left | right(registers),
                TranslatedKind::BitXor => left ^ right(registers),
                TranslatedKind::BitAnd => left & right(registers),
                TranslatedKind::Compare => compare(left, right(registers), operation.extra) as i16,
                TranslatedKind::And => i16::from(left != 0 && right(registers) != 0),
                TranslatedKind::Or => i16::from(left != 0 || right(registers) != 0),
                TranslatedKind::Negate => left.wrapping_neg(),
                TranslatedKind::Absolute => left.wrapping_abs(),
                TranslatedKind::Invert => !left,
                TranslatedKind::LoadIndexed if (left as u16) < operation.extra => {
                    registers[register_index(operation.right + left as u16)]
                }
                TranslatedKind::StoreIndexed if (right(registers) as u16) < operation.extra => {
                    registers[register_index(operation.to + right(registers) as u16)] = left;
                    continue;
                }
                TranslatedKind::IfEqual => {
                    branch(left == right(registers));
                    break;
                }
                TranslatedKind::IfNotEqual => {
                    branch(left != right(registers));
                    break;
                }
                TranslatedKind::IfLess => {
                    branch(left < right(registers));
                    break;
                }
                TranslatedKind::IfAtMost => {
                    branch(left <= right(registers));
                    break;
                }
                TranslatedKind::IfBoth => {
                    branch(left != 0 && right(registers) != 0);
                    break;
                }
                TranslatedKind::IfEither => {
                    branch(left != 0 || right(registers) != 0);
                    break;
                }
                TranslatedKind::Jump => {
                    next = operation.to;
                    break;
                }
                // `Push` and `CallSub` each add a word to the stack, and must leave room for the deepest translated
                // statement.
                TranslatedKind::Push if stack.has_room_for(translation.depth + 1) => {
                    stack.push(left);
                    continue;
                }
                TranslatedKind::CallSub if stack.has_room_for(translation.depth + 1) => {
                    stack.push(operation.pc as i16 + 1);
                    next = operation.to;
                    break;
                }
                TranslatedKind::Return => {
                    let Some(address) = stack.pop() else {
                        break 'blocks operation;
                    };
                    let pc = usize::from(address as u16);
                    next = translation.entry_at(pc);
                    if next == NO_ENTRY {
                        return (pc, allowed);
                    }
                    break;
                }
                TranslatedKind::Arguments => {
                    let arguments = &translation.arguments[operation.left.into()..][..operation.extra.into()];
                    for (word, register) in stack.words[stack.len..].iter_mut().zip(arguments) {
                        *word = registers[register_index(*register)];
                    }
                    stack.len += arguments.len();
                    return (operation.pc.into(), allowed);
                }
                TranslatedKind::Divide
                | TranslatedKind::Remainder
                | TranslatedKind::LoadIndexed
                | TranslatedKind::StoreIndexed
                | TranslatedKind::Push
                | TranslatedKind::CallSub
                | TranslatedKind::Leave => {
                    break 'blocks operation;
                }
            };
            registers[register_index(operation.to)] = value;
        }
    };
    (given_up.start.into(), allowed + u32::from(given_up.instructions_ahead))
}

/// Converts a register number to an array index. Register numbers are always in range, so the modulo changes nothing,
/// but it lets the Rust compiler omit bounds checks.
#[inline(always)]
fn register_index(register: u16) -> usize {
    usize::from(register) % REGISTERS
}

#[inline(always)]
fn compare(left: i16, right: i16, outcomes: u16) -> u16 {
    outcomes >> (u16::from(left >= right) + u16::from(left > right)) & 1
}
