//! Minimax and alpha-beta as textbooks give them: one side seeks the highest value, the other the lowest.

use super::evaluation::{INFINITY, Search, after};
use super::search_result::SearchResult;
use crate::games::rules::{Game, Move};

pub fn choose<G: Game>(search: &mut Search<'_, G>, game: &G, moves: &[Move], depth: u8, prunes: bool) -> SearchResult {
    let mut found = SearchResult {
        value: -INFINITY,
        depth,
        ..SearchResult::guess(moves[0])
    };
    for chosen in moves {
        let value = value(
            search,
            &after(game, *chosen),
            depth - 1,
            1,
            prunes.then_some((found.value, INFINITY)),
        );
        if value > found.value && !search.budget.is_spent {
            found.best = *chosen;
            found.value = value;
        }
    }
    SearchResult {
        nodes: search.budget.nodes,
        ..found
    }
}

/// The position's minimax value for the side that moves at the root. `window` holds alpha and beta, or is `None` for
/// plain minimax without pruning.
fn value<G: Game>(search: &mut Search<'_, G>, game: &G, depth: u8, ply: i32, mut window: Option<(i32, i32)>) -> i32 {
    let is_our_turn = ply % 2 == 0;
    if let Some(value) = search.leaf(game, depth, ply) {
        return if is_our_turn { value } else { -value };
    }
    let first = search.moves.len();
    game.legal_moves(&mut search.moves);
    let mut best = if is_our_turn { -INFINITY } else { INFINITY };
    for index in first..search.moves.len() {
        let value = value(search, &after(game, search.moves[index]), depth - 1, ply + 1, window);
        best = if is_our_turn { best.max(value) } else { best.min(value) };
        window = window.map(|(alpha, beta)| {
            if is_our_turn {
                (alpha.max(best), beta)
            } else {
                (alpha, beta.min(best))
            }
        });
        // Cut-off: the side that moved here has a better alternative, so the remaining moves cannot matter.
        if window.is_some_and(|(alpha, beta)| alpha >= beta) {
            break;
        }
    }
    search.moves.truncate(first);
    best
}
