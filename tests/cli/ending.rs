//! Tests of how `play` exits when its output is blocked, or when a robot does not confirm that it has stopped.

use std::io::Read;
use std::os::fd::OwnedFd;
use std::process::Child;
use std::time::Duration;

use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::sys::signal::{Signal, kill};
use nix::sys::termios::{FlowArg, tcflow};
use nix::unistd::Pid;
use serde_json::json;

use super::served::Served;
use super::web::Site;
use super::*;

const JOURNAL: &str = "data/simulated/matches/0001.jsonl";

pub fn open_terminal() -> nix::pty::OpenptyResult {
    let size = nix::pty::Winsize {
        ws_row: 30,
        ws_col: 100,
        ws_xpixel: 0,
        ws_ypixel: 0,
    };
    nix::pty::openpty(&size, None).unwrap()
}

pub fn wait_until(mut has_happened: impl FnMut() -> bool) {
    for _ in 0..6000 {
        if has_happened() {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("it never happened");
}

pub fn status_after(signal: Signal, child: &mut Child) -> Option<i32> {
    kill(Pid::from_raw(child.id() as i32), signal).unwrap();
    wait_until(|| child.try_wait().unwrap().is_some());
    child.wait().unwrap().code()
}

/// Returns both ends of a pipe whose buffer is full, so that any further write blocks.
fn full_pipe() -> (std::io::PipeReader, OwnedFd) {
    let (reader, mut writer) = std::io::pipe().unwrap();
    fcntl(&writer, FcntlArg::F_SETFL(OFlag::O_NONBLOCK)).unwrap();
    while writer.write(b"x").is_ok() {}
    fcntl(&writer, FcntlArg::F_SETFL(OFlag::empty())).unwrap();
    (reader, writer.into())
}

#[test]
fn a_signal_ends_a_match_whose_output_nobody_reads() {
    for signal in [Signal::SIGINT, Signal::SIGTERM] {
        let folder = Folder::new();
        let (_unread, output) = full_pipe();
        let mut command = folder.command("play --sim --seed 1 --uncalibrated --cross negamax --square negamax");
        let mut child = command.stdout(output).stderr(Stdio::null()).spawn().unwrap();
        // Each event is stored just before it is printed, so once the journal exists, the host is writing to the full
        // pipe.
        wait_until(|| folder.path(JOURNAL).exists());
        assert_eq!(status_after(signal, &mut child), Some(0));
    }
}

#[test]
fn a_signal_ends_a_match_on_a_terminal_that_is_held() {
    let folder = Folder::new();
    let terminal = open_terminal();
    let end = || terminal.slave.try_clone().unwrap();
    let mut command = folder.command("play --sim --seed 1 --uncalibrated");
    let mut child = command.stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();
    let mut screen = std::fs::File::from(terminal.master.try_clone().unwrap());
    std::thread::spawn(move || std::io::copy(&mut screen, &mut std::io::sink()));
    wait_until(|| folder.path(JOURNAL).exists());
    tcflow(&terminal.slave, FlowArg::TCOOFF).unwrap();
    assert_eq!(status_after(Signal::SIGTERM, &mut child), Some(0));
}

#[test]
fn play_ends_when_its_terminal_is_closed() {
    let folder = Folder::new();
    let terminal = open_terminal();
    // Unlike the original, the copy is not inherited, so dropping it really closes the terminal.
    let mut screen = std::fs::File::from(terminal.master.try_clone().unwrap());
    drop(terminal.master);
    let end = || terminal.slave.try_clone().unwrap();
    let robots = Served::start(&folder, "--speed 5 --web 0");
    let mut command = folder.command(&format!("play {}", robots.targets()));
    let mut child = command.stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();
    wait_until(|| {
        std::io::Read::read(&mut screen, &mut [0; 65536]).is_ok() && folder.path("data/matches/0001.jsonl").exists()
    });
    drop(screen);
    // The view looks for keys every 60 ms, and must find the terminal closed before it hears the signal.
    robots.wait(1.0);
    assert!(status_after(Signal::SIGHUP, &mut child).is_some());
}

#[test]
fn play_fails_when_a_robot_is_not_seen_to_stop() {
    let folder = Folder::new();
    let mut robots = Served::start(&folder, "--speed 5");
    let mut command = folder.command(&format!("play {}", robots.targets()));
    let mut host = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let has =
        |event| std::fs::read_to_string(folder.path("data/matches/0001.jsonl")).is_ok_and(|all| all.contains(event));
    wait_until(|| has("\"ready\""));
    robots.process.say("off drawer");
    wait_until(|| has("\"away\""));
    assert_eq!(status_after(Signal::SIGINT, &mut host), Some(1));
    let mut errors = String::new();
    host.stderr.unwrap().read_to_string(&mut errors).unwrap();
    assert!(
        errors.contains("the drawer did not confirm") && errors.contains("error: the robots' stop"),
        "{errors}"
    );
}

#[test]
fn the_page_is_told_of_such_a_robot_and_play_fails_when_it_is_closed() {
    let folder = Folder::new();
    let mut robots = Served::start(&folder, "--speed 5");
    let mut site = Site::start(&folder, &format!("play {} --web 0", robots.targets()));
    site.process.until("ready");
    robots.process.say("off drawer");
    site.process.until("away");
    let mut teacher = site.teacher();
    teacher.send(json!({ "action": "leave" }));
    assert_eq!(
        teacher.until(|state| state["stage"] == "welcome")["trouble"]["kind"],
        "motors"
    );
    assert_eq!(site.process.signal(Signal::SIGINT), Some(1));
}
