//! The teacher's permission to open the page to one network, on one day. `docs/reference/files.md` describes the file.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{DataFolder, FileAction, StorageError, failed_to, json_file};

const FORMAT: u32 = 1;

/// This computer's connection to one network.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Network {
    /// The computer's IP address. Many networks hand out the same one, so it does not identify a network.
    pub address: String,
    /// A text that combines the network interface, its hardware address, the subnet and the router's IP address.
    pub interface: String,
    /// The router's hardware address, if the system knows it. It is what tells two networks apart.
    pub router: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomPermission {
    /// The address at which the class has the page open.
    pub url: String,
    pub network: Network,
    /// The local date on which the teacher opened the room, as in `2027-01-02`.
    pub day: String,
    /// The time at which the teacher opened the room, in seconds since the Unix epoch.
    pub opened_at: i64,
    /// Whether Morpion was closed on purpose after the room was last opened.
    pub has_quit: bool,
}

impl DataFolder {
    /// Reads the stored permission to open the room. A missing or unreadable file counts as no permission.
    pub fn room_permission(&self) -> Option<RoomPermission> {
        json_file::read(&*self.storage, &self.room_path(), FORMAT, 1).ok()
    }

    pub fn save_room_permission(&self, permission: &RoomPermission) -> Result<(), StorageError> {
        self.make("")?;
        json_file::save(&*self.storage, &self.room_path(), FORMAT, permission)
    }

    pub fn remove_room_permission(&self) -> Result<(), StorageError> {
        let path = self.room_path();
        if self.storage.info(&path).is_err() {
            return Ok(());
        }
        self.storage.remove(&path).map_err(failed_to(FileAction::Write, &path))
    }

    fn room_path(&self) -> PathBuf {
        self.path.join("room.json")
    }
}
