//! The searchers, which choose moves in any game. Nothing here reads the system clock or starts a thread.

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

/// Why an agent's name could not be parsed, or why the agent could not choose a move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AgentError {
    /// The agent's name is invalid. The text says what would be valid.
    #[error("{}", .0.english())]
    Name(Text),
    /// The game has ended.
    #[error("the game is over")]
    GameOver,
    /// The search would take too long. The string is the agent's name.
    #[error(
        "`{0}` cannot finish: it needs more than 500 million positions for one move. Give it less depth, or a time as in negamax:2s"
    )]
    TooDeep(String),
}

/// A deterministic random number generator. Each pair of `seed` and `number` gives a different stream.
#[inline]
pub fn seeded_rng(seed: u64, number: u64) -> Pcg64Mcg {
    let high = scramble(scramble(seed).wrapping_add(number));
    Pcg64Mcg::new(u128::from(high) << 64 | u128::from(scramble(high)))
}

#[cfg(test)]
mod tests;
