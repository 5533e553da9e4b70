//! What a team can do.

use std::time::Duration;

use super::message::{RecognizedTeam, TeamAction, VisitorId, WorkshopMessage};
use super::team::Team;
use super::{Workshop, class_export};
use crate::classroom::Refusal;
use crate::classroom::problem::WorkshopProblem;
use crate::classroom::storage::workshop::{StoredTeam, TeamId, Work};
use crate::classroom::studio::MAX_PROGRAM_BYTES;
use crate::games::players::aseba_script::MAX_SOURCE_BYTES;
use crate::games::players::grade::GradedPosition;
use crate::games::players::hand_in::HandIn;

/// The most teams that one connection may create. A shared tablet may need more than one, but without a limit a
/// prankster could fill the class.
const MAX_JOINS: u32 = 3;
const MAX_CARDS: usize = 9;
/// The most tokens that a device may ask about at once.
const MAX_TOKENS: usize = 100;
/// The limits on all of a team's hand-ins together. They keep a team's file and a saved class small.
const MAX_HAND_INS: usize = 100;
const MAX_HAND_IN_BYTES: usize = 512 * 1024;

pub type Answer = Result<Option<WorkshopMessage<'static>>, Refusal>;

impl Workshop {
    pub(super) fn handle_for_a_team(&mut self, visitor: VisitorId, action: TeamAction, now: Duration) -> Answer {
        let id = match action {
            TeamAction::Join { name } => self.join(visitor, &name)?,
            TeamAction::Enter { token } => match self.roster.with_token(&token) {
                Some(id) => id,
                None => return Ok(Some(WorkshopMessage::UnknownToken)),
            },
            TeamAction::Redeem { code } => self.redeem(&code, now)?,
            TeamAction::Recognize { tokens } => return self.recognize(tokens),
            TeamAction::Exit => {
                self.admit(visitor, None);
                return Ok(None);
            }
            action => return self.handle_own_work(visitor, action),
        };
        self.admit(visitor, Some(id));
        let team = self.team(id)?;
        team.request_first_grading();
        Ok(Some(team.work_message(true, None)))
    }

    pub(super) fn team(&mut self, id: TeamId) -> Result<&mut Team, Refusal> {
        self.roster.teams.get_mut(&id).ok_or_else(Refusal::not_now)
    }

    /// Creates a team with its own secret token. The team is stored before any visitor is told of it.
    pub(super) fn add_team(&mut self, name: String, work: Work, device: Option<String>) -> Result<TeamId, Refusal> {
        let id = self.roster.next_id(device.as_deref()).map_err(Refusal::failed)?;
        let stored = StoredTeam {
            name,
            token: hex::encode((self.secrets)()),
            work,
            ..StoredTeam::default()
        };
        self.note_write(self.class_files()?.save_team(id, &stored))?;
        let mut team = Team::new(stored);
        team.made_by = device;
        self.roster.teams.insert(id, team);
        Ok(id)
    }

    fn admit(&mut self, visitor: VisitorId, team: Option<TeamId>) {
        let edit = team
            .and_then(|id| self.roster.teams.get(&id))
            .map_or(0, |team| team.edit);
        if let Some(visitor) = self.visitors.get_mut(&visitor) {
            visitor.enter(team, edit);
        }
        self.close_unwatched_tables();
    }

    fn recognize(&self, tokens: Vec<String>) -> Answer {
        if tokens.len() > MAX_TOKENS {
            return Err(Refusal::bad_message(format_args!("send at most {MAX_TOKENS} tokens")));
        }
        let with_name = |token: String| {
            let name = self.roster.teams[&self.roster.with_token(&token)?].stored.name.clone();
            Some(RecognizedTeam { token, name })
        };
        let teams = tokens.into_iter().filter_map(with_name).collect();
        Ok(Some(WorkshopMessage::Recognized { teams }))
    }

    fn join(&mut self, visitor: VisitorId, typed: &str) -> Result<TeamId, Refusal> {
        let known = &self.visitors[&visitor];
        if known.team.is_some() {
            return Err(Refusal::not_now());
        }
        if !self.takes_hand_ins() || (known.joins >= MAX_JOINS && !known.is_teacher) {
            return Err(Refusal::failed(WorkshopProblem::NotOpen));
        }
        let name = self.roster.free_name(typed, None).map_err(Refusal::failed)?;
        let id = self.add_team(name, Work::default(), Some(known.device.clone()))?;
        self.visitors.entry(visitor).and_modify(|visitor| visitor.joins += 1);
        Ok(id)
    }

    fn redeem(&mut self, typed: &str, now: Duration) -> Result<TeamId, Refusal> {
        let code: String = typed
            .to_uppercase()
            .chars()
            .filter(char::is_ascii_alphanumeric)
            .collect();
        let is_invited = |team: &Team| {
            team.invitation
                .as_ref()
                .is_some_and(|(own, until)| *own == code && now < *until)
        };
        let id = self
            .roster
            .find(is_invited)
            .ok_or_else(|| Refusal::failed(WorkshopProblem::WrongCode))?;
        self.team(id)?.invitation = None;
        Ok(id)
    }

    fn handle_own_work(&mut self, visitor: VisitorId, action: TeamAction) -> Answer {
        let id = self.visitors[&visitor].team.ok_or_else(Refusal::not_allowed)?;
        let team = self.team(id)?;
        match action {
            TeamAction::Save { work, edit, after } => self.save_work(visitor, id, work, edit, after)?,
            TeamAction::Ask { moves } => {
                let position = GradedPosition::of(&moves).filter(|position| position.board.finish().is_none());
                let position =
                    position.ok_or_else(|| Refusal::bad_message("those moves lead to no unfinished game"))?;
                team.question = Some((visitor, position));
            }
            TeamAction::PracticeBegin { player_begins } => team.wanted_table = Some(player_begins),
            TeamAction::PracticePlay { xy } => team.practice.as_mut().ok_or_else(Refusal::not_now)?.play(xy)?,
            TeamAction::PracticeEnd => {
                team.wanted_table = None;
                team.practice = None;
            }
            TeamAction::HandIn => self.hand_in(id)?,
            TeamAction::OpenHandIn { number } => {
                let hand_in = team.stored.hand_ins.get(number.wrapping_sub(1));
                let work = Work::of_player(&hand_in.ok_or_else(Refusal::not_now)?.player);
                return Ok(Some(WorkshopMessage::Opened { work }));
            }
            TeamAction::OpenFile { text } => {
                let work = Work::of_player(&read_player_file(&text)?.0);
                return Ok(Some(WorkshopMessage::Opened { work }));
            }
            TeamAction::Studio(action) => return team.studio.handle(action, &team.stored.work),
            TeamAction::SaveFile => {
                let StoredTeam { name, work, .. } = &team.stored;
                return Ok(Some(WorkshopMessage::File {
                    name: format!("{}.aseba", class_export::file_stem(name)),
                    text: work.to_hand_in().to_file(name),
                }));
            }
            TeamAction::Join { .. }
            | TeamAction::Enter { .. }
            | TeamAction::Redeem { .. }
            | TeamAction::Recognize { .. }
            | TeamAction::Exit
            | TeamAction::Ping => {}
        }
        Ok(None)
    }

    fn save_work(
        &mut self,
        author: VisitorId,
        id: TeamId,
        work: Work,
        edit: u64,
        after: Option<u64>,
    ) -> Result<(), Refusal> {
        if work.code.len() > MAX_SOURCE_BYTES || work.cards.len() > MAX_CARDS {
            return Err(Refusal::failed(WorkshopProblem::TooLarge));
        }
        if work.master.len().max(work.drawer.len()) > MAX_PROGRAM_BYTES {
            return Err(Refusal::failed(WorkshopProblem::RobotProgramTooLarge));
        }
        if after.is_some_and(|included| included != self.visitors[&author].foreign_edit) {
            // The other device's work is already on its way to the author, who merges it and saves again.
            return Ok(());
        }
        self.team(id)?.change_work(work, edit);
        for (other, visitor) in self.visitors.iter_mut().filter(|(_, visitor)| visitor.team == Some(id)) {
            visitor.has_stale_work = *other != author;
            if *other == author {
                visitor.accepted_edit = Some(edit);
            } else {
                visitor.foreign_edit = edit;
            }
        }
        Ok(())
    }

    fn hand_in(&mut self, id: TeamId) -> Result<(), Refusal> {
        if !self.takes_hand_ins() {
            return Err(Refusal::failed(WorkshopProblem::HandInClosed));
        }
        let files = self.class_files()?;
        let last = self.roster.hand_ins().filter_map(|hand_in| hand_in.sequence).max();
        let sequence = last.unwrap_or(0).checked_add(1);
        let team = self.team(id)?;
        if !team.player().compiles() {
            return Err(Refusal::failed(WorkshopProblem::DoesNotCompile));
        }
        let player = team.stored.work.to_hand_in();
        let earlier = &team.stored.hand_ins;
        let bytes = player.source.len() + earlier.iter().map(|given| given.player.source.len()).sum::<usize>();
        if !team.was_handed_in() && (earlier.len() >= MAX_HAND_INS || bytes > MAX_HAND_IN_BYTES) {
            return Err(Refusal::failed(WorkshopProblem::TooManyHandIns));
        }
        let handed_in = team.change(id, &files, |stored| stored.hand_in(player, sequence));
        self.note_write(handed_in)
    }
}

/// Parses a player's saved file. Also returns the team's name, if the file has one.
pub(super) fn read_player_file(text: &str) -> Result<(HandIn, Option<String>), Refusal> {
    let (player, team) = HandIn::from_file(text.trim_start_matches('\u{feff}'));
    if player.source.len() > MAX_SOURCE_BYTES {
        return Err(Refusal::failed(WorkshopProblem::TooLarge));
    }
    Ok((player, team))
}
