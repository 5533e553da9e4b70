//! The sheet as a ground sensor sees it.

use std::sync::{Arc, OnceLock};

use kurbo::{Point, Rect, Vec2};

use super::sensor_spot::{share_between, share_within};
use super::shape::{LETTER_HEIGHT, LETTER_WIDTH, Shape, WHITE};
use super::{GRID, LINE_WIDTH, LINES, MARGIN, Page, artwork, sensor_spot};
use crate::message::Language;

/// The fraction of its bounding box that a line of text covers with toner.
const TEXT_COVER: f64 = 0.25;
/// The side of one square of the spatial index of printed shapes, in millimetres. With the index, a sensor reading only
/// has to test the shapes nearby.
const SQUARE: f64 = 16.0;
/// The distance, in millimetres, beyond which a sensor does not see a printed shape. It is four standard deviations of
/// the widest sensor spot that a simulator profile is likely to have.
const REACH: f64 = 16.0;

#[derive(Clone, Debug)]
pub struct Print {
    page: Page,
    decorations: Arc<Decorations>,
}

#[derive(Clone, Debug)]
struct Decorations {
    marks: Vec<PrintedShape>,
    /// A spatial index: for each square of the page, row by row, the indices into `marks` of the shapes that a sensor
    /// in that square may see.
    squares: Vec<Vec<u16>>,
}

/// A printed decoration, or one straight segment of it, modelled as a rectangle that may be rotated.
#[derive(Clone, Copy, Debug, PartialEq)]
struct PrintedShape {
    origin: Point,
    /// The unit vector of the rectangle's local x axis.
    direction: Vec2,
    extent: Rect,
    /// The fraction of light that the shape absorbs. It is negative for a white shape printed on a black line.
    absorbed: f64,
}

/// The overlap of a sensor's spot with the grid, along one axis.
#[derive(Clone, Copy, Debug)]
pub struct GridLines {
    /// The fraction of the spot that lies on the grid lines perpendicular to this axis.
    on_lines: f64,
    /// The fraction of the spot that lies within the grid's extent along this axis, where the lines parallel
    /// to the axis run.
    within_grid: f64,
}

impl GridLines {
    #[inline]
    pub fn upright(x: f64, sigma: f64) -> Self {
        Self::new(x, sigma, [GRID.x0, GRID.x1])
    }

    #[inline]
    pub fn level(y: f64, sigma: f64) -> Self {
        Self::new(y, sigma, [GRID.y0, GRID.y1])
    }

    #[inline(always)]
    fn new(at: f64, sigma: f64, [low, high]: [f64; 2]) -> Self {
        let reach = sensor_spot::REACH * sigma;
        let mut on_lines = 0.0;
        for line in LINES {
            if (line - at).abs() < LINE_WIDTH / 2.0 + reach {
                on_lines += share_between(line - LINE_WIDTH / 2.0, line + LINE_WIDTH / 2.0, at, sigma);
            }
        }
        let is_well_inside = low + reach < at && at < high - reach;
        Self {
            on_lines,
            within_grid: if is_well_inside {
                1.0
            } else {
                share_between(low, high, at, sigma)
            },
        }
    }

    /// The fraction of the spot that lies on any grid line. `self` is the overlap with the vertical lines, and `level`
    /// the overlap with the horizontal ones.
    pub fn crossed_with(self, level: Self) -> f64 {
        self.on_lines * (level.within_grid - level.on_lines) + level.on_lines * self.within_grid
    }
}

impl PrintedShape {
    fn upright(extent: Rect, absorbed: f64) -> Self {
        Self {
            origin: Point::ZERO,
            direction: Vec2::new(1.0, 0.0),
            extent,
            absorbed,
        }
    }

    fn pieces_of(shape: Shape) -> Vec<Self> {
        match shape {
            Shape::Block(rect) => vec![Self::upright(rect, 1.0)],
            Shape::Text { at, size, grey, text } => {
                let extent = (size * LETTER_WIDTH * text.chars().count() as f64, size * LETTER_HEIGHT);
                vec![Self::upright(
                    Rect::from_origin_size(at, extent),
                    TEXT_COVER * (1.0 - grey),
                )]
            }
            Shape::Stroke { points, width, grey } => {
                let piece = |ends: &[Point]| Self {
                    origin: ends[0],
                    direction: (ends[1] - ends[0]).normalize(),
                    extent: Rect::new(0.0, -width / 2.0, ends[0].distance(ends[1]), width / 2.0),
                    absorbed: if grey == WHITE { -1.0 } else { 1.0 - grey },
                };
                points.windows(2).map(piece).collect()
            }
        }
    }

    fn in_own_axes(&self, at: Point) -> Point {
        let offset = at - self.origin;
        Point::new(self.direction.dot(offset), self.direction.cross(offset))
    }
}

fn columns_of(page: Page) -> usize {
    (page.bounds().width() / SQUARE).ceil() as usize
}

fn index_decorations(page: Page) -> Decorations {
    // Any language will do, because the translated text is printed only where no sensor reads.
    let shapes = artwork::decorations(page, Language::ENGLISH);
    let marks: Vec<PrintedShape> = shapes.into_iter().flat_map(PrintedShape::pieces_of).collect();
    let columns = columns_of(page);
    let rows = (page.bounds().height() / SQUARE).ceil() as usize;
    let near_square = |square: usize| {
        let place = Vec2::new((square % columns) as f64 + 0.5, (square / columns) as f64 + 0.5);
        let middle = page.bounds().origin() + place * SQUARE;
        let reach = REACH + SQUARE * std::f64::consts::FRAC_1_SQRT_2;
        let is_near = |mark: &PrintedShape| mark.extent.inflate(reach, reach).contains(mark.in_own_axes(middle));
        let near = marks.iter().zip(0..).filter(|(mark, _)| is_near(mark));
        near.map(|(_, number)| number).collect()
    };
    let squares = (0..columns * rows).map(near_square).collect();
    Decorations { marks, squares }
}

impl Print {
    pub fn new(page: Page) -> Self {
        static CACHE: [OnceLock<Arc<Decorations>>; 3] = [const { OnceLock::new() }; 3];
        let decorations = CACHE[page as usize]
            .get_or_init(|| Arc::new(index_decorations(page)))
            .clone();
        Self { page, decorations }
    }

    /// Returns this print with the black block in the margin replaced by `block`.
    #[cfg(test)]
    pub fn with_landmark(mut self, block: Rect) -> Self {
        let marks = &mut Arc::make_mut(&mut self.decorations).marks;
        for mark in marks.iter_mut().filter(|mark| mark.extent == super::LANDMARK) {
            mark.extent = block;
        }
        self
    }

    /// The fraction of a sensor's spot at `at` that falls on the paper and not on the desk.
    pub fn on_paper(&self, at: Point, sigma: f64) -> f64 {
        share_within(self.page.bounds(), at, sigma)
    }

    /// The fraction of a sensor's spot at `at` that falls on the grid lines, ignoring any seam between pages.
    pub fn on_grid(at: Point, sigma: f64) -> f64 {
        GridLines::upright(at.x, sigma).crossed_with(GridLines::level(at.y, sigma))
    }

    /// The fraction of a sensor's spot at `at` that falls on toner, taking the grid, the decorations and the
    /// seam into account.
    pub fn darkness(&self, at: Point, sigma: f64) -> f64 {
        let seam = if self.page == Page::A4Tiles {
            share_between(-MARGIN, MARGIN, at.y, sigma)
        } else {
            0.0
        };
        let mut decorations = 0.0;
        for number in self.marks_near(at) {
            let mark = &self.decorations.marks[usize::from(*number)];
            let at = mark.in_own_axes(at);
            if mark.extent.inflate(4.0 * sigma, 4.0 * sigma).contains(at) {
                decorations += mark.absorbed * share_within(mark.extent, at, sigma);
            }
        }
        ((Self::on_grid(at, sigma) + decorations) * (1.0 - seam)).clamp(0.0, 1.0)
    }

    fn marks_near(&self, at: Point) -> &[u16] {
        let bounds = self.page.bounds();
        if !bounds.contains(at) {
            return &[];
        }
        let place = (at - bounds.origin()) / SQUARE;
        &self.decorations.squares[place.y as usize * columns_of(self.page) + place.x as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edge_reads_half_dark_and_a_seam_is_white() {
        let darkness = |page, x, y| Print::new(page).darkness(Point::new(x, y), 2.6);
        assert!((darkness(Page::A3, 30.0 + LINE_WIDTH / 2.0, 60.0) - 0.5).abs() < 0.01);
        assert!(darkness(Page::A3, 90.0, 0.0) > 0.9);
        assert!(darkness(Page::A4Tiles, 90.0, 0.0) < 0.1);
    }

    #[test]
    fn a_sensor_sees_the_hatching_and_the_white_ring() {
        let darkness = |x, y| Print::new(Page::A3).darkness(Point::new(x, y), 2.6);
        assert!((0.02..0.05).contains(&darkness(60.0, -130.0)));
        assert!(darkness(-30.0, -30.0) < darkness(30.0, 30.0) - 0.2);
    }

    #[test]
    fn no_decoration_looks_like_the_edge_of_a_line_where_the_drawer_reads() {
        let print = Print::new(Page::A3);
        let is_near_a_line = |at: f64| LINES.iter().any(|line| (at - line).abs() < 8.5);
        for (x, y) in (-123..=123).flat_map(|x| (-152..=90).map(move |y| (x, y))) {
            let at = Point::new(x.into(), y.into());
            let is_in_a_crossing = is_near_a_line(at.x) && is_near_a_line(at.y);
            let change = print.darkness(at, 2.6) - Print::on_grid(at, 2.6);
            assert!(is_in_a_crossing || change.abs() < 0.2, "{change} at {at}");
        }
    }
}
