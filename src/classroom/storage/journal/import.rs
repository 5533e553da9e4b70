//! Importing a journal from another Morpion.

use std::path::Path;

use super::reader::parse;
use super::writer::create;
use super::{MatchName, PlayOrder, list};
use crate::classroom::storage::{DataFolders, StorageError, read_at_most};

/// Stores the journal in `text` as a new match, and returns the match's name. If a stored journal already begins with
/// the same lines, returns that match's name instead. `path` is used only in error messages.
pub fn import(folders: &DataFolders, path: &Path, text: &str) -> Result<MatchName, StorageError> {
    let is_simulated = parse(text.as_bytes(), path, drop)?.header.targets.is_empty();
    let folder = folders.of(is_simulated);
    let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let text = lines.join("\n");
    let holds_it = |known: &Path| {
        read_at_most(&*folder.storage, known, text.len() as u64).is_ok_and(|beginning| beginning == text.as_bytes())
    };
    if let Some((number, _)) = list(folder)?.into_iter().find(|(_, known)| holds_it(known)) {
        return Ok(MatchName { is_simulated, number });
    }
    let mut order = PlayOrder::read(folders)?;
    let number = create(folder, &(text + "\n"))?.number;
    let name = MatchName { is_simulated, number };
    order.add_after_last(name);
    order.save(folders)?;
    Ok(name)
}
