//! The languages and their catalogues.
//!
//! Each file `languages/TAG.json` maps message ids to templates. The page and the terminal both use these files, and
//! adding a file adds a language.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use include_dir::{Dir, include_dir};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

const ENGLISH_TAG: &str = "en";

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/languages");

/// English comes first, and the other languages follow in the order of their tags.
static CATALOGUES: LazyLock<Vec<Catalogue>> = LazyLock::new(|| {
    let catalogue = |file: &'static include_dir::File| {
        Some(Catalogue {
            tag: file.path().to_str()?.strip_suffix(".json")?,
            json: file.contents(),
            templates: OnceLock::new(),
        })
    };
    let mut catalogues: Vec<Catalogue> = FILES.files().filter_map(catalogue).collect();
    catalogues.sort_by_key(|catalogue| (catalogue.tag != ENGLISH_TAG, catalogue.tag));
    catalogues
});

struct Catalogue {
    tag: &'static str,
    json: &'static [u8],
    /// The file is parsed when its first message is needed.
    templates: OnceLock<BTreeMap<&'static str, String>>,
}

/// A language that has a catalogue. It is stored and sent as its tag, such as `fr`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
pub struct Language(pub(super) usize);

impl Language {
    /// The default language, and the language of all JSON output.
    pub const ENGLISH: Self = Self(0);

    /// Every language, beginning with English.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..CATALOGUES.len()).map(Self)
    }

    /// The language of a tag or a locale, such as `fr` or `fr-CH`, if that language has a catalogue.
    pub fn of_locale(locale: &str) -> Option<Self> {
        let tag = locale.split(['-', '_', '.']).next()?;
        Self::all().find(|language| language.tag() == tag)
    }

    /// The two-letter code that names the language's file.
    pub fn tag(self) -> &'static str {
        CATALOGUES[self.0].tag
    }

    /// The contents of the language's file.
    pub fn catalogue_json(self) -> &'static [u8] {
        CATALOGUES[self.0].json
    }

    /// The template of a message. A test checks that every id in the source is in every catalogue, so the id itself is
    /// only ever returned while a new catalogue is incomplete.
    pub fn template(self, id: &'static str) -> &'static str {
        let catalogue = &CATALOGUES[self.0];
        let parse = || serde_json::from_slice(catalogue.json).expect("a catalogue is a JSON object of strings");
        catalogue
            .templates
            .get_or_init(parse)
            .get(id)
            .map_or(id, String::as_str)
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
        Self::of_locale(&tag).ok_or_else(|| de::Error::custom(format_args!("there is no language `{tag}`")))
    }
}
