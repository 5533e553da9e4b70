//! Othello. Each side's discs are a 64-bit bitboard in reading order, from a1 at the top left. Black begins.

mod solving;

use std::cmp::Ordering;

use super::{Evaluator, Game, Move, Outcome, bits, cell_name, draw, random_bit, scramble};

const PASS: Move = 64;
/// The bitmask of the board without its two outer columns, where a shifted line would wrap round to the next row.
const INNER_COLUMNS: u64 = 0x7E7E_7E7E_7E7E_7E7E;
/// For each of the four line directions, the distance in bits between neighbouring cells, and the bitmask of the cells
/// where a flipped disc can lie.
const LINES: [(u32, u64); 4] = [
    (1, INNER_COLUMNS),
    (7, INNER_COLUMNS),
    (8, u64::MAX),
    (9, INNER_COLUMNS),
];
const CORNERS: u64 = 0x8100_0000_0000_0081;
const EDGES: u64 = 0xFF81_8181_8181_81FF;
/// Each corner's cell number, with the bitmask of the three cells that touch it.
const NEIGHBOURS: [(Move, u64); 4] = [(0, 0x0302), (7, 0xC040), (56, 0x0203 << 48), (63, 0x40C0 << 48)];
const BESIDE_CORNERS: u64 = 0x42C3_0000_0000_C342;

#[derive(Clone, Copy, Debug)]
pub struct Othello {
    mover: u64,
    opponent: u64,
    /// The bitboard of the cells where the side to move can legally play.
    open: u64,
    is_blacks_turn: bool,
}

impl Default for Othello {
    fn default() -> Self {
        Self::new(1 << 28 | 1 << 35, 1 << 27 | 1 << 36, true)
    }
}

/// The unbroken runs of cells in `through` that start next to a cell in `from`, along the direction whose bit distance
/// is `step`. Returns the runs towards higher bits, and the runs towards lower bits.
#[inline(always)]
fn runs(from: u64, through: u64, step: u32) -> [u64; 2] {
    let mut up = from << step & through;
    let mut down = from >> step & through;
    up |= up << step & through;
    down |= down >> step & through;
    // A run is at most six cells long. The first two are found, and each round of the loop adds two more.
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
    /// Parses a position in the format of the public test sets: 64 characters of `X`, `O` and `-`, a space, and the
    /// side to move. Black may also be `*` or `B`, and White `W`. Any further text is ignored. The error says what is
    /// wrong with the text.
    pub fn from_text(text: &str) -> Result<Self, String> {
        let text = text.trim().to_uppercase().replace(['*', 'B'], "X").replace('W', "O");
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

    /// The seat of the side to move: 0 for Black, 1 for White.
    pub fn seat(&self) -> usize {
        usize::from(!self.is_blacks_turn)
    }

    #[inline]
    fn new(mover: u64, opponent: u64, is_blacks_turn: bool) -> Self {
        Self {
            mover,
            opponent,
            open: openings(mover, opponent),
            is_blacks_turn,
        }
    }

    fn lead_on(&self, cells: u64) -> i32 {
        (self.mover & cells).count_ones() as i32 - (self.opponent & cells).count_ones() as i32
    }

    fn count_discs(&self) -> i32 {
        self.lead_on(u64::MAX)
    }

    /// Evaluates the position for the side to move. Corners score highly, since they can never be flipped, and a disc
    /// next to a free corner is penalised, since it gives that corner away. Mobility counts most early in the game, and
    /// the number of discs late.
    fn weigh_corners(&self) -> i32 {
        let taken = self.mover | self.opponent;
        let risky = beside_free_corners(!taken);
        let mobility = self.open.count_ones() as i32 - openings(self.opponent, self.mover).count_ones() as i32;
        let (mobility_weight, disc_weight) = match taken.count_ones() {
            ..=24 => (12, -2),
            25..=50 => (10, 0),
            _ => (6, 8),
        };
        120 * self.lead_on(CORNERS) - 25 * self.lead_on(risky & EDGES) - 50 * self.lead_on(risky & !EDGES)
            + 4 * self.lead_on(EDGES & !risky)
            + mobility_weight * mobility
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
        let flips = flips(disc, self.mover, self.opponent);
        *self = Self::new(self.opponent & !flips, self.mover | flips | disc, !self.is_blacks_turn);
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.open == 0 && openings(self.opponent, self.mover) == 0).then(|| match self.count_discs().cmp(&0) {
            Ordering::Less => Outcome::Loss,
            Ordering::Equal => Outcome::Draw,
            Ordering::Greater => Outcome::Win,
        })
    }

    fn key(&self) -> u64 {
        scramble(self.mover) ^ self.opponent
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
            [self.mover, self.opponent]
        } else {
            [self.opponent, self.mover]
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
