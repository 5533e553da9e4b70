//! One run of the drawer's calibration, from its first motion until the motors are confirmed to have stopped.

use crate::classroom::problem::{Problem, RobotProblem};
use crate::classroom::storage::DataFolder;
use crate::classroom::storage::recording::Recorder;
use crate::robots::bus::Job;
use crate::robots::bus::motor_stop::Brake;
use crate::robots::estimation::{Calibration, Calibrator};
use crate::robots::table::Role;
use crate::robots::transport::{Connection, LinkError};

pub struct CalibrationRun {
    calibrator: Calibrator,
    recorder: Recorder,
    brake: Option<Brake>,
    link_error: Option<LinkError>,
}

pub enum CalibrationEnd {
    Measured(Calibration),
    Interrupted,
    Failed(Problem),
}

impl CalibrationRun {
    /// Begins a calibration. The drawer must be the first session of the connection that is passed to [`Self::step`].
    pub fn begin(folder: &DataFolder) -> Self {
        Self {
            recorder: Recorder::of_calibration(folder),
            calibrator: Calibrator::new(0),
            brake: None,
            link_error: None,
        }
    }

    /// The fraction of the calibration that is complete, from 0 to 1.
    pub fn progress(&self) -> f64 {
        self.calibrator.progress()
    }

    pub fn is_stopping(&self) -> bool {
        self.brake.is_some()
    }

    /// Begins to stop the motors. Keep calling [`Self::step`] until it returns a result.
    pub fn stop(&mut self, connection: &mut Connection) {
        if self.brake.is_none() {
            self.brake = Some(connection.begin_braking(self.calibrator.brake_requests(), &mut self.recorder));
        }
    }

    pub fn step(&mut self, connection: &mut Connection) -> Option<CalibrationEnd> {
        let Some(brake) = &mut self.brake else {
            // Only an error on link 0, the drawer's, matters. Any other link belongs to a robot that the calibration
            // does not need.
            if let Err(error) = connection.step_observed(&mut self.calibrator, &mut self.recorder)
                && connection.link_to(&error.endpoint) == Some(0)
            {
                self.link_error = Some(error);
            }
            if self.link_error.is_some() || self.calibrator.is_finished() {
                self.stop(connection);
            }
            return None;
        };
        if !connection.step_brake(brake, &mut self.recorder) {
            return None;
        }
        if brake.unconfirmed().next().is_some() {
            return Some(CalibrationEnd::Failed(Problem::of(
                Role::Drawer,
                RobotProblem::MotorsMayRun,
            )));
        }
        Some(match (self.link_error.take(), self.calibrator.result().cloned()) {
            (Some(error), _) => CalibrationEnd::Failed(Problem::Link(error)),
            (None, Some(Err(error))) => CalibrationEnd::Failed(Problem::Calibration(error)),
            (None, Some(Ok(figures))) => CalibrationEnd::Measured(figures),
            (None, None) => CalibrationEnd::Interrupted,
        })
    }
}
