//! Text in the three languages that Morpion speaks.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "native", derive(clap::ValueEnum))]
pub enum Language {
    #[default]
    En,
    Fr,
    De,
}

impl Language {
    pub const ALL: [Self; 3] = [Self::En, Self::Fr, Self::De];

    /// The language of a locale such as `fr-CH`, or else English.
    pub fn of_locale(locale: &str) -> Self {
        match locale.split(['-', '_', '.']).next() {
            Some("fr") => Self::Fr,
            Some("de") => Self::De,
            _ => Self::En,
        }
    }
}

/// It has no `Display`, so that nobody shows the English where another language was meant.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Text {
    pub en: String,
    pub fr: String,
    pub de: String,
}

/// Makes a [`Text`] of three format strings, so a missing language fails the build.
///
/// Other texts that they mention are named first, as in `text!(robot; en: "{robot} is off", …)`.
macro_rules! text {
    ($($inner:ident),+; en: $en:literal, fr: $fr:literal, de: $de:literal $(,)?) => {
        $crate::message::Text {
            en: format!($en, $($inner = $inner.en),+),
            fr: format!($fr, $($inner = $inner.fr),+),
            de: format!($de, $($inner = $inner.de),+),
        }
    };
    (en: $en:literal, fr: $fr:literal, de: $de:literal $(,)?) => {
        $crate::message::Text { en: format!($en), fr: format!($fr), de: format!($de) }
    };
}
pub(crate) use text;

impl Text {
    /// For a name, or for the words of the system or of a robot, which are not ours to translate.
    pub fn verbatim(words: impl ToString) -> Self {
        let words = words.to_string();
        Self {
            en: words.clone(),
            fr: words.clone(),
            de: words,
        }
    }

    /// `one` or `many`, as each language wants for `count`. In French, zero is singular.
    pub fn plural(count: usize, one: Self, many: Self) -> Self {
        Self {
            en: if count == 1 { one.en } else { many.en },
            fr: if count <= 1 { one.fr } else { many.fr },
            de: if count == 1 { one.de } else { many.de },
        }
    }

    pub fn get(&self, language: Language) -> &str {
        match language {
            Language::En => &self.en,
            Language::Fr => &self.fr,
            Language::De => &self.de,
        }
    }

    pub fn map(&self, change: impl Fn(&str) -> String) -> Self {
        Self {
            en: change(&self.en),
            fr: change(&self.fr),
            de: change(&self.de),
        }
    }

    /// This, a colon, and what explains it.
    pub fn colon(&self, rest: &Self) -> Self {
        let first = self;
        text!(first, rest; en: "{first}: {rest}", fr: "{first} : {rest}", de: "{first}: {rest}")
    }

    /// This sentence, and then another.
    pub fn then(&self, next: &Self) -> Self {
        let first = self;
        text!(first, next; en: "{first} {next}", fr: "{first} {next}", de: "{first} {next}")
    }

    /// A clause, with a capital and a full stop.
    pub fn as_sentence(&self) -> Self {
        self.map(|clause| {
            let mut letters = clause.chars();
            let capital: String = letters.next().into_iter().flat_map(char::to_uppercase).collect();
            format!("{capital}{}.", letters.as_str())
        })
    }
}

/// For `#[serde(with)]`: events and journals hold English alone, whatever the language.
pub mod english_only {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::message::Text;

    pub fn serialize<S: Serializer>(text: &Option<Text>, serializer: S) -> Result<S::Ok, S::Error> {
        text.as_ref().map(|text| &text.en).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Text>, D::Error> {
        Ok(Option::<String>::deserialize(deserializer)?.map(Text::verbatim))
    }
}
