//! What is served over HTTP. The page is built into the binary and loads nothing from elsewhere.

use std::sync::Arc;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::{Path, Query, Request, State, WebSocketUpgrade};
use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use clap::ValueEnum;
use qrcode::QrCode;
use serde::Deserialize;

use super::access::Guard;
use super::rate_limit::MAX_MESSAGE_BYTES;
use super::{ActionRequest, Shared, handouts, socket};
use crate::classroom::{Action, file_exchange, report};
use crate::language::Language;
use crate::platform::report_origin;
use crate::sheet::{Page, pdf};

macro_rules! files {
    ($($kind:literal: $($name:literal)*;)*) => { &[$($(($name, $kind, include_str!(concat!("page/", $name))),)*)*] };
}

const FILES: &[(&str, &str, &str)] = files! {
    "text/html; charset=utf-8": "index.html";
    "text/css; charset=utf-8": "style.css" "pictures.css" "match.css";
    "image/svg+xml": "icon.svg";
    "text/javascript; charset=utf-8":
        "host.js" "main.js" "board.js" "clicks.js" "controls.js" "dom.js" "files.js" "kept.js" "lab.js"
        "link.js" "match.js" "pictures.js" "problem.js"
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
        .route("/load", post(load))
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

async fn file(uri: Uri) -> Result<Response, StatusCode> {
    let wanted = Some(uri.path().trim_start_matches('/'))
        .filter(|path| !path.is_empty())
        .unwrap_or("index.html");
    if let Some((_, media_type, text)) = FILES.iter().find(|(name, ..)| *name == wanted) {
        return Ok(([(header::CONTENT_TYPE, *media_type)], *text).into_response());
    }
    let handout = handouts::all().into_iter().find(|handout| handout.path == wanted);
    let handout = handout.ok_or(StatusCode::NOT_FOUND)?;
    Ok(([(header::CONTENT_TYPE, handout.media_type)], handout.contents()).into_response())
}

/// In English. The handouts have every language.
async fn sheet(Path(name): Path<String>) -> Result<impl IntoResponse, StatusCode> {
    let page = name
        .strip_suffix(".pdf")
        .and_then(|page| Page::from_str(page, true).ok());
    let page = page.ok_or(StatusCode::NOT_FOUND)?;
    Ok((
        [(header::CONTENT_TYPE, "application/pdf")],
        pdf::render(page, Language::En),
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
    name: Option<String>,
}

/// Answers with the message that the WebSocket would send.
async fn load(State(site): State<Arc<Site>>, Query(parameters): Query<Parameters>, body: Body) -> Response {
    if !site.guard.may_act(parameters.key.as_deref()) {
        return (StatusCode::FORBIDDEN, "Only the teacher's link can load a file.\n").into_response();
    }
    // One byte over the limit still gets the classroom's own words.
    let Ok(bytes) = to_bytes(body, (file_exchange::MAX_MEBIBYTES << 20) as usize + 1).await else {
        return StatusCode::PAYLOAD_TOO_LARGE.into_response();
    };
    let action = Action::Load {
        name: parameters.name.unwrap_or_default(),
        bytes: bytes.into(),
    };
    let (reply_to, mut replies) = tokio::sync::mpsc::channel(1);
    // If the queue is full, the request is dropped, and with it the wait for a reply.
    drop(site.shared.requests.try_send(ActionRequest { action, reply_to }));
    match replies.recv().await {
        Some(reply) => ([(header::CONTENT_TYPE, "application/json")], reply.to_string()).into_response(),
        None => StatusCode::SERVICE_UNAVAILABLE.into_response(),
    }
}

/// It is made from the files alone, and on another thread, so that a match that is going on feels nothing.
async fn save_report(State(site): State<Arc<Site>>, Query(parameters): Query<Parameters>) -> Response {
    if !site.guard.may_act(parameters.key.as_deref()) {
        return (StatusCode::FORBIDDEN, "Only the teacher's link can save a report.\n").into_response();
    }
    let findings = site.shared.findings.borrow().clone();
    let made =
        tokio::task::spawn_blocking(move || report::make(&site.shared.folders, &findings, &report_origin())).await;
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
