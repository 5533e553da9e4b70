//! The code that needs an operating system: serial ports, sockets, USB, signals, disks, clocks and threads.

pub mod atomic_file;
pub mod child_player;
pub mod device_manager_server;
pub mod disk;
pub mod input_files;
pub mod interrupt;
mod link_task;
mod monotonic_clock;
pub mod network;
pub mod port_conflicts;
pub mod protocol_mixup;
mod search_thread;
pub mod simulator_server;
mod transport;
mod usb_detection;
mod usb_reconnect;
pub mod web;

use std::io;
use std::path::Path;

pub use monotonic_clock::clock;
use tokio::sync::mpsc;
use transport::NativeTransport;

use crate::classroom::{Environment, problem_report};
use crate::games::lab::search_job::Worker;
use crate::robots::transport::target::Target;
use crate::robots::transport::{Connection, PortConflict, Transport};

/// The sender and the receiver of a queue in which each item is tagged with the number of the link that it came from.
type LinkQueue<T> = (mpsc::Sender<(usize, T)>, mpsc::Receiver<(usize, T)>);

/// The [`Environment`] of the real computer that Morpion runs on.
pub struct ThisComputer;

impl Environment for ThisComputer {
    fn open_transport(&self) -> io::Result<Box<dyn Transport>> {
        Ok(Box::new(NativeTransport::new()?))
    }

    fn port_conflicts(&self) -> Vec<PortConflict> {
        port_conflicts::find(Path::new("/"))
    }

    fn date(&self) -> jiff::Timestamp {
        jiff::Timestamp::now()
    }

    fn worker(&self) -> Worker {
        search_thread::begin
    }
}

/// The operating system, date and time zone to record in a problem report that is made on this computer at this moment.
pub fn report_origin() -> problem_report::ReportOrigin {
    problem_report::ReportOrigin {
        system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
        date: jiff::Timestamp::now(),
        time_zone: jiff::tz::TimeZone::system(),
    }
}

/// Opens the link to each target, and returns a connection with one session for each target, in the same order.
pub fn connect(targets: &[Target]) -> io::Result<Connection> {
    Ok(Connection::open(ThisComputer.open_transport()?, targets))
}
