//! Accepts TCP connections, and limits the number and the duration of plain HTTP ones. A connection that is upgraded to
//! a WebSocket has separate limits.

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

/// The most HTTP connections that may be open at once. A browser opens six, so this is enough for a class and a half
/// that all load the page at the same time.
const MAX_CONNECTIONS: usize = 512;
const MAX_HEAD_BYTES: usize = 16 * 1024;
/// The timeout for receiving a request's headers, which also closes an idle connection.
const HEADER_TIMEOUT: Duration = Duration::from_secs(10);
/// How long an HTTP connection accepts new requests. After that it gets the same time again to finish its current
/// request.
const LIFETIME: Duration = Duration::from_secs(30);

/// The client's IP address and a handle to its connection. Every request carries one as an extension.
#[derive(Clone)]
pub struct Peer {
    pub device: IpAddr,
    /// Cancelling this token ends the connection. It is also cancelled when the listener closes.
    pub connection: CancellationToken,
}

/// Accepts connections until `closed` is cancelled.
pub async fn serve(mut listener: TcpListener, router: Router, closed: CancellationToken) {
    let mut open: VecDeque<JoinHandle<Option<()>>> = VecDeque::new();
    while let Some((stream, address)) = closed.run_until_cancelled(Listener::accept(&mut listener)).await {
        open.retain(|connection| !connection.is_finished());
        // At the limit the oldest connection is closed, so that a client that holds connections open cannot lock the
        // others out.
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
    // The error is ignored: without `TCP_NODELAY`, messages only arrive a little later.
    let _ = stream.set_nodelay(true);
    let routes = TowerToHyperService::new(router);
    let service = service_fn(move |mut request| {
        request.extensions_mut().insert(peer.clone());
        routes.call(request)
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIMEOUT)
        .max_buf_size(MAX_HEAD_BYTES)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades();
    let mut connection = pin!(connection);
    if timeout(LIFETIME, connection.as_mut()).await.is_err() {
        connection.as_mut().graceful_shutdown();
        // The result is ignored: whether the connection finishes or times out, there is nobody to report it to.
        let _ = timeout(LIFETIME, connection).await;
    }
}
