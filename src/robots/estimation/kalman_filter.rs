//! An extended Kalman filter over the drawer's pose and its parameters.
//!
//! The filter's results are sent to the robot, and replaying a recording compares those bytes exactly. The filter
//! therefore takes sines, exponentials and logarithms from `libm`, which gives the same bits on every platform.

use std::f64::consts::{FRAC_PI_2, TAU};

use kurbo::{Point, Vec2};

use super::parameters::{
    BIAS, BLACK, CREEP, DRIVE, HEADING, LAG, PLAY, Parameters, SEAM, SENSOR, SIGMA, SIZE, TURN, VEER, Vector, WHITE, X,
    Y,
};
use super::sheet_map;
use crate::robots::sheet::Pose;

/// One sample that the drawer records, about ten times a second: its wheel travel since the previous sample, and its
/// ground sensor readings.
#[derive(Clone, Copy, Debug, Default)]
pub struct Note {
    /// The number of motor ticks since the previous note.
    pub ticks: f64,
    /// For the left and the right wheel, the sum of the speed readings since the previous note.
    pub wheels: [f64; 2],
    /// The left and the right ground sensor's reading, with the ambient light subtracted.
    pub light: [f64; 2],
    pub ambient: f64,
}

/// If a ground sensor's reading plus the ambient light exceeds this value, the sensor may be saturated.
const SATURATED: f64 = 945.0;
/// A safety margin subtracted from the fraction of paper that a sensor is expected to see. A sensor that should see
/// less paper than this may in fact be entirely on a black line.
const NEAR_A_LINE: f64 = 0.3;
/// The assumed fraction of sensor readings that are outliers.
const OUTLIER_RATE: f64 = 0.01;
/// The log-likelihood given to a reading outside the mapped area, where nothing can be predicted. It is about that of a
/// typical predicted reading.
const UNPREDICTED: f64 = 1.2;

/// The process noise of the pen's position along the direction of travel, as a variance in mm²: first per note, then
/// per millimetre driven.
const DRIVE_NOISE: [f64; 2] = [0.01, 0.005];
/// The process noise of the pen's position in every direction, as a variance in mm² per millimetre driven. It accounts
/// for the wheels sliding sideways.
const SLIDE_NOISE: f64 = 0.005;
/// The process noise of the pen's position in every direction, as a variance in mm²: first per note, then
/// per quarter turn.
const PIVOT_NOISE: [f64; 2] = [0.003, 0.6];
/// The process noise of the heading, as a variance in rad²: first per note, then per quarter turn.
const HEADING_NOISE: [f64; 2] = [4e-6, 3.5e-4];
/// The standard deviation of the reading noise caused by hairlines, the pen's own ink and uneven toner, as a fraction
/// of the contrast between paper and toner.
const PRINT_SD: f64 = 0.03;
/// The standard deviation of the position at which a sensor takes its reading, in millimetres.
const WANDER_SD: f64 = 0.85;
/// The standard deviation of the time at which a sensor takes its reading, as a fraction of the interval between notes.
const JITTER_SD: f64 = 0.045;
/// The prior estimate of the standard deviation of a sensor's own noise.
const USUAL_NOISE_SD: f64 = 15.0;
/// The weight of the prior [`USUAL_NOISE_SD`] in the running estimate of sensor noise, as a number of readings.
const USUAL_NOISE_WEIGHT: f64 = 20.0;
/// The prior relative standard deviation of a robot's speed.
const SPEED_SD: f64 = 0.03;
/// The prior relative standard deviation of the print's scale.
const SCALE_SD: f64 = 0.015;

#[derive(Clone, Debug)]
pub struct Estimate {
    state: Vector,
    covariance: [Vector; SIZE],
    /// The running estimate of the variance of a sensor reading on plain paper.
    noise: f64,
    /// The weight of the estimate in `noise`, as a number of readings.
    noise_weight: f64,
}

fn add_multiple(sum: &mut Vector, factor: f64, other: &Vector) {
    for (entry, addend) in sum.iter_mut().zip(other) {
        *entry += factor * addend;
    }
}

fn square(value: f64) -> f64 {
    value * value
}

pub fn direction(angle: f64) -> Vec2 {
    let (sin, cos) = libm::sincos(angle);
    Vec2::new(cos, sin)
}

impl Estimate {
    /// Creates a filter at `pose`. `pose_sd` holds the standard deviations of the position in millimetres and
    /// of the heading in radians. `sd_scale` multiplies the parameters' prior standard deviations: pass 1 for
    /// an unknown robot.
    pub fn new(pose: Pose, pose_sd: [f64; 2], parameters: &Parameters, sd_scale: f64) -> Self {
        let mut state = parameters.0;
        state[..DRIVE].copy_from_slice(&[pose.position.x, pose.position.y, pose.heading]);
        let mut sds = parameters.sds().map(|sd| sd * sd_scale);
        sds[..DRIVE].copy_from_slice(&[pose_sd[0], pose_sd[0], pose_sd[1]]);
        let mut estimate = Self {
            state,
            covariance: [[0.0; SIZE]; SIZE],
            noise: square(USUAL_NOISE_SD),
            noise_weight: USUAL_NOISE_WEIGHT,
        };
        for (index, sd) in sds.into_iter().enumerate() {
            estimate.covariance[index][index] = square(sd);
        }
        // These errors are correlated: a robot's speed scales both its drive and turn gains, and the print's scale
        // affects every length.
        estimate.add_correlated_variance(&[DRIVE, TURN, TURN + 1], SPEED_SD * sd_scale);
        estimate.add_correlated_variance(
            &[DRIVE, SENSOR, SENSOR + 1, SENSOR + 2, SENSOR + 3],
            SCALE_SD * sd_scale,
        );
        estimate
    }

    /// Adds to the covariance an error that scales all the state entries at `indices` by the same factor. `share` is
    /// the standard deviation of that factor.
    fn add_correlated_variance(&mut self, indices: &[usize], share: f64) {
        for row in indices {
            for column in indices {
                self.covariance[*row][*column] += self.state[*row] * self.state[*column] * square(share);
            }
        }
    }

    pub fn pose(&self) -> Pose {
        Pose {
            position: Point::new(self.state[X], self.state[Y]),
            heading: self.state[HEADING],
        }
    }

    /// The standard deviation of the pen's estimated position, in millimetres.
    pub fn position_sd(&self) -> f64 {
        ((self.covariance[X][X] + self.covariance[Y][Y]) / 2.0).sqrt()
    }

    /// The estimated standard deviation of a ground sensor's reading on plain paper.
    pub fn noise_sd(&self) -> f64 {
        self.noise.sqrt()
    }

    pub fn parameters(&self) -> Parameters {
        Parameters(self.state)
    }

    /// The standard deviation of [`Parameters::print_scale`].
    pub fn print_scale_sd(&self) -> f64 {
        let [left, right] = [SENSOR, SENSOR + 2];
        let variance = self.covariance[left][left] + self.covariance[right][right] + 2.0 * self.covariance[left][right];
        variance.sqrt() / (self.state[left] + self.state[right])
    }

    /// Whether the pose and gains of `other` are so close to this estimate's, relative to its variances, that both
    /// filters would converge to the same result.
    pub fn covers(&self, other: &Self) -> bool {
        [X, Y, HEADING, DRIVE, TURN, TURN + 1, SENSOR]
            .into_iter()
            .all(|index| square(self.state[index] - other.state[index]) < 1.5 * self.covariance[index][index])
    }

    /// A lower bound on the sum of both ground sensors' readings, assuming that the estimated pose is exact.
    pub fn least_expected_light(&self) -> f64 {
        let light = |side: usize| {
            let darkness = sheet_map::darkness_with_block(self.spot(side), self.state[SIGMA]);
            let blackest = self.state[BLACK + side] - 2.0 * self.covariance[BLACK + side][BLACK + side].sqrt();
            self.state[WHITE + side] * (1.0 - darkness - NEAR_A_LINE).max(0.0) + blackest.max(0.0)
        };
        light(0) + light(1)
    }

    /// The point on the sheet that a ground sensor sees while the robot stands still. `side` is 0 for
    /// left, 1 for right.
    pub fn spot(&self, side: usize) -> Point {
        self.pose().position + self.arm(side, direction(self.state[HEADING]))
    }

    /// The vector from the pen to a ground sensor, in the sheet's axes, for a robot that faces the unit vector `way`.
    fn arm(&self, side: usize, way: Vec2) -> Vec2 {
        way * self.state[SENSOR + 2 * side] + way.turn_90() * self.state[SENSOR + 2 * side + 1]
    }

    /// The filter's prediction step, which advances the estimate by the wheel travel in `note`. `slack` is the fraction
    /// of the gear backlash that each wheel took up during the note, from -1 to 1.
    pub fn predict(&mut self, note: &Note, slack: [f64; 2]) {
        let state = &self.state;
        let (forward, turn) = self.parameters().travel(note.wheels, note.ticks, slack);
        let [left, right] = self.parameters().rolled(note.wheels, note.ticks, slack);
        let turn_gain = TURN + usize::from(right < left);
        let way = direction(state[HEADING] + turn / 2.0);
        let turning = Parameters::turning_ticks(note.wheels, note.ticks);
        let of_wheels = |index: usize, [left, right]: [f64; 2]| {
            (
                index,
                state[DRIVE] * (left + right) / 2.0,
                state[turn_gain] * (right - left),
            )
        };
        // The partial derivatives of `forward` and `turn` with respect to each parameter.
        let slopes = [
            (DRIVE, (left + right) / 2.0, 0.0),
            (turn_gain, 0.0, right - left),
            (VEER + usize::from(forward < 0.0), 0.0, forward),
            of_wheels(BIAS, [-note.ticks, 0.0]),
            of_wheels(BIAS + 1, [0.0, -note.ticks]),
            of_wheels(CREEP, turning),
            of_wheels(PLAY, slack.map(|taken| -taken)),
        ];
        // Multiplies a vector by the Jacobian. Only the three pose rows differ from the identity, so only
        // those are returned.
        let moved = |line: &Vector| {
            let (mut further, mut turned) = (0.0, 0.0);
            for (index, of_forward, of_turn) in slopes {
                further += of_forward * line[index];
                turned += of_turn * line[index];
            }
            let shift = way * further + way.turn_90() * forward * (line[HEADING] + turned / 2.0);
            [line[X] + shift.x, line[Y] + shift.y, line[HEADING] + turned]
        };
        let columns = self.covariance.each_ref().map(moved);
        for row in X..=HEADING {
            let mut line = columns.map(|column| column[row]);
            let corner = moved(&line);
            line[..DRIVE].copy_from_slice(&corner);
            for (other, entry) in self.covariance.iter_mut().zip(line) {
                other[row] = entry;
            }
            self.covariance[row] = line;
        }
        self.state[X] += way.x * forward;
        self.state[Y] += way.y * forward;
        self.state[HEADING] += turn;
        self.add_motion_noise(way, forward.abs(), turn.abs() / FRAC_PI_2);
    }

    fn add_motion_noise(&mut self, way: Vec2, mm: f64, quarter_turns: f64) {
        let along = DRIVE_NOISE[0] + DRIVE_NOISE[1] * mm;
        let any_way = PIVOT_NOISE[0] + PIVOT_NOISE[1] * quarter_turns + SLIDE_NOISE * mm;
        self.covariance[X][X] += any_way + along * way.x * way.x;
        self.covariance[Y][Y] += any_way + along * way.y * way.y;
        self.covariance[X][Y] += along * way.x * way.y;
        self.covariance[Y][X] = self.covariance[X][Y];
        self.covariance[HEADING][HEADING] += HEADING_NOISE[0] + HEADING_NOISE[1] * quarter_turns;
        // Let the speed gains drift slowly, because the battery runs down.
        self.add_correlated_variance(&[DRIVE, TURN, TURN + 1], 2e-4);
    }

    /// The filter's update step for one ground sensor's reading in `note`. Returns the reading's log-likelihood. `pace`
    /// is each wheel's speed at the moment of the reading, in travel per note.
    pub fn observe(&mut self, side: usize, note: &Note, pace: [f64; 2]) -> f64 {
        let state = &self.state;
        let forward = (pace[0] + pace[1]) / 2.0 * state[DRIVE];
        let turn = (pace[1] - pace[0]) * state[TURN];
        let way = direction(state[HEADING] + state[LAG] * turn);
        let arm = self.arm(side, way);
        let spot = self.pose().position + way * forward * state[LAG] + arm;
        if !sheet_map::covers(spot) {
            return UNPREDICTED;
        }
        let velocity = way * forward + arm.turn_90() * turn;
        // The state entries that affect the position of the sensor's spot, each with the derivative of that position.
        let movers = [
            (X, Vec2::new(1.0, 0.0)),
            (Y, Vec2::new(0.0, 1.0)),
            (HEADING, arm.turn_90()),
            (LAG, velocity),
            (SENSOR + 2 * side, way),
            (SENSOR + 2 * side + 1, way.turn_90()),
        ];
        // Uncertainty in the spot's position blurs an edge as a wider spot would, so its variance is
        // added to the spot's.
        let mut spot_variance = Vec2::ZERO;
        for (row, one) in movers {
            let spread: Vec2 = movers
                .iter()
                .map(|(column, other)| *other * self.covariance[row][*column])
                .sum();
            spot_variance += Vec2::new(one.x * spread.x, one.y * spread.y);
        }
        let [blur_x, blur_y] =
            [spot_variance.x, spot_variance.y].map(|variance| (square(state[SIGMA]) + variance.max(0.0)).sqrt());
        let seen = sheet_map::look(spot, Vec2::new(blur_x, blur_y));
        let contrast = (state[WHITE + side] - state[BLACK + side]).max(50.0);
        let printed = 1.0 - state[SEAM] * seen.on_seam;
        let darkness = seen.darkness * printed;
        let error = note.light[side] - (state[WHITE + side] - contrast * darkness);
        let is_saturated = note.light[side] + note.ambient > SATURATED;

        // The measurement Jacobian: the derivative of the reading with respect to each state entry that affects it.
        let widening = state[SIGMA] * (seen.widening.x / blur_x + seen.widening.y / blur_y);
        let mut slopes = [(0, 0.0); 10];
        slopes[0] = (WHITE + side, 1.0 - darkness);
        slopes[1] = (BLACK + side, darkness);
        slopes[2] = (SIGMA, -contrast * printed * widening);
        slopes[3] = (SEAM, contrast * seen.darkness * seen.on_seam);
        for (slope, (index, movement)) in slopes[4..].iter_mut().zip(movers) {
            *slope = (index, -contrast * printed * seen.gradient.dot(movement));
        }
        let mut cross_covariance = [0.0; SIZE];
        for (index, slope) in slopes {
            // The covariance matrix is symmetric, so a row can be used in place of a column.
            add_multiple(&mut cross_covariance, slope, &self.covariance[index]);
        }
        let of_the_state: f64 = slopes
            .iter()
            .map(|(index, slope)| cross_covariance[*index] * slope)
            .sum();
        // The response across an edge is not linear. The linearisation error grows with the uncertainty of the spot's
        // position, and is added as noise.
        let unsure_share = 1.0 - square(state[SIGMA]) / square(blur_x.max(blur_y));
        let of_the_curve = seen.darkness * (1.0 - seen.darkness) * square(0.6 * unsure_share);
        let of_the_spot = square(WANDER_SD) * seen.gradient.hypot2() + square(JITTER_SD * seen.gradient.dot(velocity));
        // The width of the white seam between two pages is uncertain, because printers leave different margins.
        let of_the_seam = square(seen.darkness) * state[SEAM] * seen.on_seam * (1.0 - seen.on_seam);
        let variance = of_the_state
            + self.noise
            + square(contrast) * (square(PRINT_SD) + of_the_curve.max(0.0) + of_the_spot + of_the_seam);

        if seen.darkness < 0.02 && !is_saturated && of_the_state < self.noise {
            self.noise_weight += 1.0;
            self.noise += (square(error).min(9.0 * self.noise) - self.noise) / self.noise_weight;
        }
        let is_cut_off = is_saturated && error < 0.0;
        let error = if is_cut_off { 0.0 } else { error };
        let likelihood = contrast * libm::exp(-square(error) / variance / 2.0) / (TAU * variance).sqrt();
        if !is_cut_off {
            self.correct(
                &cross_covariance,
                error,
                variance,
                likelihood / (likelihood + OUTLIER_RATE),
            );
        }
        libm::log(likelihood + OUTLIER_RATE)
    }

    /// Applies the Kalman correction for the innovation `error`, whose variance is `variance`. The correction is
    /// weighted by `trust`, the probability that the reading is not an outlier.
    fn correct(&mut self, cross_covariance: &Vector, error: f64, variance: f64, trust: f64) {
        add_multiple(&mut self.state, trust * error / variance, cross_covariance);
        // A possible outlier leaves two hypotheses for the robot's position, so the covariance shrinks
        // less, or even grows.
        let shrinking = trust / variance * (1.0 - (1.0 - trust) * square(error) / variance);
        for (line, share) in self.covariance.iter_mut().zip(cross_covariance) {
            add_multiple(line, -share * shrinking, cross_covariance);
        }
        self.state[SIGMA] = self.state[SIGMA].clamp(1.5, 5.5);
        self.state[SEAM] = self.state[SEAM].clamp(0.0, 1.0);
    }
}
