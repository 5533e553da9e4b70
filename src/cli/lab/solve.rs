//! `morpion solve`

use std::time::Duration;

use serde_json::json;

use super::{GameOption, until_interrupted};
use crate::cli::{Common, Failure, options, print, tell};
use crate::platform::interrupt;
use crate::problem::LabProblem;
use crate::search::solve::Limits;
use crate::search::{DEFAULT_MEBIBYTES, SearchResult};

const USUAL_TIME: Duration = Duration::from_secs(20);

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    game: GameOption,
    /// Solve the position after these moves
    #[arg(long, value_name = "A,B,...", num_args = 1..)]
    moves: Vec<String>,
    /// Solve it this many times, each with a new table, and give the mean time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    repeat: u32,
    /// Look no further than this many moves
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    depth: Option<u8>,
    /// Give the best result so far after this long [default: 20]
    #[arg(long, value_name = "SECONDS", value_parser = options::seconds)]
    time: Option<Duration>,
    /// What judges a position where the search ends [default: the game's first]
    #[arg(long, value_name = "NAME")]
    evaluator: Option<String>,
    /// The most that the transposition table may grow to
    #[arg(long, value_name = "MiB", default_value_t = DEFAULT_MEBIBYTES as u16, value_parser = clap::value_parser!(u16).range(1..=2048))]
    table: u16,
}

fn verdict(found: &SearchResult) -> String {
    match found.distance() {
        Some(moves) => format!(
            "a {} in {moves} move{}",
            if found.value > 0 { "win" } else { "loss" },
            if moves == 1 { "" } else { "s" }
        ),
        None if found.is_certain => "a draw".to_owned(),
        None => format!("undecided ({:+})", found.value),
    }
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let position = arguments.game.position(&arguments.moves, common)?;
    let limits = Limits {
        depth: arguments.depth.unwrap_or(u8::MAX),
        time: arguments.time.unwrap_or(USUAL_TIME),
        mebibytes: arguments.table.into(),
        evaluator: arguments.evaluator.clone(),
    };
    interrupt::catch()?;
    let mut show = |found: &SearchResult| {
        let name = position.move_name(found.best);
        tell(format_args!(
            "depth {:>3}  {:>12} positions  {name:>4}  {}",
            found.depth,
            found.nodes,
            verdict(found)
        ));
    };
    let (found, mut total) = position.solve(&limits, until_interrupted(), Some(&mut show))?;
    let is_cut_short = !found.is_certain && found.depth < limits.depth;
    let mut runs = 1;
    while runs < arguments.repeat && !is_cut_short && !interrupt::is_raised() {
        total += position.solve(&limits, until_interrupted(), None)?.1;
        runs += 1;
    }

    let name = position.move_name(found.best);
    let seconds = total.as_secs_f64() / f64::from(runs);
    if common.json {
        print(json!({
            "value": found.is_certain.then_some(found.value.signum()),
            "move": name,
            "depth": found.depth,
            "nodes": found.nodes,
            "seconds": seconds,
            "moves_to_the_end": found.distance(),
            "estimate": (!found.is_certain).then_some(found.value),
        }))?;
    } else {
        let best = if found.is_certain {
            "Best move"
        } else {
            "Best move so far"
        };
        let time = total / runs;
        print(format_args!(
            "For the side to move it is {}. {best}: {name}.",
            verdict(&found)
        ))?;
        print(format_args!(
            "Depth {}, {} positions, {time:.3?}.",
            found.depth, found.nodes
        ))?;
    }
    if is_cut_short && arguments.time.is_none() && !interrupt::is_raised() {
        return Err(LabProblem::OutOfTime(USUAL_TIME.as_secs()).into());
    }
    Ok(())
}
