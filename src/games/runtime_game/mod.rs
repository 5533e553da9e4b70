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

/// A custom evaluation function, which returns what an unfinished position is worth to a seat, from -1 to 1.
pub type PositionEvaluator<'a> = &'a dyn Fn(Box<dyn Position>, usize) -> f64;

/// A position in a game that is chosen at run time: the trait-object form of
/// [`GeneralGame`](crate::games::rules::GeneralGame), with mostly the same methods. The searches are compiled
/// separately for each game, so they pay nothing for dynamic dispatch.
///
/// A *mover* is a seat, or `None` for a chance event.
pub trait Position: Send + Sync {
    fn copy(&self) -> Box<dyn Position>;
    /// The game's name without its options, such as `pig`.
    fn kind(&self) -> &'static str;
    /// The game's name with its options, as `--game` takes it, such as `pig:3`.
    fn name(&self) -> &str;
    fn has_secrets(&self) -> bool;
    fn seats(&self) -> usize;
    fn move_count(&self) -> Move;
    fn turn(&self) -> Turn;
    fn awaits(&self, seat: usize) -> bool;
    /// The legal moves of `mover`, in ascending order. The list is empty unless it is that mover's turn.
    fn legal_moves(&self, mover: Option<usize>) -> Vec<Move>;
    fn chances(&self) -> Vec<(Move, f64)>;
    fn random_move(&self, mover: Option<usize>, roll: u32) -> Move;
    fn play(&mut self, mover: Option<usize>, chosen: Move);
    fn is_seen_by(&self, mover: Option<usize>, viewer: Option<usize>) -> bool;
    /// Each seat's payoff, from -1 to 1. Only valid once the game is over.
    fn returns(&self) -> Vec<f64>;
    /// The winner's seat, or `None` for a draw. Only valid once the game is over.
    fn winner(&self) -> Option<usize>;

    fn move_name(&self, mover: Option<usize>, chosen: Move) -> String;
    fn picture(&self, viewer: Option<usize>) -> Vec<String>;
    fn facts(&self, viewer: Option<usize>) -> Facts;
    fn observation(&self, seat: usize) -> Vec<f32>;
    fn columns(&self) -> &'static str;
    fn move_at(&self, column: usize, row: usize) -> Option<Move>;

    fn supported_searchers(&self) -> SupportedSearchers;
    /// Chooses a move for `seat`, which must be to move, with the search that `plan` describes.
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
    /// Plays a series of whole games from this position, and adds their results to `totals`. The moves are not kept.
    fn play_series(&self, series: &Series<'_>, control: Control<'_>, totals: &mut Totals) -> Result<(), AgentError>;
}

impl dyn Position + '_ {
    pub fn is_over(&self) -> bool {
        self.turn() == Turn::Over
    }

    /// The seats from which the game is waiting for a move.
    pub fn awaited(&self) -> impl Iterator<Item = usize> {
        (0..self.seats()).filter(|seat| self.awaits(*seat))
    }

    /// The seat that moves next, which in a simultaneous turn is the lowest that has not chosen yet. `None` for a
    /// chance event or a finished game.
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
