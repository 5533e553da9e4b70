//! The daemon: real links, their simulated twins, clocks, and what is kept on disk.

pub mod interrupt;
pub mod journal;
pub mod mischief;
pub mod playback;
pub mod recent;
pub mod recording;
pub mod report;
pub mod rig;
pub mod rivals;
pub mod server;
pub mod sitting;
pub mod store;
pub mod target;
pub mod trial;
pub mod usb;
pub mod wires;

use std::time::Duration;

use recording::Recorder;
use rig::Rig;
use tokio::sync::mpsc;
use wires::{LinkError, Wires};

use crate::node::brake::{Brake, Order};
use crate::node::{Bus, Job, LONGEST_STEP};

/// Both ends of a queue whose items each name the link they came from.
type Channel<T> = (mpsc::Sender<(usize, T)>, mpsc::Receiver<(usize, T)>);

/// What carries the bytes and tells the time. Only code that plays the part of a person asks which it is.
pub enum Medium {
    Real(Box<Wires>),
    Simulated(Box<Rig>),
}

/// Robots, and the means to reach them.
pub struct Connection {
    pub medium: Medium,
    pub bus: Bus,
    /// The host's clock. It stands still while the host does, or a robot would be blamed for that silence.
    pub now: Duration,
    /// For how long the host has been suspended, in all.
    asleep: Duration,
    pub recorder: Option<Recorder>,
}

impl Connection {
    pub fn new(medium: Medium, bus: Bus) -> Self {
        Self { medium, bus, now: Duration::ZERO, asleep: Duration::ZERO, recorder: None }
    }

    /// A twin that goes its own way from here. Only simulated robots can be copied.
    pub fn copy(&self) -> Option<Self> {
        let Medium::Simulated(rig) = &self.medium else { return None };
        Some(Self { medium: Medium::Simulated(rig.clone()), bus: self.bus.clone(), recorder: None, ..*self })
    }

    pub fn rig(&mut self) -> Option<&mut Rig> {
        if let Medium::Simulated(rig) = &mut self.medium { Some(rig) } else { None }
    }

    /// Sends what is due, waits a moment for answers, and lets `job` take a step.
    pub fn step(&mut self, job: &mut impl Job) -> Result<(), LinkError> {
        self.bus.transmit(self.now);
        if let Some(recorder) = &mut self.recorder {
            recorder.begin_exchange(&self.bus.links);
        }
        let elapsed = match &mut self.medium {
            Medium::Real(wires) => wires.exchange(&mut self.bus.links)?,
            Medium::Simulated(rig) => rig.exchange(&mut self.bus.links),
        };
        self.now = (elapsed - self.asleep).min(self.now + LONGEST_STEP);
        self.asleep = elapsed - self.now;
        if let Some(recorder) = &mut self.recorder {
            recorder.end_exchange(&self.bus.links, self.now);
        }
        self.bus.receive(self.now);
        job.step(&mut self.bus, self.now);
        Ok(())
    }

    /// Stops the motors, and returns the sessions of any robots that were not seen to stop.
    pub fn brake(&mut self, orders: Vec<Order>) -> Vec<usize> {
        if let Some(recorder) = &mut self.recorder {
            recorder.note_braking();
        }
        let mut brake = Brake::new(orders);
        brake.step(&mut self.bus, self.now);
        while !brake.is_finished() && self.step(&mut brake).is_ok() {}
        brake.unconfirmed().collect()
    }
}
