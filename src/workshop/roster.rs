//! The teams of the class: their names, their secrets, and whose turn it is to be worked for.

use std::collections::BTreeMap;
use std::time::Duration;

use subtle::ConstantTimeEq;
use unicode_normalization::UnicodeNormalization;

use super::team::Team;
use crate::problem::WorkshopProblem;
use crate::storage::StorageError;
use crate::storage::journal::TeamName;
use crate::storage::workshop::{StoredTeam, TeamId};

const MAX_TEAMS: usize = 60;

#[derive(Default)]
pub struct Roster {
    pub teams: BTreeMap<TeamId, Team>,
    last_id: TeamId,
    /// What the team that was served last had spent. A team that has been idle starts from here, and not from nothing.
    fair_share: u64,
}

impl Roster {
    /// The id of a file that cannot be read is still used up.
    pub fn restore(&mut self, id: TeamId, stored: Result<StoredTeam, StorageError>) -> Result<(), StorageError> {
        self.last_id = self.last_id.max(id);
        self.teams.insert(id, Team::new(stored?));
        Ok(())
    }

    /// A team that was removed keeps its id for as long as a tournament names it.
    pub fn reserve(&mut self, ids: &[TeamId]) {
        self.last_id = ids.iter().copied().fold(self.last_id, TeamId::max);
    }

    pub fn next_id(&mut self) -> Result<TeamId, WorkshopProblem> {
        if self.teams.len() >= MAX_TEAMS {
            return Err(WorkshopProblem::Full(MAX_TEAMS));
        }
        self.last_id += 1;
        Ok(self.last_id)
    }

    pub fn named(&self, name: &str) -> Option<TeamId> {
        let name = name.to_lowercase();
        self.find(|team| team.stored.name.to_lowercase() == name)
    }

    pub fn with_token(&self, token: &str) -> Option<TeamId> {
        self.find(|team| team.stored.token.as_bytes().ct_eq(token.as_bytes()).into())
    }

    pub fn find(&self, is_wanted: impl Fn(&Team) -> bool) -> Option<TeamId> {
        self.teams.iter().find(|(_, team)| is_wanted(team)).map(|(id, _)| *id)
    }

    /// The name as it is kept, unless a team other than `owner` has it.
    pub fn free_name(&self, typed: &str, owner: Option<TeamId>) -> Result<String, WorkshopProblem> {
        let name = tidy_name(typed)?;
        match self.named(&name) {
            Some(other) if Some(other) != owner => Err(WorkshopProblem::NameTaken),
            _ => Ok(name),
        }
    }

    /// Of the teams that wait for something, the one that has had least. So an endless loop delays its own team most.
    pub fn next_in_turn(&mut self, now: Duration) -> Option<(TeamId, &mut Team)> {
        let waiting = self.teams.iter_mut().filter(|(_, team)| team.has_work(now));
        let (id, team) = waiting.min_by_key(|(_, team)| team.spent)?;
        team.spent = team.spent.max(self.fair_share);
        self.fair_share = team.spent;
        Some((*id, team))
    }

    /// Whether any team has simulated robots.
    pub fn step_tables(&mut self, now: Duration) -> bool {
        let mut has_tables = false;
        for practice in self.teams.values_mut().filter_map(|team| team.practice.as_mut()) {
            practice.step(now);
            has_tables = true;
        }
        has_tables
    }
}

/// One line with single spaces, so that two names which look the same are the same.
pub fn tidy_name(typed: &str) -> Result<String, WorkshopProblem> {
    let is_invisible =
        |letter: &char| matches!(letter, '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}');
    let letters: String = typed.nfc().filter(|letter| !is_invisible(letter)).collect();
    let words = letters.split(|letter: char| letter.is_whitespace() || letter.is_control());
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    if name.is_empty() || name.parse::<TeamName>().is_err() {
        return Err(WorkshopProblem::BadName);
    }
    Ok(name)
}
