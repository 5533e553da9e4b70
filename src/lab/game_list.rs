//! The games by name. Each entry holds the lab's work compiled for its own game, so no search pays for the choice.

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::arena::{self, Contest, Tally};
use super::duel::{self, Duel, DuelResult};
use super::lab_game::{LabGame, LabGameOf};
#[cfg(feature = "browser")]
use super::search_job::SearchRequest;
use crate::game::{Board, ConnectFour, Game, Gomoku, LastCoin, Move, MoveError, Othello, read_move};
use crate::player::Entrant;
use crate::search::solve::{self, Limits};
use crate::search::{AgentError, Control, SearchResult, perft};

pub trait Position: Sync {
    fn name(&self) -> &'static str;
    fn move_name(&self, chosen: Move) -> String;
    fn play(&mut self, text: &str) -> Result<(), MoveError>;
    fn estimate(&self, depth: u8) -> f64;
    fn perft(&self, depth: u8, stop: &AtomicBool) -> u64;
    fn solve(
        &self,
        limits: &Limits,
        control: Control<'_>,
        report: Option<&mut dyn FnMut(&SearchResult)>,
    ) -> Result<(SearchResult, Duration), AgentError>;
    /// From the game's first position, as are the next.
    fn arena(
        &self,
        contest: &Contest,
        numbers: Range<u64>,
        control: Control<'_>,
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<Tally, AgentError>;
    fn duel(&self, duel: &Duel<'_>, control: Control<'_>) -> Result<Option<DuelResult>, AgentError>;
    /// Refuses an entrant that cannot play this game.
    fn check(&self, entrant: &Entrant) -> Result<(), AgentError>;
    fn lab_game(&self, players: &[Entrant; 2], seed: u64) -> Result<Box<dyn LabGame>, AgentError>;
    #[cfg(feature = "browser")]
    fn search(&self, request: &SearchRequest, control: &Control<'_>) -> Result<SearchResult, AgentError>;
}

struct Of<G>(G);

impl<G: Game> Position for Of<G> {
    fn name(&self) -> &'static str {
        G::NAME
    }

    fn move_name(&self, chosen: Move) -> String {
        G::move_name(chosen)
    }

    fn play(&mut self, text: &str) -> Result<(), MoveError> {
        read_move(&self.0, text).map(|chosen| self.0.play(chosen))
    }

    fn estimate(&self, depth: u8) -> f64 {
        perft::estimate(&self.0, depth)
    }

    fn perft(&self, depth: u8, stop: &AtomicBool) -> u64 {
        perft::count(&self.0, depth, &mut Vec::new(), stop)
    }

    fn solve(
        &self,
        limits: &Limits,
        control: Control<'_>,
        report: Option<&mut dyn FnMut(&SearchResult)>,
    ) -> Result<(SearchResult, Duration), AgentError> {
        solve::solve(&self.0, limits, control, report)
    }

    fn arena(
        &self,
        contest: &Contest,
        numbers: Range<u64>,
        control: Control<'_>,
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<Tally, AgentError> {
        arena::hold::<G>(contest, numbers, &control, progress)
    }

    fn duel(&self, duel: &Duel<'_>, control: Control<'_>) -> Result<Option<DuelResult>, AgentError> {
        duel.play::<G>(&control)
    }

    fn check(&self, entrant: &Entrant) -> Result<(), AgentError> {
        duel::check::<G>(entrant)
    }

    fn lab_game(&self, players: &[Entrant; 2], seed: u64) -> Result<Box<dyn LabGame>, AgentError> {
        Ok(Box::new(LabGameOf::<G>::new(players, seed)?))
    }

    #[cfg(feature = "browser")]
    fn search(&self, request: &SearchRequest, control: &Control<'_>) -> Result<SearchResult, AgentError> {
        let mut game = G::default();
        for chosen in &request.moves {
            game.play(*chosen);
        }
        request.search(&game, control)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("there is no game `{typed}`: choose from {known}")]
pub struct NoSuchGame {
    typed: String,
    known: String,
}

/// The first game is the default.
#[derive(Clone, Debug)]
pub struct GameList(Vec<fn() -> Box<dyn Position>>);

fn start<G: Game>() -> Box<dyn Position> {
    Box::new(Of(G::default()))
}

impl Default for GameList {
    fn default() -> Self {
        Self(vec![
            start::<Board>,
            start::<LastCoin>,
            start::<ConnectFour>,
            start::<Othello>,
            start::<Gomoku>,
        ])
    }
}

impl GameList {
    pub fn led_by<G: Game>() -> Self {
        let mut game_list = Self::default();
        game_list.0.insert(0, start::<G>);
        game_list
    }

    pub fn names(&self) -> Vec<&'static str> {
        self.0.iter().map(|start| start().name()).collect()
    }

    /// The first position of the game with this name, however it is hyphenated.
    pub fn start(&self, name: Option<&str>) -> Result<Box<dyn Position>, NoSuchGame> {
        let plain = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
        let found = self
            .0
            .iter()
            .map(|start| start())
            .find(|game| name.is_none_or(|name| plain(name) == plain(game.name())));
        found.ok_or_else(|| NoSuchGame {
            typed: name.unwrap_or_default().to_owned(),
            known: self.names().join(", "),
        })
    }
}
