//! Encodes the messages that the Device Manager sends to clients. The message numbers and the order of the fields
//! follow Mobsya's schema `thymio.fbs`.

use std::time::Duration;

use super::flatbuffer::Field;
use super::flatbuffer::Field::{Absent, Byte, Bytes, Int, Long, Short, Table, Tables, Text};
use super::{flatbuffer, flexbuffer};
use crate::aseba::compiler::{CompileError, Compiled};
use crate::aseba::description::{Description, Native};

pub const PROTOCOL_VERSION: u32 = 1;
const SIMULATED_THYMIO: u32 = 2;
/// The capability flags of a client on this computer: it may rename a node, and stop a node without holding its lock.
const LOCAL_CAPABILITIES: u64 = 0b11;

pub type Uuid = [u8; 16];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RequestError {
    UnknownError = 1,
    UnknownNode = 2,
    NodeBusy = 3,
    UnsupportedVariableType = 4,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeStatus {
    Available = 2,
    /// Another client holds the node's lock.
    Busy = 3,
    /// The client that receives this status holds the node's lock.
    Ready = 4,
    Disconnected = 5,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Execution {
    Stopped = 0,
    Running = 1,
    Paused = 2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExecutionError {
    Killed = 1,
    OutOfBounds = 2,
    DivisionByZero = 3,
    Other = 4,
}

pub struct NodeView<'a> {
    pub id: Uuid,
    pub group: Uuid,
    pub status: NodeStatus,
    pub name: &'a str,
    pub firmware: u8,
}

fn message(kind: u8, fields: Vec<Field>) -> Vec<u8> {
    flatbuffer::build(&[Byte(kind), Table(fields)])
}

fn uuid(id: Uuid) -> Field {
    Table(vec![Bytes(id.to_vec())])
}

fn text(text: &str) -> Field {
    Text(text.to_owned())
}

/// Encodes the reply to a client's handshake. A `version` of 0 means that the client and the manager have no protocol
/// version in common.
pub fn handshake(version: u32, is_local: bool, websocket_port: u16, manager: Uuid) -> Vec<u8> {
    let limits = [Int(PROTOCOL_VERSION), Int(version), Int(MAX_MESSAGE_BYTES as u32)];
    let rest = [
        Absent,
        Byte(is_local.into()),
        Short(websocket_port),
        uuid(manager),
        text(""),
    ];
    message(1, limits.into_iter().chain(rest).collect())
}

pub fn nodes(nodes: &[NodeView<'_>], is_local: bool) -> Vec<u8> {
    let fields = |node: &NodeView<'_>| {
        vec![
            uuid(node.id),
            uuid(node.group),
            Int(node.status as u32),
            Int(SIMULATED_THYMIO),
            text(node.name),
            Long(if is_local { LOCAL_CAPABILITIES } else { 0 }),
            Text(node.firmware.to_string()),
            Text(node.firmware.to_string()),
        ]
    };
    message(9, vec![Tables(nodes.iter().map(fields).collect())])
}

pub fn description(request: u32, id: Uuid, node: &Description) -> Vec<u8> {
    let variables = (0..).zip(&node.variables);
    let variables =
        variables.map(|(index, variable)| vec![Short(index), text(&variable.name), Int(variable.size.into())]);
    let events = (0..)
        .zip(&node.events)
        .map(|(index, name)| vec![Short(index), text(name), text("")]);
    let function = |(index, native): (u16, &Native)| {
        let parameters = native.parameters.iter();
        let parameters = parameters.map(|parameter| vec![text(&parameter.name), Int(parameter.size as u32)]);
        vec![Short(index), text(&native.name), text(""), Tables(parameters.collect())]
    };
    message(
        10,
        vec![
            Int(request),
            uuid(id),
            Int(node.bytecode_size.into()),
            Int(node.variables_size.into()),
            Int(node.stack_size.into()),
            Tables(variables.collect()),
            Tables(events.collect()),
            Tables((0..).zip(&node.natives).map(function).collect()),
        ],
    )
}

pub fn done(request: u32) -> Vec<u8> {
    message(11, vec![Int(request)])
}

pub fn refused(request: u32, refusal: RequestError) -> Vec<u8> {
    message(12, vec![Int(request), Int(refusal as u32)])
}

/// Encodes the reply to a failed compilation, with the error's position as Aseba's lexer counts it: characters from 1,
/// lines from 0, and columns from 0, except on the first line, where columns count from 1.
pub fn not_compiled(request: u32, source: &str, error: &CompileError) -> Vec<u8> {
    let before = &source[..error.span.start];
    let line = before.matches('\n').count();
    let column = before.chars().rev().take_while(|letter| *letter != '\n').count() + usize::from(line == 0);
    let place = [before.chars().count() + 1, line, column].map(|count| Int(count as u32));
    message(
        13,
        [Int(request), Text(error.mistake.text().english())]
            .into_iter()
            .chain(place)
            .collect(),
    )
}

pub fn compiled(request: u32, compiled: &Compiled, node: &Description) -> Vec<u8> {
    let words = compiled.variables.values().map(|place| place.end()).max().unwrap_or(0);
    message(
        14,
        vec![
            Int(request),
            Int(compiled.bytecode.len() as u32),
            Int(node.bytecode_size.into()),
            Int(words as u32),
            Int(node.variables_size.into()),
        ],
    )
}

/// Encodes a notification of changed variables. `values` must be sorted by name. An empty list of values means that the
/// variable no longer exists.
pub fn variables<'a>(id: Uuid, values: impl Iterator<Item = (&'a str, &'a [i16])>, date: Duration) -> Vec<u8> {
    message(16, named_values(id, values, date))
}

pub fn event(id: Uuid, name: &str, values: &[i16], date: Duration) -> Vec<u8> {
    message(21, named_values(id, std::iter::once((name, values)), date))
}

fn named_values<'a>(id: Uuid, values: impl Iterator<Item = (&'a str, &'a [i16])>, date: Duration) -> Vec<Field> {
    let entries = values.map(|(name, values)| vec![text(name), Bytes(flexbuffer::encode(values))]);
    vec![uuid(id), Tables(entries.collect()), Long(date.as_millis() as u64)]
}

/// Encodes a notification of a group's constants. The protocol sends them as the group's shared variables, each with a
/// single number as its value.
pub fn constants(group: Uuid, constants: &[(String, i32)]) -> Vec<u8> {
    let entry = |(name, value): &(String, i32)| vec![text(name), Bytes(flexbuffer::encode_number(*value as i16))];
    message(16, vec![uuid(group), Tables(constants.iter().map(entry).collect())])
}

pub fn event_descriptions(group: Uuid, events: &[(String, usize)]) -> Vec<u8> {
    let entries = (0..)
        .zip(events)
        .map(|(index, (name, size))| vec![text(name), Int(*size as u32), Int(index)]);
    message(18, vec![uuid(group), Tables(entries.collect())])
}

pub fn execution(id: Uuid, state: Execution, line: u32, error: Option<(ExecutionError, &str)>) -> Vec<u8> {
    let (code, words) = error.map_or((0, Absent), |(error, words)| (error as u16, text(words)));
    message(25, vec![uuid(id), Short(state as u16), Int(line), Short(code), words])
}

pub fn ping() -> Vec<u8> {
    message(29, Vec::new())
}

/// The largest message that a client may send. The handshake announces this limit to each client.
pub const MAX_MESSAGE_BYTES: usize = 102_400;

pub type ClientId = u64;
