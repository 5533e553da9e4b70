//! The ambient light that reaches a robot's ground sensors. All of this model is a guess.

use super::profile::Profile;
use super::random::Random;

/// What a sensor reads with its own light off, even in the dark.
const DARK_READING: f64 = 4.0;
/// The chance that a cloud comes or goes at one reading, which makes about one change in ten seconds.
const CHANGE_PERCENT: f64 = 1.0;
/// The share of the way to its new level that the light goes at each reading.
const FADING: f64 = 0.05;

#[derive(Clone, Debug)]
pub struct Daylight {
    /// What a robot in the air sees besides the daylight.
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

    /// Lets the time between two readings pass.
    pub fn step(&mut self) {
        if self.rng.happens(CHANGE_PERCENT) {
            self.next_level = self.rng.between(self.span);
        }
        self.level += (self.next_level - self.level) * FADING;
    }

    /// What the daylight adds to a reading of the paper.
    pub fn level(&self) -> f64 {
        self.level
    }

    /// What a sensor reads with its own light off.
    pub fn ambient(&self, is_lifted: bool) -> f64 {
        let room = if is_lifted { self.room_light } else { 0.0 };
        (self.level + room).max(DARK_READING).round()
    }
}
