//! The order in which the matches were last played. This order is the only definition of "the last match".
//!
//! The order has a file of its own, since the journals' file times change when the folder is copied.

use serde::{Deserialize, Serialize};

use super::reader::read_header;
use super::{MatchName, StoredMatch, list, named, path_of, read};
use crate::classroom::storage::{DataFolder, DataFolders, StorageError, json_file, read_text};

const FILE: &str = "play-order.json";
const FORMAT: u32 = 1;
/// The play order holds at most this many real matches, and as many simulated ones.
const MAX_ORDERED: usize = 100;

#[derive(Default, Serialize, Deserialize)]
pub struct PlayOrder {
    /// The stored matches, with the most recently played first.
    pub matches: Vec<MatchName>,
    /// The match that was last started on real robots, even if nobody made a move in it.
    on_robots: Option<MatchName>,
}

/// The contents of the legacy file `carried-on.json`, which a data folder from a version without [`FILE`] may hold.
#[derive(Deserialize)]
struct CarriedOn {
    /// The number of an older match that was resumed after the newest match had been played.
    #[serde(rename = "match")]
    number: u32,
    /// The number of the newest match when this file was written. Once there is a newer match, the file is out of date.
    newest: u32,
}

impl PlayOrder {
    /// Reads the play order. Journals that the stored order lacks, such as those that were copied into the folder, are
    /// listed after the others.
    pub fn read(folders: &DataFolders) -> Result<Self, StorageError> {
        let path = folders.real.path.join(FILE);
        let stored: Option<Self> = json_file::read(&*folders.real.storage, &path, FORMAT, 1).ok();
        let has_stored_order = stored.is_some();
        let mut order = stored.unwrap_or_default();
        let mut unordered = [Vec::new(), Vec::new()];
        for is_simulated in [false, true] {
            let mut numbers = numbers_newest_last(folders.of(is_simulated))?;
            let mut kept = 0;
            order.matches.retain(|name| {
                if name.is_simulated != is_simulated {
                    return true;
                }
                let is_kept = kept < MAX_ORDERED && numbers.contains(&name.number);
                numbers.retain(|number| *number != name.number);
                kept += usize::from(is_kept);
                is_kept
            });
            let newest = &numbers[numbers.len().saturating_sub(MAX_ORDERED - kept)..];
            unordered[usize::from(is_simulated)] = newest
                .iter()
                .map(|&number| MatchName { is_simulated, number })
                .collect();
        }
        // Merge the real and the simulated journals by the dates in their headers, keeping each folder's own order.
        let began = |names: &[MatchName]| {
            let path = path_of(folders, *names.last()?).ok()?;
            Some(read_header(&*folders.real.storage, &path)?.began)
        };
        let [mut real, mut simulated] = unordered;
        while !real.is_empty() && !simulated.is_empty() {
            let later = if began(&real) >= began(&simulated) {
                &mut real
            } else {
                &mut simulated
            };
            order.matches.extend(later.pop());
        }
        order.matches.extend(real.into_iter().chain(simulated).rev());
        order.on_robots = order.on_robots.or(order.last(false));
        if !has_stored_order {
            order.pass_over_matches_without_moves(folders);
        }
        Ok(order)
    }

    /// Every stored match: those of the play order, and then the older ones that it has no room for.
    pub fn of_all_matches(folders: &DataFolders) -> Result<Vec<MatchName>, StorageError> {
        let mut names = Self::read(folders)?.matches;
        let mut older = named(folders)?;
        older.retain(|(name, _)| !names.contains(name));
        older.sort_by_cached_key(|(_, path)| read_header(&*folders.real.storage, path).map(|header| header.began));
        names.extend(older.into_iter().rev().map(|(name, _)| name));
        Ok(names)
    }

    /// Makes an interrupted match the last match again if nobody has moved in any of the newer matches.
    fn pass_over_matches_without_moves(&mut self, folders: &DataFolders) {
        for is_simulated in [false, true] {
            let names = self
                .matches
                .iter()
                .copied()
                .filter(|name| name.is_simulated == is_simulated);
            let mut stored = names.map_while(|name| Some((name, read_match(folders, name)?)));
            let last_with_moves = stored.find(|(_, stored)| stored.has_moves);
            if let Some((name, _)) = last_with_moves.filter(|(_, stored)| stored.was_interrupted())
                && self.last(is_simulated) != Some(name)
            {
                self.make_last(name);
            }
        }
    }

    pub(super) fn save(&self, folders: &DataFolders) -> Result<(), StorageError> {
        let path = folders.real.make("")?.join(FILE);
        json_file::save(&*folders.real.storage, &path, FORMAT, self)
    }

    /// The last match of simulated robots, or of real ones.
    pub fn last(&self, is_simulated: bool) -> Option<MatchName> {
        self.matches
            .iter()
            .copied()
            .find(|name| name.is_simulated == is_simulated)
    }

    /// The last simulated match or the last real one, if it was interrupted with an unfinished game or a score.
    pub fn interrupted_match(&self, folders: &DataFolders, is_simulated: bool) -> Option<(MatchName, StoredMatch)> {
        let name = self.last(is_simulated)?;
        let stored = read_match(folders, name)?;
        stored.was_interrupted().then_some((name, stored))
    }

    pub(super) fn is_on_robots(&self, name: MatchName) -> bool {
        self.on_robots == Some(name)
    }

    pub(super) fn note_on_robots(&mut self, name: MatchName) {
        if !name.is_simulated {
            self.on_robots = Some(name);
        }
    }

    /// Inserts a new journal just after the last-played match of its kind (real or simulated), so that this match
    /// remains the last-played one.
    pub(super) fn add_after_last(&mut self, name: MatchName) {
        let last = self
            .matches
            .iter()
            .position(|other| other.is_simulated == name.is_simulated);
        self.matches.insert(last.map_or(0, |last| last + 1), name);
    }

    /// Takes a deleted match out of the order. Its number may be given to another match.
    pub(super) fn forget(&mut self, name: MatchName) {
        self.matches.retain(|other| *other != name);
        if self.is_on_robots(name) {
            // No match has the number 0, so this says that the robots hold none of the stored matches.
            self.on_robots = Some(MatchName { number: 0, ..name });
        }
    }

    pub(super) fn make_last(&mut self, name: MatchName) {
        self.matches.retain(|other| *other != name);
        self.matches.insert(0, name);
    }
}

/// The id of the match that a real master may still hold.
pub fn match_id_on_robots(folders: &DataFolders) -> Option<i16> {
    let path = path_of(folders, PlayOrder::read(folders).ok()?.on_robots?).ok()?;
    Some(read_header(&*folders.real.storage, &path)?.match_id)
}

fn read_match(folders: &DataFolders, name: MatchName) -> Option<StoredMatch> {
    read(&*folders.real.storage, &path_of(folders, name).ok()?, drop).ok()
}

fn numbers_newest_last(folder: &DataFolder) -> Result<Vec<u32>, StorageError> {
    let mut numbers: Vec<u32> = list(folder)?.into_iter().map(|(number, _)| number).collect();
    let note = read_text(&*folder.storage, &folder.path.join("carried-on.json"), 1).ok();
    if let Some(note) = note.and_then(|text| serde_json::from_str::<CarriedOn>(&text).ok())
        && numbers.last() == Some(&note.newest)
    {
        numbers.sort_by_key(|number| *number == note.number);
    }
    Ok(numbers)
}
