//! Models the spot that a ground sensor sees as a Gaussian, and computes how much of it falls on a given area.

use std::f64::consts::{SQRT_2, TAU};
use std::sync::LazyLock;

use kurbo::{Point, Rect};

/// The radius at which the sensor's Gaussian spot is cut off, in standard deviations.
pub const REACH: f64 = 4.0;
/// The number of spline pieces per standard deviation. It keeps the error against `erf` below 1e-7, and the table still
/// fits in the processor's L1 cache.
const STEPS: f64 = 16.0;
/// The total number of spline pieces. There is one extra, because a distance just below [`REACH`] can round up to it.
const PIECES: usize = (2.0 * REACH * STEPS) as usize + 1;

/// The cumulative normal distribution as a cubic Hermite spline. Each entry holds one piece's polynomial coefficients,
/// with the constant term first.
static SPLINE: LazyLock<[[f64; 4]; PIECES]> = LazyLock::new(|| {
    let knot = |number: usize| {
        let distance = number as f64 / STEPS - REACH;
        let share = 0.5 + 0.5 * libm::erf(distance / SQRT_2);
        let slope = libm::exp(-distance * distance / 2.0) / TAU.sqrt() / STEPS;
        (share, slope)
    };
    std::array::from_fn(|piece| {
        let [(start, start_slope), (end, end_slope)] = [knot(piece), knot(piece + 1)];
        let rise = end - start;
        let square = 3.0 * rise - 2.0 * start_slope - end_slope;
        let cube = start_slope + end_slope - 2.0 * rise;
        [start, start_slope, square, cube]
    })
});

/// The cumulative normal distribution: the fraction of a spot that lies below an edge `distance` standard deviations
/// above the spot's centre.
#[inline(always)]
fn share_below(distance: f64) -> f64 {
    if distance < -REACH {
        0.0
    } else if distance < REACH {
        let place = (distance + REACH) * STEPS;
        let piece = place as u32;
        let along = place - f64::from(piece);
        let [start, slope, square, cube] = SPLINE[piece as usize];
        start + slope * along + (square + cube * along) * (along * along)
    } else {
        1.0
    }
}

/// The fraction of a Gaussian spot, with centre `at` and standard deviation `sigma`, that lies between
/// `low` and `high`.
#[inline(always)]
pub fn share_between(low: f64, high: f64, at: f64, sigma: f64) -> f64 {
    let per_sigma = sigma.recip();
    share_below((high - at) * per_sigma) - share_below((low - at) * per_sigma)
}

pub fn share_within(rect: Rect, at: Point, sigma: f64) -> f64 {
    share_between(rect.x0, rect.x1, at.x, sigma) * share_between(rect.y0, rect.y1, at.y, sigma)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spline_agrees_with_erf() {
        for distance in (-3990..3990).map(|step| f64::from(step) / 1000.0) {
            let exact = 0.5 + 0.5 * libm::erf(distance / SQRT_2);
            assert!((share_below(distance) - exact).abs() < 1e-7, "{distance}");
        }
    }
}
