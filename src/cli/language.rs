//! The language of the terminal's messages: the one that `--lang` names, or else the system's.

use std::sync::{LazyLock, OnceLock};

use clap::builder::PossibleValue;

use crate::message::{Language, Text};

static LANGUAGE: OnceLock<Language> = OnceLock::new();

pub fn set_language(chosen: Option<Language>) {
    let of_the_system = || Language::of_locale(&sys_locale::get_locale()?);
    LANGUAGE.get_or_init(|| chosen.or_else(of_the_system).unwrap_or_default());
}

pub fn language() -> Language {
    LANGUAGE.get().copied().unwrap_or_default()
}

pub fn translated(text: &Text) -> &str {
    text.get(language())
}

/// A message in the terminal's language, as a `String`. It takes the same arguments as `text!`.
macro_rules! translate {
    ($($message:tt)*) => {
        $crate::cli::language::translated(&$crate::message::text!($($message)*)).to_owned()
    };
}
pub(super) use translate;

impl clap::ValueEnum for Language {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<Language>> = LazyLock::new(|| Language::all().collect());
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.tag()))
    }
}
