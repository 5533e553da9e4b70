//! The state of a match, computed by applying its events in order. The table, the views and the journal
//! all use this code.

use serde::{Deserialize, Serialize};

use super::event::{Event, Ruling, Score};
use crate::games::players::Player;
use crate::games::players::team_mark::TeamMarks;
use crate::games::rules::{Board, Cell, Finish, Mark};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GameStage {
    Playing,
    /// The game has ended or was abandoned, and the drawer is on its way home.
    Ended,
    /// No game is in progress and the drawer is on its start mark. This is also the stage before the first game.
    Parked,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MatchState {
    /// The player of crosses, then the player of squares.
    pub players: [Player; 2],
    /// The number of games that have begun.
    pub games: u32,
    /// The number of games that were played to their end.
    pub finished: u32,
    pub stage: GameStage,
    /// The moves of the latest game, in order.
    pub moves: Vec<(Mark, Cell)>,
    pub drawn: usize,
    pub was_abandoned: bool,
    pub score: Score,
    /// The master's verdict on the latest move, if the master has overruled the standard rules.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ruling: Option<Ruling>,
    #[serde(skip_serializing_if = "TeamMarks::are_usual")]
    pub marks: TeamMarks,
}

impl Default for MatchState {
    fn default() -> Self {
        Self {
            players: Player::PEOPLE,
            games: 0,
            finished: 0,
            stage: GameStage::Parked,
            moves: Vec::new(),
            drawn: 0,
            was_abandoned: false,
            score: Score::default(),
            ruling: None,
            marks: TeamMarks::default(),
        }
    }
}

impl MatchState {
    pub fn apply(&mut self, event: &Event) {
        match event {
            Event::Players { cross, square } => self.players = [cross.clone(), square.clone()],
            Event::NewGame { game } => {
                self.games = *game;
                self.stage = GameStage::Playing;
                self.drawn = 0;
                self.was_abandoned = false;
                self.moves.clear();
                self.ruling = None;
            }
            // An illegal move is ignored. It can occur because a journal may have been edited.
            Event::Move { mark, xy } if self.allows(*mark, *xy) => {
                self.moves.push((*mark, *xy));
                self.ruling = None;
            }
            Event::Ruling { result } => self.ruling = Some(*result),
            Event::Marks(marks) => self.marks = marks.clone(),
            Event::Drawn { .. } => self.drawn = self.moves.len().min(self.drawn + 1),
            Event::GameOver { score, .. } => {
                self.stage = GameStage::Ended;
                self.score = *score;
                self.finished += 1;
            }
            Event::Abandoned => {
                self.stage = GameStage::Ended;
                self.was_abandoned = true;
            }
            Event::Parked => self.stage = GameStage::Parked,
            Event::Score { score } => self.score = *score,
            _ => {}
        }
    }

    /// The board of the latest game. Crosses move first in the first game, and the starting side
    /// alternates between games.
    pub fn board(&self) -> Board {
        let first = if self.games.is_multiple_of(2) && self.games > 0 {
            Mark::Square
        } else {
            Mark::Cross
        };
        self.moves
            .iter()
            .fold(Board::new(first), |board, (_, cell)| board.after(*cell))
    }

    /// The result of the latest game, or `None` if it is undecided. A ruling by the master overrides
    /// the standard rules.
    pub fn finish(&self) -> Option<Finish> {
        self.ruling.map_or_else(|| self.board().finish(), Ruling::finish)
    }

    /// The score, including the result of a game that is already decided but whose last mark has not been drawn yet.
    pub fn decided_score(&self) -> Score {
        match self.finish().filter(|_| self.stage == GameStage::Playing) {
            Some(Finish::Win(mark)) => self.score.after(Some(mark)),
            Some(Finish::Draw) => self.score.after(None),
            None => self.score,
        }
    }

    pub fn player_to_move(&self) -> &Player {
        &self.players[self.board().to_move() as usize]
    }

    pub fn allows(&self, mark: Mark, cell: Cell) -> bool {
        let board = self.board();
        self.stage == GameStage::Playing
            && self.finish().is_none()
            && board.to_move() == mark
            && board.at(cell).is_none()
    }

    /// The current game's first move whose mark has not yet been confirmed as drawn, if any.
    pub fn undrawn(&self) -> Option<(Mark, Cell)> {
        self.moves
            .get(self.drawn)
            .copied()
            .filter(|_| self.stage == GameStage::Playing)
    }
}
