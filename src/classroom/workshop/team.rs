//! One team, and the work that it waits for: storing, trying and grading its player.

use std::time::Duration;

use super::grading::{Assessment, CompiledWork, ExplainedMove, GradeReport};
use super::message::{HandInState, TeamView, VisitorId, WorkshopMessage};
use super::practice::Practice;
use crate::classroom::problem::{PageWords, Problem};
use crate::classroom::storage::StorageError;
use crate::classroom::storage::workshop::{StoredTeam, TeamId, Work, WorkshopFiles};
use crate::games::players::grade::GradedPosition;

/// What a write to the disk, a compilation or a new table counts for, in instructions.
const CHORE_COST: u64 = 500_000;
pub const RETRY_SAVING: Duration = Duration::from_secs(2);

pub struct Team {
    pub stored: StoredTeam,
    /// The device from which it joined, if that was during this run of Morpion.
    pub made_by: Option<String>,
    pub practice: Option<Practice>,
    /// The code that lets another device in, and until when.
    pub invitation: Option<(String, Duration)>,
    /// Instructions, for taking turns.
    pub spent: u64,
    /// A newer request takes the place of one that still waits, so no team can pile work up.
    pub question: Option<(VisitorId, GradedPosition)>,
    /// Whether the team's player is to begin, if it has asked for a table.
    pub wanted_table: Option<bool>,
    edit: u64,
    saved_edit: u64,
    /// When to write its file, if that is behind.
    save_due: Option<Duration>,
    /// Why its last write failed.
    pub trouble: Option<PageWords>,
    /// `None` until the present work is compiled.
    player: Option<CompiledWork>,
    needs_grading: bool,
    assessment: Option<Assessment>,
    report: Option<GradeReport>,
    hand_in_assessment: Option<(CompiledWork, Assessment)>,
    /// Made when the work changes, since every frame shows them.
    cards_source: Option<String>,
    hand_in_state: HandInState,
}

impl Team {
    pub fn new(stored: StoredTeam) -> Self {
        let mut team = Self {
            stored,
            made_by: None,
            practice: None,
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
            hand_in_state: HandInState::None,
        };
        team.review_work();
        team
    }

    /// A restart grades only the teams that come back.
    pub fn welcome(&mut self) {
        self.needs_grading |= self.report.is_none();
    }

    pub fn change_work(&mut self, work: Work, edit: u64) {
        self.stored.work = work;
        self.edit = edit;
        self.save_due.get_or_insert_default();
        self.player = None;
        self.assessment = None;
        self.needs_grading = true;
        self.review_work();
    }

    /// Changes what is stored, at once or not at all.
    pub fn change(
        &mut self,
        id: TeamId,
        files: &WorkshopFiles,
        change: impl FnOnce(&mut StoredTeam),
    ) -> Result<(), StorageError> {
        let mut changed = self.stored.clone();
        change(&mut changed);
        if changed.hand_in != self.stored.hand_in {
            changed.hand_in_steps = None;
            self.hand_in_assessment = None;
        }
        if changed != self.stored {
            files.save_team(id, &changed)?;
            self.stored = changed;
        }
        self.review_work();
        Ok(())
    }

    /// Writes the team's file now, if that is behind.
    pub fn save_at_once(&self, id: TeamId, files: &WorkshopFiles) -> Result<(), StorageError> {
        self.save_due.map_or(Ok(()), |_| files.save_team(id, &self.stored))
    }

    /// Whether the team has made nothing: no cards, no code, no mark and no hand-in.
    pub fn is_empty(&self) -> bool {
        let StoredTeam { work, hand_in, .. } = &self.stored;
        work.cards.is_empty() && work.code.trim().is_empty() && work.mark.is_none() && hand_in.is_none()
    }

    pub fn work_message(&self, is_on_entering: bool) -> WorkshopMessage<'static> {
        WorkshopMessage::Work {
            token: self.stored.token.clone(),
            work: self.stored.work.clone(),
            is_on_entering,
        }
    }

    fn review_work(&mut self) {
        let present = self.stored.work.to_hand_in();
        self.hand_in_state = match &self.stored.hand_in {
            None => HandInState::None,
            // The cards' comments change with the page's language, and the player does not.
            Some(given) if given.cards.is_some() && (&given.cards, &given.mark) == (&present.cards, &present.mark) => {
                HandInState::Current
            }
            Some(given) if *given == present => HandInState::Current,
            Some(_) => HandInState::Older,
        };
        self.cards_source = present.cards.is_some().then_some(present.source);
    }

    pub fn player(&mut self) -> &CompiledWork {
        self.player.get_or_insert_with(|| CompiledWork::of(&self.stored.work))
    }

    fn has_ungraded_hand_in(&self) -> bool {
        self.stored.hand_in.is_some() && self.stored.hand_in_steps.is_none()
    }

    pub fn has_work(&self, now: Duration) -> bool {
        self.save_due.is_some_and(|due| due <= now)
            || self.question.is_some()
            || self.wanted_table.is_some()
            || self
                .practice
                .as_ref()
                .is_some_and(|table| table.awaited_position().is_some())
            || self.needs_grading
            || self.has_ungraded_hand_in()
    }

    /// Does the most urgent piece. Returns an answer for a visitor, if that was it.
    pub fn work_a_little(
        &mut self,
        id: TeamId,
        files: &WorkshopFiles,
        now: Duration,
    ) -> Option<(VisitorId, ExplainedMove)> {
        if self.save_due.take_if(|due| *due <= now).is_some() {
            self.save(id, files, now);
        } else if let Some((visitor, position)) = self.question.take() {
            return Some((visitor, self.choose(&position)));
        } else if let Some(player_begins) = self.wanted_table.take() {
            self.spent += 4 * CHORE_COST;
            self.practice = Some(Practice::new(player_begins, self.stored.work.mark.clone(), now));
        } else if let Some(position) = self.practice.as_ref().and_then(Practice::awaited_position) {
            let choice = self.choose(&position);
            self.practice.as_mut()?.take_choice(choice);
        } else if self.needs_grading {
            self.grade_work();
        } else {
            self.grade_hand_in();
        }
        None
    }

    fn save(&mut self, id: TeamId, files: &WorkshopFiles, now: Duration) {
        self.spent += CHORE_COST;
        self.trouble = files
            .save_team(id, &self.stored)
            .err()
            .map(|error| Problem::Storage(error).page_words());
        match self.trouble {
            Some(_) => self.save_due = Some(now + RETRY_SAVING),
            None => self.saved_edit = self.edit,
        }
    }

    fn choose(&mut self, position: &GradedPosition) -> ExplainedMove {
        let (choice, cost) = self.player().choose(position);
        self.spent += CHORE_COST + cost;
        choice
    }

    fn grade_work(&mut self) {
        let Some(player) = &self.player else {
            self.spent += CHORE_COST;
            self.player();
            return;
        };
        let (report, cost) = self.assessment.get_or_insert_default().advance(player);
        self.spent += cost;
        let Some(report) = report else { return };
        // A slip of the keys is no step back.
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
        let Some(hand_in) = &self.stored.hand_in else { return };
        let begin = || (CompiledWork::of_source(&hand_in.source), Assessment::default());
        let (player, assessment) = self.hand_in_assessment.get_or_insert_with(begin);
        let (report, cost) = assessment.advance(player);
        self.spent += cost;
        if let Some(report) = report {
            self.stored.hand_in_steps = Some(report.steps);
            self.hand_in_assessment = None;
            self.save_due.get_or_insert_default();
        }
    }

    pub fn view(&self, id: TeamId) -> TeamView {
        TeamView {
            id,
            name: self.stored.name.clone(),
            saved: self.saved_edit,
            trouble: self.trouble.clone(),
            cards_source: self.cards_source.clone(),
            report: self.report.clone(),
            hand_in: self.hand_in_state,
            practice: self.practice.as_ref().map(Practice::view),
        }
    }
}
