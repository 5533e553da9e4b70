//! The probability of winning two-player Pig with best play, computed by value iteration.
//!
//! Rolling a 1 can lead back to an earlier position, so a tree search would never end. Scores never fall, though, so
//! each pair of scores is solved after the higher pairs that it can lead to. The draw after 1,000 moves is ignored.

use super::Move;
use super::pig::{GOAL, Pig, ROLL, STOP};

const SIDE: usize = GOAL as usize;
const PRECISION: f64 = 1e-13;

pub struct PigOdds {
    /// The probability that a seat wins from the start of its turn, indexed by its own score and then by its
    /// opponent's.
    at_turn_start: Vec<[f64; SIDE]>,
    /// How many positions the value iteration has evaluated.
    pub positions: u64,
}

impl PigOdds {
    pub fn new() -> Self {
        let mut odds = Self {
            at_turn_start: vec![[0.5; SIDE]; SIDE],
            positions: 0,
        };
        for higher in (0..SIDE).rev() {
            for lower in (0..=higher).rev() {
                odds.settle(higher, lower);
            }
        }
        odds
    }

    /// Computes the winning probabilities for one pair of scores. The value with the leader to move and the value with
    /// the other seat to move depend on each other, so both are iterated until they converge.
    fn settle(&mut self, higher: usize, lower: usize) {
        loop {
            let before = self.at_turn_start[higher][lower];
            for (own, other) in [(lower, higher), (higher, lower)] {
                self.at_turn_start[own][other] = self.after_rolling(own, other, 0);
                self.positions += (SIDE - own) as u64;
            }
            if (self.at_turn_start[higher][lower] - before).abs() < PRECISION {
                return;
            }
        }
    }

    fn after_stopping(&self, own: usize, other: usize, turn_total: usize) -> f64 {
        if own + turn_total >= SIDE {
            1.0
        } else {
            1.0 - self.at_turn_start[other][own + turn_total]
        }
    }

    fn after_rolling(&self, own: usize, other: usize, turn_total: usize) -> f64 {
        let after_a_one = self.after_stopping(own, other, 0);
        let mut with_total = [1.0; SIDE + 6];
        let mut rolling = 1.0;
        for total in (turn_total..SIDE - own).rev() {
            rolling = (after_a_one + with_total[total + 2..=total + 6].iter().sum::<f64>()) / 6.0;
            with_total[total] = rolling.max(self.after_stopping(own, other, total));
        }
        rolling
    }

    /// The mover's chance of winning after a legal move.
    pub fn after(&self, game: &Pig, chosen: Move) -> f64 {
        let [own, other] = [game.mover, 1 - game.mover].map(|seat| usize::from(game.scores[seat]));
        match chosen {
            ROLL => self.after_rolling(own, other, game.turn_total.into()),
            STOP => self.after_stopping(own, other, game.turn_total.into()),
            _ => unreachable!("Pig has two moves"),
        }
    }
}
