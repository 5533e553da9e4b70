//! Ranks the teams of a class's tournament, and says why the champion has won.

use std::cmp::Reverse;

use serde::Serialize;

use super::message::TeamStanding;
use crate::classroom::storage::workshop::TeamId;

/// The criteria by which teams are ranked. Each one only separates teams that are equal in all the earlier ones.
const CRITERIA: [Verdict; 7] = [
    Verdict::CannotLose,
    Verdict::Points,
    Verdict::PunishedMistakes,
    Verdict::WinsAgainstChance,
    Verdict::Instructions,
    Verdict::HandedInFirst,
    Verdict::Lot,
];

/// What separates the first team from the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Verdict {
    CannotLose,
    Points,
    PunishedMistakes,
    WinsAgainstChance,
    Instructions,
    /// The programs differ only in parts that never run, such as the cards after "Anywhere". Teams with the very same
    /// program are equal in this criterion too.
    HandedInFirst,
    Lot,
    /// Nothing separates the teams, and the teacher has not drawn lots yet.
    Equal,
}

/// A team's score in each of [`CRITERIA`]. A higher score is better.
fn scores(team: &TeamStanding, drawn_by_lot: Option<TeamId>) -> [u64; CRITERIA.len()] {
    let strength = team.strength.unwrap_or_default();
    [
        strength.cannot_lose.into(),
        2 * team.standing.wins + team.standing.draws,
        strength.punished_mistakes.into(),
        strength.wins_against_chance.into(),
        // A player that never moves would otherwise be the fastest.
        if strength.wins_against_chance > 0 {
            u64::MAX - strength.instructions
        } else {
            0
        },
        team.first_handed_in
            .map_or(0, |sequence| u64::MAX - u64::from(sequence)),
        (drawn_by_lot == Some(team.team)).into(),
    ]
}

/// Sorts the teams with the best first, and sets their ranks. Teams that nothing separates share a rank.
pub(super) fn rank(teams: &mut [TeamStanding], drawn_by_lot: Option<TeamId>) {
    // A player from a file has no known time of handing in, so that time cannot separate it from the players that equal it.
    let merits = |team: &TeamStanding| scores(team, None)[..CRITERIA.len() - 2].to_vec();
    let undated: Vec<_> = teams
        .iter()
        .filter(|team| team.first_handed_in.is_none())
        .map(merits)
        .collect();
    for team in teams.iter_mut().filter(|team| undated.contains(&merits(team))) {
        team.first_handed_in = None;
    }
    teams.sort_by_key(|team| Reverse(scores(team, drawn_by_lot)));
    let sorted: Vec<_> = teams.iter().map(|team| scores(team, drawn_by_lot)).collect();
    for (team, own) in teams.iter_mut().zip(&sorted) {
        team.standing.rank = 1 + sorted.partition_point(|other| other > own);
    }
}

/// The verdict on ranked teams. `None` if there are fewer than two teams, or if the first has not scored.
pub(super) fn verdict(ranked: &[TeamStanding], drawn_by_lot: Option<TeamId>) -> Option<Verdict> {
    let [first, second, ..] = ranked else { return None };
    let [best, next] = [first, second].map(|team| scores(team, drawn_by_lot));
    let decisive = (0..CRITERIA.len()).find(|index| best[*index] != next[*index]);
    let has_scored = first.standing.wins + first.standing.draws > 0;
    has_scored.then(|| decisive.map_or(Verdict::Equal, |index| CRITERIA[index]))
}
