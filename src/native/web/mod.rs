//! The classroom page and its WebSocket. `docs/reference/websocket.md` states the messages.
//!
//! The classroom runs on the caller's thread, and publishes its state by overwriting the previous one. Each viewer's
//! task sends the latest state whenever it can, so a slow viewer skips states and delays nobody.

mod access_control;
mod address;
mod classroom_socket;
mod connection_limit;
mod connections;
pub mod handouts;
mod lab_seats;
mod rate_limit;
mod room_watch;
mod routes;
mod server;
mod shared;
mod websocket;
mod workshop_thread;
pub mod world_page;

use std::io;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

pub use address::ListenAddress;
use connection_limit::ConnectionLimit;
use lab_seats::{ConnectedSeats, States};
use room_watch::RoomWatch;
use server::WebServer;
use shared::{ActionRequest, Shared};
use tokio::sync::watch;
use websocket::to_json;
use workshop_thread::WorkshopThread;

use crate::classroom::last_sent::LastSent;
use crate::classroom::play::scene::FRAME;
use crate::classroom::problem::{PageWords, Problem};
use crate::classroom::room_access::Room;
use crate::classroom::setup::diagnosis::Diagnosis;
use crate::classroom::storage::DataFolders;
use crate::classroom::{Action, Classroom, Refusal, Reply, State, problem_report};
use crate::games::players::Player;

/// The most WebSocket connections from viewers. Teachers' connections do not count, so that a full room cannot lock
/// them out.
const MAX_VIEWERS: usize = 500;
const WAITING_REQUESTS: usize = 64;

/// The main loop's handle to the web server. It publishes the classroom's state, and passes the clients' actions to the
/// classroom.
pub struct WebPage {
    server: WebServer,
    shared: Arc<Shared>,
    requests: mpsc::Receiver<ActionRequest>,
    published: LastSent<States<State>>,
    last_frame: Instant,
    room_watch: RoomWatch,
    /// Whether the page may be reopened to the classroom's network automatically. False if the teacher has chosen the
    /// address on which the server listens.
    may_reopen_room: bool,
    /// The class's key as [`Self::poll_news`] last saw it, so that each new key is reported to the teacher's terminal
    /// only once.
    class_key: Option<String>,
    told_room: Option<String>,
    told_save_trouble: Option<PageWords>,
    room_failure: Option<io::Error>,
}

/// A change in the web server that is reported on the teacher's terminal.
pub enum PageEvent {
    /// The workshop has opened a class, so the teacher needs this link, which includes the class's key, to keep her
    /// rights.
    TeachersLink(String),
    /// The page has been opened to the classroom's network at this URL, or has been closed to it (`None`).
    Room(Option<String>),
    RoomFailed(Problem),
    /// The workshop cannot write to the disk.
    CannotSave(PageWords),
}

impl WebPage {
    pub fn open(address: &ListenAddress, folders: DataFolders) -> io::Result<Self> {
        let (sender, requests) = mpsc::sync_channel(WAITING_REQUESTS);
        let shared = Arc::new(Shared {
            state: watch::Sender::default(),
            connected: ConnectedSeats::default(),
            scene: watch::Sender::default(),
            room: watch::Sender::default(),
            requests: sender,
            seats: ConnectionLimit::new(MAX_VIEWERS),
            workshop: WorkshopThread::start(folders.real.clone()),
            folders,
            findings: watch::Sender::default(),
        });
        let server = WebServer::start(address, shared.clone())?;
        let mut page = Self {
            server,
            class_key: shared.workshop.key(),
            room_watch: RoomWatch::new(Room::new(shared.folders.real.clone())),
            may_reopen_room: address.name().is_none(),
            told_room: None,
            told_save_trouble: None,
            room_failure: None,
            shared,
            requests,
            published: LastSent::default(),
            last_frame: Instant::now(),
        };
        if let Some(url) = page.shared.workshop.earlier_room.clone() {
            page.reopen_room(&url);
        }
        page.told_room = page.room();
        Ok(page)
    }

    /// Closes the page, after saving the teams' unsaved work in the workshop. Fails if some of that work could not be
    /// saved.
    pub fn close(mut self) -> Result<(), Problem> {
        self.room_watch.room.note_quitting();
        self.shared.workshop.close().map_err(Problem::UnsavedWork)
    }

    /// The page's URL for the teacher, including the key if one is needed.
    pub fn url(&self) -> &str {
        &self.server.url
    }

    pub fn room(&self) -> Option<String> {
        self.shared.room.borrow().clone()
    }

    pub fn poll_news(&mut self) -> Option<PageEvent> {
        let key = self.shared.workshop.key();
        if std::mem::replace(&mut self.class_key, key.clone()) != key
            && let (Some(key), Some(address)) = (key, self.url().split('?').next())
        {
            return Some(PageEvent::TeachersLink(format!("{address}?key={key}")));
        }
        if self.told_room != self.room() {
            self.told_room = self.room();
            return Some(PageEvent::Room(self.room()));
        }
        if let Some(error) = self.room_failure.take() {
            return Some(PageEvent::RoomFailed(Problem::NoRoom(error)));
        }
        let trouble = self.shared.workshop.save_trouble();
        let was_told = std::mem::replace(&mut self.told_save_trouble, trouble.clone()).is_some();
        trouble.filter(|_| !was_told).map(PageEvent::CannotSave)
    }

    /// Reopens the page to the classroom's network at `url`, which pupils' browsers still have open from an earlier
    /// run. This happens only if the teacher opened the room at that URL today.
    pub fn reopen_room(&mut self, url: &str) {
        if self.may_reopen_room {
            self.room_failure = self.room_watch.reopen(url, &mut self.server).err();
        }
    }

    pub fn keep_for_the_report(&self, diagnosis: &Diagnosis, has_asked_robots: bool) {
        self.shared.findings.send_replace(problem_report::findings(
            diagnosis,
            has_asked_robots,
            jiff::Timestamp::now(),
        ));
    }

    /// Publishes the classroom's state to the viewers. Then waits up to `wait` for one action from a client, and hands
    /// it to the classroom.
    pub fn serve(&mut self, classroom: &mut Classroom, has_news: bool, wait: Duration) {
        if let Err(error) = self.room_watch.step(&mut self.server) {
            self.room_failure = Some(error);
        }
        classroom.set_room(self.room());
        classroom.set_connected_seats(self.shared.connected.list());
        let is_frame_due = self.last_frame.elapsed() >= FRAME;
        if is_frame_due {
            self.last_frame = Instant::now();
            self.publish_scene(classroom);
        }
        if is_frame_due || has_news || self.published.is_empty() {
            self.publish_state(classroom);
        }
        if classroom.is_busy() {
            std::thread::sleep(wait);
        } else if let Ok(request) = self.requests.recv_timeout(wait) {
            let answer = match self.pass_on(request.action, request.seat, classroom) {
                Ok(reply) => reply.as_ref().map(to_json),
                Err(refusal) => Some(to_json(&refusal)),
            };
            if let Some(answer) = answer {
                // The answer is dropped if the client has disconnected or its queue of replies is full.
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
            let is_remote = classroom
                .lab_game()
                .is_some_and(|game| game.is_held_by(own, &Player::Remote));
            return match action {
                Action::LabPlay { name, seat: named } if is_remote && named.is_none_or(|named| named == own) => {
                    classroom.handle(Action::LabPlay { name, seat })
                }
                _ => Err(Refusal::not_its_seat()),
            };
        }
        match action {
            Action::OpenRoom if self.server.is_always_open() => {}
            Action::CloseRoom if self.server.is_always_open() => return Err(Refusal::not_now()),
            Action::OpenRoom => self
                .room_watch
                .open(&mut self.server)
                .map_err(|error| Refusal::failed(Problem::NoRoom(error)))?,
            Action::CloseRoom => self.room_watch.room.close(&mut self.server).map_err(Refusal::failed)?,
            action => return classroom.handle(action),
        }
        classroom.set_room(self.room());
        Ok(None)
    }

    pub fn publish_state(&mut self, classroom: &Classroom) {
        let state = States::of(classroom);
        if self.published.update(&state) {
            self.shared.state.send_replace(state.to_json());
        }
    }

    fn publish_scene(&self, classroom: &Classroom) {
        let Some(scene) = classroom.scene() else { return };
        if *self.shared.scene.borrow() != scene {
            self.shared.scene.send_replace(scene);
        }
    }
}
