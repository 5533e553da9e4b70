//! What a robot meets: obstacles, other robots, their infrared, and the floor's edge.

use std::time::Duration;

use kurbo::{Rect, Vec2};

use super::World;
use crate::robots::sheet::{NOSE, Pose};
use crate::simulator::collisions::hull;
use crate::simulator::proximity::{Glance, RANGE_MM};
use crate::simulator::{collisions, convex};

/// A touch that follows another so soon is part of the same collision.
const ONE_COLLISION: Duration = Duration::from_millis(500);
/// Morpion's sheet lies in the middle of it. A robot that leaves it is reported, and drives on.
const DESK: Rect = Rect::new(-1000.0, -1000.0, 1000.0, 1000.0);

/// What lay within the sensors' range at their last reading. Nothing else can be touched before the next.
#[derive(Clone, Debug, Default)]
pub struct Neighbours {
    obstacles: Vec<usize>,
    robots: Vec<usize>,
}

/// What has befallen a robot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mishaps {
    pub collisions: u32,
    /// When its axle passed the floor's edge.
    pub left_floor: Option<Duration>,
    last_touch: Option<Duration>,
}

impl Mishaps {
    fn note_touch(&mut self, now: Duration) {
        let is_new = self
            .last_touch
            .replace(now)
            .is_none_or(|last| now > last + ONE_COLLISION);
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

    /// The move that frees the robot at `pose` from something, and the other robot if that is one.
    fn way_out(&self, index: usize, pose: Pose) -> Option<(Vec2, Option<usize>)> {
        let neighbours = &self.robots[index].neighbours;
        let mut own_hull = None;
        let mut out_of = |outline: &[_]| convex::way_out(own_hull.get_or_insert_with(|| hull(pose)), outline);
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

    /// A hand puts a robot down beside a wall, and not into it.
    pub(super) fn make_room_for(&mut self, index: usize) {
        self.find_neighbours(index);
        let pose = self.robots[index].body.pose;
        let free = collisions::resolve(pose, pose, |pose| Some(self.way_out(index, pose)?.0));
        self.robots[index].body.put_at(free);
    }

    /// How far the robot gets on its way to `wanted`.
    pub(super) fn drive_towards(&mut self, index: usize, wanted: Pose) -> Pose {
        let now = self.now();
        let mut touched = None;
        let reached = collisions::resolve(self.robots[index].body.pose, wanted, |pose| {
            let (push, other) = self.way_out(index, pose)?;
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
            // It has fallen, and its wheels turn in the air.
            robot.body.lifted |= self.scenery.floor.is_some();
        }
        reached
    }

    pub(super) fn look_around(&mut self, index: usize) {
        self.find_neighbours(index);
        let robot = &self.robots[index];
        let Neighbours { obstacles, robots } = &robot.neighbours;
        let mut readings = [0; 7];
        if !robot.body.lifted && obstacles.len() + robots.len() > 0 {
            let mut glance = Glance::new(robot.body.pose);
            for obstacle in obstacles.iter().map(|number| &self.scenery.obstacles[*number]) {
                if !obstacle.is_low {
                    glance.look_at(&obstacle.outline);
                }
            }
            for other in robots {
                glance.look_at_robot(self.robots[*other].body.pose);
            }
            readings = glance.readings();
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
