//! The rules of tic-tac-toe.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Evaluator, Game, Move, Outcome, bits, draw, pick};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Mark {
    Cross,
    Square,
}

impl Mark {
    pub const BOTH: [Self; 2] = [Self::Cross, Self::Square];

    pub fn other(self) -> Self {
        if self == Self::Cross { Self::Square } else { Self::Cross }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(["cross", "square"][*self as usize])
    }
}

/// One of the nine cells. People and robots write it `xy`: its column, then its row, each from 1 to 3.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "i16", into = "i16")]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "number"))]
pub struct Cell(u8);

#[derive(Debug, thiserror::Error)]
#[error("there is no cell `{0}`: write its column and then its row, each from 1 to 3, as in 11 or 23")]
pub struct NoSuchCell(String);

impl Cell {
    pub fn as_move(self) -> Move {
        self.0.into()
    }

    /// All nine cells, in reading order.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..9).map(Self)
    }

    pub fn of_move(chosen: Move) -> Self {
        Self(chosen as u8)
    }

    pub fn column(self) -> i16 {
        i16::from(self.0 % 3 + 1)
    }

    pub fn row(self) -> i16 {
        i16::from(self.0 / 3 + 1)
    }

    pub fn xy(self) -> i16 {
        self.column() * 10 + self.row()
    }
}

impl From<Cell> for i16 {
    fn from(cell: Cell) -> Self {
        cell.xy()
    }
}

impl TryFrom<i16> for Cell {
    type Error = NoSuchCell;

    fn try_from(xy: i16) -> Result<Self, NoSuchCell> {
        Self::all()
            .find(|cell| cell.xy() == xy)
            .ok_or_else(|| NoSuchCell(xy.to_string()))
    }
}

impl FromStr for Cell {
    type Err = NoSuchCell;

    fn from_str(text: &str) -> Result<Self, NoSuchCell> {
        text.trim()
            .parse::<i16>()
            .map_err(|_| NoSuchCell(text.to_owned()))?
            .try_into()
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.xy().fmt(out)
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{self}")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finish {
    Win(Mark),
    Draw,
}

impl Finish {
    pub fn winner(self) -> Option<Mark> {
        if let Self::Win(mark) = self { Some(mark) } else { None }
    }
}

/// The eight winning lines, as bitmasks. The cells' bits are in reading order, so each octal digit is a row.
const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];
const ALL: u16 = 0o777;
const CENTRE: u16 = 0o020;
const CORNERS: u16 = 0o505;

/// Facts about one set of cells, such as whether it contains a line, precomputed at compile time.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Pattern {
    has_line: bool,
    /// The cells that would complete a line.
    completions: u16,
    count: u8,
    cells: [u8; 9],
}

static PATTERNS: [Pattern; 512] = {
    let mut patterns = [Pattern {
        has_line: false,
        completions: 0,
        count: 0,
        cells: [0; 9],
    }; 512];
    let mut step = 0;
    while step < 512 * 9 {
        let set = step / 9;
        let index = step % 9;
        let pattern = &mut patterns[set];
        let missing = LINES[index % 8] & !(set as u16);
        pattern.has_line |= missing == 0;
        pattern.completions |= if missing.is_power_of_two() { missing } else { 0 };
        if set >> index & 1 != 0 {
            pattern.cells[pattern.count as usize] = index as u8;
            pattern.count += 1;
        }
        step += 1;
    }
    patterns
};

/// For each set of cells, its images under the board's eight symmetries (rotations and reflections).
static IMAGES: [[u16; 8]; 512] = {
    let mut images = [[0; 8]; 512];
    let mut step = 0;
    while step < 512 * 8 * 9 {
        let set = step / 72;
        let way = step / 9 % 8;
        let cell = step % 9;
        let column = if way & 1 == 0 { cell % 3 } else { 2 - cell % 3 };
        let row = if way & 2 == 0 { cell / 3 } else { 2 - cell / 3 };
        let image = if way & 4 == 0 {
            row * 3 + column
        } else {
            column * 3 + row
        };
        images[set][way] |= (set as u16 >> cell & 1) << image;
        step += 1;
    }
    images
};

fn pattern(cells: u16) -> &'static Pattern {
    &PATTERNS[usize::from(cells & ALL)]
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    mover: u16,
    opponent: u16,
    to_move: Mark,
}

impl Default for Board {
    fn default() -> Self {
        Self::new(Mark::Cross)
    }
}

impl Board {
    pub fn new(first: Mark) -> Self {
        Self {
            mover: 0,
            opponent: 0,
            to_move: first,
        }
    }

    pub fn to_move(self) -> Mark {
        self.to_move
    }

    pub fn at(self, cell: Cell) -> Option<Mark> {
        let holders = [(self.mover, self.to_move), (self.opponent, self.to_move.other())];
        holders
            .into_iter()
            .find(|(cells, _)| cells >> cell.0 & 1 != 0)
            .map(|(_, mark)| mark)
    }

    pub fn free_cells(self) -> impl Iterator<Item = Cell> {
        bits(self.free().into()).map(Cell::of_move)
    }

    /// The free cells that would complete a line for `mark`.
    pub fn winning_cells(self, mark: Mark) -> impl Iterator<Item = Cell> {
        let held = if mark == self.to_move {
            self.mover
        } else {
            self.opponent
        };
        bits((pattern(held).completions & self.free()).into()).map(Cell::of_move)
    }

    /// The board once the side to move has marked `cell`, which must be free.
    pub fn after(self, cell: Cell) -> Self {
        Self {
            mover: self.opponent,
            opponent: self.mover | 1 << cell.0,
            to_move: self.to_move.other(),
        }
    }

    pub fn finish(self) -> Option<Finish> {
        self.outcome().map(|outcome| {
            if outcome == Outcome::Draw {
                Finish::Draw
            } else {
                Finish::Win(self.to_move.other())
            }
        })
    }

    fn free(self) -> u16 {
        ALL & !(self.mover | self.opponent)
    }

    /// The number of lines that the side to move can still complete, minus the number that its opponent can.
    fn count_open_lines(&self) -> i32 {
        LINES
            .iter()
            .map(|line| i32::from(line & self.opponent == 0) - i32::from(line & self.mover == 0))
            .sum()
    }

    /// Evaluates the position for the side to move by the cells that each side holds: the centre is worth 3, and each
    /// corner 1.
    fn weigh_cells(&self) -> i32 {
        let worth = |cells: u16| (3 * (cells & CENTRE).count_ones() + (cells & CORNERS).count_ones()) as i32;
        worth(self.mover) - worth(self.opponent)
    }
}

impl Game for Board {
    const NAME: &'static str = "tictactoe";
    const MOVES: Move = 9;
    const DEPTH: u8 = 9;
    const EVALUATORS: &'static [Evaluator<Self>] = &[
        ("flat", |_| 0),
        ("lines", Self::count_open_lines),
        ("cells", Self::weigh_cells),
    ];
    const COLUMNS: &'static str = "123";

    #[inline]
    fn legal_moves(&self, moves: &mut Vec<Move>) {
        let mut free = self.free();
        for kind in [
            pattern(self.mover).completions,
            pattern(self.opponent).completions,
            CENTRE,
            CORNERS,
            ALL,
        ] {
            for cell in bits((free & kind).into()) {
                moves.push(cell);
            }
            free &= !kind;
        }
    }

    #[inline]
    fn play(&mut self, chosen: Move) {
        *self = self.after(Cell::of_move(chosen));
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        if pattern(self.opponent).has_line {
            Some(Outcome::Loss)
        } else {
            (self.free() == 0).then_some(Outcome::Draw)
        }
    }

    /// The position's key in the transposition table. Rotations and reflections of a position have the same value, so
    /// they share a key.
    #[inline]
    fn key(&self) -> u64 {
        let [mover, opponent] = [self.mover, self.opponent].map(|cells| &IMAGES[usize::from(cells & ALL)]);
        (0..8)
            .map(|way| u32::from(mover[way]) << 9 | u32::from(opponent[way]))
            .fold(u32::MAX, u32::min)
            .into()
    }

    fn move_name(chosen: Move) -> String {
        Cell::of_move(chosen).to_string()
    }

    fn picture(&self) -> Vec<String> {
        draw(3, 3, |column, row| {
            Mark::BOTH.map(|mark| self.at(Cell((row * 3 + column) as u8)) == Some(mark))
        })
    }

    fn move_at(column: usize, row: usize) -> Option<Move> {
        Some((row * 3 + column) as Move)
    }

    #[inline]
    fn random_move(&self, roll: u32) -> Move {
        let free = pattern(self.free());
        free.cells[pick(roll, free.count.into()) as usize].into()
    }
}
