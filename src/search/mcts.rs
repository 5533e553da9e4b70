//! Monte Carlo tree search: play many random games, and spend more of them on the moves that do well.

use std::ops::Range;

use rand::Rng;
use rand_pcg::Pcg64Mcg;

use super::context::{Search, SearchResult};
use crate::game::{Game, Move, Outcome, moves_of};

pub const USUAL_PLAYOUTS: u32 = 5000;
/// Each takes 20 bytes, so 40 MiB. A full tree stops growing and goes on counting.
const MAX_TREE: usize = 1 << 21;
/// How much it favours moves that it knows little about.
const CURIOSITY: f32 = 1.0;

#[derive(Clone, Debug)]
struct Node {
    chosen: Move,
    visits: u32,
    /// For the side that made the move: 2 for each win and 1 for each draw.
    points: u32,
    children: Range<u32>,
}

fn grow(tree: &mut Vec<Node>, parent: usize, moves: &[Move]) {
    if tree.len() + moves.len() <= MAX_TREE {
        tree[parent].children = tree.len() as u32..(tree.len() + moves.len()) as u32;
        tree.extend(moves.iter().map(|chosen| Node {
            chosen: *chosen,
            visits: 0,
            points: 0,
            children: 0..0,
        }));
    }
}

/// The child with the highest upper confidence bound, and any untried one before that.
fn most_promising(tree: &[Node], parent: usize) -> Option<usize> {
    let spread = libm::logf(tree[parent].visits as f32);
    let promise = |child: &usize| match tree[*child] {
        Node { visits: 0, .. } => f32::INFINITY,
        Node { visits, points, .. } => {
            points as f32 / 2.0 / visits as f32 + CURIOSITY * (spread / visits as f32).sqrt()
        }
    };
    let children = tree[parent]
        .children
        .clone()
        .rev()
        .map(|child| (child as usize, promise(&(child as usize))));
    children.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(child, _)| child)
}

/// The points of the side to move, after random moves to the end.
fn play_out<G: Game>(search: &mut Search<'_, G>, mut game: G, rng: &mut Pcg64Mcg) -> u32 {
    let mut has_turned = false;
    loop {
        search.count_node();
        match (game.outcome(), has_turned) {
            (None, _) => game.play(game.random_move(rng.next_u32())),
            (Some(Outcome::Draw), _) => return 1,
            (Some(outcome), _) => return 2 * u32::from((outcome == Outcome::Win) != has_turned),
        }
        has_turned = !has_turned;
    }
}

pub fn choose<G: Game>(
    search: &mut Search<'_, G>,
    root: &G,
    moves: &[Move],
    playouts: u32,
    rng: &mut Pcg64Mcg,
) -> SearchResult {
    let mut tree = vec![Node {
        chosen: 0,
        visits: 0,
        points: 0,
        children: 0..0,
    }];
    let mut path = Vec::new();
    grow(&mut tree, 0, moves);
    while tree[0].visits < playouts.min(u32::MAX / 2) && !search.is_stopped {
        let mut game = root.clone();
        let mut node = 0;
        path.push(node);
        while let Some(child) = most_promising(&tree, node) {
            game.play(tree[child].chosen);
            node = child;
            path.push(node);
            if tree[node].visits == 1 {
                grow(&mut tree, node, &moves_of(&game));
            }
        }
        let mut points = play_out(search, game, rng);
        for node in path.drain(..).rev() {
            points = 2 - points;
            tree[node].visits += 1;
            tree[node].points += points;
        }
    }
    let best = tree[1..=moves.len()]
        .iter()
        .max_by_key(|child| (child.visits, child.points))
        .map_or(moves[0], |child| child.chosen);
    SearchResult {
        nodes: search.nodes,
        ..SearchResult::guess(best)
    }
}
