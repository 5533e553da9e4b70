//! The teams of the class: their names, their secrets, and whose turn it is to be worked for.

use std::collections::BTreeMap;
use std::time::Duration;

use subtle::ConstantTimeEq;

use super::team::Team;
use super::team_name::{tidy_name, visible_form};
use crate::classroom::problem::WorkshopProblem;
use crate::classroom::storage::StorageError;
use crate::classroom::storage::workshop::{StoredTeam, TeamId};

const MAX_TEAMS: usize = 60;
/// One device may have filled the class, so a device that has made fewer teams than this can still join a full one.
const TEAMS_PER_DEVICE: usize = 3;
/// The limit for a class that such devices have joined when it was full.
const MAX_TEAMS_WITH_LATECOMERS: usize = 2 * MAX_TEAMS;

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

    /// `device` is the one that asks for a new team, or `None` for a file that the teacher loads.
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
        self.last_id += 1;
        Ok(self.last_id)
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
