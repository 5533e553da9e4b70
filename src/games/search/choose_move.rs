//! Runs the search that a [`Plan`] describes, to choose one move.

use rand::Rng;
use rand::seq::SliceRandom;

use super::budget::Budget;
use super::evaluation::Search;
use super::search_plan::{Limit, Plan, Searcher};
use super::search_result::{CustomEvaluator, MAX_HEURISTIC, SearchedMove};
use super::{AgentError, Control, DEFAULT_MEBIBYTES, expectimax, mcts, minimax, negamax, perft, seeded_rng};
use crate::games::rules::{Alternating, Game, GeneralGame, Move, moves_of};

/// A fixed-depth search gives up after this many positions, which take about a minute in the slowest game.
const MAX_NODES: u64 = 500_000_000;
/// The limit on positions for a search that may stop short of its depth, such as a difficulty level. It takes a second
/// or two in the slowest game. It is a count and not a time, so that the same seed gives the same game.
const NODES_OF_A_LEVEL: u64 = 8_000_000;

/// The parameters of one search for one move. The plan must not be `random`, and `seat` must be to move.
#[derive(Clone, Copy)]
pub struct MoveRequest<'a> {
    pub plan: Plan,
    pub seat: usize,
    /// The random seed, which breaks ties between equally good moves.
    pub seed: u64,
    /// The stop flag and the clock. A search that is stopped returns the best move that it has found so far.
    pub control: Control<'a>,
}

impl<'a> MoveRequest<'a> {
    /// Returns the search's budget, and its depth or number of playouts. That number is `usual` if the plan sets no
    /// limit, and `u32::MAX` if the plan sets a time limit.
    fn budget(&self, usual: u32) -> (Budget<'a>, u32) {
        let mut budget = Budget::new(self.control);
        let count = match self.plan.limit {
            Limit::Time(time) => {
                budget.end_after(time);
                return (budget, u32::MAX);
            }
            Limit::Count(count) | Limit::Level(count) => count,
            Limit::Usual => usual,
        };
        if self.plan.searcher != Searcher::MonteCarlo {
            budget.max_nodes = if self.may_end_early() {
                NODES_OF_A_LEVEL
            } else {
                MAX_NODES
            };
        }
        (budget, count)
    }

    /// Whether running out of positions gives the best move so far, and not an error. That holds for difficulty levels,
    /// and for expectimax at its default depth, which a game's options may make far too deep.
    fn may_end_early(&self) -> bool {
        matches!(
            (self.plan.limit, self.plan.searcher),
            (Limit::Level(_), _) | (Limit::Usual, Searcher::Expectimax)
        )
    }

    fn too_deep(&self) -> AgentError {
        AgentError::TooDeep(self.plan.to_string())
    }

    fn unless_too_deep(&self, choice: SearchedMove, budget: &Budget<'_>) -> Result<SearchedMove, AgentError> {
        if budget.nodes >= budget.max_nodes && !self.may_end_early() {
            return Err(self.too_deep());
        }
        Ok(choice)
    }
}

fn as_depth(count: u32) -> u8 {
    count.try_into().unwrap_or(u8::MAX)
}

fn by_playouts<G: GeneralGame>(
    game: &G,
    request: &MoveRequest<'_>,
    judge: Option<CustomEvaluator<'_, G>>,
) -> SearchedMove {
    let (budget, playouts) = request.budget(mcts::USUAL_PLAYOUTS);
    mcts::choose(game, request.seat, playouts, budget, seeded_rng(request.seed, 0), judge)
}

impl Plan {
    /// The move that this plan chooses in a two-player game. The seed decides among equally good moves.
    pub fn choose<G: Game>(self, game: &G, seed: u64, control: &Control<'_>) -> Result<Move, AgentError> {
        if game.outcome().is_some() {
            return Err(AgentError::GameOver);
        }
        let mut rng = seeded_rng(seed, 0);
        if self.is_random() {
            return Ok(game.random_move(rng.next_u32()));
        }
        let request = MoveRequest {
            plan: self,
            seat: 0,
            seed: rng.next_u64(),
            control: *control,
        };
        let game = Alternating {
            game: game.clone(),
            seat: 0,
        };
        Ok(in_turns(&game, &request, None)?.found.best)
    }
}

/// Searches for a move in any [`GeneralGame`], by Monte Carlo tree search or by expectimax.
pub fn in_general<G: GeneralGame>(
    game: &G,
    request: &MoveRequest<'_>,
    judge: Option<CustomEvaluator<'_, G>>,
) -> Result<SearchedMove, AgentError> {
    if request.plan.searcher == Searcher::MonteCarlo {
        return Ok(by_playouts(game, request, judge));
    }
    let mut moves = Vec::new();
    game.legal_moves(request.seat, &mut moves);
    moves.shuffle(&mut seeded_rng(request.seed, 0));
    let judge = judge.unwrap_or(match request.plan.evaluator {
        Some("flat") => &|_, _| 0.0,
        _ => &G::estimate,
    });
    let (mut budget, depth) = request.budget(G::DEPTH.into());
    let choice = expectimax::deepen(game, request.seat, moves, as_depth(depth), &mut budget, judge);
    request.unless_too_deep(choice, &budget)
}

/// Searches for a move in a game of two sides that take turns, by minimax, alpha-beta, negamax or Monte Carlo tree
/// search.
pub fn in_turns<G: Game>(
    position: &Alternating<G>,
    request: &MoveRequest<'_>,
    judge: Option<CustomEvaluator<'_, Alternating<G>>>,
) -> Result<SearchedMove, AgentError> {
    if request.plan.searcher == Searcher::MonteCarlo {
        return Ok(by_playouts(position, request, judge));
    }
    let game = &position.game;
    let mut moves = moves_of(game);
    // The search keeps the first of several equally good moves, so shuffling breaks ties at random.
    moves.shuffle(&mut seeded_rng(request.seed, 0));
    let (budget, depth) = request.budget(G::DEPTH.into());
    let depth = as_depth(depth);
    let judged = judge.map(|judge| {
        move |game: &G, ply: usize| {
            let (game, seat) = (game.clone(), (position.seat + ply) % 2);
            judge(&Alternating { game, seat }, seat)
        }
    });
    let mut search = Search::new(request.plan.evaluator, budget);
    if let Some(judged) = &judged {
        search.judge = Some(judged);
    }
    let found = match request.plan.searcher {
        Searcher::Minimax if perft::estimate(position, depth) > MAX_NODES as f64 => return Err(request.too_deep()),
        Searcher::Negamax => negamax::deepen(&mut search, game, moves, depth, DEFAULT_MEBIBYTES, |_| {}),
        searcher => minimax::choose(&mut search, game, &moves, depth, searcher == Searcher::AlphaBeta),
    };
    let choice = SearchedMove {
        found,
        value: Some((f64::from(found.value) / f64::from(MAX_HEURISTIC)).clamp(-1.0, 1.0)),
        visits: Vec::new(),
    };
    request.unless_too_deep(choice, &search.budget)
}
