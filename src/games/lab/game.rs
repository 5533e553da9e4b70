//! One game in the lab, between people, agents or outside programs. Agents think on a worker that the caller supplies.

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
    /// For each step of the record.
    pub(super) searches: Vec<SearchResult>,
    pub(super) entrants: Vec<Entrant>,
    /// For each seat, its running program. `None` where the entrant is not a program.
    sessions: Vec<Option<Box<dyn ProgramSession>>>,
    /// With the seat.
    pub(super) forfeit: Option<(usize, Text)>,
    /// The other seat of two has failed as well, so the forfeit gives nobody the game.
    pub is_void: bool,
    /// A forfeit that is announced once the other seat's program has answered its trial question.
    pending_forfeit: Option<(usize, Text)>,
    thought: Option<(usize, PendingMove)>,
    seed: u64,
    /// It is never wound back, so taking a move back does not show the next roll.
    dice: Pcg64Mcg,
}

enum PendingMove {
    Searching(Box<dyn PendingSearch>),
    Asking(Question),
    /// The move, or why the game is forfeited.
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
            thought: None,
            seed,
            dice: schedule::dice(seed, 0),
        };
        game.let_chance_move();
        Ok(game)
    }

    /// Gives one of the game's seats to another player, and the game goes on.
    pub fn seat(&mut self, seat: usize, entrant: &Entrant) -> Result<(), AgentError> {
        self.sessions[seat] = entrant.new_session(self.position())?;
        self.entrants[seat] = entrant.clone();
        let was_forfeit_pending = self.pending_forfeit.take().is_some();
        self.thought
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

    /// No move comes from outside.
    pub fn is_only_watched(&self) -> bool {
        !self.has_a(&Player::Human) && !self.has_a(&Player::Remote)
    }

    pub fn is_over(&self) -> bool {
        self.position().is_over() || self.forfeit.is_some()
    }

    /// The seats whose moves are due.
    pub fn awaited(&self) -> impl Iterator<Item = usize> {
        self.position().awaited().filter(|_| self.forfeit.is_none())
    }

    /// The first of them that this kind of player holds.
    pub fn awaited_seat_of(&self, player: &Player) -> Option<usize> {
        self.awaited().find(|seat| self.is_held_by(*seat, player))
    }

    /// The first of them that an agent or a written player holds.
    pub fn thinker(&self) -> Option<usize> {
        self.awaited().find(|seat| !self.is_played_from_outside(*seat))
    }

    /// For a seat whose move is due.
    pub fn play(&mut self, seat: usize, text: &str) -> Result<(), Text> {
        let chosen = notation::read_move(self.position(), Some(seat), text)?;
        self.make(seat, SearchResult::guess(chosen));
        Ok(())
    }

    pub fn give_up(&mut self, seat: usize, reason: Text) {
        self.forfeit = Some((seat, reason));
    }

    /// The number of a person's last move, or with no person there, of any seat's.
    pub(super) fn step_to_take_back(&self) -> Option<usize> {
        let counts = |seat: usize| self.is_held_by(seat, &Player::Human) || !self.has_a(&Player::Human);
        self.record
            .steps()
            .iter()
            .rposition(|step| step.mover.is_some_and(counts))
    }

    /// Goes back to just before that move. Returns whether there was one.
    pub fn take_back(&mut self) -> bool {
        let Some(mut number) = self.step_to_take_back() else {
            return false;
        };
        // The other people's choices in a turn at once may have been shown, so they are taken back too.
        let is_a_persons = |step: &Step| step.mover.is_some_and(|seat| self.is_held_by(seat, &Player::Human));
        while self.record.after(number).has_sealed_moves() && is_a_persons(&self.record.steps()[number - 1]) {
            number -= 1;
        }
        self.record = self.record.after(number);
        self.searches.truncate(number);
        self.forfeit = None;
        self.is_void = false;
        self.pending_forfeit = None;
        self.thought = None;
        true
    }

    /// Lets an agent think. Once it has a move and `may_move`, it makes it. Returns the seat that has just done so.
    pub fn step(&mut self, worker: Worker, may_move: bool) -> Result<Option<usize>, AgentError> {
        let Some(seat) = self.thought.as_ref().map(|(seat, _)| *seat).or(self.thinker()) else {
            return Ok(None);
        };
        let thought = match self.thought.take() {
            None => self.begin_thinking(seat, worker),
            Some((_, PendingMove::Ready(outcome))) if may_move => {
                match (self.pending_forfeit.take(), outcome) {
                    (Some((forfeiter, reason)), trial) => {
                        self.is_void = trial.is_err();
                        self.give_up(forfeiter, reason);
                    }
                    (None, Ok(found)) => self.make(seat, found),
                    (None, Err(reason)) => {
                        self.thought = self.ask_untried_winner(seat);
                        if self.thought.is_some() {
                            self.pending_forfeit = Some((seat, reason));
                            return Ok(None);
                        }
                        self.give_up(seat, reason);
                    }
                }
                return Ok(Some(seat));
            }
            Some((_, thought)) => self.go_on_thinking(seat, thought)?,
        };
        self.thought = Some((seat, thought));
        Ok(None)
    }

    /// Puts a trial question to the seat that would win by this forfeit, if it is a program that has not moved yet.
    fn ask_untried_winner(&mut self, forfeiter: usize) -> Option<(usize, PendingMove)> {
        let winner = single_game::winner_by_forfeit(forfeiter, self.entrants.len())?;
        let has_moved = self.record.steps().iter().any(|step| step.mover == Some(winner));
        match &mut self.sessions[winner] {
            Some(program) if !has_moved => {
                let question = single_game::trial_question(self.record.after(0).now(), winner, self.seed)?;
                program.ask(&question);
                Some((winner, PendingMove::Asking(question)))
            }
            _ => None,
        }
    }

    fn begin_thinking(&mut self, seat: usize, worker: Worker) -> PendingMove {
        let seen = self.record.steps_seen_by(Some(seat)).count() as u64;
        // Two seats that choose at once have seen as many moves, and must not draw the same numbers.
        let own = if self.position().has_secrets() {
            scramble(seat as u64 + 1)
        } else {
            0
        };
        let seed = self.seed ^ own;
        if let Some(program) = &mut self.sessions[seat] {
            let question = Question::new(&self.record, seat, seed.wrapping_add(seen << 32));
            program.ask(&question);
            return PendingMove::Asking(question);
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

    fn go_on_thinking(&mut self, seat: usize, mut thought: PendingMove) -> Result<PendingMove, AgentError> {
        let outcome = match (&mut thought, &mut self.sessions[seat]) {
            (PendingMove::Searching(search), _) => search.result().transpose()?.map(Ok),
            (PendingMove::Asking(question), Some(program)) => {
                let answer = program.answer(false);
                answer.map(|answer| question.accept(answer).map(SearchResult::guess))
            }
            _ => None,
        };
        Ok(outcome.map_or(thought, PendingMove::Ready))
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
