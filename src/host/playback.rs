//! Playing a recorded match again, with no robots: a new table gets what the recorded one received, and was asked.

use std::io::{self, BufRead, Read};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::recording::{Exchange, FORMAT, Opening};
use crate::aseba::aesl::ProgramError;
use crate::node::{Bus, Job, LONGEST_STEP};
use crate::table::{Programs, Table, Timed};

/// A header may hold two programs, of up to 1 MiB each.
const MAX_LINE: u64 = 8 << 20;

#[derive(Debug, thiserror::Error)]
pub enum PlaybackError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("line {0}: {1}")]
    Line(usize, serde_json::Error),
    #[error("it is in a format that only a newer Morpion can read")]
    Newer,
    #[error("it does not record a match between two robots")]
    NoMatch,
    #[error("the match was too long for its beginning to be kept")]
    NoBeginning,
    #[error(transparent)]
    Program(#[from] ProgramError),
    #[error("from {seconds:.3} s on, this Morpion sends other bytes than the one that recorded it, version {version}")]
    Diverges { seconds: f64, version: String },
}

/// Whether a file that begins with `head` is a recording.
pub fn is_recording(head: &str) -> bool {
    let first_line = head.lines().next().unwrap_or_default();
    first_line.starts_with("{\"format\":") && first_line.contains(",\"morpion\":")
}

/// Hands each event to `visit`. A table that sends other bytes than the recorded one is still followed to the end.
pub fn play(input: impl BufRead, mut visit: impl FnMut(Timed)) -> Result<(), PlaybackError> {
    let mut lines = Lines { input, number: 0 };
    let opening = opening(&mut lines)?;
    let programs = opening.programs.as_ref().map_or_else(|| Ok(Programs::built_in()), Programs::from_texts)?;
    let mut table = Table::new(opening.settings, &programs.calibrated(opening.calibration.as_ref()), [0, 1]);
    let (mut bus, mut now, mut diverges_at) = (Bus::default(), Duration::ZERO, None);
    for (link, node) in opening.robots {
        bus.attach(link, node);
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
        // The table counts on a clock that never runs backward, whoever has edited the file.
        now = now.max(then);
        bus.receive(now);
        table.step(&mut bus, now);
        for event in table.take_events() {
            visit(Timed { event, time: now.as_millis() as f64 / 1000.0 });
        }
    }
    match diverges_at {
        Some(time) => Err(PlaybackError::Diverges { seconds: time.as_secs_f64(), version: opening.morpion }),
        None => Ok(()),
    }
}

/// The header of a match's recording.
pub fn read_opening(input: impl BufRead) -> Result<Opening, PlaybackError> {
    opening(&mut Lines { input, number: 0 })
}

fn opening(lines: &mut Lines<impl BufRead>) -> Result<Opening, PlaybackError> {
    let header: Value = lines.next()?.ok_or(PlaybackError::NoMatch)?;
    if header["format"].as_u64().is_some_and(|format| format > FORMAT.into()) {
        return Err(PlaybackError::Newer);
    }
    if header["robots"].is_null() {
        return Err(PlaybackError::NoMatch);
    }
    let opening: Opening = serde_json::from_value(header).map_err(|error| PlaybackError::Line(1, error))?;
    match opening.robots[..] {
        [(0, _), (0 | 1, _)] => Ok(opening),
        _ => Err(PlaybackError::NoMatch),
    }
}

struct Lines<R> {
    input: R,
    number: usize,
}

impl<R: BufRead> Lines<R> {
    /// `None` at the end, which a host that was killed may have left in the middle of a line.
    fn next<T: DeserializeOwned>(&mut self) -> Result<Option<T>, PlaybackError> {
        let mut line = Vec::new();
        self.input.by_ref().take(MAX_LINE).read_until(b'\n', &mut line)?;
        self.number += 1;
        match serde_json::from_str(&encoding_rs::UTF_8.decode(&line).0) {
            Ok(value) => Ok(Some(value)),
            Err(_) if self.input.fill_buf()?.is_empty() => Ok(None),
            Err(error) => Err(PlaybackError::Line(self.number, error)),
        }
    }
}
