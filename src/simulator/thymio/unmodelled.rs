//! Finds the events and variables that a program uses and that the simulator does not model.

use crate::aseba::bytecode::{self as op, handler, local_event};
use crate::aseba::description::Description;

const EVENTS: [&str; 3] = ["tap", "mic", "rc5"];
/// The name prefixes of the firmware's variables that the simulator does not model.
const VARIABLES: [&str; 10] = [
    "mic.intensity",
    "mic._mean",
    "rc5.",
    "motor.left.pwm",
    "motor.right.pwm",
    "buttons._",
    "prox.comm.rx._",
    "acc._tap",
    "_imot",
    "_integrator",
];

/// Scans a program's bytecode, and returns a warning for each unmodelled event that it handles and each unmodelled
/// variable that it reads. Those events never fire, and those variables never change.
pub fn find(program: &[u16], node: &Description) -> Vec<String> {
    let events = node.events.iter().enumerate().filter(|(position, name)| {
        EVENTS.contains(&name.as_str()) && handler(program, local_event(*position)).is_some()
    });
    let next = |at: &usize| program.get(*at).map(|word| at + op::instruction_length(*word));
    let read: Vec<usize> = std::iter::successors(program.first().map(|table| usize::from(*table)), next)
        .filter_map(|at| {
            program
                .get(at)
                .filter(|word| [op::LOAD, op::LOAD_INDEXED].contains(&(*word & op::OPCODE)))
        })
        .map(|word| usize::from(word & op::OPERAND))
        .collect();
    let variables = node.places().filter(|(name, place)| {
        VARIABLES.iter().any(|prefix| name.starts_with(prefix)) && read.iter().any(|at| place.range().contains(at))
    });
    events
        .map(|(_, name)| format!("the simulator does not model the event `{name}`: it never comes"))
        .chain(variables.map(|(name, _)| format!("the simulator does not model `{name}`: it stays 0")))
        .collect()
}
