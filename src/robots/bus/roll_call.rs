//! Schedules a link's roll calls, which are broadcasts that ask every node to answer, and decides which node may send
//! its description next.
//!
//! A description is about 5,900 bytes long, and occupies a slow radio for seconds. So no description is requested while
//! one is still arriving from any robot.

use std::collections::BTreeMap;
use std::time::Duration;

use super::repeat::Repeat;
use crate::aseba::message::{Message, PROTOCOL, Report};

/// The protocol version of firmware 9. That firmware ignores `ListNodes`, and can only be discovered by a broadcast
/// that it answers with its whole description.
pub const OLD_PROTOCOL: u16 = 4;

/// The timeout for a discovery request, until one has gone unanswered on this link. It is long enough for a robot whose
/// program is in a busy loop to read two frames.
const FIRST_WAIT: Duration = Duration::from_millis(1400);
const CALL_INTERVAL: Duration = Duration::from_millis(100);
/// The transmission of a description is taken to have ended when no frame of it has arrived for this long.
const BURST_GAP: Duration = Duration::from_millis(250);
/// The most discovery broadcasts for firmware 9 that are sent in quick succession once some node has answered, and then
/// only while a wanted node is missing. They are limited because sending a description blocks a robot's program.
const QUICK_OLD_CALLS: u32 = 40;
const OLD_CALL_INTERVAL: Duration = Duration::from_secs(2);
/// Between the slow discovery broadcasts for firmware 9, the link is left idle for this many times as long as the
/// replies to the last broadcast took.
const OLD_CALL_REST: u32 = 4;

/// The longest time that a guided drawer keeps moving after the last message from its host.
const DRAWER_STOPS: Duration = Duration::from_secs(1);

/// The numbers of discovery broadcasts sent on a link: `calls` counts `ListNodes`, and `old_calls` counts the
/// `GetDescription` broadcasts for firmware 9.
#[derive(Clone, Copy, Debug, Default)]
pub struct BroadcastCount {
    pub calls: u32,
    pub old_calls: u32,
}

#[derive(Clone, Debug, Default)]
pub struct RollCall {
    /// Whether to broadcast a discovery request at the next opportunity.
    pub wants_roll_call: bool,
    /// Whether a session is still looking for a specific node. This asks for a discovery broadcast too, and makes the
    /// broadcasts for firmware 9 more frequent.
    pub misses_a_node: bool,
    pub tally: BroadcastCount,
    /// Whether a discovery request has gone unanswered on this link. Later requests then use a shorter timeout.
    has_missed: bool,
    roll_call: Repeat,
    is_call_unanswered: bool,
    last_old_call: Duration,
    last_part: Option<Duration>,
    /// No description is requested before this time.
    held_until: Option<Duration>,
    /// How long description frames have been arriving since the last discovery broadcast for firmware 9.
    burst_length: Duration,
    turn: Repeat,
    is_turn_unanswered: bool,
    last_turn: u16,
    /// The ids of the nodes whose sessions asked for a turn to fetch a description in this step.
    applicants: Vec<u16>,
    /// The ids of the nodes whose sessions asked for a turn in the previous step.
    waiting: Vec<u16>,
}

impl RollCall {
    pub fn hear(&mut self, report: &Report, now: Duration) {
        if report.is_description() {
            if let Some(last) = self.last_part.filter(|_| !self.is_quiet(now)) {
                self.burst_length += now - last;
            }
            self.last_part = Some(now);
            self.is_turn_unanswered = false;
            self.turn.postpone(now, BURST_GAP);
        }
        let answers_a_call = report.is_description() || matches!(report, Report::Present { .. });
        if answers_a_call && std::mem::take(&mut self.is_call_unanswered) {
            self.roll_call.postpone(now, CALL_INTERVAL);
        }
    }

    /// Delays requests for descriptions until the drawer has had time to stop. The drawer may still be driving when a
    /// dongle is plugged in again, and while it sends its description its program is blocked but its motors keep
    /// running. Calling this method again has no effect.
    pub fn delay_descriptions(&mut self, now: Duration) {
        self.held_until.get_or_insert(now + DRAWER_STOPS);
    }

    /// Whether a description may be requested now: none is arriving, and requests are not being delayed.
    pub fn is_quiet(&self, now: Duration) -> bool {
        self.last_part.is_none_or(|last| now >= last + BURST_GAP) && self.held_until.is_none_or(|until| now >= until)
    }

    /// Asks for a turn to request the description of node `id`, and returns whether it is granted now. Turns are given
    /// round-robin, so a node that never answers does not block the others.
    pub fn take_turn(&mut self, id: u16, now: Duration) -> bool {
        self.applicants.push(id);
        let next = self
            .waiting
            .iter()
            .min_by_key(|waiting| (**waiting <= self.last_turn, **waiting));
        if next.is_some_and(|next| *next != id) || !self.turn.is_due(now, BURST_GAP) {
            return false;
        }
        self.has_missed |= self.is_turn_unanswered;
        self.is_turn_unanswered = true;
        self.last_turn = id;
        if !self.has_missed {
            self.turn.postpone(now, FIRST_WAIT);
        }
        true
    }

    /// Returns the discovery broadcast for firmware 9, and records that it is sent. Later firmware
    /// ignores this message.
    pub fn old_call(&mut self, now: Duration) -> Message {
        self.tally.old_calls += 1;
        self.last_old_call = now;
        self.burst_length = Duration::ZERO;
        Message::GetDescription { version: PROTOCOL }
    }

    /// Ends the current step, and returns the discovery broadcasts to send now. `nodes` holds the nodes that have
    /// answered so far.
    pub fn due(&mut self, nodes: &BTreeMap<u16, u16>, now: Duration) -> Vec<Message> {
        self.waiting = std::mem::take(&mut self.applicants);
        let misses_a_node = std::mem::take(&mut self.misses_a_node);
        let is_wanted = std::mem::take(&mut self.wants_roll_call) || misses_a_node;
        if !is_wanted || !self.roll_call.is_due(now, CALL_INTERVAL) {
            return Vec::new();
        }
        self.has_missed |= self.is_call_unanswered;
        self.is_call_unanswered = true;
        if !self.has_missed {
            self.roll_call.postpone(now, FIRST_WAIT);
        }
        self.tally.calls += 1;

        let old_call_interval = if nodes.is_empty() {
            Duration::ZERO
        } else if misses_a_node && self.tally.old_calls < QUICK_OLD_CALLS {
            BURST_GAP
        } else {
            OLD_CALL_INTERVAL + self.burst_length * (OLD_CALL_REST + 1)
        };
        let mut calls = Vec::new();
        if self.is_quiet(now) && now >= self.last_old_call + old_call_interval {
            calls.push(self.old_call(now));
        }
        calls.push(Message::ListNodes { version: PROTOCOL });
        calls
    }
}
