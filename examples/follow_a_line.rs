//! Tests a line-following program in the world of `examples/worlds/`: `cargo test --example follow_a_line`

use std::time::Duration;

use morpion::simulator::{Error, Pose, Simulator};

const TRACK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/worlds/track.toml");

/// The robot's distance in millimetres from the oval track. The oval is the set of points that lie 250 mm from a 400 mm
/// segment of the x axis.
fn distance_from_the_line(Pose { x, y, .. }: Pose) -> f64 {
    ((x.abs() - 200.0).max(0.0).hypot(y) - 250.0).abs()
}

/// Simulates one lap, and gives up after 30 s. Returns the time taken, and the robot's greatest distance from the line
/// in millimetres.
fn drive_a_lap(seed: u64) -> Result<(Duration, f64), Error> {
    let mut simulator = Simulator::builder().world(TRACK).seed(seed).build()?;
    let mut furthest = 0.0_f64;
    while simulator.robot(0).pose().degrees < 350.0 && simulator.now() < Duration::from_secs(30) {
        simulator.advance(Duration::from_millis(100))?;
        furthest = furthest.max(distance_from_the_line(simulator.robot(0).pose()));
    }
    Ok((simulator.now(), furthest))
}

fn main() -> Result<(), Error> {
    let (time, furthest) = drive_a_lap(1)?;
    println!("A lap in {time:.1?}, at most {furthest:.0} mm from the line");
    Ok(())
}

#[test]
fn it_goes_round_on_the_line() -> Result<(), Error> {
    for seed in 0..20 {
        let (time, furthest) = drive_a_lap(seed)?;
        assert!(
            time.as_secs() < 30 && furthest < 30.0,
            "seed {seed}: {time:?}, {furthest} mm"
        );
    }
    Ok(())
}
