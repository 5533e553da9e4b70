//! Wins and losses that are a few moves away. Random playouts notice them too late in a wide game.
//!
//! They look at the whole position, so they are only for games with no secrets.

use crate::games::rules::{GeneralGame, Move, Turn};

/// The moves that win at once, or else those that let no other seat do so, or else all.
pub fn sound_moves<G: GeneralGame>(game: &G, seat: usize, moves: &[Move]) -> Vec<Move> {
    let wins = |chosen: Move, depth| is_sure(&after(game, seat, chosen), seat, 1.0, depth);
    let tests: [&dyn Fn(Move) -> bool; 3] = [
        &|chosen| wins(chosen, 0),
        // The other side may be left with nothing but a losing move.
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

/// Whether the others can force a win within `depth` moves after this one.
pub fn loses<G: GeneralGame>(game: &G, seat: usize, chosen: Move, depth: u8) -> bool {
    is_sure(&after(game, seat, chosen), seat, -1.0, depth)
}

fn after<G: GeneralGame>(game: &G, seat: usize, chosen: Move) -> G {
    let mut next = game.clone();
    next.play(seat, chosen);
    next
}

/// Whether those who want it can make the game end within `depth` moves, with a return of this sign for `seat`.
fn is_sure<G: GeneralGame>(game: &G, seat: usize, sign: f64, depth: u8) -> bool {
    match game.turn() {
        Turn::Over => game.return_of(seat) * sign > 0.0,
        Turn::Seat(mover) if depth > 0 => {
            let mut moves = Vec::new();
            game.legal_moves(mover, &mut moves);
            let leads_there = |chosen: Move| is_sure(&after(game, mover, chosen), seat, sign, depth - 1);
            if (mover == seat) == (sign > 0.0) {
                moves.into_iter().any(leads_there)
            } else {
                moves.into_iter().all(leads_there)
            }
        }
        Turn::Seat(_) | Turn::Together | Turn::Chance => false,
    }
}
