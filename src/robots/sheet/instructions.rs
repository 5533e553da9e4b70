//! The text and diagrams printed around the grid, in the areas that the drawer's sensors do not read.

use kurbo::{Circle, Point, Vec2};

use super::shape::{BLACK, Shape, ring, stroke, text};
use super::{DRAWER_START, MASTER_PLACE, PITCH, Page};
use crate::message::{Language, Text, text};

const LEFT: f64 = -135.0;
const STEP_SIZE: f64 = 4.4;
const LINE_SPACING: f64 = 6.2;
/// The length, in millimetres, of the printed ruler with which people check that the sheet was printed at true size.
const SCALE_BAR: f64 = 100.0;

pub fn shapes(page: Page, language: Language) -> Vec<Shape> {
    let mut shapes = vec![text(LEFT, 188.0, 14.0, "Morpion")];
    shapes.extend(paragraph(Point::new(LEFT, 177.0), STEP_SIZE, steps().get(language)));
    shapes.extend(scale_bar(Point::new(LEFT, 132.0), language));
    shapes.extend(button_map(Point::new(88.0, 160.0), language));
    shapes.extend(numbers(language));
    shapes.extend(robots_names(language));
    if page == Page::A4Tiles {
        shapes.extend(page_numbers(language));
    }
    shapes
}

fn paragraph(first: Point, size: f64, words: &str) -> Vec<Shape> {
    let spacing = LINE_SPACING * size / STEP_SIZE;
    let line = |(number, line)| text(first.x, first.y - spacing * number as f64, size, line);
    words.lines().enumerate().map(line).collect()
}

fn steps() -> Text {
    text!("sheet.instructions")
}

fn numbers(language: Language) -> Vec<Shape> {
    let column = text!("sheet.column");
    let row = text!("sheet.row");
    let mut shapes = vec![
        text(-97.0, 104.0, 6.0, column.get(language)),
        text(134.5, 78.5, 3.8, row.get(language)),
    ];
    for (number, offset) in ["1", "2", "3"].into_iter().zip([-PITCH, 0.0, PITCH]) {
        shapes.push(text(offset - 3.3, 104.0, 12.0, number));
        // The row number is printed above the middle of its row, because on two A4 pages the seam runs
        // through the middle row.
        shapes.push(text(135.0, 7.0 - offset, 12.0, number));
    }
    shapes
}

fn robots_names(language: Language) -> Vec<Shape> {
    let master = text!("sheet.master");
    let nose = text!("sheet.master_place");
    let drawer = text!("sheet.drawer");
    let pen = text!("sheet.drawer_place");
    // The tip of an arrow that points up, between two grid lines, at the drawer's nose.
    let tip = Point::new(DRAWER_START.position.x - PITCH / 2.0, -166.0);
    let master_x = MASTER_PLACE.position.x - 20.0;
    vec![
        text(master_x, -186.0, 6.5, master.get(language)),
        text(master_x, -193.0, 4.2, nose.get(language)),
        stroke([tip + (-5.0, -6.0), tip, tip + (5.0, -6.0)], 1.4, BLACK),
        stroke([tip, tip + (0.0, -12.0)], 1.4, BLACK),
        text(-108.0, -186.0, 6.5, drawer.get(language)),
        text(-108.0, -193.0, 4.2, pen.get(language)),
    ]
}

fn page_numbers(language: Language) -> Vec<Shape> {
    let first = text!("sheet.first_tile");
    let second = text!("sheet.second_tile");
    let mut shapes = vec![text(LEFT, 116.0, 5.0, first.get(language))];
    shapes.extend(paragraph(Point::new(-12.0, -186.0), 5.0, second.get(language)));
    shapes
}

fn scale_bar(left: Point, language: Language) -> Vec<Shape> {
    let tick = |step| left + Vec2::new(f64::from(step) * SCALE_BAR / 10.0, 0.0);
    let mut shapes: Vec<Shape> = (0..=10)
        .map(|step| stroke([tick(step), tick(step) + (0.0, 3.0)], 0.3, BLACK))
        .collect();
    shapes.push(stroke([tick(0), tick(10)], 0.3, BLACK));
    let caption = text!("sheet.scale_bar");
    shapes.push(text(left.x, left.y - 6.0, 4.0, caption.get(language)));
    shapes
}

fn button_map(centre: Point, language: Language) -> Vec<Shape> {
    let mut shapes = vec![ring(Circle::new(centre, 6.0), 0.5, BLACK)];
    for quarter in 0..4 {
        let out = Vec2::from_angle(f64::from(quarter * 90).to_radians());
        let tip = centre + out * 18.0;
        let base = centre + out * 10.0;
        let across = out.turn_90() * 5.0;
        shapes.push(stroke([tip, base + across, base - across, tip], 0.5, BLACK));
    }
    let title = text!("sheet.enter_move");
    let forward = text!("sheet.hold");
    let backward = text!("sheet.back");
    let label = |dx, dy, size, words: &str| text(centre.x + dx, centre.y + dy, size, words);
    shapes.extend([
        label(-34.0, 32.0, 5.5, title.get(language)),
        label(-31.0, 21.5, 4.2, forward.get(language)),
        label(-3.1, -1.5, 4.2, "OK"),
        label(-27.0, -2.0, 5.5, "–1"),
        label(20.5, -2.0, 5.5, "+1"),
        label(-17.0, -24.5, 4.2, backward.get(language)),
    ]);
    shapes
}
