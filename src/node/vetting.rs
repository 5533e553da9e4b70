//! Finding out whose program a robot runs.
//!
//! Opening its port starts the program that is stored in it, which may be a pupil's and drive off the desk.
//! Neither bytecode nor the names of a program's variables can be read back, so their values have to tell.

use std::ops::Range;
use std::time::Duration;

use super::Repeat;
use crate::aseba::description::Description;
use crate::aseba::message::{Report, Request, WORDS_PER_REPLY};

/// Whether a program whose variables begin with these values is to be left running.
pub type Recogniser = fn(&[i16]) -> bool;

/// A program stands still while a long answer waits for the radio. Ours show in this many replies, so the
/// rest is asked for only afterwards.
const FIRST_PARTS: usize = 2;
/// Garbage on the link can spoil one look.
const LOOKS: u32 = 2;
/// An answer has ended when no part has come for this long.
const ANSWER_GAP: Duration = Duration::from_millis(150);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Ours,
    Foreign,
}

#[derive(Clone, Debug)]
pub struct Vetting {
    is_ours: Recogniser,
    /// All the memory that the firmware leaves to a program.
    addresses: Range<usize>,
    /// One reply's worth of it at a time, as each has arrived.
    parts: Vec<Option<Vec<i16>>>,
    looks: u32,
    next_question: Repeat,
}

impl Vetting {
    pub fn new(node: &Description, is_ours: Recogniser) -> Self {
        let addresses = node.own_words()..usize::from(node.variables_size);
        let parts = vec![None; addresses.len().div_ceil(WORDS_PER_REPLY)];
        Self { is_ours, addresses, parts, looks: 0, next_question: Repeat::default() }
    }

    /// One question for many replies, since a robot whose program loops takes most of a second over each question.
    pub fn question(&self, now: Duration) -> Option<Request> {
        let missing = self.parts.iter().position(Option::is_none).filter(|_| self.next_question.has_come(now))?;
        let last = if self.looks == 0 && missing < FIRST_PARTS { FIRST_PARTS - 1 } else { self.parts.len() - 1 };
        let (start, end) = (self.place(missing).start, self.place(last).end);
        Some(Request::GetVariables { start: start as u16, count: (end - start) as u16 })
    }

    pub fn hear(&mut self, report: &Report, now: Duration) -> Option<Verdict> {
        let Report::Variables { start, values } = report else { return None };
        let place = usize::from(*start)..usize::from(*start) + values.len();
        let part = (0..self.parts.len()).find(|part| self.place(*part) == place)?;
        self.parts[part] = Some(values.clone());
        self.next_question.postpone(now, ANSWER_GAP);

        let known: Vec<i16> = self.parts.iter().map_while(Option::as_deref).flatten().copied().collect();
        if (self.is_ours)(&known) {
            return Some(Verdict::Ours);
        }
        if known.len() == self.addresses.len() {
            self.looks += 1;
            self.parts.fill(None);
            self.next_question = Repeat::default();
        }
        (self.looks == LOOKS).then_some(Verdict::Foreign)
    }

    fn place(&self, part: usize) -> Range<usize> {
        let start = self.addresses.start + part * WORDS_PER_REPLY;
        start..self.addresses.end.min(start + WORDS_PER_REPLY)
    }
}
