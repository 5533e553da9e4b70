//! Tests over radio links that are slow, or that lose up to half of their frames.

use bytes::BytesMut;

use super::*;
use crate::aseba::codec::Codec;
use crate::aseba::firmware::Firmware;
use crate::aseba::message::{Frame, HOST, Message, Report, Request};
use crate::campaign::ink_trial::Trial;
use crate::robots::bus::health_check::HealthCheck;
use crate::robots::bus::{Idle, Job};
use crate::robots::table::is_ours;
use crate::robots::transport::Connection;

/// The firmware versions to test: one for each version of the Aseba protocol.
const FIRMWARE: [u8; 3] = [9, 12, 14];

/// Returns the seeds to test. There are 8 by default. Set the environment variable `MATCHES=100` for the full check.
fn seeds() -> std::ops::RangeInclusive<u64> {
    1..=std::env::var("MATCHES").map_or(8, |matches| matches.parse().unwrap())
}

pub(super) fn radio(version: u8, lost_percent: f64, rate: Option<u32>, seed: u64) -> TableSetup {
    let firmware = [Firmware::new(version).unwrap(); 2];
    TableSetup {
        firmware,
        radio_loss: Some(lost_percent),
        radio_rate: rate,
        ..setup("ideal", seed)
    }
}

/// Steps the connection once, and returns the requests that the host sent during that step.
pub(super) fn step_and_listen(connection: &mut Connection, job: &mut impl Job) -> Vec<Request> {
    // Queue the outgoing bytes early, to inspect them. The step below sends exactly these bytes, and adds no others.
    connection.bus.transmit(connection.now);
    let mut requests = Vec::new();
    for link in &connection.bus.links {
        let mut bytes = link.outgoing.clone();
        while let Some(frame) = Codec::next_frame(&mut bytes) {
            if let Message::Request { request, .. } = frame.message {
                requests.push(request);
            }
        }
    }
    connection.step(job).unwrap();
    requests
}

/// Plays one game from a cold start, and returns the seconds until both robots were ready.
fn play_a_match(setup: TableSetup, is_calibrated: bool) -> f64 {
    let case = format!("{:?}, seed {}, calibrated: {is_calibrated}", setup.firmware, setup.seed);
    let report = Trial {
        people: 0,
        marks: TeamMarks::default(),
        setup,
        programs: Programs::built_in(),
        is_calibrated,
        is_standalone: false,
        games: 1,
    }
    .run();
    assert_eq!(
        (report.stop, report.wrong, report.refusal),
        (None, None, None),
        "{case}"
    );
    assert!(report.verdicts[0].legible, "{case}");
    report.ready_seconds.unwrap()
}

#[test]
fn every_match_finishes_when_half_the_frames_are_lost() {
    for version in FIRMWARE {
        for seed in seeds() {
            play_a_match(radio(version, 50.0, None, seed), false);
            play_a_match(radio(version, 50.0, None, seed), true);
        }
    }
}

#[test]
fn both_robots_are_ready_within_20_seconds_at_3000_bytes_a_second() {
    for version in FIRMWARE {
        for seed in seeds() {
            let seconds = play_a_match(radio(version, 0.0, Some(3000), seed), seed % 2 == 0);
            assert!(seconds < 20.0, "firmware {version}, seed {seed}: {seconds} s");
        }
    }
}

#[test]
fn a_radio_may_be_both_slow_and_lossy() {
    for version in FIRMWARE {
        for seed in 1..=8 {
            play_a_match(radio(version, 30.0, Some(3000), seed), true);
        }
        play_a_match(radio(version, 0.0, Some(1000), 1), false);
    }
}

#[test]
fn a_description_is_as_long_as_the_released_firmwares() {
    let thymio = &SimulatedTable::new(&setup("ideal", 1)).world.robots[0].thymio;
    let request = Request::GetNodeDescription { version: 9 };
    let frames = thymio.would_answer(Frame {
        source: HOST,
        message: Message::Request { to: 1, request },
    });
    let bytes: usize = frames.iter().map(Codec::length).sum();
    assert_eq!(frames.len(), 122);
    assert!((5908..6000).contains(&bytes), "{bytes}");
}

#[test]
fn a_description_takes_its_time_on_a_slow_radio_and_is_asked_for_once() {
    let mut connection = SimulatedTable::new(&radio(14, 0.0, Some(3000), 1)).connect(&[Role::Drawer]);
    let mut requests = Vec::new();
    while connection.bus.sessions[0].description().is_none() {
        requests.extend(step_and_listen(&mut connection, &mut Idle));
    }
    assert!(
        matches!(requests[..], [Request::GetNodeDescription { .. }]),
        "{requests:?}"
    );
    assert!(connection.now.as_secs_f64() > 5908.0 / 3000.0);
}

#[test]
fn a_robot_on_a_dongle_is_asked_for_its_description_only_if_its_firmware_is_not_a_release() {
    for firmware in Firmware::all() {
        for is_released in [true, false] {
            let mut simulation = SimulatedTable::new(&radio(firmware.version(), 0.0, None, 1).on_a_dongle());
            // The second word of `_fwversion` is the variant, which is 1 in a development build.
            let variant = Request::SetVariables {
                start: 35,
                values: vec![i16::from(!is_released)],
            };
            simulation.world.robots[Role::Drawer as usize]
                .thymio
                .handle_request_now(variant);
            let mut connection = simulation.connect(&[Role::Drawer]);
            let mut requests = Vec::new();
            while connection.bus.sessions[0].description().is_none() {
                requests.extend(step_and_listen(&mut connection, &mut Idle));
            }
            assert_eq!(connection.bus.sessions[0].description(), Some(&firmware.description()));
            let was_not_asked = requests.iter().all(|request| *request == Firmware::VERSION_REQUEST);
            assert_eq!(
                was_not_asked && connection.now < Duration::from_secs(2),
                is_released,
                "firmware {firmware}"
            );
        }
    }
}

#[test]
fn the_only_robot_on_a_dongle_is_not_asked_for_its_description_either() {
    let mut simulation = SimulatedTable::new(&radio(14, 0.0, None, 1).on_a_dongle());
    InjectedFault::Power(Role::Master, false).inject(&mut simulation.world);
    let mut connection = simulation.connect(&[]);
    connection.bus.attach(0, None);
    while connection.bus.sessions[0].description().is_none() {
        let requests = step_and_listen(&mut connection, &mut Idle);
        assert!(requests.iter().all(|request| *request == Firmware::VERSION_REQUEST) && connection.now < TIMEOUT);
    }
}

#[test]
fn a_simulated_person_does_not_begin_a_game_again_while_the_masters_replies_are_lost() {
    let connection = SimulatedTable::new(&setup("typical", 1)).connect(&Role::BOTH);
    let (programs, moves) = (Programs::built_in(), MoveQueue::default());
    let mut driver = MatchDriver::new(connection, settings(Player::PEOPLE), &programs, moves, true);
    let lose = |driver: &mut MatchDriver, lost_percent| {
        driver.connection.simulation_mut().unwrap().world.ports[0]
            .impairment
            .lost_percent = lost_percent;
    };
    while driver.connection.simulation().unwrap().are_presses_done() {
        driver.step().unwrap();
    }
    lose(&mut driver, 100.0);
    let pressed_at = driver.connection.now;
    while driver.connection.now < pressed_at + Duration::from_secs(12) {
        driver.step().unwrap();
        let is_first_press = driver.connection.now < pressed_at + Duration::from_secs(2);
        assert!(is_first_press || driver.connection.simulation().unwrap().are_presses_done());
    }
    lose(&mut driver, 0.0);
    while !driver.awaits_move() {
        driver.step().unwrap();
        assert_eq!(driver.table.stop(), None);
    }
}

#[test]
fn only_firmware_13_and_later_is_asked_for_the_fragments_that_were_lost() {
    for version in 9..=14 {
        let mut connection = SimulatedTable::new(&radio(version, 30.0, None, 1)).connect(&[Role::Drawer]);
        let mut requests = Vec::new();
        while connection.bus.sessions[0].description().is_none() {
            requests.extend(step_and_listen(&mut connection, &mut Idle));
        }
        assert_eq!(
            connection.bus.sessions[0].description(),
            Some(&Firmware::new(version).unwrap().description())
        );
        let is_fragment = |request: &Request| matches!(request, Request::GetDescriptionFragment { .. });
        match requests.iter().position(is_fragment) {
            Some(first) => assert!(
                version >= 13 && requests[first..].iter().all(is_fragment),
                "firmware {version}"
            ),
            None => assert!(version < 13),
        }
    }
}

#[test]
fn a_read_waits_for_the_answer_to_the_last_one() {
    let mut connection = SimulatedTable::new(&radio(14, 0.0, Some(600), 1)).connect(&[Role::Drawer]);
    while connection.bus.sessions[0].description().is_none() {
        connection.step(&mut Idle).unwrap();
    }
    connection.bus.sessions[0].watch(0..400);
    let end = connection.now + Duration::from_secs(30);
    while connection.now < end {
        connection.step(&mut Idle).unwrap();
        let (asked, answered) = connection.bus.sessions[0].reads;
        assert!(asked <= answered + 1, "{asked} asked, {answered} answered");
    }
    assert!(connection.bus.sessions[0].watched().is_some());
}

#[test]
fn the_doctor_tells_a_slow_link_from_a_lossy_one() {
    let answered_percent = |setup: TableSetup| {
        let mut connection = SimulatedTable::new(&setup).connect(&[]);
        let mut health_check = HealthCheck::new(is_ours, Vec::new());
        connection.bus.add_link(0);
        while !health_check.is_finished() {
            connection.step(&mut health_check).unwrap();
        }
        let results = connection
            .bus
            .sessions
            .iter()
            .map(|session| HealthCheck::result(session).unwrap().answered_percent);
        <[u32; 2]>::try_from(results.collect::<Vec<_>>()).unwrap()
    };
    for version in FIRMWARE {
        for rate in [3000, 6000] {
            assert_eq!(
                answered_percent(radio(version, 0.0, Some(rate), 1)),
                [100; 2],
                "firmware {version} at {rate}"
            );
        }
        let lossy = answered_percent(radio(version, 35.0, Some(6000), 1));
        assert!(
            lossy.iter().all(|percent| *percent < 70),
            "firmware {version}: {lossy:?}"
        );
    }
}

#[test]
fn a_host_that_asks_faster_than_the_radio_carries_loses_questions() {
    let mut simulation = SimulatedTable::new(&radio(14, 0.0, Some(3000), 1));
    let to = simulation.world.robots[0].thymio.id();
    let mut bytes = BytesMut::new();
    for _ in 0..200 {
        let request = Request::GetVariables { start: 0, count: 47 };
        Codec::put_frame(
            &Frame {
                source: HOST,
                message: Message::Request { to, request },
            },
            &mut bytes,
        );
    }
    simulation.world.ports[0].write(&bytes.split(), Duration::ZERO);
    while simulation.world.now() < Duration::from_secs(10) {
        simulation.advance(Duration::from_secs(1));
        let now = simulation.world.now();
        simulation.world.ports[0].read(now, &mut bytes);
    }
    let frames = std::iter::from_fn(|| Codec::next_frame(&mut bytes));
    let answers = frames
        .filter(|frame| matches!(frame.message, Message::Report(Report::Variables { .. })))
        .count();
    assert!((40..100).contains(&answers), "{answers}");
}

#[test]
fn a_dongle_that_is_pulled_for_a_moment_does_not_make_an_old_drawer_describe_itself_at_full_speed() {
    let firmware = [crate::aseba::firmware::Firmware::OLDEST; 2];
    let mut scenario = Scenario::begun_in(&TableSetup {
        firmware,
        ..setup("typical", 1).on_a_dongle()
    });
    scenario.wait(6.0);
    scenario.enter(11);
    while scenario.robot(Role::Drawer).body.pose.position.y < -90.0 {
        scenario.step();
    }
    scenario.simulation_mut().plug_all(false);
    scenario.wait(0.2);
    scenario.simulation_mut().plug_all(true);
    assert_eq!(scenario.until_drawn().0, 11);
    assert!(scenario.stops().is_empty() && scenario.verdict().legible);
}
