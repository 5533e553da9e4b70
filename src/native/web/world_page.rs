//! The page of `sim --web`, which shows any world live. `docs/reference/worlds.md` states its messages.

use std::future::ready;
use std::io;
use std::sync::{Arc, mpsc};
use std::time::Instant;

use axum::Router;
use axum::extract::ws::{Utf8Bytes, WebSocket};
use axum::extract::{Query, State, WebSocketUpgrade};
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use bytes::Bytes;
use futures_util::{StreamExt, stream};
use kurbo::Rect;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::runtime::Runtime;
use tokio::sync::{Semaphore, watch};
use tokio_util::sync::CancellationToken;

use super::access_control::{Credentials, Guard};
use super::rate_limit::MAX_MESSAGE_BYTES;
use super::websocket::to_json;
use super::{ListenAddress, MAX_VIEWERS, connections, routes, server, websocket};
use crate::classroom::Hello;
use crate::classroom::play::scene::{FRAME, RobotView};
use crate::message::{Language, Text};
use crate::robots::sheet::{NOSE, svg};
use crate::simulator::floor::Surface;
use crate::simulator::scenery::Obstacle;
use crate::simulator::thymio::Button;
use crate::simulator::world::World;

const WAITING_REQUESTS: usize = 8;

/// What a viewer who may act has asked for.
pub enum WorldRequest {
    Press(usize, Button),
    Restart,
}

pub struct WorldPage {
    /// The page's URL, including the key that allows pressing the robots' buttons if one is needed.
    pub url: String,
    site: Arc<WorldSite>,
    requests: mpsc::Receiver<WorldRequest>,
    /// The reason why the last restart failed.
    pub trouble: Option<Text>,
    last_frame: Instant,
    /// The Tokio runtime, which serves the page until it is dropped.
    _runtime: Runtime,
}

struct WorldSite {
    guard: Arc<Guard>,
    robot_count: usize,
    run: watch::Sender<Run>,
    frame: watch::Sender<Utf8Bytes>,
    requests: mpsc::SyncSender<WorldRequest>,
    seats: Arc<Semaphore>,
}

/// The parts of the world that stay the same until it is restarted.
struct Run {
    /// The JSON message that describes the floor, the obstacles and the robots' names.
    description: Utf8Bytes,
    /// The media type and the bytes of the floor's image, or `None` for a plain floor.
    floor: Option<(&'static str, Bytes)>,
}

impl Run {
    fn of(world: &World, names: &[String]) -> Self {
        let floor = floor_picture(world);
        Self {
            description: to_json(&describe(world, names, floor.is_some())),
            floor,
        }
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
enum ViewersMessage {
    Press { robot: usize, button: String },
    Restart { restart: bool },
}

#[derive(Deserialize)]
struct WorldQuery {
    key: Option<String>,
}

impl WorldPage {
    pub fn open(address: &ListenAddress, world: &World, names: &[String]) -> io::Result<Self> {
        let runtime = server::runtime()?;
        let (listener, guard, mut url) = server::bind(&runtime, &address.candidates()?, address.name())?;
        url.extend(guard.key().map(|key| format!("?key={key}")));
        let (sender, requests) = mpsc::sync_channel(WAITING_REQUESTS);
        let site = Arc::new(WorldSite {
            guard: Arc::new(guard),
            run: watch::Sender::new(Run::of(world, names)),
            robot_count: names.len(),
            frame: watch::Sender::new(frame(world, &[], None)),
            requests: sender,
            seats: Arc::new(Semaphore::new(MAX_VIEWERS)),
        });
        let router = Router::new()
            .route("/", get(|| routes::file(Uri::from_static("/world/index.html"))))
            .route("/floor", get(send_floor))
            .route("/ws", get(connect))
            .fallback(get(routes::file))
            .with_state(site.clone());
        runtime.spawn(connections::serve(
            listener,
            routes::guarded(router, site.guard.clone()),
            CancellationToken::new(),
        ));
        Ok(Self {
            url,
            site,
            requests,
            trouble: None,
            last_frame: Instant::now(),
            _runtime: runtime,
        })
    }

    /// Publishes the robots' current state to the viewers, at most once in each [`FRAME`] interval.
    pub fn show(&mut self, world: &World, faults: &[Option<Text>]) {
        if self.last_frame.elapsed() >= FRAME {
            self.last_frame = Instant::now();
            self.site
                .frame
                .send_replace(frame(world, faults, self.trouble.as_ref()));
        }
    }

    /// Shows a world that has begun again, whose floor and obstacles may have changed.
    pub fn begin_again(&mut self, world: &World, names: &[String]) {
        self.trouble = None;
        self.site.frame.send_replace(frame(world, &[], None));
        self.site.run.send_replace(Run::of(world, names));
    }

    pub fn next_request(&self) -> Option<WorldRequest> {
        self.requests.try_recv().ok()
    }
}

fn floor_picture(world: &World) -> Option<(&'static str, Bytes)> {
    match world.scenery.floor.as_ref().map(|floor| &floor.surface) {
        None => Some((
            "image/svg+xml",
            svg::render(world.paper.page, Language::ENGLISH, &[]).into(),
        )),
        Some(Surface::Picture(picture)) => Some(("image/png", picture.png.clone().into())),
        Some(Surface::Plain(_)) => None,
    }
}

fn describe(world: &World, names: &[String], has_picture: bool) -> Value {
    let scenery = &world.scenery;
    let sheet = world.paper.page.bounds();
    let floor = scenery.floor.as_ref().map_or(Some(sheet), |floor| floor.bounds);
    let around = |robot| Rect::from_center_size(world.pose_of(robot).position, (2.0 * NOSE, 2.0 * NOSE));
    let robots = (0..names.len())
        .map(around)
        .fold(floor.unwrap_or_default(), |all, one| all.union(one));
    let corners = |rect: Rect| [rect.x0, rect.y0, rect.x1, rect.y1];
    let grey = match scenery.floor.as_ref().map(|floor| &floor.surface) {
        Some(Surface::Plain(grey)) => *grey,
        _ => 1.0,
    };
    json!({
        "type": "world",
        "names": names,
        // The floor's address includes this time, so that a browser never shows the picture of an earlier run.
        "began": jiff::Timestamp::now().to_string(),
        "extent": corners(scenery.extent(robots)),
        "floor": floor.map(corners),
        "grey": grey,
        "has_picture": has_picture,
        "obstacles": scenery.obstacles.iter().map(Obstacle::svg_path).collect::<Vec<_>>(),
    })
}

fn frame(world: &World, faults: &[Option<Text>], trouble: Option<&Text>) -> Utf8Bytes {
    let robot = |number: usize| {
        let mishaps = world.robots[number].mishaps;
        let mut view = json!(RobotView::simulated(world, number));
        view["collisions"] = json!(mishaps.collisions);
        view["has_left_floor"] = json!(mishaps.left_floor.is_some());
        view["fault"] = json!(faults.get(number));
        view
    };
    let robots: Vec<Value> = (0..world.robots.len()).map(robot).collect();
    to_json(&json!({ "type": "robots", "seconds": world.now().as_secs_f64(), "robots": robots, "trouble": trouble }))
}

async fn send_floor(State(site): State<Arc<WorldSite>>) -> Result<impl IntoResponse, StatusCode> {
    let (media_type, bytes) = site.run.borrow().floor.clone().ok_or(StatusCode::NOT_FOUND)?;
    Ok(([(header::CONTENT_TYPE, media_type)], bytes))
}

async fn connect(
    State(site): State<Arc<WorldSite>>,
    Query(parameters): Query<WorldQuery>,
    upgrade: WebSocketUpgrade,
) -> Response {
    let credentials = Credentials {
        keys: [parameters.key.as_deref(), None],
        is_browser: true,
    };
    let may_act = site.guard.may_act(&credentials, None);
    let Ok(seat) = site.seats.clone().try_acquire_owned() else {
        return (StatusCode::SERVICE_UNAVAILABLE, "The room is full.\n").into_response();
    };
    upgrade
        .max_message_size(MAX_MESSAGE_BYTES)
        .max_frame_size(MAX_MESSAGE_BYTES)
        .read_buffer_size(MAX_MESSAGE_BYTES)
        .on_upgrade(move |socket| async move {
            serve_viewer(socket, &site, may_act).await;
            drop(seat);
        })
}

async fn serve_viewer(socket: WebSocket, site: &WorldSite, may_act: bool) {
    let runs = websocket::changes(site.run.subscribe(), |run| run.description.clone());
    let greetings = stream::iter([to_json(&Hello::new(may_act))]).chain(runs);
    let frames = websocket::changes(site.frame.subscribe(), Utf8Bytes::clone);
    let handle = |text: Utf8Bytes| {
        if let Some(request) = request_in(&text, site).filter(|_| may_act) {
            // If the queue is full the request is lost, as a very quick press would be on a robot.
            let _ = site.requests.try_send(request);
        }
        ready(None)
    };
    websocket::serve(socket, greetings, frames, handle).await;
}

fn request_in(text: &str, site: &WorldSite) -> Option<WorldRequest> {
    match serde_json::from_str(text).ok()? {
        ViewersMessage::Press { robot, button } => {
            Some(WorldRequest::Press(robot, Button::named(&button)?)).filter(|_| robot < site.robot_count)
        }
        ViewersMessage::Restart { restart } => restart.then_some(WorldRequest::Restart),
    }
}
