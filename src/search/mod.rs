//! Choosing moves in any game. Nothing here reads a clock or starts a thread.

mod agent_name;
mod context;
mod mcts;
mod minimax;
mod negamax;
pub mod perft;
mod player;
pub mod solve;
mod transposition_table;
pub mod why_tree;

use std::marker::PhantomData;
use std::time::Duration;

use context::Search;
pub use context::{Control, SearchResult};
pub use player::Player;
use rand::Rng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;
pub use transposition_table::DEFAULT_MEBIBYTES;

use crate::game::{Game, Move, moves_of, scramble};

/// A search to a given depth gives up after this many positions, which is about a minute at the slowest.
const MAX_NODES: u64 = 500_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Searcher {
    Random,
    Minimax,
    AlphaBeta,
    Negamax,
    MonteCarlo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Limit {
    Usual,
    /// Moves ahead, or for Monte Carlo, playouts.
    Count(u32),
    Time(Duration),
}

/// A way of choosing moves in the game `G`. Parse it from a name such as `negamax:4`, `mcts:500ms` or `random`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Agent<G> {
    searcher: Searcher,
    limit: Limit,
    evaluator: Option<&'static str>,
    game: PhantomData<G>,
}

/// Why there is no agent of some name, or why it has no move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AgentError {
    /// The name makes no sense. The text says what would.
    #[error("{0}")]
    Name(String),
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

impl<G: Game> Agent<G> {
    const fn new(searcher: Searcher, limit: Limit) -> Self {
        Self {
            searcher,
            limit,
            evaluator: None,
            game: PhantomData,
        }
    }

    /// Its move in this position. The seed decides among equal moves.
    pub(crate) fn choose_with(&self, game: &G, seed: u64, control: &Control<'_>) -> Result<Move, AgentError> {
        if game.outcome().is_some() {
            return Err(AgentError::GameOver);
        }
        Ok(self.think(game, &mut seeded_rng(seed, 0), control)?.best)
    }

    /// The game must not be over. Once it is stopped, it returns the best move so far.
    #[inline(always)]
    pub(crate) fn think(
        &self,
        game: &G,
        rng: &mut Pcg64Mcg,
        control: &Control<'_>,
    ) -> Result<SearchResult, AgentError> {
        match self.searcher {
            Searcher::Random => Ok(SearchResult::guess(game.random_move(rng.next_u32()))),
            // A generator of its own leaves the caller's in registers.
            _ => self.search(game, rng.next_u64(), control),
        }
    }

    fn search(&self, game: &G, seed: u64, control: &Control<'_>) -> Result<SearchResult, AgentError> {
        let rng = &mut seeded_rng(seed, 0);
        let mut moves = moves_of(game);
        // The first of the best moves is kept, so this varies among them.
        moves.shuffle(rng);
        let mut search = Search::new(self.evaluator, *control);
        let count = match self.limit {
            Limit::Time(time) => {
                search.end_after(time);
                u32::MAX
            }
            Limit::Count(count) => count,
            Limit::Usual if self.searcher == Searcher::MonteCarlo => mcts::USUAL_PLAYOUTS,
            Limit::Usual => G::DEPTH.into(),
        };
        if self.searcher == Searcher::MonteCarlo {
            return Ok(mcts::choose(&mut search, game, &moves, count, rng));
        }
        let (depth, too_deep) = (count.min(u8::MAX.into()) as u8, || {
            AgentError::TooDeep(self.to_string())
        });
        if !matches!(self.limit, Limit::Time(_)) {
            search.max_nodes = MAX_NODES;
        }
        let found = match self.searcher {
            Searcher::Minimax if perft::estimate(game, depth) > MAX_NODES as f64 => return Err(too_deep()),
            Searcher::Negamax => negamax::deepen(&mut search, game, moves, depth, DEFAULT_MEBIBYTES, |_| {}),
            searcher => minimax::choose(&mut search, game, &moves, depth, searcher == Searcher::AlphaBeta),
        };
        if found.nodes >= search.max_nodes {
            Err(too_deep())
        } else {
            Ok(found)
        }
    }
}

#[cfg(test)]
mod tests;
