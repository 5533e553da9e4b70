//! What `morpion solve` prints.

use serde_json::{Value, json};

use crate::cli::{Common, Failure, print, tell};
use crate::games::dynamic::Position;
use crate::games::rules::Move;
use crate::games::search::solve::{Progress, Score, Solution};

fn name(chosen: Move, position: &dyn Position) -> String {
    position.move_name(position.next_mover(), chosen)
}

fn figure(score: Option<Score>) -> String {
    match score {
        None => "unknown".to_owned(),
        Some(Score::Outcome(0) | Score::Points(0)) => "0".to_owned(),
        Some(Score::Outcome(score) | Score::Points(score)) => format!("{score:+}"),
        Some(Score::ChanceOfWinning(chance)) => format!("{:.2} %", 100.0 * chance),
    }
}

fn verdict(solution: &Solution) -> String {
    let result = match (solution.outcome, solution.estimate) {
        (Some(0), _) => return "a draw".to_owned(),
        (Some(1..), _) => "a win",
        (Some(_), _) => "a loss",
        (None, Some(estimate)) => return format!("undecided ({estimate:+})"),
        (None, None) if solution.score.is_some() => {
            return format!("a win with a chance of {}", figure(solution.score));
        }
        (None, None) => return "undecided".to_owned(),
    };
    let when = match solution.moves_to_the_end {
        None => String::new(),
        Some(1) => " in 1 move".to_owned(),
        Some(moves) => format!(" in {moves} moves"),
    };
    match solution.score {
        Some(Score::Points(points)) => format!("{result}{when}, with a score of {points:+}"),
        _ => format!("{result}{when}"),
    }
}

fn every_move(solution: &Solution, position: &dyn Position) -> String {
    let scored = |(chosen, score): &(Move, Option<Score>)| format!("{}: {}", name(*chosen, position), figure(*score));
    solution.every_move.iter().map(scored).collect::<Vec<_>>().join(", ")
}

pub fn tell_progress(progress: &Progress, position: &dyn Position) {
    match progress {
        Progress::Depth(found) => tell(format_args!(
            "depth {:>3}  {:>12} positions  {:>4}  {}",
            found.depth,
            found.nodes,
            name(found.best, position),
            verdict(&Solution::by_depth(found))
        )),
        Progress::Bounds { least, most, nodes } => {
            tell(format_args!(
                "score from {least:>+3} to {most:>+3}  {nodes:>12} positions"
            ));
        }
    }
}

pub fn as_json(solution: &Solution, position: &dyn Position) -> Value {
    let mut line = json!({
        "value": solution.outcome,
        "score": solution.score,
        "move": name(solution.best, position),
        "depth": solution.depth,
        "nodes": solution.nodes,
        "seconds": solution.time.as_secs_f64(),
        "moves_to_the_end": solution.moves_to_the_end,
        "estimate": solution.estimate,
    });
    for (chosen, score) in &solution.every_move {
        line["scores"][name(*chosen, position)] = json!(score);
    }
    line
}

pub fn print_sentences(solution: &Solution, position: &dyn Position) -> Result<(), Failure> {
    let is_certain = !solution.is_cut_short && (solution.outcome.is_some() || solution.score.is_some());
    let best = if is_certain { "Best move" } else { "Best move so far" };
    let (verdict, chosen) = (verdict(solution), name(solution.best, position));
    print(format_args!("For the side to move it is {verdict}. {best}: {chosen}."))?;
    if !solution.every_move.is_empty() {
        print(format_args!("Each move's score: {}.", every_move(solution, position)))?;
    }
    let Solution { depth, nodes, time, .. } = solution;
    match depth {
        0 => print(format_args!("{nodes} positions, {time:.3?}.")),
        _ => print(format_args!("Depth {depth}, {nodes} positions, {time:.3?}.")),
    }
}

/// For one of a file's positions, which `text` gives.
pub fn print_line(text: &str, solution: &Solution, position: &dyn Position, common: &Common) -> Result<(), Failure> {
    if common.json {
        let mut line = as_json(solution, position);
        line["position"] = json!(text);
        return print(line);
    }
    let Solution { nodes, time, .. } = solution;
    let (score, best) = (figure(solution.score), name(solution.best, position));
    let others = every_move(solution, position);
    print(format!("{text} {score}  best {best}  {nodes} positions  {time:.3?}  {others}").trim_end())
}
