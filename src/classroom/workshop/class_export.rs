//! The teacher's exports from the workshop: every team's code, and the results.

use std::collections::HashSet;
use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

use super::message::TeamStanding;
use super::roster::Roster;
use super::tournament::ClassTournament;
use crate::classroom::storage::csv_export;
use crate::classroom::storage::workshop::StoredTeam;
use crate::robots::table::Role;

pub const RESULTS_FILE: &str = "results.csv";
pub const DRAFTS_FOLDER: &str = "drafts/";
pub const ROBOTS_FOLDER: &str = "robots/";
const PLAYER_COLUMNS: [&str; 9] = [
    "steps",
    "steps_of_draft",
    "written_with",
    "hand_in",
    "cannot_lose",
    "punished_mistakes",
    "wins_per_million",
    "instructions",
    "studio_steps",
];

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
/// Work that was not handed in is in `drafts/`, and each team's programs for the robots are in a folder in `robots/`.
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
        let handed_in = team.counting_hand_in().map(|hand_in| &hand_in.player);
        if let Some(hand_in) = handed_in {
            add(format!("{stem}.aseba"), hand_in.to_file(&team.name))?;
        }
        let draft = team.work.to_hand_in();
        if !handed_in.is_some_and(|hand_in| hand_in.is_same_as(&draft)) {
            add(format!("{DRAFTS_FOLDER}{stem}.aseba"), draft.to_file(&team.name))?;
        }
        for (role, source) in Role::BOTH.into_iter().zip([&team.work.master, &team.work.drawer]) {
            if !source.trim().is_empty() {
                add(format!("{ROBOTS_FOLDER}{stem}/{role}.aseba"), source.clone())?;
            }
        }
    }
    add(RESULTS_FILE.to_owned(), results(roster, contest))?;
    Ok(zip.finish()?.into_inner())
}

/// The results as CSV. Each row describes one player, so a team that has handed in another player since the tournament
/// has two rows: the first for the player that took part, and the second for the new one.
pub fn results(roster: &Roster, contest: Option<&ClassTournament>) -> String {
    let standings = contest
        .map(|contest| contest.view(roster).standings)
        .unwrap_or_default();
    let rows = roster.teams.iter().flat_map(|(id, team)| {
        let team = &team.stored;
        let standing = standings.iter().find(|standing| standing.team == *id);
        let played = standing.map(|standing| row(team, standing.hand_in - 1, Some(standing)));
        let has_another_player = standing.is_none_or(|standing| standing.hand_in - 1 != team.counting);
        played
            .into_iter()
            .chain(has_another_player.then(|| row(team, team.counting, None)))
    });
    let header = [&csv_export::STANDINGS[..], &PLAYER_COLUMNS].concat();
    // Without the byte order mark, Excel misreads accented letters.
    format!("\u{feff}{}", csv_export::to_csv(&header, rows))
}

/// The row for the team's hand-in with this index. A team that has handed nothing in gets a row for its draft.
fn row(team: &StoredTeam, index: usize, standing: Option<&TeamStanding>) -> Vec<String> {
    fn cell(value: Option<impl ToString>) -> String {
        value.map(|value| value.to_string()).unwrap_or_default()
    }
    let hand_in = team.hand_ins.get(index);
    let uses_cards = hand_in.map_or(!team.work.uses_code, |hand_in| hand_in.player.cards.is_some());
    let is_the_latest = hand_in.is_none() || index == team.counting;
    let strength = standing.and_then(|standing| standing.strength);
    let mut row = csv_export::standing_row(&team.name, standing.map(|standing| &standing.standing));
    row.extend([
        cell(hand_in.and_then(|hand_in| hand_in.steps)),
        cell(is_the_latest.then_some(team.steps)),
        if uses_cards { "cards" } else { "code" }.to_owned(),
        cell(hand_in.map(|_| index + 1)),
        cell(strength.map(|strength| strength.cannot_lose)),
        cell(strength.map(|strength| strength.punished_mistakes)),
        cell(strength.map(|strength| strength.wins_against_chance)),
        cell(strength.map(|strength| strength.instructions)),
        team.studio_steps.len().to_string(),
    ]);
    row
}
