//! The simulator's seeded random number generator.

use std::f64::consts::TAU;

use kurbo::Vec2;
use rand::{RngExt, SeedableRng};
use rand_distr::{Exp1, StandardNormal};
use rand_pcg::Pcg64Mcg;

#[derive(Clone, Debug)]
pub struct Random(Pcg64Mcg);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    /// Derives an independent generator for one part of the simulation, so that the numbers drawn by that part do not
    /// affect those drawn by the others.
    pub fn split(&mut self) -> Self {
        Self::new(self.0.random())
    }

    pub fn between(&mut self, [low, high]: [f64; 2]) -> f64 {
        low + (high - low) * self.0.random::<f64>()
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count as u64) as usize
    }

    pub fn pick<T: Clone>(&mut self, among: &[T]) -> T {
        among[self.below(among.len())].clone()
    }

    /// Draws a number uniformly between `-bound` and `bound`.
    pub fn within(&mut self, bound: f64) -> f64 {
        self.between([-bound, bound])
    }

    #[inline(always)]
    pub fn normal(&mut self, sd: f64) -> f64 {
        sd * self.0.sample::<f64, _>(StandardNormal)
    }

    /// Draws a number from the exponential distribution with a mean of 1.
    pub fn exponential(&mut self) -> f64 {
        self.0.sample(Exp1)
    }

    pub fn happens(&mut self, percent: f64) -> bool {
        self.between([0.0, 100.0]) < percent
    }

    pub fn direction(&mut self) -> Vec2 {
        Vec2::from_angle(self.between([0.0, TAU]))
    }

    pub fn in_disc(&mut self, radius: f64) -> Vec2 {
        self.direction() * radius * self.between([0.0, 1.0]).sqrt()
    }
}
