//! Games without robots: their rules, the searchers, the players that people write, and contests between them.

pub mod contests;
pub mod lab;
pub mod players;
pub mod rules;
pub mod runtime_game;
pub mod search;
