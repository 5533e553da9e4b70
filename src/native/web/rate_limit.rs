//! The limits on the size and the rate of one connection's incoming messages.

use std::time::Instant;

pub const MAX_MESSAGE_BYTES: usize = 4096;
const MESSAGES_A_SECOND: f64 = 20.0;
const BURST: f64 = 60.0;

/// A rate limiter that tracks how many more messages one connection may send.
pub struct TokenBucket {
    left: f64,
    since: Instant,
}

impl Default for TokenBucket {
    fn default() -> Self {
        Self {
            left: BURST,
            since: Instant::now(),
        }
    }
}

impl TokenBucket {
    pub fn take(&mut self) -> bool {
        let earned = std::mem::replace(&mut self.since, Instant::now())
            .elapsed()
            .as_secs_f64()
            * MESSAGES_A_SECOND;
        self.left = (self.left + earned).min(BURST) - 1.0;
        self.left >= 0.0
    }
}
