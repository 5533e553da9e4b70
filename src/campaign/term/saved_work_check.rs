//! Checks the rules for saved work: nothing that was confirmed as saved is lost or replaced, and the teacher is told
//! when saving fails. A tablet only ever gets the work of its own team in the current class.

use std::collections::BTreeMap;

use serde_json::Value;

use super::host::TEACHER;
use crate::campaign::invariant_checker::UmpireFinding;
use crate::classroom::storage::DataFolder;
use crate::classroom::storage::workshop::{ClassId, TeamId, WorkshopFiles};
use crate::classroom::workshop::VisitorId;
use crate::robots::estimation::Calibration;

#[derive(Default)]
pub struct SavedWorkCheck {
    /// Each tablet's login token for each class, which the tablet keeps from one lesson to the next.
    pub tokens: BTreeMap<(VisitorId, ClassId), String>,
    /// The class in which each token was first sent.
    classes_of_tokens: BTreeMap<String, ClassId>,
    /// The latest `class` message that the workshop sent to the teacher.
    pub class: Value,
    /// For each tablet, the latest state of its team that the workshop sent to it.
    team_views: BTreeMap<VisitorId, Value>,
    teams: BTreeMap<(ClassId, TeamId), ConfirmedTeam>,
    calibrations: BTreeMap<String, Calibration>,
}

/// How much of a team's work the workshop has confirmed as saved. Edits have increasing numbers, and each saved program
/// begins with a comment that holds its edit number, so a stored file can be compared with this record.
#[derive(Default)]
struct ConfirmedTeam {
    saved_edit: u64,
    /// The number of the last edit that was sent to the current host, whether or not the host has stored it.
    sent_edit: u64,
    hand_ins: usize,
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
    /// Takes in a message that the workshop has sent while `class` was the current class.
    pub fn observe_message(&mut self, visitor: VisitorId, message: Value, class: Option<ClassId>) -> UmpireFinding {
        if let Some(token) = message["token"].as_str() {
            let class = class.ok_or("class: a tablet has entered a team while no class is current")?;
            if *self.classes_of_tokens.entry(token.to_owned()).or_insert(class) != class {
                return Err(format!("class: tablet {visitor} has entered a team of another class"));
            }
            self.tokens.insert((visitor, class), token.to_owned());
        } else if message["type"] == "class" && visitor == TEACHER {
            self.class = message;
        } else if message["type"] == "team" {
            let view = message["team"].clone();
            if let Some(key) = class.zip(view["id"].as_u64().map(|id| id as TeamId)) {
                let team = self.teams.entry(key).or_default();
                team.saved_edit = team.saved_edit.max(view["saved"].as_u64().unwrap_or_default());
                team.hand_ins = team.hand_ins.max(view["hand_ins"].as_array().map_or(0, Vec::len));
            }
            self.team_views.insert(visitor, view);
        }
        Ok(())
    }

    pub fn note_restart(&mut self) {
        self.class = Value::Null;
        self.team_views.clear();
        for team in self.teams.values_mut() {
            team.sent_edit = team.saved_edit;
        }
    }

    pub fn note_save(&mut self, tablet: VisitorId, edit: u64, class: Option<ClassId>) {
        let team = self.team_views.get(&tablet).and_then(|view| view["id"].as_u64());
        if let Some((class, id)) = class.zip(team) {
            self.teams.entry((class, id as TeamId)).or_default().sent_edit = edit;
        }
    }

    /// Records that Morpion has exited without an error, which confirms that every edit sent to it is saved.
    pub fn note_everything_saved(&mut self) {
        for team in self.teams.values_mut() {
            team.saved_edit = team.saved_edit.max(team.sent_edit);
        }
    }

    /// Stops tracking the teams that this action of the teacher removes from `class`, since their work is deleted on
    /// purpose.
    pub fn note_teachers_action(&mut self, action: &Value, class: Option<ClassId>) {
        self.teams.retain(|(own_class, id), team| {
            let is_removed = match action["action"].as_str() {
                Some("erase") => true,
                Some("remove") => action["team"] == *id,
                Some("remove_empty") => team.saved_edit == 0 && team.hand_ins == 0,
                _ => false,
            };
            !is_removed || Some(*own_class) != class
        });
    }

    /// Whether any team has been told that its work could not be saved.
    pub fn has_unsaved_work(&self) -> bool {
        self.team_views.values().any(|view| view["trouble"].is_object())
    }

    pub fn check(&mut self, folder: &DataFolder) -> UmpireFinding {
        if self.has_unsaved_work() && self.class["teacher"]["trouble"].is_null() {
            return Err("untold: a team's work cannot be stored, and the teacher is not told".to_owned());
        }
        let files = WorkshopFiles::new(folder);
        for ((class, id), confirmed) in &self.teams {
            let is_whole = files.class(*class).team(*id).is_ok_and(|stored| {
                edit_number(&stored.work.code) >= confirmed.saved_edit && stored.hand_ins.len() >= confirmed.hand_ins
            });
            if !is_whole {
                return Err(format!(
                    "lost: team {id} of class {class} was told that its work is saved"
                ));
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
