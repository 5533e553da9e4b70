//! The transport layer, which carries bytes between the host and the robots and provides the clock.
//!
//! [`Transport`] is the only way to reach robots. It has implementations for the simulator, for the operating system's
//! ports and sockets, and for the browser.

mod connection;
pub mod target;

use std::any::Any;
use std::time::Duration;

pub use connection::{Connection, ExchangeObserver};
use target::Endpoint;

use super::bus::Link;

/// Carries bytes between the host and the robots, and provides the clock. The methods that manage ports have default
/// implementations, which suit a transport with a fixed set of links.
pub trait Transport: Any + Send {
    /// Sends each link's outgoing bytes, and appends the received bytes to its incoming buffer. Returns the time since
    /// the transport was started.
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

    /// Lists the ports of the Thymios and dongles that are plugged in, without opening any of them.
    fn plugged_ports(&self) -> Vec<Endpoint> {
        Vec::new()
    }

    /// Whether the port's USB id is that of a wireless dongle. `None` if the endpoint has no known USB id.
    fn is_dongle(&self, _endpoint: &Endpoint) -> Option<bool> {
        None
    }

    /// Whether `endpoint`, which an earlier run of Morpion stored, may still lead to the same robot. By default this is
    /// false for a browser's ports, which are renumbered at each start.
    fn is_stable_across_runs(&self, endpoint: &Endpoint) -> bool {
        !endpoint.is_of_a_browser()
    }

    /// Opens a link to `endpoint`, and appends it to the existing links.
    fn add_link(&mut self, _endpoint: &Endpoint) {}

    /// Replaces the set of links by these endpoints, in this order. Listed links that are already open stay open, and
    /// unlisted links are closed.
    fn set_links(&mut self, _endpoints: &[Endpoint]) {}
}

/// How long the host sends nothing after opening a dongle's port, so that a drawer that has just lost its previous host
/// has time to stop. Sending a description by radio blocks the drawer's program, so a moving drawer would drive on
/// without counting its travel.
pub const DONGLE_OPEN_DELAY: Duration = Duration::from_millis(1200);

#[derive(Clone, Debug)]
pub struct LinkError {
    pub endpoint: Endpoint,
    pub cause: OpenError,
}

/// The reason why a link could not be opened. A variant with a single string holds the operating
/// system's error message.
#[derive(Clone, Debug)]
pub enum OpenError {
    Socket(String),
    NoPermission(String),
    /// The port exists but could not be opened, perhaps because another program is using it.
    Refused(String),
    Missing(String),
    NoThymio,
    SeveralThymios(Vec<String>),
}

/// Another program on the computer that may be occupying a Thymio's serial port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PortConflict {
    ThymioSuite,
    /// ModemManager is running, and no udev rule tells it to ignore Thymios.
    ModemManager,
}
