use bytes::BytesMut;
use proptest::prelude::*;

use super::examples::*;
use super::flatbuffer::{Field, FlatTable};
use super::*;
use crate::aseba::codec::Codec;
use crate::simulator::profile::Profile;
use crate::simulator::simulated_table::{SimulatedTable, TableSetup};

const DONE: u32 = 11;
const ERROR: u32 = 12;

struct Bench {
    manager: DeviceManager,
    world: World,
}

/// Decodes a message into its kind and the table that holds its fields.
fn decode_message(message: &[u8]) -> (u32, FlatTable<'_>) {
    let root = FlatTable::root(message).unwrap();
    (root.number(0, 1).unwrap().unwrap(), root.table(1).unwrap().unwrap())
}

fn int(table: FlatTable<'_>, field: usize) -> u32 {
    table.number(field, 4).unwrap().unwrap()
}

impl Bench {
    /// Creates a manager with two connected clients. Client 1 is local and holds the first robot's lock. Client 2 is
    /// remote.
    fn new() -> Self {
        let world = SimulatedTable::new(&TableSetup::new(1, Profile::named("ideal").unwrap())).world;
        let manager = DeviceManager::new(&["one".to_owned(), "two".to_owned()], &world, 0);
        let mut bench = Self { manager, world };
        for client in [1, 2] {
            bench.manager.arrive(client, client == 1);
            bench.ask(client, &handshake());
        }
        assert_eq!(bench.refusal(1, &lock()), None);
        bench
    }

    /// Sends `message` from `client`, runs the world for 200 ms, and returns the messages that were sent to that
    /// client.
    fn ask(&mut self, client: ClientId, message: &[u8]) -> Vec<Vec<u8>> {
        self.manager.handle(client, message, &mut self.world).unwrap();
        let end = self.world.now() + Duration::from_millis(200);
        while self.world.now() < end {
            self.world.advance(end);
            let mut bytes = BytesMut::new();
            let now = self.world.now();
            self.world.ports[0].read(now, &mut bytes);
            while let Some(frame) = Codec::next_frame(&mut bytes) {
                self.manager.hear(0, &frame.message);
            }
        }
        self.manager.step(&self.world, end, end);
        let sent = std::iter::from_fn(|| self.manager.poll_message());
        sent.filter(|(to, _)| *to == client)
            .map(|(_, message)| message)
            .collect()
    }

    fn refusal(&mut self, client: ClientId, message: &[u8]) -> Option<u32> {
        let answers = self.ask(client, message);
        let (kind, answer) = decode_message(&answers[0]);
        assert_eq!(int(answer, 0), 7);
        (kind == ERROR).then(|| int(answer, 1))
    }

    fn first_status(&mut self, client: ClientId) -> u32 {
        let answers = self.ask(client, &message(3, Vec::new()));
        let lists = answers
            .iter()
            .map(|answer| decode_message(answer))
            .filter(|(kind, _)| *kind == 9);
        int(lists.into_iter().next_back().unwrap().1.tables(0).unwrap()[0], 2)
    }
}

#[test]
fn only_the_holder_of_a_lock_may_change_a_robot_and_it_is_freed_when_the_holder_goes() {
    let mut bench = Bench::new();
    assert_eq!(
        [1, 2].map(|client| bench.first_status(client)),
        [NodeStatus::Ready, NodeStatus::Busy].map(|status| status as u32)
    );
    assert_eq!(bench.refusal(2, &lock()), Some(RequestError::NodeBusy as u32));
    let rename = about_node(7, [Field::Text("mine".to_owned())]);
    for node_request in [
        load(""),
        command(0),
        command(1),
        named_values(17, "timer.period", &[1, 1]),
        rename,
        about_node(6, []),
    ] {
        assert_eq!(bench.refusal(2, &node_request), Some(RequestError::UnknownNode as u32));
    }
    bench.manager.depart(1, &bench.world);
    assert_eq!(bench.first_status(2), NodeStatus::Available as u32);
    assert_eq!(bench.refusal(2, &lock()), None);
}

#[test]
fn an_event_goes_there_and_back_and_its_variable_is_seen_to_change() {
    let mut bench = Bench::new();
    let messages = session();
    let mut answers = Vec::new();
    for message in &messages[1..8] {
        answers = bench.ask(1, message);
        assert!([DONE, 14].contains(&decode_message(&answers[0]).0));
    }
    let values_in = |wanted: u32, name: &str| {
        let news = answers
            .iter()
            .map(|answer| decode_message(answer))
            .filter(|(kind, _)| *kind == wanted);
        let mut entries = news.flat_map(|(_, news)| news.tables(1).unwrap());
        let entry = entries.find(|entry| entry.bytes(0).unwrap() == name.as_bytes());
        flexbuffer::decode(entry.unwrap().bytes(1).unwrap()).unwrap()
    };
    assert_eq!([values_in(21, "ping"), values_in(16, "n")], [[3, 4]; 2]);
}

#[test]
fn what_does_not_fit_or_does_not_exist_gets_the_protocols_error() {
    let mut bench = Bench::new();
    for (node_request, refusal) in [
        (named_values(17, "nothing", &[1]), RequestError::UnsupportedVariableType),
        (
            named_values(17, "timer.period", &[1]),
            RequestError::UnsupportedVariableType,
        ),
        (named_values(20, "nothing", &[]), RequestError::NodeBusy),
        (command(3), RequestError::UnknownError),
        (about_node(22, []), RequestError::UnknownError),
        (about_node(27, []), RequestError::UnknownError),
        (message(5, vec![Field::Int(7)]), RequestError::UnknownNode),
    ] {
        assert_eq!(bench.refusal(1, &node_request), Some(refusal as u32));
    }
}

#[test]
fn a_mistake_and_a_fault_come_with_their_lines_as_the_manager_counts_them() {
    let mut bench = Bench::new();
    let answers = bench.ask(1, &load("var é\n  n = 1"));
    let (kind, failure) = decode_message(&answers[0]);
    assert_eq!((kind, [2, 3, 4].map(|field| int(failure, field))), (13, [9, 1, 2]));

    bench.ask(1, &watch(watch::EXECUTION));
    bench.ask(1, &load("var n = 0\nonevent prox\nn = 1 / n"));
    let answers = bench.ask(1, &command(1));
    let states = answers
        .iter()
        .map(|answer| decode_message(answer))
        .filter(|(kind, _)| *kind == 25);
    let lines_and_errors: Vec<_> = states
        .map(|(_, state)| (int(state, 2), state.number(3, 2).unwrap()))
        .collect();
    assert!(lines_and_errors.contains(&(3, Some(3))), "{lines_and_errors:?}");
}

#[test]
fn stop_halts_the_motors() {
    let mut bench = Bench::new();
    bench.ask(1, &load("motor.left.target = 200"));
    bench.ask(1, &command(1));
    assert_eq!(bench.world.robots[0].thymio.motor_targets(), [200, 0]);
    bench.ask(1, &command(0));
    assert_eq!(bench.world.robots[0].thymio.motor_targets(), [0, 0]);
}

#[test]
fn a_client_must_begin_with_a_handshake_of_our_version() {
    let mut bench = Bench::new();
    bench.manager.arrive(3, true);
    let mut outcome = |message: &[u8]| bench.manager.handle(3, message, &mut bench.world);
    assert_eq!(outcome(&lock()), Err(DisconnectReason::NoHandshake));
    assert_eq!(
        outcome(&message(1, vec![Field::Int(2), Field::Int(3)])),
        Err(DisconnectReason::OtherVersion)
    );
    let flood = about_node(17, [Field::Tables(vec![Vec::new(); flatbuffer::MAX_ENTRIES + 1])]);
    assert_eq!(outcome(&flood), Err(Malformed.into()));
}

proptest! {
    #![proptest_config(crate::testing::seeded_cases(200))]

    #[test]
    fn values_come_back_as_they_were_sent(values in prop::collection::vec(prop_oneof![-3..3_i16, any::<i16>()], 0..300)) {
        prop_assert_eq!(flexbuffer::decode(&flexbuffer::encode(&values)), Some(values));
    }

    #[test]
    fn no_damage_to_a_message_makes_it_panic(which in 0..9_usize, changes in prop::collection::vec(any::<(usize, u8)>(), 1..4)) {
        let mut message = session().swap_remove(which);
        for (place, byte) in changes {
            let length = message.len();
            message[place % length] = byte;
        }
        let mut bench = Bench::new();
        let outcome = bench.manager.handle(1, &message, &mut bench.world);
        prop_assert_eq!(outcome.is_ok(), request::decode(&message).is_ok());
    }
}
