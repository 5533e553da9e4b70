//! The adapter that lets any [`Game`] be used as a [`GeneralGame`].

use super::{Game, GeneralGame, Move, Outcome, Turn};

/// A [`Game`] together with whose turn it is, which makes it a [`GeneralGame`] of two seats.
#[derive(Clone, Debug, Default)]
pub struct Alternating<G> {
    pub(crate) game: G,
    pub(crate) seat: usize,
}

impl<G: Game> GeneralGame for Alternating<G> {
    const NAME: &'static str = G::NAME;
    const DEPTH: u8 = G::DEPTH;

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
        G::MOVES
    }

    #[inline(always)]
    fn turn(&self) -> Turn {
        match self.game.outcome() {
            None => Turn::Seat(self.seat),
            Some(_) => Turn::Over,
        }
    }

    fn legal_moves(&self, _seat: usize, moves: &mut Vec<Move>) {
        self.game.legal_moves(moves);
    }

    #[inline(always)]
    fn play(&mut self, _seat: usize, chosen: Move) {
        self.game.play(chosen);
        self.seat ^= 1;
    }

    #[inline(always)]
    fn return_of(&self, seat: usize) -> f64 {
        let movers = match self.game.outcome() {
            Some(Outcome::Win) => 1,
            Some(Outcome::Loss) => -1,
            Some(Outcome::Draw) | None => 0,
        };
        f64::from(if seat == self.seat { movers } else { -movers })
    }

    fn move_name(&self, chosen: Move) -> String {
        G::move_name(chosen)
    }

    fn picture(&self, _viewer: Option<usize>) -> Vec<String> {
        self.game.picture()
    }

    fn columns(&self) -> &'static str {
        G::COLUMNS
    }

    fn move_at(&self, column: usize, row: usize) -> Option<Move> {
        G::move_at(column, row)
    }

    #[inline(always)]
    fn random_move(&self, _seat: usize, roll: u32) -> Move {
        self.game.random_move(roll)
    }
}
