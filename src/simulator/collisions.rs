//! Resolves collisions of a robot with obstacles and other robots. The robot slides along what it hits or stalls
//! against it, and never pushes it away.

use std::sync::LazyLock;

use kurbo::{Point, Vec2};

use super::convex::{self, Side};
use crate::robots::sheet::Pose;

/// The coefficient of friction between the robot's plastic and a wall, which is a guess. A robot that hits a wall
/// within 17° of head-on stalls, and at any other angle it slides.
const FRICTION: f64 = 0.3;
/// The most times that a robot is pushed out of obstacles in one move. If it still overlaps one, it counts as wedged
/// and stays where it was.
const MAX_PUSHES: usize = 4;
const HULL_SIDES: usize = 11;

pub type Hull = [Side; HULL_SIDES];

/// The convex outline of a robot that stands at the origin and faces along the x axis.
pub static HULL: LazyLock<Hull> = LazyLock::new(|| {
    let closed = Pose::new(0.0, 0.0, 0.0).outline();
    let sides = convex::sides_of(&closed[..closed.len() - 1]);
    sides.try_into().expect("a Thymio's outline has so many sides")
});

/// Returns the convex outline of a robot that stands at `pose`.
pub fn hull(pose: Pose) -> Hull {
    let forward = Vec2::from_angle(pose.heading);
    let turned = |part: Vec2| forward * part.x + forward.turn_90() * part.y;
    HULL.map(|side| Side {
        corner: pose.position + turned(side.corner.to_vec2()),
        normal: turned(side.normal),
    })
}

/// Returns the pose that a robot reaches when it tries to move from `from` to `wanted`, after collisions. The callback
/// `separation` returns the displacement that moves a pose out of whatever it overlaps, or `None` if the pose is free.
pub fn resolve(from: Pose, wanted: Pose, mut separation: impl FnMut(Pose) -> Option<Vec2>) -> Pose {
    let mut pose = wanted;
    for pushes in 0..=MAX_PUSHES {
        let Some(push) = separation(pose) else { return pose };
        pose.position += push;
        if pushes == 0 {
            pose.position -= friction(from.position, wanted.position, push);
        }
    }
    from
}

/// Returns the part of the move from `from` to `to` that is lost to friction along a surface. `push` is the
/// displacement by which the surface pushes the robot back.
fn friction(from: Point, to: Point, push: Vec2) -> Vec2 {
    let along = push.normalize().turn_90();
    let most = FRICTION * push.length();
    along * along.dot(to - from).clamp(-most, most)
}
