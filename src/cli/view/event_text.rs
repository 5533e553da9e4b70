//! Formats a match's events as text for the terminal.

use crate::classroom::problem::{Problem, robot_name};
use crate::classroom::storage::journal::Teams;
use crate::cli::language::{translate, translated};
use crate::cli::output_streams::printable;
use crate::games::players::Player;
use crate::games::rules::{Cell, Mark};
use crate::message::{Text, text};
use crate::robots::table::{Event, GameStage, MatchState, Ruling, Score, Stop, Via};

pub fn score(Score { cross, square, draws }: Score) -> String {
    translate!("score.all", cross, square, draws)
}

/// Formats the teams' names with their sides. Returns `None` if neither team has a name.
pub fn teams(teams: &Teams) -> Option<String> {
    let named = [
        (translate!("score.crosses"), &teams.cross),
        (translate!("score.squares"), &teams.square),
    ]
    .into_iter();
    // Names are quoted and escaped, so that a name cannot send control sequences to the terminal.
    let names = named
        .filter(|(_, name)| !name.as_str().is_empty())
        .map(|(side, name)| format!("{:?} ({side})", name.as_str()));
    names.reduce(|first, second| translate!("score.teams", first, second))
}

/// Describes an event in words. `state` is the match's state after the event.
pub fn event(event: &Event, state: &MatchState) -> String {
    match event {
        Event::Ready => translate!("event.ready"),
        Event::TakenOver => {
            translate!("event.taken_over")
        }
        Event::Players { cross, square } => printable(&translate!(
            "event.players",
            cross = player_name(cross),
            square = player_name(square)
        )),
        Event::NewGame { game } => translate!("event.new_game", game),
        Event::Turn { mark } => translate!("event.turn", mark = mark_name(*mark)),
        Event::Move { mark, xy } => translate!("event.move", mark = mark_name(*mark), xy),
        Event::Ruling { result: Ruling::PlayOn } => translate!("event.play_on"),
        Event::Ruling { .. } => translate!("event.decided"),
        Event::Forfeit { mark, reason } => {
            let reason = reason.clone().unwrap_or_default();
            translate!("event.forfeit", mark = mark_name(*mark), reason)
        }
        Event::Marks(marks) if marks.are_usual() => translate!("event.usual_marks"),
        Event::Marks(_) => translate!("event.own_marks"),
        Event::Refused { xy } if state.board().at(*xy).is_none() => {
            translate!("event.refused", xy)
        }
        Event::Refused { xy } => translate!("event.taken", xy),
        Event::Drawn { xy, via: Via::Infrared } => translate!("event.drawn_by_infrared", xy),
        Event::Drawn { xy, via: Via::Host } => translate!("event.drawn_through_host", xy),
        Event::GameOver {
            winner: Some(mark),
            score: total,
        } => {
            translate!("event.win", mark = mark_name(*mark), score = score(*total))
        }
        Event::GameOver {
            winner: None,
            score: total,
        } => translate!("event.draw", score = score(*total)),
        Event::Abandoned => translate!("event.abandoned"),
        Event::Parked => translate!("event.parked"),
        Event::Score { score: total } => translate!("event.score", score = score(*total)),
        Event::Away { robot } => {
            let robot = robot_name(*robot);
            sentence(&text!("event.robot_lost", robot))
        }
        Event::Back { robot } => {
            let robot = robot_name(*robot);
            sentence(&text!("event.robot_back", robot))
        }
        Event::Reloading { robot, fault: None } => {
            let robot = robot_name(*robot);
            sentence(&text!("event.reloading", robot))
        }
        Event::Reloading {
            robot,
            fault: Some(fault),
        } => {
            let robot = robot_name(*robot);
            sentence(&text!("event.reloading_after_fault", robot, fault))
        }
        Event::Stopped(stop) => stopped(stop),
        Event::Resumed => translate!("event.resumed"),
    }
}

fn sentence(clause: &Text) -> String {
    translated(&clause.as_sentence()).to_owned()
}

/// Returns the prompt that tells people what to do after `event`, if they need to do anything.
pub fn prompt(event: &Event, state: &MatchState, is_simulated: bool) -> Option<String> {
    match event {
        Event::Ready | Event::Parked if state.stage == GameStage::Parked => Some(translate!("prompt.begin")),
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
    translate!("event.stopped", cause)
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

/// A player's name as it is typed in options. Only `human` is an ordinary word, and is translated.
pub fn player_name(player: &Player) -> Text {
    if *player == Player::Human {
        text!("event.human")
    } else {
        Text::verbatim(player)
    }
}

pub fn mark_name(mark: Mark) -> Text {
    match mark {
        Mark::Cross => text!("page.cell.cross"),
        Mark::Square => text!("page.cell.square"),
    }
}

pub fn symbol(mark: Option<Mark>) -> &'static str {
    mark.map_or(".", |mark| ["X", "O"][mark as usize])
}

pub fn board(state: &MatchState) -> Vec<String> {
    let cells: Vec<&str> = Cell::all().map(|cell| symbol(state.board().at(cell))).collect();
    cells.chunks(3).map(|row| row.join(" ")).collect()
}
