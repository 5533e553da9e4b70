//! The search state and the evaluation of leaf positions, which minimax and negamax share.

use super::budget::Budget;
use super::search_result::{CustomEvaluator, MAX_HEURISTIC, WIN};
use crate::games::rules::{Game, Move, Outcome};

pub const INFINITY: i32 = WIN + 1;

pub fn evaluator_names<G: Game>() -> Vec<&'static str> {
    let own = || G::EVALUATORS.iter().map(|(name, _)| *name);
    own()
        .chain(Some("flat").filter(|flat| own().all(|name| name != *flat)))
        .collect()
}

pub struct Search<'a, G> {
    evaluator: Option<fn(&G) -> i32>,
    /// A custom evaluator, which overrides the game's own. It gets a position and its distance in moves from the root,
    /// and returns the value for the side to move.
    pub judge: Option<CustomEvaluator<'a, G>>,
    /// A stack that holds the legal moves of each position on the path from the root to the current position.
    pub moves: Vec<Move>,
    /// How many values so far came from a heuristic estimate, and not from the end of a game.
    pub guesses: u64,
    pub budget: Budget<'a>,
}

impl<'a, G: Game> Search<'a, G> {
    pub fn new(evaluator: Option<&str>, budget: Budget<'a>) -> Self {
        let chosen = G::EVALUATORS
            .iter()
            .find(|(name, _)| evaluator.is_none_or(|wanted| wanted == *name));
        let evaluator = chosen
            .filter(|(name, _)| *name != "flat")
            .map(|(_, function)| *function);
        Self {
            evaluator,
            judge: None,
            moves: Vec::with_capacity(256),
            guesses: 0,
            budget,
        }
    }

    /// Counts a visited position, `ply` moves from the root. If it is a leaf, because the game is over or the depth or
    /// the budget is used up, returns its value for the side to move.
    #[inline(always)]
    pub fn leaf(&mut self, game: &G, depth: u8, ply: i32) -> Option<i32> {
        self.budget.count_node();
        match game.outcome() {
            Some(Outcome::Win) => Some(WIN - ply),
            Some(Outcome::Draw) => Some(0),
            Some(Outcome::Loss) => Some(ply - WIN),
            None if depth > 0 && !self.budget.is_spent => None,
            None => {
                self.guesses += 1;
                let guess = match (self.judge, self.evaluator) {
                    (Some(judge), _) => (judge(game, ply as usize) * f64::from(MAX_HEURISTIC)) as i32,
                    (None, Some(evaluator)) => evaluator(game),
                    (None, None) => 0,
                };
                Some(guess.clamp(-MAX_HEURISTIC, MAX_HEURISTIC))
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
