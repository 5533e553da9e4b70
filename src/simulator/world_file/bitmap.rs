//! Decoding a PNG, JPEG, BMP or GIF picture.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageReader};

use crate::message::{Text, text};

pub const MAX_MEGAPIXELS: u64 = 50;

pub fn unreadable(error: impl std::fmt::Display) -> Text {
    text!("world_file.bad_picture", error)
}

/// Decodes a PNG, JPEG, BMP or GIF, and applies the orientation that its metadata gives.
pub fn decode_upright(bytes: &[u8]) -> Result<DynamicImage, Text> {
    let mut decoder = open_within_limits(bytes)?;
    let orientation = decoder.orientation().map_err(unreadable)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    image.apply_orientation(orientation);
    Ok(image)
}

/// Opens a decoder for the picture, and fails if it has no pixels or too many. Only the picture's header is read.
pub(super) fn open_within_limits(bytes: &[u8]) -> Result<impl ImageDecoder, Text> {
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
