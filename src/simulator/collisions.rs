//! A robot's body against obstacles and other robots. It slides or stalls, and never pushes.

use std::sync::LazyLock;

use kurbo::{Point, Vec2};

use super::convex::{self, Side};
use crate::robots::sheet::Pose;

/// Of plastic against a wall: a guess. A robot that meets a wall within 17° of head-on stalls, and any other slides.
const FRICTION: f64 = 0.3;
/// A body that is not free after so many pushes is wedged.
const MAX_PUSHES: usize = 4;
const HULL_SIDES: usize = 11;

pub type Hull = [Side; HULL_SIDES];

/// Of a robot that stands at the origin, and faces along x.
pub static HULL: LazyLock<Hull> = LazyLock::new(|| {
    let closed = Pose::new(0.0, 0.0, 0.0).outline();
    let sides = convex::sides_of(&closed[..closed.len() - 1]);
    sides.try_into().expect("a Thymio's outline has so many sides")
});

/// The outline of a robot that stands here.
pub fn hull(pose: Pose) -> Hull {
    let forward = Vec2::from_angle(pose.heading);
    let turned = |part: Vec2| forward * part.x + forward.turn_90() * part.y;
    HULL.map(|side| Side {
        corner: pose.position + turned(side.corner.to_vec2()),
        normal: turned(side.normal),
    })
}

/// Where a robot ends that wants to go from `from` to `wanted`. `way_out` frees a body from whatever it overlaps.
pub fn resolve(from: Pose, wanted: Pose, mut way_out: impl FnMut(Pose) -> Option<Vec2>) -> Pose {
    let mut pose = wanted;
    for pushes in 0..=MAX_PUSHES {
        let Some(push) = way_out(pose) else { return pose };
        pose.position += push;
        if pushes == 0 {
            pose.position -= friction(from.position, wanted.position, push);
        }
    }
    from
}

/// The part of a move along a surface that is lost, where the surface pushes back by `push`.
fn friction(from: Point, to: Point, push: Vec2) -> Vec2 {
    let along = push.normalize().turn_90();
    let most = FRICTION * push.length();
    along * along.dot(to - from).clamp(-most, most)
}
