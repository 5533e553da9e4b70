//! The fault-injection campaign: simulated lessons in which things go wrong, and an umpire that checks the invariants.
//!
//! The invariants are that each accepted move is drawn once, in order and in its cell, or the table stops and says why;
//! and that no move is played that nobody chose. [`random_lesson`] picks the faults at random from a seed, and
//! [`sweep`] tries every disturbance at every moment. [`term`] covers many lessons, and checks what is kept from one
//! lesson to the next.

pub mod disturbance;
mod host;
pub mod ink_trial;
mod invariant_checker;
pub mod lesson;
pub mod named_disturbances;
mod pen_passes;
pub mod pupils;
pub mod random_lesson;
mod robot_memory;
#[cfg(test)]
mod scenario_tests;
pub mod setup_lesson;
pub mod sweep;
mod teacher;
pub mod term;
mod virtual_computer;

pub use lesson::Findings;
