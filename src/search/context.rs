//! What every searcher shares: the scale of values, the leaves, and when to stop.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::game::{Game, Move, Outcome};

/// The value of having won. Each move that it takes costs 1, so the quickest win is the best.
pub const WIN: i32 = 30_000;
/// No evaluator's guess is worth more.
pub const BEST_GUESS: i32 = 10_000;
pub const INFINITY: i32 = WIN + 1;
const NODES_BETWEEN_CHECKS: u64 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SearchResult {
    pub best: Move,
    /// For the side to move.
    pub value: i32,
    /// Of the last search that was completed.
    pub depth: u8,
    pub nodes: u64,
    /// No deeper search would change the value.
    pub is_certain: bool,
}

impl SearchResult {
    pub fn guess(best: Move) -> Self {
        Self {
            best,
            value: 0,
            depth: 0,
            nodes: 0,
            is_certain: false,
        }
    }

    /// In how many moves, of both sides, the game is won or lost.
    pub fn distance(&self) -> Option<i32> {
        (self.value.abs() > BEST_GUESS).then(|| WIN - self.value.abs())
    }
}

/// Tells the time since some fixed moment. A search is handed one, since a browser's is not the system's.
pub type Clock = fn() -> Duration;

/// How the caller ends a search: by a flag, or by the time on its clock.
#[derive(Clone, Copy)]
pub struct Control<'a> {
    pub stop: &'a AtomicBool,
    pub clock: Clock,
}

impl Control<'_> {
    /// With a flag that nobody sets.
    pub fn new(clock: Clock) -> Self {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Self { stop: &NEVER, clock }
    }

    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}

pub fn evaluator_names<G: Game>() -> Vec<&'static str> {
    let own = || G::EVALUATORS.iter().map(|(name, _)| *name);
    own()
        .chain(Some("flat").filter(|flat| own().all(|name| name != *flat)))
        .collect()
}

pub struct Search<'a, G> {
    evaluator: Option<fn(&G) -> i32>,
    /// The legal moves of each position on the way to the present one.
    pub moves: Vec<Move>,
    pub nodes: u64,
    /// How often a value was a guess rather than the end of a game.
    pub guesses: u64,
    pub max_nodes: u64,
    /// Values mean nothing once this is set.
    pub is_stopped: bool,
    deadline: Option<Duration>,
    control: Control<'a>,
}

impl<'a, G: Game> Search<'a, G> {
    pub fn new(evaluator: Option<&str>, control: Control<'a>) -> Self {
        let chosen = G::EVALUATORS
            .iter()
            .find(|(name, _)| evaluator.is_none_or(|wanted| wanted == *name));
        let evaluator = chosen
            .filter(|(name, _)| *name != "flat")
            .map(|(_, function)| *function);
        let moves = Vec::with_capacity(256);
        Self {
            evaluator,
            moves,
            nodes: 0,
            guesses: 0,
            max_nodes: u64::MAX,
            is_stopped: false,
            deadline: None,
            control,
        }
    }

    pub fn end_after(&mut self, time: Duration) {
        self.deadline = (self.control.clock)().checked_add(time);
    }

    #[inline]
    pub fn count_node(&mut self) {
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_BETWEEN_CHECKS) {
            self.is_stopped = self.nodes >= self.max_nodes
                || self.control.is_stopped()
                || self.deadline.is_some_and(|deadline| (self.control.clock)() >= deadline);
        }
    }

    /// Counts a position that is `ply` moves from the root, and gives its value if the search ends there.
    #[inline(always)]
    pub fn leaf(&mut self, game: &G, depth: u8, ply: i32) -> Option<i32> {
        self.count_node();
        match game.outcome() {
            Some(Outcome::Win) => Some(WIN - ply),
            Some(Outcome::Draw) => Some(0),
            Some(Outcome::Loss) => Some(ply - WIN),
            None if depth > 0 && !self.is_stopped => None,
            None => {
                self.guesses += 1;
                Some(
                    self.evaluator
                        .map_or(0, |guess| guess(game).clamp(-BEST_GUESS, BEST_GUESS)),
                )
            }
        }
    }
}

#[inline(always)]
pub fn after<G: Game>(game: &G, chosen: Move) -> G {
    let mut next = game.clone();
    next.play(chosen);
    next
}
