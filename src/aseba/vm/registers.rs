//! The loop that runs a [`Translation`], and the memory that it shares with the plain one.

use std::ops::{Deref, DerefMut};

use super::translation::{Kind, Operation, REGISTERS, Translation};
use crate::aseba::bytecode::{self as op, Binary};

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
    bytecode: &mut [u16],
) -> (usize, u32) {
    let operations = translation.operations.as_slice();
    let mut next = usize::from(entry);
    // Each pass pays for everything up to the next branch or jump.
    loop {
        let first = &operations[next];
        let Some(left_over) = allowed.checked_sub(first.instructions_ahead.into()) else {
            return (first.start.into(), allowed);
        };
        allowed = left_over;
        loop {
            let operation = &operations[next];
            next += 1;
            let Operation { kind, to, extra, .. } = *operation;
            let left = registers[place(operation.left)];
            let right = registers[place(operation.right)];
            let give_up = || {
                (
                    usize::from(operation.start),
                    allowed + u32::from(operation.instructions_ahead),
                )
            };
            registers[place(to)] = match kind {
                Kind::Copy => left,
                Kind::Add => left.wrapping_add(right),
                Kind::Subtract => left.wrapping_sub(right),
                Kind::Multiply => left.wrapping_mul(right),
                Kind::Divide if right != 0 => left.wrapping_div(right),
                Kind::Remainder if right != 0 => left.wrapping_rem(right),
                Kind::Binary => {
                    match Binary::from_code(extra).and_then(|operator| operator.apply(left.into(), right.into())) {
                        Some(result) => result as i16,
                        None => return give_up(),
                    }
                }
                Kind::Compare => compare(left, right, extra) as i16,
                Kind::And => i16::from(left != 0 && right != 0),
                Kind::Or => i16::from(left != 0 || right != 0),
                Kind::Negate => left.wrapping_neg(),
                Kind::Absolute => left.wrapping_abs(),
                Kind::Invert => !left,
                Kind::LoadIndexed if (left as u16) < extra => registers[place(operation.right + left as u16)],
                Kind::StoreIndexed if (right as u16) < extra => {
                    registers[place(to + right as u16)] = left;
                    continue;
                }
                Kind::Branch => {
                    let word = &mut bytecode[usize::from(operation.pc)];
                    if compare(left, right, extra) == 0 {
                        *word &= !op::WAS_TRUE;
                        next = to.into();
                    } else {
                        *word |= op::WAS_TRUE;
                    }
                    break;
                }
                Kind::Jump => {
                    next = to.into();
                    break;
                }
                Kind::Divide | Kind::Remainder | Kind::LoadIndexed | Kind::StoreIndexed | Kind::Leave => {
                    return give_up();
                }
            };
        }
    }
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
