//! Two Thymio II robots play tic-tac-toe on paper. See the README for the command line, and
//! `docs/architecture.md` for the parts.

mod agent;
mod aseba;
mod calibrate;
mod campaign;
mod cli;
#[cfg(fuzzing)]
pub mod fuzz;
mod game;
mod host;
pub mod lab;
mod node;
mod sheet;
mod sim;
pub mod simulator;
#[cfg(test)]
mod stories;
mod table;
#[cfg(test)]
mod testing;
mod web;

/// Runs the `morpion` command with this process's arguments.
pub fn command_line() -> std::process::ExitCode {
    cli::main(Default::default())
}
