//! A lesson's host, which can be killed, suspended and started again. It holds the simulated robots meanwhile.

use std::time::Duration;

use crate::host::Connection;
use crate::host::rig::Rig;
use crate::host::sitting::{Script, Sitting};
use crate::node::brake::Brake;
use crate::node::{Job, STEP};
use crate::table::{Event, Programs, Role, Seating, Settings};

const SIMULATED: &str = "a lesson's robots are simulated";

pub enum Host {
    Absent(Box<Rig>),
    /// Finding out which robot is the master.
    Choosing(Box<Connection>, Seating),
    Playing(Box<Sitting>),
    /// Stopping the motors before it ends.
    Braking(Box<Connection>, Brake),
}

impl Clone for Host {
    fn clone(&self) -> Self {
        let copy = |connection: &Connection| Box::new(connection.copy().expect(SIMULATED));
        match self {
            Self::Absent(rig) => Self::Absent(rig.clone()),
            Self::Choosing(connection, seating) => Self::Choosing(copy(connection), seating.clone()),
            Self::Playing(sitting) => Self::Playing(Box::new(sitting.copy().expect(SIMULATED))),
            Self::Braking(connection, brake) => Self::Braking(copy(connection), brake.clone()),
        }
    }
}

impl Host {
    pub fn rig(&mut self) -> &mut Rig {
        match self {
            Self::Absent(rig) => rig,
            Self::Choosing(connection, _) | Self::Braking(connection, _) => connection.rig().expect(SIMULATED),
            Self::Playing(sitting) => sitting.connection.rig().expect(SIMULATED),
        }
    }

    pub fn sitting(&mut self) -> Option<&mut Sitting> {
        if let Self::Playing(sitting) = self { Some(sitting) } else { None }
    }

    pub fn kill(&mut self) {
        *self = Self::Absent(Box::new(self.rig().clone()));
    }

    /// As Ctrl-C does.
    pub fn quit(&mut self) {
        match self {
            Self::Playing(sitting) => {
                let connection = Box::new(sitting.connection.copy().expect(SIMULATED));
                *self = Self::Braking(connection, Brake::new(sitting.table.brake_orders()));
            }
            Self::Choosing(..) => self.kill(),
            Self::Absent(_) | Self::Braking(..) => {}
        }
    }

    pub fn choose_robots(&mut self, match_id: i16, programs: &Programs) {
        let rig = self.rig().clone();
        let last_link = rig.world.ports.len() - 1;
        let mut connection = rig.connect(&[]);
        connection.bus.add_link(last_link);
        *self = Self::Choosing(Box::new(connection), Seating::of_two(programs, Some(match_id)));
    }

    pub fn play(&mut self, settings: Settings, programs: &Programs) {
        let connection = self.rig().clone().connect(&Role::BOTH);
        let sitting = Sitting::new(connection, settings, programs, Script::default(), false);
        *self = Self::Playing(Box::new(sitting.without_fingers()));
    }

    /// Once both robots are chosen, whether each has its own part.
    pub fn has_chosen_rightly(&mut self) -> Option<bool> {
        let Self::Choosing(connection, seating) = self else { return None };
        if !seating.is_finished() {
            return None;
        }
        let session = &connection.bus.sessions[seating.chosen(Role::Master)?];
        let chosen = (session.link, session.id());
        let world = &connection.rig().expect(SIMULATED).world;
        let master = Role::Master as usize;
        Some(chosen == (world.port_of(master), Some(world.robots[master].thymio.id())))
    }

    /// Lets a moment pass.
    pub fn step(&mut self, is_suspended: bool) -> Vec<Event> {
        match self {
            Self::Absent(rig) => {
                rig.advance(STEP);
                for port in &mut rig.world.ports {
                    port.empty_queues();
                }
            }
            Self::Choosing(connection, _) | Self::Braking(connection, _) if is_suspended => sleep(connection),
            Self::Playing(sitting) if is_suspended => sleep(&mut sitting.connection),
            Self::Choosing(connection, seating) => connection.step(seating).expect(SIMULATED),
            Self::Braking(connection, brake) => {
                connection.step(brake).expect(SIMULATED);
                if brake.is_finished() {
                    self.kill();
                }
            }
            Self::Playing(sitting) => {
                return sitting.step().expect(SIMULATED).into_iter().map(|timed| timed.event).collect();
            }
        }
        Vec::new()
    }

    pub fn now(&mut self) -> Duration {
        self.rig().world.now()
    }
}

/// The system keeps what arrives for a suspended process.
fn sleep(connection: &mut Connection) {
    let mut links = std::mem::take(&mut connection.bus.links);
    connection.rig().expect(SIMULATED).exchange(&mut links);
    connection.bus.links = links;
}
