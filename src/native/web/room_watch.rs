//! Opening and closing the page's room on this computer's real networks.

use std::io;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use jiff::ZonedDateTime;

use super::server::WebServer;
use crate::classroom::room_access::Room;
use crate::classroom::storage::room_permission::Network;
use crate::native::network::networks;

const LOOK_INTERVAL: Duration = Duration::from_secs(2);

pub struct RoomWatch {
    pub room: Room,
    /// A look at the networks may wait for a router, so it runs beside the match.
    look: Option<JoinHandle<Vec<Network>>>,
    last_look: Instant,
}

impl RoomWatch {
    pub fn new(room: Room) -> Self {
        Self {
            room,
            look: None,
            last_look: Instant::now(),
        }
    }

    pub fn open(&mut self, server: &mut WebServer) -> io::Result<()> {
        // A look that began before this would close the room for a network that has since changed.
        self.look = None;
        self.room.open(&networks(), &ZonedDateTime::now(), server)
    }

    pub fn reopen(&mut self, url: &str, server: &mut WebServer) -> io::Result<()> {
        self.room.ask_to_reopen(url);
        if !self.room.is_wanted() {
            return Ok(());
        }
        self.room.follow(&networks(), &ZonedDateTime::now(), server)
    }

    /// Follows changes of the network and of the date. It never waits.
    pub fn step(&mut self, server: &mut WebServer) -> io::Result<()> {
        if let Some(look) = self.look.take_if(|look| look.is_finished()) {
            self.last_look = Instant::now();
            return self
                .room
                .follow(&look.join().unwrap_or_default(), &ZonedDateTime::now(), server);
        }
        if self.room.is_wanted() && self.look.is_none() && self.last_look.elapsed() >= LOOK_INTERVAL {
            self.look = Some(thread::spawn(networks));
        }
        Ok(())
    }
}
