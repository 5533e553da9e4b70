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
/// The pause after a request that gets no prompt reply, which lets the robot empty its queue. The pause doubles at each
/// further late reply, up to [`MAX_BACKOFF`].
const MIN_BACKOFF: Duration = Duration::from_secs(1);
const MAX_BACKOFF: Duration = Duration::from_secs(5);
/// A reply that comes sooner than this shows that the robot has no queue.
const PROMPT_REPLY: Duration = Duration::from_millis(400);
/// One round in this many asks for the execution state, in case the report of a fault was lost.
const ROUNDS_PER_STATE: usize = 10;

/// Takes turns between the bus's first two sessions, which must be [quiet](super::Session::is_quiet).
#[derive(Clone, Debug)]
pub struct TurnTaking {
    /// The number of requests that have been sent.
    asked: usize,
    /// The time of the last request.
    asked_at: Duration,
    /// For each robot, the pause that follows its next late reply.
    backoff: [Duration; 2],
}

impl Default for TurnTaking {
    fn default() -> Self {
        Self {
            asked: 0,
            asked_at: Duration::ZERO,
            backoff: [MIN_BACKOFF; 2],
        }
    }
}

impl TurnTaking {
    pub fn step(&mut self, bus: &mut Bus, now: Duration) {
        if let Some(last) = self.asked.checked_sub(1).map(|turn| turn % 2) {
            let waited = now - self.asked_at;
            let session = &bus.sessions[last];
            let is_prompt = waited < PROMPT_REPLY && session.silence(now) < waited && !session.is_looping();
            let pause = if is_prompt { INTERVAL } else { self.backoff[last] };
            if waited < pause {
                return;
            }
            self.backoff[last] = if is_prompt {
                MIN_BACKOFF
            } else {
                (2 * self.backoff[last]).min(MAX_BACKOFF)
            };
        }
        let (round, next) = (self.asked / 2 + 1, self.asked % 2);
        let session = &mut bus.sessions[next];
        // The execution state also tells whether a late robot is in a loop.
        if round.is_multiple_of(ROUNDS_PER_STATE) || self.backoff[next] > MIN_BACKOFF {
            session.ask(Request::GetExecutionState);
        } else {
            session.ask_for_watched();
        }
        self.asked += 1;
        self.asked_at = now;
    }
}
