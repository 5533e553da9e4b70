//! Judges how well the pen's path matches the marks of the moves played. The judge uses only the sheet's geometry, and
//! nothing from the drawer's program.

use kurbo::{Line, ParamCurve, ParamCurveNearest, Point, Rect};
use serde::Serialize;

use super::team_mark_geometry::{entry_point, outline};
use super::{GRID, LINES, MARK, PITCH, PenPoint, centre, unbroken};
use crate::games::players::team_mark::{TeamMark, TeamMarks};
use crate::games::rules::{Cell, Mark};

pub const LEGIBLE_GAP: f64 = 6.0;
const LEGIBLE_STRAY: f64 = 8.0;
/// The distance between the sample points at which outlines and ink are compared, in millimetres.
const SPACING: f64 = 0.5;
/// The most ink samples that are interpolated between the points of a path. They cover 250 m of ink, whereas a game
/// uses a few metres.
const MAX_DROPS: f64 = 500_000.0;
/// The most segments into which one line is divided for sampling.
const MAX_PARTS: f64 = 4000.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Verdict {
    /// The greatest distance from a point of a mark's true outline to the pen's path.
    pub gap_mm: f64,
    /// The greatest distance from a point of the pen's path to the nearest place where ink belongs: a mark, its entry
    /// diagonal, or the centre of a grid line.
    pub stray_mm: f64,
    /// Like `stray_mm`, the greatest distance of ink from where it belongs, but measured to the outer
    /// edge of each blot.
    pub stray_with_blots_mm: f64,
    /// Whether the sheet is legible: no gap exceeds 6 mm, and no ink in a cell, blots included, is more than 8 mm from
    /// where ink belongs in that cell.
    pub legible: bool,
}

/// The distance from `point` to the centre of the nearest grid line. The start mark lies on the grid, so all travel
/// between cells should follow these lines.
fn distance_to_the_grid(point: Point) -> f64 {
    let to_a_line = |at: f64| LINES.iter().map(|line| (at - line).abs()).fold(f64::INFINITY, f64::min);
    let beyond = point - Point::new(point.x.clamp(GRID.x0, GRID.x1), point.y.clamp(GRID.y0, GRID.y1));
    let to_upright = to_a_line(point.x).powi(2) + beyond.y.powi(2);
    let to_level = to_a_line(point.y).powi(2) + beyond.x.powi(2);
    to_upright.min(to_level).sqrt()
}

fn along(line: Line, max_parts: f64) -> impl Iterator<Item = Point> {
    let steps = (line.length() / SPACING).ceil().clamp(1.0, max_parts) as u32;
    (0..=steps).map(move |step| line.eval(f64::from(step) / f64::from(steps)))
}

fn area_of(cell: Cell) -> Rect {
    Rect::from_center_size(centre(cell), (PITCH, PITCH))
}

fn cell_at(point: Point) -> Option<Cell> {
    let index = |at: f64| LINES.windows(2).position(|pair| pair[0] <= at && at < pair[1]);
    Cell::all().nth(3 * (2 - index(point.y)?) + index(point.x)?)
}

/// The cells that the pen entered, in order. A cell is listed again each time that the pen enters it.
pub fn visits(path: &[PenPoint]) -> Vec<Cell> {
    let is_inside = |point: Point, cell| Rect::from_center_size(centre(cell), (1.5 * MARK, 1.5 * MARK)).contains(point);
    let mut places: Vec<Option<Cell>> = path
        .iter()
        .map(|point| Cell::all().find(|cell| is_inside(point.pose.position, *cell)))
        .collect();
    places.dedup();
    places.into_iter().flatten().collect()
}

/// The line along which the pen entered `cell`. The candidates lead from an inner crossing of the grid to the nearest
/// corner of the mark, and the one whose midpoint is closest to `ink` is returned.
fn entry_diagonal(cell: Cell, own: Option<&TeamMark>, ink: &[Point]) -> Line {
    let middle = centre(cell);
    let crossings = LINES[1..3]
        .iter()
        .flat_map(|x| LINES[1..3].iter().map(|y| Point::new(*x, *y)));
    let diagonals = crossings
        .filter(|door| door.distance(middle) < PITCH)
        .map(|door| match own {
            Some(mark) => Line::new(door, entry_point(mark, cell, door)),
            None => Line::new(door, middle.lerp(door, MARK / PITCH)),
        });
    let fit = |diagonal: &Line| nearest_ink(diagonal.midpoint(), ink);
    diagonals
        .min_by(|a, b| fit(a).total_cmp(&fit(b)))
        .expect("every cell touches an inner crossing")
}

fn nearest_ink(point: Point, ink: &[Point]) -> f64 {
    ink.iter()
        .map(|drop| drop.distance_squared(point))
        .fold(f64::INFINITY, f64::min)
        .sqrt()
}

/// Samples the pen's path into points of ink, each with the radius by which the ink spread there.
fn drops_of(path: &[PenPoint]) -> Vec<(Point, f64)> {
    let long_steps = || {
        unbroken(path)
            .flat_map(|line| line.windows(2))
            .map(|pair| Line::new(pair[0].pose.position, pair[1].pose.position))
            .filter(|step| step.length() > SPACING)
    };
    // An extremely long path is limited to the same few samples per step, so only its longest steps are
    // sampled coarsely.
    let is_endless = long_steps().map(|step| step.length()).sum::<f64>() > MAX_DROPS * SPACING;
    let max_parts = if is_endless {
        (MAX_DROPS / long_steps().count() as f64).clamp(1.0, MAX_PARTS)
    } else {
        MAX_PARTS
    };
    let mut drops: Vec<(Point, f64)> = path.iter().map(|point| (point.pose.position, point.blot)).collect();
    // If each step is a single segment, there is nothing to interpolate between the path's own points.
    if max_parts >= 2.0 {
        drops.extend(
            long_steps()
                .flat_map(|step| along(step, max_parts))
                .map(|point| (point, 0.0)),
        );
    }
    drops
}

/// Judges the legibility of a sheet whose marks are the standard crosses and squares.
pub fn judge(path: &[PenPoint], moves: &[(Mark, Cell)]) -> Verdict {
    judge_marks(path, moves, &TeamMarks::default())
}

pub fn judge_marks(path: &[PenPoint], moves: &[(Mark, Cell)], marks: &TeamMarks) -> Verdict {
    let drops = drops_of(path);
    let mut gap: f64 = 0.0;
    let mut belongs: Vec<(Cell, Vec<Line>)> = Vec::new();
    for (mark, cell) in moves {
        let area = area_of(*cell);
        let mut ink: Vec<Point> = drops
            .iter()
            .map(|(point, _)| *point)
            .filter(|point| area.contains(*point))
            .collect();
        if ink.is_empty() {
            ink = drops.iter().map(|(point, _)| *point).collect();
        }
        let mut lines = outline(marks, *mark, *cell);
        let mut last_found = 0;
        for point in lines.iter().flat_map(|line| along(*line, MAX_PARTS)) {
            // A shortcut: any ink within the largest gap so far means that this point cannot increase the gap. Such ink
            // usually lies next to the ink found for the previous point, so the search starts there.
            let is_near = |drop: &Point| drop.distance_squared(point) <= gap * gap;
            match ink[last_found..].iter().position(is_near) {
                Some(further) => last_found += further,
                None => {
                    last_found = 0;
                    gap = gap.max(nearest_ink(point, &ink));
                }
            }
        }
        lines.push(entry_diagonal(*cell, marks.of(*mark), &ink));
        belongs.push((*cell, lines));
    }

    let mut verdict = Verdict {
        gap_mm: gap,
        stray_mm: 0.0,
        stray_with_blots_mm: 0.0,
        legible: gap <= LEGIBLE_GAP,
    };
    for (point, blot) in drops {
        // The grid lines around a cell are nearer than any mark in another cell, so only this cell's mark is compared.
        let cell = cell_at(point);
        let own = belongs.iter().filter(|(marked, _)| Some(*marked) == cell);
        let mut stray = distance_to_the_grid(point);
        for line in own.flat_map(|(_, lines)| lines) {
            // Stop early once this point is too close to a valid line to change the verdict, as most points are.
            if stray <= verdict.stray_mm && stray + blot <= verdict.stray_with_blots_mm.min(LEGIBLE_STRAY) {
                break;
            }
            stray = stray.min(line.nearest(point, 1e-3).distance_sq.sqrt());
        }
        verdict.stray_mm = verdict.stray_mm.max(stray);
        verdict.stray_with_blots_mm = verdict.stray_with_blots_mm.max(stray + blot);
        verdict.legible &= cell.is_none() || stray + blot <= LEGIBLE_STRAY;
    }
    verdict
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::robots::sheet::Pose;

    /// The pen's path for a cross in the middle cell, starting from the crossing at the cell's lower left.
    const CROSS: [(f64, f64); 7] = [
        (-30., -30.),
        (15., 15.),
        (0., 0.),
        (-15., 15.),
        (15., -15.),
        (0., 0.),
        (-30., -30.),
    ];

    fn verdict(corners: &[(f64, f64)], shift: f64, mark: Mark, xy: i16) -> Verdict {
        let point = |(x, y): &(f64, f64)| PenPoint {
            seconds: 0.0,
            pose: Pose::new(x + shift, *y, 0.0),
            blot: 0.0,
            was_lifted: false,
        };
        judge(
            &corners.iter().map(point).collect::<Vec<_>>(),
            &[(mark, xy.try_into().unwrap())],
        )
    }

    #[test]
    fn a_true_cross_has_no_gap_and_no_stray() {
        let verdict = verdict(&CROSS, 0.0, Mark::Cross, 22);
        assert!(
            verdict.legible && verdict.gap_mm < 0.3 && verdict.stray_mm < 1e-6,
            "{verdict:?}"
        );
    }

    #[test]
    fn a_shifted_cross_strays_by_its_shift() {
        let near = verdict(&CROSS, 4.0, Mark::Cross, 22);
        assert!(
            near.legible && (near.stray_mm - 4.0).abs() < 0.01 && (near.gap_mm - 4.0).abs() < 0.01,
            "{near:?}"
        );
        assert!(!verdict(&CROSS, 6.5, Mark::Cross, 22).legible);
    }

    #[test]
    fn a_wrong_mark_a_wrong_cell_and_a_missing_stroke_are_illegible() {
        assert!(!verdict(&CROSS, 0.0, Mark::Square, 22).legible);
        assert!(!verdict(&CROSS, 0.0, Mark::Cross, 13).legible);
        assert!(!verdict(&CROSS[..3], 0.0, Mark::Cross, 22).legible);
    }

    #[test]
    fn a_diagonal_into_a_free_cell_is_illegible() {
        let wandering = [&CROSS[..], &[(-40.0, -40.0)]].concat();
        let verdict = verdict(&wandering, 0.0, Mark::Cross, 22);
        assert!(!verdict.legible && verdict.gap_mm < 0.3, "{verdict:?}");
    }
}
