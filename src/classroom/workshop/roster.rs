//! The teams of the class: their names, their tokens, and the fair scheduling of their pending work.

use std::collections::BTreeMap;
use std::time::Duration;

use subtle::ConstantTimeEq;

use super::team::Team;
use super::team_name::{tidy_name, visible_form};
use crate::classroom::problem::WorkshopProblem;
use crate::classroom::storage::StorageError;
use crate::classroom::storage::workshop::{StoredHandIn, StoredTeam, TeamId};

const MAX_TEAMS: usize = 60;
/// A device that has created fewer teams than this may still add a team to a full class, since another device may have
/// filled the class on its own.
const TEAMS_PER_DEVICE: usize = 3;
/// The absolute limit on teams, which includes those that were added to a full class under [`TEAMS_PER_DEVICE`].
pub const MAX_TEAMS_WITH_LATECOMERS: usize = 2 * MAX_TEAMS;

#[derive(Default)]
pub struct Roster {
    pub teams: BTreeMap<TeamId, Team>,
    last_id: TeamId,
    /// The `spent` count of the team that was served last. A team that has been idle is raised to this count, so that
    /// idling earns it no credit.
    fair_share: u64,
}

impl Roster {
    /// Adds a team that was read from its file. If the file could not be read, returns the error but still reserves the
    /// id.
    pub fn restore(&mut self, id: TeamId, stored: Result<StoredTeam, StorageError>) -> Result<(), StorageError> {
        self.last_id = self.last_id.max(id);
        self.teams.insert(id, Team::new(stored?));
        Ok(())
    }

    /// Keeps `ids` from being given to new teams, since a stored tournament may still refer to teams that were removed.
    pub fn reserve(&mut self, ids: &[TeamId]) {
        self.last_id = ids.iter().copied().fold(self.last_id, TeamId::max);
    }

    /// Allocates the id of a new team, unless the class is full. `device` is the address that asks for the team, or
    /// `None` for a file that the teacher imports.
    pub fn next_id(&mut self, device: Option<&str>) -> Result<TeamId, WorkshopProblem> {
        let is_its_team = |team: &&Team| device.is_some() && team.made_by.as_deref() == device;
        let has_its_share = device.is_none() || self.teams.values().filter(is_its_team).count() >= TEAMS_PER_DEVICE;
        if self.teams.len()
            >= if has_its_share {
                MAX_TEAMS
            } else {
                MAX_TEAMS_WITH_LATECOMERS
            }
        {
            return Err(WorkshopProblem::Full(self.teams.len()));
        }
        self.last_id = self
            .last_id
            .checked_add(1)
            .ok_or(WorkshopProblem::Full(self.teams.len()))?;
        Ok(self.last_id)
    }

    /// Every hand-in of every team.
    pub fn hand_ins(&self) -> impl Iterator<Item = &StoredHandIn> {
        self.teams.values().flat_map(|team| &team.stored.hand_ins)
    }

    pub fn named(&self, name: &str) -> Option<TeamId> {
        let wanted = visible_form(name);
        self.find(|team| visible_form(&team.stored.name) == wanted)
    }

    pub fn with_token(&self, token: &str) -> Option<TeamId> {
        self.find(|team| team.stored.token.as_bytes().ct_eq(token.as_bytes()).into())
    }

    pub fn find(&self, is_wanted: impl Fn(&Team) -> bool) -> Option<TeamId> {
        self.teams.iter().find(|(_, team)| is_wanted(team)).map(|(id, _)| *id)
    }

    /// Normalises a typed team name. Fails if the name is invalid, or if a team other than `owner` has it.
    pub fn free_name(&self, typed: &str, owner: Option<TeamId>) -> Result<String, WorkshopProblem> {
        let name = tidy_name(typed)?;
        match self.named(&name) {
            Some(other) if Some(other) != owner => Err(WorkshopProblem::NameTaken),
            _ => Ok(name),
        }
    }

    /// Picks the team to serve next: among the teams with pending work, the one that has used the fewest instructions.
    /// An endless loop therefore mostly delays its own team.
    pub fn next_in_turn(&mut self, now: Duration) -> Option<(TeamId, &mut Team)> {
        let waiting = self.teams.iter_mut().filter(|(_, team)| team.has_work(now));
        let (id, team) = waiting.min_by_key(|(_, team)| team.spent)?;
        team.spent = team.spent.max(self.fair_share);
        self.fair_share = team.spent;
        Some((*id, team))
    }

    /// Steps every team's practice game and studio table. Returns whether any team has one.
    pub fn step_tables(&mut self, now: Duration) -> bool {
        let mut has_tables = false;
        for practice in self.teams.values_mut().filter_map(|team| team.practice.as_mut()) {
            practice.step(now);
            has_tables = true;
        }
        for table in self.teams.values_mut().filter_map(|team| team.studio.table.as_mut()) {
            table.step(now);
            has_tables = true;
        }
        has_tables
    }
}
