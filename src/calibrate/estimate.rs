//! An extended Kalman filter over the robot's place and everything that calibration wants to know.

use std::f64::consts::FRAC_PI_2;

use kurbo::{Point, Vec2};

use super::figures::{Calibration, TICK};
use crate::sheet::{DRAWER_START, GROUND_SENSORS, GridLines, Pose};

/// What the robot noted at one reading of its ground sensors.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// Each wheel's speed readings since the last note, summed.
    pub wheels: [f64; 2],
    /// The left reading is 0 if neither sensor saw its own light come back.
    pub light: [f64; 2],
}

/// What is known of the paper before the filter starts.
#[derive(Clone, Copy, Debug)]
pub struct Levels {
    pub white: [f64; 2],
    pub black: [f64; 2],
    pub noise: f64,
}

// Positions in the state. Those with a size are of the left and right sensor, turn or direction.
const X: usize = 0;
const Y: usize = 1;
const HEADING: usize = 2;
/// Millimetres for one unit of speed during one tick.
const DRIVE: usize = 3;
/// Two: radians for one unit of difference between the wheels during one tick.
const TURN: usize = 4;
/// Two: radians a millimetre.
const VEER: usize = 6;
/// In notes.
const LAG: usize = 8;
/// Two pairs: forward and to the left.
const SENSOR: usize = 9;
const WHITE: usize = 13;
const BLACK: usize = 15;
const SIGMA: usize = 17;
/// What the wheels' readings gain, in one note, on their true speed.
const BIAS: usize = 18;
const SIZE: usize = 19;

const NOMINAL_DRIVE: f64 = 0.34 * TICK;
const NOMINAL_BASE: f64 = 94.0;
/// Readings this near the middle of the sheet may be of the seam between two pages.
const SEAM: f64 = 13.0;
/// A shorter run of dark readings may be a line that came a little early or late.
const NOTES_IN_THE_AIR: usize = 3;
/// For the slopes of the grid's darkness, in millimetres.
const NUDGE: f64 = 0.01;

type Vector = [f64; SIZE];

#[derive(Clone, Debug)]
pub struct Estimate {
    state: Vector,
    covariance: [Vector; SIZE],
    noise: f64,
    /// How many readings of plain paper `noise` stands for.
    noise_samples: f64,
    /// The squared errors of its predictions and their number, with the contrast as their unit.
    misfit: (f64, f64),
    /// How many notes in a row were dark where a sensor should be over paper, and the longest such run so far.
    dark_run: usize,
    longest_dark_run: usize,
}

fn add_multiple(sum: &mut Vector, factor: f64, other: &Vector) {
    for (entry, addend) in sum.iter_mut().zip(other) {
        *entry += factor * addend;
    }
}

impl Default for Estimate {
    fn default() -> Self {
        Self::new(
            Levels {
                white: [870.0; 2],
                black: [77.0; 2],
                noise: 10.0,
            },
            1.0,
            1.0,
        )
    }
}

impl Estimate {
    /// A robot on its start mark, `speed` times as fast as the average one, on a print of about `scale`.
    pub fn new(levels: Levels, speed: f64, scale: f64) -> Self {
        let drive = NOMINAL_DRIVE * speed / scale;
        let [left, right] = GROUND_SENSORS.map(|place| place / scale);
        let turn = NOMINAL_DRIVE * speed / NOMINAL_BASE;
        let Levels { white, black, noise } = levels;
        let Pose { position, heading } = DRAWER_START;
        #[rustfmt::skip]
        let beliefs: [(f64, f64); SIZE] = [
            (position.x, 3.0), (position.y, 3.0), (heading, 0.05),
            (drive, 0.03 * drive), (turn, 0.04 * turn), (turn, 0.04 * turn), (0.0, 3e-4), (0.0, 3e-4), (0.1, 0.12),
            (left.x, 0.6), (left.y, 0.6), (right.x, 0.6), (right.y, 0.6),
            (white[0], 0.03 * white[0]), (white[1], 0.03 * white[1]), (black[0], 0.1 * white[0]), (black[1], 0.1 * white[1]),
            (3.0, 0.6), (0.0, 20.0),
        ];
        let mut estimate = Self {
            state: beliefs.map(|(value, _)| value),
            covariance: [[0.0; SIZE]; SIZE],
            noise,
            noise_samples: 20.0,
            misfit: (0.0, 0.0),
            dark_run: 0,
            longest_dark_run: 0,
        };
        for (index, (_, sd)) in beliefs.iter().enumerate() {
            estimate.covariance[index][index] = sd * sd;
        }
        estimate.doubt_together(&[DRIVE, TURN, TURN + 1], 0.04);
        estimate.doubt_together(&[DRIVE, SENSOR, SENSOR + 1, SENSOR + 2, SENSOR + 3], 0.03);
        estimate
    }

    /// A robot back on its start mark, with what has been learnt as its first guess. A filter that begins far
    /// from the truth misreads its first edges and never quite recovers, so it pays to follow the same notes again.
    pub fn afresh(&self) -> Self {
        let pair = |first: usize| [self.state[first], self.state[first + 1]];
        let scale = 2.0 * GROUND_SENSORS[0].x / (self.state[SENSOR] + self.state[SENSOR + 2]);
        let levels = Levels {
            white: pair(WHITE),
            black: pair(BLACK),
            noise: self.noise,
        };
        let mut fresh = Self::new(levels, self.state[DRIVE] * scale / NOMINAL_DRIVE, scale);
        for index in [TURN, TURN + 1, SIGMA, BIAS] {
            fresh.state[index] = self.state[index];
        }
        fresh
    }

    /// Doubts figures that would all be wrong by the same factor.
    fn doubt_together(&mut self, indices: &[usize], share: f64) {
        for (row, column) in indices
            .iter()
            .flat_map(|row| indices.iter().map(move |column| (*row, *column)))
        {
            self.covariance[row][column] += self.state[row] * self.state[column] * share * share;
        }
    }

    pub fn pose(&self) -> Pose {
        Pose {
            position: Point::new(self.state[X], self.state[Y]),
            heading: self.state[HEADING],
        }
    }

    /// The root of the mean squared error of its predictions, less the sensors' noise, as a share of the contrast.
    pub fn misfit(&self) -> f64 {
        (self.misfit.0 / self.misfit.1.max(1.0)).max(0.0).sqrt()
    }

    /// Good toner is as dark as the air, so darkness shows a lift only where there should be paper.
    pub fn was_lifted(&self) -> bool {
        self.longest_dark_run >= NOTES_IN_THE_AIR
    }

    /// Whether a sensor should see at least some paper.
    fn expects_paper(&self) -> bool {
        GROUND_SENSORS.iter().any(|sensor| {
            let spot = self.pose().of(*sensor);
            let sigma = self.state[SIGMA];
            GridLines::upright(spot.x, sigma).crossed_with(GridLines::level(spot.y, sigma)) < 0.6
        })
    }

    /// The largest difference between its figures and another's, in its own standard deviations.
    pub fn distance_to(&self, other: &Self) -> f64 {
        let difference = |index: usize| (self.state[index] - other.state[index]).abs();
        let distances = (0..SIZE).map(|index| difference(index) / self.covariance[index][index].sqrt());
        distances.fold(0.0, f64::max)
    }

    /// Ticks at one unit of speed to drive a millimetre.
    pub fn ticks_per_mm(&self) -> f64 {
        1.0 / self.state[DRIVE]
    }

    /// Ticks to turn by `angle` with the wheels at plus and minus one unit.
    pub fn ticks_to_turn(&self, angle: f64) -> f64 {
        angle / 2.0 / self.state[TURN + usize::from(angle < 0.0)]
    }

    pub fn follow(&mut self, notes: &[Sample]) {
        for (index, note) in notes.iter().enumerate() {
            self.predict(note.wheels);
            let is_unexpectedly_dark = note.light[0] == 0.0 && self.expects_paper();
            self.dark_run = if is_unexpectedly_dark { self.dark_run + 1 } else { 0 };
            self.longest_dark_run = self.longest_dark_run.max(self.dark_run);
            let next = notes.get(index + 1).map_or([0.0; 2], |next| next.wheels);
            let pace = [0, 1].map(|side| (note.wheels[side] + next[side]) / 2.0);
            // A robot at rest sees the same thing again and again, which is no news.
            if pace[0].abs() + pace[1].abs() > 200.0 {
                for side in 0..2 {
                    self.observe(side, note.light[side], pace);
                }
            }
        }
    }

    /// The millimetres and radians that `wheels` stand for.
    fn travel(&self, [left, right]: [f64; 2]) -> (f64, f64) {
        let forward = ((left + right) / 2.0 - self.state[BIAS]) * self.state[DRIVE];
        let veer = self.state[VEER + usize::from(forward < 0.0)];
        (
            forward,
            (right - left) * self.state[TURN + usize::from(right < left)] + forward * veer,
        )
    }

    pub fn predict(&mut self, wheels: [f64; 2]) {
        let (forward, turn) = self.travel(wheels);
        let way = Vec2::from_angle(self.state[HEADING] + turn / 2.0);
        let units = forward / self.state[DRIVE];
        // Each is a row that gains a multiple of another: the only entries of the Jacobian off its diagonal.
        let gains = [
            (X, HEADING, -way.y * forward),
            (Y, HEADING, way.x * forward),
            (X, BIAS, -way.x * self.state[DRIVE]),
            (Y, BIAS, -way.y * self.state[DRIVE]),
            (X, DRIVE, way.x * units),
            (Y, DRIVE, way.y * units),
            (
                HEADING,
                TURN + usize::from(wheels[1] < wheels[0]),
                wheels[1] - wheels[0],
            ),
            (HEADING, VEER + usize::from(forward < 0.0), forward),
        ];
        for (row, source, factor) in gains {
            let [gaining, giving] = self
                .covariance
                .get_disjoint_mut([row, source])
                .expect("they are two rows");
            add_multiple(gaining, factor, giving);
        }
        // The columns gain in the same way. Below the first three rows, they mirror those rows.
        let (moved, others) = self.covariance.split_at_mut(HEADING + 1);
        for (index, line) in moved.iter_mut().enumerate() {
            for (column, source, factor) in gains {
                line[column] += factor * line[source];
            }
            for (other, entry) in others.iter_mut().zip(&line[HEADING + 1..]) {
                other[index] = *entry;
            }
        }
        self.state[X] += way.x * forward;
        self.state[Y] += way.y * forward;
        self.state[HEADING] += turn;
        let quarter_turns = turn.abs() / FRAC_PI_2;
        self.covariance[X][X] += quarter_turns + 0.015 * forward.abs();
        self.covariance[Y][Y] += quarter_turns + 0.015 * forward.abs();
        self.covariance[HEADING][HEADING] += 1e-3 * quarter_turns + 2e-6 * forward.abs();
    }

    fn observe(&mut self, side: usize, light: f64, pace: [f64; 2]) {
        let (forward, turn) = self.travel(pace);
        let sensor = SENSOR + 2 * side;
        let way = Vec2::from_angle(self.state[HEADING] + self.state[LAG] * turn);
        let arm = way * self.state[sensor] + way.turn_90() * self.state[sensor + 1];
        let spot = self.pose().position + way * forward * self.state[LAG] + arm;
        if spot.y.abs() < SEAM {
            return;
        }
        // The figures that move the spot, and how far each does.
        let movers = [X, Y, HEADING, LAG, sensor, sensor + 1];
        let moves = [
            Vec2::new(1.0, 0.0),
            Vec2::new(0.0, 1.0),
            arm.turn_90(),
            way * forward + arm.turn_90() * turn,
            way,
            way.turn_90(),
        ];
        // Not knowing where the spot is blurs an edge just as a wider spot would.
        let mut unsure = 0.0;
        for (row, one) in movers.iter().zip(&moves) {
            let mut spread = Vec2::ZERO;
            for (column, other) in movers.iter().zip(&moves) {
                spread += *other * self.covariance[*row][*column];
            }
            unsure += one.dot(spread) / 2.0;
        }
        let blur = (self.state[SIGMA].powi(2) + unsure).sqrt();
        let [across, down] = [GridLines::upright(spot.x, blur), GridLines::level(spot.y, blur)];
        let darkness = across.crossed_with(down);
        let contrast = self.state[WHITE + side] - self.state[BLACK + side];
        let slope = |across: GridLines, down| -contrast * (across.crossed_with(down) - darkness) / NUDGE;
        let across_at = |x, blur| {
            if across.is_plain() {
                across
            } else {
                GridLines::upright(x, blur)
            }
        };
        let down_at = |y, blur| {
            if down.is_plain() {
                down
            } else {
                GridLines::level(y, blur)
            }
        };
        let gradient = Vec2::new(
            slope(across_at(spot.x + NUDGE, blur), down),
            slope(across, down_at(spot.y + NUDGE, blur)),
        );
        let widening = slope(across_at(spot.x, blur + NUDGE), down_at(spot.y, blur + NUDGE));
        // How the reading changes with each figure that it depends on. On plain paper, that is one.
        let mut row = [(0, 0.0); 9];
        row[0] = (WHITE + side, 1.0 - darkness);
        row[1] = (BLACK + side, darkness);
        row[2] = (SIGMA, widening * self.state[SIGMA] / blur);
        for (entry, (index, movement)) in row[3..].iter_mut().zip(movers.iter().zip(&moves)) {
            *entry = (*index, gradient.dot(*movement));
        }

        let error = light - (self.state[WHITE + side] - contrast * darkness);
        self.misfit = (
            self.misfit.0 + (error.powi(2) - self.noise.powi(2)) / contrast.powi(2).max(1.0),
            self.misfit.1 + 1.0,
        );
        let mut blame = [0.0; SIZE];
        for (index, factor) in row.iter().filter(|(_, factor)| *factor != 0.0) {
            // The covariance is symmetric, so a row serves for a column.
            add_multiple(&mut blame, *factor, &self.covariance[*index]);
        }
        let expected_variance: f64 = row.iter().map(|(index, factor)| blame[*index] * factor).sum();
        if darkness < 0.02 {
            self.noise_samples += 1.0;
            let square = error.powi(2).min(9.0 * self.noise.powi(2));
            self.noise = (self.noise.powi(2) + (square - self.noise.powi(2)) / self.noise_samples)
                .sqrt()
                .max(1.0);
        }
        let curvature = contrast * (darkness * (1.0 - darkness)).max(0.0).sqrt() * (0.1 + 0.6 * unsure / blur.powi(2));
        let variance = expected_variance + self.noise.powi(2) + curvature.powi(2) + (0.02 * contrast).powi(2);
        // A wild reading counts for no more than one at three standard deviations.
        let variance = variance.max(error.powi(2) / 9.0);
        let weight = variance.recip();
        add_multiple(&mut self.state, error * weight, &blame);
        for (line, share) in self.covariance.iter_mut().zip(&blame) {
            add_multiple(line, -share * weight, &blame);
        }
        self.state[SIGMA] = self.state[SIGMA].clamp(1.5, 5.5);
    }

    pub fn calibration(&self, coasting_ticks: f64) -> Calibration {
        let round = |value: f64| (value * 1e4).round() / 1e4;
        let pair = |first: usize, convert: &dyn Fn(f64) -> f64| {
            [first, first + 1].map(|index| round(convert(self.state[index])))
        };
        let sensors_mm = [SENSOR, SENSOR + 2].map(|first| pair(first, &|mm| mm));
        Calibration {
            mm_per_s_per_unit: round(self.state[DRIVE] / TICK),
            wheel_base_mm: pair(TURN, &|turn| self.state[DRIVE] / turn),
            veer_degrees_per_m: pair(VEER, &|veer| veer.to_degrees() * 1000.0),
            lag_ms: round(self.state[LAG] * 10.0 * TICK * 1000.0),
            speed_bias: round(self.state[BIAS] / 10.0),
            coast_ms: round(coasting_ticks * TICK * 1000.0),
            sensors_mm,
            white: pair(WHITE, &f64::round),
            black: pair(BLACK, &f64::round),
            noise: round(self.noise),
            spot_sigma_mm: round(self.state[SIGMA]),
            print_scale: round(2.0 * GROUND_SENSORS[0].x / (sensors_mm[0][0] + sensors_mm[1][0])),
        }
    }
}
