//! The chance of winning Pig for two with best play, by value iteration.
//!
//! A 1 leads back to an earlier position, so no search of a tree would end. Scores never fall, though, so each pair of
//! scores is settled after those that it can lead to. The draw after 1,000 moves is left out.

use super::Move;
use super::pig::{GOAL, Pig, ROLL, STOP};

const SIDE: usize = GOAL as usize;
const PRECISION: f64 = 1e-13;

pub struct PigOdds {
    /// Of a seat that begins its turn, by its own score and the other's.
    fresh: Vec<[f64; SIDE]>,
    /// How many positions were worked out on the way.
    pub positions: u64,
}

impl PigOdds {
    pub fn new() -> Self {
        let mut odds = Self {
            fresh: vec![[0.5; SIDE]; SIDE],
            positions: 0,
        };
        for higher in (0..SIDE).rev() {
            for lower in (0..=higher).rev() {
                odds.settle(higher, lower);
            }
        }
        odds
    }

    /// Each of the two orders of these scores depends on the other.
    fn settle(&mut self, higher: usize, lower: usize) {
        loop {
            let before = self.fresh[higher][lower];
            for (own, other) in [(lower, higher), (higher, lower)] {
                self.fresh[own][other] = self.after_rolling(own, other, 0);
                self.positions += (SIDE - own) as u64;
            }
            if (self.fresh[higher][lower] - before).abs() < PRECISION {
                return;
            }
        }
    }

    fn after_stopping(&self, own: usize, other: usize, turn_total: usize) -> f64 {
        if own + turn_total >= SIDE {
            1.0
        } else {
            1.0 - self.fresh[other][own + turn_total]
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
