//! The seven horizontal sensors. Their places, their three rays and their response are those of Aseba Playground.

use std::sync::LazyLock;

use kurbo::{Point, Vec2};

use super::collisions::HULL;
use super::convex::{self, Side};
use crate::robots::sheet::{NOSE, Pose};

/// Forward and left of the pen hole, and degrees: the front from left to right, then the back.
const SENSORS: [(f64, f64, f64); 7] = [
    (62.0, 48.5, 40.0),
    (75.0, 25.5, 20.0),
    (79.5, 0.0, 0.0),
    (75.0, -25.5, -20.0),
    (62.0, -48.5, -40.0),
    (-29.5, 29.5, 180.0),
    (-29.5, -29.5, 180.0),
];
pub const RANGE_MM: f64 = 140.0;
/// A lower obstacle is not seen.
pub const HEIGHT_MM: f64 = 34.0;
const AT_CONTACT: f64 = 4505.0;
/// Where the reading has fallen to half.
const HALF_AT_MM: f64 = 85.4;
/// Between a sensor's middle ray and each of the other two.
const SPREAD: f64 = 15.0_f64.to_radians();
/// No point of a sensor's rays is further than this from the middle of its middle ray.
const FAN_MM: f64 = 75.0;

/// For each sensor of a robot that faces along x: its place, and its rays with the middle one first.
static FANS: LazyLock<[(Vec2, [Vec2; 3]); 7]> = LazyLock::new(|| {
    SENSORS.map(|(forward, left, degrees)| {
        let rays = [0.0, -SPREAD, SPREAD].map(|turn| Vec2::from_angle(degrees.to_radians() + turn));
        (Vec2::new(forward, left), rays)
    })
});

/// What one robot's rays have met so far.
pub struct Glance {
    robot: Pose,
    forward: Vec2,
    lengths: [[f64; 3]; 7],
}

impl Glance {
    pub fn new(robot: Pose) -> Self {
        Self {
            robot,
            forward: Vec2::from_angle(robot.heading),
            lengths: [[f64::INFINITY; 3]; 7],
        }
    }

    pub fn look_at(&mut self, outline: &[Side]) {
        let turned = |part: Vec2| self.forward * part.x + self.forward.turn_90() * part.y;
        for ((place, rays), lengths) in FANS.iter().zip(&mut self.lengths) {
            let eye = self.robot.position + turned(*place);
            if !convex::is_within(outline, eye + turned(rays[0]) * RANGE_MM / 2.0, FAN_MM) {
                continue;
            }
            for (ray, length) in rays.iter().zip(lengths) {
                if let Some(found) = convex::ray_length(outline, eye, turned(*ray), RANGE_MM) {
                    *length = length.min(found);
                }
            }
        }
    }

    /// Most rays pass outside the circle round the other robot, which is far quicker to find than its outline.
    pub fn look_at_robot(&mut self, other: Pose) {
        let offset = other.position - self.robot.position;
        let centre = Vec2::new(self.forward.dot(offset), self.forward.cross(offset));
        // Turning a few rays into the other robot's axes is less work than turning its outline.
        let forward = Vec2::from_angle(self.robot.heading - other.heading);
        let turned = |part: Vec2| forward * part.x + forward.turn_90() * part.y;
        for ((place, rays), lengths) in FANS.iter().zip(&mut self.lengths) {
            let way = centre - *place;
            if (way - rays[0] * RANGE_MM / 2.0).length_squared() > (FAN_MM + NOSE).powi(2) {
                continue;
            }
            for (ray, length) in rays.iter().zip(lengths) {
                if ray.cross(way).abs() > NOSE {
                    continue;
                }
                let eye = Point::ZERO - turned(way);
                if let Some(found) = convex::ray_length(&*HULL, eye, turned(*ray), RANGE_MM) {
                    *length = length.min(found);
                }
            }
        }
    }

    /// Facing a wall, the outer rays' light cancels out, and the reading is the response to its distance.
    pub fn readings(&self) -> [i16; 7] {
        self.lengths.map(|[middle, right, left]| {
            let outer = response(right) + response(left) - 2.0 * response(middle / SPREAD.cos());
            (response(middle) + outer).clamp(0.0, AT_CONTACT) as i16
        })
    }
}

fn response(mm: f64) -> f64 {
    if mm > RANGE_MM {
        0.0
    } else {
        AT_CONTACT / (1.0 + (mm / HALF_AT_MM).powi(2))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simulator::collisions::hull;
    use crate::simulator::random::Random;

    #[test]
    fn a_robot_is_seen_just_as_its_outline_would_be() {
        let mut rng = Random::new(1);
        let mut seen = 0;
        for _ in 0..5000 {
            let [one, other] = [(); 2].map(|()| Pose::new(rng.within(200.0), rng.within(200.0), rng.within(180.0)));
            let [mut quick, mut plain] = [Glance::new(one), Glance::new(one)];
            quick.look_at_robot(other);
            plain.look_at(&hull(other));
            assert_eq!(quick.readings(), plain.readings());
            seen += usize::from(plain.readings() != [0; 7]);
        }
        assert!(seen > 1000);
    }
}
