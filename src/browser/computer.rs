//! What the classroom needs of a browser: clocks, a pace for the simulator, ports, and a worker for long searches.

use std::io;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use serde_json::json;
use wasm_bindgen::prelude::*;

use super::serial_ports::SerialPorts;
use crate::classroom::Environment;
use crate::lab::search_job::{PendingSearch, SearchJob, Worker};
use crate::node::Link;
use crate::search::{AgentError, SearchResult};
use crate::transport::pace::Pace;
use crate::transport::simulated_table::SimulatedTable;
use crate::transport::{LinkError, PortConflict, Transport};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn milliseconds_running() -> f64;
    #[wasm_bindgen(js_namespace = Date, js_name = now)]
    fn milliseconds_since_1970() -> f64;
    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    fn fill_at_random(bytes: &mut [u8]);
}

#[wasm_bindgen(raw_module = "./helpers.js")]
extern "C" {
    #[wasm_bindgen(js_name = beginSearch)]
    fn begin_search(request: &str);
    #[wasm_bindgen(js_name = searchResult)]
    fn search_result() -> Option<String>;
    #[wasm_bindgen(js_name = endSearch)]
    fn end_search();
}

/// A worker cannot block. So where a native transport would wait, a browser's notes here for how long.
#[derive(Clone, Default)]
pub struct BrowserComputer(Arc<Mutex<Option<Duration>>>);

struct PacedTable {
    table: SimulatedTable,
    pace: Pace,
    computer: BrowserComputer,
}

struct HelpersSearch {
    player: String,
}

pub fn clock() -> Duration {
    Duration::from_secs_f64(milliseconds_running() / 1000.0)
}

pub fn secret() -> [u8; 16] {
    let mut bytes = [0; 16];
    fill_at_random(&mut bytes);
    bytes
}

pub fn date() -> jiff::Timestamp {
    jiff::Timestamp::from_millisecond(milliseconds_since_1970() as i64).unwrap_or_default()
}

impl BrowserComputer {
    pub fn wait(&self, length: Duration) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(length);
    }

    /// `None` if no transport has been used since the last call.
    pub fn take_wait(&self) -> Option<Duration> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

impl Environment for BrowserComputer {
    fn open_transport(&self) -> io::Result<Box<dyn Transport>> {
        Ok(Box::new(SerialPorts::new(self.clone())))
    }

    fn keep_pace(&self, mut table: SimulatedTable, speed: Option<f64>) -> Box<dyn Transport> {
        Box::new(PacedTable {
            pace: Pace::begin(&mut table, speed, clock()),
            table,
            computer: self.clone(),
        })
    }

    /// A page cannot see other programs.
    fn port_conflicts(&self) -> Vec<PortConflict> {
        Vec::new()
    }

    fn date(&self) -> jiff::Timestamp {
        date()
    }

    fn worker(&self) -> Worker {
        |job: SearchJob| {
            begin_search(&json!(job.request).to_string());
            Box::new(HelpersSearch {
                player: job.request.player,
            })
        }
    }
}

impl Transport for PacedTable {
    fn exchange(&mut self, links: &mut [Link]) -> Result<Duration, LinkError> {
        let now = self.table.exchange(links)?;
        self.computer.wait(self.pace.lead(&self.table, clock()));
        Ok(now)
    }

    fn simulation(&self) -> Option<&SimulatedTable> {
        Some(&self.table)
    }

    fn simulation_mut(&mut self) -> Option<&mut SimulatedTable> {
        Some(&mut self.table)
    }
}

impl PendingSearch for HelpersSearch {
    /// A helper that has no move has run out of positions or of memory.
    fn result(&mut self) -> Option<Result<SearchResult, AgentError>> {
        let found = serde_json::from_str(&search_result()?);
        Some(found.map_err(|_| AgentError::TooDeep(self.player.clone())))
    }
}

impl Drop for HelpersSearch {
    fn drop(&mut self) {
        end_search();
    }
}
