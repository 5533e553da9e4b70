//! Phantom tic-tac-toe, in which the opponent's marks are hidden. A seat that tries a taken cell learns of the mark
//! there, and tries again.

use super::{Board, Game, GeneralGame, Move, Turn, bits, draw, random_bit};

const CELLS: u16 = 0b1_1111_1111;
const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

/// A position in phantom tic-tac-toe. Each set of cells is a bitmask with one bit for each cell, in reading order.
#[derive(Clone, Copy, Debug, Default)]
pub struct PhantomTicTacToe {
    marks: [u16; 2],
    /// The cells that each seat has tried: its own marks, and the opponent's marks that it has found.
    tried: [u16; 2],
    mover: usize,
    is_won: bool,
}

fn has_line(marks: u16) -> bool {
    LINES.iter().any(|line| marks & line == *line)
}

impl PhantomTicTacToe {
    fn untried(&self, seat: usize) -> u64 {
        (CELLS & !self.tried[seat]).into()
    }
}

impl GeneralGame for PhantomTicTacToe {
    const NAME: &'static str = "phantom-tictactoe";
    const HAS_SECRETS: bool = true;

    fn start(options: &str) -> Result<Self, String> {
        match options {
            "" => Ok(Self::default()),
            _ => Err("it has none".to_owned()),
        }
    }

    fn seats(&self) -> usize {
        2
    }

    fn move_count(&self) -> Move {
        Board::MOVES
    }

    #[inline]
    fn turn(&self) -> Turn {
        if self.is_won || self.marks[0] | self.marks[1] == CELLS {
            Turn::Over
        } else {
            Turn::Seat(self.mover)
        }
    }

    fn legal_moves(&self, seat: usize, moves: &mut Vec<Move>) {
        moves.extend(bits(self.untried(seat)));
    }

    #[inline]
    fn play(&mut self, seat: usize, chosen: Move) {
        let cell = 1 << chosen;
        self.tried[seat] |= cell;
        if self.marks[1 - seat] & cell == 0 {
            self.marks[seat] |= cell;
            self.is_won = has_line(self.marks[seat]);
            self.mover = 1 - seat;
        }
    }

    fn return_of(&self, seat: usize) -> f64 {
        match (self.is_won, seat == self.mover) {
            (false, _) => 0.0,
            (true, true) => -1.0,
            (true, false) => 1.0,
        }
    }

    fn is_seen_by(&self, mover: Option<usize>, viewer: Option<usize>) -> bool {
        mover == viewer
    }

    /// Places the opponent's hidden marks at random, consistently with what `seat` knows: how many marks the opponent
    /// has, and that they make no line.
    fn imagine(&self, seat: usize, roll: &mut dyn FnMut() -> u32) -> Self {
        let other = 1 - seat;
        loop {
            let mut marks = self.marks[other] & self.tried[seat];
            while marks.count_ones() < self.marks[other].count_ones() {
                marks |= 1 << random_bit(self.untried(seat) & !u64::from(marks), roll());
            }
            if !has_line(marks) {
                let mut imagined = *self;
                imagined.marks[other] = marks;
                imagined.tried[other] = marks;
                return imagined;
            }
        }
    }

    fn move_name(&self, chosen: Move) -> String {
        Board::move_name(chosen)
    }

    /// The board with only the marks that `viewer` knows of. All marks are shown once the game is over.
    fn picture(&self, viewer: Option<usize>) -> Vec<String> {
        let known = match viewer {
            _ if self.turn() == Turn::Over => CELLS,
            Some(seat) => self.tried[seat],
            None => 0,
        };
        draw(3, 3, |column, row| {
            self.marks.map(|marks| (marks & known) >> (3 * row + column) & 1 != 0)
        })
    }

    /// The position as input for a neural network: a 0 or 1 for whether each cell holds the seat's own mark, and then
    /// for whether it holds an opponent's mark that the seat has found.
    fn observation(&self, seat: usize) -> Vec<f32> {
        let known = [seat, 1 - seat].map(|owner| self.marks[owner] & self.tried[seat]);
        let cells = |marks: u16| (0..9).map(move |cell| f32::from(marks >> cell & 1));
        known.into_iter().flat_map(cells).collect()
    }

    fn columns(&self) -> &'static str {
        Board::COLUMNS
    }

    fn move_at(&self, column: usize, row: usize) -> Option<Move> {
        Board::move_at(column, row)
    }

    #[inline]
    fn random_move(&self, seat: usize, roll: u32) -> Move {
        random_bit(self.untried(seat), roll)
    }
}
