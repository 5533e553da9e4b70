//! Simulated Thymios on a printed sheet. They run real bytecode and speak real bytes, and know nothing of the game.
//!
//! The [`World`] has its own clock and its own dice, so a seed replays it exactly.

use std::time::Duration;

use super::body::Body;
use super::infrared::Beam;
use super::paper::{Desk, Paper};
use super::port::{Port, Way};
use super::profile::Profile;
use super::proximity;
use super::random::Random;
use super::thymio::Thymio;
use crate::aseba::firmware::Firmware;
use crate::aseba::message::Frame;
use crate::sheet::{Page, Pose};

/// One pass of the firmware's motor loop. The buttons take two, and the infrared sensors ten.
const TICK: Duration = Duration::from_micros(10_240);
/// The ground sensors are read this long after a motor tick.
const GROUND_DELAY: Duration = Duration::from_micros(1_300);
/// Radios get their node ids at the factory, and some are above 32,767.
const FIRST_RADIO_ID: u16 = 33_084;

#[derive(Clone, Debug)]
pub struct WorldSetup {
    pub seed: u64,
    pub profile: Profile,
    pub page: Page,
    pub desk: Desk,
    /// Each robot's firmware, and the mark that it is put on.
    pub robots: Vec<(Firmware, Pose)>,
    /// One dongle for all, in place of a cable each.
    pub radio: bool,
}

#[derive(Clone)]
pub struct Robot {
    pub thymio: Thymio,
    pub body: Body,
    /// What it sends to the others.
    pub beam: Beam,
    port: usize,
    ticks: u64,
    next_tick: Duration,
    next_ground: Duration,
    /// The targets that the motors took at the last tick.
    driven: [i16; 2],
}

#[derive(Clone)]
pub struct World {
    pub robots: Vec<Robot>,
    pub ports: Vec<Port>,
    pub paper: Paper,
    now: Duration,
}

impl World {
    pub fn new(setup: &WorldSetup) -> Self {
        let mut rng = Random::new(setup.seed);
        let paper = Paper::new(setup.page, setup.desk, &setup.profile, &mut rng);
        let robots = setup.robots.iter().enumerate().map(|(index, (firmware, mark))| {
            let id = if setup.radio { FIRST_RADIO_ID + index as u16 } else { 1 };
            let mut body = Body::new(&setup.profile, !setup.radio, rng.split());
            body.place(*mark, &paper);
            Robot {
                thymio: Thymio::new(*firmware, id, setup.profile.instruction_us, rng.below(1 << 16) as u16),
                body,
                beam: Beam::new(&setup.profile, rng.split()),
                port: if setup.radio { 0 } else { index },
                ticks: rng.below(10) as u64,
                next_tick: TICK.mul_f64(rng.between([0.0, 1.0])),
                next_ground: Duration::MAX,
                driven: [0; 2],
            }
        });
        let robots: Vec<Robot> = robots.collect();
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
        Self {
            robots,
            ports,
            paper,
            now: Duration::ZERO,
        }
    }

    pub fn now(&self) -> Duration {
        self.now
    }

    pub fn port_of(&self, robot: usize) -> usize {
        self.robots[robot].port
    }

    /// Whether a host can open the port: a cabled robot that is off has none.
    pub fn port_exists(&self, port: usize) -> bool {
        let port = &self.ports[port];
        port.is_plugged() && (port.is_radio || self.robots[port.robots[0]].thymio.is_on())
    }

    pub fn place(&mut self, robot: usize, mark: Pose) {
        self.robots[robot].body.place(mark, &self.paper);
        self.paper.lift_pen();
    }

    /// Hands a robot a frame, past its link.
    pub fn send_to(&mut self, robot: usize, frame: Frame) {
        self.robots[robot].thymio.receive(frame, self.now);
    }

    /// Plugs every cable in, each robot's where the other's was.
    pub fn swap_cables(&mut self) {
        self.ports.reverse();
        for (index, port) in self.ports.iter_mut().enumerate() {
            port.set_plugged(true);
            for robot in &port.robots {
                self.robots[*robot].port = index;
            }
        }
    }

    /// Runs until `until`, or less if bytes reach the host sooner.
    pub fn advance(&mut self, until: Duration) {
        loop {
            let first = |way| {
                self.ports
                    .iter()
                    .filter_map(|port| port.next_arrival(way))
                    .min()
                    .unwrap_or(Duration::MAX)
            };
            let end = until.min(first(Way::ToHost));
            let wakes = self
                .robots
                .iter()
                .map(|robot| robot.next_tick.min(robot.next_ground).min(robot.thymio.next_wake()));
            let next = wakes.fold(first(Way::ToRobots), Duration::min);
            self.now = self.now.max(next.min(end));
            if next > end {
                return;
            }
            for port in &mut self.ports {
                while let Some((robot, frame)) = port.next_for_robot(self.now) {
                    let thymio = &mut self.robots[robot].thymio;
                    if port.rate.is_none() || thymio.has_room_for(&frame) {
                        thymio.receive(frame, self.now);
                    }
                }
            }
            for robot in 0..self.robots.len() {
                self.run(robot);
            }
        }
    }

    fn run(&mut self, index: usize) {
        let now = self.now;
        let robot = &mut self.robots[index];
        if robot.next_tick <= now {
            robot.body.step(robot.driven, now.as_secs_f64(), &mut self.paper);
            robot.driven = robot.thymio.motor_targets();
            robot.thymio.sense_motors(robot.body.wheels.readings());
            robot.ticks += 1;
            robot.next_tick += TICK;
            if robot.ticks.is_multiple_of(2) {
                robot.thymio.sense_buttons();
            }
            if robot.ticks.is_multiple_of(10) {
                robot.next_ground = now + GROUND_DELAY;
            }
            // The firmware has a clock of its own for these, at 16 Hz and 1 Hz.
            if robot.ticks.is_multiple_of(6) {
                robot.thymio.sense_gravity();
            }
            if robot.ticks.is_multiple_of(97) {
                robot.thymio.sense_temperature();
            }
        }
        if robot.next_ground <= now {
            robot.next_ground = Duration::MAX;
            let reflected = robot.body.read_ground(GROUND_DELAY.div_duration_f64(TICK), &self.paper);
            robot.thymio.sense_ground(robot.body.ambient_light(), reflected);
            self.look_around(index);
            self.send_infrared(index);
        }
        let robot = &mut self.robots[index];
        robot.thymio.run(now);
        robot
            .thymio
            .send(now, |frame| self.ports[robot.port].send_from_robot(index, frame, now));
    }

    fn look_around(&mut self, index: usize) {
        let looker = &self.robots[index].body;
        let robots = self.robots.iter().enumerate();
        let others = robots.filter(|(other, robot)| *other != index && !robot.body.lifted && !looker.lifted);
        let readings = proximity::read(looker.pose, others.map(|(_, robot)| robot.body.pose));
        self.robots[index].thymio.sense_obstacles(readings);
    }

    fn send_infrared(&mut self, from: usize) {
        let Some(value) = self.robots[from].thymio.infrared_to_send() else {
            return;
        };
        for to in 0..self.robots.len() {
            if let Ok([sender, listener]) = self.robots.get_disjoint_mut([from, to])
                && let Some(heard) = sender.beam.carry(value, &sender.body, &listener.body)
            {
                listener.thymio.hear_infrared(heard);
            }
        }
    }
}
