//! Detects other running programs that may take a Thymio's serial port. This works only on Linux, and finds nothing on
//! other systems.

use std::fs;
use std::path::{Path, PathBuf};

use crate::robots::transport::PortConflict;

fn entries(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

/// Lists the running programs that may take a Thymio's port, from `/proc` and the udev rules. `root` is `/`, or in
/// tests a folder that imitates it.
pub fn find(root: &Path) -> Vec<PortConflict> {
    let read = |path: PathBuf| fs::read_to_string(path).unwrap_or_default();
    // The kernel truncates the process names in `comm` to fifteen characters.
    let programs: Vec<String> = entries(root.join("proc"))
        .map(|process| read(process.join("comm")))
        .collect();
    let is_running = |name: &str| programs.iter().any(|program| program.starts_with(name));
    let rules = ["etc/udev/rules.d", "lib/udev/rules.d"]
        .into_iter()
        .flat_map(|folder| entries(root.join(folder)));
    let has_rule = || {
        rules
            .map(read)
            .any(|rules| rules.contains("0617") && rules.contains("ID_MM_DEVICE_IGNORE"))
    };
    let suite = (is_running("thymio-device-m") || is_running("thymio-launcher")).then_some(PortConflict::ThymioSuite);
    suite
        .into_iter()
        .chain((is_running("ModemManager") && !has_rule()).then_some(PortConflict::ModemManager))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conflicts_are_found_and_our_rule_keeps_modem_manager_off() {
        let root = tempfile::tempdir().unwrap();
        let put = |path: &str, text: &str| {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap())
                .and_then(|()| fs::write(path, text))
                .unwrap();
        };
        put("proc/7/comm", "bash\n");
        assert_eq!(find(root.path()), []);
        put("proc/8/comm", "ModemManager\n");
        put("proc/9/comm", "thymio-device-m\n");
        assert_eq!(
            find(root.path()),
            [PortConflict::ThymioSuite, PortConflict::ModemManager]
        );
        put(
            "etc/udev/rules.d/70-thymio.rules",
            include_str!("../../hardware-notes/70-thymio.rules"),
        );
        assert_eq!(find(root.path()), [PortConflict::ThymioSuite]);
    }
}
