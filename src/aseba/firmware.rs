//! The Thymio II firmware versions that Morpion supports, and how they differ.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use super::description::Description;
use super::message::{Report, Request};

/// The Aseba product id of the Thymio II.
pub const PRODUCT_ID: i16 = 8;
/// The address of `_fwversion`, which holds the firmware's version and its variant. `_productId` follows it.
const VERSION_ADDRESS: u16 = 34;
/// The variant number of released firmware. Every released image reports 0, although the firmware's source is tagged
/// with 1, the number of a development build. Such a build may have any description.
const RELEASED_VARIANT: i16 = 0;

/// A version of the Thymio II firmware, from 9 to 14.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Firmware(u8);

/// The error for a firmware version that is not supported.
#[derive(Debug, thiserror::Error)]
#[error("firmware {0} is not supported: choose one from 9 to 14")]
pub struct UnsupportedFirmware(String);

/// The variables that firmware 9 lacks, each as a name prefix and the firmware version that introduced it.
/// `NEW_NATIVES` is the same table for native functions.
const NEW_VARIABLES: [(&str, u8); 3] = [("sd.present", 11), ("leds.", 13), ("_integrator", 14)];
const NEW_NATIVES: [(&str, u8); 4] = [
    ("_rf.nodeid", 10),
    ("deque.", 11),
    ("sound.duration", 11),
    ("_rf.setup", 13),
];

static LATEST: LazyLock<Description> = LazyLock::new(|| {
    serde_json::from_str(include_str!("thymio2-firmware14.json")).expect("the built-in description is valid")
});

impl Firmware {
    /// The oldest supported version.
    pub const OLDEST: Self = Self(9);
    /// The newest version.
    pub const LATEST: Self = Self(14);

    /// Returns the firmware with this version number, or an error if the version is not supported.
    pub fn new(version: u8) -> Result<Self, UnsupportedFirmware> {
        let supported = (Self::OLDEST.0..=Self::LATEST.0).contains(&version);
        supported
            .then_some(Self(version))
            .ok_or_else(|| UnsupportedFirmware(version.to_string()))
    }

    /// The version number.
    pub fn version(self) -> u8 {
        self.0
    }

    /// The request that reads a Thymio's firmware version, its variant and its product id.
    pub(crate) const VERSION_REQUEST: Request = Request::GetVariables {
        start: VERSION_ADDRESS,
        count: 3,
    };

    /// The values with which a robot that runs this firmware answers [`Self::VERSION_REQUEST`].
    pub(crate) fn version_words(self) -> [i16; 3] {
        [self.0.into(), RELEASED_VARIANT, PRODUCT_ID]
    }

    /// Returns `None` unless `report` answers [`Self::VERSION_REQUEST`]. The inner value is the firmware that the
    /// answer names, or an error if the answer names no released firmware that Morpion supports.
    pub(crate) fn from_version_reply(report: &Report) -> Option<Result<Self, UnsupportedFirmware>> {
        match report {
            Report::Variables { start, values } if (*start, values.len()) == (VERSION_ADDRESS, 3) => Some(
                Self::all()
                    .find(|firmware| *values == firmware.version_words())
                    .ok_or_else(|| UnsupportedFirmware(values[0].to_string())),
            ),
            _ => None,
        }
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (Self::OLDEST.0..=Self::LATEST.0).map(Self)
    }

    pub(crate) fn protocol(self) -> u16 {
        match self.0 {
            ..=9 => 4,
            10..=12 => 5,
            13.. => 9,
        }
    }

    pub(crate) fn description(self) -> Description {
        let exists = |name: &str, newcomers: &[(&str, u8)]| {
            newcomers
                .iter()
                .all(|(prefix, since)| !name.starts_with(prefix) || self.0 >= *since)
        };
        let mut description = LATEST.clone();
        description.protocol = self.protocol();
        description
            .variables
            .retain(|variable| exists(&variable.name, &NEW_VARIABLES));
        description.natives.retain(|native| exists(&native.name, &NEW_NATIVES));
        if self.0 <= 12 {
            // Up to firmware 12, the parameter `1/60s` is called `ds`. A parameter's name matters only to the checksum
            // in a VMCODE.ABO file.
            let parameters = description.natives.iter_mut().flat_map(|native| &mut native.parameters);
            for length in parameters.filter(|parameter| parameter.name == "1/60s") {
                length.name = "ds".to_owned();
            }
        }
        description.variables_size = 512 + description.variables.iter().map(|variable| variable.size).sum::<u16>();
        description
    }
}

impl FromStr for Firmware {
    type Err = UnsupportedFirmware;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::new(text.parse().map_err(|_| UnsupportedFirmware(text.to_owned()))?)
    }
}

impl fmt::Display for Firmware {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_are_four_memory_layouts() {
        let sizes: Vec<_> = (9..=14)
            .map(|version| Firmware(version).description().variables_size)
            .collect();
        assert_eq!(sizes, [620, 620, 621, 621, 638, 640]);
    }

    #[test]
    fn the_length_of_a_tone_was_renamed_in_13() {
        let name = |version| {
            let natives = Firmware(version).description().natives;
            natives
                .into_iter()
                .find(|native| native.name == "sound.freq")
                .unwrap()
                .parameters[1]
                .name
                .clone()
        };
        assert_eq!([name(12), name(13)], ["ds", "1/60s"]);
    }

    #[test]
    fn deques_shift_the_numbers_of_the_robots_own_natives() {
        let number = |version| {
            Firmware(version)
                .description()
                .natives
                .iter()
                .position(|n| n.name == "leds.top")
        };
        assert_eq!((number(10), number(11)), (Some(31), Some(40)));
    }
}
