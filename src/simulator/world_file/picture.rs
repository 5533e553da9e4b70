//! A floor's picture, from PNG, JPEG, BMP, GIF or SVG.

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};

use flate2::read::GzDecoder;
use image::codecs::png::PngEncoder;
use image::{DynamicImage, ImageDecoder, ImageReader, Rgb, RgbImage, imageops};
use kurbo::Size;
use resvg::{tiny_skia, usvg};

use super::{MAX_FILE_MEBIBYTES, read_at_most};
use crate::aseba::aesl::element_depth;
use crate::aseba::compiler::MAX_NESTING;
use crate::language::{Text, text};
use crate::simulator::floor::Picture;

const MAX_MEGAPIXELS: u64 = 50;
/// The sensors get a pixel for each millimetre, up to so many a side. Their spot is five millimetres wide.
const MAX_SIDE: f64 = 4096.0;
const SIDE_FOR_PEOPLE: u32 = 1200;
/// Further out, the rasteriser runs out of precision, and can take a curve apart into millions of pieces.
const MAX_REACH_PIXELS: f32 = 100_000.0;
const GZIP: [u8; 2] = [0x1f, 0x8b];

/// `size` is the floor's, in millimetres. The cause of a failure comes without the file's name.
pub fn decode(bytes: &[u8], size: Size) -> Result<Picture, Text> {
    let [columns, rows] = [size.width, size.height].map(|mm| mm.ceil().clamp(1.0, MAX_SIDE) as u32);
    let image = if bytes.starts_with(&GZIP) {
        render_svg(
            &read_at_most(Ok(GzDecoder::new(bytes)), MAX_FILE_MEBIBYTES)?,
            columns,
            rows,
        )?
    } else if image::guess_format(bytes).is_ok() {
        no_larger_than(decode_pixels(bytes)?, columns, rows)
    } else {
        render_svg(bytes, columns, rows)?
    };
    // As in Aseba Playground, a colour counts as the mean of its red, green and blue.
    let grey = |Rgb(parts): &Rgb<u8>| (parts.iter().copied().map(u16::from).sum::<u16>() / 3) as u8;
    let columns = image.width() as usize;
    let greys = image.pixels().map(grey).collect();
    let mut png = Vec::new();
    let small = no_larger_than(image, SIDE_FOR_PEOPLE, SIDE_FOR_PEOPLE);
    small
        .write_with_encoder(PngEncoder::new(&mut png))
        .map_err(unreadable)?;
    Ok(Picture { columns, greys, png })
}

fn unreadable(error: impl std::fmt::Display) -> Text {
    text!(
        en: "it is not a whole PNG, JPEG, BMP, GIF or SVG picture ({error})",
        fr: "ce n’est pas une image PNG, JPEG, BMP, GIF ou SVG entière ({error})",
        de: "das ist kein vollständiges PNG-, JPEG-, BMP-, GIF- oder SVG-Bild ({error})",
    )
}

fn no_larger_than(image: RgbImage, columns: u32, rows: u32) -> RgbImage {
    if image.width() <= columns && image.height() <= rows {
        return image;
    }
    imageops::thumbnail(&image, columns.min(image.width()), rows.min(image.height()))
}

/// Looks at the picture's head alone.
fn open_within_limits(bytes: &[u8]) -> Result<impl ImageDecoder, Text> {
    let reader = ImageReader::new(Cursor::new(bytes))
        .with_guessed_format()
        .map_err(unreadable)?;
    let decoder = reader.into_decoder().map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    if !(1..=MAX_MEGAPIXELS * 1_000_000).contains(&(u64::from(width) * u64::from(height))) {
        return Err(text!(
            en: "it has {width} by {height} pixels, and the limit is {MAX_MEGAPIXELS} million",
            fr: "elle a {width} pixels sur {height}, et la limite est de {MAX_MEGAPIXELS} millions",
            de: "es hat {width} mal {height} Pixel, und die Grenze sind {MAX_MEGAPIXELS} Millionen",
        ));
    }
    Ok(decoder)
}

/// Upright, and printed on white paper.
fn decode_pixels(bytes: &[u8]) -> Result<RgbImage, Text> {
    let mut decoder = open_within_limits(bytes)?;
    let orientation = decoder.orientation().map_err(unreadable)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    image.apply_orientation(orientation);
    if !image.color().has_alpha() {
        return Ok(image.into_rgb8());
    }
    let image = image.into_rgba8();
    Ok(RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = image.get_pixel(x, y).0.map(u32::from);
        Rgb([red, green, blue].map(|part| (255 - (255 - part) * alpha / 255) as u8))
    }))
}

fn render_svg(bytes: &[u8], columns: u32, rows: u32) -> Result<RgbImage, Text> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    if element_depth(&text) > MAX_NESTING {
        return Err(unreadable("it is nested too deep"));
    }
    let mut resolvers = usvg::Resolvers::default();
    // A picture may hold others, within the same limit, but may not name a file.
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    let resolve_embedded = usvg::ImageHrefResolver::default_data_resolver();
    resolvers.image_href.resolve_data = Box::new(move |kind, data, options, resolvers| {
        open_within_limits(&data).ok()?;
        resolve_embedded(kind, data, options, resolvers)
    });
    // A few lines of filters can take hours to draw. Playground draws none either.
    let options = usvg::Options {
        style_sheet: Some("* { filter: none !important }".to_owned()),
        ..usvg::Options::default()
    };
    let tree = usvg::Tree::from_str(text.trim_start(), &options, &resolvers).map_err(unreadable)?;
    let mut canvas = tiny_skia::Pixmap::new(columns, rows).expect("its sides are from 1 to MAX_SIDE");
    canvas.fill(tiny_skia::Color::WHITE);
    let stretch =
        tiny_skia::Transform::from_scale(columns as f32 / tree.size().width(), rows as f32 / tree.size().height());
    let reach = tree.root().abs_stroke_bounding_box().map(|drawing| {
        let across = drawing.left().abs().max(drawing.right().abs()) * stretch.sx;
        across.max(drawing.top().abs().max(drawing.bottom().abs()) * stretch.sy)
    });
    if reach.is_some_and(|pixels| pixels > MAX_REACH_PIXELS) {
        return Err(unreadable("its drawing reaches very far beyond its page"));
    }
    // The library's rasteriser panics on some extreme curves.
    catch_unwind(AssertUnwindSafe(|| resvg::render(&tree, stretch, &mut canvas.as_mut())))
        .map_err(|_| unreadable("one of its shapes cannot be drawn"))?;
    let colours = canvas
        .pixels()
        .iter()
        .flat_map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]);
    Ok(RgbImage::from_vec(columns, rows, colours.collect()).expect("it has as many pixels as the canvas"))
}
