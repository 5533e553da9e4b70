//! Many games between the same players: the arena, round-robin tournaments and ratings.

pub mod arena;
pub mod export;
mod rating;
pub mod single_game;
pub mod tournament;

#[cfg(test)]
mod tests;
