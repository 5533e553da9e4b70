//! `morpion replay`

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use super::view::Lines;
use super::{Common, Failure, print, tell};
use crate::host::store::{self, Store, StoreError, failed_to};
use crate::host::{journal, playback, report};
use crate::table::{Record, Score, Stage, Timed};

#[derive(clap::Args)]
pub struct Arguments {
    /// A match as the list names it, `last`, or a file: a journal, a recording or a report
    #[arg(value_name = "MATCH")]
    wanted: Option<String>,
    /// Only the matches of simulated robots, whose names then need no `sim-`
    #[arg(long)]
    sim: bool,
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let mut journals = journal::named(&Store::both(common.data_dir.as_deref())?)?;
    journals.retain(|(name, _)| !arguments.sim || name.starts_with("sim-"));
    let Some(wanted) = &arguments.wanted else { return list(&journals, common) };
    let path = find(wanted, &journals).ok_or_else(|| StoreError::NoSuchMatch(wanted.clone()))?;
    let (mut lines, mut printed) = (Lines::new(common.json, Record::default()).without_prompts(), Ok(()));
    read(&path, |event| {
        if printed.is_ok() {
            printed = lines.show(&event);
        }
    })?;
    printed
}

/// A journal holds its events. Those of a recording or a report come of playing its traffic again.
fn read(path: &Path, visit: impl FnMut(Timed)) -> Result<(), Failure> {
    let head = store::read_head(path)?;
    let played = if report::is_report(&head) {
        report::replay(path, visit)
    } else if playback::is_recording(&head) {
        playback::play(BufReader::new(File::open(path).map_err(failed_to("read", path))?), visit)
    } else {
        journal::read(path, visit)?;
        return Ok(());
    };
    played.map_err(|error| Failure::new(format!("cannot replay {}: {error}", path.display())))
}

fn find(wanted: &str, journals: &[(String, PathBuf)]) -> Option<PathBuf> {
    if wanted == "last" {
        let latest = journals.iter().max_by_key(|(_, path)| path.metadata().and_then(|file| file.modified()).ok());
        return latest.map(|(_, path)| path.clone());
    }
    let listed = |name: &str| {
        let called = |name: &str| journals.iter().find(|(known, _)| known == name);
        called(name).or_else(|| called(&format!("sim-{name}"))).map(|(_, path)| path.clone())
    };
    let file = |name: &str| Some(PathBuf::from(name)).filter(|path| path.is_file());
    listed(wanted)
        .or_else(|| file(wanted))
        .or_else(|| listed(&as_listed(wanted)?))
        .or_else(|| file(&format!("{wanted}.jsonl")))
}

/// The list's name for a match that is called as its file is: `0001.jsonl` is `1`, and `sim-0001` is `sim-1`.
fn as_listed(name: &str) -> Option<String> {
    let prefix = if name.starts_with("sim-") { "sim-" } else { "" };
    let number: u32 = name[prefix.len()..].trim_end_matches(".jsonl").parse().ok()?;
    Some(format!("{prefix}{number}"))
}

fn list(journals: &[(String, PathBuf)], common: &Common) -> Result<(), Failure> {
    if journals.is_empty() {
        tell("No match has been played yet.");
    }
    journals.iter().try_for_each(|(name, path)| match common.json {
        true => print(journal::summary(name, path)),
        false => print(format_args!(
            "{name:<8} {}",
            journal::read(path, drop).map_or_else(|error| error.to_string(), in_words)
        )),
    })
}

fn in_words(journal::Match { header, record, .. }: journal::Match) -> String {
    let local = |time| jiff::tz::TimeZone::system().to_datetime(time).strftime("%F %R").to_string();
    let (began, Score { cross, square, draws }) =
        (header.began.parse().map_or(header.began.clone(), local), record.score);
    let note = if record.stage == Stage::Playing { ", one game unfinished" } else { "" };
    format!("{began}  crosses {cross}, squares {square}, draws {draws}{note}")
}
