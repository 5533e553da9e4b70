//! Detects a client's protocol from its first bytes, in order to explain the mistake when a client connects to the
//! wrong port.

use crate::simulator::device_manager;

/// The high byte of the message type of an Aseba host's first message. Every message that a host may begin with has a
/// type of 0xA0xx.
const ASEBA_REQUEST: u8 = 0xA0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Aseba,
    ManagerOverTcp,
    ManagerOverWebSocket,
}

impl Protocol {
    fn of(first_bytes: &[u8]) -> Option<Self> {
        match first_bytes {
            [b'G', b'E', b'T', b' ', ..] => Some(Self::ManagerOverWebSocket),
            [_, _, _, _, message @ ..] if device_manager::is_handshake(message) => Some(Self::ManagerOverTcp),
            [_, _, _, _, _, ASEBA_REQUEST, ..] => Some(Self::Aseba),
            _ => None,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Aseba => "Aseba's own protocol",
            Self::ManagerOverTcp => "the Thymio Device Manager's protocol over TCP",
            Self::ManagerOverWebSocket => "HTTP or WebSocket",
        }
    }

    fn its_port(self) -> &'static str {
        match self {
            Self::Aseba => "a robot's own port, such as 33333",
            Self::ManagerOverTcp => "the port of --tdm, which is 8596 unless chosen",
            Self::ManagerOverWebSocket => "the port of --tdm-ws, which is 8597 unless chosen, or that of --web",
        }
    }

    /// Checks whether a client's first bytes belong to a protocol other than `self`. If so, logs a warning and returns
    /// the reply to send before disconnecting the client.
    pub fn reject_other_protocol(self, first_bytes: &[u8]) -> Option<String> {
        let spoken = Self::of(first_bytes).filter(|spoken| *spoken != self)?;
        let words = format!(
            "a client spoke {} at a port for {}; connect it to {}",
            spoken.name(),
            self.name(),
            spoken.its_port()
        );
        tracing::warn!("{words}");
        // Only an HTTP client gets an explanation, since the binary protocols cannot carry an error text.
        let http =
            format!("HTTP/1.1 400 Bad Request\r\nContent-Type: text/plain\r\nConnection: close\r\n\r\n{words}\n");
        Some(if spoken == Self::ManagerOverWebSocket {
            http
        } else {
            String::new()
        })
    }
}
