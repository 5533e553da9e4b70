//! The fast loop for playing many games between the same searchers, which keeps only the totals. Games between random
//! players spend all their time here.

use std::ops::Range;

use rand::Rng;

use super::schedule::Schedule;
use crate::games::rules::general::{one_by_one, winner};
use crate::games::rules::{GeneralGame, Turn};
use crate::games::search::choose_move::MoveRequest;
use crate::games::search::search_result::SearchedMove;
use crate::games::search::{AgentError, Control, Plan};

pub struct Series<'a> {
    /// The search plan of each player.
    pub plans: &'a [Plan],
    pub schedule: Schedule,
    pub numbers: Range<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Totals {
    /// The number of games that each player has won.
    pub wins: Vec<u64>,
    pub nodes: Vec<u64>,
    pub draws: u64,
    /// The number of games that were forfeited and that nobody won.
    pub void: u64,
}

impl Totals {
    pub fn new(players: usize) -> Self {
        Self {
            wins: vec![0; players],
            nodes: vec![0; players],
            draws: 0,
            void: 0,
        }
    }

    pub fn games(&self) -> u64 {
        self.wins.iter().sum::<u64>() + self.draws + self.void
    }

    #[inline]
    pub fn count(&mut self, winner: Option<usize>) {
        match winner {
            Some(player) => self.wins[player] += 1,
            None => self.draws += 1,
        }
    }

    pub fn add(&mut self, other: &Self) {
        for player in 0..self.wins.len() {
            self.wins[player] += other.wins[player];
            self.nodes[player] += other.nodes[player];
        }
        self.draws += other.draws;
        self.void += other.void;
    }
}

/// Plays the games of `series` and adds their results to `totals`. Each game has the same moves as the `Duel` with the
/// same number and schedule. If `control` is stopped, only the games that are already finished count.
pub fn play<G: GeneralGame>(
    start: &G,
    series: &Series<'_>,
    control: Control<'_>,
    think: impl Fn(&G, &MoveRequest<'_>) -> Result<SearchedMove, AgentError>,
    totals: &mut Totals,
) -> Result<(), AgentError> {
    let players = start.seats();
    let mut own_rngs = Vec::new();
    for number in series.numbers.clone().take_while(|_| !control.is_stopped()) {
        let beginner = series.schedule.rotation(number, players);
        let player_at = |seat: usize| (seat + beginner).checked_sub(players).unwrap_or(seat + beginner);
        let seeds = series.schedule.seeds(number, players);
        let mut opening_moves_left = seeds.opening;
        let mut opening_rng = seeds.opening_rng();
        let mut chance_rng = seeds.chance_rng();
        let mut shared_rng = seeds.shared_rng();
        if G::HAS_SECRETS {
            own_rngs.clear();
            own_rngs.extend((0..players).map(|seat| seeds.seat_rng(seat)));
        }
        let mut game = start.clone();
        loop {
            let seat = match one_by_one(&game) {
                Turn::Seat(seat) => seat,
                Turn::Chance => {
                    game.play_chance(game.random_chance(chance_rng.next_u32()));
                    continue;
                }
                Turn::Over | Turn::Together => break,
            };
            let plan = &series.plans[player_at(seat)];
            let rng = if G::HAS_SECRETS {
                &mut own_rngs[seat]
            } else {
                &mut shared_rng
            };
            let chosen = if opening_moves_left > 0 {
                opening_moves_left -= 1;
                game.random_move(seat, opening_rng.next_u32())
            } else if plan.is_random() {
                game.random_move(seat, rng.next_u32())
            } else {
                let request = MoveRequest {
                    plan: *plan,
                    seat,
                    seed: rng.next_u64(),
                    control,
                };
                // Passing a copy lets the compiler keep `game` itself in registers.
                let found = think(&game.clone(), &request)?.found;
                totals.nodes[player_at(seat)] += found.nodes;
                if control.is_stopped() {
                    return Ok(());
                }
                found.best
            };
            game.play(seat, chosen);
        }
        totals.count(winner(&game).map(player_at));
    }
    Ok(())
}
