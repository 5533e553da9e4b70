//! Carries the Thymio Device Manager's messages over TCP and WebSocket, on a thread of its own.

use std::collections::HashMap;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use bytes::{Bytes, BytesMut};
use futures_util::{Sink, SinkExt, Stream, StreamExt, TryStreamExt, future};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Runtime;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_util::codec::LengthDelimitedCodec;

use super::protocol_mixup::Protocol;
use crate::aseba::codec::Codec;
use crate::simulator::device_manager::{ClientId, DeviceManager, MAX_MESSAGE_BYTES};
use crate::simulator::world::World;

const MAX_CLIENTS: usize = 128;
/// How long to wait for a new client's first message, and for any client to accept an outgoing message.
const TIMEOUT: Duration = Duration::from_secs(10);
/// The most bytes that may be queued for one client. A client that falls further behind is disconnected, and loses its
/// locks on robots.
const MAX_QUEUED_BYTES: usize = 1 << 20;
/// The capacity of the queue of events from all clients. Clients take turns to fill it, so a flood from one client
/// delays another by no more than this many events.
const EVENT_QUEUE_CAPACITY: usize = 32;
/// How many of a connection's first bytes are inspected to detect its protocol.
const FIRST_BYTES: usize = 512;

enum ClientEvent {
    Arrived { is_local: bool, outbox: Outbox },
    Message(Bytes),
    Departed,
}

/// An outgoing message, with the semaphore permit that counts its size against the client's [`MAX_QUEUED_BYTES`].
type QueuedMessage = (Bytes, OwnedSemaphorePermit);

struct Outbox {
    messages: mpsc::UnboundedSender<QueuedMessage>,
    room: Arc<Semaphore>,
}

type ClientEventSender = mpsc::Sender<(ClientId, ClientEvent)>;

/// The Device Manager's listening sockets, before a [`DeviceManager`] is attached to serve them.
pub struct ManagerPorts {
    runtime: Runtime,
    news: (ClientEventSender, mpsc::Receiver<(ClientId, ClientEvent)>),
    slots: Arc<Semaphore>,
}

pub struct ManagerServer {
    ports: ManagerPorts,
    manager: DeviceManager,
    outboxes: HashMap<ClientId, Outbox>,
}

impl ManagerPorts {
    pub fn new() -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()?;
        Ok(Self {
            runtime,
            news: mpsc::channel(EVENT_QUEUE_CAPACITY),
            slots: Arc::new(Semaphore::new(MAX_CLIENTS)),
        })
    }

    /// Listens on `address` for clients that speak `protocol`. Returns the bound port, which is any free one if the
    /// address has port 0.
    pub fn listen(&self, address: SocketAddr, protocol: Protocol) -> io::Result<u16> {
        let mut listener = self.runtime.block_on(TcpListener::bind(address))?;
        let port = listener.local_addr()?.port();
        let news = self.news.0.clone();
        let slots = self.slots.clone();
        self.runtime.spawn(async move {
            loop {
                let (stream, peer) = axum::serve::Listener::accept(&mut listener).await;
                let Ok(slot) = slots.clone().try_acquire_owned() else {
                    tracing::warn!("a client was turned away, since the Device Manager has {MAX_CLIENTS} already");
                    continue;
                };
                let news = news.clone();
                tokio::spawn(async move {
                    match serve(stream, protocol, peer.ip().is_loopback(), news).await {
                        Err(error) if error.kind() == io::ErrorKind::InvalidData => log_dropped_client(&error),
                        ended => tracing::debug!(?ended, "a client of the Device Manager has gone"),
                    }
                    drop(slot);
                });
            }
        });
        Ok(port)
    }

    pub fn serve(self, manager: DeviceManager) -> ManagerServer {
        ManagerServer {
            ports: self,
            manager,
            outboxes: HashMap::new(),
        }
    }
}

impl ManagerServer {
    /// Decodes the bytes that the simulated robots have sent on one of the world's ports, and passes each message to
    /// the Device Manager.
    pub fn hear(&mut self, port: usize, bytes: &[u8], world: &World) {
        let mut bytes = BytesMut::from(bytes);
        while let Some(frame) = Codec::next_frame(&mut bytes) {
            let is_sender =
                |robot: &usize| world.port_of(*robot) == port && world.robots[*robot].thymio.id() == frame.source;
            if let Some(robot) = (0..world.robots.len()).find(is_sender) {
                self.manager.hear(robot, &frame.message);
            }
        }
    }

    pub fn forget_programs(&mut self, world: &World) {
        self.manager.forget_programs(world);
    }

    /// Steps the Device Manager, hands it the clients' queued events, and queues its outgoing messages for the clients.
    pub fn step(&mut self, world: &mut World) {
        let date = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        self.manager.step(world, super::clock(), date);
        for _ in 0..EVENT_QUEUE_CAPACITY {
            let Ok((id, news)) = self.ports.news.1.try_recv() else {
                break;
            };
            match news {
                ClientEvent::Arrived { is_local, outbox } => {
                    self.outboxes.insert(id, outbox);
                    self.manager.arrive(id, is_local);
                }
                ClientEvent::Message(message) => {
                    if let Err(dismissal) = self.manager.handle(id, &message, world) {
                        log_dropped_client(&dismissal);
                        self.deliver(world);
                        self.drop_client(id, world);
                    }
                }
                ClientEvent::Departed => self.drop_client(id, world),
            }
        }
        self.deliver(world);
    }

    fn deliver(&mut self, world: &World) {
        while let Some((id, message)) = self.manager.poll_message() {
            let Some(outbox) = self.outboxes.get(&id) else { continue };
            if let Ok(share) = outbox.room.clone().try_acquire_many_owned(message.len() as u32) {
                // Sending fails if the client has disconnected, in which case a `Departed` event is on its way.
                let _ = outbox.messages.send((message.into(), share));
            } else {
                log_dropped_client(&"it does not keep up with its messages");
                self.drop_client(id, world);
            }
        }
    }

    /// Removes a client. Its connection closes once the messages that are already queued for it have been sent.
    fn drop_client(&mut self, id: ClientId, world: &World) {
        self.outboxes.remove(&id);
        self.manager.depart(id, world);
    }
}

fn log_dropped_client(reason: &dyn std::fmt::Display) {
    tracing::warn!("a client of the Device Manager was dropped: {reason}");
}

fn too_large() -> io::Error {
    let words = format!("its message is not of this protocol, or is larger than {MAX_MESSAGE_BYTES} bytes");
    io::Error::new(io::ErrorKind::InvalidData, words)
}

async fn serve(mut stream: TcpStream, protocol: Protocol, is_local: bool, news: ClientEventSender) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let mut first_bytes = [0; FIRST_BYTES];
    let length = timeout(TIMEOUT, stream.peek(&mut first_bytes)).await??;
    if let Some(answer) = protocol.reject_other_protocol(&first_bytes[..length]) {
        // Closing a socket with unread bytes resets the connection, which could lose the answer, so they are read
        // first.
        stream.try_read(&mut [0; 16 * FIRST_BYTES])?;
        return stream.write_all(answer.as_bytes()).await;
    }
    if protocol == Protocol::ManagerOverTcp {
        let (reader, writer) = stream.into_split();
        let mut codec = *LengthDelimitedCodec::builder().little_endian();
        // The size limit applies only to incoming messages, so the writer is made before the limit is set.
        let sink = codec.new_write(writer);
        let frames = codec.max_frame_length(MAX_MESSAGE_BYTES).new_read(reader);
        let explain = |error: io::Error| {
            if error.kind() == io::ErrorKind::InvalidData {
                too_large()
            } else {
                error
            }
        };
        return exchange_messages(frames.map_ok(BytesMut::freeze).map_err(explain), sink, is_local, news).await;
    }
    let limits = WebSocketConfig::default()
        .max_message_size(Some(MAX_MESSAGE_BYTES))
        .max_frame_size(Some(MAX_MESSAGE_BYTES));
    let socket = timeout(
        TIMEOUT,
        tokio_tungstenite::accept_async_with_config(stream, Some(limits)),
    )
    .await?;
    let (sink, frames) = socket.map_err(io::Error::other)?.split();
    let explain = |error| match error {
        tokio_tungstenite::tungstenite::Error::Capacity(_) => too_large(),
        error => io::Error::other(error),
    };
    let messages = frames
        .map_err(explain)
        .try_filter(|frame| future::ready(frame.is_binary() || frame.is_text()));
    let sink = sink
        .sink_map_err(io::Error::other)
        .with(|bytes| future::ok(Message::Binary(bytes)));
    exchange_messages(messages.map_ok(Message::into_data), sink, is_local, news).await
}

async fn exchange_messages(
    mut messages: impl Stream<Item = io::Result<Bytes>> + Unpin,
    mut sink: impl Sink<Bytes, Error = io::Error> + Unpin,
    is_local: bool,
    news: ClientEventSender,
) -> io::Result<()> {
    static LAST_CLIENT: AtomicU64 = AtomicU64::new(0);
    let id = LAST_CLIENT.fetch_add(1, Ordering::Relaxed);
    let tell = async |item| {
        news.send((id, item))
            .await
            .map_err(|_| io::Error::from(io::ErrorKind::BrokenPipe))
    };
    let mut next = timeout(TIMEOUT, messages.try_next()).await??;
    let (sender, mut replies) = mpsc::unbounded_channel();
    let outbox = Outbox {
        messages: sender,
        room: Arc::new(Semaphore::new(MAX_QUEUED_BYTES)),
    };
    tell(ClientEvent::Arrived { is_local, outbox }).await?;
    let reading = async {
        while let Some(message) = next {
            tell(ClientEvent::Message(message)).await?;
            next = messages.try_next().await?;
        }
        Ok(())
    };
    let writing = async {
        while let Some((reply, _share)) = replies.recv().await {
            timeout(TIMEOUT, sink.send(reply)).await??;
        }
        Ok(())
    };
    let ended = tokio::select! { ended = reading => ended, ended = writing => ended };
    tell(ClientEvent::Departed).await.and(ended)
}
