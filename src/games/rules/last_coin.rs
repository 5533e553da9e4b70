//! Last Coin: take 1 to 4 of 15 coins. Whoever takes the last one loses.

use super::{Game, Move, Outcome};

#[derive(Clone, Copy, Debug)]
pub struct LastCoin {
    coins: Move,
}

impl Default for LastCoin {
    fn default() -> Self {
        Self { coins: 15 }
    }
}

/// The rules of Last Coin. Move `n` takes `n + 1` coins.
impl Game for LastCoin {
    const NAME: &'static str = "last-coin";
    const MOVES: Move = 4;
    const DEPTH: u8 = 15;

    fn legal_moves(&self, moves: &mut Vec<Move>) {
        moves.extend(0..self.coins.min(Self::MOVES));
    }

    fn play(&mut self, chosen: Move) {
        self.coins -= chosen + 1;
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.coins == 0).then_some(Outcome::Win)
    }

    fn key(&self) -> u64 {
        self.coins.into()
    }

    fn move_name(chosen: Move) -> String {
        (chosen + 1).to_string()
    }

    fn picture(&self) -> Vec<String> {
        let row = |row: Move| {
            (0..5)
                .map(|column| if 5 * row + column < self.coins { '$' } else { '.' })
                .collect()
        };
        (0..3).map(row).collect()
    }
}
