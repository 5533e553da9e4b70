//! A monotonic clock that measures the time since the web worker started.

use std::time::Duration;

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn milliseconds_running() -> f64;
}

pub fn clock() -> Duration {
    Duration::from_secs_f64(milliseconds_running() / 1000.0)
}
