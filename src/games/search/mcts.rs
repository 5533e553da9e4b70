//! Monte Carlo tree search: play many random games, and spend more of them on the moves that do well.
//!
//! In a game with hidden information this is information-set MCTS. Each playout begins in a sampled position that is
//! consistent with what the searching seat knows. Each seat has a tree of its own, which branches only on the moves
//! that the seat sees.

use rand::Rng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;

use super::budget::Budget;
use super::search_result::{CustomEvaluator, SearchedMove};
use super::{SearchResult, tactics};
use crate::games::rules::general::one_by_one;
use crate::games::rules::{GeneralGame, Move, Turn};

pub const USUAL_PLAYOUTS: u32 = 5000;
/// With at least this many playouts, the search also rejects a move after which the opponent can force a win within its
/// next two moves.
const MIN_PLAYOUTS_FOR_LOSS_CHECK: u32 = 1000;
/// The most nodes in the search trees. Each takes 24 bytes, so 48 MiB in all. Full trees stop growing, but playouts
/// still update their statistics.
const MAX_NODES: usize = 1 << 21;
/// The exploration constant of the upper confidence bound. A higher value favours moves with few visits.
const EXPLORATION: f32 = 2.0;

/// The move or chance outcome that leads to a tree node from its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Edge {
    Move(u8, Move),
    Chance(Move),
    /// One or more moves that are hidden from the seat that owns the tree.
    Unseen,
}

/// A node of a search tree. Its links are indices into the list of nodes. Index 0 means no link, since node 0 is a root
/// and so is nobody's child or sibling.
#[derive(Clone, Debug)]
struct TreeNode {
    edge: Edge,
    visits: u32,
    /// How often the node's move was legal when a move was selected at its parent. With hidden information, a move may
    /// be legal in only some playouts.
    availability: u32,
    /// The mean payoff of the playouts through this node, for the seat that made the node's move.
    mean_return: f32,
    first_child: u32,
    next_sibling: u32,
}

struct Forest<'a, G> {
    nodes: Vec<TreeNode>,
    /// The index of the node that the current playout has reached in each tree.
    current_nodes: Vec<usize>,
    path: Vec<usize>,
    moves: Vec<Move>,
    /// Scratch flags, indexed by move, for finding the legal moves that have no node yet. All are false between two
    /// selections.
    is_untried: Vec<bool>,
    budget: Budget<'a>,
    rng: Pcg64Mcg,
    judge: Option<CustomEvaluator<'a, G>>,
}

pub fn choose<G: GeneralGame>(
    game: &G,
    seat: usize,
    playouts: u32,
    budget: Budget<'_>,
    mut rng: Pcg64Mcg,
    judge: Option<CustomEvaluator<'_, G>>,
) -> SearchedMove {
    let mut moves = Vec::new();
    game.legal_moves(seat, &mut moves);
    moves.shuffle(&mut rng);
    if !G::HAS_SECRETS {
        moves = tactics::sound_moves(game, seat, &moves);
    }
    let trees = if G::HAS_SECRETS { game.seats() } else { 1 };
    let mut forest = Forest {
        nodes: vec![TreeNode::new(Edge::Unseen, 0); trees],
        current_nodes: vec![0; trees],
        path: Vec::new(),
        moves: Vec::new(),
        is_untried: vec![false; game.move_count().into()],
        budget,
        rng,
        judge,
    };
    let mut played = 0;
    while played < playouts && !forest.budget.is_spent {
        let imagined = game.imagine(seat, &mut || forest.rng.next_u32());
        forest.play_out(imagined, seat, &moves);
        played += 1;
    }

    let options = options(&forest.nodes, Forest::<G>::tree_of(seat), seat, &moves);
    let is_careful = !G::HAS_SECRETS && played >= MIN_PLAYOUTS_FOR_LOSS_CHECK;
    let is_safe = |option: &&RootMoveStats| !is_careful || !tactics::loses(game, seat, option.chosen, 3);
    let best = options.iter().find(is_safe).unwrap_or(&options[0]);
    SearchedMove {
        found: SearchResult {
            nodes: forest.budget.nodes,
            ..SearchResult::guess(best.chosen)
        },
        value: Some(best.mean_return.into()),
        visits: options.iter().map(|option| (option.chosen, option.visits)).collect(),
    }
}

/// The playout statistics of one move at the root.
struct RootMoveStats {
    chosen: Move,
    visits: u32,
    mean_return: f32,
}

/// The statistics of each of the root's `moves`, sorted with the most visited first.
fn options(nodes: &[TreeNode], root: usize, seat: usize, moves: &[Move]) -> Vec<RootMoveStats> {
    let tried = |chosen: &Move| {
        let node = child(nodes, root, Edge::Move(seat as u8, *chosen)).map(|child| &nodes[child]);
        RootMoveStats {
            chosen: *chosen,
            visits: node.map_or(0, |node| node.visits),
            mean_return: node.map_or(-1.0, |node| node.mean_return),
        }
    };
    let mut options: Vec<RootMoveStats> = moves.iter().map(tried).collect();
    options.sort_by(|a, b| b.visits.cmp(&a.visits).then(b.mean_return.total_cmp(&a.mean_return)));
    options
}

fn child(nodes: &[TreeNode], parent: usize, edge: Edge) -> Option<usize> {
    let mut child = nodes[parent].first_child as usize;
    while child != 0 && nodes[child].edge != edge {
        child = nodes[child].next_sibling as usize;
    }
    (child != 0).then_some(child)
}

impl TreeNode {
    fn new(edge: Edge, next_sibling: u32) -> Self {
        Self {
            edge,
            visits: 0,
            availability: 1,
            mean_return: 0.0,
            first_child: 0,
            next_sibling,
        }
    }

    /// The node's upper confidence bound (UCB1): its mean payoff plus a bonus for exploration.
    fn upper_confidence_bound(&self) -> f32 {
        // A float's bit pattern approximates its base-2 logarithm well enough, and is far quicker to compute.
        let log = (self.availability as f32).to_bits() as f32 / (1 << 23) as f32 - 127.0;
        self.mean_return + EXPLORATION * (log * std::f32::consts::LN_2 / self.visits as f32).sqrt()
    }
}

impl<G: GeneralGame> Forest<'_, G> {
    fn tree_of(seat: usize) -> usize {
        if G::HAS_SECRETS { seat } else { 0 }
    }

    fn play_out(&mut self, mut game: G, seat: usize, first_moves: &[Move]) {
        for (tree, place) in self.current_nodes.iter_mut().enumerate() {
            *place = tree;
        }
        self.moves.clear();
        self.moves.extend(first_moves);
        let mut is_known = self.move_in_the_tree(&mut game, seat);
        let end = loop {
            self.budget.count_node();
            match one_by_one(&game) {
                Turn::Over | Turn::Together => break None,
                Turn::Chance => {
                    let outcome = game.random_chance(self.rng.next_u32());
                    is_known = is_known && self.follow(&game, None, outcome);
                    game.play_chance(outcome);
                }
                Turn::Seat(mover) if is_known => {
                    self.moves.clear();
                    game.legal_moves(mover, &mut self.moves);
                    is_known = self.move_in_the_tree(&mut game, mover);
                }
                Turn::Seat(_) if self.judge.is_some() => break self.judge,
                Turn::Seat(mover) => game.play(mover, game.random_move(mover, self.rng.next_u32())),
            }
        };
        let mut returns = [None; 32];
        for node in self.path.drain(..) {
            let node = &mut self.nodes[node];
            if let Edge::Move(mover, _) = node.edge {
                let mover = usize::from(mover);
                let worth = returns[mover].get_or_insert_with(|| end.unwrap_or(&G::return_of)(&game, mover) as f32);
                node.visits += 1;
                node.mean_return += (*worth - node.mean_return) / node.visits as f32;
            }
        }
    }

    /// Selects and plays one of `self.moves`: the first that has no node yet, or else the one with the highest upper
    /// confidence bound. Returns whether the playout is still inside the tree, which is false after a new move or if
    /// the trees are full.
    fn move_in_the_tree(&mut self, game: &mut G, mover: usize) -> bool {
        for chosen in &self.moves {
            self.is_untried[usize::from(*chosen)] = true;
        }
        let mut best = (f32::NEG_INFINITY, self.moves[0]);
        let mut child = self.nodes[self.current_nodes[Self::tree_of(mover)]].first_child;
        while child != 0 {
            let node = &mut self.nodes[child as usize];
            child = node.next_sibling;
            if let Edge::Move(owner, chosen) = node.edge
                && usize::from(owner) == mover
                && std::mem::take(&mut self.is_untried[usize::from(chosen)])
            {
                node.availability += 1;
                let upper_confidence_bound = node.upper_confidence_bound();
                if upper_confidence_bound > best.0 {
                    best = (upper_confidence_bound, chosen);
                }
            }
        }
        let untried = self.moves.iter().find(|chosen| self.is_untried[usize::from(**chosen)]);
        let (chosen, was_tried) = untried.map_or((best.1, true), |chosen| (*chosen, false));
        self.is_untried.fill(false);
        let has_room = self.follow(game, Some(mover), chosen);
        game.play(mover, chosen);
        was_tried && has_room
    }

    /// Descends one step in each tree, along the edge for what that tree's seat sees of this move, and adds the node if
    /// it is missing. Returns false if a node was needed and the trees are full.
    fn follow(&mut self, game: &G, mover: Option<usize>, chosen: Move) -> bool {
        for tree in 0..self.current_nodes.len() {
            let place = self.current_nodes[tree];
            let is_at_once = game.turn() == Turn::Together;
            let is_seen = !G::HAS_SECRETS || mover == Some(tree) || (!is_at_once && game.is_seen_by(mover, Some(tree)));
            let edge = match mover {
                _ if !is_seen && self.nodes[place].edge == Edge::Unseen => continue,
                _ if !is_seen => Edge::Unseen,
                Some(seat) => Edge::Move(seat as u8, chosen),
                None => Edge::Chance(chosen),
            };
            let Some(child) = child(&self.nodes, place, edge).or_else(|| self.grow(place, edge)) else {
                return false;
            };
            self.current_nodes[tree] = child;
            self.path.push(child);
        }
        true
    }

    fn grow(&mut self, parent: usize, edge: Edge) -> Option<usize> {
        let child = Some(self.nodes.len()).filter(|child| *child < MAX_NODES)?;
        let sibling = std::mem::replace(&mut self.nodes[parent].first_child, child as u32);
        self.nodes.push(TreeNode::new(edge, sibling));
        Some(child)
    }
}
