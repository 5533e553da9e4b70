//! The instruction set, shared by the compiler and the VM. An instruction's top four bits are its
//! opcode and the other twelve its operand.
//!
//! A program begins with its event table: the table's length in words, then an event id and an address for each
//! handler.

pub const STOP: u16 = 0x0000;
pub const SMALL_NUMBER: u16 = 0x1000;
/// Pushes a 16-bit number, which is stored in the word after the instruction.
pub const LARGE_NUMBER: u16 = 0x2000;
pub const LOAD: u16 = 0x3000;
pub const STORE: u16 = 0x4000;
/// Pops an index and pushes that element of an array. The word after this instruction holds the array's size, and the
/// same is true of `STORE_INDEXED`.
pub const LOAD_INDEXED: u16 = 0x5000;
pub const STORE_INDEXED: u16 = 0x6000;
pub const UNARY: u16 = 0x7000;
pub const BINARY: u16 = 0x8000;
pub const JUMP: u16 = 0x9000;
/// A conditional branch. The word after the instruction holds the distance to jump when the comparison is false.
pub const BRANCH: u16 = 0xA000;
/// Emits a user event. The two words after the instruction hold the address and the size of the event's arguments.
pub const EMIT: u16 = 0xB000;
pub const CALL_NATIVE: u16 = 0xC000;
pub const CALL_SUB: u16 = 0xD000;
pub const RETURN: u16 = 0xE000;

pub const OPCODE: u16 = 0xF000;
pub const OPERAND: u16 = 0x0FFF;
/// The flag that makes a `BRANCH` edge-triggered, for a `when`: the body runs only when the condition becomes true.
pub const ON_EDGE: u16 = 1 << 8;
/// The flag in a `BRANCH` instruction that the VM sets if the condition was true when it was last evaluated.
pub const WAS_TRUE: u16 = 1 << 9;

/// The id of the start-up event, which runs the code that comes before the program's first handler.
pub const INIT_EVENT: u16 = 0xFFFF;

/// The event id of a node's built-in event, given the event's index in the node's description.
pub fn local_event(position: usize) -> u16 {
    0xFFFE - position as u16
}

/// The address of the handler for `event`, or `None` if the program has no such handler.
pub fn handler(bytecode: &[u16], event: u16) -> Option<u16> {
    let table = bytecode.get(1..usize::from(*bytecode.first()?).min(bytecode.len()))?;
    table
        .chunks_exact(2)
        .find(|entry| entry[0] == event)
        .map(|entry| entry[1])
        .filter(|address| *address != 0)
}

/// Iterates over a program's instructions, after the event table, and yields the first word of each.
pub fn instructions(bytecode: &[u16]) -> impl Iterator<Item = u16> {
    let after_the_table = bytecode.first().map(|length| usize::from(*length));
    std::iter::successors(after_the_table, |at| Some(at + instruction_length(*bytecode.get(*at)?)))
        .map_while(|at| bytecode.get(at).copied())
}

/// Sign-extends an instruction's 12-bit operand, which holds a small number or the distance of a jump.
#[inline(always)]
pub fn signed_operand(word: u16) -> i16 {
    (word << 4) as i16 >> 4
}

pub fn instruction_length(word: u16) -> usize {
    match word & OPCODE {
        LARGE_NUMBER | LOAD_INDEXED | STORE_INDEXED | BRANCH => 2,
        EMIT => 3,
        _ => 1,
    }
}

/// The unary operators, declared in the order of their codes in the bytecode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    Abs,
    Invert,
    /// Logical `not`. The compiler eliminates this operator, so no VM ever runs it.
    Not,
}

/// The binary operators, declared in the order of their codes in the bytecode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binary {
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    BitOr,
    BitXor,
    BitAnd,
    Equal,
    NotEqual,
    Greater,
    GreaterOrEqual,
    Less,
    LessOrEqual,
    Or,
    And,
}

impl Binary {
    #[inline]
    pub fn from_code(code: u16) -> Option<Self> {
        use Binary::*;
        // This is a `match` because a lookup table would cost the VM an extra memory load.
        #[rustfmt::skip]
        let operator = match code {
            0 => ShiftLeft, 1 => ShiftRight, 2 => Add, 3 => Subtract, 4 => Multiply, 5 => Divide, 6 => Remainder,
            7 => BitOr, 8 => BitXor, 9 => BitAnd, 10 => Equal, 11 => NotEqual, 12 => Greater, 13 => GreaterOrEqual,
            14 => Less, 15 => LessOrEqual, 16 => Or, 17 => And,
            _ => return None,
        };
        Some(operator)
    }

    /// Applies the operator in 32-bit arithmetic, as Aseba does on a PC. The VM keeps only the low 16 bits of the
    /// result. Returns `None` for a division by zero.
    #[inline]
    pub fn apply(self, left: i32, right: i32) -> Option<i32> {
        Some(match self {
            Self::Divide | Self::Remainder if right == 0 => return None,
            Self::ShiftLeft => left.wrapping_shl(right as u32),
            Self::ShiftRight => left.wrapping_shr(right as u32),
            Self::Add => left.wrapping_add(right),
            Self::Subtract => left.wrapping_sub(right),
            Self::Multiply => left.wrapping_mul(right),
            Self::Divide => left.wrapping_div(right),
            Self::Remainder => left.wrapping_rem(right),
            Self::BitOr => left | right,
            Self::BitXor => left ^ right,
            Self::BitAnd => left & right,
            Self::Equal => (left == right).into(),
            Self::NotEqual => (left != right).into(),
            Self::Greater => (left > right).into(),
            Self::GreaterOrEqual => (left >= right).into(),
            Self::Less => (left < right).into(),
            Self::LessOrEqual => (left <= right).into(),
            Self::Or => (left != 0 || right != 0).into(),
            Self::And => (left != 0 && right != 0).into(),
        })
    }

    pub fn returns_boolean(self) -> bool {
        self >= Self::Equal
    }

    pub fn takes_booleans(self) -> bool {
        self >= Self::Or
    }

    /// The operator that replaces this one when an expression is negated: the opposite comparison, or `and` swapped
    /// with `or` by De Morgan's laws. Arithmetic operators are returned unchanged.
    pub fn opposite(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Greater => Self::LessOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Less => Self::GreaterOrEqual,
            Self::GreaterOrEqual => Self::Less,
            Self::Or => Self::And,
            Self::And => Self::Or,
            arithmetic => arithmetic,
        }
    }
}
