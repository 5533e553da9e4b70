//! Othello. Each side's discs are 64 bits in reading order, from a1 at the top left. Black begins.

use std::cmp::Ordering;

use super::{Evaluator, Game, Move, Outcome, bits, cell_name, draw, random_bit, scramble};

const PASS: Move = 64;
/// Without the outer columns, where a line would wrap round to the next row.
const INNER_COLUMNS: u64 = 0x7E7E_7E7E_7E7E_7E7E;
/// The distance between neighbours along each kind of line, and where a flipped disc can lie on it.
const LINES: [(u32, u64); 4] = [
    (1, INNER_COLUMNS),
    (7, INNER_COLUMNS),
    (8, u64::MAX),
    (9, INNER_COLUMNS),
];
const CORNERS: u64 = 0x8100_0000_0000_0081;
const EDGES: u64 = 0xFF81_8181_8181_81FF;
/// Each corner, with the three cells that touch it.
const NEIGHBOURS: [(Move, u64); 4] = [(0, 0x0302), (7, 0xC040), (56, 0x0203 << 48), (63, 0x40C0 << 48)];
const BESIDE_CORNERS: u64 = 0x42C3_0000_0000_C342;

#[derive(Clone, Copy, Debug)]
pub struct Othello {
    mover: u64,
    waiter: u64,
    /// Where the side to move can play.
    open: u64,
    is_blacks_turn: bool,
}

impl Default for Othello {
    fn default() -> Self {
        Self::new(1 << 28 | 1 << 35, 1 << 27 | 1 << 36, true)
    }
}

/// The unbroken runs of `through` that start beside `from`, each way along one kind of line.
fn runs(from: u64, through: u64, step: u32) -> [u64; 2] {
    let mut runs = [from << step & through, from >> step & through];
    for _ in 0..5 {
        runs = [runs[0] | runs[0] << step & through, runs[1] | runs[1] >> step & through];
    }
    runs
}

fn openings(own: u64, other: u64) -> u64 {
    let ends = LINES.map(|(step, inside)| {
        let [up, down] = runs(own, other & inside, step);
        up << step | down >> step
    });
    ends.iter().fold(0, |all, some| all | some) & !(own | other)
}

impl Othello {
    fn new(mover: u64, waiter: u64, is_blacks_turn: bool) -> Self {
        Self {
            mover,
            waiter,
            open: openings(mover, waiter),
            is_blacks_turn,
        }
    }

    fn flips(&self, disc: u64) -> u64 {
        let closed = |run: u64, end: u64| if end & self.mover != 0 { run } else { 0 };
        LINES.iter().fold(0, |flips, (step, inside)| {
            let [up, down] = runs(disc, self.waiter & inside, *step);
            flips | closed(up, up << step) | closed(down, down >> step)
        })
    }

    fn lead_on(&self, cells: u64) -> i32 {
        (self.mover & cells).count_ones() as i32 - (self.waiter & cells).count_ones() as i32
    }

    fn count_discs(&self) -> i32 {
        self.lead_on(u64::MAX)
    }

    /// Corners are never lost, and a disc beside a free one gives it away. Freedom to move counts early, discs late.
    fn weigh_corners(&self) -> i32 {
        let taken = self.mover | self.waiter;
        let risky = NEIGHBOURS
            .iter()
            .filter(|(corner, _)| taken >> corner & 1 == 0)
            .fold(0, |all, (_, some)| all | some);
        let freedom = self.open.count_ones() as i32 - openings(self.waiter, self.mover).count_ones() as i32;
        let (freedom_weight, disc_weight) = match taken.count_ones() {
            ..=24 => (12, -2),
            25..=50 => (10, 0),
            _ => (6, 8),
        };
        120 * self.lead_on(CORNERS) - 25 * self.lead_on(risky & EDGES) - 50 * self.lead_on(risky & !EDGES)
            + 4 * self.lead_on(EDGES & !risky)
            + freedom_weight * freedom
            + disc_weight * self.count_discs()
    }
}

impl Game for Othello {
    const NAME: &'static str = "othello";
    const MOVES: Move = PASS + 1;
    const EVALUATORS: &'static [Evaluator<Self>] = &[("corners", Self::weigh_corners), ("discs", Self::count_discs)];
    const COLUMNS: &'static str = "abcdefgh";

    fn legal_moves(&self, moves: &mut Vec<Move>) {
        for kind in [CORNERS, !(CORNERS | BESIDE_CORNERS), BESIDE_CORNERS] {
            moves.extend(bits(self.open & kind));
        }
        if self.open == 0 {
            moves.push(PASS);
        }
    }

    fn play(&mut self, chosen: Move) {
        let disc = 1u64.unbounded_shl(chosen.into());
        let flips = self.flips(disc);
        *self = Self::new(self.waiter & !flips, self.mover | flips | disc, !self.is_blacks_turn);
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.open == 0 && openings(self.waiter, self.mover) == 0).then(|| match self.count_discs().cmp(&0) {
            Ordering::Less => Outcome::Loss,
            Ordering::Equal => Outcome::Draw,
            Ordering::Greater => Outcome::Win,
        })
    }

    fn key(&self) -> u64 {
        scramble(self.mover) ^ self.waiter
    }

    fn move_name(chosen: Move) -> String {
        if chosen == PASS {
            "pass".to_owned()
        } else {
            cell_name(chosen, 8)
        }
    }

    fn picture(&self) -> Vec<String> {
        let sides = if self.is_blacks_turn {
            [self.mover, self.waiter]
        } else {
            [self.waiter, self.mover]
        };
        draw(8, 8, |column, row| {
            sides.map(|discs| discs >> (row * 8 + column) & 1 != 0)
        })
    }

    fn move_at(column: usize, row: usize) -> Option<Move> {
        Some((row * 8 + column) as Move)
    }

    fn random_move(&self, roll: u32) -> Move {
        if self.open == 0 {
            PASS
        } else {
            random_bit(self.open, roll)
        }
    }
}
