//! Snapshot tests of the JSON that other programs rely on, from every command and from the WebSocket. The snapshots are
//! in `tests/data/snapshots/`.
//!
//! Later versions may add fields, so a test passes if every field in its snapshot is still there, with the same value.
//! A missing snapshot is written, and its test fails once so that somebody reviews it.

use serde_json::json;

use super::served::Served;
use super::web::{Client, Site};
use super::*;

const ROBOTS: &str = "--seed 1 --profile nominal";

/// Replaces each value under one of `keys` by the name of its type, because those values change from run to run. Arrays
/// under those keys are cut to one item.
fn blur(value: &mut Value, keys: &[&str], is_blurred: bool) {
    match value {
        Value::Object(fields) => {
            for (key, field) in fields {
                blur(field, keys, is_blurred || keys.contains(&key.as_str()));
            }
        }
        Value::Array(items) => {
            if is_blurred {
                items.truncate(1);
            }
            for item in items {
                blur(item, keys, is_blurred);
            }
        }
        Value::Number(_) if is_blurred => *value = json!("<number>"),
        Value::String(_) if is_blurred => *value = json!("<text>"),
        Value::Bool(_) if is_blurred => *value = json!("<boolean>"),
        _ => {}
    }
}

fn assert_holds(found: &Value, pinned: &Value, place: &str) {
    match (found, pinned) {
        (Value::Object(found), Value::Object(pinned)) => {
            for (key, pinned) in pinned {
                let found = found.get(key).unwrap_or_else(|| panic!("{place}.{key} is gone"));
                assert_holds(found, pinned, &format!("{place}.{key}"));
            }
        }
        (Value::Array(found), Value::Array(pinned)) if found.len() == pinned.len() => {
            for (index, (found, pinned)) in found.iter().zip(pinned).enumerate() {
                assert_holds(found, pinned, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(found, pinned, "{place}"),
    }
}

fn pin(name: &str, mut lines: Vec<Value>, changing: &[&str]) {
    for line in &mut lines {
        blur(line, changing, false);
    }
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/data/snapshots/{name}.jsonl"));
    let Ok(text) = std::fs::read_to_string(&path) else {
        let text: Vec<String> = lines.iter().map(Value::to_string).collect();
        std::fs::write(&path, text.join("\n") + "\n").unwrap();
        panic!("wrote {}: read it, and run the test again", path.display());
    };
    let pinned = text
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
        .collect();
    assert_holds(&Value::Array(lines), &pinned, name);
}

/// Runs each command in turn, and returns its lines of JSON, followed by a line with its exit status.
fn outputs(folder: &Folder, commands: &[&str]) -> Vec<Value> {
    let mut lines = Vec::new();
    for command in commands {
        let outcome = folder.run(&format!("{command} --json"));
        lines.extend(outcome.lines());
        lines.push(json!({ "command": command.split(' ').next(), "status": outcome.status }));
    }
    lines
}

fn state_at(client: &mut Client, stage: &str) -> Value {
    client.until(|state| state["stage"] == stage)
}

fn answer(client: &mut Client, action: Value, kind: &str) -> Value {
    client.send(action);
    client.until(|message| message["type"] == kind)
}

#[test]
fn a_simulated_match_and_its_files() {
    let commands = [
        &format!("play --sim {ROBOTS} --speed max --square negamax:1 --moves 22,22,11,33,12,13 --trace pen.csv"),
        "replay",
        "replay last",
        "judge pen.csv --moves 22",
        "report",
        &format!("calibrate --sim {ROBOTS} --calibration Zoé"),
        "play --sim --seed 1 --profile worst --speed max --yes",
    ];
    pin("match", outputs(&Folder::new(), &commands), &["began", "file"]);
}

#[test]
fn programs_and_sheets() {
    let folder = Folder::new();
    folder.write(
        "good.aesl",
        r#"<network><event name="hi" size="1"/><node>var n = 4 emit hi n</node></network>"#,
    );
    folder.write("bad.aesl", "var n\nm = 1");
    folder.write("faulty.aesl", "var n = 0\nn = 1 / n");
    let commands = [
        "compile good.aesl --firmware 9",
        "compile bad.aesl",
        &format!("run good.aesl --sim {ROBOTS} --firmware 9 --for 0.5"),
        &format!("run faulty.aesl --sim {ROBOTS} --firmware 9 --for 0.5"),
        "flash --uncalibrated --export out",
        "sheet",
    ];
    pin("programs", outputs(&folder, &commands), &[]);
}

#[test]
fn trials_and_campaigns() {
    let commands = [
        "trial --matches 2 --seed 1",
        "campaign --matches 8",
        "campaign --sweep --act kill --at 20",
    ];
    pin("campaign", outputs(&Folder::new(), &commands), &["seconds"]);
}

#[test]
fn the_lab() {
    let commands = [
        "lab --game last-coin negamax random --seed 1",
        "solve --game connect-four --depth 5 --moves 4,4",
        "perft --game othello 4",
        "arena negamax:2 mcts:50 --games 20 --seed 1 --alternate",
    ];
    pin("lab", outputs(&Folder::new(), &commands), &["seconds"]);
}

#[test]
fn robots_on_links() {
    let folder = Folder::new();
    let mut robots = Served::start(&folder, "--speed 5");
    robots.process.say("battery drawer 3.2");
    let doctor = format!("doctor --target {} --target ser:no-such-port", robots.drawer);
    let mut lines = outputs(
        &folder,
        &[&doctor, &format!("flash --uncalibrated {}", robots.targets())],
    );
    lines.extend(super::served::Running::start(&folder, "sim --master-port 0 --drawer-port 0").next());
    pin(
        "links",
        lines,
        &["port", "link_percent", "problem", "target", "master", "drawer", "seed"],
    );
}

#[test]
fn the_websocket_in_a_simulated_match() {
    let folder = Folder::new();
    let site = Site::start(&folder, &format!("play --web 0 {ROBOTS} --speed max --square human"));
    let mut page = site.watcher_of_the_scene();
    let mut lines = vec![
        page.until(|message| message["type"] == "hello"),
        state_at(&mut page, "welcome"),
    ];
    lines.push(answer(&mut page, json!({ "action": "redraw" }), "error"));
    page.send(json!({ "action": "team", "mark": "cross", "name": " Zoé " }));
    page.send(json!({ "action": "simulate" }));
    page.turn_after(0);
    page.send(json!({ "action": "play", "xy": 22 }));
    page.turn_after(1);
    page.send(json!({ "action": "play", "xy": 22 }));
    lines.push(page.until(|state| state["match"]["refused"] == 22 && state["match"]["awaits_move"] == true));
    lines.push(site.watcher_of_the_scene().until(|scene| scene["ink"][0].is_array()));
    page.send(json!({ "action": "abandon" }));
    lines.push(page.until(|state| state["match"]["awaits_game"] == true));
    lines.push(answer(&mut page, json!({ "action": "matches" }), "matches"));
    lines.push(answer(
        &mut page,
        json!({ "action": "replay", "match": "sim-1" }),
        "replay",
    ));
    lines.push(answer(&mut page, json!({ "action": "replay", "match": "7" }), "error"));
    lines.push(answer(
        &mut page,
        json!({ "action": "why", "first": "cross", "moves": [22, 11, 33, 13, 12] }),
        "why",
    ));
    page.send(json!({ "action": "leave" }));
    page.send(json!({ "action": "lab_start", "game": "last-coin", "players": ["human", "remote"] }));
    page.send(json!({ "action": "lab_play", "move": "3", "seat": 0 }));
    lines.push(page.until(|state| state["stage"] == "welcome" && state["lab"]["to_move"] == 1));
    lines.push(answer(&mut page, json!({ "action": "lab_play", "move": "9" }), "error"));
    for line in &mut lines {
        // Keep only one `sums` entry of the robots' messages, since which others are captured depends on the clicks'
        // timing.
        if let Some(said) = line.pointer_mut("/match/said") {
            *said = said
                .as_array()
                .unwrap()
                .iter()
                .find(|line| line["kind"] == "sums")
                .unwrap()
                .clone();
        }
    }
    pin("websocket-match", lines, &["began", "robots", "ink"]);
}

#[test]
fn the_websocket_in_setting_up() {
    let folder = Folder::new();
    let site = Site::start(&folder, "play --web 0");
    let mut page = site.teacher();
    page.send(json!({ "action": "find" }));
    let mut lines = vec![state_at(&mut page, "finding")];
    lines[0]["setup"]["problems"]
        .as_array_mut()
        .unwrap()
        .retain(|problem| problem["kind"] == "no_robot");

    let mut robots = Served::start(&folder, "--speed 10");
    let site = Site::start(&folder, &format!("play --web 0 {}", robots.targets()));
    let mut page = site.teacher();
    page.until(|state| state["match"]["awaits_game"] == true);
    page.send(json!({ "action": "begin" }));
    page.until(|state| {
        state["match"]["said"]
            .as_array()
            .unwrap()
            .iter()
            .any(|line| line["kind"] == "done")
    });
    robots.process.say("lift");
    lines.push(page.until(|state| state["match"]["stop"].is_object()));
    page.send(json!({ "action": "leave" }));
    state_at(&mut page, "welcome");
    page.send(json!({ "action": "find" }));
    lines.extend([state_at(&mut page, "checking"), state_at(&mut page, "ready")]);
    page.send(json!({ "action": "calibrate", "name": "Zoé" }));
    lines.push(state_at(&mut page, "calibrating"));
    lines.push(page.until(|state| state["stage"] == "ready" && state["trouble"].is_object()));
    pin("websocket-setup", lines, &["said", "progress"]);
}
