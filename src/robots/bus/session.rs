//! The host's communication with one robot, which is identified by a link and a node id.
//!
//! A session has one request outstanding at a time. Halting has the highest priority, then vetting (checking for a
//! foreign program) or loading, and last the polling of the watched variables.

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
/// The lights are read once per this many reads of the watched variables, so that those keep priority on a slow link.
const READS_PER_LIGHTS: u32 = 2;

/// A one-off read of variables: its start address and length, and the values once the reply has arrived.
type SingleRead = ((u16, u16), Option<Vec<i16>>);

#[derive(Clone, Debug, Default)]
pub struct Session {
    pub link: usize,
    /// The user events that the robot has emitted, as id and arguments, for the caller to drain. When the queue is
    /// full, the oldest event is dropped.
    pub events: VecDeque<(u16, Vec<i16>)>,
    /// The last fault reported since the program was loaded, with its address in the bytecode.
    pub fault: Option<(u16, Fault)>,
    /// Whether the VM was halted, according to the robot's latest report.
    pub is_halted: bool,
    /// Whether an event handler was running, according to the robot's latest report.
    pub is_in_handler: bool,
    /// The program counter from the latest report in which an event handler was running.
    pub last_pc: Option<u16>,
    /// The number of read requests sent for the watched variables, and the number of replies received.
    pub reads: (u32, u32),
    /// The id of the node that this session is for. `None` means whichever node is alone on the link.
    pub wanted: Option<u16>,
    /// Whether to read [`Self::lights`] along with the watched variables.
    pub reads_lights: bool,
    /// If set, overrides the default interval between two reads of the watched variables.
    pub poll_interval: Option<Duration>,
    /// If set, the session polls nothing, and does not start a program that it has loaded. It still halts and loads.
    pub is_quiet: bool,
    single_read: Option<SingleRead>,
    lights: Option<Vec<i16>>,
    /// The count of replies in `reads` when the lights were last requested.
    lights_asked_at: u32,
    discovery: Discovery,
    description: Option<Description>,
    vetting: Option<Vetting>,
    /// Whether the program found on this connection has been dealt with: its vetting has begun, or it was
    /// halted or replaced.
    is_program_known: bool,
    has_stopped_foreign_program: bool,
    /// Whether vetting has recognised the robot's program as one of Morpion's.
    is_program_ours: bool,
    /// If set, the motor targets are polled, and a program that runs the motors is checked with this recogniser and
    /// stopped if it is foreign.
    motor_guard: Option<Recogniser>,
    motor_poll: Repeat,
    halt: Option<Halt>,
    loader: Option<Loader>,
    fence: Fence,
    timing: RetryTiming,
    watched: Range<usize>,
    /// The latest values of the watched variables, split into parts of one reply each. A part is `None`
    /// until it arrives.
    seen: Vec<Option<Vec<i16>>>,
    /// The index in `seen` of the part of the watched variables to read next.
    next_part: usize,
    poll: Repeat,
    state_poll: Repeat,
    /// The requests that are queued for the next transmission. This queue sends each once, and awaits no reply.
    requests: Vec<Request>,
    /// The link's count of openings at the last step. A change means that the link was reconnected.
    openings: u32,
    /// The link's count of flushes at the last step.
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

    /// The robot's description. It is `None` until it has been read, and again after the link reconnects, because a
    /// different robot may then be on the link.
    pub fn description(&self) -> Option<&Description> {
        self.description.as_ref()
    }

    /// The number of times that the session's link has come up. When it changes, the robot must be discovered again.
    pub fn connection_count(&self) -> u32 {
        self.openings
    }

    pub fn silence(&self, now: Duration) -> Duration {
        now.saturating_sub(self.last_heard)
    }

    /// The reason why the robot's description could not be fetched. `None` if it has arrived, or if it is too
    /// early to give up.
    pub fn failure(&self, link: &Link, now: Duration) -> Option<NodeError> {
        if self.description.is_some() {
            None
        } else {
            self.discovery.failure(self.wanted, link, now)
        }
    }

    /// Queues `request` to be sent once, with no retry. The queue is held back while a reply from the robot is overdue.
    /// A queued request is replaced by an equal one, or by a newer write to the same variables.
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

    /// Sets both motor targets to zero. This also works on a halted VM, whose motors would otherwise keep running.
    pub fn zero_motors(&mut self) {
        for (address, values) in self.description().map(halt::still_motors).unwrap_or_default() {
            self.write(address, &values);
        }
    }

    /// Makes the next transmission send the queued requests, even if a reply from the robot is overdue.
    pub(super) fn hurry(&mut self) {
        self.timing.stop_waiting();
    }

    /// Halts the program and then applies `writes`. This takes priority over all other requests, and is retried until
    /// the robot confirms both the halt and the writes.
    pub(super) fn halt(&mut self, writes: Vec<Write>) {
        self.begin_halt(Halt::new(writes));
    }

    fn begin_halt(&mut self, halt: Halt) {
        self.requests.clear();
        self.is_quiet = false;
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

    /// Starts to check the robot's program, and stops the program unless `is_ours` recognises it. The check runs once
    /// per connection, and only on a Thymio.
    pub fn vet(&mut self, is_ours: Recogniser) {
        if let Some(node) = &self.description
            && node.is_thymio()
            && node.builtin_variable_words() < node.variables_size.into()
            && !self.is_program_known
        {
            self.vetting = Some(Vetting::new(node, is_ours));
            self.is_program_known = true;
        }
    }

    /// Starts to poll the motor targets. From now on, the robot is stopped whenever its motors run under a foreign
    /// program or a halted one.
    pub(super) fn guard_motors(&mut self, is_ours: Recogniser) {
        self.motor_guard = Some(is_ours);
    }

    /// Halts and resets whatever program the robot runs, unless a halt is under way or a foreign program was
    /// already stopped.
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
            // Vet again: a robot on a radio can be restarted with another program while the connection stays up.
            self.is_program_known = false;
            self.vet(is_ours);
        }
    }

    /// Whether the check for a foreign program is still running, or a foreign program is still being stopped.
    pub fn is_vetting(&self) -> bool {
        self.vetting.is_some() || self.halt.as_ref().is_some_and(|halt| halt.resets)
    }

    pub fn has_stopped_foreign_program(&self) -> bool {
        self.has_stopped_foreign_program
    }

    /// Loads `bytecode`, and starts it if `then_run` is set. First the old program is halted, its motors, infrared and
    /// timers are turned off, and `writes` are applied.
    pub(super) fn load(&mut self, bytecode: Vec<u16>, then_run: bool, mut writes: Vec<Write>) {
        writes.splice(..0, self.description().map(halt::at_rest).unwrap_or_default());
        // A program that halted by itself may have left the motors running, so in that case write
        // without reading first.
        let may_be_driving = self.is_halted && !self.has_stopped_foreign_program;
        self.begin_halt(if may_be_driving {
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

    /// Whether the session is quiet, and its robot's program was last seen in a busy loop.
    pub(super) fn is_looping(&self) -> bool {
        self.is_quiet && self.is_in_handler
    }

    /// Whether the whole program is in the robot, and has yet to be started.
    pub fn is_ready_to_run(&self) -> bool {
        !self.fence.is_pending && self.loader.as_ref().is_some_and(Loader::has_sent_all)
    }

    /// Starts to poll the variables at `addresses` ten times a second, or as often as the link allows.
    pub fn watch(&mut self, addresses: Range<usize>) {
        self.watched = addresses;
        self.refresh();
    }

    /// Requests the watched variables once, with no retry.
    pub(super) fn ask_for_watched(&mut self) {
        for (start, count) in self.watched_parts() {
            self.ask(Request::GetVariables { start, count });
        }
    }

    pub fn poll_at_once(&mut self) {
        self.poll = Repeat::default();
    }

    /// Requests `count` words starting at `address`. Call it repeatedly: it returns `None` until the reply has arrived,
    /// and then returns the values once.
    pub(super) fn read_once(&mut self, address: usize, count: usize) -> Option<Vec<i16>> {
        let wanted = (address as u16, count as u16);
        match self.single_read.take() {
            Some((asked, Some(values))) if asked == wanted => return Some(values),
            _ => self.single_read = Some((wanted, None)),
        }
        None
    }

    /// Discards the cached values of the watched variables. They become available again after a read that follows all
    /// requests sent so far.
    pub fn refresh(&mut self) {
        self.seen = vec![None; self.watched.len().div_ceil(WORDS_PER_REPLY)];
        self.next_part = 0;
        self.single_read = None;
        self.fence.raise();
        self.poll = Repeat::default();
        self.state_poll = Repeat::default();
    }

    /// The latest values of the watched variables, or `None` until all have been read. Only values that arrive in the
    /// same reply are sure to be from the same moment.
    pub fn watched(&self) -> Option<Vec<i16>> {
        let is_fresh = !self.fence.is_pending && self.description.is_some();
        let parts: Option<Vec<&[i16]>> = self.seen.iter().map(Option::as_deref).collect();
        parts.filter(|_| is_fresh).map(|parts| parts.concat())
    }

    /// The last values read from the robot's LED variables, which [`Description::lights`] locates.
    pub fn lights(&self) -> Option<&[i16]> {
        self.lights.as_deref()
    }

    /// Whether a read of variables is outstanding, so that the last request counted in [`Self::reads`] may
    /// yet be answered.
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
        if self.vetting.is_some() {
            self.timing.watch_for_a_queue(report, now);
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
            // Delay the next poll. After a reset, even a pressed button reads zero until the firmware samples it again.
            self.poll.postpone(now, POLL);
        }
    }

    fn handle_description(&mut self, source: u16, report: &Report) {
        self.description = self.discovery.hear(report);
        if self.description.is_some() {
            // Firmware 9 may send its whole description before discovery has recorded the node's id.
            self.discovery.id = Some(source);
            if self.discovery.has_seen_loss() {
                self.timing.note_loss();
            }
            self.refresh();
        }
    }

    /// Handles a report that arrives while a fence is pending. Such a report is stale and is ignored, unless it is the
    /// fence's reply or acknowledges the bytecode chunk that was sent with the fence.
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
                // Restart the load: the garbage that blocked the link may also have corrupted a chunk.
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

    /// Chooses the next request that expects a reply. It also queues any commands that must be sent just before it.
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
        if self.is_quiet && self.loader.as_ref().is_none_or(Loader::has_sent_all) {
            return None;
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
