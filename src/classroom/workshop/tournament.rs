//! The class's tournament, which is played one game at a time.

use std::time::Duration;

use super::message::{ContestView, ReplayedGame, TeamStanding};
use super::roster::Roster;
use crate::classroom::problem::WorkshopProblem;
use crate::classroom::storage::workshop::{StoredTournament, TeamId};
use crate::games::contests::tournament;
use crate::games::contests::tournament::{Standing, TournamentGame};
use crate::games::players::Entrant;
use crate::games::players::aseba_script::Script;
use crate::games::rules::Cell;
use crate::games::runtime_game::schedule::{Pairing, Schedule};
use crate::games::runtime_game::{GameList, schedule};
use crate::games::search::Control;

/// The number of games between each pair of teams. Each team moves first twice, which gives a player that uses chance
/// more than one try.
const GAMES_OF_A_PAIR: u64 = 4;
/// The time over which the tournament's games are spread. They could be played at once, but a class likes to watch the
/// standings change.
const DURATION: Duration = Duration::from_secs(5);
/// How many times the standings are recomputed during a tournament.
const UPDATES: usize = 10;

pub struct ClassTournament {
    stored: StoredTournament,
    length: usize,
    /// The state that is needed to play the remaining games. `None` once every game has been played.
    running: Option<Running>,
    standings: Vec<Standing>,
    /// How many games were included when `standings` was last computed.
    counted: usize,
    are_mostly_repeats: bool,
}

struct Running {
    schedule: Schedule,
    entrants: Vec<Entrant>,
    began: Duration,
}

impl ClassTournament {
    /// Begins a round-robin tournament among the teams that have handed in.
    pub fn begin(roster: &Roster, seed: u64, now: Duration) -> Result<Self, WorkshopProblem> {
        let entrants = roster.teams.iter().filter_map(|(id, team)| {
            let program = Script::or_broken(&team.stored.name, &team.stored.hand_in.as_ref()?.source);
            Some((*id, Entrant::of_program(program, None)))
        });
        let (teams, entrants): (Vec<_>, Vec<_>) = entrants.unzip();
        if teams.len() < 2 {
            return Err(WorkshopProblem::TooFewHandIns);
        }
        let schedule = Schedule {
            pairing: Pairing::RoundRobin,
            seed,
            opening: 0,
        };
        let games = Vec::new();
        Ok(Self {
            length: (schedule::pairs(teams.len()) * GAMES_OF_A_PAIR) as usize,
            running: Some(Running {
                schedule,
                entrants,
                began: now,
            }),
            ..Self::of(StoredTournament { teams, games })
        })
    }

    /// Restores a stored tournament. Returns `None` if the data is invalid, for example because the file was edited.
    pub fn restore(stored: StoredTournament) -> Option<Self> {
        let makes_sense = |game: &TournamentGame| {
            game.players.iter().all(|player| *player < stored.teams.len())
                && game.result.moves.iter().all(|chosen| *chosen < 9)
                && game.result.winner.is_none_or(|seat| seat < 2)
        };
        (stored.teams.len() >= 2 && stored.games.iter().all(makes_sense)).then(|| Self::of(stored))
    }

    fn of(stored: StoredTournament) -> Self {
        let mut contest = Self {
            length: stored.games.len(),
            stored,
            running: None,
            standings: Vec::new(),
            counted: 0,
            are_mostly_repeats: false,
        };
        contest.count();
        contest
    }

    fn count(&mut self) {
        let games = &self.stored.games;
        self.standings = tournament::standings(self.stored.teams.len(), games);
        self.counted = games.len();
        self.are_mostly_repeats =
            tournament::are_mostly_repeats(tournament::different_games(games).count(), games.len());
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub fn stored(&self) -> &StoredTournament {
        &self.stored
    }

    /// Plays the next game if it is due, and returns whether a game was played.
    pub fn play_next_game(&mut self, now: Duration) -> bool {
        let Some(Running {
            schedule,
            entrants,
            began,
        }) = &self.running
        else {
            return false;
        };
        let number = self.stored.games.len() as u64;
        if now < *began + DURATION.mul_f64(number as f64 / self.length as f64) {
            return false;
        }
        let without_a_clock = Control::new(|| Duration::ZERO);
        let game = TournamentGame::play(&*GameList::tictactoe(), entrants, schedule, number, without_a_clock);
        self.stored.games.push(
            game.ok()
                .flatten()
                .expect("scripts play tic-tac-toe, and nothing stops them"),
        );
        let played = self.stored.games.len();
        if played == self.length {
            self.running = None;
        }
        if played == self.length || (played - self.counted) * UPDATES >= self.length {
            self.count();
        }
        true
    }

    pub fn standing_of(&self, team: TeamId) -> Option<&Standing> {
        self.standings
            .iter()
            .find(|standing| self.stored.teams[standing.player] == team)
    }

    /// The games between two teams, with identical games listed only once.
    pub fn games_between(&self, pair: [TeamId; 2]) -> Vec<ReplayedGame> {
        let replayed = |game: &TournamentGame| {
            let teams = game.players.map(|player| self.stored.teams[player]);
            teams.iter().all(|team| pair.contains(team)).then(|| ReplayedGame {
                teams,
                moves: game.result.moves.iter().copied().map(Cell::of_move).collect(),
                winner: game.result.winner.map(|seat| teams[seat]),
                forfeit: game.result.forfeit.clone(),
                second_forfeit: game.result.second_forfeit.clone(),
            })
        };
        tournament::different_games(&self.stored.games)
            .filter_map(replayed)
            .collect()
    }

    /// The tournament's progress and standings, with the teams' current names. A team that has been removed is left
    /// out, but its games still count.
    pub fn view(&self, roster: &Roster) -> ContestView {
        let named = |standing: &Standing| {
            let id = self.stored.teams[standing.player];
            let team = &roster.teams.get(&id)?.stored;
            Some(TeamStanding {
                team: id,
                name: team.name.clone(),
                mark: team.hand_in.as_ref().and_then(|hand_in| hand_in.mark.clone()),
                standing: standing.clone(),
            })
        };
        ContestView {
            played: self.counted,
            games: self.length,
            mostly_repeats: self.are_mostly_repeats,
            standings: self.standings.iter().filter_map(named).collect(),
        }
    }
}
