//! Recognises Morpion's master and drawer programs by the values of their variables, in any version and even after a
//! class has edited them.
//!
//! Such a program declares the shared variables in the order given below, perhaps with other variables before and
//! between them. Each shared variable can hold only certain values. The ranges are wide, so that they still match when
//! a class adds a state.

use super::protocol::{self, Order, answer};
use crate::aseba::message::WORDS_PER_REPLY;
use crate::robots::bus::loaded_program::STAMPS;

/// The set of values that one word of a variable may hold.
#[derive(Clone, Copy)]
enum Word {
    Within(i16, i16),
    Side,
    OrderOrSilence,
    AnswerOrSilence,
    Stamp,
}

const ANY: Word = Word::Within(i16::MIN, i16::MAX);
const FLAG: Word = Word::Within(0, 1);
const SMALL: Word = Word::Within(0, 20);
const SIGN: Word = Word::Within(-1, 1);
const LINE: Word = Word::Within(1, 3);
const SILENCE: Word = Word::Within(protocol::SILENCE, protocol::SILENCE);
/// The value of `STAMP` in a program that Aseba Studio loaded, since only Morpion computes a real stamp.
const UNSTAMPED: i16 = 1;

struct Signature {
    /// The allowed values of each variable that the host reads, in order. These variables must all fit in one reply.
    read: &'static [&'static [Word]],
    /// The allowed values of the program's variable `relayed`, which may lie anywhere after the variables in `read`.
    relayed: &'static [Word],
}

const MASTER: Signature = Signature {
    read: &[
        &[SMALL],                // phase
        &[SIGN; 9],              // board
        &[Word::Side],           // player
        &[SMALL],                // result
        &[ANY],                  // games
        &[SMALL],                // moves
        &[ANY; 9],               // history
        &[SMALL],                // drawn
        &[ANY; 3],               // score
        &[FLAG; 2],              // computer
        &[ANY],                  // level
        &[Word::OrderOrSilence], // order
        &[FLAG],                 // waiting
        &[SMALL, LINE, LINE],    // choice
        &[Word::Stamp],
    ],
    relayed: &[Word::AnswerOrSilence],
};

const DRAWER: Signature = Signature {
    read: &[
        &[SMALL],                 // state
        &[Word::OrderOrSilence],  // order
        &[FLAG],                  // by_host
        &[FLAG],                  // paused
        &[Word::Within(0, 8191)], // inked
        &[ANY; 3],                // pose
        &[Word::Stamp],
    ],
    relayed: &[SILENCE, Word::OrderOrSilence],
};

/// Whether `memory`, the first words of a program's variables, contains the shared variables of Morpion's
/// master or drawer.
pub fn is_ours(memory: &[i16]) -> bool {
    (0..memory.len()).any(|start| MASTER.begins(&memory[start..]) || DRAWER.begins(&memory[start..]))
}

impl Signature {
    fn begins(&self, memory: &[i16]) -> bool {
        let reply = &memory[..memory.len().min(WORDS_PER_REPLY)];
        let end = self
            .read
            .iter()
            .try_fold(0, |from, variable| Some(from + end_of(variable, &reply[from..])?));
        end.is_some_and(|end| end_of(self.relayed, &memory[end..]).is_some())
    }
}

/// Finds the first run of words in `memory` that matches the pattern `variable`, and returns the index just past it.
fn end_of(variable: &[Word], memory: &[i16]) -> Option<usize> {
    let fits = |values: &[i16]| variable.iter().zip(values).all(|(word, value)| word.can_hold(*value));
    memory
        .windows(variable.len())
        .position(fits)
        .map(|start| start + variable.len())
}

fn is_order(number: i16) -> bool {
    number > 0 && Order::from_number(number).is_some()
}

impl Word {
    fn can_hold(self, value: i16) -> bool {
        match self {
            Self::Within(least, most) => (least..=most).contains(&value),
            Self::Side => value == 1 || value == -1,
            Self::OrderOrSilence => SILENCE.can_hold(value) || is_order(value),
            Self::AnswerOrSilence => {
                let is_done = is_order(value.saturating_sub(answer::DONE));
                SILENCE.can_hold(value) || is_done || [answer::BUSY, answer::STUCK].contains(&value)
            }
            Self::Stamp => value == UNSTAMPED || STAMPS.contains(&value),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first variables of a standalone drawer, just after its program has started.
    const FRESH_DRAWER: [i16; 11] = [2, -1, 0, 0, 0, 0, 0, 0, 17_000, -1, -1];
    /// The first variables of a master, just after its program has started.
    const FRESH_MASTER: [&[i16]; 4] = [
        &[0; 10],
        &[1, 0, 0, 0],
        &[0; 15],
        &[3, -1, 0, 0, 2, 2, 0, 0, 0, 0, 1, 0, 17_000, 0, 0, 0, -1],
    ];

    #[test]
    fn a_program_is_ours_wherever_a_class_puts_variables_of_its_own() {
        assert!(is_ours(&FRESH_DRAWER) && is_ours(&FRESH_MASTER.concat()));
        let with_every_cell_inked = [0, 233, 0, 0, 0x1FF0, 3000, 3000, 0, 17_000, -1, -1];
        assert!(is_ours(&with_every_cell_inked));
        for own_at in [0, 1, 2, 3, 4, 5, 8, 9] {
            let (before, after) = FRESH_DRAWER.split_at(own_at);
            assert!(is_ours(&[before, &[700; 30], after].concat()), "{own_at}");
        }
    }

    #[test]
    fn what_pupils_keep_in_variables_is_not() {
        for filler in [0, 1, -1, 2, 22, 200, 3000] {
            assert!(!is_ours(&[filler; 512]), "{filler}");
        }
        let speeds_and_thresholds = [0, 1, 0, 0, 200, -200, 0, 0, 2500, 3000, -1, 0, 0];
        assert!(!is_ours(&speeds_and_thresholds));
        assert!(!is_ours(&(0..512).collect::<Vec<i16>>()));
        assert!(!is_ours(&[0, 1].repeat(256)));
    }
}
