//! The data that the main loop shares with the web server's thread.

use std::sync::mpsc;

use axum::extract::ws::Utf8Bytes;
use serde_json::Value;
use tokio::sync::watch;

use super::connection_limit::ConnectionLimit;
use super::lab_seats::{ConnectedSeats, States};
use super::workshop_thread::WorkshopThread;
use crate::classroom::Action;
use crate::classroom::play::scene::Scene;
use crate::classroom::storage::DataFolders;

/// The data that the classroom's thread shares with the web server's thread.
pub(super) struct Shared {
    pub(super) state: watch::Sender<States<Utf8Bytes>>,
    pub(super) connected: ConnectedSeats,
    pub(super) scene: watch::Sender<Scene>,
    /// The URL at which pupils can watch, while the page is open to the classroom's network.
    pub(super) room: watch::Sender<Option<String>>,
    pub(super) requests: mpsc::SyncSender<ActionRequest>,
    pub(super) seats: ConnectionLimit,
    pub(super) folders: DataFolders,
    /// The doctor's latest findings, which are included in a problem report.
    pub(super) findings: watch::Sender<Value>,
    pub(super) workshop: WorkshopThread,
}

pub(super) struct ActionRequest {
    pub(super) action: Action,
    /// The lab seat of the program that sent the action, or `None` if the sender has not claimed a seat.
    pub(super) seat: Option<usize>,
    pub(super) reply_to: tokio::sync::mpsc::Sender<Utf8Bytes>,
}
