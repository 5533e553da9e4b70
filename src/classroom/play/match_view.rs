//! What viewers see of a match.

use serde::Serialize;

use super::match_driver::MatchDriver;
use super::robot_messages::{RobotMessage, RobotMessages};
use crate::classroom::problem::{PageWords, Problem};
use crate::classroom::storage::journal::{MatchName, Teams};
use crate::games::players::Player;
use crate::games::players::team_mark::TeamMarks;
use crate::games::rules::{Cell, Finish, Mark};
use crate::robots::table::{Cause, Cursor, Event, GameStage, MatchState, Role, Score, Stop, TimedEvent};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MatchView {
    #[serde(flatten)]
    pub game: GameView,
    /// The match's name in the list of past matches. `None` until something of the match has been stored.
    #[serde(rename = "match")]
    pub name: Option<MatchName>,
    pub simulated: bool,
    /// The score that people see. It counts a game as soon as the deciding move is made, whereas `score` counts it only
    /// once the last mark is drawn.
    pub decided_score: Score,
    /// The score of the teams and players who played before the current ones. It is shown until the current ones have
    /// decided a game.
    pub earlier_score: Option<EarlierScore>,
    /// The sides whose player program is not available, and which wait for the teacher to choose a player.
    pub unseated: Vec<Mark>,
    /// How many of the moves are on the paper.
    pub drawn: usize,
    /// The cell whose mark the drawer has yet to finish.
    pub drawing: Option<Cell>,
    pub turn: Option<Mark>,
    pub awaits_move: bool,
    pub awaits_game: bool,
    pub paused: bool,
    /// Whether the computer is to move in a paused match, and waits for a `step` action.
    pub awaits_step: bool,
    pub level: i16,
    pub choice: Option<Cursor>,
    /// The occupied cell that the master has just refused as a move.
    pub refused: Option<Cell>,
    pub stop: Option<Stop>,
    pub stop_words: Option<PageWords>,
    /// A notice about something that people must know of, but which does not stop play.
    pub notice: Option<PageWords>,
    /// Whether a real drawer that the host does not guide has no calibration, and nobody has chosen to play without
    /// one.
    pub needs_calibration: bool,
    /// Whether the match is ending. It is over once the motors are confirmed to have stopped.
    pub ending: bool,
    /// The robots that do not answer.
    pub away: Vec<Role>,
    pub said: Vec<RobotMessage>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EarlierScore {
    pub teams: Teams,
    pub players: Players,
    pub score: Score,
}

/// The latest game of a match.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GameView {
    /// The game's number within the match.
    pub game: u32,
    pub first: Mark,
    pub moves: Vec<MoveView>,
    pub result: Option<GameResult>,
    pub score: Score,
    pub players: Players,
    pub marks: TeamMarks,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MoveView {
    pub mark: Mark,
    pub xy: Cell,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum GameResult {
    Cross,
    Square,
    Draw,
    Abandoned,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Players {
    pub cross: Player,
    pub square: Player,
}

/// Tracks the parts of a [`MatchView`] that the table itself does not store.
pub struct ViewTracker {
    /// The cursor of the on-screen buttons that stand in for a real master's buttons. `None` until somebody presses
    /// them.
    pub choice: Option<Cursor>,
    pub notice: Option<PageWords>,
    away: Vec<Role>,
    refused: Option<Cell>,
    messages: RobotMessages,
}

impl From<[Player; 2]> for Players {
    fn from([cross, square]: [Player; 2]) -> Self {
        Self { cross, square }
    }
}

impl GameView {
    pub fn of(state: &MatchState) -> Self {
        let board = state.board();
        let result = match state.finish() {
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
            players: state.players.clone().into(),
            marks: state.marks.clone(),
        }
    }
}

impl ViewTracker {
    pub fn new(state: &MatchState) -> Self {
        Self {
            choice: None,
            notice: None,
            away: Vec::new(),
            refused: None,
            messages: RobotMessages::new(state),
        }
    }

    pub fn follow(&mut self, events: &[TimedEvent], driver: &MatchDriver) {
        for timed in events {
            if let Some(stop) = transient_stop(&timed.event) {
                let is_simulated = driver.is_simulated();
                self.notice = Some(Problem::Stop { stop, is_simulated }.page_words());
            }
            match timed.event {
                Event::Forfeit { ref reason, .. } => {
                    self.notice = Some(Problem::Forfeit(reason.clone().unwrap_or_default()).page_words());
                }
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
        self.messages
            .follow(events, driver.table.state(), driver.table.snapshot());
    }

    pub fn view(&self, driver: &MatchDriver) -> MatchView {
        let state = driver.table.state();
        let board = state.board();
        let is_undecided = state.stage == GameStage::Playing && state.finish().is_none();
        let is_simulated = driver.is_simulated();
        let stop = driver.table.stop().cloned();
        MatchView {
            game: GameView::of(state),
            name: None,
            decided_score: state.decided_score(),
            earlier_score: None,
            unseated: Vec::new(),
            simulated: is_simulated,
            drawn: state.drawn,
            drawing: driver.table.cell_being_drawn(),
            turn: is_undecided.then(|| board.to_move()),
            awaits_move: driver.awaits_move(),
            awaits_game: driver.awaits_game(),
            paused: driver.table.is_paused(),
            awaits_step: driver.table.awaits_step(),
            level: driver.table.level(),
            choice: driver.table.choice().map(|on_master| self.choice.unwrap_or(on_master)),
            refused: self.refused,
            stop_words: stop
                .clone()
                .map(|stop| Problem::Stop { stop, is_simulated }.page_words()),
            stop,
            away: self.away.clone(),
            notice: self.notice.clone(),
            needs_calibration: false,
            ending: false,
            said: self.messages.all(),
        }
    }
}

/// The stop for a problem from which the table recovers at once, if `event` reports one. Such a stop is shown as a
/// notice, since nobody would otherwise have time to read it.
fn transient_stop(event: &Event) -> Option<Stop> {
    match event {
        Event::Stopped(stop) if stop.cause == Cause::MissedMoves => Some(stop.clone()),
        Event::Reloading {
            robot: Role::Master,
            fault: Some(fault),
        } => Some(Stop::new(Cause::ProgramFault, Role::Master).with_detail(fault.clone())),
        _ => None,
    }
}
