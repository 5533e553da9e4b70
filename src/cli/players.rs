//! Players as they are typed on the command line. Only here do a path and `exec:` become a program.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::failure::{Failure, tell_warning, warning};
use super::language::translated;
use super::{options, tell};
use crate::aseba::aesl::{ProgramError, ProgramFile};
use crate::classroom::Seating;
use crate::language::{Text, text};
use crate::platform::child_player::ChildPlayer;
use crate::player::script::{BrokenScript, Script};
use crate::player::{Entrant, Program, hand_in};
use crate::problem::{LabProblem, Problem};
use crate::search::{AgentError, Player};
use crate::sheet::team_mark::TeamMark;
use crate::storage::{FileAction, failed_to};

/// Notepad adds the second to whatever is typed.
const ENDINGS: [&str; 2] = [".aseba", ".aseba.txt"];
const USUAL_MOVE_TIME: Duration = Duration::from_secs(5);

#[derive(clap::Args, Default)]
pub struct PlayerOptions {
    /// How long an exec: player may take for a move [default: 5]
    #[arg(long, value_name = "SECONDS", value_parser = move_time)]
    move_time: Option<Duration>,
}

fn move_time(text: &str) -> Result<Duration, &'static str> {
    let allowed = Duration::from_millis(1)..=Duration::from_secs(3600);
    let time = options::seconds(text).ok().filter(|time| allowed.contains(time));
    time.ok_or("give from 0.001 to 3600 seconds")
}

/// For clap, which then refuses a wrong name with the rest of the usage.
pub fn at_the_table(typed: &str) -> Result<String, AgentError> {
    if !is_command(typed) && !is_file(typed) {
        typed.parse::<Player>()?;
    }
    Ok(typed.to_owned())
}

fn is_command(typed: &str) -> bool {
    typed.starts_with(ChildPlayer::PREFIX)
}

pub fn is_file(typed: &str) -> bool {
    let lower = typed.to_lowercase();
    let has_an_ending = [".aseba", ".aesl", ".txt"].iter().any(|ending| lower.ends_with(ending));
    !is_command(typed) && (has_an_ending || typed.contains(std::path::is_separator))
}

/// The file's name, without its ending.
pub fn name_of(path: &Path) -> String {
    let whole = path.file_name().unwrap_or_default().to_string_lossy();
    let is_doubled = whole.to_lowercase().ends_with(ENDINGS[1]);
    let path = if is_doubled {
        path.with_extension("")
    } else {
        path.to_owned()
    };
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// A name for a terminal, which it must not command.
pub fn printable(name: &str) -> String {
    name.replace(char::is_control, "\u{fffd}")
}

/// The outer failure is the system's, and the inner one the program's.
pub fn read_script(path: &Path) -> Result<Result<Script, ProgramError>, Failure> {
    let opened = File::open(path).map_err(failed_to(FileAction::Read, path))?;
    let file = ProgramFile::read(path, Ok(opened), None);
    Ok(file.and_then(|file| Script::compile(&name_of(path), file).map_err(|failure| failure.error)))
}

/// Each folder stands for the players in it, by name.
pub fn with_folders_opened(typed: &[String]) -> Result<Vec<String>, Failure> {
    with_folders_opened_for(typed, &ENDINGS, 0)
}

/// Each folder stands for its files that have one of these endings, in folders down to `depth` too.
pub fn with_folders_opened_for(typed: &[String], endings: &[&'static str], depth: u32) -> Result<Vec<String>, Failure> {
    let mut players = Vec::new();
    for player in typed {
        let folder = Path::new(player);
        if folder.is_dir() {
            players.extend(
                files_in(folder, endings, depth)?
                    .iter()
                    .map(|path| path.display().to_string()),
            );
        } else {
            players.push(player.clone());
        }
    }
    Ok(players)
}

/// Without hidden ones. It looks into folders down to `depth`.
fn files_under(folder: &Path, depth: u32) -> Result<Vec<PathBuf>, Failure> {
    let listed = std::fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut files = Vec::new();
    for entry in listed.map_err(failed_to(FileAction::Read, folder))? {
        let path = entry.path();
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        }
        if path.is_file() {
            files.push(path);
        } else if path.is_dir() && depth > 0 {
            files.extend(files_under(&path, depth - 1)?);
        }
    }
    Ok(files)
}

fn files_in(folder: &Path, endings: &[&'static str], depth: u32) -> Result<Vec<PathBuf>, Failure> {
    let mut paths = files_under(folder, depth)?;
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    paths.retain(|path| !name(path).ends_with(".csv"));
    paths.sort();
    let (players, others): (Vec<_>, Vec<_>) = paths
        .into_iter()
        .partition(|path| endings.iter().any(|ending| name(path).ends_with(ending)));
    let ending = endings[0];
    for other in others {
        let other = printable(&other.display().to_string());
        tell(translated(&text!(
            en: "note: {other} is left out, since its name does not end in {ending}",
            fr: "note : {other} est ignoré, car son nom ne finit pas par {ending}",
            de: "Hinweis: {other} wird übergangen, weil der Name nicht auf {ending} endet",
        )));
    }
    if players.is_empty() {
        return Err(LabProblem::NoPlayersIn(folder.to_owned(), ending).into());
    }
    Ok(players)
}

impl PlayerOptions {
    pub fn entrant(&self, typed: &str) -> Result<Entrant, Failure> {
        if is_command(typed) {
            let move_time = self.move_time.unwrap_or(USUAL_MOVE_TIME);
            Ok(Entrant::Program(Arc::new(ChildPlayer::new(typed, move_time))))
        } else if is_file(typed) {
            let script = read_script(Path::new(typed))?.map_err(LabProblem::Script)?;
            Ok(Entrant::Program(Arc::new(script)))
        } else {
            Ok(Entrant::Named(typed.to_owned()))
        }
    }

    /// One file that does not compile must not cancel a whole class's tournament.
    pub fn entrant_even_if_broken(&self, typed: &str) -> Result<Entrant, Failure> {
        if !is_file(typed) {
            return self.entrant(typed);
        }
        let path = Path::new(typed);
        let program: Arc<dyn Program> = match read_script(path)? {
            Ok(script) => Arc::new(script),
            Err(error) => {
                let broken = BrokenScript::new(&name_of(path), error.cause());
                tell_warning(&Problem::Lab(LabProblem::Script(error)));
                Arc::new(broken)
            }
        };
        Ok(Entrant::Program(program))
    }

    pub fn seating(&self, typed: &str) -> Result<Seating, Failure> {
        Ok(match self.entrant(typed)? {
            Entrant::Named(name) => Seating::of(name.parse()?),
            Entrant::Program(program) => Seating::of_program(program, mark_of(typed)?),
        })
    }
}

/// The one that a player's file gives in a comment.
fn mark_of(typed: &str) -> Result<Option<TeamMark>, Failure> {
    if !is_file(typed) {
        return Ok(None);
    }
    let path = Path::new(typed);
    let file = ProgramFile::read(path, File::open(path), None).map_err(LabProblem::Script)?;
    Ok(hand_in::mark_in(file.source()).transpose().unwrap_or_else(|error| {
        tell(translated(
            &warning().colon(&Text::verbatim(format!("{typed}: {error}"))),
        ));
        None
    }))
}
