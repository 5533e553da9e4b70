//! Estimates a drawer's pose on the sheet and its physical parameters, using only its own wheel and ground
//! sensor readings.
//!
//! A [`Tracker`] estimates the robot's parameters together with its pose. A match uses a tracker to guide its drawer. A
//! [`Calibrator`] uses one too, while it turns and drives the robot around its start mark in short motions.

mod calibration_figures;
mod calibration_tour;
mod calibrator;
mod kalman_filter;
mod parameters;
mod print_checks;
mod sheet_map;
mod tracker;

pub use calibration_figures::Calibration;
pub use calibrator::{CalibrationError, Calibrator};
pub use kalman_filter::Note;
pub use parameters::{PER_RADIAN, Parameters, WORDS};
pub use print_checks::Implausible;
pub use tracker::Tracker;
