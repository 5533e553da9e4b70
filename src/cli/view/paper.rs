//! The simulated sheet, its ink and the robots, drawn in braille dots.

use kurbo::Point;
use ratatui::Frame;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::Color;
use ratatui::widgets::canvas::{Canvas, Context, Line};

use crate::robots::sheet::{LINE_WIDTH, LINES, PITCH, unbroken};
use crate::simulator::world::World;

/// The part of the sheet that is shown: the board, and the master's nose below it.
const SHOWN: kurbo::Rect = kurbo::Rect::new(-115.0, -182.0, 115.0, 108.0);
/// The part of the sheet that is shown when the terminal has few rows: only the board.
const BOARD: kurbo::Rect = kurbo::Rect::new(-105.0, -95.0, 105.0, 105.0);

fn draw(context: &mut Context<'_>, points: impl IntoIterator<Item = Point>, color: Color, shown: kurbo::Rect) {
    let mut points = points.into_iter();
    let mut last = points.next().unwrap_or_default();
    for point in points {
        if shown.contains(last) || shown.contains(point) {
            context.draw(&Line {
                x1: last.x,
                y1: last.y,
                x2: point.x,
                y2: point.y,
                color,
            });
        }
        last = point;
    }
}

pub fn render(frame: &mut Frame<'_>, area: Rect, world: &World) {
    let shown = if area.height >= 36 { SHOWN } else { BOARD };
    // A character is about twice as high as it is wide.
    let columns_per_row = 2.0 * shown.width() / shown.height();
    let rows = f64::from(area.height).min(f64::from(area.width) / columns_per_row);
    let area = area.centered(
        Constraint::Length((rows * columns_per_row) as u16),
        Constraint::Length(rows as u16),
    );
    let canvas = Canvas::default()
        .x_bounds([shown.x0, shown.x1])
        .y_bounds([shown.y0, shown.y1])
        .paint(|context| {
            for robot in &world.robots {
                draw(
                    context,
                    world.paper.on_sheet(robot.body.pose).outline(),
                    Color::Yellow,
                    shown,
                );
            }
            context.layer();
            let [first, .., last] = LINES;
            for at in LINES {
                draw(
                    context,
                    [Point::new(at, first), Point::new(at, last)],
                    Color::DarkGray,
                    shown,
                );
                draw(
                    context,
                    [Point::new(first, at), Point::new(last, at)],
                    Color::DarkGray,
                    shown,
                );
            }
            context.layer();
            // As on paper, ink does not show on the lines.
            let is_hidden = |at: &Point| {
                LINES
                    .iter()
                    .any(|line| (at.x - line).abs().min((at.y - line).abs()) < LINE_WIDTH / 2.0)
            };
            for stroke in
                unbroken(world.paper.path()).flat_map(|line| line.split(|point| is_hidden(&point.pose.position)))
            {
                draw(
                    context,
                    stroke.iter().map(|point| point.pose.position),
                    Color::LightCyan,
                    shown,
                );
            }
            for (number, offset) in ["1", "2", "3"].into_iter().zip([-PITCH, 0.0, PITCH]) {
                context.print(offset, shown.y1, number);
                context.print(shown.x0, -offset, number);
            }
        });
    frame.render_widget(canvas, area);
}
