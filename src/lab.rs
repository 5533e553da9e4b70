//! The game lab's public API, for adding a game of your own. Implement [`Game`] or [`GeneralGame`], and every searcher
//! and command works with your game.
//!
//! `docs/reference/lab.md`, `examples/nim.rs` and `examples/odd_one_out.rs` show how.

#[cfg(feature = "native")]
pub use native_entry_points::{command_line, general_command_line, solvable_command_line};

pub use crate::games::rules::{Alternating, Evaluator, Facts, Game, GeneralGame, Move, Outcome, Solvable, Turn};
pub use crate::games::search::{Agent, AgentError};

#[cfg(feature = "native")]
mod native_entry_points {
    use std::process::ExitCode;

    use super::{Agent, AgentError, Game, GeneralGame, Move, Solvable};
    use crate::games::runtime_game::{GameEntry, GameList};
    use crate::games::search::Control;
    use crate::{cli, native};

    /// Runs the `morpion` command with this process's arguments. `G` is the default game of `lab`, `solve`, `perft`
    /// and `arena`, and is on the classroom page too.
    pub fn command_line<G: Game>() -> ExitCode {
        cli::main(GameList::with_default(GameEntry::game::<G>()))
    }

    /// Like [`command_line`], for a game that implements [`Solvable`], so that the `solve` command gives exact scores.
    pub fn solvable_command_line<S: Solvable<Game: Game>>() -> ExitCode {
        cli::main(GameList::with_default(GameEntry::solvable::<S>()))
    }

    /// Like [`command_line`], for a game with more than two players, chance or hidden information.
    pub fn general_command_line<G: GeneralGame>() -> ExitCode {
        cli::main(GameList::with_default(GameEntry::general::<G>()))
    }

    impl<G: Game> Agent<G> {
        /// The agent's move in this position. The seed decides among equally good moves.
        pub fn choose(&self, game: &G, seed: u64) -> Result<Move, AgentError> {
            self.plan.choose(game, seed, &Control::new(native::clock))
        }
    }
}
