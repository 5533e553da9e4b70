//! Events in plain words.

use crate::classroom::problem::{Problem, the};
use crate::classroom::storage::journal::Teams;
use crate::cli::language::translated;
use crate::cli::players::printable;
use crate::games::rules::{Cell, Mark};
use crate::message::{Text, text};
use crate::robots::table::{Event, GameStage, MatchState, Ruling, Score, Stop, Via};

pub const BEGIN: &str =
    "Put both robots on their marks on a fresh sheet, put the pen in, and press the master's centre button.";

pub fn score(Score { cross, square, draws }: Score) -> String {
    format!("crosses {cross}, squares {square}, draws {draws}")
}

/// `None` unless one has a name.
pub fn teams(teams: &Teams) -> Option<String> {
    let named = [("crosses", &teams.cross), ("squares", &teams.square)].into_iter();
    // Quoted with escapes, so that a name cannot command the terminal.
    let names: Vec<String> = named
        .filter(|(_, name)| !name.as_str().is_empty())
        .map(|(side, name)| format!("{:?} ({side})", name.as_str()))
        .collect();
    (!names.is_empty()).then(|| names.join(" against "))
}

/// `state` is the match once it has happened.
pub fn event(event: &Event, state: &MatchState) -> String {
    match event {
        Event::Ready => "Both robots are ready.".to_owned(),
        Event::TakenOver => {
            "The robots' own game and score go on. To start afresh, abandon the game and reset the score.".to_owned()
        }
        Event::Players { cross, square } => printable(&format!("Crosses: {cross}. Squares: {square}.")),
        Event::NewGame { game } => format!("Game {game} begins."),
        Event::Turn { mark } => format!("It is {mark}'s turn."),
        Event::Move { mark, xy } => format!("A {mark} at {xy}."),
        Event::Ruling { result: Ruling::PlayOn } => "By this master's rules, the game goes on.".to_owned(),
        Event::Ruling { .. } => "By this master's rules, that move decides the game.".to_owned(),
        Event::Forfeit { mark, reason } => {
            let reason = reason.clone().unwrap_or_default();
            format!(
                "The program of {mark} has failed, and a person takes over: {}.",
                translated(&reason)
            )
        }
        Event::Marks(marks) if marks.are_usual() => "The drawer draws crosses and squares.".to_owned(),
        Event::Marks(_) => "The drawer draws the teams' own marks.".to_owned(),
        Event::Refused { xy } if state.board().at(*xy).is_none() => {
            format!("The master refuses {xy}. The same player goes again.")
        }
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
            let robot = the(*robot);
            sentence(&text!(robot;
                en: "{robot} does not answer. Check its cable and that it is on; play goes on when it is back",
                fr: "{robot} ne répond pas. Vérifiez son câble et qu’il est allumé ; le jeu reprend à son retour",
                de: "{robot} antwortet nicht. Prüfen Sie das Kabel und ob er eingeschaltet ist; danach geht es weiter",
            ))
        }
        Event::Back { robot } => {
            let robot = the(*robot);
            sentence(&text!(robot; en: "{robot} is back", fr: "{robot} est de retour", de: "{robot} ist wieder da"))
        }
        Event::Reloading { robot, fault: None } => {
            let robot = the(*robot);
            sentence(&text!(robot;
                en: "{robot} has lost its program, and is being loaded again",
                fr: "{robot} a perdu son programme, qui est rechargé",
                de: "{robot} hat sein Programm verloren und wird neu geladen",
            ))
        }
        Event::Reloading {
            robot,
            fault: Some(fault),
        } => {
            let robot = the(*robot);
            sentence(&text!(robot, fault;
                en: "{robot} is being loaded again after a fault: {fault}",
                fr: "{robot} est rechargé après une erreur : {fault}",
                de: "{robot} wird nach einem Fehler neu geladen: {fault}",
            ))
        }
        Event::Stopped(stop) => stopped(stop),
        Event::Resumed => "Play goes on.".to_owned(),
    }
}

fn sentence(clause: &Text) -> String {
    translated(&clause.as_sentence()).to_owned()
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
