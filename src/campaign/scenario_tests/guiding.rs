//! Tests of the drawer that the host guides: its warm-up drive, and what it does when the host goes silent or restarts.

use super::*;
use crate::campaign::ink_trial::{Trial, TrialResult};
use crate::robots::sheet::DRAWER_START;

const WHITE: [i16; 3] = [32, 32, 32];

/// Plays one whole game with the host-guided drawer. `people` is how many of the two sides are played by people.
pub fn game_with(people: usize, setup: TableSetup) -> TrialResult {
    game_of(Programs::built_in(), people, setup)
}

fn game_of(programs: Programs, people: usize, setup: TableSetup) -> TrialResult {
    let trial = Trial {
        people,
        setup,
        programs,
        is_calibrated: false,
        is_standalone: false,
        games: 1,
        marks: TeamMarks::default(),
    };
    trial.run()
}

fn legible_of_30(setup_of: impl Fn(u64) -> TableSetup) -> usize {
    let games = (1..=30).map(|seed| game_with(0, setup_of(seed)));
    games
        .filter(|game| game.stop.is_none() && game.verdicts[0].legible)
        .count()
}

fn with_profile(changes: &str, seed: u64) -> TableSetup {
    TableSetup::new(seed, Profile::from_toml(changes).unwrap())
}

fn drawers_place(scenario: &mut Scenario) -> kurbo::Point {
    scenario.robot(Role::Drawer).body.pose.position
}

#[test]
fn it_draws_legibly_on_a_dongle_in_changing_daylight_and_from_beside_its_mark() {
    assert!(legible_of_30(|seed| setup("typical", seed).on_a_dongle()) >= 29);
    for changes in ["daylight = [0, 300]", "placing_mm = 7\nplacing_degrees = 7"] {
        assert!(legible_of_30(|seed| with_profile(changes, seed)) >= 29, "{changes}");
    }
}

#[test]
fn a_drawer_that_ignores_its_fixes_does_not() {
    let deaf = mutant(Role::Drawer, "anchor = fix_pose", "anchor = anchor");
    let mut scenario = Scenario::at(
        SimulatedTable::new(&setup("typical", 1)),
        settings(both("negamax")),
        &deaf,
    );
    scenario.driver.begin_game();
    scenario.until(|event| matches!(event, Event::Parked | Event::Stopped(_)));
    assert!(!scenario.stops().is_empty() || !scenario.verdict().legible);
}

#[test]
fn a_drawer_that_is_put_down_far_along_its_line_stops_or_draws_legibly() {
    for (seed, mm) in (1..=40).zip([-26.0, -18.0, 18.0, 26.0].into_iter().cycle()) {
        let simulation = SimulatedTable::new(&setup("typical", seed));
        let mut scenario = Scenario::at(simulation, settings(both("negamax")), &Programs::built_in());
        scenario.driver.begin_game();
        scenario.until(|event| matches!(event, Event::NewGame { .. }));
        scenario.robot(Role::Drawer).body.pose.position.x += mm;
        let end = scenario.until(|event| matches!(event, Event::Parked | Event::Stopped(_)));
        assert!(end != Event::Parked || scenario.verdict().legible, "seed {seed}");
    }
}

/// Real firmware runs no event handler while it waits to send on a crowded radio, so it misses some of the wheels'
/// travel. This test imitates that with a modified program that leaves nine timer ticks uncounted.
#[test]
fn travel_that_the_drawer_fails_to_count_is_mostly_found_again() {
    let forgetful = mutant(
        Role::Drawer,
        "if rolling > 0 then",
        "if rolling > 0 and (noted % 150 < 149 or ticks < 1) then",
    );
    let games = (1..=30).map(|seed| game_of(forgetful.clone(), 0, setup("typical", seed)));
    let legible = games.filter(|game| game.stop.is_none() && game.verdicts[0].legible);
    let count = legible.count();
    assert!(count >= 12, "{count} of 30");
}

#[test]
fn a_print_that_infrared_cannot_see_is_named_before_any_mark() {
    for seed in 1..=5 {
        let game = game_with(0, with_profile("white = 760\nblack = 700", seed));
        assert_eq!(game.stop, Some(Cause::InvisiblePrint));
        assert_eq!(crate::robots::sheet::legibility::visits(&game.ink), []);
    }
}

#[test]
fn a_scaled_print_is_always_refused_and_mostly_named() {
    let mut named = 0;
    for (seed, scale) in (1..=20).zip([0.93, 1.07].into_iter().cycle()) {
        let mut simulation = SimulatedTable::new(&setup("typical", seed));
        simulation.world.paper.scale = scale;
        let mut scenario = Scenario::at(simulation, settings(both("negamax")), &Programs::built_in());
        scenario.driver.begin_game();
        named += usize::from(scenario.until_stopped().cause == Cause::ScaledPrint);
    }
    assert!(named >= 16, "{named} of 20");
}

#[test]
fn without_its_host_the_drawer_stands_still_and_the_master_waits() {
    let mut scenario = Scenario::at(
        SimulatedTable::new(&setup("typical", 1)),
        settings([Player::Human, both("negamax")[0].clone()]),
        &Programs::built_in(),
    );
    scenario.begin();
    scenario.unwatched(3.0);
    let place = drawers_place(&mut scenario);
    assert_eq!(scenario.robot(Role::Drawer).thymio.lights().top(), WHITE);
    scenario.simulation_mut().enter(cell(31), Cursor::FIRST);
    scenario.unwatched(200.0);
    assert_eq!(drawers_place(&mut scenario), place);

    let mut scenario = scenario.resumed(0.0);
    assert_eq!(scenario.until_drawn().0, 31);
    assert_eq!(scenario.driver.table.state().moves.len(), 1);
}

#[test]
fn a_host_that_is_restarted_at_any_moment_goes_on_from_the_drawers_own_memory() {
    for tenths in (5..160).step_by(6) {
        let simulation = SimulatedTable::new(&setup("typical", tenths));
        let mut scenario = Scenario::at(simulation, settings(both("negamax")), &Programs::built_in());
        scenario.driver.begin_game();
        scenario.until(|event| matches!(event, Event::NewGame { .. }));
        scenario.wait(tenths as f64 / 10.0);
        scenario.unwatched(1.5);
        let place = drawers_place(&mut scenario);
        scenario.unwatched(1.0);
        assert!(
            drawers_place(&mut scenario).distance(place) < 0.5,
            "after {tenths} tenths"
        );
        let mut scenario = scenario.resumed(1.0);
        for _ in 0..3 {
            scenario.until_drawn();
        }
        assert!(scenario.stops().is_empty() && !scenario.has_reloaded());
        assert!(scenario.verdict().legible, "after {tenths} tenths");
    }
}

#[test]
fn a_host_that_is_restarted_during_the_warm_up_still_checks_the_start_mark() {
    for tenths in (5..60).step_by(3) {
        let mut scenario = Scenario::at(
            SimulatedTable::new(&setup("nominal", 1)),
            settings(both("negamax")),
            &Programs::built_in(),
        );
        scenario.driver.begin_game();
        scenario.until(|event| matches!(event, Event::NewGame { .. }));
        scenario.robot(Role::Drawer).body.pose.position.x = -DRAWER_START.position.x;
        scenario.wait(f64::from(tenths) / 10.0);
        let mut scenario = scenario.resumed(2.0);
        assert_eq!(scenario.until_stopped().cause, Cause::OffMark, "after {tenths} tenths");
        assert_eq!(scenario.inked(), [0; 0]);
    }
}

#[test]
fn a_host_that_is_restarted_early_in_the_warm_up_still_finds_a_drawer_beside_its_mark() {
    let mut legible = 0;
    for seed in 1..=30 {
        let simulation = SimulatedTable::new(&with_profile("placing_mm = 7\nplacing_degrees = 7", seed));
        let mut scenario = Scenario::at(simulation, settings(both("negamax")), &Programs::built_in());
        scenario.driver.begin_game();
        scenario.until(|event| matches!(event, Event::NewGame { .. }));
        scenario.wait(0.6);
        let mut scenario = scenario.resumed(2.0);
        let end = scenario.until(|event| matches!(event, Event::Drawn { .. } | Event::Stopped(_)));
        legible += usize::from(matches!(end, Event::Drawn { .. }) && scenario.verdict().legible);
    }
    assert!(legible >= 29, "{legible} of 30");
}

#[test]
fn a_lift_in_a_dim_room_is_noticed_while_it_draws_and_while_it_waits_for_its_host() {
    for is_host_away in [false, true] {
        let mut scenario = Scenario::begun_in(&with_profile("room_light = 0\ndaylight = 0", 1));
        scenario.enter(31);
        scenario.wait(3.0);
        if is_host_away {
            scenario.unwatched(3.0);
        }
        scenario.robot(Role::Drawer).body.lifted = true;
        if is_host_away {
            scenario.unwatched(1.0);
            scenario.robot(Role::Drawer).body.lifted = false;
        }
        assert_eq!(scenario.until_stopped().cause, Cause::Lifted);
    }
}

#[test]
fn the_host_knows_where_the_pen_is_about_as_well_as_it_says() {
    let mut squares = Vec::new();
    for seed in 1..=10 {
        let mut scenario = Scenario::begun_in(&setup("typical", seed));
        for xy in [31, 12, 33] {
            scenario.play(&[xy]);
            let belief = scenario.driver.table.belief().unwrap();
            let truth = scenario.world().pose_of(Role::Drawer as usize).position;
            squares.push(truth.distance_squared(belief.pose.position) / 2.0 / belief.sd_mm.powi(2));
        }
    }
    let mean = squares.iter().sum::<f64>() / squares.len() as f64;
    assert!((0.3..3.0).contains(&mean), "{mean}");
}

#[test]
fn frames_that_are_cut_short_on_their_way_to_the_drawer_spoil_no_mark() {
    for seed in 1..=6 {
        let mut scenario = Scenario::at(
            SimulatedTable::new(&setup("nominal", seed)),
            settings(both("negamax")),
            &Programs::built_in(),
        );
        scenario.driver.begin_game();
        scenario.until(|event| matches!(event, Event::NewGame { .. }));
        for _ in 0..40 {
            scenario.wait(2.13);
            scenario.inject(InjectedFault::CutFrame(
                Role::Drawer,
                crate::simulator::cable_and_dongle::Way::ToRobots,
            ));
            if !scenario.stops().is_empty() {
                break;
            }
        }
        // Other causes of a stop are allowed, because a truncated frame can also halt the drawer's program.
        assert!(!scenario.stops().contains(&Cause::LostGrid), "seed {seed}");
        let state = scenario.driver.table.state().clone();
        let verdict = judge_marks(scenario.world().paper.path(), &state.moves[..state.drawn], &state.marks);
        assert!(verdict.gap_mm < 4.0, "seed {seed}: {verdict:?}");
    }
}
