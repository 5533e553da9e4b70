//! The classroom's `Environment` in a browser: the date, the serial ports, and a web worker for long searches.

use std::io;

use serde_json::json;
use wasm_bindgen::prelude::*;

use super::serial_ports::SerialPorts;
use crate::classroom::Environment;
use crate::games::lab::search_job::{PendingSearch, SearchJob, Worker};
use crate::games::search::{AgentError, SearchResult};
use crate::robots::transport::{PortConflict, Transport};

#[wasm_bindgen]
extern "C" {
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

pub struct BrowserComputer;

struct WebWorkerSearch {
    player: String,
}

pub fn secret() -> [u8; 16] {
    let mut bytes = [0; 16];
    fill_at_random(&mut bytes);
    bytes
}

pub fn date() -> jiff::Timestamp {
    jiff::Timestamp::from_millisecond(milliseconds_since_1970() as i64).unwrap_or_default()
}

impl Environment for BrowserComputer {
    fn open_transport(&self) -> io::Result<Box<dyn Transport>> {
        Ok(Box::new(SerialPorts::new()))
    }

    /// Reports no conflicts, because a web page cannot see which other programs are using a port.
    fn port_conflicts(&self) -> Vec<PortConflict> {
        Vec::new()
    }

    fn date(&self) -> jiff::Timestamp {
        date()
    }

    fn worker(&self) -> Worker {
        |job: SearchJob| {
            begin_search(&json!(job.request).to_string());
            Box::new(WebWorkerSearch {
                player: job.request.player,
            })
        }
    }
}

impl PendingSearch for WebWorkerSearch {
    /// The search's result, or `None` while the search is running. If the worker finishes without a move, it has
    /// reached its limit on positions or run out of memory, which is reported as `TooDeep`.
    fn result(&mut self) -> Option<Result<SearchResult, AgentError>> {
        let found = serde_json::from_str(&search_result()?);
        Some(found.map_err(|_| AgentError::TooDeep(self.player.clone())))
    }
}

impl Drop for WebWorkerSearch {
    fn drop(&mut self) {
        end_search();
    }
}
