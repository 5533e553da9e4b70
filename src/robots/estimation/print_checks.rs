//! The reasons why a drawer cannot be tracked, and checks for them: no paper, ink that is invisible to infrared, a
//! print at the wrong scale, or a robot that is not on its start mark.

use super::kalman_filter::{Estimate, Note};

const MIN_WHITE: f64 = 100.0;
/// The highest reading of a line that counts as visible, as a share of the paper's reading.
const MAX_BLACK_SHARE: f64 = 0.75;
const MAX_SCALE_ERROR: f64 = 0.03;
/// The print's scale is judged only once the standard deviation of its estimate is below this value. Until then the
/// filter may still be following a wrong hypothesis.
const MAX_SCALE_SD: f64 = 0.008;

#[derive(Clone, Debug, PartialEq)]
pub enum Implausible {
    NoPaper,
    InvisibleInk { white: f64, black: f64 },
    ScaledPrint(f64),
    OffItsMark,
}

/// Checks that the sensors see paper, and lines that are dark enough. A high quantile of the readings is taken as paper
/// and a low one as line, which works without knowing where the robot was.
pub fn check_levels(notes: &[Note]) -> Result<(), Implausible> {
    let quantile = |side: usize, share: f64| {
        let mut readings: Vec<f64> = notes.iter().map(|note| note.light[side]).collect();
        readings.sort_by(f64::total_cmp);
        let index = (readings.len() as f64 * share) as usize;
        readings.get(index).copied().unwrap_or(0.0)
    };
    let [white, black] = [0.78, 0.05].map(|share| [quantile(0, share), quantile(1, share)]);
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

/// Returns an error if the print's estimated scale is outside the tolerance by more than `margin` standard deviations.
pub fn check_scale(estimate: &Estimate, margin: f64) -> Result<(), Implausible> {
    let scale = estimate.parameters().print_scale();
    let sd = estimate.print_scale_sd();
    if sd < MAX_SCALE_SD && (scale - 1.0).abs() > MAX_SCALE_ERROR + margin * sd {
        return Err(Implausible::ScaledPrint(scale));
    }
    Ok(())
}
