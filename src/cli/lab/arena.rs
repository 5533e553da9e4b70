//! `morpion arena`: plays many games between the same players, and reports the results.

use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::time::Instant;

use serde_json::json;

use super::{GameOption, PLAYERS, note_repeats, refuse_people, until_interrupted};
use crate::cli::Failure;
use crate::cli::common_options::Common;
use crate::cli::console::{fail_if_interrupted, print, progress_bar, thread_pool};
use crate::cli::language::{translate, translated};
use crate::cli::output_files::{self, OutputKind};
use crate::cli::output_streams::{printable, tell};
use crate::cli::players::PlayerOptions;
use crate::games::contests::arena::{Arena, Tally};
use crate::games::contests::tournament::are_mostly_repeats;
use crate::games::contests::{export, single_game};
use crate::games::runtime_game::fast_series::Totals;
use crate::games::runtime_game::schedule::{Pairing, Schedule};
use crate::native::interrupt;

/// With `--export`, the number of games that are played and held in memory before they are written to the file.
const EXPORT_BATCH_GAMES: u64 = 4096;
/// The keys under which the JSON output gives each player's results, in the players' order.
const PLACES: [&str; 4] = ["first", "second", "third", "fourth"];

#[derive(clap::Args)]
#[command(after_help = PLAYERS)]
pub struct Arguments {
    #[command(flatten)]
    game: GameOption,
    /// The player who begins
    first: String,
    /// The other player
    second: String,
    /// Further players, for a game with more than two, such as pig:3
    more: Vec<String>,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..=1_000_000_000_000))]
    games: u64,
    /// For a repeatable result
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many games to play at a time [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Let the players begin in turn
    #[arg(long)]
    alternate: bool,
    /// Begin each game with this many random moves
    #[arg(long, value_name = "MOVES", default_value_t = 0)]
    opening: u32,
    /// Write each game to this file, as a line of JSON
    #[arg(long, value_name = "FILE.jsonl")]
    export: Option<PathBuf>,
    #[command(flatten)]
    options: PlayerOptions,
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let position = arguments.game.position(&[], common)?;
    let typed = [
        &[arguments.first.clone(), arguments.second.clone()],
        &arguments.more[..],
    ]
    .concat();
    refuse_people(&typed)?;
    single_game::check_seats(typed.len(), &*position)?;
    let contest = Arena {
        players: arguments.options.entrants_for(&typed, &*position)?,
        schedule: Schedule {
            seed: super::seed(arguments.seed),
            pairing: Pairing::of_arena(arguments.alternate),
            opening: arguments.opening,
        },
        keeps_games: arguments.export.is_some(),
    };
    for player in &contest.players {
        player.check(&*position)?;
    }
    let mut export = None;
    if let Some(file) = common.checked_output(arguments.export.as_deref(), OutputKind::Games)? {
        let draft = file.empty_draft()?;
        let writer = BufWriter::new(draft.open()?);
        export = Some((file, draft, writer));
    }
    let threads = thread_pool(arguments.threads)?;
    interrupt::catch()?;

    let bar = progress_bar(arguments.games);
    let began = Instant::now();
    let mut total = Tally::new(typed.len());
    while total.totals.games() < arguments.games && !interrupt::is_raised() {
        let end = if export.is_some() {
            arguments.games.min(total.totals.games() + EXPORT_BATCH_GAMES)
        } else {
            arguments.games
        };
        let mut batch = threads.install(|| {
            contest.hold(&*position, total.totals.games()..end, until_interrupted(), &|games| {
                bar.inc(games);
            })
        })?;
        if let Some((file, _, writer)) = &mut export {
            for game in batch.games.drain(..) {
                writeln!(writer, "{}", export::exported(&game, &contest, &*position))
                    .map_err(file.failed_to_write())?;
            }
            writer.flush().map_err(file.failed_to_write())?;
        }
        total = total.and(batch);
    }
    let seconds = began.elapsed().as_secs_f64();
    bar.finish_and_clear();
    let is_complete = total.totals.games() == arguments.games;
    let draft = export.map(|(_, draft, _)| draft);
    let saved = output_files::commit(draft.filter(|_| is_complete));
    if !is_complete {
        tell(translate!(
            "contest.interrupted",
            played = total.totals.games(),
            games = arguments.games
        ));
    }
    report(&total, &contest, seconds, is_complete, common)?;
    let (different, sampled) = total.different_games();
    note_repeats(different, sampled);
    if is_complete { saved } else { fail_if_interrupted() }
}

fn report(total: &Tally, contest: &Arena, seconds: f64, is_complete: bool, common: &Common) -> Result<(), Failure> {
    let Totals {
        wins,
        nodes,
        draws,
        void,
    } = &total.totals;
    let (games, seed) = (total.totals.games(), contest.schedule.seed);
    if common.json {
        let (different, sampled) = total.different_games();
        let mut line = json!({
            "different_games": different,
            "mostly_repeats": are_mostly_repeats(different, sampled),
            "players": contest.players.iter().map(|player| &player.name).collect::<Vec<_>>(),
            "wins": wins,
            "draws": draws,
            "void": void,
            "games": games,
            "complete": is_complete,
            "intervals": { "draws": total.interval(*draws) },
            "seed": seed,
            "seconds": seconds,
        });
        for (player, place) in PLACES.into_iter().enumerate().take(wins.len()) {
            let (forfeits, reason) = &total.forfeits[player];
            line[place] = json!(wins[player]);
            line["intervals"][place] = json!(total.interval(wins[player]));
            line["nodes"][place] = json!(nodes[player]);
            line["forfeits"][place] = json!(forfeits);
            line["forfeit_reasons"][place] = json!(reason.as_ref().map(|reason| reason.english()));
        }
        return print(line);
    }
    let names = contest
        .players
        .iter()
        .map(|player| printable(&player.name))
        .chain([translate!("contest.draws")])
        .chain((*void > 0).then(|| translate!("contest.void")));
    let names: Vec<String> = names.collect();
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    print(format_args!(
        "{:width$} {:>10} {:>8} {:>16} {:>19}",
        "",
        translate!("contest.games"),
        translate!("contest.share"),
        translate!("contest.interval"),
        translate!("contest.positions")
    ))?;
    for (row, (name, count)) in names.iter().zip(wins.iter().chain([draws, void])).enumerate() {
        let [low, high] = total.interval(*count).map(|share| share * 100.0);
        let share = 100.0 * *count as f64 / games.max(1) as f64;
        let interval = translate!(
            "contest.range",
            low = format!("{low:.1}"),
            high = format!("{high:.1} %")
        );
        let nodes = nodes.get(row).map(u64::to_string).unwrap_or_default();
        print(format!("{name:width$} {count:>10} {share:>6.1} % {interval:>16} {nodes:>19}").trim_end())?;
    }
    for (name, (forfeits, reason)) in names.iter().zip(&total.forfeits) {
        if let Some(reason) = reason {
            print(translate!(
                "contest.forfeit_count",
                name,
                forfeits,
                reason = translated(reason)
            ))?;
        }
    }
    print(translate!(
        "contest.summary",
        games,
        seconds = format!("{seconds:.2}"),
        seed
    ))
}
