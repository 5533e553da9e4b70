//! Simulates infrared communication (`prox.comm`) between robots: its range, its blind angles, lost frames and
//! corrupted values.

use kurbo::Vec2;

use super::body::Body;
use super::profile::Profile;
use super::random::Random;
use crate::robots::sheet::{NOSE, Pose, TAIL};

/// The largest value that the firmware's infrared pulses can encode.
const LARGEST_VALUE: i16 = 2056;
/// A receiver that is more than this far beyond the range is skipped at once, without drawing any random numbers.
const RANGE_CUTOFF_MARGIN_MM: f64 = 500.0;
const FRAME_SECONDS: f64 = 0.1024;

/// The infrared channel from one robot to the others, with its range and its rates of loss and corruption.
#[derive(Clone, Debug)]
pub struct InfraredChannel {
    /// Whether the channel is blocked, so that no other robot receives anything from this one.
    pub blocked: bool,
    pub lost_percent: [f64; 2],
    /// The mean duration of a burst of consecutive lost frames. At 0, frames are lost independently of each other.
    pub burst_seconds: f64,
    pub wrong_percent: f64,
    range: f64,
    rng: Random,
    in_burst: bool,
}

/// Returns the fraction of the full infrared range that a robot has towards `direction`, and the distance from the
/// robot's origin to its sensors on that side (front or back).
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

impl InfraredChannel {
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

    /// Transmits one frame from the robot `from`, and returns the value that the robot `to` receives. The value may be
    /// corrupted, and is `None` if the frame is lost, blocked or out of range.
    pub fn carry(&mut self, value: i16, from: &Body, to: &Body) -> Option<i16> {
        let way = to.pose.position - from.pose.position;
        if way.length_squared() > (self.range + RANGE_CUTOFF_MARGIN_MM).powi(2) {
            return None;
        }
        let is_lost = self.is_lost(from.wheels.is_moving() || to.wheels.is_moving());
        if self.blocked || from.lifted || to.lifted || is_lost || !self.is_in_sight(from.pose, to.pose) {
            return None;
        }
        // A value is encoded as the time between two pulses. So jitter changes it by one, and a collision with another
        // signal changes it to any value.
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
        // Among many robots, most pairs are out of range even when they face each other, so skip computing the angles.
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
        // The loss state is redrawn only with this probability. That keeps the overall loss rate at `percent`, and
        // makes the bursts of losses last `burst_seconds` on average.
        let redraw_percent = 100.0 * 100.0 * FRAME_SECONDS / (self.burst_seconds * (100.0 - percent));
        if self.rng.happens(redraw_percent) {
            self.in_burst = self.rng.happens(percent);
        }
        self.in_burst
    }
}
