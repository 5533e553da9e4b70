//! Replaying a recorded match without robots: a new table is given the bytes and the inputs that the recorded table
//! received.

use std::io::{self, BufRead, Read};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::recording::{Exchange, FORMAT, RecordingHeader};
use crate::aseba::aesl::ProgramError;
use crate::message::decode;
use crate::robots::bus::{Bus, Job, LONGEST_STEP};
use crate::robots::table::{Programs, Table, TimedEvent, is_ours};

/// The maximum length of a recording's line, in bytes. A header may hold two programs of up to 1 MiB each.
const MAX_LINE: u64 = 8 << 20;

#[derive(Debug)]
pub enum PlaybackError {
    Io(io::Error),
    Line(usize, serde_json::Error),
    /// The recording has a format that only a later version of Morpion can read.
    Newer,
    NoMatch,
    /// The recording lacks its beginning, which was deleted because the match was too long.
    NoBeginning,
    Program(ProgramError),
    /// At `seconds` into the match, this Morpion sends different bytes from the Morpion `version` that made the
    /// recording.
    Diverges {
        seconds: f64,
        version: String,
    },
}

impl From<io::Error> for PlaybackError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

/// Whether a file that begins with `head` is a recording.
pub fn is_recording(head: &str) -> bool {
    let first_line = head.lines().next().unwrap_or_default();
    first_line.starts_with("{\"format\":") && first_line.contains(",\"morpion\":")
}

/// Replays a recording, and passes each event to `visit`. If the table sends different bytes from the recorded ones,
/// playback still runs to the end, and then returns [`PlaybackError::Diverges`].
pub fn play(input: impl BufRead, mut visit: impl FnMut(TimedEvent)) -> Result<(), PlaybackError> {
    let mut lines = JsonLines { input, number: 0 };
    let header = header_of(&mut lines)?;
    let programs = match &header.programs {
        Some(texts) => Programs::from_texts(texts).map_err(PlaybackError::Program)?,
        None => Programs::built_in(),
    };
    let mut table = Table::new(
        header.settings,
        &programs.calibrated(header.calibration.as_ref()),
        [0, 1],
    );
    let mut bus = Bus::default();
    let mut now = Duration::ZERO;
    let mut diverges_at = None;
    for (link, node) in header.robots {
        bus.attach(link, node);
    }
    for (link, is_dongle) in bus.links.iter_mut().zip(header.dongles) {
        link.is_dongle = is_dongle;
    }
    while let Some(exchange) = lines.next::<Exchange>()?.filter(|exchange| !exchange.braking) {
        let then = Duration::from_nanos(exchange.nanoseconds);
        if now.is_zero() && then > LONGEST_STEP {
            return Err(PlaybackError::NoBeginning);
        }
        for input in exchange.inputs {
            table.input(input);
        }
        bus.transmit(now);
        for (link, traffic) in bus.links.iter_mut().zip(exchange.links) {
            if link.outgoing.split() != traffic.sent {
                diverges_at.get_or_insert(now);
            }
            link.wants_flush = false;
            link.set_up(traffic.up);
            link.incoming.extend_from_slice(&traffic.received);
        }
        // The table needs a monotonic clock, even if somebody has edited the times in the file.
        now = now.max(then);
        bus.receive(now);
        table.step(&mut bus, now);
        bus.guard_bystanders(is_ours, now);
        for event in table.take_events() {
            visit(TimedEvent {
                event,
                time: now.as_millis() as f64 / 1000.0,
            });
        }
    }
    match diverges_at {
        Some(time) => Err(PlaybackError::Diverges {
            seconds: time.as_secs_f64(),
            version: header.morpion,
        }),
        None => Ok(()),
    }
}

/// The header of a match's recording.
pub fn read_header(input: impl BufRead) -> Result<RecordingHeader, PlaybackError> {
    header_of(&mut JsonLines { input, number: 0 })
}

fn header_of(lines: &mut JsonLines<impl BufRead>) -> Result<RecordingHeader, PlaybackError> {
    let line: Value = lines.next()?.ok_or(PlaybackError::NoMatch)?;
    if line["format"].as_u64().is_some_and(|format| format > u64::from(FORMAT)) {
        return Err(PlaybackError::Newer);
    }
    if line["robots"].is_null() {
        return Err(PlaybackError::NoMatch);
    }
    let header: RecordingHeader = serde_json::from_value(line).map_err(|error| PlaybackError::Line(1, error))?;
    match header.robots[..] {
        [(0, _), (0 | 1, _)] => Ok(header),
        _ => Err(PlaybackError::NoMatch),
    }
}

struct JsonLines<R> {
    input: R,
    number: usize,
}

impl<R: BufRead> JsonLines<R> {
    /// Parses the next line. Returns `None` at the end of the input, or for an incomplete last line, which a killed
    /// host may leave.
    fn next<T: DeserializeOwned>(&mut self) -> Result<Option<T>, PlaybackError> {
        let mut line = Vec::new();
        self.input.by_ref().take(MAX_LINE).read_until(b'\n', &mut line)?;
        self.number += 1;
        match serde_json::from_str(&decode(&line)) {
            Ok(value) => Ok(Some(value)),
            Err(_) if self.input.fill_buf()?.is_empty() => Ok(None),
            Err(error) => Err(PlaybackError::Line(self.number, error)),
        }
    }
}
