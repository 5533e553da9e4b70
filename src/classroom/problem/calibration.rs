//! The causes and cures of a failed or rejected calibration.

use super::entry::CatalogueEntry;
use super::robots;
use crate::message::text;
use crate::robots::estimation::{CalibrationError, Implausible};

pub fn entry(error: &CalibrationError) -> CatalogueEntry {
    match error {
        CalibrationError::Robot(error) => robots::unusable(error),
        CalibrationError::Interrupted => CatalogueEntry::new(
            "no_answer",
            text!("problem.calibration_no_answer.cause"),
            text!("problem.no_answer.cure"),
        ),
        CalibrationError::Implausible(Implausible::NoPaper) => CatalogueEntry::new(
            "no_paper",
            text!("problem.no_paper.cause"),
            text!("problem.no_paper.cure"),
        ),
        CalibrationError::Implausible(Implausible::InvisibleInk { white, black }) => CatalogueEntry::new(
            "invisible_ink",
            text!(
                "problem.invisible_ink.cause",
                black = format!("{black:.0}"),
                white = format!("{white:.0}")
            ),
            text!("problem.invisible_ink.cure"),
        ),
        CalibrationError::Implausible(Implausible::ScaledPrint(scale)) => {
            let percent = scale * 100.0;
            CatalogueEntry::new(
                "scaled_print",
                text!("problem.scaled_print.cause", percent = format!("{percent:.0}")),
                text!("problem.scaled_print.cure"),
            )
        }
        CalibrationError::Implausible(Implausible::OffItsMark) => CatalogueEntry::new(
            "off_its_mark",
            text!("problem.off_its_mark.cause"),
            text!("problem.off_its_mark.cure"),
        ),
    }
}
