//! Polls robots whose programs may be in a busy loop, with one request at a time for all of them together.
//!
//! A robot with firmware 14 reads only one frame in about 0.6 s while its program loops, and on a dongle it must also
//! read every frame to and from the other robot. Ordinary polling would fill its queue, and a request to stop would then
//! wait there for half a minute, or be dropped.

use std::time::Duration;

use super::Bus;
use crate::aseba::message::Request;

/// The least time from one request to the next.
const INTERVAL: Duration = Duration::from_millis(50);
/// The pause after a request that gets no prompt reply, in which a robot's queue can empty: the first pause, and the
/// longest after doubling each time.
const PATIENCE: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(5)];
/// A reply that comes sooner than this shows that the robot has no queue.
const PROMPT: Duration = Duration::from_millis(400);
/// One round in this many asks for the execution state, in case the report of a fault was lost.
const ROUNDS_PER_STATE: usize = 10;

/// Takes turns between the bus's first two sessions, which must be [quiet](super::Session::is_quiet).
#[derive(Clone, Debug)]
pub struct TurnTaking {
    /// The number of requests that have been sent, and the time of the last one.
    asked: usize,
    asked_at: Duration,
    patience: [Duration; 2],
}

impl Default for TurnTaking {
    fn default() -> Self {
        Self {
            asked: 0,
            asked_at: Duration::ZERO,
            patience: [PATIENCE[0]; 2],
        }
    }
}

impl TurnTaking {
    pub fn step(&mut self, bus: &mut Bus, now: Duration) {
        if let Some(last) = self.asked.checked_sub(1).map(|turn| turn % 2) {
            let waited = now - self.asked_at;
            let session = &bus.sessions[last];
            let is_prompt = waited < PROMPT && session.silence(now) < waited && !session.is_looping();
            if waited < if is_prompt { INTERVAL } else { self.patience[last] } {
                return;
            }
            self.patience[last] = if is_prompt {
                PATIENCE[0]
            } else {
                (2 * self.patience[last]).min(PATIENCE[1])
            };
        }
        let (round, next) = (self.asked / 2 + 1, self.asked % 2);
        let session = &mut bus.sessions[next];
        // The execution state also tells whether a late robot is in a loop.
        if round.is_multiple_of(ROUNDS_PER_STATE) || self.patience[next] > PATIENCE[0] {
            session.ask(Request::GetExecutionState);
        } else {
            session.ask_for_watched();
        }
        self.asked += 1;
        self.asked_at = now;
    }
}
