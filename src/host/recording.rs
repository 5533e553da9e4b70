//! A match's traffic on file: a header, and then a line of JSON for each of the host's steps.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::journal::json_line;
use super::store::{StoreError, failed_to};
use crate::agent::Player;
use crate::calibrate::Calibration;
use crate::node::{Bus, Link};
use crate::table::{Input, Settings};

/// What it takes to set up the same table again.
#[derive(Debug, Serialize, Deserialize)]
pub struct Opening {
    pub format: u32,
    pub morpion: String,
    pub players: [Player; 2],
    pub seed: u64,
    pub match_id: i16,
    /// Each robot's link, and the node that was asked for there.
    pub robots: Vec<(usize, Option<u16>)>,
    pub calibration: Option<Calibration>,
}

impl Opening {
    pub fn new(settings: &Settings, bus: &Bus, calibration: Option<Calibration>) -> Self {
        let Settings { players, seed, match_id, .. } = *settings;
        let robots = bus.sessions.iter().map(|session| (session.link, session.wanted)).collect();
        Self { format: 1, morpion: env!("CARGO_PKG_VERSION").to_owned(), players, seed, match_id, robots, calibration }
    }
}

/// One exchange between the host and its links. The bytes are in hexadecimal.
#[derive(Debug, Serialize, Deserialize)]
pub struct Exchange {
    pub nanoseconds: u64,
    /// What people asked of the table since the exchange before.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<Input>,
    pub links: Vec<Traffic>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Traffic {
    pub up: bool,
    #[serde(with = "hex")]
    pub sent: Vec<u8>,
    #[serde(with = "hex")]
    pub received: Vec<u8>,
}

pub struct Recorder {
    file: File,
    path: PathBuf,
    /// For each link, what it is about to send and how many bytes it held already.
    before: Vec<(Vec<u8>, usize)>,
    inputs: Vec<Input>,
}

impl Recorder {
    pub fn create(path: &Path, opening: &Opening) -> Result<Self, StoreError> {
        let mut file = File::create(path).map_err(failed_to("create", path))?;
        file.write_all(json_line(opening).as_bytes()).map_err(failed_to("write", path))?;
        Ok(Self { file, path: path.to_owned(), before: Vec::new(), inputs: Vec::new() })
    }

    pub fn note_inputs(&mut self, inputs: Vec<Input>) {
        self.inputs.extend(inputs);
    }

    pub(super) fn begin_exchange(&mut self, links: &[Link]) {
        self.before = links.iter().map(|link| (link.outgoing.to_vec(), link.incoming.len())).collect();
    }

    pub(super) fn end_exchange(&mut self, links: &[Link], now: Duration) -> Result<(), StoreError> {
        let traffic = self.before.drain(..).zip(links).map(|((sent, held), link)| Traffic {
            up: link.is_up(),
            sent,
            received: link.incoming.get(held..).unwrap_or_default().to_vec(),
        });
        let exchange = Exchange {
            nanoseconds: now.as_nanos() as u64,
            inputs: std::mem::take(&mut self.inputs),
            links: traffic.collect(),
        };
        self.file.write_all(json_line(&exchange).as_bytes()).map_err(failed_to("write", &self.path))
    }
}
