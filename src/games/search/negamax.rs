//! Negamax search: a position's value is the highest of the negated values of the positions after each move.
//!
//! The search uses iterative deepening: it looks one move deep, then two, and so on. Each iteration first tries the
//! moves that the previous one found best, so that alpha-beta cuts off more. Whenever time runs out, the result of the
//! last completed depth is available.

use super::evaluation::{INFINITY, Search, after};
use super::search_result::{MAX_HEURISTIC, SearchResult};
use super::transposition_table::{Bound, TranspositionEntry, TranspositionTable};
use crate::games::rules::{Game, Move};

struct Negamax<'a, 'b, G> {
    search: &'a mut Search<'b, G>,
    table: TranspositionTable,
}

/// Chooses among `moves` by iterative deepening up to `max_depth`. Calls `report` with the result of each completed
/// depth.
pub fn deepen<G: Game>(
    search: &mut Search<'_, G>,
    game: &G,
    mut moves: Vec<Move>,
    max_depth: u8,
    mebibytes: usize,
    mut report: impl FnMut(&SearchResult),
) -> SearchResult {
    let mut negamax = Negamax {
        search,
        table: TranspositionTable::new(mebibytes),
    };
    let mut found = SearchResult::guess(moves[0]);
    for depth in 1..=max_depth {
        let guesses = negamax.search.guesses;
        let mut best = 0;
        let mut alpha = -INFINITY;
        for (index, chosen) in moves.iter().enumerate() {
            let value = negamax.try_move(&after(game, *chosen), depth - 1, 1, (alpha, INFINITY), index == 0);
            if value > alpha {
                best = index;
                alpha = value;
            }
        }
        if negamax.search.budget.is_spent {
            break;
        }
        moves[..=best].rotate_right(1);
        let is_certain = alpha.abs() > MAX_HEURISTIC || negamax.search.guesses == guesses;
        found = SearchResult {
            best: moves[0],
            value: alpha,
            depth,
            nodes: negamax.search.budget.nodes,
            is_certain,
        };
        report(&found);
        if is_certain {
            break;
        }
    }
    SearchResult {
        nodes: negamax.search.budget.nodes,
        ..found
    }
}

/// Adjusts the value of a forced win or loss so that its distance is counted from a position `moves` moves later. This
/// converts between values at the root and values in the transposition table. Heuristic values are unchanged.
fn shift_win_distance(value: i32, moves: i32) -> i32 {
    if value.abs() > MAX_HEURISTIC {
        value + moves * value.signum()
    } else {
        value
    }
}

impl<G: Game> Negamax<'_, '_, G> {
    /// The value of the move that led to `next`, for the side that made it. Most moves are worse than the first, so
    /// later moves get a quick null-window search, and a full search only if they prove better (principal variation
    /// search).
    #[inline(always)]
    fn try_move(&mut self, next: &G, depth: u8, ply: i32, (alpha, beta): (i32, i32), is_first: bool) -> i32 {
        if let Some(value) = self.search.leaf(next, depth, ply) {
            return -value;
        }
        if !is_first && alpha + 1 < beta {
            let value = -self.value(next, depth, ply, (-alpha - 1, -alpha));
            if value <= alpha || value >= beta {
                return value;
            }
        }
        -self.value(next, depth, ply, (-beta, -alpha))
    }

    /// The value of a non-leaf position for its side to move. A result outside the alpha-beta window is only a bound on
    /// the true value.
    fn value(&mut self, game: &G, depth: u8, ply: i32, (alpha, beta): (i32, i32)) -> i32 {
        let key = game.key();
        let guesses = self.search.guesses;
        let known = self.table.get(key);
        // Entries from a deeper search are not used, so that the value at each depth is the same as minimax's.
        if let Some(known) = known.filter(|known| known.depth == depth || (known.is_certain && known.depth < depth)) {
            let value = shift_win_distance(known.value.into(), -ply);
            if (known.bound == Bound::AtLeast && value >= beta)
                || (known.bound == Bound::AtMost && value <= alpha)
                || known.bound == Bound::Exactly
            {
                self.search.guesses += u64::from(!known.is_certain);
                return value;
            }
        }

        let first = self.search.moves.len();
        game.legal_moves(&mut self.search.moves);
        let moves = &mut self.search.moves[first..];
        if let Some(index) = known.and_then(|known| moves.iter().position(|chosen| *chosen == known.best)) {
            for earlier in (0..index).rev() {
                moves.swap(earlier, earlier + 1);
            }
        }
        let mut best = moves[0];
        let mut value = -INFINITY;
        for index in first..self.search.moves.len() {
            let chosen = self.search.moves[index];
            let worth = self.try_move(
                &after(game, chosen),
                depth - 1,
                ply + 1,
                (alpha.max(value), beta),
                index == first,
            );
            if worth > value {
                value = worth;
                best = if worth > alpha { chosen } else { best };
            }
            if value >= beta {
                break;
            }
        }
        self.search.moves.truncate(first);

        let bound = if value >= beta {
            Bound::AtLeast
        } else if value <= alpha {
            Bound::AtMost
        } else {
            Bound::Exactly
        };
        let is_certain = self.search.guesses == guesses;
        self.table.insert(TranspositionEntry {
            key,
            value: shift_win_distance(value, ply) as i16,
            bound,
            best,
            depth,
            is_certain,
        });
        value
    }
}
