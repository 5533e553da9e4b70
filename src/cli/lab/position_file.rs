//! Reads the file of `solve --positions`. Each line has a position, which a score or other columns may follow.
//!
//! The same characters can separate two moves or two columns, so a line can be ambiguous. Such a line is refused.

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

/// A callback that parses an Othello position from the text of its 64 cells and the side to move.
pub type ReadBoard<'a> = &'a dyn Fn(&str) -> Result<Box<dyn Position>, Text>;

pub struct ListedPosition {
    /// The position's text, as it is written in the file.
    pub text: String,
    pub position: Box<dyn Position>,
}

struct LineReader<'a> {
    start: &'a dyn Position,
    read_board: ReadBoard<'a>,
}

/// Reads all positions of the file. The whole file is parsed before anything is solved, so an error is reported at
/// once.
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

/// Splits a line into fields at commas, semicolons, quotes and white space, and drops any trailing comment.
fn fields_of(line: &str) -> Vec<&str> {
    let fields = line.split(is_separator).filter(|field| !field.is_empty());
    fields.take_while(|field| !begins_a_comment(field)).collect()
}

/// Whether a field begins a comment, with `#` or `%`. A spreadsheet's error value such as `#VALUE!` does not, because
/// it stands where a position was meant and must be reported.
fn begins_a_comment(field: &str) -> bool {
    field.starts_with(['#', '%']) && !SPREADSHEET_ERRORS.contains(&field)
}

fn is_heading(line: &str) -> bool {
    HEADINGS.contains(&fields_of(line)[0].to_lowercase().as_str())
}

fn is_board(field: &str) -> bool {
    field.starts_with(|letter| "XOBWxobw*-.".contains(letter))
        && !field.contains(|letter: char| letter.is_ascii_digit())
}

impl LineReader<'_> {
    /// Whether the line's first field is followed by a comma that must separate columns, because that field is a
    /// heading or several moves written together.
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
            _ if notation::after_a_move_number(fields[0]).is_some() => self.read_numbered_moves(&fields)?,
            Some(cell) => self.read_moves(cell.trim(), false)?,
            None => self.read_moves(line, has_comma_columns)?,
        };
        if listed.position.is_over() {
            return Err(text!("positions.game_over"));
        }
        Ok(listed)
    }

    /// Reads moves such as `1. f5 2. d6`, up to the first field that is neither a move number nor a word.
    fn read_numbered_moves(&self, fields: &[&str]) -> Result<ListedPosition, Text> {
        let is_part = |field: &&str| {
            let name = notation::after_a_move_number(field).unwrap_or(field);
            name.is_empty() || name.starts_with(char::is_alphabetic)
        };
        // The first field is always kept, so that one such as `44.5` is refused and not read as no moves at all.
        let count = 1 + fields[1..].iter().copied().take_while(is_part).count();
        let text = fields[..count].join(" ");
        let position = self.position_after(&text)?;
        Ok(ListedPosition { text, position })
    }

    fn position_after(&self, moves: &str) -> Result<Box<dyn Position>, Text> {
        let mut position = self.start.copy();
        notation::play_all(&mut *position, moves)
            .map_err(|(number, error)| text!("positions.bad_move", number, error))?;
        Ok(position)
    }

    /// Reads the moves at the beginning of `line`, either written together as in `4455` or separated as in `4,4,5,5`.
    fn read_moves(&self, line: &str, has_comma_columns: bool) -> Result<ListedPosition, Text> {
        let first = line.split(is_separator).next().unwrap_or_default();
        if first.is_empty() {
            return Err(text!("positions.empty_column"));
        }
        let is_list = self.is_one_move(first) && !has_comma_columns;
        let end = line.find(|letter| is_separator(letter) && !(is_list && letter == ','));
        let (moves, rest) = line.split_at(end.unwrap_or(line.len()));
        let position = self.position_after(moves)?;
        // At the end of a comma-separated list, a two-digit number is more likely a score than two moves written
        // together.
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
            // After a single move, or after a list that ends in a comma, the next field is as likely to be more moves
            // as to be a score.
            let is_open_list = moves.ends_with(',') || (self.is_one_move(moves) && columns.len() > 1);
            if is_open_list || !self.could_be_a_score(next) {
                return Err(ambiguous(next));
            }
        }
        let text = moves.to_owned();
        Ok(ListedPosition { text, position })
    }

    /// Whether `field` is a number small enough to be a score. In every game whose moves are written as numbers, a
    /// score is at most half the number of cells on the board.
    fn could_be_a_score(&self, field: &str) -> bool {
        let cells = self.start.picture(None).concat().chars().count();
        field.parse().is_ok_and(|score: usize| score <= cells / 2)
    }
}

fn ambiguous(field: &str) -> Text {
    text!("positions.ambiguous", field)
}
