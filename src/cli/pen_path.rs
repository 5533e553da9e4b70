//! A pen's path as CSV: rows of seconds, x, y and degrees.
//!
//! Lifting the pen is encoded as a jump that takes no time: the last position is repeated with the time at which the
//! pen comes down, and the new position follows with that same time. So every row is four numbers, which any CSV reader
//! can handle.

use std::path::Path;

use csv::{ReaderBuilder, StringRecord, Trim};

use super::Failure;
use crate::classroom::problem::CommandProblem;
use crate::classroom::storage;
use crate::message::{Text, text};
use crate::native::disk::Disk;
use crate::robots::sheet::{PenPoint, Pose};

/// The size limit of a pen path's file. Half an hour of drawing takes about 6 MiB.
const MAX_MEBIBYTES: u64 = 16;
/// The largest coordinate that is accepted. No page is this large, so a point beyond it cannot be in millimetres.
const MAX_MM: f64 = 1000.0;
const COLUMNS: [&str; 4] = ["seconds", "x", "y", "degrees"];

/// Formats a pen's path as CSV. `epoch` is subtracted from each point's time.
pub fn to_csv(path: &[PenPoint], epoch: f64) -> String {
    let mut text = String::new();
    let mut last_pose = None;
    for point in path {
        if point.was_lifted
            && let Some(pose) = last_pose
        {
            text += &row(point.seconds - epoch, pose);
        }
        text += &row(point.seconds - epoch, point.pose);
        last_pose = Some(point.pose);
    }
    text
}

fn row(seconds: f64, pose: Pose) -> String {
    format!(
        "{seconds:.3},{:.2},{:.2},{:.2}\n",
        pose.position.x,
        pose.position.y,
        pose.heading.to_degrees()
    )
}

pub fn read(file: &Path) -> Result<Vec<PenPoint>, Failure> {
    let text = storage::read_text(&Disk, file, MAX_MEBIBYTES)?;
    let invalid = |line, cause| {
        Failure::from(CommandProblem::PenPath {
            path: file.to_owned(),
            line,
            cause,
        })
    };
    let mut reader = ReaderBuilder::new()
        .delimiter(separator(&text))
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All)
        .from_reader(text.as_bytes());
    let mut path = Vec::new();
    let mut named_columns = None;
    for record in reader.records() {
        let record = record.map_err(|error| invalid(None, Text::verbatim(error)))?;
        let is_blank = record.iter().all(str::is_empty);
        if is_blank || record[0].starts_with('#') {
            continue;
        }
        let is_heading = path.is_empty() && record.iter().all(|field| number(field).is_none());
        if is_heading {
            named_columns = columns_named_by(&record).or(named_columns);
            continue;
        }
        path.push(pen_point(&record, named_columns).map_err(|cause| invalid(Some(line_of(&record, &text)), cause))?);
    }
    if path.is_empty() {
        return Err(invalid(None, text!("pen_path.empty")));
    }
    mark_lifts(&mut path);
    Ok(path)
}

/// Detects the column separator: a semicolon or a tab if most lines have one, and otherwise a comma. The comma is the
/// last choice, because in a file with either of the others it may be a decimal mark.
fn separator(text: &str) -> u8 {
    let lines = || {
        text.lines()
            .map(str::trim)
            .filter(|line| line.contains(|c: char| c.is_ascii_digit()))
    };
    let is_on_most_lines =
        |mark: &u8| 2 * lines().filter(|line| line.as_bytes().contains(mark)).count() > lines().count();
    [b';', b'\t'].into_iter().find(is_on_most_lines).unwrap_or(b',')
}

/// Returns the line number of `record` in `text`. The CSV reader's own line count is wrong after blank lines and
/// Windows line endings.
fn line_of(record: &StringRecord, text: &str) -> usize {
    let start = record.position().map_or(0, |position| position.byte() as usize);
    let from_the_row = text[start..].trim_start_matches(['\r', '\n']);
    text[..text.len() - from_the_row.len()].matches('\n').count() + 1
}

/// Returns the index of each of [`COLUMNS`] from a header row, or `None` if the row does not identify them. A name may
/// have a unit after it, as in `x (mm)`.
fn columns_named_by(header: &StringRecord) -> Option<[usize; 4]> {
    let first_word = |field: &str| field.split(|c: char| !c.is_alphabetic()).next().map(str::to_lowercase);
    let position = |name: &str| {
        header
            .iter()
            .position(|field| first_word(field).as_deref() == Some(name))
    };
    let x = position("x")?;
    let y = position("y")?;
    // The time and heading columns go by many names, so they default to the first two columns that are not x or y.
    let mut others = (0..header.len()).filter(|column| ![x, y].contains(column) && !header[*column].is_empty());
    let first = others.next()?;
    let second = others.next()?;
    Some([
        position("seconds").unwrap_or(first),
        x,
        y,
        position("degrees").unwrap_or(second),
    ])
}

fn number(field: &str) -> Option<f64> {
    let plain = field.trim_matches('"').replace(',', ".").replace('\u{2212}', "-");
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}

fn pen_point(record: &StringRecord, named_columns: Option<[usize; 4]>) -> Result<PenPoint, Text> {
    let mut fields: Vec<&str> = record.iter().collect();
    while fields.last() == Some(&"") {
        fields.pop();
    }
    let columns = named_columns.unwrap_or([0, 1, 2, 3]);
    let has_unnamed_columns = named_columns.is_none() && fields.len() > COLUMNS.len();
    if has_unnamed_columns || columns.iter().any(|column| *column >= fields.len()) {
        let count = fields.len();
        let columns = Text::plural(
            count,
            text!("pen_path.columns.one", count),
            text!("pen_path.columns.many", count),
        );
        return Err(text!("pen_path.wrong_columns", columns));
    }
    let value = |index: usize| {
        let field = fields[columns[index]];
        let name = COLUMNS[index];
        number(field).ok_or_else(|| text!("pen_path.not_a_number", name, field = format!("{field:.40}")))
    };
    let seconds = value(0)?;
    let x = value(1)?;
    let y = value(2)?;
    let degrees = value(3)?;
    if x.abs() > MAX_MM || y.abs() > MAX_MM {
        return Err(text!("pen_path.too_far", max_mm = MAX_MM));
    }
    Ok(PenPoint {
        seconds,
        pose: Pose::new(x, y, degrees),
        blot: 0.0,
        was_lifted: false,
    })
}

fn mark_lifts(path: &mut [PenPoint]) {
    for index in 2..path.len() {
        let last = path[index - 2];
        let repeated = path[index - 1];
        let landing = path[index];
        let has_waited = repeated.pose == last.pose && repeated.seconds > last.seconds;
        path[index].was_lifted = has_waited && landing.seconds == repeated.seconds;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::robots::sheet::legibility::judge;

    #[test]
    fn a_lift_is_saved_so_that_the_jump_is_not_taken_for_ink() {
        // The two points are crossings of the grid lines, with a whole cell between them.
        let on_grid = [(0.0, -30.0, false), (1.0, 30.0, true)];
        let path = on_grid.map(|(seconds, at, was_lifted)| PenPoint {
            seconds,
            pose: Pose::new(at, at, 0.0),
            blot: 0.0,
            was_lifted,
        });
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, to_csv(&path, 0.0)).unwrap();
        assert_eq!(judge(&read(file.path()).unwrap(), &[]).stray_mm, 0.0);
        std::fs::write(&file, "0,-30,-30,0\n1,30,30,0\n").unwrap();
        assert!(judge(&read(file.path()).unwrap(), &[]).stray_mm > 20.0);
    }
}
