//! Encodes and decodes Aseba frames. A frame is the payload's length, the source node, the message type and the
//! payload, all little-endian.
//!
//! The format has no sync marker and no checksum, so the decoder resynchronises by skipping any byte that cannot begin
//! a frame.

use std::io;

use bytes::{Buf, BufMut, BytesMut};
use nom::combinator::{all_consuming, rest, success};
use nom::multi::{length_count, length_data, many0};
use nom::number::complete::{le_i16, le_u8, le_u16};
use nom::{IResult, Parser};
use tokio_util::codec::{Decoder, Encoder};

use super::description::{Native, Parameter, Variable};
use super::message::{Fault, Frame, Head, Message, Report, Request};

pub const HEADER: usize = 6;
/// The largest payload in bytes. It is 258 words, which is `ASEBA_MAX_EVENT_ARG_SIZE` in Aseba's `consts.h`.
const MAX_PAYLOAD: usize = 516;

const GET_DESCRIPTION: u16 = 0xA000;
const LIST_NODES: u16 = 0xA011;

#[derive(Clone, Copy, Debug, Default)]
pub struct Codec;

impl Codec {
    /// Removes the next complete frame from `bytes`, and discards any invalid bytes before it. If there is no complete
    /// frame, returns `None` and leaves less than one frame in `bytes`.
    pub fn next_frame(bytes: &mut BytesMut) -> Option<Frame> {
        while bytes.len() >= HEADER {
            let word = |at: usize| u16::from_le_bytes([bytes[at], bytes[at + 1]]);
            let length = usize::from(word(0));
            let kind = word(4);
            if could_begin_a_frame(length, kind)
                && let Some(frame) = Self::whole_frame(bytes.get(..HEADER + length)?)
            {
                bytes.advance(HEADER + length);
                return Some(frame);
            }
            tracing::trace!(byte = bytes[0], "dropped a byte that begins no frame");
            bytes.advance(1);
        }
        None
    }

    /// Decodes `bytes` as exactly one frame, header included. Returns `None` if the payload is malformed.
    pub fn whole_frame(mut bytes: &[u8]) -> Option<Frame> {
        let _length = bytes.get_u16_le();
        let source = bytes.get_u16_le();
        let kind = bytes.get_u16_le();
        message(kind, bytes).ok().map(|(_, message)| Frame { source, message })
    }

    /// The length of `frame` in bytes once it is encoded.
    pub fn length(frame: &Frame) -> usize {
        let mut bytes = BytesMut::new();
        Self::put_frame(frame, &mut bytes);
        bytes.len()
    }

    pub fn put_frame(frame: &Frame, out: &mut BytesMut) {
        let start = out.len();
        put_words(out, &[0, frame.source, 0]);
        let kind = put_message(&frame.message, out);
        let length = (out.len() - start - HEADER) as u16;
        out[start..start + 2].copy_from_slice(&length.to_le_bytes());
        out[start + 4..start + 6].copy_from_slice(&kind.to_le_bytes());
    }
}

impl Decoder for Codec {
    type Item = Frame;
    type Error = io::Error;

    fn decode(&mut self, bytes: &mut BytesMut) -> io::Result<Option<Frame>> {
        Ok(Self::next_frame(bytes))
    }
}

impl Encoder<&Frame> for Codec {
    type Error = io::Error;

    fn encode(&mut self, frame: &Frame, out: &mut BytesMut) -> io::Result<()> {
        Self::put_frame(frame, out);
        Ok(())
    }
}

fn could_begin_a_frame(length: usize, kind: u16) -> bool {
    length <= MAX_PAYLOAD
        && match kind {
            0..0x8000 => length.is_multiple_of(2),
            0x8000..=0x8006 | 0x9000..=0x901F | 0xA000..=0xA01F => true,
            _ => false,
        }
}

type Decoded<'a, T> = IResult<&'a [u8], T>;

fn message(kind: u16, payload: &[u8]) -> Decoded<'_, Message> {
    match kind {
        0..0x8000 => values.map(|args| Message::Event { id: kind, args }).parse(payload),
        GET_DESCRIPTION => le_u16.map(|version| Message::GetDescription { version }).parse(payload),
        LIST_NODES => le_u16.map(|version| Message::ListNodes { version }).parse(payload),
        0x9000..=0x900D => all_consuming(|input| report(kind, input))
            .map(Message::Report)
            .parse(payload),
        0xA001..=0xA015 => (le_u16, |input| request(kind, input))
            .map(|(to, request)| Message::Request { to, request })
            .parse(payload),
        _ => Ok((
            &[],
            Message::Other {
                kind,
                payload: payload.to_vec(),
            },
        )),
    }
}

fn text(input: &[u8]) -> Decoded<'_, String> {
    length_data(le_u8)
        .map(|bytes| String::from_utf8_lossy(bytes).into_owned())
        .parse(input)
}

fn head(input: &[u8]) -> Decoded<'_, Head> {
    let (input, (name, protocol, bytecode_size, stack_size, variables_size, variables, events, natives)) =
        (text, le_u16, le_u16, le_u16, le_u16, le_u16, le_u16, le_u16).parse(input)?;
    Ok((
        input,
        Head {
            name,
            protocol,
            bytecode_size,
            stack_size,
            variables_size,
            variables,
            events,
            natives,
        },
    ))
}

fn report(kind: u16, input: &[u8]) -> Decoded<'_, Report> {
    let fault = |pc, fault| Report::Fault { pc, fault };
    match kind {
        0x9000 => head.map(Report::Head).parse(input),
        0x9001 => (le_u16, text)
            .map(|(size, name)| Report::Variable(Variable { name, size }))
            .parse(input),
        0x9002 => (text, length_data(le_u8))
            .map(|(name, _help)| Report::LocalEvent(name))
            .parse(input),
        0x9003 => {
            let parameter = (le_i16, text).map(|(size, name)| Parameter { name, size });
            (text, length_data(le_u8), length_count(le_u16, parameter))
                .map(|(name, _help, parameters)| Report::Native(Native { name, parameters }))
                .parse(input)
        }
        0x9004 => success(Report::Disconnected).parse(input),
        0x9005 => (le_u16, values)
            .map(|(start, values)| Report::Variables { start, values })
            .parse(input),
        0x9006 if input.len() == 2 => le_u16.map(|pc| fault(pc, Fault::DequeOutOfBounds)).parse(input),
        0x9006 => (le_u16, le_u16, le_i16)
            .map(|(pc, size, index)| fault(pc, Fault::OutOfBounds { size, index }))
            .parse(input),
        0x9007 => le_u16.map(|pc| fault(pc, Fault::DivisionByZero)).parse(input),
        0x9008 => le_u16.map(|pc| Report::HandlerKilled { pc }).parse(input),
        0x9009 => (le_u16, text)
            .map(|(pc, words)| fault(pc, Fault::Specific(words)))
            .parse(input),
        0x900A => (le_u16, le_u16)
            .map(|(pc, flags)| Report::ExecutionState {
                pc,
                in_handler: flags & 1 != 0,
                halted: flags & 2 != 0,
            })
            .parse(input),
        0x900B => (le_u16, le_u16)
            .map(|(pc, result)| Report::BreakpointSet {
                pc,
                accepted: result != 0,
            })
            .parse(input),
        0x900C => le_u16.map(|version| Report::Present { version }).parse(input),
        _ => (le_u8, length_data(le_u8).map(<[u8]>::to_vec))
            .map(|(kind, data)| Report::DeviceInfo { kind, data })
            .parse(input),
    }
}

/// The requests whose payload is only the id of the destination node, each with its message type.
const BARE_REQUESTS: [(u16, Request); 11] = [
    (0xA002, Request::Reset),
    (0xA003, Request::Run),
    (0xA004, Request::Pause),
    (0xA005, Request::Step),
    (0xA006, Request::Stop),
    (0xA007, Request::GetExecutionState),
    (0xA00A, Request::ClearBreakpoints),
    (0xA00D, Request::WriteBytecode),
    (0xA00E, Request::Reboot),
    (0xA00F, Request::Sleep),
    (0xA014, Request::GetChangedVariables),
];

fn request(kind: u16, input: &[u8]) -> Decoded<'_, Request> {
    match kind {
        0xA001 => (le_u16, many0(le_u16))
            .map(|(start, words)| Request::SetBytecode { start, words })
            .parse(input),
        0xA008 => le_u16.map(|pc| Request::SetBreakpoint { pc }).parse(input),
        0xA009 => le_u16.map(|pc| Request::ClearBreakpoint { pc }).parse(input),
        0xA00B => (le_u16, le_u16)
            .map(|(start, count)| Request::GetVariables { start, count })
            .parse(input),
        0xA00C => (le_u16, values)
            .map(|(start, values)| Request::SetVariables { start, values })
            .parse(input),
        0xA010 => le_u16
            .map(|version| Request::GetNodeDescription { version })
            .parse(input),
        0xA012 => le_u16.map(|kind| Request::GetDeviceInfo { kind }).parse(input),
        0xA013 => (le_u16, le_u16, rest)
            .map(|(kind, size, data): (_, _, &[u8])| Request::SetDeviceInfo {
                kind,
                data: data.iter().copied().take(size.into()).collect(),
            })
            .parse(input),
        0xA015 => (le_u16, le_i16)
            .map(|(version, fragment)| Request::GetDescriptionFragment { version, fragment })
            .parse(input),
        _ => {
            let bare = BARE_REQUESTS.into_iter().find(|(known, _)| *known == kind);
            Ok((input, bare.expect("every other request is listed").1))
        }
    }
}

/// Parses all the remaining input as 16-bit values. Such values are most of a match's traffic, so they are converted in
/// bulk and not parsed one by one.
fn values(input: &[u8]) -> Decoded<'_, Vec<i16>> {
    let (words, rest) = input.as_chunks();
    Ok((rest, words.iter().copied().map(i16::from_le_bytes).collect()))
}

fn put_words(out: &mut BytesMut, words: &[u16]) {
    for word in words {
        out.put_u16_le(*word);
    }
}

fn put_values(out: &mut BytesMut, values: &[i16]) {
    let start = out.len();
    out.resize(start + 2 * values.len(), 0);
    for (bytes, value) in out[start..].as_chunks_mut().0.iter_mut().zip(values) {
        *bytes = value.to_le_bytes();
    }
}

fn put_counted(out: &mut BytesMut, bytes: impl AsRef<[u8]>) {
    let bytes = bytes.as_ref();
    let length = u8::try_from(bytes.len()).unwrap_or(u8::MAX);
    out.put_u8(length);
    out.put_slice(&bytes[..length.into()]);
}

/// Writes `words` and returns `kind` unchanged. This is a shorthand for `put_message`, `put_request` and `put_report`,
/// which write a payload and return the frame's message type.
fn put(out: &mut BytesMut, kind: u16, words: &[u16]) -> u16 {
    put_words(out, words);
    kind
}

fn put_message(message: &Message, out: &mut BytesMut) -> u16 {
    match message {
        Message::Event { id, args } => {
            put_values(out, args);
            *id
        }
        Message::GetDescription { version } => put(out, GET_DESCRIPTION, &[*version]),
        Message::ListNodes { version } => put(out, LIST_NODES, &[*version]),
        Message::Request { to, request } => {
            out.put_u16_le(*to);
            put_request(request, out)
        }
        Message::Report(report) => put_report(report, out),
        Message::Other { kind, payload } => {
            out.put_slice(payload);
            *kind
        }
    }
}

fn put_request(request: &Request, out: &mut BytesMut) -> u16 {
    match request {
        Request::SetBytecode { start, words } => {
            out.put_u16_le(*start);
            put(out, 0xA001, words)
        }
        Request::SetBreakpoint { pc } => put(out, 0xA008, &[*pc]),
        Request::ClearBreakpoint { pc } => put(out, 0xA009, &[*pc]),
        Request::GetVariables { start, count } => put(out, 0xA00B, &[*start, *count]),
        Request::SetVariables { start, values } => {
            out.put_u16_le(*start);
            put_values(out, values);
            0xA00C
        }
        Request::GetNodeDescription { version } => put(out, 0xA010, &[*version]),
        Request::GetDeviceInfo { kind } => put(out, 0xA012, &[*kind]),
        Request::SetDeviceInfo { kind, data } => {
            put_words(out, &[*kind, data.len() as u16]);
            out.put_slice(data);
            0xA013
        }
        Request::GetDescriptionFragment { version, fragment } => put(out, 0xA015, &[*version, *fragment as u16]),
        bare => {
            BARE_REQUESTS
                .iter()
                .find(|(_, known)| known == bare)
                .expect("every other request is listed")
                .0
        }
    }
}

fn put_report(report: &Report, out: &mut BytesMut) -> u16 {
    // These placeholder help texts have the average length of a real robot's, so that sending a description occupies
    // the radio for a realistic time.
    const EVENT_HELP: &str = "An event of a Thymio robot.";
    const NATIVE_HELP: &str = "A function of the Thymio firmware";
    match report {
        Report::Head(head) => {
            put_counted(out, &head.name);
            put_words(
                out,
                &[head.protocol, head.bytecode_size, head.stack_size, head.variables_size],
            );
            put(out, 0x9000, &[head.variables, head.events, head.natives])
        }
        Report::Variable(variable) => {
            out.put_u16_le(variable.size);
            put_counted(out, &variable.name);
            0x9001
        }
        Report::LocalEvent(name) => {
            put_counted(out, name);
            put_counted(out, EVENT_HELP);
            0x9002
        }
        Report::Native(native) => {
            put_counted(out, &native.name);
            put_counted(out, NATIVE_HELP);
            out.put_u16_le(native.parameters.len() as u16);
            for parameter in &native.parameters {
                out.put_i16_le(parameter.size);
                put_counted(out, &parameter.name);
            }
            0x9003
        }
        Report::Disconnected => 0x9004,
        Report::Variables { start, values } => {
            out.put_u16_le(*start);
            put_values(out, values);
            0x9005
        }
        Report::Fault {
            pc,
            fault: Fault::OutOfBounds { size, index },
        } => put(out, 0x9006, &[*pc, *size, *index as u16]),
        Report::Fault {
            pc,
            fault: Fault::DequeOutOfBounds,
        } => put(out, 0x9006, &[*pc]),
        Report::Fault {
            pc,
            fault: Fault::DivisionByZero,
        } => put(out, 0x9007, &[*pc]),
        Report::HandlerKilled { pc } => put(out, 0x9008, &[*pc]),
        Report::Fault {
            pc,
            fault: Fault::Specific(words),
        } => {
            out.put_u16_le(*pc);
            put_counted(out, words);
            0x9009
        }
        Report::ExecutionState { pc, in_handler, halted } => {
            put(out, 0x900A, &[*pc, u16::from(*in_handler) | u16::from(*halted) << 1])
        }
        Report::BreakpointSet { pc, accepted } => put(out, 0x900B, &[*pc, u16::from(*accepted)]),
        Report::Present { version } => put(out, 0x900C, &[*version]),
        Report::DeviceInfo { kind, data } => {
            out.put_u8(*kind);
            put_counted(out, data);
            0x900D
        }
    }
}

#[cfg(test)]
mod tests;
