//! The parts of the public library that need an operating system.

use std::process::ExitCode;

use crate::any_game::{Entry, GameList};
use crate::game::{Game, GeneralGame, Move, Solvable};
use crate::search::{Agent, AgentError, Control};
use crate::{cli, platform};

/// Runs the `morpion` command with this process's arguments.
pub fn command_line() -> ExitCode {
    cli::main(GameList::default())
}

/// Runs the `morpion` command with this process's arguments. `G` is the default game of `lab`, `solve`, `perft`
/// and `arena`, and is on the classroom page too.
pub fn lab_command_line<G: Game>() -> ExitCode {
    cli::main(GameList::led_by(Entry::game::<G>()))
}

/// The same as [`command_line`](crate::lab::command_line), and `solve` gives the game's exact scores.
pub fn solvable_command_line<S: Solvable<Game: Game>>() -> ExitCode {
    cli::main(GameList::led_by(Entry::solvable::<S>()))
}

/// The same as [`command_line`](crate::lab::command_line), for a game with more seats, chance or secrets.
pub fn general_command_line<G: GeneralGame>() -> ExitCode {
    cli::main(GameList::led_by(Entry::general::<G>()))
}

impl<G: Game> Agent<G> {
    /// Its move in this position. The seed decides among equal moves.
    pub fn choose(&self, game: &G, seed: u64) -> Result<Move, AgentError> {
        self.choose_with(game, seed, &Control::new(platform::clock))
    }
}
