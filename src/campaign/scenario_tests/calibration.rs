//! Tests of the values that calibration measures, and of the situations in which it refuses to give a result.

use kurbo::Vec2;

use super::*;
use crate::robots::bus::Job;
use crate::robots::estimation::{CalibrationError, Calibrator, Implausible};
use crate::robots::sheet::DRAWER_START;

fn simulation(changes: &str, seed: u64) -> SimulatedTable {
    SimulatedTable::new(&TableSetup::new(seed, Profile::from_toml(changes).unwrap()))
}

fn refusal(mut simulation: SimulatedTable) -> Implausible {
    match simulation.calibrate() {
        Err(CalibrationError::Implausible(cause)) => cause,
        other => panic!("{other:?}"),
    }
}

#[test]
fn it_finds_the_true_figures_within_90_seconds_and_ends_on_the_start_mark() {
    let robot = "base = 'nominal'\nwheel_base_mm = 98\nmm_per_s_per_unit = 0.3\nwhite = 600\nsensor_gain_ratio = 1";
    for seed in 1..=4 {
        let mut simulation = simulation(robot, seed);
        let found = simulation.calibrate().unwrap();
        assert!((found.mm_per_s_per_unit / 0.3 - 1.0).abs() < 0.02, "{found:?}");
        assert!(
            found.wheel_base_mm.iter().all(|base| (base - 98.0).abs() < 2.5),
            "{found:?}"
        );
        assert!(
            found.white.iter().all(|white| (white - 600.0).abs() < 20.0),
            "{found:?}"
        );
        assert!(simulation.world.now() < Duration::from_secs(90));
        let pose = simulation.world.robots[Role::Drawer as usize].body.pose;
        assert!(pose.position.distance(DRAWER_START.position) < 2.5, "{pose:?}");
        assert!(
            (pose.heading - DRAWER_START.heading).abs().to_degrees() < 2.5,
            "{pose:?}"
        );
    }
}

#[test]
fn ink_that_infrared_cannot_see_is_named() {
    assert!(matches!(
        refusal(simulation("black = 700", 1)),
        Implausible::InvisibleInk { .. }
    ));
}

#[test]
fn a_scaled_print_is_always_refused_and_mostly_named_with_its_scale() {
    let mut named = 0;
    for scale in [0.93, 1.07] {
        for seed in 1..=10 {
            let mut simulation = simulation("", seed);
            simulation.world.paper.scale = scale;
            simulation.world.place(Role::Drawer as usize, DRAWER_START);
            match refusal(simulation) {
                Implausible::ScaledPrint(found) if (found - scale).abs() < 0.02 => named += 1,
                // Here the filter has misread or lost some grid lines. That is acceptable, because the advice for both
                // errors is to check the length of the printed scale bar.
                Implausible::ScaledPrint(_) | Implausible::OffItsMark => {}
                cause => panic!("{cause:?} at {scale}, seed {seed}"),
            }
        }
    }
    assert!(named > 10, "{named} of 20");
}

#[test]
fn a_robot_off_its_mark_or_in_the_air_is_named() {
    let mut astray = simulation("", 1);
    astray.world.robots[Role::Drawer as usize].body.pose.position += Vec2::new(25.0, 25.0);
    assert_eq!(refusal(astray), Implausible::OffItsMark);
    let mut held = simulation("", 1);
    held.world.robots[Role::Drawer as usize].body.lifted = true;
    assert_eq!(refusal(held), Implausible::NoPaper);
}

#[test]
fn a_robot_that_is_lifted_for_a_second_at_any_moment_is_refused() {
    for lifted_at in (3..50).step_by(4).map(Duration::from_secs) {
        let mut connection = simulation("", 1).connect(&[Role::Drawer]);
        let mut calibrator = Calibrator::new(0);
        while !calibrator.is_finished() {
            let is_lifted = (lifted_at..lifted_at + Duration::from_secs(1)).contains(&connection.now);
            let world = &mut connection.simulation_mut().unwrap().world;
            world.robots[Role::Drawer as usize].body.lifted = is_lifted;
            connection.step(&mut calibrator).unwrap();
        }
        let result = calibrator.result().unwrap();
        assert!(result.is_err(), "lifted at {lifted_at:?}: {result:?}");
    }
}
