//! The workshop: teams write players, and the teacher holds their tournament. `docs/workshop.md` has its messages.
//!
//! It is a state machine beside the classroom, so that a driver can give it a thread of its own, and thirty teams never
//! make the real table wait. The two meet only in the data folder.
//!
//! 1. Tell it who comes and goes, and give it their messages with [`Workshop::handle`].
//! 2. Call [`Workshop::step`], which does one short piece of work.
//! 3. Send what [`Workshop::poll_message`] gives. Each message is made for one visitor.

mod archive;
mod assessment;
mod contest;
mod message;
mod practice;
mod roster;
mod teacher;
mod team;
mod team_actions;
mod visitor;

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use contest::Contest;
use message::{Action, ClassView, Message};
use roster::Roster;
use serde::Serialize;
use visitor::Visitor;

use crate::classroom::Refusal;
use crate::problem::{PageWords, Problem};
use crate::storage::workshop::{StoredClass, WorkshopFiles};
use crate::storage::{DataFolder, Lock, StorageError};

/// JSON may spend two bytes on each of the longest program's.
pub const MAX_MESSAGE_BYTES: usize = 160 * 1024;
/// Between two looks at what has changed, while there is work.
const FRAME: Duration = Duration::from_millis(50);
const REST: Duration = Duration::from_secs(1);
/// While teams wait, a tournament gets one step in so many. A game of slow players takes longer than a team's step.
const STEPS_PER_GAME: u32 = 20;

pub type VisitorId = u64;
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
    contest: Option<Contest>,
    /// What could not be read or written.
    trouble: Option<PageWords>,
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
        if let Err(error) = self.change_class(|_| {}) {
            self.note_trouble(error);
        }
    }

    pub fn arrive(&mut self, id: VisitorId, is_teacher: bool) {
        self.visitors.insert(id, Visitor::new(is_teacher));
        self.send(id, &Message::Welcome);
        self.has_news = true;
    }

    pub fn depart(&mut self, id: VisitorId) {
        self.visitors.remove(&id);
        self.close_unwatched_tables();
        self.has_news = true;
    }

    pub fn handle(&mut self, id: VisitorId, typed: &str, now: Duration) {
        let Some(visitor) = self.visitors.get(&id) else { return };
        let answer = match Action::parse(typed) {
            Ok(Action::Team(action)) => self.handle_for_a_team(id, action, now),
            Ok(Action::Teacher(action)) if visitor.is_teacher => {
                let had_class = self.class.is_some();
                let answer = self.handle_for_the_teacher(action, now);
                if !had_class && self.class.is_some() {
                    self.dismiss_other_teachers(id);
                }
                answer
            }
            Ok(Action::Teacher(_)) => Err(Refusal::not_allowed()),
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
        let has_moving_parts = self.roster.step_tables(now) || self.contest.as_ref().is_some_and(Contest::is_running);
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
        self.class = Some(class);
        self.trouble = None;
        for id in ids {
            if let Err(error) = self.roster.restore(id, self.files.team(id)) {
                self.note_trouble(error);
            }
        }
        match self.files.tournament() {
            Ok(stored) => self.contest = stored.and_then(Contest::restore),
            Err(error) => self.note_trouble(error),
        }
        if let Some(contest) = &self.contest {
            self.roster.reserve(&contest.stored().teams);
        }
        Ok(())
    }

    /// Until there was a class, anybody on this computer counted as the teacher. Those with her key connect again.
    fn dismiss_other_teachers(&mut self, teacher: VisitorId) {
        for (id, visitor) in &mut self.visitors {
            visitor.is_teacher &= *id == teacher;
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

    fn work_for_one_team(&mut self, now: Duration) -> bool {
        let Some((id, team)) = self.roster.next_in_turn(now) else {
            return false;
        };
        if let Some((visitor, choice)) = team.work_a_little(id, &self.files, now) {
            self.send(visitor, &Message::Choice(choice));
        }
        true
    }

    fn step_contest(&mut self, now: Duration) -> bool {
        let Some(contest) = &mut self.contest else { return false };
        let has_played = contest.play_next_game(now);
        if has_played
            && !contest.is_running()
            && let Err(error) = self.files.save_tournament(contest.stored())
        {
            self.note_trouble(error);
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
