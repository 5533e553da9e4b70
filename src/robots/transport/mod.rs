//! What carries bytes between the host and the robots, and tells the time.
//!
//! [`Transport`] is the only way to reach robots. The simulator, the operating system and the browser each implement it.

mod connection;
pub mod target;

use std::any::Any;
use std::time::Duration;

pub use connection::{Connection, ExchangeObserver};
use target::Endpoint;

use super::bus::Link;

/// The methods about ports have defaults, which suit a transport whose links are fixed.
pub trait Transport: Any + Send {
    /// Sends what each link holds, and gives each what has arrived. Returns the time since the transport began.
    ///
    /// A link that fails to open is reported once, and is then retried silently.
    fn exchange(&mut self, links: &mut [Link]) -> Result<Duration, LinkError>;

    /// How long the caller should wait before the next exchange. `now` is the time on the caller's clock.
    ///
    /// Native ports return zero. Their tasks run only inside `exchange`, which therefore waits for bytes itself, for up
    /// to [`crate::robots::bus::STEP`].
    fn time_to_wait(&mut self, _now: Duration) -> Duration {
        Duration::ZERO
    }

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
