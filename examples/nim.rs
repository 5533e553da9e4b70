//! Nim, as an example of adding a game to the lab. A player takes any number of sticks from one heap, and whoever takes
//! the last stick wins.
//!
//! Run it with `cargo run --example nim -- solve`. In place of `solve`, try `lab human mcts` or `arena negamax random`.

use std::process::ExitCode;

use morpion::lab::{self, Game, Move, Outcome};

const WIDTH: Move = 5;

#[derive(Clone)]
struct Nim {
    heaps: [Move; 3],
}

impl Default for Nim {
    fn default() -> Self {
        Self { heaps: [3, 4, 5] }
    }
}

/// A move is the number of a stick, counted row by row. The move takes that stick and all the sticks to its right.
impl Game for Nim {
    const NAME: &'static str = "nim";
    const MOVES: Move = 3 * WIDTH;
    const DEPTH: u8 = 12;
    const COLUMNS: &'static str = "abcde";

    fn legal_moves(&self, moves: &mut Vec<Move>) {
        moves.extend((0..Self::MOVES).filter(|stick| stick % WIDTH < self.heaps[usize::from(stick / WIDTH)]));
    }

    fn play(&mut self, stick: Move) {
        self.heaps[usize::from(stick / WIDTH)] = stick % WIDTH;
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.heaps == [0; 3]).then_some(Outcome::Loss)
    }

    fn key(&self) -> u64 {
        self.heaps.iter().fold(0, |key, heap| key << 8 | u64::from(*heap))
    }

    fn move_name(stick: Move) -> String {
        format!("{}{}", char::from(b'a' + (stick % WIDTH) as u8), stick / WIDTH + 1)
    }

    fn picture(&self) -> Vec<String> {
        self.heaps
            .iter()
            .map(|heap| (0..WIDTH).map(|stick| if stick < *heap { '|' } else { '.' }).collect())
            .collect()
    }

    fn move_at(column: usize, row: usize) -> Option<Move> {
        Some(row as Move * WIDTH + column as Move)
    }
}

fn main() -> ExitCode {
    lab::command_line::<Nim>()
}

/// From the starting position, the only winning move leaves heaps of 1, 4 and 5, whose exclusive or is 0.
#[test]
fn negamax_finds_the_winning_move() {
    let agent: lab::Agent<Nim> = "negamax".parse().unwrap();
    assert_eq!(agent.choose(&Nim::default(), 1).map(Nim::move_name).unwrap(), "b1");
}
