//! The result of one search for one move, and the evaluator that a caller may give the search.

use serde::{Deserialize, Serialize};

use crate::games::rules::Move;

/// A function that replaces the game's own evaluator. It returns what an unfinished position is worth to a seat, from
/// -1 to 1.
pub type CustomEvaluator<'a, G> = &'a dyn Fn(&G, usize) -> f64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SearchedMove {
    pub found: SearchResult,
    /// The payoff that the search expects for the seat, from -1 to 1. `None` if the move was not searched for.
    pub value: Option<f64>,
    /// The number of playouts that Monte Carlo search gave each move. Empty for the other searchers.
    pub visits: Vec<(Move, u32)>,
}

impl SearchedMove {
    pub fn unsearched(chosen: Move) -> Self {
        Self {
            found: SearchResult::guess(chosen),
            value: None,
            visits: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SearchResult {
    pub best: Move,
    /// The value of the position for the side to move.
    pub value: i32,
    /// The depth, in moves, of the deepest search that was completed.
    pub depth: u8,
    pub nodes: u64,
    /// Whether the value is exact, so that no deeper search would change it.
    pub is_certain: bool,
}

impl SearchResult {
    pub fn guess(best: Move) -> Self {
        Self {
            best,
            value: 0,
            depth: 0,
            nodes: 0,
            is_certain: false,
        }
    }

    /// The number of moves, counting both sides, until the forced win or loss that the search found. `None` if it found
    /// neither.
    pub fn distance(&self) -> Option<i32> {
        (self.value.abs() > MAX_HEURISTIC).then(|| WIN - self.value.abs())
    }
}

/// The value of a won position. Each move that is needed to reach the win subtracts 1, so the quickest win has the
/// highest value.
pub const WIN: i32 = 30_000;

/// The largest magnitude of a heuristic value. Any value beyond it is a forced win or loss.
pub const MAX_HEURISTIC: i32 = 10_000;
