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
    let mut enters = 0.0;
    let mut leaves = length;
    for side in outline {
        let distance = side.distance_to(from);
        let approach = -side.normal.dot(direction);
        // A side that the ray crosses outside what is left of it changes nothing, and needs no division.
        if approach > 0.0 {
            if distance > enters * approach {
                enters = distance / approach;
            }
        } else if distance > 0.0 {
            return None;
        } else if distance > leaves * approach {
            leaves = distance / approach;
        }
        if enters > leaves {
            return None;
        }
    }
    Some(enters)
}
