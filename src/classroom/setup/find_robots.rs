//! Finding the robots to use among the Thymios that are plugged in, or get plugged in meanwhile.

use std::time::Duration;

use crate::robots::bus::{Job, Repeat};
use crate::robots::table::{Role, RoleSelection};
use crate::robots::transport::target::Target;
use crate::robots::transport::{Connection, LinkError};

/// The interval between two scans of the list of ports.
const RESCAN_INTERVAL: Duration = Duration::from_secs(1);

pub struct RobotSearch {
    pub selection: RoleSelection,
    rescan: Repeat,
}

impl RobotSearch {
    pub fn begin(selection: RoleSelection, connection: &mut Connection) -> Self {
        let ports = connection.plugged_ports();
        connection.restart_on(&ports);
        Self {
            selection,
            rescan: Repeat::default(),
        }
    }

    /// Advances the search by one step. The search can go on after an error: the robots may be on another port, and the
    /// failed port is retried.
    pub fn step(&mut self, connection: &mut Connection) -> Result<(), LinkError> {
        if self.rescan.is_due(connection.now, RESCAN_INTERVAL) {
            connection.add_plugged_ports();
        }
        connection.step(&mut self.selection)
    }

    /// The targets of the chosen robots, with the master first. `None` until every role has been assigned.
    pub fn chosen(&self, connection: &Connection) -> Option<Vec<Target>> {
        if !self.selection.is_finished() {
            return None;
        }
        let sessions = Role::BOTH.into_iter().filter_map(|role| self.selection.chosen(role));
        Some(sessions.map(|session| connection.target_of(session)).collect())
    }

    /// The robots that answer, with the roles that have been chosen so far.
    pub fn found(&self, connection: &Connection) -> Vec<(Target, Option<Role>)> {
        let role_of = |session| {
            Role::BOTH
                .into_iter()
                .find(|role| self.selection.chosen(*role) == Some(session))
        };
        let present = self.selection.present().iter();
        present
            .map(|session| (connection.target_of(*session), role_of(*session)))
            .collect()
    }
}
