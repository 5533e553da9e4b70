//! Finds the parts of an SVG that a browser or an editor shows, and that the rasteriser would silently leave out.

use std::collections::HashSet;

use roxmltree::{Document, Node};
use simplecss::{DeclarationTokenizer, Selector};
use svgtypes::{Color, Length, Paint, Transform};

use crate::aseba::aesl::at_line;
use crate::message::{Text, text};

const SVG: &str = "http://www.w3.org/2000/svg";
const XLINK: &str = "http://www.w3.org/1999/xlink";
/// The SVG elements that the rasteriser draws directly, where they appear in the document.
const SHAPES: [&str; 13] = [
    "a", "circle", "ellipse", "g", "image", "line", "path", "polygon", "polyline", "rect", "svg", "switch", "use",
];
/// These elements show only where another element refers to them.
const DEFINITIONS: [&str; 8] = [
    "clipPath",
    "defs",
    "linearGradient",
    "marker",
    "mask",
    "pattern",
    "radialGradient",
    "symbol",
];
/// The SVG elements that are never drawn, and whose contents are not drawn either. A filter that is in use is detected
/// later, in the parsed drawing.
const INVISIBLE: [&str; 7] = ["desc", "filter", "font", "metadata", "style", "title", "view"];
/// The geometry properties that the rasteriser reads only from attributes, and ignores in a CSS style.
const GEOMETRY: [&str; 8] = ["cx", "cy", "d", "r", "rx", "ry", "x", "y"];

/// The elements that can show in the picture. Hidden layers, unused definitions and editors' own data are left out.
pub fn drawn_elements<'a>(document: &'a Document<'a>) -> Vec<Node<'a, 'a>> {
    let is_delimiter = |letter: char| letter.is_whitespace() || "\"')&".contains(letter);
    let after_each_hash = document.input_text().split('#').skip(1);
    let referenced: HashSet<&str> = after_each_hash
        .filter_map(|rest| rest.split(is_delimiter).next())
        .collect();
    let mut drawn = Vec::new();
    let mut waiting = vec![(document.root_element(), true)];
    while let Some((element, is_parent_drawn)) = waiting.pop() {
        let name = element.tag_name().name();
        if element.tag_name().namespace().is_some_and(|space| space != SVG) || INVISIBLE.contains(&name) {
            continue;
        }
        let is_referenced = element.attribute("id").is_some_and(|id| referenced.contains(id));
        let is_drawn = (is_referenced || (is_parent_drawn && !DEFINITIONS.contains(&name))) && !is_hidden(element);
        if is_drawn {
            drawn.push(element);
        }
        let children = element.children().filter(Node::is_element).rev();
        waiting.extend(children.map(|child| (child, is_drawn)));
    }
    drawn
}

fn is_hidden(element: Node<'_, '_>) -> bool {
    let style = declarations(element.attribute("style").unwrap_or_default());
    let display = style
        .filter(|(name, _)| *name == "display")
        .last()
        .map(|(_, value)| value);
    // Illustrator keeps its own data in an element that requires an extension which only Illustrator has.
    let extension = element.attribute("requiredExtensions");
    display.or(element.attribute("display")) == Some("none") || extension.is_some_and(|name| !name.contains("w3.org"))
}

/// Fails at the first part of the document that would not be drawn as its author saw it.
pub fn refuse_unsupported(document: &Document<'_>, drawn: &[Node<'_, '_>]) -> Result<(), Text> {
    for node in document.descendants() {
        let checked = match node.pi() {
            Some(instruction) if instruction.target == "xml-stylesheet" => Err(cannot_draw("xml-stylesheet")),
            _ if node.tag_name().name() == "style" => check_style_sheet(&text_in(node)),
            _ => Ok(()),
        };
        checked.map_err(|cause| at_line_of(node, &cause))?;
    }
    for element in drawn {
        check_element(*element).map_err(|cause| at_line_of(*element, &cause))?;
    }
    Ok(())
}

fn check_element(element: Node<'_, '_>) -> Result<(), Text> {
    let name = element.tag_name().name();
    if element
        .ancestors()
        .any(|node| ["text", "flowRoot"].contains(&node.tag_name().name()))
    {
        if text_in(element).trim().is_empty() {
            return Ok(());
        }
        return Err(text!("world_file.svg.text"));
    }
    if !SHAPES.contains(&name) && !DEFINITIONS.contains(&name) && name != "stop" {
        return Err(cannot_draw(&format!("<{name}>")));
    }
    let is_link_followed = ["a", "image"].contains(&name);
    if let Some(address) = href(element).filter(|address| !is_link_followed && !address.trim().starts_with('#')) {
        return Err(cannot_draw(&format!("<{name} href=\"{address}\">")));
    }
    let is_root = element.parent_element().is_none();
    for attribute in element.attributes().filter(|attribute| attribute.namespace().is_none()) {
        match attribute.name() {
            "style" => check_style(attribute.value())?,
            // The root's width and height need no check, because the drawing is stretched over the floor whatever its
            // size.
            "width" | "height" if is_root => {}
            property => check_property(property, attribute.value().trim())?,
        }
    }
    Ok(())
}

fn check_style_sheet(sheet: &str) -> Result<(), Text> {
    for rule in without_comments(sheet).split('}') {
        let (selectors, style) = rule.split_once('{').unwrap_or((rule, ""));
        let selectors = selectors.trim();
        if selectors.is_empty() || selectors.starts_with("@font-face") {
            continue;
        }
        let is_understood = |selector: &str| !selector.contains('@') && Selector::parse(selector.trim()).is_some();
        if !selectors.split(',').all(is_understood) {
            return Err(cannot_draw(selectors));
        }
        check_style(style)?;
    }
    Ok(())
}

fn check_style(style: &str) -> Result<(), Text> {
    // The rasteriser's parser gives up at a declaration that it does not understand, and loses all that follow.
    let parsed: Vec<&str> = DeclarationTokenizer::from(style)
        .map(|declaration| declaration.name)
        .collect();
    for (name, value) in declarations(&without_comments(style)) {
        let is_lost = !parsed.contains(&name) && !name.starts_with('-') && !value.is_empty();
        if is_lost || GEOMETRY.contains(&name) {
            return Err(cannot_draw(&format!("{name}: {value}")));
        }
        check_property(name, value)?;
    }
    Ok(())
}

/// Fails if the rasteriser does not support this name and value of an attribute or a CSS declaration.
fn check_property(name: &str, value: &str) -> Result<(), Text> {
    let is_local = |address: &str| address.trim_start_matches([' ', '"', '\'']).starts_with('#');
    let has_only_local_links = value.split("url(").skip(1).all(is_local);
    let is_supported = match name {
        _ if ["", "inherit", "none", "auto", "currentColor"].contains(&value) => true,
        "fill" | "stroke" => has_only_local_links && Paint::from_str(value).is_ok(),
        "color" | "stop-color" | "background-color" => value.parse::<Color>().is_ok(),
        "background" => value
            .parse()
            .is_ok_and(|colour: Color| colour == Color::white() || colour.alpha == 0),
        "clip-path" | "mask" | "filter" | "marker" | "marker-start" | "marker-mid" | "marker-end" => {
            has_only_local_links && value.starts_with("url(")
        }
        "transform" | "gradientTransform" | "patternTransform" => value.parse::<Transform>().is_ok(),
        "x" | "y" | "x1" | "y1" | "x2" | "y2" | "cx" | "cy" | "r" | "rx" | "ry" | "width" | "height"
        | "stroke-width" | "opacity" | "fill-opacity" | "stroke-opacity" => value.parse::<Length>().is_ok(),
        "vector-effect" | "animation" | "animation-name" | "translate" | "rotate" | "scale" => false,
        _ => !value.contains("var(") && !value.contains("calc("),
    };
    if is_supported {
        Ok(())
    } else {
        Err(cannot_draw(&format!("{name}: {value}")))
    }
}

/// Splits a CSS style into the name and value of each declaration.
fn declarations(style: &str) -> impl Iterator<Item = (&str, &str)> {
    let pairs = style.split(';').filter_map(|declaration| declaration.split_once(':'));
    pairs.map(|(name, value)| (name.trim(), value.trim().trim_end_matches("!important").trim()))
}

fn without_comments(css: &str) -> String {
    let mut parts = css.split("/*");
    let before_the_first = parts.next();
    let after_each = parts.filter_map(|part| Some(part.split_once("*/")?.1));
    before_the_first.into_iter().chain(after_each).collect()
}

fn text_in(node: Node<'_, '_>) -> String {
    let texts = node.descendants().filter(Node::is_text);
    texts.filter_map(|node| node.text()).collect()
}

/// Returns the address that an element refers to. A plain `href` takes precedence over an `xlink:href`.
pub fn href<'a>(element: Node<'a, '_>) -> Option<&'a str> {
    let in_namespace = |space| {
        let mut attributes = element.attributes();
        attributes.find(|attribute| attribute.name() == "href" && attribute.namespace() == space)
    };
    Some(in_namespace(None).or_else(|| in_namespace(Some(XLINK)))?.value())
}

pub fn at_line_of(node: Node<'_, '_>, cause: &Text) -> Text {
    at_line(node.document().text_pos_at(node.range().start).row as usize, cause)
}

pub fn cannot_draw(part: &str) -> Text {
    const SHOWN: usize = 60;
    let part: String = part.chars().filter(|letter| !letter.is_control()).take(SHOWN).collect();
    text!("world_file.svg.unsupported", part)
}
