//! The graphics printed on the part of the sheet where the robots stand and draw.
//!
//! The drawer's sensors pass over the whole grid. So every marking there that is meant for people is a hairline, is
//! very pale, or lies on a crossing of two lines, where the drawer ignores its readings.

use kurbo::{Circle, Line, ParamCurve, Point, Rect, Vec2};

use super::shape::{BLACK, Shape, WHITE, centred_text, ring, stroke};
use super::{DRAWER_START, GRID, LANDMARK, LINE_WIDTH, LINES, MASTER_PLACE, Page, centre, instructions};
use crate::games::rules::Cell;
use crate::message::Language;

const HALF_LINE: f64 = LINE_WIDTH / 2.0;
/// The distance from the sheet's centre to the outer edge of the frame around the nine cells, in millimetres.
const FRAME: f64 = LINES[3] + HALF_LINE;
/// The width of the white gap that separates the frame from the lines that continue outside it, in millimetres.
const CUT_WIDTH: f64 = 1.2;
/// The distance between two lines of the hatching, measured along the x axis, in millimetres.
const HATCH_PITCH: f64 = 6.0;
const HATCH_WIDTH: f64 = 0.14;
const CELL_NUMBER_GREY: f64 = 0.82;
/// The sampling step, in millimetres, for splitting a line into its parts on toner and its parts on paper.
const SAMPLE: f64 = 0.25;

pub fn grid() -> Vec<Shape> {
    let bands = |at: f64| {
        [
            Rect {
                x0: at - HALF_LINE,
                x1: at + HALF_LINE,
                ..GRID
            },
            Rect {
                y0: at - HALF_LINE,
                y1: at + HALF_LINE,
                ..GRID
            },
        ]
    };
    LINES.into_iter().flat_map(bands).map(Shape::Block).collect()
}

/// Everything that is printed on the sheet except the grid's lines.
pub fn decorations(page: Page, language: Language) -> Vec<Shape> {
    let mut shapes = vec![
        Shape::Block(LANDMARK),
        stroke(MASTER_PLACE.outline().into_iter().skip(3).take(7), 0.9, BLACK),
    ];
    shapes.extend(nine_cells());
    shapes.extend(start_mark());
    shapes.extend(instructions::shapes(page, language));
    shapes
}

/// The shapes that make the nine playing cells stand out: their numbers, white gaps around their frame, and hatching in
/// the cells outside the frame.
fn nine_cells() -> Vec<Shape> {
    let mut shapes = Vec::new();
    for cell in Cell::all() {
        shapes.push(centred_text(centre(cell), 15.0, CELL_NUMBER_GREY, &cell.to_string()));
    }
    let cut = FRAME + CUT_WIDTH / 2.0;
    for line in LINES {
        let ends = [line - HALF_LINE, line + HALF_LINE];
        shapes.push(stroke(ends.map(|x| Point::new(x, -cut)), CUT_WIDTH, WHITE));
        for side in [-cut, cut] {
            shapes.push(stroke(ends.map(|y| Point::new(side, y)), CUT_WIDTH, WHITE));
        }
    }
    let is_hatched = |at: Point| GRID.contains(at) && !is_on_a_line(at) && at.x.abs().max(at.y.abs()) > FRAME;
    let mut foot = Point::new(GRID.x0 - GRID.height(), GRID.y0);
    while foot.x < GRID.x1 {
        let diagonal = Line::new(foot, foot + Vec2::splat(GRID.height()));
        shapes.extend(parts_where(diagonal, is_hatched).map(|ends| stroke(ends, HATCH_WIDTH, BLACK)));
        foot.x += HATCH_PITCH;
    }
    shapes
}

/// The shapes of the start mark: a target under the pen hole, and the drawer's outline. The outline is white where it
/// crosses a black line, and black elsewhere.
fn start_mark() -> Vec<Shape> {
    let pen = DRAWER_START.position;
    let mut shapes = vec![
        ring(Circle::new(pen, 4.6), 1.4, WHITE),
        ring(Circle::new(pen, 0.6), 1.2, WHITE),
    ];
    for corners in DRAWER_START.outline().windows(2) {
        let side = Line::new(corners[0], corners[1]);
        shapes.extend(parts_where(side, is_on_a_line).map(|ends| stroke(ends, 0.7, WHITE)));
        shapes.extend(parts_where(side, |at| !is_on_a_line(at)).map(|ends| stroke(ends, 0.5, BLACK)));
    }
    shapes
}

fn is_on_a_line(at: Point) -> bool {
    let is_near = |offset: f64| LINES.iter().any(|line| (offset - line).abs() < HALF_LINE);
    is_near(at.x) || is_near(at.y)
}

/// Returns the end points of each stretch of `line` on which `is_wanted` is true.
fn parts_where(line: Line, is_wanted: impl Fn(Point) -> bool) -> impl Iterator<Item = [Point; 2]> {
    let steps = (line.length() / SAMPLE).ceil();
    let points: Vec<Point> = (0..=steps as u32)
        .map(|step| line.eval(f64::from(step) / steps))
        .collect();
    let parts: Vec<[Point; 2]> = points
        .split(|point| !is_wanted(*point))
        .filter(|part| part.len() > 1)
        .map(|part| [part[0], part[part.len() - 1]])
        .collect();
    parts.into_iter()
}
