//! A timer for a message that is sent again until it takes effect.

use std::time::Duration;

/// A retry timer, which limits how often a message is sent again. It holds the earliest time of the next attempt.
#[derive(Clone, Copy, Debug, Default)]
pub struct Repeat(Duration);

impl Repeat {
    /// Returns true on the first call, and afterwards whenever `interval` has passed since it last returned true.
    pub fn is_due(&mut self, now: Duration, interval: Duration) -> bool {
        let is_due = self.has_come(now);
        if is_due {
            self.postpone(now, interval);
        }
        is_due
    }

    /// Whether the timer has expired. Unlike [`Self::is_due`], this does not restart the timer.
    pub fn has_come(self, now: Duration) -> bool {
        now >= self.0
    }

    pub fn postpone(&mut self, now: Duration, interval: Duration) {
        self.0 = now + interval;
    }
}
