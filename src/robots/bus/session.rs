//! The conversation with one robot, which is a link and a node id.
//!
//! It asks one question at a time. Halting comes first, then vetting or loading, and only then the watched variables.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use super::discovery::Discovery;
use super::foreign_program::{ProgramOwner, Recogniser, Vetting};
use super::halt::{self, Halt, Write};
use super::loader::{Fence, Loader, Next};
use super::repeat::Repeat;
use super::retry_timing::RetryTiming;
use super::{Link, NodeError};
use crate::aseba::description::Description;
use crate::aseba::message::{Fault, Frame, Message, Report, Request, WORDS_PER_REPLY};

const POLL: Duration = Duration::from_millis(100);
const STATE_POLL: Duration = Duration::from_secs(1);
const MOTOR_POLL: Duration = Duration::from_millis(500);
const MAX_EVENTS: usize = 1024;
/// The lights are read once for so many reads of the watched variables, so a slow link still serves those first.
const READS_PER_LIGHTS: u32 = 2;

/// The address and the length of a read that is made once, and its answer when that has come.
type SingleRead = ((u16, u16), Option<Vec<i16>>);

#[derive(Clone, Debug, Default)]
pub struct Session {
    pub link: usize,
    /// User events from the robot, for whoever wants them. The oldest make way.
    pub events: VecDeque<(u16, Vec<i16>)>,
    /// The last fault reported since the program was loaded, with its address in the bytecode.
    pub fault: Option<(u16, Fault)>,
    /// Whether the VM was halted when it last said.
    pub is_halted: bool,
    /// Whether a handler was running when it last said.
    pub is_in_handler: bool,
    /// Where in the bytecode it was when it last said that a handler was running.
    pub last_pc: Option<u16>,
    /// Reads of the watched variables, asked and answered.
    pub reads: (u32, u32),
    /// The node that was asked for, if not the link's only one.
    pub wanted: Option<u16>,
    /// Whether to read [`Self::lights`] along with the watched variables.
    pub reads_lights: bool,
    /// Replaces the usual time between two reads of the watched variables.
    pub poll_interval: Option<Duration>,
    single_read: Option<SingleRead>,
    lights: Option<Vec<i16>>,
    /// How many reads had been answered when the lights were last asked for.
    lights_asked_at: u32,
    discovery: Discovery,
    description: Option<Description>,
    vetting: Option<Vetting>,
    /// Whether the program found at this connection has been vetted, halted or replaced.
    is_program_known: bool,
    has_stopped_foreign_program: bool,
    /// Whether vetting has found the program to be one of ours.
    is_program_ours: bool,
    /// Set if the motors are watched. A program that drives them is vetted with this recogniser.
    motor_guard: Option<Recogniser>,
    motor_poll: Repeat,
    halt: Option<Halt>,
    loader: Option<Loader>,
    fence: Fence,
    timing: RetryTiming,
    watched: Range<usize>,
    /// One reply's worth of the watched variables at a time, as each has arrived.
    seen: Vec<Option<Vec<i16>>>,
    /// Which of those to read next.
    next_part: usize,
    poll: Repeat,
    state_poll: Repeat,
    /// What has been asked for, and needs no answer.
    requests: Vec<Request>,
    /// How often the link had come up, and had been flushed, at the last step.
    openings: u32,
    flushes: u32,
    last_heard: Duration,
}

impl Session {
    pub(super) fn new(link: usize, wanted: Option<u16>) -> Self {
        Self {
            link,
            wanted,
            ..Self::default()
        }
    }

    pub fn id(&self) -> Option<u16> {
        self.discovery.id
    }

    /// `None` until it has been read, and again whenever the link has been down: another robot may be there now.
    pub fn description(&self) -> Option<&Description> {
        self.description.as_ref()
    }

    /// Changes whenever the robot has to be met anew.
    pub fn connection_count(&self) -> u32 {
        self.openings
    }

    pub fn silence(&self, now: Duration) -> Duration {
        now.saturating_sub(self.last_heard)
    }

    /// Why there is still no description, once it is time to give up.
    pub fn failure(&self, link: &Link, now: Duration) -> Option<NodeError> {
        if self.description.is_some() {
            None
        } else {
            self.discovery.failure(self.wanted, link, now)
        }
    }

    /// Sends `request` once. While the robot is behind it is held back, and the same again takes its place.
    pub fn ask(&mut self, request: Request) {
        self.requests.retain(|held| !supersedes(&request, held));
        self.requests.push(request);
    }

    pub fn write(&mut self, address: usize, values: &[i16]) {
        self.ask(Request::SetVariables {
            start: address as u16,
            values: values.to_vec(),
        });
    }

    /// Works on a halted VM too, which leaves its motors running.
    pub fn zero_motors(&mut self) {
        for (address, values) in self.description().map(halt::still_motors).unwrap_or_default() {
            self.write(address, &values);
        }
    }

    /// Sends what has been asked for at once, however far behind the robot is.
    pub(super) fn hurry(&mut self) {
        self.timing.stop_waiting();
    }

    /// Halts the program and then sets these variables, ahead of anything else and until the robot confirms both.
    pub(super) fn halt(&mut self, writes: Vec<Write>) {
        self.begin_halt(Halt::new(writes));
    }

    fn begin_halt(&mut self, halt: Halt) {
        self.requests.clear();
        self.loader = None;
        self.vetting = None;
        self.is_program_known = true;
        self.halt = Some(halt);
        self.refresh();
        self.hurry();
    }

    pub(super) fn is_halting(&self) -> bool {
        self.halt.is_some()
    }

    /// Stops the robot's program unless `is_ours` knows it. It does so once for each connection to a Thymio.
    pub fn vet(&mut self, is_ours: Recogniser) {
        if let Some(node) = &self.description
            && node.is_thymio()
            && node.own_words() < node.variables_size.into()
            && !self.is_program_known
        {
            self.vetting = Some(Vetting::new(node, is_ours));
            self.is_program_known = true;
        }
    }

    /// From now on, stops the robot whenever a foreign program or a halted one leaves its motors running.
    pub(super) fn guard_motors(&mut self, is_ours: Recogniser) {
        self.motor_guard = Some(is_ours);
    }

    /// Stops whatever program the robot runs, unless that has been done already.
    pub fn stop_program(&mut self) {
        if let Some(node) = self
            .description
            .as_ref()
            .filter(|_| !self.has_stopped_foreign_program && self.halt.is_none())
        {
            self.begin_halt(Halt::for_good(node));
        }
    }

    fn motors_to_read(&self) -> Option<(u16, u16)> {
        let node = self.description.as_ref().filter(|_| self.motor_guard.is_some())?;
        Some((node.place("motor.left.target")?.address as u16, 2))
    }

    fn stop_driving_robot(&mut self) {
        if self.is_halted {
            self.zero_motors();
        } else if let Some(is_ours) = self.motor_guard.filter(|_| !self.is_program_ours) {
            // A robot on a radio can be switched off and on without a new connection, so it may be vetted again.
            self.is_program_known = false;
            self.vet(is_ours);
        }
    }

    /// Whether a program that may be foreign has yet to be recognised, or seen to stop.
    pub fn is_vetting(&self) -> bool {
        self.vetting.is_some() || self.halt.as_ref().is_some_and(|halt| halt.resets)
    }

    pub fn has_stopped_foreign_program(&self) -> bool {
        self.has_stopped_foreign_program
    }

    /// Replaces the program, once the old one is at rest and these variables are set.
    pub(super) fn load(&mut self, bytecode: Vec<u16>, then_run: bool, mut writes: Vec<Write>) {
        writes.splice(..0, self.description().map(halt::at_rest).unwrap_or_default());
        // A program that has halted by itself may have left the robot driving, with nothing to steer it.
        let may_be_adrift = self.is_halted && !self.has_stopped_foreign_program;
        self.begin_halt(if may_be_adrift {
            Halt::new(writes)
        } else {
            Halt::where_needed(writes)
        });
        self.loader = Some(Loader::new(bytecode, then_run));
        self.fault = None;
    }

    pub fn is_loading(&self) -> bool {
        self.loader.is_some()
    }

    /// Reads these variables ten times a second from now on, or as often as the link allows.
    pub fn watch(&mut self, addresses: Range<usize>) {
        self.watched = addresses;
        self.refresh();
    }

    pub fn poll_at_once(&mut self) {
        self.poll = Repeat::default();
    }

    /// Asks for these variables until they have come, and then returns them once.
    pub(super) fn read_once(&mut self, address: usize, count: usize) -> Option<Vec<i16>> {
        let wanted = (address as u16, count as u16);
        match self.single_read.take() {
            Some((asked, Some(values))) if asked == wanted => return Some(values),
            _ => self.single_read = Some((wanted, None)),
        }
        None
    }

    /// Forgets the watched variables until they have been read after everything asked so far.
    pub fn refresh(&mut self) {
        self.seen = vec![None; self.watched.len().div_ceil(WORDS_PER_REPLY)];
        self.next_part = 0;
        self.single_read = None;
        self.fence.raise();
        self.poll = Repeat::default();
        self.state_poll = Repeat::default();
    }

    /// The latest values of the watched variables. Those within one reply are of the same moment.
    pub fn watched(&self) -> Option<Vec<i16>> {
        let is_fresh = !self.fence.is_pending && self.description.is_some();
        let parts: Option<Vec<&[i16]>> = self.seen.iter().map(Option::as_deref).collect();
        parts.filter(|_| is_fresh).map(|parts| parts.concat())
    }

    /// The words of [`Description::lights`], as last read.
    pub fn lights(&self) -> Option<&[i16]> {
        self.lights.as_deref()
    }

    /// Whether the last of [`Self::reads`] may still be on its way.
    pub(super) fn awaits_read(&self) -> bool {
        matches!(self.timing.awaited(), Some(Request::GetVariables { .. }))
    }

    fn watched_parts(&self) -> impl Iterator<Item = (u16, u16)> + use<> {
        let end = self.watched.end;
        self.watched
            .clone()
            .step_by(WORDS_PER_REPLY)
            .map(move |start| (start as u16, (end - start).min(WORDS_PER_REPLY) as u16))
    }

    fn lights_to_read(&self) -> Option<(u16, u16)> {
        let place = self.description.as_ref().filter(|_| self.reads_lights)?.lights()?;
        Some((place.address as u16, place.size as u16))
    }

    pub(super) fn handle(&mut self, frame: &Frame, now: Duration) {
        if Some(frame.source) != self.id().or(self.wanted) {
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
            return self.handle_description(frame.source, report);
        }
        let is_answer = self.timing.hear(report, now);
        if let Some(vetting) = &mut self.vetting {
            let verdict = vetting.hear(report, now);
            self.follow_verdict(verdict);
        } else if self.fence.is_pending {
            self.handle_before_fence(report);
        } else if let Some(halt) = &mut self.halt {
            halt.hear(report);
            self.end_halt_if_done(now);
        } else if self.loader.as_ref().is_none_or(|loader| loader.is_running_by(report)) {
            self.loader = None;
            self.handle_report(report, is_answer, now);
        }
        if let (Report::Fault { pc, fault }, None) = (report, &self.loader) {
            self.fault = Some((*pc, fault.clone()));
        }
    }

    fn follow_verdict(&mut self, verdict: Option<ProgramOwner>) {
        match (verdict, &self.description) {
            (Some(ProgramOwner::Foreign), Some(node)) => self.begin_halt(Halt::for_good(node)),
            (Some(verdict), _) => {
                self.vetting = None;
                self.is_program_ours = verdict == ProgramOwner::Ours;
            }
            (None, _) => {}
        }
    }

    fn end_halt_if_done(&mut self, now: Duration) {
        let Some(halt) = self.halt.take_if(|halt| halt.is_done()) else {
            return;
        };
        self.is_halted = true;
        self.refresh();
        if halt.resets {
            self.has_stopped_foreign_program = true;
            // Until the firmware has sensed them again, even a button that is down reads zero.
            self.poll.postpone(now, POLL);
        }
    }

    fn handle_description(&mut self, source: u16, report: &Report) {
        self.description = self.discovery.hear(report);
        if self.description.is_some() {
            // Firmware 9 may be done with it before the search has taken a step.
            self.discovery.id = Some(source);
            if self.discovery.has_seen_loss() {
                self.timing.note_loss();
            }
            self.refresh();
        }
    }

    /// All that comes before the fence's answer is old news, apart from the answer to a chunk sent with it.
    fn handle_before_fence(&mut self, report: &Report) {
        if self.fence.is_answered_by(report) {
            self.fence.is_pending = false;
        } else if let Some(loader) = &mut self.loader {
            loader.hear(report);
        }
    }

    fn handle_report(&mut self, report: &Report, is_answer: bool, now: Duration) {
        match report {
            Report::ExecutionState { pc, in_handler, halted } => {
                self.last_pc = in_handler.then_some(*pc).or(self.last_pc);
                self.is_in_handler = *in_handler;
                self.is_halted = *halted;
                self.state_poll.postpone(now, STATE_POLL);
            }
            Report::Fault { .. } => self.is_halted = true,
            Report::HandlerKilled { pc } => {
                tracing::debug!(pc, "a handler was killed by the next event");
                self.last_pc = Some(*pc);
            }
            Report::Variables { start, values } => {
                if let Some(part) = self
                    .watched_parts()
                    .position(|part| part == (*start, values.len() as u16))
                {
                    self.seen[part] = Some(values.clone());
                    self.reads.1 = self.reads.1.wrapping_add(1);
                    if is_answer {
                        self.next_part = (part + 1) % self.seen.len();
                    }
                } else if self.lights_to_read() == Some((*start, values.len() as u16)) {
                    self.lights = Some(values.clone());
                } else if self.motors_to_read() == Some((*start, values.len() as u16)) && *values != [0, 0] {
                    self.stop_driving_robot();
                } else if let Some((asked, answer)) = &mut self.single_read
                    && *asked == (*start, values.len() as u16)
                {
                    *answer = Some(values.clone());
                }
            }
            _ => {}
        }
    }

    pub(super) fn transmit(&mut self, link: &mut Link, now: Duration) {
        self.follow_link(link);
        if self.description.is_none() {
            self.requests.clear();
            return self.discovery.transmit(self.wanted, link, now);
        }
        if self.timing.may_ask(now) {
            self.ask_next_question(now);
        } else if self.timing.is_behind(now) {
            return;
        }
        let to = self.id().expect("only a known node is described");
        for request in self.requests.drain(..) {
            link.send(Message::Request { to, request }, now);
        }
    }

    fn follow_link(&mut self, link: &Link) {
        let Link { openings, flushes, .. } = *link;
        if openings != self.openings {
            let Self {
                link: index,
                wanted,
                last_heard,
                fence,
                motor_guard,
                ..
            } = *self;
            *self = Self {
                openings,
                flushes,
                last_heard,
                fence,
                motor_guard,
                ..Self::new(index, wanted)
            };
        } else if flushes != self.flushes {
            self.flushes = flushes;
            self.hurry();
            if let Some(loader) = &mut self.loader {
                // Whatever deafened the link may have got into a chunk.
                loader.restart();
                self.refresh();
            }
        }
    }

    fn ask_next_question(&mut self, now: Duration) {
        if let Some(question) = self.next_question(now) {
            let is_timed = self.halt.is_none() && self.vetting.is_none() && self.loader.is_none();
            self.timing.note_question(question.clone(), is_timed, now);
            self.requests.push(question);
        }
    }

    /// Also queues whatever has to go just ahead of that question.
    fn next_question(&mut self, now: Duration) -> Option<Request> {
        if let Some(halt) = &self.halt {
            self.requests.splice(..0, halt.orders());
            return Some(if self.fence.is_pending {
                self.fence.request()
            } else {
                halt.question()
            });
        }
        if let Some(vetting) = &self.vetting {
            return vetting.question(now);
        }
        if self.fence.is_pending {
            return Some(self.fence.request());
        }
        match self.loader.as_mut().map(Loader::next) {
            Some(Next::Chunk(chunk)) => {
                self.requests.push(chunk);
                self.refresh();
                return Some(self.fence.request());
            }
            Some(Next::Run) => return Some(Request::Run),
            Some(Next::Done) | None => self.loader = None,
        }
        if self.state_poll.has_come(now) {
            return Some(Request::GetExecutionState);
        }
        if let Some(((start, count), None)) = self.single_read {
            return Some(Request::GetVariables { start, count });
        }
        if let Some((start, count)) = self.motors_to_read()
            && self.motor_poll.is_due(now, MOTOR_POLL)
        {
            return Some(Request::GetVariables { start, count });
        }
        if self.reads.1.wrapping_sub(self.lights_asked_at) >= READS_PER_LIGHTS
            && let Some((start, count)) = self.lights_to_read()
        {
            self.lights_asked_at = self.reads.1;
            return Some(Request::GetVariables { start, count });
        }
        let (start, count) = self.watched_parts().nth(self.next_part)?;
        if self.next_part == 0 && !self.poll.is_due(now, self.poll_interval.unwrap_or(POLL)) {
            return None;
        }
        self.reads.0 = self.reads.0.wrapping_add(1);
        Some(Request::GetVariables { start, count })
    }
}

/// Whether sending `later` makes it pointless to send `earlier` before it.
fn supersedes(later: &Request, earlier: &Request) -> bool {
    match (later, earlier) {
        (
            Request::SetVariables { start, values },
            Request::SetVariables {
                start: old_start,
                values: old,
            },
        ) => start == old_start && values.len() == old.len(),
        _ => later == earlier,
    }
}
