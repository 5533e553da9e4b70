//! One cable, dongle or socket: its bytes, and which nodes answer on it.

use std::collections::BTreeMap;
use std::time::Duration;

use bytes::BytesMut;

use super::Repeat;
use crate::aseba::codec::Codec;
use crate::aseba::message::{Frame, HOST, Message, PROTOCOL, Report};

const CALL_INTERVAL: Duration = Duration::from_millis(150);
/// Describing itself holds a robot's program still, so firmware 9 is called quickly only on a link that has just come up.
const OLD_CALL_INTERVALS: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];
const QUICK_OLD_CALLS: u32 = 20;
/// A link that answers nothing for this long may be stuck in half a frame.
const DEAF_AFTER: Duration = Duration::from_millis(1500);
/// A program that has just faulted may have done so on half a frame, and its motors are still running.
const DEAF_AFTER_A_FAULT: Duration = Duration::from_millis(250);
/// More than any classroom has; garbage must not grow the list.
const MAX_NODES: usize = 256;

#[derive(Clone, Debug, Default)]
pub struct Link {
    pub incoming: BytesMut,
    pub outgoing: BytesMut,
    /// The driver should empty the queues at both ends, as lowering DTR does, and clear this.
    pub wants_flush: bool,
    /// Each node that has answered, with its protocol version.
    pub nodes: BTreeMap<u16, u16>,
    /// Whether to call the roll at the next chance.
    pub wants_roll_call: bool,
    is_up: bool,
    /// How often the link has come up, and how often it has been flushed.
    pub(super) openings: u32,
    pub(super) flushes: u32,
    roll_call: Repeat,
    old_roll_call: Repeat,
    old_calls: u32,
    unanswered_since: Option<Duration>,
    is_last_word_a_fault: bool,
}

impl Link {
    pub fn is_up(&self) -> bool {
        self.is_up
    }

    pub fn set_up(&mut self, is_up: bool) {
        if is_up != self.is_up {
            *self =
                Self { is_up, openings: self.openings + u32::from(is_up), flushes: self.flushes, ..Self::default() };
        }
    }

    pub(super) fn next_frame(&mut self) -> Option<Frame> {
        let frame = Codec::next_frame(&mut self.incoming)?;
        tracing::trace!(?frame, "received");
        if let Message::Report(report) = &frame.message {
            (self.unanswered_since, self.is_last_word_a_fault) = (None, matches!(report, Report::Fault { .. }));
            match report {
                _ if self.nodes.len() == MAX_NODES => {}
                Report::Present { version } => drop(self.nodes.insert(frame.source, *version)),
                Report::Head(head) => drop(self.nodes.insert(frame.source, head.protocol)),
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

    pub(super) fn transmit(&mut self, now: Duration) {
        let patience = if self.is_last_word_a_fault { DEAF_AFTER_A_FAULT } else { DEAF_AFTER };
        if self.unanswered_since.is_some_and(|since| now > since + patience) {
            tracing::debug!("flushing a link that answers nothing");
            self.incoming.clear();
            self.outgoing.clear();
            (self.wants_flush, self.unanswered_since, self.is_last_word_a_fault) = (true, None, false);
            self.flushes += 1;
        }
        if std::mem::take(&mut self.wants_roll_call) && self.roll_call.is_due(now, CALL_INTERVAL) {
            self.send(Message::ListNodes { version: PROTOCOL }, now);
            // Firmware 9 knows no roll call but answers this, with its whole description. Later ones ignore it.
            // So once one is known, the others on its dongle are called less often.
            let interval = OLD_CALL_INTERVALS[usize::from(self.old_calls >= QUICK_OLD_CALLS)];
            if self.nodes.values().all(|protocol| *protocol > 4) || self.old_roll_call.is_due(now, interval) {
                self.old_calls = self.old_calls.saturating_add(1);
                self.send(Message::GetDescription { version: PROTOCOL }, now);
            }
        }
    }
}
