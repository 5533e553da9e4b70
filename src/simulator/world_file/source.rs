//! Reads a world's files within their size limits, and locates errors in them by file and line.

use std::io;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::aseba::aesl::{ProgramError, position};
use crate::message::decode;
use crate::message::{Text, text};

pub const MAX_ROBOTS: usize = 50;

pub(super) const MAX_OBSTACLES: usize = 2000;

/// The upper limit for a floor's side, and for any other length in a world file.
pub(super) const MAX_MM: f64 = 50_000.0;

pub const MAX_SECONDS: f64 = 3600.0;

pub(super) const MAX_TEXT_MEBIBYTES: u64 = 1;

/// The size limit of a picture file or a zip archive.
pub(super) const MAX_FILE_MEBIBYTES: u64 = 32;

/// An error in a world file. It is displayed like an error in a program: with the file's name, and the line underlined.
pub type WorldError = ProgramError;

/// A callback that opens a world file, and the files that it refers to.
pub type Open<'a> = &'a dyn Fn(&Path) -> io::Result<Box<dyn Read>>;

/// A callback that returns the bytes of a file that a Playground scene or an SVG refers to, or the reason why that file
/// cannot be read.
pub(super) type ReadFile<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, Text>;

/// A span of text in a world file, which an error or a warning can point at.
#[derive(Clone, Debug)]
pub struct SourceLocation {
    pub(super) file: Arc<str>,
    pub(super) text: Arc<str>,
    pub(super) span: Range<usize>,
}

impl SourceLocation {
    pub(super) fn of_text(file: &str, bytes: &[u8]) -> Self {
        Self {
            file: file.into(),
            text: decode(bytes).replace("\r\n", "\n").replace('\r', "\n").into(),
            span: 0..0,
        }
    }

    pub(super) fn at(&self, span: Range<usize>) -> Self {
        Self { span, ..self.clone() }
    }

    pub fn error(&self, message: Text) -> WorldError {
        WorldError::in_text(&self.file, &self.text, &self.span, message)
    }

    pub fn line(&self) -> usize {
        position(&self.text, self.span.start).0
    }

    /// Formats the location as a file name and a line number, as in `track.toml:12`.
    pub fn place(&self) -> String {
        format!("{}:{}", self.file, self.line())
    }

    pub fn words(&self) -> &str {
        &self.text[self.span.clone()]
    }
}

/// Reads a whole file, and fails if it is larger than `mebibytes`. An error's text does not include the file's name.
pub(super) fn read_at_most(opened: io::Result<impl Read>, mebibytes: u64) -> Result<Vec<u8>, Text> {
    let limit = mebibytes << 20;
    let mut bytes = Vec::new();
    match opened.and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)) {
        Ok(length) if length as u64 <= limit => Ok(bytes),
        Ok(_) => Err(text!("world_file.too_large", mebibytes)),
        Err(error) => Err(text!("world_file.unreadable", error = Text::of_system_error(&error))),
    }
}

/// Resolves the path `name` relative to the folder of the file `world`. Windows backslashes in `name` are accepted.
pub(super) fn resolve_relative(world: &Path, name: &str) -> std::path::PathBuf {
    world.parent().unwrap_or(world).join(name.trim().replace('\\', "/"))
}

pub(super) fn too_many(what: &Text, most: usize) -> Text {
    text!("world_file.too_many", most, what)
}

pub(super) fn too_many_robots() -> Text {
    too_many(&text!("world_file.robots"), MAX_ROBOTS)
}

pub(super) fn too_many_obstacles() -> Text {
    let what = text!("world_file.obstacles");
    too_many(&what, MAX_OBSTACLES)
}

pub(super) fn text_of(name: &str, bytes: &[u8]) -> Result<SourceLocation, WorldError> {
    let limited = read_at_most(Ok(bytes), MAX_TEXT_MEBIBYTES).map_err(|cause| WorldError::about_file(name, cause))?;
    Ok(SourceLocation::of_text(name, &limited))
}
