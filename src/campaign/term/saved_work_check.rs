//! The rule for saved work: nothing that was confirmed as saved is lost or replaced, and the teacher hears of a failure.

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
    /// The secret that each tablet keeps from one lesson to the next.
    pub tokens: BTreeMap<VisitorId, String>,
    /// The teacher's latest view of the class.
    pub class: Value,
    /// Each tablet's latest view of its team.
    team_views: BTreeMap<VisitorId, Value>,
    teams: BTreeMap<TeamId, ConfirmedTeam>,
    calibrations: BTreeMap<String, Calibration>,
}

/// A saved program begins with a comment that holds the number of its edit, and these numbers only rise.
#[derive(Default)]
struct ConfirmedTeam {
    saved_edit: u64,
    /// The last edit that this host was sent, whether or not it has been stored.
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
    pub fn hear(&mut self, visitor: VisitorId, message: Value) {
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

    /// Morpion has ended with no error, which confirms all the work that it was sent.
    pub fn note_everything_saved(&mut self) {
        for team in self.teams.values_mut() {
            team.saved_edit = team.saved_edit.max(team.sent_edit);
        }
    }

    /// Forgets the work that the teacher has asked to remove.
    pub fn note_teachers_action(&mut self, action: &Value) {
        match action["action"].as_str() {
            Some("erase") => self.teams.clear(),
            Some("remove") => self.teams.retain(|id, _| action["team"] != *id),
            Some("remove_empty") => self.teams.retain(|_, team| team.saved_edit > 0 || team.has_handed_in),
            _ => {}
        }
    }

    /// Whether a team has been told that its work is not stored.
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
