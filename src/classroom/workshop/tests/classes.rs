//! Tests of a workshop with several classes.

use super::*;

fn class_action(action: &str, name: &str) -> Value {
    json!({ "action": action, "name": name })
}

fn enter(token: &Value) -> Value {
    json!({ "action": "enter", "token": token })
}

impl Class {
    fn load(&mut self, bytes: &[u8]) -> Value {
        assert!(is_class_file(bytes));
        let answer = self.workshop.load_class("From last year.zip", bytes, Some(TEACHER));
        self.settle();
        serde_json::from_str(&answer).unwrap()
    }

    fn saved_file(&mut self) -> String {
        let file = self.send(TEACHER, json!({ "action": "save_class" }));
        file["text"].as_str().unwrap().to_owned()
    }
}

#[test]
fn a_token_enters_its_team_only_while_its_class_is_the_current_one() {
    let mut class = Class::open();
    class.send(TEACHER, class_action("rename_class", "7A"));
    let first = class.hand_in(1, "Foxes", "cell = 1");
    // This edit has not been written yet when the class changes.
    class.send_now(1, save("cell = 7"));
    class.send_now(TEACHER, class_action("new_class", "8B"));
    assert!(class.refusal(1, save("cell = 0")).starts_with("not_allowed"));
    assert_eq!(class.send(1, enter(&first))["type"], "unknown_token");
    let second = class.hand_in(1, "Foxes", "cell = 8");

    let mut class = class.restarted();
    let recognize = json!({ "action": "recognize", "tokens": [first, second] });
    for (name, own, other, code) in [("8B", &second, &first, "cell = 8"), ("7A", &first, &second, "cell = 7")] {
        class.send(TEACHER, class_action("switch_class", &name.to_lowercase()));
        assert_eq!(class.latest(1, "class")["name"], name);
        assert_eq!(
            class.send(1, recognize.clone())["teams"],
            json!([{ "token": own, "name": "Foxes" }])
        );
        assert_eq!(class.send(1, enter(other))["type"], "unknown_token");
        assert_eq!(class.send(1, enter(own))["work"]["code"], code);
    }
    assert!(
        class
            .refusal(TEACHER, class_action("new_class", " 8b"))
            .contains("has that name")
    );
    assert!(
        class
            .refusal(TEACHER, class_action("rename_class", "8B"))
            .contains("has that name")
    );
    assert!(
        class
            .refusal(TEACHER, class_action("switch_class", "9C"))
            .contains("no class")
    );

    class.send(TEACHER, json!({ "action": "erase" }));
    let view = class.latest(TEACHER, "class");
    assert_eq!(
        (&view["is_open"], &view["teacher"]["classes"]),
        (&json!(false), &json!(["8B"]))
    );
    assert_eq!(class.send(1, enter(&second))["type"], "unknown_token");
    class.send(TEACHER, json!({ "action": "open" }));
    assert_eq!(class.send(1, enter(&second))["work"]["code"], "cell = 8");
}

#[test]
fn one_action_gives_every_team_a_code_that_ends_with_the_class() {
    let mut class = Class::open();
    class.hand_in(1, "Foxes", "cell = 1");
    class.hand_in(2, "Owls", "cell = 2");
    let invitations = class.send(TEACHER, json!({ "action": "invite_all" }))["invitations"].take();
    let redeem = |index: usize| json!({ "action": "redeem", "code": invitations[index]["code"] });
    assert_eq!(class.send(3, redeem(1))["work"]["code"], "cell = 2");
    class.send(TEACHER, class_action("new_class", "8B"));
    class.join(1, "Foxes");
    assert!(class.refusal(4, redeem(0)).contains("code is wrong"));
}

#[test]
fn a_saved_class_is_restored_whole_and_never_replaces_another() {
    let mut class = Class::open();
    let token = class.hand_in(1, "Foxes", FIRST_FREE);
    class.hand_in(2, "Owls", "cell = 4");
    for cards in [&["anywhere"][..], &["win", "anywhere"]] {
        class.send(TEACHER, json!({ "action": "tournament" }));
        class.hand_in_cards(1, cards);
    }
    let file = class.saved_file();
    assert!(!file.contains(class.workshop.key().unwrap()));

    let mut other = Class::on(MemoryStorage::default());
    let as_notepad_saves_it: Vec<u8> = format!("\u{feff}{file}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(other.load(&as_notepad_saves_it)["key"], other.workshop.key().unwrap());
    let mut other = other.restarted();
    assert_eq!(other.saved_file(), file);
    assert_eq!(other.load(file.as_bytes())["name"], "Class 1");
    other.send(1, enter(&token));
    assert_eq!(other.team(1)["hand_ins"], class.team(1)["hand_ins"]);
    assert_eq!(other.tournament(), class.tournament());
    other.send(TEACHER, json!({ "action": "show_tournament", "number": 1 }));
    assert_eq!(other.tournament()["standings"][0]["hand_in"], 1);

    other.send(1, save("# newer"));
    assert_eq!(other.load(file.as_bytes())["name"], "Class 1 (2)");
    other.send(TEACHER, class_action("switch_class", "Class 1"));
    assert_eq!(other.send(1, enter(&token))["work"]["code"], "# newer");

    let files_before = other.storage.all().len();
    for damaged in [&file[..file.len() / 2], &file.replace("\"format\":2", "\"format\":3")] {
        assert_eq!(other.load(damaged.as_bytes())["type"], "error");
    }
    let in_latin_1: Vec<u8> = file
        .replace("Foxes", "Élèves")
        .chars()
        .map(|letter| letter as u8)
        .collect();
    assert!(other.load(&in_latin_1)["text"].as_str().unwrap().contains("UTF-8"));
    assert_eq!(other.storage.all().len(), files_before);
}

#[test]
fn the_archive_of_a_classs_code_loads_as_a_class() {
    let mut class = Class::open();
    class.join(1, "a/b");
    class.hand_in_cards(1, &["win", "anywhere"]);
    class.send(1, save("cell = 3\n"));
    class.join(2, "Owls");
    class.send(
        2,
        json!({ "action": "save", "work": { "drawer": "var stage" }, "edit": 1 }),
    );
    let archive = class.workshop.export_class_zip().unwrap().unwrap();
    assert_eq!(class.load(&archive)["name"], "From last year");
    let drawer = class.send(TEACHER, json!({ "action": "read", "team": 2, "robot": "drawer" }));
    assert_eq!(drawer["text"], "var stage");
    assert_eq!(class.names(), json!(["a/b", "Owls"]));
    assert_eq!(
        class.latest(TEACHER, "class")["teacher"]["teams"][0]["hand_in_steps"],
        2
    );
    assert_eq!(
        class.send(TEACHER, json!({ "action": "read", "team": 1 }))["text"],
        "cell = 3\n"
    );
}
