//! The workshop: teams write players, and the teacher holds their tournament. `docs/workshop.md` has its messages.
//!
//! It is a state machine beside the classroom, so that a driver can give it a thread of its own, and thirty teams never
//! make the real table wait. The two meet only in the data folder.
//!
//! 1. Tell it who comes and goes, and give it their messages with [`Workshop::handle`].
//! 2. Call [`Workshop::step`], which does one short piece of work.
//! 3. Send what [`Workshop::poll_message`] gives. Each message is made for one visitor.

mod class_export;
mod grading;
mod message;
mod practice;
mod roster;
mod teacher;
mod team;
mod team_actions;
mod team_name;
mod tournament;
mod visitor;

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

pub use message::VisitorId;
pub use message::WorkshopMessage;
use message::{ClassView, WorkshopAction};
use roster::Roster;
use serde::Serialize;
use tournament::ClassTournament;
use visitor::Visitor;

use super::Refusal;
use super::problem::{PageWords, Problem};
use super::storage::workshop::{StoredClass, WorkshopFiles};
use super::storage::{DataFolder, Lock, StorageError};

/// JSON may spend two bytes on each of the longest program's.
pub const MAX_MESSAGE_BYTES: usize = 160 * 1024;
/// Between two looks at what has changed, while there is work.
const FRAME: Duration = Duration::from_millis(50);
const REST: Duration = Duration::from_secs(1);
/// While teams wait, a tournament gets one step in so many. A game of slow players takes longer than a team's step.
const STEPS_PER_GAME: u32 = 20;

/// Gives bytes that nobody can guess.
pub type Secrets = fn() -> [u8; 16];

pub struct Workshop {
    files: WorkshopFiles,
    secrets: Secrets,
    /// `None` until the teacher opens the workshop.
    class: Option<StoredClass>,
    lock: Option<Lock>,
    room: Option<String>,
    roster: Roster,
    contest: Option<ClassTournament>,
    /// What could not be read.
    trouble: Option<PageWords>,
    /// Why the last write failed, apart from the teams' own saves, which each team retries.
    write_trouble: Option<PageWords>,
    /// When to write the finished tournament, if its file is behind.
    tournament_save_due: Option<Duration>,
    /// Whether the folder had a class at the last look, while this host serves none.
    has_seen_a_class: bool,
    visitors: BTreeMap<VisitorId, Visitor>,
    outbox: VecDeque<(VisitorId, String)>,
    has_news: bool,
    next_frame: Duration,
    steps: u32,
}

impl Workshop {
    pub fn new(folder: DataFolder, secrets: Secrets) -> Self {
        let mut workshop = Self {
            files: WorkshopFiles(folder),
            secrets,
            class: None,
            lock: None,
            room: None,
            roster: Roster::default(),
            contest: None,
            trouble: None,
            write_trouble: None,
            tournament_save_due: None,
            has_seen_a_class: false,
            visitors: BTreeMap::new(),
            outbox: VecDeque::new(),
            has_news: false,
            next_frame: Duration::ZERO,
            steps: 0,
        };
        if workshop.files.has_class()
            && let Err(error) = workshop.open()
        {
            workshop.note_trouble(error);
        }
        workshop
    }

    /// The teacher's secret, while there is a class.
    pub fn key(&self) -> Option<&str> {
        self.class.as_ref().map(|class| class.key.as_str())
    }

    /// Where teams that are still at work had the page open, before this host.
    pub fn earlier_room(&self) -> Option<String> {
        self.class.as_ref().filter(|class| class.takes_hand_ins)?.room.clone()
    }

    pub fn set_room(&mut self, address: String) {
        self.room = Some(address);
        let written = self.change_class(|_| {});
        // Nobody has asked for this write, so there is nobody to refuse.
        let _ = self.note_write(written);
    }

    /// Why work cannot be written, for as long as that is so.
    pub fn save_trouble(&self) -> Option<PageWords> {
        let of_a_team = self.roster.teams.values().find_map(|team| team.trouble.as_ref());
        of_a_team.or(self.write_trouble.as_ref()).cloned()
    }

    /// Writes every file that is behind, before Morpion ends. It tries them all, and returns the first failure.
    pub fn save_everything(&self) -> Result<(), StorageError> {
        let teams = self
            .roster
            .teams
            .iter()
            .map(|(id, team)| team.save_at_once(*id, &self.files));
        let unsaved_contest = self
            .contest
            .iter()
            .filter(|contest| self.tournament_save_due.is_some() && !contest.is_running());
        let tournament = unsaved_contest.map(|contest| self.files.save_tournament(contest.stored()));
        teams.chain(tournament).fold(Ok(()), Result::and)
    }

    /// While a visitor has unread messages it gets no news, and afterwards it gets only the latest.
    pub fn set_backlogged(&mut self, id: VisitorId, is_backlogged: bool) {
        if let Some(visitor) = self.visitors.get_mut(&id) {
            visitor.is_backlogged = is_backlogged;
        }
    }

    /// `device` is the network address that the visitor comes from.
    pub fn arrive(&mut self, id: VisitorId, is_teacher: bool, device: String) {
        self.notice_another_hosts_class();
        self.visitors.insert(id, Visitor::new(is_teacher, device));
        self.send(id, &WorkshopMessage::Welcome);
        self.has_news = true;
    }

    pub fn depart(&mut self, id: VisitorId) {
        self.visitors.remove(&id);
        self.close_unwatched_tables();
        self.has_news = true;
    }

    pub fn handle(&mut self, id: VisitorId, typed: &str, now: Duration) {
        self.notice_another_hosts_class();
        let Some(visitor) = self.visitors.get(&id) else { return };
        let answer = match WorkshopAction::parse(typed) {
            Ok(WorkshopAction::Team(action)) => self.handle_for_a_team(id, action, now),
            Ok(WorkshopAction::Teacher(action)) if visitor.is_teacher => {
                let had_class = self.class.is_some();
                let answer = self.handle_for_the_teacher(action, now);
                if !had_class && self.class.is_some() && !self.has_seen_a_class {
                    self.dismiss_teachers_except(Some(id));
                }
                answer
            }
            Ok(WorkshopAction::Teacher(_)) => Err(Refusal::not_allowed()),
            Err(error) => Err(Refusal::bad_message(error)),
        };
        match answer {
            Ok(None) => {}
            Ok(Some(message)) => self.send(id, &message),
            Err(refusal) => self.send(id, &refusal),
        }
        self.has_news = true;
    }

    /// Returns how long the driver may wait for a message before the next step.
    pub fn step(&mut self, now: Duration) -> Duration {
        self.steps = self.steps.wrapping_add(1);
        let has_served_a_team = self.work_for_one_team(now);
        let is_contests_turn = !has_served_a_team || self.steps.is_multiple_of(STEPS_PER_GAME);
        let has_worked = (is_contests_turn && self.step_contest(now)) || has_served_a_team;
        let has_moving_parts =
            self.roster.step_tables(now) || self.contest.as_ref().is_some_and(ClassTournament::is_running);
        self.has_news |= has_worked || has_moving_parts;
        if self.has_news && now >= self.next_frame {
            self.has_news = false;
            self.next_frame = now + FRAME;
            self.publish();
        }
        if has_worked {
            Duration::ZERO
        } else if self.has_news || has_moving_parts {
            self.next_frame.saturating_sub(now)
        } else {
            REST
        }
    }

    pub fn poll_message(&mut self) -> Option<(VisitorId, String)> {
        self.outbox.pop_front()
    }

    /// Takes up the class that is stored, or else begins one. A file that cannot be read is left as it is.
    fn open(&mut self) -> Result<(), StorageError> {
        if self.lock.is_none() {
            self.lock = Some(self.files.lock()?);
        }
        let class = if self.files.has_class() {
            self.files.class()?
        } else {
            StoredClass {
                key: hex::encode((self.secrets)()),
                takes_hand_ins: true,
                room: self.room.clone(),
            }
        };
        let ids = self.files.team_ids()?;
        if !self.files.has_class() {
            self.files.save_class(&class)?;
        }
        self.files.make_private(&ids);
        self.class = Some(class);
        self.trouble = None;
        for id in ids {
            if let Err(error) = self.roster.restore(id, self.files.team(id)) {
                self.note_trouble(error);
            }
        }
        match self.files.tournament() {
            Ok(stored) => self.contest = stored.and_then(ClassTournament::restore),
            Err(error) => self.note_trouble(error),
        }
        if let Some(contest) = &self.contest {
            self.roster.reserve(&contest.stored().teams);
        }
        Ok(())
    }

    /// Until there was a class, anybody on this computer counted as the teacher. Those with her key connect again.
    fn dismiss_teachers_except(&mut self, teacher: Option<VisitorId>) {
        for (id, visitor) in &mut self.visitors {
            visitor.is_teacher &= Some(*id) == teacher;
        }
    }

    /// Visitors who came before another host began a class have shown no key, and must not be able to take it over.
    fn notice_another_hosts_class(&mut self) {
        if self.class.is_some() {
            return;
        }
        let had_a_class = std::mem::replace(&mut self.has_seen_a_class, self.files.has_class());
        if self.has_seen_a_class && !had_a_class {
            self.dismiss_teachers_except(None);
        }
    }

    fn change_class(&mut self, change: impl FnOnce(&mut StoredClass)) -> Result<(), StorageError> {
        let Some(class) = &mut self.class else { return Ok(()) };
        let mut changed = class.clone();
        changed.room = self.room.clone().or(changed.room);
        change(&mut changed);
        if changed != *class {
            self.files.save_class(&changed)?;
            *class = changed;
        }
        Ok(())
    }

    fn takes_hand_ins(&self) -> bool {
        self.class.as_ref().is_some_and(|class| class.takes_hand_ins)
    }

    fn note_trouble(&mut self, error: StorageError) {
        self.trouble = Some(Problem::Storage(error).page_words());
    }

    /// The teacher is told of a write that failed, until a later one succeeds.
    fn note_write(&mut self, written: Result<(), StorageError>) -> Result<(), Refusal> {
        let problem = written.err().map(Problem::Storage);
        self.write_trouble = problem.as_ref().map(Problem::page_words);
        problem.map_or(Ok(()), |problem| Err(Refusal::failed(problem)))
    }

    fn work_for_one_team(&mut self, now: Duration) -> bool {
        let Some((id, team)) = self.roster.next_in_turn(now) else {
            return false;
        };
        if let Some((visitor, choice)) = team.work_a_little(id, &self.files, now) {
            self.send(visitor, &WorkshopMessage::Choice(choice));
        }
        true
    }

    fn step_contest(&mut self, now: Duration) -> bool {
        let Some(contest) = &mut self.contest else { return false };
        let has_played = contest.play_next_game(now);
        if has_played && !contest.is_running() {
            self.tournament_save_due = Some(now);
        }
        if !contest.is_running() && self.tournament_save_due.is_some_and(|due| due <= now) {
            let written = self.files.save_tournament(contest.stored());
            self.tournament_save_due = self.note_write(written).err().map(|_| now + team::RETRY_SAVING);
            self.has_news = true;
        }
        has_played
    }

    fn close_unwatched_tables(&mut self) {
        for (id, team) in &mut self.roster.teams {
            if !self.visitors.values().any(|visitor| visitor.team == Some(*id)) {
                team.practice = None;
            }
        }
    }

    fn publish(&mut self) {
        let for_all = ClassView {
            is_open: self.class.is_some(),
            takes_hand_ins: self.takes_hand_ins(),
            tournament: self.contest.as_ref().map(|contest| contest.view(&self.roster)),
            teacher: None,
        };
        let for_the_teacher = ClassView {
            teacher: Some(self.teachers_view()),
            ..for_all.clone()
        };
        for (id, visitor) in &mut self.visitors {
            if visitor.is_backlogged {
                self.has_news = true;
                continue;
            }
            let class = if visitor.is_teacher { &for_the_teacher } else { &for_all };
            let team = visitor.team.and_then(|team| self.roster.teams.get(&team));
            let news = visitor.news(class, team);
            self.outbox.extend(news.into_iter().map(|message| (*id, message)));
        }
    }

    fn send(&mut self, id: VisitorId, message: &impl Serialize) {
        self.outbox.push_back((id, message::to_json(message)));
    }
}

#[cfg(test)]
mod tests;
