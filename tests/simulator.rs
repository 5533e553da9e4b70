//! Tests of the library's public simulator API, used as other people's tests would use it.

use std::time::Duration;

use morpion::simulator::{Button, Error, Pose, Simulator};

const SECOND: Duration = Duration::from_secs(1);

fn running(program: &str) -> Simulator {
    let mut simulator = Simulator::builder().profile("ideal").build().unwrap();
    simulator.robot(0).load(program).unwrap();
    simulator
}

fn facing_each_other(gap_mm: f64) -> Simulator {
    let builder = Simulator::builder().profile("ideal").robot(Pose {
        x: 0.0,
        y: 0.0,
        degrees: 0.0,
    });
    builder
        .robot(Pose {
            x: 160.0 + gap_mm,
            y: 0.0,
            degrees: 180.0,
        })
        .build()
        .unwrap()
}

#[test]
fn a_button_sets_a_robot_driving_at_its_true_speed() {
    let mut simulator = running("onevent button.forward  motor.left.target = 100  motor.right.target = 100");
    simulator.robot(0).press(Button::Forward, SECOND / 5);
    simulator.advance(SECOND).unwrap();
    let before = simulator.robot(0).pose();
    simulator.advance(2 * SECOND).unwrap();
    assert_eq!(simulator.now(), 3 * SECOND);
    assert!((before.y - simulator.robot(0).pose().y - 68.0).abs() < 0.5);
}

#[test]
fn a_seed_replays_and_another_differs() {
    let pose = |seed| {
        let mut simulator = Simulator::builder().seed(seed).firmware(9).build().unwrap();
        simulator.robot(0).load("motor.left.target = 200").unwrap();
        simulator.advance(SECOND).unwrap();
        simulator.robot(0).pose()
    };
    assert_eq!(pose(1), pose(1));
    assert_ne!(pose(1), pose(2));
}

#[test]
fn horizontal_sensors_see_the_other_robot_more_strongly_when_it_is_near() {
    let readings = [20.0, 100.0, 200.0].map(|gap| {
        let mut simulator = facing_each_other(gap);
        simulator.advance(SECOND).unwrap();
        simulator.robot(0).variable("prox.horizontal").unwrap()
    });
    assert!(
        readings[0][2] > 4000 && (1000..3000).contains(&readings[1][2]),
        "{readings:?}"
    );
    assert_eq!((readings[0][1], &readings[0][5..]), (readings[0][3], &[0, 0][..]));
    assert_eq!(readings[2], [0; 7]);
}

#[test]
fn infrared_carries_a_number_between_robots() {
    let mut simulator = facing_each_other(100.0);
    simulator
        .robot(0)
        .load("call prox.comm.enable(1)  prox.comm.tx = 42")
        .unwrap();
    simulator
        .robot(1)
        .load("call prox.comm.enable(1)  prox.comm.tx = -1")
        .unwrap();
    simulator.advance(SECOND).unwrap();
    assert_eq!(simulator.robot(1).variable("prox.comm.rx").unwrap(), [42]);
}

#[test]
fn gravity_temperature_and_the_end_of_a_sound_are_events() {
    let counting = "onevent acc  n[0]++  onevent temperature  n[1]++  onevent sound.finished  n[2]++";
    let mut simulator = running(&format!("var n[3]  call sound.freq(440, 30)  {counting}"));
    simulator.advance(SECOND * 5 / 2).unwrap();
    let counts = simulator.robot(0).variable("n").unwrap();
    assert!((39..=42).contains(&counts[0]) && counts[1..] == [2, 1], "{counts:?}");
    assert_eq!(simulator.robot(0).variable("acc").unwrap(), [0, 0, 23]);
}

#[test]
fn user_events_and_variables_go_both_ways() {
    let events = r#"<event name="add" size="2"/><event name="sum" size="1"/>"#;
    let source = "var extra = 0  onevent add  emit sum event.args[0] + event.args[1] + extra";
    let mut simulator = running(&format!("<network>{events}<node>{source}</node></network>"));
    simulator.advance(SECOND).unwrap();
    simulator.robot(0).set_variable("extra", &[100]).unwrap();
    simulator.robot(0).send("add", &[2, 3]).unwrap();
    simulator.advance(SECOND).unwrap();
    let [event] = &simulator.robot(0).take_events()[..] else {
        panic!("one event")
    };
    assert_eq!((event.name.as_str(), &event.args[..]), ("sum", &[105][..]));
    assert!(matches!(simulator.robot(0).send("add", &[1]), Err(Error::Name(_))));
}

#[test]
fn mistakes_are_named() {
    let mut simulator = running("var zero\nmotor.left.target = 50\nzero = 1 / zero");
    assert_eq!(
        simulator.advance(SECOND).unwrap_err().to_string(),
        "robot 0: program:3: division by zero"
    );
    simulator.advance(SECOND).unwrap();
    assert_eq!(simulator.robot(0).variable("motor.left.speed").unwrap(), [50]);
    assert!(
        simulator
            .robot(0)
            .variable("zeor")
            .unwrap_err()
            .to_string()
            .contains("did you mean `zero`")
    );
    let Err(Error::Program(error)) = simulator.robot(0).load("\n  x = 1") else {
        panic!("it compiled")
    };
    assert_eq!(error.position(), Some((2, 3)));
    assert!(matches!(Simulator::builder().firmware(8).build(), Err(Error::Setup(_))));
    assert!(matches!(
        Simulator::builder().profile("best").build(),
        Err(Error::Setup(_))
    ));
}

#[test]
fn what_is_not_modelled_is_warned_of_once() {
    let mut simulator = running("var x  onevent tap  x = 1  onevent prox  x = mic.intensity  call leds.rc(1)");
    simulator.advance(SECOND).unwrap();
    let warnings = simulator.robot(0).warnings();
    assert_eq!(warnings.len(), 3, "{warnings:?}");
    assert!(
        ["`tap`", "`mic.intensity`", "`leds.rc`"]
            .iter()
            .zip(&warnings)
            .all(|(name, text)| text.contains(name))
    );
}
