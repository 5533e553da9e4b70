//! The list of past matches, and the games of one of them.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::path::Path;

use serde::Serialize;

use super::match_view::GameView;
use super::{Refusal, Reply};
use crate::problem::Problem;
use crate::storage::{DataFolders, Storage, StorageError, journal};
use crate::table::{Event, GameStage, MatchState, Score};

/// The latest of a list of matches, or of a match's games.
const MAX_LISTED: usize = 100;

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum MatchSummary {
    Readable {
        #[serde(rename = "match")]
        name: String,
        began: String,
        games: u32,
        score: Score,
        unfinished: bool,
    },
    Unreadable {
        #[serde(rename = "match")]
        name: String,
        error: String,
    },
}

pub fn summarise(storage: &dyn Storage, name: String, path: &Path) -> MatchSummary {
    match journal::read(storage, path, drop) {
        Ok(stored) => MatchSummary::Readable {
            name,
            began: stored.header.began,
            games: stored.state.finished,
            score: stored.state.score,
            unfinished: stored.state.stage == GameStage::Playing,
        },
        Err(error) => MatchSummary::Unreadable {
            name,
            error: Problem::Storage(error).line().en,
        },
    }
}

/// The latest first.
pub(super) fn list(folders: &DataFolders) -> Result<Reply, Refusal> {
    let storage = &*folders.real.storage;
    let mut journals = journal::named(folders).map_err(Refusal::failed)?;
    journals.sort_by_cached_key(|(_, path)| Reverse(storage.info(path).map(|file| file.modified).ok()));
    journals.truncate(MAX_LISTED);
    let matches = journals
        .into_iter()
        .map(|(name, path)| summarise(storage, name, &path))
        .collect();
    Ok(Reply::Matches { matches })
}

pub(super) fn replay(folders: &DataFolders, name: String) -> Result<Reply, Refusal> {
    let journals = journal::named(folders).map_err(Refusal::failed)?;
    let Some((_, path)) = journals.iter().find(|(known, _)| *known == name) else {
        return Err(Refusal::failed(StorageError::NoSuchMatch(name)));
    };
    let mut state = MatchState::default();
    let mut games = VecDeque::new();
    journal::read(&*folders.real.storage, path, |timed| {
        state.apply(&timed.event);
        if matches!(timed.event, Event::NewGame { .. }) {
            games.push_back(GameView::of(&state));
        } else if let Some(latest) = games.back_mut() {
            *latest = GameView::of(&state);
        }
        if games.len() > MAX_LISTED {
            games.pop_front();
        }
    })
    .map_err(Refusal::failed)?;
    Ok(Reply::Replay {
        name,
        games: games.into(),
    })
}
