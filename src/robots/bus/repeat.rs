//! A timer for a message that is sent again until it takes effect.

use std::time::Duration;

/// Paces something that is repeated until it is answered.
#[derive(Clone, Copy, Debug, Default)]
pub struct Repeat(Duration);

impl Repeat {
    /// True at once, and then each time that `interval` has passed.
    pub fn is_due(&mut self, now: Duration, interval: Duration) -> bool {
        let is_due = self.has_come(now);
        if is_due {
            self.postpone(now, interval);
        }
        is_due
    }

    /// Whether it is due, without beginning the next interval.
    pub fn has_come(self, now: Duration) -> bool {
        now >= self.0
    }

    pub fn postpone(&mut self, now: Duration, interval: Duration) {
        self.0 = now + interval;
    }
}
