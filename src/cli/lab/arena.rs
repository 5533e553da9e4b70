//! `morpion arena`

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::time::Instant;

use serde_json::{Value, json};

use super::{GameOption, PLAYERS, note_repeats, refuse_people, until_interrupted};
use crate::cli::language::translated;
use crate::cli::players::{PlayerOptions, printable};
use crate::cli::{Common, Failure, options, print, progress_bar, tell, thread_pool};
use crate::lab::arena::{Contest, Played, Tally};
use crate::lab::game_list::Position;
use crate::lab::tournament::are_mostly_repeats;
use crate::platform::interrupt;
use crate::storage::{FileAction, failed_to};

/// How many exported games are held in memory at once.
const WAVE: u64 = 16_384;

#[derive(clap::Args)]
#[command(after_help = PLAYERS)]
pub struct Arguments {
    #[command(flatten)]
    game: GameOption,
    /// The player who begins
    first: String,
    /// The other player
    second: String,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..=1_000_000_000_000))]
    games: u64,
    /// For a repeatable result
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many games to play at a time [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Let the second player begin every other game
    #[arg(long)]
    alternate: bool,
    /// Begin each game with this many random moves
    #[arg(long, value_name = "MOVES", default_value_t = 0)]
    opening: u32,
    /// Write each game to this new file, as a line of JSON
    #[arg(long, value_name = "FILE.jsonl")]
    export: Option<PathBuf>,
    #[command(flatten)]
    options: PlayerOptions,
}

fn exported(game: &Played, contest: &Contest, position: &dyn Position) -> Value {
    json!({
        "game": position.name(),
        "seed": contest.seed,
        "number": game.number,
        "players": [contest.players[game.beginner].name(), contest.players[1 - game.beginner].name()],
        "forfeit": game.forfeit.as_ref().map(|reason| &reason.en),
        "random_moves": game.moves.len().min(contest.opening as usize),
        "moves": game.moves,
        "names": game.moves.iter().map(|chosen| position.move_name(*chosen)).collect::<Vec<_>>(),
        "result": game.winner.map_or(0, |winner| if winner == game.beginner { 1 } else { -1 }),
    })
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let position = arguments.game.position(&[], common)?;
    refuse_people(&[arguments.first.clone(), arguments.second.clone()])?;
    let contest = Contest {
        players: [
            arguments.options.entrant(&arguments.first)?,
            arguments.options.entrant(&arguments.second)?,
        ],
        seed: options::seed(arguments.seed),
        alternates: arguments.alternate,
        opening: arguments.opening,
        keeps_games: arguments.export.is_some(),
    };
    // A wrong name must not leave an empty file behind.
    for player in &contest.players {
        position.check(player)?;
    }
    let create = |path| {
        File::create_new(path)
            .map(|file| (BufWriter::new(file), path))
            .map_err(failed_to(FileAction::Create, path))
    };
    let mut export = arguments.export.as_deref().map(create).transpose()?;
    let threads = thread_pool(arguments.threads)?;
    interrupt::catch()?;

    let bar = progress_bar(arguments.games);
    let began = Instant::now();
    let mut total = Tally::default();
    while total.played() < arguments.games && !interrupt::is_raised() {
        let end = if export.is_some() {
            arguments.games.min(total.played() + WAVE)
        } else {
            arguments.games
        };
        let mut wave = threads.install(|| {
            position.arena(&contest, total.played()..end, until_interrupted(), &|games| {
                bar.inc(games);
            })
        })?;
        if let Some((file, path)) = &mut export {
            for game in wave.games.drain(..) {
                writeln!(file, "{}", exported(&game, &contest, &*position))
                    .map_err(failed_to(FileAction::Write, path))?;
            }
            file.flush().map_err(failed_to(FileAction::Write, path))?;
        }
        total = total.and(wave);
    }
    let seconds = began.elapsed().as_secs_f64();
    bar.finish_and_clear();
    if total.played() < arguments.games {
        tell(format_args!(
            "Interrupted after {} of {} games.",
            total.played(),
            arguments.games
        ));
    }
    report(&total, &contest, seconds, common)?;
    let (different, sampled) = total.different_games();
    note_repeats(different, sampled);
    Ok(())
}

fn report(total: &Tally, contest: &Contest, seconds: f64, common: &Common) -> Result<(), Failure> {
    let [first, second, draws] = total.results;
    if common.json {
        let (different, sampled) = total.different_games();
        let [first_reason, second_reason] = total.reasons.each_ref().map(|reason| Some(&reason.as_ref()?.en));
        return print(json!({
            "forfeits": { "first": total.forfeits[0], "second": total.forfeits[1] },
            "forfeit_reasons": { "first": first_reason, "second": second_reason },
            "different_games": different,
            "mostly_repeats": are_mostly_repeats(different, sampled),
            "first": first,
            "second": second,
            "draws": draws,
            "games": total.played(),
            "intervals": { "first": total.interval(0), "second": total.interval(1), "draws": total.interval(2) },
            "nodes": { "first": total.nodes[0], "second": total.nodes[1] },
            "seed": contest.seed,
            "seconds": seconds,
        }));
    }
    let names = [contest.players[0].name(), contest.players[1].name(), "draws"].map(printable);
    let width = names.iter().map(|name| name.len()).max().unwrap_or(0);
    print(format_args!(
        "{:width$} {:>10} {:>8} {:>16} {:>19}",
        "", "games", "share", "95 % interval", "positions searched"
    ))?;
    for (kind, name) in names.iter().enumerate() {
        let count = total.results[kind];
        let [low, high] = total.interval(kind).map(|share| share * 100.0);
        let share = 100.0 * count as f64 / total.played().max(1) as f64;
        let interval = format!("{low:.1} to {high:.1} %");
        let nodes = total.nodes.get(kind).map(u64::to_string).unwrap_or_default();
        print(format!("{name:width$} {count:>10} {share:>6.1} % {interval:>16} {nodes:>19}").trim_end())?;
    }
    for ((name, forfeits), reason) in names.iter().zip(total.forfeits).zip(&total.reasons) {
        if let Some(reason) = reason {
            print(format_args!("{name} forfeits {forfeits}: {}", translated(reason)))?;
        }
    }
    print(format_args!(
        "{} games in {seconds:.2} s, seed {}",
        total.played(),
        contest.seed
    ))
}
