//! Guiding the drawer: following its notes, and telling it where it was and what its gains are.
//!
//! The drawer keeps each note until a fix shows that the host has read it, and stands still while it has no room for
//! more. It also keeps the last fix and the parameters. So a host that is restarted goes on from the very same note.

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

/// For how long the drawer counts on a host that has written a fix, in tenths of a second.
const HOST_NEAR: i16 = 20;
/// A fix is sent whenever there is a new note, and repeated at these intervals while the drawer moves, and while it rests.
const RESEND: [Duration; 2] = [Duration::from_millis(150), Duration::from_millis(400)];
/// How often the parameters are sent during the warm-up, when they change quickly, and after it.
const PARAMETERS_INTERVAL: [Duration; 2] = [Duration::from_millis(400), Duration::from_millis(1500)];
/// The words from `host_near` to `fix_run`.
const FIX_WORDS: usize = 8;
/// The ticks by which an average wheel trails its target, and the weight of that guess in a least-squares fit.
const AVERAGE_LAG: f64 = 12.0;
const AVERAGE_LAG_WEIGHT: f64 = 1e4;
/// The weight of a lag that an earlier host measured. One odd note must not halve it, or the drawer would brake late.
const MEASURED_LAG_WEIGHT: f64 = 5e5;

/// Where the host believes the pen is.
#[derive(Clone, Copy, Debug)]
pub struct Belief {
    pub pose: Pose,
    /// The standard deviation of its place, in millimetres.
    pub sd_mm: f64,
}

#[derive(Clone, Debug)]
pub struct Guide {
    /// What a drawer is taken to be like before it has been followed.
    first_guess: Parameters,
    run: Option<Run>,
    motor_lag: MotorLag,
    resend: Repeat,
    resend_parameters: Repeat,
    /// Whether the drawer is to go to its waiting place once it is idle.
    must_clear: bool,
}

/// The drawer's way since it was last put on its start mark.
#[derive(Clone, Debug)]
struct Run {
    number: i16,
    /// How many of its notes have been followed.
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

    pub fn belief(&self) -> Option<Belief> {
        let best = self.run.as_ref()?.tracker.best();
        Some(Belief {
            pose: best.pose(),
            sd_mm: best.position_sd(),
        })
    }

    /// A drawer that is being loaded may be another robot, and counts its runs from the beginning.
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
                // The drawer will soon have to wait, or its clock runs faster than the host's.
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

    /// What was learnt of a drawer that then got lost may be wrong, so only a sound run passes its parameters on.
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

    /// `words` are the last fix and the parameters, as an earlier host wrote them.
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
            // The stop is backdated to the note at which a lift began. The drawer draws its mark again if that was unfinished then.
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

/// A pose as the drawer counts it: down, across and heading.
fn pose_words(Pose { position, heading }: Pose) -> [i16; 3] {
    let [down, across] = [-position.y, position.x].map(|mm| (mm * 100.0).round() as i16);
    // The angle wraps round with the word.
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

    /// `now` holds how far the right wheel has fallen behind its target in all, and its speed.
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
