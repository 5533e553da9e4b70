//! Othello for the exact solver. The score is the final lead in discs, and free cells count for the winner.

use super::{CORNERS, EDGES, INNER_COLUMNS, Othello, PASS, beside_free_corners, flips, openings};
use crate::games::rules::{Game, Move, Solvable, bits};

const TOP_AND_BOTTOM: u64 = 0xFF00_0000_0000_00FF;
const QUADRANTS: [u64; 4] = [0x0F0F_0F0F, 0xF0F0_F0F0, 0x0F0F_0F0F << 32, 0xF0F0_F0F0 << 32];

/// With fewer free cells than this, the move-ordering estimate counts only the legal moves of the side to move, since
/// the other terms are not worth their cost.
const FEWEST_FOR_A_FULL_ESTIMATE: i32 = 9;

/// The given cells together with all their neighbours, diagonal ones included.
fn around(cells: u64) -> u64 {
    let row = cells | (cells << 1 & !0x0101_0101_0101_0101) | (cells >> 1 & !0x8080_8080_8080_8080);
    row | row << 8 | row >> 8
}

fn count(cells: u64) -> i32 {
    cells.count_ones() as i32
}

/// A quick, conservative subset of the `discs` that can never be flipped. A disc counts as stable if, along each of its
/// four lines, it is next to the border or to another stable disc, or the line is full.
fn stable(discs: u64, free: u64) -> u64 {
    let lines = [(1, !INNER_COLUMNS), (8, TOP_AND_BOTTOM), (7, EDGES), (9, EDGES)];
    let safe = lines.map(|(step, border)| {
        let mut unfilled = free;
        for _ in 0..6 {
            unfilled |= (unfilled << step | unfilled >> step) & !border;
        }
        (step, border | !unfilled)
    });
    let mut stable = 0;
    loop {
        let held = safe.map(|(step, safe)| safe | stable << step | stable >> step);
        let more = held.iter().fold(discs, |all, some| all & some);
        if more == stable {
            return stable;
        }
        stable = more;
    }
}

impl Othello {
    fn free(&self) -> u64 {
        !(self.mover | self.opponent)
    }

    fn final_score(&self) -> i32 {
        let lead = self.count_discs();
        lead + lead.signum() * count(self.free())
    }

    /// The final score for the side to move, on a board with exactly one free cell. The opponent plays that cell if the
    /// side to move cannot.
    #[inline]
    fn score_of_the_last_cell(&self) -> i32 {
        let lead = 2 * count(self.mover) - 63;
        if self.open != 0 {
            return lead + 1 + 2 * count(flips(self.free(), self.mover, self.opponent));
        }
        match flips(self.free(), self.opponent, self.mover) {
            0 => lead + lead.signum(),
            lost => lead - 1 - 2 * count(lost),
        }
    }

    /// The free cells in those quadrants of the board that have an odd number of free cells. They are searched first,
    /// because the side that plays there may get the quadrant's last move (parity).
    fn odd_cells(&self) -> u64 {
        let free = QUADRANTS.map(|quadrant| quadrant & self.free());
        free.into_iter().filter(|cells| count(*cells) % 2 == 1).sum()
    }
}

impl Solvable for Othello {
    type Game = Self;
    const STEP: i32 = 2;
    const FEWEST_MOVES_KEPT: u8 = 7;

    fn of(game: &Self) -> Self {
        *game
    }

    #[inline]
    fn key(&self) -> u64 {
        Game::key(self)
    }

    #[inline]
    fn is_over(&self) -> bool {
        self.outcome().is_some()
    }

    #[inline]
    fn moves_left(&self) -> u8 {
        self.free().count_ones() as u8
    }

    #[inline]
    fn bounds(&self, goal: i32) -> [i32; 2] {
        let free = self.free();
        if free.is_power_of_two() {
            return [self.score_of_the_last_cell(); 2];
        }
        if self.is_over() {
            return [self.final_score(); 2];
        }
        // Stable discs are counted only if they may rule out the goal. Few discs are stable while many cells are free.
        let is_goal_high = goal > 2 * count(free) - 16 && goal > 64 - 2 * count(self.opponent);
        if is_goal_high && count(free) > 3 {
            return [-64, 64 - 2 * count(stable(self.opponent, free))];
        }
        [-64, 64]
    }

    #[inline]
    fn successors(&self, mut visit: impl FnMut(Move, Self)) {
        let odd = self.odd_cells();
        let moves = bits(self.open & odd).chain(bits(self.open & !odd));
        for chosen in moves.chain((self.open == 0).then_some(PASS)) {
            let mut next = *self;
            next.play(chosen);
            visit(chosen, next);
        }
    }

    /// A heuristic for move ordering, based on mobility, corners and edges. The weights are those with which the solver
    /// searched the fewest positions in the easier of the FFO endgame tests.
    #[inline]
    fn estimate(&self) -> i32 {
        let free = self.free();
        let mobility = |open: u64| count(open) + count(open & CORNERS);
        if count(free) < FEWEST_FOR_A_FULL_ESTIMATE {
            return mobility(self.open);
        }
        let risky = beside_free_corners(free);
        8 * mobility(self.open) - 4 * mobility(openings(self.opponent, self.mover)) + 27 * self.lead_on(CORNERS)
            - 13 * self.lead_on(risky & !EDGES)
            - 3 * self.lead_on(around(free))
            + 2 * self.lead_on(EDGES & !risky)
    }

    fn look_ahead(&self) -> u8 {
        self.moves_left().saturating_sub(12) / 3
    }

    fn is_within_reach(&self) -> bool {
        self.moves_left() <= 32
    }
}
