//! Many games between the same players: the arena, round-robin tournaments and ratings.

pub mod arena;
pub mod duel;
pub mod export;
mod rating;
pub mod tournament;

#[cfg(test)]
mod tests;
