//! The seven horizontal sensors. The only things that they can see are other robots.

use kurbo::{Line, ParamCurve, Point, Vec2};

use crate::sheet::{NOSE, Pose};

/// Forward and left of the pen hole, and degrees: the front from left to right, then the back.
const SENSORS: [(f64, f64, f64); 7] = [
    (63.0, 49.3, 38.0),
    (75.6, 26.1, 19.0),
    (80.0, 0.0, 0.0),
    (75.6, -26.1, -19.0),
    (63.0, -49.3, -38.0),
    (-30.0, 30.5, 180.0),
    (-30.0, -30.5, 180.0),
];
/// These three are Aseba Playground's: the range, the reading at contact, and where it has fallen to half.
const RANGE_MM: f64 = 140.0;
const AT_CONTACT: f64 = 4505.0;
const HALF_AT_MM: f64 = 85.4;

pub fn read(robot: Pose, others: impl Iterator<Item = Pose>) -> [i16; 7] {
    let mut readings = [0; 7];
    for other in others.filter(|other| other.position.distance(robot.position) < RANGE_MM + 2.0 * NOSE) {
        let outline = other.outline();
        for (reading, (forward, left, degrees)) in readings.iter_mut().zip(SENSORS) {
            let eye = robot.of(Vec2::new(forward, left));
            let ray = Line::new(
                eye,
                eye + Vec2::from_angle(robot.heading + degrees.to_radians()) * RANGE_MM,
            );
            for mm in outline
                .windows(2)
                .filter_map(|side| hit(ray, side[0], side[1]))
                .map(|at| at.distance(eye))
            {
                *reading = (*reading).max((AT_CONTACT / (1.0 + (mm / HALF_AT_MM).powi(2))) as i16);
            }
        }
    }
    readings
}

fn hit(ray: Line, from: Point, to: Point) -> Option<Point> {
    let along = ray.p1 - ray.p0;
    let side = to - from;
    let offset = from - ray.p0;
    let shares = [offset.cross(side), offset.cross(along)].map(|cross| cross / along.cross(side));
    shares
        .iter()
        .all(|share| (0.0..=1.0).contains(share))
        .then(|| ray.eval(shares[0]))
}
