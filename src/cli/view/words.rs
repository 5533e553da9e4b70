//! Events in plain words.

use crate::cli::language::translated;
use crate::game::{Cell, Mark};
use crate::language::text;
use crate::problem::Problem;
use crate::table::{Event, GameStage, MatchState, Score, Stop, Via};

pub const BEGIN: &str =
    "Put both robots on their marks on a fresh sheet, put the pen in, and press the master's centre button.";

pub fn score(Score { cross, square, draws }: Score) -> String {
    format!("crosses {cross}, squares {square}, draws {draws}")
}

pub fn event(event: &Event) -> String {
    match event {
        Event::Ready => "Both robots are ready.".to_owned(),
        Event::TakenOver => {
            "The robots' own game and score go on. To start afresh, abandon the game and reset the score.".to_owned()
        }
        Event::Players { cross, square } => format!("Crosses: {cross}. Squares: {square}."),
        Event::NewGame { game } => format!("Game {game} begins."),
        Event::Turn { mark } => format!("It is {mark}'s turn."),
        Event::Move { mark, xy } => format!("A {mark} at {xy}."),
        Event::Refused { xy } => format!("{xy} is taken. The same player goes again."),
        Event::Drawn { xy, via: Via::Infrared } => format!("Drawn at {xy}, ordered by infrared."),
        Event::Drawn { xy, via: Via::Host } => format!("Drawn at {xy}, ordered through the host."),
        Event::GameOver {
            winner: Some(mark),
            score: total,
        } => {
            format!("The game goes to {mark}! Score: {}.", score(*total))
        }
        Event::GameOver {
            winner: None,
            score: total,
        } => format!("The game is a draw. Score: {}.", score(*total)),
        Event::Abandoned => "The game is abandoned.".to_owned(),
        Event::Parked => "The drawer is home. Take the pen out before you lift it.".to_owned(),
        Event::Score { score: total } => format!("Score: {}.", score(*total)),
        Event::Away { robot } => {
            format!("The {robot} does not answer. Check its cable and that it is on; play goes on when it is back.")
        }
        Event::Back { robot } => format!("The {robot} is back."),
        Event::Reloading { robot, fault: None } => {
            format!("The {robot} has lost its program, and is being loaded again.")
        }
        Event::Reloading {
            robot,
            fault: Some(fault),
        } => {
            format!("The {robot} is being loaded again after a fault: {}", translated(fault))
        }
        Event::Stopped(stop) => stopped(stop),
        Event::Resumed => "Play goes on.".to_owned(),
    }
}

/// What people should do once `event` has happened, if anything.
pub fn prompt(event: &Event, state: &MatchState, is_simulated: bool) -> Option<String> {
    match event {
        Event::Ready | Event::Parked if state.stage == GameStage::Parked => Some(BEGIN.to_owned()),
        Event::Stopped(stop) => Some(cure(stop, is_simulated)),
        _ => None,
    }
}

pub fn stopped(stop: &Stop) -> String {
    let cause = Problem::Stop {
        stop: stop.clone(),
        is_simulated: false,
    }
    .line();
    translated(&text!(cause; en: "Stopped: {cause}.", fr: "Arrêt : {cause}.", de: "Angehalten: {cause}.")).to_owned()
}

pub fn cure(stop: &Stop, is_simulated: bool) -> String {
    translated(
        &Problem::Stop {
            stop: stop.clone(),
            is_simulated,
        }
        .cure_in_terminal(),
    )
    .to_owned()
}

pub fn symbol(mark: Option<Mark>) -> &'static str {
    mark.map_or(".", |mark| ["X", "O"][mark as usize])
}

pub fn board(state: &MatchState) -> Vec<String> {
    let cells: Vec<&str> = Cell::all().map(|cell| symbol(state.board().at(cell))).collect();
    cells.chunks(3).map(|row| row.join(" ")).collect()
}
