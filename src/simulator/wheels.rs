//! From motor targets to motion, with every error that the motors' own readings hide.

use std::f64::consts::FRAC_PI_2;

use kurbo::Vec2;

use super::profile::Profile;
use super::random::Random;
use crate::sheet::Pose;

/// The period of the firmware's motor loop, in seconds.
pub const STEP: f64 = 0.01024;
const TOP_SPEED: f64 = 500.0;
/// The firmware reports the mean of this many samples of each motor's back-EMF.
const SAMPLES: usize = 4;
/// The time that the drawer spends moving in a full game, and for how many games its battery goes on fading.
const GAME_SECONDS: f64 = 100.0;
const FADING_GAMES: f64 = 3.0;

#[derive(Clone, Debug, Default)]
struct Motor {
    /// In the robot's units, as are the samples.
    speed: f64,
    samples: [f64; SAMPLES],
    /// How far the motor has turned into the gears' play, in millimetres at the tyre.
    slack: f64,
}

/// The errors that are drawn anew whenever a wheel changes direction.
#[derive(Clone, Debug, Default)]
struct Motion {
    directions: [i16; 2],
    distance: f64,
    turn: f64,
    curvature: f64,
}

#[derive(Clone, Debug)]
pub struct Wheels {
    profile: Profile,
    rng: Random,
    base: f64,
    mm_per_s_per_unit: f64,
    speed_offset: f64,
    /// Forward, then in reverse.
    mismatch: [f64; 2],
    asymmetry: f64,
    drift: f64,
    slip: Vec2,
    /// The share of the way to its target that a motor goes in one step.
    response: f64,
    motors: [Motor; 2],
    motion: Motion,
    seconds_moved: f64,
}

impl Wheels {
    pub fn new(profile: &Profile, trails_a_cable: bool, mut rng: Random) -> Self {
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
        Self {
            mismatch,
            asymmetry,
            drift,
            slip: rng.direction() * slip,
            base: rng.between(profile.wheel_base_mm),
            mm_per_s_per_unit: rng.between(profile.mm_per_s_per_unit),
            speed_offset: rng.within(profile.speed_offset_mm_per_s),
            response: 1.0 - (-STEP * 1000.0 / profile.motor_time_constant_ms).exp(),
            motors: Default::default(),
            motion: Motion::default(),
            seconds_moved: 0.0,
            profile: profile.clone(),
            rng,
        }
    }

    pub fn is_moving(&self) -> bool {
        self.motors.iter().any(|motor| motor.speed != 0.0)
    }

    /// What `motor.left.speed` and `motor.right.speed` show.
    pub fn readings(&self) -> [i16; 2] {
        let bias = self.profile.speed_reading_at_rest;
        let reading = |motor: &Motor| {
            let mean = motor.samples.iter().sum::<f64>() / SAMPLES as f64 + bias;
            // `round` is a call into the C library, and this runs at every step.
            (mean + 0.5_f64.copysign(mean)) as i16
        };
        [reading(&self.motors[0]), reading(&self.motors[1])]
    }

    /// Runs the motors for one [`STEP`], and returns where that takes a robot that stood at `pose`, if anywhere.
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
            // A random walk that strays by the profile's figure in each quarter turn.
            let sd = self.profile.pivot_wander_mm * (spin.abs() / FRAC_PI_2 / 2.0).sqrt();
            shift += Vec2::new(self.rng.normal(sd), self.rng.normal(sd));
        }
        Some(Pose {
            position: pose.position + shift,
            heading: pose.heading + turn,
        })
    }

    /// How far one tyre rolls in this step.
    #[inline(always)]
    fn roll(&mut self, side: usize, target: f64) -> f64 {
        let motor = &mut self.motors[side];
        let target = if target.abs() <= self.profile.dead_band {
            0.0
        } else {
            target.clamp(-TOP_SPEED, TOP_SPEED)
        };
        let before = motor.speed;
        motor.speed += (target - before) * self.response;
        if target == 0.0 && motor.speed.abs() < 0.5 {
            motor.speed = 0.0;
        }
        let sample = motor.speed + self.rng.normal(self.profile.speed_reading_sd * (SAMPLES as f64).sqrt());
        let [_, second, third, fourth] = motor.samples;
        motor.samples = [second, third, fourth, sample];
        if before == 0.0 && motor.speed == 0.0 {
            return 0.0;
        }

        let speed = (before + motor.speed) / 2.0;
        let battery = 1.0 + self.drift * (self.seconds_moved / GAME_SECONDS).min(FADING_GAMES);
        // The offset fades in over the first units, so that a still wheel stays still.
        let mm_per_s = speed * self.mm_per_s_per_unit * battery + self.speed_offset * (speed / 20.0).clamp(-1.0, 1.0);
        let pushed = motor.slack + mm_per_s * STEP;
        motor.slack = pushed.clamp(-self.profile.backlash_mm / 2.0, self.profile.backlash_mm / 2.0);
        pushed - motor.slack
    }
}
