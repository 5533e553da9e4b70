//! The parts of the public library that need an operating system.

use std::process::ExitCode;

use crate::game::{Game, Move};
use crate::lab::game_list::GameList;
use crate::search::{Agent, AgentError, Control};
use crate::{cli, platform};

/// Runs the `morpion` command with this process's arguments.
pub fn command_line() -> ExitCode {
    cli::main(GameList::default())
}

/// Runs the `morpion` command with this process's arguments. `G` is the default game of `lab`, `solve`, `perft`
/// and `arena`, and is on the classroom page too.
pub fn lab_command_line<G: Game>() -> ExitCode {
    cli::main(GameList::led_by::<G>())
}

impl<G: Game> Agent<G> {
    /// Its move in this position. The seed decides among equal moves.
    pub fn choose(&self, game: &G, seed: u64) -> Result<Move, AgentError> {
        self.choose_with(game, seed, &Control::new(platform::clock))
    }
}
