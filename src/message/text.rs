//! A message from the catalogues, with its arguments filled in.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Display;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Language;

/// One message in every language, since each viewer of the page chooses a language of their own.
///
/// In JSON it is an object with one key for each language, such as `{"en": …, "fr": …, "de": …}`. It does not implement
/// `Display`, so that English cannot be shown by accident where the user's language was meant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "Record<string, string>"))]
pub struct Text {
    /// The message in each language, in the order of [`Language::all`].
    translations: Box<[String]>,
}

/// Makes a [`Text`] from a message's id and the arguments that its template names in braces.
///
/// An argument is a variable of that name, or `name = value`: `text!("file.bad_line", line = 3, cause)`.
macro_rules! text {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    ($id:tt $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::message::Text::new(
            $crate::message::templates!($id),
            &[$((stringify!($name), &$crate::message::text!(@value $name $($value)?) as &dyn $crate::message::Argument)),*],
        )
    };
}
pub(crate) use text;

/// A value that can fill a placeholder: another [`Text`], or a name or number that reads the same in every language.
pub trait Argument {
    /// The value as it appears in a message of that language.
    fn in_language(&self, language: Language) -> Cow<'_, str>;
}

impl<T: Display> Argument for T {
    fn in_language(&self, _: Language) -> Cow<'_, str> {
        self.to_string().into()
    }
}

impl Argument for Text {
    fn in_language(&self, language: Language) -> Cow<'_, str> {
        self.get(language).into()
    }
}

impl Argument for &Text {
    fn in_language(&self, language: Language) -> Cow<'_, str> {
        self.get(language).into()
    }
}

impl Text {
    /// Builds a message from `templates`, which holds one template for each language, by filling the placeholders from
    /// `arguments`. A placeholder that names no argument is left unchanged. The `text!` macro calls this function.
    pub(crate) fn new(templates: &[&str], arguments: &[(&str, &dyn Argument)]) -> Self {
        Self::from_fn(|language| {
            let mut pieces = templates[language.0].split('{');
            let mut filled = pieces.next().unwrap_or_default().to_owned();
            for piece in pieces {
                let (name, rest) = piece.split_once('}').unwrap_or_default();
                match arguments.iter().find(|(known, _)| *known == name) {
                    Some((_, value)) => filled.extend([&value.in_language(language), rest]),
                    None => filled.extend(["{", piece]),
                }
            }
            filled
        })
    }

    fn from_fn(translate: impl FnMut(Language) -> String) -> Self {
        Self {
            translations: Language::all().map(translate).collect(),
        }
    }

    /// Text that is not translated: a name, or a message from the operating system, a library or a robot.
    pub(crate) fn verbatim(words: impl ToString) -> Self {
        let words = words.to_string();
        Self::from_fn(|_| words.clone())
    }

    /// Translates the operating system's errors that people commonly meet, and quotes any other.
    pub(crate) fn of_system_error(error: &std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::NotFound => super::text!("system.not_found"),
            std::io::ErrorKind::PermissionDenied => super::text!("system.permission_denied"),
            std::io::ErrorKind::AddrInUse => super::text!("system.address_in_use"),
            std::io::ErrorKind::StorageFull => super::text!("system.storage_full"),
            _ => Self::verbatim(error),
        }
    }

    /// A number with `places` decimal places, and each language's decimal separator.
    pub(crate) fn decimal(number: f64, places: usize) -> Self {
        let digits = format!("{number:.places$}");
        text!("language.decimal_separator").map(|separator| digits.replace('.', separator))
    }

    /// Chooses `one` or `many` for `count`, by each language's rule. In French, for example, zero is singular.
    pub(crate) fn plural(count: usize, one: Self, many: Self) -> Self {
        let singular_counts = text!("language.singular_counts");
        Self::from_fn(|language| {
            let mut counts = singular_counts.get(language).split(' ');
            let is_singular = counts.any(|singular| singular.parse() == Ok(count));
            if is_singular { &one } else { &many }.get(language).to_owned()
        })
    }

    pub(crate) fn get(&self, language: Language) -> &str {
        &self.translations[language.0]
    }

    /// The message in English.
    pub fn english(&self) -> String {
        self.get(Language::ENGLISH).to_owned()
    }

    /// Applies `change` to every translation.
    pub(crate) fn map(&self, change: impl Fn(&str) -> String) -> Self {
        Self::from_fn(|language| change(self.get(language)))
    }

    /// Joins this text and its explanation with a colon.
    pub(crate) fn colon(&self, rest: &Self) -> Self {
        text!("text.with_colon", first = self, rest)
    }

    /// Joins this sentence and the next one.
    pub(crate) fn then(&self, next: &Self) -> Self {
        text!("text.two_sentences", first = self, next)
    }

    /// Turns a clause into a sentence, with a capital letter and a full stop.
    pub(crate) fn as_sentence(&self) -> Self {
        self.map(|clause| {
            let mut letters = clause.chars();
            let capital: String = letters.next().into_iter().flat_map(char::to_uppercase).collect();
            format!("{capital}{}.", letters.as_str())
        })
    }
}

impl Default for Text {
    fn default() -> Self {
        Self::verbatim("")
    }
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(Language::all().map(|language| (language.tag(), self.get(language))))
    }
}

/// A text that was stored before a language was added is shown in English to readers of that language.
impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = BTreeMap::<String, String>::deserialize(deserializer)?;
        let english = Language::ENGLISH.tag();
        let fallback = stored.get(english).ok_or_else(|| de::Error::missing_field(english))?;
        Ok(Self::from_fn(|language| {
            stored.get(language.tag()).unwrap_or(fallback).clone()
        }))
    }
}

/// For `#[serde(serialize_with)]`: writes only the English text.
pub fn in_english<S: Serializer>(text: &Text, serializer: S) -> Result<S::Ok, S::Error> {
    text.get(Language::ENGLISH).serialize(serializer)
}

/// For `#[serde(with)]`: events and journals hold only the English text, whatever the user's language.
pub mod english_only {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Text;

    pub fn serialize<S: Serializer>(text: &Option<Text>, serializer: S) -> Result<S::Ok, S::Error> {
        text.as_ref().map(Text::english).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Text>, D::Error> {
        Ok(Option::<String>::deserialize(deserializer)?.map(Text::verbatim))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_argument_that_looks_like_a_placeholder_stays_text() {
        let text = text!("file.bad_line", line = "{cause}", cause = "{line} {");
        assert_eq!(text.english(), "line {cause}: {line} {");
    }

    #[test]
    fn a_stored_text_keeps_its_languages_and_falls_back_to_english() {
        let stored = json!({ "en": "lost", "fr": "perdu", "xx": "?" });
        let text = Text::deserialize(stored).unwrap();
        assert_eq!([&json!(text)["fr"], &json!(text)["de"]], ["perdu", "lost"]);
        assert!(Text::deserialize(json!({ "fr": "perdu" })).is_err());
    }

    #[test]
    fn numbers_follow_the_rules_of_each_language() {
        let none = json!(Text::plural(0, Text::verbatim("one"), Text::verbatim("many")));
        assert_eq!([&none["en"], &none["fr"]], ["many", "one"]);
        let volts = json!(Text::decimal(3.456, 2));
        assert_eq!([&volts["en"], &volts["de"]], ["3.46", "3,46"]);
    }
}
