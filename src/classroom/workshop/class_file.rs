//! Saving a whole class as one file, and loading such a file as a class.

use std::collections::HashMap;
use std::io::{Cursor, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};
use zip::ZipArchive;

use super::message::{VisitorId, WorkshopMessage, to_json};
use super::roster::MAX_TEAMS_WITH_LATECOMERS;
use super::team_actions::{Answer, read_player_file};
use super::team_name::{numbered_name, visible_form};
use super::{SecretGenerator, Workshop, class_export};
use crate::classroom::Refusal;
use crate::classroom::storage::workshop::{FORMAT, StoredTeam, WholeClass, Work};
use crate::classroom::storage::{StorageError, json_file};
use crate::classroom::studio::MAX_PROGRAM_BYTES;
use crate::games::players::aseba_script::{MAX_FILE_BYTES, MAX_SOURCE_BYTES};
use crate::message::{Text, decode, text};
use crate::robots::table::Role;

pub const MAX_CLASS_MEBIBYTES: u64 = 64;

#[derive(Serialize, Deserialize)]
struct SavedClass {
    /// The class's name. This field's name also marks the file as a saved class.
    morpion_class: String,
    takes_hand_ins: bool,
    contents: WholeClass,
}

/// Whether a file that the teacher loads is a saved class, or the archive of a class's code.
pub fn is_class_file(bytes: &[u8]) -> bool {
    match ZipArchive::new(Cursor::new(bytes)) {
        Ok(archive) => archive.index_for_name(class_export::RESULTS_FILE).is_some(),
        Err(_) => decode(bytes).contains("\"morpion_class\":"),
    }
}

impl Workshop {
    pub(super) fn save_class(&self) -> Answer {
        let class = self.current_class().ok_or_else(Refusal::not_now)?;
        let files = self.class_files()?;
        // The teams and the shown tournament come from memory, so that a class can still be saved when the disk is full.
        let tournament = |number: &u32| match self.contest.as_ref().filter(|shown| shown.number == *number) {
            Some(shown) => (!shown.is_running()).then(|| Ok(shown.stored().clone())),
            None => Some(files.tournament(*number)),
        };
        let tournaments = self.tournament_numbers.iter().filter_map(tournament);
        let teams = self.roster.teams.iter().map(|(id, team)| (*id, team.stored.clone()));
        let saved = SavedClass {
            morpion_class: class.name.clone(),
            takes_hand_ins: class.takes_hand_ins,
            contents: WholeClass {
                teams: teams.collect(),
                tournaments: tournaments.collect::<Result<_, _>>().map_err(Refusal::failed)?,
            },
        };
        let name = format!("morpion-class-{}.json", class_export::file_stem(&class.name));
        let text = json_file::to_text(FORMAT, &saved);
        check_size(Path::new(&name), text.as_bytes()).map_err(Refusal::failed)?;
        Ok(Some(WorkshopMessage::File { name, text }))
    }

    /// Loads a file for which [`is_class_file`] holds, and makes its class the current one. Returns the answer or the
    /// refusal as JSON. `teacher` is the visitor who loads the file, if the file came through a visitor's connection.
    pub fn load_class(&mut self, file_name: &str, bytes: &[u8], teacher: Option<VisitorId>) -> String {
        self.has_news = true;
        match self.as_the_teacher(teacher, |workshop| {
            workshop.add_saved_class(Path::new(file_name), bytes)
        }) {
            Ok(answer) => to_json(&answer),
            Err(refusal) => to_json(&refusal),
        }
    }

    /// Adds the class in a file. No class is ever replaced: if another class has the name, the new one gets a number.
    fn add_saved_class(&mut self, path: &Path, bytes: &[u8]) -> Answer {
        let saved = parse(path, bytes, self.secrets).map_err(Refusal::failed)?;
        self.take_over_the_folder().map_err(Refusal::failed)?;
        self.save_before_leaving_the_tournament()?;
        let is_another_class = |name: &str| {
            let stored = self
                .class_named(name)
                .map(|class| self.files.class(class.id).read_whole());
            stored.is_some_and(|stored| stored.ok().as_ref() != Some(&saved.contents))
        };
        let name = numbered_name(&saved.morpion_class, is_another_class).map_err(Refusal::failed)?;
        match self.class_named(&name) {
            Some(_) => self.switch_class(&name)?,
            None => self.add_class(name.clone(), saved.takes_hand_ins, &saved.contents)?,
        }
        let key = self.key().unwrap_or_default().to_owned();
        Ok(Some(WorkshopMessage::ClassLoaded { name, key }))
    }
}

fn check_size(path: &Path, bytes: &[u8]) -> Result<(), StorageError> {
    if bytes.len() as u64 > MAX_CLASS_MEBIBYTES << 20 {
        return Err(StorageError::too_large(path, MAX_CLASS_MEBIBYTES));
    }
    Ok(())
}

fn parse(path: &Path, bytes: &[u8], secrets: SecretGenerator) -> Result<SavedClass, StorageError> {
    check_size(path, bytes)?;
    let unreadable = |cause: Text| StorageError::Unreadable {
        path: path.to_owned(),
        cause,
    };
    let saved = match ZipArchive::new(Cursor::new(bytes)) {
        Ok(archive) => SavedClass {
            morpion_class: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            takes_hand_ins: true,
            contents: class_of_archive(archive, secrets).map_err(unreadable)?,
        },
        Err(_) if str::from_utf8(bytes).is_err() && decode(bytes).contains(char::REPLACEMENT_CHARACTER) => {
            return Err(unreadable(text!("compiler.wrong_encoding")));
        }
        Err(_) => json_file::parse(&decode(bytes), path, FORMAT)?,
    };
    let teams = &saved.contents.teams;
    let is_plausible = |team: &StoredTeam| !team.token.is_empty() && team.work.code.len() <= MAX_SOURCE_BYTES;
    if teams.len() > MAX_TEAMS_WITH_LATECOMERS || !teams.values().all(is_plausible) {
        return Err(unreadable(text!("workshop.impossible_class")));
    }
    Ok(saved)
}

/// Rebuilds a class from the archive of its code. The archive has each team's last hand-in, its draft and its programs
/// for the robots, but no tokens and no tournaments.
fn class_of_archive(mut archive: ZipArchive<Cursor<&[u8]>>, secrets: SecretGenerator) -> Result<WholeClass, Text> {
    let mut teams: Vec<StoredTeam> = Vec::new();
    let (mut team_of_stem, mut robot_programs) = (HashMap::new(), HashMap::new());
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(Text::verbatim)?;
        let path = entry.name().map_err(Text::verbatim)?.to_string();
        let Some(stem) = path.strip_suffix(".aseba") else {
            continue;
        };
        let mut bytes = Vec::new();
        let read = entry.take(2 * MAX_FILE_BYTES as u64).read_to_end(&mut bytes);
        read.map_err(Text::verbatim)?;
        if let Some(team_and_robot) = stem.strip_prefix(class_export::ROBOTS_FOLDER) {
            if bytes.len() > MAX_PROGRAM_BYTES || robot_programs.len() > 2 * MAX_TEAMS_WITH_LATECOMERS {
                return Err(text!("workshop.impossible_class"));
            }
            robot_programs.insert(team_and_robot.to_owned(), decode(&bytes));
            continue;
        }
        let (player, name) = read_player_file(&decode(&bytes)).map_err(|refusal| refusal.text)?;
        let name = numbered_name(&name.unwrap_or_else(|| stem.to_owned()), |_| false);
        let name = name.map_err(|problem| Refusal::failed(problem).text)?;
        let known = teams
            .iter()
            .position(|team| visible_form(&team.name) == visible_form(&name));
        if known.is_none() {
            teams.push(StoredTeam {
                name,
                token: hex::encode(secrets()),
                work: Work::of_player(&player),
                ..StoredTeam::default()
            });
        }
        let place = known.unwrap_or(teams.len() - 1);
        team_of_stem.insert(stem.trim_start_matches(class_export::DRAFTS_FOLDER).to_owned(), place);
        let team = &mut teams[place];
        if path.starts_with(class_export::DRAFTS_FOLDER) {
            team.work = Work::of_player(&player);
        } else {
            team.hand_in(player, None);
        }
        if teams.len() > MAX_TEAMS_WITH_LATECOMERS {
            break;
        }
    }
    for (stem, place) in team_of_stem {
        let work = &mut teams[place].work;
        [work.master, work.drawer] =
            Role::BOTH.map(|role| robot_programs.remove(&format!("{stem}/{role}")).unwrap_or_default());
    }
    Ok(WholeClass {
        teams: (1..).zip(teams).collect(),
        tournaments: Vec::new(),
    })
}
