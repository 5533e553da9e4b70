//! The workshop's own thread, and one connection to it.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use axum::extract::ws::{Message, WebSocket, close_code};
use bytes::Bytes;
use tokio::sync::{Semaphore, mpsc as channel, oneshot, watch};
use tokio::time::{interval, sleep, timeout};

use super::rate_limit::Allowance;
use super::socket::{LINGER, PING, STALLED, close};
use crate::platform;
use crate::storage::DataFolder;
use crate::workshop::{VisitorId, Workshop};

/// The teacher's connections do not count.
const MAX_VISITORS: usize = 200;
/// A visitor that falls so far behind is dropped. Its page connects again, and gets everything anew.
const WAITING_MESSAGES: usize = 128;
/// Between two steps, so that a flood of messages does not stop the work.
const REQUESTS_AT_A_TIME: usize = 16;

/// The server's end of the thread, which ends when this is dropped.
pub struct WorkshopThread {
    requests: mpsc::Sender<Request>,
    key: watch::Receiver<Option<String>>,
    /// Where teams that are still at work had the page open, before this host.
    pub earlier_room: Option<String>,
    pub seats: std::sync::Arc<Semaphore>,
    last_visitor: AtomicU64,
}

enum Request {
    Arrive {
        id: VisitorId,
        is_teacher: bool,
        outbox: channel::Sender<String>,
    },
    /// The connection reads no more until this one is taken, so the queue holds one for each.
    Message {
        id: VisitorId,
        typed: String,
        taken: oneshot::Sender<()>,
    },
    Depart(VisitorId),
    Room(String),
}

impl WorkshopThread {
    pub fn start(folder: DataFolder) -> Self {
        let workshop = Workshop::new(folder, secret);
        let (requests, received) = mpsc::channel();
        let (key_sender, key) = watch::channel(workshop.key().map(str::to_owned));
        let earlier_room = workshop.earlier_room();
        std::thread::spawn(move || run(workshop, &received, &key_sender));
        Self {
            requests,
            key,
            earlier_room,
            seats: Semaphore::new(MAX_VISITORS).into(),
            last_visitor: AtomicU64::new(0),
        }
    }

    /// The teacher's secret, while there is a class.
    pub fn key(&self) -> Option<String> {
        self.key.borrow().clone()
    }

    pub fn set_room(&self, address: String) {
        self.send(Request::Room(address));
    }

    fn send(&self, request: Request) {
        // If the thread has ended, the request's own channel closes, and with it the connection.
        let _ = self.requests.send(request);
    }

    pub async fn serve(&self, socket: WebSocket, is_teacher: bool) {
        let id = self.last_visitor.fetch_add(1, Ordering::Relaxed);
        let (outbox, messages) = channel::channel(WAITING_MESSAGES);
        self.send(Request::Arrive { id, is_teacher, outbox });
        self.converse(socket, id, messages).await;
        self.send(Request::Depart(id));
    }

    async fn converse(&self, mut socket: WebSocket, id: VisitorId, mut messages: channel::Receiver<String>) {
        let mut allowance = Allowance::default();
        let mut ping = interval(PING);
        ping.reset();
        loop {
            let message = tokio::select! {
                biased;
                message = messages.recv() => match message {
                    Some(message) => Message::text(message),
                    None => close(close_code::AGAIN, "too slow"),
                },
                received = socket.recv() => match received {
                    None => return,
                    Some(Err(_)) => close(close_code::SIZE, "the message is too large or malformed"),
                    Some(Ok(_)) if !allowance.take() => close(close_code::POLICY, "too many messages"),
                    Some(Ok(Message::Text(typed))) => {
                        let (taken, is_taken) = oneshot::channel();
                        self.send(Request::Message { id, typed: typed.to_string(), taken });
                        let _ = is_taken.await;
                        continue;
                    }
                    Some(Ok(_)) => continue,
                },
                _ = ping.tick() => Message::Ping(Bytes::new()),
            };
            let is_last = matches!(message, Message::Close(_));
            let Ok(Ok(())) = timeout(STALLED, socket.send(message)).await else {
                return;
            };
            if is_last {
                return sleep(LINGER).await;
            }
        }
    }
}

pub fn secret() -> [u8; 16] {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).expect("every system that Morpion runs on has a source of chance");
    bytes
}

fn run(mut workshop: Workshop, requests: &mpsc::Receiver<Request>, key: &watch::Sender<Option<String>>) {
    let mut outboxes = HashMap::new();
    let mut wait = Duration::ZERO;
    loop {
        let first = match requests.recv_timeout(wait) {
            Err(RecvTimeoutError::Disconnected) => return,
            first => first.ok(),
        };
        for request in first.into_iter().chain(requests.try_iter().take(REQUESTS_AT_A_TIME)) {
            match request {
                Request::Arrive { id, is_teacher, outbox } => {
                    outboxes.insert(id, outbox);
                    workshop.arrive(id, is_teacher);
                }
                Request::Message { id, typed, taken } => {
                    workshop.handle(id, &typed, platform::clock());
                    drop(taken);
                }
                Request::Depart(id) => {
                    outboxes.remove(&id);
                    workshop.depart(id);
                }
                Request::Room(address) => workshop.set_room(address),
            }
        }
        // Before any message, so that a key is good as soon as the teacher has it.
        key.send_replace(workshop.key().map(str::to_owned));
        wait = workshop.step(platform::clock());
        while let Some((id, message)) = workshop.poll_message() {
            if outboxes
                .get(&id)
                .is_some_and(|outbox| outbox.try_send(message).is_err())
            {
                outboxes.remove(&id);
            }
        }
    }
}
