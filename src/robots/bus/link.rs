//! One cable, dongle or socket: its bytes, and which nodes answer on it.

use std::collections::BTreeMap;
use std::time::Duration;

use bytes::BytesMut;

use super::roll_call::{OLD_PROTOCOL, RollCall};
use crate::aseba::codec::Codec;
use crate::aseba::message::{Frame, HOST, Message, Report};

/// A link that answers nothing for this long may be stuck in half a frame.
const DEAF_AFTER: Duration = Duration::from_millis(1500);
/// A program that has just faulted may have done so on half a frame, and its motors are still running.
const DEAF_AFTER_A_FAULT: Duration = Duration::from_millis(250);
/// More than any classroom has; garbage must not grow the list.
const MAX_NODES: usize = 256;
/// The id of every robot that has no radio.
const WIRED_ID: u16 = 1;

#[derive(Clone, Debug, Default)]
pub struct Link {
    pub incoming: BytesMut,
    pub outgoing: BytesMut,
    /// The driver should empty the queues at both ends, as lowering DTR does, and clear this.
    pub wants_flush: bool,
    /// Each node that has answered, with its protocol version.
    pub nodes: BTreeMap<u16, u16>,
    /// What its USB id says, if it has one.
    pub is_dongle: Option<bool>,
    is_up: bool,
    /// How often the link has come up, and how often it has been flushed.
    pub(super) openings: u32,
    pub(super) flushes: u32,
    pub(super) calls: RollCall,
    /// Several robots answered on this link before it went down, so the link is a radio.
    pub(super) was_shared: bool,
    unanswered_since: Option<Duration>,
    is_last_word_a_fault: bool,
}

impl Link {
    pub fn is_up(&self) -> bool {
        self.is_up
    }

    pub fn was_reopened(&self) -> bool {
        self.openings > 1
    }

    pub fn set_up(&mut self, is_up: bool) {
        if is_up != self.is_up {
            let Self {
                openings,
                flushes,
                is_dongle,
                ..
            } = *self;
            *self = Self {
                is_up,
                openings: openings + u32::from(is_up),
                flushes,
                is_dongle,
                was_shared: self.was_shared || self.nodes.len() > 1,
                ..Self::default()
            };
        }
    }

    /// Whether it is known to be one robot's own cable, which nobody else can be on.
    pub fn is_cable(&self) -> bool {
        match self.is_dongle {
            Some(is_dongle) => !is_dongle && !self.nodes.is_empty(),
            None => self.nodes.keys().eq([&WIRED_ID]),
        }
    }

    pub(super) fn next_frame(&mut self, now: Duration) -> Option<Frame> {
        let frame = Codec::next_frame(&mut self.incoming)?;
        tracing::trace!(?frame, "received");
        if let Message::Report(report) = &frame.message {
            self.unanswered_since = None;
            self.is_last_word_a_fault = matches!(report, Report::Fault { .. });
            self.calls.hear(report, now);
            match report {
                _ if self.nodes.len() == MAX_NODES => {}
                Report::Present { version } => drop(self.nodes.insert(frame.source, *version)),
                Report::Head(head) => drop(self.nodes.insert(frame.source, head.protocol)),
                // The head, which is all that firmware 9 says of its protocol, may have been lost.
                part if part.is_description() => drop(self.nodes.entry(frame.source).or_insert(OLD_PROTOCOL)),
                _ => {}
            }
        }
        Some(frame)
    }

    pub(super) fn send(&mut self, message: Message, now: Duration) {
        if self.is_up {
            tracing::trace!(?message, "sent");
            self.unanswered_since.get_or_insert(now);
            Codec::put_frame(&Frame { source: HOST, message }, &mut self.outgoing);
        }
    }

    /// Comes before the sessions' turn, so that what they send is the first thing after the flush.
    pub(super) fn flush_if_deaf(&mut self, now: Duration) {
        let patience = if self.is_last_word_a_fault {
            DEAF_AFTER_A_FAULT
        } else {
            DEAF_AFTER
        };
        if self.unanswered_since.is_some_and(|since| now > since + patience) {
            tracing::debug!("flushing a link that answers nothing");
            self.incoming.clear();
            self.outgoing.clear();
            self.wants_flush = true;
            self.unanswered_since = None;
            self.is_last_word_a_fault = false;
            self.flushes += 1;
        }
    }

    pub(super) fn call_the_roll(&mut self, now: Duration) {
        for call in self.calls.due(&self.nodes, now) {
            self.send(call, now);
        }
    }
}
