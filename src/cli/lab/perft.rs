//! `morpion perft`: counts a game's move sequences of a given length.

use std::time::Instant;

use serde_json::json;

use super::GameOption;
use crate::classroom::problem::LabProblem;
use crate::cli::Failure;
use crate::cli::common_options::Common;
use crate::cli::console::{fail_if_interrupted, print};
use crate::cli::language::translate;
use crate::native::interrupt;

/// The largest estimated count that the command will attempt. Counting this many positions takes several hours.
const MAX_POSITIONS: f64 = 2e12;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    game: GameOption,
    /// How many moves each sequence has. A pass is a move; a game that ends earlier counts nothing
    depth: u8,
    /// Count from the position after these moves
    #[arg(long, value_name = "A,B,...")]
    moves: Vec<String>,
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let position = arguments.game.position(&arguments.moves, common)?;
    let estimate = position.estimate_perft(arguments.depth);
    if estimate > MAX_POSITIONS {
        return Err(LabProblem::TooManyPositions(estimate).into());
    }
    interrupt::catch()?;
    let began = Instant::now();
    let nodes = position.perft(arguments.depth, interrupt::flag());
    let is_complete = !interrupt::is_raised();
    match (common.json, is_complete) {
        (true, _) => {
            print(json!({ "nodes": nodes, "complete": is_complete, "seconds": began.elapsed().as_secs_f64() }))?;
        }
        (false, true) => print(nodes)?,
        (false, false) => print(translate!("contest.at_least", low = nodes))?,
    }
    fail_if_interrupted()
}
