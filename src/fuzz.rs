//! What the fuzzers in `tests/fuzz` call. Each function must return for any input.

use std::time::Duration;

use bytes::BytesMut;

use crate::aseba::aesl::ProgramFile;
use crate::aseba::codec::Codec;
use crate::aseba::firmware::Firmware;
use crate::aseba::message::Request;
use crate::node::Bus;
use crate::sheet::{DRAWER_START, Page};
use crate::simulator::paper::Desk;
use crate::simulator::profile::Profile;
use crate::simulator::world::{World, WorldSetup};
use crate::storage::journal;

/// Bytes from a link, through the decoder and into a session.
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
    if let Ok(found) = journal::parse(data, drop) {
        found.state.board();
    }
}

/// An `.aesl` file or plain source, through the reader and the compiler.
pub fn program(data: &[u8]) {
    thread_local!(static NODE: crate::aseba::description::Description = Firmware::LATEST.description());
    if let Ok(file) = ProgramFile::parse("fuzz", &String::from_utf8_lossy(data), None) {
        file.with_its_constants();
        let origins = NODE.with(|node| file.compile(node)).map(|compiled| compiled.origins);
        origins.iter().flatten().last().map(|origin| file.line(*origin));
    }
}

/// Any words as a program, on a whole simulated robot.
pub fn bytecode(data: &[u8]) {
    thread_local!(static WORLD: World = World::new(&WorldSetup {
        seed: 1,
        profile: Profile::named("typical").expect("it is built in"),
        page: Page::A3,
        desk: Desk::Light,
        robots: vec![(Firmware::LATEST, DRAWER_START)],
        radio: false,
    }));
    let mut world = WORLD.with(World::clone);
    let words = data
        .chunks_exact(2)
        .map(|word| u16::from_le_bytes([word[0], word[1]]))
        .collect();
    world.robots[0]
        .thymio
        .obey_at_once(Request::SetBytecode { start: 0, words });
    world.robots[0].thymio.obey_at_once(Request::Run);
    while world.now() < Duration::from_millis(120) {
        world.advance(Duration::from_millis(120));
        world.ports[0].empty_queues();
    }
}
