//! Accepting connections, with a cap and time limits for plain HTTP. One that becomes a WebSocket has its own.

use std::collections::VecDeque;
use std::net::IpAddr;
use std::pin::pin;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

/// A browser opens six, so this is a class and a half that all load the page at once.
const MAX_CONNECTIONS: usize = 512;
const MAX_HEAD_BYTES: usize = 16 * 1024;
/// For a request's head to arrive, and so also for a connection that is idle.
const HEAD_TIME: Duration = Duration::from_secs(10);
/// After this it takes no new request, and has as long again for the one that it has.
const LIFETIME: Duration = Duration::from_secs(30);

/// Every request carries the connection that it came on, as an extension.
#[derive(Clone)]
pub struct Peer {
    pub device: IpAddr,
    /// Cancelling it ends the connection. It is cancelled too when the listener closes.
    pub connection: CancellationToken,
}

/// Accepts connections until `closed` is cancelled.
pub async fn serve(mut listener: TcpListener, router: Router, closed: CancellationToken) {
    let mut open: VecDeque<JoinHandle<Option<()>>> = VecDeque::new();
    while let Some((stream, address)) = closed.run_until_cancelled(Listener::accept(&mut listener)).await {
        open.retain(|connection| !connection.is_finished());
        // The oldest makes way, so whoever holds connections open cannot lock the others out.
        if open.len() >= MAX_CONNECTIONS
            && let Some(oldest) = open.pop_front()
        {
            oldest.abort();
        }
        let connection = closed.child_token();
        let peer = Peer {
            device: address.ip(),
            connection: connection.clone(),
        };
        open.push_back(tokio::spawn(connection.run_until_cancelled_owned(serve_one(
            stream,
            router.clone(),
            peer,
        ))));
    }
}

async fn serve_one(stream: TcpStream, router: Router, peer: Peer) {
    // Without it, messages are only later.
    let _ = stream.set_nodelay(true);
    let routes = TowerToHyperService::new(router);
    let service = service_fn(move |mut request| {
        request.extensions_mut().insert(peer.clone());
        routes.call(request)
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEAD_TIME)
        .max_buf_size(MAX_HEAD_BYTES)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades();
    let mut connection = pin!(connection);
    if timeout(LIFETIME, connection.as_mut()).await.is_err() {
        connection.as_mut().graceful_shutdown();
        // Whether it ends or is cut off, there is nobody to tell.
        let _ = timeout(LIFETIME, connection).await;
    }
}
