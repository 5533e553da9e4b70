//! Turns the motors' targets into the robot's motion, adding the mechanical errors that the motors' speed readings do
//! not reveal.

use std::f64::consts::FRAC_PI_2;

use kurbo::Vec2;

use super::motor::{Motor, STEP};
use super::profile::Profile;
use super::random::Random;
use crate::aseba::firmware::Firmware;
use crate::robots::sheet::Pose;

/// The acceleration at which the profile's `acceleration_slip_mm_per_s` applies, in mm/s².
const HARD_ACCELERATION: f64 = 1000.0;
/// The time that the drawer spends moving in a full game. The battery's drift in speed is given per game of this
/// length, and stops growing after [`FADING_GAMES`] games.
const GAME_SECONDS: f64 = 100.0;
const FADING_GAMES: f64 = 3.0;

/// The random errors of the current motion. They are drawn again whenever a wheel starts, stops or reverses.
#[derive(Clone, Debug, Default)]
struct Motion {
    directions: [i16; 2],
    distance: f64,
    turn: f64,
    curvature: f64,
    /// For each tyre, the factor from 0 to 2 by which the profile's acceleration slip is multiplied.
    slipperiness: [f64; 2],
}

#[derive(Clone, Debug)]
pub struct Wheels {
    profile: Profile,
    rng: Random,
    base: f64,
    mm_per_s_per_unit: f64,
    speed_offset: f64,
    /// The relative difference between the two wheels' speeds when driving forward, and when driving in reverse.
    mismatch: [f64; 2],
    asymmetry: f64,
    drift: f64,
    slip: Vec2,
    motors: [Motor; 2],
    /// Each motor's current position within the backlash of its gears, in millimetres at the tyre.
    slack: [f64; 2],
    motion: Motion,
    seconds_moved: f64,
}

impl Wheels {
    pub fn new(profile: &Profile, firmware: Firmware, trails_a_cable: bool, mut rng: Random) -> Self {
        let mut share = |percent: f64| rng.within(percent / 100.0);
        let mismatch = [
            share(profile.forward_mismatch_percent),
            share(profile.reverse_mismatch_percent),
        ];
        let asymmetry = share(profile.spin_asymmetry_percent);
        let drift = share(profile.drift_per_game_percent);
        let slip = share(if trails_a_cable {
            profile.cable_slip_percent
        } else {
            0.0
        });
        let lag_ms = rng.between(profile.motor_time_constant_ms);
        Self {
            mismatch,
            asymmetry,
            drift,
            slip: rng.direction() * slip,
            base: rng.between(profile.wheel_base_mm),
            mm_per_s_per_unit: rng.between(profile.mm_per_s_per_unit),
            speed_offset: rng.between(profile.speed_offset_mm_per_s),
            motors: [(); 2].map(|()| Motor::new(profile, firmware, lag_ms, &mut rng)),
            slack: [0.0; 2],
            motion: Motion::default(),
            seconds_moved: 0.0,
            profile: profile.clone(),
            rng,
        }
    }

    pub fn is_moving(&self) -> bool {
        self.motors.iter().any(|motor| motor.speed() != 0.0)
    }

    /// The measured speeds that the firmware puts in `motor.left.speed` and `motor.right.speed`.
    pub fn readings(&self) -> [i16; 2] {
        self.motors.each_ref().map(Motor::reading)
    }

    /// Runs the motors for one [`STEP`], and returns the new pose of a robot that stood at `pose`. Returns `None` if
    /// neither wheel has moved.
    pub fn step(&mut self, targets: [i16; 2], pose: Pose) -> Option<Pose> {
        let directions = targets.map(i16::signum);
        if directions != self.motion.directions {
            self.motion = Motion {
                directions,
                distance: self.rng.normal(self.profile.distance_sd_percent / 100.0),
                turn: self.rng.normal(self.profile.turn_sd_percent / 100.0),
                curvature: self
                    .rng
                    .normal(self.profile.heading_sd_degrees_per_m.to_radians() / 1000.0),
                slipperiness: [(); 2].map(|()| self.rng.between([0.0, 2.0])),
            };
        }
        let left = self.roll(0, targets[0].into());
        let right = self.roll(1, targets[1].into());
        if left == 0.0 && right == 0.0 {
            return None;
        }
        self.seconds_moved += STEP;
        let forward = (left + right) / 2.0 * (1.0 + self.motion.distance);
        let spin =
            (right - left) / self.base * (1.0 + self.motion.turn + self.asymmetry / 2.0 * (right - left).signum());
        let turn = spin + forward * (self.mismatch[usize::from(forward < 0.0)] / self.base + self.motion.curvature);
        let mut shift =
            Vec2::from_angle(pose.heading + turn / 2.0) * forward + self.slip * (left.abs() + right.abs()) / 2.0;
        if left * right < 0.0 {
            // During a spin the pivot point drifts as a random walk, by about `pivot_wander_mm` in each quarter turn.
            let sd = self.profile.pivot_wander_mm * (spin.abs() / FRAC_PI_2 / 2.0).sqrt();
            shift += Vec2::new(self.rng.normal(sd), self.rng.normal(sd));
        }
        Some(Pose {
            position: pose.position + shift,
            heading: pose.heading + turn,
        })
    }

    /// Runs one motor for a step, and returns the millimetres that its side of the robot travels, after backlash and
    /// slip.
    #[inline(always)]
    fn roll(&mut self, side: usize, target: f64) -> f64 {
        let before = self.motors[side].speed();
        self.motors[side].step(target, &mut self.rng);
        let after = self.motors[side].speed();
        if before == 0.0 && after == 0.0 {
            return 0.0;
        }

        let speed = (before + after) / 2.0;
        let battery = 1.0 + self.drift * (self.seconds_moved / GAME_SECONDS).min(FADING_GAMES);
        // The speed offset fades in over the first 20 units of speed, so that it does not move a wheel that is at rest.
        let mm_per_s = speed * self.mm_per_s_per_unit * battery + self.speed_offset * (speed / 20.0).clamp(-1.0, 1.0);
        let pushed = self.slack[side] + mm_per_s * STEP;
        self.slack[side] = pushed.clamp(-self.profile.backlash_mm / 2.0, self.profile.backlash_mm / 2.0);
        // A tyre spins as it speeds up and skids as it brakes. The slip is proportional to the square of the
        // acceleration.
        let effort = (after - before) * self.mm_per_s_per_unit / STEP / HARD_ACCELERATION;
        let slip = self.profile.acceleration_slip_mm_per_s * self.motion.slipperiness[side] * effort * effort.abs();
        pushed - self.slack[side] - slip * STEP
    }
}
