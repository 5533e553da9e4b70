//! Two Thymio II robots play tic-tac-toe on paper. See the README for the command line, and
//! `docs/internals/architecture.md` for the parts.

// The browser and Python builds leave much of the code unused, because only the command line calls it.
#![cfg_attr(not(feature = "native"), allow(dead_code, unused_imports))]

mod aseba;
mod bindings;
mod campaign;
mod classroom;
#[cfg(feature = "native")]
mod cli;
#[cfg(fuzzing)]
pub mod fuzz;
mod games;
pub mod lab;
mod message;
#[cfg(feature = "native")]
mod native;
mod robots;
pub mod simulator;
#[cfg(test)]
mod testing;

/// Runs the `morpion` command with this process's arguments.
#[cfg(feature = "native")]
pub fn command_line() -> std::process::ExitCode {
    cli::main(games::runtime_game::GameList::default())
}
