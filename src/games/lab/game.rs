//! One game in the lab, between people, searchers or outside programs. Searches run on a worker that the caller
//! supplies.

use rand::Rng;
use rand_pcg::Pcg64Mcg;

use super::search_job::{PendingSearch, SearchJob, SearchRequest, Worker};
use crate::games::contests::single_game;
use crate::games::players::{Entrant, Player, ProgramSession, Question};
use crate::games::rules::{Turn, scramble};
use crate::games::runtime_game::{Position, Record, Step, notation, schedule};
use crate::games::search::{AgentError, SearchResult};
use crate::message::Text;

pub struct LabGame {
    pub(super) record: Record,
    /// The search result behind each step of `record`. A step that was not searched for has a placeholder.
    pub(super) searches: Vec<SearchResult>,
    pub(super) entrants: Vec<Entrant>,
    /// For each seat, its running program. `None` where the entrant is not a program.
    sessions: Vec<Option<Box<dyn ProgramSession>>>,
    /// The seat that forfeited the game and the reason, if a seat did.
    pub(super) forfeit: Option<(usize, Text)>,
    /// Whether both seats of a two-player game have failed, so that the forfeit gives nobody the win.
    pub is_void: bool,
    /// A forfeit, as a seat and a reason, that is held back until the other seat's program has answered a test
    /// question. That answer decides whether the program wins or the game is void.
    pending_forfeit: Option<(usize, Text)>,
    pending_move: Option<(usize, PendingMove)>,
    seed: u64,
    /// The random number generator for chance events. Taking a move back does not rewind it, so a player cannot use
    /// that to preview the next roll.
    dice: Pcg64Mcg,
}

enum PendingMove {
    Searching(Box<dyn PendingSearch>),
    Asking(Box<Question>),
    /// The search or the program has finished, with its move or with the reason why it forfeits the game.
    Ready(Result<SearchResult, Text>),
}

impl LabGame {
    pub fn new(record: Record, entrants: &[Entrant], seed: u64) -> Result<Self, AgentError> {
        single_game::check_seats(entrants.len(), record.now())?;
        let sessions = entrants.iter().map(|entrant| entrant.new_session(record.now()));
        let sessions = sessions.collect::<Result<_, _>>()?;
        let mut game = Self {
            searches: record
                .steps()
                .iter()
                .map(|step| SearchResult::guess(step.chosen))
                .collect(),
            record,
            entrants: entrants.to_vec(),
            sessions,
            forfeit: None,
            is_void: false,
            pending_forfeit: None,
            pending_move: None,
            seed,
            dice: schedule::dice(seed, 0),
        };
        game.let_chance_move();
        Ok(game)
    }

    /// Replaces the player at `seat` with `entrant`, without restarting the game.
    pub fn seat(&mut self, seat: usize, entrant: &Entrant) -> Result<(), AgentError> {
        self.sessions[seat] = entrant.new_session(self.position())?;
        self.entrants[seat] = entrant.clone();
        let was_forfeit_pending = self.pending_forfeit.take().is_some();
        self.pending_move
            .take_if(|(thinker, _)| *thinker == seat || was_forfeit_pending);
        Ok(())
    }

    pub fn record(&self) -> &Record {
        &self.record
    }

    pub fn position(&self) -> &dyn Position {
        self.record.now()
    }

    /// The label of each seat's player.
    pub fn players(&self) -> Vec<String> {
        self.entrants.iter().map(Entrant::label).collect()
    }

    /// Whether the game has this seat, and `player` holds it.
    pub fn is_held_by(&self, seat: usize, player: &Player) -> bool {
        self.entrants.get(seat).is_some_and(|entrant| entrant.player == *player)
    }

    /// Whether the moves of this seat come from a person or over the WebSocket.
    pub fn is_played_from_outside(&self, seat: usize) -> bool {
        self.is_held_by(seat, &Player::Human) || self.is_held_by(seat, &Player::Remote)
    }

    pub fn forfeit(&self) -> Option<&(usize, Text)> {
        self.forfeit.as_ref()
    }

    pub fn has_a(&self, player: &Player) -> bool {
        self.entrants.iter().any(|entrant| entrant.player == *player)
    }

    /// Whether no seat is played by a person or over the WebSocket, so that the game runs by itself.
    pub fn is_only_watched(&self) -> bool {
        !self.has_a(&Player::Human) && !self.has_a(&Player::Remote)
    }

    pub fn is_over(&self) -> bool {
        self.position().is_over() || self.forfeit.is_some()
    }

    /// The seats from which the game is waiting for a move. There are none after a forfeit.
    pub fn awaited(&self) -> impl Iterator<Item = usize> {
        self.position().awaited().filter(|_| self.forfeit.is_none())
    }

    /// The first seat that is to move and that `player` holds.
    pub fn awaited_seat_of(&self, player: &Player) -> Option<usize> {
        self.awaited().find(|seat| self.is_held_by(*seat, player))
    }

    /// The first seat that is to move and that a searcher or a player program holds.
    pub fn thinker(&self) -> Option<usize> {
        self.awaited().find(|seat| !self.is_played_from_outside(*seat))
    }

    /// Parses `text` as a move and plays it for `seat`, which must be to move.
    pub fn play(&mut self, seat: usize, text: &str) -> Result<(), Text> {
        let chosen = notation::read_move(self.position(), Some(seat), text)?;
        self.make(seat, SearchResult::guess(chosen));
        Ok(())
    }

    pub fn give_up(&mut self, seat: usize, reason: Text) {
        self.forfeit = Some((seat, reason));
    }

    /// The index in the record of the move that an undo takes back: the last move by a person, or by any seat if no
    /// person plays. A person cannot take back a move against a computer that has secrets: the move may have revealed
    /// one, and the computer would make the same choices again.
    pub(super) fn step_to_take_back(&self) -> Option<usize> {
        let has_another_player = self.entrants.iter().any(|entrant| entrant.player != Player::Human);
        if self.position().has_secrets() && self.has_a(&Player::Human) && has_another_player {
            return None;
        }
        let counts = |seat: usize| self.is_held_by(seat, &Player::Human) || !self.has_a(&Player::Human);
        self.record
            .steps()
            .iter()
            .rposition(|step| step.mover.is_some_and(counts))
    }

    /// Undoes the game to just before the move that [`Self::step_to_take_back`] finds. Returns false if there is no
    /// such move.
    pub fn take_back(&mut self) -> bool {
        let Some(mut number) = self.step_to_take_back() else {
            return false;
        };
        // In a simultaneous turn, the other people's choices may have been revealed, so they are taken back too.
        let is_a_persons = |step: &Step| step.mover.is_some_and(|seat| self.is_held_by(seat, &Player::Human));
        while self.record.after(number).has_sealed_moves() && is_a_persons(&self.record.steps()[number - 1]) {
            number -= 1;
        }
        self.record = self.record.after(number);
        self.searches.truncate(number);
        self.forfeit = None;
        self.is_void = false;
        self.pending_forfeit = None;
        self.pending_move = None;
        true
    }

    /// Starts or polls, without blocking, the search or the program whose turn it is. Once its move is ready and
    /// `may_move` is true, the move is played. Returns the seat whose move or forfeit this call has handled, if any.
    pub fn step(&mut self, worker: Worker, may_move: bool) -> Result<Option<usize>, AgentError> {
        let Some(seat) = self.pending_move.as_ref().map(|(seat, _)| *seat).or(self.thinker()) else {
            return Ok(None);
        };
        let pending_move = match self.pending_move.take() {
            None => self.request_move(seat, worker),
            Some((_, PendingMove::Ready(outcome))) if may_move => {
                match (self.pending_forfeit.take(), outcome) {
                    (Some((forfeiter, reason)), trial) => {
                        self.is_void = trial.is_err();
                        self.give_up(forfeiter, reason);
                    }
                    (None, Ok(found)) => self.make(seat, found),
                    (None, Err(reason)) => {
                        self.pending_move = self.ask_untried_winner(seat);
                        if self.pending_move.is_some() {
                            self.pending_forfeit = Some((seat, reason));
                            return Ok(None);
                        }
                        self.give_up(seat, reason);
                    }
                }
                return Ok(Some(seat));
            }
            Some((_, pending_move)) => self.poll_pending_move(seat, pending_move)?,
        };
        self.pending_move = Some((seat, pending_move));
        Ok(None)
    }

    /// Sends a trial question to the seat that would win by this forfeit, if that seat is a program that has not moved
    /// yet. Returns the seat and its pending answer.
    fn ask_untried_winner(&mut self, forfeiter: usize) -> Option<(usize, PendingMove)> {
        let winner = single_game::winner_by_forfeit(forfeiter, self.entrants.len())?;
        let has_moved = self.record.steps().iter().any(|step| step.mover == Some(winner));
        match &mut self.sessions[winner] {
            Some(program) if !has_moved => {
                let question = single_game::trial_question(self.record.after(0).now(), winner, self.seed)?;
                program.ask(&question);
                Some((winner, PendingMove::Asking(Box::new(question))))
            }
            _ => None,
        }
    }

    fn request_move(&mut self, seat: usize, worker: Worker) -> PendingMove {
        let seen = self.record.steps_seen_by(Some(seat)).count() as u64;
        // In a simultaneous turn two seats have seen the same number of moves, so the seat is mixed into the seed to
        // give them different random numbers.
        let own = if self.position().has_secrets() {
            scramble(seat as u64 + 1)
        } else {
            0
        };
        let seed = self.seed ^ own;
        if let Some(program) = &mut self.sessions[seat] {
            let question = Question::new(&self.record, seat, seed.wrapping_add(seen << 32));
            program.ask(&question);
            return PendingMove::Asking(Box::new(question));
        }
        let request = SearchRequest {
            game: self.position().name().to_owned(),
            player: self.entrants[seat].label(),
            seat,
            moves: self
                .record
                .steps()
                .iter()
                .map(|step| (step.mover, step.chosen))
                .collect(),
            seed,
            seen,
        };
        let position = self.position().copy();
        PendingMove::Searching(worker(SearchJob { position, request }))
    }

    fn poll_pending_move(&mut self, seat: usize, mut pending_move: PendingMove) -> Result<PendingMove, AgentError> {
        let outcome = match (&mut pending_move, &mut self.sessions[seat]) {
            (PendingMove::Searching(search), _) => search.result().transpose()?.map(Ok),
            (PendingMove::Asking(question), Some(program)) => {
                let answer = program.answer(false);
                answer.map(|answer| question.accept(answer).map(SearchResult::guess))
            }
            _ => None,
        };
        Ok(outcome.map_or(pending_move, PendingMove::Ready))
    }

    fn make(&mut self, seat: usize, found: SearchResult) {
        self.record.play(Some(seat), found.best);
        self.searches.push(found);
        self.let_chance_move();
    }

    fn let_chance_move(&mut self) {
        while self.position().turn() == Turn::Chance {
            let roll = self.dice.next_u32();
            let outcome = self.position().random_move(None, roll);
            self.record.play(None, outcome);
            self.searches.push(SearchResult::guess(outcome));
        }
    }
}
