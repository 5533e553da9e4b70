//! What a client sends. The numbers of messages and fields are those of Mobsya's `thymio.fbs`.

use super::flatbuffer::{FlatTable, Malformed};
use super::flexbuffer;

const MAX_NAME_BYTES: usize = 255;
const LOAD_ON_TARGET: u32 = 2;
const ASEBA: u32 = 1;

/// By name. `None` is a value that Aseba cannot hold.
pub type Values = Vec<(String, Option<Vec<i16>>)>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ClientRequest {
    Handshake {
        oldest: u32,
        newest: u32,
    },
    ListNodes,
    /// About a node or its group. Its `id` comes back in the answer.
    About {
        id: u32,
        target: Vec<u8>,
        wish: Wish,
    },
    /// The simulator has no such thing, as with a firmware upgrade. It is refused.
    Unsupported {
        id: u32,
    },
    /// It wants no answer, or only a Manager should send it.
    Ignored,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Wish {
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
}

pub fn decode(buffer: &[u8]) -> Result<ClientRequest, Malformed> {
    let root = FlatTable::root(buffer)?;
    let kind = root.number(0, 1)?.ok_or(Malformed)?;
    let Some(body) = root.table(1)? else {
        return Ok(ClientRequest::Ignored);
    };
    let int = |field, usual| Ok(body.number(field, 4)?.unwrap_or(usual));
    let wish = match kind {
        1 => {
            return Ok(ClientRequest::Handshake {
                oldest: int(0, 1)?,
                newest: int(1, 1)?,
            });
        }
        3 => return Ok(ClientRequest::ListNodes),
        4 => Wish::Describe,
        5 => Wish::Lock,
        6 => Wish::Unlock,
        7 => Wish::Rename(name(body, 2)?),
        8 => Wish::Compile {
            is_aseba: int(2, ASEBA)? == ASEBA,
            source: String::from_utf8_lossy(body.bytes(3)?).into_owned(),
            loads: int(4, 0)? & LOAD_ON_TARGET != 0,
        },
        15 => Wish::Watch(int(2, 0)?),
        17 => Wish::SetVariables(values(body)?),
        19 => {
            let event = |event: FlatTable<'_>| Ok((name(event, 0)?, event.number(1, 4)?.unwrap_or(0) as usize));
            Wish::RegisterEvents(body.tables(2)?.into_iter().map(event).collect::<Result<_, _>>()?)
        }
        20 => Wish::SendEvents(values(body)?),
        24 => Wish::Command(body.number(2, 2)?.unwrap_or(0)),
        // Shutting down, breakpoints, scratchpads, upgrading, pairing, and saving bytecode.
        2 | 22 | 26 | 27 | 32 | 34 => return Ok(ClientRequest::Unsupported { id: int(0, 0)? }),
        _ => return Ok(ClientRequest::Ignored),
    };
    let target = body.table(1)?.map(|id| id.bytes(0)).transpose()?;
    Ok(ClientRequest::About {
        id: int(0, 0)?,
        target: target.unwrap_or_default().to_vec(),
        wish,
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
