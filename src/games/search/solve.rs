//! Solving a position: finding its value and its best move when both sides play their best.

use std::time::Duration;

use serde::Serialize;

use super::budget::Budget;
use super::evaluation::Search;
use super::exact_solver::Solver;
use super::score_table::ScoreTable;
use super::search_result::SearchResult;
use super::{AgentError, Control, SupportedSearchers, negamax};
use crate::games::rules::general::one_by_one;
use crate::games::rules::{Alternating, Game, GeneralGame, Move, Pig, PigOdds, Solvable, Turn, moves_of};
use crate::message::{Text, text};

#[derive(Clone, Debug)]
pub struct Task {
    /// The maximum search depth. If this or `evaluator` is set, the depth-limited search is used in place of the exact
    /// solver.
    pub depth: Option<u8>,
    pub evaluator: Option<String>,
    pub time: Duration,
    pub mebibytes: usize,
    pub wants_every_move: bool,
}

/// Solves positions with the settings of one [`Task`]. Each position starts with an empty transposition table.
pub struct Solving<'a> {
    task: &'a Task,
    control: Control<'a>,
    pub report: Option<&'a mut dyn FnMut(SolveProgress)>,
    /// The exact solver's table. It is allocated once and reused, since allocating it takes longer than most searches.
    table: Option<ScoreTable>,
    began: Duration,
    /// The time spent in the `report` callback, which does not count as search time.
    reporting_time: Duration,
}

pub enum SolveProgress {
    Depth(SearchResult),
    Bounds { least: i32, most: i32, nodes: u64 },
}

/// The exact value of a position or a move, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum ExactScore {
    /// 1 for a win, 0 for a draw or -1 for a loss, in a game that has no score of its own.
    Outcome(i32),
    Points(i32),
    ChanceOfWinning(f64),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    pub best: Move,
    /// The position's exact score, or `None` if the search did not determine it.
    pub score: Option<ExactScore>,
    /// The result for the side to move, if it is proved: 1 for a win, 0 for a draw, -1 for a loss.
    pub outcome: Option<i32>,
    /// The heuristic value from the depth-limited search. Only set if the outcome is not proved.
    pub estimate: Option<i32>,
    pub depth: u8,
    /// How many more moves the game lasts with best play. Only set for a proved win or loss.
    pub moves_to_the_end: Option<i32>,
    pub every_move: Vec<(Move, Option<ExactScore>)>,
    /// Whether the search ended early, because its time ran out or it was stopped.
    pub is_cut_short: bool,
    pub nodes: u64,
    pub time: Duration,
}

#[derive(Debug, thiserror::Error)]
pub enum SolveError {
    #[error(transparent)]
    Agent(#[from] AgentError),
    /// The position cannot be solved as requested. The text gives the reason.
    #[error("{}", .0.english())]
    Unsolvable(Text),
}

impl Solution {
    fn unknown(best: Move) -> Self {
        Self {
            best,
            score: None,
            outcome: None,
            estimate: None,
            depth: 0,
            moves_to_the_end: None,
            every_move: Vec::new(),
            is_cut_short: false,
            nodes: 0,
            time: Duration::ZERO,
        }
    }

    pub fn by_depth(found: &SearchResult) -> Self {
        Self {
            outcome: found.is_certain.then_some(found.value.signum()),
            estimate: (!found.is_certain).then_some(found.value),
            depth: found.depth,
            moves_to_the_end: found.distance(),
            nodes: found.nodes,
            ..Self::unknown(found.best)
        }
    }
}

fn seat_to_move<G: GeneralGame>(game: &G) -> Result<usize, SolveError> {
    match one_by_one(game) {
        Turn::Seat(seat) => Ok(seat),
        Turn::Chance => Err(SolveError::Unsolvable(text!("solver.chance_to_move"))),
        Turn::Over | Turn::Together => Err(AgentError::GameOver.into()),
    }
}

fn sorted_moves<G: GeneralGame>(game: &G, seat: usize) -> Vec<Move> {
    let mut moves = Vec::new();
    game.legal_moves(seat, &mut moves);
    moves.sort_unstable();
    moves
}

impl<'a> Solving<'a> {
    pub fn new(task: &'a Task, control: Control<'a>) -> Self {
        Self {
            task,
            control,
            report: None,
            table: None,
            began: Duration::ZERO,
            reporting_time: Duration::ZERO,
        }
    }

    fn start_the_clock(&mut self) {
        self.began = (self.control.clock)();
        self.reporting_time = Duration::ZERO;
    }

    fn time_taken(&self) -> Duration {
        (self.control.clock)().saturating_sub(self.began + self.reporting_time)
    }

    fn budget(&self) -> Budget<'a> {
        let mut budget = Budget::new(self.control);
        budget.end_after(self.task.time.saturating_sub(self.time_taken()));
        budget
    }

    fn report_progress(&mut self, progress: SolveProgress) {
        if let Some(report) = &mut self.report {
            let paused = (self.control.clock)();
            report(progress);
            self.reporting_time += (self.control.clock)() - paused;
        }
    }

    /// Solves a position as far as the task's depth and time allow, by negamax with iterative deepening.
    pub fn by_depth<G: Game>(&mut self, position: &Alternating<G>) -> Result<Solution, SolveError> {
        let named = self.task.evaluator.as_deref();
        let evaluator = named
            .map(|name| SupportedSearchers::of_game::<G>().evaluator(name))
            .transpose()?;
        let seat = seat_to_move(position)?;
        let game = &position.game;
        let (depth, mebibytes) = (self.task.depth.unwrap_or(u8::MAX), self.task.mebibytes);
        self.start_the_clock();
        let mut search = Search::new(evaluator, self.budget());
        let found = negamax::deepen(&mut search, game, moves_of(game), depth, mebibytes, |found| {
            self.report_progress(SolveProgress::Depth(*found));
        });
        let mut solution = Solution::by_depth(&found);
        solution.score = solution.outcome.map(ExactScore::Outcome);
        if self.task.wants_every_move {
            for chosen in sorted_moves(position, seat) {
                let found = negamax::deepen(&mut search, game, vec![chosen], depth, mebibytes, |_| {});
                let outcome = Solution::by_depth(&found).outcome;
                solution.every_move.push((chosen, outcome.map(ExactScore::Outcome)));
            }
        }
        solution.is_cut_short = search.budget.is_spent;
        solution.nodes = search.budget.nodes;
        solution.time = self.time_taken();
        Ok(solution)
    }

    /// Solves a position of a two-sided game with the exact solver. Uses the depth-limited search instead if the task
    /// sets a depth or an evaluator, or if the end of the game is too far away.
    pub fn in_turns<S>(&mut self, position: &Alternating<S::Game>) -> Result<Solution, SolveError>
    where
        S: Solvable<Game: Game>,
    {
        let is_by_depth = self.task.depth.is_some() || self.task.evaluator.is_some();
        if is_by_depth || !S::of(&position.game).is_within_reach() {
            let mut solution = self.by_depth(position)?;
            // The depth-limited search proves only a win, a draw or a loss, and not the game's own score in points.
            solution.score = None;
            return Ok(solution);
        }
        let mut solution = self.exactly(position, |position| S::of(&position.game), |_, _| 0)?;
        // If the time ran out before any outcome was proved, a short depth-limited search still gives a reasonable
        // move.
        if solution.outcome.is_none() {
            let game = &position.game;
            let mut search = Search::new(None, Budget::new(Control::new(self.control.clock)));
            let depth = <S::Game as Game>::DEPTH;
            let found = negamax::deepen(&mut search, game, moves_of(game), depth, self.task.mebibytes, |_| {});
            solution = Solution {
                is_cut_short: true,
                nodes: solution.nodes,
                time: solution.time,
                every_move: solution.every_move,
                ..Solution::by_depth(&found)
            };
        }
        Ok(solution)
    }

    /// Solves a position of a [`GeneralGame`] with the exact solver. `banked` returns the lead in points that a seat
    /// already has, which the solver's own scores leave out.
    pub fn in_general<S>(&mut self, game: &S::Game, banked: fn(&S::Game, usize) -> i32) -> Result<Solution, SolveError>
    where
        S: Solvable<Game: GeneralGame>,
    {
        self.refuse_a_depth()?;
        self.exactly(game, S::of, banked)
    }

    fn refuse_a_depth(&self) -> Result<(), SolveError> {
        if self.task.depth.is_some() || self.task.evaluator.is_some() {
            return Err(SolveError::Unsolvable(text!("solver.no_depth")));
        }
        Ok(())
    }

    fn exactly<G: GeneralGame, S: Solvable>(
        &mut self,
        game: &G,
        for_the_solver: fn(&G) -> S,
        banked: fn(&G, usize) -> i32,
    ) -> Result<Solution, SolveError> {
        let seat = seat_to_move(game)?;
        let mut table = self
            .table
            .take()
            .unwrap_or_else(|| ScoreTable::new(self.task.mebibytes));
        table.clear();
        self.start_the_clock();
        let mut solver = Solver::new(self.budget(), &mut table);
        let position = for_the_solver(game);
        let lead = banked(game, seat);
        let proof = solver.prove(&position, |proof, nodes| {
            let (least, most) = (lead + proof.least, lead + proof.most);
            self.report_progress(SolveProgress::Bounds { least, most, nodes });
        });
        let moves = sorted_moves(game, seat);
        let mut solution = Solution::unknown(proof.best.unwrap_or(moves[0]));
        let (least, most) = (lead + proof.least, lead + proof.most);
        if least.signum() == most.signum() && proof.best.is_some() {
            solution.outcome = Some(least.signum());
        }
        if !solver.budget.is_spent {
            solution.score = Some(ExactScore::Points(least));
            solution.depth = solver.moves_to_the_end(&position, proof.least);
            solution.moves_to_the_end = (least != 0 && !solver.budget.is_spent).then_some(solution.depth.into());
        }
        for chosen in moves.into_iter().filter(|_| self.task.wants_every_move) {
            let mut next = game.clone();
            next.play(seat, chosen);
            let gain = banked(&next, seat) - lead;
            let to_come = solver.score(&for_the_solver(&next));
            let score = lead + if gain > 0 { gain + to_come } else { -to_come };
            solution
                .every_move
                .push((chosen, (!solver.budget.is_spent).then_some(ExactScore::Points(score))));
        }
        solution.is_cut_short = solver.budget.is_spent;
        solution.nodes = solver.budget.nodes;
        solution.time = self.time_taken();
        self.table = Some(table);
        Ok(solution)
    }

    pub fn pig(&mut self, game: &Pig) -> Result<Solution, SolveError> {
        self.refuse_a_depth()?;
        if game.seats() != 2 {
            return Err(SolveError::Unsolvable(text!("solver.pig_for_two")));
        }
        let moves = sorted_moves(game, seat_to_move(game)?);
        self.start_the_clock();
        let odds = PigOdds::new();
        let chance = |chosen: &Move| odds.after(game, *chosen);
        let best = moves.iter().max_by(|a, b| chance(a).total_cmp(&chance(b)));
        let best = best.expect("stopping is always legal");
        let scored = |chosen: &Move| (*chosen, Some(ExactScore::ChanceOfWinning(chance(chosen))));
        Ok(Solution {
            score: scored(best).1,
            every_move: moves
                .iter()
                .filter(|_| self.task.wants_every_move)
                .map(scored)
                .collect(),
            nodes: odds.positions,
            time: self.time_taken(),
            ..Solution::unknown(*best)
        })
    }
}
