//! Finding one node on a link, and getting its whole description.
//!
//! It gives up after so many tries rather than after so long, since a slow link makes each try take longer.

use std::time::Duration;

use super::Link;
use super::description_builder::DescriptionBuilder;
use super::repeat::Repeat;
use super::roll_call::{AnswerCount, OLD_PROTOCOL};
use crate::aseba::description::Description;
use crate::aseba::message::{Message, PROTOCOL, Report, Request};

/// How long to listen for more nodes before taking a link's first node for its only one.
const ROLL_CALL: Duration = Duration::from_millis(600);
/// About six seconds' worth. A radio that loses half its frames misses them all once in 400,000 times.
const NO_ANSWER: AnswerCount = AnswerCount {
    calls: 45,
    old_calls: 20,
};
/// Requests in a row that bring no new part, after which it starts over. The second time, it fails.
const FRUITLESS_REQUESTS: u32 = 36;
/// For a node that has never been found, it starts over after this long.
const START_OVER: Duration = Duration::from_secs(9);
/// Firmware 13 and later speak this protocol, and send any one frame of their description.
const FRAGMENT_PROTOCOL: u16 = 9;
/// The requests of two sessions fit a robot's receive queue together.
const FRAGMENTS_AT_ONCE: usize = 24;
const FRAGMENT_RETRY: Duration = Duration::from_millis(250);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NodeError {
    NoAnswer,
    NoSuchNode { wanted: u16, found: Vec<u16> },
    SeveralNodes(Vec<u16>),
    NoDescription,
}

#[derive(Clone, Debug, Default)]
pub struct Discovery {
    /// The node, once it has answered.
    pub id: Option<u16>,
    builder: DescriptionBuilder,
    /// When it began, and how many calls the link had made by then.
    began: Option<(Duration, AnswerCount)>,
    first_answer: Option<Duration>,
    /// The most parts that the builder has held, and the requests since.
    most_parts: usize,
    fruitless_requests: u32,
    fragment_retry: Repeat,
    has_started_over: bool,
}

impl Discovery {
    /// Takes a report from the node, and returns the description if that completes it.
    pub fn hear(&mut self, report: &Report) -> Option<Description> {
        if !self.builder.add(report) {
            return None;
        }
        if self.builder.parts() > self.most_parts {
            self.most_parts = self.builder.parts();
            self.fruitless_requests = 0;
        }
        self.builder.finish()
    }

    pub fn has_seen_loss(&self) -> bool {
        !self.builder.is_from_one_burst()
    }

    /// Why there is still no description, once it is time to give up.
    pub fn failure(&self, wanted: Option<u16>, link: &Link, now: Duration) -> Option<NodeError> {
        let (began, before) = self.began?;
        if self.id.is_some() {
            let is_hopeless = self.has_started_over && self.fruitless_requests >= FRUITLESS_REQUESTS;
            return is_hopeless.then_some(NodeError::NoDescription);
        }
        let found: Vec<u16> = link.nodes.keys().copied().collect();
        let AnswerCount { calls, old_calls } = link.calls.tally;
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
        // Both come later than the failure, which a job must have had the chance to see.
        let is_stuck = match self.id {
            Some(_) => self.fruitless_requests > FRUITLESS_REQUESTS,
            None => now > began + START_OVER && self.failure(wanted, link, now).is_some(),
        };
        if is_stuck {
            // Half a frame and the bytes after it can look like a node that is not there.
            link.nodes.clear();
            *self = Self {
                has_started_over: true,
                ..Self::default()
            };
        }
        if self.id.is_none() {
            self.find(wanted, link, now);
        }
        if let Some(id) = self.id {
            self.ask_for_description(id, link, now);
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

    fn ask_for_description(&mut self, id: u16, link: &mut Link, now: Duration) {
        let protocol = link.nodes.get(&id).copied().unwrap_or(OLD_PROTOCOL);
        if protocol >= FRAGMENT_PROTOCOL
            && link.calls.is_quiet(now)
            && let Some(missing) = self.builder.missing_fragments()
        {
            if self.fragment_retry.is_due(now, FRAGMENT_RETRY) {
                self.fruitless_requests += 1;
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
            self.fruitless_requests += 1;
            self.builder.expect_fragments(false);
            if protocol <= OLD_PROTOCOL {
                let call = link.calls.old_call(now);
                link.send(call, now);
            }
            // Firmware 9 ignores this, but a node whose head was lost may only seem to be that old.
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
