//! Reads the file of `solve --positions`: a position on each line, which a score or other columns may follow.
//!
//! The same signs can part two moves or two columns. A line that could stand for two positions is refused.

use std::path::Path;

use crate::classroom::problem::UsageProblem;
use crate::classroom::storage::read_text;
use crate::cli::Failure;
use crate::games::runtime_game::{Position, notation};
use crate::message::{Text, text};
use crate::native::disk::Disk;

const MAX_FILE_MEBIBYTES: u64 = 16;
const SPREADSHEET_ERRORS: [&str; 7] = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];
const HEADINGS: [&str; 4] = ["position", "positions", "moves", "board"];

/// Reads Othello's 64 cells and the side to move.
pub type ReadBoard<'a> = &'a dyn Fn(&str) -> Result<Box<dyn Position>, Text>;

pub struct ListedPosition {
    /// As the file spells it.
    pub text: String,
    pub position: Box<dyn Position>,
}

struct LineReader<'a> {
    start: &'a dyn Position,
    read_board: ReadBoard<'a>,
}

/// Every line is read before any is solved, so a mistake costs no time.
pub fn read(path: &Path, start: &dyn Position, read_board: ReadBoard<'_>) -> Result<Vec<ListedPosition>, Failure> {
    let contents = read_text(&Disk, path, MAX_FILE_MEBIBYTES)?.replace("\r\n", "\n");
    let lines = (1..).zip(contents.split(['\n', '\r']).map(str::trim));
    let lines: Vec<(usize, &str)> = lines.filter(|(_, line)| !fields_of(line).is_empty()).collect();
    let reader = LineReader { start, read_board };
    let has_comma_columns = lines
        .iter()
        .any(|(_, line)| reader.ends_first_column_with_a_comma(line));
    let mut positions = Vec::new();
    for (number, line) in lines.into_iter().skip_while(|(_, line)| is_heading(line)) {
        let listed = reader.read(line, has_comma_columns).map_err(|cause| {
            let path = path.display();
            let place = text!("positions.place", path, number);
            UsageProblem::BadPosition(place.colon(&cause))
        })?;
        positions.push(listed);
    }
    if positions.is_empty() {
        let path = path.display();
        let cause = text!("positions.empty", path);
        return Err(UsageProblem::BadPosition(cause).into());
    }
    Ok(positions)
}

fn is_separator(letter: char) -> bool {
    matches!(letter, ',' | ';' | '"') || letter.is_whitespace()
}

/// The words of a line, up to any comment.
fn fields_of(line: &str) -> Vec<&str> {
    let fields = line.split(is_separator).filter(|field| !field.is_empty());
    fields.take_while(|field| !begins_a_comment(field)).collect()
}

/// A spreadsheet's error, such as `#VALUE!`, stands where a position was meant, so it must not pass for a comment.
fn begins_a_comment(field: &str) -> bool {
    field.starts_with(['#', '%']) && !SPREADSHEET_ERRORS.contains(&field)
}

fn is_heading(line: &str) -> bool {
    HEADINGS.contains(&fields_of(line)[0].to_lowercase().as_str())
}

fn is_board(field: &str) -> bool {
    field.starts_with(['X', 'O', 'x', 'o', '-', '.']) && !field.contains(|letter: char| letter.is_ascii_digit())
}

impl LineReader<'_> {
    /// Whether the line begins with a heading or a run of several moves, and then a comma.
    fn ends_first_column_with_a_comma(&self, line: &str) -> bool {
        let first = fields_of(line)[0];
        let has_comma = line.strip_prefix(first).is_some_and(|rest| rest.starts_with(','));
        has_comma && (is_heading(line) || !self.is_one_move(first))
    }

    fn is_one_move(&self, field: &str) -> bool {
        notation::read_move(self.start, self.start.next_mover(), field).is_ok()
    }

    fn read(&self, line: &str, has_comma_columns: bool) -> Result<ListedPosition, Text> {
        let fields = fields_of(line);
        let quoted = line.strip_prefix('"').and_then(|rest| rest.split('"').next());
        let listed = match quoted {
            _ if is_board(fields[0]) => {
                let text = fields[..fields.len().min(2)].join(" ");
                let position = (self.read_board)(&text)?;
                ListedPosition { text, position }
            }
            Some(cell) => self.read_moves(cell.trim(), false)?,
            None => self.read_moves(line, has_comma_columns)?,
        };
        if listed.position.is_over() {
            return Err(text!("positions.game_over"));
        }
        Ok(listed)
    }

    /// Reads a run such as `4455` or a list such as `4,4,5,5` from the beginning of `line`.
    fn read_moves(&self, line: &str, has_comma_columns: bool) -> Result<ListedPosition, Text> {
        let first = line.split(is_separator).next().unwrap_or_default();
        if first.is_empty() {
            return Err(text!("positions.empty_column"));
        }
        let is_list = self.is_one_move(first) && !has_comma_columns;
        let end = line.find(|letter| is_separator(letter) && !(is_list && letter == ','));
        let (moves, rest) = line.split_at(end.unwrap_or(line.len()));
        let mut position = self.start.copy();
        notation::play_all(&mut *position, moves)
            .map_err(|(number, error)| text!("positions.bad_move", number, error))?;
        // In a list, a number of two digits is more likely a score than a run of two moves.
        if let Some((_, last)) = moves.rsplit_once(',')
            && last.len() > 1
            && self.could_be_a_score(last)
        {
            return Err(ambiguous(last));
        }
        let columns = fields_of(rest);
        if let Some(next) = columns.first()
            && notation::play_all(&mut *position.copy(), next).is_ok()
        {
            // After a single move, or after a comma in a list, more moves are as likely as a score.
            let is_open_list = moves.ends_with(',') || (self.is_one_move(moves) && columns.len() > 1);
            if is_open_list || !self.could_be_a_score(next) {
                return Err(ambiguous(next));
            }
        }
        let text = moves.to_owned();
        Ok(ListedPosition { text, position })
    }

    /// No game whose moves are numbers has a score above half the cells of its board.
    fn could_be_a_score(&self, field: &str) -> bool {
        let cells = self.start.picture(None).concat().chars().count();
        field.parse().is_ok_and(|score: usize| score <= cells / 2)
    }
}

fn ambiguous(field: &str) -> Text {
    text!("positions.ambiguous", field)
}
