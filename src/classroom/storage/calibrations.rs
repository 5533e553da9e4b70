//! Stored calibrations: a TOML file for each drawer, under the name on its sticker.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::{DataFolder, FileAction, Storage, StorageError, Versioned, failed_to, read_text};
use crate::message::{Text, non_breaking_space, text};
use crate::robots::estimation::Calibration;

pub const CALIBRATIONS: &str = "calibrations";
const CALIBRATION_FORMAT: u32 = 1;
pub const MAX_NAME: usize = 40;

/// The name on a robot's sticker, under which its calibration is stored. Lookups ignore case, and whether an accent is
/// composed or decomposed in Unicode.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RobotName(String);

#[derive(Debug, thiserror::Error)]
#[error("a name has 1 to {MAX_NAME} characters")]
pub struct BadName;

impl std::str::FromStr for RobotName {
    type Err = BadName;

    fn from_str(text: &str) -> Result<Self, BadName> {
        let name: String = text.trim().nfc().collect();
        let is_fit = (1..=MAX_NAME).contains(&name.chars().count()) && !name.contains(char::is_control);
        is_fit.then_some(Self(name)).ok_or(BadName)
    }
}

impl Default for RobotName {
    fn default() -> Self {
        Self("drawer".to_owned())
    }
}

impl RobotName {
    /// Yields this name, and then numbered variants of it, such as `drawer (2)`.
    fn with_numbers(&self) -> impl Iterator<Item = Self> + use<> {
        let stem: String = self.0.chars().take(MAX_NAME - " (99)".len()).collect();
        std::iter::once(self.clone()).chain((2..100).map(move |number| Self(format!("{stem} ({number})"))))
    }

    /// The name of the calibration's file. It is valid on every operating system, and differs for names that differ in
    /// more than case.
    fn file_name(&self) -> String {
        let spell = |c: char| {
            if c.is_alphanumeric() || c == '-' {
                c.to_string()
            } else {
                format!("_{:x}_", u32::from(c))
            }
        };
        format!(
            "drawer-{}.toml",
            self.0.to_lowercase().chars().map(spell).collect::<String>()
        )
    }

    /// Whether `file` is this name's calibration file. The file's name may have decomposed accents, either because an
    /// older Morpion stored the name as it was typed, or because a file system decomposed them.
    fn is_name_of(&self, file: &Path) -> bool {
        let found: String = file
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
            .nfc()
            .collect();
        let decomposed = Self(self.0.nfd().collect());
        [self, &decomposed]
            .iter()
            .any(|name| name.file_name().nfc().eq(found.chars()))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredCalibration {
    pub format: u32,
    pub name: String,
    /// A sequence number that increases with each calibration stored in the folder. Lists show the highest first.
    pub serial: u64,
    #[serde(flatten)]
    pub figures: Calibration,
}

impl DataFolder {
    /// Reads every calibration file, and returns either the calibration or the error for each.
    pub fn calibrations(&self) -> Result<Vec<Result<StoredCalibration, StorageError>>, StorageError> {
        Ok(self
            .list(CALIBRATIONS, "toml")?
            .iter()
            .map(|path| read_calibration(&*self.storage, path))
            .collect())
    }

    /// The names of the stored calibrations, newest first. Unreadable files are skipped, since `doctor` reports them.
    pub fn calibration_names(&self) -> Vec<String> {
        let mut stored: Vec<_> = self.calibrations().unwrap_or_default().into_iter().flatten().collect();
        stored.sort_by_key(|stored| Reverse(stored.serial));
        stored.into_iter().map(|stored| stored.name).collect()
    }

    /// Imports a calibration from another Morpion, and returns the name under which it is stored. If a different
    /// calibration has that name, both are kept and the imported one gets a number.
    pub fn import_calibration(&self, path: &Path, text: &str) -> Result<String, StorageError> {
        let StoredCalibration { name, figures, .. } = parse_calibration(text, path)?;
        let name: RobotName = name.parse().map_err(|_| StorageError::BadName)?;
        for candidate in name.with_numbers() {
            match self.find_calibration(&candidate)? {
                Some((known, _)) if known.figures == figures => return Ok(known.name),
                Some(_) => {}
                None => return Ok(self.save_calibration(&candidate, figures)?.0.name),
            }
        }
        Err(StorageError::BadName)
    }

    /// Returns `wanted`, or `wanted` with a number appended if a calibration already has that name.
    pub fn free_calibration_name(&self, wanted: &RobotName) -> Result<RobotName, StorageError> {
        for candidate in wanted.with_numbers() {
            if self.find_calibration(&candidate)?.is_none() {
                return Ok(candidate);
            }
        }
        Err(StorageError::BadName)
    }

    pub fn calibration(&self, name: &RobotName) -> Result<StoredCalibration, StorageError> {
        if let Some((stored, _)) = self.find_calibration(name)? {
            return Ok(stored);
        }
        let known = self
            .calibrations()?
            .into_iter()
            .flatten()
            .map(|stored| stored.name)
            .collect();
        Err(StorageError::NoSuchCalibration {
            name: name.0.clone(),
            known,
        })
    }

    /// The path at which to store the calibration with this name. Fails if an unreadable file is there, so that the
    /// file is never overwritten.
    pub fn calibration_path(&self, name: &RobotName) -> Result<PathBuf, StorageError> {
        let new = self.make(CALIBRATIONS)?.join(name.file_name());
        Ok(self.find_calibration(name)?.map_or(new, |(_, path)| path))
    }

    /// The latest calibration that is stored under any spelling of this name, and its file.
    fn find_calibration(&self, name: &RobotName) -> Result<Option<(StoredCalibration, PathBuf)>, StorageError> {
        let mut found = Vec::new();
        for path in self.list(CALIBRATIONS, "toml")? {
            if name.is_name_of(&path) {
                found.push((read_calibration(&*self.storage, &path)?, path));
            }
        }
        Ok(found.into_iter().max_by_key(|(stored, _)| stored.serial))
    }

    pub fn save_calibration(
        &self,
        name: &RobotName,
        figures: Calibration,
    ) -> Result<(StoredCalibration, PathBuf), StorageError> {
        let path = self.calibration_path(name)?;
        let serial = self
            .calibrations()?
            .into_iter()
            .flatten()
            .map(|stored| stored.serial)
            .max()
            .unwrap_or(0)
            + 1;
        let stored = StoredCalibration {
            format: CALIBRATION_FORMAT,
            name: name.0.clone(),
            serial,
            figures,
        };
        let text = toml::to_string(&stored).expect("a calibration is plain numbers");
        self.storage
            .replace(&path, text.as_bytes())
            .map_err(failed_to(FileAction::Write, &path))?;
        Ok((stored, path))
    }
}

fn read_calibration(storage: &dyn Storage, path: &Path) -> Result<StoredCalibration, StorageError> {
    parse_calibration(&read_text(storage, path, 1)?, path)
}

/// Parses and validates the text of a calibration file. `path` is used only in error messages.
fn parse_calibration(text: &str, path: &Path) -> Result<StoredCalibration, StorageError> {
    let unreadable = |cause: Text| StorageError::Unreadable {
        path: path.to_owned(),
        cause,
    };
    let invalid = |error| unreadable(non_breaking_space(text, &error).unwrap_or_else(|| Text::verbatim(error)));
    let version: Versioned = toml::from_str(text).map_err(invalid)?;
    version.check(CALIBRATION_FORMAT, path)?;
    let stored: StoredCalibration = toml::from_str(text).map_err(invalid)?;
    if stored.figures.is_plausible() {
        Ok(stored)
    } else {
        Err(unreadable(text!("file.implausible_calibration")))
    }
}
