//! Formats and prints the progress and the results of `morpion solve`.

use serde_json::{Value, json};

use crate::cli::Failure;
use crate::cli::common_options::Common;
use crate::cli::console::print;
use crate::cli::language::translate;
use crate::cli::output_streams::tell;
use crate::games::rules::Move;
use crate::games::runtime_game::Position;
use crate::games::search::solve::{ExactScore, Solution, SolveProgress};

fn name(chosen: Move, position: &dyn Position) -> String {
    position.move_name(position.next_mover(), chosen)
}

fn figure(score: Option<ExactScore>) -> String {
    match score {
        None => translate!("contest.unknown"),
        Some(ExactScore::Outcome(0) | ExactScore::Points(0)) => "0".to_owned(),
        Some(ExactScore::Outcome(score) | ExactScore::Points(score)) => format!("{score:+}"),
        Some(ExactScore::ChanceOfWinning(chance)) => format!("{:.2} %", 100.0 * chance),
    }
}

fn verdict(solution: &Solution) -> String {
    let result = match (solution.outcome, solution.estimate) {
        (Some(0), _) => return translate!("solution.draw"),
        (Some(1..), _) => translate!("solution.win"),
        (Some(_), _) => translate!("solution.loss"),
        (None, Some(estimate)) => return translate!("solution.estimate", estimate = format!("{estimate:+}")),
        (None, None) if solution.score.is_some() => {
            return translate!("solution.chance", chance = figure(solution.score));
        }
        (None, None) => return translate!("solution.undecided"),
    };
    let when = match solution.moves_to_the_end {
        None => String::new(),
        Some(1) => translate!("solution.in_one_move"),
        Some(moves) => translate!("solution.in_moves", moves),
    };
    match solution.score {
        Some(ExactScore::Points(points)) => {
            translate!("solution.with_score", result, when, points = format!("{points:+}"))
        }
        _ => format!("{result}{when}"),
    }
}

fn every_move(solution: &Solution, position: &dyn Position) -> String {
    let scored =
        |(chosen, score): &(Move, Option<ExactScore>)| format!("{}: {}", name(*chosen, position), figure(*score));
    solution.every_move.iter().map(scored).collect::<Vec<_>>().join(", ")
}

pub fn tell_progress(progress: &SolveProgress, position: &dyn Position) {
    match progress {
        SolveProgress::Depth(found) => tell(translate!(
            "solution.depth_progress",
            depth = format!("{:>3}", found.depth),
            nodes = format!("{:>12}", found.nodes),
            best = format!("{:>4}", name(found.best, position)),
            verdict = verdict(&Solution::by_depth(found))
        )),
        SolveProgress::Bounds { least, most, nodes } => {
            tell(translate!(
                "solution.bounds_progress",
                least = format!("{least:>+3}"),
                most = format!("{most:>+3}"),
                nodes = format!("{nodes:>12}")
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
    let best = if is_certain {
        translate!("solution.best")
    } else {
        translate!("solution.best_so_far")
    };
    let (verdict, chosen) = (verdict(solution), name(solution.best, position));
    print(translate!("solution.verdict", verdict, best, chosen))?;
    if !solution.every_move.is_empty() {
        print(translate!(
            "solution.every_move",
            scores = every_move(solution, position)
        ))?;
    }
    let Solution { depth, nodes, time, .. } = solution;
    match depth {
        0 => print(translate!("solution.effort", nodes, time = format!("{time:.3?}"))),
        _ => print(translate!(
            "solution.depth_and_effort",
            depth,
            nodes,
            time = format!("{time:.3?}")
        )),
    }
}

/// Prints the solution of one position from a `--positions` file on one line. `text` is the position as the file wrote
/// it.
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
