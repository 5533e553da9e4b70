//! Tests of `compile` and `run` on users' own Aseba programs.

use serde_json::json;

use super::*;

const TICKER: &str = r#"<network><event name="tick" size="1"/><node name="thymio-II">var n = 0
timer.period[0] = 400
motor.left.target = 80
onevent timer0
n++
emit tick n</node></network>"#;

#[test]
fn run_shows_events_and_then_variables_on_every_firmware() {
    let folder = Folder::new();
    folder.write("ticker.aesl", TICKER);
    for firmware in 9..=14 {
        let lines = folder.json(&format!("run ticker.aesl --sim --for 1.4 --firmware {firmware}"));
        assert_eq!(each(&lines, "tick", "args"), json!([[1], [2], [3]]));
        let variables = &lines[3]["variables"];
        assert_eq!(
            (&variables["n"], &variables["motor.left.target"]),
            (&json!([3]), &json!([80]))
        );
    }
    assert!(
        folder
            .run("run ticker.aesl --sim --for 1.4")
            .out
            .ends_with("tick 3\nn = 3\n")
    );
}

#[test]
fn what_a_program_emits_as_it_starts_is_shown() {
    let folder = Folder::new();
    folder.write(
        "hello.aesl",
        r#"<network><event name="hello"/><node>emit hello</node></network>"#,
    );
    assert_eq!(folder.json("run hello.aesl --sim --for 0")[0]["event"], "hello");
}

#[test]
fn a_run_time_fault_names_its_line_and_keeps_the_variables() {
    let folder = Folder::new();
    folder.write("fault.txt", "var a[2]\nvar i = 2\na[i] = 1");
    folder.fails("run fault.txt --sim --for 60", 1, &["fault.txt:3", "i = 2"]);
}

#[test]
fn an_endless_handler_can_still_be_read_and_ended() {
    let folder = Folder::new();
    folder.write("loop.txt", "var x = 1\nvar n\nwhile x == 1 do n = 7 end");
    assert_eq!(
        folder.json("run loop.txt --sim --for 2")[0]["variables"]["n"],
        json!([7])
    );
}

#[test]
fn a_mistake_is_underlined_in_the_users_file_with_a_suggestion() {
    let folder = Folder::new();
    folder.write("typo.aesl", TICKER.replace("motor.left.target", "motor.left.targte"));
    folder.fails(
        "run typo.aesl --sim",
        1,
        &["typo.aesl:3:1", "^^^^^", "did you mean `motor.left.target`"],
    );
    assert_eq!(folder.run("compile typo.aesl --json").lines()[0]["line"], 3);
}

#[test]
fn what_the_simulator_lacks_is_warned_of() {
    let folder = Folder::new();
    folder.write("clap.txt", "var n\nonevent mic\nn++");
    assert!(
        folder
            .run("run clap.txt --sim --for 1")
            .errors
            .contains("does not model the event `mic`")
    );
}

#[test]
fn another_encoding_and_an_invisible_space_are_named() {
    let folder = Folder::new();
    folder.write(
        "old.aesl",
        b"<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>\n<network><node>var \xE9t\xE9</node></network>",
    );
    folder.fails(
        "compile old.aesl",
        1,
        &["old.aesl:2:", "ISO-8859-1", "save it as UTF-8"],
    );
    folder.write("pasted.aseba", "var\u{a0} a = 1");
    folder.fails("compile pasted.aseba", 1, &["pasted.aseba:1:4", "non-breaking space"]);
}

#[test]
fn of_two_nodes_with_one_id_it_says_which_is_taken() {
    let folder = Folder::new();
    let node = |which: u8| format!("<node nodeId=\"1\" name=\"thymio-II\">var which = {which}</node>\n");
    folder.write("twins.aesl", format!("<network>\n{}{}</network>", node(1), node(2)));
    let Outcome { out, errors, .. } = folder.run("run twins.aesl --sim --for 0 --node 1");
    assert_eq!(out, "which = 1\n");
    assert!(
        errors.contains("2 nodes") && errors.contains("the first is taken, at line 2"),
        "{errors}"
    );
}

#[test]
fn an_event_that_is_too_large_for_a_thymio_is_warned_of() {
    let folder = Folder::new();
    for (size, is_warned_of) in [(32, false), (33, true), (300, true)] {
        let node = format!("<node>var cells[{size}]\nonevent button.center\nemit dump cells</node>");
        folder.write(
            "dump.aesl",
            format!("<network><event name=\"dump\" size=\"{size}\"/>{node}</network>"),
        );
        for command in ["compile dump.aesl", "run dump.aesl --sim --for 0"] {
            let Outcome { status, errors, .. } = folder.run(command);
            assert_eq!(
                (status, errors.contains("at most 32")),
                (0, is_warned_of),
                "{command}\n{errors}"
            );
        }
    }
}
