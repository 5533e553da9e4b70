//! The simulator wired to the host, with the hands of the people at the table.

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
/// Between two presses: longer than the master takes a bounce to be.
const GAP: Duration = Duration::from_millis(300);
const WAKING: Duration = Duration::from_secs(3);
/// A shorter wait costs more time than it is meant to last.
const SHORTEST_WAIT: Duration = Duration::from_millis(2);
const MARKS: [Pose; 2] = [MASTER_PLACE, DRAWER_START];

/// The two simulated robots and what they stand on.
#[derive(Clone, Debug)]
pub struct TableSetup {
    pub seed: u64,
    pub profile: Profile,
    pub page: Page,
    pub desk: Desk,
    /// The master's, then the drawer's.
    pub firmware: [Firmware; 2],
    /// The share of frames lost by one radio for both, if there are no cables.
    pub radio_loss: Option<f64>,
    /// The bytes a second that this radio carries, if there is a limit.
    pub radio_rate: Option<u32>,
    /// This radio delays frames as a real dongle does.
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

    /// Both robots share one radio with the speed, the delay and the loss that others have measured.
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
    /// The world's time when the host's clock began.
    epoch: Duration,
    /// How many times faster than real time the world should run. With `None` it runs as fast as it can.
    speed: Option<f64>,
    /// The caller's clock and the world's clock, when the caller first asked how long to wait.
    pace_origin: Option<(Duration, Duration)>,
    /// When a finger comes down on a button, or leaves it.
    touches: VecDeque<(Duration, usize, Button, bool)>,
    fingers_free: Duration,
    /// The cables are out, and the host's questions are answered by a look into the robots.
    is_tapped: bool,
}

impl SimulatedTable {
    pub fn new(setup: &TableSetup) -> Self {
        Self::among(setup, &[])
    }

    /// With other people's robots too, at these places.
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

    /// Its first two robots take the places of the master and the drawer.
    pub fn in_world(world: World) -> Self {
        Self {
            world,
            epoch: Duration::ZERO,
            speed: None,
            pace_origin: None,
            touches: VecDeque::new(),
            fingers_free: Duration::ZERO,
            is_tapped: false,
        }
    }

    /// Readies it for a new host, whose clock begins now, and returns a session for each of `roles` in their order.
    pub fn new_bus(&mut self, roles: &[Role]) -> Bus {
        self.epoch = self.world.now();
        self.empty_queues();
        let mut bus = Bus::default();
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

    /// Takes the table back from a host, as if that had been killed.
    pub fn unplug(connection: &Connection) -> Self {
        connection
            .simulation()
            .expect("the connection was made from a simulated table")
            .clone()
    }

    /// Drops whatever is on its way, as when no host has the ports open.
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

    /// Runs the real procedure on the drawer, as a teacher would before the lesson.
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

    /// Stores both programs by the real procedure, pulls the cables, switches the robots off and on, and starts
    /// them by their centre buttons. From then on a host can only watch.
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
            is_tapped: true,
            ..simulation
        })
    }

    #[cfg(test)]
    pub fn plugged_in(mut self) -> Self {
        self.plug_all(true);
        Self {
            is_tapped: false,
            ..self
        }
    }

    fn tap(&mut self, links: &mut [Link]) -> Duration {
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

    /// One exchange, where each link is on the world's port that `ports` gives for it.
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

    /// Lets `moment` pass, or less if bytes reach the host or a finger moves.
    pub fn advance(&mut self, moment: Duration) {
        // Steps are shorter in slow motion, so that the host takes as many of them in a real second.
        let slow_motion = self.speed.filter(|speed| *speed < 1.0);
        let step = slow_motion.map_or(moment, |speed| moment.mul_f64(speed));
        let next_touch = self.touches.front().map_or(Duration::MAX, |(due, ..)| *due);
        self.world.advance(next_touch.min(self.world.now() + step));
        while let Some((_, robot, button, down)) = self.touches.pop_front_if(|(due, ..)| *due <= self.world.now()) {
            self.world.robots[robot].thymio.touch(button, down);
        }
    }

    pub fn are_fingers_free(&self) -> bool {
        self.world.now() >= self.fingers_free
    }

    /// Whether another press would come soon enough to be worth making.
    pub fn has_a_finger_to_spare(&self) -> bool {
        self.fingers_free < self.world.now() + 8 * (PRESS + GAP)
    }

    /// Presses after this wait until the robot listens to its buttons.
    pub fn switch_on(&mut self, role: Role) {
        self.switch_robot_on(role as usize);
    }

    pub fn switch_robot_on(&mut self, robot: usize) {
        self.world.robots[robot].thymio.switch_on();
        self.fingers_free = self.fingers_free.max(self.world.now() + WAKING);
    }

    /// Presses a button once the presses before it are done.
    pub fn press(&mut self, role: Role, button: Button, length: Duration) {
        self.press_on_robot(role as usize, button, length);
    }

    pub fn press_on_robot(&mut self, robot: usize, button: Button, length: Duration) {
        let start = self.fingers_free.max(self.world.now());
        self.touches
            .extend([(start, robot, button, true), (start + length, robot, button, false)]);
        self.fingers_free = start + length + GAP;
    }

    /// Column, confirm, row, confirm, from what is chosen already.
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

    /// Lifts both robots, lays a fresh sheet, puts them on their marks and puts the pen in.
    pub fn change_sheet(&mut self) {
        self.world.paper.replace();
        for (robot, mark) in MARKS.into_iter().enumerate() {
            self.world.place(robot, mark);
        }
        self.world.robots[Role::Drawer as usize].body.has_pen = true;
    }

    /// Puts the drawer back on its start mark, with its pen, and presses its centre button.
    pub fn rescue_drawer(&mut self) {
        self.world.place(Role::Drawer as usize, DRAWER_START);
        self.world.robots[Role::Drawer as usize].body.has_pen = true;
        self.press(Role::Drawer, Button::Center, PRESS);
    }
}

impl Transport for SimulatedTable {
    fn exchange(&mut self, links: &mut [Link]) -> Result<Duration, LinkError> {
        Ok(if self.is_tapped {
            self.tap(links)
        } else {
            self.exchange_on(links, 0..)
        })
    }

    /// How far the world's clock is ahead of the caller's, at the chosen speed.
    fn time_to_wait(&mut self, now: Duration) -> Duration {
        let Some(speed) = self.speed else { return Duration::ZERO };
        let (began, began_in_world) = *self.pace_origin.get_or_insert((now, self.world.now()));
        let due = began + (self.world.now() - began_in_world).div_f64(speed);
        let lead = due.saturating_sub(now);
        if lead > SHORTEST_WAIT { lead } else { Duration::ZERO }
    }
}

/// Only code that shows the simulated table, or that plays the part of a person at it, uses these methods.
impl Connection {
    pub fn simulation(&self) -> Option<&SimulatedTable> {
        self.transport()
    }

    pub fn simulation_mut(&mut self) -> Option<&mut SimulatedTable> {
        self.transport_mut()
    }

    /// An independent copy of the conversation and its robots. Only simulated robots can be copied.
    pub fn copy(&self) -> Option<Self> {
        Some(self.copy_onto(Box::new(self.simulation()?.clone())))
    }
}
