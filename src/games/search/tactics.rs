//! A shallow search for forced wins and losses a few moves away. Monte Carlo search needs it, because random playouts
//! notice them too late in a game with many moves.
//!
//! These functions look at the whole position, so they are only for games without hidden information.

use crate::games::rules::{GeneralGame, Move, Turn};

/// Filters `moves` to those that win at once, if there are any. Otherwise keeps the moves that let no other seat win at
/// once, or all the moves if there are none of those either.
pub fn sound_moves<G: GeneralGame>(game: &G, seat: usize, moves: &[Move]) -> Vec<Move> {
    let wins = |chosen: Move, depth| is_forced(&after(game, seat, chosen), seat, 1.0, depth);
    let tests: [&dyn Fn(Move) -> bool; 3] = [
        &|chosen| wins(chosen, 0),
        // A move also wins if every reply of the opponent loses at once.
        &|chosen| wins(chosen, 1),
        &|chosen| !loses(game, seat, chosen, 1),
    ];
    for test in tests {
        let passed: Vec<Move> = moves.iter().copied().filter(|chosen| test(*chosen)).collect();
        if !passed.is_empty() {
            return passed;
        }
    }
    moves.to_vec()
}

/// Whether the other seats can force `seat` to lose within `depth` moves after it plays `chosen`.
pub fn loses<G: GeneralGame>(game: &G, seat: usize, chosen: Move, depth: u8) -> bool {
    is_forced(&after(game, seat, chosen), seat, -1.0, depth)
}

fn after<G: GeneralGame>(game: &G, seat: usize, chosen: Move) -> G {
    let mut next = game.clone();
    next.play(seat, chosen);
    next
}

/// Whether a result can be forced within `depth` moves: with a positive `sign`, a win by `seat`, and with a negative
/// `sign`, its defeat by the other seats.
fn is_forced<G: GeneralGame>(game: &G, seat: usize, sign: f64, depth: u8) -> bool {
    match game.turn() {
        Turn::Over => game.return_of(seat) * sign > 0.0,
        Turn::Seat(mover) if depth > 0 => {
            let mut moves = Vec::new();
            game.legal_moves(mover, &mut moves);
            let leads_there = |chosen: Move| is_forced(&after(game, mover, chosen), seat, sign, depth - 1);
            if (mover == seat) == (sign > 0.0) {
                moves.into_iter().any(leads_there)
            } else {
                moves.into_iter().all(leads_there)
            }
        }
        Turn::Seat(_) | Turn::Together | Turn::Chance => false,
    }
}
