//! The parameters that the Kalman filter estimates for one drawer, and the model that turns wheel readings into motion.

use std::f64::consts::PI;

use super::calibration_figures::{Calibration, TICK};
use crate::robots::sheet::GROUND_SENSORS;

// Indices into the filter's state vector. Lengths are in millimetres as printed on the sheet.
pub const X: usize = 0;
pub const Y: usize = 1;
pub const HEADING: usize = 2;
/// The state index of the drive gain: the millimetres travelled per unit of wheel speed per tick.
pub const DRIVE: usize = 3;
/// The state index of the two turn gains, for left and for right turns: the radians turned per unit of speed difference
/// between the wheels per tick.
pub const TURN: usize = 4;
/// The state index of the two curvatures of a nominally straight drive, forwards and backwards, in
/// radians per millimetre.
pub const VEER: usize = 6;
/// The state index of the two wheels' biases: the amount by which a speed reading exceeds the wheel's true speed.
pub const BIAS: usize = 8;
/// The state index of the creep: a constant extra speed that a wheel has whenever it turns, on top of its reading.
pub const CREEP: usize = 10;
/// The state index of the gear backlash, in units of speed times ticks.
pub const PLAY: usize = 11;
/// The state index of the delay of the wheel readings relative to the ground sensor readings, in
/// intervals between notes.
pub const LAG: usize = 12;
/// The state index of the ground sensors' positions. Each sensor has two entries: its distance ahead of the pen, and
/// its distance to the left.
pub const SENSOR: usize = 13;
/// The state index of the two ground sensors' readings on white paper.
pub const WHITE: usize = 17;
/// The state index of the two ground sensors' readings on black toner.
pub const BLACK: usize = 19;
/// The state index of the width of a ground sensor's Gaussian spot, as a standard deviation in millimetres.
pub const SIGMA: usize = 21;
/// The state index of the seam parameter, which is 1 if the sheet is two pages with a white seam between them, and 0 if
/// it is a single page.
pub const SEAM: usize = 22;
pub const SIZE: usize = 23;

/// The number of 16-bit words in which the drawer stores the parameters: one for each state entry except the pose.
pub const WORDS: usize = SIZE - DRIVE;
/// The number of the drawer's angle units in one radian.
pub const PER_RADIAN: f64 = 32768.0 / PI;
/// The fixed-point scale factor of each parameter, as stored in the drawer's variables from `sent_gain[DRIVE]` to the
/// end of `learnt`.
#[rustfmt::skip]
const WORD_SCALES: [f64; WORDS] = [
    5e5, PER_RADIAN * 1e4, PER_RADIAN * 1e4, PER_RADIAN * 100.0, PER_RADIAN * 100.0, 10.0, 10.0, 5.0,
    1.0, 1000.0, 100.0, 100.0, 100.0, 100.0, 1.0, 1.0, 1.0, 1.0, 100.0, 100.0,
];
const AVERAGE_DRIVE: f64 = 0.31 * TICK;
const AVERAGE_BASE: f64 = 94.0;
const AVERAGE_CREEP: f64 = 6.0;
/// The wheel speed at which the values in a [`Calibration`] are exact.
const CRUISE: f64 = 200.0;
/// The wheel speed at which the creep (a turning wheel's constant extra speed) is fully applied. Below this speed the
/// creep is scaled down linearly.
const CREEPING: f64 = 20.0;

pub type Vector = [f64; SIZE];

/// A drawer's physical parameters, in the layout of the filter's state vector. The first three entries hold the pose in
/// the filter, and are unused here.
#[derive(Clone, Copy, Debug)]
pub struct Parameters(pub(super) Vector);

impl Default for Parameters {
    /// The parameters of an average robot.
    fn default() -> Self {
        let turn = AVERAGE_DRIVE / AVERAGE_BASE;
        let [left, right] = GROUND_SENSORS;
        #[rustfmt::skip]
        let average = [
            0.0, 0.0, 0.0, AVERAGE_DRIVE, turn, turn, 0.0, 0.0, -2.5, -2.5, AVERAGE_CREEP, 100.0, 0.08,
            left.x, left.y, right.x, right.y, 700.0, 700.0, 80.0, 80.0, 2.7, 0.3,
        ];
        Self(average)
    }
}

impl Parameters {
    /// The prior standard deviation of each parameter, without the correlated errors of speed and scale.
    pub(super) fn sds(&self) -> Vector {
        let [drive, turn] = [0.01 * self.0[DRIVE], 0.03 * self.0[TURN]];
        #[rustfmt::skip]
        let sds = [
            0.0, 0.0, 0.0, drive, turn, turn, 3e-4, 3e-4, 2.5, 2.5, 4.0, 80.0, 0.1,
            0.4, 0.4, 0.4, 0.4, 200.0, 200.0, 50.0, 50.0, 0.4, 0.6,
        ];
        sds
    }

    /// Returns the parameters of this robot if it were `speed` times as fast, and on a print `scale` times as large.
    pub(super) fn varied(mut self, speed: f64, scale: f64) -> Self {
        for index in [DRIVE, TURN, TURN + 1] {
            self.0[index] *= speed;
        }
        for index in [DRIVE, SENSOR, SENSOR + 1, SENSOR + 2, SENSOR + 3] {
            self.0[index] /= scale;
        }
        self
    }

    /// The printed size of the sheet divided by its intended size. It is estimated from the apparent distance between
    /// the pen and the ground sensors.
    pub fn print_scale(&self) -> f64 {
        2.0 * GROUND_SENSORS[0].x / (self.0[SENSOR] + self.0[SENSOR + 2])
    }

    /// Normalises the ground sensor reading `light`, so that 0 is black toner and 1 is white paper.
    pub fn lightness(&self, side: usize, light: f64) -> f64 {
        (light - self.0[BLACK + side]) / (self.0[WHITE + side] - self.0[BLACK + side]).max(1.0)
    }

    /// Estimates for how many of the `ticks` each wheel was turning. The result is negative for a wheel that
    /// turned backwards.
    pub(super) fn turning_ticks(wheels: [f64; 2], ticks: f64) -> [f64; 2] {
        wheels.map(|sum| (sum / CREEPING).clamp(-ticks, ticks))
    }

    /// Each wheel's true travel, in units of speed times ticks: its summed readings, corrected for bias,
    /// creep and backlash.
    pub(super) fn rolled(&self, wheels: [f64; 2], ticks: f64, slack: [f64; 2]) -> [f64; 2] {
        let turning = Self::turning_ticks(wheels, ticks);
        [0, 1].map(|side| {
            wheels[side] - self.0[BIAS + side] * ticks + self.0[CREEP] * turning[side] - self.0[PLAY] * slack[side]
        })
    }

    /// Converts summed wheel readings into the distance driven forwards, in millimetres, and the angle
    /// turned, in radians.
    pub(super) fn travel(&self, wheels: [f64; 2], ticks: f64, slack: [f64; 2]) -> (f64, f64) {
        let [left, right] = self.rolled(wheels, ticks, slack);
        let forward = (left + right) / 2.0 * self.0[DRIVE];
        let veer = self.0[VEER + usize::from(forward < 0.0)];
        let turn = (right - left) * self.0[TURN + usize::from(right < left)] + forward * veer;
        (forward, turn)
    }

    /// The distance driven, in millimetres, and the angle turned, in radians, during one tick at the wheel
    /// readings `speeds`.
    pub(super) fn travel_in_a_tick(&self, speeds: [f64; 2]) -> (f64, f64) {
        self.travel(speeds, 1.0, [0.0; 2])
    }

    pub fn words(&self) -> [i16; WORDS] {
        std::array::from_fn(|word| (self.0[DRIVE + word] * WORD_SCALES[word]).round() as i16)
    }

    /// Decodes the parameters that are stored in the drawer's variables. Returns `None` if they are implausible for a
    /// Thymio, for example because no host has written them yet.
    pub fn from_words(words: &[i16; WORDS]) -> Option<Self> {
        let mut parameters = Self::default();
        for (word, value) in words.iter().enumerate() {
            parameters.0[DRIVE + word] = f64::from(*value) / WORD_SCALES[word];
        }
        parameters.calibration(0.0, 0.0).is_plausible().then_some(parameters)
    }

    pub fn from_calibration(calibration: &Calibration) -> Self {
        let mut parameters = Self::default();
        let drive = calibration.mm_per_s_per_unit * TICK / (1.0 + AVERAGE_CREEP / CRUISE);
        let state = &mut parameters.0;
        state[DRIVE] = drive;
        state[LAG] = calibration.lag_ms / 1000.0 / TICK / 10.0;
        state[SIGMA] = calibration.spot_sigma_mm;
        for side in 0..2 {
            state[TURN + side] = drive / calibration.wheel_base_mm[side];
            state[VEER + side] = calibration.veer_degrees_per_m[side].to_radians() / 1000.0;
            state[BIAS + side] = calibration.speed_bias;
            state[SENSOR + 2 * side..][..2].copy_from_slice(&calibration.sensors_mm[side]);
            state[WHITE + side] = calibration.white[side];
            state[BLACK + side] = calibration.black[side];
        }
        parameters
    }

    /// Converts the parameters into a [`Calibration`] for the standalone drawer. That drawer has a simpler wheel model,
    /// which is fitted to agree with the full model at the speed [`CRUISE`].
    pub(super) fn calibration(&self, coasting_ticks: f64, noise: f64) -> Calibration {
        let round = |value: f64| (value * 1e4).round() / 1e4;
        let pair = |first: usize| [self.0[first], self.0[first + 1]];
        let drives = [CRUISE, -CRUISE].map(|speed| self.travel_in_a_tick([speed, speed]));
        let turns = [CRUISE, -CRUISE].map(|speed| self.travel_in_a_tick([-speed, speed]).1);
        let drive = (drives[0].0 - drives[1].0) / 2.0 / CRUISE;
        Calibration {
            mm_per_s_per_unit: round(drive / TICK),
            wheel_base_mm: turns.map(|turn| round(2.0 * CRUISE * drive / turn.abs())),
            veer_degrees_per_m: drives.map(|(forward, turn)| round((turn / forward).to_degrees() * 1000.0)),
            lag_ms: round(self.0[LAG] * 10.0 * TICK * 1000.0),
            speed_bias: round(-(drives[0].0 + drives[1].0) / 2.0 / drive),
            coast_ms: round(coasting_ticks * TICK * 1000.0),
            sensors_mm: [SENSOR, SENSOR + 2].map(|first| pair(first).map(round)),
            white: pair(WHITE).map(f64::round),
            black: pair(BLACK).map(f64::round),
            noise: round(noise),
            spot_sigma_mm: round(self.0[SIGMA]),
            print_scale: round(self.print_scale()),
        }
    }
}
