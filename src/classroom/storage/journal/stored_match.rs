//! A match as its journal tells it: the robots' state, the class's settings, and who has earned the score.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::header::Header;
use super::teams::Teams;
use crate::games::players::Player;
use crate::games::rules::Mark;
use crate::robots::table::{Event, GameStage, MatchState, Score, TimedEvent};

#[derive(Clone, Debug)]
pub struct StoredMatch {
    pub header: Header,
    pub state: MatchState,
    pub seconds: f64,
    pub teams: Teams,
    /// The written player that was last seated on each side.
    pub programs: [Option<StoredProgram>; 2],
    /// Where the class was watching.
    pub room: Option<String>,
    pub is_paused: bool,
    pub has_moves: bool,
    /// The match went on in the next journal.
    pub is_superseded: bool,
    /// The robots count on until the score is reset. This part of their count belongs to earlier journals.
    earlier_count: Score,
    /// The line-up that has earned this journal's score. `None` while there is no score.
    score_owners: Option<LineUp>,
    players_at_last_move: [Player; 2],
    /// People ended the match on purpose, and have not played in it since.
    was_ended: bool,
    /// The length of the file's whole lines. Anything after them is a line torn by a crash.
    pub(super) length: u64,
}

/// The names and the players of both sides. Every result in one journal has the same line-up.
#[derive(Clone, Debug, PartialEq)]
pub struct LineUp {
    pub teams: Teams,
    pub players: [Player; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredProgram {
    pub player: Player,
    /// The text of an Aseba player. `None` for a command, which a journal must never be able to start.
    pub source: Option<Arc<str>>,
}

impl StoredMatch {
    pub(super) fn new(header: Header) -> Self {
        let state = header.continues.clone().unwrap_or_default();
        Self {
            has_moves: state.stage == GameStage::Playing && !state.moves.is_empty(),
            players_at_last_move: state.players.clone(),
            earlier_count: state.score,
            header,
            state,
            seconds: 0.0,
            teams: Teams::default(),
            programs: [None, None],
            room: None,
            is_paused: false,
            is_superseded: false,
            score_owners: None,
            was_ended: false,
            length: 0,
        }
    }

    /// This journal's results. A game counts from its deciding move, even if that mark was never drawn.
    pub fn score(&self) -> Score {
        let count = if self.is_superseded {
            self.state.score
        } else {
            self.state.decided_score()
        };
        count.since(self.earlier_count)
    }

    /// The results whose last mark is on the paper.
    pub fn drawn_score(&self) -> Score {
        self.state.score.since(self.earlier_count)
    }

    pub fn finished_games(&self) -> u32 {
        self.state.finished + u32::from(self.score() != self.drawn_score())
    }

    /// The line-up that has earned the score, or else the one that made the last move.
    pub fn line_up(&self) -> LineUp {
        self.score_owners.clone().unwrap_or_else(|| LineUp {
            teams: self.teams.clone(),
            players: self.players_at_last_move.clone(),
        })
    }

    /// The line-up that has earned the score, if that is not `teams` with the present players.
    pub fn other_score_owners(&self, teams: &Teams) -> Option<&LineUp> {
        let owners = self.score_owners.as_ref();
        owners.filter(|owners| owners.teams != *teams || owners.players != self.state.players)
    }

    /// The text of the written player that has this side, if the journal holds it.
    pub fn source_of(&self, side: Mark) -> Option<&str> {
        let program = self.programs[side as usize].as_ref();
        program
            .filter(|program| program.player == self.state.players[side as usize])?
            .source
            .as_deref()
    }

    /// Whether the journal breaks off in a game that has no result.
    pub fn is_unfinished(&self) -> bool {
        self.state.stage == GameStage::Playing && self.state.finish().is_none() && !self.is_superseded
    }

    pub fn can_be_carried_on(&self) -> bool {
        !self.is_superseded && self.header.games.is_none_or(|games| self.state.finished < games)
    }

    /// Whether the match broke off with a game or a score that nobody meant to give up.
    pub fn was_interrupted(&self) -> bool {
        let has_something_to_lose = self.is_unfinished() || self.score() != Score::default();
        self.has_moves && has_something_to_lose && self.can_be_carried_on() && !self.was_ended
    }

    /// Whether `event` resets the score, or decides a game for another line-up than the score's.
    pub(super) fn needs_a_new_journal_for(&self, event: &Event) -> bool {
        if event.is_a_reset() {
            return self.drawn_score() != Score::default();
        }
        self.other_score_owners(&self.teams).is_some() && {
            let mut next = self.state.clone();
            next.apply(event);
            next.decided_score() != self.state.decided_score()
        }
    }

    /// The robots' count that `event` holds becomes this journal's score. The event must have been applied.
    pub(super) fn put_own_score_into(&self, event: &mut Event) {
        if let Event::GameOver { score, .. } | Event::Score { score } = event {
            *score = self.drawn_score();
        }
    }

    pub(super) fn apply(&mut self, timed: &TimedEvent) {
        let score_before = self.score();
        self.state.apply(&timed.event);
        if timed.event.is_a_reset() {
            self.earlier_count = Score::default();
        }
        if self.score() == Score::default() {
            self.score_owners = None;
        } else if self.score() != score_before || self.score_owners.is_none() {
            self.score_owners = Some(LineUp {
                teams: self.teams.clone(),
                players: self.state.players.clone(),
            });
        }
        let is_a_move = matches!(timed.event, Event::Move { .. });
        if is_a_move || !self.has_moves {
            self.players_at_last_move.clone_from(&self.state.players);
        }
        self.has_moves |= is_a_move;
        self.seconds = timed.time;
        self.was_ended = false;
    }

    pub(super) fn annotate(&mut self, annotation: Annotation) {
        match annotation {
            Annotation::Teams(teams) => self.teams = teams,
            Annotation::Renamed => {
                if let Some(owners) = &mut self.score_owners {
                    owners.teams = self.teams.clone();
                }
            }
            Annotation::Program { mark, program } => self.programs[mark as usize] = Some(program),
            Annotation::Calibration { name } => self.header.calibration = name,
            Annotation::Room { address } => self.room = Some(address),
            Annotation::Pause { paused } => self.is_paused = paused,
            Annotation::Ended => self.was_ended = true,
            Annotation::Superseded => self.is_superseded = true,
        }
    }
}

/// A line of a journal that tells of the class, and not of the robots.
#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub(super) enum Annotation {
    Teams(Teams),
    /// The teams that have earned the score are the ones that now have these names.
    Renamed,
    Program {
        mark: Mark,
        #[serde(flatten)]
        program: StoredProgram,
    },
    Calibration {
        name: Option<String>,
    },
    Room {
        address: String,
    },
    Pause {
        paused: bool,
    },
    Ended,
    Superseded,
}
