//! `morpion replay`: lists past matches, or prints the events of one.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use super::Failure;
use super::common_options::Common;
use super::console::print;
use super::language::{translate, translated};
use super::output_streams::tell;
use super::view::{Lines, View, event_text};
use crate::classroom::problem::{CommandProblem, Problem};
use crate::classroom::storage::journal::{self, MatchName, PlayOrder, StoredMatch};
use crate::classroom::storage::{FileAction, StorageError, failed_to, recording_playback};
use crate::classroom::{past_matches, problem_report};
use crate::native::disk::{self, Disk};
use crate::robots::table::TimedEvent;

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
    let folders = common.folders()?;
    let mut journals = journal::named(&folders)?;
    journals.retain(|(name, _)| !arguments.sim || name.is_simulated);
    let Some(wanted) = &arguments.wanted else {
        return list(&journals, common);
    };
    let path = if wanted == "last" {
        let mut names = PlayOrder::read(&folders)?.matches.into_iter();
        let last = names.find(|name| !arguments.sim || name.is_simulated);
        last.map(|name| journal::path_of(&folders, name)).transpose()?
    } else {
        find(wanted, &journals)
    };
    let path = path.ok_or_else(|| StorageError::NoSuchMatch(wanted.clone()))?;
    // Start from the state in the journal's header, because a journal that was opened when the score was reset may
    // begin in the middle of a game.
    let first_state = journal::read(&Disk, &path, drop).map(|stored| stored.header.first_state());
    let mut lines = Lines::new(common.json, first_state.unwrap_or_default()).without_prompts();
    let mut printed = Ok(());
    read(&path, |event| {
        if printed.is_ok() {
            printed = lines.show(&event);
        }
    })?;
    printed
}

/// Calls `visit` with each event of the match in the file. A journal stores its events. For a recording or a report,
/// the events are reconstructed by replaying the recorded traffic.
fn read(path: &Path, visit: impl FnMut(TimedEvent)) -> Result<(), Failure> {
    let head = disk::read_head(path)?;
    let open = || File::open(path).map_err(failed_to(FileAction::Read, path));
    let played = if problem_report::is_report(&head) {
        problem_report::replay(open()?, visit)
    } else if recording_playback::is_recording(&head) {
        recording_playback::play(BufReader::new(open()?), visit)
    } else {
        journal::read(&Disk, path, visit)?;
        return Ok(());
    };
    played.map_err(|error| {
        CommandProblem::CannotReplay {
            path: path.to_owned(),
            error,
        }
        .into()
    })
}

fn find(wanted: &str, journals: &[(MatchName, PathBuf)]) -> Option<PathBuf> {
    let listed = |name: &str| {
        let called = |name: &str| journals.iter().find(|(known, _)| known.to_string() == name);
        called(name)
            .or_else(|| called(&format!("sim-{name}")))
            .map(|(_, path)| path.clone())
    };
    let file = |name: &str| Some(PathBuf::from(name)).filter(|path| path.is_file());
    listed(wanted)
        .or_else(|| file(wanted))
        .or_else(|| listed(&wanted.parse::<MatchName>().ok()?.to_string()))
        .or_else(|| file(&format!("{wanted}.jsonl")))
}

fn list(journals: &[(MatchName, PathBuf)], common: &Common) -> Result<(), Failure> {
    if journals.is_empty() {
        tell(translate!("terminal.no_matches"));
    }
    for (name, path) in journals {
        if common.json {
            print(serde_json::json!(past_matches::summarise(&Disk, *name, path)))?;
            continue;
        }
        let summary = match journal::read(&Disk, path, drop) {
            Ok(stored) => in_words(&stored),
            Err(error) => translated(&Problem::Storage(error).line()).to_owned(),
        };
        print(format_args!("{name:<8} {summary}"))?;
    }
    Ok(())
}

fn in_words(stored: &StoredMatch) -> String {
    let began = match stored.header.began.parse() {
        Ok(time) => jiff::tz::TimeZone::system()
            .to_datetime(time)
            .strftime("%F %R")
            .to_string(),
        Err(_) => stored.header.began.clone(),
    };
    let score = event_text::score(stored.score());
    let note = if stored.is_unfinished() {
        translate!("terminal.unfinished")
    } else {
        String::new()
    };
    let teams = event_text::teams(&stored.line_up().teams).map_or(String::new(), |teams| format!("  {teams}"));
    format!("{began}  {score}{note}{teams}")
}
