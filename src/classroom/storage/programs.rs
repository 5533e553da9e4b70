//! A class's own programs for the robots, in a folder.

use std::path::Path;

use super::Storage;
use crate::aseba::aesl::{ProgramError, ProgramFile};
use crate::message::{Text, text};
use crate::robots::table::{Programs, Role};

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
        Ok(_) => {
            let ignored = ignored_files(storage, folder);
            text!(ignored;
                en: "there is neither a master.aesl nor a drawer.aesl in this folder{ignored}",
                fr: "ce dossier ne contient ni master.aesl ni drawer.aesl{ignored}",
                de: "dieser Ordner enthält weder master.aesl noch drawer.aesl{ignored}",
            )
        }
        Err(_) => text!(
            en: "there is no such folder: give the one that holds master.aesl or drawer.aesl",
            fr: "ce dossier n’existe pas : donnez celui qui contient master.aesl ou drawer.aesl",
            de: "diesen Ordner gibt es nicht: Nennen Sie den mit master.aesl oder drawer.aesl",
        ),
    };
    Err(ProgramError::about_file(&folder.display().to_string(), message))
}

/// Which programs [`read_programs`] takes, so that an edit that was saved under another name is not missed.
pub fn programs_in_use(storage: &dyn Storage, folder: &Path) -> Text {
    let [master, drawer] = Role::BOTH.map(|role| {
        let path = folder.join(role.file_name());
        if storage.info(&path).is_ok() {
            Text::verbatim(path.display())
        } else {
            text!(en: "the built-in program", fr: "le programme d’origine", de: "das eingebaute Programm")
        }
    });
    let ignored = ignored_files(storage, folder);
    text!(master, drawer, ignored;
        en: "the master gets {master}, and the drawer gets {drawer}{ignored}",
        fr: "le maître reçoit {master}, et le dessinateur {drawer}{ignored}",
        de: "der Spielleiter bekommt {master} und der Zeichner {drawer}{ignored}",
    )
}

/// The end of a sentence, about the files that look like a robot's program and have another name. It may be empty.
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
    text!(
        en: ". Not used, because of its name: {names}",
        fr: ". Ignoré à cause de son nom : {names}",
        de: ". Wegen des Namens nicht verwendet: {names}",
    )
}
