//! The constants and events that a program's file defines outside its source text.

/// The user events and constants that all nodes of an Aseba network share.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Definitions {
    /// The name and number of arguments of each user event. An event's index in this list is its id.
    pub events: Vec<(String, usize)>,
    pub constants: Vec<(String, i32)>,
}
