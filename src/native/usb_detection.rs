//! Finds the serial ports of Thymios and their dongles. Only the USB vendor and product ids are used, since names
//! differ between systems.

use serialport::{SerialPortInfo, SerialPortType};

use crate::robots::transport::target::Endpoint;

const VENDOR: u16 = 0x0617;
const ROBOT: u16 = 0x000A;
const DONGLE: u16 = 0x000C;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ThymioPort {
    pub path: String,
    pub is_dongle: bool,
}

/// Lists the serial ports of the Thymios and dongles that are plugged in, without opening any of them.
pub fn thymio_ports() -> Vec<ThymioPort> {
    // Without libudev, the `serialport` crate panics if `/sys/class/tty` is missing, as it is in some containers.
    if cfg!(target_os = "linux") && !std::path::Path::new("/sys/class/tty").is_dir() {
        return Vec::new();
    }
    let ports =
        serialport::available_ports().inspect_err(|error| tracing::warn!("cannot list the serial ports: {error}"));
    among(ports.unwrap_or_default())
}

/// Whether `endpoint` is a wireless dongle (`true`) or a robot on a cable (`false`). `None` if it is neither a Thymio's
/// USB port nor a symbolic link to one.
pub fn is_dongle(endpoint: &Endpoint) -> Option<bool> {
    let Endpoint::Serial(path) = endpoint else { return None };
    let device = std::fs::canonicalize(path).unwrap_or_default();
    let is_it = |port: &ThymioPort| port.path == *path || device == std::path::Path::new(&port.path);
    thymio_ports().into_iter().find(is_it).map(|port| port.is_dongle)
}

fn among(ports: Vec<SerialPortInfo>) -> Vec<ThymioPort> {
    let recognise = |port: SerialPortInfo| match port.port_type {
        // macOS lists each port twice, as `cu.` and `tty.`. The `tty.` device is skipped, because opening it waits for
        // a modem's carrier signal.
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

#[cfg(test)]
mod tests {
    use serialport::UsbPortInfo;

    use super::*;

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
