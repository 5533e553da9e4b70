//! `morpion solve`

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::solution::{as_json, print_line, print_sentences, tell_progress};
use super::{GameOption, until_interrupted};
use crate::any_game::{GameList, Position, notation};
use crate::cli::{Common, Failure, options, print};
use crate::game::{Game, Othello};
use crate::platform::disk::Disk;
use crate::platform::interrupt;
use crate::problem::{LabProblem, UsageProblem};
use crate::search::DEFAULT_MEBIBYTES;
use crate::search::solve::{Progress, Solution, SolveError, Solving, Task};
use crate::storage::read_text;

const MAX_FILE_MEBIBYTES: u64 = 16;
const USUAL_TIME: Duration = Duration::from_secs(20);

/// A file's position, after its text.
type Listed = (String, Box<dyn Position>);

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
    /// Solve the position on each line of this file, given as moves or as a board. The rest of a line is ignored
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
    /// What judges a position where the search ends [default: the game's first]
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
        let positions = read_positions(path, arguments, common)?;
        interrupt::catch()?;
        let mut solving = Solving::new(&task, until_interrupted());
        for (text, position) in positions.iter().take_while(|_| !interrupt::is_raised()) {
            let solution = solve_repeatedly(&**position, &mut solving, arguments.repeat)?;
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
    let mut show = |progress: Progress| tell_progress(&progress, &*position);
    let mut solving = Solving::new(&task, until_interrupted());
    solving.report = Some(&mut show);
    let solution = solve_repeatedly(&*position, &mut solving, arguments.repeat)?;
    if common.json {
        print(as_json(&solution, &*position))?;
    } else {
        print_sentences(&solution, &*position)?;
    }
    if solution.is_cut_short && arguments.time.is_none() && !interrupt::is_raised() {
        return Err(LabProblem::OutOfTime(USUAL_TIME.as_secs()).into());
    }
    Ok(())
}

/// With the mean time.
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

/// A board is Othello's, so `--game` may be left out.
fn board_of(text: &str, arguments: &Arguments, common: &Common) -> Result<Box<dyn Position>, String> {
    let named = common
        .game_list
        .start(arguments.game.game.as_deref().or(Some(Othello::NAME)));
    match named.map_err(|error| error.to_string())?.kind() {
        Othello::NAME => GameList::othello_at(text),
        other => Err(format!("only othello has boards, and {other} takes moves")),
    }
}

/// Every line is read before any is solved, so a mistake costs no time.
fn read_positions(path: &Path, arguments: &Arguments, common: &Common) -> Result<Vec<Listed>, Failure> {
    let start = arguments.game.position(&[], common)?;
    let read = |line: &str| {
        let first = line.split([' ', '\t', ';']).next().unwrap_or_default();
        let is_board =
            first.starts_with(['X', 'O', 'x', 'o', '-', '.']) && !first.contains(|c: char| c.is_ascii_digit());
        let (text, position) = if is_board {
            let side = line[first.len()..].trim_start().chars().take(1).collect::<String>();
            (format!("{first} {side}"), board_of(line, arguments, common)?)
        } else {
            let mut position = start.copy();
            notation::play_all(&mut *position, first).map_err(|(number, error)| format!("move {number}: {error}"))?;
            (first.to_owned(), position)
        };
        if position.is_over() {
            return Err("the game is over".to_owned());
        }
        Ok((text, position))
    };
    let mut positions = Vec::new();
    let text = read_text(&Disk, path, MAX_FILE_MEBIBYTES)?.replace("\r\n", "\n");
    for (number, line) in (1..).zip(text.split(['\n', '\r']).map(str::trim)) {
        if !line.is_empty() && !line.starts_with(['#', '%']) {
            let place = |words| UsageProblem::BadPosition(format!("{}, line {number}: {words}", path.display()));
            positions.push(read(line).map_err(place)?);
        }
    }
    if positions.is_empty() {
        return Err(UsageProblem::BadPosition(format!("{} holds none", path.display())).into());
    }
    Ok(positions)
}
