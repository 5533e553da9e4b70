//! The tic-tac-toe of `peer.rs`, written for Morpion's search so that the two searches can be compared fairly. It has
//! the same bitboard and move order, and its position key ignores symmetry.

use std::process::ExitCode;

use morpion::lab::{self, Game, Move, Outcome};

const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

#[derive(Clone, Default)]
struct Board {
    to_move: u16,
    just_moved: u16,
}

impl Game for Board {
    const NAME: &'static str = "peers-tictactoe";
    const MOVES: Move = 9;

    fn legal_moves(&self, moves: &mut Vec<Move>) {
        let taken = self.to_move | self.just_moved;
        moves.extend((0..9).filter(|cell| taken >> cell & 1 == 0));
    }

    fn play(&mut self, cell: Move) {
        *self = Self {
            to_move: self.just_moved,
            just_moved: self.to_move | 1 << cell,
        };
    }

    fn outcome(&self) -> Option<Outcome> {
        if LINES.iter().any(|line| line & !self.just_moved == 0) {
            Some(Outcome::Loss)
        } else {
            (self.to_move | self.just_moved == 0o777).then_some(Outcome::Draw)
        }
    }

    fn key(&self) -> u64 {
        u64::from(self.to_move) << 9 | u64::from(self.just_moved)
    }

    fn move_name(cell: Move) -> String {
        cell.to_string()
    }

    fn picture(&self) -> Vec<String> {
        vec![format!("{:09b}", self.to_move), format!("{:09b}", self.just_moved)]
    }
}

fn main() -> ExitCode {
    lab::command_line::<Board>()
}
