//! Parses and prints targets, which are strings such as `tcp:HOST:PORT` or `COM3#2` that say how to reach a robot.

use std::fmt;
use std::str::FromStr;

const ASEBA_PORT: u16 = 33333;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Endpoint {
    Tcp {
        host: String,
        port: u16,
    },
    Serial(String),
    /// Whichever Thymio or dongle is plugged in by USB. There must be exactly one.
    OnlyThymio,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub endpoint: Endpoint,
    pub node: Option<u16>,
}

#[derive(Debug, thiserror::Error)]
#[error("{0}; write tcp:HOST:PORT, ser:PATH or a port's name such as COM3, and then #ID to pick a node")]
pub struct BadTarget(String);

/// Extracts the parameters `names` from a target in Aseba's syntax. Parameters are separated by semicolons, and are
/// either positional (`a;b`) or named (`name=value`) in any order.
fn parameters<'a, const N: usize>(text: &'a str, names: [&str; N]) -> [Option<&'a str>; N] {
    let mut values = [None; N];
    for (position, part) in text.split(';').map(str::trim).enumerate() {
        let (slot, value) = match part.split_once('=') {
            Some((name, value)) => (names.iter().position(|known| *known == name.trim()), value.trim()),
            None => (Some(position).filter(|position| *position < N), part),
        };
        if let Some(slot) = slot.filter(|_| !value.is_empty()) {
            values[slot] = Some(value);
        }
    }
    values
}

fn tcp(text: &str) -> Result<Endpoint, BadTarget> {
    let text = text.trim_start_matches("//");
    let [host, port] = match text.rsplit_once(':') {
        Some((host, port)) if !text.contains([';', '=']) && !text.ends_with(']') => {
            [Some(host).filter(|host| !host.is_empty()), Some(port)]
        }
        _ => parameters(text, ["host", "port"]),
    };
    let port = match port {
        Some(port) => port
            .parse()
            .ok()
            .filter(|port| *port != 0)
            .ok_or_else(|| BadTarget(format!("`{port}` is not a TCP port")))?,
        None => ASEBA_PORT,
    };
    match host.map(|host| host.trim_matches(['[', ']'])) {
        Some(number) if number.parse::<u16>().is_ok() => {
            Err(BadTarget(format!("the host is missing before port {number}")))
        }
        host => Ok(Endpoint::Tcp {
            host: host.unwrap_or("localhost").to_owned(),
            port,
        }),
    }
}

fn serial(text: &str) -> Result<Endpoint, BadTarget> {
    match parameters(text, ["device", "name"]) {
        [Some(device), _] => Ok(Endpoint::Serial(device.to_owned())),
        [None, Some(name)] if name.to_lowercase().contains("thymio") => Ok(Endpoint::OnlyThymio),
        [None, Some(name)] => Err(BadTarget(format!("`{name}` is not the name of a Thymio"))),
        [None, None] => Err(BadTarget("the serial port's name is missing".to_owned())),
    }
}

impl Endpoint {
    /// Whether this is a Web Serial port in a browser. Such a name is not stable: browsers do not name their ports, so
    /// `web/site/serial.js` numbers them afresh at each start.
    pub fn is_of_a_browser(&self) -> bool {
        matches!(self, Self::Serial(name) if name.starts_with("web-serial-"))
    }
}

impl Target {
    pub const ONLY_THYMIO: Self = Self {
        endpoint: Endpoint::OnlyThymio,
        node: None,
    };
}

impl FromStr for Target {
    type Err = BadTarget;

    fn from_str(text: &str) -> Result<Self, BadTarget> {
        let (place, node) = text
            .trim()
            .rsplit_once('#')
            .map_or((text.trim(), None), |(place, node)| (place, Some(node)));
        let node = node
            .map(|id| {
                id.parse()
                    .map_err(|_| BadTarget(format!("`{id}` is not a node id from 0 to 65535")))
            })
            .transpose()?;
        let endpoint = match place.split_once(':') {
            Some((kind, rest)) if kind.eq_ignore_ascii_case("tcp") => tcp(rest)?,
            Some((kind, rest)) if kind.eq_ignore_ascii_case("ser") => serial(rest)?,
            Some((kind, _)) if !kind.contains(['/', '\\']) => {
                return Err(BadTarget(format!("`{kind}:` is not a kind of target")));
            }
            _ => serial(place)?,
        };
        Ok(Self { endpoint, node })
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tcp { host, port } if host.contains(':') => write!(out, "tcp:[{host}]:{port}"),
            Self::Tcp { host, port } => write!(out, "tcp:{host}:{port}"),
            Self::Serial(path) => write!(out, "ser:{path}"),
            Self::OnlyThymio => out.write_str("ser:name=Thymio-II"),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.endpoint.fmt(out)?;
        self.node.map_or(Ok(()), |node| write!(out, "#{node}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_understood() {
        for (typed, meant) in [
            ("tcp:localhost:33340", "tcp:localhost:33340"),
            ("tcp:localhost;33333#2", "tcp:localhost:33333#2"),
            ("tcp:port=1;host=robot", "tcp:robot:1"),
            (" TCP:[::1]:5 ", "tcp:[::1]:5"),
            ("tcp:robot", "tcp:robot:33333"),
            ("COM12#33084", "ser:COM12#33084"),
            ("/dev/serial/by-path/pci-0:1.0", "ser:/dev/serial/by-path/pci-0:1.0"),
            ("ser:device=/dev/ttyACM0;baud=115200", "ser:/dev/ttyACM0"),
            ("ser:name=Thymio-II", "ser:name=Thymio-II"),
        ] {
            assert_eq!(typed.parse::<Target>().unwrap().to_string(), meant);
        }
    }

    #[test]
    fn mistakes_are_named() {
        for (typed, words) in [
            ("udp:x:1", "`udp:`"),
            ("tcp:x:99999", "`99999`"),
            ("tcp:33333", "host is missing"),
            ("ser:", "missing"),
            ("COM3#a", "`a`"),
        ] {
            assert!(
                typed.parse::<Target>().unwrap_err().to_string().contains(words),
                "{typed}"
            );
        }
    }
}
