//! The trait of a player that people have written, and the question that such a program is asked at each move.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use crate::games::rules::{Board, Game, Move};
use crate::games::runtime_game::{GameList, Record};
use crate::message::{Text, text};

/// All that a program is told before a move.
#[derive(Clone, Debug, Serialize)]
pub struct Question {
    pub game: String,
    /// 0 for the side that began.
    pub seat: usize,
    pub legal: Vec<String>,
    /// The game so far, as far as this seat has seen it.
    pub moves: Vec<String>,
    /// The seat that made each of those, or `None` for chance.
    pub movers: Vec<Option<usize>>,
    pub picture: Vec<String>,
    pub facts: BTreeMap<&'static str, Vec<i32>>,
    pub observation: Vec<f32>,
    /// The picture's cells in reading order: 1 for this seat's, -1 for the other's, and otherwise 0.
    pub board: Vec<i16>,
    /// For a program that wants chance, and repeatable games too.
    pub seed: u16,
    #[serde(skip)]
    pub legal_moves: Vec<Move>,
}

/// The name of a move, or the reason why the game is forfeited.
pub type Answer = Result<String, Text>;

pub trait Program: Send + Sync + fmt::Debug {
    /// For tables of results.
    fn name(&self) -> &str;
    /// As events spell it, so that it cannot be taken for a built-in player.
    fn label(&self) -> String {
        format!("{}.aseba", self.name())
    }
    /// The text of an Aseba player, which a journal keeps so that its match goes on with the same program.
    fn file_text(&self) -> Option<String> {
        None
    }
    fn plays(&self, game: &str) -> bool {
        game == Board::NAME
    }
    /// Each game has a seat of its own, so a program may remember the game that it is in.
    fn new_session(self: Arc<Self>) -> Box<dyn ProgramSession>;
}

/// A program in one game.
pub trait ProgramSession: Send {
    fn ask(&mut self, question: &Question);
    /// `None` while it thinks. With `waits`, it is never `None` after a question.
    fn answer(&mut self, waits: bool) -> Option<Answer>;
}

impl Question {
    /// For a seat whose move is due.
    pub fn new(record: &Record, seat: usize, seed: u64) -> Self {
        let position = record.now();
        let picture = position.picture(Some(seat));
        let own = if seat == 0 { 'X' } else { 'O' };
        let holder = |cell: char| match cell {
            'X' | 'O' if cell == own => 1,
            'X' | 'O' => -1,
            _ => 0,
        };
        let seen = || record.steps_seen_by(Some(seat)).map(|(_, step)| step);
        Self {
            game: position.name().to_owned(),
            seat,
            legal: position.legal_names(Some(seat)),
            moves: seen().map(|step| record.name_of(step)).collect(),
            movers: seen().map(|step| step.mover).collect(),
            board: picture.iter().flat_map(|row| row.chars()).map(holder).collect(),
            picture,
            facts: position.facts(Some(seat)).into_iter().collect(),
            observation: position.observation(seat),
            seed: crate::games::rules::scramble(seed) as u16,
            legal_moves: position.legal_moves(Some(seat)),
        }
    }

    /// About the position after `moves`.
    pub fn in_tictactoe(moves: &[Move], seed: u64) -> Self {
        let mut record = Record::new(GameList::tictactoe());
        for (number, chosen) in moves.iter().enumerate() {
            record.play(Some(number % 2), *chosen);
        }
        Self::new(&record, moves.len() % 2, seed)
    }

    /// The move that an answer names, if it is legal.
    pub fn accept(&self, answer: Answer) -> Result<Move, Text> {
        let name = answer?;
        let found = self
            .legal
            .iter()
            .position(|legal| legal.eq_ignore_ascii_case(name.trim()));
        found.map(|index| self.legal_moves[index]).ok_or_else(|| {
            let name = excerpt(&name);
            text!("player.illegal_move", name)
        })
    }

    /// Asks, and waits for the move.
    pub fn put_to(&self, seat: &mut dyn ProgramSession) -> Result<Move, Text> {
        seat.ask(self);
        self.accept(seat.answer(true).expect("it has waited"))
    }
}

/// The beginning of what a program has written, quoted with escapes, so that it cannot command a terminal.
pub fn excerpt(written: &str) -> String {
    const SHOWN: usize = 60;
    format!("{:?}", written.trim().chars().take(SHOWN).collect::<String>())
}
