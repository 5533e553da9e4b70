//! The exact solver, which computes the score of any [`Solvable`] position.
//!
//! Each search is a null-window search: it tests only whether the score reaches a goal, which lets alpha-beta cut off
//! the most. Each result narrows the bounds on the score, and the transposition table carries its findings over to the
//! next search.

use std::hint::select_unpredictable;

use super::budget::Budget;
use super::score_table::{self, ScoreTable, UNKNOWN_BOUNDS};
use crate::games::rules::{Move, Solvable};

const LIMIT: i32 = score_table::LIMIT as i32;

/// The lower and upper bounds that have been proved so far on a position's score.
#[derive(Clone, Copy, Debug)]
pub struct Proof {
    pub least: i32,
    pub most: i32,
    /// A move that is proved to score at least `least`, if one has been found.
    pub best: Option<Move>,
}

#[derive(Clone, Copy)]
struct Successor<S> {
    position: S,
    chosen: Move,
    /// The priority for move ordering. The successor with the highest priority is searched first.
    priority: i32,
}

pub struct Solver<'a, 'b, S> {
    pub budget: Budget<'a>,
    table: &'b mut ScoreTable,
    /// A stack that holds the successors of each position on the path from the root to the current position.
    successors: Vec<Successor<S>>,
}

/// Converts the parent position's `goal` to the goal for its successor `next`. Testing `next` against the result
/// decides whether the move to `next` reaches `goal`.
#[inline(always)]
fn goal_after<S: Solvable>(next: &S, goal: i32) -> i32 {
    match next.extra_turn() {
        Some(gain) => goal - gain,
        None => S::STEP - goal,
    }
}

/// Converts a score of the position `next` to a score for the side that moved to `next`.
#[inline(always)]
fn worth<S: Solvable>(next: &S, score: i32) -> i32 {
    match next.extra_turn() {
        Some(gain) => gain + score,
        None => -score,
    }
}

/// A lower bound on the score of the move to `next`, for the side that makes it, given bounds on the score of `next`.
#[inline(always)]
fn least_worth<S: Solvable>(next: &S, [least, most]: [i32; 2]) -> i32 {
    worth(next, least).min(worth(next, most))
}

impl<'a, 'b, S: Solvable> Solver<'a, 'b, S> {
    pub fn new(budget: Budget<'a>, table: &'b mut ScoreTable) -> Self {
        Self {
            budget,
            table,
            successors: Vec::with_capacity(512),
        }
    }

    /// Narrows the bounds on the score of an unfinished position until they meet or the budget is spent. `report` is
    /// called after each narrowing, with the bounds and the number of positions visited.
    pub fn prove(&mut self, position: &S, mut report: impl FnMut(&Proof, u64)) -> Proof {
        let [least, most] = position.bounds(-LIMIT);
        let mut proof = Proof {
            least,
            most,
            best: None,
        };
        while proof.least < proof.most || proof.best.is_none() {
            let goal = Self::next_goal(&proof);
            let (score, chosen) = self.try_successors(position, goal, UNKNOWN_BOUNDS.best);
            if self.budget.is_spent {
                break;
            }
            if score >= goal {
                proof.least = score;
                proof.best = Some(chosen);
            } else {
                proof.most = score;
            }
            report(&proof, self.budget.nodes);
        }
        proof
    }

    /// Chooses the goal for the next null-window search. Most scores lie near 0, so the goal is usually near 0. In
    /// games where quick wins score more, goals far from 0 come first, since they need only a shallow search.
    fn next_goal(&Proof { least, most, .. }: &Proof) -> i32 {
        let middle = least + (most - least) / 2;
        let to_exceed = match (S::QUICK_WINS_SCORE_MORE, middle > 0) {
            (false, _) => 0,
            (true, true) => middle.max(most / 2),
            (true, false) => middle.min(least / 2),
        };
        let steps = (to_exceed - least) / S::STEP + 1;
        (least + steps.max(1) * S::STEP).min(most)
    }

    /// Tests whether the position's score reaches `goal`. A result of `goal` or more is a lower bound on the score, and
    /// a smaller result is an upper bound.
    #[inline(always)]
    fn test(&mut self, position: &S, goal: i32) -> i32 {
        self.budget.count_node();
        let [least, most] = position.bounds(goal);
        if least >= goal || self.budget.is_spent {
            least
        } else if most < goal {
            most
        } else if position.moves_left() < S::FEWEST_MOVES_KEPT {
            self.test_without_the_table(position, goal)
        } else {
            self.test_with_the_table(position, goal)
        }
    }

    fn test_without_the_table(&mut self, position: &S, goal: i32) -> i32 {
        self.try_successors(position, goal, UNKNOWN_BOUNDS.best).0
    }

    fn test_with_the_table(&mut self, position: &S, goal: i32) -> i32 {
        let key = position.key();
        let mut known = self.table.get(key).unwrap_or(UNKNOWN_BOUNDS);
        if i32::from(known.least) >= goal {
            return known.least.into();
        }
        if i32::from(known.most) < goal {
            return known.most.into();
        }
        let nodes_before = self.budget.nodes;
        let (score, best) = self.try_successors(position, goal, known.best);
        if score >= goal {
            known.least = score as i8;
        } else {
            known.most = score as i8;
        }
        known.best = best as u8;
        known.effort = known.effort.max((self.budget.nodes - nodes_before + 2).ilog2() as u8);
        if !self.budget.is_spent {
            self.table.insert(key, known);
        }
        score
    }

    /// Searches the position's moves until one reaches `goal`. Returns a bound on the score, as [`Self::test`] does,
    /// and the move that did best. `hint` is the low byte of a move to try first.
    #[inline(always)]
    fn try_successors(&mut self, position: &S, goal: i32, hint: u8) -> (i32, Move) {
        let first = self.successors.len();
        let is_in_the_table = position.moves_left() > S::FEWEST_MOVES_KEPT;
        position.successors(
            #[inline(always)]
            |chosen, next| {
                if is_in_the_table {
                    self.table.prefetch(next.key());
                }
                self.successors.push(Successor {
                    position: next,
                    chosen,
                    priority: select_unpredictable(chosen as u8 == hint, i32::MAX, -next.estimate()),
                });
            },
        );
        let mut best = if is_in_the_table {
            self.best_known(first)
        } else {
            (-LIMIT, 0)
        };
        let mut left = self.successors.len() - first;
        if best.0 < goal && left > 1 && position.look_ahead() > 0 {
            self.look_ahead(first, position.look_ahead());
        }
        while best.0 < goal && left > 0 {
            let next = self.take_most_promising(first);
            let score = worth(
                &next.position,
                self.test(&next.position, goal_after(&next.position, goal)),
            );
            if score > best.0 {
                best = (score, next.chosen);
            }
            left -= 1;
        }
        self.successors.truncate(first);
        best
    }

    /// The best score that the table already guarantees among the successors from index `first` on, with its move. If
    /// that score reaches the goal, no successor needs to be searched.
    #[inline(always)]
    fn best_known(&self, first: usize) -> (i32, Move) {
        let mut best = (-LIMIT, 0);
        for Successor { position, chosen, .. } in &self.successors[first..] {
            if let Some(known) = self.table.get(position.key()) {
                let score = least_worth(position, [known.least.into(), known.most.into()]);
                best = best.max((score, *chosen));
            }
        }
        best
    }

    /// Recomputes the priorities of the successors from index `first` on, by a search `depth` moves deep.
    fn look_ahead(&mut self, first: usize, depth: u8) {
        for index in first..self.successors.len() {
            let Successor { position, priority, .. } = self.successors[index];
            if priority < i32::MAX {
                self.successors[index].priority = -self.estimate(&position, depth, [-i32::MAX, i32::MAX]);
            }
        }
    }

    /// Returns the successor with the highest priority from index `first` on, and marks it as tried. On a tie, the
    /// earliest wins.
    #[inline(always)]
    fn take_most_promising(&mut self, first: usize) -> Successor<S> {
        let choices = &mut self.successors[first..];
        let mut best = 0;
        let mut highest = i32::MIN;
        for (index, choice) in choices.iter().enumerate() {
            best = select_unpredictable(choice.priority > highest, index, best);
            highest = highest.max(choice.priority);
        }
        choices[best].priority = i32::MIN;
        choices[best]
    }

    /// The position's heuristic value, from an alpha-beta search `depth` moves deep with the game's estimate at the
    /// leaves.
    fn estimate(&mut self, position: &S, depth: u8, [mut alpha, beta]: [i32; 2]) -> i32 {
        const DECIDED: i32 = 1 << 20;
        self.budget.count_node();
        let [least, most] = position.bounds(-LIMIT);
        if least == most {
            return least * DECIDED;
        }
        if depth == 0 {
            return position.estimate();
        }
        let first = self.successors.len();
        position.successors(|chosen, next| {
            self.successors.push(Successor {
                position: next,
                chosen,
                priority: if depth > 1 { -next.estimate() } else { 0 },
            });
        });
        for _ in first..self.successors.len() {
            let next = self.take_most_promising(first).position;
            alpha = alpha.max(match next.extra_turn() {
                Some(_) => self.estimate(&next, depth - 1, [alpha, beta]),
                None => -self.estimate(&next, depth - 1, [-beta, -alpha]),
            });
            if alpha >= beta {
                break;
            }
        }
        self.successors.truncate(first);
        alpha
    }

    /// The exact score of a position for its side to move. Unlike [`Self::prove`], this also accepts a finished game.
    pub fn score(&mut self, position: &S) -> i32 {
        match position.bounds(-LIMIT) {
            [least, most] if least == most => least,
            _ => self.prove(position, |_, _| {}).least,
        }
    }

    /// How many moves the game lasts along one line of best play, given its score.
    pub fn moves_to_the_end(&mut self, start: &S, mut score: i32) -> u8 {
        if let Some(moves) = start.moves_to_the_end(score) {
            return moves;
        }
        let mut position = *start;
        let mut moves = 0;
        while !position.is_over() && !self.budget.is_spent {
            let hint = self.table.get(position.key()).unwrap_or(UNKNOWN_BOUNDS).best;
            let (_, best) = self.try_successors(&position, score, hint);
            let parent = position;
            parent.successors(|chosen, next| {
                if chosen == best {
                    position = next;
                }
            });
            score = position.extra_turn().map_or(-score, |gain| score - gain);
            moves += 1;
        }
        moves
    }
}
