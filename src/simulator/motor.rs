//! One motor under the firmware's speed controller, and what its speed reading shows.

use std::f64::consts::{SQRT_2, TAU};

use kurbo::Vec2;

use super::profile::Profile;
use super::random::Random;
use crate::aseba::firmware::Firmware;

/// The period of the firmware's motor loop, in seconds.
pub const STEP: f64 = 0.01024;
/// The firmware clamps a target here, although no motor gets that fast.
const LARGEST_TARGET: f64 = 1000.0;
/// The PI controller's integral time. The motor is taken to have the same time constant, which is how such a controller
/// is usually tuned.
const INTEGRAL_STEPS: f64 = 15.0;
/// The firmware lets its integral grow to twice the full drive.
const LARGEST_INTEGRAL: f64 = 2.0;
/// The speed that friction takes from a motor that is switched off, in each step. It is a guess.
const FRICTION: f64 = 4.0;
/// The loop itself takes a few steps, so a motor with a shorter lag than this simply follows its target.
const SHORTEST_LAG_STEPS: f64 = 3.0;
/// The firmware reports the mean of this many samples of the motor's back-EMF.
const SAMPLES: usize = 4;
/// The range of the ripple's period, in readings, as measured on a real robot.
const RIPPLE_PERIOD: [f64; 2] = [3.0, 13.0];

/// Speeds are in the robot's units. So is the drive, as the speed that it would sustain.
#[derive(Clone, Debug)]
pub struct Motor {
    speed: f64,
    drive: f64,
    integral: f64,
    steps_at_zero: u32,
    /// After so many steps with a target of zero, the firmware switches the motor off.
    steps_to_switch_off: u32,
    /// The mean time by which the speed trails a small change of the target.
    lag_steps: f64,
    top_speed: f64,
    dead_band: f64,
    samples: [f64; SAMPLES],
    sample_sd: f64,
    reading_at_rest: f64,
    /// A vector that turns by `ripple_turn` at each step. Its x is the ripple, as a share of the speed.
    ripple: Vec2,
    ripple_turn: Vec2,
}

impl Motor {
    pub fn new(profile: &Profile, firmware: Firmware, lag_ms: f64, rng: &mut Random) -> Self {
        let steps_to_switch_off = if firmware.version() >= 14 { 10 } else { 40 };
        Self {
            speed: 0.0,
            drive: 0.0,
            integral: 0.0,
            steps_at_zero: steps_to_switch_off,
            steps_to_switch_off,
            lag_steps: lag_ms / 1000.0 / STEP,
            top_speed: profile.top_speed,
            dead_band: profile.dead_band,
            samples: [0.0; SAMPLES],
            sample_sd: profile.speed_reading_sd * (SAMPLES as f64).sqrt(),
            reading_at_rest: rng.between(profile.speed_reading_at_rest),
            ripple: rng.direction() * SQRT_2 * profile.speed_ripple_sd_percent / 100.0,
            ripple_turn: Vec2::from_angle(TAU / rng.between(RIPPLE_PERIOD)),
        }
    }

    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// What `motor.left.speed` or `motor.right.speed` shows.
    pub fn reading(&self) -> i16 {
        let mean = self.samples.iter().sum::<f64>() / SAMPLES as f64;
        let reading = mean * (1.0 + self.ripple.x) + self.reading_at_rest;
        // `round` is a call into the C library, and this runs at every step.
        (reading + 0.5_f64.copysign(reading)) as i16
    }

    #[inline(always)]
    pub fn step(&mut self, target: f64, rng: &mut Random) {
        let target = if target.abs() <= self.dead_band { 0.0 } else { target };
        self.steps_at_zero = if target == 0.0 {
            (self.steps_at_zero + 1).min(self.steps_to_switch_off)
        } else {
            0
        };
        if self.lag_steps < SHORTEST_LAG_STEPS {
            self.speed = target.clamp(-self.top_speed, self.top_speed);
        } else if self.steps_at_zero < self.steps_to_switch_off {
            self.control(target.clamp(-LARGEST_TARGET, LARGEST_TARGET));
        } else {
            let slower = self.speed.abs() * (1.0 - 1.0 / INTEGRAL_STEPS) - FRICTION;
            self.speed = slower.max(0.0).copysign(self.speed);
            self.drive = 0.0;
            self.integral = 0.0;
        }
        let [_, second, third, fourth] = self.samples;
        self.samples = [second, third, fourth, self.speed + rng.normal(self.sample_sd)];
        self.ripple = self.ripple_turn * self.ripple.x + self.ripple_turn.turn_90() * self.ripple.y;
    }

    /// A PI controller whose output is smoothed and then limited, as in the firmware's `pid_motor.c`.
    fn control(&mut self, target: f64) {
        let error = (target - self.speed) / self.lag_steps;
        let largest_integral = LARGEST_INTEGRAL * self.top_speed;
        self.integral = (self.integral + error).clamp(-largest_integral, largest_integral);
        let wanted = INTEGRAL_STEPS * error + self.integral;
        self.drive = ((self.drive + wanted) / 2.0).clamp(-self.top_speed, self.top_speed);
        self.speed += (self.drive - self.speed) / INTEGRAL_STEPS;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn readings(seed: u64, target: f64, steps: usize) -> Vec<f64> {
        let profile = Profile::typical();
        let mut rng = Random::new(seed);
        let lag_ms = rng.between(profile.motor_time_constant_ms);
        let mut motor = Motor::new(&profile, Firmware::LATEST, lag_ms, &mut rng);
        let read = |_| {
            motor.step(target, &mut rng);
            f64::from(motor.reading()) - motor.reading_at_rest
        };
        (0..steps).map(read).collect()
    }

    fn mean(values: &[f64]) -> f64 {
        values.iter().sum::<f64>() / values.len() as f64
    }

    fn sd(values: &[f64]) -> f64 {
        let squares: Vec<f64> = values.iter().map(|value| (value - mean(values)).powi(2)).collect();
        mean(&squares).sqrt()
    }

    /// The bounds are other people's measurements, whose sources `docs/simulator.md` lists.
    #[test]
    fn typical_readings_lie_within_those_of_real_robots() {
        for seed in 1..=20 {
            for (target, real) in [
                (50.0, 1.0..7.0),
                (100.0, 2.0..10.0),
                (200.0, 6.0..13.0),
                (300.0, 15.0..20.0),
            ] {
                let steady = readings(seed, target, 3100).split_off(100);
                assert!(real.contains(&sd(&steady)), "{} at {target}", sd(&steady));
                let each_second: Vec<f64> = steady.chunks(100).map(mean).collect();
                assert!(sd(&each_second) < 0.8, "{} at {target}", sd(&each_second));
            }
            let top = mean(&readings(seed, 500.0, 600)[300..]);
            assert!((468.0..482.0).contains(&top), "{top}");
            // The target reaches the motor one step after the program has set it.
            let lag_ms = (1.0 + 300.0 * (1.0 - mean(&readings(seed, 100.0, 300)) / 100.0)) * STEP * 1000.0;
            assert!((90.0..150.0).contains(&lag_ms), "{lag_ms}");
        }
    }
}
