//! Simulates the firmware's main loop, which runs the VM in time slices and passes it messages and local events.

mod devices;
pub mod layout;
mod protocol;
mod sensors_and_buttons;
mod sound;
mod unmodelled;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

pub use devices::Lights;
use devices::{Devices, Power};
use layout::{Layout, LocalEvent};
pub use sensors_and_buttons::Button;
pub use sound::Sound;

use super::cable_and_dongle::RECEIVE_QUEUE;
use super::radio_bandwidth::FullUntil;
use crate::aseba::bytecode::{INIT_EVENT, local_event};
use crate::aseba::codec::Codec;
use crate::aseba::description::Description;
use crate::aseba::firmware::Firmware;
use crate::aseba::message::{Fault, Frame, Message, Report, Request};
use crate::aseba::vm::{Pause, Vm};

/// The time that one pass of the main loop takes apart from running the VM, in VM instructions. The value is a guess.
const LOOP_COST: u32 = 10;
const SHORTEST_SLICE_NANOS: u64 = 10_000;
/// How long a robot stays silent after the Reboot message: the longest time that a released firmware took to answer
/// again.
const BOOTLOADER: Duration = Duration::from_millis(1800);

/// A time on the world's clock, in nanoseconds. It is a plain integer because the main loop compares times constantly,
/// and comparing `Duration`s is slower.
pub(super) type Nanos = u64;
pub(super) const NEVER: Nanos = Nanos::MAX;

#[inline(always)]
pub(super) fn nanos(time: Duration) -> Nanos {
    time.as_nanos().try_into().unwrap_or(NEVER)
}

#[derive(Clone, Copy, Debug, Default)]
struct Timer {
    period: u16,
    due: Option<Nanos>,
}

#[derive(Clone)]
pub struct Thymio {
    /// The battery voltage that the robot reports. It has no effect on the motors.
    pub battery_volts: f64,
    firmware: Firmware,
    description: Arc<Description>,
    layout: Layout,
    vm: Vm,
    devices: Devices,
    instruction_nanos: u64,
    inbox: VecDeque<Frame>,
    /// A bit mask of the local events that wait to be handled. An event that is raised again while it waits is handled
    /// only once.
    pending: u32,
    /// The time at which the VM's current slice ends. The slice's changes to the motors and timers take effect only
    /// then.
    busy_until: Option<Nanos>,
    /// If an outgoing frame is waiting for room in the send queue, the time of the next attempt. The main loop is
    /// blocked until then.
    blocked_until: Option<Nanos>,
    /// The time at which the bootloader hands control back to the firmware. Frames that arrive earlier are ignored.
    bootloader_until: Nanos,
    timers: [Timer; 2],
    sound_ends: Option<Nanos>,
    /// The address just after the last chunk of bytecode that was loaded, which is taken as the program's length.
    loaded_words: usize,
    /// The number of bytecode chunks (`SetBytecode` requests) that the robot has received.
    loads: u32,
    motor_targets: [i16; 2],
    buttons: sensors_and_buttons::Buttons,
    brightest_ground: [i16; 2],
    stored_bytecode: Vec<u16>,
    /// The robot's UUID and its name, which a host can read and write in firmware 13 and later.
    device_info: [Vec<u8>; 2],
    /// The most instructions that any event handler has executed, and the number that the current handler has so far.
    handler_steps: (u32, u32),
    /// The fault that has halted the program, with its address in the bytecode.
    last_fault: Option<(u16, Fault)>,
}

impl Thymio {
    pub fn new(firmware: Firmware, id: u16, instruction_us: f64, random: u16) -> Self {
        let description = Arc::new(firmware.description());
        let layout = Layout::of(&description);
        let mut thymio = Self {
            battery_volts: 3.9,
            firmware,
            vm: Vm::new(&description),
            devices: Devices::new(id, &description, layout, random),
            description,
            layout,
            instruction_nanos: (instruction_us * 1000.0).round() as u64,
            inbox: VecDeque::new(),
            pending: 0,
            busy_until: None,
            blocked_until: None,
            bootloader_until: 0,
            timers: Default::default(),
            sound_ends: None,
            loaded_words: 0,
            loads: 0,
            motor_targets: [0; 2],
            buttons: sensors_and_buttons::Buttons::default(),
            brightest_ground: [0; 2],
            stored_bytecode: Vec::new(),
            device_info: [vec![0; 16], Vec::new()],
            handler_steps: (0, 0),
            last_fault: None,
        };
        thymio.switch_on();
        thymio
    }

    pub fn id(&self) -> u16 {
        self.devices.id
    }

    /// Changes the robot's node id, as pairing the robot with a dongle would.
    pub fn set_id(&mut self, id: u16) {
        self.devices.id = id;
    }

    pub fn is_on(&self) -> bool {
        self.devices.power != Power::Off
    }

    pub fn is_running(&self) -> bool {
        self.devices.power == Power::Running && !self.vm.halted
    }

    pub fn lights(&self) -> Lights {
        self.devices.lights
    }

    pub fn last_sound(&self) -> Option<Sound> {
        self.devices.last_sound
    }

    pub(crate) fn sounds_played(&self) -> u32 {
        self.devices.sounds_played
    }

    pub fn memory(&self) -> &[i16] {
        &self.vm.memory
    }

    /// The program in the robot's flash memory.
    pub fn stored_bytecode(&self) -> &[u16] {
        &self.stored_bytecode
    }

    pub fn warnings(&self) -> &[String] {
        &self.devices.warnings
    }

    pub fn description(&self) -> &Description {
        &self.description
    }

    pub fn firmware(&self) -> Firmware {
        self.firmware
    }

    /// Returns and clears the program's last run-time fault, with its bytecode address. This is for callers that do not
    /// read the fault report from the robot's link.
    pub fn take_fault(&mut self) -> Option<(u16, Fault)> {
        self.last_fault.take()
    }

    /// The number of received frames that the robot has not processed yet.
    pub fn backlog(&self) -> usize {
        self.inbox.len()
    }

    /// Whether a received frame that has not been processed yet carries new bytecode.
    pub fn awaits_bytecode(&self) -> bool {
        let is_bytecode = |frame: &Frame| {
            matches!(
                frame.message,
                Message::Request {
                    request: Request::SetBytecode { .. },
                    ..
                }
            )
        };
        self.inbox.iter().any(is_bytecode)
    }

    pub fn loads(&self) -> u32 {
        self.loads
    }

    pub fn execution_state(&self) -> Report {
        Report::ExecutionState {
            pc: self.vm.pc(),
            in_handler: self.vm.in_handler,
            halted: self.vm.halted,
        }
    }

    pub fn longest_handler(&self) -> u32 {
        self.handler_steps.0
    }

    pub fn motor_targets(&self) -> [i16; 2] {
        self.motor_targets
    }

    pub fn switch_off(&mut self) {
        self.devices.reset();
        self.devices.power = Power::Off;
        self.inbox.clear();
        if self.blocked_until.take().is_some() {
            self.devices.outbox.clear();
        }
        self.sound_ends = None;
        self.pending = 0;
        self.busy_until = None;
        self.timers = Default::default();
        self.motor_targets = [0; 2];
    }

    /// Switches the robot on, or restarts it. The running program and its variables are lost, any program in flash
    /// memory is loaded, and the robot waits in the firmware's menu.
    pub fn switch_on(&mut self) {
        self.switch_off();
        self.devices.power = Power::Menu;
        self.vm = Vm::new(&self.description);
        self.vm.bytecode_mut()[..self.stored_bytecode.len()].copy_from_slice(&self.stored_bytecode);
        self.brightest_ground = [0; 2];
        self.buttons.samples_since_power_on = 0;
        self.clear_memory();
    }

    fn leave_menu(&mut self) {
        if self.devices.power == Power::Menu {
            self.devices.power = Power::Running;
            self.pending = 0;
            self.begin(INIT_EVENT);
        }
    }

    fn clear_memory(&mut self) {
        let memory = &mut self.vm.memory;
        memory.fill(0);
        memory[0] = self.devices.id as i16;
        memory[self.layout.version..][..3].copy_from_slice(&self.firmware.version_words());
    }

    /// Halts the program with a run-time fault, and reports the fault to the host. The motors keep their targets.
    pub fn fault(&mut self, fault: Fault) {
        self.vm.in_handler = false;
        self.vm.halted = true;
        self.last_fault = Some((self.vm.pc(), fault.clone()));
        self.devices.report(Report::Fault {
            pc: self.vm.pc(),
            fault,
        });
    }

    pub(in crate::simulator) fn receive(&mut self, frame: Frame, now: Nanos) {
        if self.is_on() && now >= self.bootloader_until {
            self.leave_menu();
            self.inbox.push_back(frame);
            self.busy_until.get_or_insert(now);
        }
    }

    pub(in crate::simulator) fn has_room_for(&self, frame: &Frame) -> bool {
        self.inbox.iter().chain([frame]).map(Codec::length).sum::<usize>() <= RECEIVE_QUEUE
    }

    /// Passes the robot's outgoing frames to the callback `queue`. If the queue is full, the remaining frames are kept,
    /// and the main loop blocks until there is room.
    pub(in crate::simulator) fn send(&mut self, now: Nanos, mut queue: impl FnMut(&Frame) -> Result<(), FullUntil>) {
        if self.devices.outbox.is_empty() || self.blocked_until.is_some_and(|until| until > now) {
            return;
        }
        self.blocked_until = None;
        let mut queued = 0;
        for frame in &self.devices.outbox {
            if let Err(FullUntil(until)) = queue(frame) {
                self.blocked_until = Some(nanos(until));
                break;
            }
            queued += 1;
        }
        self.devices.outbox.drain(..queued);
    }

    #[inline(always)]
    pub(in crate::simulator) fn next_wake(&self) -> Nanos {
        let idle = || if self.has_work() { 0 } else { NEVER };
        let main_loop = self.blocked_until.or(self.busy_until).unwrap_or_else(idle);
        let [first, second] = self.timers.map(|timer| timer.due.unwrap_or(NEVER));
        main_loop.min(first).min(second)
    }

    /// Whether the main loop has a frame to process or code to run. A VM that is halted inside a handler cannot start
    /// the handlers of pending events.
    fn has_work(&self) -> bool {
        let can_run = if self.vm.in_handler {
            !self.vm.halted
        } else {
            self.pending != 0
        };
        self.devices.power == Power::Running && (can_run || !self.inbox.is_empty())
    }

    fn raise(&mut self, event: LocalEvent) {
        self.pending |= 1 << event as u32;
    }

    #[inline]
    pub(in crate::simulator) fn run(&mut self, now: Nanos) {
        for (timer, event) in [(0, LocalEvent::Timer0), (1, LocalEvent::Timer1)] {
            let Timer { period, due } = &mut self.timers[timer];
            if let Some(due) = due.as_mut().filter(|due| **due <= now) {
                *due += nanos(Duration::from_millis((*period).into()));
                self.raise(event);
            }
        }
        if self.sound_ends.take_if(|end| *end <= now).is_some() {
            self.raise(LocalEvent::SoundFinished);
        }
        match self.busy_until {
            _ if self.blocked_until.is_some() => return,
            Some(end) if end > now => return,
            Some(_) => self.end_slice(now),
            None => {}
        }
        if self.has_work() {
            self.begin_slice(now);
        }
    }

    fn end_slice(&mut self, now: Nanos) {
        self.busy_until = None;
        if let Some(frame) = self.inbox.pop_front() {
            self.obey(frame);
        }
        match self.devices.power {
            Power::Off => return self.switch_off(),
            Power::Rebooting => return self.switch_on(),
            Power::Bootloader => {
                self.switch_on();
                self.bootloader_until = now + nanos(BOOTLOADER);
                return;
            }
            Power::Menu | Power::Running => {}
        }
        let memory = &self.vm.memory;
        self.motor_targets = [0, 1].map(|side| memory[self.layout.targets + side]);
        for (timer, period) in self.timers.iter_mut().zip(&memory[self.layout.timers..]) {
            let period = *period as u16;
            if timer.period != period {
                *timer = Timer {
                    period,
                    due: (period != 0).then(|| now + nanos(Duration::from_millis(period.into()))),
                };
            }
        }
        self.devices.follow_light_variables(memory);
        if std::mem::take(&mut self.devices.has_new_sound) {
            self.sound_ends = self
                .devices
                .last_sound
                .and_then(Sound::length)
                .map(|length| now + nanos(length));
        }
    }

    fn begin_slice(&mut self, now: Nanos) {
        while !self.vm.in_handler && self.pending != 0 {
            let event = self.pending.trailing_zeros();
            self.pending &= self.pending - 1;
            self.vm.memory[1] = self.devices.id as i16;
            self.begin(local_event(event as usize));
        }
        let mut cost = 0;
        if self.vm.in_handler && !self.vm.halted {
            let slice = if self.firmware.version() >= 14 { 0xFFFF } else { 1000 };
            let (steps, pause) = self.vm.run(slice, &mut self.devices);
            self.handler_steps.1 = self.handler_steps.1.saturating_add(steps);
            self.handler_steps.0 = self.handler_steps.0.max(self.handler_steps.1);
            cost = steps + std::mem::take(&mut self.devices.native_cost);
            self.report_pause(pause);
        } else if self.inbox.is_empty() {
            return;
        }
        let length = self.instruction_nanos * u64::from(cost + LOOP_COST);
        self.busy_until = Some(now + length.max(SHORTEST_SLICE_NANOS));
    }

    /// Starts the program's handler for `event`, and returns whether there is one. Starting a handler kills any handler
    /// that is still running.
    #[inline(always)]
    fn begin(&mut self, event: u16) -> bool {
        let killed_pc = self.vm.in_handler.then(|| self.vm.pc());
        let is_handled = self.vm.begin(event);
        if is_handled {
            self.handler_steps.1 = 0;
            if let Some(pc) = killed_pc {
                self.devices.report(Report::HandlerKilled { pc });
            }
            if self.vm.halted {
                self.report_state();
            }
        }
        is_handled
    }

    fn report_pause(&mut self, pause: Pause) {
        match pause {
            Pause::Fault(fault) => self.fault(fault),
            Pause::Breakpoint => self.report_state(),
            Pause::Finished | Pause::OutOfSteps => {}
        }
    }

    fn report_state(&mut self) {
        self.devices.report(self.execution_state());
    }
}

#[cfg(test)]
mod tests;
