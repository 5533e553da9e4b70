//! What a teacher prints or saves: the sheets, the lesson and the robots' programs.
//!
//! The lesson and the programs have the paths that they have in the source, so that the links between them work in both.

use pulldown_cmark::{Options, Parser, html};

use crate::message::Language;
use crate::robots::sheet::{Page, pdf};
use crate::robots::table::Role;

macro_rules! lesson_parts {
    ($($language:literal)*) => {
        &[$(
            ($language, "plan", include_str!(concat!("../../../docs/lesson/", $language, "/plan.md"))),
            ($language, "worksheet", include_str!(concat!("../../../docs/lesson/", $language, "/worksheet.md"))),
            ($language, "answers", include_str!(concat!("../../../docs/lesson/", $language, "/answers.md"))),
            ($language, "workshop", include_str!(concat!("../../../docs/lesson/", $language, "/workshop.md"))),
        )*]
    };
}

/// Each is a language, a name and its Markdown.
const LESSON: &[(&str, &str, &str)] = lesson_parts!("en" "fr" "de");
const PAGES: [(&str, Page); 3] = [("a3", Page::A3), ("a2", Page::A2), ("a4-tiles", Page::A4Tiles)];
/// As any kind of text or XML, a browser would save a program with another ending.
const PROGRAM: &str = "application/octet-stream";

pub struct Handout {
    pub path: String,
    pub media_type: &'static str,
    source: Source,
}

enum Source {
    Text(&'static str),
    Sheet(Page, Language),
    Lesson(&'static (&'static str, &'static str, &'static str)),
}

pub fn all() -> Vec<Handout> {
    let handout = |path: String, media_type, source| Handout {
        path,
        media_type,
        source,
    };
    let mut all = Vec::new();
    for (path, media_type, text) in [
        ("aseba/master.aesl", PROGRAM, Role::Master.built_in_program()),
        ("aseba/drawer.aesl", PROGRAM, Role::Drawer.built_in_program()),
        (
            "aseba/standalone/drawer.aesl",
            PROGRAM,
            crate::robots::table::STANDALONE_DRAWER,
        ),
        (
            "aseba/dead-reckoning/drawer.aesl",
            PROGRAM,
            include_str!("../../../aseba/dead-reckoning/drawer.aesl"),
        ),
        (
            "docs/lesson/lesson.css",
            "text/css; charset=utf-8",
            include_str!("../../../docs/lesson/lesson.css"),
        ),
    ] {
        all.push(handout(path.to_owned(), media_type, Source::Text(text)));
    }
    for part @ (language, name, _) in LESSON {
        let path = format!("docs/lesson/{language}/{name}.html");
        all.push(handout(path, "text/html; charset=utf-8", Source::Lesson(part)));
    }
    for language in ["en", "fr", "de"] {
        for (name, page) in PAGES {
            let source = Source::Sheet(page, Language::of_locale(language));
            all.push(handout(
                format!("sheet/{language}/{name}.pdf"),
                "application/pdf",
                source,
            ));
        }
    }
    all
}

impl Handout {
    pub fn contents(&self) -> Vec<u8> {
        match self.source {
            Source::Text(text) => text.into(),
            Source::Sheet(page, language) => pdf::render(page, language),
            Source::Lesson((language, name, markdown)) => lesson_page(language, name, markdown).into(),
        }
    }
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
