//! Finding out whose program a robot runs.
//!
//! Opening its port starts the program that is stored in it, which may be a pupil's and drive off the desk.
//! Neither bytecode nor the names of a program's variables can be read back, so their values have to tell.

use std::ops::Range;
use std::time::Duration;

use super::repeat::Repeat;
use crate::aseba::description::Description;
use crate::aseba::message::{Report, Request, WORDS_PER_REPLY};

/// Whether a program whose variables begin with these values is to be left running.
pub type Recogniser = fn(&[i16]) -> bool;

/// A program stands still while a long answer waits for the radio. Ours show in this many replies, so the
/// rest is asked for only afterwards.
const FIRST_PARTS: usize = 2;
/// Aseba Playground answers in one frame, however much is asked for. This many parts still fit one.
const PARTS_AT_ONCE: usize = 5;
/// Garbage on the link can spoil one look.
const LOOKS: u32 = 2;
/// An answer has ended when no part has come for this long.
const ANSWER_GAP: Duration = Duration::from_millis(150);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProgramOwner {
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
        Self {
            is_ours,
            addresses,
            parts,
            looks: 0,
            next_question: Repeat::default(),
        }
    }

    /// One question for many replies, since a robot whose program loops takes most of a second over each question.
    pub fn question(&self, now: Duration) -> Option<Request> {
        let missing = self
            .parts
            .iter()
            .position(Option::is_none)
            .filter(|_| self.next_question.has_come(now))?;
        let last = self.last_asked_with(missing);
        let start = self.place(missing).start;
        let end = self.place(last).end;
        Some(Request::GetVariables {
            start: start as u16,
            count: (end - start) as u16,
        })
    }

    pub fn hear(&mut self, report: &Report, now: Duration) -> Option<ProgramOwner> {
        let Report::Variables { start, values } = report else {
            return None;
        };
        for (start, values) in (usize::from(*start)..)
            .step_by(WORDS_PER_REPLY)
            .zip(values.chunks(WORDS_PER_REPLY))
        {
            let part = (0..self.parts.len()).find(|part| self.place(*part) == (start..start + values.len()))?;
            self.parts[part] = Some(values.to_vec());
            let is_more_coming = part != self.last_asked_with(part);
            self.next_question
                .postpone(now, if is_more_coming { ANSWER_GAP } else { Duration::ZERO });
        }

        let known: Vec<i16> = self
            .parts
            .iter()
            .map_while(Option::as_deref)
            .flatten()
            .copied()
            .collect();
        if (self.is_ours)(&known) {
            return Some(ProgramOwner::Ours);
        }
        if known.len() == self.addresses.len() {
            self.looks += 1;
            self.parts.fill(None);
            self.next_question = Repeat::default();
        }
        (self.looks == LOOKS).then_some(ProgramOwner::Foreign)
    }

    /// The last of the parts that one question asks for together with `part`.
    fn last_asked_with(&self, part: usize) -> usize {
        let end = FIRST_PARTS + (part + 1).saturating_sub(FIRST_PARTS).next_multiple_of(PARTS_AT_ONCE);
        end.min(self.parts.len()) - 1
    }

    fn place(&self, part: usize) -> Range<usize> {
        let start = self.addresses.start + part * WORDS_PER_REPLY;
        start..self.addresses.end.min(start + WORDS_PER_REPLY)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::aseba::firmware::Firmware;

    /// What the 516 bytes of a frame hold after the address.
    const WORDS_PER_FRAME: u16 = 257;

    #[test]
    fn a_node_may_answer_each_question_in_one_frame() {
        let mut vetting = Vetting::new(&Firmware::LATEST.description(), |_| false);
        let verdict = (0..6).find_map(|_| {
            let Some(Request::GetVariables { start, count }) = vetting.question(Duration::ZERO) else {
                panic!("it waits for more");
            };
            assert!(count <= WORDS_PER_FRAME);
            vetting.hear(
                &Report::Variables {
                    start,
                    values: vec![0; count.into()],
                },
                Duration::ZERO,
            )
        });
        assert_eq!(verdict, Some(ProgramOwner::Foreign));
    }
}
