//! Reads typed values from one table of a world's TOML file. Every error points at the line that caused it.

use std::ops::RangeInclusive;
use std::time::Duration;

use serde::de::{DeserializeOwned, IntoDeserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::source::{MAX_MM, MAX_SECONDS, SourceLocation, WorldError};
use crate::aseba::compiler::nearest;
use crate::message::{Text, text};

pub struct TomlSection<'a> {
    table: &'a DeTable<'a>,
    /// The location of the table's heading in the file.
    pub origin: SourceLocation,
}

impl<'a> TomlSection<'a> {
    /// Wraps a TOML table. Fails if the table has any key that is not in `keys`.
    pub fn new(table: &'a DeTable<'a>, origin: SourceLocation, keys: &[&str]) -> Result<Self, WorldError> {
        let unknown = table.keys().filter(|key| !keys.contains(&key.get_ref().as_ref()));
        match unknown.min_by_key(|key| key.span().start) {
            Some(key) => Err(origin.at(key.span()).error(unknown_name_message(key.get_ref(), keys))),
            None => Ok(Self { table, origin }),
        }
    }

    /// Returns the location of the key and its value, or the location of the table's heading if the key is absent.
    pub fn origin_of(&self, key: &str) -> SourceLocation {
        match self.table.get_key_value(key) {
            Some((key, value)) if key.span().start < value.span().start => {
                self.origin.at(key.span().start..value.span().end)
            }
            Some((key, _)) => self.origin.at(key.span()),
            None => self.origin.clone(),
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.table.contains_key(key)
    }

    pub fn missing(&self, key: &str) -> WorldError {
        self.origin.error(text!("world_file.missing_key", key))
    }

    pub fn must_be(&self, key: &str, shape: &Text) -> WorldError {
        self.origin_of(key).error(text!("world_file.wrong_type", key, shape))
    }

    /// Reads the value of `key`, or `None` if the key is absent. Fails unless the value is a `T` that the predicate
    /// `fits` accepts. `shape` describes the expected value for the error message.
    pub fn get<T: DeserializeOwned>(
        &self,
        key: &str,
        fits: impl Fn(&T) -> bool,
        shape: impl Fn() -> Text,
    ) -> Result<Option<T>, WorldError> {
        let read = |value: &Spanned<DeValue<'a>>| {
            let value = T::deserialize(value.clone().into_deserializer()).ok();
            value.filter(&fits).ok_or_else(|| self.must_be(key, &shape()))
        };
        self.table.get(key).map(read).transpose()
    }

    pub fn text(&self, key: &str) -> Result<Option<String>, WorldError> {
        let shape = || text!("world_file.expected.text");
        self.get(key, |text: &String| !text.trim().is_empty(), shape)
    }

    pub fn switch(&self, key: &str) -> Result<bool, WorldError> {
        let shape = || text!("world_file.expected.boolean");
        Ok(self.get(key, |_| true, shape)?.unwrap_or(false))
    }

    pub fn number(&self, key: &str, allowed: RangeInclusive<f64>) -> Result<Option<f64>, WorldError> {
        let (low, high) = (allowed.start(), allowed.end());
        let shape = || text!("world_file.expected.number", low, high);
        self.get(key, |number| allowed.contains(number), shape)
    }

    pub fn time(&self, key: &str) -> Result<Option<Duration>, WorldError> {
        Ok(self.number(key, 0.0..=MAX_SECONDS)?.map(Duration::from_secs_f64))
    }

    /// Reads a list of lengths in millimetres, which the predicate `fits` must accept. `example` shows the expected
    /// form in the error message.
    pub fn lengths(
        &self,
        key: &str,
        example: &str,
        fits: impl Fn(&[f64]) -> bool,
    ) -> Result<Option<Vec<f64>>, WorldError> {
        let shape = || text!("world_file.expected.list", example, max_mm = MAX_MM);
        let are_sound = |lengths: &Vec<f64>| lengths.iter().all(|length| length.abs() <= MAX_MM) && fits(lengths);
        self.get(key, are_sound, shape)
    }

    /// Returns the tables under the heading `[[key]]`, each of which may only have the given `keys`. A single table may
    /// also be written as `[key]`.
    pub fn sections(&self, key: &str, keys: &[&str]) -> Result<Vec<Self>, WorldError> {
        let Some(value) = self.table.get(key) else {
            return Ok(Vec::new());
        };
        let values = value
            .get_ref()
            .as_array()
            .map_or(std::slice::from_ref(value), |list| list);
        let section = |value: &'a Spanned<DeValue<'a>>| match value.get_ref().as_table() {
            Some(table) => Self::new(table, self.origin.at(value.span()), keys),
            None => Err(self.must_be(key, &text!("world_file.expected.heading", key))),
        };
        values.iter().map(section).collect()
    }
}

/// Returns the error message for a `name` that is not among the `known` keys, robots, buttons or profiles. The message
/// suggests a similar name if there is one, and otherwise lists them all.
pub fn unknown_name_message(name: &str, known: &[&str]) -> Text {
    let is_its_stem = |key: &&str| key.strip_suffix("_mm") == Some(name);
    match known
        .iter()
        .copied()
        .find(is_its_stem)
        .or(nearest(name, known.iter().copied()))
    {
        Some(meant) => text!("world_file.unknown_key_with_suggestion", name, meant),
        None => {
            let known = known.join("`, `");
            text!("world_file.unknown_key", name, known)
        }
    }
}
