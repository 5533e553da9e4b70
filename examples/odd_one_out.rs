//! An example of adding a game with three players and hidden information to the lab. All players show a coin at once,
//! heads or tails, and a player whose coin differs from both others gets a point. The player with the most points after
//! five rounds wins.
//!
//! Run it with `cargo run --example odd_one_out -- lab`. In place of `lab`, try `arena mcts:100 random random`.

use std::process::ExitCode;

use morpion::lab::{self, Facts, GeneralGame, Move, Turn};

const SEATS: usize = 3;
const ROUNDS: i32 = 5;

#[derive(Clone, Default)]
struct OddOneOut {
    coins: [Option<Move>; SEATS],
    points: [i32; SEATS],
    rounds: i32,
}

impl GeneralGame for OddOneOut {
    const NAME: &'static str = "odd-one-out";
    const HAS_SECRETS: bool = true;

    fn start(options: &str) -> Result<Self, String> {
        options.is_empty().then(Self::default).ok_or("it has none".to_owned())
    }

    fn seats(&self) -> usize {
        SEATS
    }

    fn move_count(&self) -> Move {
        2
    }

    fn turn(&self) -> Turn {
        if self.rounds < ROUNDS {
            Turn::Together
        } else {
            Turn::Over
        }
    }

    fn has_chosen(&self, seat: usize) -> bool {
        self.coins[seat].is_some()
    }

    fn legal_moves(&self, _seat: usize, moves: &mut Vec<Move>) {
        moves.extend([0, 1]);
    }

    fn play(&mut self, seat: usize, side: Move) {
        self.coins[seat] = Some(side);
        if self.coins.contains(&None) {
            return;
        }
        for (points, own) in self.points.iter_mut().zip(self.coins) {
            *points += i32::from(self.coins.iter().filter(|coin| **coin == own).count() == 1);
        }
        self.coins = [None; SEATS];
        self.rounds += 1;
    }

    fn return_of(&self, seat: usize) -> f64 {
        f64::from(self.points[seat]) / f64::from(ROUNDS)
    }

    /// Returns a position that is consistent with what the seat knows. A player knows nothing about the other players'
    /// coins, so this returns the position in which nobody has chosen yet.
    fn imagine(&self, _seat: usize, _roll: &mut dyn FnMut() -> u32) -> Self {
        Self {
            coins: [None; SEATS],
            ..*self
        }
    }

    fn move_name(&self, side: Move) -> String {
        ["heads", "tails"][usize::from(side)].to_owned()
    }

    fn facts(&self, _viewer: Option<usize>) -> Facts {
        vec![
            ("points", self.points.into()),
            ("rounds_left", vec![ROUNDS - self.rounds]),
        ]
    }
}

fn main() -> ExitCode {
    lab::general_command_line::<OddOneOut>()
}

#[test]
fn the_odd_one_gets_the_point_whatever_the_order() {
    let mut game = OddOneOut::default();
    for (seat, side) in [(2, 0), (0, 0), (1, 1)] {
        game.play(seat, side);
    }
    assert_eq!((game.points, game.turn()), ([0, 1, 0], Turn::Together));
}
