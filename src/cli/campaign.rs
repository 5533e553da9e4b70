//! `morpion campaign`: plays many simulated matches with injected faults, and reports those that went wrong.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;

use super::common_options::Common;
use super::console::{print, progress_bar};
use super::{Failure, options};
use crate::campaign::named_disturbances::{NamedAct, SweepKind};
use crate::campaign::sweep::{self, Moment};
use crate::campaign::{Findings, named_disturbances, random_lesson, term};
use crate::classroom::problem::{CommandProblem, UsageProblem};
use crate::robots::table::{Cause, Programs};

/// The most failed matches that the text output lists.
const LISTED: usize = 20;
const USUAL_INTERVAL_MS: u64 = 50;
/// The default time between two moments of a `--setup` sweep. It is longer than for other sweeps, because each attempt
/// starts again from the welcome screen and so takes much longer.
const SETUP_INTERVAL_MS: u64 = 500;

#[derive(clap::Args)]
#[command(after_help = "To see what happens in one match:
  MORPION_LOG=info morpion campaign --matches 1 --seed N
  MORPION_LOG=info morpion campaign --sweep --act NAME --at SECONDS
  MORPION_LOG=info morpion campaign --terms 1 --seed N")]
pub struct Arguments {
    /// How many matches to play, each with its own random robots, faults and human actions
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    matches: u64,
    /// Play this many school terms in place of single matches: many lessons each, with restarts and accidents between
    /// them
    #[arg(long, value_name = "N", conflicts_with_all = ["matches", "programs", "standalone", "sweep"], value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    terms: Option<u64>,
    /// The seed of the first match or term
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Use the master.aesl and drawer.aesl in this folder
    #[arg(long, value_name = "DIR")]
    programs: Option<PathBuf>,
    /// Flash the robots, and let them play with no host
    #[arg(long)]
    standalone: bool,
    /// Take one match, and try every disturbance (act) at every moment of it
    #[arg(long, conflicts_with = "matches")]
    sweep: bool,
    /// Sweep the setup on the page, up to the first mark, in place of a match
    #[arg(long, requires = "sweep", conflicts_with_all = ["matches", "standalone"])]
    setup: bool,
    /// The milliseconds from one moment of the sweep to the next [default: 50, or 500 with --setup]
    #[arg(long, value_name = "MS", requires = "sweep", conflicts_with = "matches", value_parser = clap::value_parser!(u64).range(10..=600_000))]
    every: Option<u64>,
    /// Try only this disturbance
    #[arg(long, value_name = "NAME", requires = "sweep", conflicts_with = "matches", value_parser = act_names())]
    act: Vec<String>,
    /// Try only the first moment from this time on
    #[arg(long, value_name = "SECONDS", requires = "sweep", conflicts_with = "matches", value_parser = options::seconds)]
    at: Option<Duration>,
}

fn act_names() -> PossibleValuesParser {
    let mut acts = named_disturbances::acts(SweepKind::Hosted);
    for act in named_disturbances::acts(SweepKind::Setup) {
        if acts.iter().all(|known| known.name != act.name) {
            acts.push(act);
        }
    }
    PossibleValuesParser::new(acts.into_iter().map(|act| PossibleValue::new(act.name).help(act.help)))
}

#[derive(Default, Serialize)]
struct CampaignSummary {
    matches: usize,
    mild: usize,
    unstopped: usize,
    /// How many matches stopped for each cause.
    stopped: BTreeMap<Cause, usize>,
    abandoned: usize,
    /// The number of matches with a mark that is in the right cell but illegible.
    illegible: usize,
    /// What went wrong in each failed match, keyed by the match's seed or, in a sweep, by its disturbance and time.
    wrong: BTreeMap<String, String>,
}

impl CampaignSummary {
    fn add(&mut self, name: String, mut found: Findings) {
        self.matches += 1;
        self.mild += usize::from(found.is_mild);
        self.unstopped += usize::from(found.stops.is_empty());
        self.abandoned += usize::from(found.was_abandoned);
        self.illegible += usize::from(found.illegible_marks > 0);
        found.stops.sort();
        found.stops.dedup();
        for cause in found.stops {
            *self.stopped.entry(cause).or_default() += 1;
        }
        if let Some(wrong) = found.wrong {
            self.wrong.insert(name, wrong);
        }
    }
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let mut programs = options::programs(arguments.programs.as_deref())?;
    if arguments.standalone {
        programs = programs.standalone()?;
    }
    let matches = if arguments.sweep {
        play_sweep(arguments, &programs)
    } else {
        play_random(arguments, &programs)
    };
    if matches.is_empty() {
        return Err(UsageProblem::EmptySweep.into());
    }
    let mut summary = CampaignSummary::default();
    for (name, found) in matches {
        summary.add(name, found);
    }
    if common.json {
        print(json!(summary))?;
    } else {
        show(&summary, arguments)?;
    }
    match summary.wrong.len() {
        0 => Ok(()),
        count => Err(CommandProblem::MatchesWentWrong(count).into()),
    }
}

fn play_random(arguments: &Arguments, programs: &Programs) -> Vec<(String, Findings)> {
    let count = arguments.terms.unwrap_or(arguments.matches);
    let bar = progress_bar(count);
    let seeds = (0..count)
        .into_par_iter()
        .map(|index| arguments.seed.wrapping_add(index));
    let play = |seed: u64| match arguments.terms {
        Some(_) => (seed.to_string(), term::run(seed)),
        None => (
            seed.to_string(),
            random_lesson::run(seed, programs, arguments.standalone),
        ),
    };
    let matches = seeds.map(play).inspect(|_| bar.inc(1)).collect();
    bar.finish_and_clear();
    matches
}

fn play_sweep(arguments: &Arguments, programs: &Programs) -> Vec<(String, Findings)> {
    let (kind, usual_interval) = match (arguments.setup, arguments.standalone) {
        (true, _) => (SweepKind::Setup, SETUP_INTERVAL_MS),
        (_, true) => (SweepKind::Standalone, USUAL_INTERVAL_MS),
        _ => (SweepKind::Hosted, USUAL_INTERVAL_MS),
    };
    let interval = Duration::from_millis(arguments.every.unwrap_or(usual_interval));
    let mut acts = named_disturbances::acts(kind);
    acts.retain(|act| arguments.act.is_empty() || arguments.act.iter().any(|name| name == act.name));
    let moments = || {
        let all = sweep::moments(kind, arguments.seed, programs, interval);
        let from_then = all.skip_while(|moment| moment.time < arguments.at.unwrap_or_default());
        from_then.take(if arguments.at.is_some() { 1 } else { usize::MAX })
    };
    let bar = progress_bar(if arguments.at.is_some() {
        1
    } else {
        moments().count() as u64
    });
    let try_each_act = |moment: Moment| {
        bar.inc(1);
        let seconds = moment.time.as_secs_f64();
        acts.iter()
            .map(move |act: &NamedAct| (format!("--act {} --at {seconds}", act.name), moment.try_out(act)))
    };
    let matches = moments().par_bridge().flat_map_iter(try_each_act).collect();
    bar.finish_and_clear();
    matches
}

fn show(summary: &CampaignSummary, arguments: &Arguments) -> Result<(), Failure> {
    let CampaignSummary {
        matches,
        mild,
        unstopped,
        stopped,
        abandoned,
        illegible,
        wrong,
    } = summary;
    print(format_args!("{matches:>7} played"))?;
    if *mild > 0 {
        print(format_args!("{mild:>7} had lost frames and infrared faults alone"))?;
    }
    // Stops are not counted for standalone robots: with no host, only the drawer's light shows a stop.
    if !arguments.standalone && arguments.terms.is_none() {
        print(format_args!("{unstopped:>7} never stopped"))?;
        for (cause, matches) in stopped {
            print(format_args!(
                "{matches:>7} stopped: {}",
                json!(cause).as_str().unwrap_or_default()
            ))?;
        }
        print(format_args!("{abandoned:>7} were given up after a stop"))?;
    }
    if arguments.terms.is_none() {
        print(format_args!("{illegible:>7} had an illegible mark"))?;
    }
    print(format_args!("{:>7} went wrong", wrong.len()))?;
    for (name, wrong) in wrong.iter().take(LISTED) {
        print(format_args!(
            "{}{name}: {wrong}",
            if arguments.sweep { "" } else { "Seed " }
        ))?;
    }
    Ok(())
}
