//! When to call the roll on a link, and whose turn it is to describe itself.
//!
//! A description is some 5,900 bytes, which fill a slow radio for seconds. So none is asked for while one
//! is still coming, from whichever robot.

use std::collections::BTreeMap;
use std::time::Duration;

use super::repeat::Repeat;
use crate::aseba::message::{Message, PROTOCOL, Report};

/// Firmware 9 speaks this protocol. It knows no roll call, and answers a call only with its whole description.
pub const OLD_PROTOCOL: u16 = 4;

/// The wait for an answer until one has failed to come. A robot whose program loops reads two frames in that time.
const FIRST_WAIT: Duration = Duration::from_millis(1400);
const CALL_INTERVAL: Duration = Duration::from_millis(100);
/// A description has ended when no part has come for this long.
const BURST_GAP: Duration = Duration::from_millis(250);
/// Describing itself holds a robot's program still. So once somebody has answered, firmware 9 is called
/// quickly only so many times, and only for a node that is missed.
const QUICK_OLD_CALLS: u32 = 40;
const OLD_CALL_INTERVAL: Duration = Duration::from_secs(2);
/// The other calls to firmware 9 leave the link free for this many times as long as its answers took.
const OLD_CALL_REST: u32 = 4;

/// A guided drawer stands still within this time of its host's last message.
const DRAWER_STOPS: Duration = Duration::from_secs(1);

/// How many calls have gone out.
#[derive(Clone, Copy, Debug, Default)]
pub struct AnswerCount {
    pub calls: u32,
    pub old_calls: u32,
}

#[derive(Clone, Debug, Default)]
pub struct RollCall {
    /// Whether to call the roll at the next chance.
    pub wants_roll_call: bool,
    /// The same, for a node that a session cannot do without.
    pub misses_a_node: bool,
    pub tally: AnswerCount,
    /// Something that was asked went unanswered, so later questions are not waited for as long.
    has_missed: bool,
    roll_call: Repeat,
    is_call_unanswered: bool,
    last_old_call: Duration,
    last_part: Option<Duration>,
    /// No description is asked for before this.
    held_until: Option<Duration>,
    /// How long parts have kept coming since the last call to firmware 9.
    burst_length: Duration,
    turn: Repeat,
    is_turn_unanswered: bool,
    last_turn: u16,
    /// The nodes that have applied for a turn in this step, and those that did in the step before.
    applicants: Vec<u16>,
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

    /// A robot's program stands still while it describes itself, and its motors run on. The drawer may still be
    /// driving when a dongle is plugged in again, so the first description waits until it has stopped. Only the first call counts.
    pub fn let_the_drawer_stop(&mut self, now: Duration) {
        self.held_until.get_or_insert(now + DRAWER_STOPS);
    }

    /// Whether no description is on its way, and one may be asked for.
    pub fn is_quiet(&self, now: Duration) -> bool {
        self.last_part.is_none_or(|last| now >= last + BURST_GAP) && self.held_until.is_none_or(|until| now >= until)
    }

    /// Whether node `id` may be asked for its description now. Turns go round, so a dead node holds up nobody.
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

    /// The call that firmware 9 answers. Later ones ignore it.
    pub fn old_call(&mut self, now: Duration) -> Message {
        self.tally.old_calls += 1;
        self.last_old_call = now;
        self.burst_length = Duration::ZERO;
        Message::GetDescription { version: PROTOCOL }
    }

    /// Ends a step, and returns the calls that are due. `nodes` are those that have answered.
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
