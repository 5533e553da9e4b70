//! The game lab, for a game of your own: implement [`Game`] or [`GeneralGame`], and every searcher and command works on it.
//!
//! `docs/lab.md`, `examples/nim.rs` and `examples/odd_one_out.rs` show how.

pub(crate) mod arena;
pub(crate) mod duel;
pub(crate) mod export;
pub(crate) mod lab_game;
pub(crate) mod lab_view;
mod rating;
pub(crate) mod search_job;
pub(crate) mod tournament;

pub use crate::game::{Alternating, Evaluator, Facts, Game, GeneralGame, Move, Outcome, Solvable, Turn};
#[cfg(feature = "native")]
pub use crate::native::{general_command_line, lab_command_line as command_line, solvable_command_line};
pub use crate::search::{Agent, AgentError};

#[cfg(test)]
mod tests;
