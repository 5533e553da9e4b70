//! Tests with edited versions of `master.aesl`. The host must either follow the edited rules, or stop and name the
//! cause.

use super::*;
use crate::classroom::GameView;
use crate::robots::table::Ending;

const MISERE: (&str, &str) = (
    "result = player\n\t\tscore[side]++",
    "result = -player\n\t\tscore[1 - side]++",
);
const NO_DIAGONALS: (&str, &str) = (
    "dream[0] + dream[4] + dream[8], dream[2] + dream[4] + dream[6]]",
    "0, 0]",
);
const THINKING: &str = "\nsub begin_thinking\n";

fn edited((old, new): (&str, &str)) -> Programs {
    let usual = Role::Master.built_in_program();
    assert_eq!(usual.matches(old).count(), 1, "{old}");
    with_own(Role::Master, &usual.replace(old, new))
}

fn begun(programs: &Programs, players: [&str; 2]) -> Scenario {
    let players = players.map(|name| name.parse().unwrap());
    let mut scenario = Scenario::at(SimulatedTable::new(&setup("ideal", 1)), settings(players), programs);
    scenario.driver.begin_game();
    scenario.until(|event| matches!(event, Event::Turn { .. }));
    scenario
}

fn final_stop(mut scenario: Scenario) -> (Cause, String) {
    let stop = scenario.until_stopped();
    assert_eq!(scenario.driver.table.ending(), Some(&Ending::Stopped(stop.clone())));
    assert!(scenario.events.len() < 20, "{:?}", scenario.events);
    (stop.cause, stop.detail.unwrap().english())
}

fn game_over(scenario: &Scenario) -> Vec<(Option<Mark>, u32, u32)> {
    let ending = |event: &Event| match event {
        Event::GameOver { winner, score } => Some((*winner, score.cross, score.square)),
        Event::Score { .. } => panic!("the score was corrected: {:?}", scenario.events),
        _ => None,
    };
    scenario.events.iter().filter_map(ending).collect()
}

#[test]
fn where_three_in_a_line_lose_the_masters_winner_is_announced_even_after_its_restart() {
    let mut scenario = begun(&edited(MISERE), ["human"; 2]);
    scenario.play(&[11, 12, 21, 22]);
    scenario.enter(31);
    let view = serde_json::json!(GameView::of(scenario.driver.table.state()));
    assert_eq!(view["result"], "square");
    scenario.restart(Role::Master);
    scenario.until(|event| *event == Event::Parked);
    assert_eq!(game_over(&scenario), [(Some(Mark::Square), 0, 1)]);
}

#[test]
fn where_diagonals_do_not_count_play_goes_on_for_people_and_the_computer() {
    let mut scenario = begun(&edited(NO_DIAGONALS), ["human"; 2]);
    scenario.play(&[11, 21, 22, 31, 33]);
    scenario.restart(Role::Master);
    for mark in Mark::BOTH {
        scenario.wait(4.0);
        scenario
            .driver
            .table
            .input(crate::robots::table::Input::Seat(mark, "negamax".parse().unwrap()));
    }
    scenario.until(|event| *event == Event::Parked);
    assert!(scenario.driver.table.state().moves.len() > 5);
    assert_eq!((game_over(&scenario).len(), scenario.stops()), (1, vec![]));
}

#[test]
fn another_strategy_plays_as_master_and_only_so() {
    let strategy = format!(
        "{THINKING}\ti = 8\n\twhile board[i] != EMPTY do i-- end\n\txy = i % 3 * 10 + i / 3 + 11\n\tcallsub play\n\treturn\n"
    );
    let programs = edited((THINKING, &strategy));
    assert!(programs.has_own_search() && !edited(MISERE).has_own_search());
    assert!(!edited((THINKING, "\nsub begin_thinking  # Ours\n\n")).has_own_search());
    let mut scenario = begun(&programs, ["master", "negamax"]);
    let cells = [(); 3].map(|()| scenario.until_drawn().0);
    assert_eq!(cells, [33, 22, 23]);
}

#[test]
fn the_built_in_search_holds_negamax_to_a_draw() {
    let mut scenario = begun(&Programs::built_in(), ["negamax", "master"]);
    scenario.until(|event| *event == Event::Parked);
    assert_eq!(game_over(&scenario), [(None, 0, 0)]);
}

#[test]
fn a_move_that_is_refused_again_and_again_is_a_stop() {
    let no_centre = edited((
        "if board[cell] != EMPTY then",
        "if board[cell] != EMPTY or cell == 4 then",
    ));
    let mut scenario = begun(&no_centre, ["human", "negamax"]);
    assert_eq!(scenario.enter(22), Event::Refused { xy: cell(22) });
    scenario.enter(11);
    let (cause, detail) = final_stop(scenario);
    assert!(
        cause == Cause::MoveRefused && detail.contains("22, which is free"),
        "{detail}"
    );

    let always_22 = edited((THINKING, &format!("{THINKING}\txy = 22\n\tcallsub play\n\treturn\n")));
    let (cause, detail) = final_stop(begun(&always_22, ["master"; 2]));
    assert!(
        cause == Cause::MoveRefused && detail.contains("which is taken"),
        "{detail}"
    );
}

#[test]
fn a_move_that_is_no_cell_is_blamed_on_the_program() {
    let index_for_xy = edited((THINKING, &format!("{THINKING}\txy = 41\n\tcallsub play\n\treturn\n")));
    let (cause, detail) = final_stop(begun(&index_for_xy, ["master"; 2]));
    assert!(
        cause == Cause::ProgramFault && detail.contains("41, which is no cell"),
        "{detail}"
    );
}

#[test]
fn an_endless_loop_is_a_stop_that_names_its_line() {
    for (place, player) in [
        (THINKING, "master"),
        ("\nsub look_for_the_end\n", "negamax"),
        ("\nsub after_the_mark\n", "random"),
    ] {
        let programs = edited((place, &format!("{place}\twhile moves >= 0 do i++ end\n")));
        let (before, _) = Role::Master.built_in_program().split_once(place).unwrap();
        let (cause, detail) = final_stop(begun(&programs, [player; 2]));
        assert_eq!(cause, Cause::Stalled);
        assert!(
            detail.starts_with(&format!("master.aesl:{}:", before.matches('\n').count() + 3)),
            "{detail}"
        );
    }
}

#[test]
fn a_search_that_never_plays_and_a_drawer_that_never_draws_are_stops() {
    let idle = edited((THINKING, &format!("{THINKING}\treturn\n")));
    assert!(final_stop(begun(&idle, ["master"; 2])).1.contains("no move"));
    let deaf = Role::Drawer.built_in_program().replace("xy = offer % 100", "xy = 99");
    let mut scenario = begun(&with_own(Role::Drawer, &deaf), ["negamax"; 2]);
    let stop = scenario.until_stopped();
    assert_eq!((stop.cause, stop.robot), (Cause::Stalled, Role::Drawer));
}
