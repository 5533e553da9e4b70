//! Exporting and importing matches and calibrations as single files, which people take from one Morpion to another.

use std::path::Path;

use super::refusal::match_name;
use super::storage::calibrations::RobotName;
use super::storage::{DataFolders, StorageError, journal, read_text};
use super::{Refusal, Reply};
use crate::message::decode;

/// The size limit of a file that is exported or imported. The file is read between two steps of a match, so reading it
/// must be quick.
pub const MAX_MEBIBYTES: u64 = 4;

pub(super) fn save_match(folders: &DataFolders, typed: &str) -> Result<Reply, Refusal> {
    let name = match_name(typed)?;
    let path = &journal::path_of(folders, name).map_err(Refusal::failed)?;
    file(folders, path, format!("morpion-match-{name}.jsonl"))
}

pub(super) fn save_calibration(folders: &DataFolders, typed: &str) -> Result<Reply, Refusal> {
    let name: RobotName = typed.parse().map_err(|_| Refusal::failed(StorageError::BadName))?;
    // This lookup fails if the name is not stored, with an error that lists the stored names.
    folders.real.calibration(&name).map_err(Refusal::failed)?;
    let path = folders.real.calibration_path(&name).map_err(Refusal::failed)?;
    file(
        folders,
        &path,
        path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
    )
}

fn file(folders: &DataFolders, path: &Path, name: String) -> Result<Reply, Refusal> {
    let text = read_text(&*folders.real.storage, path, MAX_MEBIBYTES).map_err(Refusal::failed)?;
    Ok(Reply::File { name, text })
}

/// Imports a saved match or calibration. The file's kind is detected from its contents, since mail programs and
/// browsers rename files. `name` is used only in messages.
pub(super) fn load(folders: &DataFolders, name: &str, bytes: &[u8]) -> Result<Reply, StorageError> {
    let path = Path::new(name);
    if bytes.len() as u64 > MAX_MEBIBYTES << 20 {
        return Err(StorageError::too_large(path, MAX_MEBIBYTES));
    }
    let text = decode(bytes);
    if text.contains("\"match_id\"") {
        let name = journal::import(folders, path, &text)?;
        Ok(Reply::Loaded {
            name: Some(name),
            calibration: None,
        })
    } else if text.contains("wheel_base_mm") && text.contains("serial") {
        Ok(Reply::Loaded {
            name: None,
            calibration: Some(folders.real.import_calibration(path, &text)?),
        })
    } else {
        Err(StorageError::OtherKind(path.to_owned()))
    }
}
