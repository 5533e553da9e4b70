//! Counting sequences of moves, which checks a game's rules against published numbers.

use std::sync::atomic::{AtomicBool, Ordering};

use rand::Rng;

use super::context::after;
use super::seeded_rng;
use crate::game::{Game, Move, moves_of};

/// Sequences of exactly `depth` moves. Once `stop` is set, only those counted so far.
pub fn count<G: Game>(game: &G, depth: u8, moves: &mut Vec<Move>, stop: &AtomicBool) -> u64 {
    if depth == 0 || game.outcome().is_some() || stop.load(Ordering::Relaxed) {
        return (depth == 0).into();
    }
    let first = moves.len();
    game.legal_moves(moves);
    let total = match depth {
        1 => (moves.len() - first) as u64,
        _ => (first..moves.len())
            .map(|index| count(&after(game, moves[index]), depth - 1, moves, stop))
            .sum(),
    };
    moves.truncate(first);
    total
}

/// Roughly how many positions lie within `depth` moves, from the choices met along a few random games.
pub fn estimate<G: Game>(start: &G, depth: u8) -> f64 {
    const GAMES: u64 = 16;
    let mut total = 0.0;
    for number in 0..GAMES {
        let mut game = start.clone();
        let mut rng = seeded_rng(0, number);
        let mut width = 1.0;
        for _ in 0..depth {
            width *= moves_of(&game).len() as f64;
            if width == 0.0 {
                break;
            }
            total += width;
            game.play(game.random_move(rng.next_u32()));
        }
    }
    total / GAMES as f64
}
