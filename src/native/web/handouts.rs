//! The files that the page fetches or links to, apart from its own: the catalogues, the sheets, the lesson and the
//! robots' programs. The host serves them, and `morpion handouts` writes them into the static site.
//!
//! The lesson and the programs keep the paths that they have in the repository, so that the links between them work
//! both there and when served.

use std::borrow::Cow;

use include_dir::{Dir, include_dir};
use pulldown_cmark::{Options, Parser, html};
use serde_json::{Value, json};

use crate::message::{Language, text};
use crate::robots::sheet::{Page, pdf};
use crate::robots::table::{Role, STANDALONE_DRAWER};

/// The embedded lesson folder. It has a style sheet, and one folder of Markdown files for each language that the lesson
/// is written in.
static LESSON: Dir = include_dir!("$CARGO_MANIFEST_DIR/docs/lesson");
static WORKED_SOLUTIONS: Dir = include_dir!("$CARGO_MANIFEST_DIR/aseba/lesson");
const PAGES: [(&str, Page); 3] = [("a3", Page::A3), ("a2", Page::A2), ("a4-tiles", Page::A4Tiles)];

pub struct Handout {
    pub path: String,
    source: Source,
}

enum Source {
    Embedded(&'static [u8]),
    LanguageList,
    Sheet(Page, Language),
    Lesson {
        language: &'static str,
        name: &'static str,
        markdown: &'static str,
    },
}

pub fn all() -> Vec<Handout> {
    let mut all = Vec::new();
    let mut add = |path: String, source| all.push(Handout { path, source });
    for (path, program) in [
        ("master.aesl", Role::Master.built_in_program()),
        ("drawer.aesl", Role::Drawer.built_in_program()),
        ("standalone/drawer.aesl", STANDALONE_DRAWER),
        (
            "dead-reckoning/drawer.aesl",
            include_str!("../../../aseba/dead-reckoning/drawer.aesl"),
        ),
    ] {
        add(format!("aseba/{path}"), Source::Embedded(program.as_bytes()));
    }
    for file in WORKED_SOLUTIONS.files() {
        add(
            format!("aseba/lesson/{}", file.path().display()),
            Source::Embedded(file.contents()),
        );
    }
    for file in LESSON.files() {
        add(
            format!("docs/lesson/{}", file.path().display()),
            Source::Embedded(file.contents()),
        );
    }
    for (language, name, markdown) in LESSON.dirs().flat_map(Dir::files).filter_map(lesson_part) {
        add(
            format!("docs/lesson/{language}/{name}.html"),
            Source::Lesson {
                language,
                name,
                markdown,
            },
        );
    }
    add("languages/index.json".to_owned(), Source::LanguageList);
    for language in Language::all() {
        let tag = language.tag();
        add(
            format!("languages/{tag}.json"),
            Source::Embedded(language.page_catalogue().as_bytes()),
        );
        for (name, page) in PAGES {
            add(format!("sheet/{tag}/{name}.pdf"), Source::Sheet(page, language));
        }
    }
    all
}

/// The language, the name and the text of a file such as `en/plan.md`.
fn lesson_part(file: &'static include_dir::File) -> Option<(&'static str, &'static str, &'static str)> {
    let language = file.path().parent()?.to_str()?;
    let name = file.path().file_name()?.to_str()?.strip_suffix(".md")?;
    Some((language, name, file.contents_utf8()?))
}

impl Handout {
    pub fn contents(&self) -> Cow<'static, [u8]> {
        match self.source {
            Source::Embedded(bytes) => bytes.into(),
            Source::LanguageList => language_list().to_string().into_bytes().into(),
            Source::Sheet(page, language) => pdf::render(page, language).into(),
            Source::Lesson {
                language,
                name,
                markdown,
            } => lesson_page(language, name, markdown).into_bytes().into(),
        }
    }
}

/// The tag and the name of each language, as JSON. The page makes its language buttons from this list.
fn language_list() -> Value {
    let name = text!("language.name");
    let entry = |language: Language| json!({ "tag": language.tag(), "name": name.get(language) });
    Language::all().map(entry).collect()
}

fn lesson_page(language: &str, name: &str, markdown: &str) -> String {
    let title = markdown.lines().next().unwrap_or_default().trim_start_matches("# ");
    let markdown = markdown.replace(".md)", ".html)");
    let mut body = String::new();
    html::push_html(&mut body, Parser::new_ext(&markdown, Options::ENABLE_TABLES));
    format!(
        r#"<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="../../../icon.svg">
<link rel="stylesheet" href="../lesson.css">
<main class="{name}">
{body}</main>
</html>
"#
    )
}
