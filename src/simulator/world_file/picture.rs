//! A floor's picture, from PNG, JPEG, BMP, GIF or SVG.

use std::io::Cursor;

use flate2::read::GzDecoder;
use image::codecs::png::PngEncoder;
use image::{DynamicImage, ImageDecoder, ImageReader, Rgb, RgbImage, imageops};
use kurbo::Size;

use super::{MAX_FILE_MEBIBYTES, ReadFile, read_at_most, svg};
use crate::message::{Text, text};
use crate::simulator::floor::Picture;

pub const MAX_MEGAPIXELS: u64 = 50;
/// The sensors get a pixel for each millimetre, up to so many a side. Their spot is five millimetres wide.
const MAX_SIDE: f64 = 4096.0;
const SIDE_FOR_PEOPLE: u32 = 1200;
const GZIP: [u8; 2] = [0x1f, 0x8b];

/// `size` is the floor's, in millimetres. `read_linked` reads the pictures that an SVG links to. The cause of a failure
/// comes without the file's name.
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
    let small = no_larger_than(image, SIDE_FOR_PEOPLE, SIDE_FOR_PEOPLE);
    small
        .write_with_encoder(PngEncoder::new(&mut png))
        .map_err(unreadable)?;
    Ok(Picture { columns, greys, png })
}

pub fn unreadable(error: impl std::fmt::Display) -> Text {
    text!("world_file.bad_picture", error)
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
            "world_file.picture_too_large",
            width,
            height,
            max_megapixels = MAX_MEGAPIXELS
        ));
    }
    Ok(decoder)
}

/// Decodes a PNG, JPEG, BMP or GIF, and turns it as its metadata says.
pub fn decode_upright(bytes: &[u8]) -> Result<DynamicImage, Text> {
    let mut decoder = open_within_limits(bytes)?;
    let orientation = decoder.orientation().map_err(unreadable)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    image.apply_orientation(orientation);
    Ok(image)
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
