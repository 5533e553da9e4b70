//! Tests of stopping the robots' motors: at the end of a run, and when opening a port has started a pupil's stored
//! program.

use super::radio::{radio, step_and_listen};
use super::*;
use crate::aseba::aesl::ProgramFile;
use crate::aseba::firmware::Firmware;
use crate::aseba::message::Request;
use crate::robots::bus::health_check::HealthCheck;
use crate::robots::bus::motor_stop::BrakeRequest;
use crate::robots::bus::runner::Runner;
use crate::robots::bus::{Idle, Job};
use crate::robots::own_programs::{OwnPrograms, OwnProgramsRun};
use crate::robots::sheet::Pose;
use crate::robots::table::{RoleSelection, is_ours};
use crate::robots::transport::Connection;

const DRIVE: &str = "var speed = 200\nvar near = 3000\ncall leds.top(32, 0, 0)\nmotor.left.target = speed\n\
    onevent prox\nmotor.left.target = speed\nmotor.right.target = speed";
const BLINK: &str = "var level = 0\nonevent prox\nlevel = 32 - level\ncall leds.top(level, 0, 0)";
const DRIVE_AND_LOOP: &str =
    "var n = 0\nmotor.left.target = 200\nmotor.right.target = 200\nwhile n >= 0 do\nn = (n + 1) % 100\nend";
const HALT: BrakeRequest = BrakeRequest::halt(0);

fn cables(version: u8) -> TableSetup {
    TableSetup {
        firmware: [Firmware::new(version).unwrap(); 2],
        ..setup("ideal", 1)
    }
}

/// Stores `source` in the robot's flash memory and restarts the robot, which leaves it in the firmware's menu.
fn store(simulation: &mut SimulatedTable, robot: usize, version: u8, source: &str) {
    let file = ProgramFile::parse("stored", source, None).unwrap();
    let words = file
        .compile(&Firmware::new(version).unwrap().description())
        .unwrap()
        .bytecode;
    let thymio = &mut simulation.world.robots[robot].thymio;
    thymio.handle_request_now(Request::SetBytecode { start: 0, words });
    thymio.handle_request_now(Request::WriteBytecode);
    thymio.switch_on();
    simulation.advance(Duration::from_millis(50));
}

fn pass(connection: &mut Connection, job: &mut impl Job, seconds: f64) {
    let end = connection.now + Duration::from_secs_f64(seconds);
    while connection.now < end {
        connection.step(job).unwrap();
    }
}

fn robot(connection: &mut Connection, index: usize) -> &mut crate::simulator::thymio::Thymio {
    &mut connection.simulation_mut().unwrap().world.robots[index].thymio
}

fn is_driving(connection: &mut Connection, index: usize) -> bool {
    robot(connection, index).motor_targets() != [0, 0]
}

/// Runs `source` on the first robot for some seconds, as `morpion run` does.
fn run(mut connection: Connection, source: &str, seconds: f64) -> (Connection, Runner) {
    while connection.bus.sessions[0].description().is_none() {
        connection.step(&mut Idle).unwrap();
    }
    let file = ProgramFile::parse("run", source, None).unwrap();
    let compiled = file.compile(connection.bus.sessions[0].description().unwrap()).unwrap();
    let mut runner = Runner::new(&mut connection.bus, file, compiled, Duration::MAX);
    pass(&mut connection, &mut runner, seconds);
    (connection, runner)
}

/// Returns a connection that is searching for robots: it has a link on every port, and has not been told of any robot.
fn searching(simulation: SimulatedTable) -> Connection {
    let last_port = simulation.world.ports.len() - 1;
    let mut connection = simulation.connect(&[]);
    connection.bus.add_link(last_port);
    connection
}

#[test]
fn stop_goes_first_to_a_looping_firmware_14() {
    let links = [cables(14), radio(14, 0.0, Some(3000), 1)];
    // The firmware runs an endless loop in slices of 65,535 instructions. One slice takes 0.33, 0.66 and 1.3 s with
    // these three profiles.
    let profiles = ["ideal", "typical", "worst"].map(|name| Profile::named(name).unwrap());
    for (profile, link) in profiles
        .iter()
        .flat_map(|profile| links.iter().map(move |link| (profile, link)))
    {
        let setup = TableSetup {
            profile: profile.clone(),
            ..link.clone()
        };
        for seconds in [8.0, 8.2, 8.4, 60.0] {
            let (mut connection, mut runner) = run(
                SimulatedTable::new(&setup).connect(&[Role::Master]),
                DRIVE_AND_LOOP,
                seconds,
            );
            assert!(is_driving(&mut connection, 0));
            runner.cut_short();
            runner.step(&mut connection.bus, connection.now);
            assert_eq!(step_and_listen(&mut connection, &mut runner)[0], Request::Stop);
            let slice = f64::from(u16::MAX) * profile.instruction_us / 1e6;
            pass(&mut connection, &mut runner, 3.0 * slice + 0.5);
            assert!(
                !is_driving(&mut connection, 0),
                "after {seconds} s, in slices of {slice} s"
            );
            pass(&mut connection, &mut runner, 1.0);
            assert_eq!(runner.variables.unwrap()["motor.left.target"], [200]);
        }
    }
}

#[test]
fn a_stop_is_repeated_until_it_is_confirmed() {
    for seed in 1..=50 {
        let (mut connection, _) = run(
            SimulatedTable::new(&radio(14, 50.0, None, seed)).connect(&[Role::Master]),
            DRIVE,
            20.0,
        );
        assert!(is_driving(&mut connection, 0), "seed {seed}");
        assert!(connection.brake(vec![HALT]).is_empty(), "seed {seed}");
        assert!(!is_driving(&mut connection, 0), "seed {seed}");
    }
}

#[test]
fn a_stop_that_nobody_hears_is_not_confirmed() {
    let (mut connection, _) = run(
        SimulatedTable::new(&radio(14, 0.0, None, 1)).connect(&[Role::Master]),
        DRIVE,
        2.0,
    );
    connection.simulation_mut().unwrap().world.ports[0]
        .impairment
        .lost_percent = 100.0;
    assert_eq!(connection.brake(vec![HALT]), [0]);
}

#[test]
fn a_run_leaves_no_infrared_and_no_timer_going() {
    let source = "call prox.comm.enable(1)\nprox.comm.tx = 22\ntimer.period = [50, 70]";
    for version in [9, 14] {
        let (mut connection, _) = run(
            SimulatedTable::new(&cables(version)).connect(&[Role::Master]),
            source,
            2.0,
        );
        assert!(connection.brake(vec![HALT]).is_empty());
        let node = Firmware::new(version).unwrap().description();
        let memory = robot(&mut connection, 0).memory();
        assert_eq!(memory[node.place("prox.comm.tx").unwrap().range()], [-1]);
        assert_eq!(memory[node.place("timer.period").unwrap().range()], [0, 0]);
    }
}

#[test]
fn firmware_9s_old_timers_do_not_tick_in_the_next_program() {
    let (connection, _) = run(
        SimulatedTable::new(&cables(9)).connect(&[Role::Master]),
        "timer.period[0] = 50",
        1.0,
    );
    let (mut connection, mut runner) = run(connection, "var ticks = 0\nonevent timer0\nticks++", 2.0);
    runner.cut_short();
    pass(&mut connection, &mut runner, 1.0);
    assert_eq!(runner.variables.unwrap()["ticks"], [0]);
}

/// A needless write to the motors is a risk: if its frame is truncated, the following bytes become the motors' speeds.
#[test]
fn the_motors_of_a_robot_that_stands_still_are_not_written_to_when_it_is_loaded() {
    let (mut connection, mut runner) = run(
        SimulatedTable::new(&cables(14)).connect(&[Role::Master]),
        "var n = 1",
        0.0,
    );
    let motors = Firmware::LATEST
        .description()
        .place("motor.left.target")
        .unwrap()
        .address as u16;
    while connection.bus.sessions[0].is_loading() {
        for request in step_and_listen(&mut connection, &mut runner) {
            assert!(!matches!(request, Request::SetVariables { start, .. } if start == motors));
        }
    }
}

#[test]
fn a_pupils_program_on_a_cable_is_stopped_when_the_robot_is_met() {
    for (version, source, seconds) in [
        (9, DRIVE, 1.0),
        (12, DRIVE, 1.0),
        (14, DRIVE, 1.0),
        (14, DRIVE_AND_LOOP, 7.0),
    ] {
        let mut simulation = SimulatedTable::new(&cables(version));
        store(&mut simulation, 0, version, source);
        let mut connection = searching(simulation);
        let mut selection = RoleSelection::default();
        while !is_driving(&mut connection, 0) {
            connection.step(&mut selection).unwrap();
            assert!(
                connection.now < Duration::from_secs(1),
                "opening the port did not start it"
            );
        }
        pass(&mut connection, &mut selection, seconds);
        assert!(
            !is_driving(&mut connection, 0) && !robot(&mut connection, 0).is_running(),
            "firmware {version}"
        );
        assert!(version == 9 || robot(&mut connection, 0).lights().top() == [0; 3]);

        robot(&mut connection, 0).switch_on();
        let mut connection = SimulatedTable::unplug(&connection).connect(&[Role::Master]);
        pass(&mut connection, &mut Idle, 1.5);
        assert!(is_driving(&mut connection, 0), "the stored program is gone");
    }
}

#[test]
fn a_wireless_robot_is_on_a_cable_if_its_usb_id_says_so() {
    for is_dongle in [false, true] {
        let mut simulation = SimulatedTable::new(&cables(14));
        simulation.world.robots[0].thymio.set_id(33_084);
        store(&mut simulation, 0, 14, BLINK);
        let mut connection = searching(simulation);
        connection.bus.links[0].is_dongle = Some(is_dongle);
        pass(&mut connection, &mut HealthCheck::new(is_ours, Vec::new()), 2.0);
        assert_eq!(robot(&mut connection, 0).is_running(), is_dongle);
    }
}

/// Returns three robots that share one radio: the table's two and a bystander. Each is in the firmware's menu, with
/// `source` in its flash memory.
fn three_on_a_radio(source: &str) -> SimulatedTable {
    let mut simulation = SimulatedTable::among(&radio(14, 10.0, Some(6000), 1), &[Pose::new(900.0, 0.0, 0.0)]);
    for robot in 0..3 {
        store(&mut simulation, robot, 14, source);
    }
    simulation
}

fn assert_all_were_woken_and_stand_still(connection: &mut Connection) {
    for index in 0..3 {
        assert!(
            robot(connection, index).longest_handler() > 0 && !is_driving(connection, index),
            "robot {index}"
        );
    }
}

#[test]
fn no_robot_that_a_search_or_a_match_has_woken_is_left_driving() {
    let mut connection = searching(three_on_a_radio(DRIVE));
    pass(&mut connection, &mut RoleSelection::default(), 15.0);
    assert_all_were_woken_and_stand_still(&mut connection);

    let mut connection = searching(three_on_a_radio(DRIVE));
    let mut check = HealthCheck::new(is_ours, Vec::new());
    while !check.is_finished() {
        connection.step(&mut check).unwrap();
    }
    assert_all_were_woken_and_stand_still(&mut connection);

    let mut scenario = Scenario::at(three_on_a_radio(DRIVE), settings(Player::PEOPLE), &Programs::built_in());
    scenario.driver.connection.bus.links[0].is_dongle = Some(true);
    scenario.wait(20.0);
    assert_all_were_woken_and_stand_still(&mut scenario.driver.connection);
    assert!(scenario.events.contains(&Event::Ready));
}

#[test]
fn a_match_on_a_dongle_stops_a_woken_bystander_with_firmware_9() {
    let mut simulation = SimulatedTable::among(&radio(9, 0.0, None, 1).on_a_dongle(), &[Pose::new(900.0, 0.0, 0.0)]);
    store(&mut simulation, 2, 9, DRIVE);
    let mut scenario = Scenario::at(simulation, settings(Player::PEOPLE), &Programs::built_in());
    scenario.wait(25.0);
    assert_all_were_woken_and_stand_still(&mut scenario.driver.connection);
    assert!(scenario.events.contains(&Event::Ready));
}

#[test]
fn a_stored_program_that_loops_and_drives_is_stopped_on_a_dongle() {
    for seed in 1..=10 {
        let mut simulation = SimulatedTable::new(&setup("typical", seed).on_a_dongle());
        store(&mut simulation, 0, 14, DRIVE_AND_LOOP);
        let mut connection = simulation.connect(&[Role::Master]);
        let mut has_driven = false;
        // The robot reads one frame in 0.6 s. Retries that came faster would keep it from ever catching up.
        while !has_driven || is_driving(&mut connection, 0) {
            connection.bus.sessions[0].vet(is_ours);
            connection.step(&mut Idle).unwrap();
            has_driven |= is_driving(&mut connection, 0);
            assert!(connection.now < Duration::from_secs(60), "seed {seed}");
        }
    }
}

#[test]
fn a_pupils_program_on_a_radio_that_does_not_drive_is_stopped_only_once_its_robot_is_chosen() {
    let mut connection = searching(three_on_a_radio(BLINK));
    let mut selection = RoleSelection::default();
    let running = |connection: &mut Connection| [0, 1, 2].map(|index| robot(connection, index).is_running());
    pass(&mut connection, &mut selection, 15.0);
    assert_eq!(running(&mut connection), [true; 3]);

    connection
        .simulation_mut()
        .unwrap()
        .press(Role::Master, Button::Center, Duration::from_secs(1));
    pass(&mut connection, &mut selection, 6.0);
    assert_eq!(running(&mut connection), [false, true, true]);

    connection
        .simulation_mut()
        .unwrap()
        .press(Role::Drawer, Button::Center, Duration::from_secs(1));
    while !selection.is_finished() {
        connection.step(&mut selection).unwrap();
        assert!(connection.now < TIMEOUT);
    }
    assert_eq!(running(&mut connection), [false, false, true]);
}

#[test]
fn a_finger_that_is_on_the_button_while_a_program_is_stopped_chooses_nothing() {
    let mut simulation = SimulatedTable::new(&cables(14));
    simulation.press(Role::Master, Button::Center, Duration::from_secs(2));
    for _ in 0..4 {
        simulation.advance(Duration::from_millis(50));
    }
    let mut connection = searching(simulation);
    let mut selection = RoleSelection::default();
    pass(&mut connection, &mut selection, 4.0);
    assert!(connection.bus.sessions[0].has_stopped_foreign_program());
    assert_eq!(selection.chosen(Role::Master), None);
}

#[test]
fn a_pupils_program_does_not_drive_on_while_the_table_waits_for_the_other_robot() {
    for setup in [cables(14), radio(14, 0.0, None, 1)] {
        let mut simulation = SimulatedTable::new(&setup);
        store(&mut simulation, Role::Drawer as usize, 14, DRIVE);
        simulation.world.robots[Role::Master as usize].thymio.switch_off();
        let mut scenario = Scenario::at(simulation, settings(Player::PEOPLE), &Programs::built_in());
        scenario.wait(2.5);
        let drawer = &scenario.robot(Role::Drawer).thymio;
        assert!(drawer.longest_handler() > 0 && !drawer.is_running() && !scenario.is_drawer_driving());
    }
}

#[test]
fn a_classs_stored_copy_is_left_running() {
    for role in Role::BOTH {
        let first = ["var phase", "var state"][role as usize];
        let as_it_is = role.built_in_program().to_owned();
        let own_first = as_it_is.replacen(first, &format!("var ours[100]\n{first}"), 1);
        let own_among = as_it_is.replacen("var stamp", "var ours\nvar stamp", 1);
        assert!(own_first != as_it_is && own_among != as_it_is);
        for (version, source) in [(9, &as_it_is), (12, &own_first), (14, &own_among)] {
            let mut simulation = SimulatedTable::new(&cables(version));
            store(&mut simulation, 0, version, source);
            let mut connection = searching(simulation);
            pass(&mut connection, &mut RoleSelection::default(), 3.0);
            assert!(
                robot(&mut connection, 0).is_running(),
                "the {role} on firmware {version}"
            );
            assert!(!connection.bus.sessions[0].is_vetting());
        }
    }
}

#[test]
fn our_programs_are_recognised_at_every_moment_of_a_match() {
    let players = both("random");
    let mut scenario = Scenario::at(
        SimulatedTable::new(&setup("ideal", 1)),
        settings(players),
        &Programs::built_in(),
    );
    scenario.begin();
    let first_free = Firmware::LATEST.description().builtin_variable_words();
    while !scenario.events.contains(&Event::Parked) {
        scenario.step();
        for role in Role::BOTH {
            let memory = &scenario.robot(role).thymio.memory()[first_free..];
            assert!(is_ours(memory), "the {role}: {:?}", &memory[..50]);
        }
    }
}

#[test]
fn a_pupils_program_does_not_drive_on_while_the_other_robots_cable_is_out() {
    let mut simulation = SimulatedTable::new(&cables(14));
    store(&mut simulation, Role::Drawer as usize, 14, DRIVE);
    let mut scenario = Scenario::at(simulation, settings(Player::PEOPLE), &Programs::built_in());
    scenario.begin();
    scenario.inject(InjectedFault::Plug(Role::Master, false));
    scenario.restart(Role::Drawer);
    scenario.wait(5.0);
    assert!(!scenario.is_drawer_driving());
}

#[test]
fn both_robots_stop_within_seconds_whatever_their_own_programs_do() {
    let dongles = (1..=6).flat_map(|seed| [radio(14, 10.0, None, seed), setup("typical", seed).on_a_dongle()]);
    let pairs = [
        [DRIVE, DRIVE],
        [DRIVE, DRIVE_AND_LOOP],
        [DRIVE_AND_LOOP, DRIVE],
        [DRIVE_AND_LOOP; 2],
    ];
    for (number, link) in [cables(9), cables(14)].into_iter().chain(dongles).enumerate() {
        for sources in pairs {
            let files = sources.map(|source| Some(ProgramFile::plain("own", source)));
            let mut connection = SimulatedTable::new(&link).connect(&Role::BOTH);
            let mut run = OwnProgramsRun::new(OwnPrograms::new(files).unwrap());
            pass(&mut connection, &mut run, 30.0 + 0.7 * number as f64);
            let case = format!("link {number}, {sources:?}");
            assert_eq!(run.failure, None, "{case}");
            assert_eq!([0, 1].map(|index| is_driving(&mut connection, index)), [true; 2]);
            let asked = connection.now;
            assert!(connection.brake(run.brake_requests()).is_empty(), "{case}");
            assert!(connection.now - asked < Duration::from_secs(3), "{case}");
            assert_eq!([0, 1].map(|index| is_driving(&mut connection, index)), [false; 2]);
        }
    }
}

#[test]
fn the_next_teams_programs_do_not_hear_the_last_teams_message() {
    let mut connection = SimulatedTable::new(&cables(9)).connect(&Role::BOTH);
    let [first, second] = ["prox.comm.tx = 23", ""].map(|line| {
        let files =
            [line, ""].map(|line| Some(ProgramFile::plain("own", &format!("call prox.comm.enable(1)\n{line}"))));
        let mut run = OwnProgramsRun::new(OwnPrograms::new(files).unwrap());
        pass(&mut connection, &mut run, 5.0);
        assert!(connection.brake(run.brake_requests()).is_empty());
        run.infrared.messages.len()
    });
    assert_eq!([first, second], [2, 0]);
}
