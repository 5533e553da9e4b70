//! The stored matches: their list, the games of one of them, and those that were interrupted.

use std::collections::VecDeque;
use std::path::Path;

use serde::Serialize;

use super::play::match_view::GameView;
use super::problem::Problem;
use super::refusal::match_name;
use super::reply::{LabGameSummary, ListPage, MatchSummary};
use super::storage::journal::{LineUp, MatchName, PlayOrder, Teams};
use super::storage::{DataFolders, Storage, journal};
use super::{Refusal, Reply};
use crate::robots::table::{Event, GameStage, MatchState, Score};

/// The most games in a match's replay. Only the most recent ones are included.
const MAX_REPLAYED: usize = 100;

/// An interrupted match that the page offers to resume.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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
        Ok(stored) => {
            let LineUp { teams, players } = stored.line_up();
            MatchSummary::Readable {
                name,
                games: stored.finished_games(),
                score: stored.score(),
                unfinished: stored.is_unfinished(),
                teams,
                players: players.into(),
                has_moves: stored.has_moves,
                can_carry_on: stored.can_be_carried_on(),
                began: stored.header.began,
            }
        }
        Err(error) => MatchSummary::Unreadable {
            name,
            error: Problem::Storage(error).line().english(),
        },
    }
}

pub(super) fn list(folders: &DataFolders, page: usize, lab_games: ListPage<LabGameSummary>) -> Result<Reply, Refusal> {
    let names = PlayOrder::of_all_matches(folders).map_err(Refusal::failed)?;
    let summary = |name| {
        Some(summarise(
            &*folders.real.storage,
            name,
            &journal::path_of(folders, name).ok()?,
        ))
    };
    let matches = ListPage::of(&names, page, summary);
    Ok(Reply::Matches {
        has_older: matches.has_older || lab_games.has_older,
        matches: matches.entries,
        calibrations: folders.real.calibration_names(),
        lab_games: lab_games.entries,
    })
}

/// The last real match and the last simulated one, each if it was interrupted and no host is playing it.
pub(super) fn interrupted(folders: &DataFolders) -> Vec<InterruptedMatch> {
    // Read errors are ignored here, since the list of past matches reports them.
    let order = PlayOrder::read(folders).unwrap_or_default();
    let offer = |is_simulated: bool| {
        let (name, stored) = order.interrupted_match(folders, is_simulated)?;
        if journal::is_being_played(folders.of(is_simulated), name.number) {
            return None;
        }
        let has_a_new_line_up = stored.other_score_owners(&stored.teams).is_some();
        let game = GameView {
            score: if has_a_new_line_up {
                Score::default()
            } else {
                stored.score()
            },
            ..GameView::of(&stored.state)
        };
        Some(InterruptedMatch {
            name,
            simulated: is_simulated,
            game,
            began: stored.header.began,
            teams: stored.teams,
            room: stored.room,
        })
    };
    [false, true].into_iter().filter_map(offer).collect()
}

pub(super) fn replay(folders: &DataFolders, typed: String) -> Result<Reply, Refusal> {
    let storage = &*folders.real.storage;
    let path = journal::path_of(folders, match_name(&typed)?).map_err(Refusal::failed)?;
    let stored = journal::read(storage, &path, drop).map_err(Refusal::failed)?;
    let mut state = stored.header.first_state();
    let mut games = VecDeque::new();
    if state.stage == GameStage::Playing {
        games.push_back(stored_game(&state));
    }
    journal::read(storage, &path, |timed| {
        let was_playing = state.stage == GameStage::Playing;
        state.apply(&timed.event);
        // Only these events update the stored game, so a player who is seated after a game's last move is not credited
        // with that game.
        let changes_the_game = matches!(
            timed.event,
            Event::Move { .. } | Event::Ruling { .. } | Event::Abandoned
        );
        if matches!(timed.event, Event::NewGame { .. }) {
            games.push_back(stored_game(&state));
        } else if let Some(latest) = games.back_mut().filter(|_| was_playing) {
            if changes_the_game || latest.moves.is_empty() {
                *latest = stored_game(&state);
            }
            latest.score = state.decided_score();
        }
        if games.len() > MAX_REPLAYED {
            games.pop_front();
        }
    })
    .map_err(Refusal::failed)?;
    // Drop an unfinished game that other teams or players took over, since the next journal shows that game in full.
    if stored.is_superseded && stored.other_score_owners(&stored.teams).is_some() {
        games.pop_back_if(|latest| latest.result.is_none());
    }
    Ok(Reply::Replay {
        name: typed,
        teams: stored.line_up().teams,
        games: games.into(),
    })
}

/// The view of a stored game. Its score includes the game's result even if the last mark was never drawn.
fn stored_game(state: &MatchState) -> GameView {
    GameView {
        score: state.decided_score(),
        ..GameView::of(state)
    }
}
