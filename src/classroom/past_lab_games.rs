//! Saving the lab's games, and listing, reopening and replaying the saved ones.

use super::problem::Problem;
use super::reply::{LabGameSummary, ListPage};
use super::storage::lab_games::{LabGames, StoredLabGame};
use super::storage::{DataFolder, Lock, StorageError};
use super::{Refusal, Reply};
use crate::games::lab::game::LabGame;
use crate::games::lab::view::{LabViewer, Observation};
use crate::games::players::{Entrant, Player};
use crate::games::runtime_game::{GameList, Record, notation};
use crate::message::Text;

pub struct PastLabGames {
    folder: DataFolder,
    pub game_list: GameList,
    /// The current game's file. `None` until a player has moved in the game.
    file: Option<GameFile>,
    began: String,
}

/// A stored game's file, which this host has locked.
pub struct GameFile {
    number: u32,
    began: String,
    _lock: Lock,
}

impl PastLabGames {
    pub fn new(folder: DataFolder, game_list: GameList) -> Self {
        Self {
            folder,
            game_list,
            file: None,
            began: String::new(),
        }
    }

    fn files(&self) -> LabGames<'_> {
        LabGames(&self.folder)
    }

    pub fn begin_another(&mut self, date: jiff::Timestamp) {
        self.file = None;
        self.began = date.strftime("%FT%TZ").to_string();
    }

    pub fn save(&mut self, game: &LabGame, is_open: bool) -> Result<(), StorageError> {
        let record = game.record();
        if self.file.is_none() && record.steps().iter().any(|step| step.mover.is_some()) {
            let number = self.files().reserve_number()?;
            self.file = Some(GameFile {
                number,
                began: self.began.clone(),
                _lock: self.files().lock(number)?,
            });
        }
        let Some(file) = &self.file else { return Ok(()) };
        let stored = StoredLabGame {
            game: game.position().name().to_owned(),
            began: file.began.clone(),
            players: game.players(),
            moves: record
                .steps()
                .iter()
                .map(|step| (step.mover, record.name_of(step)))
                .collect(),
            forfeit: game.forfeit().cloned(),
            is_void: game.is_void,
            is_open: is_open && !game.is_over(),
        };
        self.files().save(file.number, &stored)
    }

    /// Reopens the game that an earlier host left open. A file that cannot be read is passed over here, and is reported
    /// by [`Self::list`].
    pub fn reopen(&mut self, seed: u64) -> Option<LabGame> {
        let is_open = |number: &u32| self.files().read(*number).is_ok_and(|stored| stored.is_open);
        let newest_first = self.files().numbers().ok()?.into_iter().rev();
        let (file, game) = newest_first
            .filter(is_open)
            .find_map(|number| self.take_up(number, seed).ok())?;
        self.go_on_with(file);
        Some(game)
    }

    /// Locks and reads a stored game, in order to play on.
    pub fn take_up(&self, number: u32, seed: u64) -> Result<(GameFile, LabGame), StorageError> {
        let _lock = self.files().lock(number)?;
        let (StoredLabGame { began, .. }, game) = self.read(number, seed)?;
        Ok((GameFile { number, began, _lock }, game))
    }

    /// Makes later saves write to the file of a game from [`Self::take_up`].
    pub fn go_on_with(&mut self, file: GameFile) {
        self.file = Some(file);
    }

    /// Unlocks the current game's file.
    pub fn let_go(&mut self) {
        self.file = None;
    }

    pub fn is_current(&self, number: u32) -> bool {
        self.file.as_ref().is_some_and(|file| file.number == number)
    }

    pub fn delete(&mut self, number: u32) -> Result<(), StorageError> {
        let _lock = if self.is_current(number) {
            None
        } else {
            Some(self.files().lock(number)?)
        };
        self.files().delete(number)?;
        self.file.take_if(|file| file.number == number);
        Ok(())
    }

    fn read(&self, number: u32, seed: u64) -> Result<(StoredLabGame, LabGame), StorageError> {
        let stored = self.files().read(number)?;
        let game = self
            .play_again(&stored, seed)
            .map_err(|cause| StorageError::Unreadable {
                path: self.files().path(number),
                cause,
            })?;
        Ok((stored, game))
    }

    fn play_again(&self, stored: &StoredLabGame, seed: u64) -> Result<LabGame, Text> {
        let mut record = Record::new(self.game_list.start(Some(&stored.game))?);
        for (mover, name) in &stored.moves {
            record.play(*mover, notation::read_move(record.now(), *mover, name)?);
        }
        // A stored file must never start a program, so a person takes the seat of any player that was a file or a
        // command.
        let entrant =
            |player: &String| Entrant::for_the_lab(player, record.now()).unwrap_or(Entrant::of(Player::Human));
        let entrants: Vec<Entrant> = stored.players.iter().map(entrant).collect();
        let mut game = LabGame::new(record, &entrants, seed).map_err(Text::verbatim)?;
        if let Some((seat, reason)) = stored.forfeit.clone().filter(|(seat, _)| *seat < entrants.len()) {
            game.give_up(seat, reason);
            game.is_void = stored.is_void;
        }
        Ok(game)
    }

    /// Summaries of the stored games, newest first.
    pub fn list(&self, page: usize) -> Result<ListPage<LabGameSummary>, StorageError> {
        let summary = |number: u32| match self.read(number, 0) {
            Ok((stored, game)) => LabGameSummary::Readable {
                number,
                game: stored.game,
                began: stored.began,
                players: stored.players,
                winner: game.view(LabViewer::Onlooker).winner,
                forfeit: stored.forfeit.map(|(_, reason)| reason),
                unfinished: !game.is_over(),
            },
            Err(error) => LabGameSummary::Unreadable {
                number,
                error: Problem::Storage(error).line().english(),
            },
        };
        let mut numbers = self.files().numbers()?;
        numbers.reverse();
        Ok(ListPage::of(&numbers, page, |number| Some(summary(number))))
    }

    /// Builds the replay of a stored game. An unfinished game's hidden information stays hidden. In a finished game,
    /// each position is shown as the player who moved saw it.
    pub fn replay(&self, number: u32) -> Result<Reply, Refusal> {
        let (stored, game) = self.read(number, 0).map_err(Refusal::failed)?;
        let mut lab = game.view(LabViewer::Onlooker);
        lab.players = stored.players;
        let mut position = game.record().after(0).now().copy();
        let mut sights = vec![Observation::of(&*position, None)];
        for (number, step) in game.record().steps().iter().enumerate() {
            position.play(step.mover, step.chosen);
            if lab.turns.iter().any(|turn| turn.number == number) {
                sights.push(Observation::of(
                    &*position,
                    step.mover.filter(|_| game.position().is_over()),
                ));
            }
        }
        let lab = Box::new(lab);
        Ok(Reply::LabReplay { number, lab, sights })
    }
}
