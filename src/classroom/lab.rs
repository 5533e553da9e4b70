//! The lab's one game in a classroom: starting it, taking people's moves, and pacing the agents.

use std::time::Duration;

use super::context::Context;
use super::{Output, Refusal};
use crate::lab::game_list::GameList;
use crate::lab::lab_game::LabGame;
use crate::player::Entrant;
use crate::problem::Problem;

/// Between two agents' moves, so that a class can follow them.
const PAUSE: Duration = Duration::from_millis(600);

pub struct Lab {
    game_list: GameList,
    game: Option<Box<dyn LabGame>>,
    seed: u64,
    pause: Duration,
    paused_until: Duration,
}

impl Lab {
    pub fn new(game_list: GameList, seed: u64) -> Self {
        Self {
            game_list,
            game: None,
            seed,
            pause: PAUSE,
            paused_until: Duration::ZERO,
        }
    }

    pub fn game_names(&self) -> Vec<&'static str> {
        self.game_list.names()
    }

    pub fn game(&self) -> Option<&dyn LabGame> {
        self.game.as_deref()
    }

    pub fn is_thinking(&self) -> bool {
        self.game()
            .is_some_and(|game| game.awaited().is_none() && !game.is_over())
    }

    pub fn open(&mut self, game: Box<dyn LabGame>, is_watched: bool) {
        self.game = Some(game);
        self.pause = if is_watched { PAUSE } else { Duration::ZERO };
    }

    pub fn start(&mut self, name: &str, players: &[String; 2]) -> Result<(), Refusal> {
        let position = self.game_list.start(Some(name)).map_err(Refusal::bad_message)?;
        self.seed = self.seed.wrapping_add(1);
        // A page can name no file and no command.
        let players = players.clone().map(Entrant::Named);
        self.game = Some(position.lab_game(&players, self.seed).map_err(Refusal::bad_message)?);
        Ok(())
    }

    /// With a `seat`, the move is made only on that seat's turn.
    pub fn play(&mut self, name: &str, seat: Option<usize>) -> Result<(), Refusal> {
        let game = self.game.as_mut().ok_or_else(Refusal::not_now)?;
        let awaited = game.awaited().ok_or_else(Refusal::not_now)?;
        if seat.is_some_and(|seat| seat != awaited) {
            return Err(Refusal::not_now());
        }
        game.play(name).map_err(Refusal::illegal_move)
    }

    pub fn close(&mut self) {
        self.game = None;
    }

    pub fn step(&mut self, now: Duration, context: &mut Context) {
        let Some(game) = &mut self.game else { return };
        if now < self.paused_until {
            return;
        }
        match game.step(context.environment.worker()) {
            Ok(false) => {}
            Ok(true) => {
                if game.awaited().is_none() {
                    self.paused_until = now + self.pause;
                }
                context.emit(Output::LabMoved);
            }
            Err(error) => {
                self.close();
                context.fail(Problem::from(error));
            }
        }
    }
}
