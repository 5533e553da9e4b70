mod champion;
mod classes;
mod kept_work;

use std::io::{Cursor, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use serde_json::{Value, json};

use super::*;
use crate::classroom::storage::in_memory::MemoryStorage;
use crate::classroom::storage::{DataFolders, Storage, read_text};
use crate::games::rules::scramble;

const TEACHER: VisitorId = 0;
const FIRST_FREE: &str = "while board[cell] != 0 do cell++ end";
const ENDLESS: &str = "var i\nwhile cell == 0 do i++ end";

/// A test fixture: a workshop on a virtual clock, with all the messages that each visitor has received.
struct Class {
    storage: MemoryStorage,
    workshop: Workshop,
    now: Duration,
    received: BTreeMap<VisitorId, Vec<Value>>,
}

fn secret() -> [u8; 16] {
    static COUNT: AtomicU64 = AtomicU64::new(1);
    let half = || u128::from(scramble(COUNT.fetch_add(1, Ordering::Relaxed)));
    (half() << 64 | half()).to_le_bytes()
}

impl Class {
    fn on(storage: MemoryStorage) -> Self {
        let folder = DataFolders::new(Arc::new(storage.clone()), "data".into()).real;
        let mut workshop = Workshop::new(&folder, secret);
        for visitor in 0..70 {
            workshop.arrive(visitor, visitor == TEACHER, "one address".to_owned());
        }
        let mut class = Self {
            storage,
            workshop,
            now: Duration::ZERO,
            received: BTreeMap::new(),
        };
        class.settle();
        class
    }

    fn open() -> Self {
        let mut class = Self::on(MemoryStorage::default());
        class.send(TEACHER, json!({ "action": "open" }));
        class
    }

    fn restarted(self) -> Self {
        drop(self.workshop);
        Self::on(self.storage)
    }

    fn step(&mut self) -> Duration {
        let wait = self.workshop.step(self.now);
        self.now += wait;
        while let Some((visitor, message)) = self.workshop.poll_message() {
            self.received
                .entry(visitor)
                .or_default()
                .push(serde_json::from_str(&message).unwrap());
        }
        wait
    }

    fn settle(&mut self) {
        while self.step() != IDLE_WAIT {}
    }

    fn send_now(&mut self, visitor: VisitorId, action: Value) {
        self.workshop.handle(visitor, &action.to_string(), self.now);
    }

    /// Sends an action, runs the workshop until it is idle, and returns the first message that the visitor receives
    /// afterwards.
    fn send(&mut self, visitor: VisitorId, action: Value) -> Value {
        let known = self.received[&visitor].len();
        self.send_now(visitor, action);
        self.settle();
        self.received[&visitor].get(known).cloned().unwrap_or_default()
    }

    fn refusal(&mut self, visitor: VisitorId, action: Value) -> String {
        let answer = self.send(visitor, action);
        assert_eq!(answer["type"], "error", "{answer}");
        format!(
            "{} {}",
            answer["code"].as_str().unwrap(),
            answer["text"].as_str().unwrap()
        )
    }

    fn latest(&self, visitor: VisitorId, kind: &str) -> &Value {
        self.received[&visitor]
            .iter()
            .rfind(|message| message["type"] == kind)
            .unwrap_or(&Value::Null)
    }

    fn team(&self, visitor: VisitorId) -> &Value {
        &self.latest(visitor, "team")["team"]
    }

    fn names(&self) -> Value {
        let teams = self.latest(TEACHER, "class")["teacher"]["teams"].as_array().unwrap();
        teams.iter().map(|team| team["name"].clone()).collect()
    }

    /// Creates a team called `name` for the visitor, and returns the team's token.
    fn join(&mut self, visitor: VisitorId, name: &str) -> Value {
        self.send(visitor, json!({ "action": "join", "name": name }))["token"].take()
    }

    fn hand_in_cards(&mut self, visitor: VisitorId, cards: &[&str]) {
        self.send(
            visitor,
            json!({ "action": "save", "edit": 1, "work": { "cards": cards } }),
        );
        self.send(visitor, json!({ "action": "hand_in" }));
    }

    fn tournament(&self) -> &Value {
        &self.latest(TEACHER, "class")["tournament"]
    }

    fn hand_in(&mut self, visitor: VisitorId, name: &str, code: &str) -> Value {
        let token = self.join(visitor, name);
        self.send(visitor, save(code));
        self.send(visitor, json!({ "action": "hand_in" }));
        token
    }
}

fn save(code: &str) -> Value {
    json!({ "action": "save", "edit": 1, "work": { "uses_code": true, "code": code, "mark": [[0, 0], [3, 3]] } })
}

#[test]
fn a_team_can_do_nothing_of_the_teachers_and_never_sees_anothers_code_or_secret() {
    let mut class = Class::open();
    let token = class.hand_in(1, "Lions", "# our secret plan\ncell = 4");
    class.hand_in(2, "Owls", FIRST_FREE);
    class.send(TEACHER, json!({ "action": "tournament" }));
    for action in [
        "open",
        "new_class",
        "switch_class",
        "rename_class",
        "save_class",
        "invite_all",
        "show_tournament",
        "draw_lots",
        "take_hand_ins",
        "rename",
        "remove",
        "remove_empty",
        "invite",
        "read",
        "import",
        "tournament",
        "games",
        "save_results",
        "erase",
    ] {
        let action = json!({ "action": action, "team": 1, "teams": [1, 2], "name": "x", "text": "", "open": false, "number": 1 });
        for visitor in [2, 3] {
            assert!(
                class.refusal(visitor, action.clone()).starts_with("not_allowed"),
                "{action}"
            );
        }
    }
    for action in [
        save("cell = 0"),
        json!({ "action": "hand_in" }),
        json!({ "action": "save_file" }),
    ] {
        assert!(class.refusal(3, action).starts_with("not_allowed"));
    }
    let mut for_another = save("cell = 0");
    for_another["team"] = json!(1);
    class.send(2, for_another);
    assert!(
        class.send(1, json!({ "action": "save_file" }))["text"]
            .as_str()
            .unwrap()
            .contains("secret plan")
    );

    let key = class.workshop.key().unwrap();
    for visitor in [2, 3] {
        let heard = json!(class.received[&visitor]).to_string();
        assert!(heard.contains("Lions"), "the standings are for all");
        assert!(!heard.contains("secret plan") && !heard.contains(token.as_str().unwrap()) && !heard.contains(key));
    }
}

#[test]
fn a_name_is_not_enough_to_get_a_teams_work_and_the_teachers_code_is_once() {
    let mut class = Class::open();
    let token = class.hand_in(1, "Zoé", FIRST_FREE);
    for name in ["Zoé", " ZOÉ ", "Zoe\u{301}", "Zo\u{200b}é"] {
        assert!(
            class
                .refusal(2, json!({ "action": "join", "name": name }))
                .contains("has that name")
        );
    }
    for guess in ["", "Zoé", &token.as_str().unwrap()[1..]] {
        assert_eq!(
            class.send(2, json!({ "action": "enter", "token": guess }))["type"],
            "unknown_token"
        );
        assert!(
            class
                .refusal(2, json!({ "action": "redeem", "code": guess }))
                .contains("code is wrong")
        );
    }
    let invite = |class: &mut Class| {
        let code = class.send(TEACHER, json!({ "action": "invite", "team": 1 }))["code"].take();
        json!({ "action": "redeem", "code": format!(" {} ", code.as_str().unwrap().to_lowercase()) })
    };
    let redeem = invite(&mut class);
    assert_eq!(class.send(2, redeem.clone())["work"]["code"], FIRST_FREE);
    class.refusal(3, redeem);
    let redeem = invite(&mut class);
    class.now += Duration::from_secs(601);
    class.refusal(3, redeem);

    class.send(2, save("cell = 1"));
    assert_eq!(class.latest(1, "work")["work"]["code"], "cell = 1");
}

#[test]
fn each_limit_is_refused_by_name_and_loses_nothing() {
    let mut class = Class::on(MemoryStorage::default());
    let join = |name: &str| json!({ "action": "join", "name": name });
    assert!(class.refusal(1, join("Early")).contains("no new teams"));
    class.send(TEACHER, json!({ "action": "open" }));
    for name in ["", " \n ", &"x".repeat(41)] {
        assert!(class.refusal(1, join(name)).contains("1 to 40"));
    }
    class.hand_in(1, "Lions", FIRST_FREE);
    assert!(class.refusal(1, join("Twice")).starts_with("not_now"));
    assert!(class.refusal(1, save(&"#".repeat(65_537))).contains("64 KiB"));
    assert!(
        class
            .refusal(1, json!({ "action": "ask", "moves": [22, 22] }))
            .starts_with("bad_message")
    );
    let wide_mark = json!({ "action": "save", "edit": 2, "work": { "mark": [[0, 0], [9, 9]] } });
    assert!(class.refusal(1, wide_mark).contains("13 points"));
    assert!(
        class
            .refusal(TEACHER, json!({ "action": "tournament" }))
            .contains("two players")
    );
    assert_eq!(class.team(1)["hand_in"], "current");

    class.send(1, save("cell = = 1"));
    assert!(
        class
            .refusal(1, json!({ "action": "hand_in" }))
            .contains("has a mistake")
    );
    for name in ["a", "b", "c"] {
        class.join(2, name);
        class.send(2, json!({ "action": "exit" }));
    }
    class.refusal(2, join("d"));
    for visitor in 3..59 {
        class.join(visitor, &visitor.to_string());
    }
    assert!(class.refusal(60, join("Late")).contains("60 teams"));
    class.send(TEACHER, json!({ "action": "take_hand_ins", "open": false }));
    assert!(class.refusal(3, json!({ "action": "hand_in" })).contains("closed"));
}

#[test]
fn a_mistake_is_underlined_where_a_browser_counts_it_and_a_failure_shows_its_board() {
    let mut class = Class::open();
    class.join(1, "Lions");
    class.send(1, save("# 🦁 é\ncell = bord[0]"));
    let mistake = &class.team(1)["report"]["mistake"];
    assert_eq!([&mistake["line"], &mistake["from"], &mistake["to"]], [2, 14, 18]);
    assert!(mistake["message"]["fr"].as_str().unwrap().contains("board"));

    class.send(
        1,
        json!({ "action": "save", "edit": 2, "work": { "cards": ["corner", "anywhere"] } }),
    );
    let report = &class.team(1)["report"];
    assert_eq!((&report["edit"], &report["steps"]), (&json!(2), &json!(1)));
    let failure = &report["failure"];
    assert_eq!(
        (&failure["step"], &failure["choices"][0]["card"]),
        (&json!("takes_wins"), &json!("corner"))
    );
    assert_eq!(failure["moves"].as_array().unwrap().len(), 4);
    assert_ne!(failure["wanted"][0], failure["choices"][0]["xy"]);
}

#[test]
fn a_slow_program_does_not_hold_up_a_quick_one() {
    let mut class = Class::open();
    class.join(1, "Slow");
    class.join(2, "Quick");
    class.send_now(1, save(&format!("var i\nfor i in 0:2000 do end\n{FIRST_FREE}")));
    for _ in 0..20 {
        class.step();
    }
    class.send_now(2, save(FIRST_FREE));
    let steps_of = |class: &Class, team| class.workshop.roster.teams[&team].stored.steps;
    while steps_of(&class, 2) == 0 {
        class.step();
    }
    assert_eq!(steps_of(&class, 1), 0);
    class.settle();
    assert_eq!(steps_of(&class, 1), 1);
}

#[test]
fn a_team_plays_on_its_own_robots_which_go_when_it_does() {
    let mut class = Class::open();
    class.hand_in(1, "Lions", FIRST_FREE);
    class.join(2, "Owls");
    class.send_now(1, json!({ "action": "practice_begin", "player_begins": true }));
    for xy in [22, 33] {
        class.received.get_mut(&1).unwrap().clear();
        while class.team(1)["practice"]["awaits_move"] != true {
            class.step();
        }
        class.send_now(2, json!({ "action": "practice_play", "xy": 13 }));
        class.send_now(1, json!({ "action": "practice_play", "xy": xy }));
    }
    while class.team(1)["practice"]["result"].is_null() {
        class.step();
    }
    let practice = &class.team(1)["practice"];
    assert_eq!(
        (&practice["result"], &practice["choice"]["line"]),
        (&json!("cross"), &json!(1))
    );
    assert_eq!(practice["marks"]["cross"], json!([[0, 0], [3, 3]]));
    assert_eq!(class.latest(2, "error")["code"], "not_now");
    assert!(class.latest(2, "practice_scene").is_null() && class.latest(1, "practice_scene").is_object());
    class.workshop.depart(1);
    class.settle();
}

#[test]
fn teams_whose_players_cannot_move_win_nothing_from_each_other() {
    let mut class = Class::open();
    class.hand_in(1, "Lions", "cell = 9");
    class.hand_in(2, "Owls", ENDLESS);
    class.send(TEACHER, json!({ "action": "tournament" }));
    let mut class = class.restarted();
    let standings = &class.latest(TEACHER, "class")["tournament"]["standings"];
    for team in [&standings[0], &standings[1]] {
        assert_eq!([&team["wins"], &team["draws"], &team["forfeits"]], [0, 0, 4]);
    }
    let game = &class.send(TEACHER, json!({ "action": "games", "teams": [1, 2] }))["games"][0];
    assert!(
        game["winner"].is_null() && game["second_forfeit"].is_object() && game["forfeit"] != game["second_forfeit"]
    );
}

#[test]
fn the_mark_counts_the_steps_before_the_first_that_fails_as_in_the_terminal() {
    let mut class = Class::open();
    // This player never loses, but does not take every win at once.
    class.hand_in(1, "Lions", include_str!("../../../../examples/players/negamax.aseba"));
    assert_eq!(
        class.latest(TEACHER, "class")["teacher"]["teams"][0]["hand_in_steps"],
        1
    );
}

#[test]
fn everything_survives_a_restart_until_the_class_is_erased() {
    let mut class = Class::open();
    let token = class.hand_in(1, "Lions", FIRST_FREE);
    class.hand_in(2, "Owls", ENDLESS);
    class.hand_in(3, "Rude", "cell = 4");
    class.send(1, save("# A later idea"));
    class.send(TEACHER, json!({ "action": "tournament" }));
    class.send(TEACHER, json!({ "action": "rename", "team": 2, "name": "Night owls" }));
    class.send(TEACHER, json!({ "action": "remove", "team": 3 }));
    class.send(TEACHER, json!({ "action": "take_hand_ins", "open": false }));
    assert!(class.team(3).is_null());
    for visitor in [1, 2] {
        class.send(visitor, json!({ "action": "exit" }));
    }
    let before = class.latest(TEACHER, "class").clone();
    let standings = &before["tournament"]["standings"];
    assert_eq!(
        (&standings[0]["name"], &standings[1]["forfeits"]),
        (&json!("Lions"), &json!(8))
    );

    let mut class = class.restarted();
    assert_eq!(*class.latest(TEACHER, "class"), before);
    assert_eq!(
        class.send(5, json!({ "action": "enter", "token": token }))["work"]["code"],
        "# A later idea"
    );
    assert_eq!(class.team(5)["hand_in"], "older");
    let games = class.send(TEACHER, json!({ "action": "games", "teams": [1, 2] }));
    assert!(games["games"][1]["forfeit"]["en"].as_str().unwrap().contains("endless"));

    // A new team does not inherit the removed team's id, and so does not appear in the standings.
    class.send(TEACHER, json!({ "action": "take_hand_ins", "open": true }));
    class.join(6, "New");
    assert_eq!(
        class.latest(TEACHER, "class")["tournament"]["standings"]
            .as_array()
            .unwrap()
            .len(),
        2
    );

    class.send(TEACHER, json!({ "action": "erase" }));
    assert!(class.team(5).is_null());
    assert!(class.storage.all().is_empty());
    assert_eq!(class.restarted().latest(TEACHER, "class")["is_open"], false);
}

#[test]
fn a_damaged_file_is_named_and_kept_and_a_second_host_keeps_out() {
    let mut class = Class::open();
    class.join(1, "Lions");
    class.join(2, "Owls");
    let trouble = |class: &Class| class.latest(TEACHER, "class")["teacher"]["trouble"].to_string();
    let mut second = Class::on(class.storage.clone());
    assert!(trouble(&second).contains("Another Morpion"), "{}", trouble(&second));
    second.refusal(TEACHER, json!({ "action": "erase" }));

    let path = Path::new("data/workshop/teams/0002.json");
    class.storage.replace(path, b"{\"format\": 1, \"name\": \"Ow").unwrap();
    let mut class = class.restarted();
    assert!(trouble(&class).contains("0002.json"));
    class.join(3, "Bees");
    assert_eq!(class.names(), json!(["Lions", "Bees"]));
    assert!(read_text(&class.storage, path, 1).unwrap().ends_with("\"Ow"));
}

#[test]
fn the_files_of_format_1_open_whole() {
    let storage = MemoryStorage::default();
    for (name, text) in [
        (
            "class.json",
            include_str!("../../../../tests/data/workshop-1/class.json"),
        ),
        (
            "tournament.json",
            include_str!("../../../../tests/data/workshop-1/tournament.json"),
        ),
        (
            "teams/0001.json",
            include_str!("../../../../tests/data/workshop-1/teams/0001.json"),
        ),
        (
            "teams/0002.json",
            include_str!("../../../../tests/data/workshop-1/teams/0002.json"),
        ),
    ] {
        storage
            .replace(&Path::new("data/workshop").join(name), text.as_bytes())
            .unwrap();
    }
    let mut class = Class::on(storage);
    assert_eq!(class.names(), json!(["Lions", "Owls"]));
    assert_eq!(
        class.latest(TEACHER, "class")["tournament"]["standings"][1]["forfeits"],
        1
    );
    let work = class.send(1, json!({ "action": "enter", "token": "11" }))["work"].take();
    let expected = json!({ "cards": ["win", "anywhere"], "code": "cell = 1", "uses_code": false, "mark": [[0, 0], [3, 3]], "language": "fr", "master": "", "drawer": "", "stand_in": null });
    assert_eq!((work, &class.team(1)["hand_in"]), (expected, &json!("older")));
    let view = class.latest(TEACHER, "class").clone();
    assert_eq!([&view["name"], &view["teacher"]["key"]], ["Class 1", "00"]);

    // The old class stays whole when its files are rewritten, and when it is no longer the only class.
    class.send(1, json!({ "action": "exit" }));
    class.send(TEACHER, json!({ "action": "new_class", "name": "8B" }));
    let mut class = class.restarted();
    class.send(TEACHER, json!({ "action": "switch_class", "name": "Class 1" }));
    assert_eq!(class.latest(TEACHER, "class")["tournament"], view["tournament"]);
    let hand_in = class.send(TEACHER, json!({ "action": "read", "team": 1, "hand_in": 1 }));
    assert_eq!(hand_in["text"], FIRST_FREE);
    assert_eq!(
        class.send(1, json!({ "action": "enter", "token": "22" }))["work"]["code"],
        "cell = 4"
    );
}

#[test]
fn names_stay_text_in_file_names_and_in_the_spreadsheet() {
    let mut class = Class::open();
    let names = [
        "=1+1",
        "../../up",
        "a/b",
        "a\\b",
        "CON",
        "x;@y",
        ".hidden",
        "\"q\", <b>",
    ];
    for (visitor, name) in (1..).zip(names) {
        class.hand_in(visitor, name, FIRST_FREE);
    }
    let csv = class.send(TEACHER, json!({ "action": "save_results" }))["text"].take();
    let mut reader = csv::Reader::from_reader(csv.as_str().unwrap().as_bytes());
    let firsts: Vec<String> = reader.records().map(|row| row.unwrap()[0].to_owned()).collect();
    assert_eq!(
        firsts,
        [
            "'=1+1",
            "../../up",
            "a/b",
            "a\\b",
            "CON",
            "x;'@y",
            ".hidden",
            "\"q\", <b>"
        ]
    );

    let bytes = class.workshop.export_class_zip().unwrap().unwrap();
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let mut other = Class::open();
    for index in 0..names.len() {
        let mut file = zip.by_index(index).unwrap();
        let name = file.name().unwrap().to_string();
        assert!(
            !name.contains(['/', '\\', '<', '"']) && !name.starts_with(['.', 'C']),
            "{name}"
        );
        let mut text = String::new();
        file.read_to_string(&mut text).unwrap();
        for _ in 0..2 {
            other.send(TEACHER, json!({ "action": "import", "name": name, "text": text }));
        }
    }
    assert_eq!(other.names(), json!(names));
    let changed = json!({ "action": "import", "name": "CON.aseba", "text": "cell = 1" });
    assert_eq!(other.send(TEACHER, changed)["name"], "CON (2)");
}

#[test]
fn a_name_must_show_and_must_not_look_like_another() {
    let mut class = Class::open();
    class.send(1, json!({ "action": "join", "name": "Owls" }));
    class.send(2, json!({ "action": "join", "name": "Zoé" }));
    for name in [
        "Owls\u{200d}",
        "Ow\u{ad}ls",
        "Bees\u{2060}",
        "\u{3164}",
        "\u{2800}",
        "\u{301}",
        "Zoé\u{200d}",
        "Ｏｗｌｓ",
    ] {
        assert!(
            class
                .refusal(3, json!({ "action": "join", "name": name }))
                .starts_with("failed"),
            "{name:?}"
        );
    }
    for (visitor, name) in [(4, "👩\u{200d}🚀"), (5, "❤\u{fe0f}"), (6, "می\u{200c}رویم")] {
        class.send(visitor, json!({ "action": "join", "name": name }));
        assert_eq!(class.team(visitor)["name"], name);
    }
}

#[test]
fn a_device_that_has_filled_the_class_keeps_no_other_out_and_the_teacher_can_clear_its_teams() {
    let mut class = Class::open();
    for visitor in 1..=60 {
        class.send(visitor, json!({ "action": "join", "name": format!("Junk {visitor}") }));
        class.workshop.depart(visitor);
    }
    assert!(
        class
            .refusal(61, json!({ "action": "join", "name": "More" }))
            .contains("full")
    );
    class.workshop.arrive(62, false, "another address".to_owned());
    class.send(62, json!({ "action": "join", "name": "Owls" }));
    class.send(TEACHER, json!({ "action": "remove_empty" }));
    assert_eq!(class.names(), json!(["Owls"]));
}

#[test]
fn a_device_that_reads_nothing_is_sent_only_the_latest_work() {
    let mut class = Class::open();
    let token = class.send(1, json!({ "action": "join", "name": "Owls" }))["token"].take();
    class.send(2, json!({ "action": "enter", "token": token }));
    let known = class.received[&2].len();
    class.workshop.set_backlogged(2, true);
    for edit in 1..=50 {
        class.send_now(
            1,
            json!({ "action": "save", "work": { "code": format!("# {edit}") }, "edit": edit }),
        );
        class.step();
    }
    assert_eq!(class.received[&2].len(), known);
    class.workshop.set_backlogged(2, false);
    class.settle();
    let works = class.received[&2][known..]
        .iter()
        .filter(|message| message["type"] == "work");
    assert_eq!(
        works.map(|message| &message["work"]["code"]).collect::<Vec<_>>(),
        ["# 50"]
    );
}

#[test]
fn a_visitor_from_before_another_hosts_class_cannot_take_that_class_over() {
    let mut second = Class::on(MemoryStorage::default());
    let mut first = Class::on(second.storage.clone());
    first.send(TEACHER, json!({ "action": "open" }));
    drop(first);
    assert!(
        second
            .refusal(TEACHER, json!({ "action": "open" }))
            .starts_with("not_allowed")
    );
}
