//! Finds out whether a robot is running one of Morpion's programs or a foreign one. This check is called vetting.
//!
//! Opening a robot's port starts its stored program, which may be a pupil's and may drive the robot off the desk.
//! Neither the bytecode nor the names of the variables can be read back, so the check uses the variables' values.

use std::ops::Range;
use std::time::Duration;

use super::repeat::Repeat;
use crate::aseba::description::Description;
use crate::aseba::message::{Report, Request, WORDS_PER_REPLY};

/// A predicate that gets the first words of a program's variables, and returns true if the program is one of Morpion's
/// and should be left running.
pub type Recogniser = fn(&[i16]) -> bool;

/// The number of reply-sized parts of memory that the first request reads. Morpion's programs can be recognised from
/// these alone. The rest is read only if needed, because a program is blocked while a long reply waits for the radio.
const FIRST_PARTS: usize = 2;
/// The number of reply-sized parts of memory that each later request reads. Aseba Playground answers any request in a
/// single frame, and this many parts still fit in one.
const PARTS_AT_ONCE: usize = 5;
/// How many complete reads of the variables must fail to match before a program counts as foreign. One read is not
/// enough, because garbage on the link can corrupt it.
const FAILED_SCANS_IF_FOREIGN: u32 = 2;
/// A reply of several frames is taken to have ended when no frame has arrived for this long.
const ANSWER_GAP: Duration = Duration::from_millis(150);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProgramOwner {
    Ours,
    Foreign,
}

#[derive(Clone, Debug)]
pub struct Vetting {
    is_ours: Recogniser,
    /// The addresses of all the variable memory that the firmware leaves free for a program.
    addresses: Range<usize>,
    /// The values read from `addresses`, split into parts of one reply each. A part is `None` until it has arrived.
    parts: Vec<Option<Vec<i16>>>,
    failed_scans: u32,
    next_question: Repeat,
}

impl Vetting {
    pub fn new(node: &Description, is_ours: Recogniser) -> Self {
        let addresses = node.builtin_variable_words()..usize::from(node.variables_size);
        let parts = vec![None; addresses.len().div_ceil(WORDS_PER_REPLY)];
        Self {
            is_ours,
            addresses,
            parts,
            failed_scans: 0,
            next_question: Repeat::default(),
        }
    }

    /// The next read request, if one is due. One request covers several replies, because a robot whose program is in a
    /// busy loop takes most of a second to handle each request.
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
            self.failed_scans += 1;
            self.parts.fill(None);
            self.next_question = Repeat::default();
        }
        (self.failed_scans == FAILED_SCANS_IF_FOREIGN).then_some(ProgramOwner::Foreign)
    }

    /// The index of the last part that is read by the same request as `part`.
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

    /// The number of 16-bit values that fit in a frame's 516-byte payload, after the start address.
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
