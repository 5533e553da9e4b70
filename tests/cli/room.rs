//! Tests of the room (access from other devices on the network) and of the class's secret keys, across restarts and
//! with a second Morpion running.

use std::net::TcpStream;
use std::os::unix::fs::PermissionsExt;

use nix::sys::signal::Signal;
use serde_json::json;

use super::web::{Client, Site};
use super::*;

const PAGE: &str = "play --speed max --profile ideal --uncalibrated --square human";
const AS_A_BROWSER: [(&str, &str); 1] = [("sec-fetch-site", "same-origin")];

fn is_listening(room: &Value) -> bool {
    let address = room
        .as_str()
        .unwrap()
        .trim_start_matches("http://")
        .trim_end_matches('/');
    TcpStream::connect(address).is_ok()
}

/// Starts a match, opens the room to the network, and kills the host in mid-game. Returns the room's URL, or `None` if
/// this computer is on no network.
fn crash_with_the_room_open(folder: &Folder) -> Option<Value> {
    let site = Site::start(folder, &format!("{PAGE} --sim --web 0"));
    let mut teacher = site.teacher();
    teacher.until(|state| state["match"]["awaits_move"] == true);
    teacher.send(json!({ "action": "open_room" }));
    let answer = teacher.until(|message| message["room"].is_string() || message["type"] == "error");
    teacher.send(json!({ "action": "play", "xy": 22 }));
    teacher.until(|state| state["match"]["drawn"] == 1);
    answer.get("room").cloned()
}

fn room_after_carrying_on(folder: &Folder, address: &str) -> (Site, Value) {
    let site = Site::start(folder, &format!("{PAGE} --sim --resume --web {address}"));
    let room = site.teacher().until(|state| state["match"]["awaits_move"] == true)["room"].take();
    (site, room)
}

#[test]
fn the_room_reopens_after_a_crash_says_so_and_stays_closed_once_the_teacher_closes_it() {
    let folder = Folder::new();
    let Some(room) = crash_with_the_room_open(&folder) else {
        return;
    };
    let (mut site, reopened) = room_after_carrying_on(&folder, "0");
    assert_eq!((&reopened, &site.process.until("web")["room"]), (&room, &room));
    assert!(is_listening(&room));

    let mut teacher = site.teacher();
    teacher.send(json!({ "action": "close_room" }));
    teacher.until(|state| state["type"] == "state" && state["room"].is_null());
    assert!(!is_listening(&room));
    drop(site);
    assert_eq!(room_after_carrying_on(&folder, "0").1, Value::Null);
}

#[test]
fn the_room_stays_closed_behind_another_router_on_another_day_and_with_a_named_address() {
    let folder = Folder::new();
    let Some(_) = crash_with_the_room_open(&folder) else {
        return;
    };
    assert_eq!(room_after_carrying_on(&folder, "127.0.0.1:0").1, Value::Null);
    let permission: Value = serde_json::from_str(&folder.read("data/room.json")).unwrap();
    for (field, value) in [("/network/router", "02:00:00:00:00:99"), ("/day", "2026-12-24")] {
        let mut changed = permission.clone();
        *changed.pointer_mut(field).unwrap() = json!(value);
        folder.write("data/room.json", changed.to_string());
        assert_eq!(room_after_carrying_on(&folder, "0").1, Value::Null, "{field}");
    }
}

/// Opens the workshop and joins it as the team "Owls". Returns the teacher's WebSocket client, and the team's.
fn open_a_class(site: &Site) -> (Client, Client) {
    let mut teacher = site.connect_to("/workshop", &[]).unwrap();
    teacher.send(json!({ "action": "open" }));
    teacher.until(|message| message["is_open"] == true);
    let mut team = site.connect_to("/workshop?team=1", &[]).unwrap();
    team.send(json!({ "action": "join", "name": "Owls" }));
    team.until(|message| message["team"]["name"] == "Owls");
    (teacher, team)
}

#[test]
fn a_second_morpion_demands_the_classs_key_and_the_secrets_are_private() {
    let folder = Folder::new();
    let earlier = Site::start(&folder, &format!("{PAGE} --web 0"));
    let first = Site::start(&folder, &format!("{PAGE} --web 0"));
    let _class = open_a_class(&first);
    let later = Site::start(&folder, &format!("{PAGE} --web 0"));
    for second in [&earlier, &later] {
        let may_act = |query: &str| {
            second
                .connect(query, &AS_A_BROWSER)
                .unwrap()
                .until(|hello| hello["type"] == "hello")["may_act"]
                .take()
        };
        assert_eq!((may_act(""), may_act(&later.query)), (json!(false), json!(true)));
        let mut stranger = second.connect_to("/workshop", &AS_A_BROWSER).unwrap();
        assert_eq!(
            stranger.until(|message| message["type"] == "class")["teacher"],
            Value::Null
        );
    }

    let secrets = ["data/workshop/class.json", "data/workshop/teams/0001.json"].map(|name| folder.path(name));
    let modes = || {
        secrets
            .each_ref()
            .map(|path| path.metadata().unwrap().permissions().mode() & 0o777)
    };
    assert_eq!(modes(), [0o600; 2]);
    drop(first);
    for path in &secrets {
        std::fs::set_permissions(path, PermissionsExt::from_mode(0o644)).unwrap();
    }
    let _restarted = Site::start(&folder, &format!("{PAGE} --web 0"));
    assert_eq!(modes(), [0o600; 2]);
}

#[test]
fn old_connections_make_way_for_a_team_that_arrives_at_a_full_workshop() {
    let folder = Folder::new();
    let site = Site::start(&folder, &format!("{PAGE} --web 0"));
    let _class = open_a_class(&site);
    let _held: Vec<Client> = (0..200)
        .map(|_| site.connect_to("/workshop?team=1", &[]).unwrap())
        .collect();
    let mut latecomer = site.connect_to("/workshop?team=1", &[]).unwrap();
    latecomer.send(json!({ "action": "join", "name": "Bees" }));
    latecomer.until(|message| message["team"]["name"] == "Bees");
}

#[test]
fn work_that_cannot_be_written_is_shown_to_the_teacher_and_fails_the_command() {
    for is_put_right in [false, true] {
        let folder = Folder::new();
        let mut site = Site::start(&folder, &format!("{PAGE} --web 0"));
        let (mut teacher, mut team) = open_a_class(&site);
        // Make saving fail by putting a folder in the file's place. Even root cannot rename a file onto a folder.
        let file = folder.path("data/workshop/teams/0001.json");
        std::fs::remove_file(&file)
            .and_then(|()| std::fs::create_dir(&file))
            .unwrap();
        team.send(json!({ "action": "save", "work": { "code": "cell = 4" }, "edit": 1 }));
        teacher.until(|message| message["teacher"]["cannot_save"] == true);
        if is_put_right {
            std::fs::remove_dir(&file).unwrap();
        }
        assert_eq!(site.process.signal(Signal::SIGINT), Some(i32::from(!is_put_right)));
        assert!(!is_put_right || folder.read("data/workshop/teams/0001.json").contains("cell = 4"));
    }
}
