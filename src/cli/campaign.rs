//! `morpion campaign`

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::PossibleValuesParser;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;

use super::{Common, Failure, options, print, progress_bar};
use crate::campaign::sweep::{self, Sweep};
use crate::campaign::{Findings, random};
use crate::table::{Cause, Programs};

/// How many of the matches that went wrong are listed for people.
const LISTED: usize = 20;

#[derive(clap::Args)]
#[command(after_help = "To see what happens in one match:
  MORPION_LOG=info morpion campaign --matches 1 --seed N
  MORPION_LOG=info morpion campaign --sweep --act NAME --at SECONDS")]
pub struct Arguments {
    /// How many matches, each with robots, faults and hands of its own
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    matches: u64,
    /// The first match's seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Use the master.aesl and drawer.aesl in this folder
    #[arg(long, value_name = "DIR")]
    programs: Option<PathBuf>,
    /// Flash the robots, and let them play with no host
    #[arg(long)]
    standalone: bool,
    /// Take one match, and try every act at every moment of it
    #[arg(long, conflicts_with = "matches")]
    sweep: bool,
    /// The milliseconds from one moment of the sweep to the next
    #[arg(long, value_name = "MS", default_value_t = 50, requires = "sweep", conflicts_with = "matches", value_parser = clap::value_parser!(u64).range(10..=600_000))]
    every: u64,
    /// Try only this act
    #[arg(long, value_name = "NAME", requires = "sweep", conflicts_with = "matches", value_parser = PossibleValuesParser::new(sweep::acts(false).iter().map(|act| act.name)))]
    act: Vec<String>,
    /// Try only the first moment from this time on
    #[arg(long, value_name = "SECONDS", requires = "sweep", conflicts_with = "matches", value_parser = options::seconds)]
    at: Option<Duration>,
}

#[derive(Default, Serialize)]
struct Summary {
    matches: usize,
    mild: usize,
    unstopped: usize,
    /// How many matches stopped for each cause.
    stopped: BTreeMap<Cause, usize>,
    abandoned: usize,
    /// Matches with a mark that is in its cell but illegible.
    illegible: usize,
    /// By seed, or by act and moment.
    wrong: BTreeMap<String, String>,
}

impl Summary {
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
    let programs = options::programs(arguments.programs.as_ref())?;
    let matches = if arguments.sweep { play_sweep(arguments, &programs) } else { play_random(arguments, &programs) };
    if matches.is_empty() {
        return Err(Failure::of_usage("the sweep has no such act or moment")
            .then("Leave out --at, or with --standalone choose an act that needs no host."));
    }
    let mut summary = Summary::default();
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
        count => Err(Failure::new(format!("{count} of the matches went wrong"))),
    }
}

fn play_random(arguments: &Arguments, programs: &Programs) -> Vec<(String, Findings)> {
    let bar = progress_bar(arguments.matches);
    let seeds = (0..arguments.matches).into_par_iter().map(|index| arguments.seed.wrapping_add(index));
    let play = |seed: u64| (seed.to_string(), random::run(seed, programs, arguments.standalone));
    let matches = seeds.map(play).inspect(|_| bar.inc(1)).collect();
    bar.finish_and_clear();
    matches
}

fn play_sweep(arguments: &Arguments, programs: &Programs) -> Vec<(String, Findings)> {
    let mut acts = sweep::acts(arguments.standalone);
    acts.retain(|act| arguments.act.is_empty() || arguments.act.iter().any(|name| name == act.name));
    let moments = || {
        let all = Sweep::new(arguments.seed, programs, arguments.standalone, Duration::from_millis(arguments.every));
        let from_then = all.skip_while(|(time, _)| *time < arguments.at.unwrap_or_default());
        from_then.take(if arguments.at.is_some() { 1 } else { usize::MAX })
    };
    let bar = progress_bar(if arguments.at.is_some() { 1 } else { moments().count() as u64 });
    let try_each_act = |(time, moment): (Duration, sweep::Moment)| {
        bar.inc(1);
        let name = move |act: &sweep::NamedAct| format!("--act {} --at {}", act.name, time.as_secs_f64());
        acts.iter().map(move |act| (name(act), moment.try_out(act)))
    };
    let matches = moments().par_bridge().flat_map_iter(try_each_act).collect();
    bar.finish_and_clear();
    matches
}

fn show(summary: &Summary, arguments: &Arguments) -> Result<(), Failure> {
    let Summary { matches, mild, unstopped, stopped, abandoned, illegible, wrong } = summary;
    print(format_args!("{matches} matches, {mild} of them with lost frames and infrared faults alone"))?;
    // With no host, only the drawer's light tells of a stop.
    if !arguments.standalone {
        print(format_args!("{unstopped:>7} never stopped"))?;
        for (cause, matches) in stopped {
            print(format_args!("{matches:>7} stopped: {}", json!(cause).as_str().unwrap_or_default()))?;
        }
        print(format_args!("{abandoned:>7} were given up after a stop"))?;
    }
    print(format_args!("{illegible:>7} had an illegible mark\n{:>7} went wrong", wrong.len()))?;
    for (name, wrong) in wrong.iter().take(LISTED) {
        print(format_args!("{}{name}: {wrong}", if arguments.sweep { "" } else { "Seed " }))?;
    }
    Ok(())
}
