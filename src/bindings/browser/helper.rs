//! Long-running jobs that do not need the classroom's state. They run in separate web workers, so they never delay
//! communication with the robots.

use std::time::Duration;

use serde_json::json;
use wasm_bindgen::prelude::*;

use super::computer::date;
use super::files::Files;
use super::page_clock::clock;
use crate::classroom::{Refusal, problem_report, why_this_move};
use crate::games::lab::search_job::{SearchJob, SearchRequest};
use crate::games::runtime_game::{GameList, notation};
use crate::games::search::solve::{Solving, Task};
use crate::games::search::{Control, DEFAULT_MEBIBYTES};
use crate::message::Text;

fn to_javascript(error: Text) -> JsError {
    JsError::new(&error.english())
}

#[wasm_bindgen]
pub fn why(question: &str) -> String {
    let question = serde_json::from_str(question).map_err(Refusal::bad_message);
    match question.and_then(why_this_move::answer) {
        Ok(reply) => json!(reply).to_string(),
        Err(refusal) => json!(refusal).to_string(),
    }
}

#[wasm_bindgen]
pub fn search(request: &str) -> Result<String, JsError> {
    let request: SearchRequest = serde_json::from_str(request)?;
    let mut position = GameList::default().start(Some(&request.game)).map_err(to_javascript)?;
    for (mover, chosen) in &request.moves {
        position.play(*mover, *chosen);
    }
    Ok(json!(SearchJob { position, request }.run(Control::new(clock))?).to_string())
}

#[wasm_bindgen]
pub fn report(files: &Files, findings: &str, browser: &str) -> Result<Vec<u8>, JsError> {
    let origin = problem_report::ReportOrigin {
        system: browser.to_owned(),
        date: date(),
        time_zone: jiff::tz::TimeZone::UTC,
    };
    Ok(problem_report::make(
        &files.folders(),
        &serde_json::from_str(findings)?,
        &origin,
    )?)
}

/// Runs and times the same search as `morpion solve`, for the benchmark that compares WebAssembly with the native
/// build.
#[wasm_bindgen]
pub fn solve(game: &str, moves: Vec<String>, depth: u8, repeat: u32) -> Result<String, JsError> {
    let mut position = GameList::default().start(Some(game)).map_err(to_javascript)?;
    notation::play_all(&mut *position, &moves.join(",")).map_err(|(_, error)| to_javascript(error))?;
    let task = Task {
        depth: Some(depth),
        evaluator: None,
        time: Duration::MAX,
        mebibytes: DEFAULT_MEBIBYTES,
        wants_every_move: false,
    };
    // The search gets a clock that always reads zero, and the repeats are timed together, because a browser's clock is
    // slow to read and too coarse for one short search.
    let solve = || position.solve(&mut Solving::new(&task, Control::new(|| Duration::ZERO)));
    let began = clock();
    let found = solve()?;
    for _ in 1..repeat {
        std::hint::black_box(solve()?);
    }
    let seconds = (clock() - began).as_secs_f64() / f64::from(repeat);
    let name = position.move_name(position.next_mover(), found.best);
    let value = found.estimate.or(found.outcome);
    Ok(json!({ "move": name, "value": value, "nodes": found.nodes, "seconds": seconds }).to_string())
}
