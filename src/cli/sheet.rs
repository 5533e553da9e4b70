//! `morpion sheet`: writes the printable board as PDF or SVG, or prints its dimensions as JSON.

use std::path::PathBuf;

use serde_json::json;

use super::Failure;
use super::common_options::Common;
use super::console::print;
use super::language::{language, translate};
use super::output_files::OutputKind;
use crate::classroom::problem::UsageProblem;
use crate::games::rules::Cell;
use crate::robots::sheet::{self, Page, Pose, pdf, svg};

#[derive(clap::Args)]
pub struct Arguments {
    /// The paper that you have
    #[arg(long, default_value = "a3", ignore_case = true)]
    page: Page,
    /// The file to write [default: morpion-sheet.pdf, or none with --json]
    #[arg(short, long, value_name = "FILE.pdf|svg")]
    output: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let page = arguments.page;
    if let Some(path) = arguments
        .output
        .clone()
        .or_else(|| (!common.json).then(|| "morpion-sheet.pdf".into()))
    {
        let contents = match path
            .extension()
            .map(|extension| extension.to_string_lossy().to_lowercase())
            .as_deref()
        {
            Some("pdf") => pdf::render(page, language()),
            Some("svg") => svg::render(page, language(), &[]).into_bytes(),
            _ => return Err(UsageProblem::UnknownSheetFormat(path).into()),
        };
        common.output(&path, OutputKind::Sheet).write(contents)?;
        if !common.json {
            return print(translate!("terminal.sheet_written", path = path.display()));
        }
    }
    let place = |pose: Pose| [pose.position.x, pose.position.y, pose.heading.to_degrees()];
    let cells = Cell::all().map(|cell| (cell.to_string(), json!(<(f64, f64)>::from(sheet::centre(cell)))));
    print(json!({
        "page_mm": [page.bounds().width(), page.bounds().height()],
        "cell_mm": sheet::PITCH,
        "mark_mm": sheet::MARK,
        "line_mm": sheet::LINE_WIDTH,
        "cells": cells.collect::<serde_json::Map<_, _>>(),
        "master": place(sheet::MASTER_PLACE),
        "drawer": place(sheet::DRAWER_START),
    }))
}
