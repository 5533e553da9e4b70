//! Tests of the drawer: how legible its marks are, and how it reacts to being lifted, pushed or interrupted.

use kurbo::Vec2;

use super::*;
use crate::campaign::ink_trial::{Trial, TrialResult};
use crate::robots::sheet::{DRAWER_START, Page};
use crate::simulator::paper::Desk;

/// Plays `games` games between two computer players, and asserts that no unreported failure occurred. A drawer that
/// navigates without the host's guidance is calibrated first.
fn trial(setup: TableSetup, programs: Programs, games: u32) -> TrialResult {
    let report = Trial {
        people: 0,
        marks: TeamMarks::default(),
        setup,
        is_calibrated: !programs.is_guided(),
        programs,
        is_standalone: false,
        games,
    }
    .run();
    assert_eq!(report.wrong, None);
    report
}

#[test]
fn nearly_all_typical_robots_draw_legibly_on_every_page_and_desk() {
    let places = [
        (Page::A3, Desk::Light),
        (Page::A3, Desk::Dark),
        (Page::A2, Desk::Dark),
        (Page::A4Tiles, Desk::Dark),
    ];
    let mut misses = Vec::new();
    for (seed, (page, desk)) in (1..=100).zip(places.into_iter().cycle()) {
        let report = trial(
            TableSetup {
                page,
                desk,
                ..setup("typical", seed)
            },
            Programs::built_in(),
            1,
        );
        if !report.verdicts[0].legible || report.verdicts[0].stray_mm > 8.0 {
            misses.push((seed, report.verdicts));
        }
        assert!(report.move_seconds.iter().sum::<f64>() <= 9.0 * 16.0);
        assert!(report.longest_handler < 1000);
    }
    assert!(misses.len() <= 1, "99 in 100 must be legible: {misses:?}");
}

fn legible_of(matches: u64, profile: &str, programs: &Programs) -> usize {
    let profile = Profile::from_toml(profile).unwrap();
    let reports = (1..=matches).map(|seed| trial(TableSetup::new(seed, profile.clone()), programs.clone(), 1));
    reports
        .filter(|report| report.stop.is_none() && report.verdicts[0].legible)
        .count()
}

#[test]
fn very_black_toner_is_not_taken_for_the_air() {
    for profile in ["black = 23", "white = 950\nblack = 50"] {
        assert!(legible_of(20, profile, &Programs::built_in()) >= 19, "{profile}");
        let setup = TableSetup::new(1, Profile::from_toml(profile).unwrap());
        stops_and_resumes(&setup, Cause::Lifted, |drawer| drawer.body.lifted = true);
    }
    assert!(legible_of(20, "black = 23\ndaylight = 250", &Programs::flashed()) >= 19);
    let jumpy = mutant(Role::Drawer, "(state == MOVING and rolling == 0)", "state == MOVING");
    assert!(legible_of(10, "black = 0", &jumpy) < 5);
    assert!(legible_of(10, "black = 0", &Programs::built_in()) >= 9);
}

/// This test's profile imitates the ground sensors of Aseba Playground, with slightly larger errors.
#[test]
fn sharp_edges_that_are_seen_a_little_off_their_place_do_not_throw_the_drawer() {
    let profile =
        "base = 'ideal'\nspot_sigma_mm = 1.9\nground_reading_sd = 10\nspot_wander_mm = 1.8\nground_jitter_ms = 14";
    assert!(legible_of(30, profile, &Programs::built_in()) >= 29);
    assert!(legible_of(30, profile, &Programs::flashed()) >= 29);
}

#[test]
fn the_third_game_in_a_row_is_legible_too() {
    let report = trial(setup("typical", 20), Programs::built_in(), 3);
    assert_eq!(report.verdicts.iter().filter(|verdict| verdict.legible).count(), 3);
}

#[test]
fn the_worst_robots_stay_on_the_table_and_their_arithmetic_holds() {
    let profile = Profile::from_toml("base = 'worst'\nprint_scale_percent = 0").unwrap();
    for seed in 1..=24 {
        let report = trial(
            TableSetup::new(seed, profile.clone()),
            if seed % 2 == 0 {
                Programs::built_in()
            } else {
                Programs::flashed()
            },
            1,
        );
        assert_ne!(report.stop, Some(Cause::ProgramFault), "seed {seed}");
        assert!(report.beyond_sheet_mm < 110.0, "seed {seed}");
    }
}

#[test]
fn dead_reckoning_suits_ideal_robots_and_fails_typical_ones() {
    let programs = with_own(Role::Drawer, include_str!("../../../aseba/dead-reckoning/drawer.aesl"));
    assert!(trial(setup("ideal", 1), programs.clone(), 1).verdicts[0].legible);
    assert!(!trial(setup("typical", 1), programs, 1).verdicts[0].legible);
}

#[test]
fn an_order_heard_again_and_again_is_drawn_once() {
    let mut scenario = Scenario::begun();
    // The warm-up must be over, or the master would still be sending the order for a new game.
    scenario.wait(5.0);
    scenario.enter(33);
    // Cut the master off from both the drawer and the host, so that it keeps repeating its order.
    scenario.robot(Role::Drawer).beam.blocked = true;
    scenario.world().ports[Role::Master as usize].set_plugged(false);
    scenario.wait(30.0);
    let ink = scenario.world().paper.path().len();
    scenario.wait(60.0);
    assert_eq!(scenario.world().paper.path().len(), ink);
    assert!(scenario.verdict().legible);
}

#[test]
fn the_host_relays_what_infrared_does_not_carry() {
    let mut scenario = Scenario::begun();
    scenario.enter(22);
    assert_eq!(scenario.until_drawn(), (22, Via::Infrared));
    for robot in &mut scenario.world().robots {
        robot.beam.blocked = true;
    }
    scenario.enter(11);
    assert_eq!(scenario.until_drawn(), (11, Via::Host));
    assert!(scenario.verdict().legible);
}

#[test]
fn the_drawer_goes_home_after_the_winning_mark_and_never_winds_its_cable() {
    let mut scenario = Scenario::begun();
    scenario.play(&[31, 13, 32, 11]);
    scenario.enter(33);
    scenario.until(|event| *event == Event::Parked);
    assert!(scenario.verdict().legible);
    assert!(
        scenario
            .robot(Role::Drawer)
            .body
            .pose
            .position
            .distance(DRAWER_START.position)
            < 3.0
    );
    let turned = scenario
        .world()
        .paper
        .path()
        .iter()
        .map(|point| (point.pose.heading - DRAWER_START.heading).abs());
    assert!(turned.fold(0.0, f64::max) < std::f64::consts::PI);
}

/// Applies `mishap` to the drawer during the second mark. Checks that the table stops with `cause`, and that play
/// continues once the drawer is put back on its start mark.
fn stops_and_resumes(setup: &TableSetup, cause: Cause, mishap: impl FnOnce(&mut WorldRobot)) {
    let mut scenario = Scenario::begun_in(setup);
    scenario.play(&[22]);
    scenario.enter(31);
    scenario.wait(2.0);
    // Take the pen out, so that the mishap itself leaves no ink to be judged.
    scenario.robot(Role::Drawer).body.has_pen = false;
    mishap(scenario.robot(Role::Drawer));
    assert_eq!(scenario.until_stopped().cause, cause);
    scenario.wait(1.0);
    assert!(!scenario.is_drawer_driving());
    assert_eq!(scenario.robot(Role::Drawer).thymio.lights().top(), [32, 0, 0]);
    scenario.simulation_mut().put_drawer_back();
    scenario.until(|event| *event == Event::Resumed);
    assert_eq!(scenario.until_drawn().0, 31);
    scenario.wait(0.5);
    scenario.play(&[11]);
    assert!(scenario.verdict().legible, "{:?}", scenario.verdict());
    assert_eq!(scenario.stops(), [cause]);
}

#[test]
fn a_lifted_drawer_stops_and_resumes_from_its_start_mark() {
    stops_and_resumes(&setup("typical", 1), Cause::Lifted, |drawer| drawer.body.lifted = true);
}

#[test]
fn a_pushed_drawer_notices_that_it_has_lost_the_grid() {
    for (seed, push) in (2..).zip([(25.0, 20.0), (-20.0, 0.0), (0.0, 25.0)]) {
        stops_and_resumes(&setup("typical", seed), Cause::LostGrid, |drawer| {
            drawer.body.pose.position += Vec2::from(push);
            drawer.body.pose.heading += 0.3;
        });
    }
}

#[test]
fn a_drawer_on_a_bare_desk_stops_within_a_body_length_or_two() {
    let mut scenario = Scenario::begun();
    scenario.wait(4.0);
    scenario.enter(31);
    // Wait until the drawer has driven back from its waiting place onto the board.
    while scenario.robot(Role::Drawer).body.pose.position.y < -30.0 {
        scenario.step();
    }
    scenario.robot(Role::Drawer).body.pose.position.x += 1000.0;
    let put_down = scenario.robot(Role::Drawer).body.pose.position;
    assert_eq!(scenario.until_stopped().cause, Cause::LostGrid);
    assert!(scenario.robot(Role::Drawer).body.pose.position.distance(put_down) < 150.0);
}

#[test]
fn leaving_in_mid_mark_stops_the_motors() {
    let mut scenario = Scenario::begun();
    scenario.enter(31);
    scenario.wait(3.0);
    assert!(scenario.is_drawer_driving());
    assert_eq!(scenario.driver.brake(), []);
    for _ in 0..500 {
        scenario.unwatched(0.01);
        assert!(!scenario.is_drawer_driving());
    }
}

#[test]
fn a_drawer_that_is_paused_over_very_black_toner_is_not_taken_for_lifted() {
    let profile = Profile::from_toml(include_str!("../../../benches/black-toner.toml")).unwrap();
    for tenths in 10..25 {
        let simulation = SimulatedTable::new(&TableSetup::new(1, profile.clone()));
        let mut scenario = Scenario::at(simulation, settings(Player::PEOPLE), &Programs::built_in());
        scenario.driver.begin_game();
        scenario.until(|event| matches!(event, Event::NewGame { .. }));
        scenario.wait(f64::from(tenths) / 10.0);
        assert_eq!(scenario.driver.brake(), []);
        let mut scenario = scenario.resumed(2.0);
        scenario.wait(8.0);
        assert_eq!(scenario.stops(), [], "paused after {tenths} tenths of a second");
    }
}
