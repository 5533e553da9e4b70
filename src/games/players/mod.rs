//! Who plays: people, searchers, and the programs that people have written in Aseba or in any other language.

pub mod cards;
mod entrant;
pub mod grade;
pub mod hand_in;
mod player;
mod program;
pub mod script;
pub mod team_mark;

pub use entrant::Entrant;
pub use player::Player;
pub use program::{Answer, Program, ProgramSession, Question, excerpt};

#[cfg(test)]
mod tests;
