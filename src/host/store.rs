//! The data folder, and the calibrations in it.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::calibrate::Calibration;

pub const CALIBRATIONS: &str = "calibrations";
const CALIBRATION_FORMAT: u32 = 1;
const MAX_NAME: usize = 40;
const HEAD_BYTES: u64 = 1024;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("cannot {action} {}: {error}", .path.display())]
    Io { action: &'static str, path: PathBuf, error: io::Error },
    #[error("cannot read {}: {cause}", .path.display())]
    Unreadable { path: PathBuf, cause: String },
    #[error("{} is in format {found}, which only a newer Morpion can read", .path.display())]
    Newer { path: PathBuf, found: u32 },
    #[error("another Morpion is playing with the data folder {}", .0.display())]
    InUse(PathBuf),
    #[error("this system has no folder for a user's data")]
    NoFolder,
    #[error("there is no calibration named `{name}`{}", if .known.is_empty() { String::new() } else { format!(", only {}", .known.join(", ")) })]
    NoSuchCalibration { name: String, known: Vec<String> },
    #[error("there is no interrupted match in {}", .0.display())]
    NothingToResume(PathBuf),
    #[error("there is no match {0}")]
    NoSuchMatch(String),
}

/// Turns an I/O error into one that says what was being done to which file.
pub fn failed_to(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> StoreError + use<> {
    let path = path.to_owned();
    move |error| StoreError::Io { action, path, error }
}

/// Reads a text file of at most `mebibytes`, as any editor saves it.
pub fn read_text(path: &Path, mebibytes: u64) -> Result<String, StoreError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take((mebibytes << 20) + 1).read_to_end(&mut bytes))
        .map_err(failed_to("read", path))?;
    if bytes.len() as u64 > mebibytes << 20 {
        return Err(StoreError::Unreadable {
            path: path.to_owned(),
            cause: format!("it is larger than {mebibytes} MiB"),
        });
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// The beginning of a file, which is enough to tell its kind.
pub fn read_head(path: &Path) -> Result<String, StoreError> {
    let mut head = Vec::new();
    File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head)).map_err(failed_to("read", path))?;
    Ok(String::from_utf8_lossy(&head).into_owned())
}

/// What is written on a robot's sticker. Neither case matters, nor whether an accent is a character of its own.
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

impl RobotName {
    /// Safe on every system, and different for different names.
    fn file_name(&self) -> String {
        let spell =
            |c: char| if c.is_alphanumeric() || c == '-' { c.to_string() } else { format!("_{:x}_", u32::from(c)) };
        format!("drawer-{}.toml", self.0.to_lowercase().chars().map(spell).collect::<String>())
    }

    /// Accents may have been decomposed as the name was typed for an earlier Morpion, or by a file system since.
    fn is_name_of(&self, file: &Path) -> bool {
        let found: String = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase().nfc().collect();
        let decomposed = Self(self.0.nfd().collect());
        [self, &decomposed].iter().any(|name| name.file_name().nfc().eq(found.chars()))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredCalibration {
    pub format: u32,
    pub name: String,
    /// Counts up with each calibration stored in the folder. The highest is the default.
    pub serial: u64,
    #[serde(flatten)]
    pub figures: Calibration,
}

#[derive(Deserialize)]
pub struct Versioned {
    pub format: u32,
}

#[derive(Clone, Debug)]
pub struct Store {
    pub folder: PathBuf,
}

impl Store {
    /// Simulated robots keep their files apart from real ones'.
    pub fn new(chosen: Option<&Path>, is_simulated: bool) -> Result<Self, StoreError> {
        let usual = || directories::ProjectDirs::from("", "", "morpion").map(|folders| folders.data_dir().to_owned());
        let folder = chosen.map(Path::to_owned).or_else(usual).ok_or(StoreError::NoFolder)?;
        Ok(Self { folder: if is_simulated { folder.join("simulated") } else { folder } })
    }

    /// The real robots', then the simulated ones'.
    pub fn both(chosen: Option<&Path>) -> Result<[Self; 2], StoreError> {
        Ok([Self::new(chosen, false)?, Self::new(chosen, true)?])
    }

    pub fn make(&self, name: &str) -> Result<PathBuf, StoreError> {
        let folder = self.folder.join(name);
        fs::create_dir_all(&folder).map_err(failed_to("create", &folder))?;
        Ok(folder)
    }

    /// The files in one of its folders that end in `extension`, sorted by name.
    pub fn list(&self, name: &str, extension: &str) -> Result<Vec<PathBuf>, StoreError> {
        let folder = self.folder.join(name);
        let mut paths: Vec<PathBuf> = match fs::read_dir(&folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            entries => entries
                .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
                .map_err(failed_to("read", &folder))?,
        };
        // Hidden files are other programs': macOS puts a `._` twin beside each file on a stick or a share.
        let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        paths.retain(|path| path.extension().is_some_and(|found| found == extension) && !is_hidden(path));
        paths.sort();
        Ok(paths)
    }

    /// Keeps other hosts out for as long as the file is open. The system lets go when a host is killed.
    pub fn lock(&self) -> Result<File, StoreError> {
        let path = self.make("")?.join("lock");
        let file = File::create(&path).map_err(failed_to("create", &path))?;
        match file.try_lock() {
            Ok(()) => Ok(file),
            Err(TryLockError::WouldBlock) => Err(StoreError::InUse(self.folder.clone())),
            Err(TryLockError::Error(error)) => Err(failed_to("lock", &path)(error)),
        }
    }

    /// Every calibration file, or why it cannot be read.
    pub fn calibrations(&self) -> Result<Vec<Result<StoredCalibration, StoreError>>, StoreError> {
        Ok(self.list(CALIBRATIONS, "toml")?.iter().map(|path| read_calibration(path)).collect())
    }

    /// The calibration with this name, or else the one stored last, if there is any.
    pub fn calibration(&self, name: Option<&RobotName>) -> Result<Option<StoredCalibration>, StoreError> {
        let Some(name) = name else {
            // An unreadable file may be the latest, and another robot's figures are worse than none.
            let all: Vec<StoredCalibration> = self.calibrations()?.into_iter().collect::<Result<_, _>>()?;
            return Ok(all.into_iter().max_by_key(|stored| stored.serial));
        };
        if let Some((stored, _)) = self.find_calibration(name)? {
            return Ok(Some(stored));
        }
        let known = self.calibrations()?.into_iter().flatten().map(|stored| stored.name).collect();
        Err(StoreError::NoSuchCalibration { name: name.0.clone(), known })
    }

    /// Where a calibration of this name goes. An unreadable file there is never overwritten.
    pub fn calibration_path(&self, name: &RobotName) -> Result<PathBuf, StoreError> {
        let new = self.make(CALIBRATIONS)?.join(name.file_name());
        Ok(self.find_calibration(name)?.map_or(new, |(_, path)| path))
    }

    /// The latest calibration that is stored under any spelling of this name, and its file.
    fn find_calibration(&self, name: &RobotName) -> Result<Option<(StoredCalibration, PathBuf)>, StoreError> {
        let mut found = Vec::new();
        for path in self.list(CALIBRATIONS, "toml")? {
            if name.is_name_of(&path) {
                found.push((read_calibration(&path)?, path));
            }
        }
        Ok(found.into_iter().max_by_key(|(stored, _)| stored.serial))
    }

    pub fn save_calibration(
        &self,
        name: &RobotName,
        figures: Calibration,
    ) -> Result<(StoredCalibration, PathBuf), StoreError> {
        let path = self.calibration_path(name)?;
        let serial = self.calibrations()?.into_iter().flatten().map(|stored| stored.serial).max().unwrap_or(0) + 1;
        let stored = StoredCalibration { format: CALIBRATION_FORMAT, name: name.0.clone(), serial, figures };
        let text = toml::to_string(&stored).expect("a calibration is plain numbers");
        // Written aside and then renamed, so that a full disk leaves the old file whole.
        let draft = path.with_extension("new");
        File::create(&draft)
            .and_then(|mut file| file.write_all(text.as_bytes()).and_then(|()| file.sync_all()))
            .and_then(|()| fs::rename(&draft, &path))
            .map_err(failed_to("write", &path))?;
        Ok((stored, path))
    }
}

fn read_calibration(path: &Path) -> Result<StoredCalibration, StoreError> {
    let text = read_text(path, 1)?;
    let unreadable = |cause: String| StoreError::Unreadable { path: path.to_owned(), cause };
    let Versioned { format } = toml::from_str(&text).map_err(|error| unreadable(error.to_string()))?;
    if format > CALIBRATION_FORMAT {
        return Err(StoreError::Newer { path: path.to_owned(), found: format });
    }
    let stored: StoredCalibration = toml::from_str(&text).map_err(|error| unreadable(error.to_string()))?;
    if stored.figures.is_plausible() {
        Ok(stored)
    } else {
        Err(unreadable("its figures are not those of a Thymio".to_owned()))
    }
}
