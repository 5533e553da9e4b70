//! Choosing moves in any game. Nothing here reads a clock or starts a thread.

mod agent;
mod budget;
pub mod choose_move;
mod evaluation;
mod exact_solver;
mod expectimax;
mod mcts;
mod minimax;
mod negamax;
pub mod perft;
mod score_table;
mod search_plan;
pub mod search_result;
pub mod solve;
mod tactics;
mod transposition_table;
pub mod why_tree;

pub use agent::Agent;
pub use budget::Control;
use rand_pcg::Pcg64Mcg;
pub use search_plan::{Limit, Plan, Searcher, SupportedSearchers};
pub use search_result::SearchResult;
pub use transposition_table::DEFAULT_MEBIBYTES;

use super::rules::scramble;
use crate::message::Text;

/// Why there is no agent of some name, or why it has no move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AgentError {
    /// The name makes no sense. The text says what would.
    #[error("{}", .0.english())]
    Name(Text),
    /// The game has ended.
    #[error("the game is over")]
    GameOver,
    /// The search, whose name this holds, would take too long.
    #[error(
        "`{0}` cannot finish: it needs more than 500 million positions for one move. Give it less depth, or a time as in negamax:2s"
    )]
    TooDeep(String),
}

/// Each pair of numbers has a generator of its own.
#[inline]
pub fn seeded_rng(seed: u64, number: u64) -> Pcg64Mcg {
    let high = scramble(scramble(seed).wrapping_add(number));
    Pcg64Mcg::new(u128::from(high) << 64 | u128::from(scramble(high)))
}

#[cfg(test)]
mod tests;
