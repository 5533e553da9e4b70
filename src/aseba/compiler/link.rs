//! Bytecode fragments, and the linker, which joins routines into one program and checks that it fits the node's limits.

use super::scalar::{self, ArrayValue};
use super::{CompileError, Mistake, Span};
use crate::aseba::bytecode as op;
use crate::aseba::description::Description;

/// The longest distance that fits the signed 12-bit operand of a `JUMP`. A robot's memory is too small to need a longer
/// jump, but a pupil's player script, which runs on the host, may need one.
const LONGEST_JUMP: usize = 2047;
/// How many of the largest routines are listed in the error for a program that is too long.
const LARGEST_SHOWN: usize = 4;

#[derive(Debug, Default)]
pub struct Code {
    pub words: Vec<u16>,
    /// For each word, the source offset of the statement that produced it. The newest words have no entry until
    /// `record_origin` is called.
    pub origins: Vec<usize>,
    /// The stack depth that this code needs, in words.
    pub depth: usize,
}

impl Code {
    pub fn push_element(&mut self, vector: &ArrayValue, element: usize) -> Result<(), CompileError> {
        self.depth = self.depth.max(scalar::push(vector, element, &mut self.words)?);
        Ok(())
    }

    /// Records `span` as the source location of all words written since the previous call.
    pub fn record_origin(&mut self, span: Span) {
        self.origins.resize(self.words.len(), span.start);
    }

    pub fn append(&mut self, mut next: Self) {
        self.words.append(&mut next.words);
        self.origins.append(&mut next.origins);
        self.depth = self.depth.max(next.depth);
    }

    /// Replaces the comparison that was just written with a branch that skips `length` words if the comparison is
    /// false.
    pub fn branch(&mut self, on_edge: bool, length: usize, span: Span) {
        let comparison = self.words.pop().expect("a condition ends with its operator") & op::OPERAND;
        self.words.extend([
            op::BRANCH | comparison | if on_edge { op::ON_EDGE } else { 0 },
            (length + 2) as u16,
        ]);
        self.record_origin(span);
    }

    /// Appends a jump over the next `length` words.
    pub fn skip(&mut self, length: usize, span: Span) {
        self.jump((length + Self::jump_length(length)) as isize, length, span);
    }

    /// Appends a jump back to the first word of this code.
    pub fn loop_back(&mut self, span: Span) {
        self.jump(-(self.words.len() as isize), self.words.len(), span);
    }

    /// The size in words of the code for a jump over `length` words: 1 for a short jump, and 4 for a long one.
    pub fn jump_length(length: usize) -> usize {
        if length < LONGEST_JUMP { 1 } else { 4 }
    }

    fn jump(&mut self, distance: isize, length: usize, span: Span) {
        if Self::jump_length(length) == 1 {
            self.words.push(op::JUMP | (distance as u16 & op::OPERAND));
        } else {
            // A long jump is written as a branch, whose distance has 16 bits. The condition `0 != 0` is always false,
            // so the branch always jumps.
            let branch = op::BRANCH | op::Binary::NotEqual as u16;
            self.words
                .extend([op::SMALL_NUMBER, op::SMALL_NUMBER, branch, (distance - 2) as u16]);
            self.depth = self.depth.max(2);
        }
        self.record_origin(span);
    }

    fn instructions(&self) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(0), |at| {
            self.words.get(*at).map(|word| at + op::instruction_length(*word))
        })
        .take_while(|at| *at < self.words.len())
    }

    fn sub_calls(&self) -> impl Iterator<Item = (usize, usize)> {
        let calls = self
            .instructions()
            .filter(|at| self.words[*at] & op::OPCODE == op::CALL_SUB);
        calls.map(|at| (at, usize::from(self.words[at] & op::OPERAND)))
    }
}

/// Identifies a routine as an event handler or a sub. The derived ordering is the routines' order in the bytecode:
/// handlers by event id, then subs in source order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EntryPoint {
    Event(u16),
    Sub(u16),
}

#[derive(Debug)]
pub struct Routine {
    pub entry: EntryPoint,
    /// The location of the routine's name in the source.
    pub span: Span,
    pub code: Code,
}

impl Routine {
    fn is_sub(&self) -> bool {
        matches!(self.entry, EntryPoint::Sub(_))
    }

    fn close(&mut self) {
        let is_sub = self.is_sub();
        let code = &mut self.code;
        let starts: Vec<usize> = code.instructions().collect();
        if is_sub {
            for at in &starts {
                if code.words[*at] == op::STOP {
                    code.words[*at] = op::RETURN;
                }
            }
        }
        // No terminator is added if the last instruction is a `RETURN`. As in Aseba's compiler, this holds even if that
        // `return` is inside a final `if`.
        if starts.last().is_none_or(|last| code.words[*last] != op::RETURN) {
            code.words.push(if is_sub { op::RETURN } else { op::STOP });
        }
        code.record_origin(self.span);
    }
}

/// Joins the routines into one program. Returns the bytecode, and the source offset of each word of the bytecode.
pub fn link(
    mut routines: Vec<Routine>,
    source: &str,
    node: &Description,
) -> Result<(Vec<u16>, Vec<usize>), CompileError> {
    routines.retain(|routine| routine.is_sub() || !routine.code.words.is_empty());
    routines.sort_by_key(|routine| routine.entry);
    routines.iter_mut().for_each(Routine::close);
    let handlers = routines.partition_point(|routine| !routine.is_sub());

    let mut addresses = vec![1 + 2 * handlers];
    for routine in &routines {
        addresses.push(addresses[addresses.len() - 1] + routine.code.words.len());
    }
    let needed = addresses[routines.len()];
    let available = usize::from(node.bytecode_size);
    if needed > available {
        let largest = largest(&routines, source);
        return Err(Mistake::TooLong {
            needed,
            available,
            largest,
        }
        .at(Span::default()));
    }
    check_stack(&routines, handlers, node.stack_size)?;

    let mut program = Code {
        words: vec![addresses[0] as u16],
        ..Code::default()
    };
    for (routine, address) in routines.iter().zip(&addresses) {
        if let EntryPoint::Event(id) = routine.entry {
            program.words.extend([id, *address as u16]);
        }
    }
    program.record_origin(Span::default());
    for Routine { mut code, .. } in routines {
        for (at, sub) in code.sub_calls().collect::<Vec<_>>() {
            code.words[at] = op::CALL_SUB | addresses[handlers + sub] as u16;
        }
        program.append(code);
    }
    Ok((program.words, program.origins))
}

/// Lists the largest routines, each with its heading (such as `onevent prox`) and its size in words. The heading is
/// `None` for the start-up code.
fn largest(routines: &[Routine], source: &str) -> Vec<(Option<String>, usize)> {
    let named = |routine: &Routine| {
        let keyword = if routine.is_sub() { "sub" } else { "onevent" };
        let is_start = routine.entry == EntryPoint::Event(op::INIT_EVENT);
        let name = (!is_start).then(|| format!("{keyword} {}", routine.span.of(source)));
        (name, routine.code.words.len())
    };
    let mut sizes: Vec<_> = routines.iter().map(named).collect();
    sizes.sort_by_key(|(_, words)| std::cmp::Reverse(*words));
    sizes.truncate(LARGEST_SHOWN);
    sizes
}

/// Checks that no chain of sub calls can overflow the node's stack. Each active call holds one word of the stack, so a
/// recursive sub always fails this check.
fn check_stack(routines: &[Routine], handlers: usize, stack_size: u16) -> Result<(), CompileError> {
    let mut callers = vec![0; routines.len()];
    let mut to_check: Vec<usize> = (0..routines.len()).collect();
    while let Some(index) = to_check.pop() {
        let routine = &routines[index];
        if callers[index] + routine.code.depth > stack_size.into() {
            return Err(Mistake::StackOverflow(stack_size).at(routine.span));
        }
        for (_, sub) in routine.code.sub_calls() {
            if callers[handlers + sub] <= callers[index] {
                callers[handlers + sub] = callers[index] + 1;
                to_check.push(handlers + sub);
            }
        }
    }
    Ok(())
}
