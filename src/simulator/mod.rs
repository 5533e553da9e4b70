//! Simulated Thymio II robots for your own tests: headless, seeded, and as fast as the processor allows.
//!
//! ```
//! use std::time::Duration;
//! use morpion::simulator::{Button, Simulator};
//!
//! let mut simulator = Simulator::builder().seed(7).build()?;
//! simulator.robot(0).load("var presses = 0  onevent button.center  presses += button.center")?;
//! simulator.robot(0).press(Button::Center, Duration::from_millis(200));
//! simulator.advance(Duration::from_secs(1))?;
//! assert_eq!(simulator.robot(0).variable("presses")?, [1]);
//! # Ok::<(), morpion::simulator::Error>(())
//! ```

mod body;
mod builder;
pub(crate) mod cable_and_dongle;
mod collisions;
mod convex;
mod daylight;
#[cfg(feature = "native")]
pub(crate) mod device_manager;
pub(crate) mod floor;
mod infrared;
pub(crate) mod injected_fault;
mod motor;
pub(crate) mod paper;
pub(crate) mod profile;
pub(crate) mod program_table;
mod proximity;
pub(crate) mod radio_bandwidth;
pub(crate) mod random;
mod robot;
pub(crate) mod scenery;
pub(crate) mod simulated_table;
pub(crate) mod thymio;
mod wheels;
pub(crate) mod world;
#[cfg(feature = "worlds")]
pub(crate) mod world_file;

use std::time::Duration;

pub use builder::Builder;
use bytes::BytesMut;
pub use robot::Robot;
pub use thymio::Button;
use world::World;

pub use crate::aseba::aesl::ProgramError;
use crate::aseba::aesl::ProgramFile;
use crate::aseba::codec::Codec;
use crate::aseba::compiler::Compiled;
use crate::aseba::description::Description;
use crate::aseba::message::{Message, Report};
use crate::robots::bus::loaded_program::locate_fault;

/// What can go wrong in a simulation.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The builder was given a firmware or a profile that does not exist.
    #[error("{0}")]
    Setup(String),
    /// A world's file cannot be read, or has a mistake. The text names its line.
    #[error("{0}")]
    World(String),
    /// A program cannot be read or compiled.
    #[error(transparent)]
    Program(#[from] ProgramError),
    /// There is no variable or event with the given name, or the wrong number of values was given for it.
    #[error("{0}")]
    Name(String),
    /// A program has halted with a run-time fault. As on a real robot, its motors keep running.
    #[error("robot {robot}: {message}")]
    #[non_exhaustive]
    Fault {
        /// The robot's number.
        robot: usize,
        /// The fault, with its file and line.
        message: String,
    },
}

/// Where a robot's pen hole is, in millimetres from the centre of the sheet or the floor, and which way it faces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// The distance to the right of the centre, in millimetres.
    pub x: f64,
    /// The distance above the centre, seen from overhead, in millimetres.
    pub y: f64,
    /// The heading, in degrees anticlockwise from the +x axis. It is not wrapped, so it can exceed a whole turn.
    pub degrees: f64,
}

/// A user event that a program has emitted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// The event's name, as the `.aesl` file defines it.
    pub name: String,
    /// The event's arguments.
    pub args: Vec<i16>,
    /// The time at which the event would have reached a host, on the clock of [`Simulator::now`].
    pub time: Duration,
}

#[derive(Clone, Default)]
struct RobotSlot {
    name: Option<String>,
    program: Option<(ProgramFile, Compiled)>,
    events: Vec<Event>,
}

/// A simulation of robots on Morpion's sheet or in a world. Its clock moves only during [`Self::advance`].
#[derive(Clone)]
pub struct Simulator {
    world: World,
    node: Description,
    slots: Vec<RobotSlot>,
    warnings: Vec<String>,
}

impl Simulator {
    /// Returns a builder, whose default is one robot with the `typical` profile and firmware 14.
    pub fn builder() -> Builder {
        Builder::new()
    }

    /// Returns a handle to the robot with this number. Robots are numbered from 0.
    ///
    /// # Panics
    /// Panics if there is no robot with this number.
    pub fn robot(&mut self, number: usize) -> Robot<'_> {
        assert!(
            number < self.slots.len(),
            "there is no robot {number}: there are {}, numbered from 0",
            self.slots.len()
        );
        Robot {
            simulator: self,
            number,
        }
    }

    /// How many robots there are.
    pub fn robot_count(&self) -> usize {
        self.slots.len()
    }

    /// The number of the robot that has this name in the world's file.
    pub fn robot_number(&self, name: &str) -> Option<usize> {
        self.slots.iter().position(|slot| slot.name.as_deref() == Some(name))
    }

    /// Returns one warning for each part of the world file that the simulator has left out.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The simulated time so far.
    pub fn now(&self) -> Duration {
        self.world.now()
    }

    /// Advances the simulation by `time`. If a program has a run-time fault, this returns early with [`Error::Fault`].
    /// Each fault is reported only once.
    pub fn advance(&mut self, time: Duration) -> Result<(), Error> {
        let end = self.now().saturating_add(time);
        while self.now() < end {
            self.world.advance(end);
            for robot in 0..self.slots.len() {
                self.read_robot_messages(robot)?;
            }
        }
        Ok(())
    }

    fn read_robot_messages(&mut self, robot: usize) -> Result<(), Error> {
        let now = self.now();
        let slot = &mut self.slots[robot];
        let mut bytes = BytesMut::new();
        self.world.ports[robot].read(now, &mut bytes);
        let mut outcome = Ok(());
        while let (Some(frame), Some((file, compiled))) = (Codec::next_frame(&mut bytes), &slot.program) {
            match frame.message {
                Message::Event { id, args } => slot.events.push(Event {
                    name: file.event_name(id),
                    args,
                    time: now,
                }),
                Message::Report(Report::Fault { pc, fault }) => {
                    outcome = Err(Error::Fault {
                        robot,
                        message: locate_fault(pc, &fault, file, compiled).english(),
                    });
                }
                _ => {}
            }
        }
        outcome
    }
}
