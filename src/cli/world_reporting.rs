//! The warnings and JSON output about a simulated world that `run`, `sim` and `test` share.

use serde_json::{Value, json};

use super::failure::warning;
use super::language::translated;
use super::output_streams::{printable, tell};
use crate::message::{Text, text};
use crate::robots::bus::loaded_program::locate_fault;
use crate::simulator::world::World;
use crate::simulator::world_file::WorldPrograms;

pub fn tell_warning(words: &Text) {
    let lines: Vec<String> = translated(&warning().colon(words)).lines().map(printable).collect();
    tell(lines.join("\n"));
}

/// Returns a robot's pose, its number of collisions and the time at which it left the floor, as JSON.
pub fn robot_json(world: &World, robot: usize) -> Value {
    let pose = world.pose_of(robot);
    let mishaps = world.robots[robot].mishaps;
    let hundredths = |number: f64| (number * 100.0).round() / 100.0;
    let pose = [pose.position.x, pose.position.y, pose.heading.to_degrees()].map(hundredths);
    json!({
        "pose": pose,
        "collisions": mishaps.collisions,
        "left_floor": mishaps.left_floor.map(|time| hundredths(time.as_secs_f64())),
    })
}

pub fn left_the_floor(name: &str, seconds: f64) -> Text {
    text!("world_test.left_floor", name, seconds = format!("{seconds:.1}"))
}

/// Prints a warning when a robot of a running world first collides, leaves the floor, or has a fault in its program.
/// Each incident is reported once.
pub struct Reporter {
    pub names: Vec<String>,
    /// The programs that were loaded from the world file, for finding the source line of a fault.
    programs: WorldPrograms,
    has_left_floor: Vec<bool>,
    has_collided: Vec<bool>,
    /// For each robot, the run-time fault that has halted its program, until a program runs again.
    pub faults: Vec<Option<Text>>,
}

impl Reporter {
    pub fn new(names: Vec<String>, programs: WorldPrograms) -> Self {
        Self {
            has_left_floor: vec![false; names.len()],
            has_collided: vec![false; names.len()],
            faults: vec![None; names.len()],
            names,
            programs,
        }
    }

    pub fn tell_news(&mut self, world: &mut World) {
        let seconds = world.now().as_secs_f64();
        for (number, (robot, name)) in world.robots.iter_mut().zip(&self.names).enumerate() {
            let left_floor = robot.mishaps.left_floor;
            if !std::mem::replace(&mut self.has_left_floor[number], left_floor.is_some())
                && let Some(time) = left_floor
            {
                tell_warning(&left_the_floor(name, time.as_secs_f64()));
            }
            if robot.mishaps.collisions > 0 && !std::mem::replace(&mut self.has_collided[number], true) {
                tell_warning(&text!("world_test.collision", name, seconds = format!("{seconds:.1}")));
            }
            self.faults[number].take_if(|_| robot.thymio.is_running());
            let Some((pc, fault)) = robot.thymio.take_fault() else {
                continue;
            };
            // Only the world file's own program has known lines. A client that has loaded another program receives
            // that program's faults over its link, so those are not printed.
            self.faults[number] = Some(match self.programs.get(number) {
                Some(Some((file, compiled))) if robot.thymio.loads() == 1 => {
                    let located = locate_fault(pc, &fault, file, compiled);
                    tell_warning(&Text::verbatim(format!("`{name}`")).colon(&located));
                    located
                }
                _ => fault.text(),
            });
        }
    }
}
