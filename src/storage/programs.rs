//! A class's own programs for the robots, in a folder.

use std::path::Path;

use super::Storage;
use crate::aseba::aesl::{ProgramError, ProgramFile};
use crate::language::text;
use crate::table::{Programs, Role};

/// The programs in `folder`, with the built-in one for any that it lacks, or for both if there is no folder.
pub fn read_programs(storage: &dyn Storage, folder: Option<&Path>) -> Result<Programs, ProgramError> {
    let mut programs = Programs::built_in();
    let Some(folder) = folder else { return Ok(programs) };
    let mut has_found_one = false;
    for role in Role::BOTH {
        let path = folder.join(role.file_name());
        if storage.info(&path).is_ok() {
            programs.replace(role, ProgramFile::read(&path, storage.read(&path), None)?)?;
            has_found_one = true;
        }
    }
    if has_found_one {
        return Ok(programs);
    }
    let message = match storage.list(folder) {
        Ok(_) => text!(
            en: "there is neither a master.aesl nor a drawer.aesl in this folder",
            fr: "ce dossier ne contient ni master.aesl ni drawer.aesl",
            de: "dieser Ordner enthält weder master.aesl noch drawer.aesl",
        ),
        Err(_) => text!(
            en: "there is no such folder: give the one that holds master.aesl or drawer.aesl",
            fr: "ce dossier n’existe pas : donnez celui qui contient master.aesl ou drawer.aesl",
            de: "diesen Ordner gibt es nicht: Nennen Sie den mit master.aesl oder drawer.aesl",
        ),
    };
    Err(ProgramError::about_file(&folder.display().to_string(), message))
}
