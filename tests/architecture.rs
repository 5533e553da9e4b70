//! Checks that the source obeys the dependency order and the I/O limits in the table of folders in
//! `docs/internals/architecture.md`.

use std::fs;
use std::path::Path;

const FILES: &str = "fs:: File:: .exists() .is_file() .is_dir() .metadata() .canonicalize()";
const THREADS: &str = "thread:: rayon";
const CLOCKS_AND_OTHER_IO: &str =
    "Instant SystemTime ::now( TimeZone::system std::net std::env std::process tokio:: println! stdin( stdout( stderr(";

struct Folder {
    /// The folder's module path, such as `games::rules::`.
    module: String,
    /// The folder's "Outside world" column in the table, which says what I/O it may use, such as `none` or `threads`.
    outside: String,
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn folders() -> Vec<Folder> {
    let document = fs::read_to_string(root().join("docs/internals/architecture.md")).unwrap();
    let table = document.lines().skip_while(|line| !line.starts_with("| Folder |"));
    let folder = |row: &str| {
        let cells: Vec<&str> = row.trim_matches('|').split('|').map(str::trim).collect();
        Folder {
            module: format!("{}::", cells[0].trim_matches('`').replace('/', "::")),
            outside: cells[cells.len() - 1].to_owned(),
        }
    };
    table
        .skip(2)
        .take_while(|line| line.starts_with('|'))
        .map(folder)
        .collect()
}

/// Returns the table's row number for the innermost folder that contains the item at the module path `path`.
fn row_of(path: &str, folders: &[Folder]) -> Option<usize> {
    let rows = (0..folders.len()).filter(|row| format!("{path}::").starts_with(&folders[*row].module));
    rows.max_by_key(|row| folders[*row].module.len())
}

fn violations(module: &str, source: &str, folders: &[Folder]) -> Vec<String> {
    let Some(row) = row_of(module, folders) else {
        return vec!["is in no folder of the table".to_owned()];
    };
    let lines = source.lines().take_while(|line| *line != "mod tests {");
    let mut code: String = lines.filter(|line| !line.trim().starts_with("//")).collect();
    let names: Vec<&str> = module.split("::").collect();
    for kept in 0..names.len() {
        let ancestor = [&["crate"], &names[..kept], &[""]].concat().join("::");
        code = code.replace(&"super::".repeat(names.len() - kept), &ancestor);
    }
    let mut found = Vec::new();
    for after in code.split("crate::").skip(1) {
        let is_in_a_path = |letter: &char| letter.is_alphanumeric() || "_:".contains(*letter);
        let used: String = after.chars().take_while(is_in_a_path).collect();
        if row_of(&used, folders).is_none_or(|used_row| used_row > row) {
            found.push(format!("uses `crate::{used}`, which is not above it"));
        }
    }
    let forbidden = match folders[row].outside.as_str() {
        "none" => vec![FILES, THREADS, CLOCKS_AND_OTHER_IO],
        "reads a caller's file" => vec![THREADS, CLOCKS_AND_OTHER_IO],
        "threads" => vec![FILES, CLOCKS_AND_OTHER_IO],
        "any" => Vec::new(),
        other => panic!("the table says `{other}` of {module}"),
    };
    for word in forbidden.into_iter().flat_map(str::split_whitespace) {
        // Match only at the start of an identifier, so that `ProgramFile::` does not count as `File::`.
        let stands_alone =
            |(at, _): (usize, &str)| word.starts_with(['.', ':']) || !code[..at].ends_with(char::is_alphanumeric);
        if code.match_indices(word).any(stands_alone) {
            found.push(format!("uses `{word}`"));
        }
    }
    found
}

#[test]
fn each_folder_uses_only_those_above_it_and_only_its_share_of_the_outside_world() {
    let (folders, source) = (folders(), root().join("src"));
    let mut found = Vec::new();
    // Skip the files directly in `src/`. They tie the folders together, so they may use any of them.
    for entry in walkdir::WalkDir::new(&source).min_depth(2) {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(&source).unwrap().to_str().unwrap().replace('\\', "/");
        if let Some(stem) = name.strip_suffix(".rs").filter(|stem| !stem.contains("tests")) {
            let module = stem.trim_end_matches("/mod").replace('/', "::");
            let code = fs::read_to_string(&path).unwrap();
            let is_only_a_list = code
                .lines()
                .all(|line| line.is_empty() || line.contains("mod ") || line.starts_with(['/', '#']));
            if !is_only_a_list {
                found.extend(
                    violations(&module, &code, &folders)
                        .iter()
                        .map(|what| format!("{name} {what}")),
                );
            }
        }
    }
    assert!(found.is_empty(), "{found:#?}");
    for Folder { module, .. } in folders {
        assert!(source.join(module.replace("::", "/")).is_dir(), "{module} is missing");
    }
}

#[test]
fn each_kind_of_violation_is_seen() {
    let folders = folders();
    let count = |code| violations("robots::table::guide", code, &folders).len();
    for code in [
        "use crate::classroom::Classroom;",
        "use crate::{games, cli};",
        "use super::super::transport::Connection;",
        "use super::super::super::cli;",
        "std::fs::read(path)",
        "Instant::now()",
        "jiff::Timestamp::now()",
        "std::thread::sleep(pause)",
    ] {
        assert!(count(code) > 0, "{code}");
    }
    assert_eq!(
        count("use crate::games::rules::Cell; use super::Role; ProgramFile::parse()"),
        0
    );
}
