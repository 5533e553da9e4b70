//! Renders the sheet as an SVG at true size, together with any ink that the pen has left.

use kurbo::Point;

use super::shape::Shape;
use super::{Page, PenPoint, artwork, unbroken};
use crate::message::Language;

const INK: &str = "#1d4fd7";
/// The width of the line that a felt pen draws, in millimetres.
pub const NIB: f64 = 1.0;

pub fn render(page: Page, language: Language, ink: &[PenPoint]) -> String {
    let bounds = page.bounds();
    let x = bounds.x0;
    let y = bounds.y0;
    let width = bounds.width();
    let height = bounds.height();
    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm" viewBox="{x} {y} {width} {height}">"#
        ),
        format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="white"/>"#),
    ];
    // The ink is drawn before the grid, so that the grid covers it. Real ink does not show on black toner either.
    lines.extend(unbroken(ink).map(|line| polyline(line.iter().map(|point| point.pose.position), NIB, INK)));
    for PenPoint { pose, blot, .. } in ink.iter().filter(|point| point.blot > 0.05) {
        let at = pose.position;
        let radius = blot + NIB / 2.0;
        lines.push(format!(
            r#"<circle cx="{:.1}" cy="{:.1}" r="{radius:.1}" fill="{INK}"/>"#,
            at.x, -at.y
        ));
    }
    lines.extend(
        artwork::grid()
            .iter()
            .chain(&artwork::decorations(page, language))
            .map(element),
    );
    lines.push("</svg>\n".to_owned());
    lines.join("\n")
}

fn element(shape: &Shape) -> String {
    let colour = |grey: &f64| format!("#{0:02x}{0:02x}{0:02x}", (grey * 255.0) as u8);
    match shape {
        Shape::Block(rect) => {
            format!(
                r#"<rect x="{}" y="{}" width="{}" height="{}"/>"#,
                rect.x0,
                -rect.y1,
                rect.width(),
                rect.height()
            )
        }
        Shape::Stroke { points, width, grey } => polyline(points.iter().copied(), *width, &colour(grey)),
        Shape::Text { at, size, grey, text } => format!(
            r#"<text x="{:.1}" y="{:.1}" font-family="Helvetica, Arial, sans-serif" font-size="{size}" fill="{}">{text}</text>"#,
            at.x,
            -at.y,
            colour(grey)
        ),
    }
}

fn polyline(points: impl Iterator<Item = Point>, width: f64, colour: &str) -> String {
    let mut points: Vec<String> = points.map(|point| format!("{:.1},{:.1}", point.x, -point.y)).collect();
    points.dedup();
    let style = r#"fill="none" stroke-linecap="round" stroke-linejoin="round""#;
    format!(
        r#"<polyline {style} stroke="{colour}" stroke-width="{width}" points="{}"/>"#,
        points.join(" ")
    )
}
