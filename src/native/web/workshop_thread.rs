//! The thread that runs the workshop, and the handling of each WebSocket connection to it.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use axum::extract::ws::{Utf8Bytes, WebSocket};
use bytes::Bytes;
use futures_util::{StreamExt, stream};
use tokio::sync::{mpsc as channel, oneshot, watch};
use zip::result::ZipResult;

use super::access_control::secret;
use super::connection_limit::ConnectionLimit;
use super::connections::Peer;
use super::websocket;
use crate::classroom::problem::PageWords;
use crate::classroom::storage::workshop::WorkshopFiles;
use crate::classroom::storage::{DataFolder, StorageError};
use crate::classroom::workshop::{VisitorId, Workshop};
use crate::native;

/// The most WebSocket connections to the workshop. The teacher's connections do not count.
const MAX_VISITORS: usize = 200;
/// The capacity of each visitor's queue of outgoing messages. It can be small: a visitor gets no updates while it has
/// messages queued, so the queue holds only one round of updates and a reply.
const WAITING_MESSAGES: usize = 16;
/// How many more queued requests are handled after the first, between two steps of the workshop. The limit keeps a
/// flood of messages from starving the workshop's other work.
const REQUESTS_AT_A_TIME: usize = 16;

/// The web server's handle to the workshop's thread. The thread ends when the handle is dropped.
pub struct WorkshopThread {
    requests: mpsc::Sender<ThreadRequest>,
    status: watch::Receiver<WorkshopStatus>,
    files: WorkshopFiles,
    /// A random key that serves as the teacher's key while the class's own file cannot be read. Only the link that this
    /// run of Morpion prints contains it.
    stand_in_key: String,
    /// The URL at which an earlier run of Morpion served the class, if its teams are still at work.
    pub earlier_room: Option<String>,
    pub seats: ConnectionLimit,
    last_visitor: AtomicU64,
}

#[derive(Default)]
struct WorkshopStatus {
    key: Option<String>,
    save_trouble: Option<PageWords>,
}

enum ThreadRequest {
    Arrive {
        id: VisitorId,
        is_teacher: bool,
        device: IpAddr,
        outbox: channel::Sender<String>,
    },
    /// A message from a visitor. Its connection reads nothing more until `taken` is dropped, so the request queue holds
    /// at most one message for each connection.
    Message {
        id: VisitorId,
        typed: String,
        taken: oneshot::Sender<()>,
    },
    Depart(VisitorId),
    Room(String),
    EveryonesCode(oneshot::Sender<Option<ZipResult<Vec<u8>>>>),
    LoadClass {
        file_name: String,
        bytes: Bytes,
        reply_to: oneshot::Sender<String>,
    },
    Close(mpsc::Sender<Result<(), StorageError>>),
}

impl WorkshopThread {
    pub fn start(folder: DataFolder) -> Self {
        let workshop = Workshop::new(&folder, secret);
        let (requests, received) = mpsc::channel();
        let (status_sender, status) = watch::channel(WorkshopStatus::default());
        let earlier_room = workshop.earlier_room();
        std::thread::spawn(move || run(workshop, &received, &status_sender));
        Self {
            requests,
            status,
            files: WorkshopFiles::new(&folder),
            stand_in_key: hex::encode(secret()),
            earlier_room,
            seats: ConnectionLimit::new(MAX_VISITORS),
            last_visitor: AtomicU64::new(0),
        }
    }

    /// The teacher's secret key, or `None` if the data folder has no class. The key is returned even if another Morpion
    /// process is serving that class.
    pub fn key(&self) -> Option<String> {
        let stored_key = || {
            self.files
                .class_list()
                .map_or_else(|_| self.stand_in_key.clone(), |list| list.key)
        };
        let served_key = self.status.borrow().key.clone();
        served_key.or_else(|| self.files.has_classes().then(stored_key))
    }

    pub fn save_trouble(&self) -> Option<PageWords> {
        self.status.borrow().save_trouble.clone()
    }

    /// Tells the workshop's thread to save all unsaved work and to end, and waits for the result.
    pub fn close(&self) -> Result<(), StorageError> {
        let (reply_to, reply) = mpsc::channel();
        self.send(ThreadRequest::Close(reply_to));
        reply.recv().expect("the workshop's thread ends only here")
    }

    /// A zip archive with every team's code, from [`Workshop::export_class_zip`]. `None` while this host serves no class.
    pub async fn export_class_zip(&self) -> Option<ZipResult<Vec<u8>>> {
        let (reply_to, reply) = oneshot::channel();
        self.send(ThreadRequest::EveryonesCode(reply_to));
        reply.await.ok()?
    }

    /// Loads a saved class, and returns the JSON answer of [`Workshop::load_class`].
    pub async fn load_class(&self, file_name: String, bytes: Bytes) -> Option<String> {
        let (reply_to, reply) = oneshot::channel();
        self.send(ThreadRequest::LoadClass {
            file_name,
            bytes,
            reply_to,
        });
        reply.await.ok()
    }

    pub fn set_room(&self, address: String) {
        self.send(ThreadRequest::Room(address));
    }

    fn send(&self, request: ThreadRequest) {
        // If the thread has ended, the request is dropped. That closes any channel in the request, and so ends the
        // connection that waits on it.
        let _ = self.requests.send(request);
    }

    pub async fn serve(&self, socket: WebSocket, is_teacher: bool, peer: &Peer) {
        let id = self.last_visitor.fetch_add(1, Ordering::Relaxed);
        let (outbox, messages) = channel::channel(WAITING_MESSAGES);
        self.send(ThreadRequest::Arrive {
            id,
            is_teacher,
            device: peer.device,
            outbox,
        });
        let handle = |text: Utf8Bytes| async move {
            let (taken, is_taken) = oneshot::channel();
            self.send(ThreadRequest::Message {
                id,
                typed: text.to_string(),
                taken,
            });
            let _ = is_taken.await;
            None
        };
        let serving = websocket::serve(
            socket,
            websocket::queued(messages).map(Utf8Bytes::from),
            stream::empty(),
            handle,
        );
        peer.connection.run_until_cancelled(serving).await;
        self.send(ThreadRequest::Depart(id));
    }
}

fn run(mut workshop: Workshop, requests: &mpsc::Receiver<ThreadRequest>, status: &watch::Sender<WorkshopStatus>) {
    let mut outboxes: HashMap<VisitorId, channel::Sender<String>> = HashMap::new();
    let mut wait = Duration::ZERO;
    loop {
        let first = match requests.recv_timeout(wait) {
            Err(RecvTimeoutError::Disconnected) => return,
            first => first.ok(),
        };
        let mut waiting_for_answers = Vec::new();
        let mut loaded_classes = Vec::new();
        for request in first.into_iter().chain(requests.try_iter().take(REQUESTS_AT_A_TIME)) {
            match request {
                ThreadRequest::Arrive {
                    id,
                    is_teacher,
                    device,
                    outbox,
                } => {
                    outboxes.insert(id, outbox);
                    workshop.arrive(id, is_teacher, device.to_string());
                }
                ThreadRequest::Message { id, typed, taken } => {
                    workshop.handle(id, &typed, native::clock());
                    waiting_for_answers.push(taken);
                }
                ThreadRequest::Depart(id) => {
                    outboxes.remove(&id);
                    workshop.depart(id);
                }
                ThreadRequest::Room(address) => workshop.set_room(address),
                ThreadRequest::EveryonesCode(reply_to) => drop(reply_to.send(workshop.export_class_zip())),
                ThreadRequest::LoadClass {
                    file_name,
                    bytes,
                    reply_to,
                } => {
                    loaded_classes.push((reply_to, workshop.load_class(&file_name, &bytes, None)));
                }
                ThreadRequest::Close(reply_to) => return drop(reply_to.send(workshop.save_everything())),
            }
        }
        // The status is published before any message is sent, so that a new key is valid as soon as the teacher
        // receives it.
        status.send_replace(WorkshopStatus {
            key: workshop.key().map(str::to_owned),
            save_trouble: workshop.save_trouble(),
        });
        for (reply_to, answer) in loaded_classes {
            drop(reply_to.send(answer));
        }
        for (id, outbox) in &outboxes {
            workshop.set_backlogged(*id, outbox.capacity() < outbox.max_capacity());
        }
        wait = workshop.step(native::clock());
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
