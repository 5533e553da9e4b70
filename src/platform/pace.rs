//! Keeping the simulator to the clock on the wall.

use std::time::{Duration, Instant};

use crate::node::Link;
use crate::transport::simulated_table::SimulatedTable;
use crate::transport::{LinkError, Transport};

/// Shorter sleeps cost more than they wait.
const SHORTEST_SLEEP: Duration = Duration::from_millis(2);

pub struct PacedTable {
    pub table: SimulatedTable,
    /// How many times faster than real time. `None` is as fast as it can.
    speed: Option<f64>,
    began: Instant,
    /// The simulated time then.
    began_in_world: Duration,
}

impl PacedTable {
    pub fn new(mut table: SimulatedTable, speed: Option<f64>) -> Self {
        table.step_scale = speed.map_or(1.0, |speed| speed.min(1.0));
        Self {
            began_in_world: table.world.now(),
            table,
            speed,
            began: Instant::now(),
        }
    }

    /// Sleeps for as long as the simulator is ahead.
    pub fn wait(&self) {
        let Some(speed) = self.speed else { return };
        let due = (self.table.world.now() - self.began_in_world).div_f64(speed);
        let ahead = due.saturating_sub(self.began.elapsed());
        if ahead > SHORTEST_SLEEP {
            std::thread::sleep(ahead);
        }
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
