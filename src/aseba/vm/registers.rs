//! The loop that runs a [`Translation`], and the memory that it shares with the plain one.

use std::ops::{Deref, DerefMut};

use super::stack::Stack;
use super::translation::{NO_ENTRY, REGISTERS, TranslatedKind, Translation};
use crate::aseba::bytecode as op;

/// It reads as a node's variables. Once there is a translation, its other registers follow them.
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

    /// All of it, and how many of these words are variables.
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

/// Runs whole statements from the operation `entry`, for at most `allowed` instructions of bytecode.
///
/// Returns where in the bytecode to go on, and how many instructions are still allowed.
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
    // Each pass pays for everything up to the next branch or jump.
    let given_up = 'blocks: loop {
        let block = &translation.operations[usize::from(next)..];
        let Some(left_over) = allowed.checked_sub(block[0].instructions_ahead.into()) else {
            return (block[0].start.into(), allowed);
        };
        allowed = left_over;
        for operation in block {
            let left = registers[place(operation.left)];
            let right = |registers: &[i16; REGISTERS]| registers[place(operation.right)];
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
                // In 32 bits, as `Binary::apply` shifts.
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
                    registers[place(operation.right + left as u16)]
                }
                TranslatedKind::StoreIndexed if (right(registers) as u16) < operation.extra => {
                    registers[place(operation.to + right(registers) as u16)] = left;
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
                // After either push, the deepest statement must still fit on the stack.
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
                        *word = registers[place(*register)];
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
            registers[place(operation.to)] = value;
        }
    };
    (given_up.start.into(), allowed + u32::from(given_up.instructions_ahead))
}

/// Every register is in range. This lets the compiler see that, and leave its checks out.
#[inline(always)]
fn place(register: u16) -> usize {
    usize::from(register) % REGISTERS
}

#[inline(always)]
fn compare(left: i16, right: i16, outcomes: u16) -> u16 {
    outcomes >> (u16::from(left >= right) + u16::from(left > right)) & 1
}
