//! The trait for general games, which may have any number of seats (players), chance, hidden information, and turns in
//! any order or simultaneous.

use super::{Move, pick};

/// Named lists of numbers for the game state that the board's picture cannot show, such as `("scores", vec![12, 40])`.
pub type Facts = Vec<(&'static str, Vec<i32>)>;

/// What happens next in a [`GeneralGame`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// This seat moves. Seats count from 0.
    Seat(usize),
    /// The seats choose simultaneously. Their moves are played in any order, and stay secret until the last seat has
    /// chosen.
    Together,
    /// A die is rolled, or a card is drawn.
    Chance,
    /// The game has ended.
    Over,
}

/// A position in any game. [`Alternating`](super::Alternating) implements this trait for every [`Game`](super::Game).
///
/// A *viewer* is a seat, or `None` for an onlooker. Every game must end.
pub trait GeneralGame: Clone + Send + Sync + 'static {
    /// The game's name, as given to `--game`.
    const NAME: &'static str;
    /// Whether the game has hidden information: a seat can know something that another does not, as in a
    /// [`Turn::Together`]. Such a game must implement [`Self::imagine`].
    const HAS_SECRETS: bool = false;
    /// The default search depth of expectimax, in moves by the seats. Chance events do not count.
    const DEPTH: u8 = 4;

    /// Creates the starting position. `options` is what follows the colon in `--game NAME:OPTIONS`, or else empty. The
    /// error says which options are valid.
    fn start(options: &str) -> Result<Self, String>;

    /// The number of seats (players), from 1 to 32.
    fn seats(&self) -> usize;

    /// The number of distinct moves in the game. Every move of a seat is a number below this count.
    fn move_count(&self) -> Move;

    /// Who acts next, or that the game is over. This is public information, which every viewer is shown.
    fn turn(&self) -> Turn;

    /// In a [`Turn::Together`], whether this seat has made its move, or has none to make.
    fn has_chosen(&self, _seat: usize) -> bool {
        false
    }

    /// Appends the legal moves of `seat`, which must be to move. The list must depend only on what that seat may see.
    fn legal_moves(&self, seat: usize, moves: &mut Vec<Move>);

    /// Makes a legal move.
    fn play(&mut self, seat: usize, chosen: Move);

    /// In a [`Turn::Chance`], the possible outcomes with their probabilities, which add up to 1.
    fn chances(&self) -> Vec<(Move, f64)> {
        Vec::new()
    }

    /// Applies one of the outcomes listed by [`Self::chances`].
    fn play_chance(&mut self, _outcome: Move) {}

    /// The payoff of a finished game for `seat`, from -1 to 1. A seat whose payoff is higher than every other's has
    /// won.
    fn return_of(&self, seat: usize) -> f64;

    /// A heuristic estimate of [`Self::return_of`], used when a search stops before the end of the game.
    fn estimate(&self, _seat: usize) -> f64 {
        0.0
    }

    /// Whether `viewer` sees the move that `mover` is about to make. A `mover` of `None` stands for a chance event.
    fn is_seen_by(&self, _mover: Option<usize>, _viewer: Option<usize>) -> bool {
        true
    }

    /// Samples a position that `seat`, which is to move, cannot distinguish from this one (a determinization). The
    /// result must depend only on what that seat may see and on `roll`, which supplies random numbers.
    fn imagine(&self, _seat: usize, _roll: &mut dyn FnMut() -> u32) -> Self {
        self.clone()
    }

    /// The text that a player types for a move, in lower case and without spaces or commas. A move's name is the same
    /// in every position.
    fn move_name(&self, chosen: Move) -> String;

    /// The text that names one of the outcomes listed by [`Self::chances`]. The default is the outcome's number plus 1.
    fn chance_name(&self, outcome: Move) -> String {
        (outcome + 1).to_string()
    }

    /// The board's rows from the top, as `viewer` sees them: `X` for seat 0, `O` for seat 1, `.` for a free cell.
    fn picture(&self, _viewer: Option<usize>) -> Vec<String> {
        Vec::new()
    }

    /// The game state that `viewer` sees besides the board's picture, such as scores or cards.
    fn facts(&self, _viewer: Option<usize>) -> Facts {
        Facts::new()
    }

    /// Encodes what `seat` sees as input for a neural network: numbers from 0 to 1, with the same length in every
    /// position.
    ///
    /// The default has two planes, each with one number for each cell of the picture. The first is 1 where the cell is
    /// neither blank nor the opponent's, and the second is 1 where the cell is the opponent's.
    fn observation(&self, seat: usize) -> Vec<f32> {
        let cells = self.picture(Some(seat)).concat();
        let other = if seat == 0 { 'O' } else { 'X' };
        let own = cells.chars().map(|cell| ![other, '.', ' '].contains(&cell));
        let others = cells.chars().map(|cell| cell == other);
        own.chain(others).map(f32::from).collect()
    }

    /// The column labels of the board's picture, one character for each column.
    fn columns(&self) -> &'static str {
        ""
    }

    /// The move that a click on this cell of the picture makes. The page shows buttons for the moves that have no cell.
    fn move_at(&self, _column: usize, _row: usize) -> Option<Move> {
        None
    }

    /// Picks a legal move, uniformly if `roll` is a uniform random number. Override this method only for speed.
    fn random_move(&self, seat: usize, roll: u32) -> Move {
        let mut moves = Vec::new();
        self.legal_moves(seat, &mut moves);
        moves[pick(roll, moves.len() as u32) as usize]
    }

    /// Picks an outcome from [`Self::chances`], with its stated probability if `roll` is a uniform random number.
    /// Override this method only for speed.
    fn random_chance(&self, roll: u32) -> Move {
        let chances = self.chances();
        let mut left = f64::from(roll) / 2f64.powi(32);
        for (outcome, probability) in &chances {
            left -= probability;
            if left < 0.0 {
                return *outcome;
            }
        }
        chances.last().expect("a turn of chance has an outcome").0
    }
}

/// Whether the game is waiting for a move from `seat`.
pub fn awaits<G: GeneralGame>(game: &G, seat: usize) -> bool {
    match game.turn() {
        Turn::Seat(mover) => mover == seat,
        Turn::Together => seat < game.seats() && !game.has_chosen(seat),
        Turn::Chance | Turn::Over => false,
    }
}

/// Like [`GeneralGame::turn`], but a simultaneous turn becomes a turn for the lowest-numbered seat that has not chosen
/// yet.
#[inline(always)]
pub fn one_by_one<G: GeneralGame>(game: &G) -> Turn {
    match game.turn() {
        Turn::Together => {
            let seat = (0..game.seats()).find(|seat| !game.has_chosen(*seat));
            Turn::Seat(seat.expect("a turn ends once every seat has chosen"))
        }
        turn => turn,
    }
}

/// The seat with the highest payoff in a finished game, or `None` if several seats tie for it.
#[inline(always)]
pub fn winner<G: GeneralGame>(game: &G) -> Option<usize> {
    let mut winner = None;
    let mut most = f64::NEG_INFINITY;
    for seat in 0..game.seats() {
        let gets = game.return_of(seat);
        if gets >= most {
            winner = (gets > most).then_some(seat);
            most = gets;
        }
    }
    winner
}

/// Parses a game's single numeric option, written alone (`3`) or with its key (`players=3`). Returns `usual` if
/// `options` is empty, and `None` if it is invalid.
pub(super) fn numeric_option(options: &str, key: &str, usual: u8) -> Option<u8> {
    if options.is_empty() {
        return Some(usual);
    }
    let number = options.strip_prefix(key).and_then(|rest| rest.strip_prefix('='));
    number.unwrap_or(options).parse().ok()
}
