//! Converts a team's custom mark into coordinates on the sheet.

use kurbo::{Line, Point, Vec2};

use super::centre;
use crate::games::players::team_mark::{TeamMark, TeamMarks};
use crate::games::rules::{Cell, Mark};

/// The distance between two neighbouring points of a mark's lattice, in millimetres.
pub const LATTICE_SPACING: f64 = 6.0;

/// The line segments that `side` should draw in `cell`: the team's custom mark if it has one, or else the standard
/// cross or square.
pub fn outline(marks: &TeamMarks, side: Mark, cell: Cell) -> Vec<Line> {
    let Some(mark) = marks.of(side) else {
        return super::strokes(side, cell);
    };
    let place = |point: [i8; 2]| centre(cell) + offset(point);
    let pairs = mark.points().windows(2);
    pairs.map(|pair| Line::new(place(pair[0]), place(pair[1]))).collect()
}

/// The points of [`TeamMark::round_trip`], in millimetres from a cell's centre.
pub fn pen_path(mark: &TeamMark) -> Vec<Vec2> {
    mark.round_trip().into_iter().map(offset).collect()
}

/// The point of the mark at which the pen enters when it comes from `corner` of the cell.
pub fn entry_point(mark: &TeamMark, cell: Cell, corner: Point) -> Point {
    let path = pen_path(mark);
    centre(cell) + path[nearest(&path, corner - centre(cell))]
}

/// The index of the point that lies nearest to `target`.
pub fn nearest(points: &[Vec2], target: Vec2) -> usize {
    let distance = |index: &usize| (points[*index] - target).hypot2();
    (0..points.len())
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        .expect("a mark has points")
}

fn offset([x, y]: [i8; 2]) -> Vec2 {
    Vec2::new(x.into(), y.into()) * LATTICE_SPACING
}
