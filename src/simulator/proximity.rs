//! Simulates the seven horizontal proximity sensors. Their positions, the three rays of each and their response curve
//! are the same as in Aseba Playground.

use std::sync::LazyLock;

use kurbo::{Point, Vec2};

use super::collisions::HULL;
use super::convex::{self, Side};
use crate::robots::sheet::{NOSE, Pose};

/// Each sensor's position, in millimetres forward and left of the pen hole, and its direction in degrees. The five
/// front sensors come first, from left to right, and then the two back sensors.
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
/// The height of the proximity sensors above the floor. They do not detect an obstacle that is lower than this.
pub const HEIGHT_MM: f64 = 34.0;
const AT_CONTACT: f64 = 4505.0;
/// The distance to an obstacle at which a sensor reads half of its value at contact.
const HALF_AT_MM: f64 = 85.4;
/// The angle between a sensor's middle ray and each of its two outer rays, in radians.
const SPREAD: f64 = 15.0_f64.to_radians();
/// The radius of a circle that contains all three rays of a sensor, centred on the midpoint of the middle ray.
const FAN_MM: f64 = 75.0;

/// Each sensor's position and the unit vectors of its three rays, middle ray first, for a robot that faces along x.
static FANS: LazyLock<[(Vec2, [Vec2; 3]); 7]> = LazyLock::new(|| {
    SENSORS.map(|(forward, left, degrees)| {
        let rays = [0.0, -SPREAD, SPREAD].map(|turn| Vec2::from_angle(degrees.to_radians() + turn));
        (Vec2::new(forward, left), rays)
    })
});

/// One reading of a robot's proximity sensors. It accumulates, for each ray, the distance to the nearest obstacle that
/// has been added so far.
pub struct ProximityScan {
    robot: Pose,
    forward: Vec2,
    lengths: [[f64; 3]; 7],
}

impl ProximityScan {
    pub fn new(robot: Pose) -> Self {
        Self {
            robot,
            forward: Vec2::from_angle(robot.heading),
            lengths: [[f64::INFINITY; 3]; 7],
        }
    }

    pub fn add_obstacle(&mut self, outline: &[Side]) {
        let turned = |part: Vec2| self.forward * part.x + self.forward.turn_90() * part.y;
        for ((place, rays), lengths) in FANS.iter().zip(&mut self.lengths) {
            let sensor_position = self.robot.position + turned(*place);
            if !convex::is_within(outline, sensor_position + turned(rays[0]) * RANGE_MM / 2.0, FAN_MM) {
                continue;
            }
            for (ray, length) in rays.iter().zip(lengths) {
                if let Some(found) = convex::ray_length(outline, sensor_position, turned(*ray), RANGE_MM) {
                    *length = length.min(found);
                }
            }
        }
    }

    /// Casts the rays against another robot at the pose `other`. Each ray is first tested against that robot's bounding
    /// circle, which rejects most rays far faster than a test against its outline.
    pub fn add_robot(&mut self, other: Pose) {
        let offset = other.position - self.robot.position;
        let centre = Vec2::new(self.forward.dot(offset), self.forward.cross(offset));
        // Transforming a few rays into the other robot's coordinates is cheaper than transforming its whole outline.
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
                let sensor_position = Point::ZERO - turned(way);
                if let Some(found) = convex::ray_length(&*HULL, sensor_position, turned(*ray), RANGE_MM) {
                    *length = length.min(found);
                }
            }
        }
    }

    /// Returns the seven values of `prox.horizontal`. When a sensor faces a flat wall, the terms for its outer rays
    /// cancel out, and the reading is simply the response to the wall's distance.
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
            let [mut quick, mut plain] = [ProximityScan::new(one), ProximityScan::new(one)];
            quick.add_robot(other);
            plain.add_obstacle(&hull(other));
            assert_eq!(quick.readings(), plain.readings());
            seen += usize::from(plain.readings() != [0; 7]);
        }
        assert!(seen > 1000);
    }
}
