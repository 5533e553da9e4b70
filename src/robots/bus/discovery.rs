//! Finds one node on a link and fetches its complete description.
//!
//! A robot's program is blocked for seconds while it sends its description by radio, and its motors keep running. So a
//! robot on a dongle is asked only for its firmware version, and a released firmware's description is taken from
//! Morpion's own copy. Every other node is asked for its description.
//!
//! Discovery gives up after a number of attempts and not after a fixed time, because each attempt takes
//! longer on a slow link.

use std::time::Duration;

use super::Link;
use super::description_builder::DescriptionBuilder;
use super::repeat::Repeat;
use super::roll_call::{BroadcastCount, OLD_PROTOCOL};
use crate::aseba::description::Description;
use crate::aseba::firmware::Firmware;
use crate::aseba::message::{Message, PROTOCOL, Report, Request};

/// How long to wait for further nodes to answer before assuming that the first node on a link is the only one.
const ROLL_CALL: Duration = Duration::from_millis(600);
/// The number of discovery broadcasts after which a node is reported missing. They take about six seconds. On a radio
/// that loses half its frames, all of them fail once in 400,000 times.
const NO_ANSWER: BroadcastCount = BroadcastCount {
    calls: 45,
    old_calls: 20,
};
/// The number of consecutive requests that bring no new part of the description, after which discovery restarts. If
/// that happens again after the restart, discovery fails.
const MAX_REQUESTS_WITHOUT_PROGRESS: u32 = 36;
/// If the node has not been found after this long, and the failure has been reported, discovery restarts.
const START_OVER: Duration = Duration::from_secs(9);
/// The protocol version of firmware 13 and later, which can send any single frame of their description on request.
const FRAGMENT_PROTOCOL: u16 = 9;
/// The most description frames requested in one batch. Two sessions' batches fit in a robot's receive queue together.
const FRAGMENTS_AT_ONCE: usize = 24;
const FRAGMENT_RETRY: Duration = Duration::from_millis(250);
/// The wait for the first reply to a request for the firmware version. A robot whose program is in a busy loop takes
/// most of a second to read each frame, and it also reads the request that is meant for the other robot.
const FIRST_VERSION_WAIT: Duration = Duration::from_millis(1400);
const VERSION_RETRY: Duration = Duration::from_millis(100);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NodeError {
    NoAnswer,
    NoSuchNode { wanted: u16, found: Vec<u16> },
    SeveralNodes(Vec<u16>),
    NoDescription,
}

#[derive(Clone, Debug, Default)]
pub struct Discovery {
    /// The node's id, or `None` until the node has answered.
    pub id: Option<u16>,
    builder: DescriptionBuilder,
    /// The time at which discovery began, and the link's count of discovery broadcasts at that time.
    began: Option<(Duration, BroadcastCount)>,
    first_answer: Option<Duration>,
    /// The largest number of description parts that the builder has held.
    most_parts: usize,
    /// The number of requests sent since `most_parts` last grew.
    requests_without_progress: u32,
    fragment_retry: Repeat,
    has_started_over: bool,
    /// The number of requests sent for the firmware version.
    version_requests: u32,
    version_retry: Repeat,
    /// Whether the node has reported a firmware version whose description Morpion does not have.
    has_unknown_firmware: bool,
}

impl Discovery {
    /// Handles a report from the node, and returns the description if this report completes it.
    pub fn hear(&mut self, report: &Report) -> Option<Description> {
        match Firmware::from_version_reply(report).filter(|_| self.version_requests > 0) {
            Some(Ok(firmware)) => return Some(firmware.description()),
            Some(Err(_)) => self.has_unknown_firmware = true,
            None => {}
        }
        if !self.builder.add(report) {
            return None;
        }
        if self.builder.parts() > self.most_parts {
            self.most_parts = self.builder.parts();
            self.requests_without_progress = 0;
        }
        self.builder.finish()
    }

    pub fn has_seen_loss(&self) -> bool {
        self.version_requests > 1 || !self.builder.is_from_one_burst()
    }

    fn asks_for_version(&self, link: &Link) -> bool {
        link.is_dongle == Some(true) && !self.has_unknown_firmware
    }

    /// The reason why discovery has failed, or `None` while it is too early to give up.
    pub fn failure(&self, wanted: Option<u16>, link: &Link, now: Duration) -> Option<NodeError> {
        let (began, before) = self.began?;
        let found: Vec<u16> = link.nodes.keys().copied().collect();
        if let Some(id) = self.id.or(wanted).filter(|_| self.asks_for_version(link)) {
            return match found {
                _ if self.version_requests < NO_ANSWER.calls => None,
                found if !found.is_empty() && !found.contains(&id) => Some(NodeError::NoSuchNode { wanted: id, found }),
                _ => Some(NodeError::NoAnswer),
            };
        }
        if self.id.is_some() {
            let has_failed = self.has_started_over && self.requests_without_progress >= MAX_REQUESTS_WITHOUT_PROGRESS;
            return has_failed.then_some(NodeError::NoDescription);
        }
        let BroadcastCount { calls, old_calls } = link.calls.tally;
        let has_called_enough =
            calls >= before.calls + NO_ANSWER.calls && old_calls >= before.old_calls + NO_ANSWER.old_calls;
        match wanted {
            None if found.len() > 1 && now > began + 2 * ROLL_CALL => Some(NodeError::SeveralNodes(found)),
            _ if !has_called_enough => None,
            Some(wanted) if !found.is_empty() => Some(NodeError::NoSuchNode { wanted, found }),
            _ => Some(NodeError::NoAnswer),
        }
    }

    pub fn transmit(&mut self, wanted: Option<u16>, link: &mut Link, now: Duration) {
        let (began, _) = *self.began.get_or_insert((now, link.calls.tally));
        if let Some(id) = wanted.filter(|_| self.asks_for_version(link)) {
            return self.ask_for_version(id, link, now);
        }
        // Both restart conditions become true later than `failure` does, so a job can see the failure first.
        let is_stuck = match self.id {
            Some(_) if self.asks_for_version(link) => self.version_requests > NO_ANSWER.calls,
            Some(_) => self.requests_without_progress > MAX_REQUESTS_WITHOUT_PROGRESS,
            None => now > began + START_OVER && self.failure(wanted, link, now).is_some(),
        };
        if is_stuck {
            // Forget the known nodes: a truncated frame and the bytes after it can look like a node
            // that does not exist.
            link.nodes.clear();
            *self = Self {
                has_started_over: true,
                ..Self::default()
            };
        }
        if self.id.is_none() {
            self.find(wanted, link, now);
        }
        match self.id {
            Some(id) if self.asks_for_version(link) => self.ask_for_version(id, link, now),
            Some(id) => self.ask_for_description(id, link, now),
            None => {}
        }
    }

    fn find(&mut self, wanted: Option<u16>, link: &mut Link, now: Duration) {
        if let Some(wanted) = wanted {
            self.id = link.nodes.contains_key(&wanted).then_some(wanted);
            link.calls.misses_a_node |= self.id.is_none();
            return;
        }
        let has_settled = !link.nodes.is_empty() && now >= *self.first_answer.get_or_insert(now) + ROLL_CALL;
        if has_settled && link.nodes.len() == 1 {
            self.id = link.nodes.keys().next().copied();
        } else {
            link.calls.wants_roll_call = true;
        }
    }

    fn ask_for_version(&mut self, id: u16, link: &mut Link, now: Duration) {
        let wait = if self.version_requests == 0 {
            FIRST_VERSION_WAIT
        } else {
            VERSION_RETRY
        };
        if !self.version_retry.is_due(now, wait) {
            return;
        }
        self.version_requests += 1;
        link.send(
            Message::Request {
                to: id,
                request: Firmware::VERSION_REQUEST,
            },
            now,
        );
        // If the node is missing, the error lists the nodes that are present.
        if self.version_requests > 1 && !link.nodes.contains_key(&id) {
            link.send(Message::ListNodes { version: PROTOCOL }, now);
        }
    }

    fn ask_for_description(&mut self, id: u16, link: &mut Link, now: Duration) {
        let protocol = link.nodes.get(&id).copied().unwrap_or(OLD_PROTOCOL);
        if protocol >= FRAGMENT_PROTOCOL
            && link.calls.is_quiet(now)
            && let Some(missing) = self.builder.missing_fragments()
        {
            if self.fragment_retry.is_due(now, FRAGMENT_RETRY) {
                self.requests_without_progress += 1;
                self.builder.expect_fragments(true);
                for fragment in missing.into_iter().take(FRAGMENTS_AT_ONCE) {
                    let request = Request::GetDescriptionFragment {
                        version: PROTOCOL,
                        fragment,
                    };
                    link.send(Message::Request { to: id, request }, now);
                }
            }
        } else if link.calls.is_quiet(now) && link.calls.take_turn(id, now) {
            self.requests_without_progress += 1;
            self.builder.expect_fragments(false);
            if protocol <= OLD_PROTOCOL {
                let call = link.calls.old_call(now);
                link.send(call, now);
            }
            // Firmware 9 ignores this request. It is sent anyway, because a newer node looks like firmware 9 if the
            // head frame of its description was lost.
            link.send(
                Message::Request {
                    to: id,
                    request: Request::GetNodeDescription { version: PROTOCOL },
                },
                now,
            );
        }
    }
}
