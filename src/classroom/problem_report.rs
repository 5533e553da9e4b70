//! The problem report: one ZIP file with everything that is needed to diagnose what happened at a table.

use std::io::{self, BufReader, Cursor, Read, Seek, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::problem::Problem;
use super::setup::diagnosis::Diagnosis;
use super::storage::recent_traffic::{self, Part};
use super::storage::recording_playback::PlaybackError;
use super::storage::{DataFolder, DataFolders, Storage, StorageError, calibrations, journal, recording_playback};
use crate::robots::table::TimedEvent;

pub const FILE_NAME: &str = "morpion-report.zip";
/// The name of the first file in a report's archive. This name distinguishes a report from other ZIP files.
const ABOUT: &str = "morpion-report.json";
const MAX_ABOUT_BYTES: u64 = 64 * 1024;
/// How many of the most recent journals, and how many recordings, a report includes from each data folder. Several are
/// needed, since people try a few more things before they make a report.
const MAX_RECENT_FILES: usize = 10;

/// Where and when a report is made.
pub struct ReportOrigin {
    pub system: String,
    pub date: jiff::Timestamp,
    /// The local time zone, which is needed because a ZIP file stores local times.
    pub time_zone: jiff::tz::TimeZone,
}

#[derive(Serialize, Deserialize)]
struct About {
    morpion: String,
    system: String,
    made: String,
    /// The name, within the archive, of the recording that [`replay`] plays.
    latest_match: Option<String>,
}

struct Recording {
    name: String,
    parts: Vec<Part>,
}

/// Whether a file that begins with `head` is a report.
pub fn is_report(head: &str) -> bool {
    head.starts_with("PK") && head.contains(ABOUT)
}

/// The diagnosis as `doctor --json` prints it, with its date and with whether the robots were queried.
pub fn findings(diagnosis: &Diagnosis, has_asked_robots: bool, date: jiff::Timestamp) -> Value {
    let mut findings = json!(diagnosis);
    findings["made"] = json!(format!("{date:.0}"));
    findings["asked_robots"] = json!(has_asked_robots);
    findings
}

/// Builds the report's ZIP file. `findings` is the doctor's diagnosis. Files that cannot be read are listed in the
/// report, since they may be the cause of the problem.
pub fn make(folders: &DataFolders, findings: &Value, origin: &ReportOrigin) -> io::Result<Vec<u8>> {
    let storage = &*folders.real.storage;
    let mut files = Vec::new();
    let mut recordings = Vec::new();
    let mut left_out = Vec::new();
    for (data, prefix) in [(&folders.real, ""), (&folders.simulated, "simulated/")] {
        match stored_files(data, prefix) {
            Ok(found) => files.extend(found),
            Err(error) => left_out.push(Problem::Storage(error).line().english()),
        }
        match latest_recordings(data, prefix) {
            Ok(found) => recordings.extend(found),
            Err(error) => left_out.push(Problem::Storage(error).line().english()),
        }
    }
    let about = About {
        morpion: env!("CARGO_PKG_VERSION").to_owned(),
        system: origin.system.clone(),
        made: format!("{:.0}", origin.date),
        latest_match: latest_match(storage, &recordings).map(|recording| recording.name.clone()),
    };

    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let local_time = origin.time_zone.to_datetime(origin.date);
    let options = SimpleFileOptions::default().last_modified_time(local_time.try_into().unwrap_or_default());
    zip.start_file(ABOUT, options)?;
    serde_json::to_writer_pretty(&mut zip, &about)?;
    zip.start_file("doctor.json", options)?;
    serde_json::to_writer_pretty(&mut zip, findings)?;
    for (name, path) in files {
        zip.start_file(&name, options)?;
        if let Err(error) = storage.read(&path).and_then(|mut file| io::copy(&mut file, &mut zip)) {
            left_out.push(format!("{name}: {error}"));
        }
    }
    for Recording { name, parts } in recordings {
        zip.start_file(&name, options)?;
        if let Err(error) = recent_traffic::join(storage, &parts, &mut zip) {
            left_out.push(format!("{name}: {error}"));
        }
    }
    if !left_out.is_empty() {
        zip.start_file("left-out.txt", options)?;
        writeln!(zip, "{}", left_out.join("\n"))?;
    }
    Ok(zip.finish()?.into_inner())
}

/// Every calibration and the latest journals, each with its name in the report.
fn stored_files(data: &DataFolder, prefix: &str) -> Result<Vec<(String, PathBuf)>, StorageError> {
    let calibrations = data
        .list(calibrations::CALIBRATIONS, "toml")?
        .into_iter()
        .map(|path| (calibrations::CALIBRATIONS, path));
    let journals = journal::list(data)?
        .into_iter()
        .rev()
        .take(MAX_RECENT_FILES)
        .map(|(_, path)| (journal::FOLDER, path));
    let named = calibrations.chain(journals).map(|(folder, path)| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        (format!("{prefix}{folder}/{name}"), path.clone())
    });
    Ok(named.collect())
}

/// The most recent traffic recordings in a data folder, oldest first.
fn latest_recordings(data: &DataFolder, prefix: &str) -> Result<Vec<Recording>, StorageError> {
    let mut recordings = Vec::new();
    for parts in recent_traffic::parts(data)?.chunk_by(|part, next| part.recording == next.recording) {
        let name = format!("{prefix}{}/{:04}.jsonl", recent_traffic::FOLDER, parts[0].recording);
        recordings.push(Recording {
            name,
            parts: parts.to_vec(),
        });
    }
    Ok(recordings.split_off(recordings.len().saturating_sub(MAX_RECENT_FILES)))
}

fn latest_match<'a>(storage: &dyn Storage, recordings: &'a [Recording]) -> Option<&'a Recording> {
    let is_a_match = |recording: &&Recording| {
        let file = storage.read(&recording.parts[0].path);
        file.is_ok_and(|file| recording_playback::read_header(BufReader::new(file)).is_ok())
    };
    let last_written = |recording: &&Recording| Some(storage.info(&recording.parts.last()?.path).ok()?.modified);
    recordings.iter().filter(is_a_match).max_by_key(last_written)
}

/// Replays the latest match in a report, and passes each event to `visit`.
pub fn replay(report: impl Read + Seek, visit: impl FnMut(TimedEvent)) -> Result<(), PlaybackError> {
    let mut zip = ZipArchive::new(report).map_err(io::Error::from)?;
    let about = zip.by_name(ABOUT).map_err(io::Error::from)?.take(MAX_ABOUT_BYTES);
    let about: About = serde_json::from_reader(about).map_err(io::Error::from)?;
    let name = about.latest_match.ok_or(PlaybackError::NoMatch)?;
    recording_playback::play(BufReader::new(zip.by_name(&name).map_err(io::Error::from)?), visit)
}
