//! Which motions calibration makes, and what it learns from each.

use std::f64::consts::{FRAC_PI_2, PI};

use kurbo::Vec2;

use super::estimate::{Estimate, Levels, Sample};
use super::figures::Calibration;
use super::refusal::{self, Implausible};
use crate::sheet::DRAWER_START;

#[derive(Clone, Copy, Debug)]
enum Goal {
    /// Degrees to the left of the start mark's heading.
    Face(f64),
    /// Millimetres ahead of the start mark.
    Reach(f64),
    /// Turn, by a quarter at most, until the start mark is straight ahead or behind.
    AimAtMark,
    ReachMark,
}

/// It never winds a cable by more than half a turn, and the pen hole stays on one line.
#[rustfmt::skip]
const TOUR: [Goal; 27] = {
    use Goal::*;
    [
        Face(110.0), Face(-140.0), Face(150.0), Face(-100.0), Face(0.0),
        Reach(-62.0), Face(90.0), Face(-90.0), Face(0.0), Reach(42.0), Face(80.0), Face(-80.0), Face(0.0),
        Reach(-55.0), Face(-75.0), Face(75.0), Face(0.0), Reach(0.0), Face(90.0), Face(-90.0),
        AimAtMark, ReachMark, Face(-60.0), Face(0.0), Face(0.0), ReachMark, Face(0.0),
    ]
};
/// The first motions, made blind, show the paper's levels and sweep enough lines to choose among the guesses.
const BLIND_MOTIONS: usize = 2;
const SPEED_GUESSES: [f64; 7] = [0.77, 0.85, 0.92, 1.0, 1.08, 1.17, 1.27];
const SCALE_GUESSES: [f64; 3] = [0.92, 1.0, 1.08];
/// Guesses kept after the blind motions.
const FINALISTS: usize = 4;
/// Guesses within so many standard deviations of each other end at the same figures, so only the better is followed.
const ALIKE: f64 = 0.5;

const CRUISE: f64 = 200.0;
const CREEP: f64 = 60.0;
/// Motions shorter than this, in ticks, are made more slowly.
const SHORT: f64 = 25.0;

#[derive(Clone, Copy, Debug)]
pub struct Motion {
    pub left: i16,
    pub right: i16,
    pub ticks: i16,
}

#[derive(Debug, Default)]
pub struct Tour {
    next: usize,
    notes: Vec<Sample>,
    /// An average robot, by dead reckoning.
    blind: Estimate,
    /// The best first.
    estimates: Vec<Estimate>,
    /// For each long motion, how many ticks at full speed its coasting was worth.
    coasting: Vec<f64>,
}

impl Tour {
    pub fn progress(&self) -> f64 {
        self.next as f64 / TOUR.len() as f64
    }

    pub fn next_motion(&mut self) -> Option<Motion> {
        while let Some(goal) = TOUR.get(self.next) {
            self.next += 1;
            let (ticks_at_one_unit, left_way) = self.plan(*goal);
            let speed = (ticks_at_one_unit.abs() / SHORT)
                .clamp(CREEP, CRUISE)
                .copysign(ticks_at_one_unit);
            let ticks = (ticks_at_one_unit / speed).round().min(700.0) as i16;
            if ticks > 1 {
                return Some(Motion {
                    left: (speed * left_way) as i16,
                    right: speed as i16,
                    ticks,
                });
            }
        }
        None
    }

    /// The ticks that `goal` takes with the right wheel at one unit, and the left wheel's speed beside it.
    fn plan(&self, goal: Goal) -> (f64, f64) {
        let estimate = self.estimates.first().unwrap_or(&self.blind);
        let pose = estimate.pose();
        let way = Vec2::from_angle(pose.heading);
        let to_mark = DRAWER_START.position - pose.position;
        let turn_to = |heading: f64| (estimate.ticks_to_turn(heading - pose.heading), -1.0);
        let drive = |mm: f64| (mm * estimate.ticks_per_mm(), 1.0);
        match goal {
            Goal::Face(degrees) => turn_to(DRAWER_START.heading + degrees.to_radians()),
            Goal::Reach(mm) => drive(to_mark.dot(way) + mm),
            Goal::AimAtMark => turn_to(
                DRAWER_START.heading + (to_mark.angle() - DRAWER_START.heading + FRAC_PI_2).rem_euclid(PI) - FRAC_PI_2,
            ),
            Goal::ReachMark => drive(to_mark.dot(way)),
        }
    }

    pub fn learn_coasting(&mut self, motion: Motion, coasted: i16) {
        if f64::from(motion.ticks) > 3.0 * SHORT {
            self.coasting.push(f64::from(coasted) / f64::from(motion.right));
        }
    }

    pub fn learn(&mut self, notes: &[Sample]) -> Result<(), Implausible> {
        for estimate in &mut self.estimates {
            estimate.follow(notes);
        }
        self.notes.extend(notes);
        if self.next <= BLIND_MOTIONS {
            for note in notes {
                self.blind.predict(note.wheels);
            }
        }
        if self.next == BLIND_MOTIONS {
            let levels = levels(&self.notes);
            refusal::check_levels(levels)?;
            let guesses = SPEED_GUESSES
                .iter()
                .flat_map(|speed| SCALE_GUESSES.map(|scale| Estimate::new(levels, *speed, scale)));
            self.estimates = guesses.collect();
            for estimate in &mut self.estimates {
                estimate.follow(&self.notes);
            }
        }
        self.keep_finalists();
        if !matches!(TOUR.get(self.next), Some(Goal::Reach(_) | Goal::ReachMark)) {
            return Ok(());
        }
        let mut second_looks: Vec<Estimate> = self.estimates.iter().map(Estimate::afresh).collect();
        for estimate in &mut second_looks {
            estimate.follow(&self.notes);
        }
        self.estimates = second_looks;
        self.keep_finalists();
        // It drives only once its turns have shown that it is where it should be.
        refusal::check_place(&self.estimates[0])
    }

    fn keep_finalists(&mut self) {
        self.estimates.sort_by(|a, b| a.misfit().total_cmp(&b.misfit()));
        self.estimates.truncate(FINALISTS);
        self.estimates
            .dedup_by(|worse, better| better.distance_to(worse) < ALIKE);
    }

    pub fn conclude(&self) -> Result<Calibration, Implausible> {
        let best = &self.estimates[0];
        refusal::check_place(best)?;
        let calibration = best.calibration(self.coasting.iter().sum::<f64>() / self.coasting.len() as f64);
        refusal::check_figures(&calibration)?;
        Ok(calibration)
    }
}

/// Most of what the sensors sweep is paper, and the darkest of it is line.
fn levels(notes: &[Sample]) -> Levels {
    let quantile = |values: &mut Vec<f64>, share: f64| {
        values.sort_by(f64::total_cmp);
        values
            .get((values.len() as f64 * share) as usize)
            .copied()
            .unwrap_or(0.0)
    };
    let moving = || notes.iter().filter(|note| note.wheels[0].abs() > 500.0);
    let mut readings = [0, 1].map(|side| moving().map(|note| note.light[side]).collect::<Vec<f64>>());
    let white = readings.each_mut().map(|values| quantile(values, 0.78));
    let black = readings.each_mut().map(|values| quantile(values, 0.05));
    // Lines only darken a reading, so the noise shows best in those above white.
    let mut above: Vec<f64> = (0..2)
        .flat_map(|side| readings[side].iter().map(move |light| light - white[side]))
        .filter(|excess| *excess >= 0.0)
        .collect();
    let noise = (quantile(&mut above, 0.68) * 1.1).max(3.0);
    Levels { white, black, noise }
}
