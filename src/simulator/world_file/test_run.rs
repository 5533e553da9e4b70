//! Runs a world from start to end, and evaluates its checks along the way.

use std::time::Duration;

use super::check::{Check, CheckMonitor};
use super::description::{WorldFile, WorldPrograms};
use super::source::WorldError;
use crate::message::Text;
use crate::robots::bus::loaded_program::locate_fault;
use crate::simulator::world::World;

/// The simulated time between two evaluations of the checks. It is shorter than a robot's motor step, so the checks see
/// every step.
pub const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// A world with its programs, which can be run with any seed.
pub struct WorldTest<'a> {
    file: &'a WorldFile,
    pub programs: WorldPrograms,
    monitors: Vec<CheckMonitor<'a>>,
    length: Duration,
}

#[derive(Clone, Debug)]
pub struct CheckFailure<'a> {
    /// The check that failed. `None` means that the failure is a run-time fault in the robot's program.
    pub check: Option<&'a Check>,
    pub robot: usize,
    pub time: Duration,
    pub found: Text,
}

impl<'a> WorldTest<'a> {
    /// Prepares a test of `file` whose runs last for `length`. Fails if a check cannot be evaluated, for instance
    /// because its variable does not exist or its time is after the end of the run.
    pub fn new(file: &'a WorldFile, programs: WorldPrograms, length: Duration) -> Result<Self, WorldError> {
        let node = file.firmware.description();
        let monitor = |check: &'a Check| {
            let program = programs[check.robot].as_ref().map(|(_, compiled)| compiled);
            check.monitor(program, &node, length)
        };
        let monitors = file.checks.iter().map(monitor).collect::<Result<_, _>>()?;
        Ok(Self {
            file,
            programs,
            monitors,
            length,
        })
    }

    /// Runs the world with this seed, and returns its final state and the failures. The callback `observe` is called at
    /// the start and after each [`POLL_INTERVAL`].
    pub fn run(&self, seed: u64, mut observe: impl FnMut(&World)) -> (World, Vec<CheckFailure<'a>>) {
        let mut world = self.file.build(seed, &self.programs);
        self.file.schedule_presses(&mut world);
        for port in &mut world.ports {
            port.set_plugged(false);
        }
        let mut monitors = self.monitors.clone();
        let mut failures = Vec::new();
        observe(&world);
        loop {
            world.advance(self.length.min(world.now() + POLL_INTERVAL));
            observe(&world);
            let time = world.now();
            for monitor in &mut monitors {
                if let Some(found) = monitor.evaluate(&world) {
                    let check = monitor.check;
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
