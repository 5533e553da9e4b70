//! The names of the two teams.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::games::rules::Mark;

const MAX_CHARACTERS: usize = 40;

/// A team's name. It is empty if the team has not been named.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TeamName(String);

#[derive(Debug, thiserror::Error)]
#[error("a team's name has at most {MAX_CHARACTERS} characters")]
pub struct NameTooLong;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Teams {
    pub cross: TeamName,
    pub square: TeamName,
}

impl FromStr for TeamName {
    type Err = NameTooLong;

    fn from_str(text: &str) -> Result<Self, NameTooLong> {
        let name = text.trim();
        if name.chars().count() > MAX_CHARACTERS {
            return Err(NameTooLong);
        }
        Ok(Self(name.to_owned()))
    }
}

impl TeamName {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Teams {
    pub fn rename(&mut self, mark: Mark, name: TeamName) {
        match mark {
            Mark::Cross => self.cross = name,
            Mark::Square => self.square = name,
        }
    }

    /// Returns these names, with each empty name replaced by the same side's name in `other`.
    pub fn or(&self, other: &Self) -> Self {
        let either = |own: &TeamName, other: &TeamName| if own.0.is_empty() { other.clone() } else { own.clone() };
        Self {
            cross: either(&self.cross, &other.cross),
            square: either(&self.square, &other.square),
        }
    }
}
