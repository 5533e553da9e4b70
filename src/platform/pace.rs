//! Keeping the simulator to the clock on the wall.

use std::time::Duration;

use super::clock;
use crate::node::Link;
use crate::transport::pace::Pace;
use crate::transport::simulated_table::SimulatedTable;
use crate::transport::{LinkError, Transport};

pub struct PacedTable {
    pub table: SimulatedTable,
    pace: Pace,
}

impl PacedTable {
    pub fn new(mut table: SimulatedTable, speed: Option<f64>) -> Self {
        Self {
            pace: Pace::begin(&mut table, speed, clock()),
            table,
        }
    }

    /// Sleeps for as long as the simulator is ahead.
    pub fn wait(&self) {
        std::thread::sleep(self.pace.lead(&self.table, clock()));
    }
}

impl Transport for PacedTable {
    fn exchange(&mut self, links: &mut [Link]) -> Result<Duration, LinkError> {
        let now = self.table.exchange(links)?;
        self.wait();
        Ok(now)
    }

    fn simulation(&self) -> Option<&SimulatedTable> {
        Some(&self.table)
    }

    fn simulation_mut(&mut self) -> Option<&mut SimulatedTable> {
        Some(&mut self.table)
    }
}
