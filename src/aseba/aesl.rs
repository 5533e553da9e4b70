//! Reads program files: either `.aesl` XML as Aseba Studio, VPL and Blockly save it, or plain Aseba source.

use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use roxmltree::{Document, Node, ParsingOptions};

use super::compiler::{self, CompileError, Compiled, Definitions, MAX_NESTING, Mistake};
use super::description::Description;
pub use super::program_error::ProgramError;
pub(crate) use super::program_error::{at_line, position};
use crate::message::decode;
use crate::message::{Text, text};

/// The size limit for a program file. It is about fifty times the size of a program that fills a Thymio's memory.
pub const MAX_FILE_BYTES: usize = 1 << 20;

/// The Aseba program for one node, with the events and constants that its file defines for the whole network.
#[derive(Clone, Debug)]
pub struct ProgramFile {
    name: String,
    text: Arc<str>,
    source: Arc<str>,
    /// The byte offset in `text` at which the content of the `<node>` element begins. `None` for plain source.
    content: Option<usize>,
    definitions: Definitions,
}

impl ProgramFile {
    /// Reads from a file the program of the node whose name or id is `node`, or of the first node if `node` is `None`.
    /// The caller opens the file and passes the result as `opened`. `path` only names the file in messages.
    pub fn read(path: &Path, opened: io::Result<impl Read>, node: Option<&str>) -> Result<Self, ProgramError> {
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        if let Err(error) = opened.and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)) {
            let message = text!("program_file.unreadable", error = Text::of_system_error(&error));
            return Err(ProgramError::about_file(&name, message));
        }
        check_size(&name, bytes.len())?;
        Self::parse(&name, &decode(&bytes), node)
    }

    pub fn parse(name: &str, text: &str, node: Option<&str>) -> Result<Self, ProgramError> {
        check_size(name, text.len())?;
        let text = text
            .trim_start_matches('\u{feff}')
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        let mut file = Self {
            name: name.to_owned(),
            source: Arc::default(),
            content: None,
            definitions: Definitions::default(),
            text: text.into(),
        };
        let xml = file.text.trim_start();
        if xml.starts_with('<') {
            let (source, content, definitions) = file.read_network(file.text.len() - xml.len(), node)?;
            file.source = source.into();
            file.content = Some(content);
            file.definitions = definitions;
        } else {
            file.source = file.text.clone();
        }
        Ok(file)
    }

    /// Wraps plain source without normalising its line endings or byte order mark, so that offsets in errors match the
    /// text in the editor.
    pub fn plain(name: &str, source: &str) -> Self {
        Self {
            name: name.to_owned(),
            text: source.into(),
            source: source.into(),
            content: None,
            definitions: Definitions::default(),
        }
    }

    pub fn definitions(&self) -> &Definitions {
        &self.definitions
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// The name and number of arguments of each user event. An event's index in this list is its id.
    pub fn events(&self) -> &[(String, usize)] {
        &self.definitions.events
    }

    /// The name of the user event `id`, or the id in decimal if the file does not define that event.
    pub fn event_name(&self, id: u16) -> String {
        self.events()
            .get(usize::from(id))
            .map_or_else(|| id.to_string(), |(name, _)| name.clone())
    }

    /// Sets the value of the file's constant called `name`. Does nothing if the file defines no such constant.
    pub fn set_constant(&mut self, name: &str, value: i32) {
        for constant in self.definitions.constants.iter_mut().filter(|(known, _)| known == name) {
            constant.1 = value;
        }
    }

    /// The file's text, with each `<constant>` element updated to the constant's current value.
    pub fn text_with_current_constants(&self) -> String {
        let start = self.text.len() - self.text.trim_start().len();
        let mut text = self.text.to_string();
        let options = ParsingOptions {
            allow_dtd: true,
            ..ParsingOptions::default()
        };
        let Ok(document) = Document::parse_with_options(&self.text[start..], options) else {
            return text;
        };
        let elements = document
            .root_element()
            .children()
            .filter(|child| child.has_tag_name("constant"));
        for (element, (_, value)) in elements.rev().zip(self.definitions.constants.iter().rev()) {
            if let Some(place) = element.attribute_node("value").map(|attribute| attribute.range_value()) {
                text.replace_range(start + place.start..start + place.end, &value.to_string());
            }
        }
        text
    }

    /// The text of an `.aesl` file with this program, which Aseba Studio and Thymio Suite open.
    pub fn to_aesl(&self) -> String {
        if self.content.is_some() {
            return self.text_with_current_constants();
        }
        let source = self
            .source
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;");
        format!(
            "<!DOCTYPE aesl-source>\n<network>\n<node nodeId=\"1\" name=\"thymio-II\">{source}</node>\n</network>\n"
        )
    }

    /// The node's source as plain Aseba, with a `const` line for each of the file's constants.
    pub fn source_with_constants(&self) -> String {
        let constants = self.definitions.constants.iter();
        let lines: String = constants
            .map(|(name, value)| format!("const {name} = {value}\n"))
            .collect();
        lines + &self.source
    }

    pub fn compile(&self, node: &Description) -> Result<Compiled, ProgramError> {
        compiler::compile(&self.source, &self.definitions, node).map_err(|error| self.locate(&error))
    }

    /// Converts a compiler error or warning, whose span is in the node's source, to an error with a position in the
    /// file.
    pub fn locate(&self, error: &CompileError) -> ProgramError {
        let start = self.offset_in_file(error.span.start);
        let end = self.offset_in_file(error.span.end);
        if matches!(*error.mistake, Mistake::TooLong { .. }) {
            // The program as a whole is too long, so no source line is underlined.
            return ProgramError::about_file(&self.name, error.mistake.text()).at(position(&self.text, start));
        }
        self.error(start.min(end)..end, error.mistake.text())
    }

    /// The line number in the file, counted from 1, for a byte offset in the node's source.
    pub fn line(&self, offset: usize) -> usize {
        position(&self.text, self.offset_in_file(offset)).0
    }

    fn error(&self, range: Range<usize>, message: Text) -> ProgramError {
        ProgramError::in_text(&self.name, &self.text, &range, message)
    }

    /// Parses the XML that begins at byte `start` of the file. Returns the wanted node's source, the offset in the file
    /// at which that source begins, and the network's events and constants.
    fn read_network(&self, start: usize, wanted: Option<&str>) -> Result<(String, usize, Definitions), ProgramError> {
        let about_file = |message| ProgramError::about_file(&self.name, message);
        let xml = &self.text[start..];
        if element_depth(xml) > MAX_NESTING {
            return Err(about_file(text!("program_file.too_deep", max_nesting = MAX_NESTING)));
        }
        let options = ParsingOptions {
            allow_dtd: true,
            ..ParsingOptions::default()
        };
        let document = Document::parse_with_options(xml, options).map_err(|error| {
            let at = error.pos();
            let line_start: usize = xml.split_inclusive('\n').take(at.row as usize - 1).map(str::len).sum();
            let column: usize = xml[line_start..]
                .chars()
                .take(at.col as usize - 1)
                .map(char::len_utf8)
                .sum();
            let offset = start + line_start + column;
            self.error(offset..offset, text!("program_file.invalid_xml", error))
        })?;
        let children = |tag: &'static str| {
            document
                .root_element()
                .children()
                .filter(move |child| child.has_tag_name(tag))
        };
        let named_number = |element: Node, attribute: &str| {
            let name = element.attribute("name").unwrap_or_default();
            let number = element.attribute(attribute).unwrap_or("0");
            let range = start + element.range().start..start + element.range().end;
            let number = number
                .trim()
                .parse::<i32>()
                .ok()
                .filter(|number| *number >= 0 || attribute == "value");
            let invalid = || {
                let message = text!("program_file.not_a_whole_number", attribute, name);
                self.error(range, message)
            };
            number.map(|number| (name.to_owned(), number)).ok_or_else(invalid)
        };
        let events =
            children("event").map(|event| named_number(event, "size").map(|(name, size)| (name, size as usize)));
        let definitions = Definitions {
            events: events.collect::<Result<_, _>>()?,
            constants: children("constant")
                .map(|constant| named_number(constant, "value"))
                .collect::<Result<_, _>>()?,
        };
        let is_wanted =
            |node: &Node| wanted.is_none() || [node.attribute("name"), node.attribute("nodeId")].contains(&wanted);
        let node = children("node").find(is_wanted).ok_or_else(|| {
            let label = |node: Node| {
                format!(
                    "{} (id {})",
                    node.attribute("name").unwrap_or("unnamed"),
                    node.attribute("nodeId").unwrap_or("none")
                )
            };
            let nodes = children("node").map(label).collect::<Vec<_>>().join(", ");
            about_file(match wanted {
                Some(wanted) if !nodes.is_empty() => text!("program_file.no_such_node", wanted, nodes),
                _ => text!("program_file.no_program"),
            })
        })?;
        let candidates = children("node").filter(is_wanted).count();
        if candidates > 1 {
            let (line, _) = position(&self.text, start + node.range().start);
            let which = wanted
                .map(|wanted| format!(" with the name or id `{wanted}`"))
                .unwrap_or_default();
            tracing::warn!(
                "{} has {candidates} nodes{which}: the first is taken, at line {line}",
                self.name
            );
        }
        let source = node
            .children()
            .filter(Node::is_text)
            .filter_map(|text| text.text())
            .collect();
        let tag = node
            .attributes()
            .next_back()
            .map_or(node.range().start, |last| last.range().end);
        Ok((
            source,
            start + tag + xml[tag..].find('>').map_or(0, |close| close + 1),
            definitions,
        ))
    }

    /// Converts a byte offset in the node's source to a byte offset in the file. It scans the XML from the start of the
    /// node's content, and allows for escapes, CDATA markers and comments.
    fn offset_in_file(&self, offset: usize) -> usize {
        let Some(mut at) = self.content else { return offset };
        let mut remaining = self.source[..offset].chars().count();
        let mut in_cdata = false;
        loop {
            let rest = &self.text[at..];
            let through = |end: &str| rest.find(end).map_or(rest.len(), |found| found + end.len());
            let (length, spells) = match rest.chars().next() {
                None => return at,
                Some(']') if in_cdata && rest.starts_with("]]>") && remaining > 0 => (3, false),
                Some('<') if !in_cdata && rest.starts_with("<![CDATA[") => (9, false),
                Some('<') if !in_cdata && rest.starts_with("<!--") => (through("-->"), false),
                Some('<') if !in_cdata && remaining > 0 => (through(">"), false),
                Some(_) if remaining == 0 => return at,
                Some('&') if !in_cdata => (through(";"), true),
                Some(other) => (other.len_utf8(), true),
            };
            in_cdata = if spells {
                in_cdata
            } else {
                rest.starts_with("<![CDATA[")
            };
            remaining -= usize::from(spells);
            at += length;
        }
    }
}

fn check_size(name: &str, bytes: usize) -> Result<(), ProgramError> {
    if bytes > MAX_FILE_BYTES {
        let message = text!("program_file.too_large");
        return Err(ProgramError::about_file(name, message));
    }
    Ok(())
}

/// The maximum nesting depth of the XML's elements. The XML parser is recursive, so callers check the depth before
/// parsing, to avoid a stack overflow.
pub(crate) fn element_depth(xml: &str) -> usize {
    let mut depth = 0usize;
    let mut deepest = 0;
    for token in xmlparser::Tokenizer::from(xml).map_while(Result::ok) {
        match token {
            xmlparser::Token::ElementEnd {
                end: xmlparser::ElementEnd::Open,
                ..
            } => depth += 1,
            xmlparser::Token::ElementEnd {
                end: xmlparser::ElementEnd::Close(..),
                ..
            } => depth = depth.saturating_sub(1),
            // An entity may expand to further elements, so each `<` in its declaration counts as one more level.
            xmlparser::Token::EntityDeclaration { span, .. } => depth += span.matches('<').count(),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::aseba::firmware::Firmware;

    fn compile(text: &str) -> Result<Compiled, ProgramError> {
        ProgramFile::parse("test.aesl", text, None)?.compile(&Firmware::LATEST.description())
    }

    #[test]
    fn a_file_saved_on_windows_compiles_like_a_clean_one() {
        let clean = "<!DOCTYPE aesl-source>\n<network>\n<constant name=\"É\" value=\"3\"/>\n<node>var été = É\n</node></network>";
        let windows = format!("\u{feff}\r\n{}", clean.replace('\n', "\r\n"));
        assert_eq!(compile(&windows).unwrap().bytecode, compile(clean).unwrap().bytecode);
    }

    #[test]
    fn errors_point_into_the_file_through_escapes_and_cdata() {
        let escaped = "<network>\n<node name=\"a>b\">var x\nif x &lt; 1 then y = 2 end</node></network>";
        assert_eq!(compile(escaped).unwrap_err().position(), Some((3, 18)));
        let cdata = "<network>\n\n<node><!-- < --><![CDATA[y = 2]]></node></network>";
        assert_eq!(compile(cdata).unwrap_err().position(), Some((3, 26)));
    }

    #[test]
    fn a_node_is_chosen_by_name_or_id() {
        let text =
            "<network><node name=\"a\" nodeId=\"1\">var a</node><node name=\"b\" nodeId=\"7\">var b</node></network>";
        for wanted in ["b", "7"] {
            assert_eq!(ProgramFile::parse("two", text, Some(wanted)).unwrap().source(), "var b");
        }
        assert!(
            ProgramFile::parse("two", text, Some("c"))
                .unwrap_err()
                .message()
                .contains("a (id 1), b (id 7)")
        );
    }

    #[test]
    fn deep_or_huge_files_are_refused() {
        assert!(
            compile(&"<a>".repeat(300_000))
                .unwrap_err()
                .message()
                .contains("nested")
        );
        assert!(
            compile(&" ".repeat(MAX_FILE_BYTES + 1))
                .unwrap_err()
                .message()
                .contains("1 MiB")
        );
    }
}
