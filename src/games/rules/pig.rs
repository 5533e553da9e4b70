//! Pig: roll a die as often as you dare, and stop to keep the total. A 1 loses the turn's total. The first to 100 wins.

use super::general::numeric_option;
use super::{Facts, GeneralGame, Move, Turn, pick};

pub const GOAL: u8 = 100;
pub const ROLL: Move = 0;
pub const STOP: Move = 1;
const FACES: u32 = 6;
const MOST_SEATS: usize = 4;
/// The number of moves by the seats after which the game is a draw. Without this limit, the seats could all stop at 0
/// points for ever.
const MAX_MOVES: u16 = 1000;

#[derive(Clone, Copy, Debug)]
pub struct Pig {
    pub(super) scores: [u8; MOST_SEATS],
    pub(super) turn_total: u8,
    pub(super) mover: usize,
    seats: usize,
    /// The face that the die last showed, or 0 once a seat has stopped.
    die: u8,
    is_rolling: bool,
    moves: u16,
    winner: Option<u8>,
}

impl Pig {
    fn can_roll(&self) -> bool {
        self.scores[self.mover] + self.turn_total < GOAL
    }

    fn end_turn(&mut self) {
        self.turn_total = 0;
        self.mover = if self.mover + 1 == self.seats {
            0
        } else {
            self.mover + 1
        };
    }

    /// The score that `seat` can expect once the current turn is over, if the seat to move keeps rolling until its turn
    /// total reaches 20.
    fn expected_score(&self, seat: usize) -> f64 {
        const FRESH_TURN: f64 = 8.14;
        let total = f64::from(self.turn_total);
        let gain = if seat == self.mover {
            total.max(FRESH_TURN + total * (20.0 - FRESH_TURN) / 20.0)
        } else {
            FRESH_TURN / 2.0
        };
        f64::from(self.scores[seat]) + gain
    }
}

impl GeneralGame for Pig {
    const NAME: &'static str = "pig";

    fn start(options: &str) -> Result<Self, String> {
        let seats = numeric_option(options, "players", 2).filter(|seats| (2..=MOST_SEATS as u8).contains(seats));
        Ok(Self {
            scores: [0; MOST_SEATS],
            turn_total: 0,
            mover: 0,
            seats: seats
                .ok_or("give the number of players, from 2 to 4, as in pig:3")?
                .into(),
            die: 0,
            is_rolling: false,
            moves: 0,
            winner: None,
        })
    }

    fn seats(&self) -> usize {
        self.seats
    }

    fn move_count(&self) -> Move {
        2
    }

    #[inline]
    fn turn(&self) -> Turn {
        if self.winner.is_some() || self.moves >= MAX_MOVES {
            Turn::Over
        } else if self.is_rolling {
            Turn::Chance
        } else {
            Turn::Seat(self.mover)
        }
    }

    fn legal_moves(&self, _seat: usize, moves: &mut Vec<Move>) {
        if self.can_roll() {
            moves.push(ROLL);
        }
        moves.push(STOP);
    }

    #[inline]
    fn play(&mut self, seat: usize, chosen: Move) {
        self.moves += 1;
        if chosen == ROLL {
            self.is_rolling = true;
            return;
        }
        self.scores[seat] += self.turn_total;
        if self.scores[seat] >= GOAL {
            self.winner = Some(seat as u8);
        }
        self.die = 0;
        self.end_turn();
    }

    fn chances(&self) -> Vec<(Move, f64)> {
        (0..FACES as Move).map(|face| (face, 1.0 / f64::from(FACES))).collect()
    }

    #[inline]
    fn play_chance(&mut self, outcome: Move) {
        self.is_rolling = false;
        self.die = outcome as u8 + 1;
        if self.die == 1 {
            self.end_turn();
        } else {
            self.turn_total += self.die;
        }
    }

    fn return_of(&self, seat: usize) -> f64 {
        match self.winner {
            None => 0.0,
            Some(winner) if usize::from(winner) == seat => 1.0,
            Some(_) => -1.0 / (self.seats - 1) as f64,
        }
    }

    /// Estimates the seat's payoff from its lead over its best rival. A lead counts for more as the scores approach the
    /// goal.
    fn estimate(&self, seat: usize) -> f64 {
        let own = self.expected_score(seat);
        let others = (0..self.seats).filter(|other| *other != seat);
        let rival = others.map(|other| self.expected_score(other)).fold(0.0, f64::max);
        let way_to_go = (2.0 * f64::from(GOAL) - own - rival).max(0.0);
        libm::tanh((own - rival) / (3.7 * (way_to_go + 10.0).sqrt()))
    }

    fn move_name(&self, chosen: Move) -> String {
        if chosen == ROLL { "roll" } else { "stop" }.to_owned()
    }

    fn facts(&self, _viewer: Option<usize>) -> Facts {
        let scores = self.scores[..self.seats].iter().copied().map(i32::from);
        vec![
            ("scores", scores.collect()),
            ("turn_total", vec![self.turn_total.into()]),
            (
                "die",
                if self.die > 0 {
                    vec![self.die.into()]
                } else {
                    Vec::new()
                },
            ),
        ]
    }

    /// The position as input for a neural network: the turn total and each seat's score as fractions of the goal, and
    /// then a 0 or 1 for whether each seat is to move. Both lists of seats begin with `seat`.
    fn observation(&self, seat: usize) -> Vec<f32> {
        let share = |points: u8| f32::from(points.min(GOAL)) / f32::from(GOAL);
        let seats = || (0..self.seats).map(|offset| (seat + offset) % self.seats);
        let mut numbers = vec![share(self.turn_total)];
        numbers.extend(seats().map(|seat| share(self.scores[seat])));
        numbers.extend(seats().map(|seat| f32::from(seat == self.mover)));
        numbers
    }

    #[inline]
    fn random_move(&self, _seat: usize, roll: u32) -> Move {
        if self.can_roll() { pick(roll, 2) as Move } else { STOP }
    }

    #[inline]
    fn random_chance(&self, roll: u32) -> Move {
        pick(roll, FACES) as Move
    }
}
