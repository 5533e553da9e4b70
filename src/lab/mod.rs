//! The game lab, for a game of your own: implement [`Game`], and every searcher and command works on it.
//!
//! `docs/lab.md` and `examples/nim.rs` show how.

pub(crate) mod arena;
pub(crate) mod duel;
pub(crate) mod game_list;
pub(crate) mod lab_game;
mod rating;
pub(crate) mod search_job;
pub(crate) mod tournament;

pub use crate::game::{Evaluator, Game, Move, Outcome};
#[cfg(feature = "native")]
pub use crate::native::lab_command_line as command_line;
pub use crate::search::{Agent, AgentError};
