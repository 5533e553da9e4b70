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
mod contact;
mod convex;
pub(crate) mod floor;
mod infrared;
pub(crate) mod paper;
pub(crate) mod port;
pub(crate) mod profile;
mod proximity;
mod radio;
pub(crate) mod random;
pub(crate) mod scenery;
pub(crate) mod thymio;
mod wheels;
pub(crate) mod world;
#[cfg(feature = "worlds")]
pub(crate) mod world_file;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use bytes::BytesMut;

pub use crate::aseba::aesl::ProgramError;
use crate::aseba::aesl::ProgramFile;
use crate::aseba::codec::Codec;
use crate::aseba::compiler::{Compiled, Mistake, NameKind, SizeOf};
use crate::aseba::description::{Description, Place};
use crate::aseba::firmware::Firmware;
use crate::aseba::message::{Frame, HOST, Message, Report, Request};
use crate::node::loaded_program::locate_fault;
use crate::sheet::{self, DRAWER_START, Page};
use crate::simulator::paper::Desk;
use crate::simulator::profile::Profile;
pub use crate::simulator::thymio::Button;
use crate::simulator::world::{World, WorldSetup};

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
    /// There is no variable or event of that name, or it has another size.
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
    /// To the right.
    pub x: f64,
    /// Up.
    pub y: f64,
    /// Anticlockwise from +x. It keeps counting past a whole turn.
    pub degrees: f64,
}

/// A user event that a program has emitted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// As the `.aesl` file names it.
    pub name: String,
    /// Its arguments.
    pub args: Vec<i16>,
    /// When a host would have heard it, on the clock of [`Simulator::now`].
    pub time: Duration,
}

/// Sets a [`Simulator`] up.
#[derive(Clone, Debug)]
#[must_use]
pub struct Builder {
    seed: u64,
    firmware: Option<u8>,
    profile: Option<String>,
    world: Option<PathBuf>,
    places: Vec<sheet::Pose>,
}

impl Builder {
    /// Draws each robot's errors and noise. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// From 9 to 14, the default.
    pub fn firmware(self, firmware: u8) -> Self {
        Self {
            firmware: Some(firmware),
            ..self
        }
    }

    /// `ideal`, `nominal`, `typical` (the default), `worst`, or the text of a profile in TOML.
    pub fn profile(self, profile: &str) -> Self {
        Self {
            profile: Some(profile.to_owned()),
            ..self
        }
    }

    /// Adds a robot, put down as well as the profile's hand can. Robots are numbered from 0.
    /// Without any, there is one on the drawer's start mark.
    pub fn robot(mut self, at: Pose) -> Self {
        self.places.push(sheet::Pose::new(at.x, at.y, at.degrees));
        self
    }

    /// Takes the floor, the obstacles, the robots with their programs, and the presses from a world's file: TOML, or
    /// Aseba Playground's. Its profile and firmware hold unless the builder is given others. Its robots come first.
    #[cfg(feature = "worlds")]
    pub fn world(self, path: impl AsRef<Path>) -> Self {
        Self {
            world: Some(path.as_ref().to_owned()),
            ..self
        }
    }

    /// Lays the world out, or else Morpion's A3 sheet on a light desk, and switches the robots on.
    pub fn build(self) -> Result<Simulator, Error> {
        let firmware = self.firmware.map(Firmware::new).transpose();
        let firmware = firmware.map_err(|error| Error::Setup(error.to_string()))?;
        let profile = |text: &str| Profile::named(text).map_or_else(|| Profile::from_toml(text), Ok);
        let profile = self.profile.as_deref().map(profile).transpose();
        let profile = profile.map_err(|error| Error::Setup(format!("no profile's name, nor its TOML: {error}")))?;
        #[cfg(feature = "worlds")]
        if let Some(path) = &self.world {
            let file = world_file::WorldFile::read(path).map_err(|error| Error::World(error.to_string()))?;
            return self.build_in(file.with(profile, firmware));
        }
        let firmware = firmware.unwrap_or(Firmware::LATEST);
        let places = if self.places.is_empty() {
            vec![DRAWER_START]
        } else {
            self.places
        };
        let setup = WorldSetup {
            seed: self.seed,
            profile: profile.unwrap_or_else(Profile::typical),
            page: Page::A3,
            desk: Desk::Light,
            robots: places.iter().map(|place| (firmware, *place)).collect(),
            radio: false,
            scenery: Arc::default(),
        };
        Ok(Simulator {
            world: World::new(&setup),
            node: firmware.description(),
            seats: places.iter().map(|_| Seat::default()).collect(),
            warnings: Vec::new(),
        })
    }

    #[cfg(feature = "worlds")]
    fn build_in(self, mut file: world_file::WorldFile) -> Result<Simulator, Error> {
        for place in self.places {
            file.add_robot(place).map_err(|error| Error::World(error.to_string()))?;
        }
        let programs = file.compile_programs()?;
        let mut world = file.build(self.seed, &programs);
        file.schedule_presses(&mut world);
        let seat = |(robot, program): (&world_file::RobotEntry, _)| Seat {
            name: Some(robot.name.clone()),
            program,
            ..Seat::default()
        };
        Ok(Simulator {
            world,
            node: file.firmware.description(),
            seats: file.robots.iter().zip(programs).map(seat).collect(),
            warnings: file.warnings.into_iter().map(|warning| warning.en).collect(),
        })
    }
}

#[derive(Clone, Default)]
struct Seat {
    name: Option<String>,
    program: Option<(ProgramFile, Compiled)>,
    events: Vec<Event>,
}

/// Robots on a sheet or in a world, with a clock that moves only in [`Self::advance`].
#[derive(Clone)]
pub struct Simulator {
    world: World,
    node: Description,
    seats: Vec<Seat>,
    warnings: Vec<String>,
}

impl Simulator {
    /// One `typical` robot with firmware 14, unless the builder is told otherwise.
    pub fn builder() -> Builder {
        Builder {
            seed: 0,
            firmware: None,
            profile: None,
            world: None,
            places: Vec::new(),
        }
    }

    /// The robot with this number.
    ///
    /// # Panics
    /// If there are not so many.
    pub fn robot(&mut self, number: usize) -> Robot<'_> {
        assert!(
            number < self.seats.len(),
            "there is no robot {number}: there are {}, numbered from 0",
            self.seats.len()
        );
        Robot {
            simulator: self,
            number,
        }
    }

    /// How many robots there are.
    pub fn robot_count(&self) -> usize {
        self.seats.len()
    }

    /// The number of the robot that has this name in the world's file.
    pub fn robot_number(&self, name: &str) -> Option<usize> {
        self.seats.iter().position(|seat| seat.name.as_deref() == Some(name))
    }

    /// A sentence for each thing in the world's file that the simulator has left out.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The simulated time so far.
    pub fn now(&self) -> Duration {
        self.world.now()
    }

    /// Lets this much simulated time pass. A run-time fault ends it early, once, with [`Error::Fault`].
    pub fn advance(&mut self, time: Duration) -> Result<(), Error> {
        let end = self.now().saturating_add(time);
        while self.now() < end {
            self.world.advance(end);
            for robot in 0..self.seats.len() {
                self.attend_to(robot)?;
            }
        }
        Ok(())
    }

    fn attend_to(&mut self, robot: usize) -> Result<(), Error> {
        let now = self.now();
        let seat = &mut self.seats[robot];
        let mut bytes = BytesMut::new();
        self.world.ports[robot].read(now, &mut bytes);
        let mut outcome = Ok(());
        while let (Some(frame), Some((file, compiled))) = (Codec::next_frame(&mut bytes), &seat.program) {
            match frame.message {
                Message::Event { id, args } => seat.events.push(Event {
                    name: file.event_name(id),
                    args,
                    time: now,
                }),
                Message::Report(Report::Fault { pc, fault }) => {
                    outcome = Err(Error::Fault {
                        robot,
                        message: locate_fault(pc, &fault, file, compiled).en,
                    });
                }
                _ => {}
            }
        }
        outcome
    }
}

/// One robot of a [`Simulator`].
pub struct Robot<'a> {
    simulator: &'a mut Simulator,
    number: usize,
}

impl Robot<'_> {
    /// Compiles plain Aseba source, or the first node of an `.aesl` file's text. It runs from the next
    /// [`Simulator::advance`] on.
    pub fn load(&mut self, program: &str) -> Result<(), Error> {
        self.start(ProgramFile::parse("program", program, None)?)
    }

    /// Like [`Self::load`], from a file.
    pub fn load_file(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.start(ProgramFile::read(path.as_ref(), File::open(&path), None)?)
    }

    fn start(&mut self, file: ProgramFile) -> Result<(), Error> {
        let compiled = file.compile(&self.simulator.node)?;
        self.simulator.world.ports[self.number].empty_queues();
        self.simulator.world.robots[self.number]
            .thymio
            .start(&compiled.bytecode);
        self.simulator.seats[self.number].program = Some((file, compiled));
        Ok(())
    }

    /// Puts a finger on a button now, and lifts it after `length`. The firmware takes 80 ms to notice one.
    pub fn press(&mut self, button: Button, length: Duration) {
        self.simulator.world.press(self.number, button, Duration::ZERO, length);
    }

    /// The values of one of the robot's variables or of its program's.
    pub fn variable(&self, name: &str) -> Result<Vec<i16>, Error> {
        Ok(self.simulator.world.robots[self.number].thymio.memory()[self.place(name)?.range()].to_vec())
    }

    /// Gives a variable new values, as many as it holds.
    pub fn set_variable(&mut self, name: &str, values: &[i16]) -> Result<(), Error> {
        let place = self.place(name)?;
        check_size(name, place.size, values.len())?;
        self.ask(Request::SetVariables {
            start: place.address as u16,
            values: values.to_vec(),
        });
        Ok(())
    }

    /// Sends the program one of the user events that its file defines.
    pub fn send(&mut self, event: &str, args: &[i16]) -> Result<(), Error> {
        let known = self.program().map_or(&[][..], |(file, _)| file.events());
        let unknown = || Mistake::unknown(NameKind::UserEvent, event, known.iter().map(|(name, _)| name.as_str()));
        let id = known
            .iter()
            .rposition(|(name, _)| name == event)
            .ok_or_else(|| Error::Name(unknown().text().en))?;
        check_size(event, known[id].1, args.len())?;
        let frame = Frame {
            source: HOST,
            message: Message::Event {
                id: id as u16,
                args: args.to_vec(),
            },
        };
        self.simulator.world.send_to(self.number, frame);
        Ok(())
    }

    /// The user events that it has emitted since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.simulator.seats[self.number].events)
    }

    /// Where it truly is.
    pub fn pose(&self) -> Pose {
        let sheet::Pose { position, heading } = self.simulator.world.pose_of(self.number);
        Pose {
            x: position.x,
            y: position.y,
            degrees: heading.to_degrees(),
        }
    }

    /// How often it has run into a wall, a cylinder or a robot, or been run into.
    pub fn collisions(&self) -> u32 {
        self.simulator.world.robots[self.number].mishaps.collisions
    }

    /// When it passed the floor's edge, if it has.
    pub fn left_floor(&self) -> Option<Duration> {
        self.simulator.world.robots[self.number].mishaps.left_floor
    }

    /// A sentence for each thing that its programs have used and the simulator does not model.
    pub fn warnings(&self) -> Vec<String> {
        self.simulator.world.robots[self.number].thymio.warnings().to_vec()
    }

    fn program(&self) -> Option<&(ProgramFile, Compiled)> {
        self.simulator.seats[self.number].program.as_ref()
    }

    fn place(&self, name: &str) -> Result<Place, Error> {
        let own = self.program().into_iter().flat_map(|(_, compiled)| &compiled.variables);
        let all = || {
            own.clone()
                .map(|(name, place)| (name.as_str(), *place))
                .chain(self.simulator.node.places())
        };
        let unknown = || {
            Error::Name(
                Mistake::unknown(NameKind::Variable, name, all().map(|(known, _)| known))
                    .text()
                    .en,
            )
        };
        all()
            .find(|(known, _)| *known == name)
            .map(|(_, place)| place)
            .ok_or_else(unknown)
    }

    fn ask(&mut self, request: Request) {
        self.simulator.world.robots[self.number].thymio.obey_at_once(request);
    }
}

fn check_size(name: &str, expected: usize, found: usize) -> Result<(), Error> {
    let wrong = || {
        Error::Name(
            Mistake::WrongSize {
                what: SizeOf::Name(name.to_owned()),
                expected,
                found,
            }
            .text()
            .en,
        )
    };
    if expected == found { Ok(()) } else { Err(wrong()) }
}
