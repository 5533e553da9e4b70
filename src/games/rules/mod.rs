//! The rules of the games: the small trait [`Game`] for two sides that take turns, the trait [`GeneralGame`] for all
//! other games, and a module for each game.

mod alternating;
mod connect_four;
mod dots_and_boxes;
pub mod general;
mod gomoku;
mod goofspiel;
mod last_coin;
mod othello;
mod phantom_tictactoe;
mod pig;
mod pig_odds;
mod solvable;
mod tictactoe;

pub use alternating::Alternating;
#[cfg(test)]
pub use connect_four::ConnectFour;
pub use connect_four::ConnectFourThreats;
pub use dots_and_boxes::{DotsAndBoxes, OpenBoxes};
pub use general::{Facts, GeneralGame, Turn};
pub use gomoku::Gomoku;
pub use goofspiel::Goofspiel;
pub use last_coin::LastCoin;
pub use othello::Othello;
pub use phantom_tictactoe::PhantomTicTacToe;
pub use pig::Pig;
pub use pig_odds::PigOdds;
pub use solvable::Solvable;
pub use tictactoe::{Board, Cell, Finish, Mark, NoSuchCell};

/// A move, as a number below [`Game::MOVES`].
pub type Move = u16;

/// A named evaluation function, which estimates how good a position is for the side to move. Estimates are clamped to
/// ±10,000.
pub type Evaluator<G> = (&'static str, fn(&G) -> i32);

/// The result of a finished game, from the point of view of the side that would move next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The side that made the last move has won.
    Loss,
    /// Neither side has won.
    Draw,
    /// The side that would move next has won.
    Win,
}

/// A position in a game of two sides that take turns, with no chance and nothing hidden.
///
/// [`Default`] gives the starting position. The game must offer a pass move to a side that cannot move, and every game
/// must end.
pub trait Game: Clone + Default + Send + Sync + 'static {
    /// The game's name, as given to `--game`.
    const NAME: &'static str;
    /// The number of distinct moves in the game. Every move is a number below this count.
    const MOVES: Move;
    /// The default search depth in moves, used when a searcher is given no limit.
    const DEPTH: u8 = 6;
    /// The game's evaluation functions, of which the first is the default. The evaluator `flat`, which scores every
    /// unfinished position as 0, is always available too.
    const EVALUATORS: &'static [Evaluator<Self>] = &[];
    /// The column labels of [`Self::picture`], one character for each column.
    const COLUMNS: &'static str = "";

    /// Appends every legal move of an unfinished game. Searches are quicker when good moves come first.
    fn legal_moves(&self, moves: &mut Vec<Move>);

    /// Makes a legal move, and gives the turn to the other side.
    fn play(&mut self, chosen: Move);

    /// The result of the game, or `None` while the game goes on.
    fn outcome(&self) -> Option<Outcome>;

    /// The position's key in the transposition table. Searches assume that two positions with the same key have the
    /// same value for the side to move.
    fn key(&self) -> u64;

    /// What a player types for a move, in lower case and without spaces or commas.
    fn move_name(chosen: Move) -> String;

    /// The position's rows from the top: `X` for the side that began, `O` for the other, `.` for a free cell.
    fn picture(&self) -> Vec<String>;

    /// The move that a click on this cell of the picture makes. The page shows buttons for the moves that have no cell.
    fn move_at(_column: usize, _row: usize) -> Option<Move> {
        None
    }

    /// Picks a legal move of an unfinished game, uniformly if `roll` is a uniform random number. Override this method
    /// only for speed.
    fn random_move(&self, roll: u32) -> Move {
        let moves = moves_of(self);
        moves[pick(roll, moves.len() as u32) as usize]
    }
}

/// The legal moves of a position. The list is empty once the game is over.
pub fn moves_of<G: Game>(game: &G) -> Vec<Move> {
    let mut moves = Vec::new();
    if game.outcome().is_none() {
        game.legal_moves(&mut moves);
    }
    moves
}

/// Maps the random 32-bit number `roll` evenly to a number below `count`.
fn pick(roll: u32, count: u32) -> u32 {
    ((u64::from(roll) * u64::from(count)) >> 32) as u32
}

/// The positions of the set bits, from the lowest.
fn bits(mut mask: u64) -> impl Iterator<Item = Move> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as Move);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

fn random_bit(mask: u64, roll: u32) -> Move {
    bits(mask)
        .nth(pick(roll, mask.count_ones()) as usize)
        .expect("an unfinished game has a move")
}

/// Hashes a number by mixing it over all 64 bits, with the finalizer of SplitMix64.
pub fn scramble(number: u64) -> u64 {
    let once = (number ^ number >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let twice = (once ^ once >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    twice ^ twice >> 31
}

/// Draws a board as rows of `X`, `O` and `.`. For a column and a row, `holders` returns whether the side that began
/// (`X`) holds the cell, and whether the other side (`O`) does.
fn draw(columns: usize, rows: usize, holders: impl Fn(usize, usize) -> [bool; 2]) -> Vec<String> {
    let symbol = |[first, second]: [bool; 2]| {
        if first {
            'X'
        } else if second {
            'O'
        } else {
            '.'
        }
    };
    (0..rows)
        .map(|row| (0..columns).map(|column| symbol(holders(column, row))).collect())
        .collect()
}

/// The name of a cell, such as `d3`, on a board `width` cells wide whose cells are numbered in reading order.
fn cell_name(cell: Move, width: Move) -> String {
    format!("{}{}", char::from(b'a' + (cell % width) as u8), cell / width + 1)
}

#[cfg(test)]
pub mod tests;
