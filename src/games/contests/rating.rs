//! Ratings on the Elo scale, by the Bradley–Terry model. A draw is half a win.

use std::f64::consts::LN_10;

const MEAN: f64 = 1500.0;
/// The difference in rating that corresponds to winning odds of ten to one.
const SCALE: f64 = 400.0;
const Z: f64 = 1.959_964;
const MAX_ROUNDS: usize = 2000;

/// One player's head-to-head results against one opponent.
#[derive(Clone, Copy, Debug, Default)]
pub struct HeadToHead {
    pub games: f64,
    pub points: f64,
    /// The number of distinct games. A repeated game adds no information, so only the distinct games and their points
    /// narrow the confidence interval.
    pub different_games: f64,
    pub points_in_different_games: f64,
}

pub struct Rating {
    pub value: f64,
    /// Half of the 95 % confidence interval, with the opponents' ratings taken as known.
    pub margin: f64,
    /// False for a player that has won no point, since any lower rating would explain its games as well.
    pub has_lower_bound: bool,
    /// False for a player that has lost no point.
    pub has_upper_bound: bool,
}

impl HeadToHead {
    /// The Fisher information of the distinct games plus `prior` virtual draws, evaluated at their observed score.
    ///
    /// The formula is `won * lost / (won + lost)`, which no further game can lower. The information at the fitted
    /// ratings lacks that property: repeated games push those ratings apart, and the confidence interval would grow
    /// without limit.
    fn information(&self, prior: f64) -> f64 {
        let games = self.different_games + prior;
        let won = self.points_in_different_games + prior / 2.0;
        won * (games - won) / games
    }
}

/// Fits a rating for each player. `meetings[a][b]` holds the results of player `a` against player `b`.
pub fn ratings(meetings: &[Vec<HeadToHead>]) -> Vec<Rating> {
    let players = meetings.len();
    // As a prior, each player gets one virtual draw, shared among its opponents. Otherwise a player that won every game
    // would have an infinite rating.
    let prior = 1.0 / (players.max(2) - 1) as f64;
    let opponents = |player: usize| (0..players).filter(move |other| *other != player);
    let mut strengths = vec![1.0f64; players];
    for _ in 0..MAX_ROUNDS {
        let before = strengths.clone();
        for player in 0..players {
            // Newman's iteration (2023), which needs far fewer rounds than Zermelo's.
            let mut gained = 0.0;
            let mut lost = 0.0;
            for other in opponents(player) {
                let HeadToHead { games, points, .. } = meetings[player][other];
                let both = strengths[player] + strengths[other];
                gained += (points + prior / 2.0) * strengths[other] / both;
                lost += (games - points + prior / 2.0) / both;
            }
            strengths[player] = gained / lost;
        }
        let has_settled = |(now, before): (&f64, &f64)| (now / before - 1.0).abs() < 1e-9;
        if strengths.iter().zip(&before).all(has_settled) {
            break;
        }
    }
    let mean = strengths.iter().map(|strength| strength.log10()).sum::<f64>() / players as f64;
    let rating = |player: usize| {
        let record = || opponents(player).map(|other| meetings[player][other]);
        let information: f64 = record().map(|meeting| meeting.information(prior)).sum();
        Rating {
            value: MEAN + SCALE * (strengths[player].log10() - mean),
            margin: Z * SCALE / LN_10 / information.sqrt(),
            has_lower_bound: record().any(|meeting| meeting.points > 0.0),
            has_upper_bound: record().any(|meeting| meeting.points < meeting.games),
        }
    };
    (0..players).map(rating).collect()
}
