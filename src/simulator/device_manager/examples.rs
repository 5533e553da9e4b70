//! Example messages from a Device Manager client, for the tests and as the fuzzer's seed inputs.

use super::flatbuffer::{self, Field};
use super::{flexbuffer, node};

pub fn message(kind: u8, fields: Vec<Field>) -> Vec<u8> {
    flatbuffer::build(&[Field::Byte(kind), Field::Table(fields)])
}

pub fn handshake() -> Vec<u8> {
    message(1, Vec::new())
}

/// Builds a request of this `kind` that is addressed to the first robot and has the request id 7. The fields in `more`
/// follow those two.
pub fn about_node(kind: u8, more: impl IntoIterator<Item = Field>) -> Vec<u8> {
    let id = Field::Table(vec![Field::Bytes(node::uuid(b'n', 0).to_vec())]);
    message(kind, [Field::Int(7), id].into_iter().chain(more).collect())
}

pub fn lock() -> Vec<u8> {
    about_node(5, [])
}

pub fn load(source: &str) -> Vec<u8> {
    about_node(8, [Field::Int(1), Field::Text(source.to_owned()), Field::Int(2)])
}

pub fn command(number: u16) -> Vec<u8> {
    about_node(24, [Field::Short(number)])
}

pub fn watch(flags: u32) -> Vec<u8> {
    about_node(15, [Field::Int(flags)])
}

pub fn register_event(name: &str, size: u32) -> Vec<u8> {
    about_node(
        19,
        [Field::Tables(vec![vec![
            Field::Text(name.to_owned()),
            Field::Int(size),
        ]])],
    )
}

/// Builds a request that carries one name with its values. `kind` is 17 to set a variable, or 20 to send an event.
pub fn named_values(kind: u8, name: &str, values: &[i16]) -> Vec<u8> {
    let entry = vec![Field::Text(name.to_owned()), Field::Bytes(flexbuffer::encode(values))];
    about_node(kind, [Field::Tables(vec![entry])])
}

/// Returns a client's session: one of each example message, in an order in which all of them succeed.
pub fn session() -> Vec<Vec<u8>> {
    vec![
        handshake(),
        lock(),
        watch(0x3F),
        register_event("ping", 2),
        load("var n[2]\nonevent ping\nn = event.args[0:1]\nemit ping n"),
        command(1),
        named_values(17, "n", &[1, -300]),
        named_values(20, "ping", &[3, 4]),
        about_node(4, []),
    ]
}
