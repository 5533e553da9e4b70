//! Decodes the picture on a world's floor from PNG, JPEG, BMP, GIF or SVG.

use flate2::read::GzDecoder;
use image::codecs::png::PngEncoder;
use image::{DynamicImage, Rgb, RgbImage, imageops};
use kurbo::Size;

use super::bitmap::{decode_upright, unreadable};
use super::source::{MAX_FILE_MEBIBYTES, ReadFile, read_at_most};
use super::svg;
use crate::message::Text;
use crate::simulator::floor::Picture;

/// The most pixels along each side of the floor picture that the sensors read. Below this limit it has up to one pixel
/// per millimetre, which is enough for a sensor's spot of five millimetres.
const MAX_SIDE: f64 = 4096.0;
const MAX_DISPLAY_SIDE: u32 = 1200;
const GZIP: [u8; 2] = [0x1f, 0x8b];

/// Decodes a picture for a floor whose `size` is in millimetres. The callback `read_linked` reads the pictures that an
/// SVG links to. An error's text does not include the file's name.
pub fn decode(bytes: &[u8], size: Size, read_linked: ReadFile<'_>) -> Result<Picture, Text> {
    let [columns, rows] = [size.width, size.height].map(|mm| mm.ceil().clamp(1.0, MAX_SIDE) as u32);
    let image = if bytes.starts_with(&GZIP) {
        let unpacked = read_at_most(Ok(GzDecoder::new(bytes)), MAX_FILE_MEBIBYTES)?;
        svg::render(&unpacked, columns, rows, read_linked)?
    } else if image::guess_format(bytes).is_ok() {
        no_larger_than(on_white_paper(decode_upright(bytes)?), columns, rows)
    } else {
        svg::render(bytes, columns, rows, read_linked)?
    };
    // As in Aseba Playground, a colour counts as the mean of its red, green and blue.
    let grey = |Rgb(parts): &Rgb<u8>| (parts.iter().copied().map(u16::from).sum::<u16>() / 3) as u8;
    let columns = image.width() as usize;
    let greys = image.pixels().map(grey).collect();
    let mut png = Vec::new();
    let small = no_larger_than(image, MAX_DISPLAY_SIDE, MAX_DISPLAY_SIDE);
    small
        .write_with_encoder(PngEncoder::new(&mut png))
        .map_err(unreadable)?;
    Ok(Picture { columns, greys, png })
}

fn no_larger_than(image: RgbImage, columns: u32, rows: u32) -> RgbImage {
    if image.width() <= columns && image.height() <= rows {
        return image;
    }
    imageops::thumbnail(&image, columns.min(image.width()), rows.min(image.height()))
}

fn on_white_paper(image: DynamicImage) -> RgbImage {
    if !image.color().has_alpha() {
        return image.into_rgb8();
    }
    let image = image.into_rgba8();
    RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = image.get_pixel(x, y).0.map(u32::from);
        Rgb([red, green, blue].map(|part| (255 - (255 - part) * alpha / 255) as u8))
    })
}
