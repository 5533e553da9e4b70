//! Connect Four, on seven columns of six cells. In the bitboards each column has seven bits, from the bottom up. The
//! seventh bit always stays empty.

mod solving;

pub use solving::ConnectFourThreats;

use super::{Evaluator, Game, Move, Outcome, draw, random_bit};

const HEIGHT: Move = 7;
const COLUMN: u64 = 0b11_1111;
const BOTTOM: u64 = 0x0408_1020_4081;
const BOARD: u64 = BOTTOM * COLUMN;
/// The distance in bits between neighbouring cells: upwards, along a row, and along each diagonal.
const DIRECTIONS: [Move; 4] = [1, HEIGHT, HEIGHT - 1, HEIGHT + 1];
const CENTRE_FIRST: [Move; 7] = [3, 2, 4, 1, 5, 0, 6];

#[derive(Clone, Copy, Debug, Default)]
pub struct ConnectFour {
    mover: u64,
    opponent: u64,
}

fn column(number: Move) -> u64 {
    COLUMN << (number * HEIGHT)
}

#[inline(always)]
fn has_four(discs: u64) -> bool {
    DIRECTIONS.iter().any(|step| {
        let pairs = discs & discs >> step;
        pairs & pairs >> (2 * step) != 0
    })
}

/// The cells, free or not, that would give `discs` four in a line.
#[inline(always)]
fn fourth_cells(discs: u64) -> u64 {
    let along = |step: Move| {
        let before = discs << step & discs << (2 * step);
        let after = discs >> step & discs >> (2 * step);
        before & (discs << (3 * step) | discs >> step) | after & (discs >> (3 * step) | discs << step)
    };
    let on_top = discs << 1 & discs << 2 & discs << 3;
    (on_top | along(HEIGHT) | along(HEIGHT - 1) | along(HEIGHT + 1)) & BOARD
}

impl ConnectFour {
    fn landing_cells(&self) -> u64 {
        ((self.mover | self.opponent) + BOTTOM) & BOARD
    }

    fn threats(&self, discs: u64) -> u64 {
        fourth_cells(discs) & !(self.mover | self.opponent)
    }

    fn weigh_threats(&self) -> i32 {
        let worth = |discs: u64| {
            let central = 3 * (discs & column(3)).count_ones() + (discs & (column(2) | column(4))).count_ones();
            (12 * self.threats(discs).count_ones() + central) as i32
        };
        worth(self.mover) - worth(self.opponent)
    }
}

impl Game for ConnectFour {
    const NAME: &'static str = "connect-four";
    const MOVES: Move = 7;
    const DEPTH: u8 = 8;
    const EVALUATORS: &'static [Evaluator<Self>] = &[("threats", Self::weigh_threats)];
    const COLUMNS: &'static str = "1234567";

    fn legal_moves(&self, moves: &mut Vec<Move>) {
        let mut open = self.landing_cells();
        let theirs = self.threats(self.opponent);
        // The moves are ordered: wins, then blocks, then moves that do not let the opponent win just above, then the
        // rest.
        for kind in [self.threats(self.mover), theirs, !(theirs >> 1), BOARD] {
            if open & kind != 0 {
                moves.extend(
                    CENTRE_FIRST
                        .into_iter()
                        .filter(|number| open & kind & column(*number) != 0),
                );
                open &= !kind;
            }
        }
    }

    fn play(&mut self, chosen: Move) {
        *self = Self {
            mover: self.opponent,
            opponent: self.mover | self.landing_cells() & column(chosen),
        };
    }

    fn outcome(&self) -> Option<Outcome> {
        if has_four(self.opponent) {
            Some(Outcome::Loss)
        } else {
            (self.landing_cells() == 0).then_some(Outcome::Draw)
        }
    }

    fn key(&self) -> u64 {
        self.mover + (self.mover | self.opponent)
    }

    fn move_name(chosen: Move) -> String {
        (chosen + 1).to_string()
    }

    fn picture(&self) -> Vec<String> {
        let mut sides = [self.mover, self.opponent];
        sides.rotate_left((self.mover | self.opponent).count_ones() as usize % 2);
        draw(7, 6, |column, row| {
            sides.map(|discs| discs >> (column * 7 + 5 - row) & 1 != 0)
        })
    }

    fn move_at(column: usize, _row: usize) -> Option<Move> {
        Some(column as Move)
    }

    fn random_move(&self, roll: u32) -> Move {
        random_bit(self.landing_cells(), roll) / HEIGHT
    }
}
