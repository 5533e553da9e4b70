//! Which player takes which seat in each game of a contest, and the seeds of each game's random numbers.

use rand_pcg::Pcg64Mcg;

use crate::games::rules::scramble;
use crate::games::search::seeded_rng;

/// The seating and the seeds of a contest's games. Both are derived from a game's number alone, so threads can play the
/// games in any order.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    pub pairing: Pairing,
    pub seed: u64,
    /// How many of each game's first moves are made at random. Chance events do not count as moves.
    pub opening: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pairing {
    /// All the players play every game, in the same seats.
    Fixed,
    /// All the players play every game, and each game is begun by the next player.
    Rotating,
    /// Two players meet in each game. Every pair meets once before any pair meets again, and the two swap seats at each
    /// meeting.
    RoundRobin,
}

/// The seeds of one game's random number generators.
#[derive(Clone, Copy, Debug)]
pub struct GameSeeds {
    seed: u64,
    number: u64,
    pub opening: u32,
    /// Games with the same opening number get the same random opening.
    opening_number: u64,
}

/// The generator for dice and cards. It differs from every generator that the players get from the same seed.
#[inline]
pub fn dice(seed: u64, number: u64) -> Pcg64Mcg {
    seeded_rng(seed ^ 0xD1CE_D1CE_D1CE_D1CE, number)
}

/// The number of games in one round of a round robin.
pub fn pairs(players: usize) -> u64 {
    (players * players.saturating_sub(1) / 2) as u64
}

impl Pairing {
    pub fn of_arena(alternates: bool) -> Self {
        if alternates { Self::Rotating } else { Self::Fixed }
    }
}

impl Schedule {
    /// The index of the player at each seat of game `number`.
    pub fn seating(&self, number: u64, players: usize) -> Vec<usize> {
        if self.pairing != Pairing::RoundRobin {
            let rotation = self.rotation(number, players);
            return (0..players).map(|seat| (seat + rotation) % players).collect();
        }
        let round = number / pairs(players);
        let pair = (number % pairs(players)) as usize;
        let later = (8 * pair + 1).isqrt().div_ceil(2);
        let earlier = pair - later * (later - 1) / 2;
        // If the number of rounds is odd, this shares the extra first moves evenly among the players.
        if (round as usize + earlier + later).is_multiple_of(2) {
            vec![later, earlier]
        } else {
            vec![earlier, later]
        }
    }

    /// The index of the player at seat 0 of game `number`, when all the players play every game. The other players
    /// follow in their order.
    #[inline]
    pub fn rotation(&self, number: u64, players: usize) -> usize {
        if self.pairing == Pairing::Rotating {
            (number % players as u64) as usize
        } else {
            0
        }
    }

    /// The seeds for game `number`. Unless the seats are fixed, games share random openings so that every player gets
    /// each opening once from each seat.
    #[inline]
    pub fn seeds(&self, number: u64, players: usize) -> GameSeeds {
        GameSeeds {
            seed: self.seed,
            number,
            opening: self.opening,
            opening_number: match self.pairing {
                Pairing::Fixed => number,
                Pairing::Rotating => number / players as u64,
                Pairing::RoundRobin => number / pairs(players) / 2,
            },
        }
    }
}

impl GameSeeds {
    #[inline]
    pub fn opening_rng(&self) -> Pcg64Mcg {
        seeded_rng(!self.seed, self.opening_number)
    }

    #[inline]
    pub fn chance_rng(&self) -> Pcg64Mcg {
        dice(self.seed, self.number)
    }

    /// The generator that all the players share, in a game without secrets.
    #[inline]
    pub fn shared_rng(&self) -> Pcg64Mcg {
        seeded_rng(self.seed, self.number)
    }

    /// One seat's own generator, in a game with hidden information. A shared generator would reveal how many numbers
    /// the other seats have drawn.
    #[inline]
    pub fn seat_rng(&self, seat: usize) -> Pcg64Mcg {
        seeded_rng(self.seed ^ scramble(seat as u64 + 1), self.number)
    }
}
