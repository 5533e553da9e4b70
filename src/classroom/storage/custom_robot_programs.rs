//! Reading a class's custom robot programs from a folder.

use std::path::Path;

use super::Storage;
use crate::aseba::aesl::{ProgramError, ProgramFile};
use crate::message::{Text, text};
use crate::robots::table::{Programs, Role};

/// Reads the master's and the drawer's programs from `folder`. The built-in program is used for a file that is missing,
/// or for both robots if `folder` is `None`. A folder with neither file is an error.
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
        Ok(_) => {
            let ignored = ignored_files(storage, folder);
            text!("programs.none_in_folder", ignored)
        }
        Err(_) => text!("programs.no_such_folder"),
    };
    Err(ProgramError::about_file(&folder.display().to_string(), message))
}

/// A message that says which files [`read_programs`] loads and which it ignores, so that people notice an edit that was
/// saved under another name.
pub fn programs_in_use(storage: &dyn Storage, folder: &Path) -> Text {
    let [master, drawer] = Role::BOTH.map(|role| {
        let path = folder.join(role.file_name());
        if storage.info(&path).is_ok() {
            Text::verbatim(path.display())
        } else {
            text!("programs.built_in")
        }
    });
    let ignored = ignored_files(storage, folder);
    text!("programs.loaded", master, drawer, ignored)
}

/// A sentence ending that lists the `.aesl` files that are ignored because of their names. It is empty if there are
/// none.
fn ignored_files(storage: &dyn Storage, folder: &Path) -> Text {
    let is_used = |name: &str| Role::BOTH.iter().any(|role| role.file_name() == name);
    let is_program = |name: &str| name.to_lowercase().contains(".aesl") && !name.starts_with('.');
    let paths = storage.list(folder).unwrap_or_default();
    let names = paths.iter().filter_map(|path| path.file_name()?.to_str());
    let mut names: Vec<&str> = names.filter(|name| is_program(name) && !is_used(name)).collect();
    if names.is_empty() {
        return Text::default();
    }
    names.sort_unstable();
    let names = names.join(", ");
    text!("programs.ignored", names)
}
