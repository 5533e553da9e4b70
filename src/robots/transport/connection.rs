//! Joins a [`Bus`] to a [`Transport`]. One step of the connection is one iteration of the host's main loop.

use std::any::Any;
use std::time::Duration;

use super::target::{Endpoint, Target};
use super::{LinkError, Transport};
use crate::robots::bus::motor_stop::{Brake, BrakeRequest};
use crate::robots::bus::{Bus, Job, LONGEST_STEP, Link};
use crate::robots::table::is_ours;

pub struct Connection {
    transport: Box<dyn Transport>,
    /// The port or socket of each link of the bus, by link index. It is empty if the robots are simulated.
    endpoints: Vec<Endpoint>,
    pub bus: Bus,
    /// The time on the host's clock. The clock skips most of the time for which the host is suspended, so that the
    /// pause is not mistaken for a robot's silence.
    pub now: Duration,
    /// How far the transport's clock is ahead of `now`.
    clock_offset: Duration,
}

/// Callbacks that see the links' buffers before and after each exchange of bytes, for example to record the traffic.
pub trait ExchangeObserver {
    fn before_exchange(&mut self, _links: &[Link]) {}
    /// Called after each exchange, before the received bytes are parsed. `now` is the time on the host's clock.
    fn after_exchange(&mut self, _links: &[Link], _now: Duration) {}
    /// Called when braking begins. All later exchanges serve only to stop the motors.
    fn before_braking(&mut self) {}
}

impl ExchangeObserver for () {}

impl<Observer: ExchangeObserver> ExchangeObserver for Option<Observer> {
    fn before_exchange(&mut self, links: &[Link]) {
        if let Some(observer) = self {
            observer.before_exchange(links);
        }
    }

    fn after_exchange(&mut self, links: &[Link], now: Duration) {
        if let Some(observer) = self {
            observer.after_exchange(links, now);
        }
    }

    fn before_braking(&mut self) {
        if let Some(observer) = self {
            observer.before_braking();
        }
    }
}

impl Connection {
    pub fn new(transport: Box<dyn Transport>, bus: Bus) -> Self {
        Self {
            transport,
            endpoints: Vec::new(),
            bus,
            now: Duration::ZERO,
            clock_offset: Duration::ZERO,
        }
    }

    /// Creates a connection with one session for each target, in the order of `targets`.
    pub fn open(transport: Box<dyn Transport>, targets: &[Target]) -> Self {
        let mut connection = Self::new(transport, Bus::default());
        connection.restart_with(targets);
        connection
    }

    /// Starts again with a new bus that has one session for each target, and resets the clock to zero.
    pub fn restart_with(&mut self, targets: &[Target]) {
        self.restart_on(targets.iter().map(|target| &target.endpoint));
        for target in targets {
            let link = self.link_to(&target.endpoint).expect("it has just been added");
            self.bus.attach(link, target.node);
        }
    }

    /// Starts again with a new bus that has a link for each endpoint and no sessions, and resets the clock to zero. Any
    /// of these endpoints that is already open stays open.
    pub fn restart_on<'a>(&mut self, endpoints: impl IntoIterator<Item = &'a Endpoint>) {
        self.endpoints.clear();
        self.bus = Bus::default();
        for endpoint in endpoints {
            if self.link_to(endpoint).is_none() {
                self.bus.add_link(self.endpoints.len());
                self.endpoints.push(endpoint.clone());
            }
        }
        self.transport.set_links(&self.endpoints);
        self.tell_dongles_from_cables();
        self.clock_offset += self.now;
        self.now = Duration::ZERO;
    }

    /// Adds a link for each Thymio or dongle that is plugged in and has no link yet.
    pub fn add_plugged_ports(&mut self) {
        for endpoint in self.transport.plugged_ports() {
            if self.link_to(&endpoint).is_none() {
                self.transport.add_link(&endpoint);
                self.bus.add_link(self.endpoints.len());
                self.endpoints.push(endpoint);
            }
        }
        self.tell_dongles_from_cables();
    }

    /// Marks each link as a dongle or a cable, according to its port's USB id. A link without a USB id is classified by
    /// the nodes that answer on it.
    fn tell_dongles_from_cables(&mut self) {
        for (link, endpoint) in self.bus.links.iter_mut().zip(&self.endpoints) {
            link.is_dongle = link.is_dongle.or_else(|| self.transport.is_dongle(endpoint));
        }
    }

    pub fn plugged_ports(&self) -> Vec<Endpoint> {
        self.transport.plugged_ports()
    }

    pub fn is_dongle(&self, endpoint: &Endpoint) -> bool {
        self.transport.is_dongle(endpoint) == Some(true)
    }

    pub fn is_stable_across_runs(&self, endpoint: &Endpoint) -> bool {
        self.transport.is_stable_across_runs(endpoint)
    }

    pub fn endpoints(&self) -> &[Endpoint] {
        &self.endpoints
    }

    pub fn link_to(&self, endpoint: &Endpoint) -> Option<usize> {
        self.endpoints.iter().position(|known| known == endpoint)
    }

    /// The endpoint and node id of a session's robot.
    pub fn target_of(&self, session: usize) -> Target {
        let session = &self.bus.sessions[session];
        Target {
            endpoint: self.endpoints()[session.link].clone(),
            node: session.id(),
        }
    }

    /// Downcasts the transport to `T`. Returns `None` if the transport has another type.
    pub fn transport<T: Transport>(&self) -> Option<&T> {
        (&*self.transport as &dyn Any).downcast_ref()
    }

    pub fn transport_mut<T: Transport>(&mut self) -> Option<&mut T> {
        (&mut *self.transport as &mut dyn Any).downcast_mut()
    }

    /// Clones this connection's bus and clock into a new connection that uses `transport`.
    pub fn copy_onto(&self, transport: Box<dyn Transport>) -> Self {
        Self {
            now: self.now,
            clock_offset: self.clock_offset,
            ..Self::new(transport, self.bus.clone())
        }
    }

    /// How long the caller should wait before the next step. `now` is the time on the caller's clock.
    pub fn time_to_wait(&mut self, now: Duration) -> Duration {
        self.transport.time_to_wait(now)
    }

    /// Sends the pending messages, processes the replies that have arrived, and runs one step of `job`.
    pub fn step(&mut self, job: &mut impl Job) -> Result<(), LinkError> {
        self.step_observed(job, &mut ())
    }

    /// Runs one step like [`Self::step`], and also shows the traffic to `observer`.
    pub fn step_observed(&mut self, job: &mut impl Job, observer: &mut impl ExchangeObserver) -> Result<(), LinkError> {
        self.bus.transmit(self.now);
        observer.before_exchange(&self.bus.links);
        let elapsed = self.transport.exchange(&mut self.bus.links)?;
        self.now = (elapsed - self.clock_offset).min(self.now + LONGEST_STEP);
        self.clock_offset = elapsed - self.now;
        observer.after_exchange(&self.bus.links, self.now);
        self.bus.receive(self.now);
        job.step(&mut self.bus, self.now);
        self.bus.guard_bystanders(is_ours, self.now);
        Ok(())
    }

    /// Simulates a suspended host: time passes for the robots, but no job is stepped. Bytes that arrive meanwhile stay
    /// buffered, as they would in the operating system.
    pub fn sleep(&mut self) -> Result<(), LinkError> {
        self.transport.exchange(&mut self.bus.links)?;
        Ok(())
    }

    /// Begins to stop the robots' motors. Call [`Self::step_brake`] with the result until that returns true.
    pub fn begin_braking(&mut self, requests: Vec<BrakeRequest>, observer: &mut impl ExchangeObserver) -> Brake {
        observer.before_braking();
        let mut brake = Brake::new(requests);
        brake.step(&mut self.bus, self.now);
        brake
    }

    /// Runs one step of stopping the motors. Returns true once `brake` has finished, or a link error prevents it
    /// from continuing.
    pub fn step_brake(&mut self, brake: &mut Brake, observer: &mut impl ExchangeObserver) -> bool {
        brake.is_finished() || self.step_observed(brake, observer).is_err()
    }

    /// Stops the motors, and returns the sessions of any robots that were not seen to stop.
    pub fn brake(&mut self, requests: Vec<BrakeRequest>) -> Vec<usize> {
        let mut brake = self.begin_braking(requests, &mut ());
        while !self.step_brake(&mut brake, &mut ()) {}
        brake.unconfirmed().collect()
    }
}
