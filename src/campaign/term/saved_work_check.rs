//! Checks the rules for saved work: nothing that was confirmed as saved is lost or replaced, and the teacher is told
//! when saving fails.

use std::collections::BTreeMap;

use serde_json::Value;

use super::host::TEACHER;
use crate::campaign::invariant_checker::UmpireFinding;
use crate::classroom::storage::DataFolder;
use crate::classroom::storage::workshop::{TeamId, WorkshopFiles};
use crate::classroom::workshop::VisitorId;
use crate::robots::estimation::Calibration;

#[derive(Default)]
pub struct SavedWorkCheck {
    /// Each tablet's login token, which the tablet keeps from one lesson to the next.
    pub tokens: BTreeMap<VisitorId, String>,
    /// The latest `class` message that the workshop sent to the teacher.
    pub class: Value,
    /// For each tablet, the latest state of its team that the workshop sent to it.
    team_views: BTreeMap<VisitorId, Value>,
    teams: BTreeMap<TeamId, ConfirmedTeam>,
    calibrations: BTreeMap<String, Calibration>,
}

/// How much of a team's work the workshop has confirmed as saved. Edits have increasing numbers, and each saved program
/// begins with a comment that holds its edit number, so a stored file can be compared with this record.
#[derive(Default)]
struct ConfirmedTeam {
    saved_edit: u64,
    /// The number of the last edit that was sent to the current host, whether or not the host has stored it.
    sent_edit: u64,
    has_handed_in: bool,
}

pub fn with_edit_number(edit: u64, source: &str) -> String {
    format!("# {edit}\n{source}")
}

fn edit_number(code: &str) -> u64 {
    let number = code
        .lines()
        .next()
        .and_then(|line| line.strip_prefix("# ")?.parse().ok());
    number.unwrap_or_default()
}

impl SavedWorkCheck {
    pub fn observe_message(&mut self, visitor: VisitorId, message: Value) {
        if let Some(token) = message["token"].as_str() {
            self.tokens.insert(visitor, token.to_owned());
        } else if message["type"] == "class" && visitor == TEACHER {
            self.class = message;
        } else if message["type"] == "team" {
            let view = message["team"].clone();
            if let Some(id) = view["id"].as_u64() {
                let team = self.teams.entry(id as TeamId).or_default();
                team.saved_edit = team.saved_edit.max(view["saved"].as_u64().unwrap_or_default());
                team.has_handed_in |= view["hand_in"] != "none";
            }
            self.team_views.insert(visitor, view);
        }
    }

    pub fn note_restart(&mut self) {
        self.class = Value::Null;
        self.team_views.clear();
        for team in self.teams.values_mut() {
            team.sent_edit = team.saved_edit;
        }
    }

    pub fn note_save(&mut self, tablet: VisitorId, edit: u64) {
        if let Some(id) = self.team_views.get(&tablet).and_then(|view| view["id"].as_u64()) {
            self.teams.entry(id as TeamId).or_default().sent_edit = edit;
        }
    }

    /// Records that Morpion has exited without an error, which confirms that every edit sent to it is saved.
    pub fn note_everything_saved(&mut self) {
        for team in self.teams.values_mut() {
            team.saved_edit = team.saved_edit.max(team.sent_edit);
        }
    }

    /// Stops tracking the teams that this action of the teacher removes, since their work is deleted on purpose.
    pub fn note_teachers_action(&mut self, action: &Value) {
        match action["action"].as_str() {
            Some("erase") => self.teams.clear(),
            Some("remove") => self.teams.retain(|id, _| action["team"] != *id),
            Some("remove_empty") => self.teams.retain(|_, team| team.saved_edit > 0 || team.has_handed_in),
            _ => {}
        }
    }

    /// Whether any team has been told that its work could not be saved.
    pub fn has_unsaved_work(&self) -> bool {
        self.team_views.values().any(|view| view["trouble"].is_object())
    }

    pub fn check(&mut self, folder: &DataFolder) -> UmpireFinding {
        if self.has_unsaved_work() && self.class["teacher"]["trouble"].is_null() {
            return Err("untold: a team's work cannot be stored, and the teacher is not told".to_owned());
        }
        let files = WorkshopFiles(folder.clone());
        for (id, confirmed) in &self.teams {
            let is_whole = files.team(*id).is_ok_and(|stored| {
                edit_number(&stored.work.code) >= confirmed.saved_edit
                    && (stored.hand_in.is_some() || !confirmed.has_handed_in)
            });
            if !is_whole {
                return Err(format!("lost: team {id} was told that its work is saved"));
            }
        }
        let stored = folder.calibrations().unwrap_or_default().into_iter().flatten();
        let stored: BTreeMap<String, Calibration> = stored.map(|stored| (stored.name, stored.figures)).collect();
        let earlier = std::mem::replace(&mut self.calibrations, stored);
        match earlier
            .iter()
            .find(|(name, figures)| self.calibrations.get(*name) != Some(figures))
        {
            Some((name, _)) => Err(format!("replaced: the calibration \"{name}\" has lost its figures")),
            None => Ok(()),
        }
    }
}
