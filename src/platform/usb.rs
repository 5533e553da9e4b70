//! Which serial ports are Thymios, judged by USB id alone: names differ between systems.

use serialport::{SerialPortInfo, SerialPortType};

use crate::transport::target::Endpoint;

const VENDOR: u16 = 0x0617;
const ROBOT: u16 = 0x000A;
const DONGLE: u16 = 0x000C;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ThymioPort {
    pub path: String,
    pub is_dongle: bool,
}

/// Opens nothing.
pub fn thymio_ports() -> Vec<ThymioPort> {
    // Without libudev, serialport panics where this folder is missing, as in some containers.
    if cfg!(target_os = "linux") && !std::path::Path::new("/sys/class/tty").is_dir() {
        return Vec::new();
    }
    let ports =
        serialport::available_ports().inspect_err(|error| tracing::warn!("cannot list the serial ports: {error}"));
    among(ports.unwrap_or_default())
}

/// `None` if `endpoint` is not a Thymio's USB port, under that name or through a symbolic link.
pub fn is_dongle(endpoint: &Endpoint) -> Option<bool> {
    let Endpoint::Serial(path) = endpoint else { return None };
    let device = std::fs::canonicalize(path).unwrap_or_default();
    let is_it = |port: &ThymioPort| port.path == *path || device == std::path::Path::new(&port.path);
    thymio_ports().into_iter().find(is_it).map(|port| port.is_dongle)
}

fn among(ports: Vec<SerialPortInfo>) -> Vec<ThymioPort> {
    let recognise = |port: SerialPortInfo| match port.port_type {
        // macOS lists each port twice, and its `tty.` twin waits for a modem's carrier.
        _ if port.port_name.starts_with("/dev/tty.") => None,
        SerialPortType::UsbPort(usb) if usb.vid == VENDOR && [ROBOT, DONGLE].contains(&usb.pid) => Some(ThymioPort {
            path: port.port_name,
            is_dongle: usb.pid == DONGLE,
        }),
        _ => None,
    };
    let mut found: Vec<ThymioPort> = ports.into_iter().filter_map(recognise).collect();
    found.sort_by(|a, b| a.path.cmp(&b.path));
    found
}

/// Finds a robot or dongle again after its cable was pulled, since it may come back under another name.
pub struct Replug<List> {
    list: List,
    endpoint: Endpoint,
    /// `None` for a link that is not a Thymio's USB port.
    is_dongle: Option<bool>,
    /// The ports that stayed while this one was away, which are other robots'.
    others: Vec<ThymioPort>,
}

impl<List: FnMut() -> Vec<ThymioPort>> Replug<List> {
    /// For a link that is open now.
    pub fn new(endpoint: &Endpoint, mut list: List) -> Self {
        let ports = if let Endpoint::Serial(_) = endpoint {
            list()
        } else {
            Vec::new()
        };
        let own = ports
            .iter()
            .find(|port| *endpoint == Endpoint::Serial(port.path.clone()));
        Self {
            list,
            endpoint: endpoint.clone(),
            is_dongle: own.map(|port| port.is_dongle),
            others: Vec::new(),
        }
    }

    pub fn lost(&mut self) {
        self.others = self.is_dongle.map(|_| (self.list)()).unwrap_or_default();
    }

    /// What to try to open: the old name if it is back, or else a port of the same kind that is new since the loss.
    pub fn candidate(&mut self) -> Endpoint {
        let ports = self.is_dongle.map(|_| (self.list)()).unwrap_or_default();
        let named = |port: &ThymioPort| Endpoint::Serial(port.path.clone());
        self.others.retain(|other| ports.contains(other));
        let is_back = ports.iter().any(|port| named(port) == self.endpoint);
        let newcomer = ports
            .iter()
            .find(|port| !is_back && Some(port.is_dongle) == self.is_dongle && !self.others.contains(port));
        newcomer.map_or_else(|| self.endpoint.clone(), named)
    }
}

#[cfg(test)]
mod tests {
    use serialport::UsbPortInfo;

    use super::*;

    #[test]
    fn a_robot_is_found_again_under_another_name() {
        let robots = |names: &[&str]| {
            names
                .iter()
                .map(|name| ThymioPort {
                    path: (*name).into(),
                    is_dongle: false,
                })
                .collect()
        };
        let mut lists = [robots(&["a", "b"]), robots(&["b"]), robots(&["b"]), robots(&["b", "c"])].into_iter();
        let mut replug = Replug::new(&Endpoint::Serial("a".into()), || lists.next().unwrap());
        replug.lost();
        assert_eq!(
            [replug.candidate(), replug.candidate()],
            ["a", "c"].map(|name| Endpoint::Serial(name.into()))
        );
    }

    #[test]
    fn ports_are_told_by_id_and_not_by_name() {
        let port = |name: &str, vid, pid, product: &str| SerialPortInfo {
            port_name: name.to_owned(),
            port_type: SerialPortType::UsbPort(UsbPortInfo {
                vid,
                pid,
                serial_number: None,
                manufacturer: None,
                product: Some(product.to_owned()),
            }),
        };
        let ports = vec![
            port("COM12", VENDOR, DONGLE, "USB Serial Device"),
            port("COM3", 0x2341, ROBOT, "Thymio-II"),
            port("/dev/tty.usbmodem1", VENDOR, ROBOT, "Thymio-II"),
            port("/dev/cu.usbmodem1", VENDOR, ROBOT, "Thymio-II"),
        ];
        let found: Vec<_> = among(ports)
            .into_iter()
            .map(|port| (port.path, port.is_dongle))
            .collect();
        assert_eq!(
            found,
            [("/dev/cu.usbmodem1".to_owned(), false), ("COM12".to_owned(), true)]
        );
    }
}
