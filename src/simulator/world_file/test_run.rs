//! One run of a world from its start to its end, under its checks.

use std::time::Duration;

use super::check::{Check, Watch};
use super::description::{WorldFile, WorldPrograms};
use super::source::WorldError;
use crate::message::Text;
use crate::robots::bus::loaded_program::locate_fault;
use crate::simulator::world::World;

/// Between two looks of the checks. It is shorter than a robot's step, so they miss none.
pub const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// A world with its programs, which can be run with any seed.
pub struct WorldTest<'a> {
    file: &'a WorldFile,
    pub programs: WorldPrograms,
    watches: Vec<Watch<'a>>,
    length: Duration,
}

#[derive(Clone, Debug)]
pub struct CheckFailure<'a> {
    /// `None` is a fault in a program.
    pub check: Option<&'a Check>,
    pub robot: usize,
    pub time: Duration,
    pub found: Text,
}

impl<'a> WorldTest<'a> {
    /// Fails if a check can never be made.
    pub fn new(file: &'a WorldFile, programs: WorldPrograms, length: Duration) -> Result<Self, WorldError> {
        let node = file.firmware.description();
        let watch = |check: &'a Check| {
            let program = programs[check.robot].as_ref().map(|(_, compiled)| compiled);
            check.watch(program, &node, length)
        };
        let watches = file.checks.iter().map(watch).collect::<Result<_, _>>()?;
        Ok(Self {
            file,
            programs,
            watches,
            length,
        })
    }

    /// `observe` sees the world at its start, and after each [`POLL_INTERVAL`].
    pub fn run(&self, seed: u64, mut observe: impl FnMut(&World)) -> (World, Vec<CheckFailure<'a>>) {
        let mut world = self.file.build(seed, &self.programs);
        self.file.schedule_presses(&mut world);
        for port in &mut world.ports {
            port.set_plugged(false);
        }
        let mut watches = self.watches.clone();
        let mut failures = Vec::new();
        observe(&world);
        loop {
            world.advance(self.length.min(world.now() + POLL_INTERVAL));
            observe(&world);
            let time = world.now();
            for watch in &mut watches {
                if let Some(found) = watch.look(&world) {
                    let check = watch.check;
                    failures.push(CheckFailure {
                        check: Some(check),
                        robot: check.robot,
                        time,
                        found,
                    });
                }
            }
            for (robot, program) in self.programs.iter().enumerate() {
                if let (Some((pc, fault)), Some((file, compiled))) = (world.robots[robot].thymio.take_fault(), program)
                {
                    let found = locate_fault(pc, &fault, file, compiled);
                    failures.push(CheckFailure {
                        check: None,
                        robot,
                        time,
                        found,
                    });
                }
            }
            if time >= self.length {
                return (world, failures);
            }
        }
    }
}
