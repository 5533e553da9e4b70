//! Exporting results as CSV, with names escaped so that a spreadsheet does not run them as formulas.

use crate::games::contests::tournament::Standing;

pub const STANDINGS: [&str; 9] = [
    "name",
    "rank",
    "wins",
    "draws",
    "losses",
    "forfeits",
    "rating",
    "rating_low",
    "rating_high",
];

/// The headers of the first CSV columns in the trace of a run in a simulated world.
pub const RUN: [&str; 6] = ["seconds", "robot", "x_mm", "y_mm", "degrees", "collisions"];

/// One player's CSV row, with the columns of [`STANDINGS`]. For a player that took no part, only the name is filled in.
pub fn standing_row(name: &str, standing: Option<&Standing>) -> Vec<String> {
    let mut row = vec![as_text(name)];
    if let Some(one) = standing {
        row.push(one.rank.to_string());
        row.extend([one.wins, one.draws, one.losses, one.forfeits].map(|count| count.to_string()));
        row.push(one.rating.to_string());
        row.extend(
            one.interval
                .map(|end| end.map(|points| points.to_string()).unwrap_or_default()),
        );
    }
    row.resize(STANDINGS.len(), String::new());
    row
}

pub fn to_csv(header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let header = header.iter().map(|title| (*title).to_owned()).collect();
    for row in std::iter::once(header).chain(rows) {
        writer.write_record(row).expect("each row is as long as the header");
    }
    String::from_utf8(writer.into_inner().expect("memory takes it all")).expect("it is all text")
}

/// Escapes a name against CSV formula injection: a spreadsheet would evaluate a cell that begins with `=`, `+`, `-` or
/// `@`. Many spreadsheets also split a line at `;` or a tab, so each such part is escaped too.
pub fn as_text(name: &str) -> String {
    let guard = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        if is_formula {
            format!("'{part}")
        } else {
            part.to_owned()
        }
    };
    name.split_inclusive([';', '\t', '\n', '\r']).map(guard).collect()
}

/// `name`, or else the first of `name (2)`, `name (3)` and so on that is free.
pub fn numbered(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let others = (2..).map(|number| format!("{name} ({number})"));
    let mut candidates = std::iter::once(name.to_owned()).chain(others);
    candidates.find(|name| !is_taken(name)).expect("the numbers never end")
}
