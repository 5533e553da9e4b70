//! `morpion judge`: measures how well a recorded pen path matches the marks of a game.

use std::path::PathBuf;

use super::common_options::Common;
use super::console::print;
use super::language::language;
use super::options::{MarkOptions, Moves};
use super::output_files::OutputKind;
use super::{Failure, pen_path};
use crate::games::rules::{Cell, Mark};
use crate::robots::sheet::legibility::judge_marks;
use crate::robots::sheet::{Page, svg};

#[derive(clap::Args)]
pub struct Arguments {
    /// The pen's path, as rows of seconds,x,y,degrees
    #[arg(value_name = "FILE.csv")]
    trace: PathBuf,
    /// The cells that were marked, in order
    #[arg(long, value_name = "22,11,...")]
    moves: Moves,
    /// The first mark is a square, as in every second game
    #[arg(long)]
    square_first: bool,
    /// Save the sheet with this ink on it
    #[arg(long, value_name = "FILE.svg")]
    paper: Option<PathBuf>,
    #[command(flatten)]
    marks: MarkOptions,
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let path = pen_path::read(&arguments.trace)?;
    // A move into an occupied cell is skipped, because the robots would refuse it too.
    let mut moves: Vec<(Mark, Cell)> = Vec::new();
    for cell in &arguments.moves.0 {
        if moves.iter().all(|(_, taken)| taken != cell) {
            moves.push((
                Mark::BOTH[(moves.len() + usize::from(arguments.square_first)) % 2],
                *cell,
            ));
        }
    }
    if let Some(file) = &arguments.paper {
        common
            .output(file, OutputKind::Sheet)
            .write(svg::render(Page::A3, language(), &path))?;
    }
    let verdict = judge_marks(&path, &moves, &arguments.marks.marks());
    if common.json {
        return print(serde_json::json!(verdict));
    }
    let word = if verdict.legible { "Legible" } else { "Not legible" };
    print(format_args!(
        "{word}: gap {:.1} mm, stray {:.1} mm.",
        verdict.gap_mm, verdict.stray_mm
    ))
}
