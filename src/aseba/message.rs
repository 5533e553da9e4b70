//! The messages of the Aseba protocol, versions 4 to 9. Their bytes are in [`super::codec`].

use super::description::{Native, Variable};
use crate::message::{Text, text};

/// Hosts have no node of their own, and all sign with this id.
pub const HOST: u16 = 0;
/// The newest protocol that Morpion speaks.
pub const PROTOCOL: u16 = 9;
/// A Thymio splits longer answers to [`Request::GetVariables`], to suit its radio.
pub const WORDS_PER_REPLY: usize = 47;
/// The number of a description's head, in [`Request::GetDescriptionFragment`].
pub const HEAD_FRAGMENT: i16 = -1;
/// A Thymio reports that it has stored its bytecode as a fault in these words.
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
    /// Asks every node of protocol 4 to describe itself. Newer ones answer only a `version` of 4 or less.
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
    /// Well framed, but of no use to Morpion.
    Other {
        kind: u16,
        payload: Vec<u8>,
    },
}

/// From a host to one node.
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
    /// Fragment −1 is the head; variables, events and natives are numbered on from 0.
    GetDescriptionFragment {
        version: u16,
        fragment: i16,
    },
}

/// From a node to every host.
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
    /// Whether it is one of the frames of a description.
    pub fn is_description(&self) -> bool {
        matches!(
            self,
            Self::Head(_) | Self::Variable(_) | Self::LocalEvent(_) | Self::Native(_)
        )
    }
}

/// The first frame of a description, which counts the frames to come.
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

/// Why a program halted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    OutOfBounds {
        size: u16,
        index: i16,
    },
    /// The deque functions report an access out of bounds without its figures.
    DequeOutOfBounds,
    DivisionByZero,
    /// In the node's own words.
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
