//! The stored matches: their list, the games of one of them, and those that were interrupted.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::match_view::{GameView, Players};
use super::past_lab_games::LabGameSummary;
use super::{Refusal, Reply};
use crate::problem::Problem;
use crate::storage::journal::{self, MatchName, Teams};
use crate::storage::{DataFolders, Storage, StorageError};
use crate::table::{Event, GameStage, Score};

/// The latest of a list of matches, or of a match's games.
const MAX_LISTED: usize = 100;

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum MatchSummary {
    Readable {
        #[serde(rename = "match")]
        name: MatchName,
        began: String,
        games: u32,
        score: Score,
        unfinished: bool,
        teams: Teams,
        players: Players,
        has_moves: bool,
        can_carry_on: bool,
    },
    Unreadable {
        #[serde(rename = "match")]
        name: MatchName,
        error: String,
    },
}

/// A match that the page offers to carry on.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct InterruptedMatch {
    #[serde(rename = "match")]
    pub name: MatchName,
    simulated: bool,
    began: String,
    teams: Teams,
    room: Option<String>,
    #[serde(flatten)]
    game: GameView,
}

pub fn summarise(storage: &dyn Storage, name: MatchName, path: &Path) -> MatchSummary {
    match journal::read(storage, path, drop) {
        Ok(stored) => MatchSummary::Readable {
            name,
            games: stored.state.finished,
            score: stored.state.score,
            unfinished: stored.is_unfinished(),
            players: stored.players.clone().into(),
            has_moves: stored.has_moves,
            can_carry_on: stored.can_be_carried_on(),
            began: stored.header.began,
            teams: stored.teams,
        },
        Err(error) => MatchSummary::Unreadable {
            name,
            error: Problem::Storage(error).line().en,
        },
    }
}

pub(super) fn list(folders: &DataFolders, lab_games: Vec<LabGameSummary>) -> Result<Reply, Refusal> {
    let journals = last_played_first(folders).map_err(Refusal::failed)?;
    let matches = journals
        .into_iter()
        .map(|(name, path)| summarise(&*folders.real.storage, name, &path))
        .collect();
    let calibrations = folders.real.calibration_names();
    Ok(Reply::Matches {
        matches,
        calibrations,
        lab_games,
    })
}

/// Of the real matches and of the simulated ones, that in which a move was made last, if it was interrupted.
pub(super) fn interrupted(folders: &DataFolders) -> Vec<InterruptedMatch> {
    // What cannot be read is named in the list of past matches.
    let journals = last_played_first(folders).unwrap_or_default();
    let last_played = |is_simulated: bool| {
        let (name, stored) = journals
            .iter()
            .filter(|(name, _)| name.is_simulated == is_simulated)
            .filter_map(|(name, path)| Some((*name, journal::read(&*folders.real.storage, path, drop).ok()?)))
            .find(|(_, stored)| stored.has_moves)?;
        let is_free = || !journal::is_being_played(folders.of(is_simulated), name.number);
        (stored.was_interrupted() && is_free()).then(|| InterruptedMatch {
            name,
            simulated: is_simulated,
            game: GameView::of(&stored.state),
            began: stored.header.began,
            teams: stored.teams,
            room: stored.room,
        })
    };
    [false, true].into_iter().filter_map(last_played).collect()
}

pub(super) fn replay(folders: &DataFolders, name: String) -> Result<Reply, Refusal> {
    let storage = &*folders.real.storage;
    let journals = journal::named(folders).map_err(Refusal::failed)?;
    let Some((_, path)) = journals.iter().find(|(known, _)| known.to_string() == name) else {
        return Err(Refusal::failed(StorageError::NoSuchMatch(name)));
    };
    let stored = journal::read(storage, path, drop).map_err(Refusal::failed)?;
    let mut state = stored.header.first_state();
    let mut games = VecDeque::new();
    if state.stage == GameStage::Playing {
        games.push_back(GameView::of(&state));
    }
    journal::read(storage, path, |timed| {
        let was_playing = state.stage == GameStage::Playing;
        state.apply(&timed.event);
        if matches!(timed.event, Event::NewGame { .. }) {
            games.push_back(GameView::of(&state));
        } else if let Some(latest) = games.back_mut().filter(|_| was_playing) {
            *latest = GameView::of(&state);
        }
        if games.len() > MAX_LISTED {
            games.pop_front();
        }
    })
    .map_err(Refusal::failed)?;
    Ok(Reply::Replay {
        name,
        teams: stored.teams,
        games: games.into(),
    })
}

fn last_played_first(folders: &DataFolders) -> Result<Vec<(MatchName, PathBuf)>, StorageError> {
    let mut journals = journal::named(folders)?;
    let last_written = |path: &Path| folders.real.storage.info(path).map(|file| file.modified).ok();
    journals.sort_by_cached_key(|(name, path)| Reverse((last_written(path), name.number)));
    journals.truncate(MAX_LISTED);
    Ok(journals)
}
