//! The game that is open in the classroom's lab: starting it, taking people's moves, and pacing the agents' moves.

use std::time::Duration;

use serde::Serialize;

use super::context::Context;
use super::past_lab_games::PastLabGames;
use super::problem::Problem;
use super::reply::{LabGameSummary, ListPage};
use super::trouble::Trouble;
use super::{Output, Refusal};
use crate::games::lab::game::LabGame;
use crate::games::lab::view::{LabView, LabViewer};
use crate::games::players::{Entrant, Player};
use crate::games::runtime_game::Record;

/// The default delay before an agent's move, which gives people time to see the previous move.
const DEFAULT_PACE: Duration = Duration::from_millis(1000);
const MAX_PACE_SECONDS: f64 = 10.0;

pub struct Lab {
    pub past: PastLabGames,
    game: Option<LabGame>,
    /// How many games have been begun.
    round: u32,
    seed: u64,
    pace: Duration,
    is_paused: bool,
    is_step_due: bool,
    /// The time of the last move. It is `None` from a person's move until the next call to `step`, which is given the
    /// current time.
    last_move: Option<Duration>,
    /// The seats to which a remote program is connected.
    pub connected: Vec<usize>,
    pub trouble: Option<Trouble>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LabState {
    #[serde(flatten)]
    game: LabView,
    round: u32,
    paused: bool,
    pace_seconds: f64,
    connected: Vec<usize>,
}

impl Lab {
    pub fn new(past: PastLabGames, seed: u64) -> Self {
        Self {
            past,
            game: None,
            round: 0,
            seed,
            pace: DEFAULT_PACE,
            is_paused: false,
            is_step_due: false,
            last_move: None,
            connected: Vec::new(),
            trouble: None,
        }
    }

    /// Reopens the game that an earlier run left unfinished. A game between agents alone is paused, so that it does not
    /// go on before somebody is watching.
    pub fn carry_on_the_last_game(&mut self) {
        self.game = self.past.reopen(self.seed);
        self.is_paused = self.game().is_some_and(LabGame::is_only_watched);
    }

    pub fn game(&self) -> Option<&LabGame> {
        self.game.as_ref()
    }

    pub fn state(&self, viewer: LabViewer) -> Option<LabState> {
        Some(LabState {
            game: self.game()?.view(viewer),
            round: self.round,
            paused: self.is_paused,
            pace_seconds: self.pace.as_secs_f64(),
            connected: self.connected.clone(),
        })
    }

    /// Lists the stored lab games. A storage error is shown as the lab's trouble and gives an empty list, so that the
    /// robots' matches can still be listed.
    pub fn past_games(&mut self, page: usize) -> ListPage<LabGameSummary> {
        self.past.list(page).unwrap_or_else(|error| {
            self.trouble = Some(Trouble::from(&Problem::Storage(error)));
            ListPage {
                entries: Vec::new(),
                has_older: false,
            }
        })
    }

    pub fn is_thinking(&self) -> bool {
        !self.is_paused && self.game().is_some_and(|game| game.thinker().is_some())
    }

    pub fn remove_move_delay(&mut self) {
        self.pace = Duration::ZERO;
    }

    pub fn open(&mut self, game: LabGame, context: &mut Context) {
        self.close(context);
        self.past.begin_another(context.environment.date());
        self.game = Some(game);
        self.round += 1;
        self.last_move = None;
    }

    /// Closes the current game, and goes on with a stored game that is unfinished.
    pub fn carry_on(&mut self, number: u32, context: &mut Context) -> Result<(), Refusal> {
        self.seed = self.seed.wrapping_add(1);
        if self.past.is_current(number) {
            // The open game may have players that its file cannot restore, so it is kept. Increasing `round` makes
            // the pages switch to the lab.
            self.round += 1;
            return Ok(());
        }
        let (file, game) = self.past.take_up(number, self.seed).map_err(Refusal::failed)?;
        if game.is_over() {
            return Err(Refusal::not_now());
        }
        let is_only_watched = game.is_only_watched();
        self.open(game, context);
        self.past.go_on_with(file);
        self.pause(is_only_watched);
        self.save(context);
        Ok(())
    }

    /// Deletes a stored game. If it is the current game, the lab is left without one.
    pub fn delete(&mut self, number: u32) -> Result<(), Refusal> {
        let is_current = self.past.is_current(number);
        self.past.delete(number).map_err(Refusal::failed)?;
        self.game.take_if(|_| is_current);
        Ok(())
    }

    pub fn pause(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
        self.is_step_due = false;
    }

    /// Lets a paused agent make one move.
    pub fn allow_a_move(&mut self) -> Result<(), Refusal> {
        self.is_step_due = self.is_paused && self.game().and_then(LabGame::thinker).is_some();
        self.is_step_due.then_some(()).ok_or_else(Refusal::not_now)
    }

    pub fn set_pace(&mut self, seconds: f64) -> Result<(), Refusal> {
        if !(0.0..=MAX_PACE_SECONDS).contains(&seconds) {
            return Err(Refusal::bad_message("the pace is from 0 to 10 seconds"));
        }
        self.pace = Duration::from_secs_f64(seconds);
        Ok(())
    }

    pub fn start(&mut self, name: &str, players: Vec<String>, context: &mut Context) -> Result<(), Refusal> {
        let position = self
            .past
            .game_list
            .start(Some(name))
            .map_err(|error| Refusal::bad_message(error.english()))?;
        self.seed = self.seed.wrapping_add(1);
        // For safety, players that are named from the page cannot be files or commands.
        let players = players.iter().map(|typed| Entrant::for_the_lab(typed, &*position));
        let players: Vec<Entrant> = players.collect::<Result<_, _>>().map_err(Refusal::bad_message)?;
        let game = LabGame::new(Record::new(position), &players, self.seed).map_err(Refusal::bad_message)?;
        self.open(game, context);
        Ok(())
    }

    /// Plays the move called `name` for a person or a remote program. With no `seat`, the move is made for a remote
    /// program if one is seated, so that a program never takes a person's turn by accident.
    pub fn play(&mut self, name: &str, seat: Option<usize>, context: &mut Context) -> Result<(), Refusal> {
        let game = self.game.as_mut().ok_or_else(Refusal::not_now)?;
        let seat = match seat {
            Some(wanted) => game
                .awaited()
                .filter(|seat| game.is_played_from_outside(*seat))
                .find(|seat| *seat == wanted),
            None => game.awaited_seat_of(if game.has_a(&Player::Remote) {
                &Player::Remote
            } else {
                &Player::Human
            }),
        };
        game.play(seat.ok_or_else(Refusal::not_now)?, name)
            .map_err(Refusal::illegal_move)?;
        self.last_move = None;
        self.save(context);
        Ok(())
    }

    pub fn seat(&mut self, seat: usize, player: String, context: &mut Context) -> Result<(), Refusal> {
        let game = self
            .game
            .as_mut()
            .filter(|game| !game.is_over())
            .ok_or_else(Refusal::not_now)?;
        if seat >= game.players().len() {
            return Err(Refusal::bad_message(format_args!("there is no seat {seat}")));
        }
        let entrant = Entrant::for_the_lab(&player, game.position());
        entrant
            .and_then(|entrant| game.seat(seat, &entrant))
            .map_err(Refusal::bad_message)?;
        if self.trouble.take().is_some() || game.has_a(&Player::Human) {
            self.is_paused = false;
        }
        self.save(context);
        Ok(())
    }

    /// Takes back a move. A game between agents alone is then paused, since the agent would otherwise replay the move
    /// at once. A finished game stays stored with its result, and play goes on as a new game.
    pub fn take_back(&mut self, context: &mut Context) -> Result<(), Refusal> {
        let game = self.game.as_mut().ok_or_else(Refusal::not_now)?;
        let was_over = game.is_over();
        if !game.take_back() {
            return Err(Refusal::not_now());
        }
        if was_over {
            self.past.begin_another(context.environment.date());
        }
        let is_only_watched = game.is_only_watched();
        self.pause(is_only_watched);
        self.last_move = None;
        self.save(context);
        Ok(())
    }

    pub fn close(&mut self, context: &mut Context) {
        self.trouble = None;
        self.pause(false);
        if let Some(game) = self.game.take()
            && let Err(error) = self.past.save(&game, false)
        {
            self.report_problem(Problem::Storage(error), context);
        }
        self.past.let_go();
    }

    /// Saves the current game. If saving fails, the error is reported and the game goes on.
    fn save(&mut self, context: &mut Context) {
        if let Some(game) = &self.game
            && let Err(error) = self.past.save(game, true)
            && self.trouble.is_none()
        {
            self.report_problem(Problem::Storage(error), context);
        }
    }

    fn report_problem(&mut self, problem: Problem, context: &mut Context) {
        self.trouble = Some(Trouble::from(&problem));
        context.emit(Output::LabFailed(problem));
    }

    pub fn step(&mut self, now: Duration, context: &mut Context) {
        let Some(game) = &mut self.game else { return };
        let last_move = *self.last_move.get_or_insert(now);
        if self.is_paused && !self.is_step_due {
            return;
        }
        let is_among_programs = game.has_a(&Player::Remote) && !game.has_a(&Player::Human);
        let may_move = self.is_step_due || is_among_programs || now >= last_move + self.pace;
        match game.step(context.environment.worker(), may_move) {
            Ok(None) => {}
            Ok(Some(seat)) => {
                // Do not delay between an agent's consecutive hidden moves, since the delays would reveal how many
                // there were.
                let record = game.record();
                let last_seen = record.steps_seen_by(None).last().map(|(number, _)| number + 1);
                if last_seen == Some(record.steps().len()) || game.thinker() != Some(seat) {
                    self.last_move = Some(now);
                    self.is_step_due = false;
                }
                self.save(context);
                context.emit(Output::LabMoved);
            }
            Err(error) => {
                self.pause(true);
                self.report_problem(Problem::from(error), context);
            }
        }
    }
}
