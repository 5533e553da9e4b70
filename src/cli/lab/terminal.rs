//! The terminal interface of a lab game: prints the moves and the board, and reads the moves that people type.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use serde_json::json;

use crate::classroom::problem::LabProblem;
use crate::classroom::{Action, Classroom};
use crate::cli::Failure;
use crate::cli::console::print;
use crate::cli::language::{translate, translated};
use crate::cli::output_streams::tell;
use crate::cli::view::typed_lines;
use crate::games::lab::game::LabGame;
use crate::games::lab::view::{LabView, LabViewer, TurnView};
use crate::games::players::Player;

pub struct Terminal {
    is_json: bool,
    /// The WebSocket's URL, ending in `?` or `&` so that one more query parameter can be appended.
    socket: Option<String>,
    typed: Receiver<String>,
    shown: Option<LabView>,
    /// The number of the first turn that is still to be printed. Earlier turns were printed, or were secret at the
    /// time.
    next_turn: usize,
    /// The length of the game's record at the last call of [`Self::show`], for detecting that moves were taken back.
    steps: usize,
    has_quit: bool,
}

/// Returns a seat's label: `X` or `O` for the first two seats of a game with a board picture, and otherwise its number.
fn symbol(seat: usize, now: &LabView) -> String {
    match ["X", "O"].get(seat) {
        Some(symbol) if !now.sight.picture.is_empty() => (*symbol).to_owned(),
        _ => translate!("page.side.number", number = seat + 1),
    }
}

impl Terminal {
    /// Creates the terminal interface. `page` is the teacher's URL of the page, if a page is being served.
    pub fn new(is_json: bool, page: Option<&str>) -> Self {
        let socket = page.map(|page| match page.replacen("http", "ws", 1).split_once('?') {
            Some((address, key)) => format!("{address}ws?{key}&"),
            None => page.replacen("http", "ws", 1) + "ws?",
        });
        Self {
            is_json,
            socket,
            typed: typed_lines(),
            shown: None,
            next_turn: 0,
            steps: 0,
            has_quit: false,
        }
    }

    /// Whether a person has typed `quit`.
    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    /// Prints whatever has changed in the game since the last call, and prompts for the next move.
    pub fn show(&mut self, game: &LabGame) -> Result<(), Failure> {
        let now = game.view(LabViewer::People);
        let steps = game.record().steps().len();
        if steps < std::mem::replace(&mut self.steps, steps) {
            self.next_turn = steps;
        }
        if self.shown.as_ref() == Some(&now) {
            return Ok(());
        }
        for turn in now.turns.iter().filter(|turn| turn.number >= self.next_turn) {
            print(if self.is_json {
                turn_as_json(turn)
            } else {
                turn_as_text(turn, &now)
            })?;
        }
        let has_new_turns = now.turns.last().is_some_and(|turn| turn.number >= self.next_turn);
        let last_mover = self.shown.as_ref().and_then(|shown| shown.to_move);
        if let Some(seat) = last_mover.filter(|_| now.has_secrets && !self.is_json && !now.sight.picture.is_empty()) {
            match (now.to_move == Some(seat), has_new_turns) {
                (true, true) => print(translate!("lab_terminal.try_again"))?,
                (false, false) => print(translate!("lab_terminal.moved_in_secret", side = side(seat, &now)))?,
                _ => {}
            }
        }
        self.next_turn = self.next_turn.max(now.turns.last().map_or(0, |turn| turn.number + 1));
        if self.is_json {
            print_as_json(&now)?;
        } else {
            print_as_text(&now)?;
        }
        if let Some(seat) = game.awaited_seat_of(&Player::Human) {
            let example = match now.legal.len() {
                2 => translate!("lab_terminal.either", one = now.legal[0], other = now.legal[1]),
                moves => now.legal[moves / 2].clone(),
            };
            let or_back = if now.can_take_back {
                translate!("lab_terminal.or_back")
            } else {
                String::new()
            };
            tell(translate!(
                "lab_terminal.your_move",
                side = symbol(seat, &now),
                example,
                or_back
            ));
        } else if let Some((seat, socket)) = game.awaited_seat_of(&Player::Remote).zip(self.socket.as_ref()) {
            tell(translate!(
                "lab_terminal.waiting",
                side = symbol(seat, &now),
                socket,
                seat
            ));
        }
        self.shown = Some(now);
        Ok(())
    }

    /// Reads one typed line if it is a person's turn, and carries it out. `is_the_only_way` means that there is no
    /// page, whose server would otherwise do the waiting, so this method blocks for up to `wait`.
    pub fn listen(&mut self, classroom: &mut Classroom, is_the_only_way: bool, wait: Duration) -> Result<(), Failure> {
        let wait = if is_the_only_way { wait } else { Duration::ZERO };
        let seat = classroom
            .lab_game()
            .and_then(|game| game.awaited_seat_of(&Player::Human));
        if seat.is_none() {
            std::thread::sleep(wait);
            return Ok(());
        }
        let action = match self.typed.recv_timeout(wait) {
            Ok(line) if ["q", "quit"].contains(&line.as_str()) => {
                self.has_quit = true;
                return Ok(());
            }
            Ok(line) if ["back", "undo"].contains(&line.as_str()) => Action::LabTakeBack,
            Ok(name) if !name.is_empty() => Action::LabPlay { name, seat },
            Err(RecvTimeoutError::Disconnected) if is_the_only_way => return Err(LabProblem::InputEnded.into()),
            _ => return Ok(()),
        };
        if let Err(refusal) = classroom.handle(action) {
            tell(translated(&refusal.text));
        }
        Ok(())
    }
}

fn turn_as_json(turn: &TurnView) -> String {
    let TurnView {
        seat,
        name,
        nodes,
        depth,
        ..
    } = turn;
    match seat {
        Some(seat) => json!({ "event": "move", "seat": seat, "move": name, "nodes": nodes, "depth": depth }),
        None => json!({ "event": "chance", "outcome": name }),
    }
    .to_string()
}

fn print_as_json(now: &LabView) -> Result<(), Failure> {
    let mut line = match now.to_move {
        Some(seat) => json!({ "event": "turn", "seat": seat, "legal": now.legal }),
        None => json!({
            "event": "game_over",
            "winner": now.winner,
            "returns": now.returns,
            "forfeit": now.forfeit.as_ref().map(|reason| reason.english()),
        }),
    };
    line["picture"] = json!(now.sight.picture);
    line["facts"] = json!(now.sight.facts);
    print(line)
}

fn side(seat: usize, now: &LabView) -> String {
    format!("{} ({})", symbol(seat, now), now.players[seat])
}

fn turn_as_text(turn: &TurnView, now: &LabView) -> String {
    let TurnView { name, nodes, .. } = turn;
    match turn.seat.map(|seat| side(seat, now)) {
        None => translate!("lab_terminal.chance", name),
        Some(side) if *nodes > 0 => translate!("lab_terminal.searched", side, name, nodes),
        Some(side) => translate!("lab_terminal.played", side, name),
    }
}

fn print_as_text(now: &LabView) -> Result<(), Failure> {
    match now.forfeiter.zip(now.forfeit.as_ref()) {
        Some((seat, reason)) => print(translate!(
            "lab_terminal.forfeit",
            side = side(seat, now),
            reason = translated(reason)
        ))?,
        None => print_the_position(now)?,
    }
    match (now.to_move, now.winner) {
        (Some(_), _) => Ok(()),
        (None, Some(seat)) => print(translate!("lab_terminal.wins", side = side(seat, now))),
        (None, None) if now.forfeit.is_some() => print(translate!("lab_terminal.nobody_wins")),
        (None, None) => print(translate!("lab_terminal.draw")),
    }
}

fn print_the_position(now: &LabView) -> Result<(), Failure> {
    let spaced = |row: &str| row.chars().flat_map(|cell| [' ', cell]).collect::<String>();
    if !now.columns.is_empty() {
        print(format_args!("  {}", spaced(now.columns)))?;
    }
    for (number, row) in (1..).zip(&now.sight.picture) {
        let label = if now.has_row_numbers {
            format!("{number:>2}")
        } else {
            "  ".to_owned()
        };
        print(format_args!("{label}{}", spaced(row)))?;
    }
    for (name, numbers) in now.sight.facts.iter().filter(|(_, numbers)| !numbers.is_empty()) {
        let numbers: Vec<String> = numbers.iter().map(i32::to_string).collect();
        print(format_args!("  {}: {}", name.replace('_', " "), numbers.join(" ")))?;
    }
    Ok(())
}
