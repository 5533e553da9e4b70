//! Tests that no action of a team or of the teacher loses a team's work.

use super::*;

#[test]
fn every_hand_in_is_kept_and_can_count_again() {
    let mut class = Class::open();
    class.join(1, "Foxes");
    class.hand_in_cards(1, &["win", "anywhere"]);
    class.hand_in_cards(1, &["centre"]);
    let summary = |class: &Class| {
        [0, 1].map(|index| {
            let hand_in = &class.team(1)["hand_ins"][index];
            json!([hand_in["steps"], hand_in["counts"]])
        })
    };
    assert_eq!(summary(&class), [json!([2, false]), json!([0, true])]);
    let work = class.send(1, json!({ "action": "open_hand_in", "number": 1 }))["work"].take();
    class.send(1, json!({ "action": "save", "edit": 2, "work": work }));
    class.send(1, json!({ "action": "hand_in" }));
    assert_eq!(summary(&class), [json!([2, true]), json!([0, false])]);
    for number in [0, 3] {
        class.refusal(1, json!({ "action": "open_hand_in", "number": number }));
    }
}

#[test]
fn past_the_limit_on_hand_ins_an_earlier_one_can_still_be_handed_in() {
    let mut class = Class::open();
    let large = |cell: usize| format!("#{}\ncell = {cell}", "x".repeat(60_000));
    class.hand_in(1, "Foxes", &large(0));
    for cell in 1..8 {
        class.send(1, save(&large(cell)));
        class.send(1, json!({ "action": "hand_in" }));
    }
    class.send(1, save(&large(8)));
    assert!(class.refusal(1, json!({ "action": "hand_in" })).contains("512 KiB"));
    class.send(1, save(&large(2)));
    class.send(1, json!({ "action": "hand_in" }));
    assert_eq!(class.team(1)["hand_ins"][2]["counts"], true);
}

#[test]
fn a_save_that_lacks_another_devices_edit_replaces_nothing() {
    let mut class = Class::open();
    let token = class.join(1, "Foxes");
    class.send(2, json!({ "action": "enter", "token": token }));
    let edit = |edit: u64, after: u64| json!({ "action": "save", "edit": edit, "after": after, "work": { "code": edit.to_string() } });
    class.send_now(2, edit(20, 0));
    class.send_now(2, edit(21, 0));
    class.send_now(1, edit(10, 0));
    class.send(1, edit(11, 0));
    let work = class.latest(1, "work");
    assert_eq!(
        json!([work["work"]["code"], work["edit"], work["accepted"]]),
        json!(["21", 21, null])
    );
    class.send(1, edit(22, 21));
    let work = class.latest(2, "work");
    assert_eq!(json!([work["work"]["code"], work["accepted"]]), json!(["22", 21]));
}

#[test]
fn each_row_of_the_results_describes_one_player() {
    let mut class = Class::open();
    class.hand_in(1, "Foxes", "cell = 4");
    class.hand_in(2, "Owls", FIRST_FREE);
    class.send(TEACHER, json!({ "action": "tournament" }));
    class.hand_in_cards(1, &["win", "block", "anywhere"]);
    let csv = class.send(TEACHER, json!({ "action": "save_results" }))["text"].take();
    let mut reader = csv::Reader::from_reader(csv.as_str().unwrap().as_bytes());
    let columns = ["name", "rank", "steps", "steps_of_draft", "written_with", "hand_in"];
    let rows = reader.deserialize().map(|row| {
        let row: BTreeMap<String, String> = row.unwrap();
        columns.map(|column| row[column].clone()).join(",")
    });
    assert_eq!(
        rows.collect::<Vec<_>>(),
        ["Foxes,2,0,,code,1", "Foxes,,3,3,cards,2", "Owls,1,1,1,code,1"]
    );
    assert!(class.tournament()["standings"][1]["mark"].is_array());
}

#[test]
fn a_file_keeps_its_cards_unless_its_code_was_edited() {
    let mut class = Class::open();
    class.join(1, "Foxes");
    class.hand_in_cards(1, &["centre", "anywhere"]);
    let file = class.send(1, json!({ "action": "save_file" }))["text"].take();
    let file = file.as_str().unwrap();
    let mut uses_code = |text: &str| {
        let work = class.send(1, json!({ "action": "open_file", "text": text }))["work"].take();
        assert_eq!(work["uses_code"] == true, work["cards"] == json!([]));
        work["uses_code"] == true
    };
    assert!(!uses_code(file) && !uses_code("# team: \"Foxes\"\n# cards: [\"centre\"]\n"));
    assert!(uses_code(&file.replace("cell = 4", "cell = 5")));
}
