//! Connect Four for the exact solver. A win scores 22 minus the number of the winner's discs, so the quickest win
//! scores highest.

use std::hint::select_unpredictable;

use super::{BOARD, BOTTOM, CENTRE_FIRST, ConnectFour, HEIGHT, column, fourth_cells, has_four};
use crate::games::rules::{Move, Solvable};

const CELLS: u8 = 42;
const MIRRORED_DISCS: u8 = 12;
/// The bitmask of the first, third and fifth rows from the bottom.
const ODD_ROWS: u64 = BOTTOM * 0b01_0101;

#[derive(Clone, Copy, Debug)]
pub struct ConnectFourThreats {
    mover: u64,
    taken: u64,
    /// Bitboards of the free cells that would complete four in a line: first for the side to move, then for its
    /// opponent.
    threats: [u64; 2],
    free_cells: u8,
    is_lost: bool,
}

impl ConnectFourThreats {
    #[inline(always)]
    fn landing_cells(&self) -> u64 {
        (self.taken + BOTTOM) & BOARD
    }

    /// The playable cells that do not let the opponent win on its next move.
    #[inline(always)]
    fn safe_cells(&self) -> u64 {
        let landing = self.landing_cells();
        let to_block = landing & self.threats[1];
        let are_too_many = to_block & to_block.wrapping_sub(1) != 0;
        let blocking = select_unpredictable(are_too_many, 0, to_block);
        select_unpredictable(to_block == 0, landing, blocking) & !(self.threats[1] >> 1)
    }

    /// The score of a win that ends the game after `moves` more moves.
    #[inline(always)]
    fn win_after(&self, moves: i32) -> i32 {
        ((i32::from(self.free_cells) - moves + 2) / 2).max(0)
    }

    #[inline(always)]
    fn after(&self, cell: u64) -> Self {
        let taken = self.taken | cell;
        Self {
            mover: self.mover ^ self.taken,
            taken,
            threats: [self.threats[1] & !cell, fourth_cells(self.mover | cell) & !taken],
            free_cells: self.free_cells - 1,
            is_lost: self.threats[0] & cell != 0,
        }
    }

    /// An upper bound on the score of the side to move, from the opponent's follow-up strategy. While every column has
    /// an even number of free cells, the opponent can answer each disc by playing on top of it, and so gets every free
    /// cell of the even rows. Returns `None` if that strategy is not available, or would not stop the side to move from
    /// winning.
    #[inline(always)]
    fn most_if_followed_up(&self) -> Option<i32> {
        if self.landing_cells() & !ODD_ROWS != 0 {
            return None;
        }
        let own = self.mover | ODD_ROWS & !self.taken;
        (!has_four(own)).then(|| -i32::from(has_four(BOARD & !own)))
    }
}

impl Solvable for ConnectFourThreats {
    type Game = ConnectFour;
    const QUICK_WINS_SCORE_MORE: bool = true;

    fn of(game: &ConnectFour) -> Self {
        let taken = game.mover | game.opponent;
        Self {
            mover: game.mover,
            taken,
            threats: [game.mover, game.opponent].map(|discs| game.threats(discs)),
            free_cells: CELLS - taken.count_ones() as u8,
            is_lost: has_four(game.opponent),
        }
    }

    /// The position's key in the solver's table. Early in the game the search meets both a position and its mirror
    /// image, so the two share one key.
    #[inline(always)]
    fn key(&self) -> u64 {
        let key = self.mover + self.taken;
        if self.free_cells < CELLS - MIRRORED_DISCS {
            return key;
        }
        let mirrored = (0..7).fold(0, |mirrored, number| {
            mirrored << HEIGHT | key >> (number * HEIGHT) & 0x7F
        });
        key.min(mirrored)
    }

    fn is_over(&self) -> bool {
        self.is_lost || self.free_cells == 0
    }

    #[inline(always)]
    fn moves_left(&self) -> u8 {
        self.free_cells
    }

    #[inline(always)]
    fn bounds(&self, goal: i32) -> [i32; 2] {
        if self.is_lost {
            return [-self.win_after(0); 2];
        }
        if self.landing_cells() & self.threats[0] != 0 {
            return [self.win_after(1); 2];
        }
        if self.safe_cells() == 0 {
            return [-self.win_after(2); 2];
        }
        let least = -self.win_after(4);
        let most = if goal >= 0 { self.most_if_followed_up() } else { None };
        [least, most.unwrap_or(self.win_after(3)).max(least)]
    }

    #[inline(always)]
    fn successors(&self, mut visit: impl FnMut(Move, Self)) {
        let landing = self.landing_cells();
        let kinds = [landing & self.threats[0], self.safe_cells()];
        let cells = kinds.into_iter().find(|cells| *cells != 0).unwrap_or(landing);
        for number in CENTRE_FIRST {
            if cells & column(number) != 0 {
                visit(number, self.after(cells & column(number)));
            }
        }
    }

    /// A heuristic for move ordering, which falls with each of the opponent's threats. Threats in the opponent's own
    /// rows weigh more: as the board fills, the side that began gets the odd rows, and the other side the even rows.
    #[inline(always)]
    fn estimate(&self) -> i32 {
        let their_rows = if self.free_cells % 2 == 1 { ODD_ROWS } else { !ODD_ROWS };
        let lasting = self.threats[1] & their_rows & !self.landing_cells() & !(self.threats[0] << 1);
        let is_lost = self.safe_cells() == 0;
        -(2 * self.threats[1].count_ones() as i32 + 3 * lasting.count_ones() as i32 + 16 * i32::from(is_lost))
    }

    fn moves_to_the_end(&self, score: i32) -> Option<u8> {
        let first = if score > 0 { 1 } else { 2 };
        let won = (first..=self.free_cells)
            .step_by(2)
            .find(|moves| self.win_after((*moves).into()) == score.abs());
        Some(won.unwrap_or(self.free_cells))
    }
}
