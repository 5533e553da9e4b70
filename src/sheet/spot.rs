//! The spot of a ground sensor, which has a Gaussian profile.

use std::f64::consts::SQRT_2;
use std::sync::LazyLock;

use kurbo::{Point, Rect};

/// In standard deviations. Nothing further off is seen.
pub const REACH: f64 = 4.0;
/// So many entries to a standard deviation keep the table within a ten-millionth of `erf`, at a tenth of its cost.
const STEPS: f64 = 1024.0;

static SHARES_BELOW: LazyLock<Vec<f64>> = LazyLock::new(|| {
    let share = |entry: u32| 0.5 + 0.5 * libm::erf((f64::from(entry) / STEPS - REACH) / SQRT_2);
    (0..=(2.0 * REACH * STEPS) as u32 + 1).map(share).collect()
});

/// The share of a spot that lies below an edge so many standard deviations above its centre.
#[inline(always)]
fn share_below(distance: f64) -> f64 {
    if distance < -REACH {
        0.0
    } else if distance < REACH {
        let place = (distance + REACH) * STEPS;
        let entry = place as u32;
        let pair = &SHARES_BELOW[entry as usize..][..2];
        pair[0] + (pair[1] - pair[0]) * (place - f64::from(entry))
    } else {
        1.0
    }
}

/// The share of a spot at `at` that lies between `low` and `high`.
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
    fn the_table_agrees_with_erf() {
        for distance in (-3990..3990).map(|step| f64::from(step) / 1000.0) {
            let exact = 0.5 + 0.5 * libm::erf(distance / SQRT_2);
            assert!((share_below(distance) - exact).abs() < 1e-7, "{distance}");
        }
    }
}
