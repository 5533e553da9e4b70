//! Finds a square and a cross in the pen's path, wherever they lie and whichever way they are turned.

use std::f64::consts::SQRT_2;

use kurbo::{Line, ParamCurve, ParamCurveNearest, Point, Vec2};

use crate::robots::sheet::{MARK, PenPoint};

/// How far ink may be from a shape's outline, in millimetres.
const TOLERANCE: f64 = 4.0;

/// Reduces a path to its corners by the Ramer-Douglas-Peucker algorithm. No point of the path is further than
/// `tolerance` millimetres from the result.
pub fn corners(path: &[PenPoint], tolerance: f64) -> Vec<Point> {
    let point = |index: usize| path[index].pose.position;
    let Some(last) = path.len().checked_sub(1) else {
        return Vec::new();
    };
    let (mut kept, mut ends) = (vec![0], vec![last]);
    while let Some(&end) = ends.last() {
        let start = kept[kept.len() - 1];
        let chord = Line::new(point(start), point(end));
        let deviations = (start + 1..end).map(|index| (index, chord.nearest(point(index), 0.0).distance_sq));
        match deviations.max_by(|(_, one), (_, other)| one.total_cmp(other)) {
            Some((index, deviation)) if deviation > tolerance * tolerance => ends.push(index),
            _ => kept.extend(ends.pop()),
        }
    }
    kept.into_iter().map(point).collect()
}

pub fn strokes(path: &[PenPoint]) -> Vec<Line> {
    let corners = corners(path, 1.0);
    corners
        .windows(2)
        .map(|ends| Line::new(ends[0], ends[1]))
        .filter(|line| line.length() > 0.0)
        .collect()
}

/// The square that has a corner at `corner`, a side along the unit vector `along`, and another along `across`.
pub fn square(corner: Point, along: Vec2, across: Vec2) -> Vec<Line> {
    let corners = [Vec2::ZERO, along, along + across, across, Vec2::ZERO].map(|offset| corner + offset * MARK);
    corners.windows(2).map(|ends| Line::new(ends[0], ends[1])).collect()
}

/// The diagonals of a square.
pub fn cross_in(square: &[Line]) -> Vec<Line> {
    (0..2)
        .map(|side| Line::new(square[side].p0, square[side + 2].p0))
        .collect()
}

/// The first square that the strokes complete, and how many strokes that takes.
pub fn first_square(strokes: &[Line]) -> Option<(Vec<Line>, usize)> {
    (1..=strokes.len()).find_map(|count| {
        let drawn = &strokes[..count];
        let mut candidates =
            anchors(drawn).flat_map(|(at, way)| [1.0, -1.0].map(|side| square(at, way, way.turn_90() * side)));
        Some((candidates.find(|square| is_drawn(square, drawn))?, count))
    })
}

pub fn has_a_cross(strokes: &[Line]) -> bool {
    let reach = MARK / SQRT_2;
    let cross = |centre: Point, way: Vec2| {
        [way, way.turn_90()].map(|arm| Line::new(centre - arm * reach, centre + arm * reach))
    };
    anchors(strokes).any(|(at, way)| {
        [at, at + way * reach]
            .into_iter()
            .any(|centre| is_drawn(&cross(centre, way), strokes))
    })
}

/// Both ends of each stroke, each with the direction from that end along the stroke.
fn anchors(strokes: &[Line]) -> impl Iterator<Item = (Point, Vec2)> {
    let both_ways = strokes.iter().flat_map(|stroke| [*stroke, stroke.reversed()]);
    both_ways.map(|stroke| (stroke.p0, (stroke.p1 - stroke.p0).normalize()))
}

fn is_drawn(shape: &[Line], strokes: &[Line]) -> bool {
    let mut samples = shape
        .iter()
        .flat_map(|line| (0..=8).map(|part| line.eval(f64::from(part) / 8.0)));
    samples.all(|at| {
        strokes
            .iter()
            .any(|stroke| stroke.nearest(at, 0.0).distance_sq <= TOLERANCE * TOLERANCE)
    })
}
