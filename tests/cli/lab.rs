//! `lab`, `solve`, `perft` and `arena`.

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
fn exported_games_add_up_to_the_result_and_replace_no_file() {
    let folder = Folder::new();
    let arena = "arena --game connect-four negamax:1 random --games 200 --seed 3 --alternate --opening 2";
    let result = folder
        .json(&format!("{arena} --threads 1 --export one.jsonl"))
        .remove(0);
    folder.json(&format!("{arena} --threads 3 --export three.jsonl"));
    folder.fails(&format!("{arena} --export one.jsonl"), 1, &["one.jsonl"]);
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
