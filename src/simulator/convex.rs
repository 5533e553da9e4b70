//! Convex outlines seen from above: where two overlap, and where a ray meets one.

use kurbo::{Point, Vec2};

/// A shallower overlap counts as none, so that a body that has been pushed out is free.
const TOUCHING_MM: f64 = 1e-6;

/// It begins at a corner, and the next side begins at its end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Side {
    pub corner: Point,
    /// Of length 1, and pointing out.
    pub normal: Vec2,
}

impl Side {
    /// Negative on the inner side.
    fn distance_to(self, point: Point) -> f64 {
        self.normal.dot(point - self.corner)
    }
}

/// The corners go anticlockwise, and no two are alike.
pub fn sides_of(corners: &[Point]) -> Vec<Side> {
    let next_corners = corners.iter().cycle().skip(1);
    let side = |(corner, next): (&Point, &Point)| Side {
        corner: *corner,
        normal: -(*next - *corner).normalize().turn_90(),
    };
    corners.iter().zip(next_corners).map(side).collect()
}

/// Near a corner it may also say so of a point that is a little further off.
pub fn is_within(outline: &[Side], point: Point, distance: f64) -> bool {
    outline.iter().all(|side| side.distance_to(point) <= distance)
}

/// The shortest move that takes `body` out of `obstacle`, if they overlap.
pub fn way_out(body: &[Side], obstacle: &[Side]) -> Option<Vec2> {
    let [outward, inward] = [shallowest(obstacle, body)?, shallowest(body, obstacle)?];
    Some(if outward.1 <= inward.1 {
        outward.0 * outward.1
    } else {
        -inward.0 * inward.1
    })
}

/// The normal of the side that `other` reaches least far behind, and how far. `None` if a side keeps them apart.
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

/// How far a ray goes before it meets the outline, if that is within `length`. `direction` is of length 1.
pub fn ray_length(outline: &[Side], from: Point, direction: Vec2, length: f64) -> Option<f64> {
    // A corner as the ray sees it: x ahead, and y to the left.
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
