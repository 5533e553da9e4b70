//! Explains a TOML syntax error whose cause cannot be seen in an editor.

use super::{Text, text};

/// The explanation, if the line of `source` at which `error` lies has a non-breaking space. Text that is copied from a
/// web page or a word processor often has one.
pub fn non_breaking_space(source: &str, error: &toml::de::Error) -> Option<Text> {
    let before = source.get(..error.span()?.start)?;
    let line = before.matches('\n').count() + 1;
    let has_one = source.lines().nth(line - 1)?.contains(['\u{a0}', '\u{202f}']);
    has_one.then(|| text!("toml.non_breaking_space", line))
}
