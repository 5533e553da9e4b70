//! Fixed-point trigonometry that matches Aseba's results bit for bit. A full turn is 65,536, and 32,767 stands for 1.
//!
//! The sine and the arctangent interpolate linearly between table entries, called knots. Aseba's knots lie slightly
//! above the true curve, which evens out the interpolation error. `SINE_RAISED` and `ARCTANGENT_RAISED` hold those
//! offsets.

use std::f64::consts::{FRAC_PI_2, PI};
use std::sync::LazyLock;

const QUARTER_TURN: i32 = 16384;

const SINE_RAISED: [i8; 129] = [
    0, 1, 0, 1, 0, 1, 1, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 1, 1, 1, 0, 1, 1, 1, 1, 0, 1, 1, 1, 0, 1, 0, 1, 1, 0, 1, 0, 1,
    1, 1, 1, 1, 0, 1, 0, 1, 1, 0, 1, 1, 0, 1, 1, 1, 1, 1, 1, 1, 0, 1, 1, 1, 1, 0, 1, 1, 1, 1, 0, 1, 1, 1, 1, 1, 1, 1,
    1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 1, 1, 1, 1, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 1, 2,
    0, 1, 1, 1, 0, 2, 1, 1, 1, 1, 0, 1, 1, 1, 0,
];
const ARCTANGENT_RAISED: [i8; 161] = [
    1, 3, 3, 2, 2, 2, 3, 1, 3, 2, 3, 2, 2, 3, 4, 2, 1, 8, 5, 5, 6, 4, 5, 6, 3, 15, 10, 8, 8, 9, 9, 5, 11, 20, 11, 14,
    9, 10, 7, 7, 9, 15, 10, 9, 8, 6, 5, 5, 8, 9, 6, 6, 5, 4, 3, 2, 4, 5, 4, 3, 2, 2, 2, 1, 3, 3, 2, 2, 1, 1, 1, 1, 2,
    2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 1, 1, 0, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 1, 0, 1, 0, 1, 0, 0, 1, 0, 1, 1, 1,
    0, 1, 0, 1, -1, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
];

/// The sine's lookup table, which divides a quarter turn into 128 equal steps.
static SINE: LazyLock<[i32; 129]> =
    LazyLock::new(|| knots(SINE_RAISED, |knot| 32767.0 * libm::sin(FRAC_PI_2 * knot as f64 / 128.0)));

/// The arctangent's lookup table. It starts at a slope of 1/16, and has eight equal steps for each doubling of the
/// slope.
static ARCTANGENT: LazyLock<[i32; 161]> = LazyLock::new(|| {
    knots(ARCTANGENT_RAISED, |knot| {
        32768.0 / PI * libm::atan(((8 + knot % 8) << (knot / 8)) as f64 / 128.0)
    })
});

fn knots<const N: usize>(raised: [i8; N], curve: impl Fn(usize) -> f64) -> [i32; N] {
    std::array::from_fn(|knot| curve(knot).round() as i32 + i32::from(raised[knot]))
}

/// Interpolates linearly in the table `knots`. `position` is a fixed-point index into the table, with `bits` fractional
/// bits.
fn interpolate(knots: &[i32], position: i32, bits: u32) -> i32 {
    let knot = (position >> bits) as usize;
    let fraction = position & ((1 << bits) - 1);
    knots[knot]
        + knots
            .get(knot + 1)
            .map_or(0, |next| ((next - knots[knot]) * fraction) >> bits)
}

pub fn sin(angle: i16) -> i16 {
    let from_peak = (i32::from(angle).abs() - QUARTER_TURN).abs();
    (interpolate(&*SINE, QUARTER_TURN - from_peak, 7) * i32::from(angle.signum())) as i16
}

pub fn cos(angle: i16) -> i16 {
    sin(angle.wrapping_add(QUARTER_TURN as i16))
}

pub fn atan2(y: i16, x: i16) -> i16 {
    if y == 0 {
        return if x < 0 { i16::MIN } else { 0 };
    }
    // The slope |y| / |x| in 16.16 fixed point. It can be negative only if an input is -32768, whose absolute value
    // does not fit in 16 bits.
    let slope = (i32::from(y.wrapping_abs()) << 16).checked_div(x.wrapping_abs().into());
    let acute = slope.map_or(QUARTER_TURN, |slope| match (slope as u32).checked_ilog2() {
        Some(top @ 12..) => {
            let past_top = slope.wrapping_sub(1 << top) >> (top - 8);
            interpolate(&*ARCTANGENT, (top as i32 - 12) * 256 + past_top, 5)
        }
        _ => (ARCTANGENT[0] * slope) >> 12,
    });
    let above = if x < 0 { 2 * QUARTER_TURN - acute } else { acute };
    (above * i32::from(y.signum())) as i16
}
