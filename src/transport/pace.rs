//! How far a simulator is ahead of the clock on the wall.

use std::time::Duration;

use super::simulated_table::SimulatedTable;

/// Shorter waits cost more than they last.
const SHORTEST_WAIT: Duration = Duration::from_millis(2);

pub struct Pace {
    /// How many times faster than real time. `None` is as fast as it can.
    speed: Option<f64>,
    began: Duration,
    /// The simulated time then.
    began_in_world: Duration,
}

impl Pace {
    pub fn begin(table: &mut SimulatedTable, speed: Option<f64>, now: Duration) -> Self {
        table.step_scale = speed.map_or(1.0, |speed| speed.min(1.0));
        Self {
            speed,
            began: now,
            began_in_world: table.world.now(),
        }
    }

    /// For how long to wait before the next step.
    pub fn lead(&self, table: &SimulatedTable, now: Duration) -> Duration {
        let Some(speed) = self.speed else { return Duration::ZERO };
        let due = self.began + (table.world.now() - self.began_in_world).div_f64(speed);
        let lead = due.saturating_sub(now);
        if lead > SHORTEST_WAIT { lead } else { Duration::ZERO }
    }
}
