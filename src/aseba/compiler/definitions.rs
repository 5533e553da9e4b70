//! The constants and events that a program's file defines outside its source text.

/// What the nodes of a network share.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Definitions {
    /// Each user event's name and number of arguments. Its position is its id.
    pub events: Vec<(String, usize)>,
    pub constants: Vec<(String, i32)>,
}
