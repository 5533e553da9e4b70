//! Tests a Thymio program on twenty imperfect robots: cargo run --example stop_at_a_line

use std::time::Duration;

use morpion::simulator::{Button, Error, Pose, Simulator};

const PROGRAM: &str = "
onevent button.forward
    motor.left.target = 100
    motor.right.target = 100

onevent prox
    if prox.ground.delta[0] < 450 then
        motor.left.target = 0
        motor.right.target = 0
    end
";

fn main() -> Result<(), Error> {
    for seed in 1..=20 {
        // The robot's ground sensors are 72 mm ahead of this position, so they start over the middle cell. The edge of
        // the next grid line is at x = 23 mm.
        let start = Pose {
            x: -80.0,
            y: 0.0,
            degrees: 0.0,
        };
        let mut simulator = Simulator::builder().seed(seed).robot(start).build()?;
        simulator.robot(0).load(PROGRAM)?;
        simulator.robot(0).press(Button::Forward, Duration::from_millis(200));
        simulator.advance(Duration::from_secs(5))?;

        let robot = simulator.robot(0);
        let sensors_at = robot.pose().x + 72.0;
        println!("robot {seed:2} stops with its sensors at x = {sensors_at:.1} mm");
        assert_eq!(robot.variable("motor.left.target")?, [0]);
        assert!((23.0..37.0).contains(&sensors_at), "they are not over the line");
    }
    Ok(())
}
