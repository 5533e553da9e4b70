//! The classroom page and its WebSocket. `docs/websocket.md` states the messages.
//!
//! The match runs on the caller's thread and only ever replaces the latest state. Each viewer's task sends
//! whatever is latest when it can, so a slow one skips states and delays nobody.

mod action;
mod address;
mod classroom;
mod conversation;
mod guard;
mod projector;
mod routes;
mod scene;
mod socket;

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::{Arc, mpsc};
use std::time::Duration;

pub use action::{Action, Refusal, Request};
pub use address::Address;
use axum::extract::ws::Utf8Bytes;
use axum::serve::ListenerExt;
pub use classroom::Classroom;
use guard::Guard;
pub use projector::Projector;
use scene::Scene;
use serde_json::Value;
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use tokio::sync::{Semaphore, watch};

use crate::host::store::Store;

/// Teachers' connections do not count, so that a full room cannot lock them out.
const MAX_VIEWERS: usize = 500;
const MAX_OPEN_FILES: u64 = 8192;
const WAITING_REQUESTS: usize = 64;
/// For the last state to reach the viewers before the process ends.
const FAREWELL: Duration = Duration::from_millis(200);

struct Shared {
    state: watch::Sender<Utf8Bytes>,
    scene: watch::Sender<Arc<Scene>>,
    /// The address for watching, once the page is open to the room.
    room: watch::Sender<Option<String>>,
    requests: mpsc::SyncSender<Request>,
    seats: Arc<Semaphore>,
    /// Of real robots, and of simulated ones.
    stores: [Store; 2],
    /// The doctor's latest, for a report.
    findings: watch::Sender<Value>,
}

pub struct Hub {
    /// With the teacher's key, if one is needed.
    pub url: String,
    shared: Arc<Shared>,
    requests: mpsc::Receiver<Request>,
    /// Always there, until the drop.
    runtime: Option<Runtime>,
    port: u16,
}

impl Hub {
    pub fn open(address: &Address, stores: [Store; 2]) -> io::Result<Self> {
        // macOS allows 256, which a full room would use up, leaving none for a serial port or the journal.
        rlimit::increase_nofile_limit(MAX_OPEN_FILES)?;
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        let runtime = builder.worker_threads(1).max_blocking_threads(1).enable_all().build()?;
        let (sender, requests) = mpsc::sync_channel(WAITING_REQUESTS);
        let shared = Arc::new(Shared {
            state: watch::Sender::default(),
            scene: watch::Sender::default(),
            room: watch::Sender::default(),
            requests: sender,
            seats: Arc::new(Semaphore::new(MAX_VIEWERS)),
            stores,
            findings: watch::Sender::default(),
        });
        let mut hub = Self { url: String::new(), shared, requests, runtime: Some(runtime), port: 0 };
        hub.url = hub.listen(&address.candidates()?, address.name())?;
        Ok(hub)
    }

    pub fn room(&self) -> Option<String> {
        self.shared.room.borrow().clone()
    }

    /// Listens on this computer's address in the room too.
    fn open_to_the_room(&mut self) -> io::Result<()> {
        if self.room().is_none() {
            let ip = address::own_addresses()?.into_iter().find(|ip| !ip.is_loopback());
            let ip = ip.ok_or_else(|| io::Error::other("this computer is on no network"))?;
            self.listen(&[SocketAddr::new(ip, self.port), SocketAddr::new(ip, 0)], None)?;
        }
        Ok(())
    }

    /// Takes the first of `candidates` that is free, and returns the teacher's link.
    fn listen(&mut self, candidates: &[SocketAddr], name: Option<&str>) -> io::Result<String> {
        let runtime = self.runtime.as_ref().expect("not dropped");
        let listener = runtime.block_on(TcpListener::bind(candidates))?;
        let (bound, own) = (listener.local_addr()?, address::own_addresses()?);
        let reachable = match bound.ip() {
            ip if ip.is_unspecified() => own.first().copied().unwrap_or(IpAddr::V4(Ipv4Addr::LOCALHOST)),
            ip => ip,
        };
        let (guard, page) =
            (Guard::new(bound.ip(), own, name)?, format!("http://{}/", SocketAddr::new(reachable, bound.port())));
        let link = guard.key().map_or(page.clone(), |key| format!("{page}?key={key}"));
        if guard.key().is_some() {
            self.shared.room.send_replace(Some(page));
        }
        self.port = bound.port();
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        runtime.spawn(axum::serve(listener, routes::router(self.shared.clone(), guard)).into_future());
        Ok(link)
    }
}

impl Drop for Hub {
    fn drop(&mut self) {
        if self.shared.state.receiver_count() > 0 {
            std::thread::sleep(FAREWELL);
        }
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}
