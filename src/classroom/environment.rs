//! The trait through which the classroom reaches the computer that it runs on.

use std::io;

use crate::games::lab::search_job::Worker;
use crate::robots::transport::{PortConflict, Transport};

/// What the classroom needs of the computer that it runs on, apart from storage.
pub trait Environment {
    /// Creates the transport that reaches real robots, with no link open yet.
    fn open_transport(&self) -> io::Result<Box<dyn Transport>>;
    fn port_conflicts(&self) -> Vec<PortConflict>;
    fn date(&self) -> jiff::Timestamp;
    fn worker(&self) -> Worker;
}
