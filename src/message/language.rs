//! The languages and their catalogues.
//!
//! Each file `languages/TAG.json` maps message ids to templates. The page and the terminal both use these files, and
//! adding a file adds a language.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

// `build.rs` writes this file. It defines `TAGS`, `PAGE_CATALOGUES` and the macro `templates!`, which gives a message's
// template in each language. All three are in the same order.
include!(concat!(env!("OUT_DIR"), "/catalogues.rs"));
pub(crate) use templates;

/// A language that has a catalogue. It is stored and sent as its tag, such as `fr`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
pub struct Language(pub(super) usize);

impl Language {
    /// The default language, and the language of all JSON output.
    pub const ENGLISH: Self = Self(0);

    /// Every language, beginning with English.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..TAGS.len()).map(Self)
    }

    /// The language of a tag or a locale, such as `fr` or `fr-CH`, if that language has a catalogue.
    pub fn of_locale(locale: &str) -> Option<Self> {
        let tag = locale.split(['-', '_', '.']).next()?;
        Self::all().find(|language| language.tag() == tag)
    }

    /// The two-letter code that names the language's file.
    pub fn tag(self) -> &'static str {
        TAGS[self.0]
    }

    /// The page's messages in this language, as a JSON object.
    pub fn page_catalogue(self) -> &'static str {
        PAGE_CATALOGUES[self.0]
    }
}

impl Serialize for Language {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.tag().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Language {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let tag = String::deserialize(deserializer)?;
        let found = Self::all().find(|language| language.tag() == tag);
        found.ok_or_else(|| de::Error::custom(format_args!("there is no language `{tag}`")))
    }
}
