//! Guides the drawer. The host tracks the drawer from its notes (wheel and sensor samples), and sends back its motor
//! gains and a fix, which is its corrected pose at a given note.
//!
//! The drawer keeps each note until a fix shows that the host has read it, and stands still while its buffer of notes
//! is full. It also stores the last fix and the parameters, so a restarted host continues from the same note.

use std::f64::consts::FRAC_PI_2;
use std::time::Duration;

use kurbo::Point;

use super::protocol::{NOTES, SEAL, drawer_state};
use super::robot_state::Notebook;
use super::start_mark::{StartMarkCheck, StartMarkVerdict};
use crate::robots::bus::loaded_program::{LoadedProgram, Presence};
use crate::robots::bus::{Bus, Repeat};
use crate::robots::estimation::{Calibration, Implausible, Note, PER_RADIAN, Parameters, Tracker, WORDS};
use crate::robots::sheet::Pose;

/// How long the drawer assumes that its host is present after each fix (position correction), in tenths of a second.
const HOST_NEAR: i16 = 20;
/// The intervals at which the last fix (position correction) is sent again: first while the drawer moves, then while it
/// rests. A new note always causes a fix at once.
const RESEND: [Duration; 2] = [Duration::from_millis(150), Duration::from_millis(400)];
/// The intervals at which the estimated parameters are sent to the drawer: first during the warm-up, when they change
/// quickly, then after it.
const PARAMETERS_INTERVAL: [Duration; 2] = [Duration::from_millis(400), Duration::from_millis(1500)];
/// The length in words of a fix (position correction), which fills the drawer's variables from
/// `host_near` to `fix_run`.
const FIX_WORDS: usize = 8;
/// The prior estimate of the motor lag: the number of ticks by which an average wheel's speed trails its target.
const AVERAGE_LAG: f64 = 12.0;
/// The weight of the prior [`AVERAGE_LAG`] in the least-squares fit of the motor lag.
const AVERAGE_LAG_WEIGHT: f64 = 1e4;
/// The weight, in the least-squares fit, of a motor lag that an earlier host measured. It is large so that one outlying
/// note cannot halve the lag, which would make the drawer brake late.
const MEASURED_LAG_WEIGHT: f64 = 5e5;

/// The host's estimate of the pen's pose, with its uncertainty.
#[derive(Clone, Copy, Debug)]
pub struct PoseEstimate {
    pub pose: Pose,
    /// The standard deviation of the estimated position, in millimetres.
    pub sd_mm: f64,
}

#[derive(Clone, Debug)]
pub struct Guide {
    /// The parameters that are assumed for a drawer before any tracking: its calibration, or those of an average robot.
    first_guess: Parameters,
    run: Option<Run>,
    motor_lag: MotorLag,
    resend: Repeat,
    resend_parameters: Repeat,
    /// Whether the drawer should drive off the board to its waiting place once it is idle.
    must_clear: bool,
}

/// The tracking state of one run, which is all of the drawer's travel since it was last put on its start mark.
#[derive(Clone, Debug)]
struct Run {
    number: i16,
    /// The number of this run's notes that the tracker has processed.
    noted: i16,
    tracker: Tracker,
    verdict: StartMarkVerdict,
    check: StartMarkCheck,
}

/// A least-squares estimate of a motor's lag in ticks, from: sum of (target - speed) = lag * change in speed.
#[derive(Clone, Debug)]
struct MotorLag {
    products: f64,
    squares: f64,
    last: Option<[i16; 2]>,
}

impl Guide {
    pub fn new(calibration: Option<&Calibration>) -> Self {
        Self {
            first_guess: calibration.map_or_else(Parameters::default, Parameters::from_calibration),
            run: None,
            motor_lag: MotorLag::default(),
            resend: Repeat::default(),
            resend_parameters: Repeat::default(),
            must_clear: false,
        }
    }

    pub fn belief(&self) -> Option<PoseEstimate> {
        let best = self.run.as_ref()?.tracker.best();
        Some(PoseEstimate {
            pose: best.pose(),
            sd_mm: best.position_sd(),
        })
    }

    /// Discards the tracking state if the drawer's program is being loaded. The drawer may now be a different robot,
    /// and its run counter starts again.
    pub fn forget_if_reloaded(&mut self, drawer: &LoadedProgram) {
        if drawer.presence() == Presence::Loading {
            self.run = None;
            self.motor_lag = MotorLag::default();
        }
    }

    pub fn ask_to_clear(&mut self, must_clear: bool) {
        if std::mem::replace(&mut self.must_clear, must_clear) != must_clear {
            self.resend = Repeat::default();
        }
    }

    pub fn step(&mut self, drawer: &LoadedProgram, notebook: &Notebook, is_moving: bool, bus: &mut Bus, now: Duration) {
        let followed = self.run.as_ref().filter(|run| run.number == notebook.run);
        let is_followed = followed.is_some_and(|run| run.is_stopped() || notebook.has_all_notes_after(run.noted));
        if !is_followed && notebook.has_all_notes_after(0) {
            self.begin_run(notebook.run);
        } else if !is_followed {
            let Some(words) = drawer.read_once(bus, "host_near", FIX_WORDS + 1 + WORDS + 1) else {
                return;
            };
            self.resume_run(&words, notebook);
        }
        let Some(run) = &mut self.run else { return };
        let unread = notebook.noted.wrapping_sub(run.noted) as usize;
        if unread > 0 && !run.is_stopped() {
            for note in &notebook.notes[NOTES - unread..] {
                run.follow(note);
            }
            self.motor_lag.learn(notebook.motor_then);
            self.resend = Repeat::default();
            if unread > NOTES / 2 {
                // Poll again at once: the drawer's buffer of notes will soon be full, or its clock runs faster
                // than the host's.
                bus.sessions[drawer.session].poll_at_once();
            }
        }
        let interval = PARAMETERS_INTERVAL[usize::from(!run.verdict.is_undecided())];
        if is_moving && self.resend_parameters.is_due(now, interval) {
            let lag = (self.motor_lag.ticks() * 10.0).round() as i16;
            drawer.put(
                bus,
                "sent_gain",
                &[&[lag], &run.tracker.best().parameters().words()[..], &[SEAL]].concat(),
            );
        }
        if self.resend.is_due(now, RESEND[usize::from(!is_moving)]) {
            drawer.put(bus, "host_near", &run.fix(self.must_clear));
        }
    }

    /// Starts to track run `number` from the start mark. The previous run's parameters are reused only if that run
    /// passed the start mark check and was not stopped, since estimates from a lost drawer may be wrong.
    fn begin_run(&mut self, number: i16) {
        let sound = self.run.as_ref().filter(|run| run.verdict == StartMarkVerdict::Checked);
        let parameters = sound.map_or(self.first_guess, |run| run.tracker.best().parameters());
        self.run = Some(Run::new(
            number,
            0,
            Tracker::on_start_mark(&parameters),
            StartMarkVerdict::Unchecked,
        ));
        self.resend_parameters = Repeat::default();
    }

    /// Resumes tracking a run that is already under way. `words` holds the last fix and the parameters that an earlier
    /// host wrote into the drawer's variables.
    fn resume_run(&mut self, words: &[i16], notebook: &Notebook) {
        let [
            _,
            noted,
            down,
            across,
            heading,
            verdict,
            _,
            sealed_run,
            lag,
            ref parameters @ ..,
            seal,
        ] = *words
        else {
            return;
        };
        let parameters = parameters
            .try_into()
            .ok()
            .filter(|_| seal == SEAL)
            .and_then(Parameters::from_words);
        let pose = pose_from_words([down, across, heading]);
        let verdict = StartMarkVerdict::from_word(verdict);
        let tracker = match parameters {
            Some(parameters) if verdict != StartMarkVerdict::Unchecked => Tracker::resume(pose, &parameters),
            _ => Tracker::roughly_at(pose, &parameters.unwrap_or(self.first_guess)),
        };
        let is_whole = sealed_run == notebook.run.wrapping_add(SEAL) && notebook.has_all_notes_after(noted);
        self.run = Some(if is_whole {
            Run::new(notebook.run, noted, tracker, verdict)
        } else {
            Run::new(
                notebook.run,
                notebook.noted,
                tracker,
                StartMarkVerdict::Stop(drawer_state::LOST),
            )
        });
        self.motor_lag = parameters.map_or_else(MotorLag::default, |_| {
            MotorLag::about(f64::from(lag) / 10.0, MEASURED_LAG_WEIGHT)
        });
    }
}

impl Run {
    fn new(number: i16, noted: i16, tracker: Tracker, verdict: StartMarkVerdict) -> Self {
        Self {
            number,
            noted,
            check: StartMarkCheck::new(tracker.best().pose().position),
            tracker,
            verdict,
        }
    }

    fn is_stopped(&self) -> bool {
        matches!(self.verdict, StartMarkVerdict::Stop(_))
    }

    fn follow(&mut self, note: &Note) {
        if self.is_stopped() {
            return;
        }
        self.noted = self.noted.wrapping_add(1);
        self.verdict = match self.tracker.follow(note) {
            Ok(()) if self.verdict.is_undecided() => self.check.judge(self.verdict, &self.tracker, note, self.noted),
            Ok(()) => self.verdict,
            Err(trouble) => StartMarkVerdict::Stop(self.state_for(&trouble)),
        };
        if self.is_stopped() {
            tracing::debug!(verdict = ?self.verdict, note = self.noted, "stopping the drawer");
            // Backdate the stop to the note at which a lift began. If the mark was unfinished at that note, the drawer
            // will draw it again.
            self.noted = self.noted.wrapping_sub(self.tracker.notes_in_the_air() as i16);
        }
    }

    fn state_for(&self, trouble: &Implausible) -> i16 {
        match trouble {
            Implausible::NoPaper => drawer_state::LIFTED,
            Implausible::InvisibleInk { .. } => drawer_state::INVISIBLE_PRINT,
            Implausible::ScaledPrint(_) => drawer_state::SCALED_PRINT,
            Implausible::OffItsMark if self.verdict.is_undecided() => drawer_state::OFF_MARK,
            Implausible::OffItsMark => drawer_state::LOST,
        }
    }

    fn fix(&self, must_clear: bool) -> [i16; FIX_WORDS] {
        let [down, across, heading] = pose_words(self.tracker.best().pose());
        [
            HOST_NEAR,
            self.noted,
            down,
            across,
            heading,
            self.verdict.word(),
            must_clear.into(),
            self.number.wrapping_add(SEAL),
        ]
    }
}

/// Converts a pose into the drawer's format: the distances down and across the sheet in hundredths of a millimetre,
/// and the heading.
fn pose_words(Pose { position, heading }: Pose) -> [i16; 3] {
    let [down, across] = [-position.y, position.x].map(|mm| (mm * 100.0).round() as i16);
    // The cast to 16 bits wraps on purpose, since a full turn is 65,536 units.
    [down, across, ((heading + FRAC_PI_2) * PER_RADIAN).round() as i64 as i16]
}

pub fn pose_from_words(words: [i16; 3]) -> Pose {
    let [down, across, heading] = words.map(f64::from);
    Pose {
        position: Point::new(across / 100.0, -down / 100.0),
        heading: heading / PER_RADIAN - FRAC_PI_2,
    }
}

impl Default for MotorLag {
    fn default() -> Self {
        Self::about(AVERAGE_LAG, AVERAGE_LAG_WEIGHT)
    }
}

impl MotorLag {
    fn about(ticks: f64, weight: f64) -> Self {
        Self {
            products: ticks * weight,
            squares: weight,
            last: None,
        }
    }

    /// Adds one sample to the fit. `now` holds the right wheel's running sum of target minus speed, and
    /// its current speed.
    fn learn(&mut self, now: [i16; 2]) {
        if let Some(last) = self.last.replace(now) {
            let [behind, faster] = [0, 1].map(|part| f64::from(now[part].wrapping_sub(last[part])));
            self.products += behind * faster;
            self.squares += faster * faster;
        }
    }

    fn ticks(&self) -> f64 {
        (self.products / self.squares).clamp(2.0, 25.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_odd_note_changes_a_guessed_lag_but_hardly_a_measured_one() {
        let [guessed, measured] = [MotorLag::default(), MotorLag::about(12.0, MEASURED_LAG_WEIGHT)].map(|mut lag| {
            lag.learn([0, 0]);
            lag.learn([200, 150]);
            lag.ticks()
        });
        assert!(guessed < 6.0 && measured > 11.0, "{guessed} and {measured}");
    }
}
