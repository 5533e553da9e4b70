//! Recording the traffic with the robots. A recording is a header line, and then one line of JSON for each of the
//! host's steps.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::recent_traffic::RecentTraffic;
use super::{DataFolder, FileAction, FileWriter, Storage, StorageError, WriteMode, failed_to, json_line};
use crate::robots::bus::{Bus, Link};
use crate::robots::estimation::Calibration;
use crate::robots::table::{Input, Settings};
use crate::robots::transport::ExchangeObserver;

pub const FORMAT: u32 = 1;

/// The header of a match's recording, with everything that is needed to set up the same table for playback.
#[derive(Debug, Serialize, Deserialize)]
pub struct RecordingHeader {
    pub format: u32,
    pub morpion: String,
    #[serde(flatten)]
    pub settings: Settings,
    /// For each robot, the index of its link and the node id that was requested on that link, if any.
    pub robots: Vec<(usize, Option<u16>)>,
    /// For each link, whether its USB id is that of a wireless dongle. `None` for a link with no USB id.
    #[serde(default)]
    pub dongles: Vec<Option<bool>>,
    pub calibration: Option<Calibration>,
    /// The texts of the master's and the drawer's program files, if the match used custom or standalone programs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub programs: Option<[String; 2]>,
}

impl RecordingHeader {
    pub fn new(settings: &Settings, bus: &Bus, calibration: Option<Calibration>) -> Self {
        Self {
            format: FORMAT,
            morpion: env!("CARGO_PKG_VERSION").to_owned(),
            settings: settings.clone(),
            robots: bus
                .sessions
                .iter()
                .map(|session| (session.link, session.wanted))
                .collect(),
            dongles: bus.links.iter().map(|link| link.is_dongle).collect(),
            calibration,
            programs: None,
        }
    }
}

/// One exchange between the host and its links. The bytes are in hexadecimal.
#[derive(Debug, Serialize, Deserialize)]
pub struct Exchange {
    pub nanoseconds: u64,
    /// The inputs that people gave to the table since the previous exchange.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<Input>,
    /// Whether the match or the calibration was over, and the host was stopping the motors.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub braking: bool,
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

struct WholeRecording {
    file: Box<dyn FileWriter>,
    path: PathBuf,
    storage: Arc<dyn Storage>,
}

/// Records the traffic of a match or a calibration. A failure while recording never stops the match or the calibration.
#[derive(Default)]
pub struct Recorder {
    header: String,
    recent: Option<RecentTraffic>,
    /// The file for the complete recording, if the user asked for one.
    file: Option<WholeRecording>,
    /// The error that stopped the user's recording file from being written to its end.
    pub copy_failure: Option<StorageError>,
    before: Vec<LinkBeforeExchange>,
    inputs: Vec<Input>,
    is_braking: bool,
}

/// A link's state at the start of an exchange.
struct LinkBeforeExchange {
    outgoing: Vec<u8>,
    /// How many bytes the link had received but not yet parsed.
    held: usize,
    was_up: bool,
}

impl Recorder {
    /// Creates a recorder that stores a match's traffic among the recent traffic of `folder`.
    pub fn of_match(folder: &DataFolder, header: &RecordingHeader) -> Self {
        Self::new(folder, json_line(header))
    }

    pub fn of_calibration(folder: &DataFolder) -> Self {
        let header = json!({ "format": FORMAT, "morpion": env!("CARGO_PKG_VERSION"), "of": "calibration" });
        Self::new(folder, json_line(&header))
    }

    fn new(folder: &DataFolder, header: String) -> Self {
        let recent = RecentTraffic::begin(folder, &header)
            .inspect_err(warn_of_no_report)
            .ok();
        Self {
            header,
            recent,
            ..Self::default()
        }
    }

    /// Makes the recorder also write the complete recording to `path`, with no size limit.
    pub fn copy_to(&mut self, storage: &Arc<dyn Storage>, path: &Path) -> Result<(), StorageError> {
        let mut file = storage
            .write(path, WriteMode::Overwrite)
            .map_err(failed_to(FileAction::Create, path))?;
        file.write_all(self.header.as_bytes())
            .map_err(failed_to(FileAction::Write, path))?;
        self.file = Some(WholeRecording {
            file,
            path: path.to_owned(),
            storage: storage.clone(),
        });
        Ok(())
    }

    pub fn note_inputs(&mut self, inputs: Vec<Input>) {
        self.inputs.extend(inputs);
    }
}

impl ExchangeObserver for Recorder {
    fn before_braking(&mut self) {
        self.is_braking = true;
    }

    fn before_exchange(&mut self, links: &[Link]) {
        let before = |link: &Link| LinkBeforeExchange {
            outgoing: link.outgoing.to_vec(),
            held: link.incoming.len(),
            was_up: link.is_up(),
        };
        self.before = links.iter().map(before).collect();
    }

    fn after_exchange(&mut self, links: &[Link], now: Duration) {
        let traffic = self.before.drain(..).zip(links).map(|(before, link)| {
            // A link clears its receive buffer when it comes up or goes down.
            let held = if link.is_up() == before.was_up { before.held } else { 0 };
            let received = link.incoming.get(held..).unwrap_or_default().to_vec();
            Traffic {
                up: link.is_up(),
                sent: before.outgoing,
                received,
            }
        });
        let line = json_line(&Exchange {
            nanoseconds: now.as_nanos() as u64,
            inputs: std::mem::take(&mut self.inputs),
            braking: self.is_braking,
            links: traffic.collect(),
        });
        if let Some(recent) = &mut self.recent
            && let Err(error) = recent.append(&line)
        {
            warn_of_no_report(&error);
            self.recent = None;
        }
        if let Some(WholeRecording { file, path, storage }) = &mut self.file
            && let Err(error) = file.write_all(line.as_bytes())
        {
            self.copy_failure = Some(failed_to(FileAction::Write, path)(error));
            // Truncate the failed recording to free disk space for the journal. An empty file is never renamed into
            // place, so an earlier recording at the user's path is kept.
            let _ = storage.write(path, WriteMode::Overwrite);
            self.file = None;
        }
    }
}

fn warn_of_no_report(error: &StorageError) {
    if let StorageError::Io { path, error, .. } = error {
        tracing::warn!(
            "from here on, no traffic is kept for a report: {}: {error}",
            path.display()
        );
    }
}
