//! What is served over HTTP. The page is built into the binary and loads nothing from elsewhere.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, Query, Request, State, WebSocketUpgrade};
use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use clap::ValueEnum;
use qrcode::QrCode;
use serde::Deserialize;

use super::access::Guard;
use super::rate_limit::MAX_MESSAGE_BYTES;
use super::{Shared, lesson, socket};
use crate::language::Language;
use crate::platform::report;
use crate::sheet::{Page, pdf};

macro_rules! files {
    ($($kind:literal: $($name:literal)*;)*) => { &[$($(($name, $kind, include_str!(concat!("page/", $name))),)*)*] };
}

const FILES: &[(&str, &str, &str)] = files! {
    "text/html; charset=utf-8": "index.html";
    "text/css; charset=utf-8": "style.css" "pictures.css" "match.css" "lesson.css";
    "image/svg+xml": "icon.svg";
    "text/javascript; charset=utf-8":
        "main.js" "board.js" "clicks.js" "controls.js" "dom.js" "lab.js" "link.js" "match.js" "pictures.js" "problem.js"
        "replay.js" "rules.js" "said.js" "settings.js" "setup.js" "sheet.js" "sound.js" "teams.js" "thymio.js" "tree.js"
        "values.js" "welcome.js" "why.js" "words.js";
    "application/json": "words/en.json" "words/fr.json" "words/de.json";
};

const HEADERS: [(header::HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

/// One listener's view of the page.
struct Site {
    shared: Arc<Shared>,
    guard: Guard,
}

pub(super) fn router(shared: Arc<Shared>, guard: Guard) -> Router {
    let site = Arc::new(Site { shared, guard });
    Router::new()
        .route("/ws", get(connect))
        .route("/sheet/{page}", get(sheet))
        .route("/docs/lesson/{language}/{part}", get(lesson::part))
        .route("/aseba/{*name}", get(lesson::program))
        .route("/room.svg", get(room))
        .route("/report.zip", get(save_report))
        .fallback(get(file))
        .layer(middleware::from_fn_with_state(site.clone(), admit))
        .with_state(site)
}

async fn admit(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    if !site.guard.admits(request.headers()) {
        return (
            StatusCode::FORBIDDEN,
            "Wrong Host or Origin. Use the address that Morpion printed.\n",
        )
            .into_response();
    }
    let mut response = next.run(request).await;
    response
        .headers_mut()
        .extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

async fn file(uri: Uri) -> Result<impl IntoResponse, StatusCode> {
    let wanted = Some(uri.path().trim_start_matches('/'))
        .filter(|path| !path.is_empty())
        .unwrap_or("index.html");
    let (_, kind, text) = FILES
        .iter()
        .find(|(name, ..)| *name == wanted)
        .ok_or(StatusCode::NOT_FOUND)?;
    Ok(([(header::CONTENT_TYPE, *kind)], *text))
}

#[derive(Deserialize)]
struct SheetParameters {
    #[serde(default)]
    lang: String,
}

async fn sheet(
    Path(name): Path<String>,
    Query(parameters): Query<SheetParameters>,
) -> Result<impl IntoResponse, StatusCode> {
    let page = name
        .strip_suffix(".pdf")
        .and_then(|page| Page::from_str(page, true).ok());
    Ok((
        [(header::CONTENT_TYPE, "application/pdf")],
        pdf::render(
            page.ok_or(StatusCode::NOT_FOUND)?,
            Language::of_locale(&parameters.lang),
        ),
    ))
}

async fn room(State(site): State<Arc<Site>>) -> Result<impl IntoResponse, StatusCode> {
    let code = site
        .shared
        .room
        .borrow()
        .as_ref()
        .and_then(|url| QrCode::new(url).ok())
        .ok_or(StatusCode::NOT_FOUND)?;
    Ok((
        [(header::CONTENT_TYPE, "image/svg+xml")],
        code.render::<qrcode::render::svg::Color>().build(),
    ))
}

#[derive(Deserialize)]
struct Parameters {
    key: Option<String>,
    scene: Option<String>,
}

/// It is made from the files alone, and on another thread, so that a match that is going on feels nothing.
async fn save_report(State(site): State<Arc<Site>>, Query(parameters): Query<Parameters>) -> Response {
    if !site.guard.may_act(parameters.key.as_deref()) {
        return (StatusCode::FORBIDDEN, "Only the teacher's link can save a report.\n").into_response();
    }
    let findings = site.shared.findings.borrow().clone();
    let made = tokio::task::spawn_blocking(move || report::make(&site.shared.folders, &findings)).await;
    match made.map_err(std::io::Error::other).flatten() {
        Ok(bytes) => {
            let attachment = format!("attachment; filename=\"{}\"", report::FILE_NAME);
            (
                [
                    (header::CONTENT_TYPE, "application/zip"),
                    (header::CONTENT_DISPOSITION, &attachment),
                ],
                bytes,
            )
                .into_response()
        }
        Err(error) => (
            StatusCode::INTERNAL_SERVER_ERROR,
            format!("Cannot make the report: {error}\n"),
        )
            .into_response(),
    }
}

async fn connect(
    State(site): State<Arc<Site>>,
    Query(parameters): Query<Parameters>,
    upgrade: WebSocketUpgrade,
) -> Response {
    let shared = site.shared.clone();
    let may_act = site.guard.may_act(parameters.key.as_deref());
    let seat = shared.seats.clone().try_acquire_owned();
    if seat.is_err() && !may_act {
        return (StatusCode::SERVICE_UNAVAILABLE, "The room is full.\n").into_response();
    }
    upgrade
        .max_message_size(MAX_MESSAGE_BYTES)
        .max_frame_size(MAX_MESSAGE_BYTES)
        .read_buffer_size(MAX_MESSAGE_BYTES)
        .write_buffer_size(0)
        .on_upgrade(move |socket| async move {
            socket::serve(socket, &shared, may_act, parameters.scene.is_some()).await;
            drop(seat);
        })
}
