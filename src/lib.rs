//! Two Thymio II robots play tic-tac-toe on paper. See the README for the command line, and
//! `docs/architecture.md` for the parts.

// Much of what the command line calls, a browser does not.
#![cfg_attr(not(feature = "native"), allow(dead_code, unused_imports))]

mod any_game;
mod aseba;
#[cfg(feature = "browser")]
mod browser;
mod calibrate;
mod campaign;
mod classroom;
#[cfg(feature = "native")]
mod cli;
#[cfg(feature = "native")]
mod device_manager;
#[cfg(fuzzing)]
pub mod fuzz;
mod game;
pub mod lab;
mod language;
#[cfg(feature = "native")]
mod native;
mod node;
#[cfg(feature = "native")]
mod platform;
mod player;
mod problem;
#[cfg(feature = "python")]
mod python;
#[cfg(test)]
mod scenario_tests;
mod search;
mod sheet;
pub mod simulator;
mod storage;
mod table;
#[cfg(test)]
mod testing;
mod transport;
#[cfg(feature = "native")]
mod web;
mod workshop;

#[cfg(feature = "native")]
pub use native::command_line;
