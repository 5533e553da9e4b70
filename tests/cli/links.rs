//! Tests of the host over real sockets and pseudo-terminals, with `morpion sim` as the robots.

use std::io::{BufRead, BufReader};
use std::time::Duration;

use nix::sys::signal::Signal;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use super::served::{Cable, Running, Served};
use super::*;

const MOVES: &str = "22,11,21,12,23";
const DRIVE_AND_SAY_SO: &str = r#"<network><event size="0" name="driving"/>
<node nodeId="1" name="thymio-II">motor.left.target = 100
emit driving</node></network>"#;

fn plays_a_match(options: &str) {
    let folder = Folder::new();
    let served = Served::start(&folder, options);
    let events = folder.json(&format!("play {} --moves 22,{MOVES}", served.targets()));
    assert_eq!(each(&events, "refused", "xy"), json!([22]));
    assert_eq!(each(&events, "game_over", "winner"), json!(["cross"]));
    assert!(served.shows(&folder, MOVES));
}

#[test]
fn a_match_over_tcp() {
    plays_a_match("--speed 3 --firmware 9,14 --profile typical");
}

#[test]
fn a_match_over_pseudo_terminals() {
    plays_a_match("--speed 10 --pty");
}

#[test]
fn a_match_over_one_lossy_dongle() {
    plays_a_match("--speed 10 --pty --loss 20 --firmware 12");
}

#[test]
fn ctrl_c_in_mid_mark_stops_the_drawer_and_resume_finishes_the_mark() {
    let folder = Folder::new();
    let served = Served::start(&folder, "--speed 5 --web 0");
    let mut host = Running::start(&folder, &format!("play {} --moves 31", served.targets()));
    host.until("move");
    served.wait(2.0);
    assert_eq!(host.signal(Signal::SIGINT), Some(0));
    // If the drawer had not stopped, it would finish its mark during this wait, and the next host would report the mark
    // as drawn immediately.
    served.wait(20.0);
    let events = folder.json("play --resume --moves=");
    let time = |event| each(&events, event, "time")[0].as_f64().unwrap();
    assert!(time("drawn") > time("ready"), "{events:?}");
    assert!(served.shows(&folder, "31"));
}

/// This test kills the host at 3 random moments by default. Set the environment variable `KILLS=50` for the full check.
#[test]
fn a_host_killed_at_any_moment_resumes_and_finishes_the_match() {
    let mut chance = rand_pcg::Pcg64Mcg::seed_from_u64(1);
    for _ in 0..std::env::var("KILLS").map_or(3, |kills| kills.parse().unwrap()) {
        let folder = Folder::new();
        let served = Served::start(&folder, "--speed 20");
        let play = format!(
            "play {} --cross negamax --square negamax --games 1 --yes",
            served.targets()
        );
        let mut host = Running::start(&folder, &play);
        std::thread::sleep(Duration::from_millis(chance.random_range(0..7000)));
        host.signal(Signal::SIGKILL);
        folder.json(&format!("{play} --resume"));
        let events = folder.json("replay last");
        assert_eq!(
            each(&events, "game_over", "score"),
            json!([{ "cross": 0, "square": 0, "draws": 1 }])
        );
        let moves = each(&events, "move", "xy");
        assert_eq!(each(&events, "drawn", "xy"), moves);
        assert!(served.shows(&folder, moves.to_string().trim_matches(['[', ']'])));
    }
}

#[test]
fn play_goes_on_when_a_pulled_cable_is_put_back() {
    let folder = Folder::new();
    let served = Served::start(&folder, "--speed 10");
    let cable = Cable::plug(folder.path("ttyACM0"), &served.master);
    let mut host = Running::start(
        &folder,
        &format!("play --master ./ttyACM0 --drawer {} --moves {MOVES}", served.drawer),
    );
    host.until("drawn");
    drop(cable);
    let away = host.until("away");
    let _cable = Cable::plug(folder.path("ttyACM0"), &served.master);
    let drawn = host.until("move");
    println!(
        "play went on after {:.1} s",
        drawn["time"].as_f64().unwrap() - away["time"].as_f64().unwrap()
    );
    assert_eq!(host.until("game_over")["winner"], "cross");
    host.until("parked");
    assert!(served.shows(&folder, MOVES));
}

/// Opens a simulated robot's serial port exclusively, as another program would, so that Morpion cannot open it.
fn hold(target: &str) -> Box<dyn serialport::SerialPort> {
    serialport::new(target.trim_start_matches("ser:"), 115_200)
        .open()
        .unwrap()
}

#[test]
fn a_port_that_is_held_for_a_moment_is_tried_again() {
    let folder = Folder::new();
    let served = Served::start(&folder, "--pty");
    let holder = hold(&served.master);
    let mut doctor = folder.command(&format!("doctor --json --target {}", served.master));
    let mut doctor = doctor
        .env("MORPION_LOG", "debug")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut log = BufReader::new(doctor.stderr.take().unwrap()).lines();
    assert!(log.any(|line| line.unwrap().contains(&format!("trying {} again", served.master))));
    drop(holder);
    log.for_each(drop);
    let diagnosis: Value = serde_json::from_slice(&doctor.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(
        fields(&diagnosis["robots"], "port"),
        json!([served.master]),
        "{diagnosis}"
    );
}

#[test]
fn a_port_that_stays_held_is_blamed_and_not_its_robot() {
    let folder = Folder::new();
    let served = Served::start(&folder, "--pty");
    let _holder = hold(&served.master);
    for command in [
        format!("doctor --target {}", served.master),
        format!("play {} --moves=", served.targets()),
    ] {
        folder.fails(
            &command,
            1,
            &[&format!("cannot open {}", served.master), "another program may hold it"],
        );
    }
}

#[test]
fn calibrating_over_a_link_stores_figures_that_play_uses_only_when_they_are_named() {
    let folder = Folder::new();
    let served = Served::start(&folder, "--speed 20");
    let found = folder
        .json(&format!(
            "calibrate --drawer {} --yes --calibration Blue",
            served.drawer
        ))
        .remove(0);
    assert!(
        (found["mm_per_s_per_unit"].as_f64().unwrap() - 0.34).abs() < 0.01,
        "{found}"
    );
    for (option, is_used) in [("", false), ("--calibration blue", true)] {
        let played = folder.run(&format!("play {} --moves= {option}", served.targets()));
        assert_eq!(
            played.errors.contains("calibrated as \"Blue\""),
            is_used,
            "{}",
            played.errors
        );
    }
}

#[test]
fn flashed_robots_play_after_a_power_cycle_and_a_host_picks_up_their_game() {
    let folder = Folder::new();
    let mut served = Served::start(&folder, "--speed 10 --web 0");
    let flashed = folder.run(&format!("flash --master {}", served.master));
    assert!(
        flashed.errors.contains("replaces the program") && flashed.out.contains("confirms"),
        "{}",
        flashed.errors
    );
    assert_eq!(
        folder.json(&format!("flash --uncalibrated --drawer {}", served.drawer))[0]["done"],
        "flashed"
    );
    let start = [
        "off master",
        "off drawer",
        "on master",
        "on drawer",
        "press drawer center",
        "press center",
    ];
    // The last three presses begin a game, confirm column 2 and confirm row 2.
    for line in start.into_iter().chain(["press center"; 3]) {
        served.process.say(line);
    }
    served.wait(30.0);
    let events = folder.json(&format!("play {} --moves 11", served.targets()));
    assert_eq!(each(&events, "move", "xy"), json!([22, 11]));
    assert_eq!(
        folder.json(&format!("flash --erase {}", served.targets()))[1]["done"],
        "erased"
    );
    assert!(served.shows(&folder, "22,11"));
}

fn doctor(options: &str, lines: &[&str]) -> Value {
    let folder = Folder::new();
    let mut served = Served::start(&folder, options);
    for line in lines {
        served.process.say(line);
    }
    let target = served.master.split('#').next().unwrap();
    let outcome = folder.run(&format!("doctor --json --target {target}"));
    let diagnosis = outcome.lines().remove(0);
    assert_eq!(outcome.status == 0, diagnosis["problems"] == json!([]));
    diagnosis
}

fn fields(list: &Value, field: &str) -> Value {
    list.as_array()
        .unwrap()
        .iter()
        .map(|entry| entry[field].clone())
        .collect()
}

#[test]
fn the_doctor_lists_healthy_robots_on_a_dongle() {
    let diagnosis = doctor("--loss 0 --firmware 9,13", &[]);
    assert_eq!(diagnosis["problems"], json!([]));
    assert_eq!(fields(&diagnosis["robots"], "firmware"), json!([9, 13]));
    assert_eq!(fields(&diagnosis["robots"], "node"), json!([33084, 33085]));
    assert_eq!(fields(&diagnosis["robots"], "battery_volts"), json!([3.9, 3.9]));
}

#[test]
fn the_doctor_names_a_low_battery_a_poor_link_and_twins() {
    assert_eq!(
        fields(&doctor("", &["battery master 3.3"])["problems"], "kind"),
        json!(["low_battery"])
    );
    assert_eq!(
        fields(&doctor("--loss 35", &["off drawer"])["problems"], "kind"),
        json!(["poor_link"])
    );
    assert_eq!(
        fields(&doctor("--loss 0", &["id drawer 33084"])["problems"], "kind"),
        json!(["same_node_id"])
    );
}

#[test]
fn the_doctor_finds_nothing_wrong_with_a_slow_radio() {
    let diagnosis = doctor("--radio-rate 6000", &[]);
    assert_eq!(diagnosis["problems"], json!([]));
    assert_eq!(fields(&diagnosis["robots"], "node"), json!([33084, 33085]));
}

#[test]
fn a_match_over_one_slow_dongle() {
    plays_a_match("--speed 10 --radio-rate 1000 --firmware 9,14");
}

#[test]
fn run_fails_when_its_stop_is_not_confirmed() {
    let folder = Folder::new();
    folder.write("drive.aesl", DRIVE_AND_SAY_SO);
    let served = Served::start(&folder, "--speed 3");
    let mut host = Running::start(&folder, &format!("run drive.aesl --target {}", served.drawer));
    host.until("driving");
    drop(served);
    assert_eq!(host.signal(Signal::SIGINT), Some(1));
}

#[test]
fn meeting_a_robot_stops_a_foreign_program_and_says_that_its_lights_go_out() {
    let folder = Folder::new();
    let served = Served::start(&folder, "--speed 3");
    folder.write("drive.aesl", DRIVE_AND_SAY_SO);
    let leave_running = |command: &str, event: &str| {
        let mut host = Running::start(&folder, command);
        host.until(event);
        host.signal(Signal::SIGKILL);
    };
    let says_so = |command: &str| {
        let outcome = folder.run(&format!("{command} --target {}", served.drawer));
        assert_eq!(outcome.status, 0, "{command}\n{}{}", outcome.out, outcome.errors);
        outcome.errors.contains("lights go out")
    };
    for command in ["doctor", "compile drive.aesl"] {
        leave_running(&format!("run drive.aesl --target {}", served.drawer), "driving");
        assert!(says_so(command), "{command}");
        leave_running(&format!("play {} --moves 31", served.targets()), "ready");
        assert!(!says_so(command), "{command}");
    }
}

#[test]
fn flash_measures_a_drawer_whose_figures_are_not_named() {
    let folder = Folder::new();
    let served = Served::start(&folder, "--speed 10");
    let flash = format!("flash {}", served.targets());
    let unanswered = folder.run(&flash);
    assert!(
        unanswered.status == 1 && !unanswered.out.contains("confirms"),
        "{}",
        unanswered.out
    );
    let flashed = folder.run_typing(&flash, "\n");
    assert!(flashed.errors.contains("Take the pen OUT"), "{}", flashed.errors);
    assert_eq!(flashed.out.matches("confirms").count(), 2, "{}", flashed.errors);
}

#[test]
fn a_drawer_that_finds_its_own_way_is_measured_before_the_match() {
    let folder = Folder::new();
    let served = Served::start(&folder, "--speed 20");
    let programs = concat!(env!("CARGO_MANIFEST_DIR"), "/aseba/standalone");
    let played = folder.run(&format!(
        "play {} --programs {programs} --yes --moves 22",
        served.targets()
    ));
    assert!(played.errors.contains("Stored as \"drawer\""), "{}", played.errors);
    assert_eq!(each(&folder.json("replay last"), "drawn", "xy"), json!([22]));
}

#[test]
fn the_doctor_lights_a_robot_up() {
    let folder = Folder::new();
    let served = Served::start(&folder, "--firmware 9");
    let targets = served.targets();
    let drawer = targets.split(' ').next_back().unwrap();
    assert_eq!(
        folder.json(&format!("doctor --light-up {drawer}")),
        [json!({ "lit_up": drawer })]
    );
}
