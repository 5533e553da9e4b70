//! The exact score of any [`Solvable`] position.
//!
//! One search answers only whether the score reaches a goal, which lets alpha-beta cut off the most. Each answer
//! narrows the bounds, and the table carries what it found to the next.

use std::hint::select_unpredictable;

use super::budget::Budget;
use super::score_table::{self, NOTHING, ScoreTable};
use crate::games::rules::{Move, Solvable};

const LIMIT: i32 = score_table::LIMIT as i32;

/// What is known of a position so far.
#[derive(Clone, Copy, Debug)]
pub struct Proof {
    pub least: i32,
    pub most: i32,
    /// It scores `least` or more.
    pub best: Option<Move>,
}

#[derive(Clone, Copy)]
struct Successor<S> {
    position: S,
    chosen: Move,
    /// The highest is tried first.
    promise: i32,
}

pub struct Solver<'a, 'b, S> {
    pub budget: Budget<'a>,
    table: &'b mut ScoreTable,
    /// Those of each position on the way to the present one.
    successors: Vec<Successor<S>>,
}

/// The goal for `next` that decides whether the move to it reaches `goal`.
#[inline(always)]
fn goal_after<S: Solvable>(next: &S, goal: i32) -> i32 {
    match next.extra_turn() {
        Some(gain) => goal - gain,
        None => S::STEP - goal,
    }
}

/// What a score of `next` is worth to the side that moved there.
#[inline(always)]
fn worth<S: Solvable>(next: &S, score: i32) -> i32 {
    match next.extra_turn() {
        Some(gain) => gain + score,
        None => -score,
    }
}

/// The least that the move to `next` is worth, given bounds on the score there.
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

    /// For an unfinished game. The bounds meet unless the budget is spent. `report` is called as they narrow.
    pub fn prove(&mut self, position: &S, mut report: impl FnMut(&Proof, u64)) -> Proof {
        let [least, most] = position.bounds(-LIMIT);
        let mut proof = Proof {
            least,
            most,
            best: None,
        };
        while proof.least < proof.most || proof.best.is_none() {
            let goal = Self::next_goal(&proof);
            let (score, chosen) = self.try_successors(position, goal, NOTHING.best);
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

    /// Most scores lie near 0. But where quick wins score more, a far goal needs only a shallow search, so those come first.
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

    /// A bound on the score: a lower one if it is `goal` or more, and otherwise an upper one.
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
        self.try_successors(position, goal, NOTHING.best).0
    }

    fn test_with_the_table(&mut self, position: &S, goal: i32) -> i32 {
        let key = position.key();
        let mut known = self.table.get(key).unwrap_or(NOTHING);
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

    /// As [`Self::test`], with the move that did best. `hint` is the low byte of a move to try first.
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
                    promise: select_unpredictable(chosen as u8 == hint, i32::MAX, -next.estimate()),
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

    /// A successor that the table already shows to be good enough saves searching any.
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

    /// Ranks the successors anew, by a shallow search.
    fn look_ahead(&mut self, first: usize, depth: u8) {
        for index in first..self.successors.len() {
            let Successor { position, promise, .. } = self.successors[index];
            if promise < i32::MAX {
                self.successors[index].promise = -self.estimate(&position, depth, [-i32::MAX, i32::MAX]);
            }
        }
    }

    /// The earliest among equals.
    #[inline(always)]
    fn take_most_promising(&mut self, first: usize) -> Successor<S> {
        let choices = &mut self.successors[first..];
        let mut best = 0;
        let mut highest = i32::MIN;
        for (index, choice) in choices.iter().enumerate() {
            best = select_unpredictable(choice.promise > highest, index, best);
            highest = highest.max(choice.promise);
        }
        choices[best].promise = i32::MIN;
        choices[best]
    }

    /// The game's estimate after `depth` more moves, by alpha-beta.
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
                promise: if depth > 1 { -next.estimate() } else { 0 },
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

    /// The score after one of the position's moves, for the side that is then to move. The game may be over.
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
            let hint = self.table.get(position.key()).unwrap_or(NOTHING).best;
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
