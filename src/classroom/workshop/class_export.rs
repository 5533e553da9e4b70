//! The teacher's exports from the workshop: every team's code, and the results.

use std::collections::HashSet;
use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

use super::roster::Roster;
use super::tournament::ClassTournament;
use crate::classroom::storage::csv_export;

/// Turns a team's name into a file stem that is valid on every operating system, and cannot point outside its folder.
pub fn file_stem(team: &str) -> String {
    const WINDOWS_DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];
    let is_plain = |letter: char| letter.is_alphanumeric() || " &'()+,-=_!".contains(letter);
    let stem = team.replace(|letter| !is_plain(letter), "_");
    let is_a_device = WINDOWS_DEVICES.contains(&stem.to_lowercase().trim_end_matches(char::is_numeric));
    // A file name that starts with a dash would be taken for a command-line option.
    if is_a_device || stem.starts_with('-') {
        format!("_{stem}")
    } else {
        stem
    }
}

/// Builds a ZIP file with the teams' hand-ins, ready for the `grade` and `tournament` commands, and with the results.
/// Work that was not handed in is in `drafts/`.
pub fn export_class_zip(roster: &Roster, contest: Option<&ClassTournament>) -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |path: String, text: String| -> ZipResult<()> {
        zip.start_file(path, SimpleFileOptions::DEFAULT)?;
        Ok(zip.write_all(text.as_bytes())?)
    };
    let mut stems = HashSet::new();
    for team in roster.teams.values().map(|team| &team.stored) {
        let stem = csv_export::numbered(&file_stem(&team.name), |stem| stems.contains(&stem.to_lowercase()));
        stems.insert(stem.to_lowercase());
        if let Some(hand_in) = &team.hand_in {
            add(format!("{stem}.aseba"), hand_in.to_file(&team.name))?;
        }
        let draft = team.work.to_hand_in();
        if team.hand_in.as_ref() != Some(&draft) {
            add(format!("drafts/{stem}.aseba"), draft.to_file(&team.name))?;
        }
    }
    add("results.csv".to_owned(), results(roster, contest))?;
    Ok(zip.finish()?.into_inner())
}

pub fn results(roster: &Roster, contest: Option<&ClassTournament>) -> String {
    let header = [&csv_export::STANDINGS[..], &["steps", "steps_of_draft", "written_with"]].concat();
    let rows = roster.teams.iter().map(|(id, team)| {
        let team = &team.stored;
        let uses_cards = team
            .hand_in
            .as_ref()
            .map_or(!team.work.uses_code, |hand_in| hand_in.cards.is_some());
        let mut row = csv_export::standing_row(&team.name, contest.and_then(|contest| contest.standing_of(*id)));
        row.push(team.hand_in_steps.map(|steps| steps.to_string()).unwrap_or_default());
        row.push(team.steps.to_string());
        row.push(if uses_cards { "cards" } else { "code" }.to_owned());
        row
    });
    // Without the byte order mark, Excel misreads accented letters.
    format!("\u{feff}{}", csv_export::to_csv(&header, rows))
}
