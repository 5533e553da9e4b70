//! How a simulated robot answers a host's Aseba messages, depending on its firmware version.

use super::devices::Power;
use super::{Thymio, unmodelled};
use crate::aseba::bytecode::INIT_EVENT;
use crate::aseba::message::{
    FLASHED, Fault, Frame, HEAD_FRAGMENT, HOST, Head, Message, Report, Request, WORDS_PER_REPLY,
};
use crate::aseba::vm::assertion_fault;

/// The addresses of `event.args` in the VM's memory. Addresses 0 and 1 hold `_id` and `event.source`.
const EVENT_ARGUMENTS: std::ops::Range<usize> = 2..34;
const EVERY_FRAGMENT: i16 = -2;

impl Thymio {
    /// Returns the frames with which the robot would answer `frame` now. A clone of the robot processes the frame, so
    /// the robot itself is not affected.
    pub fn would_answer(&self, frame: Frame) -> Vec<Frame> {
        let mut twin = self.clone();
        twin.obey(frame);
        twin.devices.outbox
    }

    /// Processes a host's request immediately, bypassing the simulated link and its delay.
    pub fn handle_request_now(&mut self, request: Request) {
        self.leave_menu();
        self.obey(Frame {
            source: HOST,
            message: Message::Request { to: self.id(), request },
        });
        self.busy_until.get_or_insert(0);
    }

    /// Loads and starts a program immediately, bypassing the simulated link.
    pub fn start(&mut self, bytecode: &[u16]) {
        self.handle_request_now(Request::SetBytecode {
            start: 0,
            words: bytecode.to_vec(),
        });
        self.handle_request_now(Request::Run);
    }

    pub(super) fn obey(&mut self, Frame { source, message }: Frame) {
        let protocol = self.firmware.protocol();
        match message {
            Message::Event { id, args } if !(self.vm.halted && self.vm.in_handler) => {
                self.vm.memory[1] = source as i16;
                for (slot, value) in self.vm.memory[EVENT_ARGUMENTS].iter_mut().zip(args) {
                    *slot = value;
                }
                self.begin(id);
            }
            Message::GetDescription { version } if protocol == 4 || version <= 4 => self.describe(EVERY_FRAGMENT),
            Message::ListNodes { .. } if protocol >= 5 => self.devices.report(Report::Present { version: protocol }),
            Message::Request { to, request } if to == self.id() => {
                if let Err(fault) = self.answer(request, protocol) {
                    self.fault(fault);
                }
            }
            _ => {}
        }
    }

    fn answer(&mut self, request: Request, protocol: u16) -> Result<(), Fault> {
        let span = |start: u16, count: usize| usize::from(start)..usize::from(start) + count;
        match request {
            Request::SetBytecode { start, words } => {
                self.vm
                    .bytecode_mut()
                    .get_mut(span(start, words.len()))
                    .ok_or_else(assertion_fault)?
                    .copy_from_slice(&words);
                self.loads = self.loads.saturating_add(1);
                self.loaded_words = span(start, words.len()).end;
                self.reset();
            }
            Request::Reset => self.reset(),
            Request::Run | Request::Pause | Request::Stop => {
                if request == Request::Run {
                    let program = &self.vm.bytecode()[..self.loaded_words];
                    for gap in unmodelled::find(program, &self.description) {
                        self.devices.warn(gap);
                    }
                }
                self.vm.halted = request != Request::Run;
                self.vm.in_handler &= request != Request::Stop;
                self.report_state();
            }
            Request::Step if self.vm.in_handler => {
                let (_, pause) = self.vm.step(1, &mut self.devices);
                self.report_pause(pause);
                self.report_state();
            }
            Request::GetExecutionState => self.report_state(),
            Request::SetBreakpoint { pc } => {
                let accepted = self.vm.set_breakpoint(pc);
                self.devices.report(Report::BreakpointSet { pc, accepted });
            }
            Request::ClearBreakpoint { pc } => self.vm.clear_breakpoint(pc),
            Request::ClearBreakpoints => self.vm.clear_breakpoints(),
            Request::GetVariables { start, count } => {
                let values = self
                    .vm
                    .memory
                    .get(span(start, count.into()))
                    .ok_or_else(assertion_fault)?;
                for (start, part) in (start..).step_by(WORDS_PER_REPLY).zip(values.chunks(WORDS_PER_REPLY)) {
                    self.devices.report(Report::Variables {
                        start,
                        values: part.to_vec(),
                    });
                }
            }
            Request::SetVariables { start, values } => {
                self.vm
                    .memory
                    .get_mut(span(start, values.len()))
                    .ok_or_else(assertion_fault)?
                    .copy_from_slice(&values);
            }
            Request::WriteBytecode => {
                let has_handlers = self.vm.bytecode()[0] > 1;
                self.stored_bytecode = if has_handlers {
                    self.vm.bytecode().to_vec()
                } else {
                    Vec::new()
                };
                return Err(Fault::Specific(FLASHED.to_owned()));
            }
            Request::Reboot => self.devices.power = Power::Bootloader,
            Request::Sleep => return Err(Fault::Specific("Sleep mode not supported".to_owned())),
            Request::GetNodeDescription { .. } if protocol >= 5 => self.describe(EVERY_FRAGMENT),
            Request::GetDescriptionFragment { fragment, .. } if protocol >= 9 => self.describe(fragment),
            Request::GetDeviceInfo { kind: kind @ 1..=2 } if protocol >= 9 => {
                let data = self.device_info[usize::from(kind) - 1].clone();
                self.devices.report(Report::DeviceInfo { kind: kind as u8, data });
            }
            Request::SetDeviceInfo {
                kind: kind @ 1..=2,
                data,
            } if protocol >= 9 => self.device_info[usize::from(kind) - 1] = data,
            Request::GetChangedVariables if protocol >= 9 => {
                tracing::warn!(
                    "a client sent GetChangedVariables, which can hang a real Thymio; the simulator ignores it"
                );
            }
            _ => {}
        }
        Ok(())
    }

    fn reset(&mut self) {
        self.vm.reset();
        if self.firmware.version() >= 10 {
            self.devices.reset();
            self.pending = 0;
            self.clear_memory();
        }
        if !self.begin(INIT_EVENT) {
            self.report_state();
        }
    }

    fn describe(&mut self, fragment: i16) {
        let node = &*self.description;
        if fragment <= HEAD_FRAGMENT {
            self.devices.report(Report::Head(Head {
                name: node.name.clone(),
                protocol: node.protocol,
                bytecode_size: node.bytecode_size,
                stack_size: node.stack_size,
                variables_size: node.variables_size,
                variables: node.variables.len() as u16,
                events: node.events.len() as u16,
                natives: node.natives.len() as u16,
            }));
        }
        let variables = node.variables.iter().cloned().map(Report::Variable);
        let events = node.events.iter().cloned().map(Report::LocalEvent);
        let parts = variables
            .chain(events)
            .chain(node.natives.iter().cloned().map(Report::Native));
        for (_, part) in (0..)
            .zip(parts)
            .filter(|(number, _)| [*number, EVERY_FRAGMENT].contains(&fragment))
        {
            self.devices.report(part);
        }
    }
}
