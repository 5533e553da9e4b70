//! What the teacher sees and can do.

use std::path::Path;
use std::time::Duration;

use zip::result::ZipResult;

use super::message::{TeacherAction, TeachersView, TeamSummary, WorkshopMessage};
use super::roster::Roster;
use super::team::Team;
use super::team_actions::Answer;
use super::team_name::tidy_name;
use super::tournament::ClassTournament;
use super::{Workshop, class_export};
use crate::classroom::Refusal;
use crate::classroom::problem::WorkshopProblem;
use crate::classroom::storage::csv_export::numbered;
use crate::classroom::storage::workshop::{TeamId, Work};
use crate::games::players::aseba_script::MAX_SOURCE_BYTES;
use crate::games::players::hand_in::HandIn;
use crate::games::players::rule_cards::CardProgram;

const INVITATION_LIFETIME: Duration = Duration::from_secs(600);
/// The 32 characters of invitation codes. Characters that are easily confused (I, O, 0 and 1) are left out.
const CODE_LETTERS: &[u8; 32] = b"ABCDEFGHJKLMNPQRSTUVWXYZ23456789";
const CODE_LENGTH: usize = 8;
/// The length to which an imported team's name is cut. It leaves room for a number within the limit of 40 characters.
const LONGEST_IMPORTED_NAME: usize = 35;

impl Workshop {
    pub(super) fn teachers_view(&self) -> TeachersView {
        let summary = |(id, team): (&TeamId, &Team)| TeamSummary {
            id: *id,
            name: team.stored.name.clone(),
            is_here: self.visitors.values().any(|visitor| visitor.team == Some(*id)),
            uses_code: team.stored.work.uses_code,
            steps: team.stored.steps,
            has_handed_in: team.stored.hand_in.is_some(),
            hand_in_steps: team.stored.hand_in_steps,
            mark: team.stored.work.mark.clone(),
        };
        TeachersView {
            key: self.key().map(str::to_owned),
            teams: self.roster.teams.iter().map(summary).collect(),
            trouble: self.save_trouble().or_else(|| self.trouble.clone()),
            cannot_save: self.save_trouble().is_some(),
        }
    }

    pub(super) fn handle_for_the_teacher(&mut self, action: TeacherAction, now: Duration) -> Answer {
        let files = self.files.clone();
        match action {
            TeacherAction::Open if self.class.is_none() => self.open().map_err(Refusal::failed)?,
            TeacherAction::Open => {}
            TeacherAction::Erase if self.lock.is_some() => self.erase()?,
            _ if self.class.is_none() => return Err(Refusal::not_now()),
            TeacherAction::Erase => return Err(Refusal::not_now()),
            TeacherAction::TakeHandIns { open } => {
                self.change_class(|class| class.takes_hand_ins = open)
                    .map_err(Refusal::failed)?;
            }
            TeacherAction::Rename { team, name } => {
                let name = self.roster.free_name(&name, Some(team)).map_err(Refusal::failed)?;
                let renamed = self.team(team)?.change(team, &files, |stored| stored.name = name);
                renamed.map_err(Refusal::failed)?;
            }
            TeacherAction::Remove { team } => self.remove(team)?,
            TeacherAction::RemoveEmpty => self.remove_empty_teams()?,
            TeacherAction::Invite { team } => return self.invite(team, now),
            TeacherAction::Read { team } => {
                let text = self.team(team)?.stored.work.to_hand_in().source;
                return Ok(Some(WorkshopMessage::Source { team, text }));
            }
            TeacherAction::Import { name, text } => return self.import(&name, &text),
            TeacherAction::Tournament if self.contest.as_ref().is_some_and(ClassTournament::is_running) => {}
            TeacherAction::Tournament => {
                let seed = u128::from_le_bytes((self.secrets)()) as u64;
                self.contest = Some(ClassTournament::begin(&self.roster, seed, now).map_err(Refusal::failed)?);
            }
            TeacherAction::Games { teams } => {
                let games = self.contest.as_ref().ok_or_else(Refusal::not_now)?.games_between(teams);
                return Ok(Some(WorkshopMessage::Games { games }));
            }
            TeacherAction::SaveResults => {
                return Ok(Some(WorkshopMessage::File {
                    name: "morpion-results.csv".to_owned(),
                    text: class_export::results(&self.roster, self.contest.as_ref()),
                }));
            }
        }
        Ok(None)
    }

    /// A zip archive with every team's code. `None` while this host serves no class.
    pub fn export_class_zip(&self) -> Option<ZipResult<Vec<u8>>> {
        self.class.as_ref()?;
        Some(class_export::export_class_zip(&self.roster, self.contest.as_ref()))
    }

    fn invite(&mut self, team: TeamId, now: Duration) -> Answer {
        let letter = |byte: &u8| char::from(CODE_LETTERS[usize::from(*byte) % CODE_LETTERS.len()]);
        let code: String = (self.secrets)()[..CODE_LENGTH].iter().map(letter).collect();
        self.team(team)?.invitation = Some((code.clone(), now + INVITATION_LIFETIME));
        Ok(Some(WorkshopMessage::Invitation { team, code }))
    }

    fn remove(&mut self, team: TeamId) -> Result<(), Refusal> {
        self.team(team)?;
        self.files.remove_team(team).map_err(Refusal::failed)?;
        self.roster.teams.remove(&team);
        for visitor in self.visitors.values_mut() {
            visitor.team.take_if(|own| *own == team);
        }
        Ok(())
    }

    /// Removes the teams that have no work. A team that is connected is kept, since it may be about to begin.
    fn remove_empty_teams(&mut self) -> Result<(), Refusal> {
        let is_away = |id: &TeamId| self.visitors.values().all(|visitor| visitor.team != Some(*id));
        let teams = self
            .roster
            .teams
            .iter()
            .filter(|(id, team)| team.is_empty() && is_away(id));
        let empty: Vec<TeamId> = teams.map(|(id, _)| *id).collect();
        empty.into_iter().try_for_each(|team| self.remove(team))
    }

    fn erase(&mut self) -> Result<(), Refusal> {
        self.files.erase().map_err(Refusal::failed)?;
        self.class = None;
        self.has_seen_a_class = false;
        self.lock = None;
        self.roster = Roster::default();
        self.contest = None;
        self.trouble = None;
        self.write_trouble = None;
        self.tournament_save_due = None;
        for visitor in self.visitors.values_mut() {
            visitor.team = None;
            visitor.joins = 0;
        }
        Ok(())
    }

    /// Imports a player's file as a new team with a hand-in. An import never replaces a team's work: if a team with a
    /// different hand-in has the name, the new team's name gets a number.
    fn import(&mut self, file_name: &str, text: &str) -> Answer {
        let (mut hand_in, team) = HandIn::from_file(text.trim_start_matches('\u{feff}'));
        if hand_in.source.len() > MAX_SOURCE_BYTES {
            return Err(Refusal::failed(WorkshopProblem::TooLarge));
        }
        let stem = Path::new(file_name).file_stem().unwrap_or_default().to_string_lossy();
        let name = team.and_then(|name| tidy_name(&name).ok()).ok_or(()).or_else(|()| {
            let short: String = stem.chars().take(LONGEST_IMPORTED_NAME).collect();
            tidy_name(&short).map_err(Refusal::failed)
        })?;
        let work = work_of(&mut hand_in);
        let holds_it = |name: &str| {
            let team = self.roster.named(name).and_then(|id| self.roster.teams.get(&id));
            team.map(|team| team.stored.hand_in.as_ref() == Some(&hand_in))
        };
        let name = match holds_it(&name) {
            Some(false) => {
                let short: String = name.chars().take(LONGEST_IMPORTED_NAME).collect();
                numbered(&short, |name| holds_it(name) == Some(false))
            }
            Some(true) | None => name,
        };
        if holds_it(&name).is_none() {
            let files = self.files.clone();
            let id = self.add_team(name.clone(), work, None)?;
            let team = self.team(id)?;
            team.change(id, &files, |stored| stored.hand_in = Some(hand_in))
                .map_err(Refusal::failed)?;
            team.request_first_grading();
        }
        Ok(Some(WorkshopMessage::Imported { name }))
    }
}

/// Builds a team's work from an imported hand-in. The rule cards are kept only if they still generate the file's code,
/// which may have been edited. Otherwise they are also removed from `hand_in`.
fn work_of(hand_in: &mut HandIn) -> Work {
    let cards = hand_in.cards.clone().unwrap_or_default();
    let mut languages = crate::message::Language::all();
    let language = languages.find(|language| CardProgram::new(&cards, *language).source == hand_in.source);
    if language.is_none() {
        hand_in.cards = None;
    }
    Work {
        uses_code: hand_in.cards.is_none(),
        code: hand_in.source.clone(),
        cards: hand_in.cards.clone().unwrap_or_default(),
        mark: hand_in.mark.clone(),
        language: language.unwrap_or_default(),
    }
}
