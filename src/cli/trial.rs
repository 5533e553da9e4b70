//! `morpion trial`: plays many simulated matches, and reports statistics on the legibility and speed of the drawing.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Instant;

use rayon::prelude::*;
use serde::Serialize;

use super::Failure;
use super::common_options::Common;
use super::console::{fail_if_interrupted, print, progress_bar, thread_pool};
use super::language::language;
use super::options::{self, MarkOptions, SimulationOptions};
use super::output_files::{self, OutputKind};
use crate::campaign::ink_trial::{Trial, TrialResult};
use crate::classroom::problem::{CommandProblem, Problem};
use crate::robots::sheet::legibility::Verdict;
use crate::robots::sheet::svg;
use crate::robots::table::Cause;
use crate::simulator::simulated_table::TableSetup;

const PICTURES: [&str; 2] = ["median.svg", "worst.svg"];
/// The number of matches that are played a second time, with a person against the computer, to measure
/// `seconds_from_waiting`.
const MATCHES_FROM_WAITING: usize = 25;

#[derive(clap::Args)]
pub struct Arguments {
    /// How many matches, each with robots of its own
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    matches: u64,
    /// Games in each match, on fresh sheets
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    games: u32,
    /// The first match's seed. `play --sim --cross negamax --square negamax --seed N` shows the same match
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Use the master.aesl and drawer.aesl in this folder
    #[arg(long, value_name = "DIR")]
    programs: Option<PathBuf>,
    /// Do not calibrate a drawer that finds its own way. A guided one is never calibrated
    #[arg(long)]
    uncalibrated: bool,
    /// Flash the robots, and let them play with no host
    #[arg(long, conflicts_with_all = ["cross_mark", "square_mark"])]
    standalone: bool,
    /// How many sides people play, on the master's buttons. A guided drawer clears the board for each of their turns
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u8).range(0..=2))]
    people: u8,
    /// Save the median and the worst sheet in this folder
    #[arg(long, value_name = "DIR")]
    pictures: Option<PathBuf>,
    /// How many matches to play at a time [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    marks: MarkOptions,
    #[command(flatten)]
    simulation: SimulationOptions,
}

#[derive(Serialize)]
struct Percentiles {
    median: f64,
    p95: f64,
    max: f64,
}

impl Percentiles {
    fn of_means<'a>(series: impl IntoIterator<Item = &'a Vec<f64>>) -> Option<Self> {
        let series = series.into_iter().filter(|values| !values.is_empty());
        Self::of(series.map(|values| values.iter().sum::<f64>() / values.len() as f64))
    }

    fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<f64> = values.collect();
        values.sort_by(f64::total_cmp);
        let last = values.len().checked_sub(1)?;
        let at = |share: f64| (values[(last as f64 * share).ceil() as usize] * 100.0).round() / 100.0;
        Some(Self {
            median: at(0.5),
            p95: at(0.95),
            max: at(1.0),
        })
    }
}

impl std::fmt::Display for Percentiles {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            out,
            "median {:.1}, 95th percentile {:.1}, at most {:.1}",
            self.median, self.p95, self.max
        )
    }
}

/// Statistics over the games that have the same number in their matches: all first games, or all second games, and so
/// on.
#[derive(Serialize)]
struct RoundSummary {
    finished: usize,
    legible: usize,
    stray_mm: Option<Percentiles>,
    stray_with_blots_mm: Option<Percentiles>,
    gap_mm: Option<Percentiles>,
}

#[derive(Serialize)]
struct TrialSummary {
    matches: usize,
    games: Vec<RoundSummary>,
    stopped: BTreeMap<Cause, Vec<u64>>,
    /// The seeds of the matches that produced an illegible sheet without the table stopping to report a problem.
    illegible: Vec<u64>,
    /// Any other failures that the table did not report, keyed by the match's seed.
    wrong: BTreeMap<u64, String>,
    seconds_until_ready: Option<Percentiles>,
    /// The distribution, over the matches, of each match's mean time for a move.
    seconds_a_move: Option<Percentiles>,
    /// Like `seconds_a_move`, but only for moves that the drawer begins at its waiting place, clear of the board. Only
    /// a drawer that the host guides has a waiting place.
    seconds_from_waiting: Option<Percentiles>,
    beyond_sheet_mm: f64,
    longest_handler: u32,
    simulated_seconds: f64,
    seconds: f64,
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let setup = arguments.simulation.table(0)?;
    let mut programs = options::programs(arguments.programs.as_deref())?;
    if arguments.standalone {
        programs = programs.standalone()?;
    }
    if !arguments.marks.marks().are_usual() && !programs.is_guided() {
        return Err(Problem::NoOwnMarks.into());
    }
    let mut pictures = Vec::new();
    for path in arguments
        .pictures
        .iter()
        .flat_map(|folder| PICTURES.map(|name| folder.join(name)))
    {
        pictures.push(common.output(&path, OutputKind::Sheet).creating_folders().check()?);
    }
    let trial = |seed| Trial {
        people: arguments.people.into(),
        setup: TableSetup { seed, ..setup.clone() },
        programs: programs.clone(),
        is_calibrated: !arguments.uncalibrated && !programs.is_guided(),
        is_standalone: arguments.standalone,
        games: arguments.games,
        marks: arguments.marks.marks(),
    };
    let threads = thread_pool(arguments.threads)?;
    let bar = progress_bar(arguments.matches);
    let began = Instant::now();
    let seeds = (0..arguments.matches)
        .into_par_iter()
        .map(|index| arguments.seed.wrapping_add(index));
    let reports: Vec<(u64, TrialResult)> = threads.install(|| {
        seeds
            .map(|seed| {
                (
                    seed,
                    TrialResult {
                        ink: Vec::new(),
                        ..trial(seed).run()
                    },
                )
            })
            .inspect(|_| bar.inc(1))
            .collect()
    });
    bar.finish_and_clear();
    let mut summary = summarise(&reports, arguments.games, began.elapsed().as_secs_f64());
    if programs.is_guided() {
        let against_a_person = |(seed, _): &(u64, TrialResult)| {
            Trial {
                people: 1,
                games: 1,
                ..trial(*seed)
            }
            .run()
            .seconds_from_waiting()
        };
        let paces: Vec<Vec<f64>> = threads.install(|| {
            reports
                .par_iter()
                .take(MATCHES_FROM_WAITING)
                .map(against_a_person)
                .collect()
        });
        summary.seconds_from_waiting = Percentiles::of_means(&paces);
    }

    if !pictures.is_empty() {
        let mut ranked: Vec<(f64, u64)> = reports
            .iter()
            .filter_map(|(seed, report)| Some((report.verdicts.last()?.stray_mm, *seed)))
            .collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut drafts = Vec::new();
        for (file, found) in pictures.iter().zip([ranked.get(ranked.len() / 2), ranked.last()]) {
            if let Some((_, seed)) = found {
                drafts.push(file.draft(svg::render(setup.page, language(), &trial(*seed).run().ink))?);
            }
        }
        fail_if_interrupted()?;
        output_files::commit(drafts)?;
    }
    if common.json {
        print(serde_json::json!(summary))?;
    } else {
        show(&summary)?;
    }
    if summary.wrong.is_empty() {
        Ok(())
    } else {
        Err(CommandProblem::MatchesWentWrong(summary.wrong.len()).into())
    }
}

fn summarise(reports: &[(u64, TrialResult)], games: u32, seconds: f64) -> TrialSummary {
    let all = || reports.iter().map(|(_, report)| report);
    let round = |game: usize| {
        let verdicts = || all().filter_map(|report| report.verdicts.get(game));
        let spread = |figure: fn(&Verdict) -> f64| Percentiles::of(verdicts().map(figure));
        RoundSummary {
            finished: verdicts().count(),
            legible: verdicts().filter(|verdict| verdict.legible).count(),
            stray_mm: spread(|verdict| verdict.stray_mm),
            stray_with_blots_mm: spread(|verdict| verdict.stray_with_blots_mm),
            gap_mm: spread(|verdict| verdict.gap_mm),
        }
    };
    let mut stopped: BTreeMap<Cause, Vec<u64>> = BTreeMap::new();
    for (seed, report) in reports {
        if let Some(cause) = report.stop {
            stopped.entry(cause).or_default().push(*seed);
        }
        tracing::info!(seed, stop = ?report.stop, refusal = ?report.refusal, verdicts = ?report.verdicts);
    }
    let is_silently_illegible =
        |report: &TrialResult| report.stop.is_none() && report.verdicts.iter().any(|verdict| !verdict.legible);
    TrialSummary {
        matches: reports.len(),
        games: (0..games as usize).map(round).collect(),
        stopped,
        illegible: reports
            .iter()
            .filter(|(_, report)| is_silently_illegible(report))
            .map(|(seed, _)| *seed)
            .collect(),
        wrong: reports
            .iter()
            .filter_map(|(seed, report)| Some((*seed, report.wrong.clone()?)))
            .collect(),
        seconds_until_ready: Percentiles::of(all().filter_map(|report| report.ready_seconds)),
        seconds_a_move: Percentiles::of_means(all().map(|report| &report.move_seconds)),
        seconds_from_waiting: None,
        beyond_sheet_mm: all().map(|report| report.beyond_sheet_mm).fold(0.0, f64::max).round(),
        longest_handler: all().map(|report| report.longest_handler).max().unwrap_or(0),
        simulated_seconds: all().map(|report| report.simulated.as_secs_f64()).sum::<f64>().round(),
        seconds,
    }
}

fn show(summary: &TrialSummary) -> Result<(), Failure> {
    let line = |label: &str, text: &dyn std::fmt::Display| print(format_args!("{label:<22}{text}"));
    let spread =
        |label: &str, spread: &Option<Percentiles>| spread.as_ref().map_or(Ok(()), |spread| line(label, spread));
    let seeds = |seeds: &[u64]| {
        let first: Vec<String> = seeds.iter().take(6).map(u64::to_string).collect();
        format!(
            "{} (seeds {}{})",
            seeds.len(),
            first.join(", "),
            if seeds.len() > 6 { ", ..." } else { "" }
        )
    };
    for (game, round) in (1..)
        .zip(&summary.games)
        .filter(|(game, _)| *game <= 3 || *game == summary.games.len())
    {
        line(
            &format!("Game {game}"),
            &format_args!(
                "{} of {} finished, {} legible",
                round.finished, summary.matches, round.legible
            ),
        )?;
        spread("  stray, mm", &round.stray_mm)?;
        spread("  with blots, mm", &round.stray_with_blots_mm)?;
        spread("  gap, mm", &round.gap_mm)?;
    }
    for (cause, stopped) in &summary.stopped {
        line(
            "Stopped",
            &format_args!(
                "{}: {}",
                serde_json::json!(cause).as_str().unwrap_or_default(),
                seeds(stopped)
            ),
        )?;
    }
    if !summary.illegible.is_empty() {
        line("Illegible, unnoticed", &seeds(&summary.illegible))?;
    }
    for (seed, wrong) in summary.wrong.iter().take(20) {
        line("Wrong", &format_args!("seed {seed}: {wrong}"))?;
    }
    spread("Seconds until ready", &summary.seconds_until_ready)?;
    spread("Seconds a move", &summary.seconds_a_move)?;
    spread("Seconds from waiting", &summary.seconds_from_waiting)?;
    line("Pen beyond the sheet", &format_args!("{} mm", summary.beyond_sheet_mm))?;
    line(
        "Longest handler",
        &format_args!("{} instructions", summary.longest_handler),
    )?;
    line(
        "Simulated",
        &format_args!("{} s in {:.1} s", summary.simulated_seconds, summary.seconds),
    )
}
