//! The causes and cures of files that cannot be read or written, and of programs that contain an error.

use std::io::{self, ErrorKind};
use std::path::Path;

use super::entry::{CatalogueEntry, Cure};
use crate::aseba::aesl::ProgramError;
use crate::classroom::storage::calibrations::MAX_NAME;
use crate::classroom::storage::{FileAction, StorageError};
use crate::games::rules::Mark;
use crate::message::{Text, text};

pub fn entry(error: &StorageError) -> CatalogueEntry {
    match error {
        StorageError::Io { action, path, error } => refused(*action, path, error),
        StorageError::Unreadable { path, cause } => CatalogueEntry::new(
            "unreadable_file",
            cannot(FileAction::Read, path),
            text!("problem.unreadable_file.cure"),
        )
        .with_detail(cause.clone()),
        StorageError::Newer { path, found } => {
            let path = path.display();
            CatalogueEntry::new(
                "newer_file",
                text!("problem.newer_file.cause", path, found),
                text!("problem.newer_file.cure"),
            )
        }
        StorageError::InUse(folder) => in_use(folder),
        StorageError::BeingPlayed => CatalogueEntry::new(
            "in_use",
            text!("problem.being_played.cause"),
            text!("problem.being_played.cure"),
        ),
        StorageError::OtherKind(path) => {
            let path = path.display();
            CatalogueEntry::new(
                "other_kind_of_file",
                text!("problem.other_kind_of_file.cause", path),
                text!("problem.other_kind_of_file.cure"),
            )
        }
        StorageError::NoFolder => CatalogueEntry::new(
            "no_data_folder",
            text!("problem.no_data_folder.cause"),
            Cure {
                in_terminal: text!("problem.no_data_folder.cure_in_terminal"),
                on_page: text!("problem.no_data_folder.cure_on_page"),
            },
        ),
        StorageError::NoSuchCalibration { name, known } => no_such_calibration(name, &known.join(", ")),
        StorageError::BadName => CatalogueEntry::new(
            "bad_name",
            text!("problem.bad_name.cause", max_name = MAX_NAME),
            text!("problem.bad_name.cure"),
        ),
        StorageError::NothingToResume(folder) => nothing_to_resume(folder),
        StorageError::Superseded(path) => {
            let path = path.display();
            CatalogueEntry::new(
                "superseded",
                text!("problem.superseded.cause", path),
                text!("problem.superseded.cure"),
            )
        }
        StorageError::NoSuchMatch(name) => CatalogueEntry::new(
            "no_such_match",
            text!("problem.no_such_match.cause", name),
            Cure {
                in_terminal: text!("problem.no_such_match.cure_in_terminal"),
                on_page: text!("problem.no_such_match.cure_on_page"),
            },
        ),
    }
}

pub fn program(error: &ProgramError) -> CatalogueEntry {
    let cause = text!("problem.unusable_program.cause");
    CatalogueEntry::new("program", cause, correct_the_program()).with_detail(error.report().clone())
}

pub fn player_not_stored(side: Mark, player: &str) -> CatalogueEntry {
    let cause = text!("problem.player_not_stored.cause", player);
    let cure = text!("problem.player_not_stored.cure", side);
    CatalogueEntry::new("player_not_stored", cause, cure)
}

pub fn no_own_marks() -> CatalogueEntry {
    CatalogueEntry::new(
        "program",
        text!("problem.no_own_marks.cause"),
        text!("problem.no_own_marks.cure"),
    )
}

pub fn correct_the_program() -> Cure {
    Cure {
        in_terminal: text!("problem.unusable_program.cure_in_terminal"),
        on_page: text!("problem.unusable_program.cure_on_page"),
    }
}

fn cannot(action: FileAction, path: &Path) -> Text {
    let path = path.display();
    match action {
        FileAction::Create => {
            text!("problem.file.cannot_create", path)
        }
        FileAction::Read => {
            text!("problem.file.cannot_read", path)
        }
        FileAction::Write => {
            text!("problem.file.cannot_write", path)
        }
    }
}

fn refused(action: FileAction, path: &Path, error: &io::Error) -> CatalogueEntry {
    let is_full = matches!(
        error.kind(),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge
    );
    let entry = if is_full {
        let cure = Cure {
            in_terminal: text!("problem.disk_full.cure_in_terminal"),
            on_page: text!("problem.disk_full.cure_on_page"),
        };
        CatalogueEntry::new("disk_full", cannot(action, path), cure)
    } else {
        let cure = text!("problem.file.cure");
        CatalogueEntry::new("file", cannot(action, path), cure)
    };
    entry.with_detail(Text::of_system_error(error))
}

fn in_use(folder: &Path) -> CatalogueEntry {
    let folder = folder.display();
    let cause = text!("problem.folder_in_use.cause", folder);
    let in_terminal = text!("problem.folder_in_use.cure_in_terminal");
    let on_page = text!("problem.folder_in_use.cure_on_page");
    CatalogueEntry::new("folder_in_use", cause, Cure { in_terminal, on_page })
}

fn no_such_calibration(name: &str, known: &str) -> CatalogueEntry {
    let others = match known {
        "" => Text::default(),
        _ => text!("problem.no_such_calibration.others", known),
    };
    let cause = text!("problem.no_such_calibration.cause", name, others);
    let in_terminal = text!("problem.no_such_calibration.cure_in_terminal");
    let on_page = text!("problem.no_such_calibration.cure_on_page");
    CatalogueEntry::new("no_such_calibration", cause, Cure { in_terminal, on_page })
}

fn nothing_to_resume(folder: &Path) -> CatalogueEntry {
    let folder = folder.display();
    let cause = text!("problem.nothing_to_resume.cause", folder);
    let in_terminal = text!("problem.nothing_to_resume.cure_in_terminal");
    let on_page = text!("problem.nothing_to_resume.cure_on_page");
    CatalogueEntry::new("nothing_to_resume", cause, Cure { in_terminal, on_page })
}
