//! Tests of user-written player programs in `grade`, `tournament`, `arena`, `lab` and `play`, and of what `play`
//! reports about a class's edited robot programs.

use serde_json::json;

use super::*;

const MATCH: &str = "play --sim --speed max --seed 1 --uncalibrated --games 1";
const FIRST_FREE: &str = include_str!("../../examples/players/first-free.aseba");
const MASTER: &str = include_str!("../../aseba/master.aesl");

fn class() -> Folder {
    let folder = Folder::new();
    folder.write("class/=first.aseba", FIRST_FREE);
    folder.write(
        "class/Zoé.ASEBA.txt",
        format!("\u{feff}{}", FIRST_FREE.replace('\n', "\r\n")),
    );
    folder.write("class/centre.aseba", "cell = 4");
    folder.write("class/endless.aseba", "var i\nwhile cell == 0 do i++ end");
    folder.write("class/typo.aseba", "cel = 4");
    folder.write("class/._centre.aseba", [0, 5, 22, 7]);
    folder.write("class/notes.docx", "");
    folder
}

fn field(lines: &[Value], name: &str) -> Value {
    lines.iter().map(|line| line[name].clone()).collect()
}

#[test]
fn grade_marks_a_folder_and_names_what_it_leaves_out() {
    let folder = class();
    let outcome = folder.run("grade class negamax --json");
    let lines = outcome.lines();
    assert!(outcome.status == 0 && outcome.errors.contains("notes.docx"));
    assert_eq!(
        field(&lines, "name"),
        json!(["=first", "Zoé", "centre", "endless", "typo", "negamax"])
    );
    assert_eq!(field(&lines, "legal"), json!([true, true, false, false, null, true]));
    assert_eq!(
        field(&lines, "never_loses"),
        json!([false, false, false, false, null, true])
    );
    assert!(lines[4]["error"].as_str().unwrap().contains("`cell`"));
    assert!(lines[0]["losing_game"].is_array() && lines[5]["losing_game"].is_null());

    folder.write("dice.aseba", "call math.rand(cell)");
    assert!(folder.run("grade dice.aseba").out.contains("math.rand"));
    folder.fails(
        "grade missing.aseba class/centre.aseba",
        1,
        &["missing.aseba", "centre: 0 of 4"],
    );
    folder.write("empty/readme", "");
    folder.fails("grade empty", 1, &["holds no player"]);
}

#[test]
fn a_tournament_depends_on_its_seed_alone_and_each_failure_forfeits_one_game() {
    let folder = class();
    folder.write(
        "dice.aseba",
        format!("call math.rand(cell)\ncell = abs (cell % 9)\nif board[cell] != 0 then cell = 0 end\n{FIRST_FREE}"),
    );
    let run = |more: &str| {
        folder
            .json(&format!("tournament class dice.aseba negamax --games 4 {more}"))
            .remove(0)
    };
    let result = run("--seed 1 --threads 1 --csv results.csv");
    assert_eq!(result, run("--seed 1 --threads 3 --csv results.csv"));
    assert_ne!(result["standings"], run("--seed 2")["standings"]);
    let standings = result["standings"].as_array().unwrap();
    let of = |name: &str| standings.iter().find(|one| one["name"] == name).unwrap();
    assert_eq!(
        (&standings[0]["name"], &standings[0]["losses"]),
        (&json!("negamax"), &json!(0))
    );
    for one in standings {
        assert_eq!(
            ["wins", "draws", "losses"]
                .map(|kind| one[kind].as_u64().unwrap())
                .iter()
                .sum::<u64>(),
            24
        );
        let has_scored = one["losses"] != 24;
        assert_eq!(one["interval"][0].is_i64(), has_scored);
        assert!(one["interval"][0].as_i64() < one["rating"].as_i64());
    }
    for (name, words) in [("centre", "taken"), ("endless", "endless"), ("typo", "line 1")] {
        assert_eq!(of(name)["forfeits"], of(name)["losses"]);
        assert!(of(name)["forfeit_reason"].as_str().unwrap().contains(words));
    }
    assert!(folder.read("results.csv").contains("\n'=first,"));
    folder.fails("tournament class --csv class/centre.aseba", 1, &["centre.aseba"]);
    folder.fails("tournament class --game othello", 2, &["cannot play othello"]);
    folder.fails("tournament class --games 1000000", 2, &["a million"]);
    folder.fails("tournament negamax", 2, &["2 to 200"]);
}

#[test]
fn repeated_games_are_said_to_be() {
    let folder = class();
    for command in [
        "arena class/=first.aseba negamax",
        "tournament class/=first.aseba class/Zoé.ASEBA.txt",
    ] {
        assert!(folder.run(command).errors.contains("repeats"), "{command}");
    }
    assert!(!folder.run("arena random random").errors.contains("repeats"));
    assert_eq!(
        folder.json("arena class/=first.aseba negamax --opening 4 --seed 1")[0]["mostly_repeats"],
        false
    );
}

#[cfg(unix)]
#[test]
fn an_outside_program_is_kept_running_and_forfeits_when_it_fails() {
    let folder = Folder::new();
    let first_legal = r#"while read -r line; do move=${line#*\"legal\":\[}; echo "{\"move\": ${move%%[],]*}}"; done"#;
    for (name, body, starts, reason) in [
        ("good", first_legal, 1, ""),
        (
            "illegal",
            r#"while read -r line; do echo '{"move": "99"}'; done"#,
            1,
            "not a legal move",
        ),
        (
            "chatty",
            "while read -r line; do echo thinking; done",
            2,
            "\"thinking\"",
        ),
        ("crash", "read -r line; exit 3", 2, "exit status: 3"),
        ("flood", "yes | tr -d '\\n'", 2, "\"yyy"),
        ("silent", "sleep 600", 2, "no answer in 0.2 s"),
    ] {
        folder.write(name, format!("echo started >> {name}.log\n{body}"));
        let time = if name == "silent" { "0.2" } else { "60" };
        let mut command = folder.command(&format!(
            "arena --json --game connect-four --games 2 --threads 1 --move-time {time} --start-time {time}"
        ));
        // `output()` returns only once the outside program and its children have exited too, since they inherit the
        // pipe.
        let output = command.args([&format!("exec:sh {name}"), "random"]).output().unwrap();
        let result: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(
            result["forfeits"]["first"],
            if reason.is_empty() { 0 } else { 2 },
            "{name}"
        );
        assert!(
            result["forfeit_reasons"]["first"]
                .as_str()
                .unwrap_or("")
                .contains(reason),
            "{result}"
        );
        assert!(
            name == "silent" || folder.read(&format!("{name}.log")).lines().count() == starts,
            "{name}"
        );
    }
}

#[test]
fn an_outside_program_that_ends_between_games_is_started_again() {
    let folder = Folder::new();
    // The script exits when it is asked for its first move of a second game.
    let script = r#"while read -r line; do
        case $line in *'"moves":[]'*|*'"moves":["'??'"]'*) [ "$has_begun" ] && exit; has_begun=1; echo >> starts;; esac
        move=${line#*\"legal\":\[}; echo "{\"move\": ${move%%[],]*}}"
    done"#;
    folder.write("once", script);
    let mut command = folder.command("arena --json --game tic-tac-toe --games 4 --threads 1");
    let output = command.args(["exec:sh once", "random"]).output().unwrap();
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(result["forfeits"]["first"], 0, "{result}");
    assert_eq!(folder.read("starts").lines().count(), 4);
}

#[test]
fn an_endless_loop_in_a_master_is_named_with_a_host_and_without() {
    let folder = Folder::new();
    let looping = MASTER.replace(
        "\tphase = ACCEPTED\n\tcall sound",
        "\twhile moves == 2 do i = 0 end\n\tphase = ACCEPTED\n\tcall sound",
    );
    let line = looping
        .lines()
        .position(|line| line.contains("while moves == 2"))
        .unwrap()
        + 1;
    folder.write("ours/master.aesl", looping);
    let command = format!("{MATCH} --programs ours --moves 11,21,12,22,13");
    for firmware in [12, 14] {
        let place = format!("master.aesl:{line}");
        folder.fails(&format!("{command} --firmware {firmware}"), 1, &[&place, "a loop"]);
    }
    folder.fails(&format!("{command} --standalone"), 1, &["master.aesl:", "a loop"]);
}

#[test]
fn in_the_lab_a_failure_ends_the_game() {
    let folder = class();
    let events = folder.json("lab class/centre.aseba class/=first.aseba");
    assert_eq!(each(&events, "move", "move"), json!(["22", "11"]));
    assert_eq!(each(&events, "game_over", "winner"), json!([1]));
    folder.fails("lab class/typo.aseba", 1, &["typo.aseba:1:1"]);
}

#[test]
fn at_the_table_a_player_brings_its_mark_and_a_failure_passes_its_side_to_a_person() {
    let folder = class();
    folder.write("star.aseba", "# mark: star\ncell = 4");
    let command = format!("{MATCH} --json --cross star.aseba --square class/=first.aseba --trace pen.csv");
    let events = folder.run_typing(&command, "31\n13\n").lines();
    assert_eq!(each(&events, "move", "xy"), json!([22, 11, 31, 21, 13]));
    assert_eq!(each(&events, "players", "cross"), json!(["star.aseba", "human"]));
    assert!(
        each(&events, "forfeit", "reason")[0]
            .as_str()
            .unwrap()
            .contains("taken")
    );
    for (marks, is_legible) in [("--cross-mark star", true), ("", false)] {
        assert_eq!(
            folder.json(&format!("judge pen.csv --moves 22,11,31,21,13 {marks}"))[0]["legible"],
            is_legible
        );
    }
    assert_eq!(folder.json("replay last"), events);
    folder.fails(
        &format!("{MATCH} --standalone --cross star.aseba"),
        2,
        &["need the host"],
    );
}

#[cfg(unix)]
#[test]
fn a_journal_never_runs_a_command() {
    let folder = Folder::new();
    let mut command = folder.command(&format!("{MATCH} --moves 22"));
    let program = r#"exec:echo ran >> log; while read -r line; do echo '{"move": 11}'; done"#;
    assert!(command.args(["--square", program]).output().unwrap().status.success());
    folder.fails(
        &format!("{MATCH} --resume --moves 33"),
        1,
        &["exec:echo", "again with --square"],
    );
    assert_eq!(folder.read("log"), "ran\n");
}

#[test]
fn play_says_which_programs_it_loads_and_when_their_strategy_is_not_in_use() {
    let folder = Folder::new();
    let notes = |more: &str| folder.run(&format!("{MATCH} --moves 22 --programs ours {more}")).errors;
    folder.write("ours/master (1).aesl", MASTER);
    folder.fails(&format!("{MATCH} --programs ours"), 1, &["master (1).aesl"]);
    folder.write("ours/drawer.aesl", include_str!("../../aseba/drawer.aesl"));
    let said = notes("");
    assert!(
        said.contains("the master gets the built-in program") && said.contains("master (1).aesl"),
        "{said}"
    );
    assert!(!said.contains("strategy"));

    folder.write("ours/master.aesl", MASTER.replace("\thorizon = 1\n", "\thorizon = 2\n"));
    assert!(notes("--square negamax").contains("not in use"));
    assert!(!notes("--square master").contains("not in use"));

    let padding = "\tcall sound.system(1)\n".repeat(30);
    folder.write(
        "ours/master.aesl",
        MASTER.replace("sub confirm\n", &format!("sub confirm\n{padding}")),
    );
    let said = notes("");
    assert!(
        said.contains(": cut ") && said.contains("`sub confirm` (") && !said.contains('^'),
        "{said}"
    );
}
