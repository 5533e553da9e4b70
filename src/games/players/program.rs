//! The trait for player programs that people have written, and the request ([`Question`]) that such a program gets for
//! each move.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use crate::games::rules::{Board, Game, Move};
use crate::games::runtime_game::{GameList, Record};
use crate::message::{Text, text};

/// A request for a move, with all that a player program is told about the game.
#[derive(Clone, Debug, Serialize)]
pub struct Question {
    pub game: String,
    /// The program's seat. Seat 0 is the side that began.
    pub seat: usize,
    pub legal: Vec<String>,
    /// The names of the moves so far, leaving out those that are hidden from this seat.
    pub moves: Vec<String>,
    /// The seat that made each move in `moves`, or `None` for a chance event.
    pub movers: Vec<Option<usize>>,
    pub picture: Vec<String>,
    pub facts: BTreeMap<&'static str, Vec<i32>>,
    pub observation: Vec<f32>,
    /// The picture's cells in reading order: 1 for this seat's pieces, -1 for the opponent's, and otherwise 0.
    pub board: Vec<i16>,
    /// A random seed, with which a program can make random choices and still play reproducible games.
    pub seed: u16,
    #[serde(skip)]
    pub legal_moves: Vec<Move>,
}

/// A program's reply: the name of its move, or the reason why it forfeits the game.
pub type Answer = Result<String, Text>;

pub trait Program: Send + Sync + fmt::Debug {
    /// The program's name, as shown in tables of results.
    fn name(&self) -> &str;
    /// The program's identifier in events. It is spelled so that it cannot be mistaken for a built-in player.
    fn label(&self) -> String {
        format!("{}.aseba", self.name())
    }
    /// The source of an Aseba player, which the journal stores so that a resumed match uses the same program. `None`
    /// for other kinds of program.
    fn file_text(&self) -> Option<String> {
        None
    }
    fn plays(&self, game: &str) -> bool {
        game == Board::NAME
    }
    /// Starts a session for one game. Each game has a session of its own, so a program may keep state during a game.
    fn new_session(self: Arc<Self>) -> Box<dyn ProgramSession>;
}

/// A running instance of a player program, for one game.
pub trait ProgramSession: Send {
    fn ask(&mut self, question: &Question);
    /// Returns the answer to the last question, or `None` if it is not ready yet. If `waits` is true, this blocks until
    /// the answer is ready, and so is never `None` after a question.
    fn answer(&mut self, waits: bool) -> Option<Answer>;
}

impl Question {
    /// Builds the request for a move from `seat`, which must be to move in `record`.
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

    /// Builds the request for a move in the tic-tac-toe position after `moves`.
    pub fn in_tictactoe(moves: &[Move], seed: u64) -> Self {
        let mut record = Record::new(GameList::tictactoe());
        for (number, chosen) in moves.iter().enumerate() {
            record.play(Some(number % 2), *chosen);
        }
        Self::new(&record, moves.len() % 2, seed)
    }

    /// Converts a program's answer to a legal move. The error is the reason why the program forfeits.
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

    /// Sends this question to a program's session, waits for the answer, and checks that it is a legal move.
    pub fn put_to(&self, seat: &mut dyn ProgramSession) -> Result<Move, Text> {
        seat.ask(self);
        self.accept(seat.answer(true).expect("it has waited"))
    }
}

/// The beginning of a program's output, quoted and escaped so that control characters in it cannot affect a terminal.
pub fn excerpt(written: &str) -> String {
    const SHOWN: usize = 60;
    format!("{:?}", written.trim().chars().take(SHOWN).collect::<String>())
}
