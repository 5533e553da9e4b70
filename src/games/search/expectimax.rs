//! Expectimax: minimax in which a chance event, such as a roll of the die, is worth the probability-weighted mean of
//! its outcomes.
//!
//! With more than two seats, the search assumes that all the other seats play against the searching seat.

use super::SearchResult;
use super::budget::Budget;
use super::search_result::{CustomEvaluator, SearchedMove};
use crate::games::rules::general::one_by_one;
use crate::games::rules::{GeneralGame, Move, Turn};

/// The alpha-beta window: the value that the searching seat can already guarantee, and the value to which the other
/// seats can already hold it.
type Window = (f64, f64);

const WHOLE: Window = (-1.0, 1.0);

struct Expectimax<'a, 'b, G> {
    seat: usize,
    budget: &'a mut Budget<'b>,
    judge: CustomEvaluator<'a, G>,
    /// A stack that holds the legal moves of each position on the path from the root to the current position.
    moves: Vec<Move>,
    has_guessed: bool,
}

/// Chooses a move by iterative deepening, so that the result of the last completed depth is available whenever the
/// budget runs out. Chance events do not count towards the depth.
pub fn deepen<G: GeneralGame>(
    game: &G,
    seat: usize,
    mut moves: Vec<Move>,
    max_depth: u8,
    budget: &mut Budget<'_>,
    judge: CustomEvaluator<'_, G>,
) -> SearchedMove {
    let mut search = Expectimax {
        seat,
        budget,
        judge,
        moves: Vec::new(),
        has_guessed: true,
    };
    let mut choice = SearchedMove::unsearched(moves[0]);
    for depth in 1..=max_depth {
        search.has_guessed = false;
        let mut best = 0;
        let mut alpha = f64::NEG_INFINITY;
        for (index, chosen) in moves.iter().enumerate() {
            let value = search.value_after(game, seat, *chosen, depth, (alpha, WHOLE.1));
            if value > alpha {
                best = index;
                alpha = value;
            }
            if alpha >= WHOLE.1 {
                break;
            }
        }
        if search.budget.is_spent {
            break;
        }
        moves[..=best].rotate_right(1);
        choice.value = Some(alpha);
        choice.found = SearchResult {
            depth,
            ..SearchResult::guess(moves[0])
        };
        if !search.has_guessed {
            break;
        }
    }
    choice.found.nodes = search.budget.nodes;
    choice
}

impl<G: GeneralGame> Expectimax<'_, '_, G> {
    fn value_after(&mut self, game: &G, mover: usize, chosen: Move, depth: u8, window: Window) -> f64 {
        let mut next = game.clone();
        next.play(mover, chosen);
        self.value(&next, depth - 1, window)
    }

    /// The position's value for the searching seat. A result on or outside the edge of `window` is only a bound on the
    /// true value.
    fn value(&mut self, game: &G, depth: u8, window: Window) -> f64 {
        self.budget.count_node();
        match one_by_one(game) {
            Turn::Chance => self.mean(game, depth),
            Turn::Seat(mover) if depth > 0 && !self.budget.is_spent => self.best(game, mover, depth, window),
            Turn::Over => game.return_of(self.seat),
            Turn::Seat(_) | Turn::Together => {
                self.has_guessed = true;
                (self.judge)(game, self.seat).clamp(WHOLE.0, WHOLE.1)
            }
        }
    }

    fn mean(&mut self, game: &G, depth: u8) -> f64 {
        let mut mean = 0.0;
        for (outcome, probability) in game.chances() {
            let mut next = game.clone();
            next.play_chance(outcome);
            mean += probability * self.value(&next, depth, WHOLE);
        }
        mean
    }

    fn best(&mut self, game: &G, mover: usize, depth: u8, (mut alpha, mut beta): Window) -> f64 {
        let first = self.moves.len();
        game.legal_moves(mover, &mut self.moves);
        for index in first..self.moves.len() {
            let value = self.value_after(game, mover, self.moves[index], depth, (alpha, beta));
            if mover == self.seat {
                alpha = alpha.max(value);
            } else {
                beta = beta.min(value);
            }
            if alpha >= beta {
                break;
            }
        }
        self.moves.truncate(first);
        if mover == self.seat { alpha } else { beta }
    }
}
