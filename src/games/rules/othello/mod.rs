//! Othello. Each side's discs are 64 bits in reading order, from a1 at the top left. Black begins.

mod solving;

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
#[inline(always)]
fn runs(from: u64, through: u64, step: u32) -> [u64; 2] {
    let mut up = from << step & through;
    let mut down = from >> step & through;
    up |= up << step & through;
    down |= down >> step & through;
    // A run is at most six long, and grows by two at a time from here.
    let pairs = through & through << step;
    for _ in 0..2 {
        up |= up << (2 * step) & pairs;
        down |= down >> (2 * step) & pairs >> step;
    }
    [up, down]
}

#[inline]
fn openings(own: u64, other: u64) -> u64 {
    let ends = LINES.map(|(step, inside)| {
        let [up, down] = runs(own, other & inside, step);
        up << step | down >> step
    });
    ends.iter().fold(0, |all, some| all | some) & !(own | other)
}

/// The discs of `other` that a new disc of `own` turns over.
#[inline]
fn flips(disc: u64, own: u64, other: u64) -> u64 {
    let closed = |run: u64, end: u64| if end & own != 0 { run } else { 0 };
    LINES.iter().fold(0, |flips, (step, inside)| {
        let [up, down] = runs(disc, other & inside, *step);
        flips | closed(up, up << step) | closed(down, down >> step)
    })
}

fn beside_free_corners(free: u64) -> u64 {
    let neighbours = NEIGHBOURS.iter().filter(|(corner, _)| free >> corner & 1 == 1);
    neighbours.fold(0, |all, (_, some)| all | some)
}

impl Othello {
    /// As the public test sets write a position: 64 of `X`, `O` and `-`, a space, and the side to move.
    /// Whatever follows is ignored. The error says what is wrong.
    pub fn from_text(text: &str) -> Result<Self, String> {
        let text = text.trim().to_uppercase();
        let (cells, rest) = text.split_once(char::is_whitespace).unwrap_or((&text, ""));
        if let Some(stray) = cells.chars().find(|cell| !"XO-.".contains(*cell)) {
            return Err(format!("a board is written with X, O and -, not with {stray:?}"));
        }
        if cells.len() != 64 {
            return Err(format!("a board has 64 cells, not {}", cells.len()));
        }
        let discs = |side: char| cells.match_indices(side).map(|(cell, _)| 1u64 << cell).sum();
        match rest.trim_start().chars().next() {
            Some('X') => Ok(Self::new(discs('X'), discs('O'), true)),
            Some('O') => Ok(Self::new(discs('O'), discs('X'), false)),
            _ => Err("after the board come a space and the side to move, X or O".to_owned()),
        }
    }

    /// 0 for Black.
    pub fn seat(&self) -> usize {
        usize::from(!self.is_blacks_turn)
    }

    #[inline]
    fn new(mover: u64, waiter: u64, is_blacks_turn: bool) -> Self {
        Self {
            mover,
            waiter,
            open: openings(mover, waiter),
            is_blacks_turn,
        }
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
        let risky = beside_free_corners(!taken);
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
        let flips = flips(disc, self.mover, self.waiter);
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
