//! A plan for one [`Game`], as the library and the robots' table use it.

use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;

use rand::Rng;

use super::plan::{Limit, Plan, Repertoire, Searcher};
use super::think::{self, Request};
use super::{AgentError, Control, seeded_rng};
use crate::games::rules::{Alternating, Game, Move};

/// A way of choosing moves in the game `G`. Parse it from a name such as `negamax:4`, `mcts:500ms` or `random`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Agent<G> {
    pub(super) plan: Plan,
    game: PhantomData<G>,
}

impl<G: Game> Agent<G> {
    pub(super) const fn new(searcher: Searcher, limit: Limit) -> Self {
        Self {
            plan: Plan::new(searcher, limit),
            game: PhantomData,
        }
    }

    /// Its move in this position. The seed decides among equal moves.
    pub(crate) fn choose_with(&self, game: &G, seed: u64, control: &Control<'_>) -> Result<Move, AgentError> {
        if game.outcome().is_some() {
            return Err(AgentError::GameOver);
        }
        let mut rng = seeded_rng(seed, 0);
        if self.plan.is_random() {
            return Ok(game.random_move(rng.next_u32()));
        }
        let request = Request {
            plan: self.plan,
            seat: 0,
            seed: rng.next_u64(),
            control: *control,
        };
        let game = Alternating {
            game: game.clone(),
            seat: 0,
        };
        Ok(think::in_turns(&game, &request, None)?.found.best)
    }
}

impl<G: Game> FromStr for Agent<G> {
    type Err = AgentError;

    fn from_str(text: &str) -> Result<Self, AgentError> {
        Ok(Self {
            plan: Repertoire::of_game::<G>().read(text)?,
            game: PhantomData,
        })
    }
}

impl<G> fmt::Display for Agent<G> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.plan.fmt(out)
    }
}
