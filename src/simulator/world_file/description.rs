//! The parsed contents of a world file: scenery, robots, button presses and checks.

use std::sync::Arc;
use std::time::Duration;

use super::check::Check;
use super::source::{MAX_ROBOTS, SourceLocation, WorldError, too_many_robots};
use crate::aseba::aesl::{ProgramError, ProgramFile};
use crate::aseba::compiler::Compiled;
use crate::aseba::firmware::Firmware;
use crate::message::{Text, text};
use crate::robots::sheet::{Page, Pose};
use crate::simulator::collisions::hull;
use crate::simulator::paper::Desk;
use crate::simulator::profile::Profile;
use crate::simulator::scenery::Scenery;
use crate::simulator::thymio::Button;
use crate::simulator::world::{World, WorldSetup};
use crate::simulator::{collisions, convex};

#[derive(Clone, Debug)]
pub struct WorldFile {
    pub name: String,
    pub seconds: Option<Duration>,
    pub profile: Profile,
    pub firmware: Firmware,
    pub scenery: Arc<Scenery>,
    pub robots: Vec<RobotEntry>,
    pub(super) presses: Vec<Press>,
    pub checks: Vec<Check>,
    /// Warnings about the parts of the file that the simulator has left out.
    pub warnings: Vec<Text>,
    /// The error from reading the floor picture of a Playground file, if that failed. Such a world can still run, but
    /// it may not have checks.
    pub(super) missing_picture: Option<WorldError>,
}

#[derive(Clone, Debug)]
pub struct RobotEntry {
    pub name: String,
    pub place: Pose,
    /// The robot's program, or the error from reading its file. The error is deferred, because it does not matter if
    /// the caller replaces the program with another.
    pub program: Option<Result<ProgramFile, WorldError>>,
    /// The TCP port on which `morpion sim` first tries to serve this robot.
    pub port: Option<u16>,
    /// Whether the robot comes from a Playground file, so that a TOML file with that `base` may still override it.
    pub(super) is_from_base: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Press {
    pub(super) origin: SourceLocation,
    pub(super) time: Duration,
    pub(super) robot: usize,
    pub(super) button: Button,
    pub(super) length: Duration,
}

impl WorldFile {
    pub(super) fn new(name: String, scenery: Scenery) -> Self {
        Self {
            name,
            seconds: None,
            profile: Profile::typical(),
            firmware: Firmware::LATEST,
            scenery: Arc::new(scenery),
            robots: Vec::new(),
            presses: Vec::new(),
            checks: Vec::new(),
            warnings: Vec::new(),
            missing_picture: None,
        }
    }

    /// Overrides the world's profile and firmware with those that are given.
    pub fn with(self, profile: Option<Profile>, firmware: Option<Firmware>) -> Self {
        Self {
            profile: profile.unwrap_or(self.profile),
            firmware: firmware.unwrap_or(self.firmware),
            ..self
        }
    }

    pub fn add_robot(&mut self, place: Pose) -> Result<(), WorldError> {
        let name = self.free_name("thymio");
        let conflict = (self.robots.len() == MAX_ROBOTS).then(too_many_robots);
        if let Some(cause) = conflict.or_else(|| self.conflict(&name, place, self.robots.len(), 0.0)) {
            return Err(WorldError::about_file(&self.name, cause));
        }
        self.robots.push(RobotEntry {
            name,
            place,
            program: None,
            port: None,
            is_from_base: false,
        });
        Ok(())
    }

    /// Returns a name that no robot has yet: `wanted` itself if it is unused, and otherwise `wanted` followed by a
    /// number.
    pub(super) fn free_name(&self, wanted: &str) -> String {
        let numbered = (2..).map(|number| format!("{wanted} {number}"));
        let mut names = std::iter::once(wanted.to_owned()).chain(numbered);
        let is_free = |name: &String| self.robots.iter().all(|robot| robot.name != *name);
        names.find(is_free).expect("the numbers never end")
    }

    /// Returns the pose near `place` at which a robot overlaps no obstacle and no other robot. Returns `place`
    /// unchanged if it is already free, or if no free pose is found.
    pub(super) fn nearest_free_place(&self, place: Pose) -> Pose {
        collisions::resolve(place, place, |pose| {
            let own = hull(pose);
            let out_of_obstacles = self
                .scenery
                .obstacles
                .iter()
                .map(|obstacle| convex::separation(&own, &obstacle.outline));
            let out_of_robots = self
                .robots
                .iter()
                .map(|robot| convex::separation(&own, &hull(robot.place)));
            out_of_obstacles.chain(out_of_robots).flatten().next()
        })
    }

    /// Returns the reason why robot `number` cannot start at `place`: it is off the floor, or it overlaps an obstacle
    /// or another robot by more than `tolerance` millimetres. Returns `None` if the robot can start there.
    pub(super) fn conflict(&self, name: &str, place: Pose, number: usize, tolerance: f64) -> Option<Text> {
        let own = hull(place);
        let overlaps = |outline: &[_]| convex::separation(&own, outline).is_some_and(|push| push.length() > tolerance);
        let floor = self.scenery.floor.as_ref().and_then(|floor| floor.bounds);
        if floor.is_some_and(|floor| !floor.contains(place.position)) {
            return Some(text!("world_file.starts_off_floor", name));
        }
        if self
            .scenery
            .obstacles
            .iter()
            .any(|obstacle| overlaps(&obstacle.outline))
        {
            return Some(text!("world_file.starts_in_obstacle", name));
        }
        let mut others = self.robots.iter().enumerate().filter(|(other, _)| *other != number);
        let other = &others.find(|(_, other)| overlaps(&hull(other.place)))?.1.name;
        Some(text!("world_file.starts_in_robot", name, other))
    }

    pub fn names(&self) -> Vec<String> {
        self.robots.iter().map(|robot| robot.name.clone()).collect()
    }

    pub fn compile_programs(&self) -> Result<WorldPrograms, ProgramError> {
        let node = self.firmware.description();
        let compile = |file: &Result<ProgramFile, WorldError>| {
            let file = file.clone()?;
            let compiled = file.compile(&node)?;
            Ok((file, compiled))
        };
        let programs = self
            .robots
            .iter()
            .map(|robot| robot.program.as_ref().map(compile).transpose());
        programs.collect()
    }

    /// Creates the simulated world, in which each robot has its own cable and has started its program from `programs`.
    pub fn build(&self, seed: u64, programs: &WorldPrograms) -> World {
        let mut world = World::new(&WorldSetup {
            seed,
            profile: self.profile.clone(),
            page: Page::A3,
            desk: Desk::Light,
            robots: self.robots.iter().map(|robot| (self.firmware, robot.place)).collect(),
            radio: false,
            scenery: self.scenery.clone(),
        });
        for (robot, program) in world.robots.iter_mut().zip(programs) {
            if let Some((_, compiled)) = program {
                robot.thymio.start(&compiled.bytecode);
            }
        }
        world
    }

    /// Returns a warning if a button press is scheduled too late to happen in a run of this length.
    pub fn warning_of_a_late_press(&self, length: Duration) -> Option<Text> {
        let words = text!("world_file.late_press");
        let late = self.presses.iter().find(|press| press.time >= length)?;
        Some(Text::verbatim(late.origin.place()).colon(&words))
    }

    /// Schedules the file's button presses in `world`. Their times are counted from the world's current time.
    pub fn schedule_presses(&self, world: &mut World) {
        for press in &self.presses {
            world.press(press.robot, press.button, press.time, press.length);
        }
    }
}

/// For each robot of a world, its program's source file and compiled form, or `None` if it has no program.
pub type WorldPrograms = Vec<Option<(ProgramFile, Compiled)>>;
