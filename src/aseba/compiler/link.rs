//! Pieces of code, and how routines are joined into a program that fits its node.

use super::scalar::{self, ArrayValue};
use super::{CompileError, Mistake, Span};
use crate::aseba::bytecode as op;
use crate::aseba::description::Description;

/// A jump has 12 bits for its distance. No robot has room for a longer one, but a pupil's player has.
const LONGEST_JUMP: usize = 2047;
/// How many routines are named when a program is too long.
const LARGEST_SHOWN: usize = 4;

#[derive(Debug, Default)]
pub struct Code {
    pub words: Vec<u16>,
    /// Source offsets, for as many of the words as have been credited to a statement.
    pub origins: Vec<usize>,
    /// The stack that the code needs.
    pub depth: usize,
}

impl Code {
    pub fn push_element(&mut self, vector: &ArrayValue, element: usize) -> Result<(), CompileError> {
        self.depth = self.depth.max(scalar::push(vector, element, &mut self.words)?);
        Ok(())
    }

    /// Credits the words written since the last call to the source at `span`.
    pub fn credit(&mut self, span: Span) {
        self.origins.resize(self.words.len(), span.start);
    }

    pub fn append(&mut self, mut next: Self) {
        self.words.append(&mut next.words);
        self.origins.append(&mut next.origins);
        self.depth = self.depth.max(next.depth);
    }

    /// Turns the comparison just written into a branch that skips `length` words when it fails.
    pub fn branch(&mut self, on_edge: bool, length: usize, span: Span) {
        let comparison = self.words.pop().expect("a condition ends with its operator") & op::OPERAND;
        self.words.extend([
            op::BRANCH | comparison | if on_edge { op::ON_EDGE } else { 0 },
            (length + 2) as u16,
        ]);
        self.credit(span);
    }

    /// Jumps over the next `length` words.
    pub fn skip(&mut self, length: usize, span: Span) {
        self.jump((length + Self::jump_length(length)) as isize, length, span);
    }

    /// Jumps to the first word of this code.
    pub fn loop_back(&mut self, span: Span) {
        self.jump(-(self.words.len() as isize), self.words.len(), span);
    }

    /// How many words it takes to jump over `length` words.
    pub fn jump_length(length: usize) -> usize {
        if length < LONGEST_JUMP { 1 } else { 4 }
    }

    fn jump(&mut self, distance: isize, length: usize, span: Span) {
        if Self::jump_length(length) == 1 {
            self.words.push(op::JUMP | (distance as u16 & op::OPERAND));
        } else {
            // A branch has 16 bits for its distance, and 0 != 0 always takes it.
            let branch = op::BRANCH | op::Binary::NotEqual as u16;
            self.words
                .extend([op::SMALL_NUMBER, op::SMALL_NUMBER, branch, (distance - 2) as u16]);
            self.depth = self.depth.max(2);
        }
        self.credit(span);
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

/// Sorts in the order of the program: handlers by id, then subs as they were written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EntryPoint {
    Event(u16),
    Sub(u16),
}

#[derive(Debug)]
pub struct Routine {
    pub entry: EntryPoint,
    /// Its name.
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
        // As in Aseba, even a `return` inside a last `if` counts as the sub's end.
        if starts.last().is_none_or(|last| code.words[*last] != op::RETURN) {
            code.words.push(if is_sub { op::RETURN } else { op::STOP });
        }
        code.credit(self.span);
    }
}

/// The bytecode, and each word's offset in the source.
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
    program.credit(Span::default());
    for Routine { mut code, .. } in routines {
        for (at, sub) in code.sub_calls().collect::<Vec<_>>() {
            code.words[at] = op::CALL_SUB | addresses[handlers + sub] as u16;
        }
        program.append(code);
    }
    Ok((program.words, program.origins))
}

/// The largest routines, as the source heads them, with their words. The code before the first has no name.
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

/// Each sub under way holds one word of the stack, so a sub that calls itself overflows here.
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
