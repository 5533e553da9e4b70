//! The classroom page and its WebSocket. `docs/websocket.md` states the messages.
//!
//! The classroom runs on the caller's thread and only ever replaces the latest state. Each viewer's task sends
//! whatever is latest when it can, so a slow one skips states and delays nobody.

mod access;
mod address;
mod connections;
pub mod handouts;
mod lab_seats;
mod rate_limit;
mod routes;
mod server;
mod socket;
mod workshop;
pub mod world_page;

use std::io;
use std::net::IpAddr;
use std::sync::{Arc, mpsc};
use std::time::Instant;

pub use address::Address;
use axum::extract::ws::Utf8Bytes;
use axum::http::Uri;
use lab_seats::{ConnectedSeats, States};
use serde::Serialize;
use serde_json::Value;
use server::WebServer;
use tokio::sync::{Semaphore, watch};
use workshop::WorkshopThread;

use crate::classroom::examination::Diagnosis;
use crate::classroom::scene::{FRAME, Scene};
use crate::classroom::{Action, Classroom, Refusal, Reply, State, report};
use crate::lab::lab_game::REMOTE;
use crate::problem::Problem;
use crate::storage::DataFolders;

/// Teachers' connections do not count, so that a full room cannot lock them out.
const MAX_VIEWERS: usize = 500;
const WAITING_REQUESTS: usize = 64;

/// The classroom's end of the page.
pub struct WebPage {
    server: WebServer,
    shared: Arc<Shared>,
    requests: mpsc::Receiver<ActionRequest>,
    published: Option<States<State>>,
    last_frame: Instant,
    /// As the teacher was last told it.
    class_key: Option<String>,
}

/// What the classroom's thread and the server's have in common.
struct Shared {
    state: watch::Sender<States<Utf8Bytes>>,
    connected: ConnectedSeats,
    scene: watch::Sender<Scene>,
    /// The address for watching, once the page is open to the room.
    room: watch::Sender<Option<String>>,
    requests: mpsc::SyncSender<ActionRequest>,
    seats: Arc<Semaphore>,
    folders: DataFolders,
    /// The doctor's latest, for a report.
    findings: watch::Sender<Value>,
    workshop: WorkshopThread,
}

struct ActionRequest {
    action: Action,
    /// It comes from the program at this seat of the lab.
    seat: Option<usize>,
    reply_to: tokio::sync::mpsc::Sender<Utf8Bytes>,
}

impl WebPage {
    pub fn open(address: &Address, folders: DataFolders) -> io::Result<Self> {
        let (sender, requests) = mpsc::sync_channel(WAITING_REQUESTS);
        let shared = Arc::new(Shared {
            state: watch::Sender::default(),
            connected: ConnectedSeats::default(),
            scene: watch::Sender::default(),
            room: watch::Sender::default(),
            requests: sender,
            seats: Arc::new(Semaphore::new(MAX_VIEWERS)),
            workshop: WorkshopThread::start(folders.real.clone()),
            folders,
            findings: watch::Sender::default(),
        });
        let server = WebServer::start(address, shared.clone())?;
        Ok(Self {
            server,
            class_key: shared.workshop.key(),
            shared,
            requests,
            published: None,
            last_frame: Instant::now(),
        })
    }

    /// With the teacher's key, if one is needed.
    pub fn url(&self) -> &str {
        &self.server.url
    }

    pub fn room(&self) -> Option<String> {
        self.shared.room.borrow().clone()
    }

    /// Opens the page to the room again, if a host before this one served the workshop's teams there. On another network
    /// it stays closed.
    pub fn reopen_the_workshops_room(&mut self) -> io::Result<()> {
        let earlier = self.shared.workshop.earlier_room.clone().unwrap_or_default();
        let host = earlier
            .parse::<Uri>()
            .ok()
            .and_then(|room| room.host()?.parse::<IpAddr>().ok());
        if host.is_some_and(|ip| address::own_addresses().is_ok_and(|own| own.contains(&ip))) {
            self.reopen_room(&earlier)?;
        }
        Ok(())
    }

    /// The teacher's link, if a class has been opened since [`Self::url`] was made, which then no longer lets her in.
    pub fn take_new_link(&mut self) -> Option<String> {
        let key = self.shared.workshop.key();
        let is_new = std::mem::replace(&mut self.class_key, key.clone()) != key;
        let address = self.url().split('?').next()?;
        key.filter(|_| is_new).map(|key| format!("{address}?key={key}"))
    }

    /// Opens the page to the room again, if it can on the port of `address`, where the class still has it open.
    pub fn reopen_room(&mut self, address: &str) -> io::Result<()> {
        let port = address.parse::<Uri>().ok().and_then(|address| address.port_u16());
        self.server.open_to_the_room(port)
    }

    pub fn keep_for_the_report(&self, diagnosis: &Diagnosis, has_asked_robots: bool) {
        self.shared
            .findings
            .send_replace(report::findings(diagnosis, has_asked_robots, jiff::Timestamp::now()));
    }

    /// Shows the classroom to the viewers, and hands it one request, if one comes while it can rest.
    pub fn serve(&mut self, classroom: &mut Classroom, has_news: bool) {
        classroom.set_room(self.room());
        classroom.set_connected_seats(self.shared.connected.list());
        let is_frame_due = self.last_frame.elapsed() >= FRAME;
        if is_frame_due {
            self.last_frame = Instant::now();
            self.publish_scene(classroom);
        }
        if is_frame_due || has_news || self.published.is_none() {
            self.publish_state(classroom);
        }
        if !classroom.is_busy()
            && let Ok(request) = self.requests.recv_timeout(classroom.rest())
        {
            let answer = match self.pass_on(request.action, request.seat, classroom) {
                Ok(reply) => reply.as_ref().map(to_json),
                Err(refusal) => Some(to_json(&refusal)),
            };
            if let Some(answer) = answer {
                // An asker that has left, or reads nothing, loses it.
                let _ = request.reply_to.try_send(answer);
            }
            self.publish_state(classroom);
        }
    }

    fn pass_on(
        &mut self,
        action: Action,
        seat: Option<usize>,
        classroom: &mut Classroom,
    ) -> Result<Option<Reply>, Refusal> {
        if let Some(own) = seat {
            let player = classroom.lab_game().and_then(|game| game.players().get(own));
            let is_remote = player.is_some_and(|player| player == REMOTE);
            return match action {
                Action::LabPlay { name, seat: named } if is_remote && named.is_none_or(|named| named == own) => {
                    classroom.handle(Action::LabPlay { name, seat })
                }
                _ => Err(Refusal::not_its_seat()),
            };
        }
        if matches!(action, Action::OpenRoom) {
            self.server
                .open_to_the_room(None)
                .map_err(|error| Refusal::failed(Problem::NoRoom(error)))?;
            classroom.set_room(self.room());
            return Ok(None);
        }
        classroom.handle(action)
    }

    pub fn publish_state(&mut self, classroom: &Classroom) {
        let state = States::of(classroom);
        if self.published.as_ref() != Some(&state) {
            self.shared.state.send_replace(state.to_json());
            self.published = Some(state);
        }
    }

    fn publish_scene(&self, classroom: &Classroom) {
        let Some(scene) = classroom.scene() else { return };
        if *self.shared.scene.borrow() != scene {
            self.shared.scene.send_replace(scene);
        }
    }
}

fn to_json(message: &impl Serialize) -> Utf8Bytes {
    serde_json::to_string(message).expect("its keys are all text").into()
}
