//! A computer on the virtual clock. A classroom takes the simulated robots on its ports for real ones.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use bytes::BytesMut;

use crate::classroom::Environment;
use crate::games::lab::search_job::Worker;
use crate::games::search::Control;
use crate::robots::bus::{Link, STEP};
use crate::robots::transport::target::Endpoint;
use crate::robots::transport::{LinkError, OpenError, PortConflict, Transport};
use crate::simulator::simulated_table::SimulatedTable;

const PORT_PREFIX: &str = "usb";

#[derive(Clone)]
pub struct VirtualComputer(Arc<Mutex<Peripherals>>);

pub struct Peripherals {
    pub table: SimulatedTable,
    /// The world's port of each opening so far.
    pub openings: Vec<usize>,
    /// The nights and holidays that the date includes, and that the robots did not live through.
    pub skipped_time: Duration,
    /// For each of the world's ports, what has arrived while no host was reading.
    unread: Vec<BytesMut>,
}

struct VirtualPorts {
    computer: VirtualComputer,
    began: Duration,
    /// The world's port for each link.
    ports: Vec<usize>,
    /// Those that were not there when they were opened, and have yet to say so.
    missing: Vec<usize>,
}

impl VirtualComputer {
    pub fn new(table: SimulatedTable) -> Self {
        let unread = vec![BytesMut::new(); table.world.ports.len()];
        Self(Arc::new(Mutex::new(Peripherals {
            table,
            openings: Vec::new(),
            skipped_time: Duration::ZERO,
            unread,
        })))
    }

    pub fn hardware(&self) -> MutexGuard<'_, Peripherals> {
        self.0.lock().expect("a lesson ends at its first panic")
    }

    pub fn now(&self) -> Duration {
        self.hardware().table.world.now()
    }

    /// Lets a moment pass without the host.
    pub fn wait(&self) {
        let mut hardware = self.hardware();
        hardware.table.advance(STEP);
        hardware.keep_what_has_arrived();
    }
}

impl Peripherals {
    /// Plugs both cables in again, each under the other's port name.
    pub fn swap_cables(&mut self) {
        self.table.world.swap_cables();
        self.unread.fill(BytesMut::new());
    }

    /// The world stands still for as long as bytes wait for the host.
    fn keep_what_has_arrived(&mut self) {
        let now = self.table.world.now();
        for (port, unread) in self.table.world.ports.iter_mut().zip(&mut self.unread) {
            port.read(now, unread);
        }
    }
}

impl Environment for VirtualComputer {
    fn open_transport(&self) -> io::Result<Box<dyn Transport>> {
        Ok(Box::new(VirtualPorts {
            computer: self.clone(),
            began: self.now(),
            ports: Vec::new(),
            missing: Vec::new(),
        }))
    }

    fn port_conflicts(&self) -> Vec<PortConflict> {
        Vec::new()
    }

    fn date(&self) -> jiff::Timestamp {
        let hardware = self.hardware();
        jiff::Timestamp::UNIX_EPOCH + hardware.table.world.now() + hardware.skipped_time
    }

    fn worker(&self) -> Worker {
        |job| Box::new(Some(job.run(Control::new(|| Duration::ZERO))))
    }
}

impl VirtualPorts {
    fn open(&mut self, port: usize) {
        let mut hardware = self.computer.hardware();
        hardware.openings.push(port);
        hardware.unread[port].clear();
        hardware.table.world.ports[port].empty_queues();
        if !hardware.table.world.port_exists(port) {
            self.missing.push(port);
        }
    }
}

impl Transport for VirtualPorts {
    fn exchange(&mut self, links: &mut [Link]) -> Result<Duration, LinkError> {
        if let Some(port) = self.missing.pop() {
            return Err(LinkError {
                endpoint: endpoint_of(port),
                cause: OpenError::Missing("no such port".to_owned()),
            });
        }
        let mut hardware = self.computer.hardware();
        for (link, port) in links.iter_mut().zip(&self.ports) {
            link.incoming.extend_from_slice(&hardware.unread[*port].split());
        }
        hardware.table.exchange_on(links, self.ports.iter().copied());
        hardware.keep_what_has_arrived();
        Ok(hardware.table.world.now() - self.began)
    }

    fn plugged_ports(&self) -> Vec<Endpoint> {
        let world = &self.computer.hardware().table.world;
        (0..world.ports.len())
            .filter(|port| world.port_exists(*port))
            .map(endpoint_of)
            .collect()
    }

    fn is_dongle(&self, _: &Endpoint) -> Option<bool> {
        // Both robots are on one port only if that is a radio's.
        Some(self.computer.hardware().table.world.ports.len() == 1)
    }

    /// A journal from another computer may name ports that this one never has.
    fn knows_from_earlier_runs(&self, endpoint: &Endpoint) -> bool {
        port_of(endpoint) < self.computer.hardware().table.world.ports.len()
    }

    fn add_link(&mut self, endpoint: &Endpoint) {
        self.open(port_of(endpoint));
        self.ports.push(port_of(endpoint));
    }

    fn set_links(&mut self, endpoints: &[Endpoint]) {
        let plugged = self.plugged_ports();
        self.missing.clear();
        let earlier = std::mem::take(&mut self.ports);
        for endpoint in endpoints {
            if earlier.contains(&port_of(endpoint)) && plugged.contains(endpoint) {
                self.ports.push(port_of(endpoint));
            } else {
                self.add_link(endpoint);
            }
        }
    }
}

fn endpoint_of(port: usize) -> Endpoint {
    Endpoint::Serial(format!("{PORT_PREFIX}{port}"))
}

fn port_of(endpoint: &Endpoint) -> usize {
    let Endpoint::Serial(name) = endpoint else {
        panic!("{endpoint} is not a virtual port")
    };
    name.trim_start_matches(PORT_PREFIX)
        .parse()
        .expect("a virtual port's name ends in its number")
}
