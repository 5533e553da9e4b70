//! Tests that an interrupted command fails, leaves earlier output files unchanged, and leaves nothing else behind.

use std::io::Read;
use std::process::Child;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::ending::{status_after, wait_until};
use super::*;

const PLAY: &str = "play --sim --seed 1 --profile ideal --uncalibrated --cross negamax --square negamax --yes";

/// Whether the process has installed handlers for SIGINT and SIGTERM, which a command does when its work begins.
fn catches_ctrl_c(child: &Child) -> bool {
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
    let both = 1 << (Signal::SIGINT as u32 - 1) | 1 << (Signal::SIGTERM as u32 - 1);
    u64::from_str_radix(mask.trim(), 16).unwrap() & both == both
}

fn start(folder: &Folder, arguments: &str) -> Child {
    let mut command = folder.command(arguments);
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    command.spawn().unwrap()
}

#[test]
fn an_interrupted_command_fails_and_leaves_the_earlier_outputs_as_they_were() {
    let folder = Folder::new();
    folder.write("world.toml", "[[check]]\ncollisions = 0");
    folder.write("still.aseba", "var x");
    folder.write("positions.txt", "4455\n4\n");
    let play = format!("{PLAY} --record match.jsonl --paper paper.svg --games");
    for (complete, endless) in [
        (
            "tournament random negamax --csv standings.csv",
            "tournament --game othello mcts mcts:4000 --games 100000 --csv standings.csv",
        ),
        (
            "arena random random --export games.jsonl",
            "arena --game othello mcts random --games 1000000 --export games.jsonl",
        ),
        (
            "perft 2",
            "arena random random --games 1000000000000 --export new.jsonl",
        ),
        ("perft 2", "perft --game othello 13"),
        ("perft 2", "solve --game connect-four --positions positions.txt"),
        ("perft 2", "solve --game othello --time 3000"),
        ("perft 2", "grade mcts:1000000"),
        ("perft 2", "lab human human"),
        (
            "test world.toml --for 1 --csv runs",
            "test world.toml --for 600 --seeds 5000 --csv runs --every 60 --pictures new",
        ),
        (
            "run still.aseba --sim --for 1 --trace pen.csv",
            "run still.aseba --sim --for 3000 --speed 1 --trace pen.csv",
        ),
        (&format!("{play} 1 --speed max"), &format!("{play} 100")),
    ] {
        folder.json(complete);
        let before = folder.users_files();
        for signal in [Signal::SIGINT, Signal::SIGTERM] {
            let mut child = start(&folder, endless);
            wait_until(|| catches_ctrl_c(&child));
            assert_eq!(status_after(signal, &mut child), Some(1), "{endless}");
            assert!(folder.users_files() == before, "{endless}");
        }
    }
}

#[test]
fn an_interrupted_trial_or_campaign_fails_and_leaves_no_file() {
    for command in ["trial --matches 1000000 --pictures new", "campaign --matches 1000000"] {
        let folder = Folder::new();
        let mut child = start(&folder, command);
        // Wait for the thread pool to appear, which shows that the work has begun.
        wait_until(|| std::fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count() > 1);
        assert_ne!(status_after(Signal::SIGTERM, &mut child), Some(0), "{command}");
        assert!(folder.users_files().is_empty(), "{command}");
    }
}

#[test]
fn leaving_an_open_ended_match_saves_its_recording() {
    let folder = Folder::new();
    for _ in 0..2 {
        let mut host = served::Running::start(&folder, &format!("{PLAY} --speed 20 --record match.jsonl"));
        host.until("move");
        assert_eq!(host.signal(Signal::SIGINT), Some(0));
        assert!(each(&folder.json("replay match.jsonl"), "move", "xy")[0].is_number());
    }
}

#[test]
fn no_interrupted_command_leaves_an_outside_program_running() {
    for command in ["grade", "arena random", "tournament random", "lab random"] {
        let folder = Folder::new();
        let mut command = folder.command(&format!("{command} --move-time 3000"));
        command.arg("exec:sleep 3000 & touch started; wait");
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        wait_until(|| folder.path("started").exists());
        kill(Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
        // The outside program inherits this pipe, so it closes only when that program and its children have exited.
        let mut errors = String::new();
        let mut pipe = child.stderr.take().unwrap();
        let reader = std::thread::spawn(move || pipe.read_to_string(&mut errors).map(|_| errors));
        wait_until(|| reader.is_finished());
        assert!(reader.join().unwrap().unwrap().contains("was interrupted"));
        assert_eq!(child.wait().unwrap().code(), Some(1));
    }
}
