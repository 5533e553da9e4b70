//! [`Agent`], the library's public type for choosing moves. It wraps a search plan that has been validated for one
//! game.

use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;

use super::AgentError;
use super::search_plan::{Plan, SupportedSearchers};
use crate::games::rules::Game;

/// A way of choosing moves in the game `G`. Parse it from a name such as `negamax:4`, `mcts:500ms` or `random`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Agent<G> {
    pub(crate) plan: Plan,
    game: PhantomData<G>,
}

impl<G: Game> FromStr for Agent<G> {
    type Err = AgentError;

    fn from_str(text: &str) -> Result<Self, AgentError> {
        Ok(Self {
            plan: SupportedSearchers::of_game::<G>().read(text)?,
            game: PhantomData,
        })
    }
}

impl<G> fmt::Display for Agent<G> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.plan.fmt(out)
    }
}
