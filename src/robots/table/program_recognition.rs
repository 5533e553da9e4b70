//! Telling a master or a drawer, in any edition and as any class has edited it, from every other program.
//!
//! Such a program declares the shared variables in the order below, perhaps with its own before and among them.
//! Each holds only certain values. The bounds are wide, so that they still fit when a class adds a state.

use super::protocol::{self, Order, answer};
use crate::aseba::message::WORDS_PER_REPLY;
use crate::robots::bus::loaded_program::STAMPS;

/// What one word of a variable can hold.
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
/// What `STAMP` is in a file that Aseba Studio has loaded.
const UNSTAMPED: i16 = 1;

struct Signature {
    /// The variables that the host reads, which fit one reply.
    read: &'static [&'static [Word]],
    /// The program's `relayed`, somewhere after them.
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

/// Whether a program whose variables begin with `memory` has Morpion's shared variables.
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

/// Where the first words that could be `variable` end.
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

    /// How a master and a drawer that finds its own way begin, just after they have started.
    const FRESH_DRAWER: [i16; 11] = [2, -1, 0, 0, 0, 0, 0, 0, 17_000, -1, -1];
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
