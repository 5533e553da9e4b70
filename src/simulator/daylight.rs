//! The ambient light that reaches a robot's ground sensors. All of this model is a guess.

use super::profile::Profile;
use super::random::Random;

/// The lowest ambient reading: what a ground sensor reads in the dark with its own emitter off.
const DARK_READING: f64 = 4.0;
/// The chance, at each sensor reading, that the daylight starts to change, as when a cloud passes. This gives about one
/// change in ten seconds.
const CHANGE_PERCENT: f64 = 1.0;
/// The fraction of the remaining difference by which the daylight approaches its next level at each sensor reading.
const FADING: f64 = 0.05;

#[derive(Clone, Debug)]
pub struct Daylight {
    /// The light that a lifted robot's ground sensors receive from the room, in addition to the daylight.
    pub room_light: f64,
    span: [f64; 2],
    level: f64,
    next_level: f64,
    rng: Random,
}

impl Daylight {
    pub fn new(profile: &Profile, mut rng: Random) -> Self {
        let level = rng.between(profile.daylight);
        Self {
            room_light: profile.room_light,
            span: profile.daylight,
            level,
            next_level: level,
            rng,
        }
    }

    /// Advances the daylight by the time between two sensor readings.
    pub fn step(&mut self) {
        if self.rng.happens(CHANGE_PERCENT) {
            self.next_level = self.rng.between(self.span);
        }
        self.level += (self.next_level - self.level) * FADING;
    }

    /// The amount that the daylight currently adds to a ground sensor's reading.
    pub fn level(&self) -> f64 {
        self.level
    }

    /// The ambient light reading: what a ground sensor reads with its own emitter off.
    pub fn ambient(&self, is_lifted: bool) -> f64 {
        let room = if is_lifted { self.room_light } else { 0.0 };
        (self.level + room).max(DARK_READING).round()
    }
}
