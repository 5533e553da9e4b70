//! Aseba's protocol, compiler and virtual machine. Nothing in this module depends on the game.

pub mod abo;
pub mod aesl;
pub mod bytecode;
pub mod codec;
pub mod compiler;
pub mod description;
pub mod firmware;
pub mod message;
mod program_error;
pub mod vm;
