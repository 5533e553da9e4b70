//! Reads world files, in Morpion's TOML format or in Aseba Playground's. `docs/reference/worlds.md` describes both formats.

pub mod bitmap;
pub mod check;
mod description;
mod picture;
mod playground;
mod reader;
mod section;
mod source;
mod svg;
mod svg_support;
pub mod test_run;
mod toml_world;

pub use description::{RobotEntry, WorldFile, WorldPrograms};
pub use source::MAX_SECONDS;

#[cfg(test)]
mod tests;
