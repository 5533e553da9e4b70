//! Decides when the page is open to the room, that is, to other devices on the network. It is open only on the network,
//! and on the day, on which the teacher opened it.
//!
//! This module only makes the decision. A [`RoomListener`] opens and closes the listening socket.

use std::io;

use jiff::ZonedDateTime;

use super::storage::room_permission::{Network, RoomPermission};
use super::storage::{DataFolder, StorageError};

/// For how long after the teacher opened the room it may reopen automatically on a network whose router is unknown.
/// Such a network cannot be told from another, so the limit only allows an interrupted lesson to go on.
const LONGEST_LESSON_SECONDS: i64 = 2 * 3600;

pub trait RoomListener {
    /// Listens on `network`, on the port of `earlier_url` if that port is free. Returns the URL for the class to open.
    fn listen(&mut self, network: &Network, earlier_url: Option<&str>) -> io::Result<String>;
    /// Stops listening, and closes every connection that the listener accepted.
    fn stop_listening(&mut self);
}

pub struct Room {
    folder: DataFolder,
    /// The teacher's permission to open the room. While it is present, the room is open whenever the computer is on the
    /// permitted network.
    permission: Option<RoomPermission>,
    is_listening: bool,
}

impl Room {
    pub fn new(folder: DataFolder) -> Self {
        Self {
            folder,
            permission: None,
            is_listening: false,
        }
    }

    /// Whether there is a permission to open the room. Without one, [`Self::follow`] has nothing to do.
    pub fn is_wanted(&self) -> bool {
        self.permission.is_some()
    }

    /// Opens the room at the teacher's request, on the first of the computer's `networks`.
    pub fn open(
        &mut self,
        networks: &[Network],
        now: &ZonedDateTime,
        listener: &mut impl RoomListener,
    ) -> io::Result<()> {
        self.follow(networks, now, listener)?;
        if self.is_listening {
            return Ok(());
        }
        let network = networks.first().ok_or(io::ErrorKind::NetworkDown)?;
        self.permission = Some(RoomPermission {
            url: listener.listen(network, None)?,
            network: network.clone(),
            day: now.date().to_string(),
            opened_at: now.timestamp().as_second(),
            has_quit: false,
        });
        self.is_listening = true;
        self.save();
        Ok(())
    }

    /// Asks to reopen the room for a class or a match that an earlier host served at `url`. The next call to
    /// [`Self::follow`] opens the room, if the teacher's stored permission is still valid.
    pub fn ask_to_reopen(&mut self, url: &str) {
        if self.permission.is_none() {
            self.permission = self.folder.room_permission().filter(|permission| permission.url == url);
        }
    }

    /// Closes the room when the day or the network changes, and reopens it when the permitted network is back on the
    /// same day.
    pub fn follow(
        &mut self,
        networks: &[Network],
        now: &ZonedDateTime,
        listener: &mut impl RoomListener,
    ) -> io::Result<()> {
        self.permission
            .take_if(|permission| permission.day != now.date().to_string());
        let is_permitted = |network: &&Network| {
            let permission = self.permission.as_ref();
            permission.is_some_and(|permission| is_permitted_on(network, permission, self.is_listening, now))
        };
        match (networks.iter().find(is_permitted), self.permission.clone()) {
            (Some(network), Some(mut permission)) => {
                if !self.is_listening {
                    // Clear the permission first, so that a failure to listen is reported once and not retried at every
                    // poll.
                    self.permission = None;
                    permission.url = listener.listen(network, Some(&permission.url))?;
                    permission.has_quit = false;
                    self.is_listening = true;
                }
                permission.network.router = permission.network.router.or(network.router.clone());
                if self.permission.replace(permission) != self.permission {
                    self.save();
                }
            }
            _ => self.stop_listening(listener),
        }
        Ok(())
    }

    /// Closes the room at the teacher's request, and deletes the permission so that no later host reopens the room
    /// automatically.
    pub fn close(&mut self, listener: &mut impl RoomListener) -> Result<(), StorageError> {
        self.stop_listening(listener);
        self.permission = None;
        self.folder.remove_room_permission()
    }

    /// Records in the stored permission that Morpion is being closed on purpose.
    pub fn note_quitting(&mut self) {
        if let Some(permission) = &mut self.permission {
            permission.has_quit = true;
            self.save();
        }
    }

    fn stop_listening(&mut self, listener: &mut impl RoomListener) {
        if std::mem::take(&mut self.is_listening) {
            listener.stop_listening();
        }
    }

    /// Stores the permission. A failure is only logged, since it just means that the teacher must open the room again
    /// after a restart.
    fn save(&self) {
        if let Some(permission) = &self.permission
            && let Err(error) = self.folder.save_room_permission(permission)
        {
            let removed = self.folder.remove_room_permission();
            tracing::debug!(?error, ?removed, "the permission to open the room is not stored");
        }
    }
}

/// Whether `permission` is valid on `network`. `is_uninterrupted` says that the room has stayed open on this network
/// connection since the previous poll.
fn is_permitted_on(
    network: &Network,
    permission: &RoomPermission,
    is_uninterrupted: bool,
    now: &ZonedDateTime,
) -> bool {
    let permitted = &permission.network;
    if network.address != permitted.address || network.interface != permitted.interface {
        return false;
    }
    let age = now.timestamp().as_second() - permission.opened_at;
    match (&permitted.router, &network.router) {
        (Some(permitted), Some(present)) => permitted == present,
        _ if is_uninterrupted => true,
        // The system learns the router's address a moment after it joins a network, so wait until the address is known.
        (Some(_), None) => false,
        (None, _) => !permission.has_quit && (0..LONGEST_LESSON_SECONDS).contains(&age),
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use jiff::ToSpan;

    use super::*;
    use crate::classroom::storage::DataFolders;
    use crate::classroom::storage::in_memory::MemoryStorage;

    const URL: &str = "http://192.168.1.20:8642/";

    #[derive(Default)]
    struct RoomSocket(bool);

    impl RoomListener for RoomSocket {
        fn listen(&mut self, _: &Network, _: Option<&str>) -> io::Result<String> {
            self.0 = true;
            Ok(URL.to_owned())
        }

        fn stop_listening(&mut self) {
            self.0 = false;
        }
    }

    fn network(router: Option<&str>) -> [Network; 1] {
        [Network {
            address: "192.168.1.20".to_owned(),
            interface: "wlan0".to_owned(),
            router: router.map(str::to_owned),
        }]
    }

    fn after_minutes(minutes: i64) -> ZonedDateTime {
        &"2027-01-04T08:00[UTC]".parse::<ZonedDateTime>().unwrap() + minutes.minutes()
    }

    fn opened_on(router: Option<&str>) -> (Room, RoomSocket) {
        let folder = DataFolders::new(Arc::new(MemoryStorage::default()), "data".into()).real;
        let (mut room, mut listener) = (Room::new(folder), RoomSocket::default());
        room.open(&network(router), &after_minutes(0), &mut listener).unwrap();
        (room, listener)
    }

    #[test]
    fn a_restart_reopens_the_room_only_on_the_same_network_and_day() {
        let school = Some("school");
        for (opened_at, has_quit, router, minutes, is_reopened) in [
            (school, false, school, 10, true),
            (school, true, school, 300, true),
            (school, false, Some("home"), 10, false),
            (school, false, None, 10, false),
            (school, false, school, 24 * 60, false),
            (None, false, None, 10, true),
            (None, true, None, 10, false),
            (None, false, None, 300, false),
        ] {
            let (mut room, _) = opened_on(opened_at);
            if has_quit {
                room.note_quitting();
            }
            let (mut room, mut listener) = (Room::new(room.folder), RoomSocket::default());
            room.ask_to_reopen(URL);
            room.follow(&network(router), &after_minutes(minutes), &mut listener)
                .unwrap();
            assert_eq!(listener.0, is_reopened, "{opened_at:?} {has_quit} {router:?} {minutes}");
        }
    }

    #[test]
    fn a_running_host_closes_the_room_on_another_network_and_the_next_day() {
        let (mut room, mut listener) = opened_on(Some("school"));
        for (router, minutes, is_open) in [("home", 1, false), ("school", 2, true), ("school", 24 * 60, false)] {
            room.follow(&network(Some(router)), &after_minutes(minutes), &mut listener)
                .unwrap();
            assert_eq!(listener.0, is_open, "{router} {minutes}");
        }
    }

    #[test]
    fn a_room_that_the_teacher_has_closed_stays_closed() {
        let (mut room, mut listener) = opened_on(Some("school"));
        room.close(&mut listener).unwrap();
        room.ask_to_reopen(URL);
        room.follow(&network(Some("school")), &after_minutes(1), &mut listener)
            .unwrap();
        assert!(!listener.0);
    }
}
