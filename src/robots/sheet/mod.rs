//! The geometry of the printed sheet. Coordinates are in millimetres from its centre, with x to the right and y up.
//!
//! The master stands at the bottom of the sheet, and the drawer always faces the bottom to within a quarter turn. So
//! the drawer's sensors pass over the board, both sides and the bottom, which leaves the top free for text.

mod artwork;
mod instructions;
pub mod legibility;
pub mod pdf;
pub mod sensor_spot;
mod sensor_view;
mod shape;
pub mod svg;
pub mod team_mark_geometry;

use kurbo::{Line, Point, Rect, Size, Vec2};
pub use sensor_view::{GridLines, Print};

use crate::games::rules::{Cell, Mark};

/// The distance between the centres of two neighbouring grid lines, in millimetres. The drawers' programs have their
/// own copies of this length, of [`LINE_WIDTH`] and of [`MARK`].
pub const PITCH: f64 = 60.0;
pub const LINE_WIDTH: f64 = 14.0;
/// The size of a mark in millimetres: the side of the square. The cross consists of that square's diagonals.
pub const MARK: f64 = 30.0;

/// The coordinates of the centres of the four grid lines, which are the same along x and y.
pub const LINES: [f64; 4] = [-1.5 * PITCH, -0.5 * PITCH, 0.5 * PITCH, 1.5 * PITCH];
/// The area that the grid lines cover. They extend beyond the frame of the nine cells, so that the sensors have lines
/// to read there too.
pub const GRID: Rect = Rect::new(-133.0, -162.0, 133.0, LINES[3] + LINE_WIDTH / 2.0);
/// The width of the strip along a page's edge that printers leave white, in millimetres.
pub const MARGIN: f64 = 5.0;

/// The drawer's pose on its start mark: on the lower left inner crossing of the grid, facing the master's
/// end of the sheet.
pub const DRAWER_START: Pose = Pose::new(LINES[1], LINES[1], -90.0);
/// A black block in the margin, to the right of a drawer on its start mark. The drawer looks for the block to tell its
/// starting crossing from the other three. The block lies outside the area in which the drawer reads the grid, so it
/// does not disturb a program that ignores it.
pub const LANDMARK: Rect = Rect::new(-143.5, -83.0, -130.0, -6.0);
/// The shorter black block on the first edition of the sheet. That edition places the master on the drawer's waiting
/// place, so it has to be detected.
pub const OLD_LANDMARK: Rect = Rect { y0: -56.0, ..LANDMARK };
/// The master's pose on the sheet. It is chosen so that the waiting drawer stands beside the master's nose and cannot
/// hit it, and so that every inner crossing is within the documented infrared range of 15 cm.
pub const MASTER_PLACE: Pose = Pose::new(LINES[3], -250.0, 90.0);

/// Where a robot's pen hole is, and which way it faces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub position: Point,
    /// The direction that the robot faces, in radians anticlockwise from the positive x axis.
    pub heading: f64,
}

impl Pose {
    pub const fn new(x: f64, y: f64, degrees: f64) -> Self {
        Self {
            position: Point::new(x, y),
            heading: degrees.to_radians(),
        }
    }

    /// Converts a point on the robot, given as (forward, left) from its pen hole, into the sheet's coordinates.
    pub fn of(self, part: Vec2) -> Point {
        let forward = Vec2::from_angle(self.heading);
        self.position + forward * part.x + forward.turn_90() * part.y
    }

    /// Whether a Thymio at this pose lies entirely below the nine cells, so that it hides none of them.
    pub fn is_clear_of_the_cells(self) -> bool {
        self.outline()
            .iter()
            .all(|corner| corner.y < LINES[0] + LINE_WIDTH / 2.0)
    }

    /// The outline of a Thymio's body at this pose, as a closed polygon.
    pub fn outline(self) -> Vec<Point> {
        let nose = (-4..=4).map(|step| Vec2::from_angle(f64::from(step) * 11.1f64.to_radians()) * NOSE);
        let tail = [Vec2::new(-TAIL, HALF_WIDTH), Vec2::new(-TAIL, -HALF_WIDTH)];
        tail.into_iter()
            .chain(nose)
            .chain([tail[0]])
            .map(|part| self.of(part))
            .collect()
    }
}

/// The distance from a Thymio's pen hole to the front of its body, in millimetres.
pub const NOSE: f64 = 80.0;
pub const TAIL: f64 = 30.0;
const HALF_WIDTH: f64 = 56.0;
/// The positions of the left and the right ground sensor, as (forward, left) from the pen hole, in millimetres.
pub const GROUND_SENSORS: [Vec2; 2] = [Vec2::new(72.0, 11.5), Vec2::new(72.0, -11.5)];

/// One point of the pen's path: the time, the pose and the state of the ink.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PenPoint {
    pub seconds: f64,
    pub pose: Pose,
    /// How far the ink spread beyond the nib while the pen rested here, in millimetres.
    pub blot: f64,
    /// Whether the pen was lifted and then put down at this point, so that no ink joins it to the previous point.
    pub was_lifted: bool,
}

/// Splits a pen's path into continuous strokes, at the points where the pen was lifted.
pub fn unbroken(path: &[PenPoint]) -> impl Iterator<Item = &[PenPoint]> {
    path.chunk_by(|_, next| !next.was_lifted)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "native", derive(clap::ValueEnum))]
pub enum Page {
    /// One A3 page
    #[default]
    A3,
    /// One A2 page, with wider margins
    A2,
    /// Two A4 pages, taped edge to edge
    #[cfg_attr(feature = "native", value(alias = "a4"))]
    A4Tiles,
}

impl Page {
    /// The rectangle of the whole sheet, after its pages are joined if there are two.
    pub fn bounds(self) -> Rect {
        let size = if self == Self::A2 {
            Size::new(420.0, 594.0)
        } else {
            Size::new(297.0, 420.0)
        };
        Rect::from_center_size(Point::ZERO, size)
    }

    /// The part of the sheet that each printed page covers.
    fn tiles(self) -> Vec<Rect> {
        let whole = self.bounds();
        if self == Self::A4Tiles {
            vec![Rect { y0: 0.0, ..whole }, Rect { y1: 0.0, ..whole }]
        } else {
            vec![whole]
        }
    }
}

pub fn centre(cell: Cell) -> Point {
    Point::new(f64::from(cell.column() - 2) * PITCH, f64::from(2 - cell.row()) * PITCH)
}

/// The line segments of an ideally drawn `mark` in `cell`.
pub fn strokes(mark: Mark, cell: Cell) -> Vec<Line> {
    let corners =
        [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].map(|way| centre(cell) + Vec2::from(way) * MARK / 2.0);
    match mark {
        Mark::Cross => (0..2)
            .map(|corner| Line::new(corners[corner], corners[corner + 2]))
            .collect(),
        Mark::Square => (0..4)
            .map(|corner| Line::new(corners[corner], corners[(corner + 1) % 4]))
            .collect(),
    }
}
