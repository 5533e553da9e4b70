//! An agent's search for one move, as a job for a thread or for a browser's worker.

use serde::{Deserialize, Serialize};

use crate::game::{Game, Move};
use crate::search::{Agent, AgentError, Control, SearchResult, seeded_rng};

/// Begins a search somewhere else, so that nothing waits for it.
pub type Worker = fn(SearchJob) -> Box<dyn PendingSearch>;

type Search = Box<dyn FnOnce(&Control<'_>) -> Result<SearchResult, AgentError> + Send>;

pub struct SearchJob {
    /// For a worker that shares our memory.
    pub run: Search,
    /// For one that does not.
    #[cfg_attr(not(feature = "browser"), expect(dead_code))]
    pub request: SearchRequest,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SearchRequest {
    pub game: String,
    pub player: String,
    /// From the game's first position.
    pub moves: Vec<Move>,
    pub seed: u64,
}

/// Dropping it ends the search.
pub trait PendingSearch {
    fn result(&mut self) -> Option<Result<SearchResult, AgentError>>;
}

impl SearchJob {
    /// `game` is the position after the request's moves.
    pub fn new<G: Game>(game: G, request: SearchRequest) -> Self {
        let own = request.clone();
        Self {
            run: Box::new(move |control| own.search(&game, control)),
            request,
        }
    }
}

impl SearchRequest {
    pub fn search<G: Game>(&self, game: &G, control: &Control<'_>) -> Result<SearchResult, AgentError> {
        let agent: Agent<G> = self.player.parse()?;
        agent.think(game, &mut seeded_rng(self.seed, self.moves.len() as u64), control)
    }
}

/// A search that was made on the spot.
impl PendingSearch for Option<Result<SearchResult, AgentError>> {
    fn result(&mut self) -> Self {
        self.take()
    }
}
