//! `morpion solve`: finds the value of a position and its best move.

use std::path::PathBuf;
use std::time::Duration;

use super::position_file::{self, ListedPosition};
use super::solution::{as_json, print_line, print_sentences, tell_progress};
use super::{GameOption, until_interrupted};
use crate::classroom::problem::{LabProblem, UsageProblem};
use crate::cli::common_options::Common;
use crate::cli::console::{fail_if_interrupted, print};
use crate::cli::{Failure, options};
use crate::games::rules::{Game, Othello};
use crate::games::runtime_game::{GameList, Position};
use crate::games::search::DEFAULT_MEBIBYTES;
use crate::games::search::solve::{Solution, SolveError, SolveProgress, Solving, Task};
use crate::message::{Text, text};
use crate::native::interrupt;

const USUAL_TIME: Duration = Duration::from_secs(20);

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    game: GameOption,
    /// Solve the position after these moves: 4,4,5,5 or 4455, or f5d6c3 with passes left out
    #[arg(long, value_name = "A,B,...", num_args = 1..)]
    moves: Vec<String>,
    /// Solve this position of Othello: 64 of X, O and -, a space, and the side to move
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    board: Option<String>,
    /// Solve the position on each line of this file, given as moves or as a board. Further columns are ignored
    #[arg(long, value_name = "FILE", conflicts_with_all = ["moves", "board"])]
    positions: Option<PathBuf>,
    /// Give the score of every legal move too
    #[arg(long)]
    every_move: bool,
    /// Solve it this many times, each with a new table, and give the mean time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    repeat: u32,
    /// Look no further than this many moves
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    depth: Option<u8>,
    /// Give the best result so far after this long [default: 20, and no limit with --board or --positions]
    #[arg(long, value_name = "SECONDS", value_parser = options::seconds)]
    time: Option<Duration>,
    /// The evaluation function for positions at the search's depth limit [default: the game's first]
    #[arg(long, value_name = "NAME")]
    evaluator: Option<String>,
    /// The most that the transposition table may grow to
    #[arg(long, value_name = "MiB", default_value_t = DEFAULT_MEBIBYTES as u16, value_parser = clap::value_parser!(u16).range(1..=2048))]
    table: u16,
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let is_from_a_test_set = arguments.board.is_some() || arguments.positions.is_some();
    let usual_time = if is_from_a_test_set { Duration::MAX } else { USUAL_TIME };
    let task = Task {
        depth: arguments.depth,
        evaluator: arguments.evaluator.clone(),
        time: arguments.time.unwrap_or(usual_time),
        mebibytes: arguments.table.into(),
        wants_every_move: arguments.every_move,
    };
    if let Some(path) = &arguments.positions {
        let start = arguments.game.position(&[], common)?;
        let positions = position_file::read(path, &*start, &|board| board_of(board, arguments, common))?;
        interrupt::catch()?;
        let mut solving = Solving::new(&task, until_interrupted());
        for ListedPosition { text, position } in &positions {
            let solution = solve_repeatedly(&**position, &mut solving, arguments.repeat)?;
            fail_if_interrupted()?;
            print_line(text, &solution, &**position, common)?;
        }
        return Ok(());
    }

    let position = match &arguments.board {
        Some(board) => {
            let mut position = board_of(board, arguments, common).map_err(UsageProblem::BadPosition)?;
            super::play_moves(&mut *position, &arguments.moves)?;
            position
        }
        None => arguments.game.position(&arguments.moves, common)?,
    };
    interrupt::catch()?;
    let mut show = |progress: SolveProgress| tell_progress(&progress, &*position);
    let mut solving = Solving::new(&task, until_interrupted());
    solving.report = Some(&mut show);
    let solution = solve_repeatedly(&*position, &mut solving, arguments.repeat)?;
    if common.json {
        print(as_json(&solution, &*position))?;
    } else {
        print_sentences(&solution, &*position)?;
    }
    fail_if_interrupted()?;
    if solution.is_cut_short && arguments.time.is_none() {
        return Err(LabProblem::OutOfTime(USUAL_TIME.as_secs()).into());
    }
    Ok(())
}

/// Solves the position up to `repeat` times, and returns the first solution with the mean time of all the runs.
fn solve_repeatedly(position: &dyn Position, solving: &mut Solving<'_>, repeat: u32) -> Result<Solution, Failure> {
    let failure = |error| match error {
        SolveError::Agent(error) => LabProblem::Agent(error),
        SolveError::Unsolvable(words) => LabProblem::Unsolvable(words),
    };
    let mut solution = position.solve(solving).map_err(failure)?;
    solving.report = None;
    let mut runs = 1;
    while runs < repeat && !solution.is_cut_short && !interrupt::is_raised() {
        solution.time += position.solve(solving).map_err(failure)?.time;
        runs += 1;
    }
    solution.time /= runs;
    Ok(solution)
}

/// Parses a position that is given as a board. Only Othello has this notation, so `--game` defaults to Othello here,
/// and any other game is an error.
fn board_of(text: &str, arguments: &Arguments, common: &Common) -> Result<Box<dyn Position>, Text> {
    let named = common
        .game_list
        .start(arguments.game.game.as_deref().or(Some(Othello::NAME)));
    match named?.kind() {
        Othello::NAME => GameList::othello_at(text).map_err(Text::verbatim),
        other => Err(text!("positions.only_othello_has_boards", other)),
    }
}
