//! Finds the programs that a class has handed in, and gives each a distinct name that identifies its author. `grade`,
//! `tournament` and `test` share this module.

use std::path::{Component, Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::failure::Failure;
use super::language::translate;
use super::output_streams::{printable, tell};
use crate::classroom::problem::LabProblem;
use crate::message::{Text, text};
use crate::native::child_player::ChildPlayer;

/// The file extensions of handed-in programs. The `.txt` forms are there because Notepad adds `.txt` to any name.
const ENDINGS: [&str; 4] = [".aseba", ".aesl", ".aseba.txt", ".aesl.txt"];

/// One participant that was named on the command line: a program's file, a built-in searcher or an `exec:` command.
pub struct HandInEntry {
    /// The argument as it was typed or, for a file that was found in a folder, that file's path.
    pub typed: String,
    /// The name for tables of results, such as `team-a/player`.
    pub name: String,
    /// For a file, the number of trailing path components that `name` consists of. `None` for a searcher or a command.
    depth: Option<usize>,
}

impl HandInEntry {
    pub fn of_argument(typed: &str) -> Self {
        if is_file(typed) {
            return Self::of_file(Path::new(typed), 1);
        }
        Self {
            typed: typed.to_owned(),
            name: typed.to_owned(),
            depth: None,
        }
    }

    fn of_file(path: &Path, depth: usize) -> Self {
        Self {
            typed: path.display().to_string(),
            name: tail_of(&path.with_file_name(name_of(path)), depth),
            depth: Some(depth),
        }
    }
}

/// Returns one entry for each argument. Unlike [`find`], it does not expand folders.
pub fn named(arguments: &[String]) -> Vec<HandInEntry> {
    with_distinct_names(arguments.iter().map(|typed| HandInEntry::of_argument(typed)).collect())
}

/// Returns the entries for the arguments, with each folder expanded to the programs in it, at any depth. Files that are
/// skipped are listed on standard error.
pub fn find(arguments: &[String]) -> Result<Vec<HandInEntry>, Failure> {
    let is_folder = |typed: &String| Path::new(typed).is_dir();
    // If several folders are given, each entry's name includes its folder's name, which says whose file it is.
    let own_name = usize::from(arguments.iter().filter(|typed| is_folder(typed)).count() > 1);
    let mut entries = Vec::new();
    for typed in arguments {
        if is_folder(typed) {
            let programs = programs_in(Path::new(typed))?.into_iter();
            entries.extend(programs.map(|file| HandInEntry::of_file(file.path(), file.depth() + own_name)));
        } else {
            entries.push(HandInEntry::of_argument(typed));
        }
    }
    Ok(with_distinct_names(entries))
}

/// Returns the file's name without its extension. A double extension such as `.aseba.txt` is removed as a whole.
pub fn name_of(path: &Path) -> String {
    let stem = Path::new(path.file_stem().unwrap_or_default());
    let is_doubled = has_an_ending(path) && has_an_ending(stem);
    let stem = if is_doubled {
        stem.with_extension("")
    } else {
        stem.to_owned()
    };
    stem.to_string_lossy().into_owned()
}

fn has_an_ending(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    ENDINGS.iter().any(|ending| name.ends_with(ending))
}

fn programs_in(folder: &Path) -> Result<Vec<DirEntry>, Failure> {
    let mut programs = Vec::new();
    let mut walk = WalkDir::new(folder)
        .min_depth(1)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    while let Some(found) = walk.next() {
        let entry = match found {
            Ok(entry) => entry,
            Err(error) => {
                let cause = error.io_error().map_or(error.to_string(), ToString::to_string);
                let reason = text!("hand_in.left_out.unreadable", cause);
                tell_left_out(error.path().unwrap_or(folder), &reason);
                continue;
            }
        };
        if let Some(reason) = reason_to_leave_out(&entry) {
            tell_left_out(entry.path(), &reason);
            if entry.file_type().is_dir() {
                walk.skip_current_dir();
            }
        } else if entry.file_type().is_file() {
            programs.push(entry);
        }
    }
    if programs.is_empty() {
        return Err(LabProblem::NoPlayersIn(folder.to_owned()).into());
    }
    Ok(programs)
}

fn reason_to_leave_out(entry: &DirEntry) -> Option<Text> {
    if entry.file_name().as_encoded_bytes().starts_with(b".") {
        return Some(text!("hand_in.left_out.hidden"));
    }
    if entry.file_type().is_dir() {
        let is_empty = entry.path().read_dir().is_ok_and(|mut files| files.next().is_none());
        return is_empty.then(|| text!("hand_in.left_out.empty_folder"));
    }
    (!entry.file_type().is_file() || !has_an_ending(entry.path())).then(|| text!("hand_in.left_out.other_kind"))
}

fn tell_left_out(path: &Path, reason: &Text) {
    let path = printable(&path.display().to_string());
    tell(translate!("hand_in.left_out.note", path, reason));
}

/// Makes the names of different files distinct. A shared name is extended with its parent folders or, if that is not
/// enough, with the file's extension.
fn with_distinct_names(entries: Vec<HandInEntry>) -> Vec<HandInEntry> {
    let distinct_name = |entry: &HandInEntry| {
        let path = Path::new(&entry.typed);
        let is_namesake = |other: &&HandInEntry| other.name == entry.name && other.typed != entry.typed;
        let namesakes: Vec<&Path> = entries
            .iter()
            .filter(is_namesake)
            .map(|other| Path::new(&other.typed))
            .collect();
        let least = entry.depth.filter(|_| !namesakes.is_empty())?;
        let distinct_tail = |shape: fn(&Path) -> PathBuf| {
            let is_distinct = |depth: &usize| {
                let own = tail_of(&shape(path), *depth);
                namesakes.iter().all(|other| tail_of(&shape(other), *depth) != own)
            };
            let depth = (least..=components_of(path).len()).find(is_distinct)?;
            Some(tail_of(&shape(path), depth))
        };
        distinct_tail(|path| path.with_file_name(name_of(path))).or_else(|| distinct_tail(Path::to_owned))
    };
    let names: Vec<Option<String>> = entries.iter().map(distinct_name).collect();
    let rename = |(entry, name): (HandInEntry, Option<String>)| HandInEntry {
        name: name.unwrap_or(entry.name),
        ..entry
    };
    entries.into_iter().zip(names).map(rename).collect()
}

/// The last `depth` components of a path, with `/` between them on every system.
fn tail_of(path: &Path, depth: usize) -> String {
    let components = components_of(path);
    components[components.len().saturating_sub(depth)..].join("/")
}

/// Returns the components of the absolute form of `path`, so that a file in the working folder has parent folders too.
fn components_of(path: &Path) -> Vec<String> {
    let mut names = Vec::new();
    for component in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        match component {
            Component::Normal(name) => names.push(name.to_string_lossy().into_owned()),
            Component::ParentDir => drop(names.pop()),
            Component::Prefix(_) | Component::RootDir | Component::CurDir => {}
        }
    }
    names
}

pub(super) fn is_command(typed: &str) -> bool {
    typed.starts_with(ChildPlayer::PREFIX)
}

pub fn is_file(typed: &str) -> bool {
    let lower = typed.to_lowercase();
    let has_an_ending = [".aseba", ".aesl", ".txt"].iter().any(|ending| lower.ends_with(ending));
    !is_command(typed) && (has_an_ending || typed.contains(std::path::is_separator))
}
