//! Reads Aseba Playground's world files, plain or zipped. In those files, lengths are in centimetres, positions are
//! measured from a corner of the floor, and angles are in radians.

use std::collections::BTreeMap;
use std::io::{self, Cursor};
use std::path::Path;

use kurbo::{Point, Rect, Vec2};
use roxmltree::{Document, Node, ParsingOptions};
use zip::ZipArchive;

use super::description::{RobotEntry, WorldFile};
use super::picture;
use super::source::{
    MAX_FILE_MEBIBYTES, MAX_MM, MAX_OBSTACLES, MAX_ROBOTS, MAX_TEXT_MEBIBYTES, Open, ReadFile, SourceLocation,
    WorldError, read_at_most, resolve_relative, text_of, too_many_obstacles, too_many_robots,
};
use crate::aseba::aesl::element_depth;
use crate::aseba::compiler::MAX_NESTING;
use crate::message::{Text, text};
use crate::robots::sheet::Pose;
use crate::simulator::floor::{Floor, Surface};
use crate::simulator::proximity::HEIGHT_MM;
use crate::simulator::scenery::{Obstacle, Scenery};

const MAX_ENTRIES: usize = 1000;
const MAX_WARNINGS: usize = 20;
const MM_PER_UNIT: f64 = 10.0;
/// How far a robot may overlap an obstacle or another robot at its start. Playground pushes a robot out of whatever it
/// starts in, so the positions in its files are often inexact.
const TOLERANCE_MM: f64 = 40.0;
/// The brightness of a floor whose colour the file does not define.
const GREY: f64 = 0.5;
/// The XML elements that cause no warning about being left out. They are read elsewhere, are only for display, or only
/// affect objects that are left out anyway.
const ELEMENTS_WITHOUT_WARNING: [&str; 8] = [
    "area",
    "author",
    "camera",
    "color",
    "description",
    "externalLink",
    "thanks",
    "world",
];

/// Reads `bytes` as a Playground world. Returns `None` if they are neither a zip archive nor XML.
pub fn read_if_playground(path: &Path, bytes: &[u8], open: Open<'_>) -> Result<Option<WorldFile>, WorldError> {
    let name = path.display().to_string();
    if bytes.starts_with(b"PK") {
        return read_archive(&name, bytes).map(Some);
    }
    let source = text_of(&name, bytes)?;
    let mut read_file = |file: &str| read_at_most(open(&resolve_relative(path, file)), MAX_FILE_MEBIBYTES);
    let is_xml = source.text.trim_start().starts_with('<');
    is_xml.then(|| read_scene(&source, &mut read_file)).transpose()
}

fn read_archive(name: &str, bytes: &[u8]) -> Result<WorldFile, WorldError> {
    let about_file = |cause| WorldError::about_file(name, cause);
    let mut archive = ZipArchive::new(Cursor::new(bytes))
        .map_err(|error| about_file(text!("playground_file.damaged_archive", error)))?;
    if archive.len() > MAX_ENTRIES {
        return Err(about_file(text!(
            "playground_file.too_many_files",
            max_entries = MAX_ENTRIES
        )));
    }
    // Playground expects `world.xml` at the archive's root, but people also zip a whole folder, so look at any depth.
    let is_scene =
        |entry: &String| (entry.ends_with("world.xml") || entry.ends_with(".playground")) && !entry.contains("._");
    let entries = archive.file_names().filter_map(|entry| Some(entry.ok()?.into_owned()));
    let scene = entries
        .filter(is_scene)
        .min_by_key(String::len)
        .ok_or_else(|| about_file(text!("playground_file.no_world_xml")))?;
    let mut read_entry =
        |entry: &str, mebibytes| read_at_most(archive.by_name(entry).map_err(io::Error::other), mebibytes);
    let scene_name = format!("{name}/{scene}");
    let text = read_entry(&scene, MAX_TEXT_MEBIBYTES).map_err(|cause| WorldError::about_file(&scene_name, cause))?;
    let folder = scene.trim_end_matches(|letter| letter != '/');
    let mut read_file = |file: &str| {
        read_entry(
            &format!("{folder}{}", file.trim_start_matches("./")),
            MAX_FILE_MEBIBYTES,
        )
    };
    read_scene(&SourceLocation::of_text(&scene_name, &text), &mut read_file)
}

fn read_scene(source: &SourceLocation, read_file: ReadFile<'_>) -> Result<WorldFile, WorldError> {
    let start = source.text.len() - source.text.trim_start().len();
    let xml = without_other_entities(&source.text[start..]);
    let document = parse_xml(&xml, source, start)?;
    let elements = document.root_element().children().filter(Node::is_element);
    let elements: Vec<Element<'_>> = elements
        .map(|node| Element {
            node,
            origin: source.at(start + node.range().start..start + node.range().end),
        })
        .collect();
    let named = |tag: &'static str| elements.iter().filter(move |element| element.node.has_tag_name(tag));
    let ground = named("world")
        .next()
        .ok_or_else(|| source.at(start..start).error(text!("playground_file.no_world")))?;
    let bounds = Rect::from_center_size(Point::ZERO, (ground.size("w")?, ground.size("h")?));
    let corner = bounds.origin().to_vec2();
    let mut warnings = Vec::new();

    let colour = named("color").rfind(|colour| colour.node.attribute("name") == ground.node.attribute("color"));
    let mut surface = Surface::Plain(colour.map_or(Ok(GREY), Element::grey)?);
    let mut missing_picture = None;
    if let Some(file) = ground.node.attribute("groundTexture").filter(|file| !file.is_empty()) {
        let locate = |cause: &Text| ground.origin.error(Text::verbatim(file).colon(cause));
        match read_file(file) {
            Ok(bytes) => {
                let folder = file.trim_end_matches(|letter| !matches!(letter, '/' | '\\'));
                let mut read_linked = |link: &str| read_file(&format!("{folder}{}", link.trim_start_matches("./")));
                let picture = picture::decode(&bytes, bounds.size(), &mut read_linked);
                surface = Surface::Picture(picture.map_err(|cause| locate(&cause))?);
            }
            Err(cause) => {
                missing_picture = Some(locate(&cause));
                warnings.push(ground.warning(&text!("playground_file.missing_picture", file, cause)));
            }
        }
    }
    let mut obstacles = Obstacle::fence(bounds).to_vec();
    for (number, element) in named("wall").chain(named("cylinder")).enumerate() {
        if number == MAX_OBSTACLES {
            return Err(element.origin.error(too_many_obstacles()));
        }
        obstacles.push(element.obstacle(corner)?);
    }
    let floor = Some(Floor {
        bounds: Some(bounds),
        surface,
    });
    let mut world = WorldFile::new(source.file.to_string(), Scenery { floor, obstacles });
    world.missing_picture = missing_picture;
    for element in named("robot").filter(|robot| robot.is_a_thymio()) {
        add_thymio(element, corner, &mut world)?;
    }
    warnings.extend(what_is_left_out(&elements));
    Ok(WorldFile { warnings, ..world })
}

/// Replaces with `_` each `&` that does not begin one of XML's own entities. Playground files use HTML entities such as
/// `&nbsp;` in descriptions, and Playground ignores them. The text keeps its length, so offsets stay valid.
fn without_other_entities(xml: &str) -> String {
    let mut parts = xml.split('&');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let is_xmls = ["amp;", "lt;", "gt;", "quot;", "apos;", "#"]
            .iter()
            .any(|name| part.starts_with(name));
        text.push(if is_xmls { '&' } else { '_' });
        text.push_str(part);
    }
    text
}

/// Parses a Playground file's XML. `start` is the byte offset of `xml` in `source`, which is needed to locate errors.
fn parse_xml<'a>(xml: &'a str, source: &SourceLocation, start: usize) -> Result<Document<'a>, WorldError> {
    let invalid = |offset: usize, error: &str| {
        source
            .at(start + offset..start + offset)
            .error(text!("playground_file.invalid_xml", error))
    };
    if element_depth(xml) > MAX_NESTING {
        return Err(invalid(0, "it is nested too deep"));
    }
    let options = ParsingOptions {
        allow_dtd: true,
        ..ParsingOptions::default()
    };
    Document::parse_with_options(xml, options).map_err(|error| {
        let lines_before = xml.split_inclusive('\n').take(error.pos().row as usize - 1);
        invalid(lines_before.map(str::len).sum(), &error.to_string())
    })
}

fn add_thymio(element: &Element<'_>, corner: Vec2, world: &mut WorldFile) -> Result<(), WorldError> {
    let number = world.robots.len();
    if number == MAX_ROBOTS {
        return Err(element.origin.error(too_many_robots()));
    }
    let name = element
        .node
        .attribute("name")
        .map(str::trim)
        .filter(|name| !name.is_empty());
    let name = world.free_name(name.unwrap_or("thymio"));
    let place = Pose {
        position: element.position(corner)?,
        heading: element.number("angle")?,
    };
    let free = world.nearest_free_place(place);
    let too_deep = world.conflict(&name, place, number, TOLERANCE_MM);
    if let Some(cause) = too_deep.or_else(|| world.conflict(&name, free, number, 0.0)) {
        return Err(element.origin.error(cause));
    }
    world.robots.push(RobotEntry {
        name,
        place: free,
        program: None,
        port: element.node.attribute("port").and_then(|port| port.trim().parse().ok()),
        is_from_base: true,
    });
    Ok(())
}

/// Returns one warning for each kind of element that the simulator does not support, at the line of its first
/// occurrence.
fn what_is_left_out(elements: &[Element<'_>]) -> Vec<Text> {
    let mut kinds: BTreeMap<&str, Vec<&Element<'_>>> = BTreeMap::new();
    for element in elements {
        let kind = match element.node.tag_name().name() {
            "wall" | "cylinder" if element.number("mass").is_ok_and(|mass| mass > 0.0) => "mass",
            "robot" if !element.is_a_thymio() => element.node.attribute("type").unwrap_or_default(),
            tag if ELEMENTS_WITHOUT_WARNING.contains(&tag) || ["wall", "cylinder", "robot"].contains(&tag) => continue,
            tag => tag,
        };
        kinds.entry(kind).or_default().push(element);
    }
    let warning = |(kind, elements): (&str, Vec<&Element<'_>>)| {
        let count = elements.len();
        elements[0].warning(&match kind {
            "mass" => text!("playground_file.fixed_obstacle", count),
            "process" => text!("playground_file.process_ignored", count),
            _ => text!("playground_file.object_ignored", kind, count),
        })
    };
    kinds.into_iter().take(MAX_WARNINGS).map(warning).collect()
}

struct Element<'a> {
    node: Node<'a, 'a>,
    origin: SourceLocation,
}

impl Element<'_> {
    fn warning(&self, words: &Text) -> Text {
        Text::verbatim(self.origin.place()).colon(words)
    }

    fn is_a_thymio(&self) -> bool {
        self.node.attribute("type").is_none_or(|kind| kind == "thymio2")
    }

    /// Reads a numeric attribute. A missing attribute counts as zero, as in Playground.
    fn number(&self, attribute: &str) -> Result<f64, WorldError> {
        let typed = self
            .node
            .attribute(attribute)
            .map(str::trim)
            .filter(|typed| !typed.is_empty());
        let most = if attribute == "mass" {
            f64::MAX
        } else {
            MAX_MM / MM_PER_UNIT
        };
        let number = typed
            .unwrap_or("0")
            .parse()
            .ok()
            .filter(|number: &f64| number.abs() <= most);
        number.ok_or_else(|| {
            self.origin
                .error(text!("playground_file.not_a_number", attribute, most))
        })
    }

    fn length(&self, attribute: &str) -> Result<f64, WorldError> {
        Ok(self.number(attribute)?.abs() * MM_PER_UNIT)
    }

    fn size(&self, attribute: &str) -> Result<f64, WorldError> {
        Some(self.length(attribute)?)
            .filter(|mm| *mm >= 1.0)
            .ok_or_else(|| self.origin.error(text!("playground_file.no_floor_size")))
    }

    fn position(&self, corner: Vec2) -> Result<Point, WorldError> {
        Ok((corner + Vec2::new(self.number("x")?, self.number("y")?) * MM_PER_UNIT).to_point())
    }

    fn grey(&self) -> Result<f64, WorldError> {
        Ok(((self.number("r")? + self.number("g")? + self.number("b")?) / 3.0).clamp(0.0, 1.0))
    }

    fn obstacle(&self, corner: Vec2) -> Result<Obstacle, WorldError> {
        let centre = self.position(corner)?;
        let obstacle = if self.node.has_tag_name("wall") {
            Obstacle::wall(centre, self.length("l1")?, self.length("l2")?, self.number("angle")?)
        } else {
            Obstacle::cylinder(centre, self.length("r")?)
        };
        Ok(Obstacle {
            is_low: self.length("h")? < HEIGHT_MM,
            ..obstacle
        })
    }
}
