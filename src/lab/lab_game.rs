//! One game in the lab, between people, agents or outside programs. Agents think on a worker that the caller supplies.

use serde::Serialize;

use super::duel;
use super::search_job::{PendingSearch, SearchJob, SearchRequest, Worker};
use crate::game::{Game, Move, MoveError, moves_of, read_move};
use crate::language::Text;
use crate::player::{Entrant, Question, Seat};
use crate::search::{AgentError, SearchResult};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Turn {
    /// 0 for the side that began.
    pub seat: usize,
    #[serde(rename = "move")]
    pub name: String,
    /// Positions searched, and how deep. Both are 0 for a move that was not searched for.
    pub nodes: u64,
    pub depth: u8,
}

/// All that a view needs, whatever the game.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LabView {
    pub game: &'static str,
    pub players: [String; 2],
    pub picture: Vec<String>,
    pub columns: &'static str,
    /// Moves are named by their row too.
    pub has_row_numbers: bool,
    /// For each cell of the picture, the move that it stands for.
    pub cells: Vec<Vec<Option<String>>>,
    pub turns: Vec<Turn>,
    pub legal: Vec<String>,
    /// `None` once the game is over.
    pub to_move: Option<usize>,
    pub winner: Option<usize>,
    /// Why the loser has forfeited, if it has.
    pub forfeit: Option<Text>,
}

pub trait LabGame {
    fn view(&self) -> LabView;
    /// The seat whose move must come from outside.
    fn awaited(&self) -> Option<usize>;
    fn is_over(&self) -> bool;
    /// Makes the move of the side whose turn it is.
    fn play(&mut self, text: &str) -> Result<(), MoveError>;
    /// Lets an agent think, and says whether it has just moved.
    fn step(&mut self, worker: Worker) -> Result<bool, AgentError>;
}

pub struct LabGameOf<G> {
    game: G,
    players: [String; 2],
    /// For each seat. The others' moves come from outside.
    is_agent: [bool; 2],
    turns: Vec<Turn>,
    seed: u64,
    moves: Vec<Move>,
    search: Option<Box<dyn PendingSearch>>,
    programs: [Option<Box<dyn Seat>>; 2],
    /// What the program to move is thinking about.
    question: Option<Question>,
    forfeit: Option<Text>,
}

impl<G: Game> LabGameOf<G> {
    pub fn new(entrants: &[Entrant; 2], seed: u64) -> Result<Self, AgentError> {
        let players = entrants.each_ref().map(|entrant| match entrant {
            Entrant::Named(name) => name.trim().to_lowercase(),
            Entrant::Program(program) => program.label(),
        });
        let is_agent = players.each_ref().map(|player| player != "human" && player != "remote");
        for (entrant, is_agent) in entrants.iter().zip(is_agent) {
            // A wrong name is refused now, and not at its first move.
            if is_agent {
                duel::check::<G>(entrant)?;
            }
        }
        Ok(Self {
            game: G::default(),
            players,
            is_agent,
            turns: Vec::new(),
            seed,
            search: None,
            moves: Vec::new(),
            programs: entrants
                .each_ref()
                .map(|entrant| Some(entrant.program()?.clone().sit_down())),
            question: None,
            forfeit: None,
        })
    }

    /// `None` unless the program to move has just moved, or forfeited.
    fn step_program(&mut self) -> Option<()> {
        let program = self.programs[self.seat()].as_mut()?;
        if self.question.is_none() {
            let seed = self.seed.wrapping_add((self.moves.len() as u64) << 32);
            program.ask(self.question.insert(Question::after::<G>(&self.moves, seed)));
        }
        let answer = program.answer(false)?;
        match self.question.take()?.accept(answer) {
            Ok(chosen) => self.make(SearchResult::guess(chosen)),
            Err(reason) => self.forfeit = Some(reason),
        }
        Some(())
    }

    fn seat(&self) -> usize {
        self.turns.len() % 2
    }

    fn make(&mut self, SearchResult { best, nodes, depth, .. }: SearchResult) {
        self.turns.push(Turn {
            seat: self.seat(),
            name: G::move_name(best),
            nodes,
            depth,
        });
        self.moves.push(best);
        self.game.play(best);
    }
}

impl<G: Game> LabGame for LabGameOf<G> {
    fn view(&self) -> LabView {
        let (picture, outcome, mut legal): (_, _, Vec<Move>) =
            (self.game.picture(), self.game.outcome(), moves_of(&self.game));
        legal.sort_unstable();
        let names = |(row, cells): (usize, &String)| {
            (0..cells.chars().count())
                .map(|column| G::move_at(column, row).map(G::move_name))
                .collect()
        };
        LabView {
            game: G::NAME,
            players: self.players.clone(),
            columns: G::COLUMNS,
            has_row_numbers: G::move_at(0, 0) != G::move_at(0, 1),
            cells: picture.iter().enumerate().map(names).collect(),
            picture,
            turns: self.turns.clone(),
            legal: legal.into_iter().map(G::move_name).collect(),
            to_move: (!self.is_over()).then(|| self.seat()),
            winner: match outcome {
                Some(outcome) => duel::winner(outcome, self.seat()),
                None => self.forfeit.as_ref().map(|_| 1 - self.seat()),
            },
            forfeit: self.forfeit.clone(),
        }
    }

    fn awaited(&self) -> Option<usize> {
        Some(self.seat()).filter(|seat| !self.is_over() && !self.is_agent[*seat])
    }

    fn is_over(&self) -> bool {
        self.game.outcome().is_some() || self.forfeit.is_some()
    }

    fn play(&mut self, text: &str) -> Result<(), MoveError> {
        read_move(&self.game, text).map(|chosen| self.make(SearchResult::guess(chosen)))
    }

    fn step(&mut self, worker: Worker) -> Result<bool, AgentError> {
        if let Some(search) = &mut self.search {
            let Some(result) = search.result() else {
                return Ok(false);
            };
            self.search = None;
            self.make(result?);
            return Ok(true);
        }
        if self.awaited().is_none() && !self.is_over() {
            if self.programs[self.seat()].is_some() {
                return Ok(self.step_program().is_some());
            }
            let request = SearchRequest {
                game: G::NAME.to_owned(),
                player: self.players[self.seat()].clone(),
                moves: self.moves.clone(),
                seed: self.seed,
            };
            self.search = Some(worker(SearchJob::new(self.game.clone(), request)));
        }
        Ok(false)
    }
}
