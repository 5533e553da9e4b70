//! The kinds of player: people, searchers, and the programs that people have written in Aseba or in any other language.

pub mod aseba_script;
mod entrant;
pub mod grade;
pub mod hand_in;
mod player;
mod program;
pub mod rule_cards;
pub mod strength;
pub mod team_mark;

pub use entrant::Entrant;
pub use player::Player;
pub use program::{Answer, Program, ProgramSession, Question, excerpt};

#[cfg(test)]
mod tests;
