//! The job that calibrates a drawer, by turning it and driving it around its start mark.

use std::time::Duration;

use super::calibration_figures::Calibration;
use super::calibration_tour::{Tour, TourMotion};
use super::kalman_filter::Note;
use super::print_checks::Implausible;
use crate::aseba::aesl::ProgramFile;
use crate::robots::bus::loaded_program::{Contract, LoadedProgram, Presence, RobotError};
use crate::robots::bus::motor_stop::BrakeRequest;
use crate::robots::bus::{Bus, Job, Repeat};

pub(super) const CONTRACT: Contract = Contract {
    read: &[
        ("served", 1),
        ("ticks_left", 1),
        ("noted", 1),
        ("coasted", 1),
        ("daylight", 1),
        ("first", 1),
        ("window", 40),
    ],
    written: &[&[("motion", 4)], &[("wanted", 1)]],
};

pub(super) const TICKS_IN_A_NOTE: f64 = 10.0;

pub(super) const RESEND: Duration = Duration::from_millis(150);

#[derive(Clone, Debug, PartialEq)]
pub enum CalibrationError {
    Robot(RobotError),
    Interrupted,
    Implausible(Implausible),
}

pub struct Calibrator {
    pub(super) robot: LoadedProgram,
    pub(super) is_loaded: bool,
    pub(super) tour: Tour,
    /// The motion that the robot is making, if any. `ticket` is its sequence number, and `notes` holds the sensor
    /// samples that have been received for it.
    pub(super) motion: Option<TourMotion>,
    pub(super) ticket: i16,
    pub(super) notes: Vec<Note>,
    pub(super) resend: Repeat,
    pub(super) result: Option<Result<Calibration, CalibrationError>>,
}

impl Calibrator {
    pub fn new(session: usize) -> Self {
        let source = include_str!("../../../aseba/calibrate.aesl");
        let file = ProgramFile::parse("calibrate.aesl", source, None).expect("the built-in program is valid");
        Self {
            robot: LoadedProgram::new(session, file, &CONTRACT),
            is_loaded: false,
            tour: Tour::default(),
            motion: None,
            ticket: 0,
            notes: Vec::new(),
            resend: Repeat::default(),
            result: None,
        }
    }

    pub fn result(&self) -> Option<&Result<Calibration, CalibrationError>> {
        self.result.as_ref()
    }

    /// The fraction of the calibration that is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        self.tour.progress()
    }

    pub fn brake_requests(&self) -> Vec<BrakeRequest> {
        let order = BrakeRequest::halt(self.robot.session);
        self.is_loaded.then_some(order).into_iter().collect()
    }

    pub(super) fn advance(&mut self, bus: &mut Bus, now: Duration) -> Result<Option<Calibration>, CalibrationError> {
        self.robot.step(bus, now).map_err(CalibrationError::Robot)?;
        let session = &bus.sessions[self.robot.session];
        let has_lost_program =
            self.robot.presence() == Presence::Absent || (self.robot.is_readable() && session.is_halted);
        if (self.robot.was_connected() && bus.is_lost(self.robot.session, now)) || (self.is_loaded && has_lost_program)
        {
            return Err(CalibrationError::Interrupted);
        }
        if !self.is_loaded && self.robot.presence() != Presence::Unknown {
            self.is_loaded = true;
            self.robot.load(bus, true);
        }
        let Some(state) = TourState::of(&self.robot) else {
            return Ok(None);
        };
        if let Some(motion) = self.motion
            && self.take_notes(&state)
        {
            self.motion = None;
            self.tour.learn_coasting(motion, state.coasted);
            self.tour
                .learn(&std::mem::take(&mut self.notes))
                .map_err(CalibrationError::Implausible)?;
        }
        if self.motion.is_none() {
            let Some(next) = self.tour.next_motion() else {
                return self.tour.conclude().map(Some).map_err(CalibrationError::Implausible);
            };
            self.motion = Some(next);
            self.ticket += 1;
            self.resend = Repeat::default();
        }
        if let Some(TourMotion { left, right, ticks }) = self.motion.filter(|_| self.resend.is_due(now, RESEND)) {
            self.robot.put(bus, "wanted", &[self.notes.len() as i16]);
            if state.served != self.ticket {
                self.robot.put(bus, "motion", &[left, right, ticks, self.ticket]);
            }
        }
        Ok(None)
    }

    /// Collects the new notes (sensor samples) from `state`. Returns true once the current motion has ended and all of
    /// its notes have been received.
    pub(super) fn take_notes(&mut self, state: &TourState) -> bool {
        if state.served != self.ticket {
            return false;
        }
        for (number, words) in (state.first..state.noted).zip(state.window.as_chunks().0) {
            if number == self.notes.len() {
                let [left_wheel, right_wheel, left_light, right_light] = words.map(f64::from);
                self.notes.push(Note {
                    ticks: TICKS_IN_A_NOTE,
                    wheels: [left_wheel, right_wheel],
                    light: [left_light, right_light],
                    ambient: state.daylight.into(),
                });
            }
        }
        state.is_at_rest && self.notes.len() == state.noted
    }
}

/// The shared variables of `calibrate.aesl`.
pub(super) struct TourState {
    pub(super) served: i16,
    pub(super) is_at_rest: bool,
    pub(super) noted: usize,
    pub(super) coasted: i16,
    pub(super) daylight: i16,
    pub(super) first: usize,
    pub(super) window: [i16; 40],
}

impl TourState {
    pub(super) fn of(robot: &LoadedProgram) -> Option<Self> {
        Some(Self {
            served: robot.word("served")?,
            is_at_rest: robot.word("ticks_left")? == 0,
            noted: robot.word("noted")? as usize,
            coasted: robot.word("coasted")?,
            daylight: robot.word("daylight")?,
            first: robot.word("first")? as usize,
            window: robot.words("window")?,
        })
    }
}

impl Job for Calibrator {
    fn step(&mut self, bus: &mut Bus, now: Duration) {
        if self.result.is_none() {
            self.result = self.advance(bus, now).transpose();
        }
    }

    fn is_finished(&self) -> bool {
        self.result.is_some()
    }
}
