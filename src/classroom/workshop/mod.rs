//! The workshop: teams write players, and the teacher holds their tournament. `docs/reference/workshop.md` has its messages.
//!
//! The workshop is a state machine separate from the classroom, so that it can run on its own thread, and thirty teams
//! never make the real table wait. The workshop and the classroom share only the data folder.
//!
//! 1. Report connections with [`Workshop::arrive`] and [`Workshop::depart`], and pass their messages to
//!    [`Workshop::handle`].
//! 2. Call [`Workshop::step`], which does one short piece of work.
//! 3. Send the messages that [`Workshop::poll_message`] returns. Each message is made for one visitor.

mod class_export;
mod class_file;
mod classes;
mod grading;
mod message;
mod practice;
mod ranking;
mod roster;
mod teacher;
mod team;
mod team_actions;
mod team_name;
mod team_studio;
mod tournament;
mod visitor;

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

pub use class_file::{MAX_CLASS_MEBIBYTES, is_class_file};
use message::{ClassView, TeamAction, WorkshopAction};
pub use message::{VisitorId, WorkshopMessage};
use roster::Roster;
use serde::Serialize;
use team_actions::Answer;
use tournament::ClassTournament;
use visitor::Visitor;

use super::Refusal;
use super::problem::{PageWords, Problem};
use super::storage::workshop::{ClassList, WorkshopFiles};
use super::storage::{DataFolder, Lock, StorageError};

/// The size limit of a visitor's message. It fits a team's longest programs even if JSON escaping doubles their size.
pub const MAX_MESSAGE_BYTES: usize = 320 * 1024;
/// The minimum interval between two updates to the visitors.
const PUBLISH_INTERVAL: Duration = Duration::from_millis(50);
const IDLE_WAIT: Duration = Duration::from_secs(1);
/// While teams are waiting to be served, the tournament plays a game only once in this many steps, since a game between
/// slow players takes longer than a team's step.
const STEPS_PER_GAME: u32 = 20;

/// A function that returns unpredictable random bytes, for keys, tokens and invitation codes.
pub type SecretGenerator = fn() -> [u8; 16];

pub struct Workshop {
    files: WorkshopFiles,
    secrets: SecretGenerator,
    /// The stored list of classes. `None` until the teacher opens the workshop.
    class_list: Option<ClassList>,
    lock: Option<Lock>,
    room: Option<String>,
    /// The teams of the current class.
    roster: Roster,
    /// The current class's tournament that is running or shown.
    contest: Option<ClassTournament>,
    tournament_numbers: Vec<u32>,
    /// The latest error from opening the workshop or reading its files.
    trouble: Option<PageWords>,
    /// Why the last write failed, apart from the teams' own saves, which each team retries.
    write_trouble: Option<PageWords>,
    /// The time at which to write the finished tournament. `None` unless a write is pending.
    tournament_save_due: Option<Duration>,
    /// Whether the data folder held a class at the last check. It is only updated while this host serves no class, to
    /// detect a class that another host has created.
    has_seen_a_class: bool,
    visitors: BTreeMap<VisitorId, Visitor>,
    outbox: VecDeque<(VisitorId, String)>,
    has_news: bool,
    next_publish: Duration,
    steps: u32,
}

impl Workshop {
    pub fn new(folder: &DataFolder, secrets: SecretGenerator) -> Self {
        let mut workshop = Self {
            files: WorkshopFiles::new(folder),
            secrets,
            class_list: None,
            lock: None,
            room: None,
            roster: Roster::default(),
            contest: None,
            tournament_numbers: Vec::new(),
            trouble: None,
            write_trouble: None,
            tournament_save_due: None,
            has_seen_a_class: false,
            visitors: BTreeMap::new(),
            outbox: VecDeque::new(),
            has_news: false,
            next_publish: Duration::ZERO,
            steps: 0,
        };
        if workshop.files.has_classes()
            && let Err(error) = workshop.take_over_the_folder()
        {
            workshop.note_trouble(error);
        }
        workshop
    }

    /// The teacher's secret key. `None` while there is no class.
    pub fn key(&self) -> Option<&str> {
        self.class_list.as_ref().map(|list| list.key.as_str())
    }

    /// The URL at which an earlier host served the page to the teams. `None` unless the class still takes hand-ins.
    pub fn earlier_room(&self) -> Option<String> {
        self.class_list.as_ref().filter(|_| self.takes_hand_ins())?.room.clone()
    }

    pub fn set_room(&mut self, address: String) {
        self.room = Some(address);
        if self.class_list.is_none() {
            return;
        }
        let written = self.change_class_list(|_| {});
        // The refusal is discarded, since no visitor asked for this write.
        let _ = self.note_write(written);
    }

    /// The error that keeps work from being saved, or `None` if saving works.
    pub fn save_trouble(&self) -> Option<PageWords> {
        let of_a_team = self.roster.teams.values().find_map(|team| team.trouble.as_ref());
        of_a_team.or(self.write_trouble.as_ref()).cloned()
    }

    /// Writes every file that has unsaved changes, before Morpion exits. It tries all the files, and returns the first
    /// error.
    pub fn save_everything(&self) -> Result<(), StorageError> {
        let Some(files) = self.current_files() else {
            return Ok(());
        };
        let teams = self
            .roster
            .teams
            .iter()
            .map(|(id, team)| team.save_at_once(*id, &files));
        let unsaved_contest = self
            .contest
            .iter()
            .filter(|contest| self.tournament_save_due.is_some() && !contest.is_running());
        let tournament = unsaved_contest.map(|contest| files.save_tournament(contest.number, contest.stored()));
        teams.chain(tournament).fold(Ok(()), Result::and)
    }

    /// Sets whether a visitor has a backlog of unread messages. A backlogged visitor is sent no updates, and afterwards
    /// gets only the latest state.
    pub fn set_backlogged(&mut self, id: VisitorId, is_backlogged: bool) {
        if let Some(visitor) = self.visitors.get_mut(&id) {
            visitor.is_backlogged = is_backlogged;
        }
    }

    /// Registers a new visitor. `device` is the network address that the visitor connects from.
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
            Ok(WorkshopAction::Team(TeamAction::Ping)) => return self.send(id, &WorkshopMessage::Pong),
            Ok(WorkshopAction::Team(action)) => self.handle_for_a_team(id, action, now),
            Ok(WorkshopAction::Teacher(action)) if visitor.is_teacher => {
                self.as_the_teacher(Some(id), |workshop| workshop.handle_for_the_teacher(action, now))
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

    /// Does one short piece of work. Returns how long the caller may wait for a message before the next step.
    pub fn step(&mut self, now: Duration) -> Duration {
        self.steps = self.steps.wrapping_add(1);
        let has_served_a_team = self.work_for_one_team(now);
        let is_contests_turn = !has_served_a_team || self.steps.is_multiple_of(STEPS_PER_GAME);
        let has_worked = (is_contests_turn && self.step_contest(now)) || has_served_a_team;
        let has_moving_parts =
            self.roster.step_tables(now) || self.contest.as_ref().is_some_and(ClassTournament::is_running);
        self.has_news |= has_worked || has_moving_parts;
        if self.has_news && now >= self.next_publish {
            self.has_news = false;
            self.next_publish = now + PUBLISH_INTERVAL;
            self.publish();
        }
        if has_worked {
            Duration::ZERO
        } else if self.has_news || has_moving_parts {
            self.next_publish.saturating_sub(now)
        } else {
            IDLE_WAIT
        }
    }

    pub fn poll_message(&mut self) -> Option<(VisitorId, String)> {
        self.outbox.pop_front()
    }

    /// Carries out an action of the teacher. If the action creates the first class, only `teacher` keeps the teacher's
    /// rights.
    fn as_the_teacher(&mut self, teacher: Option<VisitorId>, act: impl FnOnce(&mut Self) -> Answer) -> Answer {
        let had_a_class = self.class_list.is_some() || self.has_seen_a_class;
        let answer = act(self);
        match self.class_list {
            Some(_) if !had_a_class => self.revoke_teacher_rights_except(teacher),
            Some(_) => {}
            // A refused action must not leave the folder locked against other hosts.
            None => self.lock = None,
        }
        answer
    }

    /// Revokes the teacher's rights of every visitor except `teacher`. Before a class exists, anybody on this computer
    /// counts as the teacher. Visitors who have the class's key regain the rights by reconnecting.
    fn revoke_teacher_rights_except(&mut self, teacher: Option<VisitorId>) {
        for (id, visitor) in &mut self.visitors {
            visitor.is_teacher &= Some(*id) == teacher;
        }
    }

    /// Revokes all visitors' teacher rights if another host has just created a class. Visitors who connected earlier
    /// have shown no key, and must not be able to take that class over.
    fn notice_another_hosts_class(&mut self) {
        if self.class_list.is_some() {
            return;
        }
        let had_a_class = std::mem::replace(&mut self.has_seen_a_class, self.files.has_classes());
        if self.has_seen_a_class && !had_a_class {
            self.revoke_teacher_rights_except(None);
        }
    }

    fn takes_hand_ins(&self) -> bool {
        self.current_class().is_some_and(|class| class.takes_hand_ins)
    }

    fn note_trouble(&mut self, error: StorageError) {
        self.trouble = Some(Problem::Storage(error).page_words());
    }

    /// Records the result of a write, and turns an error into a refusal. The teacher is shown a failed write until a
    /// later write succeeds.
    fn note_write(&mut self, written: Result<(), StorageError>) -> Result<(), Refusal> {
        let problem = written.err().map(Problem::Storage);
        self.write_trouble = problem.as_ref().map(Problem::page_words);
        problem.map_or(Ok(()), |problem| Err(Refusal::failed(problem)))
    }

    fn work_for_one_team(&mut self, now: Duration) -> bool {
        let (Some(files), Some((id, team))) = (self.current_files(), self.roster.next_in_turn(now)) else {
            return false;
        };
        match team.run_next_task(id, &files, now) {
            Some((Some(visitor), answer)) => self.send(visitor, &answer),
            Some((None, news)) => {
                let devices = self.visitors.iter().filter(|(_, visitor)| visitor.team == Some(id));
                self.outbox
                    .extend(devices.map(|(visitor, _)| (*visitor, message::to_json(&news))));
            }
            None => {}
        }
        true
    }

    fn step_contest(&mut self, now: Duration) -> bool {
        let (Some(files), Some(contest)) = (self.current_files(), &mut self.contest) else {
            return false;
        };
        let has_played = contest.step(now);
        if has_played && !contest.is_running() {
            self.tournament_save_due = Some(now);
        }
        if !contest.is_running() && self.tournament_save_due.is_some_and(|due| due <= now) {
            let written = files.save_tournament(contest.number, contest.stored());
            self.tournament_save_due = self.note_write(written).err().map(|_| now + team::SAVE_RETRY_DELAY);
            self.has_news = true;
        }
        has_played
    }

    fn close_unwatched_tables(&mut self) {
        for (id, team) in &mut self.roster.teams {
            if !self.visitors.values().any(|visitor| visitor.team == Some(*id)) {
                team.practice = None;
                team.studio.close_table();
            }
        }
    }

    fn publish(&mut self) {
        let for_all = ClassView {
            is_open: self.current_class().is_some(),
            id: self.current_class().map(|class| class.id),
            name: self.current_class().map(|class| class.name.clone()),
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
            let news = visitor.take_updates(class, team);
            self.outbox.extend(news.into_iter().map(|message| (*id, message)));
        }
    }

    fn send(&mut self, id: VisitorId, message: &impl Serialize) {
        self.outbox.push_back((id, message::to_json(message)));
    }
}

#[cfg(test)]
mod tests;
