//! The class's tournament, which is played one game at a time and paced as a show.

use std::time::Duration;

use super::grading::SLICE_INSTRUCTIONS;
use super::message::{ContestView, ReplayedGame, TeamStanding};
use super::ranking::{self, Verdict};
use super::roster::Roster;
use crate::classroom::problem::WorkshopProblem;
use crate::classroom::storage::workshop::{StoredTournament, TeamId, TournamentEntry};
use crate::games::contests::tournament;
use crate::games::contests::tournament::{Standing, TournamentGame};
use crate::games::players::Entrant;
use crate::games::players::aseba_script::Script;
use crate::games::players::strength::{Strength, StrengthMeter};
use crate::games::rules::Cell;
use crate::games::runtime_game::schedule::{Pairing, Schedule};
use crate::games::runtime_game::{GameList, schedule};
use crate::games::search::Control;

/// The number of games between each pair of teams. Each team moves first twice, which gives a player that uses chance
/// more than one try.
const GAMES_OF_A_PAIR: u64 = 4;
/// The games are shown in this many rounds, which is also how often each pair of teams meets. The games could all be
/// played at once, but a class likes to watch the standings change.
const ROUNDS: usize = GAMES_OF_A_PAIR as usize;
/// How long each round is shown. The page plays the round's featured games within this time.
const ROUND_TIME: Duration = Duration::from_secs(3);
const FEATURED_GAMES: usize = 3;

pub struct ClassTournament {
    /// The tournament's number within its class, from 1.
    pub number: u32,
    stored: StoredTournament,
    length: usize,
    /// The state that is needed to finish the tournament. `None` once the result is known.
    running: Option<Running>,
    /// The standings by points, as they were last computed and as they were before that.
    standings: Vec<Standing>,
    earlier_standings: Vec<Standing>,
    /// How many games the standings include.
    counted: usize,
    are_mostly_repeats: bool,
    featured: Vec<ReplayedGame>,
}

struct Running {
    schedule: Schedule,
    entrants: Vec<Entrant>,
    /// Each entrant's script. It is `None` if the source does not compile.
    scripts: Vec<Option<Script>>,
    meter: StrengthMeter,
    /// The number of rounds that have been shown or are being shown, and the time at which the last of them ends.
    rounds: usize,
    end_of_round: Duration,
}

impl ClassTournament {
    /// Begins a round-robin tournament among the teams that have handed in.
    pub fn begin(number: u32, roster: &Roster, seed: u64) -> Result<Self, WorkshopProblem> {
        let mut stored = StoredTournament::default();
        let (mut entrants, mut scripts) = (Vec::new(), Vec::new());
        for (id, team) in &roster.teams {
            let team = &team.stored;
            let Some(hand_in) = team.counting_hand_in() else {
                continue;
            };
            let program = Script::or_broken(&team.name, &hand_in.player.source);
            entrants.push(Entrant::of_program(program, None));
            scripts.push(Script::of_source(&team.name, &hand_in.player.source).ok());
            stored.teams.push(*id);
            let copies = roster
                .hand_ins()
                .filter(|other| other.player.has_the_program_of(&hand_in.player));
            stored.entries.push(TournamentEntry {
                first_handed_in: copies.filter_map(|copy| copy.sequence).min(),
                hand_in: team.counting,
                strength: None,
            });
        }
        if entrants.len() < 2 {
            return Err(WorkshopProblem::TooFewHandIns);
        }
        let schedule = Schedule {
            pairing: Pairing::RoundRobin,
            seed,
            opening: 0,
        };
        Ok(Self {
            length: (schedule::pairs(entrants.len()) * GAMES_OF_A_PAIR) as usize,
            running: Some(Running {
                schedule,
                entrants,
                scripts,
                meter: StrengthMeter::default(),
                rounds: 0,
                end_of_round: Duration::ZERO,
            }),
            ..Self::of(number, stored)
        })
    }

    /// Restores a stored tournament. Returns `None` if the data is invalid, for example because the file was edited.
    pub fn restore(number: u32, stored: StoredTournament) -> Option<Self> {
        let makes_sense = |game: &TournamentGame| {
            game.players.iter().all(|player| *player < stored.teams.len())
                && game.result.moves.iter().all(|chosen| *chosen < 9)
                && game.result.winner.is_none_or(|seat| seat < 2)
        };
        let has_plausible_size = (2..=super::roster::MAX_TEAMS_WITH_LATECOMERS).contains(&stored.teams.len());
        (has_plausible_size && stored.games.iter().all(makes_sense)).then(|| Self::of(number, stored))
    }

    fn of(number: u32, stored: StoredTournament) -> Self {
        let mut contest = Self {
            number,
            length: stored.games.len(),
            stored,
            running: None,
            standings: Vec::new(),
            earlier_standings: Vec::new(),
            counted: 0,
            are_mostly_repeats: false,
            featured: Vec::new(),
        };
        contest.count();
        contest
    }

    fn count(&mut self) {
        let games = &self.stored.games;
        let standings = tournament::standings(self.stored.teams.len(), games);
        self.earlier_standings = std::mem::replace(&mut self.standings, standings);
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

    /// Does one short piece of the tournament's work, and returns whether there was any to do.
    pub fn step(&mut self, now: Duration) -> bool {
        let Some(running) = &mut self.running else { return false };
        let games_per_round = self.length / ROUNDS;
        if self.stored.games.len() < games_per_round * running.rounds {
            self.play_next_game(games_per_round, now);
        } else if running.rounds < ROUNDS && now >= running.end_of_round {
            running.rounds += 1;
            self.count();
        } else if let Some(player) = self.stored.entries.iter().position(|entry| entry.strength.is_none()) {
            self.measure(player);
        } else if now >= running.end_of_round {
            self.running = None;
            self.featured.clear();
            self.count();
        } else {
            return false;
        }
        true
    }

    /// Plays the next game. After the last game of a round, begins to show that round.
    fn play_next_game(&mut self, games_per_round: usize, now: Duration) {
        let Some(running) = &mut self.running else { return };
        let without_a_clock = Control::new(|| Duration::ZERO);
        let number = self.stored.games.len() as u64;
        let game = TournamentGame::play(
            &*GameList::tictactoe(),
            &running.entrants,
            &running.schedule,
            number,
            without_a_clock,
        );
        let game = game.ok().flatten();
        self.stored
            .games
            .push(game.expect("scripts play tic-tac-toe, and nothing stops them"));
        if !self.stored.games.len().is_multiple_of(games_per_round) {
            return;
        }
        running.end_of_round = now + ROUND_TIME;
        // Each round features other pairs of teams, spread over the whole class.
        let stride = games_per_round.div_ceil(FEATURED_GAMES);
        let first = self.stored.games.len() - games_per_round + running.rounds * stride / ROUNDS % stride;
        let featured = self.stored.games[first..].iter().step_by(stride);
        self.featured = featured.map(|game| self.replayed(game)).collect();
    }

    fn measure(&mut self, player: usize) {
        let Some(running) = &mut self.running else { return };
        let strength = match &running.scripts[player] {
            Some(script) => running.meter.advance(script, SLICE_INSTRUCTIONS),
            None => Some(Strength::default()),
        };
        if strength.is_some() {
            running.meter = StrengthMeter::default();
            self.stored.entries[player].strength = strength;
        }
    }

    /// Picks the champion among the teams that share the first place. Returns false if no teams share it.
    pub fn draw_lots(&mut self, roster: &Roster, random: u64) -> bool {
        let view = self.view(roster);
        if view.verdict != Some(Verdict::Equal) {
            return false;
        }
        let equal_teams = view.standings.partition_point(|team| team.standing.rank == 1);
        self.stored.drawn_by_lot = Some(view.standings[(random % equal_teams as u64) as usize].team);
        true
    }

    /// The games between two teams, with identical games listed only once.
    pub fn games_between(&self, pair: [TeamId; 2]) -> Vec<ReplayedGame> {
        let games = tournament::different_games(&self.stored.games).map(|game| self.replayed(game));
        games
            .filter(|game| game.teams.iter().all(|team| pair.contains(team)))
            .collect()
    }

    fn replayed(&self, game: &TournamentGame) -> ReplayedGame {
        let teams = game.players.map(|player| self.stored.teams[player]);
        ReplayedGame {
            teams,
            moves: game.result.moves.iter().copied().map(Cell::of_move).collect(),
            winner: game.result.winner.map(|seat| teams[seat]),
            forfeit: game.result.forfeit.clone(),
            second_forfeit: game.result.second_forfeit.clone(),
        }
    }

    /// The tournament's progress and standings, with the teams' current names. A team that has been removed is left
    /// out, but its games still count.
    pub fn view(&self, roster: &Roster) -> ContestView {
        let mut standings: Vec<_> = self
            .standings
            .iter()
            .filter_map(|one| self.team_standing(one, roster))
            .collect();
        ranking::rank(&mut standings, self.stored.drawn_by_lot);
        for (row, team) in standings.iter_mut().enumerate() {
            let earlier_row = self
                .earlier_standings
                .iter()
                .position(|one| one.player == team.standing.player);
            team.climbed = earlier_row
                .filter(|_| self.is_running())
                .map_or(0, |earlier| earlier as i32 - row as i32);
        }
        ContestView {
            number: self.number,
            played: self.counted,
            games: self.length,
            mostly_repeats: self.are_mostly_repeats,
            featured: self.featured.clone(),
            verdict: ranking::verdict(&standings, self.stored.drawn_by_lot).filter(|_| !self.is_running()),
            standings,
        }
    }

    fn team_standing(&self, standing: &Standing, roster: &Roster) -> Option<TeamStanding> {
        let id = self.stored.teams[standing.player];
        let team = &roster.teams.get(&id)?.stored;
        let entry = self.stored.entries.get(standing.player).cloned().unwrap_or_default();
        // A player that uses chance can pass the search for a lost game, and then lose a game in the tournament.
        let strength = entry.strength.map(|strength| Strength {
            cannot_lose: strength.cannot_lose && standing.losses == 0,
            ..strength
        });
        Some(TeamStanding {
            team: id,
            name: team.name.clone(),
            mark: team
                .hand_ins
                .get(entry.hand_in)
                .and_then(|hand_in| hand_in.player.mark.clone()),
            hand_in: entry.hand_in.saturating_add(1),
            strength: strength.filter(|_| !self.is_running()),
            first_handed_in: entry.first_handed_in,
            climbed: 0,
            standing: standing.clone(),
        })
    }
}
