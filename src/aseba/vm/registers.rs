//! The loop that runs a [`Translation`], and the memory that it shares with the plain one.

use std::ops::{Deref, DerefMut};

use super::stack::Stack;
use super::translation::{Kind, NO_ENTRY, REGISTERS, Translation};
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
                Kind::Copy => left,
                Kind::Add => left.wrapping_add(right(registers)),
                Kind::Subtract => left.wrapping_sub(right(registers)),
                Kind::Multiply => left.wrapping_mul(right(registers)),
                Kind::Divide if right(registers) != 0 => left.wrapping_div(right(registers)),
                Kind::Remainder if right(registers) != 0 => left.wrapping_rem(right(registers)),
                // In 32 bits, as `Binary::apply` shifts.
                Kind::ShiftLeft => i32::from(left).wrapping_shl(right(registers) as u32) as i16,
                Kind::ShiftRight => i32::from(left).wrapping_shr(right(registers) as u32) as i16,
                Kind::BitOr => left | right(registers),
                Kind::BitXor => left ^ right(registers),
                Kind::BitAnd => left & right(registers),
                Kind::Compare => compare(left, right(registers), operation.extra) as i16,
                Kind::And => i16::from(left != 0 && right(registers) != 0),
                Kind::Or => i16::from(left != 0 || right(registers) != 0),
                Kind::Negate => left.wrapping_neg(),
                Kind::Absolute => left.wrapping_abs(),
                Kind::Invert => !left,
                Kind::LoadIndexed if (left as u16) < operation.extra => registers[place(operation.right + left as u16)],
                Kind::StoreIndexed if (right(registers) as u16) < operation.extra => {
                    registers[place(operation.to + right(registers) as u16)] = left;
                    continue;
                }
                Kind::IfEqual => {
                    branch(left == right(registers));
                    break;
                }
                Kind::IfNotEqual => {
                    branch(left != right(registers));
                    break;
                }
                Kind::IfLess => {
                    branch(left < right(registers));
                    break;
                }
                Kind::IfAtMost => {
                    branch(left <= right(registers));
                    break;
                }
                Kind::IfBoth => {
                    branch(left != 0 && right(registers) != 0);
                    break;
                }
                Kind::IfEither => {
                    branch(left != 0 || right(registers) != 0);
                    break;
                }
                Kind::Jump => {
                    next = operation.to;
                    break;
                }
                // After either push, the deepest statement must still fit on the stack.
                Kind::Push if stack.has_room_for(translation.depth + 1) => {
                    stack.push(left);
                    continue;
                }
                Kind::CallSub if stack.has_room_for(translation.depth + 1) => {
                    stack.push(operation.pc as i16 + 1);
                    next = operation.to;
                    break;
                }
                Kind::Return => {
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
                Kind::Arguments => {
                    let arguments = &translation.arguments[operation.left.into()..][..operation.extra.into()];
                    for (word, register) in stack.words[stack.len..].iter_mut().zip(arguments) {
                        *word = registers[place(*register)];
                    }
                    stack.len += arguments.len();
                    return (operation.pc.into(), allowed);
                }
                Kind::Divide
                | Kind::Remainder
                | Kind::LoadIndexed
                | Kind::StoreIndexed
                | Kind::Push
                | Kind::CallSub
                | Kind::Leave => {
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
