//! The arena, in which the same players meet in many games. Each game has its own random number generators, so the
//! number of threads does not change the results.

use std::collections::HashSet;
use std::ops::Range;

use rayon::prelude::*;

use super::single_game::{Duel, DuelReport};
use crate::games::players::Entrant;
use crate::games::rules::Move;
use crate::games::runtime_game::fast_series::{Series, Totals};
use crate::games::runtime_game::schedule::Schedule;
use crate::games::runtime_game::{Position, PositionEvaluator};
use crate::games::search::{AgentError, Control, Plan};
use crate::message::Text;

/// How many of the first games are kept as a sample, in which repeated games are counted.
const SAMPLE: u64 = 1000;

#[derive(Clone, Debug)]
pub struct Arena {
    /// The players, of which there must be as many as the game has seats.
    pub players: Vec<Entrant>,
    pub schedule: Schedule,
    pub keeps_games: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Played {
    pub number: u64,
    pub report: DuelReport,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tally {
    pub totals: Totals,
    /// The games that were played, in order. Empty unless [`Arena::keeps_games`] is set.
    pub games: Vec<Played>,
    /// For each player, its number of forfeits and the reason for its first forfeit.
    pub forfeits: Vec<(u64, Option<Text>)>,
    /// The first games, kept for counting repeats. Each has the index of the player that moved first, and the moves.
    sample: Vec<(usize, Vec<Move>)>,
}

impl Arena {
    /// Each player's search plan, or `None` if any player is a program.
    fn plans(&self) -> Option<Vec<Plan>> {
        self.players.iter().map(|entrant| entrant.player.plan()).collect()
    }

    /// Plays the games with these `numbers` on the current Rayon thread pool. If `control` is stopped, only the games
    /// that are already finished count.
    pub fn hold(
        &self,
        game: &dyn Position,
        numbers: Range<u64>,
        control: Control<'_>,
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<Tally, AgentError> {
        let plans = self.plans().filter(|_| !self.keeps_games);
        let batch = ((numbers.end - numbers.start) / 1024).clamp(1, 1 << 16);
        let batches = (0..(numbers.end - numbers.start).div_ceil(batch) as usize)
            .into_par_iter()
            .with_max_len(1);
        let tallies = batches.take_any_while(|_| !control.is_stopped()).map(|index| {
            let first = numbers.start + index as u64 * batch;
            let end = numbers.end.min(first + batch);
            let first_quick = if plans.is_some() { SAMPLE.clamp(first, end) } else { end };
            let mut tally = Tally::new(self.players.len());
            for number in (first..first_quick).take_while(|_| !control.is_stopped()) {
                self.play(game, number, control, &[], &mut tally)?;
            }
            if let Some(plans) = &plans {
                let series = Series {
                    plans,
                    schedule: self.schedule,
                    numbers: first_quick..end,
                };
                game.play_series(&series, control, &mut tally.totals)?;
            }
            progress(tally.totals.games());
            Ok(tally)
        });
        tallies.try_reduce(
            || Tally::new(self.players.len()),
            |earlier, later| Ok(earlier.and(later)),
        )
    }

    /// Plays game `number` and adds its result to `tally`. `judges` may hold a custom evaluator for each player, by
    /// index, and may be shorter than the list of players.
    pub fn play(
        &self,
        game: &dyn Position,
        number: u64,
        control: Control<'_>,
        judges: &[Option<PositionEvaluator<'_>>],
        tally: &mut Tally,
    ) -> Result<(), AgentError> {
        let duel = Duel::new(&self.players, judges, &self.schedule, number);
        let seating = &duel.seating;
        let Some(report) = duel.play(game, control)? else {
            return Ok(());
        };
        if report.result.is_void() {
            tally.totals.void += 1;
        } else {
            tally.totals.count(report.result.winner.map(|seat| seating[seat]));
        }
        for (mover, choice) in &report.choices {
            if let Some(seat) = mover {
                tally.totals.nodes[seating[*seat]] += choice.found.nodes;
            }
        }
        for (seat, reason) in &report.forfeits {
            let (count, first_reason) = &mut tally.forfeits[seating[*seat]];
            *count += 1;
            first_reason.get_or_insert_with(|| reason.clone());
        }
        if number < SAMPLE {
            tally.sample.push((seating[0], report.result.moves.clone()));
        }
        if self.keeps_games {
            tally.games.push(Played { number, report });
        }
        Ok(())
    }
}

impl Tally {
    pub fn new(players: usize) -> Self {
        Self {
            totals: Totals::new(players),
            games: Vec::new(),
            forfeits: vec![(0, None); players],
            sample: Vec::new(),
        }
    }

    pub fn and(mut self, mut later: Self) -> Self {
        self.totals.add(&later.totals);
        self.games.append(&mut later.games);
        for ((count, reason), (more, later_reason)) in self.forfeits.iter_mut().zip(later.forfeits) {
            *count += more;
            *reason = reason.take().or(later_reason);
        }
        self.sample.append(&mut later.sample);
        self
    }

    /// The number of distinct games in the sample of the first games, and the size of that sample.
    pub fn different_games(&self) -> (usize, usize) {
        (self.sample.iter().collect::<HashSet<_>>().len(), self.sample.len())
    }

    /// The 95 % Wilson confidence interval for the probability of an event, such as a win, that happened in `count` of
    /// the games.
    pub fn interval(&self, count: u64) -> [f64; 2] {
        const Z: f64 = 1.959_964;
        let hits = count as f64;
        let games = self.totals.games() as f64;
        let spread = Z * (hits * (games - hits) / games.max(1.0) + Z * Z / 4.0).sqrt();
        [-spread, spread].map(|spread| ((hits + Z * Z / 2.0 + spread) / (games + Z * Z)).clamp(0.0, 1.0))
    }
}
