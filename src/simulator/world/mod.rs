//! Simulated Thymios on a printed sheet, or on any floor. They run real bytecode and speak the real Aseba protocol, and
//! know nothing about tic-tac-toe.
//!
//! The [`World`] has its own clock and its own random number generator, so the same seed replays a run exactly.

mod surroundings;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

pub use surroundings::Mishaps;
use surroundings::Neighbours;

use super::body::Body;
use super::cable_and_dongle::{Port, Way};
use super::infrared::InfraredChannel;
use super::paper::{Desk, Paper};
use super::profile::Profile;
use super::random::Random;
use super::scenery::Scenery;
use super::thymio::{Button, NEVER, Nanos, Thymio, nanos};
use crate::aseba::firmware::Firmware;
use crate::aseba::message::Frame;
use crate::robots::sheet::{Page, Pose};

/// The period of the firmware's motor loop. The buttons are sampled every 2 ticks, and the infrared sensors every 10.
const TICK: Duration = Duration::from_micros(10_240);
/// The ground sensors are read this long after a motor tick.
const GROUND_DELAY: Duration = Duration::from_micros(1_300);
/// The node id of the first robot on a radio. Wireless robots get their ids at the factory, and some real ids are above
/// 32,767, as this one is.
const FIRST_RADIO_ID: u16 = 33_084;

#[derive(Clone, Debug)]
pub struct WorldSetup {
    pub seed: u64,
    pub profile: Profile,
    pub page: Page,
    pub desk: Desk,
    /// Each robot's firmware, and the pose at which the robot is put down.
    pub robots: Vec<(Firmware, Pose)>,
    /// Whether all robots share one radio dongle, instead of having a cable each.
    pub radio: bool,
    pub scenery: Arc<Scenery>,
}

/// A scheduled press or release of a robot's button.
#[derive(Clone, Copy, Debug)]
struct Touch {
    due: Duration,
    robot: usize,
    button: Button,
    is_down: bool,
}

#[derive(Clone)]
pub struct WorldRobot {
    pub thymio: Thymio,
    pub body: Body,
    /// The infrared channel on which this robot transmits to the others.
    pub beam: InfraredChannel,
    pub mishaps: Mishaps,
    neighbours: Neighbours,
    port: usize,
    ticks: u64,
    next_tick: Nanos,
    next_ground: Nanos,
    /// The motor targets that were latched at the last tick, and which drive the wheels at the next one.
    driven: [i16; 2],
}

#[derive(Clone)]
pub struct World {
    pub robots: Vec<WorldRobot>,
    pub ports: Vec<Port>,
    pub paper: Paper,
    pub scenery: Arc<Scenery>,
    now: Nanos,
    /// The scheduled button presses and releases, earliest first.
    touches: VecDeque<Touch>,
    /// A cache of each robot's [`WorldRobot::next_wake`], stored contiguously so that the earliest is quick to find. It
    /// is only up to date during [`Self::advance`].
    wakes: Vec<Nanos>,
}

impl WorldRobot {
    /// The next time at which this robot needs simulating: a motor tick, a sensor reading or work for its firmware.
    #[inline(always)]
    fn next_wake(&self) -> Nanos {
        self.next_tick.min(self.next_ground).min(self.thymio.next_wake())
    }
}

impl World {
    pub fn new(setup: &WorldSetup) -> Self {
        let mut rng = Random::new(setup.seed);
        let mut paper = Paper::new(setup.page, setup.desk, &setup.profile, &mut rng);
        if setup.scenery.floor.is_some() {
            // The printer's scale error applies only to Morpion's sheet. A world's floor has exactly its stated size.
            paper.scale = 1.0;
        }
        let robots = setup.robots.iter().enumerate().map(|(index, (firmware, mark))| {
            let id = if setup.radio { FIRST_RADIO_ID + index as u16 } else { 1 };
            let mut body = Body::new(&setup.profile, *firmware, !setup.radio, rng.split());
            body.place(*mark, &paper);
            WorldRobot {
                thymio: Thymio::new(*firmware, id, setup.profile.instruction_us, rng.below(1 << 16) as u16),
                body,
                beam: InfraredChannel::new(&setup.profile, rng.split()),
                mishaps: Mishaps::default(),
                neighbours: Neighbours::default(),
                port: if setup.radio { 0 } else { index },
                ticks: rng.below(10) as u64,
                next_tick: nanos(TICK.mul_f64(rng.between([0.0, 1.0]))),
                next_ground: NEVER,
                driven: [0; 2],
            }
        });
        let robots: Vec<WorldRobot> = robots.collect();
        let everyone = 0..robots.len();
        let reached = if setup.radio {
            vec![everyone.collect()]
        } else {
            everyone.map(|robot| vec![robot]).collect::<Vec<_>>()
        };
        let ports = reached
            .into_iter()
            .map(|robots| Port::new(robots, setup.radio, rng.split()))
            .collect();
        let mut world = Self {
            wakes: vec![0; robots.len()],
            robots,
            ports,
            paper,
            scenery: setup.scenery.clone(),
            now: 0,
            touches: VecDeque::new(),
        };
        for robot in 0..world.robots.len() {
            world.move_out_of_obstacles(robot);
        }
        world
    }

    pub fn now(&self) -> Duration {
        Duration::from_nanos(self.now)
    }

    pub fn port_of(&self, robot: usize) -> usize {
        self.robots[robot].port
    }

    /// Whether a host can open the port. The port must be plugged in, and a cable's port disappears while its robot is
    /// off.
    pub fn port_exists(&self, port: usize) -> bool {
        let port = &self.ports[port];
        port.is_plugged() && (port.is_radio || self.robots[port.robots[0]].thymio.is_on())
    }

    pub fn place(&mut self, robot: usize, mark: Pose) {
        self.robots[robot].body.place(mark, &self.paper);
        self.move_out_of_obstacles(robot);
        self.paper.lift_pen();
    }

    /// Schedules a button press that begins after `delay` and lasts for `length`.
    pub fn press(&mut self, robot: usize, button: Button, delay: Duration, length: Duration) {
        let start = self.now().saturating_add(delay);
        for (due, is_down) in [(start, true), (start.saturating_add(length), false)] {
            let place = self.touches.partition_point(|touch| touch.due <= due);
            self.touches.insert(
                place,
                Touch {
                    due,
                    robot,
                    button,
                    is_down,
                },
            );
        }
    }

    /// Returns a robot's true pose in the coordinates of the sheet or the floor, corrected for the print's scale.
    pub fn pose_of(&self, robot: usize) -> Pose {
        self.paper.on_sheet(self.robots[robot].body.pose)
    }

    /// Delivers a frame directly to a robot, bypassing its simulated link.
    pub fn send_to(&mut self, robot: usize, frame: Frame) {
        self.robots[robot].thymio.receive(frame, self.now);
    }

    /// Swaps the robots' cables, so that each robot is on the other's port, and plugs every cable in.
    pub fn swap_cables(&mut self) {
        self.ports.reverse();
        for (index, port) in self.ports.iter_mut().enumerate() {
            port.set_plugged(true);
            for robot in &port.robots {
                self.robots[*robot].port = index;
            }
        }
    }

    /// Runs the simulation until the time `until`. It stops earlier if bytes reach the host.
    pub fn advance(&mut self, until: Duration) {
        for (wake, robot) in self.wakes.iter_mut().zip(&self.robots) {
            *wake = robot.next_wake();
        }
        let mut end = nanos(until.min(self.next_arrival(Way::ToHost)));
        let mut next_input = nanos(self.next_input());
        loop {
            let (index, wake) = self.earliest_wake();
            let next = wake.min(next_input);
            self.now = self.now.max(next.min(end));
            if next > end || next == NEVER {
                return;
            }
            if next_input <= self.now {
                self.deliver_inputs();
                next_input = nanos(self.next_input());
            } else if self.run(index) {
                let port = &self.ports[self.robots[index].port];
                end = end.min(port.next_arrival(Way::ToHost).map_or(NEVER, nanos));
                next_input = next_input.min(port.next_arrival(Way::ToRobots).map_or(NEVER, nanos));
            }
        }
    }

    fn earliest_wake(&self) -> (usize, Nanos) {
        let mut earliest = (0, NEVER);
        for (index, wake) in self.wakes.iter().enumerate() {
            if *wake < earliest.1 {
                earliest = (index, *wake);
            }
        }
        earliest
    }

    fn next_arrival(&self, way: Way) -> Duration {
        let arrivals = self.ports.iter().filter_map(|port| port.next_arrival(way));
        arrivals.min().unwrap_or(Duration::MAX)
    }

    /// The next time at which a frame reaches a robot, or a button is pressed or released.
    fn next_input(&self) -> Duration {
        let touch = self.touches.front().map_or(Duration::MAX, |touch| touch.due);
        touch.min(self.next_arrival(Way::ToRobots))
    }

    fn deliver_inputs(&mut self) {
        let now = self.now();
        for port in &mut self.ports {
            while let Some((index, frame)) = port.next_for_robot(now) {
                let robot = &mut self.robots[index];
                if port.rate.is_none() || robot.thymio.has_room_for(&frame) {
                    robot.thymio.receive(frame, self.now);
                    self.wakes[index] = robot.next_wake();
                }
            }
        }
        while let Some(touch) = self.touches.pop_front_if(|touch| touch.due <= now) {
            self.robots[touch.robot].thymio.touch(touch.button, touch.is_down);
        }
    }

    /// Runs whatever is due now for one robot: its motor tick, its sensors and its firmware. Returns whether the robot
    /// tried to send a frame.
    fn run(&mut self, index: usize) -> bool {
        let now = self.now;
        if self.robots[index].next_tick <= now {
            self.tick(index);
        }
        if self.robots[index].next_ground <= now {
            self.read_infrared_sensors(index);
        }
        let robot = &mut self.robots[index];
        robot.thymio.run(now);
        let mut has_sent = false;
        robot.thymio.send(now, |frame| {
            has_sent = true;
            self.ports[robot.port].send_from_robot(index, frame, Duration::from_nanos(now))
        });
        self.wakes[index] = robot.next_wake();
        has_sent
    }

    fn tick(&mut self, index: usize) {
        let robot = &mut self.robots[index];
        if let Some(wanted) = robot.body.turn_wheels(robot.driven) {
            self.robots[index].body.pose = self.drive_towards(index, wanted);
        }
        let robot = &mut self.robots[index];
        robot.body.drag_pen(Duration::from_nanos(self.now), &mut self.paper);
        robot.driven = robot.thymio.motor_targets();
        robot.thymio.sense_motors(robot.body.wheels.readings());
        robot.ticks += 1;
        robot.next_tick += nanos(TICK);
        if robot.ticks.is_multiple_of(2) {
            robot.thymio.sense_buttons();
        }
        if robot.ticks.is_multiple_of(10) {
            robot.next_ground = self.now + nanos(GROUND_DELAY);
        }
        // The firmware samples the accelerometer at 16 Hz and the temperature at 1 Hz on a separate clock, which these
        // multiples of the tick approximate.
        if robot.ticks.is_multiple_of(6) {
            robot.thymio.sense_gravity();
        }
        if robot.ticks.is_multiple_of(97) {
            robot.thymio.sense_temperature();
        }
    }

    fn read_infrared_sensors(&mut self, index: usize) {
        let robot = &mut self.robots[index];
        robot.next_ground = NEVER;
        let brightness = |spot, sigma, last: &mut _| match &self.scenery.floor {
            Some(floor) => floor.brightness(spot, sigma),
            None => self.paper.brightness(spot, sigma, last),
        };
        let reflected = robot.body.read_ground(GROUND_DELAY.div_duration_f64(TICK), brightness);
        robot.thymio.sense_ground(robot.body.ambient_light(), reflected);
        self.read_proximity_sensors(index);
        self.send_infrared(index);
    }
}
