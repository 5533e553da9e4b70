//! Tests that the programs which a class hands in are all found, given distinct names and graded fairly.

use serde_json::json;

use super::*;

const FIRST_FREE: &str = include_str!("../../examples/players/first-free.aseba");
/// A shell script that always answers with the first legal move.
#[cfg(unix)]
const FIRST_LEGAL: &str =
    r#"while read -r line; do move=${line#*\"legal\":\[}; echo "{\"move\": ${move%%[],]*}}"; done"#;

fn folder_with(players: &[&str]) -> Folder {
    let folder = Folder::new();
    for player in players {
        folder.write(player, FIRST_FREE);
    }
    folder
}

fn column(rows: &Value, field: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

fn standings(folder: &Folder, arguments: &str) -> Value {
    folder.json(&format!("tournament {arguments}"))[0]["standings"].take()
}

#[test]
fn grade_tournament_and_test_find_the_same_hand_ins_at_any_depth_and_name_all_else() {
    let folder = folder_with(&[
        "class/team-a/player.aseba",
        "class/team-b/a/b/c/d/player.aesl",
        "class/team-c.aseba",
    ]);
    let mut left_out = vec!["marks.csv", "team-a/notes.docx", "team-b/.hidden.aseba", "team-d.zip"];
    for name in &left_out {
        folder.write(&format!("class/{name}"), "");
    }
    std::fs::create_dir(folder.path("class/team-e")).unwrap();
    left_out.push("team-e");
    #[cfg(unix)]
    for (link, target) in [("loop", "."), ("gone.aseba", "nowhere")] {
        std::os::unix::fs::symlink(target, folder.path("class").join(link)).unwrap();
        left_out.push(link);
    }
    folder.write("world.toml", "seconds = 0.1\n[[check]]\ncollisions = 0");

    let [grade, tournament, test] =
        ["grade", "tournament", "test world.toml"].map(|command| folder.run(&format!("{command} class --json")));
    let names = json!(["team-a/player", "team-b/a/b/c/d/player", "team-c"]);
    assert_eq!(column(&json!(grade.lines()), "name"), names);
    assert_eq!(column(&tournament.lines()[0]["standings"], "name"), names);
    assert_eq!((grade.status, test.lines().len()), (0, 3));
    for outcome in [grade, tournament, test] {
        let errors = outcome.errors.replace('\\', "/");
        assert_eq!(errors.matches("is left out").count(), left_out.len(), "{errors}");
        for name in &left_out {
            assert!(errors.contains(&format!("class/{name} is left out")), "{errors}");
        }
    }
}

#[test]
fn the_names_say_whose_player_each_is() {
    let folder = folder_with(&[
        "class/team-a/player.aseba",
        "class/team-b/player.aseba",
        "class/team-c/bot.aseba",
    ]);
    folder.write("class/team-c/bot.aesl", FIRST_FREE);
    let both = "class/team-a/player.aseba ./class/team-b/player.aseba";
    for (arguments, names) in [
        ("class/team-a class/team-b", json!(["team-a/player", "team-b/player"])),
        (both, json!(["team-a/player", "team-b/player"])),
        (
            "class/team-a/ class/team-c",
            json!(["team-a/player", "team-c/bot.aesl", "team-c/bot.aseba"]),
        ),
        ("class/team-a class/team-c/bot.aseba", json!(["player", "bot"])),
        (
            "class/team-c/bot.aseba class/team-c/bot.aseba",
            json!(["bot", "bot (2)"]),
        ),
    ] {
        assert_eq!(column(&standings(&folder, arguments), "name"), names, "{arguments}");
    }
    assert_eq!(
        folder.json(&format!("arena {both}"))[0]["players"],
        json!(["team-a/player", "team-b/player"])
    );
}

#[test]
fn the_mark_of_grade_counts_the_steps_before_the_first_that_fails() {
    let folder = Folder::new();
    folder.write("unhurried.aseba", include_str!("../../examples/players/negamax.aseba"));
    let grade = folder.json("grade unhurried.aseba").remove(0);
    assert_eq!(
        [&grade["steps"], &grade["takes_wins"], &grade["never_loses"]],
        [&json!(1), &json!(false), &json!(true)]
    );
    assert!(folder.run("grade unhurried.aseba").out.starts_with("unhurried: 1 of 4"));
}

#[test]
fn a_player_that_cannot_play_never_scores() {
    let folder = folder_with(&["good.aseba"]);
    folder.write("broken/one.aseba", "cell = = 1");
    folder.write("broken/two.aseba", "if then");
    folder.write("broken/off-the-board.aseba", "cell = 9");
    // An opening of nine random moves finishes the game before either player is asked for a move.
    for opening in [0, 1, 5, 9] {
        let rows = standings(&folder, &format!("broken good.aseba --opening {opening} --seed 1"));
        assert_eq!(column(&rows, "wins"), json!([30, 0, 0, 0]), "{opening}");
        assert_eq!(column(&rows, "draws"), json!([0, 0, 0, 0]), "{opening}");
        assert_eq!(column(&rows, "forfeits"), json!([0, 30, 30, 30]), "{opening}");
    }
    let rows = standings(&folder, "broken");
    assert_eq!(column(&rows, "losses"), json!([20, 20, 20]));
    for (row, words) in [(0, "`cell` is 9"), (1, "`=`"), (2, "`then`")] {
        assert!(rows[row]["forfeit_reason"].as_str().unwrap().contains(words), "{rows}");
    }

    for players in ["exec:exit broken/off-the-board.aseba", "--game pig exec:exit exec:exit"] {
        let arena = folder.json(&format!("arena {players} --games 4")).remove(0);
        assert_eq!(
            json!([arena["wins"], arena["draws"], arena["void"]]),
            json!([[0, 0], 0, 4])
        );
        assert_eq!(arena["forfeits"], json!({ "first": 4, "second": 4 }));
    }
    for (second, winner) in [("broken/off-the-board.aseba", Value::Null), ("good.aseba", json!(1))] {
        let events = folder.json(&format!("lab broken/off-the-board.aseba {second}"));
        assert_eq!(each(&events, "game_over", "winner"), json!([winner]));
    }
}

#[test]
fn a_player_that_always_loses_gets_a_one_sided_bound_that_more_games_never_loosen() {
    let folder = folder_with(&["good.aseba"]);
    folder.write("loser.aseba", "cell = 4");
    let margins = [2, 10, 1000].map(|games| {
        let rows = standings(
            &folder,
            &format!("good.aseba loser.aseba --games {games} --csv results.csv"),
        );
        assert!(
            rows[0]["interval"][1].is_null() && rows[1]["interval"][0].is_null(),
            "{rows}"
        );
        rows[1]["interval"][1].as_i64().unwrap() - rows[1]["rating"].as_i64().unwrap()
    });
    assert!(
        margins[0] > 0 && margins.is_sorted_by(|fewer, more| fewer >= more),
        "{margins:?}"
    );
    let csv = folder.read("results.csv");
    assert_eq!(csv.lines().last().unwrap().split(',').nth(7), Some(""));
    folder.fails("tournament good.aseba loser.aseba", 0, &["at least", "at most"]);
}

#[cfg(unix)]
#[test]
fn a_programs_start_has_its_own_time_limit() {
    let folder = Folder::new();
    folder.write("slow-start", format!("sleep 3\n{FIRST_LEGAL}"));
    folder.write("slow-second-move", "read -r line; echo '{\"move\": 11}'; sleep 600");
    let reason = |program: &str, options: &str| {
        let mut command = folder.command(&format!("arena --json --games 2 {options}"));
        let output = command
            .args([&format!("exec:sh {program}"), "random"])
            .output()
            .unwrap();
        serde_json::from_slice::<Value>(&output.stdout).unwrap()["forfeit_reasons"]["first"].take()
    };
    assert_eq!(reason("slow-start", "--move-time 2"), Value::Null);
    for (program, options, cure) in [
        ("slow-start", "--move-time 0.1 --start-time 0.1", "--start-time"),
        ("slow-second-move", "--move-time 0.1", "--move-time"),
    ] {
        assert!(reason(program, options).as_str().unwrap().contains(cure), "{program}");
    }
}

#[test]
fn a_searcher_that_stands_in_for_another_plays_under_its_own_name() {
    let folder = Folder::new();
    let arena = folder.run("arena --game pig minimax:1 alphabeta:2 --games 2 --json");
    assert_eq!(arena.lines()[0]["players"], json!(["expectimax:1", "expectimax:2"]));
    assert!(arena.errors.contains("in pig, minimax:1 plays as expectimax:1"));
    let names = column(
        &standings(&folder, "--game dots-and-boxes alpha-beta random --seed 1"),
        "name",
    );
    assert_eq!(names, json!(["expectimax", "random"]));
    folder.fails("lab --game pig minimax:1 random --seed 1", 0, &["(expectimax:1) plays"]);
    assert_eq!(
        folder.json("arena expectimax minimax --games 1")[0]["players"],
        json!(["negamax", "minimax"])
    );
}
