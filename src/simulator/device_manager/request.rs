//! Decodes the messages that clients send to the Device Manager. The message and field numbers follow Mobsya's schema
//! `thymio.fbs`.

use super::flatbuffer::{FlatTable, Malformed};
use super::flexbuffer;

const MAX_NAME_BYTES: usize = 255;
const LOAD_ON_TARGET: u32 = 2;
const ASEBA: u32 = 1;

/// The names of variables or events, each with its values. `None` stands for a value that Aseba cannot represent.
pub type Values = Vec<(String, Option<Vec<i16>>)>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ClientRequest {
    Handshake {
        oldest: u32,
        newest: u32,
    },
    ListNodes,
    /// A request about the node or group whose UUID is `target`. The reply repeats the request's `id`.
    About {
        id: u32,
        target: Vec<u8>,
        node_request: NodeRequest,
    },
    /// A request for a feature that the simulator lacks, such as a firmware upgrade. It is answered with an error.
    Unsupported {
        id: u32,
    },
    /// A message that is ignored, because it needs no reply or because only a Device Manager should send it.
    Ignored,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NodeRequest {
    Describe,
    Lock,
    Unlock,
    Rename(String),
    Compile {
        source: String,
        is_aseba: bool,
        loads: bool,
    },
    Watch(u32),
    SetVariables(Values),
    RegisterEvents(Vec<(String, usize)>),
    SendEvents(Values),
    Command(u32),
    /// Shares a program's text with editors. The simulator acknowledges it, and keeps nothing.
    Scratchpad,
}

pub fn decode(buffer: &[u8]) -> Result<ClientRequest, Malformed> {
    let root = FlatTable::root(buffer)?;
    let kind = root.number(0, 1)?.ok_or(Malformed)?;
    let Some(body) = root.table(1)? else {
        return Ok(ClientRequest::Ignored);
    };
    let int = |field, usual| Ok(body.number(field, 4)?.unwrap_or(usual));
    let node_request = match kind {
        1 => {
            return Ok(ClientRequest::Handshake {
                oldest: int(0, 1)?,
                newest: int(1, 1)?,
            });
        }
        3 => return Ok(ClientRequest::ListNodes),
        4 => NodeRequest::Describe,
        5 => NodeRequest::Lock,
        6 => NodeRequest::Unlock,
        7 => NodeRequest::Rename(name(body, 2)?),
        8 => NodeRequest::Compile {
            is_aseba: int(2, ASEBA)? == ASEBA,
            source: String::from_utf8_lossy(body.bytes(3)?).into_owned(),
            loads: int(4, 0)? & LOAD_ON_TARGET != 0,
        },
        15 => NodeRequest::Watch(int(2, 0)?),
        17 => NodeRequest::SetVariables(values(body)?),
        19 => {
            let event = |event: FlatTable<'_>| Ok((name(event, 0)?, event.number(1, 4)?.unwrap_or(0) as usize));
            NodeRequest::RegisterEvents(body.tables(2)?.into_iter().map(event).collect::<Result<_, _>>()?)
        }
        20 => NodeRequest::SendEvents(values(body)?),
        24 => NodeRequest::Command(body.number(2, 2)?.unwrap_or(0)),
        26 => NodeRequest::Scratchpad,
        // These are the requests for shutdown, breakpoints, firmware upgrades, pairing and saving bytecode.
        2 | 22 | 27 | 32 | 34 => return Ok(ClientRequest::Unsupported { id: int(0, 0)? }),
        _ => return Ok(ClientRequest::Ignored),
    };
    // A scratchpad names itself and its group before its node.
    let target_field = if node_request == NodeRequest::Scratchpad { 3 } else { 1 };
    let target = body.table(target_field)?.map(|id| id.bytes(0)).transpose()?;
    Ok(ClientRequest::About {
        id: int(0, 0)?,
        target: target.unwrap_or_default().to_vec(),
        node_request,
    })
}

fn name(table: FlatTable<'_>, field: usize) -> Result<String, Malformed> {
    let bytes = Some(table.bytes(field)?).filter(|bytes| bytes.len() <= MAX_NAME_BYTES);
    Ok(String::from_utf8_lossy(bytes.ok_or(Malformed)?).into_owned())
}

fn values(body: FlatTable<'_>) -> Result<Values, Malformed> {
    let named = |entry: FlatTable<'_>| Ok((name(entry, 0)?, flexbuffer::decode(entry.bytes(1)?)));
    body.tables(2)?.into_iter().map(named).collect()
}
