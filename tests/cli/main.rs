//! End-to-end tests that run the `morpion` binary as its users do.

mod bad_input;
#[cfg(target_os = "linux")]
mod ending;
#[cfg(target_os = "linux")]
mod full_screen;
#[cfg(target_os = "linux")]
mod interrupted;
mod lab;
mod languages;
#[cfg(target_os = "linux")]
mod links;
mod marks;
mod outputs;
mod pen_paths;
mod players;
mod programs;
mod report;
#[cfg(target_os = "linux")]
mod room;
#[cfg(target_os = "linux")]
mod served;
mod simulated;
#[cfg(target_os = "linux")]
mod snapshots;
mod stored;
mod two_programs;
#[cfg(target_os = "linux")]
mod web;
mod worlds;

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

/// An empty temporary folder in which a test runs `morpion`. It also holds Morpion's data and cache folders.
struct Folder(tempfile::TempDir);

struct Outcome {
    status: i32,
    out: String,
    errors: String,
}

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// Returns every path in this folder, with each file's contents, except for Morpion's own data and cache folders.
    fn users_files(&self) -> Vec<(PathBuf, Option<Vec<u8>>)> {
        let is_the_users = |entry: &walkdir::DirEntry| entry.file_name() != "data" && entry.file_name() != "cache";
        let walk = walkdir::WalkDir::new(self.0.path()).min_depth(1).sort_by_file_name();
        let paths = walk
            .into_iter()
            .filter_entry(is_the_users)
            .map(|entry| entry.unwrap().into_path());
        paths.map(|path| (path.clone(), std::fs::read(path).ok())).collect()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_morpion"));
        command.args(["--data-dir", "data"]).args(arguments.split_whitespace());
        if !arguments.contains("--lang") {
            // Force English, so that the tests do not depend on the computer's language.
            command.args(["--lang", "en"]);
        }
        command.env("XDG_CACHE_HOME", self.path("cache"));
        command.current_dir(self.0.path()).stdin(Stdio::null());
        command
    }

    fn run(&self, arguments: &str) -> Outcome {
        self.run_typing(arguments, "")
    }

    /// Runs a command with `typed` as the whole of its standard input.
    fn run_typing(&self, arguments: &str, typed: &str) -> Outcome {
        let mut input = tempfile::tempfile().unwrap();
        input.write_all(typed.as_bytes()).and_then(|()| input.rewind()).unwrap();
        let output = self.command(arguments).stdin(input).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome {
            status: output.status.code().unwrap(),
            out: text(output.stdout),
            errors: text(output.stderr),
        }
    }

    /// Runs a command that must succeed, and returns its lines of JSON.
    fn json(&self, arguments: &str) -> Vec<Value> {
        let outcome = self.run(&format!("{arguments} --json"));
        assert_eq!(outcome.status, 0, "{arguments}\n{}{}", outcome.out, outcome.errors);
        outcome.lines()
    }

    /// Runs a command, and asserts that it exits with `status` and prints each of `words` on standard output or error.
    fn fails(&self, arguments: &str, status: i32, words: &[&str]) {
        let Outcome {
            status: found,
            out,
            errors,
        } = self.run(arguments);
        assert_eq!(found, status, "{arguments}\n{errors}");
        assert!(
            words.iter().all(|words| errors.contains(words) || out.contains(words)),
            "{arguments}\n{out}{errors}"
        );
    }
}

impl Outcome {
    fn lines(&self) -> Vec<Value> {
        self.out
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

/// Returns a JSON array with the value of `field` from each event whose kind is `event`.
fn each(events: &[Value], event: &str, field: &str) -> Value {
    events
        .iter()
        .filter(|line| line["event"] == event)
        .map(|line| line[field].clone())
        .collect()
}
