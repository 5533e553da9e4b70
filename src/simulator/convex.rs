//! Geometry of convex polygons in the plane: the overlap of two polygons, and the intersection of a ray with one.

use kurbo::{Point, Vec2};

/// The tolerance of the overlap test. A shallower overlap is ignored, so that a body that has just been pushed out of
/// an obstacle no longer collides with it.
const TOUCHING_MM: f64 = 1e-6;

/// One side of a convex polygon. The side begins at `corner`, and ends at the next side's corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Side {
    pub corner: Point,
    /// The side's unit normal, which points out of the polygon.
    pub normal: Vec2,
}

impl Side {
    /// The signed distance from this side's line to `point`. It is negative on the polygon's side of the line.
    fn distance_to(self, point: Point) -> f64 {
        self.normal.dot(point - self.corner)
    }
}

/// Builds the sides of a convex polygon. The corners must be distinct, and in anticlockwise order.
pub fn sides_of(corners: &[Point]) -> Vec<Side> {
    let next_corners = corners.iter().cycle().skip(1);
    let side = |(corner, next): (&Point, &Point)| Side {
        corner: *corner,
        normal: -(*next - *corner).normalize().turn_90(),
    };
    corners.iter().zip(next_corners).map(side).collect()
}

/// Whether `point` is inside the outline or within `distance` of it. Near a corner, the result may also be true for a
/// point that is slightly further away.
pub fn is_within(outline: &[Side], point: Point, distance: f64) -> bool {
    outline.iter().all(|side| side.distance_to(point) <= distance)
}

/// Returns the shortest displacement that moves `body` out of `obstacle`, or `None` if they do not overlap.
pub fn separation(body: &[Side], obstacle: &[Side]) -> Option<Vec2> {
    let [outward, inward] = [shallowest(obstacle, body)?, shallowest(body, obstacle)?];
    Some(if outward.1 <= inward.1 {
        outward.0 * outward.1
    } else {
        -inward.0 * inward.1
    })
}

/// Finds the side of `outline` that the polygon `other` penetrates least, and returns that side's normal and the depth
/// of penetration. Returns `None` if one of the sides separates the two polygons.
fn shallowest(outline: &[Side], other: &[Side]) -> Option<(Vec2, f64)> {
    let mut best = (Vec2::ZERO, f64::INFINITY);
    for side in outline {
        let depths = other.iter().map(|theirs| -side.distance_to(theirs.corner));
        let depth = depths.fold(f64::NEG_INFINITY, f64::max);
        if depth <= TOUCHING_MM {
            return None;
        }
        if depth < best.1 {
            best = (side.normal, depth);
        }
    }
    Some(best)
}

/// Returns the distance along a ray to where it hits the outline, or `None` if it does not hit within `length`.
/// `direction` must be a unit vector.
pub fn ray_length(outline: &[Side], from: Point, direction: Vec2, length: f64) -> Option<f64> {
    // Converts a side's corner to the ray's coordinates: x along the ray, and y to its left.
    let seen = |side: &Side| Vec2::new(direction.dot(side.corner - from), direction.cross(side.corner - from));
    let mut start = seen(outline.last()?);
    for end in outline.iter().map(seen) {
        // The corners go anticlockwise, so the ray's line enters by the side that runs from its left to its right.
        if start.y >= 0.0 && end.y <= 0.0 && start.y > end.y {
            let ahead = start.lerp(end, start.y / (start.y - end.y)).x;
            return if ahead >= 0.0 {
                (ahead <= length).then_some(ahead)
            } else {
                is_within(outline, from, 0.0).then_some(0.0)
            };
        }
        start = end;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::robots::sheet::Pose;
    use crate::simulator::collisions::hull;
    use crate::simulator::random::Random;

    #[test]
    fn a_ray_ends_where_a_walk_along_it_first_steps_inside() {
        const STEP_MM: f64 = 0.01;
        let mut rng = Random::new(1);
        let outline = hull(Pose::new(10.0, -20.0, 30.0));
        let mut hits = 0;
        for _ in 0..500 {
            let from = rng.in_disc(200.0).to_point();
            let direction = rng.direction();
            let mut walk = (0..=14_000).map(|step| f64::from(step) * STEP_MM);
            let walked = walk.find(|mm| is_within(&outline, from + direction * *mm, 0.0));
            let found = ray_length(&outline, from, direction, 140.0);
            assert_eq!(found.is_some(), walked.is_some(), "from {from} towards {direction}");
            if let (Some(found), Some(walked)) = (found, walked) {
                assert!((found - walked).abs() <= STEP_MM, "from {from} towards {direction}");
                hits += 1;
            }
        }
        assert!(hits > 50);
    }

    #[test]
    fn a_ray_that_grazes_a_side_meets_it_on_either_hand() {
        for low in [-10.0, 0.0] {
            let corners = [(50.0, low), (60.0, low), (60.0, low + 10.0), (50.0, low + 10.0)];
            let outline = sides_of(&corners.map(Point::from));
            assert_eq!(
                ray_length(&outline, Point::ZERO, Vec2::new(1.0, 0.0), 140.0),
                Some(50.0)
            );
        }
    }
}
