//! A game chosen by name while the program runs: its positions, its record, and how people write its moves.

pub mod fast_series;
mod game_list;
pub mod notation;
mod record;
pub mod schedule;
mod typed_position;

use std::sync::atomic::AtomicBool;

use fast_series::{Series, Totals};
pub use game_list::{GameEntry, GameList};
use rand_pcg::Pcg64Mcg;
pub use record::{Record, Step};

use super::rules::{Facts, Move, Turn};
use super::search::search_result::SearchedMove;
use super::search::solve::{Solution, SolveError, Solving};
use super::search::{AgentError, Control, Plan, SupportedSearchers};

/// What an unfinished position is worth to a seat, from -1 to 1.
pub type PositionEvaluator<'a> = &'a dyn Fn(Box<dyn Position>, usize) -> f64;

/// A [`GeneralGame`](crate::games::rules::GeneralGame) behind a pointer, whose methods these mostly are. Each game's searches
/// are compiled for that game, so none pays for the choice.
///
/// A *mover* is a seat, or `None` for chance.
pub trait Position: Send + Sync {
    fn copy(&self) -> Box<dyn Position>;
    /// Without its options.
    fn kind(&self) -> &'static str;
    /// As `--game` takes it.
    fn name(&self) -> &str;
    fn has_secrets(&self) -> bool;
    fn seats(&self) -> usize;
    fn move_count(&self) -> Move;
    fn turn(&self) -> Turn;
    fn awaits(&self, seat: usize) -> bool;
    /// In rising order. There are none unless a move of the mover's is due.
    fn legal_moves(&self, mover: Option<usize>) -> Vec<Move>;
    fn chances(&self) -> Vec<(Move, f64)>;
    fn random_move(&self, mover: Option<usize>, roll: u32) -> Move;
    fn play(&mut self, mover: Option<usize>, chosen: Move);
    fn is_seen_by(&self, mover: Option<usize>, viewer: Option<usize>) -> bool;
    /// Of a finished game, as is the next.
    fn returns(&self) -> Vec<f64>;
    fn winner(&self) -> Option<usize>;

    fn move_name(&self, mover: Option<usize>, chosen: Move) -> String;
    fn picture(&self, viewer: Option<usize>) -> Vec<String>;
    fn facts(&self, viewer: Option<usize>) -> Facts;
    fn observation(&self, seat: usize) -> Vec<f32>;
    fn columns(&self) -> &'static str;
    fn move_at(&self, column: usize, row: usize) -> Option<Move>;

    fn supported_searchers(&self) -> SupportedSearchers;
    /// For a seat whose move is due.
    fn think(
        &self,
        plan: Plan,
        seat: usize,
        rng: &mut Pcg64Mcg,
        control: Control<'_>,
        judge: Option<PositionEvaluator<'_>>,
    ) -> Result<SearchedMove, AgentError>;
    fn solve(&self, solving: &mut Solving<'_>) -> Result<Solution, SolveError>;
    fn estimate_perft(&self, depth: u8) -> f64;
    fn perft(&self, depth: u8, stop: &AtomicBool) -> u64;
    /// Plays whole games from here, and keeps nothing but the totals.
    fn play_series(&self, series: &Series<'_>, control: Control<'_>, totals: &mut Totals) -> Result<(), AgentError>;
}

impl dyn Position + '_ {
    pub fn is_over(&self) -> bool {
        self.turn() == Turn::Over
    }

    /// The seats whose moves are due.
    pub fn awaited(&self) -> impl Iterator<Item = usize> {
        (0..self.seats()).filter(|seat| self.awaits(*seat))
    }

    /// Seats that choose at once take turns, the lowest first.
    pub fn next_mover(&self) -> Option<usize> {
        self.awaited().next()
    }

    pub fn legal_names(&self, mover: Option<usize>) -> Vec<String> {
        let moves = self.legal_moves(mover).into_iter();
        moves.map(|chosen| self.move_name(mover, chosen)).collect()
    }
}

#[cfg(test)]
mod tests;
