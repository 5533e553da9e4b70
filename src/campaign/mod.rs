//! The search for faults: simulated lessons in which things go wrong, and an umpire who checks the promise.
//!
//! Each accepted move is drawn once, in order and in its cell, or the table stops and says why. No move is
//! played that nobody chose. [`random`] draws what goes wrong from a seed, and [`sweep`] tries everything in turn.

mod act;
mod class;
mod host;
mod lesson;
mod marks;
mod memory;
pub mod random;
pub mod sweep;
mod umpire;

pub use lesson::Findings;
