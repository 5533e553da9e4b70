//! The transport to real robots through Web Serial. `web/site/serial.js` keeps the ports open, and buffers the bytes
//! that they receive.

use std::time::Duration;

use wasm_bindgen::prelude::*;

use super::page_clock::clock;
use crate::robots::bus::{Link, STEP};
use crate::robots::transport::target::Endpoint;
use crate::robots::transport::{LinkError, OpenError, Transport};

#[wasm_bindgen(raw_module = "./serial.js")]
extern "C" {
    #[wasm_bindgen(js_name = pluggedPorts)]
    fn plugged_ports() -> Vec<String>;
    #[wasm_bindgen(js_name = isDongle)]
    fn is_dongle(name: &str) -> Option<bool>;
    #[wasm_bindgen(js_name = keepOpen)]
    fn keep_open(names: Vec<String>);
    #[wasm_bindgen(js_name = isOpen)]
    fn is_open(name: &str) -> bool;
    #[wasm_bindgen(js_name = takeFailure)]
    fn take_failure(name: &str) -> Option<String>;
    fn read(name: &str) -> Vec<u8>;
    fn write(name: &str, bytes: Vec<u8>);
    fn flush(name: &str);
}

pub struct SerialPorts {
    /// The endpoint of each link, in the same order as the links.
    endpoints: Vec<Endpoint>,
    began: Duration,
    /// Whether the last exchange received any bytes.
    has_received: bool,
}

impl SerialPorts {
    pub fn new() -> Self {
        Self {
            endpoints: Vec::new(),
            began: clock(),
            has_received: false,
        }
    }
}

/// The name of the endpoint's serial port. A browser has only serial ports, so any other kind of endpoint gets the
/// empty name, which matches no port.
fn name_of(endpoint: &Endpoint) -> &str {
    match endpoint {
        Endpoint::Serial(name) => name,
        Endpoint::Tcp { .. } | Endpoint::OnlyThymio => "",
    }
}

impl Transport for SerialPorts {
    fn exchange(&mut self, links: &mut [Link]) -> Result<Duration, LinkError> {
        self.has_received = false;
        for (link, endpoint) in links.iter_mut().zip(&self.endpoints) {
            let name = name_of(endpoint);
            if let Some(words) = take_failure(name) {
                let cause = match is_dongle(name) {
                    Some(_) => OpenError::Refused(words),
                    None => OpenError::NoThymio,
                };
                let endpoint = endpoint.clone();
                return Err(LinkError { endpoint, cause });
            }
            link.set_up(is_open(name));
            if std::mem::take(&mut link.wants_flush) {
                flush(name);
            }
            if !link.outgoing.is_empty() {
                write(name, link.outgoing.split().to_vec());
            }
            let received = read(name);
            self.has_received |= !received.is_empty();
            link.incoming.extend_from_slice(&received);
        }
        Ok(clock() - self.began)
    }

    /// How long to wait before the next exchange. There is no wait after receiving bytes, because a robot's reply may
    /// call for another request at once. The web worker also ends a wait early when bytes arrive.
    fn time_to_wait(&mut self, _now: Duration) -> Duration {
        if self.has_received { Duration::ZERO } else { STEP }
    }

    fn plugged_ports(&self) -> Vec<Endpoint> {
        plugged_ports().into_iter().map(Endpoint::Serial).collect()
    }

    fn is_dongle(&self, endpoint: &Endpoint) -> Option<bool> {
        is_dongle(name_of(endpoint))
    }

    fn is_stable_across_runs(&self, _: &Endpoint) -> bool {
        false
    }

    fn add_link(&mut self, endpoint: &Endpoint) {
        self.set_links(&[&self.endpoints[..], std::slice::from_ref(endpoint)].concat());
    }

    fn set_links(&mut self, endpoints: &[Endpoint]) {
        self.endpoints = endpoints.to_vec();
        keep_open(endpoints.iter().map(|endpoint| name_of(endpoint).to_owned()).collect());
    }
}

impl Drop for SerialPorts {
    fn drop(&mut self) {
        keep_open(Vec::new());
    }
}
