//! A search for one move, packaged as a job for a thread or for a browser's Web Worker.

use serde::{Deserialize, Serialize};

use crate::games::rules::Move;
use crate::games::runtime_game::Position;
use crate::games::search::{AgentError, Control, SearchResult, seeded_rng};

/// A function that starts a search in the background, and returns a handle to it without blocking.
pub type Worker = fn(SearchJob) -> Box<dyn PendingSearch>;

pub struct SearchJob {
    /// The position after the moves in `request`. A worker that shares no memory with the caller rebuilds it by
    /// replaying those moves.
    pub position: Box<dyn Position>,
    pub request: SearchRequest,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SearchRequest {
    pub game: String,
    pub player: String,
    pub seat: usize,
    /// The moves from the game's starting position, each with the seat that made it, or `None` for a chance event.
    pub moves: Vec<(Option<usize>, Move)>,
    pub seed: u64,
    /// How many of the moves the seat has seen. Together with `seed`, it seeds the search.
    pub seen: u64,
}

/// A handle to a search that runs in the background. Dropping the handle cancels the search.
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

/// The result of a search that ran synchronously, and so is ready at once.
impl PendingSearch for Option<Result<SearchResult, AgentError>> {
    fn result(&mut self) -> Self {
        self.take()
    }
}
