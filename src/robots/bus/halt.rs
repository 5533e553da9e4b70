//! Halting a program and setting variables behind it, until the robot shows that both have happened.

use crate::aseba::description::Description;
use crate::aseba::message::{Report, Request, WORDS_PER_REPLY};

/// An address, and the values from there on.
pub type Write = (usize, Vec<i16>);

/// `prox.comm.tx` sends nothing while it is negative.
const SILENCE: i16 = -1;

/// What stops the motors. Halting a program does not.
pub fn still_motors(node: &Description) -> Vec<Write> {
    node.place("motor.left.target")
        .map(|targets| (targets.address, vec![0, 0]))
        .into_iter()
        .collect()
}

/// What ends all that outlives a program: its motors, its infrared and its timers. Before firmware 10 they
/// even carry on into the next program.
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
    /// Whether the VM is also reset, which from firmware 10 puts the lights out.
    pub resets: bool,
    /// Those that have yet to be read back.
    writes: Vec<Write>,
    /// The addresses of those that are not sent until a read has shown the need.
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

    /// Reads before it writes. A frame that is cut short is filled up with the next one's bytes, so even
    /// a write of zeros can start the motors of a robot that stood still.
    pub fn where_needed(writes: Vec<Write>) -> Self {
        Self {
            held: writes.iter().map(|(address, _)| *address).collect(),
            ..Self::new(writes)
        }
    }

    /// For a program that is not going to be replaced or run again.
    pub fn for_good(node: &Description) -> Self {
        Self {
            resets: true,
            ..Self::where_needed(at_rest(node))
        }
    }

    pub fn is_done(&self) -> bool {
        self.has_halted && self.writes.is_empty()
    }

    /// What to send ahead of each question, since any of it may have been lost.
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

    /// Takes a report that is known to be newer than the halt itself.
    pub fn hear(&mut self, report: &Report) {
        match report {
            Report::ExecutionState { halted: true, .. } => self.has_halted = true,
            // A program that still ran could change them again.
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
