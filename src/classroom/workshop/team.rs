//! One team, and its pending tasks: saving, running and grading its player.

use std::time::Duration;

use super::grading::{Assessment, CompiledWork, ExplainedMove, GradeReport};
use super::message::{HandInState, HandInSummary, TeamView, VisitorId, WorkshopMessage};
use super::practice::Practice;
use super::team_studio::TeamStudio;
use crate::classroom::problem::{PageWords, Problem};
use crate::classroom::storage::StorageError;
use crate::classroom::storage::workshop::{ClassFiles, StoredTeam, TeamId, Work};
use crate::games::players::grade::GradedPosition;

/// The cost, in instructions, that the scheduler charges a team for a disk write or a compilation. A new practice table
/// costs a multiple of it.
const TASK_COST: u64 = 500_000;
pub const SAVE_RETRY_DELAY: Duration = Duration::from_secs(2);

pub struct Team {
    pub stored: StoredTeam,
    /// The network address from which the team was created, if that was during this run of Morpion.
    pub made_by: Option<String>,
    pub practice: Option<Practice>,
    pub studio: TeamStudio,
    /// The invitation code that lets another device join the team, and the time at which the code expires.
    pub invitation: Option<(String, Duration)>,
    /// The cost of the work done for this team so far, in instructions. The team with the lowest cost is served first.
    pub spent: u64,
    /// The pending request for the player's move in a position, with the visitor who asked. A newer request replaces a
    /// pending one, so no team can pile up work.
    pub question: Option<(VisitorId, GradedPosition)>,
    /// A pending request for a practice game. The value says whether the team's player moves first.
    pub wanted_table: Option<bool>,
    /// The number of the latest edit that has been received.
    pub edit: u64,
    saved_edit: u64,
    /// The time at which to write the team's file. `None` if there are no unsaved changes.
    save_due: Option<Duration>,
    /// The error from the last write of the team's file, if that write failed.
    pub trouble: Option<PageWords>,
    /// The compiled player. `None` until the current work is compiled.
    player: Option<CompiledWork>,
    needs_grading: bool,
    assessment: Option<Assessment>,
    report: Option<GradeReport>,
    /// The grading of the oldest hand-in that has no grade yet.
    hand_in_assessment: Option<(CompiledWork, Assessment)>,
    /// The source code that is generated from the rule cards. It is cached when the work changes, since every update to
    /// the page includes it.
    cards_source: Option<String>,
    /// The index of the hand-in that is the same player as the current work, if there is one.
    handed_in_as: Option<usize>,
}

impl Team {
    pub fn new(stored: StoredTeam) -> Self {
        let mut team = Self {
            stored,
            made_by: None,
            practice: None,
            studio: TeamStudio::default(),
            invitation: None,
            spent: 0,
            question: None,
            wanted_table: None,
            edit: 0,
            saved_edit: 0,
            save_due: None,
            trouble: None,
            player: None,
            needs_grading: false,
            assessment: None,
            report: None,
            hand_in_assessment: None,
            cards_source: None,
            handed_in_as: None,
        };
        team.refresh_cached_views();
        team
    }

    /// Schedules grading if the team has no report yet. It is called when a device enters the team, so that after a
    /// restart only the teams that come back are graded.
    pub fn request_first_grading(&mut self) {
        self.needs_grading |= self.report.is_none();
    }

    pub fn change_work(&mut self, work: Work, edit: u64) {
        if (&work.master, &work.drawer) != (&self.stored.work.master, &self.stored.work.drawer) {
            self.studio.programs = None;
        }
        // An edit of the robots' programs leaves the player's grade as it is.
        let keeps_its_grade = !self.needs_grading && work.to_hand_in() == self.stored.work.to_hand_in();
        self.stored.work = work;
        self.edit = edit;
        self.save_due.get_or_insert_default();
        match &mut self.report {
            Some(report) if keeps_its_grade => report.edit = edit,
            _ => {
                self.player = None;
                self.assessment = None;
                self.needs_grading = true;
            }
        }
        self.refresh_cached_views();
    }

    /// Applies `change` to the stored team, and writes the file immediately. If the write fails, the stored team is
    /// left unchanged.
    pub fn change(
        &mut self,
        id: TeamId,
        files: &ClassFiles,
        change: impl FnOnce(&mut StoredTeam),
    ) -> Result<(), StorageError> {
        let mut changed = self.stored.clone();
        change(&mut changed);
        if changed != self.stored {
            files.save_team(id, &changed)?;
            self.stored = changed;
        }
        self.refresh_cached_views();
        Ok(())
    }

    /// Writes the team's file immediately, if it has unsaved changes.
    pub fn save_at_once(&self, id: TeamId, files: &ClassFiles) -> Result<(), StorageError> {
        self.save_due.map_or(Ok(()), |_| files.save_team(id, &self.stored))
    }

    /// Whether the team has made nothing: no cards, no code, no mark, no hand-in and no program for a robot.
    pub fn is_empty(&self) -> bool {
        let StoredTeam { work, hand_ins, .. } = &self.stored;
        work.cards.is_empty()
            && work.code.trim().is_empty()
            && work.mark.is_none()
            && hand_ins.is_empty()
            && !work.has_robot_programs()
    }

    pub fn work_message(&self, is_on_entering: bool, accepted: Option<u64>) -> WorkshopMessage<'static> {
        WorkshopMessage::Work {
            token: self.stored.token.clone(),
            work: self.stored.work.clone(),
            is_on_entering,
            edit: self.edit,
            accepted,
        }
    }

    fn refresh_cached_views(&mut self) {
        let present = self.stored.work.to_hand_in();
        let mut hand_ins = self.stored.hand_ins.iter();
        self.handed_in_as = hand_ins.position(|given| given.player.is_same_as(&present));
        self.cards_source = present.cards.is_some().then_some(present.source);
    }

    /// Whether the current work is one of the team's hand-ins.
    pub fn was_handed_in(&self) -> bool {
        self.handed_in_as.is_some()
    }

    pub fn player(&mut self) -> &CompiledWork {
        self.player.get_or_insert_with(|| CompiledWork::of(&self.stored.work))
    }

    fn has_ungraded_hand_in(&self) -> bool {
        self.stored.hand_ins.iter().any(|hand_in| hand_in.steps.is_none())
    }

    pub fn has_work(&self, now: Duration) -> bool {
        self.save_due.is_some_and(|due| due <= now)
            || self.question.is_some()
            || self.wanted_table.is_some()
            || self
                .practice
                .as_ref()
                .is_some_and(|table| table.awaited_position().is_some())
            || self.studio.has_work()
            || self.needs_grading
            || self.has_ungraded_hand_in()
    }

    /// Runs the team's most urgent pending task. If that task has a result to send, returns the message and the
    /// visitor who has asked for it. Without a visitor, the message is for all the team's devices.
    pub fn run_next_task(
        &mut self,
        id: TeamId,
        files: &ClassFiles,
        now: Duration,
    ) -> Option<(Option<VisitorId>, WorkshopMessage<'static>)> {
        if self.save_due.take_if(|due| *due <= now).is_some() {
            self.save(id, files, now);
        } else if let Some((visitor, position)) = self.question.take() {
            return Some((Some(visitor), WorkshopMessage::Choice(self.choose(&position))));
        } else if let Some(player_begins) = self.wanted_table.take() {
            self.spent += 4 * TASK_COST;
            self.practice = Some(Practice::new(player_begins, self.stored.work.mark.clone(), now));
        } else if let Some(position) = self.practice.as_ref().and_then(Practice::awaited_position) {
            let choice = self.choose(&position);
            self.practice.as_mut()?.take_choice(choice);
        } else if self.studio.has_work() {
            return self.work_in_the_studio(now).map(|message| (None, message));
        } else if self.needs_grading {
            self.grade_work();
        } else {
            self.grade_hand_in();
        }
        None
    }

    fn work_in_the_studio(&mut self, now: Duration) -> Option<WorkshopMessage<'static>> {
        self.spent += TASK_COST;
        let message = self.studio.run_next_task(&self.stored.work, now)?;
        if let WorkshopMessage::StudioCheck(report) = &message
            && report.failure.is_none()
            && self.stored.studio_steps.insert(report.step)
        {
            self.save_due.get_or_insert_default();
        }
        Some(message)
    }

    fn save(&mut self, id: TeamId, files: &ClassFiles, now: Duration) {
        self.spent += TASK_COST;
        self.trouble = files
            .save_team(id, &self.stored)
            .err()
            .map(|error| Problem::Storage(error).page_words());
        match self.trouble {
            Some(_) => self.save_due = Some(now + SAVE_RETRY_DELAY),
            None => self.saved_edit = self.edit,
        }
    }

    fn choose(&mut self, position: &GradedPosition) -> ExplainedMove {
        let (choice, cost) = self.player().choose(position);
        self.spent += TASK_COST + cost;
        choice
    }

    fn grade_work(&mut self) {
        let Some(player) = &self.player else {
            self.spent += TASK_COST;
            self.player();
            return;
        };
        let (report, cost) = self.assessment.get_or_insert_default().advance(player);
        self.spent += cost;
        let Some(report) = report else { return };
        // Code that does not compile keeps the team's earlier step count, so that a typo does not lose progress.
        if report.mistake.is_none() && report.steps != self.stored.steps {
            self.stored.steps = report.steps;
            self.save_due.get_or_insert_default();
        }
        self.report = Some(GradeReport {
            edit: self.edit,
            ..report
        });
        self.assessment = None;
        self.needs_grading = false;
    }

    fn grade_hand_in(&mut self) {
        let Some(hand_in) = self.stored.hand_ins.iter_mut().find(|hand_in| hand_in.steps.is_none()) else {
            return;
        };
        let begin = || (CompiledWork::of_source(&hand_in.player.source), Assessment::default());
        let (player, assessment) = self.hand_in_assessment.get_or_insert_with(begin);
        let (report, cost) = assessment.advance(player);
        self.spent += cost;
        if let Some(report) = report {
            hand_in.steps = Some(report.steps);
            self.hand_in_assessment = None;
            self.save_due.get_or_insert_default();
        }
    }

    pub fn view(&self, id: TeamId) -> TeamView {
        let summary = |(index, hand_in)| {
            HandInSummary::new(hand_in, index == self.stored.counting, Some(index) == self.handed_in_as)
        };
        TeamView {
            id,
            name: self.stored.name.clone(),
            edit: self.edit,
            saved: self.saved_edit,
            trouble: self.trouble.clone(),
            cards_source: self.cards_source.clone(),
            report: self.report.clone(),
            hand_in: match self.stored.counting_hand_in() {
                None => HandInState::None,
                Some(_) if self.handed_in_as == Some(self.stored.counting) => HandInState::Current,
                Some(_) => HandInState::Older,
            },
            hand_ins: self.stored.hand_ins.iter().enumerate().map(summary).collect(),
            practice: self.practice.as_ref().map(Practice::view),
            robot_programs: self.studio.programs.clone(),
            studio_steps: self.stored.studio_steps.iter().copied().collect(),
        }
    }
}
