//! Tests of the stored match history: each result keeps its team names and players, and the page keeps offering to
//! resume an interrupted match.

use serde_json::{Value, json};

use super::page::TestPage;
use super::*;
use crate::campaign::disturbance::Act;
use crate::classroom::play::match_options::Robots;
use crate::classroom::storage::journal::{self, PlayOrder, Resume};
use crate::classroom::storage::read_at_most;
use crate::classroom::storage::workshop::{ClassEntry, ClassList, StoredTeam, WorkshopFiles};
use crate::classroom::{Action, StageName};
use crate::games::players::Entrant;
use crate::games::players::aseba_script::Script;
use crate::games::players::hand_in::HandIn;

const CROSSES_WIN: [i16; 5] = [11, 12, 21, 22, 31];
const FIRST_FREE: &str = "while board[cell] != 0 do cell++ end";
const LAST_FREE: &str = "cell = 8\nwhile board[cell] != 0 do cell-- end";

impl TestPage {
    /// Returns one row for each past match, latest first: the crosses' team name, the squares' player, and the crosses'
    /// wins.
    fn past_scores(&mut self) -> Value {
        let summary = |entry: &Value| {
            json!([
                entry["teams"]["cross"],
                entry["players"]["square"],
                entry["score"]["cross"]
            ])
        };
        self.past_matches().as_array().unwrap().iter().map(summary).collect()
    }

    fn name_the_crosses(&mut self, name: &str) {
        self.send(json!({ "action": "team", "mark": "cross", "name": name }));
    }

    fn hand_in(&mut self, team: u32, name: &str, source: &str) {
        let mut stored = StoredTeam {
            name: name.to_owned(),
            token: team.to_string(),
            ..StoredTeam::default()
        };
        stored.hand_in(
            HandIn {
                source: source.to_owned(),
                ..HandIn::default()
            },
            None,
        );
        let list = ClassList {
            key: "key".to_owned(),
            room: None,
            current: Some(2),
            classes: vec![ClassEntry::new(2, "8B".to_owned())],
        };
        let files = WorkshopFiles::new(&self.0.folders.real);
        files.save_class_list(&list).unwrap();
        files.class(2).save_team(team, &stored).unwrap();
    }

    fn offered(&mut self) -> Value {
        self.state()["interrupted"]
            .as_array()
            .unwrap()
            .iter()
            .map(|offer| offer["match"].clone())
            .collect()
    }

    /// Plays cell `xy` for the crosses, and returns the cell that the squares play in reply.
    fn answer_to(&mut self, xy: i16) -> Value {
        self.play(&[xy]);
        let mut table = self.until_match(|table| table["awaits_move"] == true);
        table["moves"].as_array_mut().unwrap().pop().unwrap()["xy"].take()
    }

    /// Returns a page in mid-game, after a cross at 22 and a square at 33. The squares are played by a program file
    /// called `Lions.aseba`, which takes the last free cell.
    fn against_a_file(is_simulated: bool) -> Self {
        // Use the standalone drawer. With a guided drawer the master always waits for the host, whoever is playing,
        // which would hide a bug in these tests.
        let mut page = Self::with_standalone_drawer(StageName::Welcome);
        page.0.options.players[1] = Some(Entrant::of_program(Script::or_broken("Lions", LAST_FREE), None));
        page.0.start_host();
        let mut page = page.with_a_game_begun(is_simulated);
        assert_eq!(page.answer_to(22), 33);
        page.0.options.players[1] = None;
        page
    }
}

#[test]
fn a_win_counts_though_the_match_ends_while_its_last_mark_is_drawn() {
    for is_killed in [false, true] {
        let mut page = TestPage::in_a_game(true);
        page.play(&CROSSES_WIN[..4]);
        page.until_match(|table| table["awaits_move"] == true);
        page.send(json!({ "action": "play", "xy": 31 }));
        let table = page.until_match(|table| table["result"] == "cross");
        assert_eq!(json!([table["drawn"], table["decided_score"]["cross"]]), json!([4, 1]));
        if !is_killed {
            page.send(json!({ "action": "leave" }));
            page.until(|state| state.stage == StageName::Welcome);
        }
        page.0.start_host();
        let entry = page.past_matches()[0].take();
        assert_eq!(
            json!([entry["score"]["cross"], entry["games"], entry["unfinished"]]),
            json!([1, 1, false])
        );
        assert_eq!(
            page.send(json!({ "action": "replay", "match": "sim-1" }))["games"][0]["score"]["cross"],
            1
        );

        page.send(json!({ "action": "carry_on", "match": "sim-1" }));
        assert_eq!(
            page.until_match(|table| table["awaits_game"] == true)["score"]["cross"],
            1
        );
    }
}

#[test]
fn a_group_keeps_its_wins_when_the_next_one_is_named_and_moves_before_the_reset() {
    let mut page = TestPage::in_a_game(true);
    page.name_the_crosses("Lions");
    page.play(&CROSSES_WIN);
    page.name_the_crosses("Owls");
    page.begin();
    page.play(&[22]);
    page.send(json!({ "action": "reset_score" }));
    page.wait(2);
    assert_eq!(page.past_scores(), json!([["Owls", "human", 0], ["Lions", "human", 1]]));
}

#[test]
fn teams_that_were_only_renamed_can_keep_their_score() {
    let mut page = TestPage::in_a_game(true);
    page.name_the_crosses("Loins");
    page.play(&CROSSES_WIN);
    page.name_the_crosses("Lions");
    let table = page.until_match(|table| table["awaits_game"] == true);
    assert_eq!(
        json!([table["score"]["cross"], table["earlier_score"]["teams"]["cross"]]),
        json!([0, "Loins"])
    );
    page.send(json!({ "action": "keep_score" }));
    page.begin();
    page.play(&[22]);
    page.0.start_host();
    assert_eq!(page.past_scores(), json!([["Lions", "human", 1]]));
}

#[test]
fn a_win_is_never_shown_against_a_player_that_was_seated_after_it() {
    let mut page = TestPage::in_a_game(true);
    let seat = |page: &mut TestPage, player: &str| {
        page.send(json!({ "action": "seat", "mark": "square", "player": player }));
        page.until_match(|table| table["players"]["square"] == player)["score"]["cross"].take()
    };
    page.play(&CROSSES_WIN);
    page.until_match(|table| table["awaits_game"] == true);
    assert_eq!(seat(&mut page, "negamax"), 0);
    assert!(page.classroom().handle(Action::KeepScore).is_err());
    assert_eq!(seat(&mut page, "human"), 1);
    seat(&mut page, "negamax");
    page.begin();
    page.until_match(|table| table["drawn"] == 1);
    assert_eq!(page.state()["match"]["earlier_score"]["score"]["cross"], 1);
    page.send(json!({ "action": "seat", "mark": "cross", "player": "negamax" }));
    page.until_match(|table| table["awaits_game"] == true);
    let mut last_score = None;
    let path = journal::path_of(&page.0.folders, "sim-2".parse().unwrap()).unwrap();
    journal::read(&*page.0.folders.real.storage, &path, |timed| {
        if let Event::GameOver { score, .. } = timed.event {
            last_score = Some(json!(score));
        }
    })
    .unwrap();
    assert_eq!(last_score, Some(json!({ "cross": 0, "square": 0, "draws": 1 })));
    assert_eq!(page.past_scores(), json!([["", "negamax", 0], ["", "human", 1]]));

    page.0.start_host();
    page.send(json!({ "action": "carry_on", "match": "sim-2" }));
    assert_eq!(page.until_match(|table| table["match"] == "sim-2")["score"]["cross"], 0);
}

#[test]
fn a_game_that_is_abandoned_for_new_players_stays_under_its_own_teams() {
    let mut page = TestPage::in_a_game(true);
    page.name_the_crosses("Owls");
    page.play(&[22, 11]);
    page.hand_in(1, "Lions", FIRST_FREE);
    page.send(json!({ "action": "seat_both", "cross": "team:1", "square": "human" }));
    page.until_match(|table| table["game"] == 2);
    page.play(&[33]);
    let listed = page.past_matches();
    let crosses = [0, 1].map(|entry| &listed[entry]["teams"]["cross"]);
    assert_eq!(json!(crosses), json!(["Lions", "Owls"]));
    assert_eq!(listed[1]["players"]["cross"], "human");
}

#[test]
fn players_seated_in_advance_wait_while_an_older_match_is_carried_on() {
    let mut page = TestPage::in_a_game(true);
    page.name_the_crosses("Owls");
    page.play(&[22]);
    page.0.start_host();
    page.hand_in(1, "Lions", FIRST_FREE);
    page.send(json!({ "action": "seat_both", "cross": "team:1", "square": "human" }));
    page.send(json!({ "action": "carry_on", "match": "sim-1" }));
    page.play(&[11]);
    page.send(json!({ "action": "leave" }));
    page.until(|state| state.stage == StageName::Welcome);
    let entry = page.past_matches()[0].take();
    assert_eq!(
        json!([entry["teams"]["cross"], entry["players"]["cross"]]),
        json!(["Owls", "human"])
    );

    page.send(json!({ "action": "simulate" }));
    page.until_match(|table| table["players"]["cross"] == "Lions.aseba");
    assert_eq!(page.state()["teams"]["cross"], "Lions");
}

#[test]
fn a_match_goes_on_with_its_own_program_and_not_with_a_team_of_that_name() {
    let mut page = TestPage::against_a_file(true);
    page.hand_in(1, "Lions", FIRST_FREE);
    page.0.start_host();
    page.send(json!({ "action": "carry_on", "match": "sim-1" }));
    assert_eq!(page.answer_to(12), 23);
}

#[test]
fn a_journal_that_only_names_its_program_asks_who_plays() {
    let mut page = TestPage::against_a_file(true);
    page.hand_in(1, "Lions", FIRST_FREE);
    page.0.classroom = None;
    let (storage, path) = (
        page.0.folders.real.storage.clone(),
        journal::path_of(&page.0.folders, "sim-1".parse().unwrap()).unwrap(),
    );
    let text = String::from_utf8(read_at_most(&*storage, &path, u64::MAX).unwrap()).unwrap();
    let without_programs: Vec<&str> = text
        .lines()
        .filter(|line| !line.contains(r#""event":"program""#))
        .collect();
    storage.replace(&path, without_programs.join("\n").as_bytes()).unwrap();
    page.0.start_host();
    page.send(json!({ "action": "carry_on", "match": "sim-1" }));
    page.play(&[12]);
    page.wait(20);
    let table = page.state()["match"].take();
    assert_eq!(
        json!([table["unseated"], table["drawn"], table["turn"]]),
        json!([["square"], 3, "square"])
    );
    page.send(json!({ "action": "seat", "mark": "square", "player": "team:1" }));
    assert_eq!(page.until_match(|table| table["drawn"] == 4)["moves"][3]["xy"], 11);
}

#[test]
fn with_no_host_the_master_does_not_play_under_a_written_players_name() {
    let mut page = TestPage::against_a_file(false);
    page.0.classroom = None;
    page.0.computer.hardware().table.enter(cell(12), Cursor::FIRST);
    page.wait(200);
    page.0.start_host();
    page.send(json!({ "action": "carry_on", "match": "1" }));
    assert_eq!(page.until_match(|table| table["drawn"] == 4)["moves"][3]["xy"], 23);
}

#[test]
fn a_master_whose_own_search_has_one_side_still_waits_for_the_written_player_on_the_other() {
    let mut page = TestPage::against_a_file(false);
    page.send(json!({ "action": "seat", "mark": "cross", "player": "master" }));
    page.until_match(|table| table["players"]["cross"] == "master");
    // Wait until the master's timer shows that its search has begun, and kill the host before the search ends.
    let masters_timer = crate::aseba::firmware::Firmware::LATEST
        .description()
        .place("timer.period")
        .unwrap()
        .address
        + 1;
    while page.0.computer.hardware().table.world.robots[0].thymio.memory()[masters_timer] == 0 {
        page.0.step();
    }
    page.0.classroom = None;
    page.wait(200);
    assert_eq!(
        crate::robots::sheet::legibility::visits(page.0.computer.hardware().table.world.paper.path()).len(),
        3
    );
}

#[test]
fn an_interrupted_match_stays_on_offer_through_a_load_a_copy_and_a_look_at_another() {
    let mut page = TestPage::in_a_game(true);
    page.play(&[11]);
    page.0.start_host();
    page.send(json!({ "action": "simulate" }));
    page.play(&[33]);
    page.0.start_host();
    assert_eq!(page.offered(), json!(["sim-2"]));

    let bytes = include_bytes!("../../../tests/data/journal-1.jsonl").to_vec();
    page.click(Action::Load {
        name: String::new(),
        bytes,
    });
    assert_eq!(page.offered(), json!(["sim-2"]));

    let storage = page.0.folders.real.storage.clone();
    for (_, path) in journal::named(&page.0.folders).unwrap().into_iter().rev() {
        storage
            .replace(&path, &read_at_most(&*storage, &path, u64::MAX).unwrap())
            .unwrap();
    }
    page.0.start_host();
    assert_eq!(page.offered(), json!(["sim-2"]));

    page.send(json!({ "action": "carry_on", "match": "sim-1" }));
    page.until_match(|table| table["awaits_move"] == true);
    page.send(json!({ "action": "leave" }));
    page.until(|state| state.stage == StageName::Welcome);
    assert_eq!(page.offered(), json!(["sim-2"]));

    page.0.options.robots = Robots::SIMULATED;
    page.0.options.resume = Some(Resume::Latest);
    page.0.start_host();
    page.classroom().play().unwrap();
    assert_eq!(page.state()["match"]["match"], "sim-2");
}

#[test]
fn going_back_from_robots_that_are_off_keeps_the_offer() {
    let mut page = TestPage::in_a_game(false);
    page.play(&[11]);
    page.0.options.robots = Robots::Real { targets: None };
    page.0.start_host();
    for role in Role::BOTH {
        page.act(Act::Fault(InjectedFault::Power(role, false)));
    }
    page.send(json!({ "action": "carry_on", "match": "1" }));
    page.until(|state| state.stage == StageName::Finding);
    page.send(json!({ "action": "leave" }));
    assert_eq!(page.offered(), json!(["1"]));
}

#[test]
fn a_folder_with_no_stored_order_keeps_the_last_match_that_it_had_noted() {
    let page = TestPage::at(StageName::Welcome);
    let folder = &page.0.folders.simulated;
    let write = |name: &str, text: &str| {
        folder
            .storage
            .replace(&folder.path.join(name), text.as_bytes())
            .unwrap();
    };
    for number in 1..=3 {
        write(
            &format!("matches/000{number}.jsonl"),
            include_str!("../../../tests/data/journal-1.jsonl"),
        );
    }
    let order = || json!(PlayOrder::read(&page.0.folders).unwrap().matches);
    assert_eq!(order(), json!(["sim-3", "sim-2", "sim-1"]));
    write("carried-on.json", r#"{"match":1,"newest":3}"#);
    assert_eq!(order(), json!(["sim-1", "sim-3", "sim-2"]));
    let header_alone = include_str!("../../../tests/data/journal-1.jsonl")
        .lines()
        .next()
        .unwrap();
    write("matches/0004.jsonl", header_alone);
    assert_eq!(order(), json!(["sim-3", "sim-4", "sim-2", "sim-1"]));
}

#[test]
fn a_new_match_does_not_take_over_the_score_of_a_stored_match_from_flashed_robots() {
    let mut page = TestPage::at(StageName::Ready);
    page.send(json!({ "action": "flash" }));
    page.until(|state| state.stage == StageName::Ready);
    page.send(json!({ "action": "start" }));
    page.begin();
    page.play(&CROSSES_WIN);
    page.until_match(|table| table["awaits_game"] == true);
    // Power-cycle the master. It comes back with its flashed program, and the host restores the match into it.
    page.act(Act::Fault(InjectedFault::Power(Role::Master, true)));
    page.wait(20);
    page.0.start_host();
    page.send(json!({ "action": "find" }));
    page.until(|state| state.stage == StageName::Ready);
    page.send(json!({ "action": "start" }));
    assert_eq!(
        page.until_match(|table| table["awaits_game"] == true)["score"]["cross"],
        0
    );
}

#[test]
fn a_written_player_keeps_its_seat_until_the_robots_can_take_a_change() {
    let mut page = TestPage::at(StageName::Welcome);
    page.0.options.players[1] = Some(Entrant::of_program(Script::or_broken("Lions", LAST_FREE), None));
    page.start_at_once();
    page.until(|state| state.stage == StageName::Match);
    let seat = json!({ "action": "seat", "mark": "square", "player": "human" });
    assert!(page.classroom().handle(serde_json::from_value(seat).unwrap()).is_err());
    page.begin();
    assert_eq!(page.answer_to(22), 33);
}
