//! An agent's search for one move, as a job for a thread or for a browser's worker.

use serde::{Deserialize, Serialize};

use crate::games::rules::Move;
use crate::games::runtime_game::Position;
use crate::games::search::{AgentError, Control, SearchResult, seeded_rng};

/// Begins a search somewhere else, so that nothing waits for it.
pub type Worker = fn(SearchJob) -> Box<dyn PendingSearch>;

pub struct SearchJob {
    /// After the request's moves. A worker that shares no memory with us plays them again.
    pub position: Box<dyn Position>,
    pub request: SearchRequest,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SearchRequest {
    pub game: String,
    pub player: String,
    pub seat: usize,
    /// From the game's first position, each with its mover.
    pub moves: Vec<(Option<usize>, Move)>,
    pub seed: u64,
    /// How many of the moves the seat has seen.
    pub seen: u64,
}

/// Dropping it ends the search.
pub trait PendingSearch {
    fn result(&mut self) -> Option<Result<SearchResult, AgentError>>;
}

impl SearchJob {
    pub fn run(self, control: Control<'_>) -> Result<SearchResult, AgentError> {
        let Self { position, request } = self;
        let plan = position.supported_searchers().read(&request.player)?;
        let mut rng = seeded_rng(request.seed, request.seen);
        Ok(position.think(plan, request.seat, &mut rng, control, None)?.found)
    }
}

/// A search that was made on the spot.
impl PendingSearch for Option<Result<SearchResult, AgentError>> {
    fn result(&mut self) -> Self {
        self.take()
    }
}
