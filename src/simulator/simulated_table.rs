//! Connects the simulated robots to the host as a transport, and simulates what people do at the table, such as
//! pressing buttons and changing the sheet.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use super::paper::Desk;
use super::profile::Profile;
use super::radio_bandwidth::{DONGLE_LOSS_PERCENT, DONGLE_RATE};
use super::thymio::Button;
use super::world::{World, WorldSetup};
use crate::aseba::codec::Codec;
use crate::aseba::firmware::Firmware;
use crate::games::rules::Cell;
use crate::robots::bus::flasher::{FlashError, Flasher};
use crate::robots::bus::{Bus, Job, Link, STEP};
use crate::robots::estimation::{Calibration, CalibrationError, Calibrator};
use crate::robots::sheet::{DRAWER_START, MASTER_PLACE, Page, Pose};
use crate::robots::table::{Cursor, Programs, Role};
use crate::robots::transport::{Connection, LinkError, Transport};

pub const PRESS: Duration = Duration::from_millis(150);
pub const LONG_PRESS: Duration = Duration::from_millis(1300);
/// The pause between two button presses. It is long enough that the master does not take the second press for a bounce.
const PRESS_GAP: Duration = Duration::from_millis(300);
const STARTUP_TIME: Duration = Duration::from_secs(3);
/// When pacing the simulation against real time, waits up to this length are skipped, because the overhead of sleeping
/// would exceed the wait itself.
const SHORTEST_WAIT: Duration = Duration::from_millis(2);
const MARKS: [Pose; 2] = [MASTER_PLACE, DRAWER_START];

/// The configuration of a simulated table: the two robots, their link to the host, the sheet and the desk.
#[derive(Clone, Debug)]
pub struct TableSetup {
    pub seed: u64,
    pub profile: Profile,
    pub page: Page,
    pub desk: Desk,
    /// The firmware versions of the master and of the drawer, in that order.
    pub firmware: [Firmware; 2],
    /// The percentage of frames lost by the radio that both robots share. `None` gives each robot a cable instead.
    pub radio_loss: Option<f64>,
    /// The radio's bandwidth in bytes per second. `None` is unlimited.
    pub radio_rate: Option<u32>,
    /// Whether the radio delays frames as a real dongle does.
    pub has_dongle_delay: bool,
}

impl TableSetup {
    pub fn new(seed: u64, profile: Profile) -> Self {
        Self {
            seed,
            profile,
            page: Page::A3,
            desk: Desk::Light,
            firmware: [Firmware::LATEST; 2],
            radio_loss: None,
            radio_rate: None,
            has_dongle_delay: false,
        }
    }

    /// Makes both robots share one radio, with the bandwidth, delay and loss that others have measured on a real
    /// dongle.
    pub fn on_a_dongle(self) -> Self {
        Self {
            radio_loss: Some(DONGLE_LOSS_PERCENT),
            radio_rate: Some(DONGLE_RATE),
            has_dongle_delay: true,
            ..self
        }
    }
}

#[derive(Clone)]
pub struct SimulatedTable {
    pub world: World,
    /// The time on the world's clock at which the host's clock was zero.
    epoch: Duration,
    /// How many times faster than real time the world should run. With `None` it runs as fast as it can.
    speed: Option<f64>,
    /// The reference point for pacing: the caller's time and the world's time at the first call of `time_to_wait`.
    pace_origin: Option<(Duration, Duration)>,
    /// The scheduled button presses and releases, earliest first: the time, the robot, the button and whether it goes
    /// down.
    touches: VecDeque<(Duration, usize, Button, bool)>,
    fingers_free: Duration,
    /// Whether the cables are unplugged and the host only observes. Its requests are then answered from a copy of each
    /// robot, so that the robots themselves are not disturbed.
    is_observe_only: bool,
}

impl SimulatedTable {
    pub fn new(setup: &TableSetup) -> Self {
        Self::among(setup, &[])
    }

    /// Creates a table with the master, the drawer, and one unrelated robot at each of the poses in `others`.
    pub fn among(setup: &TableSetup, others: &[Pose]) -> Self {
        let TableSetup {
            seed,
            profile,
            page,
            desk,
            firmware,
            radio_loss,
            radio_rate,
            has_dongle_delay,
        } = setup.clone();
        let robots = firmware
            .into_iter()
            .zip(MARKS)
            .chain(others.iter().map(|place| (Firmware::LATEST, *place)))
            .collect();
        let mut world = World::new(&WorldSetup {
            seed,
            profile,
            page,
            desk,
            robots,
            radio: radio_loss.is_some(),
            scenery: Arc::default(),
        });
        world.ports[0].impairment.lost_percent = radio_loss.unwrap_or(0.0);
        world.ports[0].rate = radio_rate;
        world.ports[0].has_dongle_delay = has_dongle_delay;
        Self::in_world(world)
    }

    /// Wraps an existing world. The world's first two robots act as the master and the drawer.
    pub fn in_world(world: World) -> Self {
        Self {
            world,
            epoch: Duration::ZERO,
            speed: None,
            pace_origin: None,
            touches: VecDeque::new(),
            fingers_free: Duration::ZERO,
            is_observe_only: false,
        }
    }

    /// Prepares the table for a new host, whose clock starts now. Returns a bus with one session for each of `roles`,
    /// in that order.
    pub fn new_bus(&mut self, roles: &[Role]) -> Bus {
        self.epoch = self.world.now();
        self.empty_queues();
        let mut bus = Bus::default();
        if self.world.ports[0].has_dongle_delay {
            bus.add_link(0);
            bus.links[0].is_dongle = Some(true);
        }
        for robot in roles.iter().map(|role| *role as usize) {
            bus.attach(self.world.port_of(robot), Some(self.world.robots[robot].thymio.id()));
        }
        bus
    }

    pub fn at_speed(self, speed: Option<f64>) -> Self {
        Self { speed, ..self }
    }

    /// Connects a new host, with a session for each of `roles` in their order.
    pub fn connect(mut self, roles: &[Role]) -> Connection {
        let bus = self.new_bus(roles);
        Connection::new(Box::new(self), bus)
    }

    /// Returns a copy of the simulated table behind `connection`, in the state in which a killed host would leave it.
    pub fn unplug(connection: &Connection) -> Self {
        connection
            .simulation()
            .expect("the connection was made from a simulated table")
            .clone()
    }

    /// Discards all bytes in transit on every port, as happens when no host has the ports open.
    pub fn empty_queues(&mut self) {
        for port in &mut self.world.ports {
            port.empty_queues();
        }
    }

    pub fn plug_all(&mut self, is_plugged: bool) {
        for port in &mut self.world.ports {
            port.set_plugged(is_plugged);
        }
    }

    /// Runs the real calibration procedure on the simulated drawer, as a teacher would before the lesson.
    pub fn calibrate(&mut self) -> Result<Calibration, CalibrationError> {
        let mut connection = self.clone().connect(&[Role::Drawer]);
        let mut calibrator = Calibrator::new(0);
        while !calibrator.is_finished() && connection.step(&mut calibrator).is_ok() {}
        connection.brake(calibrator.brake_requests());
        *self = Self::unplug(&connection);
        calibrator
            .result()
            .cloned()
            .expect("simulated links never fail to open")
    }

    /// Flashes both programs by the real procedure, unplugs the cables, switches the robots off and on, and starts them
    /// with their centre buttons. From then on, a host can only observe the robots.
    pub fn go_standalone(self, programs: &Programs) -> Result<Self, FlashError> {
        let mut connection = self.connect(&Role::BOTH);
        for role in Role::BOTH {
            let mut flasher = Flasher::new(programs.on_session(role, role as usize), false);
            while !flasher.is_finished() && connection.step(&mut flasher).is_ok() {}
            flasher.result()?;
        }
        let mut simulation = Self::unplug(&connection);
        simulation.plug_all(false);
        for role in Role::BOTH {
            simulation.switch_on(role);
        }
        for role in Role::BOTH {
            simulation.press(role, Button::Center, PRESS);
        }
        Ok(Self {
            is_observe_only: true,
            ..simulation
        })
    }

    #[cfg(test)]
    pub fn plugged_in(mut self) -> Self {
        self.plug_all(true);
        Self {
            is_observe_only: false,
            ..self
        }
    }

    fn answer_without_link(&mut self, links: &mut [Link]) -> Duration {
        self.advance(STEP);
        for (index, link) in links.iter_mut().enumerate() {
            link.set_up(true);
            while let Some(question) = Codec::next_frame(&mut link.outgoing) {
                for robot in (0..self.world.robots.len()).filter(|robot| self.world.port_of(*robot) == index) {
                    let answers = self.world.robots[robot].thymio.would_answer(question.clone());
                    for answer in &answers {
                        Codec::put_frame(answer, &mut link.incoming);
                    }
                }
            }
        }
        self.world.now() - self.epoch
    }

    /// Sends each link's outgoing bytes, advances the world by up to one step, and collects the incoming bytes. `ports`
    /// gives the index of the world's port for each link. Returns the time on the host's clock.
    pub fn exchange_on(&mut self, links: &mut [Link], ports: impl Iterator<Item = usize> + Clone) -> Duration {
        let now = self.world.now();
        for (link, index) in links.iter_mut().zip(ports.clone()) {
            link.set_up(self.world.port_exists(index));
            let port = &mut self.world.ports[index];
            if std::mem::take(&mut link.wants_flush) {
                port.empty_queues();
            }
            port.write(&link.outgoing, now);
            link.outgoing.clear();
        }
        self.advance(STEP);
        let now = self.world.now();
        for (link, index) in links.iter_mut().zip(ports) {
            self.world.ports[index].read(now, &mut link.incoming);
        }
        now - self.epoch
    }

    /// Advances the world by `moment`. It stops earlier if bytes reach the host, or if a button is pressed or released.
    pub fn advance(&mut self, moment: Duration) {
        // In slow motion the steps are shortened, so that the host still takes the same number of steps per real
        // second.
        let slow_motion = self.speed.filter(|speed| *speed < 1.0);
        let step = slow_motion.map_or(moment, |speed| moment.mul_f64(speed));
        let next_touch = self.touches.front().map_or(Duration::MAX, |(due, ..)| *due);
        self.world.advance(next_touch.min(self.world.now() + step));
        while let Some((_, robot, button, down)) = self.touches.pop_front_if(|(due, ..)| *due <= self.world.now()) {
            self.world.robots[robot].thymio.touch(button, down);
        }
    }

    pub fn are_presses_done(&self) -> bool {
        self.world.now() >= self.fingers_free
    }

    /// Whether the queue of button presses is short enough that one more press would still happen soon.
    pub fn can_queue_press(&self) -> bool {
        self.fingers_free < self.world.now() + 8 * (PRESS + PRESS_GAP)
    }

    /// Switches a robot on. Later button presses are delayed until the robot has started and responds to its buttons.
    pub fn switch_on(&mut self, role: Role) {
        self.switch_robot_on(role as usize);
    }

    pub fn switch_robot_on(&mut self, robot: usize) {
        self.world.robots[robot].thymio.switch_on();
        self.fingers_free = self.fingers_free.max(self.world.now() + STARTUP_TIME);
    }

    /// Queues a button press, which begins when all earlier presses have ended.
    pub fn press(&mut self, role: Role, button: Button, length: Duration) {
        self.press_on_robot(role as usize, button, length);
    }

    pub fn press_on_robot(&mut self, robot: usize, button: Button, length: Duration) {
        let start = self.fingers_free.max(self.world.now());
        self.touches
            .extend([(start, robot, button, true), (start + length, robot, button, false)]);
        self.fingers_free = start + length + PRESS_GAP;
    }

    /// Queues the presses on the master's buttons that enter a move in `cell`: select the column, confirm, select the
    /// row, confirm. `chosen` is where the master's cursor is at the start.
    pub fn enter(&mut self, cell: Cell, chosen: Cursor) {
        if chosen.is_row {
            self.press(Role::Master, Button::Backward, PRESS);
        }
        for steps in [cell.column() - chosen.column, cell.row() - chosen.row] {
            let arrow = if steps < 0 { Button::Left } else { Button::Right };
            for _ in 0..steps.abs() {
                self.press(Role::Master, arrow, PRESS);
            }
            self.press(Role::Master, Button::Center, PRESS);
        }
    }

    /// Replaces the sheet with a clean one, puts both robots on their start marks, and puts the pen in the drawer.
    pub fn change_sheet(&mut self) {
        self.world.paper.replace();
        for (robot, mark) in MARKS.into_iter().enumerate() {
            self.world.place(robot, mark);
        }
        self.world.robots[Role::Drawer as usize].body.has_pen = true;
    }

    /// Puts the drawer back on its start mark, with its pen, and presses its centre button.
    pub fn put_drawer_back(&mut self) {
        self.world.place(Role::Drawer as usize, DRAWER_START);
        self.world.robots[Role::Drawer as usize].body.has_pen = true;
        self.press(Role::Drawer, Button::Center, PRESS);
    }
}

impl Transport for SimulatedTable {
    fn exchange(&mut self, links: &mut [Link]) -> Result<Duration, LinkError> {
        Ok(if self.is_observe_only {
            self.answer_without_link(links)
        } else {
            self.exchange_on(links, 0..)
        })
    }

    /// Returns how long the caller should sleep to hold the simulation to the chosen speed: the real time by which the
    /// world's clock is ahead of the caller's.
    fn time_to_wait(&mut self, now: Duration) -> Duration {
        let Some(speed) = self.speed else { return Duration::ZERO };
        let (began, began_in_world) = *self.pace_origin.get_or_insert((now, self.world.now()));
        let due = began + (self.world.now() - began_in_world).div_f64(speed);
        let lead = due.saturating_sub(now);
        if lead > SHORTEST_WAIT { lead } else { Duration::ZERO }
    }
}

/// Access to the simulator behind a connection. These methods are only for code that displays the simulated table, or
/// that acts as a person at it.
impl Connection {
    pub fn simulation(&self) -> Option<&SimulatedTable> {
        self.transport()
    }

    pub fn simulation_mut(&mut self) -> Option<&mut SimulatedTable> {
        self.transport_mut()
    }

    /// Returns an independent copy of the connection, with its sessions and its robots. Returns `None` for real robots,
    /// which cannot be copied.
    pub fn copy(&self) -> Option<Self> {
        Some(self.copy_onto(Box::new(self.simulation()?.clone())))
    }
}
