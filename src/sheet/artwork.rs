//! Everything that is printed, as shapes for the PDF, the SVG and the simulated sensors alike.

use kurbo::{Circle, Point, Rect, Vec2};

use super::{DRAWER_START, GRID, LANDMARK, LINE_WIDTH, LINES, MASTER_PLACE, PITCH, Page};

pub const BLACK: f64 = 0.0;
pub const WHITE: f64 = 1.0;
/// A hairline in this grey darkens a sensor's spot by under 2 %.
const PALE: f64 = 0.6;
/// The length of the bar that shows whether the print was scaled.
const SCALE_BAR: f64 = 100.0;

/// Greys go from [`BLACK`] to [`WHITE`].
#[derive(Clone, Debug)]
pub enum Shape {
    Block(Rect),
    Stroke {
        points: Vec<Point>,
        width: f64,
        grey: f64,
    },
    /// ASCII in Helvetica, from the left end of its baseline.
    Text {
        at: Point,
        size: f64,
        grey: f64,
        text: &'static str,
    },
}

fn text(x: f64, y: f64, size: f64, text: &'static str) -> Shape {
    Shape::Text {
        at: Point::new(x, y),
        size,
        grey: BLACK,
        text,
    }
}

fn stroke(points: impl IntoIterator<Item = Point>, width: f64, grey: f64) -> Shape {
    Shape::Stroke {
        points: points.into_iter().collect(),
        width,
        grey,
    }
}

fn ring(circle: Circle, width: f64, grey: f64) -> Shape {
    let around = (0..=36).map(|step| Vec2::from_angle(f64::from(step * 10).to_radians()));
    stroke(around.map(|way| circle.center + way * circle.radius), width, grey)
}

pub fn grid() -> Vec<Shape> {
    let half = LINE_WIDTH / 2.0;
    let bands = |at: f64| {
        [
            Rect {
                x0: at - half,
                x1: at + half,
                ..GRID
            },
            Rect {
                y0: at - half,
                y1: at + half,
                ..GRID
            },
        ]
    };
    LINES.into_iter().flat_map(bands).map(Shape::Block).collect()
}

/// All but the grid.
pub fn decorations(page: Page) -> Vec<Shape> {
    let mut shapes = vec![
        Shape::Block(LANDMARK),
        stroke(DRAWER_START.outline(), 0.25, PALE),
        ring(Circle::new(DRAWER_START.position, 3.5), 0.3, WHITE),
        stroke(MASTER_PLACE.outline().into_iter().skip(2).take(9), 0.6, BLACK),
        text(-13.6, -185.0, 6.0, "MASTER"),
        text(-20.5, -192.0, 4.0, "nose here, facing the grid"),
        text(-135.0, 188.0, 14.0, "Morpion"),
        text(
            -135.0,
            176.0,
            4.6,
            "1. Print at 100 % on a laser printer. Tape the corners down.",
        ),
        text(
            -135.0,
            169.0,
            4.6,
            "2. Stand the DRAWER in the pale outline, nose towards the",
        ),
        text(-129.9, 162.0, 4.6, "master, with its pen hole over the white ring."),
        text(
            -135.0,
            155.0,
            4.6,
            "3. Put the pen in. Press the master's centre button.",
        ),
    ];
    for (number, offset) in ["1", "2", "3"].into_iter().zip([-PITCH, 0.0, PITCH]) {
        shapes.push(text(offset - 3.3, 104.0, 12.0, number));
        // Above the middle of its row, which on A4 pages is the seam.
        shapes.push(text(135.0, 7.0 - offset, 12.0, number));
    }
    shapes.extend([text(-112.0, 104.0, 6.0, "column"), text(135.0, 78.5, 4.0, "row")]);
    shapes.extend(scale_bar(Point::new(-135.0, 132.0)));
    shapes.extend(button_map(Point::new(78.0, 160.0)));
    if page == Page::A4Tiles {
        shapes.push(text(
            -135.0,
            148.0,
            4.6,
            "Lay the two pages edge to edge and tape them on the back.",
        ));
    }
    shapes
}

fn scale_bar(left: Point) -> Vec<Shape> {
    let tick = |step| left + Vec2::new(f64::from(step) * SCALE_BAR / 10.0, 0.0);
    let mut shapes: Vec<Shape> = (0..=10)
        .map(|step| stroke([tick(step), tick(step) + (0.0, 3.0)], 0.3, BLACK))
        .collect();
    shapes.push(stroke([tick(0), tick(10)], 0.3, BLACK));
    shapes.push(text(
        left.x,
        left.y - 6.0,
        4.0,
        "This bar is 100 mm long. If not, print again at actual size.",
    ));
    shapes
}

fn button_map(centre: Point) -> Vec<Shape> {
    let mut shapes = vec![ring(Circle::new(centre, 6.0), 0.5, BLACK)];
    for quarter in 0..4 {
        let out = Vec2::from_angle(f64::from(quarter * 90).to_radians());
        let tip = centre + out * 18.0;
        let base = centre + out * 10.0;
        let across = out.turn_90() * 5.0;
        shapes.push(stroke([tip, base + across, base - across, tip], 0.5, BLACK));
    }
    let label = |dx, dy, words| text(centre.x + dx, centre.y + dy, 4.2, words);
    shapes.extend([
        label(-3.1, -1.5, "OK"),
        label(-28.5, -1.5, "less"),
        label(20.5, -1.5, "more"),
        label(-33.0, 21.5, "hold: the computer plays this side"),
        label(-18.0, -24.5, "back to the column"),
        text(centre.x - 38.0, centre.y + 32.0, 5.5, "Column, OK, then row, OK"),
    ]);
    shapes
}
