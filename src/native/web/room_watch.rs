//! Opens and closes the room, which is the page's listener for pupils' devices, as this computer's networks change.

use std::io;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use jiff::ZonedDateTime;

use super::server::WebServer;
use crate::classroom::room_access::Room;
use crate::classroom::storage::room_permission::Network;
use crate::native::network::networks;

const SCAN_INTERVAL: Duration = Duration::from_secs(2);

pub struct RoomWatch {
    pub room: Room,
    /// The thread that is listing the computer's networks, if one is running. Listing may block on a router, so it must
    /// not run on the match's thread.
    network_scan: Option<JoinHandle<Vec<Network>>>,
    last_scan: Instant,
}

impl RoomWatch {
    pub fn new(room: Room) -> Self {
        Self {
            room,
            network_scan: None,
            last_scan: Instant::now(),
        }
    }

    pub fn open(&mut self, server: &mut WebServer) -> io::Result<()> {
        // Discard any scan in progress: its list of networks may be out of date, and would then close the room.
        self.network_scan = None;
        self.room.open(&networks(), &ZonedDateTime::now(), server)
    }

    pub fn reopen(&mut self, url: &str, server: &mut WebServer) -> io::Result<()> {
        self.room.ask_to_reopen(url);
        if !self.room.is_wanted() {
            return Ok(());
        }
        self.room.follow(&networks(), &ZonedDateTime::now(), server)
    }

    /// Closes or reopens the room when the computer's networks or the date change. This call never blocks.
    pub fn step(&mut self, server: &mut WebServer) -> io::Result<()> {
        if let Some(network_scan) = self.network_scan.take_if(|network_scan| network_scan.is_finished()) {
            self.last_scan = Instant::now();
            return self
                .room
                .follow(&network_scan.join().unwrap_or_default(), &ZonedDateTime::now(), server);
        }
        if self.room.is_wanted() && self.network_scan.is_none() && self.last_scan.elapsed() >= SCAN_INTERVAL {
            self.network_scan = Some(thread::spawn(networks));
        }
        Ok(())
    }
}
