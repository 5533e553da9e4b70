//! An extended Kalman filter over the drawer's pose and its parameters.
//!
//! Its results are sent to the robot, and a replay compares those bytes. So it takes sines, exponentials and logarithms
//! from `libm`, which gives the same bits on every platform.

use std::f64::consts::{FRAC_PI_2, TAU};

use kurbo::{Point, Vec2};

use super::parameters::{
    BIAS, BLACK, CREEP, DRIVE, HEADING, LAG, PLAY, Parameters, SEAM, SENSOR, SIGMA, SIZE, TURN, VEER, Vector, WHITE, X,
    Y,
};
use super::sheet_map;
use crate::robots::sheet::Pose;

/// What the drawer noted at one reading of its ground sensors.
#[derive(Clone, Copy, Debug, Default)]
pub struct Note {
    /// The ticks of the motors since the last note, and each wheel's speed readings during them, summed.
    pub ticks: f64,
    pub wheels: [f64; 2],
    /// Each sensor's reading, less the ambient light.
    pub light: [f64; 2],
    pub ambient: f64,
}

/// A reading this high, with the ambient light, may have been cut off by the sensor's ceiling.
const SATURATED: f64 = 945.0;
/// A sensor that should see less paper than this share may well be on the line itself.
const NEAR_A_LINE: f64 = 0.3;
/// The share of readings that mean nothing.
const WILD: f64 = 0.01;
/// The log-likelihood that a reading gets where the map cannot predict it, which is about that of any other.
const UNPREDICTED: f64 = 1.2;

/// The variance of the pen's place in mm², along its way: for each note, and for each millimetre.
const DRIVE_NOISE: [f64; 2] = [0.01, 0.005];
/// The variance of the pen's place in any direction, in mm² for each millimetre driven. The wheels also slide sideways.
const SLIDE_NOISE: f64 = 0.005;
/// The variances of the pen's place in any direction, and of the heading in rad²: for each note, and for each quarter turn.
const PIVOT_NOISE: [f64; 2] = [0.003, 0.6];
const HEADING_NOISE: [f64; 2] = [4e-6, 3.5e-4];
/// The standard deviation of a reading, as a share of the contrast: hairlines, the pen's own ink and uneven toner.
const PRINT_SD: f64 = 0.03;
/// The standard deviations of where a sensor looks, in millimetres, and of when it looks, in notes.
const WANDER_SD: f64 = 0.85;
const JITTER_SD: f64 = 0.045;
/// The first guess of a reading's own noise, and for how many readings that guess counts.
const USUAL_NOISE_SD: f64 = 15.0;
const USUAL_NOISE_WEIGHT: f64 = 20.0;
/// How much speeds and scales differ, as shares of the guess.
const SPEED_SD: f64 = 0.03;
const SCALE_SD: f64 = 0.015;

#[derive(Clone, Debug)]
pub struct Estimate {
    state: Vector,
    covariance: [Vector; SIZE],
    /// The variance of a reading on plain paper, and for how many readings it stands.
    noise: f64,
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
    /// `pose_sd` is in millimetres and radians. `sd_scale` is 1 for parameters that are known no better than an average robot's.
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
        // A robot's speed changes its drives and its turns alike, and the print's scale changes every length.
        estimate.add_correlated_variance(&[DRIVE, TURN, TURN + 1], SPEED_SD * sd_scale);
        estimate.add_correlated_variance(
            &[DRIVE, SENSOR, SENSOR + 1, SENSOR + 2, SENSOR + 3],
            SCALE_SD * sd_scale,
        );
        estimate
    }

    /// For parameters that would all be wrong by the same factor, whose standard deviation is `share`.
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

    /// The standard deviation of the pen's place, in millimetres.
    pub fn position_sd(&self) -> f64 {
        ((self.covariance[X][X] + self.covariance[Y][Y]) / 2.0).sqrt()
    }

    /// The standard deviation of a reading on plain paper.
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

    /// Whether `other` has so nearly the same pose and gains that it would come to the same end.
    pub fn covers(&self, other: &Self) -> bool {
        [X, Y, HEADING, DRIVE, TURN, TURN + 1, SENSOR]
            .into_iter()
            .all(|index| square(self.state[index] - other.state[index]) < 1.5 * self.covariance[index][index])
    }

    /// What both sensors together should read at least, if the pose is exact.
    pub fn least_expected_light(&self) -> f64 {
        let light = |side: usize| {
            let darkness = sheet_map::darkness_with_block(self.spot(side), self.state[SIGMA]);
            let blackest = self.state[BLACK + side] - 2.0 * self.covariance[BLACK + side][BLACK + side].sqrt();
            self.state[WHITE + side] * (1.0 - darkness - NEAR_A_LINE).max(0.0) + blackest.max(0.0)
        };
        light(0) + light(1)
    }

    /// Where a sensor looks while the robot stands still.
    pub fn spot(&self, side: usize) -> Point {
        self.pose().position + self.arm(side, direction(self.state[HEADING]))
    }

    /// From the pen to a sensor, for a robot that faces `way`.
    fn arm(&self, side: usize, way: Vec2) -> Vec2 {
        way * self.state[SENSOR + 2 * side] + way.turn_90() * self.state[SENSOR + 2 * side + 1]
    }

    /// Moves the estimate by one note. `slack` is how much of its gears' play each wheel has taken up, from -1 to 1.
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
        // How `forward` and `turn` change with each parameter.
        let slopes = [
            (DRIVE, (left + right) / 2.0, 0.0),
            (turn_gain, 0.0, right - left),
            (VEER + usize::from(forward < 0.0), 0.0, forward),
            of_wheels(BIAS, [-note.ticks, 0.0]),
            of_wheels(BIAS + 1, [0.0, -note.ticks]),
            of_wheels(CREEP, turning),
            of_wheels(PLAY, slack.map(|taken| -taken)),
        ];
        // Applies the Jacobian, of which only the rows of the pose differ from the identity.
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
        // The battery fades.
        self.add_correlated_variance(&[DRIVE, TURN, TURN + 1], 2e-4);
    }

    /// Takes one sensor's reading, and returns its log-likelihood. `pace` is the wheels' travel in one note, just then.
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
        // The parts of the state that move the spot, and how far each does.
        let movers = [
            (X, Vec2::new(1.0, 0.0)),
            (Y, Vec2::new(0.0, 1.0)),
            (HEADING, arm.turn_90()),
            (LAG, velocity),
            (SENSOR + 2 * side, way),
            (SENSOR + 2 * side + 1, way.turn_90()),
        ];
        // Not knowing where the spot is blurs an edge just as a wider spot would.
        let mut unsure = Vec2::ZERO;
        for (row, one) in movers {
            let spread: Vec2 = movers
                .iter()
                .map(|(column, other)| *other * self.covariance[row][*column])
                .sum();
            unsure += Vec2::new(one.x * spread.x, one.y * spread.y);
        }
        let [blur_x, blur_y] = [unsure.x, unsure.y].map(|variance| (square(state[SIGMA]) + variance.max(0.0)).sqrt());
        let seen = sheet_map::look(spot, Vec2::new(blur_x, blur_y));
        let contrast = (state[WHITE + side] - state[BLACK + side]).max(50.0);
        let printed = 1.0 - state[SEAM] * seen.on_seam;
        let darkness = seen.darkness * printed;
        let error = note.light[side] - (state[WHITE + side] - contrast * darkness);
        let is_saturated = note.light[side] + note.ambient > SATURATED;

        // How the reading changes with each part of the state that it depends on.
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
            // The covariance is symmetric, so a row serves for a column.
            add_multiple(&mut cross_covariance, slope, &self.covariance[index]);
        }
        let of_the_state: f64 = slopes
            .iter()
            .map(|(index, slope)| cross_covariance[*index] * slope)
            .sum();
        // An edge is no straight slope, which matters the more, the less sure the spot's place is.
        let unsure_share = 1.0 - square(state[SIGMA]) / square(blur_x.max(blur_y));
        let of_the_curve = seen.darkness * (1.0 - seen.darkness) * square(0.6 * unsure_share);
        let of_the_spot = square(WANDER_SD) * seen.gradient.hypot2() + square(JITTER_SD * seen.gradient.dot(velocity));
        // Printers leave margins of different widths.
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
            self.correct(&cross_covariance, error, variance, likelihood / (likelihood + WILD));
        }
        libm::log(likelihood + WILD)
    }

    /// `trust` is the probability that the reading is not a wild one.
    fn correct(&mut self, cross_covariance: &Vector, error: f64, variance: f64, trust: f64) {
        add_multiple(&mut self.state, trust * error / variance, cross_covariance);
        // A reading that may be wild leaves two places where the robot may be, and so a larger variance than before.
        let shrinking = trust / variance * (1.0 - (1.0 - trust) * square(error) / variance);
        for (line, share) in self.covariance.iter_mut().zip(cross_covariance) {
            add_multiple(line, -share * shrinking, cross_covariance);
        }
        self.state[SIGMA] = self.state[SIGMA].clamp(1.5, 5.5);
        self.state[SEAM] = self.state[SEAM].clamp(0.0, 1.0);
    }
}
