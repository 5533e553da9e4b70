//! Tracks the drawer's pose from its notes (its wheel and sensor samples), both in a calibration and in a match.
//!
//! A Kalman filter that starts far from the true pose misreads the first line edges and never recovers. The tracker
//! therefore runs many filters from different initial guesses, and keeps the likeliest. Additional filters start from
//! positions that are too far from the start mark for a warm-up. Those never guide the drawer, but they stop it if they
//! explain its notes better.

use std::f64::consts::TAU;

use kurbo::Vec2;

use super::kalman_filter::{Estimate, Note, direction};
use super::parameters::Parameters;
use super::print_checks::Implausible;
use super::{print_checks, sheet_map};
use crate::robots::sheet::{DRAWER_START, GRID, Pose};

/// The distance of the alternative initial guesses from the nominal position, in millimetres.
const SHIFT: f64 = 5.5;
/// The angle between the alternative initial guesses and the nominal heading, in radians.
const TWIST: f64 = 0.11;
/// The standard deviations of each initial guess: of its position in millimetres, and of its heading in radians.
const PLACING_SD: [f64; 2] = [2.0, 0.04];
/// The rings around the start mark on which the guesses for a misplaced drawer start. Each ring is given as its radius
/// in millimetres and its number of guesses.
const WRONG_RINGS: [(f64, u32); 3] = [(14.0, 10), (21.0, 14), (28.0, 18)];
const WRONG_PLACING_SD: [f64; 2] = [2.5, 0.06];
/// The prior log-odds of each guess that the drawer was misplaced.
const WRONG_PLACE_ODDS: f64 = -4.0;
/// The drawer counts as misplaced once a guess that began far from the start mark leads the best ordinary guess by this
/// much log-likelihood.
const WRONG_PLACE_MARGIN: f64 = 4.0;
/// A guess is dropped when its log-likelihood falls this far below that of the best guess.
const PRUNING_MARGIN: f64 = 14.0;
/// The largest accepted correction of the position by one note, in millimetres. A larger one means that the drawer has
/// been steered off its route, and has left ink there.
const MAX_CORRECTION: f64 = 10.0;
/// The approximate wheel travel that takes up the whole gear backlash, in units of speed times ticks.
const PLAY_UNITS: f64 = 150.0;
/// The number of motor ticks in one note when the firmware runs every event handler on time.
const USUAL_NOTE_TICKS: f64 = 10.0;
/// The combined travel of both wheels in one note above which the robot is so fast that a few uncounted ticks matter.
const FAST_TRAVEL: f64 = 2000.0;
/// The longest stretch of uncounted wheel travel that the tracker allows for, in halves of a note's duration.
const MOST_MISSED_HALF_NOTES: usize = 6;
/// The prior log-odds of each guess that the wheels travelled further than the drawer counted.
const MISSED_TICKS_ODDS: f64 = -6.0;
/// The sensor readings of a note with more ticks than this are ignored. Such a note was made after a wait, so it does
/// not show the robot's current speed.
const LONGEST_NOTE_TICKS: f64 = 16.0;
/// The sum of both ground sensors' readings is below this value when the robot is lifted off the paper.
const IN_THE_AIR: f64 = 20.0;
/// If the sum of both sensors' readings is expected to exceed this value, repeated dark readings mean that the robot
/// was lifted, and cannot be noise.
const WELL_LIT: f64 = 60.0;
/// The number of consecutive dark notes that shows that the robot was lifted. Fewer may come from a black line that was
/// reached a little earlier or later than predicted.
const NOTES_IN_THE_AIR: usize = 3;
/// The approximate number of notes over which the fit is averaged. The fit is a running mean of the notes'
/// log-likelihood, and a fit of 0 is no better than chance.
const FIT_NOTES: f64 = 16.0;
const GOOD_FIT: f64 = 2.5;
const POOR_FIT: f64 = 0.0;
/// The number of standard deviations by which the scale error must exceed its tolerance before a print is rejected.
const SCALE_MARGIN_SDS: f64 = 2.5;
/// The number of initial notes, made while moving, from which the brightness of paper and toner is checked. In that
/// time the sensors cross several lines.
const LEVEL_NOTES: usize = 24;

#[derive(Clone, Debug)]
struct Guess {
    estimate: Estimate,
    log_likelihood: f64,
}

impl Guess {
    /// Updates this guess with both sensor readings of `note`, and returns their joint log-likelihood.
    fn observe(&mut self, note: &Note, pace: [f64; 2]) -> f64 {
        let fit = self.estimate.observe(0, note, pace) + self.estimate.observe(1, note, pace);
        self.log_likelihood += fit;
        fit
    }
}

fn moved(pose: Pose, shift: Vec2, twist: f64) -> Pose {
    Pose {
        position: pose.position + shift,
        heading: pose.heading + twist,
    }
}

/// `count` evenly spaced points on a circle round the origin.
fn ring(radius: f64, count: u32) -> impl Iterator<Item = Vec2> {
    (0..count).map(move |step| direction(f64::from(step) * TAU / f64::from(count)) * radius)
}

#[derive(Clone, Debug)]
pub struct Tracker {
    /// The competing hypotheses about the drawer's pose and parameters, sorted with the likeliest first.
    guesses: Vec<Guess>,
    /// The hypotheses that the drawer was put down far from its start mark, except those that have been ruled out.
    wrong_places: Vec<Guess>,
    last_note: Note,
    /// Each wheel's position within its gear backlash, from -0.5 to 0.5.
    slack: [f64; 2],
    fit: f64,
    /// The number of consecutive notes, up to the latest, that were as dark as if the robot were lifted.
    dark_notes: usize,
    /// How many of the notes counted in `dark_notes` were made where the map predicts that the sensors see light.
    unexpectedly_dark_notes: usize,
    /// The first notes made while moving, which are kept to check the print's contrast. `None` if tracking did not
    /// begin on the start mark.
    first_notes: Option<Vec<Note>>,
}

impl Tracker {
    /// Creates a tracker for a drawer that a person has just put on its start mark.
    pub fn on_start_mark(parameters: &Parameters) -> Self {
        let wrong_places = WRONG_RINGS
            .into_iter()
            .flat_map(|(radius, count)| ring(radius, count))
            .map(|shift| Guess {
                estimate: Estimate::new(moved(DRAWER_START, shift, 0.0), WRONG_PLACING_SD, parameters, 1.0),
                log_likelihood: WRONG_PLACE_ODDS,
            });
        Self {
            wrong_places: wrong_places.collect(),
            first_notes: Some(Vec::new()),
            ..Self::roughly_at(DRAWER_START, parameters)
        }
    }

    /// Creates a tracker for a drawer near `pose` whose position and parameters are both uncertain, as they are before
    /// the end of its warm-up.
    pub fn roughly_at(pose: Pose, parameters: &Parameters) -> Self {
        // Each alternative is listed with its prior log-odds relative to the nominal position, scale, heading or speed.
        let places = [
            (Vec2::ZERO, 1.0, 0.0),
            (Vec2::ZERO, 0.93, -3.0),
            (Vec2::ZERO, 1.07, -3.0),
        ]
        .into_iter()
        .chain(ring(SHIFT, 6).map(|shift| (shift, 1.0, -4.0)));
        let mut guesses = Vec::new();
        for (shift, scale, place_odds) in places {
            for (twist, twist_odds) in [(0.0, 0.0), (-TWIST, -3.0), (TWIST, -3.0)] {
                for (speed, speed_odds) in [(1.0, 0.0), (0.92, -1.0), (1.09, -1.0)] {
                    guesses.push(Guess {
                        estimate: Estimate::new(
                            moved(pose, shift, twist),
                            PLACING_SD,
                            &parameters.varied(speed, scale),
                            1.0,
                        ),
                        log_likelihood: place_odds + twist_odds + speed_odds,
                    });
                }
            }
        }
        Self::of(guesses)
    }

    /// Creates a tracker that continues from the pose and parameters that an earlier host estimated after the warm-up.
    pub fn resume(pose: Pose, parameters: &Parameters) -> Self {
        Self::of(vec![Guess {
            estimate: Estimate::new(pose, [1.5, 0.03], parameters, 0.5),
            log_likelihood: 0.0,
        }])
    }

    fn of(guesses: Vec<Guess>) -> Self {
        Self {
            guesses,
            wrong_places: Vec::new(),
            last_note: Note::default(),
            slack: [0.0; 2],
            fit: GOOD_FIT,
            dark_notes: 0,
            unexpectedly_dark_notes: 0,
            first_notes: None,
        }
    }

    pub fn best(&self) -> &Estimate {
        &self.guesses[0].estimate
    }

    pub fn fit(&self) -> f64 {
        self.fit
    }

    /// The number of consecutive notes, up to the latest, that were as dark as if the robot were lifted.
    pub fn notes_in_the_air(&self) -> usize {
        self.dark_notes
    }

    /// Updates the estimate with the next note. After this returns an error, the estimate is no longer valid.
    pub fn follow(&mut self, note: &Note) -> Result<(), Implausible> {
        let before = std::mem::replace(&mut self.last_note, *note);
        let slack = [0, 1].map(|side| (self.slack[side] + note.wheels[side] / PLAY_UNITS).clamp(-0.5, 0.5));
        let taken_up = [slack[0] - self.slack[0], slack[1] - self.slack[1]];
        self.slack = slack;
        self.allow_for_missed_ticks(&before, note);
        for guess in self.guesses.iter_mut().chain(&mut self.wrong_places) {
            guess.estimate.predict(note, taken_up);
        }
        if !GRID.contains(self.best().pose().position) {
            return Err(Implausible::OffItsMark);
        }
        self.check_for_a_lift(note)?;
        // Skip the update while the robot is at rest, since repeated readings of one spot add no information.
        let motion: f64 = note.wheels.iter().chain(&before.wheels).map(|sum| sum.abs()).sum();
        if motion < 500.0 || note.ticks > LONGEST_NOTE_TICKS {
            return Ok(());
        }
        // The sensors are read at the end of a note, so the wheel speed at that moment is extrapolated from
        // the last two notes.
        let correction = self.observe(
            note,
            [0, 1].map(|side| 1.3 * note.wheels[side] - 0.3 * before.wheels[side]),
        );
        if let Some(notes) = self.first_notes.as_mut().filter(|notes| notes.len() < LEVEL_NOTES) {
            notes.push(*note);
            // The contrast is checked before the fit, or an invisible print would be reported as a misplaced drawer.
            if notes.len() < LEVEL_NOTES {
                return Ok(());
            }
            print_checks::check_levels(notes)?;
        }
        if self.fit < POOR_FIT || correction > MAX_CORRECTION || self.began_in_a_wrong_place() {
            return Err(Implausible::OffItsMark);
        }
        print_checks::check_scale(self.best(), SCALE_MARGIN_SDS)
    }

    /// Adds guesses in which the robot travelled further than its notes say, at the speed of the previous note. While
    /// the firmware waits to send on a congested radio it runs no event handler, so wheel travel goes uncounted. The
    /// only sign of that is a note with an unusual number of ticks.
    fn allow_for_missed_ticks(&mut self, before: &Note, note: &Note) {
        let lasts = |note: &Note, periods: f64| (note.ticks - periods * USUAL_NOTE_TICKS).abs() <= 1.0;
        // A drawer that merely waits for its host keeps counting ticks, so its note lasts a whole number of periods.
        let is_whole = lasts(note, (note.ticks / USUAL_NOTE_TICKS).round().max(1.0));
        if is_whole || !lasts(before, 1.0) || before.wheels[0].abs() + before.wheels[1].abs() < FAST_TRAVEL {
            return;
        }
        let mut guess = self.guesses[0].clone();
        guess.log_likelihood += MISSED_TICKS_ODDS;
        let half_a_note = Note {
            ticks: before.ticks / 2.0,
            wheels: before.wheels.map(|sum| sum / 2.0),
            ..*before
        };
        for _ in 0..MOST_MISSED_HALF_NOTES {
            guess.estimate.predict(&half_a_note, [0.0; 2]);
            self.guesses.push(guess.clone());
        }
    }

    fn began_in_a_wrong_place(&self) -> bool {
        let best = self.guesses[0].log_likelihood;
        self.wrong_places
            .iter()
            .any(|guess| guess.log_likelihood > best + WRONG_PLACE_MARGIN)
    }

    /// Returns an error if the robot has been lifted. Very black toner reads as dark as the air, so dark readings count
    /// as a lift only where the sensors are expected to see some light.
    fn check_for_a_lift(&mut self, note: &Note) -> Result<(), Implausible> {
        if note.light[0] + note.light[1] >= IN_THE_AIR {
            self.dark_notes = 0;
            self.unexpectedly_dark_notes = 0;
            return Ok(());
        }
        self.dark_notes += 1;
        self.unexpectedly_dark_notes += usize::from(self.best().least_expected_light() > WELL_LIT);
        if self.dark_notes >= NOTES_IN_THE_AIR && self.unexpectedly_dark_notes + 1 >= NOTES_IN_THE_AIR {
            return Err(Implausible::NoPaper);
        }
        Ok(())
    }

    /// Updates every guess with the sensor readings of `note`, and drops the unlikely guesses. Returns how far the
    /// update moved the best position estimate, in millimetres.
    fn observe(&mut self, note: &Note, pace: [f64; 2]) -> f64 {
        let predicted = self.best().pose().position;
        let mut best_fit = None;
        for guess in &mut self.guesses {
            let fit = guess.observe(note, pace);
            if best_fit.is_none_or(|(best, _)| guess.log_likelihood > best) {
                best_fit = Some((guess.log_likelihood, fit));
            }
        }
        let Some((best, fit)) = best_fit else { return 0.0 };
        self.fit += (fit - self.fit) / FIT_NOTES;
        if self.guesses.len() > 1 {
            self.drop_guesses(best);
        }
        let likeliest = &self.guesses[0].estimate;
        self.wrong_places.retain_mut(|guess| {
            guess.observe(note, pace);
            // A guess that leaves the map is dropped, because every reading fits there and so proves nothing.
            let is_on_the_map = [0, 1]
                .into_iter()
                .all(|side| sheet_map::covers(guess.estimate.spot(side)));
            is_on_the_map && guess.log_likelihood > best - PRUNING_MARGIN && !likeliest.covers(&guess.estimate)
        });
        likeliest.pose().position.distance(predicted)
    }

    /// Sorts the guesses by likelihood, and drops those that have become unlikely or that duplicate a likelier one.
    fn drop_guesses(&mut self, best: f64) {
        let mut order: Vec<usize> = (0..self.guesses.len()).collect();
        order.sort_by(|a, b| {
            self.guesses[*b]
                .log_likelihood
                .total_cmp(&self.guesses[*a].log_likelihood)
        });
        let mut kept: Vec<usize> = Vec::new();
        for index in order {
            let guess = &self.guesses[index];
            let is_covered = |likelier: &usize| self.guesses[*likelier].estimate.covers(&guess.estimate);
            if kept.is_empty() || (guess.log_likelihood > best - PRUNING_MARGIN && !kept.iter().any(is_covered)) {
                kept.push(index);
            }
        }
        self.guesses = kept.into_iter().map(|index| self.guesses[index].clone()).collect();
    }
}
