//! The value of a position with best play.

use std::time::Duration;

use super::context::{Control, Search, SearchResult};
use super::{AgentError, agent_name, negamax};
use crate::game::{Game, moves_of};

#[derive(Clone, Debug)]
pub struct Limits {
    pub depth: u8,
    pub time: Duration,
    pub mebibytes: usize,
    pub evaluator: Option<String>,
}

/// Searches from a cold start, and returns how long that took apart from `report`.
pub fn solve<G: Game>(
    game: &G,
    limits: &Limits,
    control: Control<'_>,
    mut report: Option<&mut dyn FnMut(&SearchResult)>,
) -> Result<(SearchResult, Duration), AgentError> {
    let evaluator = limits
        .evaluator
        .as_deref()
        .map(agent_name::evaluator::<G>)
        .transpose()?;
    let now = control.clock;
    let began = now();
    let mut reporting = Duration::ZERO;
    let mut search = Search::new(evaluator, control);
    let moves = moves_of(game);
    if moves.is_empty() {
        return Err(AgentError::GameOver);
    }
    search.end_after(limits.time);
    let found = negamax::deepen(&mut search, game, moves, limits.depth, limits.mebibytes, |found| {
        if let Some(report) = &mut report {
            let paused = now();
            report(found);
            reporting += now() - paused;
        }
    });
    Ok((found, now() - began - reporting))
}
