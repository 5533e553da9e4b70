//! Dots and Boxes: draw a line between two dots. The fourth side of a box wins it, and earns another turn.
//!
//! The horizontal lines are numbered first, in reading order, and then the vertical lines.

use super::{Facts, GeneralGame, Move, Solvable, Turn, bits, cell_name, random_bit};

/// The most boxes along one side of the board. Five by five boxes have 60 lines, which fit in 64 bits.
const LONGEST_SIDE: u8 = 5;
const COLUMNS: &str = "abcdefghijk";

/// The size of the board, counted in boxes.
#[derive(Clone, Copy, Debug)]
struct Grid {
    rows: u8,
    columns: u8,
}

#[derive(Clone, Copy, Debug)]
pub struct DotsAndBoxes {
    grid: Grid,
    /// A bit for each line that is not drawn yet.
    free: u64,
    /// The boxes that each seat has won, as a bitmask with one bit for each box in reading order.
    boxes: [u32; 2],
    mover: usize,
}

impl Grid {
    fn lines_across(self) -> u8 {
        (self.rows + 1) * self.columns
    }

    fn line_count(self) -> u8 {
        self.lines_across() + self.rows * (self.columns + 1)
    }

    /// The bitmask of the four lines round a box.
    fn sides(self, row: u8, column: u8) -> u64 {
        let top = row * self.columns + column;
        let left = self.lines_across() + row * (self.columns + 1) + column;
        1 << top | 1 << (top + self.columns) | 0b11 << left
    }

    /// The row and column of each box that borders `line`. A line on the edge of the board borders only one box.
    #[inline]
    fn boxes_beside(self, line: Move) -> impl Iterator<Item = (u8, u8)> {
        let line = line as u8;
        let both = match line.checked_sub(self.lines_across()) {
            None => {
                let (row, column) = (line / self.columns, line % self.columns);
                [(row.wrapping_sub(1), column), (row, column)]
            }
            Some(down) => {
                let (row, column) = (down / (self.columns + 1), down % (self.columns + 1));
                [(row, column.wrapping_sub(1)), (row, column)]
            }
        };
        both.into_iter()
            .filter(move |(row, column)| *row < self.rows && *column < self.columns)
    }

    /// The line at this cell of the text picture, or `None` if the cell is a dot or a box. Dots are where the column
    /// and the row are both even, boxes where both are odd, and lines between them.
    fn line_at(self, column: u8, row: u8) -> Option<Move> {
        match (column % 2, row % 2) {
            (1, 0) => Some(row / 2 * self.columns + column / 2),
            (0, 1) => Some(self.lines_across() + row / 2 * (self.columns + 1) + column / 2),
            _ => None,
        }
        .map(Move::from)
    }
}

impl DotsAndBoxes {
    /// How many more boxes `seat` has won than its opponent. Negative if `seat` is behind.
    pub fn lead(&self, seat: usize) -> i32 {
        self.boxes[seat].count_ones() as i32 - self.boxes[1 - seat].count_ones() as i32
    }

    fn box_count(&self) -> u8 {
        self.grid.rows * self.grid.columns
    }

    /// Two bitmasks of undrawn lines: those of the boxes that lack exactly one side, and those of the boxes that lack
    /// exactly two.
    fn last_lines(&self) -> [u64; 2] {
        let mut lines = [0; 2];
        for row in 0..self.grid.rows {
            for column in 0..self.grid.columns {
                let lacking = self.free & self.grid.sides(row, column);
                match lacking.count_ones() {
                    1 => lines[0] |= lacking,
                    2 => lines[1] |= lacking,
                    _ => {}
                }
            }
        }
        lines
    }

    fn symbol(&self, column: u8, row: u8) -> char {
        if let Some(line) = self.grid.line_at(column, row) {
            return match (self.free >> line & 1, row % 2) {
                (1, _) => '.',
                (_, 0) => '-',
                _ => '|',
            };
        }
        if row.is_multiple_of(2) {
            return '+';
        }
        let number = row / 2 * self.grid.columns + column / 2;
        match self.boxes.map(|boxes| boxes >> number & 1) {
            [1, _] => 'X',
            [_, 1] => 'O',
            _ => ' ',
        }
    }
}

impl GeneralGame for DotsAndBoxes {
    const NAME: &'static str = "dots-and-boxes";
    const DEPTH: u8 = 12;

    fn start(options: &str) -> Result<Self, String> {
        let size = if options.is_empty() { "2x2" } else { options };
        let side = |text: &str| {
            text.trim()
                .parse()
                .ok()
                .filter(|side| (1..=LONGEST_SIDE).contains(side))
        };
        let (rows, columns) = size
            .split_once(['x', '×'])
            .and_then(|(rows, columns)| side(rows).zip(side(columns)))
            .ok_or("give the rows and columns of boxes, from 1x1 to 5x5, as in dots-and-boxes:3x3")?;
        let grid = Grid { rows, columns };
        Ok(Self {
            grid,
            free: (1 << grid.line_count()) - 1,
            boxes: [0; 2],
            mover: 0,
        })
    }

    fn seats(&self) -> usize {
        2
    }

    fn move_count(&self) -> Move {
        self.grid.line_count().into()
    }

    #[inline]
    fn turn(&self) -> Turn {
        if self.free == 0 {
            Turn::Over
        } else {
            Turn::Seat(self.mover)
        }
    }

    /// Appends the undrawn lines in order of merit: lines that complete a box, then lines that give no box away, then
    /// the rest.
    fn legal_moves(&self, _seat: usize, moves: &mut Vec<Move>) {
        let [taking, giving] = self.last_lines();
        for kind in [taking, !(taking | giving), giving & !taking] {
            moves.extend(bits(self.free & kind));
        }
    }

    #[inline]
    fn play(&mut self, seat: usize, chosen: Move) {
        self.free &= !(1 << chosen);
        self.mover = 1 - seat;
        for (row, column) in self.grid.boxes_beside(chosen) {
            if self.free & self.grid.sides(row, column) == 0 {
                self.boxes[seat] |= 1 << (row * self.grid.columns + column);
                self.mover = seat;
            }
        }
    }

    fn return_of(&self, seat: usize) -> f64 {
        self.lead(seat).signum().into()
    }

    /// The seat's lead in boxes, scaled to between -1 and 1. The seat to move is credited with the boxes that it can
    /// complete at once.
    fn estimate(&self, seat: usize) -> f64 {
        let ripe = self.last_lines()[0].count_ones() as i32;
        let lead = self.lead(seat) + if seat == self.mover { ripe } else { -ripe };
        f64::from(lead) / f64::from(self.box_count() + 1)
    }

    fn move_name(&self, chosen: Move) -> String {
        let width = Move::from(2 * self.grid.columns + 1);
        let cell =
            (0..).find(|cell| self.move_at(usize::from(cell % width), usize::from(cell / width)) == Some(chosen));
        cell_name(cell.expect("every line is in the picture"), width)
    }

    fn picture(&self, _viewer: Option<usize>) -> Vec<String> {
        let row = |row| {
            (0..=2 * self.grid.columns)
                .map(|column| self.symbol(column, row))
                .collect()
        };
        (0..=2 * self.grid.rows).map(row).collect()
    }

    fn facts(&self, _viewer: Option<usize>) -> Facts {
        vec![("scores", self.boxes.map(|boxes| boxes.count_ones() as i32).into())]
    }

    /// The position as input for a neural network: a 0 or 1 for whether each line is drawn, then for whether `seat`
    /// owns each box, and then for whether its opponent does.
    fn observation(&self, seat: usize) -> Vec<f32> {
        let mut numbers: Vec<bool> = (0..self.grid.line_count())
            .map(|line| self.free >> line & 1 == 0)
            .collect();
        for boxes in [self.boxes[seat], self.boxes[1 - seat]] {
            numbers.extend((0..self.box_count()).map(|number| boxes >> number & 1 == 1));
        }
        numbers.into_iter().map(f32::from).collect()
    }

    fn columns(&self) -> &'static str {
        &COLUMNS[..=usize::from(2 * self.grid.columns)]
    }

    fn move_at(&self, column: usize, row: usize) -> Option<Move> {
        let is_inside = column <= usize::from(2 * self.grid.columns) && row <= usize::from(2 * self.grid.rows);
        self.grid.line_at(column as u8, row as u8).filter(|_| is_inside)
    }

    #[inline]
    fn random_move(&self, _seat: usize, roll: u32) -> Move {
        random_bit(self.free, roll)
    }
}

/// Dots and Boxes for the exact solver. The score is the mover's lead in the boxes that nobody has won yet, so it
/// depends only on which lines are drawn.
#[derive(Clone, Copy)]
pub struct OpenBoxes {
    game: DotsAndBoxes,
    just_taken: i32,
}

impl OpenBoxes {
    fn taken(&self) -> i32 {
        (self.game.boxes[0] | self.game.boxes[1]).count_ones() as i32
    }
}

impl Solvable for OpenBoxes {
    type Game = DotsAndBoxes;
    const STEP: i32 = 2;

    fn of(game: &DotsAndBoxes) -> Self {
        Self {
            game: *game,
            just_taken: 0,
        }
    }

    fn key(&self) -> u64 {
        self.game.free
    }

    fn is_over(&self) -> bool {
        self.game.free == 0
    }

    fn moves_left(&self) -> u8 {
        self.game.free.count_ones() as u8
    }

    fn bounds(&self, _goal: i32) -> [i32; 2] {
        let open = i32::from(self.game.box_count()) - self.taken();
        [-open, open]
    }

    fn successors(&self, mut visit: impl FnMut(Move, Self)) {
        let [taking, giving] = self.game.last_lines();
        // Declining a box can only pay in a chain. So if a box can be taken without opening another, that is the only
        // move searched.
        let lone = taking & !giving;
        let kinds = if lone == 0 {
            [taking, !(taking | giving), giving & !taking]
        } else {
            [1 << lone.trailing_zeros(), 0, 0]
        };
        for line in kinds.into_iter().flat_map(|kind| bits(self.game.free & kind)) {
            let mut next = *self;
            next.game.play(self.game.mover, line);
            next.just_taken = next.taken() - self.taken();
            visit(line, next);
        }
    }

    fn extra_turn(&self) -> Option<i32> {
        (self.just_taken > 0).then_some(self.just_taken)
    }

    fn moves_to_the_end(&self, _score: i32) -> Option<u8> {
        Some(self.moves_left())
    }
}
