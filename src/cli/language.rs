//! The language in which a command prints the sheet, and names problems and their cures: `--lang`, or else the system's.

use std::sync::OnceLock;

use crate::message::{Language, Text};

static LANGUAGE: OnceLock<Language> = OnceLock::new();

pub fn set_language(chosen: Option<Language>) {
    let of_the_system = || Language::of_locale(&sys_locale::get_locale().unwrap_or_default());
    LANGUAGE.get_or_init(|| chosen.unwrap_or_else(of_the_system));
}

pub fn language() -> Language {
    LANGUAGE.get().copied().unwrap_or_default()
}

pub fn translated(text: &Text) -> &str {
    text.get(language())
}
