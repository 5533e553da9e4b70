//! The listeners that serve the page, and their thread.

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio::runtime::Runtime;

use super::access::Guard;
use super::{Address, Shared, address, connections, routes};

const MAX_OPEN_FILES: u64 = 8192;
/// For the last state to reach the viewers before the process ends.
const FAREWELL: Duration = Duration::from_millis(200);

pub struct WebServer {
    /// With the teacher's key, if one is needed.
    pub url: String,
    shared: Arc<Shared>,
    /// Always there, until the drop.
    runtime: Option<Runtime>,
    port: u16,
}

/// One thread for the connections, and one for what would hold them up.
pub(super) fn runtime() -> io::Result<Runtime> {
    // macOS allows 256, which a full room would use up, leaving none for a serial port or the journal.
    rlimit::increase_nofile_limit(MAX_OPEN_FILES)?;
    tokio::runtime::Builder::new_multi_thread()
        .worker_threads(1)
        .max_blocking_threads(1)
        .enable_all()
        .build()
}

/// Takes the first of `candidates` that is free. Also returns its guard, and its link with no key.
pub(super) fn bind(
    runtime: &Runtime,
    candidates: &[SocketAddr],
    name: Option<&str>,
) -> io::Result<(TcpListener, Guard, String)> {
    let listener = runtime.block_on(TcpListener::bind(candidates))?;
    let bound = listener.local_addr()?;
    let own = address::own_addresses()?;
    let reachable = match bound.ip() {
        ip if ip.is_unspecified() => own.first().copied().unwrap_or(IpAddr::V4(Ipv4Addr::LOCALHOST)),
        ip => ip,
    };
    let link = format!("http://{}/", SocketAddr::new(reachable, bound.port()));
    Ok((listener, Guard::new(bound.ip(), own, name), link))
}

impl WebServer {
    pub fn start(address: &Address, shared: Arc<Shared>) -> io::Result<Self> {
        let runtime = runtime()?;
        let mut server = Self {
            url: String::new(),
            shared,
            runtime: Some(runtime),
            port: 0,
        };
        server.url = server.listen(&address.candidates()?, address.name())?;
        Ok(server)
    }

    /// Listens on this computer's address in the room too.
    pub fn open_to_the_room(&mut self, wanted_port: Option<u16>) -> io::Result<()> {
        if self.shared.room.borrow().is_none() {
            let ip = address::own_addresses()?.into_iter().find(|ip| !ip.is_loopback());
            let ip = ip.ok_or(io::ErrorKind::NetworkDown)?;
            let ports = wanted_port.into_iter().chain([self.port, 0]);
            let candidates: Vec<SocketAddr> = ports.map(|port| SocketAddr::new(ip, port)).collect();
            self.listen(&candidates, None)?;
        }
        Ok(())
    }

    /// Returns the teacher's link.
    fn listen(&mut self, candidates: &[SocketAddr], name: Option<&str>) -> io::Result<String> {
        let runtime = self.runtime.as_ref().expect("not dropped");
        let (listener, guard, mut link) = bind(runtime, candidates, name)?;
        if let Some(key) = guard.key() {
            self.shared.room.send_replace(Some(link.clone()));
            self.shared.workshop.set_room(link.clone());
            link = format!("{link}?key={key}");
        } else if let Some(key) = self.shared.workshop.key() {
            link = format!("{link}?key={key}");
        }
        self.port = listener.local_addr()?.port();
        runtime.spawn(connections::serve(listener, routes::router(self.shared.clone(), guard)));
        Ok(link)
    }
}

impl Drop for WebServer {
    fn drop(&mut self) {
        if self.shared.state.receiver_count() > 0 {
            std::thread::sleep(FAREWELL);
        }
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}
