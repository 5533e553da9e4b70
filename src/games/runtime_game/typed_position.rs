//! The implementation of the [`Position`] trait for any concrete game type.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rand::Rng;
use rand_pcg::Pcg64Mcg;

use super::fast_series::{Series, Totals};
use super::{Position, PositionEvaluator, fast_series};
use crate::games::rules::{Alternating, Facts, Game, GeneralGame, Move, Turn, general};
use crate::games::search::choose_move::MoveRequest;
use crate::games::search::search_result::SearchedMove;
use crate::games::search::solve::{Solution, SolveError, Solving};
use crate::games::search::{AgentError, Control, Plan, SupportedSearchers, choose_move, perft};

type Think<G> = fn(
    &G,
    &MoveRequest<'_>,
    Option<crate::games::search::search_result::CustomEvaluator<'_, G>>,
) -> Result<SearchedMove, AgentError>;
pub type Solve<G> = fn(&mut Solving<'_>, &G) -> Result<Solution, SolveError>;

/// The functions that choose moves and solve positions in the game `G`, and the searchers that the game supports.
pub struct Searches<G> {
    supported_searchers: SupportedSearchers,
    think: Think<G>,
    solve: Solve<G>,
}

#[derive(Clone)]
struct TypedPosition<G> {
    game: G,
    shared: Arc<(String, Searches<G>)>,
}

impl<G: Game> Searches<Alternating<G>> {
    pub fn in_turns(solve: Solve<Alternating<G>>) -> Self {
        Self {
            supported_searchers: SupportedSearchers::of_game::<G>(),
            think: choose_move::in_turns,
            solve,
        }
    }
}

impl<G: GeneralGame> Searches<G> {
    pub fn in_general(solve: Solve<G>) -> Self {
        Self {
            supported_searchers: SupportedSearchers::of_general_game::<G>(),
            think: choose_move::in_general,
            solve,
        }
    }

    pub fn start(self, options: &str) -> Result<Box<dyn Position>, String> {
        Ok(self.at(G::start(options)?, options))
    }

    pub fn at(self, game: G, options: &str) -> Box<dyn Position> {
        let name = match options {
            "" => G::NAME.to_owned(),
            _ => format!("{}:{options}", G::NAME),
        };
        let shared = Arc::new((name, self));
        Box::new(TypedPosition { game, shared })
    }
}

impl<G: GeneralGame> TypedPosition<G> {
    fn searches(&self) -> &Searches<G> {
        &self.shared.1
    }
}

impl<G: GeneralGame> Position for TypedPosition<G> {
    fn copy(&self) -> Box<dyn Position> {
        Box::new(self.clone())
    }

    fn kind(&self) -> &'static str {
        G::NAME
    }

    fn name(&self) -> &str {
        &self.shared.0
    }

    fn has_secrets(&self) -> bool {
        G::HAS_SECRETS
    }

    fn seats(&self) -> usize {
        self.game.seats()
    }

    fn move_count(&self) -> Move {
        self.game.move_count()
    }

    fn turn(&self) -> Turn {
        self.game.turn()
    }

    fn awaits(&self, seat: usize) -> bool {
        general::awaits(&self.game, seat)
    }

    fn legal_moves(&self, mover: Option<usize>) -> Vec<Move> {
        let mut moves = Vec::new();
        match mover {
            Some(seat) if self.awaits(seat) => self.game.legal_moves(seat, &mut moves),
            Some(_) => {}
            None => moves.extend(self.chances().into_iter().map(|(outcome, _)| outcome)),
        }
        moves.sort_unstable();
        moves
    }

    fn chances(&self) -> Vec<(Move, f64)> {
        match self.turn() {
            Turn::Chance => self.game.chances(),
            _ => Vec::new(),
        }
    }

    fn random_move(&self, mover: Option<usize>, roll: u32) -> Move {
        match mover {
            Some(seat) => self.game.random_move(seat, roll),
            None => self.game.random_chance(roll),
        }
    }

    fn play(&mut self, mover: Option<usize>, chosen: Move) {
        match mover {
            Some(seat) => self.game.play(seat, chosen),
            None => self.game.play_chance(chosen),
        }
    }

    fn is_seen_by(&self, mover: Option<usize>, viewer: Option<usize>) -> bool {
        self.game.is_seen_by(mover, viewer)
    }

    fn returns(&self) -> Vec<f64> {
        (0..self.seats()).map(|seat| self.game.return_of(seat)).collect()
    }

    fn winner(&self) -> Option<usize> {
        general::winner(&self.game)
    }

    fn move_name(&self, mover: Option<usize>, chosen: Move) -> String {
        match mover {
            Some(_) => self.game.move_name(chosen),
            None => self.game.chance_name(chosen),
        }
    }

    fn picture(&self, viewer: Option<usize>) -> Vec<String> {
        self.game.picture(viewer)
    }

    fn facts(&self, viewer: Option<usize>) -> Facts {
        self.game.facts(viewer)
    }

    fn observation(&self, seat: usize) -> Vec<f32> {
        self.game.observation(seat)
    }

    fn columns(&self) -> &'static str {
        self.game.columns()
    }

    fn move_at(&self, column: usize, row: usize) -> Option<Move> {
        self.game.move_at(column, row)
    }

    fn supported_searchers(&self) -> SupportedSearchers {
        self.searches().supported_searchers
    }

    fn think(
        &self,
        plan: Plan,
        seat: usize,
        rng: &mut Pcg64Mcg,
        control: Control<'_>,
        judge: Option<PositionEvaluator<'_>>,
    ) -> Result<SearchedMove, AgentError> {
        if plan.is_random() {
            return Ok(SearchedMove::unsearched(self.game.random_move(seat, rng.next_u32())));
        }
        let request = MoveRequest {
            plan,
            seat,
            seed: rng.next_u64(),
            control,
        };
        let Some(judge) = judge else {
            return (self.searches().think)(&self.game, &request, None);
        };
        let judged = |game: &G, seat: usize| {
            let (game, shared) = (game.clone(), self.shared.clone());
            judge(Box::new(Self { game, shared }), seat)
        };
        (self.searches().think)(&self.game, &request, Some(&judged))
    }

    fn solve(&self, solving: &mut Solving<'_>) -> Result<Solution, SolveError> {
        (self.searches().solve)(solving, &self.game)
    }

    fn estimate_perft(&self, depth: u8) -> f64 {
        perft::estimate(&self.game, depth)
    }

    fn perft(&self, depth: u8, stop: &AtomicBool) -> u64 {
        perft::count(&self.game, depth, &mut Vec::new(), stop)
    }

    fn play_series(&self, series: &Series<'_>, control: Control<'_>, totals: &mut Totals) -> Result<(), AgentError> {
        let think = |game: &G, request: &MoveRequest<'_>| (self.searches().think)(game, request, None);
        fast_series::play(&self.game, series, control, think, totals)
    }
}
