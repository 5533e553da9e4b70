//! The lesson and the robots' programs, for a teacher who has only the binary.
//!
//! They are served at the paths that they have in the source, so that the links between them work in both places.

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse};
use pulldown_cmark::{Options, Parser, html};

use crate::table::Role;

macro_rules! parts {
    ($($language:literal)*) => {
        &[$(
            ($language, "plan.md", include_str!(concat!("../../docs/lesson/", $language, "/plan.md"))),
            ($language, "worksheet.md", include_str!(concat!("../../docs/lesson/", $language, "/worksheet.md"))),
            ($language, "answers.md", include_str!(concat!("../../docs/lesson/", $language, "/answers.md"))),
        )*]
    };
}

const PARTS: &[(&str, &str, &str)] = parts!("en" "fr" "de");

pub async fn part(Path((language, name)): Path<(String, String)>) -> Result<Html<String>, StatusCode> {
    let (language, name, markdown) = PARTS
        .iter()
        .find(|part| part.0 == language && part.1 == name)
        .ok_or(StatusCode::NOT_FOUND)?;
    let title = markdown.lines().next().unwrap_or_default().trim_start_matches("# ");
    let class = name.trim_end_matches(".md");
    let mut body = String::new();
    html::push_html(&mut body, Parser::new_ext(markdown, Options::ENABLE_TABLES));
    Ok(Html(format!(
        r#"<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="/icon.svg">
<link rel="stylesheet" href="/lesson.css">
<main class="{class}">
{body}</main>
</html>
"#
    )))
}

pub async fn program(Path(name): Path<String>) -> Result<impl IntoResponse, StatusCode> {
    let text = match name.as_str() {
        "master.aesl" => Role::Master.built_in_program(),
        "drawer.aesl" => Role::Drawer.built_in_program(),
        "dead-reckoning/drawer.aesl" => include_str!("../../aseba/dead-reckoning/drawer.aesl"),
        _ => return Err(StatusCode::NOT_FOUND),
    };
    // As any kind of text or XML, a browser would give the file another ending.
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream"),
        (header::CONTENT_DISPOSITION, "attachment"),
    ];
    Ok((headers, text))
}
