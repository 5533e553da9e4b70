//! A match as reconstructed from its journal: the robots' state, the class's settings, and who has earned the score.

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
    /// The player program that was last seated on each side.
    pub programs: [Option<StoredProgram>; 2],
    /// The URL at which the class was watching the match.
    pub room: Option<String>,
    pub is_paused: bool,
    pub has_moves: bool,
    /// Whether this journal is closed because the match continued in a newer journal.
    pub is_superseded: bool,
    /// The part of the robots' running score that belongs to earlier journals. The robots keep counting across journals
    /// until the score is reset.
    earlier_count: Score,
    /// The line-up that has earned this journal's score. `None` while there is no score.
    score_owners: Option<LineUp>,
    line_up_at_last_move: LineUp,
    /// Whether people ended the match on purpose, and have not played in it since.
    was_ended: bool,
    /// The length in bytes of the file's complete lines, without the final line break. Any text after them is a line
    /// that a crash truncated.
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
    /// The source code of an Aseba player. It is `None` for an external command, since a journal must never be able to
    /// start a command.
    pub source: Option<Arc<str>>,
}

impl StoredMatch {
    pub(super) fn new(header: Header) -> Self {
        let state = header.continues.clone().unwrap_or_default();
        Self {
            has_moves: state.stage == GameStage::Playing && !state.moves.is_empty(),
            line_up_at_last_move: LineUp {
                teams: Teams::default(),
                players: state.players.clone(),
            },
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

    /// The score of this journal's games. A game counts as soon as its deciding move is made, even if that mark was
    /// never drawn.
    pub fn score(&self) -> Score {
        let count = if self.is_superseded {
            self.state.score
        } else {
            self.state.decided_score()
        };
        count.since(self.earlier_count)
    }

    /// The score of this journal's games, counting only those whose last mark has been drawn.
    pub fn drawn_score(&self) -> Score {
        self.state.score.since(self.earlier_count)
    }

    pub fn finished_games(&self) -> u32 {
        self.state.finished + u32::from(self.score() != self.drawn_score())
    }

    /// The teams and players who earned the score or, if there is no score, those who made the last move. Teams
    /// whose game is unfinished have their current names.
    pub fn line_up(&self) -> LineUp {
        self.score_owners.clone().unwrap_or_else(|| {
            let mut line_up = self.line_up_at_last_move.clone();
            if self.is_unfinished() || !self.has_moves {
                line_up.teams.clone_from(&self.teams);
            }
            line_up
        })
    }

    /// The line-up that has earned the score, if it differs from the current line-up, which is `teams` with the current
    /// players.
    pub fn other_score_owners(&self, teams: &Teams) -> Option<&LineUp> {
        let owners = self.score_owners.as_ref();
        owners.filter(|owners| owners.teams != *teams || owners.players != self.state.players)
    }

    /// The source code of the player program on `side`, if the journal holds it.
    pub fn source_of(&self, side: Mark) -> Option<&str> {
        let program = self.programs[side as usize].as_ref();
        program
            .filter(|program| program.player == self.state.players[side as usize])?
            .source
            .as_deref()
    }

    /// Whether the journal ends in the middle of a game that has no result.
    pub fn is_unfinished(&self) -> bool {
        self.state.stage == GameStage::Playing && self.state.finish().is_none() && !self.is_superseded
    }

    pub fn can_be_carried_on(&self) -> bool {
        !self.is_superseded && self.header.games.is_none_or(|games| self.state.finished < games)
    }

    /// Whether the match was cut off unintentionally, with an unfinished game or a score that resuming would recover.
    pub fn was_interrupted(&self) -> bool {
        let has_something_to_lose = self.is_unfinished() || self.score() != Score::default();
        self.has_moves && has_something_to_lose && self.can_be_carried_on() && !self.was_ended
    }

    /// Whether `event` must begin a new journal, because it resets a non-zero score, begins a game after other teams'
    /// abandoned one, or decides a game for a different line-up than the one that earned the score.
    pub(super) fn needs_a_new_journal_for(&self, event: &Event) -> bool {
        if event.is_a_reset() {
            return self.drawn_score() != Score::default();
        }
        if matches!(event, Event::NewGame { .. }) && self.score_owners.is_none() {
            return self.has_moves && self.line_up_at_last_move.teams != self.teams;
        }
        self.other_score_owners(&self.teams).is_some() && {
            let mut next = self.state.clone();
            next.apply(event);
            next.decided_score() != self.state.decided_score()
        }
    }

    /// Replaces the robots' running score in `event` with this journal's score. The event must already have been
    /// applied.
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
            self.line_up_at_last_move = LineUp {
                teams: self.teams.clone(),
                players: self.state.players.clone(),
            };
        }
        self.has_moves |= is_a_move;
        self.seconds = timed.time;
        self.was_ended = false;
    }

    pub(super) fn annotate(&mut self, annotation: Annotation) {
        match annotation {
            Annotation::Teams(teams) => {
                // A journal that continues a game begins with that game's moves, and then names its teams.
                if self.seconds == 0.0 {
                    self.line_up_at_last_move.teams.clone_from(&teams);
                }
                self.teams = teams;
            }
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

/// A journal line that records the class's settings or decisions, as opposed to an event from the robots.
#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub(super) enum Annotation {
    Teams(Teams),
    /// The teams were only renamed, so the score so far belongs to the current names.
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
