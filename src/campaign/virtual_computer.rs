//! A fake computer that runs on the virtual clock. Its serial ports lead to simulated robots, which a classroom treats
//! as real ones.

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
    /// A log of every time that a port was opened, as the port's index in the simulated world.
    pub openings: Vec<usize>,
    /// Time that is added to the date without being simulated for the robots, such as nights and holidays.
    pub skipped_time: Duration,
    /// For each of the simulated world's ports, the bytes that have arrived and that no host has read yet.
    unread: Vec<BytesMut>,
}

struct VirtualPorts {
    computer: VirtualComputer,
    began: Duration,
    /// For each link, the index of its port in the simulated world.
    ports: Vec<usize>,
    /// The ports that did not exist when they were opened. Each is reported as an error by a later `exchange`.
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

    /// Advances the simulation by one time step, without any exchange between the host and the robots.
    pub fn wait(&self) {
        let mut hardware = self.hardware();
        hardware.table.advance(STEP);
        hardware.buffer_arrived_bytes();
    }
}

impl Peripherals {
    /// Plugs both cables back in, so that each robot appears under the other's port name.
    pub fn swap_cables(&mut self) {
        self.table.world.swap_cables();
        self.unread.fill(BytesMut::new());
    }

    /// Moves the bytes that have arrived at each port into its `unread` buffer. This is needed because the simulated
    /// world does not advance while bytes are waiting for the host.
    fn buffer_arrived_bytes(&mut self) {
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
        hardware.buffer_arrived_bytes();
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
        // The world has a single port only when both robots share a radio dongle.
        Some(self.computer.hardware().table.world.ports.len() == 1)
    }

    /// Whether this computer has such a port at all. A journal from another computer may name ports that it lacks.
    fn is_stable_across_runs(&self, endpoint: &Endpoint) -> bool {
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
