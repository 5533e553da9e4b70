//! Following a drawer on the sheet and measuring it, from nothing but its own wheels and ground sensors.
//!
//! A [`Tracker`] learns the robot's parameters along with its place. A match guides its drawer with one. So does a
//! [`Calibrator`], which turns and drives the robot about its start mark, one short motion at a time.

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
