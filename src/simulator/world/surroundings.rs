//! How a robot interacts with its surroundings: collisions, proximity sensing, infrared messages and the floor's edge.

use std::time::Duration;

use kurbo::{Rect, Vec2};

use super::World;
use crate::robots::sheet::{NOSE, Pose};
use crate::simulator::collisions::hull;
use crate::simulator::proximity::{ProximityScan, RANGE_MM};
use crate::simulator::{collisions, convex};

/// A contact that follows the previous contact within this time counts as part of the same collision.
const COLLISION_MERGE_WINDOW: Duration = Duration::from_millis(500);
/// The bounds of the desk, which has Morpion's sheet at its centre. A robot that crosses them is reported as having
/// left the floor, but keeps driving.
const DESK: Rect = Rect::new(-1000.0, -1000.0, 1000.0, 1000.0);

/// The indices of the obstacles and robots that were within a robot's sensor range at its last reading. The robot
/// cannot reach anything else before the next reading, so collisions are tested only against these.
#[derive(Clone, Debug, Default)]
pub struct Neighbours {
    obstacles: Vec<usize>,
    robots: Vec<usize>,
}

/// A record of a robot's accidents: its collisions, and whether it has left the floor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mishaps {
    pub collisions: u32,
    /// The time at which the centre of the robot's axle crossed the floor's edge, if it has.
    pub left_floor: Option<Duration>,
    last_touch: Option<Duration>,
}

impl Mishaps {
    fn note_touch(&mut self, now: Duration) {
        let is_new = self
            .last_touch
            .replace(now)
            .is_none_or(|last| now > last + COLLISION_MERGE_WINDOW);
        self.collisions += u32::from(is_new);
    }
}

impl World {
    pub(super) fn find_neighbours(&mut self, index: usize) {
        let mut neighbours = std::mem::take(&mut self.robots[index].neighbours);
        let here = self.robots[index].body.pose.position;
        let obstacles = self.scenery.obstacles.iter().enumerate();
        let near = obstacles.filter(|(_, obstacle)| convex::is_within(&obstacle.outline, here, NOSE + RANGE_MM));
        neighbours.obstacles.clear();
        neighbours.obstacles.extend(near.map(|(number, _)| number));
        neighbours.robots.clear();
        for (other, robot) in self.robots.iter().enumerate() {
            let is_near = robot.body.pose.position.distance_squared(here) < (2.0 * NOSE + RANGE_MM).powi(2);
            if is_near && other != index && !robot.body.lifted {
                neighbours.robots.push(other);
            }
        }
        self.robots[index].neighbours = neighbours;
    }

    /// If robot `index` would overlap an obstacle or another robot at `pose`, returns the displacement that separates
    /// them. When it overlaps another robot, that robot's index is returned too.
    fn separation(&self, index: usize, pose: Pose) -> Option<(Vec2, Option<usize>)> {
        let neighbours = &self.robots[index].neighbours;
        let mut own_hull = None;
        let mut out_of = |outline: &[_]| convex::separation(own_hull.get_or_insert_with(|| hull(pose)), outline);
        for obstacle in &neighbours.obstacles {
            let outline = &self.scenery.obstacles[*obstacle].outline;
            if convex::is_within(outline, pose.position, NOSE)
                && let Some(push) = out_of(outline)
            {
                return Some((push, None));
            }
        }
        for other in &neighbours.robots {
            let body = &self.robots[*other].body;
            if body.pose.position.distance_squared(pose.position) < (2.0 * NOSE).powi(2)
                && !body.lifted
                && let Some(push) = out_of(&hull(body.pose))
            {
                return Some((push, Some(*other)));
            }
        }
        None
    }

    /// Moves a robot that has just been put down out of anything that it overlaps, as a person would put it beside a
    /// wall and not inside it.
    pub(super) fn move_out_of_obstacles(&mut self, index: usize) {
        self.find_neighbours(index);
        let pose = self.robots[index].body.pose;
        let free = collisions::resolve(pose, pose, |pose| Some(self.separation(index, pose)?.0));
        self.robots[index].body.put_at(free);
    }

    /// Returns the pose that the robot reaches when it tries to move to `wanted`. Also records any collision, and any
    /// crossing of the floor's edge.
    pub(super) fn drive_towards(&mut self, index: usize, wanted: Pose) -> Pose {
        let now = self.now();
        let mut touched = None;
        let reached = collisions::resolve(self.robots[index].body.pose, wanted, |pose| {
            let (push, other) = self.separation(index, pose)?;
            touched.get_or_insert(other);
            Some(push)
        });
        if let Some(other) = touched {
            for robot in other.into_iter().chain([index]) {
                self.robots[robot].mishaps.note_touch(now);
            }
        }
        let edge = self.scenery.floor.as_ref().map_or(Some(DESK), |floor| floor.bounds);
        if edge.is_some_and(|edge| !edge.contains(reached.position)) {
            let robot = &mut self.robots[index];
            robot.mishaps.left_floor.get_or_insert(now);
            // A robot that leaves a world's floor has fallen off, so it counts as lifted: its wheels turn without
            // moving it.
            robot.body.lifted |= self.scenery.floor.is_some();
        }
        reached
    }

    pub(super) fn read_proximity_sensors(&mut self, index: usize) {
        self.find_neighbours(index);
        let robot = &self.robots[index];
        let Neighbours { obstacles, robots } = &robot.neighbours;
        let mut readings = [0; 7];
        if !robot.body.lifted && obstacles.len() + robots.len() > 0 {
            let mut scan = ProximityScan::new(robot.body.pose);
            for obstacle in obstacles.iter().map(|number| &self.scenery.obstacles[*number]) {
                if !obstacle.is_low {
                    scan.add_obstacle(&obstacle.outline);
                }
            }
            for other in robots {
                scan.add_robot(self.robots[*other].body.pose);
            }
            readings = scan.readings();
        }
        self.robots[index].thymio.sense_obstacles(readings);
    }

    pub(super) fn send_infrared(&mut self, from: usize) {
        let Some(value) = self.robots[from].thymio.infrared_to_send() else {
            return;
        };
        for to in 0..self.robots.len() {
            if let Ok([sender, listener]) = self.robots.get_disjoint_mut([from, to])
                && let Some(heard) = sender.beam.carry(value, &sender.body, &listener.body)
                && !self
                    .scenery
                    .hides(sender.body.pose.position, listener.body.pose.position)
            {
                listener.thymio.hear_infrared(heard);
                self.wakes[to] = listener.next_wake();
            }
        }
    }
}
