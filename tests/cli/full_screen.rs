//! Tests of the full-screen view of a match, through a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::sync::{Arc, Mutex};

use super::ending::{open_terminal, wait_until};
use super::*;

#[test]
fn the_arrow_keys_move_a_visible_cursor_and_change_no_player() {
    let folder = Folder::new();
    let terminal = open_terminal();
    let end = || terminal.slave.try_clone().unwrap();
    let mut command = folder.command("play --sim --speed 20 --seed 1 --lang en --square negamax");
    let mut child = command.stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();
    let mut keyboard = File::from(terminal.master);
    let mut output = keyboard.try_clone().unwrap();
    let shown = Arc::new(Mutex::new(Vec::new()));
    let written = shown.clone();
    std::thread::spawn(move || {
        let mut bytes = [0; 4096];
        while let Ok(count @ 1..) = output.read(&mut bytes) {
            written.lock().unwrap().extend(&bytes[..count]);
        }
    });
    let shows = |text: &str| String::from_utf8_lossy(&shown.lock().unwrap()).contains(text);

    wait_until(|| shows("begin"));
    write!(keyboard, "\r").unwrap();
    wait_until(|| shows("[.]"));
    let (up, right) = ("\x1b[A", "\x1b[C");
    write!(keyboard, "{up}{up}{right}\r").unwrap();
    let journal = || std::fs::read_to_string(folder.path("data/simulated/matches/0001.jsonl")).unwrap_or_default();
    wait_until(|| journal().matches(r#""event":"move""#).count() == 2);
    write!(keyboard, "q").unwrap();
    assert!(child.wait().unwrap().success());
    assert!(journal().contains(r#""mark":"cross","xy":31"#), "{}", journal());
}
