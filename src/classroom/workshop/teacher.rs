//! What the teacher sees and can do.

use std::path::Path;
use std::time::Duration;

use zip::result::ZipResult;

use super::message::{Invitation, TeacherAction, TeachersView, TeamSummary, WorkshopMessage};
use super::team::Team;
use super::team_actions::{Answer, read_player_file};
use super::team_name::{numbered_name, tidy_name};
use super::tournament::ClassTournament;
use super::{Workshop, class_export};
use crate::classroom::Refusal;
use crate::classroom::problem::WorkshopProblem;
use crate::classroom::storage::workshop::{TeamId, Work};

const INVITATION_LIFETIME: Duration = Duration::from_secs(600);
/// The 32 characters of invitation codes. Characters that are easily confused (I, O, 0 and 1) are left out.
const CODE_LETTERS: &[u8; 32] = b"ABCDEFGHJKLMNPQRSTUVWXYZ23456789";
const CODE_LENGTH: usize = 8;

impl Workshop {
    pub(super) fn teachers_view(&self) -> TeachersView {
        let summary = |(id, team): (&TeamId, &Team)| TeamSummary {
            id: *id,
            name: team.stored.name.clone(),
            is_here: self.visitors.values().any(|visitor| visitor.team == Some(*id)),
            uses_code: team.stored.work.uses_code,
            steps: team.stored.steps,
            has_handed_in: team.stored.counting_hand_in().is_some(),
            hand_in_steps: team.stored.counting_hand_in().and_then(|hand_in| hand_in.steps),
            hand_ins: team.stored.hand_ins.len(),
            counting: team.stored.counting_hand_in().map(|_| team.stored.counting + 1),
            has_robot_programs: team.stored.work.has_robot_programs(),
            studio_steps: team.stored.studio_steps.len(),
            mark: team.stored.work.mark.clone(),
        };
        let classes = self.class_list.iter().flat_map(|list| &list.classes);
        TeachersView {
            classes: classes.map(|class| class.name.clone()).collect(),
            tournaments: self.tournament_numbers.clone(),
            key: self.key().map(str::to_owned),
            teams: self.roster.teams.iter().map(summary).collect(),
            trouble: self.save_trouble().or_else(|| self.trouble.clone()),
            cannot_save: self.save_trouble().is_some(),
        }
    }

    pub(super) fn handle_for_the_teacher(&mut self, action: TeacherAction, now: Duration) -> Answer {
        match action {
            TeacherAction::Open => self.open()?,
            TeacherAction::NewClass { name } => self.new_class(&name)?,
            TeacherAction::SwitchClass { name } => self.switch_class(&name)?,
            _ if self.current_class().is_none() => return Err(Refusal::not_now()),
            TeacherAction::RenameClass { name } => self.rename_class(&name)?,
            TeacherAction::SaveClass => return self.save_class(),
            TeacherAction::Erase => self.erase_class()?,
            TeacherAction::TakeHandIns { open } => self.change_current_class(|class| class.takes_hand_ins = open)?,
            TeacherAction::Rename { team, name } => {
                let name = self.roster.free_name(&name, Some(team)).map_err(Refusal::failed)?;
                let files = self.class_files()?;
                let renamed = self.team(team)?.change(team, &files, |stored| stored.name = name);
                renamed.map_err(Refusal::failed)?;
            }
            TeacherAction::Remove { team } => self.remove(team)?,
            TeacherAction::RemoveEmpty => self.remove_empty_teams()?,
            TeacherAction::Invite { team } => {
                let code = self.invite(team, now)?.code;
                return Ok(Some(WorkshopMessage::Invitation { team, code }));
            }
            TeacherAction::InviteAll => {
                let teams: Vec<TeamId> = self.roster.teams.keys().copied().collect();
                let invitations = teams.into_iter().map(|team| self.invite(team, now));
                let invitations = invitations.collect::<Result<_, _>>()?;
                return Ok(Some(WorkshopMessage::Invitations { invitations }));
            }
            TeacherAction::Read { team, hand_in, robot } => {
                let stored = &self.team(team)?.stored;
                let text = match hand_in.map(|number| stored.hand_ins.get(number.wrapping_sub(1))) {
                    Some(given) => given.ok_or_else(Refusal::not_now)?.player.source.clone(),
                    None => match robot {
                        Some(robot) => stored.work.robot_program(robot).source().to_owned(),
                        None => stored.work.to_hand_in().source,
                    },
                };
                return Ok(Some(WorkshopMessage::Source {
                    team,
                    hand_in,
                    robot,
                    text,
                }));
            }
            TeacherAction::Import { name, text } => return self.import(&name, &text),
            TeacherAction::Tournament if self.contest.as_ref().is_some_and(ClassTournament::is_running) => {}
            TeacherAction::Tournament => self.begin_tournament()?,
            TeacherAction::ShowTournament { number } => {
                self.save_before_leaving_the_tournament()?;
                let stored = self.class_files()?.tournament(number).map_err(Refusal::failed)?;
                self.contest = Some(ClassTournament::restore(number, stored).ok_or_else(Refusal::not_now)?);
            }
            TeacherAction::DrawLots => {
                let random = self.random_number();
                let contest = self.contest.as_mut().ok_or_else(Refusal::not_now)?;
                if !contest.draw_lots(&self.roster, random) {
                    return Err(Refusal::not_now());
                }
                self.tournament_save_due = Some(now);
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
        self.current_class()?;
        Some(class_export::export_class_zip(&self.roster, self.contest.as_ref()))
    }

    fn begin_tournament(&mut self) -> Result<(), Refusal> {
        self.save_before_leaving_the_tournament()?;
        let number = self.tournament_numbers.last().map_or(1, |last| last.saturating_add(1));
        let contest = ClassTournament::begin(number, &self.roster, self.random_number());
        self.contest = Some(contest.map_err(Refusal::failed)?);
        self.tournament_numbers.push(number);
        Ok(())
    }

    /// Fails if the tournament that is shown is still running or cannot be stored, since it would then be lost.
    pub(super) fn save_before_leaving_the_tournament(&mut self) -> Result<(), Refusal> {
        if self.contest.as_ref().is_some_and(ClassTournament::is_running) {
            return Err(Refusal::failed(WorkshopProblem::TournamentRunning));
        }
        self.note_write(self.save_everything())?;
        self.tournament_save_due = None;
        Ok(())
    }

    fn random_number(&self) -> u64 {
        u128::from_le_bytes((self.secrets)()) as u64
    }

    fn invite(&mut self, team: TeamId, now: Duration) -> Result<Invitation, Refusal> {
        let letter = |byte: &u8| char::from(CODE_LETTERS[usize::from(*byte) % CODE_LETTERS.len()]);
        let code: String = (self.secrets)()[..CODE_LENGTH].iter().map(letter).collect();
        self.team(team)?.invitation = Some((code.clone(), now + INVITATION_LIFETIME));
        Ok(Invitation { team, code })
    }

    fn remove(&mut self, team: TeamId) -> Result<(), Refusal> {
        self.team(team)?;
        self.class_files()?.remove_team(team).map_err(Refusal::failed)?;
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

    /// Imports a player's file as a new team with a hand-in. An import never replaces a team's work: if a team with a
    /// different hand-in has the name, the new team's name gets a number.
    fn import(&mut self, file_name: &str, text: &str) -> Answer {
        let (player, team) = read_player_file(text)?;
        let stem = Path::new(file_name).file_stem().unwrap_or_default().to_string_lossy();
        let wanted = team.filter(|name| tidy_name(name).is_ok()).unwrap_or(stem.into());
        let has_other_players = |name: &str| {
            let team = self.roster.named(name).map(|id| &self.roster.teams[&id].stored);
            team.is_some_and(|team| {
                let counting = team.counting_hand_in();
                !counting.is_some_and(|given| given.player.is_same_as(&player))
            })
        };
        let name = numbered_name(&wanted, has_other_players).map_err(Refusal::failed)?;
        if let Some(team) = self.roster.named(&name) {
            return Ok(Some(WorkshopMessage::Imported { team, name }));
        }
        let files = self.class_files()?;
        let id = self.add_team(name.clone(), Work::of_player(&player), None)?;
        let team = self.team(id)?;
        team.change(id, &files, |stored| stored.hand_in(player, None))
            .map_err(Refusal::failed)?;
        team.request_first_grading();
        Ok(Some(WorkshopMessage::Imported { team: id, name }))
    }
}
