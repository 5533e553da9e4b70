//! What carries bytes between the host and the robots, and tells the time.
//!
//! [`Transport`] is the one way to robots. The simulated one is here, and the platform supplies the real one.

mod connection;
pub mod injected_fault;
pub mod pace;
pub mod simulated_table;
pub mod target;

use std::time::Duration;

pub use connection::Connection;
use simulated_table::SimulatedTable;
use target::Endpoint;

use crate::node::Link;

/// A simulated table's links are fixed, so it needs only `exchange` and the last two methods.
pub trait Transport: Send {
    /// Sends what each link holds, and gives each what has arrived. Returns the time since the transport began.
    ///
    /// It may wait for bytes, up to [`crate::node::STEP`]. A link that fails to open is an error once, and is
    /// then tried again in silence.
    fn exchange(&mut self, links: &mut [Link]) -> Result<Duration, LinkError>;

    /// The Thymios and dongles that are plugged in. It opens nothing.
    fn plugged_ports(&self) -> Vec<Endpoint> {
        Vec::new()
    }

    /// What the port's USB id says, if it has one.
    fn is_dongle(&self, _endpoint: &Endpoint) -> Option<bool> {
        None
    }

    /// Whether a name that an earlier run has stored may still lead to its robot.
    fn knows_from_earlier_runs(&self, endpoint: &Endpoint) -> bool {
        !endpoint.is_of_a_browser()
    }

    /// Opens one more link, which comes after the others.
    fn add_link(&mut self, _endpoint: &Endpoint) {}

    /// Makes these the links, in this order. Those that are open stay open, and all others are closed.
    fn set_links(&mut self, _endpoints: &[Endpoint]) {}

    /// Only code that shows the table, or plays the part of a person, asks for it.
    fn simulation(&self) -> Option<&SimulatedTable> {
        None
    }

    fn simulation_mut(&mut self) -> Option<&mut SimulatedTable> {
        None
    }
}

/// How long a dongle is left alone once its port is open. A drawer whose host has only just gone has stopped by then.
/// Its program stands still while it describes itself by radio, and its motors would run on unobserved.
pub const QUIET_ON_A_DONGLE: Duration = Duration::from_millis(1200);

#[derive(Clone, Debug)]
pub struct LinkError {
    pub endpoint: Endpoint,
    pub cause: OpenError,
}

/// The texts are the system's own words.
#[derive(Clone, Debug)]
pub enum OpenError {
    Socket(String),
    NoPermission(String),
    /// The port is there, so another program may hold it.
    Refused(String),
    Missing(String),
    NoThymio,
    SeveralThymios(Vec<String>),
}

/// Another program that takes a Thymio's port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PortConflict {
    ThymioSuite,
    /// It is running, and no udev rule keeps it away from Thymios.
    ModemManager,
}
