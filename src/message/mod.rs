//! Messages for people, in every language that has a catalogue in `languages/`.

mod language;
mod text;
mod toml_error;

pub use language::Language;
pub(crate) use language::templates;
pub(crate) use text::text;
pub use text::{Argument, Text, english_only, in_english};
pub use toml_error::non_breaking_space;

/// Turns a file's bytes into text. They are UTF-8 unless a byte order mark says that they are UTF-16.
pub fn decode(bytes: &[u8]) -> String {
    let (text, _) = encoding::decode(bytes, encoding::DecoderTrap::Replace, encoding::all::UTF_8);
    text.expect("what is invalid is replaced")
}
