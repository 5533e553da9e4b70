//! What is printed where the robots stand and draw.
//!
//! The drawer's sensors sweep all of the grid. So whatever helps people there is a hairline or very pale, or lies in
//! a crossing, where the drawer ignores what it sees.

use kurbo::{Circle, Line, ParamCurve, Point, Rect, Vec2};

use super::shape::{BLACK, Shape, WHITE, centred_text, ring, stroke};
use super::{DRAWER_START, GRID, LANDMARK, LINE_WIDTH, LINES, MASTER_PLACE, Page, centre, instructions};
use crate::games::rules::Cell;
use crate::message::Language;

const HALF_LINE: f64 = LINE_WIDTH / 2.0;
/// From the centre to the outer edge of the frame round the nine cells.
const FRAME: f64 = LINES[3] + HALF_LINE;
/// The white cut between the frame and the lines that run on past it.
const CUT_WIDTH: f64 = 1.2;
/// Along the x axis, between two lines of the hatching.
const HATCH_PITCH: f64 = 6.0;
const HATCH_WIDTH: f64 = 0.14;
const CELL_NUMBER_GREY: f64 = 0.82;
/// Where a line is cut into the parts on toner and on paper, it is looked at this often.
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

/// All but the grid.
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

/// They are numbered, their frame is cut free, and the cells outside it are hatched.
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

/// A target under the pen hole, and the drawer's outline: white on the lines, and black on the paper.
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

/// The two ends of each stretch of `line` that is wanted.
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
