//! Gomoku on 15×15: five or more stones in a line win. Cells are numbered in reading order, from a1.

use super::{Evaluator, Game, Move, Outcome, bits, cell_name, draw, pick, scramble};

const SIDE: usize = 15;
const ROW: u16 = (1 << SIDE) - 1;
const CELLS: Move = (SIDE * SIDE) as Move;
const CENTRE: usize = SIDE / 2;

#[derive(Clone, Copy, Debug, Default)]
pub struct Gomoku {
    /// The stones, as one bitmask for each row: first those of the side that began, then those of the other side.
    rows: [[u16; SIDE]; 2],
    /// `fives[side][n]` counts the lines of five cells that hold `n` of that side's stones and none of its opponent's.
    fives: [[i16; 6]; 2],
    stones: Move,
    key: u64,
}

impl Gomoku {
    fn mover(&self) -> usize {
        usize::from(self.stones % 2)
    }

    fn taken(&self, row: usize) -> u16 {
        self.rows[0][row] | self.rows[1][row]
    }

    /// Looks at the nine cells centred on a new stone, in one direction. Returns three bitmasks: the cells that are on
    /// the board, the mover's stones, and the opponent's stones.
    fn line_through(&self, column: usize, row: usize, (across, down): (isize, isize)) -> [u16; 3] {
        (-4..=4).fold([0; 3], |seen, step| {
            let column = column.wrapping_add_signed(step * across);
            let row = row.wrapping_add_signed(step * down);
            let holds = |side: usize| self.rows[side][row] >> column & 1;
            let cell = if column < SIDE && row < SIDE {
                [1, holds(self.mover()), holds(1 - self.mover())]
            } else {
                [0; 3]
            };
            [0, 1, 2].map(|kind| seen[kind] << 1 | cell[kind])
        })
    }

    /// Evaluates the position for the side to move, as a weighted count of each side's open lines of five cells. The
    /// side to move is a stone ahead, so its lines weigh more. A line with four of its stones is almost a win.
    fn weigh_lines(&self) -> i32 {
        let worth = |side: usize, weights: [i32; 4]| {
            self.fives[side][1..]
                .iter()
                .zip(weights)
                .map(|(count, weight)| i32::from(*count) * weight)
                .sum::<i32>()
        };
        worth(self.mover(), [1, 10, 120, 8000]) - worth(1 - self.mover(), [1, 8, 60, 600])
    }
}

impl Game for Gomoku {
    const NAME: &'static str = "gomoku";
    const MOVES: Move = CELLS;
    const DEPTH: u8 = 3;
    const EVALUATORS: &'static [Evaluator<Self>] = &[("lines", Self::weigh_lines)];
    const COLUMNS: &'static str = "abcdefghijklmno";

    fn legal_moves(&self, moves: &mut Vec<Move>) {
        let near: [u16; SIDE] = std::array::from_fn(|row| {
            let centre = u16::from(row == CENTRE) << CENTRE;
            let stones = (row.saturating_sub(1)..SIDE.min(row + 2)).fold(0, |all, row| all | self.taken(row));
            stones | stones << 1 | stones >> 1 | centre
        });
        for far in [0, ROW] {
            for (row, near) in near.iter().enumerate() {
                let free = (near ^ far) & ROW & !self.taken(row);
                moves.extend(bits(free.into()).map(|column| (row * SIDE) as Move + column));
            }
        }
    }

    fn play(&mut self, chosen: Move) {
        let column = usize::from(chosen) % SIDE;
        let row = usize::from(chosen) / SIDE;
        let mover = self.mover();
        for direction in [(1, 0), (0, 1), (1, 1), (1, -1)] {
            let line = self.line_through(column, row, direction);
            for first in 0..5 {
                match line.map(|cells| (cells >> first & 0b11111).count_ones() as usize) {
                    [5, own, 0] => {
                        self.fives[mover][own] -= 1;
                        self.fives[mover][own + 1] += 1;
                    }
                    [5, 0, other] => self.fives[1 - mover][other] -= 1,
                    _ => {}
                }
            }
        }
        self.rows[mover][row] |= 1 << column;
        self.key ^= scramble(u64::from(chosen) * 2 + mover as u64 + 1);
        self.stones += 1;
    }

    fn outcome(&self) -> Option<Outcome> {
        let is_lost = self.fives[1 - self.mover()][5] > 0;
        if is_lost {
            Some(Outcome::Loss)
        } else {
            (self.stones == CELLS).then_some(Outcome::Draw)
        }
    }

    fn key(&self) -> u64 {
        self.key
    }

    fn move_name(chosen: Move) -> String {
        cell_name(chosen, SIDE as Move)
    }

    fn picture(&self) -> Vec<String> {
        draw(SIDE, SIDE, |column, row| {
            self.rows.map(|rows| rows[row] >> column & 1 != 0)
        })
    }

    fn move_at(column: usize, row: usize) -> Option<Move> {
        Some((row * SIDE + column) as Move)
    }

    fn random_move(&self, roll: u32) -> Move {
        let mut to_skip = pick(roll, (CELLS - self.stones).into()) as usize;
        for row in 0..SIDE {
            let free = u64::from(ROW & !self.taken(row));
            match bits(free).nth(to_skip) {
                Some(column) => return (row * SIDE) as Move + column,
                None => to_skip -= free.count_ones() as usize,
            }
        }
        unreachable!("an unfinished game has a free cell")
    }
}
