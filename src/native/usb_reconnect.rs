//! Finding a robot or dongle again after its cable was pulled, since it may come back under another name.
//!
//! If two cables were unplugged, either robot may come back under either name. Each link takes one port, and the table
//! then finds out which robot is on which link.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::usb_detection::ThymioPort;
use crate::robots::transport::target::Endpoint;

/// The port that each of a transport's links has open or is waiting for, by the link's id. The links share this map, so
/// that none tries to open another's port.
#[derive(Clone, Default)]
pub struct PortNames(Arc<Mutex<BTreeMap<usize, Endpoint>>>);

pub struct Replug {
    id: usize,
    names: PortNames,
    /// Whether the link's device is a dongle or a robot. `None` if the link has never been open on a Thymio's USB port.
    is_dongle: Option<bool>,
    /// The ports that no link uses and that have stayed plugged in since this link was lost. They belong to robots that
    /// are not part of this table, so they are not tried.
    unrelated_ports: Vec<ThymioPort>,
}

impl PortNames {
    fn lock(&self) -> MutexGuard<'_, BTreeMap<usize, Endpoint>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_taken(&self, port: &ThymioPort) -> bool {
        self.lock().values().any(|name| *name == endpoint_of(port))
    }
}

fn endpoint_of(port: &ThymioPort) -> Endpoint {
    Endpoint::Serial(port.path.clone())
}

impl Replug {
    pub fn new(id: usize, endpoint: &Endpoint, names: &PortNames) -> Self {
        names.lock().insert(id, endpoint.clone());
        Self {
            id,
            names: names.clone(),
            is_dongle: None,
            unrelated_ports: Vec::new(),
        }
    }

    pub fn endpoint(&self) -> Endpoint {
        self.names.lock()[&self.id].clone()
    }

    pub fn take_name(&mut self, endpoint: Endpoint) {
        self.names.lock().insert(self.id, endpoint);
    }

    pub fn note_opened(&mut self, plugged: &[ThymioPort]) {
        let own = plugged.iter().find(|port| endpoint_of(port) == self.endpoint());
        self.is_dongle = own.map(|port| port.is_dongle).or(self.is_dongle);
    }

    pub fn note_loss(&mut self, mut plugged: Vec<ThymioPort>) {
        plugged.retain(|port| !self.names.is_taken(port));
        self.unrelated_ports = plugged;
    }

    /// The endpoints to try when reconnecting: the link's own port and, if that is not plugged in, each new port of the
    /// same kind (robot or dongle).
    pub fn candidates(&mut self, plugged: &[ThymioPort]) -> Vec<Endpoint> {
        self.unrelated_ports.retain(|unrelated| plugged.contains(unrelated));
        let own = self.endpoint();
        let is_back = plugged.iter().any(|port| endpoint_of(port) == own);
        let is_new = |port: &&ThymioPort| {
            !is_back
                && Some(port.is_dongle) == self.is_dongle
                && !self.unrelated_ports.contains(port)
                && !self.names.is_taken(port)
        };
        std::iter::once(own.clone())
            .chain(plugged.iter().filter(is_new).map(endpoint_of))
            .collect()
    }
}

impl Drop for Replug {
    fn drop(&mut self) {
        self.names.lock().remove(&self.id);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn robots(names: &str) -> Vec<ThymioPort> {
        let robot = |name: char| ThymioPort {
            path: name.into(),
            is_dongle: false,
        };
        names.chars().map(robot).collect()
    }

    /// Simulates losing two links, on ports `a` and `b`, while a spare robot stays on port `s`. Each of `listings`
    /// names the ports that are plugged in at a later moment. Returns the two links' ports after the last listing.
    fn ports_after(listings: &[&str]) -> String {
        let names = PortNames::default();
        let mut links = [0, 1].map(|id| Replug::new(id, &endpoint_of(&robots("ab")[id]), &names));
        for (link, still_listed) in links.iter_mut().zip(["bs", "s"]) {
            link.note_opened(&robots("abs"));
            link.note_loss(robots(still_listed));
        }
        for plugged in listings.iter().map(|names| robots(names)) {
            for link in &mut links {
                let is_plugged = |endpoint: &Endpoint| plugged.iter().any(|port| endpoint_of(port) == *endpoint);
                if let Some(found) = link.candidates(&plugged).into_iter().find(is_plugged) {
                    link.take_name(found);
                }
            }
        }
        links
            .map(|link| link.endpoint().to_string().replace("ser:", ""))
            .concat()
    }

    #[test]
    fn each_link_gets_a_port_of_its_own_in_whatever_order_the_robots_come_back() {
        assert_eq!(ports_after(&["s", "as", "abs"]), "ab");
        assert_eq!(ports_after(&["bs", "abs"]), "ab");
        assert_eq!(ports_after(&["bs", "bcs"]), "cb");
        assert_eq!(ports_after(&["cs", "acs"]), "ca");
        assert_eq!(ports_after(&["cs", "cds"]), "cd");
    }
}
