//! What the virtual machine needs from the robot that it runs on.

use super::native_call::Call;
use crate::aseba::message::Fault;

/// The node that hosts the VM. It runs the native functions and sends the events that a program emits.
pub trait Hardware {
    /// Runs native function number `id`.
    fn call(&mut self, id: u16, call: &mut Call<'_>) -> Result<(), Fault>;
    fn emit(&mut self, id: u16, arguments: &[i16]) -> Result<(), Fault>;
}

/// The reason why [`super::Vm::run`] returned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pause {
    Finished,
    OutOfSteps,
    Breakpoint,
    Fault(Fault),
}
