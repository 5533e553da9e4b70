//! Goofspiel: a prize card is turned up, and both seats simultaneously bid a card for it. The higher bid wins the
//! prize's points, and on equal bids the prize is discarded. Each card is bid once, so the last round is played
//! automatically.

use std::cmp::Ordering;

use super::general::numeric_option;
use super::{Facts, GeneralGame, Move, Turn, bits, random_bit};

const MOST_CARDS: u8 = 13;

/// A position in Goofspiel. Each set of cards is a bitmask with one bit for each card, and card `n` is worth `n + 1`
/// points.
#[derive(Clone, Copy, Debug)]
pub struct Goofspiel {
    cards: u8,
    hands: [u16; 2],
    /// The prizes that are still face down.
    deck: u16,
    prize: Option<Move>,
    /// Each seat's bid in the current round. A card that is bid stays in its hand until both seats have bid.
    bids: [Option<Move>; 2],
    scores: [u8; 2],
    /// The previous round's prize card, followed by the two seats' bids.
    last_round: Option<[Move; 3]>,
}

fn points(cards: impl IntoIterator<Item = Move>) -> Vec<i32> {
    cards.into_iter().map(|card| i32::from(card) + 1).collect()
}

impl Goofspiel {
    fn settle(&mut self, prize: Move, bids: [Move; 2]) {
        match bids[0].cmp(&bids[1]) {
            Ordering::Greater => self.scores[0] += prize as u8 + 1,
            Ordering::Less => self.scores[1] += prize as u8 + 1,
            Ordering::Equal => {}
        }
        self.hands = [0, 1].map(|seat| self.hands[seat] & !(1 << bids[seat]));
        self.last_round = Some([prize, bids[0], bids[1]]);
        self.prize = None;
        self.bids = [None; 2];
    }
}

impl GeneralGame for Goofspiel {
    const NAME: &'static str = "goofspiel";
    const HAS_SECRETS: bool = true;

    fn start(options: &str) -> Result<Self, String> {
        let cards = numeric_option(options, "cards", MOST_CARDS).filter(|cards| (2..=MOST_CARDS).contains(cards));
        let cards = cards.ok_or("give the number of cards, from 2 to 13, as in goofspiel:5")?;
        let all = (1 << cards) - 1;
        Ok(Self {
            cards,
            hands: [all; 2],
            deck: all,
            prize: None,
            bids: [None; 2],
            scores: [0; 2],
            last_round: None,
        })
    }

    fn seats(&self) -> usize {
        2
    }

    fn move_count(&self) -> Move {
        self.cards.into()
    }

    #[inline]
    fn turn(&self) -> Turn {
        match (self.prize, self.deck) {
            (Some(_), _) => Turn::Together,
            (None, 0) => Turn::Over,
            (None, _) => Turn::Chance,
        }
    }

    fn has_chosen(&self, seat: usize) -> bool {
        self.bids[seat].is_some()
    }

    fn legal_moves(&self, seat: usize, moves: &mut Vec<Move>) {
        moves.extend(bits(self.hands[seat].into()));
    }

    #[inline]
    fn play(&mut self, seat: usize, chosen: Move) {
        self.bids[seat] = Some(chosen);
        let (Some(prize), [Some(first), Some(second)]) = (self.prize, self.bids) else {
            return;
        };
        self.settle(prize, [first, second]);
        if self.deck.is_power_of_two() {
            let only_card = |cards: u16| cards.trailing_zeros() as Move;
            self.settle(only_card(self.deck), self.hands.map(only_card));
            self.deck = 0;
        }
    }

    fn chances(&self) -> Vec<(Move, f64)> {
        let probability = 1.0 / f64::from(self.deck.count_ones());
        bits(self.deck.into()).map(|card| (card, probability)).collect()
    }

    #[inline]
    fn play_chance(&mut self, outcome: Move) {
        self.deck &= !(1 << outcome);
        self.prize = Some(outcome);
    }

    fn return_of(&self, seat: usize) -> f64 {
        (i32::from(self.scores[seat]) - i32::from(self.scores[1 - seat]))
            .signum()
            .into()
    }

    /// Hides the opponent's secret bid, by returning the position as if neither seat had bid yet in this round.
    fn imagine(&self, _seat: usize, _roll: &mut dyn FnMut() -> u32) -> Self {
        Self {
            bids: [None; 2],
            ..*self
        }
    }

    fn move_name(&self, chosen: Move) -> String {
        (chosen + 1).to_string()
    }

    fn facts(&self, viewer: Option<usize>) -> Facts {
        vec![
            ("scores", self.scores.map(i32::from).into()),
            ("prize", points(self.prize)),
            ("prizes_left", points(bits(self.deck.into()))),
            ("first_hand", points(bits(self.hands[0].into()))),
            ("second_hand", points(bits(self.hands[1].into()))),
            ("own_bid", points(viewer.and_then(|seat| self.bids[seat]))),
            ("last_round", points(self.last_round.into_iter().flatten())),
        ]
    }

    /// The position as input for a neural network. Four groups have a 0 or 1 for each card: whether it is the prize, is
    /// still face down, is in the seat's hand, and is in the opponent's hand. Then come the seat's score and the
    /// opponent's, as fractions of all the points.
    fn observation(&self, seat: usize) -> Vec<f32> {
        let prize = self.prize.map_or(0, |card| 1 << card);
        let each_card = |cards: u16| (0..self.cards).map(move |card| f32::from(cards >> card & 1));
        let sets = [prize, self.deck, self.hands[seat], self.hands[1 - seat]];
        let all_points = f32::from(self.cards * (self.cards + 1) / 2);
        let scores = [seat, 1 - seat].map(|seat| f32::from(self.scores[seat]) / all_points);
        sets.into_iter().flat_map(each_card).chain(scores).collect()
    }

    #[inline]
    fn random_move(&self, seat: usize, roll: u32) -> Move {
        random_bit(self.hands[seat].into(), roll)
    }

    #[inline]
    fn random_chance(&self, roll: u32) -> Move {
        random_bit(self.deck.into(), roll)
    }
}
