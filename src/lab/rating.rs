//! Ratings on the Elo scale, by the Bradley–Terry model. A draw is half a win.

use std::f64::consts::LN_10;

const MEAN: f64 = 1500.0;
/// So many points are odds of ten to one.
const SCALE: f64 = 400.0;
const Z: f64 = 1.959_964;
const MAX_ROUNDS: usize = 2000;

/// One player's games against another.
#[derive(Clone, Copy, Debug, Default)]
pub struct Meeting {
    pub games: f64,
    /// A repeated game tells nothing new, so only these narrow an interval.
    pub different_games: f64,
    pub points: f64,
}

pub struct Rating {
    pub value: f64,
    /// Half of the 95 % interval, with the opponents' ratings taken as known.
    pub margin: f64,
}

/// `meetings[a][b]` is a's record against b.
pub fn ratings(meetings: &[Vec<Meeting>]) -> Vec<Rating> {
    let players = meetings.len();
    // Everybody gets one imaginary draw, shared among the opponents. Otherwise winning every game would be infinite.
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
                let Meeting { games, points, .. } = meetings[player][other];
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
        let information = |other: usize| {
            let chance = strengths[player] / (strengths[player] + strengths[other]);
            (meetings[player][other].different_games + prior) * chance * (1.0 - chance)
        };
        Rating {
            value: MEAN + SCALE * (strengths[player].log10() - mean),
            margin: Z * SCALE / LN_10 / opponents(player).map(information).sum::<f64>().sqrt(),
        }
    };
    (0..players).map(rating).collect()
}
