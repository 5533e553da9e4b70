//! Simulates one motor under the firmware's speed controller, and the noisy speed reading that the firmware reports.

use std::f64::consts::{SQRT_2, TAU};

use kurbo::Vec2;

use super::profile::Profile;
use super::random::Random;
use crate::aseba::firmware::Firmware;

/// The period of the firmware's motor loop, in seconds.
pub const STEP: f64 = 0.01024;
/// The firmware clamps a motor's target speed to this magnitude, although no motor can go that fast.
const LARGEST_TARGET: f64 = 1000.0;
/// The PI controller's integral time, in motor steps. The motor is assumed to have the same time constant, which is how
/// such a controller is usually tuned.
const INTEGRAL_STEPS: f64 = 15.0;
/// The limit of the PI controller's integral term, as a multiple of the full drive. The firmware has the same limit.
const LARGEST_INTEGRAL: f64 = 2.0;
/// The speed that a switched-off motor loses to friction in each step. The value is a guess.
const FRICTION: f64 = 4.0;
/// The shortest lag, in motor steps, that the control loop can model, since the loop itself takes a few steps. A motor
/// with a shorter lag reaches its target at once.
const SHORTEST_LAG_STEPS: f64 = 3.0;
/// The firmware reports the mean of this many samples of the motor's back-EMF.
const SAMPLES: usize = 4;
/// The shortest and longest period of the ripple in a speed reading, counted in readings, as measured on a real robot.
const RIPPLE_PERIOD: [f64; 2] = [3.0, 13.0];

/// One motor with its speed controller. Speeds are in the Thymio's own speed units. The controller's output, `drive`,
/// is expressed in the same units, as the steady speed that it would produce.
#[derive(Clone, Debug)]
pub struct Motor {
    speed: f64,
    drive: f64,
    integral: f64,
    steps_at_zero: u32,
    /// The number of consecutive steps with a target of zero after which the firmware switches the motor off.
    steps_to_switch_off: u32,
    /// The mean time, in motor steps, by which the speed lags behind a small change of the target.
    lag_steps: f64,
    top_speed: f64,
    dead_band: f64,
    samples: [f64; SAMPLES],
    sample_sd: f64,
    reading_at_rest: f64,
    /// The phasor of the ripple in the speed reading, which rotates by `ripple_turn` at each step. Its x component is
    /// the current ripple, as a fraction of the speed.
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

    /// The measured speed that the firmware puts in `motor.left.speed` or `motor.right.speed`.
    pub fn reading(&self) -> i16 {
        let mean = self.samples.iter().sum::<f64>() / SAMPLES as f64;
        let reading = mean * (1.0 + self.ripple.x) + self.reading_at_rest;
        // Round by hand, because `round` is a slow call into the C library and this code runs at every step.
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

    /// Runs one step of a PI controller whose output is smoothed and then clamped, as in the firmware's `pid_motor.c`.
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

    /// The bounds in this test are other people's measurements of real robots. `docs/reference/simulator.md` lists the sources.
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
