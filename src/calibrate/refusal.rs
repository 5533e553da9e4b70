//! When a calibration is refused: no paper, ink that cannot be seen, a scaled print, or a robot off its mark.

use super::estimate::{Estimate, Levels};
use super::figures::Calibration;
use crate::sheet::DRAWER_START;

const MIN_WHITE: f64 = 100.0;
/// Of the paper's reading.
const MAX_BLACK_SHARE: f64 = 0.75;
const MAX_MISFIT: f64 = 0.17;
const MAX_SCALE_ERROR: f64 = 0.03;
/// The drawer never goes further from its start mark than this, unless the estimate is nonsense.
const MAX_DISTANCE: f64 = 85.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Implausible {
    NoPaper,
    InvisibleInk { white: f64, black: f64 },
    ScaledPrint(f64),
    OffItsMark,
}

pub fn check_levels(Levels { white, black, .. }: Levels) -> Result<(), Implausible> {
    if white[0].min(white[1]) < MIN_WHITE {
        return Err(Implausible::NoPaper);
    }
    let paper = (white[0] + white[1]) / 2.0;
    let line = (black[0] + black[1]) / 2.0;
    if line > MAX_BLACK_SHARE * paper {
        return Err(Implausible::InvisibleInk {
            white: paper,
            black: line,
        });
    }
    Ok(())
}

pub fn check_place(best: &Estimate) -> Result<(), Implausible> {
    tracing::debug!(misfit = best.misfit(), pose = ?best.pose(), "calibration");
    let is_sound = !best.was_lifted()
        && best.misfit() <= MAX_MISFIT
        && best.pose().position.distance(DRAWER_START.position) <= MAX_DISTANCE;
    if is_sound { Ok(()) } else { Err(Implausible::OffItsMark) }
}

pub fn check_figures(calibration: &Calibration) -> Result<(), Implausible> {
    if (calibration.print_scale - 1.0).abs() > MAX_SCALE_ERROR {
        return Err(Implausible::ScaledPrint(calibration.print_scale));
    }
    if calibration.is_plausible() {
        Ok(())
    } else {
        Err(Implausible::OffItsMark)
    }
}
