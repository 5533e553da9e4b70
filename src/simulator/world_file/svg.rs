//! Draws an SVG floor, with the pictures that it embeds or links to.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use data_url::DataUrl;
use image::RgbImage;
use image::codecs::png::PngEncoder;
use percent_encoding::percent_decode_str;
use resvg::tiny_skia;
use resvg::usvg::{self, ImageKind};
use roxmltree::{Document, ParsingOptions};

use super::bitmap::{MAX_MEGAPIXELS, decode_upright, unreadable};
use super::source::ReadFile;
use super::svg_support::{self, at_line_of, href};
use crate::aseba::aesl::element_depth;
use crate::aseba::compiler::MAX_NESTING;
use crate::message::decode;
use crate::message::{Text, text};

/// How far from the canvas's origin a drawing may extend, in pixels. Further out, the rasteriser runs out of precision,
/// and can split a curve into millions of pieces.
const MAX_REACH_PIXELS: f32 = 100_000.0;

/// Renders an SVG, stretched over a white canvas of `columns` by `rows` pixels. Fails if the rasteriser would leave out
/// any part of the drawing.
pub fn render(bytes: &[u8], columns: u32, rows: u32, read_linked: ReadFile<'_>) -> Result<RgbImage, Text> {
    let tree = parse(&decode(bytes), read_linked)?;
    let mut canvas = tiny_skia::Pixmap::new(columns, rows).expect("the caller limits the floor's sides");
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

fn parse(source: &str, read_linked: ReadFile<'_>) -> Result<usvg::Tree, Text> {
    let source = source.trim_start();
    if element_depth(source) > MAX_NESTING {
        return Err(unreadable("it is nested too deep"));
    }
    let options = ParsingOptions {
        allow_dtd: true,
        ..ParsingOptions::default()
    };
    let document = Document::parse_with_options(source, options).map_err(unreadable)?;
    let drawn = svg_support::drawn_elements(&document);
    svg_support::refuse_unsupported(&document, &drawn)?;
    let mut images = Images::default();
    for element in drawn.iter().filter(|element| element.tag_name().name() == "image") {
        if let Some(address) = href(*element) {
            let loaded = images.load(address, read_linked);
            loaded.map_err(|cause| at_line_of(*element, &cause))?;
        }
    }
    let mut resolvers = usvg::Resolvers::default();
    resolvers.image_href.resolve_string = Box::new(|address, _, _| images.linked.get(address).cloned());
    resolvers.image_href.resolve_data = Box::new(|_, data, _, _| images.embedded.get(&*data).cloned());
    let tree = usvg::Tree::from_xmltree(&document, &usvg::Options::default(), &resolvers).map_err(unreadable)?;
    // Filters are refused, because even a few lines of them can take hours to render.
    if !tree.filters().is_empty() {
        return Err(svg_support::cannot_draw("filter"));
    }
    Ok(tree)
}

/// The bitmaps that an SVG embeds or links to. They are decoded in advance, because the rasteriser silently skips any
/// that it cannot decode.
#[derive(Default)]
struct Images {
    /// The decoded linked pictures, keyed by their `href`.
    linked: HashMap<String, ImageKind>,
    /// The decoded embedded pictures, keyed by their original bytes.
    embedded: HashMap<Vec<u8>, ImageKind>,
    pixels: u64,
}

impl Images {
    fn load(&mut self, address: &str, read_linked: ReadFile<'_>) -> Result<(), Text> {
        if let Ok(url) = DataUrl::process(address) {
            let (bytes, _) = url.decode_to_vec().map_err(unreadable)?;
            if !self.embedded.contains_key(&bytes) {
                let image = self.decode(&bytes)?;
                self.embedded.insert(bytes, image);
            }
        } else if !self.linked.contains_key(address) {
            let bytes = linked_path(address).and_then(|path| read_linked(&path));
            let image = bytes.and_then(|bytes| self.decode(&bytes));
            let image = image.map_err(|cause| Text::verbatim(address.escape_debug()).colon(&cause))?;
            self.linked.insert(address.to_owned(), image);
        }
        Ok(())
    }

    /// Converts a picture to an RGBA PNG, the one format that the rasteriser is sure to draw.
    fn decode(&mut self, bytes: &[u8]) -> Result<ImageKind, Text> {
        if image::guess_format(bytes).is_err() {
            return Err(text!("world_file.svg.picture_format"));
        }
        let image = decode_upright(bytes)?.into_rgba8();
        self.pixels += u64::from(image.width()) * u64::from(image.height());
        if self.pixels > MAX_MEGAPIXELS * 1_000_000 {
            return Err(text!(
                "world_file.svg.pictures_too_large",
                max_megapixels = MAX_MEGAPIXELS
            ));
        }
        let mut png = Vec::new();
        image
            .write_with_encoder(PngEncoder::new(&mut png))
            .map_err(unreadable)?;
        Ok(ImageKind::PNG(Arc::new(png)))
    }
}

/// Converts a relative address or a `file:` URL to a path. Fails for a remote URL.
fn linked_path(address: &str) -> Result<String, Text> {
    let local = address.strip_prefix(if cfg!(windows) { "file:///" } else { "file://" });
    let path = local.unwrap_or(address);
    if path.contains("://") || path.starts_with("//") {
        return Err(text!("world_file.svg.remote_picture"));
    }
    Ok(percent_decode_str(path).decode_utf8_lossy().into_owned())
}
