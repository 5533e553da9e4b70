//! Tests of the web server behind the classroom page, over real sockets.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::json;
use tungstenite::client::IntoClientRequest;
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::{Message, WebSocket};

use super::served::{Running, Served};
use super::*;

const MATCH: &str = "play --sim --speed max --seed 1 --profile ideal --uncalibrated";

pub struct Site {
    pub process: Running,
    port: u16,
    /// The query string of the page's URL. It holds the teacher's key if there is one, and is empty otherwise.
    pub query: String,
}

impl Site {
    pub fn start(folder: &Folder, arguments: &str) -> Self {
        let mut process = Running::start(folder, arguments);
        let url = process.until("web")["url"].as_str().unwrap().to_owned();
        let (port, query) = url.rsplit_once(':').unwrap().1.split_once('/').unwrap();
        Self {
            process,
            port: port.parse().unwrap(),
            query: query.to_owned(),
        }
    }

    fn stream(&self) -> TcpStream {
        let stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream
    }

    /// Opens the classroom's WebSocket with this query and these headers. If the server refuses, returns the HTTP
    /// status.
    pub fn connect(&self, query: &str, headers: &[(&'static str, &str)]) -> Result<Client, u16> {
        self.connect_to(&format!("/ws{query}"), headers)
    }

    pub fn connect_to(&self, path: &str, headers: &[(&'static str, &str)]) -> Result<Client, u16> {
        let mut request = format!("ws://127.0.0.1:{}{path}", self.port)
            .into_client_request()
            .unwrap();
        for (name, value) in headers {
            drop(request.headers_mut().insert(*name, value.parse().unwrap()));
        }
        match tungstenite::client(request, self.stream()) {
            Ok((socket, _)) => Ok(Client(socket)),
            Err(tungstenite::HandshakeError::Failure(tungstenite::Error::Http(refusal))) => {
                Err(refusal.status().as_u16())
            }
            Err(error) => panic!("{error}"),
        }
    }

    pub fn teacher(&self) -> Client {
        self.connect(&self.query, &[]).unwrap()
    }

    pub fn watcher_of_the_scene(&self) -> Client {
        self.connect("?scene=1", &[]).unwrap()
    }

    fn get(&self, path: &str, host: &str) -> String {
        String::from_utf8_lossy(&self.get_bytes(path, host)).into_owned()
    }

    fn get_bytes(&self, path: &str, host: &str) -> Vec<u8> {
        let mut stream = self.stream();
        let mut answer = Vec::new();
        write!(
            stream,
            "GET {path} HTTP/1.1\r\nHost: {host}:{}\r\nConnection: close\r\n\r\n",
            self.port
        )
        .unwrap();
        stream.read_to_end(&mut answer).unwrap();
        answer
    }
}

pub struct Client(WebSocket<TcpStream>);

impl Client {
    pub fn send(&mut self, action: Value) {
        self.0.send(Message::text(action.to_string())).unwrap();
    }

    pub fn until(&mut self, is_awaited: impl Fn(&Value) -> bool) -> Value {
        // Use an overall deadline, since the server's pings would keep the socket's read timeout from ever expiring.
        let deadline = std::time::Instant::now() + Duration::from_secs(90);
        let messages = std::iter::repeat_with(|| self.0.read().unwrap());
        let texts = messages
            .take_while(|_| std::time::Instant::now() < deadline)
            .filter(Message::is_text);
        texts
            .map(|text| serde_json::from_slice(&text.into_data()).unwrap())
            .find(is_awaited)
            .unwrap()
    }

    pub fn refusal_of(&mut self, action: Value) -> Value {
        self.send(action);
        self.until(|message| message["type"] == "error")["code"].take()
    }

    /// Waits until `moves` marks are drawn and it is a person's turn, and returns the state of the match.
    pub fn turn_after(&mut self, moves: usize) -> Value {
        self.until(|state| state["match"]["awaits_move"] == true && state["match"]["drawn"] == moves)["match"].take()
    }

    fn close_code(&mut self) -> CloseCode {
        loop {
            if let Message::Close(frame) = self.0.read().unwrap() {
                return frame.unwrap().code;
            }
        }
    }
}

#[test]
fn a_wrong_host_or_origin_is_refused() {
    let folder = Folder::new();
    let site = Site::start(&folder, "play --web 0");
    for (host, status) in [
        ("127.0.0.1", 200),
        ("localhost", 200),
        ("other.test", 403),
        ("localhost.other.test", 403),
    ] {
        assert!(site.get("/", host).starts_with(&format!("HTTP/1.1 {status}")), "{host}");
    }
    assert!(
        site.connect("", &[("Origin", &format!("http://127.0.0.1:{}", site.port))])
            .is_ok()
    );
    for header in [
        ("Host", "other.test"),
        ("Origin", "http://other.test"),
        ("Origin", "http://127.0.0.1:1"),
        ("Origin", "null"),
    ] {
        assert_eq!(site.connect("", &[header]).err(), Some(403), "{header:?}");
    }
    assert!(site.get("/sheet/a4-tiles.pdf", "localhost").contains("%PDF"));
    assert!(site.get("/room.svg", "localhost").starts_with("HTTP/1.1 404"));
}

#[test]
fn in_the_room_only_the_teachers_key_can_act() {
    let folder = Folder::new();
    let site = Site::start(&folder, &format!("{MATCH} --web 0.0.0.0:0"));
    assert!(site.get("/room.svg", "localhost").contains("<svg"));
    for query in ["", "?key=", "?key=00", &site.query[..site.query.len() - 1]] {
        let mut viewer = site.connect(query, &[]).unwrap();
        let state = viewer.until(|state| state["match"]["awaits_move"] == true);
        assert!(!state.to_string().contains(site.query.trim_start_matches("?key=")));
        for action in [
            json!({ "action": "play", "xy": 11 }),
            json!({ "action": "leave" }),
            json!({ "action": "matches" }),
        ] {
            assert_eq!(viewer.refusal_of(action), "not_allowed");
        }
    }
    let mut teacher = site.teacher();
    teacher.send(json!({ "action": "play", "xy": 22 }));
    assert_eq!(teacher.turn_after(1)["moves"], json!([{ "mark": "cross", "xy": 22 }]));
}

#[test]
fn an_oversized_message_or_a_flood_ends_that_connection_alone() {
    let folder = Folder::new();
    let site = Site::start(&folder, &format!("{MATCH} --web 0"));
    let mut teacher = site.teacher();
    let mut large = site.teacher();
    let mut flood = site.teacher();
    large.send(json!({ "action": "team", "mark": "cross", "name": "x".repeat(5000) }));
    assert_eq!(large.close_code(), CloseCode::Size);
    for _ in 0..1000 {
        flood.0.write(Message::text("{}")).unwrap();
    }
    flood.0.flush().unwrap();
    assert_eq!(flood.close_code(), CloseCode::Policy);
    teacher.turn_after(0);
    for action in [
        json!({ "action": "dance" }),
        json!({ "action": "play", "xy": 44 }),
        json!([]),
    ] {
        assert_eq!(teacher.refusal_of(action), "bad_message");
    }
    assert_eq!(
        teacher.refusal_of(json!({ "action": "play", "xy": 11, "mark": "square" })),
        "not_now"
    );
}

#[test]
fn the_master_judges_each_move_and_a_late_viewer_gets_the_whole_state() {
    let folder = Folder::new();
    let site = Site::start(&folder, &format!("{MATCH} --web 0"));
    let mut teacher = site.teacher();
    // Wait until the drawer has finished checking its start mark.
    teacher.until(|state| {
        let last_said = state["match"]["said"].as_array().and_then(|said| said.last());
        state["match"]["awaits_move"] == true && last_said.is_some_and(|line| line["kind"] == "done")
    });
    teacher.send(json!({ "action": "play", "xy": 22 }));
    let said = teacher.turn_after(1)["said"].take();
    let kinds: Vec<_> = said
        .as_array()
        .unwrap()
        .iter()
        .rev()
        .take(5)
        .map(|line| &line["kind"])
        .collect();
    assert_eq!(kinds, ["done", "busy", "mark", "sums", "press"]);
    teacher.send(json!({ "action": "play", "xy": 22 }));
    teacher.until(|state| state["match"]["refused"] == 22);
    teacher.send(json!({ "action": "team", "mark": "square", "name": "<b>Zoé & co</b>" }));
    teacher.until(|state| state["teams"]["square"] == "<b>Zoé & co</b>");

    let points =
        |scene: &Value| scene["ink_from"].as_u64().unwrap_or(0) + scene["ink"].as_array().map_or(0, Vec::len) as u64;
    site.connect("?scene=1", &[])
        .unwrap()
        .until(|scene| points(scene) > 100);
    let mut late = site.connect("?scene=1", &[]).unwrap();
    let state = late.until(|message| message["type"] == "state");
    assert_eq!(
        (&state["match"]["drawn"], &state["teams"]["square"]),
        (&json!(1), &json!("<b>Zoé & co</b>"))
    );
    let scene = late.until(|message| message["type"] == "scene");
    assert!(scene["ink_from"] == 0 && points(&scene) > 100);
    late.send(json!({ "action": "why", "first": "cross", "moves": [22] }));
    let branches = late.until(|message| message["type"] == "why")["branches"].take();
    let draws = branches
        .as_array()
        .unwrap()
        .iter()
        .filter(|branch| branch["value"] == 0);
    assert_eq!(
        draws.map(|branch| branch["xy"].as_i64().unwrap()).sum::<i64>(),
        11 + 13 + 31 + 33
    );
}

#[test]
fn a_match_played_by_clicks_replays_from_the_report_that_only_the_teacher_can_save() {
    let folder = Folder::new();
    let robots = Served::start(&folder, "--speed 10");
    let mut site = Site::start(&folder, &format!("play {} --web 0.0.0.0:0", robots.targets()));
    let mut teacher = site.teacher();
    teacher.until(|state| state["match"]["awaits_game"] == true);
    teacher.send(json!({ "action": "begin" }));
    teacher.turn_after(0);
    teacher.send(json!({ "action": "play", "xy": 31 }));
    teacher.turn_after(1);
    teacher.send(json!({ "action": "abandon" }));
    site.process.until("parked");

    assert!(site.get("/report.zip", "localhost").starts_with("HTTP/1.1 403"));
    let answer = site.get_bytes(&format!("/report.zip{}", site.query), "localhost");
    let body = answer.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap() + 4;
    folder.write("saved.zip", &answer[body..]);
    let files = super::report::unzip(answer[body..].to_vec());
    assert!(files["doctor.json"].contains("\"problems\""));
    folder.write("journal.jsonl", &files["matches/0001.jsonl"]);
    let events = folder.json("replay saved.zip");
    assert_eq!(each(&events, "drawn", "xy"), json!([31]));
    assert_eq!(events, folder.json("replay journal.jsonl"));
}

#[test]
fn once_there_is_a_class_a_page_on_this_computer_needs_the_teachers_key() {
    let folder = Folder::new();
    let site = Site::start(&folder, "play --web 0");
    let mut teacher = site.connect_to("/workshop", &[]).unwrap();
    teacher.send(json!({ "action": "open" }));
    let key = teacher.until(|class| class["is_open"] == true)["teacher"]["key"].take();
    let query = format!("?key={}", key.as_str().unwrap());
    let origin = format!("http://127.0.0.1:{}", site.port);
    let browser = [("Origin", origin.as_str())];
    let may_act = |query: &str, headers| site.connect(query, headers).unwrap().until(|_| true)["may_act"].take();
    assert_eq!([may_act("", &browser), may_act("?team=1", &[])], [false, false]);
    assert_eq!([may_act(&query, &browser), may_act("", &[])], [true, true]);
    for query in ["", "?key=00", &format!("{query}&team=1")] {
        let mut pupil = site.connect_to(&format!("/workshop{query}"), &[]).unwrap();
        assert_eq!(pupil.refusal_of(json!({ "action": "save_results" })), "not_allowed");
        assert!(
            site.get(&format!("/class.zip{query}"), "localhost")
                .starts_with("HTTP/1.1 403")
        );
    }
    assert!(
        site.get(&format!("/class.zip{query}"), "localhost")
            .contains("application/zip")
    );

    let mut large = site.connect_to("/workshop", &[]).unwrap();
    // Ignore a send error, since the host may close the connection before the whole message is sent.
    drop(large.0.send(Message::text("x".repeat(320 * 1024 + 1))));
    assert_eq!(large.close_code(), CloseCode::Size);
    let mut flood = site.connect_to("/workshop", &[]).unwrap();
    for _ in 0..200 {
        flood.send(json!({ "action": "exit" }));
    }
    assert_eq!(flood.close_code(), CloseCode::Policy);
    let visitors = std::iter::repeat_with(|| site.connect_to("/workshop", &[]));
    let mut admitted: Vec<Client> = visitors.take(201).map(Result::unwrap).collect();
    // The oldest connection was evicted to admit the 201st, so reading from its socket soon fails.
    assert!((0..10).any(|_| admitted[0].0.read().is_err()));
    assert!(site.connect_to(&format!("/workshop{query}"), &[]).is_ok());

    drop(site);
    assert_eq!(Site::start(&folder, "play --web 0").query, query);
}

#[test]
fn the_page_can_name_no_file_and_no_command() {
    let folder = Folder::new();
    folder.write("player.aseba", "cell = 4");
    let site = Site::start(&folder, &format!("{MATCH} --web 0"));
    let mut teacher = site.teacher();
    teacher.turn_after(0);
    for player in ["exec:touch ran", "player.aseba", "./player.aseba", "team:../../player"] {
        for action in [
            json!({ "action": "seat", "mark": "cross", "player": player }),
            json!({ "action": "seat_both", "cross": player, "square": "human" }),
            json!({ "action": "lab_start", "game": "tictactoe", "players": [player, "human"] }),
        ] {
            assert_eq!(teacher.refusal_of(action), "bad_message");
        }
    }
    assert!(!folder.path("ran").exists());
}

#[test]
fn idle_connections_make_way_and_are_closed_in_time() {
    rlimit::increase_nofile_limit(4096).unwrap();
    let folder = Folder::new();
    let site = Site::start(&folder, "play --web 0");
    let mut teacher = site.teacher();
    // Make one request on each connection, to be sure that the server has accepted it.
    let served_once = |_| {
        let mut stream = site.stream();
        stream.write_all(b"HEAD / HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
        assert!(stream.read(&mut [0; 4096]).unwrap() > 0);
        stream
    };
    let mut idle: Vec<TcpStream> = (0..520).map(served_once).collect();
    assert!(site.get("/", "localhost").starts_with("HTTP/1.1 200"));
    let is_open = |stream: &&TcpStream| stream.set_nonblocking(true).is_ok() && stream.peek(&mut [0]).is_err();
    assert!(idle.iter().filter(is_open).count() <= 512);
    let last = idle.last_mut().unwrap();
    last.set_nonblocking(false).unwrap();
    last.write_all(b"GET / HT").unwrap();
    last.read_to_end(&mut Vec::new()).unwrap();
    assert_eq!(teacher.refusal_of(json!({ "action": "begin" })), "not_now");
}
