//! The shapes that a sheet is made of, for the PDF, the SVG and the simulated sensors alike.

use kurbo::{Circle, Point, Rect, Vec2};

pub const BLACK: f64 = 0.0;
pub const WHITE: f64 = 1.0;
/// The width of a character as a fraction of the font size. It is exact for Helvetica's digits, and about average
/// for its letters.
pub const LETTER_WIDTH: f64 = 0.556;
pub const LETTER_HEIGHT: f64 = 0.72;

/// One printed element of the sheet. Grey levels range from [`BLACK`] to [`WHITE`]. White shapes are assumed to lie on
/// a black grid line, and all other shapes on blank paper.
#[derive(Clone, Debug)]
pub enum Shape {
    Block(Rect),
    Stroke {
        points: Vec<Point>,
        width: f64,
        grey: f64,
    },
    /// Text in Helvetica, limited to Latin letters. `at` is the left end of the baseline.
    Text {
        at: Point,
        size: f64,
        grey: f64,
        text: String,
    },
}

pub fn text(x: f64, y: f64, size: f64, text: &str) -> Shape {
    Shape::Text {
        at: Point::new(x, y),
        size,
        grey: BLACK,
        text: text.to_owned(),
    }
}

pub fn centred_text(centre: Point, size: f64, grey: f64, text: &str) -> Shape {
    let extent = Vec2::new(LETTER_WIDTH * text.chars().count() as f64, LETTER_HEIGHT) * size;
    Shape::Text {
        at: centre - extent / 2.0,
        size,
        grey,
        text: text.to_owned(),
    }
}

pub fn stroke(points: impl IntoIterator<Item = Point>, width: f64, grey: f64) -> Shape {
    Shape::Stroke {
        points: points.into_iter().collect(),
        width,
        grey,
    }
}

pub fn ring(circle: Circle, width: f64, grey: f64) -> Shape {
    let around = (0..=36).map(|step| Vec2::from_angle(f64::from(step * 10).to_radians()));
    stroke(around.map(|way| circle.center + way * circle.radius), width, grey)
}
