//! Following the drawer through its notes, for a calibration and for a match alike.
//!
//! A filter that begins far from the truth misreads its first edges and never recovers. The tracker therefore
//! starts many filters from different guesses, and keeps the likeliest. Further filters start from places that are too
//! far from the start mark to warm up from. They never guide the drawer, but stop it if they explain its notes better.

use std::f64::consts::TAU;

use kurbo::Vec2;

use super::kalman_filter::{Estimate, Note, direction};
use super::parameters::Parameters;
use super::print_checks::Implausible;
use super::{print_checks, sheet_map};
use crate::robots::sheet::{DRAWER_START, GRID, Pose};

/// How far a guess lies from the start mark, in millimetres and radians, and its own standard deviations.
const SHIFT: f64 = 5.5;
const TWIST: f64 = 0.11;
const PLACING_SD: [f64; 2] = [2.0, 0.04];
/// The rings of wrong places round the start mark: the radius in millimetres, and the number of places.
const WRONG_RINGS: [(f64, u32); 3] = [(14.0, 10), (21.0, 14), (28.0, 18)];
const WRONG_PLACING_SD: [f64; 2] = [2.5, 0.06];
/// The prior log-odds of a wrong place, and the lead in log-likelihood from which a wrong place is believed.
const WRONG_PLACE_ODDS: f64 = -4.0;
const DECISIVE: f64 = 4.0;
/// A guess whose log-likelihood falls so far behind the best is dropped.
const HOPELESS: f64 = 14.0;
/// A correction of more millimetres than this means that the drawer has been steered off its route, and has left ink there.
const LONGEST_LEAP: f64 = 10.0;
/// A wheel crosses its gears' play in about so many units of speed times ticks.
const PLAY_UNITS: f64 = 150.0;
/// The ticks in a note when the firmware runs every handler on time.
const USUAL_NOTE_TICKS: f64 = 10.0;
/// The travel of both wheels in a note, above which a few uncounted ticks matter.
const BRISK: f64 = 2000.0;
/// The longest gap in the count that is allowed for, in half notes, and the prior log-odds of each length of gap.
const MOST_MISSED_HALF_NOTES: usize = 6;
const MISSED_TICKS_ODDS: f64 = -6.0;
/// A note with more ticks than this was made after a wait, and says nothing of the robot's pace.
const LONGEST_NOTE_TICKS: f64 = 16.0;
/// Both sensors together read less than this in the air.
const IN_THE_AIR: f64 = 20.0;
/// Where both sensors together should read more than this, repeated dark readings mean a lift, and not noise.
const WELL_LIT: f64 = 60.0;
/// The number of dark notes in a row that shows a lift. Fewer may be a line that came a little early or late.
const NOTES_IN_THE_AIR: usize = 3;
/// The fit is a running mean of the notes' log-likelihood, over about so many notes. At 0 it is no better than chance.
const FIT_NOTES: f64 = 16.0;
const GOOD_FIT: f64 = 2.5;
const POOR_FIT: f64 = 0.0;
/// By so many standard deviations the error of scale must exceed its limit before a print is refused.
const SURE_OF_THE_SCALE: f64 = 2.5;
/// The notes in motion from which the levels of paper and toner are judged. They cover a sweep over several lines.
const LEVEL_NOTES: usize = 24;

#[derive(Clone, Debug)]
struct Guess {
    estimate: Estimate,
    log_likelihood: f64,
}

impl Guess {
    /// Takes both readings of a note, and returns their log-likelihood.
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
    /// The likeliest first.
    guesses: Vec<Guess>,
    /// The guesses that began from a wrong place, and are not yet hopeless.
    wrong_places: Vec<Guess>,
    last_note: Note,
    /// Where each wheel stands in its gears' play, from -0.5 to 0.5.
    slack: [f64; 2],
    fit: f64,
    /// How many notes in a row were as dark as the air, and how many of those should not have been.
    dark_notes: usize,
    unexpectedly_dark_notes: usize,
    /// The first notes in motion. `None` for a drawer that was not followed from its start mark.
    first_notes: Option<Vec<Note>>,
}

impl Tracker {
    /// For a drawer that a hand has put on its start mark.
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

    /// For a drawer whose place and parameters are both uncertain, as they are until it has warmed up.
    pub fn roughly_at(pose: Pose, parameters: &Parameters) -> Self {
        // Each alternative comes with its prior log-odds against the nominal place, scale, heading or speed.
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

    /// For a drawer that another host has warmed up, and followed up to here.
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

    /// How many of the latest notes were made in the air.
    pub fn notes_in_the_air(&self) -> usize {
        self.dark_notes
    }

    /// Takes the next note. After an error the estimate means nothing.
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
        // A robot at rest sees the same thing again and again, which is no news.
        let motion: f64 = note.wheels.iter().chain(&before.wheels).map(|sum| sum.abs()).sum();
        if motion < 500.0 || note.ticks > LONGEST_NOTE_TICKS {
            return Ok(());
        }
        // The sensors are read at the end of a note, so the pace is extrapolated from the last two.
        let leap = self.observe(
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
        if self.fit < POOR_FIT || leap > LONGEST_LEAP || self.began_in_a_wrong_place() {
            return Err(Implausible::OffItsMark);
        }
        print_checks::check_scale(self.best(), SURE_OF_THE_SCALE)
    }

    /// The firmware runs no handler while it waits to send on a crowded radio, and the wheels turn on uncounted.
    /// A note of unusual length is the only sign of that, so it adds guesses that have gone on at the pace of the note before.
    fn allow_for_missed_ticks(&mut self, before: &Note, note: &Note) {
        let lasts = |note: &Note, periods: f64| (note.ticks - periods * USUAL_NOTE_TICKS).abs() <= 1.0;
        // A drawer that waits for its host counts on, so its note lasts a whole number of periods.
        let is_whole = lasts(note, (note.ticks / USUAL_NOTE_TICKS).round().max(1.0));
        if is_whole || !lasts(before, 1.0) || before.wheels[0].abs() + before.wheels[1].abs() < BRISK {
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
            .any(|guess| guess.log_likelihood > best + DECISIVE)
    }

    /// The best toner is as dark as the air, so darkness shows a lift only where the sensors should see some light.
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

    /// Returns how far the readings have moved the likeliest place, in millimetres.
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
            // Off the map every reading fits, which is no evidence.
            let is_on_the_map = [0, 1]
                .into_iter()
                .all(|side| sheet_map::covers(guess.estimate.spot(side)));
            is_on_the_map && guess.log_likelihood > best - HOPELESS && !likeliest.covers(&guess.estimate)
        });
        likeliest.pose().position.distance(predicted)
    }

    /// Drops the guesses that have become unlikely, or the same as a likelier one.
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
            if kept.is_empty() || (guess.log_likelihood > best - HOPELESS && !kept.iter().any(is_covered)) {
                kept.push(index);
            }
        }
        self.guesses = kept.into_iter().map(|index| self.guesses[index].clone()).collect();
    }
}
