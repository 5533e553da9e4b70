//! Short runs of the fault campaign and of the sweep, and tests which show that their umpire detects deliberate bugs.

use super::*;
use crate::campaign::disturbance::{Act, Sequence};
use crate::campaign::lesson::Lesson;
use crate::campaign::named_disturbances::SweepKind;
use crate::campaign::pupils::GamePlan;
use crate::campaign::{named_disturbances, random_lesson, sweep, term};

/// Runs a sweep that tries, every `interval_ms`, each act whose name `wanted` accepts. Returns the violations found.
fn sweep_violations(
    programs: &Programs,
    kind: SweepKind,
    interval_ms: u64,
    wanted: impl Fn(&str) -> bool,
) -> Vec<String> {
    let acts = named_disturbances::acts(kind);
    let mut wrong = Vec::new();
    for moment in sweep::moments(kind, 1, programs, Duration::from_millis(interval_ms)) {
        let time = moment.time;
        for act in acts.iter().filter(|act| wanted(act.name)) {
            wrong.extend(
                moment
                    .try_out(act)
                    .wrong
                    .map(|what| format!("{what}, by {} at {time:?}", act.name)),
            );
        }
    }
    wrong
}

fn mirrored_drawer() -> Programs {
    mutant(Role::Drawer, "(xy / 10 - 2) * PITCH", "(2 - xy / 10) * PITCH")
}

#[test]
fn a_short_campaign_finds_nothing_wrong() {
    let (hosted, flashed) = (Programs::built_in(), Programs::flashed());
    let found: Vec<_> = (1..=150)
        .map(|seed| match seed % 4 {
            0 => (seed, random_lesson::run(seed, &flashed, true)),
            _ => (seed, random_lesson::run(seed, &hosted, false)),
        })
        .collect();
    assert_eq!(
        found
            .iter()
            .filter_map(|(seed, found)| Some((seed, found.wrong.as_ref()?)))
            .collect::<Vec<_>>(),
        []
    );
    for cause in [Cause::Restarted, Cause::Lifted, Cause::OffMark] {
        assert!(found.iter().any(|(_, found)| found.stops.contains(&cause)), "{cause:?}");
    }
}

#[test]
fn a_few_school_terms_break_no_rule() {
    // The extra seeds cover rare cases. In term 4264, both cables are plugged back in just as a match ends. While the
    // disk is full, the teacher keeps a score in term 2881, and resumes a match in term 4682.
    let wrong: Vec<_> = (1..=24)
        .chain([2881, 4264, 4682])
        .filter_map(|seed| Some((seed, term::run(seed).wrong?)))
        .collect();
    assert_eq!(wrong, []);
}

#[test]
fn a_coarse_sweep_finds_nothing_wrong() {
    for (kind, programs) in [
        (SweepKind::Hosted, Programs::built_in()),
        (SweepKind::Standalone, Programs::flashed()),
    ] {
        assert_eq!(sweep_violations(&programs, kind, 7100, |_| true), [""; 0]);
    }
}

#[test]
fn a_coarse_sweep_of_setting_up_finds_nothing_wrong() {
    assert_eq!(
        sweep_violations(&Programs::built_in(), SweepKind::Setup, 9300, |_| true),
        [""; 0]
    );
}

#[test]
fn the_sweep_of_setting_up_catches_a_drawer_that_draws_in_the_wrong_cell() {
    let wrong = sweep_violations(&mirrored_drawer(), SweepKind::Setup, 600_000, |act| act == "centre");
    assert!(wrong[0].starts_with("misplaced"), "{wrong:?}");
}

#[test]
fn the_host_keeps_a_drawer_that_checks_nothing_from_drawing_after_a_reload_and_an_early_press() {
    let source = crate::robots::table::STANDALONE_DRAWER.replace("state = OFF_MARK", "state = MOVING");
    let wrong = sweep_violations(&with_own(Role::Drawer, &source), SweepKind::Hosted, 3100, |act| {
        act == "reload-and-tap"
    });
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn the_umpire_catches_a_drawer_that_draws_in_the_wrong_cell() {
    let wrong = random_lesson::run(1, &mirrored_drawer(), false).wrong;
    assert!(
        wrong.as_ref().is_some_and(|wrong| wrong.starts_with("misplaced")),
        "{wrong:?}"
    );
}

#[test]
fn the_sweep_catches_a_master_that_begins_a_game_before_the_drawer_is_home() {
    let programs = mutant(Role::Master, "what = GO_HOME\n\tcallsub send_order", "waiting = 0");
    let wrong = sweep_violations(&programs, SweepKind::Hosted, 7100, |act| act == "abandon-and-begin");
    assert!(wrong.iter().any(|wrong| wrong.starts_with("misplaced")), "{wrong:?}");
}

#[test]
fn the_sweep_catches_a_drawer_that_draws_a_finished_mark_again() {
    let forgetful =
        crate::robots::table::STANDALONE_DRAWER.replace("leg + aligned < FACE_MASTER", "leg + aligned < 99");
    let wrong = sweep_violations(&with_own(Role::Drawer, &forgetful), SweepKind::Standalone, 700, |act| {
        act == "lift-and-put-back"
    });
    assert!(wrong.iter().any(|wrong| wrong.starts_with("doubled")), "{wrong:?}");
}

/// In these lessons a drawer with firmware 9 sets off on a dongle soon after the host has started. It would run blind
/// and leave its way if the host then made it send its description.
#[test]
fn the_search_for_bystanders_does_not_block_a_drawer_with_firmware_9() {
    for seed in [72, 3609, 15610] {
        assert_eq!(
            random_lesson::run(seed, &Programs::built_in(), false).wrong,
            None,
            "seed {seed}"
        );
    }
}

/// Defines a test for a fault that takes too many coincidences to script. The seed's lesson must hit the coverage mark
/// that the test is named after, so the test fails if a change to the simulator means that the seed no longer reaches
/// the fault. To find a new seed, run lessons inside `cov_mark::survey()`.
macro_rules! rare_fault {
    ($mark:ident, seed = $seed:literal) => {
        #[test]
        fn $mark() {
            cov_mark::check!($mark);
            // Use the standalone programs, since most of these faults need robots that keep playing without a host.
            assert_eq!(random_lesson::run($seed, &Programs::flashed(), false).wrong, None);
        }
    };
}

rare_fault!(both_robots_were_lost_in_a_game, seed = 62);
rare_fault!(cable_changed_while_stopping, seed = 63);
rare_fault!(cable_was_pulled_before_the_first_answer, seed = 169);
rare_fault!(drawer_is_at_another_mark, seed = 81);
rare_fault!(first_mark_may_be_of_another_game, seed = 1477);
rare_fault!(halted_drawer_is_reloaded, seed = 176);
rare_fault!(master_is_restored_during_a_redraw, seed = 113);
rare_fault!(reloaded_drawer_got_lost, seed = 95);
rare_fault!(whole_game_was_played_unseen, seed = 2223);

/// Plays a game between two computer players while `mishap` happens, and returns what went wrong, if anything.
fn wrong_with(setup: &TableSetup, mishap: Sequence) -> Option<String> {
    let plan = GamePlan {
        whole_game: 1,
        cells: Cell::all().collect(),
        clicks: false,
        is_standalone: false,
    };
    let mut lesson = Lesson::new(setup, &Programs::built_in(), both("negamax"), plan);
    lesson.add(mishap);
    let findings = lesson.play_to_the_end();
    let is_lost = findings.stops.contains(&Cause::LostGrid);
    findings
        .wrong
        .or(is_lost.then(|| "the drawer lost the grid".to_owned()))
}

#[test]
fn cables_that_are_swapped_while_the_programs_load_do_not_swap_the_roles() {
    let plug = |role, is_in| Act::Fault(InjectedFault::Plug(role, is_in));
    let power = |is_on| Act::Fault(InjectedFault::Power(Role::Drawer, is_on));
    for hundredths in (10..50).step_by(3) {
        let pulled = Sequence::default()
            .wait(f64::from(hundredths) / 100.0)
            .then(plug(Role::Master, false))
            .then(plug(Role::Drawer, false));
        let swapped = pulled
            .wait(2.5)
            .then(power(false))
            .wait(1.0)
            .then(Act::Fault(InjectedFault::SwapCables));
        assert_eq!(
            wrong_with(&setup("nominal", 1), swapped.wait(1.0).then(power(true))),
            None,
            "{hundredths}"
        );
    }
}

#[test]
fn the_drawer_is_not_driving_while_it_describes_itself_through_a_dongle() {
    let setup = TableSetup {
        firmware: [crate::aseba::firmware::Firmware::OLDEST; 2],
        ..setup("nominal", 1).on_a_dongle()
    };
    let plug = |is_in| Act::Fault(InjectedFault::Plug(Role::Master, is_in));
    for second in 26..34 {
        let start = || Sequence::default().wait(second.into());
        for mishap in [
            start().then(plug(false)).wait(3.0).then(plug(true)),
            start().then(Act::KillHost).wait(0.1).then(Act::StartHost),
        ] {
            assert_eq!(wrong_with(&setup, mishap), None, "at {second} s");
        }
    }
}
