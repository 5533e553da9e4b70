//! Perft: counting the possible sequences of moves, to check a game's rules against published numbers.
//!
//! A chance outcome counts as a move, and so does each seat's choice in a simultaneous turn.

use std::sync::atomic::{AtomicBool, Ordering};

use rand::Rng;

use super::seeded_rng;
use crate::games::rules::general::one_by_one;
use crate::games::rules::{GeneralGame, Move, Turn};

/// Appends the legal moves or chance outcomes of the next turn to `moves`. Returns the seat that is to move, or `None`
/// for a chance event or a finished game.
#[inline(always)]
fn list<G: GeneralGame>(game: &G, moves: &mut Vec<Move>) -> Option<usize> {
    match one_by_one(game) {
        Turn::Seat(seat) => {
            game.legal_moves(seat, moves);
            return Some(seat);
        }
        Turn::Chance => moves.extend(game.chances().into_iter().map(|(outcome, _)| outcome)),
        Turn::Together | Turn::Over => {}
    }
    None
}

#[inline(always)]
fn after<G: GeneralGame>(game: &G, mover: Option<usize>, chosen: Move) -> G {
    let mut next = game.clone();
    match mover {
        Some(seat) => next.play(seat, chosen),
        None => next.play_chance(chosen),
    }
    next
}

/// Counts the possible sequences of exactly `depth` moves. If `stop` is set, returns the partial count so far.
pub fn count<G: GeneralGame>(game: &G, depth: u8, moves: &mut Vec<Move>, stop: &AtomicBool) -> u64 {
    if depth == 0 || stop.load(Ordering::Relaxed) {
        return (depth == 0).into();
    }
    let first = moves.len();
    let mover = list(game, moves);
    let total = match depth {
        1 => (moves.len() - first) as u64,
        _ => (first..moves.len())
            .map(|index| count(&after(game, mover, moves[index]), depth - 1, moves, stop))
            .sum(),
    };
    moves.truncate(first);
    total
}

/// Estimates how many positions lie within `depth` moves, from the branching factors along a few random games.
pub fn estimate<G: GeneralGame>(start: &G, depth: u8) -> f64 {
    const GAMES: u64 = 16;
    let mut total = 0.0;
    for number in 0..GAMES {
        let mut game = start.clone();
        let mut rng = seeded_rng(0, number);
        let mut width = 1.0;
        for _ in 0..depth {
            let mut moves = Vec::new();
            let mover = list(&game, &mut moves);
            if moves.is_empty() {
                break;
            }
            width *= moves.len() as f64;
            total += width;
            game = after(&game, mover, moves[rng.next_u32() as usize % moves.len()]);
        }
    }
    total / GAMES as f64
}
