//! Two agents against each other, many times over. Each game has a generator of its own, so threads change nothing.

use std::collections::HashSet;
use std::ops::Range;

use rand::Rng;
use rayon::prelude::*;

use super::duel::{Duel, Opening};
use crate::game::{Game, Move};
use crate::language::Text;
use crate::player::Entrant;
use crate::search::{Agent, AgentError, Control, seeded_rng};

/// Repeats are looked for among so many of the first games.
const SAMPLE: u64 = 1000;

#[derive(Clone, Debug)]
pub struct Contest {
    pub players: [Entrant; 2],
    pub seed: u64,
    /// The second player begins every other game.
    pub alternates: bool,
    /// How many moves of each game are made at random.
    pub opening: u32,
    pub keeps_games: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Played {
    pub number: u64,
    /// Which of the two players began, and which won.
    pub beginner: usize,
    pub winner: Option<usize>,
    pub moves: Vec<Move>,
    /// Why the loser forfeited, if it did.
    pub forfeit: Option<Text>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// The first player's wins, the second's, and the draws.
    pub results: [u64; 3],
    pub nodes: [u64; 2],
    /// In order, if they are kept.
    pub games: Vec<Played>,
    pub forfeits: [u64; 2],
    /// The reason of each player's first.
    pub reasons: [Option<Text>; 2],
    /// The first games, each with who began it.
    sample: Vec<(usize, Vec<Move>)>,
}

impl Contest {
    fn beginner(&self, number: u64) -> usize {
        usize::from(self.alternates && number % 2 == 1)
    }

    /// With sides alternating, each opening is played once from each.
    fn opening(&self, number: u64) -> Opening {
        Opening {
            moves: self.opening,
            number: number >> u32::from(self.alternates),
        }
    }
}

impl Tally {
    pub fn and(mut self, mut later: Self) -> Self {
        self.results = [0, 1, 2].map(|kind| self.results[kind] + later.results[kind]);
        self.nodes = [0, 1].map(|player| self.nodes[player] + later.nodes[player]);
        self.games.append(&mut later.games);
        self.forfeits = [0, 1].map(|player| self.forfeits[player] + later.forfeits[player]);
        for (reason, later) in self.reasons.iter_mut().zip(later.reasons) {
            *reason = reason.take().or(later);
        }
        self.sample.append(&mut later.sample);
        self
    }

    /// How many of the first games are different, and of how many.
    pub fn different_games(&self) -> (usize, usize) {
        (self.sample.iter().collect::<HashSet<_>>().len(), self.sample.len())
    }

    fn keep(&mut self, game: Played, contest: &Contest) {
        if game.number < SAMPLE {
            self.sample.push((game.beginner, game.moves.clone()));
        }
        if let Some((winner, reason)) = game.winner.zip(game.forfeit.as_ref()) {
            self.forfeits[1 - winner] += 1;
            self.reasons[1 - winner].get_or_insert_with(|| reason.clone());
        }
        if contest.keeps_games {
            self.games.push(game);
        }
    }

    pub fn played(&self) -> u64 {
        self.results.iter().sum()
    }

    /// Wilson's 95 % interval for the share of one kind of result.
    pub fn interval(&self, kind: usize) -> [f64; 2] {
        const Z: f64 = 1.959_964;
        let hits = self.results[kind] as f64;
        let games = self.played() as f64;
        let spread = Z * (hits * (games - hits) / games.max(1.0) + Z * Z / 4.0).sqrt();
        [-spread, spread].map(|spread| ((hits + Z * Z / 2.0 + spread) / (games + Z * Z)).clamp(0.0, 1.0))
    }
}

/// Plays these games on the present thread pool. Once it is stopped, only those already finished count.
pub fn hold<G: Game>(
    contest: &Contest,
    numbers: Range<u64>,
    control: &Control<'_>,
    progress: &(dyn Fn(u64) + Sync),
) -> Result<Tally, AgentError> {
    let agents = match &contest.players {
        [Entrant::Named(first), Entrant::Named(second)] => Some([first.parse::<Agent<G>>()?, second.parse()?]),
        _ => None,
    };
    let batch = ((numbers.end - numbers.start) / 1024).clamp(1, 1 << 16);
    let batches = (0..(numbers.end - numbers.start).div_ceil(batch) as usize)
        .into_par_iter()
        .with_max_len(1);
    let tallies = batches.take_any_while(|_| !control.is_stopped()).map(|index| {
        let first = numbers.start + index as u64 * batch;
        let mut tally = Tally::default();
        for number in (first..numbers.end.min(first + batch)).take_while(|_| !control.is_stopped()) {
            match &agents {
                Some(agents) if number >= SAMPLE && !contest.keeps_games => {
                    count_quickly(agents, contest, number, control, &mut tally)?;
                }
                _ => play::<G>(contest, number, control, &mut tally)?,
            }
        }
        progress(tally.played());
        Ok(tally)
    });
    tallies.try_reduce(Tally::default, |earlier, later| Ok(earlier.and(later)))
}

fn play<G: Game>(contest: &Contest, number: u64, control: &Control<'_>, tally: &mut Tally) -> Result<(), AgentError> {
    let beginner = contest.beginner(number);
    let duel = Duel {
        entrants: [&contest.players[beginner], &contest.players[1 - beginner]],
        seed: contest.seed,
        number,
        opening: contest.opening(number),
    };
    let Some(result) = duel.play::<G>(control)? else {
        return Ok(());
    };
    let winner = result.winner.map(|seat| seat ^ beginner);
    tally.results[winner.unwrap_or(2)] += 1;
    for (seat, nodes) in result.nodes.into_iter().enumerate() {
        tally.nodes[seat ^ beginner] += nodes;
    }
    let game = Played {
        number,
        beginner,
        winner,
        moves: result.moves,
        forfeit: result.forfeit,
    };
    tally.keep(game, contest);
    Ok(())
}

/// The same game as [`play`], between two agents, with nothing kept. Random games spend all their time here.
#[inline(always)]
fn count_quickly<G: Game>(
    agents: &[Agent<G>; 2],
    contest: &Contest,
    number: u64,
    control: &Control<'_>,
    tally: &mut Tally,
) -> Result<(), AgentError> {
    let mut opening_rng = seeded_rng(!contest.seed, contest.opening(number).number);
    let mut opening_moves_left = contest.opening;
    let mut rng = seeded_rng(contest.seed, number);
    let mut game = G::default();
    let mut mover = contest.beginner(number);
    let outcome = loop {
        if let Some(outcome) = game.outcome() {
            break outcome;
        }
        let chosen = if opening_moves_left > 0 {
            opening_moves_left -= 1;
            game.random_move(opening_rng.next_u32())
        } else {
            let found = agents[mover].think(&game.clone(), &mut rng, control)?;
            if found.nodes > 0 {
                tally.nodes[mover] += found.nodes;
                if control.is_stopped() {
                    return Ok(());
                }
            }
            found.best
        };
        game.play(chosen);
        mover ^= 1;
    };
    let result = [mover ^ 1, 2, mover][outcome as usize];
    tally.results[result] += 1;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Board, ConnectFour, Gomoku, LastCoin, Othello};
    use crate::testing::timeless;

    fn contest(first: &str, second: &str) -> Contest {
        Contest {
            players: [first, second].map(|name| Entrant::Named(name.to_owned())),
            seed: 1,
            alternates: false,
            opening: 0,
            keeps_games: false,
        }
    }

    #[test]
    fn othellos_top_level_beats_its_lowest() {
        let contest = Contest {
            alternates: true,
            opening: 4,
            ..contest("level:6", "level:1")
        };
        assert!(hold::<Othello>(&contest, 0..100, &timeless(), &drop).unwrap().results[0] >= 90);
    }

    #[test]
    fn monte_carlo_and_each_games_evaluator_beat_weaker_play() {
        fn wins<G: Game>(first: &str, second: &str) -> u64 {
            hold::<G>(
                &Contest {
                    alternates: true,
                    ..contest(first, second)
                },
                0..20,
                &timeless(),
                &drop,
            )
            .unwrap()
            .results[0]
        }
        assert!(wins::<ConnectFour>("mcts:500", "random") >= 19);
        assert!(wins::<LastCoin>("mcts", "random") >= 18);
        assert!(wins::<ConnectFour>("negamax:4", "negamax:4:flat") >= 14);
        assert!(wins::<Gomoku>("negamax:2", "negamax:2:flat") >= 19);
        assert!(wins::<Othello>("negamax:3", "negamax:3:discs") >= 17);
    }

    #[test]
    fn the_arena_depends_on_the_seed_and_not_on_the_threads() {
        let on = |threads, seed| {
            let contest = Contest {
                seed,
                keeps_games: true,
                ..contest("mcts:20", "random")
            };
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| hold::<Board>(&contest, 0..3000, &timeless(), &drop).unwrap())
        };
        assert_eq!(on(1, 5), on(3, 5));
        assert_ne!(on(1, 5), on(1, 6));
    }

    #[test]
    fn random_players_meet_the_known_odds() {
        let tally = hold::<Board>(&contest("random", "random"), 0..2_000_000, &timeless(), &drop).unwrap();
        for (kind, odds) in [737.0 / 1260.0, 121.0 / 420.0].into_iter().enumerate() {
            let [low, high] = tally.interval(kind);
            assert!(
                high - low < 0.002 && (2.0 * low - high..2.0 * high - low).contains(&odds),
                "{low} {high}"
            );
        }
    }
}
