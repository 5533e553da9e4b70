//! The HTTP routes. The page is built into the binary and loads nothing from other servers.

use std::borrow::Cow;
use std::io;
use std::sync::Arc;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::{Extension, Path, Query, Request, State, WebSocketUpgrade};
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use clap::ValueEnum;
use include_dir::{Dir, include_dir};
use qrcode::QrCode;
use serde::Deserialize;

use super::access_control::{Credentials, Guard};
use super::connection_limit::WhenLargest;
use super::connections::Peer;
use super::rate_limit::MAX_MESSAGE_BYTES;
use super::shared::{ActionRequest, Shared};
use super::{classroom_socket, handouts};
use crate::classroom::{Action, problem_report, workshop};
use crate::games::lab::view::LabViewer;
use crate::message::Language;
use crate::native::report_origin;
use crate::robots::sheet::{Page, pdf};

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/web/page");

const HEADERS: [(header::HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

/// The state that one listener's request handlers use: the data that all listeners share, and this listener's access
/// control.
struct Site {
    shared: Arc<Shared>,
    guard: Arc<Guard>,
}

pub(super) fn router(shared: Arc<Shared>, guard: Guard) -> Router {
    let guard = Arc::new(guard);
    let site = Arc::new(Site {
        shared,
        guard: guard.clone(),
    });
    let router = Router::new()
        .route("/ws", get(connect))
        .route("/workshop", get(connect_to_the_workshop))
        .route("/join", get(|| file(Uri::from_static("/"))))
        .route("/join.svg", get(|site| qr_code(site, "join")))
        .route("/sheet/{page}", get(sheet))
        .route("/load", post(load))
        .route("/room.svg", get(|site| qr_code(site, "")))
        .route("/report.zip", get(save_report))
        .route("/class.zip", get(save_everyones_code))
        .fallback(get(file))
        .with_state(site);
    guarded(router, guard)
}

/// Wraps `router` in middleware that rejects requests from other sites' pages, and adds the security and cache headers
/// to every response.
pub(super) fn guarded(router: Router, guard: Arc<Guard>) -> Router {
    router.layer(middleware::from_fn_with_state(guard, admit))
}

async fn admit(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    if !guard.admits(request.headers()) {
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

pub(super) async fn file(uri: Uri) -> Result<Response, StatusCode> {
    let wanted = Some(uri.path().trim_start_matches('/'))
        .filter(|path| !path.is_empty())
        .unwrap_or("index.html");
    let contents = match PAGE.get_file(wanted) {
        Some(file) => Cow::Borrowed(file.contents()),
        None => {
            let handout = handouts::all().into_iter().find(|handout| handout.path == wanted);
            handout.ok_or(StatusCode::NOT_FOUND)?.contents()
        }
    };
    Ok(([(header::CONTENT_TYPE, media_type(wanted))], contents).into_response())
}

fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next().unwrap_or_default() {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "json" => "application/json",
        "svg" => "image/svg+xml",
        "aseba" => "text/plain; charset=utf-8",
        "pdf" => "application/pdf",
        // A browser would add another extension to an .aesl file that was served as text or XML.
        _ => "application/octet-stream",
    }
}

/// Serves the printable sheet as a PDF, in English. The sheets in other languages are among the [`handouts`].
async fn sheet(Path(name): Path<String>) -> Result<impl IntoResponse, StatusCode> {
    let page = name
        .strip_suffix(".pdf")
        .and_then(|page| Page::from_str(page, true).ok());
    let page = page.ok_or(StatusCode::NOT_FOUND)?;
    Ok((
        [(header::CONTENT_TYPE, "application/pdf")],
        pdf::render(page, Language::ENGLISH),
    ))
}

/// Serves an SVG QR code for the URL at which pupils reach `page`. Responds with 404 while the room is closed.
async fn qr_code(State(site): State<Arc<Site>>, page: &str) -> Result<impl IntoResponse, StatusCode> {
    let code = site
        .shared
        .room
        .borrow()
        .as_ref()
        .and_then(|url| QrCode::new(format!("{url}{page}")).ok())
        .ok_or(StatusCode::NOT_FOUND)?;
    Ok((
        [(header::CONTENT_TYPE, "image/svg+xml")],
        code.render::<qrcode::render::svg::Color>().build(),
    ))
}

#[derive(Deserialize)]
struct QueryParameters {
    key: Option<String>,
    /// The workshop class's key. A page may send it in addition to `key`, which comes from the page's link.
    class: Option<String>,
    /// If present, the client is a team's page, and gets only a team's rights whatever keys it has.
    team: Option<String>,
    scene: Option<String>,
    name: Option<String>,
    /// If present, the client is the program that plays this seat in the lab.
    seat: Option<usize>,
    /// If present, the client is the page on which the lab's `human` seats are played.
    people: Option<String>,
}

impl QueryParameters {
    fn credentials(&self, headers: &HeaderMap) -> Credentials<'_> {
        Credentials {
            keys: [self.key.as_deref(), self.class.as_deref()],
            is_browser: headers.contains_key(header::ORIGIN) || headers.contains_key("sec-fetch-site"),
        }
    }
}

impl Site {
    fn is_teacher(&self, parameters: &QueryParameters, headers: &HeaderMap) -> bool {
        let class_key = self.shared.workshop.key();
        parameters.team.is_none()
            && self
                .guard
                .is_teacher(&parameters.credentials(headers), class_key.as_deref())
    }

    fn may_act(&self, parameters: &QueryParameters, headers: &HeaderMap) -> bool {
        let class_key = self.shared.workshop.key();
        parameters.team.is_none()
            && self
                .guard
                .may_act(&parameters.credentials(headers), class_key.as_deref())
    }
}

/// Handles the upload of a saved file, which the workshop or the classroom then loads. The response is the JSON reply that the
/// WebSocket would send.
async fn load(
    State(site): State<Arc<Site>>,
    Query(parameters): Query<QueryParameters>,
    headers: HeaderMap,
    body: Body,
) -> Response {
    if !site.may_act(&parameters, &headers) {
        return (StatusCode::FORBIDDEN, "Only the teacher's link can load a file.\n").into_response();
    }
    // A body that is one byte over the limit is still passed on, so that it is refused with a translated message.
    let Ok(bytes) = to_bytes(body, (workshop::MAX_CLASS_MEBIBYTES << 20) as usize + 1).await else {
        return StatusCode::PAYLOAD_TOO_LARGE.into_response();
    };
    let name = parameters.name.clone().unwrap_or_default();
    if workshop::is_class_file(&bytes) {
        if !site.is_teacher(&parameters, &headers) {
            return (StatusCode::FORBIDDEN, "Only the teacher's link can load a class.\n").into_response();
        }
        return json_reply(site.shared.workshop.load_class(name, bytes).await);
    }
    let action = Action::Load {
        name,
        bytes: bytes.into(),
    };
    let (reply_to, mut replies) = tokio::sync::mpsc::channel(1);
    // If the queue is full, the request is dropped. That closes the reply channel, so the client gets a 503.
    drop(site.shared.requests.try_send(ActionRequest {
        action,
        seat: None,
        reply_to,
    }));
    json_reply(replies.recv().await.map(|reply| reply.to_string()))
}

fn json_reply(reply: Option<String>) -> Response {
    match reply {
        Some(reply) => ([(header::CONTENT_TYPE, "application/json")], reply).into_response(),
        None => StatusCode::SERVICE_UNAVAILABLE.into_response(),
    }
}

/// Serves the problem report as a zip file. The report is built from the stored files on a helper thread, so it does
/// not slow a match in progress.
async fn save_report(
    State(site): State<Arc<Site>>,
    Query(parameters): Query<QueryParameters>,
    headers: HeaderMap,
) -> Response {
    if !site.may_act(&parameters, &headers) {
        return (StatusCode::FORBIDDEN, "Only the teacher's link can save a report.\n").into_response();
    }
    let findings = site.shared.findings.borrow().clone();
    let made =
        tokio::task::spawn_blocking(move || problem_report::make(&site.shared.folders, &findings, &report_origin()))
            .await;
    zip_download(problem_report::FILE_NAME, made.map_err(io::Error::other).flatten())
}

async fn save_everyones_code(
    State(site): State<Arc<Site>>,
    Query(parameters): Query<QueryParameters>,
    headers: HeaderMap,
) -> Response {
    if !site.is_teacher(&parameters, &headers) {
        return (
            StatusCode::FORBIDDEN,
            "Only the teacher's link can save the class's code.\n",
        )
            .into_response();
    }
    match site.shared.workshop.export_class_zip().await {
        Some(archive) => zip_download("morpion-class.zip", archive.map_err(io::Error::from)),
        None => (StatusCode::NOT_FOUND, "The workshop is not open.\n").into_response(),
    }
}

fn zip_download(name: &str, archive: io::Result<Vec<u8>>) -> Response {
    match archive {
        Ok(bytes) => {
            let attachment = format!("attachment; filename=\"{name}\"");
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
            format!("Cannot make {name}: {error}\n"),
        )
            .into_response(),
    }
}

async fn connect(
    State(site): State<Arc<Site>>,
    Query(parameters): Query<QueryParameters>,
    Extension(peer): Extension<Peer>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    let shared = site.shared.clone();
    let subscription = classroom_socket::Subscription {
        wants_scene: parameters.scene.is_some(),
        viewer: match (parameters.seat, &parameters.people) {
            (Some(seat), _) => LabViewer::Remote(seat),
            (None, Some(_)) => LabViewer::People,
            (None, None) => LabViewer::Onlooker,
        },
    };
    let claim = match parameters.seat.map(|seat| shared.connected.claim(seat)) {
        Some(_) if !site.may_act(&parameters, &headers) => {
            return (StatusCode::FORBIDDEN, "Only the teacher's link can take a seat.\n").into_response();
        }
        Some(None) => return (StatusCode::CONFLICT, "Another program has that seat.\n").into_response(),
        claim => claim,
    };
    // The right to act is checked again for each action, since opening the workshop changes who has it.
    let may_act = move || site.may_act(&parameters, &headers);
    let seat = (!may_act()).then(|| shared.seats.take(peer.device, &peer.connection, WhenLargest::Refuse));
    if matches!(seat, Some(None)) {
        return (StatusCode::SERVICE_UNAVAILABLE, "The room is full.\n").into_response();
    }
    upgrade
        .max_message_size(MAX_MESSAGE_BYTES)
        .max_frame_size(MAX_MESSAGE_BYTES)
        .read_buffer_size(MAX_MESSAGE_BYTES)
        .write_buffer_size(0)
        .on_upgrade(move |socket| async move {
            peer.connection
                .run_until_cancelled(classroom_socket::serve(socket, &shared, may_act, subscription))
                .await;
            drop((seat, claim));
        })
}

async fn connect_to_the_workshop(
    State(site): State<Arc<Site>>,
    Query(parameters): Query<QueryParameters>,
    Extension(peer): Extension<Peer>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    let shared = site.shared.clone();
    let is_teacher = site.is_teacher(&parameters, &headers);
    let seats = &shared.workshop.seats;
    let seat = (!is_teacher).then(|| seats.take(peer.device, &peer.connection, WhenLargest::ReplaceOldest));
    if matches!(seat, Some(None)) {
        return (StatusCode::SERVICE_UNAVAILABLE, "The workshop is full.\n").into_response();
    }
    upgrade
        .max_message_size(workshop::MAX_MESSAGE_BYTES)
        .max_frame_size(workshop::MAX_MESSAGE_BYTES)
        .read_buffer_size(MAX_MESSAGE_BYTES)
        .write_buffer_size(0)
        .on_upgrade(move |socket| async move {
            shared.workshop.serve(socket, is_teacher, &peer).await;
            drop(seat);
        })
}
