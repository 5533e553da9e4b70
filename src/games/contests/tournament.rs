//! A round-robin tournament: its games, and the standings that are computed from them.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::rating::{self, HeadToHead};
use super::single_game::{Duel, DuelResult};
use crate::games::players::Entrant;
use crate::games::runtime_game::Position;
use crate::games::runtime_game::schedule::Schedule;
use crate::games::search::{AgentError, Control};
use crate::message::Text;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TournamentGame {
    /// The indices of the two players. The first of them moved first.
    pub players: [usize; 2],
    #[serde(flatten)]
    pub result: DuelResult,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Standing {
    #[serde(skip)]
    pub player: usize,
    /// The player's rank by points, counted from 1. Players with equal points share a rank.
    pub rank: usize,
    pub wins: u64,
    pub draws: u64,
    /// The number of games that the player lost, including those that it forfeited.
    pub losses: u64,
    pub forfeits: u64,
    pub rating: i32,
    /// The 95 % confidence interval of the rating. It has no lower end if the player won no point, and no upper end
    /// if the player lost none.
    pub interval: [Option<i32>; 2],
    /// The reason for the player's first forfeit.
    #[serde(skip)]
    pub reason: Option<Text>,
}

/// The distinct games: each game that does not repeat an earlier one with the same players in the same seats.
pub fn different_games(games: &[TournamentGame]) -> impl Iterator<Item = &TournamentGame> {
    let mut seen = HashSet::new();
    games
        .iter()
        .filter(move |game| seen.insert((game.players, &game.result.moves, game.result.winner)))
}

/// Whether fewer than three quarters of the games are distinct, so that the number of games overstates the evidence.
pub fn are_mostly_repeats(different: usize, games: usize) -> bool {
    different * 4 < games * 3
}

/// Computes each player's results and rating from `games`, sorted with the best rank first.
pub fn standings(players: usize, games: &[TournamentGame]) -> Vec<Standing> {
    let mut standings = vec![Standing::default(); players];
    let mut meetings = vec![vec![HeadToHead::default(); players]; players];
    for TournamentGame { players, result } in games {
        for seat in [0, 1] {
            let standing = &mut standings[players[seat]];
            match result.winner {
                Some(winner) if winner == seat => standing.wins += 1,
                None if !result.is_void() => standing.draws += 1,
                _ => standing.add_loss(result.forfeit_of(seat)),
            }
        }
    }
    for (player, opponent, points) in games.iter().flat_map(TournamentGame::scores) {
        meetings[player][opponent].games += 1.0;
        meetings[player][opponent].points += points;
    }
    for (player, opponent, points) in different_games(games).flat_map(TournamentGame::scores) {
        meetings[player][opponent].different_games += 1.0;
        meetings[player][opponent].points_in_different_games += points;
    }
    let half_points: Vec<u64> = standings.iter().map(|one| 2 * one.wins + one.draws).collect();
    for (player, rating) in rating::ratings(&meetings).into_iter().enumerate() {
        let standing = &mut standings[player];
        standing.player = player;
        standing.rank = 1 + half_points.iter().filter(|other| **other > half_points[player]).count();
        standing.rating = rating.value.round() as i32;
        let margin = rating.margin.round() as i32;
        standing.interval = [
            rating.has_lower_bound.then_some(standing.rating - margin),
            rating.has_upper_bound.then_some(standing.rating + margin),
        ];
    }
    standings.sort_by_key(|standing| standing.rank);
    standings
}

impl TournamentGame {
    /// Plays game `number` of a round robin. `None` if the game was stopped.
    pub fn play(
        start: &dyn Position,
        entrants: &[Entrant],
        schedule: &Schedule,
        number: u64,
        control: Control<'_>,
    ) -> Result<Option<Self>, AgentError> {
        let duel = Duel::new(entrants, &[], schedule, number);
        let players = [duel.seating[0], duel.seating[1]];
        Ok(duel.play(start, control)?.map(|report| Self {
            players,
            result: report.result,
        }))
    }

    /// For each of the game's two players: its index, its opponent's index, and its points (1, 0.5 or 0). A void game
    /// yields nothing, since it does not compare the two players.
    fn scores(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        let seats = [0, 1].into_iter().filter(|_| !self.result.is_void());
        seats.map(|seat| {
            let points = self.result.winner.map_or(0.5, |winner| f64::from(winner == seat));
            (self.players[seat], self.players[1 - seat], points)
        })
    }
}

impl Standing {
    fn add_loss(&mut self, forfeit: Option<&Text>) {
        self.losses += 1;
        if let Some(reason) = forfeit {
            self.forfeits += 1;
            self.reason.get_or_insert_with(|| reason.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::runtime_game::schedule::{Pairing, pairs};

    fn pair(number: u64, players: usize) -> [usize; 2] {
        let schedule = Schedule {
            pairing: Pairing::RoundRobin,
            seed: 0,
            opening: 0,
        };
        schedule.seating(number, players).try_into().unwrap()
    }

    fn game(players: [usize; 2], winner: Option<usize>, first_move: u16) -> TournamentGame {
        let result = DuelResult {
            moves: vec![first_move],
            winner,
            ..DuelResult::default()
        };
        TournamentGame { players, result }
    }

    #[test]
    fn every_pair_meets_with_each_beginning_in_turn() {
        for players in 2..40 {
            let pairs: HashSet<[usize; 2]> = (0..2 * pairs(players)).map(|number| pair(number, players)).collect();
            assert_eq!(pairs.len(), players * (players - 1));
            assert!(pairs.iter().all(|[a, b]| a != b && *a.max(b) < players));
        }
    }

    #[test]
    fn three_points_in_four_are_worth_191_and_repeats_narrow_no_interval() {
        let games = |different: u16| -> Vec<_> {
            let nth = |number: u16| game([1, 0], Some(usize::from(number.is_multiple_of(4))), number % different);
            (0..4000).map(nth).collect()
        };
        let varied = standings(2, &games(4000));
        assert_eq!((varied[0].player, varied[0].wins, varied[1].rank), (1, 3000, 2));
        assert!((190..=191).contains(&(varied[0].rating - varied[1].rating)));
        let repeated = standings(2, &games(4));
        assert_eq!(repeated[0].rating, varied[0].rating);
        let width = |standing: &Standing| standing.interval[1].unwrap() - standing.interval[0].unwrap();
        assert!(width(&repeated[0]) > 20 * width(&varied[0]));
    }

    #[test]
    fn no_further_game_widens_an_interval() {
        use rand::Rng;

        let margin = |one: &Standing| one.interval.iter().flatten().map(|end| (end - one.rating).abs()).max();
        for seed in 0..20 {
            let mut rng = crate::games::search::seeded_rng(seed, 0);
            let mut games = Vec::new();
            let mut margins = [i32::MAX; 4];
            for number in 0..50 * pairs(4) {
                let players = pair(number, 4);
                // Player 0 always loses, and the others' games are often repeats.
                let luck = [Some(0), Some(0), Some(1), None][rng.next_u32() as usize % 4];
                let winner = players.iter().position(|player| *player == 0).map(|seat| 1 - seat);
                games.push(game(players, winner.or(luck), (rng.next_u64() % (seed + 1)) as u16));
                for one in standings(4, &games) {
                    let now = margin(&one).unwrap_or(i32::MAX);
                    assert!(now <= margins[one.player], "seed {seed}, game {number}: {one:?}");
                    margins[one.player] = now;
                }
            }
            let last = standings(4, &games).pop().unwrap();
            assert!(matches!(last.interval, [None, Some(high)] if high < 1500), "{last:?}");
        }
    }

    #[test]
    fn equal_points_share_a_rank_and_a_player_that_always_wins_has_a_finite_rating() {
        let games = [
            game([0, 1], None, 0),
            game([2, 0], Some(0), 0),
            game([1, 2], Some(1), 0),
        ];
        let standings = standings(3, &games);
        assert_eq!(standings.iter().map(|one| one.rank).collect::<Vec<_>>(), [1, 2, 2]);
        assert!((1600..2500).contains(&standings[0].rating));
    }
}
