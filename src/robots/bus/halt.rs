//! Halts a robot's program and then sets some variables, retrying until the robot confirms both.

use crate::aseba::description::Description;
use crate::aseba::message::{Report, Request, WORDS_PER_REPLY};

/// A write to a robot's variables: the start address, and the values to store from that address on.
pub type Write = (usize, Vec<i16>);

/// The value of `prox.comm.tx` that turns infrared transmission off. Any negative value does so.
const SILENCE: i16 = -1;

/// The writes that stop the motors by zeroing their targets. Halting the program alone leaves them running.
pub fn still_motors(node: &Description) -> Vec<Write> {
    node.place("motor.left.target")
        .map(|targets| (targets.address, vec![0, 0]))
        .into_iter()
        .collect()
}

/// The writes that turn off everything that outlives a halted program: the motors, the infrared transmitter and the
/// timers. Before firmware 10, these even stay on when the next program is loaded.
pub fn at_rest(node: &Description) -> Vec<Write> {
    let mut writes = still_motors(node);
    for (name, value) in [("prox.comm.tx", SILENCE), ("timer.period", 0)] {
        if let Some(place) = node.place(name) {
            writes.push((place.address, vec![value; place.size]));
        }
    }
    writes
}

#[derive(Clone, Debug)]
pub struct Halt {
    has_halted: bool,
    /// Whether the VM is reset as well as halted. From firmware 10 on, a reset also turns the lights off.
    pub resets: bool,
    /// The writes whose values have not yet been confirmed by reading them back.
    writes: Vec<Write>,
    /// The addresses of the writes that are held back until a read shows that the robot has a different value there.
    held: Vec<usize>,
}

impl Halt {
    pub fn new(writes: Vec<Write>) -> Self {
        Self {
            has_halted: false,
            resets: false,
            writes,
            held: Vec::new(),
        }
    }

    /// Creates a halt that reads each variable first, and writes it only if it differs. Needless writes are risky: the
    /// robot completes a truncated frame with the next frame's bytes, so even a write of zeros can start its motors.
    pub fn where_needed(writes: Vec<Write>) -> Self {
        Self {
            held: writes.iter().map(|(address, _)| *address).collect(),
            ..Self::new(writes)
        }
    }

    /// Creates a halt that also resets the VM, for a program that will be neither replaced nor run again.
    pub fn for_good(node: &Description) -> Self {
        Self {
            resets: true,
            ..Self::where_needed(at_rest(node))
        }
    }

    pub fn is_done(&self) -> bool {
        self.has_halted && self.writes.is_empty()
    }

    /// The stop, reset and write requests that are not yet confirmed. They are sent again before each status query,
    /// because any of them may have been lost.
    pub fn orders(&self) -> Vec<Request> {
        let mut orders = Vec::new();
        if !self.has_halted {
            orders.push(Request::Stop);
        }
        if self.resets {
            orders.push(Request::Reset);
        }
        for (address, values) in self.writes.iter().filter(|(address, _)| !self.held.contains(address)) {
            orders.push(Request::SetVariables {
                start: *address as u16,
                values: values.clone(),
            });
        }
        orders
    }

    pub fn question(&self) -> Request {
        let start = self.writes.iter().map(|(address, _)| *address).min();
        let end = self.writes.iter().map(|(address, values)| address + values.len()).max();
        match (self.has_halted, start, end) {
            (true, Some(start), Some(end)) => Request::GetVariables {
                start: start as u16,
                count: (end - start).min(WORDS_PER_REPLY) as u16,
            },
            _ => Request::GetExecutionState,
        }
    }

    /// Updates the halt's progress from a report. The caller must know that the robot sent the report
    /// after the halt began.
    pub fn hear(&mut self, report: &Report) {
        match report {
            Report::ExecutionState { halted: true, .. } => self.has_halted = true,
            // Values count only once the VM has halted, because a running program could change them again.
            Report::Variables { start, values: found } if self.has_halted => {
                let read = usize::from(*start)..usize::from(*start) + found.len();
                self.held.retain(|address| !read.contains(address));
                self.writes.retain(|(address, values)| {
                    let from_there = address
                        .checked_sub(usize::from(*start))
                        .and_then(|offset| found.get(offset..));
                    !from_there.is_some_and(|found| found.starts_with(values))
                });
            }
            _ => {}
        }
    }
}
