//! Holds the source to the table of folders in `docs/architecture.md`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

const FILES: &[&str] = &[
    "fs::",
    "File::",
    ".exists()",
    ".is_file()",
    ".is_dir()",
    ".metadata()",
    ".canonicalize()",
];
const CLOCKS: &[&str] = &["Instant", "SystemTime", "::now(", "TimeZone::system"];
const THREADS: &[&str] = &["thread::", "rayon"];
const OTHER_IO: &[&str] = &[
    "std::net",
    "std::env",
    "std::process",
    "tokio::",
    "println!",
    "stdin(",
    "stdout(",
    "stderr(",
];

/// They tie the parts together, or test them.
const OUTSIDE_THE_TABLE: &[&str] = &["fuzz", "lib", "main", "native", "python", "scenario_tests", "testing"];
/// The library offers the whole command line as `morpion::lab::command_line`.
const ONE_EXCEPTION: &str =
    "pub use crate::native::{general_command_line, lab_command_line as command_line, solvable_command_line};";

struct Part {
    name: String,
    /// What it may use of the outside world, as the table words it.
    outside: String,
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn parts() -> Vec<Part> {
    let document = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let rows = document
        .lines()
        .skip_while(|line| !line.starts_with("| Folder |"))
        .skip(2);
    let part = |row: &str| {
        let cells: Vec<&str> = row.trim_matches('|').split('|').map(str::trim).collect();
        Part {
            name: cells[0].trim_matches('`').to_owned(),
            outside: cells[cells.len() - 1].to_owned(),
        }
    };
    rows.take_while(|line| line.starts_with('|')).map(part).collect()
}

fn rust_files(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        return fs::read_dir(path)
            .unwrap()
            .flat_map(|entry| rust_files(&entry.unwrap().path()))
            .collect();
    }
    let file = path.with_extension("rs");
    let is_source = path.extension().is_none_or(|ending| ending == "rs") && !file.ends_with("tests.rs");
    if is_source && file.is_file() {
        vec![file]
    } else {
        Vec::new()
    }
}

/// Without its comments and its unit tests.
fn code_of(source: &str) -> String {
    let lines = source.lines().take_while(|line| *line != "mod tests {");
    lines
        .filter(|line| !line.trim().starts_with("//") && *line != ONE_EXCEPTION)
        .collect::<Vec<_>>()
        .join("\n")
}

/// `depth` is how many `super::` it takes to reach the crate's root.
fn violations(code: &str, depth: usize, part: &Part, parts: &[Part]) -> Vec<String> {
    let mut found = Vec::new();
    let position = |name: &str| parts.iter().position(|part| part.name == name);
    for after in code.split("crate::").skip(1) {
        let used: String = after.chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect();
        if position(&used).is_none() || position(&used) > position(&part.name) {
            found.push(format!("uses `crate::{used}`, which is not above it"));
        }
    }
    if code.contains(&"super::".repeat(depth)) {
        found.push("reaches the crate's root by `super`".to_owned());
    }
    let forbidden = match part.outside.as_str() {
        "none" => [FILES, CLOCKS, THREADS, OTHER_IO].concat(),
        "reads a caller's file" => [CLOCKS, THREADS, OTHER_IO].concat(),
        "threads" => [FILES, CLOCKS, OTHER_IO].concat(),
        "any" => Vec::new(),
        other => panic!("the table says `{other}` of {}", part.name),
    };
    for word in forbidden {
        // `ProgramFile::` is not `File::`.
        let stands_alone =
            |(at, _): (usize, &str)| word.starts_with(['.', ':']) || !code[..at].ends_with(char::is_alphanumeric);
        if code.match_indices(word).any(stands_alone) {
            found.push(format!("uses `{word}`"));
        }
    }
    found
}

#[test]
fn the_table_names_every_folder() {
    let stem =
        |entry: std::io::Result<fs::DirEntry>| entry.unwrap().path().file_stem().unwrap().to_str().unwrap().to_owned();
    let mut present: BTreeSet<String> = fs::read_dir(root().join("src")).unwrap().map(stem).collect();
    present.retain(|name| !OUTSIDE_THE_TABLE.contains(&name.as_str()) && !name.starts_with('.'));
    assert_eq!(
        parts().into_iter().map(|part| part.name).collect::<BTreeSet<_>>(),
        present
    );
}

#[test]
fn each_folder_uses_only_those_above_it_and_only_its_share_of_the_outside_world() {
    let parts = parts();
    let source = root().join("src");
    let mut found = Vec::new();
    for part in &parts {
        let files = rust_files(&source.join(&part.name));
        assert!(!files.is_empty(), "{} has no source", part.name);
        for file in files {
            let name = file.strip_prefix(&source).unwrap();
            let depth = name.components().count() - usize::from(name.ends_with("mod.rs"));
            for violation in violations(&code_of(&fs::read_to_string(&file).unwrap()), depth, part, &parts) {
                found.push(format!("{} {violation}", name.display()));
            }
        }
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn each_kind_of_violation_is_seen() {
    let parts = parts();
    let table = parts.iter().find(|part| part.name == "table").unwrap();
    for code in [
        "use crate::classroom::Classroom;",
        "use crate::{game, cli};",
        "use super::super::cli;",
        "std::fs::read(path)",
        "Instant::now()",
        "jiff::Timestamp::now()",
        "std::thread::sleep(pause)",
    ] {
        assert!(!violations(code, 2, table, &parts).is_empty(), "{code}");
    }
    assert!(
        violations(
            "use crate::game::Cell; use super::Role; ProgramFile::parse()",
            2,
            table,
            &parts
        )
        .is_empty()
    );
}
