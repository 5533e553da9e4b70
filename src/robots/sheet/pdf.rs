//! Renders the sheet as a PDF. The file's print preferences turn off scaling and double-sided printing.

use encoding::all::WINDOWS_1252;
use encoding::{EncoderTrap, Encoding};
use kurbo::Rect;
use pdf_writer::types::{LineCapStyle, LineJoinStyle};
use pdf_writer::{Content, Finish, Name, Pdf, Ref, Str};

use super::shape::{BLACK, Shape};
use super::{Page, artwork};
use crate::message::Language;

const POINTS_PER_MM: f32 = 72.0 / 25.4;
const FONT: Name = Name(b"F");

pub fn render(page: Page, language: Language) -> Vec<u8> {
    let mut last_id = Ref::new(1);
    let catalog = last_id.bump();
    let tree = last_id.bump();
    let font = last_id.bump();
    let mut pdf = Pdf::new();
    pdf.catalog(catalog)
        .pages(tree)
        .viewer_preferences()
        .pair(Name(b"PrintScaling"), Name(b"None"))
        .pair(Name(b"Duplex"), Name(b"Simplex"));
    pdf.type1_font(font)
        .base_font(Name(b"Helvetica"))
        .encoding_predefined(Name(b"WinAnsiEncoding"));
    let shapes = [artwork::grid(), artwork::decorations(page, language)].concat();
    let mut pages = Vec::new();
    for tile in page.tiles() {
        let id = last_id.bump();
        let content = last_id.bump();
        let [width, height] = [tile.width(), tile.height()].map(|mm| mm as f32 * POINTS_PER_MM);
        let mut writer = pdf.page(id);
        writer
            .parent(tree)
            .media_box(pdf_writer::Rect::new(0.0, 0.0, width, height))
            .contents(content);
        writer.resources().fonts().pair(FONT, font);
        writer.finish();
        pdf.stream(content, &draw(&shapes, tile));
        pages.push(id);
    }
    pdf.pages(tree).count(pages.len() as i32).kids(pages);
    pdf.finish()
}

fn draw(shapes: &[Shape], tile: Rect) -> Vec<u8> {
    let mut content = Content::new();
    let scale = POINTS_PER_MM;
    content.transform([scale, 0.0, 0.0, scale, -tile.x0 as f32 * scale, -tile.y0 as f32 * scale]);
    content
        .set_line_cap(LineCapStyle::RoundCap)
        .set_line_join(LineJoinStyle::RoundJoin);
    // Colours are in DeviceGray, which prints with black toner alone. The infrared sensors see no other toner.
    for shape in shapes {
        match shape {
            Shape::Block(rect) => {
                content.set_fill_gray(BLACK as f32);
                content
                    .rect(
                        rect.x0 as f32,
                        rect.y0 as f32,
                        rect.width() as f32,
                        rect.height() as f32,
                    )
                    .fill_nonzero();
            }
            Shape::Stroke { points, width, grey } => {
                content.set_stroke_gray(*grey as f32).set_line_width(*width as f32);
                content.move_to(points[0].x as f32, points[0].y as f32);
                for point in &points[1..] {
                    content.line_to(point.x as f32, point.y as f32);
                }
                content.stroke();
            }
            Shape::Text { at, size, grey, text } => {
                content
                    .set_fill_gray(*grey as f32)
                    .begin_text()
                    .set_font(FONT, *size as f32);
                let encode = |trap| WINDOWS_1252.encode(text, trap);
                debug_assert!(
                    encode(EncoderTrap::Strict).is_ok(),
                    "the sheet's font lacks a letter of {text:?}"
                );
                let bytes = encode(EncoderTrap::Replace).unwrap_or_default();
                content.next_line(at.x as f32, at.y as f32).show(Str(&bytes)).end_text();
            }
        }
    }
    content.finish().into_vec()
}
