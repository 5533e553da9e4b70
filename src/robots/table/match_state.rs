//! A match as its events tell it. The same fold serves the table, the views and the journal.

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
    /// Also before the first game.
    Parked,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MatchState {
    /// Cross, then square.
    pub players: [Player; 2],
    /// How many games have begun, and how many were played to their end.
    pub games: u32,
    pub finished: u32,
    pub stage: GameStage,
    /// Of the latest game.
    pub moves: Vec<(Mark, Cell)>,
    pub drawn: usize,
    pub was_abandoned: bool,
    pub score: Score,
    /// Of the latest move, if the master has made one.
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
            // A journal may have been edited, so a move that breaks the rules is left out.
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

    /// Cross begins the first game, then they alternate.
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

    /// The master is the referee. Until it says otherwise, the usual rules hold.
    pub fn finish(&self) -> Option<Finish> {
        self.ruling.map_or_else(|| self.board().finish(), Ruling::finish)
    }

    /// The score with the result of a game that is decided, and whose last mark has yet to be drawn.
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

    /// The move whose mark is not known to be on the paper yet.
    pub fn undrawn(&self) -> Option<(Mark, Cell)> {
        self.moves
            .get(self.drawn)
            .copied()
            .filter(|_| self.stage == GameStage::Playing)
    }
}
