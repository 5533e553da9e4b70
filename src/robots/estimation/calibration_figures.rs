//! The results of a calibration, and their conversion into constants for the drawer's program.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

/// The length of one tick in seconds. A tick is the interval between two of the robot's `motor` events.
pub const TICK: f64 = 0.01024;

/// The measured properties of one drawer. Lengths are in millimetres as printed on the sheet, not true millimetres, so
/// they stay valid on a print that is slightly scaled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    pub mm_per_s_per_unit: f64,
    /// The effective distance between the wheels, as measured from left turns and from right turns.
    pub wheel_base_mm: [f64; 2],
    /// How much the robot curves to the left when it is told to drive straight: first forwards, then in reverse.
    pub veer_degrees_per_m: [f64; 2],
    /// The delay of the wheel speed readings relative to the ground sensor readings.
    pub lag_ms: f64,
    /// The amount by which a wheel's speed reading exceeds its true speed, in the robot's units of speed.
    pub speed_bias: f64,
    /// The distance that the robot rolls after it is told to stop, expressed as the time to cover it at cruising speed.
    pub coast_ms: f64,
    /// The positions of the left and the right ground sensor, each as `[forward, left]` from the pen hole.
    pub sensors_mm: [[f64; 2]; 2],
    pub white: [f64; 2],
    pub black: [f64; 2],
    /// The standard deviation of a ground sensor's reading on white paper, while the robot moves.
    pub noise: f64,
    pub spot_sigma_mm: f64,
    /// The printed size of the sheet divided by its intended size. It is estimated from the apparent distance between
    /// the pen and the ground sensors.
    pub print_scale: f64,
}

impl Calibration {
    /// Whether every value lies in the range that a real Thymio could have. The check is needed because a stored
    /// calibration file may have been edited.
    pub fn is_plausible(&self) -> bool {
        let all = |values: &[f64], low: f64, high: f64| values.iter().all(|value| (low..=high).contains(value));
        let [[left_ahead, left_aside], [right_ahead, right_aside]] = self.sensors_mm;
        all(&[self.mm_per_s_per_unit], 0.15, 0.7)
            && all(&self.wheel_base_mm, 65.0, 130.0)
            && all(&self.veer_degrees_per_m, -100.0, 100.0)
            && all(&[self.lag_ms], -60.0, 100.0)
            && all(&[self.speed_bias], -20.0, 20.0)
            && all(&[self.coast_ms], 0.0, 400.0)
            && all(&[left_ahead, right_ahead], 60.0, 85.0)
            && all(&[left_aside, -right_aside], 4.0, 20.0)
            && all(&self.white, 50.0, 1600.0)
            && all(&[self.black_share()], -0.1, 0.7)
            && all(&[self.noise], 0.0, 200.0)
            && all(&[self.spot_sigma_mm], 1.0, 6.0)
    }

    fn black_share(&self) -> f64 {
        (self.black[0] + self.black[1]) / (self.white[0] + self.white[1])
    }

    /// The calibration as named constants for `standalone/drawer.aesl`. The values are encoded so that none is
    /// negative, because `asebamassloader` would read a negative constant as 0.
    pub fn constants(&self) -> Vec<(&'static str, i32)> {
        let step_mm = self.mm_per_s_per_unit * TICK;
        // The turn gain, in sixteenths of the program's angle unit per thousand units of wheel reading.
        let turn = |base: f64| step_mm / base / TAU * 65536.0 * 16_000.0;
        let grain = |side: usize| {
            let edge_noise_mm =
                self.noise / (self.white[side] - self.black[side]).max(1.0) * self.spot_sigma_mm * TAU.sqrt();
            (400.0 * (edge_noise_mm.powi(2) + 0.25)).min(4000.0)
        };
        let [[left_ahead, left_aside], [right_ahead, right_aside]] = self.sensors_mm;
        [
            ("CALIBRATED", 1.0),
            ("DRIVE", step_mm / 2.0 * 100.0 * 16_000.0),
            ("TURN_LEFT", turn(self.wheel_base_mm[0])),
            ("TURN_RIGHT", turn(self.wheel_base_mm[1])),
            ("VEER_FORWARD", 100.0 + self.veer_degrees_per_m[0]),
            ("VEER_BACKWARD", 100.0 + self.veer_degrees_per_m[1]),
            ("LAG", 100.0 + self.lag_ms / TICK / 100.0),
            ("BIAS", 100.0 + 2.0 * self.speed_bias),
            ("COAST", self.coast_ms / TICK / 1000.0),
            ("BLACK", self.black_share().max(0.0) * 100.0),
            ("LEFT_WHITE", self.white[0]),
            ("RIGHT_WHITE", self.white[1]),
            ("LEFT_GRAIN", grain(0)),
            ("RIGHT_GRAIN", grain(1)),
            ("SPOT", self.spot_sigma_mm * 20.0),
            ("LEFT_EYE_AHEAD", left_ahead * 100.0),
            ("LEFT_EYE_ASIDE", left_aside * 100.0),
            ("RIGHT_EYE_AHEAD", right_ahead * 100.0),
            ("RIGHT_EYE_ASIDE", -right_aside * 100.0),
        ]
        .map(|(name, value)| (name, value.round() as i32))
        .into()
    }
}
