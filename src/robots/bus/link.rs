//! One cable, dongle or socket: its incoming and outgoing byte buffers, and the nodes that answer on it.

use std::collections::BTreeMap;
use std::time::Duration;

use bytes::BytesMut;

use super::roll_call::{OLD_PROTOCOL, RollCall};
use crate::aseba::codec::Codec;
use crate::aseba::firmware::Firmware;
use crate::aseba::message::{Frame, HOST, Message, Report};

/// A link is flushed when nothing has been answered for this long, since a robot may be waiting for the rest of a
/// truncated frame.
const FLUSH_TIMEOUT: Duration = Duration::from_millis(1500);
/// The shorter timeout for flushing a link whose last report was a program fault. A truncated frame may have caused the
/// fault, and the robot's motors are still running.
const FLUSH_TIMEOUT_AFTER_FAULT: Duration = Duration::from_millis(250);
/// The most nodes recorded for one link. It exceeds any classroom's needs, and keeps garbage from growing the
/// list without bound.
const MAX_NODES: usize = 256;
/// The node id that every Thymio without a radio module has.
const WIRED_ID: u16 = 1;

#[derive(Clone, Debug, Default)]
pub struct Link {
    pub incoming: BytesMut,
    pub outgoing: BytesMut,
    /// Set when the link needs a flush. The transport should then empty the queues at both ends, for example by
    /// lowering DTR, and clear this flag.
    pub wants_flush: bool,
    /// The protocol version of each node that has answered, by node id.
    pub nodes: BTreeMap<u16, u16>,
    /// Whether the port's USB id is that of a wireless dongle. `None` if the link has no known USB id.
    pub is_dongle: Option<bool>,
    is_up: bool,
    /// The number of times that the link has come up.
    pub(super) openings: u32,
    /// The number of times that the link has been flushed.
    pub(super) flushes: u32,
    pub(super) calls: RollCall,
    /// Several robots answered on this link before it went down, so the link is a radio.
    pub(super) was_shared: bool,
    unanswered_since: Option<Duration>,
    is_last_report_a_fault: bool,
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

    /// Whether the link is known to be a direct cable to one robot, so that no other robot can be on it.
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
            self.is_last_report_a_fault = matches!(report, Report::Fault { .. });
            self.calls.hear(report, now);
            match report {
                _ if self.nodes.len() == MAX_NODES => {}
                Report::Present { version } => drop(self.nodes.insert(frame.source, *version)),
                Report::Head(head) => drop(self.nodes.insert(frame.source, head.protocol)),
                // Assume firmware 9 for now. It states its protocol only in the description's head frame, which
                // may have been lost.
                part if part.is_description() => drop(self.nodes.entry(frame.source).or_insert(OLD_PROTOCOL)),
                reply => {
                    if let Some(Ok(firmware)) = Firmware::from_version_reply(reply) {
                        self.nodes.entry(frame.source).or_insert(firmware.protocol());
                    }
                }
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

    /// Restarts the timeout after which a link that answers nothing is flushed.
    pub(super) fn put_off_flush(&mut self) {
        self.unanswered_since = None;
    }

    /// Flushes the link if requests have gone unanswered for too long. Call this before the sessions transmit, so that
    /// their frames are the first bytes after the flush.
    pub(super) fn flush_if_unresponsive(&mut self, now: Duration) {
        let timeout = if self.is_last_report_a_fault {
            FLUSH_TIMEOUT_AFTER_FAULT
        } else {
            FLUSH_TIMEOUT
        };
        if self.unanswered_since.is_some_and(|since| now > since + timeout) {
            tracing::debug!("flushing a link that answers nothing");
            self.incoming.clear();
            self.outgoing.clear();
            self.wants_flush = true;
            self.unanswered_since = None;
            self.is_last_report_a_fault = false;
            self.flushes += 1;
        }
    }

    pub(super) fn call_the_roll(&mut self, now: Duration) {
        for call in self.calls.due(&self.nodes, now) {
            self.send(call, now);
        }
    }
}
