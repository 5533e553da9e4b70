//! prox.comm from one robot to another: its range, its blind sides, its losses and its mistakes.

use kurbo::Vec2;

use super::body::Body;
use super::profile::Profile;
use super::random::Random;
use crate::robots::sheet::{NOSE, Pose, TAIL};

/// The firmware's pulses can spell no more.
const LARGEST_VALUE: i16 = 2056;
/// A robot that is so far beyond the range is not even tossed for.
const OUT_OF_QUESTION_MM: f64 = 500.0;
const FRAME_SECONDS: f64 = 0.1024;

/// The way from one robot to another.
#[derive(Clone, Debug)]
pub struct Beam {
    /// Something stands in the way.
    pub blocked: bool,
    pub lost_percent: [f64; 2],
    /// The mean length of a run of lost frames. At 0 each frame is lost by itself.
    pub burst_seconds: f64,
    pub wrong_percent: f64,
    range: f64,
    rng: Random,
    in_burst: bool,
}

/// The share of its range that a robot has towards `direction`, and how far out its sensors are on that side.
fn reach(robot: Pose, direction: Vec2) -> (f64, f64) {
    let bearing = Vec2::from_angle(robot.heading)
        .dot(direction.normalize())
        .clamp(-1.0, 1.0)
        .acos()
        .to_degrees();
    let (share, sensors) = if bearing < 90.0 {
        ((70.0 - bearing) / 30.0, NOSE)
    } else {
        ((bearing - 140.0) / 20.0, TAIL)
    };
    (share.clamp(0.0, 1.0), sensors)
}

impl Beam {
    pub fn new(profile: &Profile, rng: Random) -> Self {
        Self {
            blocked: false,
            lost_percent: [
                profile.infrared_lost_still_percent,
                profile.infrared_lost_moving_percent,
            ],
            burst_seconds: profile.infrared_burst_s,
            wrong_percent: profile.infrared_wrong_percent,
            range: profile.infrared_range_cm * 10.0,
            rng,
            in_burst: false,
        }
    }

    /// What `to` hears when `from` sends one frame.
    pub fn carry(&mut self, value: i16, from: &Body, to: &Body) -> Option<i16> {
        let way = to.pose.position - from.pose.position;
        if way.length_squared() > (self.range + OUT_OF_QUESTION_MM).powi(2) {
            return None;
        }
        let is_lost = self.is_lost(from.wheels.is_moving() || to.wheels.is_moving());
        if self.blocked || from.lifted || to.lifted || is_lost || !self.is_in_sight(from.pose, to.pose) {
            return None;
        }
        // The value is the time between two pulses: jitter makes a neighbour of it, a collision anything.
        let value = match self.rng.happens(self.wrong_percent).then(|| self.rng.below(8)) {
            None => value,
            Some(0) => value.saturating_add(1),
            Some(1) => value - 1,
            Some(_) => self.rng.below(LARGEST_VALUE as usize) as i16,
        };
        Some(value.clamp(0, LARGEST_VALUE))
    }

    fn is_in_sight(&self, from: Pose, to: Pose) -> bool {
        let way = to.position - from.position;
        // In a crowd most are too far even nose to nose, and need no angles.
        if way.length_squared() > (self.range + 2.0 * NOSE).powi(2) {
            return false;
        }
        let (sent, near) = reach(from, way);
        if sent == 0.0 {
            return false;
        }
        let (heard, far) = reach(to, -way);
        heard > 0.0 && way.length() - near - far <= self.range * sent * heard
    }

    fn is_lost(&mut self, moving: bool) -> bool {
        let percent = self.lost_percent[usize::from(moving)];
        // Tossing anew this seldom keeps the share lost, and gives bursts of the mean length.
        let toss_percent = 100.0 * 100.0 * FRAME_SECONDS / (self.burst_seconds * (100.0 - percent));
        if self.rng.happens(toss_percent) {
            self.in_burst = self.rng.happens(percent);
        }
        self.in_burst
    }
}
