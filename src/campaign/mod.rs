//! The search for faults: simulated lessons in which things go wrong, and an umpire who checks the promise.
//!
//! Each accepted move is drawn once, in order and in its cell, or the table stops and says why. No move is
//! played that nobody chose. [`random`] draws what goes wrong from a seed, and [`sweep`] tries everything in turn.
//! [`term`] covers many lessons, and checks what is kept from one lesson to the next.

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
