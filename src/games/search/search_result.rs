//! The result of one search for one move, and the evaluator that a caller may give the search.

use serde::{Deserialize, Serialize};

use crate::games::rules::Move;

/// Stands in for the game's own evaluator: what an unfinished position is worth to a seat, from -1 to 1.
pub type CustomEvaluator<'a, G> = &'a dyn Fn(&G, usize) -> f64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SearchedMove {
    pub found: SearchResult,
    /// What the search expects the seat to get, from -1 to 1.
    pub value: Option<f64>,
    /// How many playouts Monte Carlo gave each move.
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
    /// For the side to move.
    pub value: i32,
    /// Of the last search that was completed.
    pub depth: u8,
    pub nodes: u64,
    /// No deeper search would change the value.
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

    /// In how many moves, of both sides, the game is won or lost.
    pub fn distance(&self) -> Option<i32> {
        (self.value.abs() > BEST_GUESS).then(|| WIN - self.value.abs())
    }
}

/// The value of having won. Each move that it takes costs 1, so the quickest win is the best.
pub const WIN: i32 = 30_000;

/// No evaluator's guess is worth more.
pub const BEST_GUESS: i32 = 10_000;
