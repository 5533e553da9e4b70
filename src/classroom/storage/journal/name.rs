//! How people name a stored match.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

const SIMULATED: &str = "sim-";

/// The name of a stored match, such as `3` or `sim-3`. The journal's file name, such as `0003.jsonl`, is also accepted
/// when parsing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
pub struct MatchName {
    pub is_simulated: bool,
    pub number: u32,
}

/// Which stored match to resume.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resume {
    /// The match that was played last.
    Latest,
    Match(MatchName),
}

#[derive(Debug, thiserror::Error)]
#[error("name a match as `morpion replay` lists it, such as 3 or sim-3")]
pub struct NotAMatchName;

impl FromStr for MatchName {
    type Err = NotAMatchName;

    fn from_str(text: &str) -> Result<Self, NotAMatchName> {
        let file = text.strip_prefix(SIMULATED).unwrap_or(text);
        Ok(Self {
            is_simulated: text.starts_with(SIMULATED),
            number: file.trim_end_matches(".jsonl").parse().map_err(|_| NotAMatchName)?,
        })
    }
}

impl FromStr for Resume {
    type Err = NotAMatchName;

    fn from_str(text: &str) -> Result<Self, NotAMatchName> {
        if text == "last" {
            Ok(Self::Latest)
        } else {
            text.parse().map(Self::Match)
        }
    }
}

impl fmt::Display for MatchName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = if self.is_simulated { SIMULATED } else { "" };
        out.pad(&format!("{prefix}{}", self.number))
    }
}

impl Serialize for MatchName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for MatchName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
