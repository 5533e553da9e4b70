//! Games with any number of seats, chance, secrets, and turns in any order or at once.

use super::{Move, pick};

/// Named lists of numbers that a picture cannot show, such as `("scores", vec![12, 40])`.
pub type Facts = Vec<(&'static str, Vec<i32>)>;

/// What happens next in a [`GeneralGame`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// This seat moves. Seats count from 0.
    Seat(usize),
    /// The seats choose at once. Their moves are played in any order, and stay secret until the last has been.
    Together,
    /// A die is rolled, or a card is drawn.
    Chance,
    /// The game has ended.
    Over,
}

/// A position in any game. [`Alternating`](super::Alternating) makes one of every [`Game`](super::Game).
///
/// A *viewer* is a seat, or `None` for an onlooker. Every game must end.
pub trait GeneralGame: Clone + Send + Sync + 'static {
    /// What `--game` calls it.
    const NAME: &'static str;
    /// Whether a seat can ever know what another does not, as in a [`Turn::Together`]. Such a game needs [`Self::imagine`].
    const HAS_SECRETS: bool = false;
    /// How many of the seats' moves expectimax looks ahead when it is given no limit.
    const DEPTH: u8 = 4;

    /// The first position. `options` is what follows the colon in `--game NAME:OPTIONS`, or else empty.
    /// The error says which options would do.
    fn start(options: &str) -> Result<Self, String>;

    /// From 1 to 32.
    fn seats(&self) -> usize;

    /// Every seat's move is a number below this.
    fn move_count(&self) -> Move;

    /// What happens next. Every viewer is told.
    fn turn(&self) -> Turn;

    /// In a [`Turn::Together`], whether this seat has made its move, or has none to make.
    fn has_chosen(&self, _seat: usize) -> bool {
        false
    }

    /// Appends the moves of a seat that is to move. They must follow from what it may see.
    fn legal_moves(&self, seat: usize, moves: &mut Vec<Move>);

    /// Makes a legal move.
    fn play(&mut self, seat: usize, chosen: Move);

    /// In a [`Turn::Chance`], what may happen, with probabilities that add up to 1.
    fn chances(&self) -> Vec<(Move, f64)> {
        Vec::new()
    }

    /// Lets one of [`Self::chances`] happen.
    fn play_chance(&mut self, _outcome: Move) {}

    /// What a finished game is worth to a seat, from -1 to 1. A seat that gets more than every other has won.
    fn return_of(&self, seat: usize) -> f64;

    /// A guess at [`Self::return_of`], where a search ends before the game does.
    fn estimate(&self, _seat: usize) -> f64 {
        0.0
    }

    /// Whether `viewer` sees the move that `mover` is about to make. A `mover` of `None` is chance.
    fn is_seen_by(&self, _mover: Option<usize>, _viewer: Option<usize>) -> bool {
        true
    }

    /// A position that `seat`, which is to move, cannot tell from this one. It must follow from what that seat may see
    /// and from `roll`, which gives random numbers.
    fn imagine(&self, _seat: usize, _roll: &mut dyn FnMut() -> u32) -> Self {
        self.clone()
    }

    /// What a player types for a move, in lower case and without spaces or commas. It is the same in every position.
    fn move_name(&self, chosen: Move) -> String;

    /// The same for one of [`Self::chances`].
    fn chance_name(&self, outcome: Move) -> String {
        (outcome + 1).to_string()
    }

    /// The board's rows from the top, as `viewer` sees them: `X` for seat 0, `O` for seat 1, `.` for a free cell.
    fn picture(&self, _viewer: Option<usize>) -> Vec<String> {
        Vec::new()
    }

    /// What `viewer` sees besides the picture.
    fn facts(&self, _viewer: Option<usize>) -> Facts {
        Facts::new()
    }

    /// What a seat sees, for a network: numbers from 0 to 1, and always as many.
    ///
    /// The default is the picture twice: 1 for each cell that is neither blank nor the other side's, and then 1 for each
    /// that is the other side's.
    fn observation(&self, seat: usize) -> Vec<f32> {
        let cells = self.picture(Some(seat)).concat();
        let other = if seat == 0 { 'O' } else { 'X' };
        let own = cells.chars().map(|cell| ![other, '.', ' '].contains(&cell));
        let others = cells.chars().map(|cell| cell == other);
        own.chain(others).map(f32::from).collect()
    }

    /// A character to head each column of the picture.
    fn columns(&self) -> &'static str {
        ""
    }

    /// The move that a click on this cell of the picture stands for. Other moves get buttons.
    fn move_at(&self, _column: usize, _row: usize) -> Option<Move> {
        None
    }

    /// A legal move, each equally likely if `roll` is random. Worth replacing only for speed.
    fn random_move(&self, seat: usize, roll: u32) -> Move {
        let mut moves = Vec::new();
        self.legal_moves(seat, &mut moves);
        moves[pick(roll, moves.len() as u32) as usize]
    }

    /// One of [`Self::chances`], as likely as it says if `roll` is random. Worth replacing only for speed.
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

/// Whether a move of this seat's is due.
pub fn awaits<G: GeneralGame>(game: &G, seat: usize) -> bool {
    match game.turn() {
        Turn::Seat(mover) => mover == seat,
        Turn::Together => seat < game.seats() && !game.has_chosen(seat),
        Turn::Chance | Turn::Over => false,
    }
}

/// As [`GeneralGame::turn`], but seats that choose at once take turns, the lowest first.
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

/// The seat that gets more than every other from a finished game.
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

/// A game's one option: a number, alone or as in `players=3`.
pub(super) fn numeric_option(options: &str, key: &str, usual: u8) -> Option<u8> {
    if options.is_empty() {
        return Some(usual);
    }
    let number = options.strip_prefix(key).and_then(|rest| rest.strip_prefix('='));
    number.unwrap_or(options).parse().ok()
}
