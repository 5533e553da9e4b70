//! The entry points for the fuzzers in `tests/fuzz`. Each function must return, without a panic, for any input.

use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use bytes::BytesMut;

use crate::aseba::aesl::ProgramFile;
use crate::aseba::codec::Codec;
use crate::aseba::firmware::Firmware;
use crate::aseba::message::Request;
use crate::classroom::storage::journal;
use crate::robots::bus::Bus;
use crate::robots::sheet::{DRAWER_START, Page};
use crate::simulator::device_manager::{DeviceManager, examples};
use crate::simulator::paper::Desk;
use crate::simulator::profile::Profile;
use crate::simulator::world::{World, WorldSetup};
use crate::simulator::world_file::WorldFile;
use crate::simulator::world_file::test_run::WorldTest;

thread_local!(static WORLD: World = World::new(&WorldSetup {
    seed: 1,
    profile: Profile::named("typical").expect("it is built in"),
    page: Page::A3,
    desk: Desk::Light,
    robots: vec![(Firmware::LATEST, DRAWER_START)],
    radio: false,
    scenery: std::sync::Arc::default(),
}));

/// Fuzzes the frame decoder and a robot's session, by treating `data` as bytes received on a link.
pub fn decoder(data: &[u8]) {
    let mut bytes = BytesMut::from(data);
    while let Some(frame) = Codec::next_frame(&mut bytes) {
        let mut again = BytesMut::new();
        Codec::put_frame(&frame, &mut again);
    }
    assert!(bytes.len() < 6 + 516);
    let mut bus = Bus::default();
    bus.attach(0, None);
    bus.links[0].set_up(true);
    for (step, chunk) in (0..).zip(data.chunks(40)) {
        bus.links[0].incoming.extend_from_slice(chunk);
        bus.receive(Duration::from_millis(400) * step);
        bus.transmit(Duration::from_millis(400) * step);
    }
}

pub fn journal(data: &[u8]) {
    if let Ok(found) = journal::parse(data, "fuzz".as_ref(), drop) {
        found.state.board();
    }
}

/// Fuzzes the program file reader and the compiler, by treating `data` as an `.aesl` file or as plain source.
pub fn program(data: &[u8]) {
    thread_local!(static NODE: crate::aseba::description::Description = Firmware::LATEST.description());
    if let Ok(file) = ProgramFile::parse("fuzz", &String::from_utf8_lossy(data), None) {
        file.text_with_current_constants();
        let origins = NODE.with(|node| file.compile(node)).map(|compiled| compiled.origins);
        origins.iter().flatten().last().map(|origin| file.line(*origin));
    }
}

/// Fuzzes the world file reader and a short run of the world. `data` is a world file in any supported format. Unless it
/// is a ZIP archive, the bytes after its first NUL serve as the content of every file that the world refers to.
pub fn world(data: &[u8]) {
    let is_archive = data.starts_with(b"PK");
    let end = data
        .iter()
        .position(|byte| *byte == 0 && !is_archive)
        .unwrap_or(data.len());
    let open = |path: &Path| -> io::Result<Box<dyn Read>> {
        let bytes = if path == Path::new("") {
            &data[..end]
        } else {
            data.get(end + 1..).unwrap_or_default()
        };
        Ok(Box::new(io::Cursor::new(bytes.to_vec())))
    };
    if let Ok(file) = WorldFile::read_with(Path::new(""), &open)
        && let Ok(programs) = file.compile_programs()
        && let Ok(test) = WorldTest::new(&file, programs, Duration::from_millis(120))
    {
        test.run(1, |_| {});
    }
}

/// Fuzzes the Device Manager, by treating `data` as one message from a client that has already locked a robot and
/// loaded a program on it.
pub fn manager(data: &[u8]) {
    let mut world = WORLD.with(World::clone);
    let mut manager = DeviceManager::new(&["one".to_owned()], &world, 0);
    manager.arrive(1, true);
    for message in &examples::session()[..5] {
        manager.handle(1, message, &mut world).expect("these are well made");
    }
    drop(manager.handle(1, data, &mut world));
    run_for_a_moment(&mut world);
    manager.step(&world, world.now(), Duration::ZERO);
}

/// The seed corpus for the [`manager`] fuzzer.
pub fn manager_examples() -> Vec<Vec<u8>> {
    examples::session()
}

/// Fuzzes the VM and the simulated firmware, by running `data` as bytecode on a complete simulated robot.
pub fn bytecode(data: &[u8]) {
    let mut world = WORLD.with(World::clone);
    let words = data
        .chunks_exact(2)
        .map(|word| u16::from_le_bytes([word[0], word[1]]))
        .collect();
    world.robots[0]
        .thymio
        .handle_request_now(Request::SetBytecode { start: 0, words });
    world.robots[0].thymio.handle_request_now(Request::Run);
    run_for_a_moment(&mut world);
}

fn run_for_a_moment(world: &mut World) {
    while world.now() < Duration::from_millis(120) {
        world.advance(Duration::from_millis(120));
        world.ports[0].empty_queues();
    }
}
