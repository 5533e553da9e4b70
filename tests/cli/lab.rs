//! Tests of the game lab's commands: `lab`, `solve`, `perft` and `arena`.

use serde_json::json;

use super::*;

#[test]
fn solve_and_perft_give_the_known_values() {
    let folder = Folder::new();
    let solved = |arguments: &str| folder.json(&format!("solve {arguments}")).remove(0);
    assert_eq!(solved("--repeat 3")["value"], 0);
    assert_eq!(solved("--moves 22,21")["value"], 1);
    let coins = solved("--game last-coin");
    assert_eq!((&coins["value"], &coins["move"]), (&json!(1), &json!("4")));
    assert_eq!(solved("--game othello --depth 3")["value"], Value::Null);
    assert_eq!(folder.json("perft --game othello 6")[0]["nodes"], 8200);
}

/// Returns an Othello position with one free cell, h8. By playing there, Black flips eight discs and wins 41 to 23.
fn last_cell() -> String {
    format!("{}{}OOXXXXO- X", "X".repeat(28), "O".repeat(28))
}

#[test]
fn solve_gives_scores_from_runs_boards_and_files() {
    let folder = Folder::new();
    let solved = |arguments: &str| folder.json(&format!("solve {arguments}")).remove(0);
    let quick = solved("--game connect-four --moves 44556 --every-move");
    assert_eq!(
        (&quick["score"], &quick["value"], &quick["scores"]["3"]),
        (&json!(-18), &json!(-1), &json!(-18))
    );
    assert_eq!(solved("--game dots-and-boxes:2x2")["score"], 2);
    assert_eq!(solved("--game pig --moves roll,6,roll,6,roll,6,roll,6")["move"], "stop");
    let board = folder
        .command("solve --json")
        .args(["--board", &last_cell()])
        .output()
        .unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&board.stdout).unwrap()["score"], 18);

    let scores = |file: &str| {
        folder
            .json(file)
            .iter()
            .map(|line| line["score"].clone())
            .collect::<Vec<_>>()
    };
    folder.write("four.txt", "\u{feff}4455 18\r\n\r\n# a remark\r\n  44556\t-18\r4,4,5,5");
    assert_eq!(scores("solve --game connect-four --positions four.txt"), [18, -18, 18]);
    folder.write(
        "boards.obf",
        format!("{}; H8:+18;\n{}\n", last_cell(), last_cell().to_lowercase()),
    );
    assert_eq!(scores("solve --game othello --positions boards.obf"), [18, 18]);
    let in_other_letters = [
        last_cell().replace('X', "*"),
        last_cell().replace('X', "B").replace('O', "W"),
    ];
    folder.write("letters.txt", in_other_letters.join("\n"));
    assert_eq!(scores("solve --game othello --positions letters.txt"), [18, 18]);
    folder.write("numbered.txt", "1. f5 2. d6 3. c3 +4\nf5d6c3\nf5\n");
    let solved = folder.json("solve --game othello --depth 3 --positions numbered.txt");
    assert!(solved[0]["move"] == solved[1]["move"] && solved[0]["move"] != solved[2]["move"]);
    folder.write("decimal.txt", "44.5\n");
    folder.fails(
        "solve --game connect-four --positions decimal.txt",
        2,
        &["line 1", "move 3"],
    );
    folder.write("wrong.txt", "4455\n448\n");
    folder.fails(
        "solve --game connect-four --positions wrong.txt",
        2,
        &["line 2", "move 3", "`8`"],
    );
    folder.fails("solve --board XO-", 2, &["64 cells, not 3"]);
    folder.fails("solve --game goofspiel", 1, &["no solver"]);
    folder.fails("solve --game pig:3", 1, &["two players only"]);
}

#[test]
fn a_column_beside_a_position_is_never_played_and_no_move_is_dropped() {
    let folder = Folder::new();
    let late = "47453155672222633274511736375666";
    folder.write("scores.csv", format!("{late},5\n"));
    assert_eq!(
        folder.json("solve --game connect-four --positions scores.csv")[0]["score"],
        5
    );
    for (game, lines, positions) in [
        ("connect-four", "4455,3,1234\n4455;3\n4455 3\n", &["4455"; 3][..]),
        (
            "connect-four",
            "Position,Score\n4,2\n,,\n\"4,4,5\",2\n",
            &["4", "4,4,5"],
        ),
        ("connect-four", "4,4,5 2\n4 2 # a remark\n", &["4,4,5", "4"]),
        ("tictactoe", "2211,0\n22,11 0\n", &[]),
        ("tictactoe", "22 11\n", &[]),
        ("connect-four", "4 4 5 5\n", &[]),
        ("connect-four", "4;4;5\n", &[]),
        ("connect-four", "4, 4\n", &[]),
        ("connect-four", "44 55\n", &[]),
        ("connect-four", ";3\n", &[]),
        ("connect-four", "4,4,5,12\n", &[]),
        ("connect-four", "4455,3\n#VALUE!,3\n", &[]),
        ("othello", "f5 d6\n", &[]),
        ("othello", "f5d6,+2\n", &["f5d6"]),
        ("othello", &last_cell().replace(' ', ","), &[&last_cell()]),
    ] {
        folder.write("positions", lines);
        let command = format!("solve --game {game} --depth 1 --positions positions");
        if positions.is_empty() {
            folder.fails(&command, 2, &["positions, line "]);
        } else {
            let solved: Value = folder
                .json(&command)
                .iter()
                .map(|line| line["position"].clone())
                .collect();
            assert_eq!(solved, json!(positions), "{lines}");
        }
    }
}

#[test]
fn the_new_games_work_in_the_lab_the_arena_and_a_tournament() {
    let folder = Folder::new();
    for game in ["pig", "dots-and-boxes:2x3", "phantom-tictactoe", "goofspiel"] {
        let events = folder.json(&format!("lab --game {game} level:2 random --seed 1"));
        assert_eq!(events.last().unwrap()["returns"].as_array().unwrap().len(), 2);
        let standings = folder.json(&format!("tournament --game {game} random level:4 --games 20 --seed 1"));
        assert_eq!(standings[0]["standings"][0]["name"], "level:4");
    }
    let three = folder
        .json("arena --game pig:3 random random level:2 --seed 1 --export pig.jsonl")
        .remove(0);
    assert!(three["third"].as_u64() > Some(90) && three["wins"][2] == three["third"]);
    let game: Value = folder.read("pig.jsonl").lines().next().unwrap().parse().unwrap();
    let searched = game["positions"]
        .as_array()
        .unwrap()
        .iter()
        .find(|position| position["seat"] == 2)
        .unwrap();
    assert!(searched["value"].is_number() && searched["observation"].as_array().unwrap().len() == 7);
    folder.fails(
        "arena --game pig random random random",
        2,
        &["pig is for 2 players", "pig:3"],
    );
    folder.fails("tournament --game pig:3 random mcts", 2, &["a game for two"]);
    folder.fails("arena --game goofspiel negamax random", 2, &["secrets", "mcts"]);
}

#[test]
fn mistakes_are_named() {
    let folder = Folder::new();
    folder.fails("solve --game chess", 2, &["no game `chess`", "connect-four"]);
    folder.fails("solve --moves 22,22", 2, &["move 2", "`22` is not a legal move"]);
    folder.fails("solve --moves 11,12,21,22,31", 1, &["the game is over"]);
    folder.fails("arena negamaks random", 2, &["no player `negamaks`"]);
    folder.fails("arena human random", 2, &["morpion lab"]);
    folder.fails("arena --game gomoku minimax:9 random", 1, &["cannot finish"]);
    folder.fails("perft --game gomoku 12", 1, &["cannot finish"]);
    folder.fails("lab human random", 1, &["input ended"]);
}

#[test]
fn exported_games_add_up_to_the_result() {
    let folder = Folder::new();
    let arena = "arena --game connect-four negamax:1 random --games 200 --seed 3 --alternate --opening 2";
    let result = folder
        .json(&format!("{arena} --threads 1 --export one.jsonl"))
        .remove(0);
    folder.json(&format!("{arena} --threads 3 --export three.jsonl"));
    assert_eq!(folder.read("one.jsonl"), folder.read("three.jsonl"));
    let games: Vec<Value> = folder
        .read("one.jsonl")
        .lines()
        .map(|line| line.parse().unwrap())
        .collect();
    let is_won = |game: &&Value| game["result"] == if game["players"][0] == "negamax:1" { 1 } else { -1 };
    assert_eq!(
        (games.len(), &json!(games.iter().filter(is_won).count())),
        (200, &result["first"])
    );
}

#[cfg(target_os = "linux")]
mod live {
    use std::io::{BufRead, BufReader};

    use nix::sys::signal::{Signal, kill};

    use super::*;
    use crate::served::Running;
    use crate::web::Site;

    #[test]
    fn a_person_types_moves_and_a_wrong_one_costs_nothing() {
        let folder = Folder::new();
        let mut lab = Running::start(&folder, "lab --game last-coin human negamax --seed 1");
        for line in ["5", "4", "", "1", "1", "1"] {
            lab.say(line);
        }
        let events: Vec<Value> = std::iter::from_fn(|| lab.next()).collect();
        assert_eq!(each(&events, "move", "move")[0], "4");
        assert_eq!(each(&events, "game_over", "winner"), json!([1]));
    }

    #[test]
    fn an_outside_program_takes_a_seat() {
        let folder = Folder::new();
        let mut site = Site::start(&folder, "lab --game connect-four remote level:4 --seed 1 --web 0");
        let mut program = site.teacher();
        assert_eq!(
            program.refusal_of(json!({ "action": "lab_play", "move": "9" })),
            "illegal_move"
        );
        assert_eq!(
            program.refusal_of(json!({ "action": "lab_play", "move": "1", "seat": 1 })),
            "not_now"
        );
        let mut lab = json!({ "legal": ["1"], "to_move": 0, "turns": [] });
        while lab["to_move"] == 0 {
            let played = lab["turns"].as_array().unwrap().len();
            program.send(json!({ "action": "lab_play", "move": lab["legal"][0] }));
            lab =
                program.until(|state| !state["lab"]["turns"][played].is_null() && state["lab"]["to_move"] != 1)["lab"]
                    .take();
        }
        assert_eq!(site.process.until("game_over")["winner"], 1);
    }

    #[test]
    fn a_seats_connection_gets_its_own_secrets_and_no_other() {
        let folder = Folder::new();
        let site = Site::start(&folder, "lab --game phantom-tictactoe remote remote --web 0");
        let seat = |seat: usize| site.connect(&format!("?seat={seat}"), &[]);
        let (mut first, mut second, mut viewer) = (seat(0).unwrap(), seat(1).unwrap(), site.teacher());
        assert_eq!(seat(0).err(), Some(409));
        assert_eq!(
            second.refusal_of(json!({ "action": "lab_play", "move": "11" })),
            "not_now"
        );
        assert_eq!(second.refusal_of(json!({ "action": "lab_take_back" })), "not_allowed");
        assert_eq!(
            second.refusal_of(json!({ "action": "lab_play", "move": "11", "seat": 0 })),
            "not_allowed"
        );
        first.send(json!({ "action": "lab_play", "move": "22" }));
        let seen = [&mut first, &mut second, &mut viewer].map(|client| {
            let lab = client.until(|state| state["lab"]["to_move"] == 1)["lab"].take();
            (
                lab["picture"][1].clone(),
                lab["turns"].as_array().unwrap().len(),
                lab["legal"].as_array().unwrap().len(),
            )
        });
        assert_eq!(seen, [(json!(".X."), 1, 0), (json!("..."), 0, 9), (json!("..."), 0, 0)]);

        // An attempt on a hidden, taken cell is private to that player. The opponent's next message must therefore be
        // the one that gives it the turn.
        second.send(json!({ "action": "lab_play", "move": "22" }));
        second.until(|state| state["lab"]["picture"][1] == ".X.");
        second.send(json!({ "action": "lab_play", "move": "11" }));
        assert_eq!(first.until(|_| true)["lab"]["to_move"], 0);
        viewer.send(json!({ "action": "lab_replay", "number": 1 }));
        let replay = viewer.until(|reply| reply["type"] == "lab_replay");
        assert_eq!(
            (&replay["lab"]["turns"], replay["sights"].as_array().unwrap().len()),
            (&json!([]), 1)
        );
    }

    #[test]
    fn a_program_that_names_no_seat_never_moves_for_a_person() {
        let folder = Folder::new();
        let site = Site::start(&folder, "lab human remote --web 0");
        assert_eq!(
            site.teacher().refusal_of(json!({ "action": "lab_play", "move": "11" })),
            "not_now"
        );
    }

    #[test]
    fn a_move_that_is_taken_back_while_a_program_thinks_costs_it_nothing() {
        let folder = Folder::new();
        // The script answers the first request only after a second one arrives, and with a cell that is taken by then.
        let script = r#"read q; case "$q" in *'"moves":["22"]'*) touch asked; read q; echo '{"move":"11"}';; *) echo '{"move":"33"}';; esac"#;
        std::fs::write(folder.path("slow"), format!("#!/bin/sh\n{script}\n")).unwrap();
        std::fs::set_permissions(folder.path("slow"), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
        let site = Site::start(&folder, "lab human exec:./slow --move-time 60 --web 0");
        let mut page = site.teacher();
        page.send(json!({ "action": "lab_play", "move": "22" }));
        while !folder.path("asked").exists() {
            std::thread::yield_now();
        }
        page.send(json!({ "action": "lab_take_back" }));
        page.send(json!({ "action": "lab_play", "move": "11" }));
        let lab =
            page.until(|state| state["lab"]["turns"][0]["move"] == "11" && state["lab"]["to_move"] != 1)["lab"].take();
        assert_eq!(
            (&lab["turns"][1]["move"], &lab["forfeit"]),
            (&json!("33"), &Value::Null)
        );
    }

    #[test]
    fn a_fault_in_the_labs_folder_leaves_the_robots_past_matches_alone() {
        let folder = Folder::new();
        std::fs::create_dir_all(folder.path("data")).unwrap();
        folder.write("data/lab", "a file in the folder's place");
        let site = Site::start(&folder, "play --web 0");
        let mut page = site.teacher();
        page.send(json!({ "action": "matches" }));
        page.until(|reply| reply["type"] == "matches");
        let state = site.teacher().until(|state| state["lab_trouble"].is_object());
        assert!(state["trouble"].is_null());
    }

    #[test]
    fn a_stored_game_of_the_first_format_goes_on_and_starts_no_program() {
        let folder = Folder::new();
        std::fs::create_dir_all(folder.path("data/lab")).unwrap();
        folder.write("data/lab/0001.json", "{ spoilt");
        folder.write("data/lab/0002.json", include_str!("../data/lab-game-1.json"));
        let site = Site::start(&folder, "play --web 0");
        let mut page = site.teacher();
        let lab = page.until(|state| state["type"] == "state")["lab"].take();
        assert_eq!(lab["players"], json!(["human", "level:2", "human"]));
        assert_eq!(
            (&lab["facts"]["scores"], &lab["to_move"]),
            (&json!([4, 0, 0]), &json!(2))
        );
        page.send(json!({ "action": "lab_start", "game": "tictactoe", "players": ["human", "human"] }));
        page.send(json!({ "action": "lab_play", "move": "22" }));
        page.send(json!({ "action": "matches" }));
        let games = page.until(|reply| reply["type"] == "matches")["lab_games"].take();
        assert_eq!([&games[0]["game"], &games[1]["game"]], ["tictactoe", "pig:3"]);
        assert!(games[2]["error"].as_str().unwrap().contains("0001.json"));
        assert_eq!(folder.read("data/lab/0001.json"), "{ spoilt");
    }

    #[test]
    fn ctrl_c_gives_the_best_result_so_far() {
        let folder = Folder::new();
        let mut command = folder.command("solve --game othello --time 600 --json");
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut depths = BufReader::new(child.stderr.take().unwrap()).lines();
        assert!(depths.nth(4).unwrap().unwrap().starts_with("depth   5"));
        kill(nix::unistd::Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
        let result: Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
        assert!(
            result["depth"].as_u64() >= Some(5) && ["c4", "d3", "e6", "f5"].iter().any(|name| result["move"] == *name)
        );
    }
}
