//! Messages for people, in every language that has a catalogue in `languages/`.

mod language;
mod text;

pub use language::Language;
pub(crate) use language::templates;
pub(crate) use text::text;
pub use text::{Argument, Text, english_only, in_english};
