//! Translates stack bytecode to register code, which runs faster. Each simple statement becomes a few register
//! operations that do not use the stack.
//!
//! A translated statement has no side effect before its last operation. So if a statement would fault, or would exceed
//! the instruction budget, the interpreter in [`super::core`] runs it again from its start. Translated and interpreted
//! code therefore behave identically.

use crate::aseba::bytecode::{self as op, Binary};

/// The total number of registers. They hold the variables, then one temporary for each stack level, then the constants.
pub const REGISTERS: usize = 8192;
/// The most words of variables that a node may have for its programs to be translated. Higher addresses do not fit an
/// instruction's 12-bit operand, and can be reached only through an array index.
pub const MAX_VARIABLES: usize = 4096;
/// A statement is not translated if it needs more stack than this, or has more instructions than `MAX_INSTRUCTIONS`.
const MAX_DEPTH: usize = 12;
const MAX_INSTRUCTIONS: u16 = 64;
pub const NO_ENTRY: u16 = u16::MAX;

/// The opcode of a translated operation. The discriminants are far apart so that a `match` compiles to a few
/// comparisons, which a processor predicts better than an indirect jump through a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TranslatedKind {
    Copy = 0,
    Add = 25,
    Subtract = 50,
    Multiply = 75,
    Divide = 100,
    Remainder = 125,
    ShiftLeft = 150,
    ShiftRight = 175,
    BitOr = 200,
    BitXor = 225,
    BitAnd = 250,
    /// Compares `left` with `right`, giving 1 or 0. Bits 0, 1 and 2 of `extra` are the results for less, equal and
    /// greater.
    Compare = 275,
    And = 300,
    Or = 325,
    Negate = 350,
    Absolute = 375,
    Invert = 400,
    /// Loads an array element into `to`. `left` holds the index, `right` is the array's address, and `extra` is its
    /// size.
    LoadIndexed = 425,
    /// Stores `left` in an array element. `to` is the array's address, `right` holds the index, and `extra` is the
    /// array's size.
    StoreIndexed = 450,
    /// A conditional branch, like the other `If…` kinds. If the test is false, execution jumps to the operation with
    /// index `to`. Otherwise it continues at `extra`, which is the index of the next operation.
    IfEqual = 475,
    IfNotEqual = 500,
    IfLess = 525,
    IfAtMost = 550,
    IfBoth = 575,
    IfEither = 600,
    Jump = 625,
    CallSub = 650,
    Return = 675,
    /// Pushes the register `left` on the stack, as an argument for a later native call.
    Push = 700,
    /// Pushes a native call's arguments: the `extra` registers that are listed in [`Translation::arguments`] from index
    /// `left`. The interpreter then runs the call instruction at `pc`, which is not translated.
    Arguments = 725,
    /// Returns to the interpreter, because the next instruction is not translated.
    Leave = 750,
}

/// One operation of translated code. Most kinds compute the register `to` from the registers `left` and `right`.
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    pub kind: TranslatedKind,
    pub to: u16,
    pub left: u16,
    pub right: u16,
    pub extra: u16,
    /// The bytecode address of the statement that this operation belongs to.
    pub start: u16,
    /// The bytecode address of the instruction that this operation was translated from.
    pub pc: u16,
    /// The number of bytecode instructions from `start` to the end of the basic block, including the branch or jump
    /// that ends the block.
    pub instructions_ahead: u16,
}

#[derive(Debug)]
pub struct Translation {
    pub operations: Vec<Operation>,
    /// For each bytecode address, the index of the first operation of the statement that begins there, or [`NO_ENTRY`]
    /// if no translated statement begins there.
    entries: Vec<u16>,
    /// The initial values of the registers that follow the variables: the stack temporaries, then the constants.
    pub other_registers: Vec<i16>,
    /// The registers that hold the arguments of all native calls, listed one call after another.
    pub arguments: Vec<u16>,
    /// The greatest stack depth that any translated statement would need if it were interpreted.
    pub depth: usize,
}

struct Translator<'a> {
    bytecode: &'a [u16],
    variables: usize,
    other_registers: Vec<i16>,
    arguments: Vec<u16>,
}

struct TranslatedStatement {
    operations: Vec<Operation>,
    instructions: u16,
    depth: usize,
    /// The bytecode address at which the next statement begins.
    end: usize,
}

impl Operation {
    fn leave(pc: u16) -> Self {
        Self {
            kind: TranslatedKind::Leave,
            to: 0,
            left: 0,
            right: 0,
            extra: 0,
            start: pc,
            pc,
            instructions_ahead: 0,
        }
    }

    /// Whether this operation's `to` field is a jump target and not a register.
    fn has_a_target(self) -> bool {
        use TranslatedKind::*;
        matches!(
            self.kind,
            IfEqual | IfNotEqual | IfLess | IfAtMost | IfBoth | IfEither | Jump | CallSub
        )
    }

    fn ends_basic_block(self) -> bool {
        self.has_a_target() || self.kind == TranslatedKind::Return
    }

    /// Converts this comparison, `and` or `or` into a conditional branch that jumps to `to` when the result is false.
    fn into_branch(self, to: u16) -> Self {
        let (kind, left, right) = match (self.kind, self.extra) {
            (TranslatedKind::And, _) => (TranslatedKind::IfBoth, self.left, self.right),
            (TranslatedKind::Or, _) => (TranslatedKind::IfEither, self.left, self.right),
            (_, 0b001) => (TranslatedKind::IfLess, self.left, self.right),
            (_, 0b010) => (TranslatedKind::IfEqual, self.left, self.right),
            (_, 0b011) => (TranslatedKind::IfAtMost, self.left, self.right),
            (_, 0b100) => (TranslatedKind::IfLess, self.right, self.left),
            (_, 0b110) => (TranslatedKind::IfAtMost, self.right, self.left),
            _ => (TranslatedKind::IfNotEqual, self.left, self.right),
        };
        Self {
            kind,
            to,
            left,
            right,
            ..self
        }
    }
}

pub fn translate(bytecode: &[u16], variables: usize) -> Translation {
    let mut translator = Translator {
        bytecode,
        variables,
        other_registers: vec![0; MAX_DEPTH],
        arguments: Vec::new(),
    };
    let mut translation = Translation {
        operations: Vec::new(),
        entries: vec![NO_ENTRY; bytecode.len()],
        other_registers: Vec::new(),
        arguments: Vec::new(),
        depth: 0,
    };
    // The consecutive statements that have been translated since the last untranslatable instruction.
    let mut run: Vec<TranslatedStatement> = Vec::new();
    let mut pc = bytecode.first().map_or(0, |table| usize::from(*table));
    while pc <= bytecode.len().min(MAX_VARIABLES) {
        if let Some(statement) = translator.statement(pc).or_else(|| translator.early_argument(pc)) {
            pc = statement.end;
            run.push(statement);
        } else {
            translation.append(&mut run, pc as u16);
            pc += bytecode.get(pc).map_or(1, |word| op::instruction_length(*word));
        }
    }
    translation.append(&mut run, pc as u16);
    translation.link();
    Translation {
        other_registers: translator.other_registers,
        arguments: translator.arguments,
        ..translation
    }
}

impl Translation {
    #[inline(always)]
    pub fn entry_at(&self, pc: usize) -> u16 {
        self.entries.get(pc).copied().unwrap_or(NO_ENTRY)
    }

    /// Moves the consecutive statements in `run` into the translation, followed by an operation that returns to the
    /// interpreter at `end`, the address of the next untranslated instruction.
    fn append(&mut self, run: &mut Vec<TranslatedStatement>, end: u16) {
        if run.is_empty() {
            return;
        }
        let mut ahead = 0;
        for statement in run.iter_mut().rev() {
            let ends_block = statement.operations.last().is_some_and(|last| last.ends_basic_block());
            ahead = statement.instructions + if ends_block { 0 } else { ahead };
            for operation in &mut statement.operations {
                operation.instructions_ahead = ahead;
            }
        }
        for statement in run.drain(..) {
            self.entries[usize::from(statement.operations[0].start)] = self.operations.len() as u16;
            self.depth = self.depth.max(statement.depth);
            self.operations.extend(statement.operations);
        }
        self.operations.push(Operation::leave(end));
    }

    /// Converts each jump target from a bytecode address to the index of an operation.
    fn link(&mut self) {
        for number in 0..self.operations.len() {
            let operation = self.operations[number];
            if operation.has_a_target() {
                self.operations[number].extra = number as u16 + 1;
                let entry = self
                    .entries
                    .get(usize::from(operation.to))
                    .filter(|entry| **entry != NO_ENTRY);
                self.operations[number].to = entry.copied().unwrap_or_else(|| {
                    self.operations.push(Operation::leave(operation.to));
                    self.operations.len() as u16 - 1
                });
            }
        }
    }
}

impl Translator<'_> {
    fn constant(&mut self, value: i16) -> Option<u16> {
        let known = self.other_registers[MAX_DEPTH..]
            .iter()
            .position(|constant| *constant == value);
        let place = known.map_or(self.other_registers.len(), |place| MAX_DEPTH + place);
        if self.variables + place >= REGISTERS {
            return None;
        }
        if known.is_none() {
            self.other_registers.push(value);
        }
        Some((self.variables + place) as u16)
    }

    /// The second word of the two-word instruction at `pc`. Returns `None` if that word has the opcode of a branch: the
    /// VM could execute it as a branch and modify its flag, which would make the translation stale.
    fn second_word(&self, pc: usize) -> Option<u16> {
        self.bytecode
            .get(pc + 1)
            .copied()
            .filter(|word| word & op::OPCODE != op::BRANCH)
    }

    /// Translates the statement at the bytecode address `start`. The statement must compute one value from variables
    /// and then store it or branch on it, or compute the arguments of a native call, or be a single jump, sub call or
    /// return. Returns `None` for any other code.
    fn statement(&mut self, start: usize) -> Option<TranslatedStatement> {
        let mut operations: Vec<Operation> = Vec::new();
        // A model of the VM's stack, which lists the register that holds each value.
        let mut stack: Vec<u16> = Vec::new();
        let mut depth = 0;
        let mut pc = start;
        for instructions in 1..=MAX_INSTRUCTIONS {
            let word = *self.bytecode.get(pc)?;
            let operand = word & op::OPERAND;
            let signed_operand = op::signed_operand(word);
            let blank = Operation {
                start: start as u16,
                ..Operation::leave(pc as u16)
            };
            let is_variable = |size: u16| usize::from(operand) + usize::from(size) <= self.variables;
            let mut is_last = false;
            match word & op::OPCODE {
                op::SMALL_NUMBER => stack.push(self.constant(signed_operand)?),
                op::LARGE_NUMBER => stack.push(self.constant(self.second_word(pc)? as i16)?),
                op::LOAD if is_variable(1) => stack.push(operand),
                op::LOAD_INDEXED | op::UNARY | op::BINARY => {
                    let operation = self.computation(word, pc, &mut stack, blank)?;
                    let to = (self.variables + stack.len()) as u16;
                    operations.push(Operation { to, ..operation });
                    stack.push(to);
                }
                op::STORE if is_variable(1) => {
                    let left = stack.pop()?;
                    match operations.last_mut() {
                        Some(last) => last.to = operand,
                        None => operations.push(Operation {
                            kind: TranslatedKind::Copy,
                            to: operand,
                            left,
                            ..blank
                        }),
                    }
                    is_last = true;
                }
                op::STORE_INDEXED => {
                    let extra = self.second_word(pc).filter(|size| is_variable(*size))?;
                    let [right, left] = [stack.pop()?, stack.pop()?];
                    operations.push(Operation {
                        kind: TranslatedKind::StoreIndexed,
                        to: operand,
                        left,
                        right,
                        extra,
                        ..blank
                    });
                    is_last = true;
                }
                op::BRANCH if word & op::ON_EDGE == 0 => {
                    let to = u16::try_from(pc.checked_add_signed((self.second_word(pc)? as i16).into())?).ok()?;
                    let mut test = self.computation(op::BINARY | word & 0xFF, pc, &mut stack, blank)?;
                    if !matches!(
                        test.kind,
                        TranslatedKind::Compare | TranslatedKind::And | TranslatedKind::Or
                    ) {
                        let left = self.variables as u16;
                        operations.push(Operation { to: left, ..test });
                        test = Operation {
                            left,
                            right: self.constant(0)?,
                            extra: truth_table(Binary::NotEqual)?,
                            ..blank
                        };
                    }
                    operations.push(test.into_branch(to));
                    is_last = true;
                }
                op::JUMP => {
                    let to = u16::try_from(pc.checked_add_signed(signed_operand.into())?).ok()?;
                    operations.push(Operation {
                        kind: TranslatedKind::Jump,
                        to,
                        ..blank
                    });
                    is_last = true;
                }
                op::CALL_SUB => {
                    operations.push(Operation {
                        kind: TranslatedKind::CallSub,
                        to: operand,
                        ..blank
                    });
                    is_last = true;
                }
                op::RETURN => {
                    operations.push(Operation {
                        kind: TranslatedKind::Return,
                        ..blank
                    });
                    is_last = true;
                }
                op::CALL_NATIVE if !stack.is_empty() => {
                    operations.push(Operation {
                        kind: TranslatedKind::Arguments,
                        left: u16::try_from(self.arguments.len()).ok()?,
                        extra: stack.len() as u16,
                        ..blank
                    });
                    self.arguments.append(&mut stack);
                    return Some(TranslatedStatement {
                        operations,
                        instructions: instructions - 1,
                        depth,
                        end: pc,
                    });
                }
                _ => return None,
            }
            pc += op::instruction_length(word);
            depth = Some(depth.max(stack.len())).filter(|depth| *depth <= MAX_DEPTH)?;
            if is_last {
                return stack.is_empty().then_some(TranslatedStatement {
                    operations,
                    instructions,
                    depth,
                    end: pc,
                });
            }
        }
        None
    }

    /// Translates the push of a small number that stays on the stack while later statements compute the other arguments
    /// of a native call. Returns `None` for any other instruction.
    fn early_argument(&mut self, pc: usize) -> Option<TranslatedStatement> {
        let word = *self
            .bytecode
            .get(pc)
            .filter(|word| *word & op::OPCODE == op::SMALL_NUMBER)?;
        let push = Operation {
            kind: TranslatedKind::Push,
            left: self.constant(op::signed_operand(word))?,
            ..Operation::leave(pc as u16)
        };
        Some(TranslatedStatement {
            operations: vec![push],
            instructions: 1,
            depth: 1,
            end: pc + 1,
        })
    }

    /// Translates an instruction that pops its operands and produces one value: an indexed load, or a unary or binary
    /// operator. The caller must still set the result register `to`.
    fn computation(&self, word: u16, pc: usize, stack: &mut Vec<u16>, blank: Operation) -> Option<Operation> {
        let top = stack.pop()?;
        let operand = word & op::OPERAND;
        Some(match word & op::OPCODE {
            op::LOAD_INDEXED => {
                let fits = |size: &u16| usize::from(operand) + usize::from(*size) <= self.variables;
                Operation {
                    kind: TranslatedKind::LoadIndexed,
                    left: top,
                    right: operand,
                    extra: self.second_word(pc).filter(fits)?,
                    ..blank
                }
            }
            op::UNARY => {
                let kind = *[TranslatedKind::Negate, TranslatedKind::Absolute, TranslatedKind::Invert]
                    .get(usize::from(word & 0xFF))?;
                Operation {
                    kind,
                    left: top,
                    ..blank
                }
            }
            _ => {
                let operator = Binary::from_code(word & 0xFF)?;
                let (kind, extra) = match operator {
                    Binary::Add => (TranslatedKind::Add, 0),
                    Binary::Subtract => (TranslatedKind::Subtract, 0),
                    Binary::Multiply => (TranslatedKind::Multiply, 0),
                    Binary::Divide => (TranslatedKind::Divide, 0),
                    Binary::Remainder => (TranslatedKind::Remainder, 0),
                    Binary::ShiftLeft => (TranslatedKind::ShiftLeft, 0),
                    Binary::ShiftRight => (TranslatedKind::ShiftRight, 0),
                    Binary::BitOr => (TranslatedKind::BitOr, 0),
                    Binary::BitXor => (TranslatedKind::BitXor, 0),
                    Binary::BitAnd => (TranslatedKind::BitAnd, 0),
                    Binary::And => (TranslatedKind::And, 0),
                    Binary::Or => (TranslatedKind::Or, 0),
                    _ => (TranslatedKind::Compare, truth_table(operator)?),
                };
                Operation {
                    kind,
                    left: stack.pop()?,
                    right: top,
                    extra,
                    ..blank
                }
            }
        })
    }
}

/// The truth table of a comparison operator, as a bit mask. Bit 0 is the result when the left operand is less, bit 1
/// when the operands are equal, and bit 2 when the left operand is greater.
fn truth_table(operator: Binary) -> Option<u16> {
    let bit = |place: i32| Some((operator.apply(place, 1)? as u16) << place);
    (0..3).map(bit).sum()
}
