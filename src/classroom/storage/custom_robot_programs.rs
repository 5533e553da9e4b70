//! Reading a class's custom robot programs from a folder.

use std::path::{Path, PathBuf};

use super::Storage;
use crate::aseba::aesl::{ProgramError, ProgramFile};
use crate::message::{Text, text};
use crate::robots::own_programs::OwnPrograms;
use crate::robots::table::{Programs, Role};

const EXTENSIONS: [&str; 2] = ["aesl", "aseba"];

/// Reads the programs of a match from `folder`. The built-in program is used for a file that is missing, or for both
/// robots if `folder` is `None`. If the programs lack something that the host needs, one error lists all of it.
pub fn read_programs(storage: &dyn Storage, folder: Option<&Path>) -> Result<Programs, ProgramError> {
    let mut programs = Programs::built_in();
    let Some(folder) = folder else { return Ok(programs) };
    let files = read_files(storage, folder)?;
    OwnPrograms::new(files.clone())?;
    let given = Role::BOTH
        .into_iter()
        .zip(files)
        .filter_map(|(role, file)| Some((role, file?)));
    let breaches = given.filter_map(|(role, file)| programs.replace(role, file).err());
    match breaches.reduce(|first, second| first.followed_by(second.report())) {
        Some(error) => Err(error.followed_by(&text!("programs.run_them", folder = folder.display()))),
        None => Ok(programs),
    }
}

/// Reads any two programs from `folder`. The lesson's worked solution stands in for a file that is missing.
pub fn read_own_programs(storage: &dyn Storage, folder: &Path) -> Result<OwnPrograms, ProgramError> {
    OwnPrograms::new(read_files(storage, folder)?)
}

/// Reads the master's file and the drawer's. A folder with neither file is an error.
fn read_files(storage: &dyn Storage, folder: &Path) -> Result<[Option<ProgramFile>; 2], ProgramError> {
    let about_folder = |message| ProgramError::about_file(&folder.display().to_string(), message);
    let read = |role| match &paths_of(storage, folder, role)[..] {
        [] => Ok(None),
        [path] => ProgramFile::read(path, storage.read(path), None).map(Some),
        _ => Err(about_folder(text!("programs.two_files", role))),
    };
    let files = [read(Role::Master)?, read(Role::Drawer)?];
    if files.iter().any(Option::is_some) {
        return Ok(files);
    }
    Err(about_folder(match storage.list(folder) {
        Ok(_) => text!("programs.none_in_folder", ignored = ignored_files(storage, folder)),
        Err(_) => text!("programs.no_such_folder"),
    }))
}

fn paths_of(storage: &dyn Storage, folder: &Path, role: Role) -> Vec<PathBuf> {
    let paths = EXTENSIONS.map(|extension| folder.join(format!("{role}.{extension}")));
    paths.into_iter().filter(|path| storage.info(path).is_ok()).collect()
}

/// A message that says which files [`read_programs`] loads and which it ignores, so that people notice an edit that was
/// saved under another name.
pub fn programs_in_use(storage: &dyn Storage, folder: &Path) -> Text {
    files_in_use(storage, folder, &text!("programs.built_in"))
}

/// Like [`programs_in_use`], for [`read_own_programs`].
pub fn own_programs_in_use(storage: &dyn Storage, folder: &Path) -> Text {
    files_in_use(storage, folder, &text!("programs.worked_solution"))
}

fn files_in_use(storage: &dyn Storage, folder: &Path, stand_in: &Text) -> Text {
    let [master, drawer] = Role::BOTH.map(|role| match paths_of(storage, folder, role).first() {
        Some(path) => Text::verbatim(path.display()),
        None => stand_in.clone(),
    });
    let ignored = ignored_files(storage, folder);
    text!("programs.loaded", master, drawer, ignored)
}

/// A sentence ending that lists the programs' files that are ignored because of their names. It is empty if there are
/// none.
fn ignored_files(storage: &dyn Storage, folder: &Path) -> Text {
    let is_used = |name: &str| {
        let (stem, extension) = name.rsplit_once('.').unwrap_or_default();
        Role::BOTH.iter().any(|role| role.to_string() == stem) && EXTENSIONS.contains(&extension)
    };
    let is_program = |name: &str| {
        let has_extension = |extension: &&str| name.to_lowercase().contains(&format!(".{extension}"));
        EXTENSIONS.iter().any(has_extension) && !name.starts_with('.')
    };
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
