//! `morpion tournament`: plays a round robin between players, and rates them.

use std::path::PathBuf;
use std::time::Instant;

use rayon::prelude::*;
use serde_json::json;

use super::{GameOption, PLAYERS, note_repeats, refuse_people, until_interrupted};
use crate::classroom::problem::UsageProblem;
use crate::classroom::storage::csv_export;
use crate::cli::common_options::Common;
use crate::cli::console::{fail_if_interrupted, print, progress_bar, thread_pool};
use crate::cli::language::{translate, translated};
use crate::cli::output_files::OutputKind;
use crate::cli::output_streams::{printable, tell};
use crate::cli::players::PlayerOptions;
use crate::cli::{Failure, hand_ins};
use crate::games::contests::tournament::{self, Standing, TournamentGame};
use crate::games::players::Entrant;
use crate::games::runtime_game::schedule;
use crate::games::runtime_game::schedule::{Pairing, Schedule};
use crate::native::interrupt;

const MAX_PLAYERS: usize = 200;
/// The most games in a tournament. It is limited because all games are kept in memory, to detect repeated games.
const MAX_GAMES: u64 = 1_000_000;

#[derive(clap::Args)]
#[command(after_help = PLAYERS)]
pub struct Arguments {
    #[command(flatten)]
    game: GameOption,
    /// The players. A folder stands for the players in it, at any depth
    #[arg(value_name = "PLAYER", required = true)]
    players: Vec<String>,
    /// How many games each pair plays, beginning in turn
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..=MAX_GAMES))]
    games: u64,
    /// Begin each game with this many random moves
    #[arg(long, value_name = "MOVES", default_value_t = 0)]
    opening: u32,
    /// For a repeatable result
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many games to play at a time [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Save the standings for a spreadsheet
    #[arg(long, value_name = "FILE.csv")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    options: PlayerOptions,
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let position = arguments.game.position(&[], common)?;
    if position.seats() != 2 {
        return Err(UsageProblem::TournamentOfPairs.into());
    }
    refuse_people(&arguments.players)?;
    let entries = hand_ins::find(&arguments.players)?;
    let schedule = Schedule {
        pairing: Pairing::RoundRobin,
        seed: super::seed(arguments.seed),
        opening: arguments.opening,
    };
    let length = schedule::pairs(entries.len()) * arguments.games;
    if !(2..=MAX_PLAYERS).contains(&entries.len()) || length > MAX_GAMES {
        return Err(UsageProblem::TournamentSize.into());
    }
    let mut entrants = Vec::new();
    for entry in &entries {
        let entrant = arguments.options.entrant_even_if_broken(entry, &*position)?;
        entrant.check(&*position)?;
        entrants.push(entrant);
    }
    let csv = common.checked_output(arguments.csv.as_deref(), OutputKind::Standings)?;
    let threads = thread_pool(arguments.threads)?;
    interrupt::catch()?;

    let bar = progress_bar(length);
    let began = Instant::now();
    let play = |number: usize| {
        let game = TournamentGame::play(&*position, &entrants, &schedule, number as u64, until_interrupted());
        bar.inc(1);
        game.transpose()
    };
    let numbers = (0..length as usize).into_par_iter().with_max_len(1);
    let games = numbers.filter(|_| !interrupt::is_raised()).filter_map(play);
    let games: Vec<TournamentGame> = threads.install(|| games.collect::<Result<_, _>>())?;
    let seconds = began.elapsed().as_secs_f64();
    bar.finish_and_clear();
    let is_complete = games.len() as u64 == length;
    if !is_complete {
        tell(translate!("contest.interrupted", played = games.len(), games = length));
    }

    let names = distinct_names(&entrants);
    let standings = tournament::standings(entrants.len(), &games);
    let different = tournament::different_games(&games).count();
    // The standings are printed even if their file cannot be written.
    let saved = csv.filter(|_| is_complete).map_or(Ok(()), |file| {
        let rows = standings
            .iter()
            .map(|one| csv_export::standing_row(&names[one.player], Some(one)));
        file.write(csv_export::to_csv(&csv_export::STANDINGS, rows))
    });
    if common.json {
        let named = |standing: &Standing| {
            let mut entry = json!(standing);
            entry["name"] = json!(names[standing.player]);
            entry["forfeit_reason"] = json!(standing.reason.as_ref().map(|reason| reason.english()));
            entry
        };
        print(json!({
            "standings": standings.iter().map(named).collect::<Vec<_>>(),
            "games": games.len(),
            "complete": is_complete,
            "different_games": different,
            "mostly_repeats": tournament::are_mostly_repeats(different, games.len()),
            "seed": schedule.seed,
        }))?;
    } else {
        print_table(&standings, &names)?;
        print(translate!(
            "contest.summary",
            games = games.len(),
            seconds = format!("{seconds:.2}"),
            seed = schedule.seed
        ))?;
    }
    note_repeats(different, games.len());
    if is_complete { saved } else { fail_if_interrupted() }
}

/// Returns the entrants' names, with a number added to any duplicate, since the same player may be entered twice.
fn distinct_names(entrants: &[Entrant]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for entrant in entrants {
        names.push(csv_export::numbered(&entrant.name, |name| {
            names.iter().any(|known| known == name)
        }));
    }
    names
}

fn print_table(standings: &[Standing], names: &[String]) -> Result<(), Failure> {
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let row = |[rank, name, wins, draws, losses, forfeits, rating, interval]: [&dyn std::fmt::Display; 8]| {
        print(format_args!(
            "{rank:>3}  {name:width$} {wins:>7} {draws:>7} {losses:>7} {forfeits:>8} {rating:>7}  {interval}"
        ))
    };
    row([
        &"",
        &"",
        &translate!("contest.wins"),
        &translate!("contest.draws"),
        &translate!("contest.losses"),
        &translate!("contest.forfeits"),
        &translate!("contest.rating"),
        &translate!("contest.interval"),
    ])?;
    for one in standings {
        let name = printable(&names[one.player]);
        let interval = match one.interval {
            [Some(low), Some(high)] => translate!("contest.range", low, high),
            [Some(low), None] => translate!("contest.at_least", low),
            [None, Some(high)] => translate!("contest.at_most", high),
            [None, None] => translate!("contest.unknown"),
        };
        row([
            &one.rank,
            &name,
            &one.wins,
            &one.draws,
            &one.losses,
            &one.forfeits,
            &one.rating,
            &interval,
        ])?;
    }
    for one in standings {
        if let Some(reason) = &one.reason {
            print(translate!(
                "contest.forfeit",
                name = printable(&names[one.player]),
                reason = translated(reason)
            ))?;
        }
    }
    Ok(())
}
