//! The address on which the web server listens.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::str::FromStr;
use std::{fmt, io};

const USUAL_PORT: u16 = 8642;

/// A host and a port to listen on, either of which may be left out. The default host is loopback. The default port is
/// 8642, or any free port if that one is taken.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ListenAddress {
    host: Option<String>,
    port: Option<u16>,
}

#[derive(Debug, thiserror::Error)]
#[error("give a port, an address or both, as in 8080, 0.0.0.0 or 192.168.1.20:8080")]
pub struct BadAddress;

impl FromStr for ListenAddress {
    type Err = BadAddress;

    fn from_str(text: &str) -> Result<Self, BadAddress> {
        let text = text.trim().trim_start_matches("http://").trim_end_matches('/');
        let (host, port) = match text.rsplit_once(':') {
            _ if text.bytes().all(|byte| byte.is_ascii_digit()) => ("", text),
            Some(parts) if text.parse::<IpAddr>().is_err() && !text.ends_with(']') => parts,
            _ => (text, ""),
        };
        let port = (!port.is_empty())
            .then(|| port.parse())
            .transpose()
            .map_err(|_| BadAddress)?;
        Ok(Self {
            host: (!host.is_empty()).then(|| host.trim_matches(['[', ']']).to_lowercase()),
            port,
        })
    }
}

impl fmt::Display for ListenAddress {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "{} port {}",
            self.name().unwrap_or("127.0.0.1"),
            self.port.unwrap_or(USUAL_PORT)
        )
    }
}

impl ListenAddress {
    /// The host name or IP address, if the user gave one.
    pub fn name(&self) -> Option<&str> {
        self.host.as_deref()
    }

    pub(super) fn candidates(&self) -> io::Result<Vec<SocketAddr>> {
        let found = self.name().map(|host| (host, 0).to_socket_addrs()).transpose()?;
        let ip = found
            .and_then(|found| found.map(|at| at.ip()).min())
            .unwrap_or(Ipv4Addr::LOCALHOST.into());
        Ok(self
            .port
            .map_or(vec![USUAL_PORT, 0], |port| vec![port])
            .into_iter()
            .map(|port| (ip, port).into())
            .collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_part_may_be_left_out_and_loopback_is_the_default() {
        let first = |text: &str| text.parse::<ListenAddress>().unwrap().candidates().unwrap()[0].to_string();
        let typed = ["", "8080", ":8080", "0.0.0.0", "http://127.0.0.1:0/", "::1", "[::1]:9"];
        let meant = [
            "127.0.0.1:8642",
            "127.0.0.1:8080",
            "127.0.0.1:8080",
            "0.0.0.0:8642",
            "127.0.0.1:0",
            "[::1]:8642",
            "[::1]:9",
        ];
        assert_eq!(typed.map(first), meant);
        assert!("99999".parse::<ListenAddress>().is_err());
    }
}
