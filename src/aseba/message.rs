//! The messages of the Aseba protocol, versions 4 to 9. [`super::codec`] encodes and decodes them.

use super::description::{Native, Variable};
use crate::message::{Text, text};

/// The source id of every frame that a host sends. A host has no node id of its own.
pub const HOST: u16 = 0;
/// The newest version of the Aseba protocol that Morpion supports.
pub const PROTOCOL: u16 = 9;
/// The most words in one reply to [`Request::GetVariables`]. A Thymio splits a longer reply into several frames, to
/// suit its radio.
pub const WORDS_PER_REPLY: usize = 47;
/// The fragment number that asks for a description's first frame, the [`Head`], in [`Request::GetDescriptionFragment`].
pub const HEAD_FRAGMENT: i16 = -1;
/// The text with which a Thymio confirms that it has written its bytecode to flash memory. The robot sends this
/// confirmation as a fault report.
pub const FLASHED: &str = "Flashing OK";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    pub source: u16,
    pub message: Message,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Message {
    /// A user event, which reaches every node on the link.
    Event {
        id: u16,
        args: Vec<i16>,
    },
    /// A broadcast that asks every node of protocol version 4 to send its description. Nodes with a newer protocol
    /// answer only if `version` is 4 or less.
    GetDescription {
        version: u16,
    },
    ListNodes {
        version: u16,
    },
    Request {
        to: u16,
        request: Request,
    },
    Report(Report),
    /// A correctly framed message of a type that Morpion does not use.
    Other {
        kind: u16,
        payload: Vec<u8>,
    },
}

/// A message from a host to one node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    SetBytecode {
        start: u16,
        words: Vec<u16>,
    },
    Reset,
    Run,
    Pause,
    Step,
    Stop,
    GetExecutionState,
    SetBreakpoint {
        pc: u16,
    },
    ClearBreakpoint {
        pc: u16,
    },
    ClearBreakpoints,
    GetVariables {
        start: u16,
        count: u16,
    },
    SetVariables {
        start: u16,
        values: Vec<i16>,
    },
    WriteBytecode,
    Reboot,
    Sleep,
    GetNodeDescription {
        version: u16,
    },
    GetDeviceInfo {
        kind: u16,
    },
    SetDeviceInfo {
        kind: u16,
        data: Vec<u8>,
    },
    GetChangedVariables,
    /// Asks for one frame of the node's description. Fragment −1 is the head. The variables, events and native
    /// functions are numbered consecutively from 0.
    GetDescriptionFragment {
        version: u16,
        fragment: i16,
    },
}

/// A message from a node, which every connected host receives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Report {
    Head(Head),
    Variable(Variable),
    LocalEvent(String),
    Native(Native),
    Disconnected,
    Variables { start: u16, values: Vec<i16> },
    Fault { pc: u16, fault: Fault },
    HandlerKilled { pc: u16 },
    ExecutionState { pc: u16, in_handler: bool, halted: bool },
    BreakpointSet { pc: u16, accepted: bool },
    Present { version: u16 },
    DeviceInfo { kind: u8, data: Vec<u8> },
}

impl Report {
    /// Whether this report is one of the frames that make up a node's description.
    pub fn is_description(&self) -> bool {
        matches!(
            self,
            Self::Head(_) | Self::Variable(_) | Self::LocalEvent(_) | Self::Native(_)
        )
    }
}

/// The first frame of a node's description. It says how many variable, event and native function frames follow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Head {
    pub name: String,
    pub protocol: u16,
    pub bytecode_size: u16,
    pub stack_size: u16,
    pub variables_size: u16,
    pub variables: u16,
    pub events: u16,
    pub natives: u16,
}

/// A run-time error that halted a program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    OutOfBounds {
        size: u16,
        index: i16,
    },
    /// An out-of-bounds access in a `deque.*` function. These functions report neither the size nor the index.
    DequeOutOfBounds,
    DivisionByZero,
    /// A node-specific error, with the message text that the node sent.
    Specific(String),
}

impl Fault {
    pub fn text(&self) -> Text {
        match self {
            Self::OutOfBounds { size, index } => text!("vm.index_outside_array", index, size),
            Self::DequeOutOfBounds => text!("vm.deque"),
            Self::DivisionByZero => text!("vm.division_by_zero"),
            Self::Specific(words) => Text::verbatim(words),
        }
    }
}
