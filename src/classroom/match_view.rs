//! What viewers see of a match.

use serde::Serialize;

use super::match_driver::MatchDriver;
use super::robot_messages::{RobotMessage, RobotMessages};
use crate::game::{Cell, Finish, Mark};
use crate::problem::{PageWords, Problem};
use crate::search::Player;
use crate::table::{Choice, Event, GameStage, MatchState, Role, Score, Stop, TimedEvent};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MatchView {
    #[serde(flatten)]
    pub game: GameView,
    pub simulated: bool,
    pub players: Players,
    /// How many of the moves are on the paper.
    pub drawn: usize,
    pub turn: Option<Mark>,
    pub awaits_move: bool,
    pub awaits_game: bool,
    pub choice: Option<Choice>,
    /// The taken cell that the master has just refused.
    pub refused: Option<Cell>,
    pub stop: Option<Stop>,
    pub stop_words: Option<PageWords>,
    /// The robots that do not answer.
    pub away: Vec<Role>,
    pub said: Vec<RobotMessage>,
}

/// The latest game of a match.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct GameView {
    /// Its number.
    pub game: u32,
    pub first: Mark,
    pub moves: Vec<MoveView>,
    pub result: Option<GameResult>,
    pub score: Score,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct MoveView {
    pub mark: Mark,
    pub xy: Cell,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum GameResult {
    Cross,
    Square,
    Draw,
    Abandoned,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Players {
    pub cross: Player,
    pub square: Player,
}

/// What a view shows that the table itself does not keep.
#[derive(Default)]
pub struct ViewTracker {
    /// The one on the picture of a real master's buttons, once somebody has pressed them.
    pub choice: Option<Choice>,
    away: Vec<Role>,
    refused: Option<Cell>,
    messages: RobotMessages,
}

impl GameView {
    pub fn of(state: &MatchState) -> Self {
        let board = state.board();
        let result = match board.finish() {
            Some(Finish::Win(Mark::Cross)) => Some(GameResult::Cross),
            Some(Finish::Win(Mark::Square)) => Some(GameResult::Square),
            Some(Finish::Draw) => Some(GameResult::Draw),
            None if state.was_abandoned => Some(GameResult::Abandoned),
            None => None,
        };
        Self {
            game: state.games,
            first: state.moves.first().map_or(board.to_move(), |(mark, _)| *mark),
            moves: state.moves.iter().map(|&(mark, xy)| MoveView { mark, xy }).collect(),
            result,
            score: state.score,
        }
    }
}

impl ViewTracker {
    pub fn follow(&mut self, events: &[TimedEvent], driver: &MatchDriver) {
        for timed in events {
            match timed.event {
                Event::Away { robot } => self.away.push(robot),
                Event::Back { robot } => self.away.retain(|away| *away != robot),
                Event::Refused { xy } => {
                    self.refused = Some(xy);
                    self.choice = None;
                }
                Event::Turn { .. } | Event::Move { .. } => {
                    self.refused = None;
                    self.choice = None;
                }
                _ => {}
            }
        }
        self.messages.follow(events, driver.table.snapshot());
    }

    pub fn view(&self, driver: &MatchDriver) -> MatchView {
        let state = driver.table.state();
        let board = state.board();
        let is_undecided = state.stage == GameStage::Playing && board.finish().is_none();
        let is_simulated = driver.is_simulated();
        let stop = driver.table.stop().cloned();
        let [cross, square] = state.players;
        MatchView {
            game: GameView::of(state),
            simulated: is_simulated,
            players: Players { cross, square },
            drawn: state.drawn,
            turn: is_undecided.then(|| board.to_move()),
            awaits_move: driver.awaits_move(),
            awaits_game: driver.awaits_game(),
            choice: driver.table.choice().map(|on_master| self.choice.unwrap_or(on_master)),
            refused: self.refused,
            stop_words: stop
                .clone()
                .map(|stop| Problem::Stop { stop, is_simulated }.page_words()),
            stop,
            away: self.away.clone(),
            said: self.messages.latest(),
        }
    }
}
