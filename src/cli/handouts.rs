//! `morpion handouts`, with which `site/build` writes what the host makes on request.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use super::Failure;
use crate::storage::{FileAction, failed_to};
use crate::web::handouts;

pub fn run(folder: &Path) -> Result<(), Failure> {
    for handout in handouts::all() {
        let path = folder.join(&handout.path);
        let parent = path.parent().unwrap_or(folder);
        fs::create_dir_all(parent).map_err(failed_to(FileAction::Create, parent))?;
        let written = File::create_new(&path).and_then(|mut file| file.write_all(&handout.contents()));
        written.map_err(failed_to(FileAction::Create, &path))?;
    }
    Ok(())
}
