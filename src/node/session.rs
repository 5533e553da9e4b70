//! The conversation with one robot, which is a link and a node id.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use super::assembly::Assembly;
use super::loader::{Fence, Loader, Progress};
use super::{Link, Repeat};
use crate::aseba::description::Description;
use crate::aseba::message::{Fault, Frame, Message, PROTOCOL, Report, Request, WORDS_PER_REPLY};

const RETRY: Duration = Duration::from_millis(150);
const POLL: Duration = Duration::from_millis(100);
const STATE_POLL: Duration = Duration::from_secs(1);
/// A burst of description has ended when nothing has come for this long.
const BURST_GAP: Duration = Duration::from_millis(250);
/// How long to listen for more nodes before taking a link's first node for its only one.
const ROLL_CALL: Duration = Duration::from_millis(600);
const NO_ANSWER: Duration = Duration::from_secs(5);
/// For a node that answers, but from which no whole description ever comes. On a bad radio one try in some
/// hundreds needs longer, so only a second try is given up.
const NO_DESCRIPTION: Duration = Duration::from_secs(8);
const START_OVER: Duration = Duration::from_secs(9);
const MAX_EVENTS: usize = 1024;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NodeError {
    #[error("nothing answers there in Aseba")]
    NoAnswer,
    #[error("node {wanted} does not answer there, only {}", list(.found))]
    NoSuchNode { wanted: u16, found: Vec<u16> },
    #[error("several nodes answer there: {}", list(.0))]
    SeveralNodes(Vec<u16>),
    #[error("the node answers, but never describes itself completely")]
    NoDescription,
}

fn list(ids: &[u16]) -> String {
    ids.iter().map(|id| format!("#{id}")).collect::<Vec<_>>().join(", ")
}

#[derive(Clone, Debug, Default)]
pub struct Session {
    pub link: usize,
    /// User events from the robot, for whoever wants them. The oldest make way.
    pub events: VecDeque<(u16, Vec<i16>)>,
    /// The last fault reported since the program was loaded, with its address in the bytecode.
    pub fault: Option<(u16, Fault)>,
    /// Whether the VM was halted when it last said.
    pub is_halted: bool,
    /// Reads of the watched variables, asked and answered.
    pub reads: (u32, u32),
    /// The node that was asked for, if not the link's only one.
    pub wanted: Option<u16>,
    id: Option<u16>,
    description: Option<Description>,
    assembly: Assembly,
    loader: Option<Loader>,
    fence: Fence,
    watched: Range<usize>,
    /// One reply's worth of the watched variables at a time, as each has arrived.
    seen: Vec<Option<Vec<i16>>>,
    requests: Vec<Request>,
    retry: Repeat,
    state_poll: Repeat,
    link_history: (u32, u32),
    searching_since: Option<Duration>,
    has_started_over: bool,
    first_answer: Option<Duration>,
    last_heard: Duration,
}

impl Session {
    pub(super) fn new(link: usize, wanted: Option<u16>) -> Self {
        Self { link, wanted, ..Self::default() }
    }

    pub fn id(&self) -> Option<u16> {
        self.id
    }

    /// `None` until it has been read, and again whenever the link has been down: another robot may be there now.
    pub fn description(&self) -> Option<&Description> {
        self.description.as_ref()
    }

    /// Changes whenever the robot has to be met anew.
    pub fn meetings(&self) -> u32 {
        self.link_history.0
    }

    pub fn silence(&self, now: Duration) -> Duration {
        now.saturating_sub(self.last_heard)
    }

    /// Why there is still no description, once it is time to give up.
    pub fn failure(&self, link: &Link, now: Duration) -> Option<NodeError> {
        let waited = now.saturating_sub(self.searching_since?);
        let found: Vec<u16> = link.nodes.keys().copied().collect();
        match (self.id, self.wanted) {
            (Some(_), _) => (self.has_started_over && waited > NO_DESCRIPTION).then_some(NodeError::NoDescription),
            (None, None) if found.len() > 1 && waited > 2 * ROLL_CALL => Some(NodeError::SeveralNodes(found)),
            _ if waited < NO_ANSWER => None,
            (None, Some(wanted)) if !found.is_empty() => Some(NodeError::NoSuchNode { wanted, found }),
            (None, _) => Some(NodeError::NoAnswer),
        }
    }

    /// Sends `request` once.
    pub fn ask(&mut self, request: Request) {
        self.requests.push(request);
    }

    pub fn write(&mut self, address: usize, values: &[i16]) {
        self.ask(Request::SetVariables { start: address as u16, values: values.to_vec() });
    }

    /// Works on a halted VM too, which leaves its motors running.
    pub fn zero_motors(&mut self) {
        if let Some(targets) = self.description().and_then(|node| node.place("motor.left.target")) {
            self.write(targets.address, &[0, 0]);
        }
    }

    pub fn load(&mut self, bytecode: Vec<u16>, then_run: bool) {
        (self.loader, self.fault) = (Some(Loader::new(bytecode, then_run)), None);
        self.refresh();
    }

    pub fn is_loading(&self) -> bool {
        self.loader.is_some()
    }

    pub fn cancel_load(&mut self) {
        self.loader = None;
    }

    /// Reads these variables ten times a second from now on.
    pub fn watch(&mut self, addresses: Range<usize>) {
        self.watched = addresses;
        self.refresh();
    }

    /// Forgets the watched variables until they have been read after everything asked so far.
    pub fn refresh(&mut self) {
        self.seen = vec![None; self.watched.len().div_ceil(WORDS_PER_REPLY)];
        self.fence.raise();
        (self.retry, self.state_poll) = Default::default();
    }

    /// The latest values of the watched variables. Those within one reply are of the same moment.
    pub fn watched(&self) -> Option<Vec<i16>> {
        let is_fresh = !self.fence.is_pending && self.description.is_some();
        let parts: Option<Vec<&[i16]>> = self.seen.iter().map(Option::as_deref).collect();
        parts.filter(|_| is_fresh).map(|parts| parts.concat())
    }

    pub fn questions_per_read(&self) -> u32 {
        self.seen.len() as u32
    }

    fn watched_parts(&self) -> impl Iterator<Item = (u16, u16)> + use<> {
        let end = self.watched.end;
        self.watched
            .clone()
            .step_by(WORDS_PER_REPLY)
            .map(move |start| (start as u16, (end - start).min(WORDS_PER_REPLY) as u16))
    }

    pub(super) fn handle(&mut self, frame: &Frame, now: Duration) {
        if Some(frame.source) != self.id {
            return;
        }
        let report = match &frame.message {
            Message::Report(report) => report,
            Message::Event { id, args } => {
                self.events.drain(..self.events.len().saturating_sub(MAX_EVENTS - 1));
                return self.events.push_back((*id, args.clone()));
            }
            _ => return,
        };
        self.last_heard = now;
        if self.description.is_none() {
            if self.assembly.add(report) {
                self.retry.postpone(now, BURST_GAP);
                self.description = self.assembly.finish();
            }
            if self.description.is_some() {
                self.searching_since = None;
                self.refresh();
            }
        } else if !self.fence.is_pending {
            self.handle_report(report);
        } else if self.fence.is_answered_by(report) {
            (self.fence.is_pending, self.retry) = (false, Repeat::default());
        } else if let (Report::Fault { pc, fault }, None) = (report, &self.loader) {
            self.fault = Some((*pc, fault.clone()));
        }
    }

    fn handle_report(&mut self, report: &Report) {
        if let Some(loader) = &mut self.loader {
            match loader.handle(report) {
                Progress::None => return,
                Progress::Chunk => return self.refresh(),
                Progress::Running => (self.loader, self.retry) = (None, Repeat::default()),
            }
        }
        match report {
            Report::ExecutionState { halted, .. } => self.is_halted = *halted,
            Report::Fault { pc, fault } => (self.fault, self.is_halted) = (Some((*pc, fault.clone())), true),
            Report::HandlerKilled { pc } => tracing::debug!(pc, "a handler was killed by the next event"),
            Report::Variables { start, values } => {
                if let Some(part) = self.watched_parts().position(|part| part == (*start, values.len() as u16)) {
                    self.seen[part] = Some(values.clone());
                    self.reads.1 = self.reads.1.wrapping_add(1);
                }
            }
            _ => {}
        }
    }

    pub(super) fn transmit(&mut self, link: &mut Link, now: Duration) {
        if link.openings != self.link_history.0 {
            let Self { link: index, wanted, last_heard, fence, .. } = *self;
            *self = Self { link_history: (link.openings, link.flushes), last_heard, fence, ..Self::new(index, wanted) };
        } else if std::mem::replace(&mut self.link_history.1, link.flushes) != link.flushes
            && let Some(loader) = &mut self.loader
        {
            // Whatever deafened the link may have got into a chunk.
            loader.restart();
            self.refresh();
        }
        if self.description.is_none() {
            return self.search(link, now);
        }
        self.poll(now);
        let to = self.id.expect("only a known node is described");
        self.requests.drain(..).for_each(|request| link.send(Message::Request { to, request }, now));
    }

    fn search(&mut self, link: &mut Link, now: Duration) {
        self.requests.clear();
        if now > *self.searching_since.get_or_insert(now) + START_OVER {
            // Half a frame and the bytes after it can look like a node that is not there.
            link.nodes.clear();
            self.has_started_over = true;
            (self.id, self.assembly, self.searching_since, self.first_answer) = Default::default();
        }
        let Some(id) = self.id else {
            link.wants_roll_call = true;
            if !link.nodes.is_empty() {
                let has_settled = now >= *self.first_answer.get_or_insert(now) + ROLL_CALL;
                let only = link.nodes.keys().next().copied().filter(|_| has_settled && link.nodes.len() == 1);
                self.id = self.wanted.or(only).filter(|id| link.nodes.contains_key(id));
            }
            return;
        };
        if self.retry.is_due(now, BURST_GAP) {
            let message = match link.nodes.get(&id) {
                Some(..=4) => Message::GetDescription { version: PROTOCOL },
                _ => Message::Request { to: id, request: Request::GetNodeDescription { version: PROTOCOL } },
            };
            link.send(message, now);
        }
    }

    fn poll(&mut self, now: Duration) {
        if self.fence.is_pending || self.loader.is_some() {
            if self.retry.is_due(now, RETRY) {
                match self.loader.as_ref().filter(|_| !self.fence.is_pending).map(Loader::request) {
                    None => self.ask(self.fence.request()),
                    Some(Some(request)) => self.ask(request),
                    Some(None) => self.loader = None,
                }
            }
            return;
        }
        if self.state_poll.is_due(now, STATE_POLL) {
            self.ask(Request::GetExecutionState);
        }
        if self.retry.is_due(now, POLL) {
            for (start, count) in self.watched_parts() {
                self.reads.0 = self.reads.0.wrapping_add(1);
                self.ask(Request::GetVariables { start, count });
            }
        }
    }
}
