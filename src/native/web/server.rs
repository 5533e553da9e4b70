//! The listeners that serve the page, and their thread.

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use axum::http::Uri;
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use super::access_control::Guard;
use super::shared::Shared;
use super::{ListenAddress, connections, routes};
use crate::classroom::room_access::RoomListener;
use crate::classroom::storage::room_permission::Network;
use crate::native::network::own_addresses;

const MAX_OPEN_FILES: u64 = 8192;
/// How long to wait at shutdown, so that the last state reaches the viewers before the process ends.
const SHUTDOWN_GRACE: Duration = Duration::from_millis(200);

pub struct WebServer {
    /// The page's URL for the teacher, including the key if one is needed.
    pub url: String,
    shared: Arc<Shared>,
    /// The server's Tokio runtime. It is an `Option` only so that `drop` can take it.
    runtime: Option<Runtime>,
    port: u16,
    /// The second listener, on the classroom's network. It exists while the teacher has the room open.
    room_listener: Option<Listener>,
}

struct Listener {
    /// The listener's URL, without a key. It is the URL for the class, unless the listener is on loopback.
    url: String,
    port: u16,
    /// The key that gives a connection the right to act. A listener on loopback has none.
    key: Option<String>,
    closed: CancellationToken,
    task: JoinHandle<()>,
}

/// Builds the web server's Tokio runtime, with one thread for the connections and one for blocking work.
pub(super) fn runtime() -> io::Result<Runtime> {
    // By default macOS allows 256 open files. A full room would use them up, leaving none for a serial port or the
    // journal.
    rlimit::increase_nofile_limit(MAX_OPEN_FILES)?;
    tokio::runtime::Builder::new_multi_thread()
        .worker_threads(1)
        .max_blocking_threads(1)
        .enable_all()
        .build()
}

/// Binds the first address in `candidates` that is free. Returns the listener, its access guard, and its URL without a
/// key.
pub(super) fn bind(
    runtime: &Runtime,
    candidates: &[SocketAddr],
    name: Option<&str>,
) -> io::Result<(TcpListener, Guard, String)> {
    let listener = runtime.block_on(TcpListener::bind(candidates))?;
    let bound = listener.local_addr()?;
    let own = own_addresses();
    let reachable = match bound.ip() {
        ip if ip.is_unspecified() => own.first().copied().unwrap_or(IpAddr::V4(Ipv4Addr::LOCALHOST)),
        ip => ip,
    };
    let link = format!("http://{}/", SocketAddr::new(reachable, bound.port()));
    Ok((listener, Guard::new(bound.ip(), own, name), link))
}

impl WebServer {
    pub fn start(address: &ListenAddress, shared: Arc<Shared>) -> io::Result<Self> {
        let runtime = runtime()?;
        let mut server = Self {
            url: String::new(),
            shared,
            runtime: Some(runtime),
            port: 0,
            room_listener: None,
        };
        let Listener { url, port, key, .. } = server.add_listener(&address.candidates()?, address.name())?;
        server.port = port;
        server.url = match key.or_else(|| server.shared.workshop.key()) {
            Some(key) => format!("{url}?key={key}"),
            None => url,
        };
        Ok(server)
    }

    /// Whether the server was started on an address that the classroom's network can reach, so that the room cannot be
    /// closed.
    pub fn is_always_open(&self) -> bool {
        self.room_listener.is_none() && self.shared.room.borrow().is_some()
    }

    fn runtime(&self) -> &Runtime {
        self.runtime.as_ref().expect("not dropped")
    }

    fn add_listener(&self, candidates: &[SocketAddr], name: Option<&str>) -> io::Result<Listener> {
        let (listener, guard, url) = bind(self.runtime(), candidates, name)?;
        let key = guard.key().map(str::to_owned);
        if key.is_some() {
            self.shared.room.send_replace(Some(url.clone()));
            self.shared.workshop.set_room(url.clone());
        }
        let port = listener.local_addr()?.port();
        let closed = CancellationToken::new();
        let router = routes::router(self.shared.clone(), guard);
        let task = self
            .runtime()
            .spawn(connections::serve(listener, router, closed.clone()));
        Ok(Listener {
            url,
            port,
            key,
            closed,
            task,
        })
    }
}

impl RoomListener for WebServer {
    fn listen(&mut self, network: &Network, earlier_url: Option<&str>) -> io::Result<String> {
        let ip = network.address.parse().map_err(io::Error::other)?;
        let earlier_port = earlier_url.and_then(|url| url.parse::<Uri>().ok()?.port_u16());
        let ports = earlier_port.into_iter().chain([self.port, 0]);
        let candidates: Vec<SocketAddr> = ports.map(|port| SocketAddr::new(ip, port)).collect();
        let listener = self.add_listener(&candidates, None)?;
        Ok(self.room_listener.insert(listener).url.clone())
    }

    fn stop_listening(&mut self) {
        let Some(listener) = self.room_listener.take() else {
            return;
        };
        listener.closed.cancel();
        // Wait for the task to end, with any result, since only then is its port free for the next listener.
        let _ = self.runtime().block_on(listener.task);
        self.shared.room.send_replace(None);
    }
}

impl Drop for WebServer {
    fn drop(&mut self) {
        if self.shared.state.receiver_count() > 0 {
            std::thread::sleep(SHUTDOWN_GRACE);
        }
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}
