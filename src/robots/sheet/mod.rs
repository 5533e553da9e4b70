//! The printed board. Lengths are millimetres from its centre, x to the right and y up.
//!
//! The master stands at the bottom and the drawer always faces that way, give or take a quarter turn.
//! So its sensors sweep the board, both sides and the bottom, and the top is free for text.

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

/// Between the centres of two lines. The drawer's program states these three too.
pub const PITCH: f64 = 60.0;
pub const LINE_WIDTH: f64 = 14.0;
/// The side of a square, whose diagonals are the cross.
pub const MARK: f64 = 30.0;

/// The centres of the lines, the same in both directions.
pub const LINES: [f64; 4] = [-1.5 * PITCH, -0.5 * PITCH, 0.5 * PITCH, 1.5 * PITCH];
/// The lines run on past the frame, to give the sensors something to read there.
pub const GRID: Rect = Rect::new(-133.0, -162.0, 133.0, LINES[3] + LINE_WIDTH / 2.0);
/// The strip along a page's edge that printers leave white.
pub const MARGIN: f64 = 5.0;

/// The drawer starts on the inner crossing nearest the master's left.
pub const DRAWER_START: Pose = Pose::new(LINES[1], LINES[1], -90.0);
/// A black block in the margin, to the right of a drawer on its start mark. The drawer looks for it, to tell that
/// crossing from the other three. It lies beyond where the drawer reads the grid, so it disturbs no program that ignores it.
pub const LANDMARK: Rect = Rect::new(-143.5, -83.0, -130.0, -6.0);
/// The block of the first edition of the sheet, which has the master standing where the drawer now waits.
pub const OLD_LANDMARK: Rect = Rect { y0: -56.0, ..LANDMARK };
/// The drawer waits beside the master's nose and cannot run into it. Every inner crossing is within the 15 cm that
/// infrared is documented to reach.
pub const MASTER_PLACE: Pose = Pose::new(LINES[3], -250.0, 90.0);

/// Where a robot's pen hole is, and which way it faces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub position: Point,
    /// In radians, anticlockwise from +x.
    pub heading: f64,
}

impl Pose {
    pub const fn new(x: f64, y: f64, degrees: f64) -> Self {
        Self {
            position: Point::new(x, y),
            heading: degrees.to_radians(),
        }
    }

    /// Where a point of the robot is, given as (forward, left) from its pen hole.
    pub fn of(self, part: Vec2) -> Point {
        let forward = Vec2::from_angle(self.heading);
        self.position + forward * part.x + forward.turn_90() * part.y
    }

    /// Whether a Thymio that stands here is wholly below the paper of the nine cells.
    pub fn is_clear_of_the_cells(self) -> bool {
        self.outline()
            .iter()
            .all(|corner| corner.y < LINES[0] + LINE_WIDTH / 2.0)
    }

    /// The outline of a Thymio that stands here.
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

/// A Thymio's body, from its pen hole.
pub const NOSE: f64 = 80.0;
pub const TAIL: f64 = 30.0;
const HALF_WIDTH: f64 = 56.0;
/// Left, then right.
pub const GROUND_SENSORS: [Vec2; 2] = [Vec2::new(72.0, 11.5), Vec2::new(72.0, -11.5)];

/// The pen at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PenPoint {
    pub seconds: f64,
    pub pose: Pose,
    /// How far the ink spread here, beyond the nib, while the pen rested.
    pub blot: f64,
    /// The pen was put down here, so no ink leads to this point.
    pub was_lifted: bool,
}

/// The unbroken lines of a pen's path.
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
    /// The whole sheet, once any tiles are joined.
    pub fn bounds(self) -> Rect {
        let size = if self == Self::A2 {
            Size::new(420.0, 594.0)
        } else {
            Size::new(297.0, 420.0)
        };
        Rect::from_center_size(Point::ZERO, size)
    }

    /// What each printed page covers.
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

/// The true outline of `mark` in `cell`.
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
