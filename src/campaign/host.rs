//! The host of a simulated lesson, which can be killed, suspended and restarted. It owns the simulated robots in every
//! state, even while no host is running.

use std::time::Duration;

use crate::classroom::play::match_driver::{MatchDriver, MoveQueue};
use crate::robots::bus::motor_stop::Brake;
use crate::robots::bus::{Job, STEP};
use crate::robots::table::{Cause, Event, Programs, Role, RoleSelection, Settings};
use crate::robots::transport::Connection;
use crate::simulator::simulated_table::SimulatedTable;

const SIMULATED: &str = "a lesson's robots are simulated";

pub enum LessonHost {
    Absent(Box<SimulatedTable>),
    /// The host is starting up, and is working out which robot is the master.
    Choosing(Box<Connection>, Box<RoleSelection>),
    Playing(Box<MatchDriver>),
    /// The host is shutting down, and is stopping the robots' motors before it exits.
    Braking(Box<Connection>, Brake),
}

impl Clone for LessonHost {
    fn clone(&self) -> Self {
        let copy = |connection: &Connection| Box::new(connection.copy().expect(SIMULATED));
        match self {
            Self::Absent(simulation) => Self::Absent(simulation.clone()),
            Self::Choosing(connection, selection) => Self::Choosing(copy(connection), selection.clone()),
            Self::Playing(driver) => Self::Playing(Box::new(driver.copy().expect(SIMULATED))),
            Self::Braking(connection, brake) => Self::Braking(copy(connection), brake.clone()),
        }
    }
}

impl LessonHost {
    pub fn simulation_mut(&mut self) -> &mut SimulatedTable {
        match self {
            Self::Absent(simulation) => simulation,
            Self::Choosing(connection, _) | Self::Braking(connection, _) => {
                connection.simulation_mut().expect(SIMULATED)
            }
            Self::Playing(driver) => driver.connection.simulation_mut().expect(SIMULATED),
        }
    }

    pub fn driver(&mut self) -> Option<&mut MatchDriver> {
        if let Self::Playing(driver) = self {
            Some(driver)
        } else {
            None
        }
    }

    pub fn kill(&mut self) {
        *self = Self::Absent(Box::new(self.simulation_mut().clone()));
    }

    /// Shuts the host down cleanly, as Ctrl-C does. A host that is playing a match stops the motors first.
    pub fn quit(&mut self) {
        match self {
            Self::Playing(driver) => {
                let connection = Box::new(driver.connection.copy().expect(SIMULATED));
                *self = Self::Braking(connection, Brake::new(driver.table.brake_requests()));
            }
            Self::Choosing(..) => self.kill(),
            Self::Absent(_) | Self::Braking(..) => {}
        }
    }

    pub fn choose_robots(&mut self, match_id: i16, programs: &Programs) {
        let simulation = self.simulation_mut().clone();
        let last_link = simulation.world.ports.len() - 1;
        let mut connection = simulation.connect(&[]);
        connection.bus.add_link(last_link);
        *self = Self::Choosing(
            Box::new(connection),
            Box::new(RoleSelection::of_resumed_match(programs, match_id)),
        );
    }

    pub fn play(&mut self, settings: Settings, programs: &Programs) {
        let mut connection = self.simulation_mut().clone().connect(&Role::BOTH);
        // Mark both links as USB cables, so that the host allows for the two ports swapping their names.
        if let [master, drawer] = &mut connection.bus.links[..] {
            master.is_dongle = Some(false);
            drawer.is_dongle = Some(false);
        }
        let driver = MatchDriver::new(connection, settings, programs, MoveQueue::default(), false);
        *self = Self::Playing(Box::new(driver.without_button_presses()));
    }

    pub fn is_asking_for_the_master(&mut self) -> bool {
        let stop = self.driver().and_then(|driver| driver.table.stop());
        stop.is_some_and(|stop| stop.cause == Cause::WhichMaster)
    }

    /// Whether the host has mixed up the roles, and treats the robot with the pen as the master.
    pub fn has_swapped_roles(&mut self) -> bool {
        let masters_port = self.simulation_mut().world.port_of(Role::Master as usize);
        self.driver().is_some_and(|driver| {
            driver.connection.bus.sessions[driver.table.session_of(Role::Master)].link != masters_port
        })
    }

    /// Whether role selection has picked the true master. Returns `None` unless role selection has just finished.
    pub fn has_chosen_rightly(&mut self) -> Option<bool> {
        let Self::Choosing(connection, selection) = self else {
            return None;
        };
        if !selection.is_finished() {
            return None;
        }
        let session = &connection.bus.sessions[selection.chosen(Role::Master)?];
        let chosen = (session.link, session.id());
        let world = &connection.simulation_mut().expect(SIMULATED).world;
        let master = Role::Master as usize;
        Some(chosen == (world.port_of(master), Some(world.robots[master].thymio.id())))
    }

    /// Advances the host and the simulation by one time step, and returns the match's new events. While `is_suspended`
    /// is true, only the simulation advances.
    pub fn step(&mut self, is_suspended: bool) -> Vec<Event> {
        match self {
            Self::Absent(simulation) => {
                simulation.advance(STEP);
                for port in &mut simulation.world.ports {
                    port.empty_queues();
                }
            }
            Self::Choosing(connection, _) | Self::Braking(connection, _) if is_suspended => {
                connection.sleep().expect(SIMULATED);
            }
            Self::Playing(driver) if is_suspended => driver.connection.sleep().expect(SIMULATED),
            Self::Choosing(connection, selection) => connection.step(&mut **selection).expect(SIMULATED),
            Self::Braking(connection, brake) => {
                connection.step(brake).expect(SIMULATED);
                if brake.is_finished() {
                    self.kill();
                }
            }
            Self::Playing(driver) => {
                return driver
                    .step()
                    .expect(SIMULATED)
                    .into_iter()
                    .map(|timed| timed.event)
                    .collect();
            }
        }
        Vec::new()
    }

    pub fn now(&mut self) -> Duration {
        self.simulation_mut().world.now()
    }
}
