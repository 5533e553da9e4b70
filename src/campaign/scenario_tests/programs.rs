//! Tests of the robots' program files: their constants, their size, and the initialisation of their variables.

use super::*;
use crate::aseba::codec::Codec;
use crate::aseba::firmware::Firmware;
use crate::aseba::message::{Frame, HOST, Message, Request};
use crate::robots::estimation::Calibration;
use crate::robots::sheet::{LINE_WIDTH, MARK, PITCH};

#[test]
fn the_drawers_sheet_is_the_printed_one() {
    for (name, mm) in [
        ("PITCH", PITCH),
        ("HALF_LINE", LINE_WIDTH / 2.0),
        ("HALF_MARK", MARK / 2.0),
    ] {
        let declared = format!("const {name} = {}", mm * 100.0);
        assert!(
            crate::robots::table::STANDALONE_DRAWER.contains(&declared),
            "{declared}"
        );
        assert!(
            name == "HALF_LINE" || Role::Drawer.built_in_program().contains(&declared),
            "{declared}"
        );
    }
}

/// The calibration's values affect the size of the bytecode: a constant above 2,047 takes two words, and a constant of
/// 0 or 1 may take none.
#[test]
fn both_fit_on_every_firmware_with_the_largest_calibration() {
    let largest = Calibration {
        mm_per_s_per_unit: 0.7,
        wheel_base_mm: [65.0; 2],
        veer_degrees_per_m: [-100.0; 2],
        lag_ms: 100.0,
        speed_bias: -20.0,
        coast_ms: 400.0,
        sensors_mm: [[85.0, 20.0], [85.0, -20.0]],
        white: [1600.0; 2],
        black: [1120.0; 2],
        noise: 200.0,
        spot_sigma_mm: 6.0,
        print_scale: 1.0,
    };
    assert!(largest.is_plausible());
    let programs = Programs::flashed().calibrated(Some(&largest));
    for (version, role) in (9..=14).flat_map(|version| Role::BOTH.map(|role| (version, role))) {
        programs
            .file(role)
            .compile(&Firmware::new(version).unwrap().description())
            .unwrap();
    }
}

/// The programs must initialise their own variables, because firmware 9 and Aseba Playground keep the previous
/// program's values through a reset.
#[test]
fn neither_program_counts_on_its_variables_beginning_at_zero() {
    for (seed, filler) in [(1, -1), (2, 1), (3, i16::MAX), (4, -12345)] {
        let setup = TableSetup {
            firmware: [Firmware::OLDEST; 2],
            ..setup("typical", seed)
        };
        let mut simulation = SimulatedTable::new(&setup);
        for (port, start) in [0, 1]
            .into_iter()
            .flat_map(|port| [108, 236, 364, 492].map(|start| (port, start)))
        {
            let request = Request::SetVariables {
                start,
                values: vec![filler; 128],
            };
            let mut bytes = bytes::BytesMut::new();
            Codec::put_frame(
                &Frame {
                    source: HOST,
                    message: Message::Request { to: 1, request },
                },
                &mut bytes,
            );
            let now = simulation.world.now();
            simulation.world.ports[port].write(&bytes, now);
            simulation.advance(Duration::from_millis(50));
        }
        let mut scenario = Scenario::at(simulation, settings(Player::PEOPLE), &Programs::built_in());
        scenario.begin();
        scenario.play(&[22, 11]);
        scenario.hold(Button::Forward, 1.5);
        scenario.until_drawn();
        assert!(scenario.verdict().legible, "{filler}");
        assert!(
            !scenario
                .events
                .iter()
                .any(|event| matches!(event, Event::Reloading { .. } | Event::Stopped(_)))
        );
    }
}

#[test]
fn the_guided_drawer_leaves_a_class_200_words_on_every_firmware() {
    for version in 9..=14 {
        let node = Firmware::new(version).unwrap().description();
        let mut file = Programs::built_in().file(Role::Drawer).clone();
        crate::robots::bus::loaded_program::stamp(&mut file);
        assert!(file.compile(&node).unwrap().bytecode.len() + 200 <= node.bytecode_size.into());
    }
}
