//! `morpion grade`: tests tic-tac-toe players in every position, and gives each a mark.

use rayon::prelude::*;
use serde_json::{Value, json};

use super::until_interrupted;
use crate::classroom::problem::{CommandProblem, Problem, UsageProblem};
use crate::cli::common_options::Common;
use crate::cli::console::{fail_if_interrupted, print};
use crate::cli::hand_ins::{self, HandInEntry};
use crate::cli::language::{translate, translated};
use crate::cli::output_streams::printable;
use crate::cli::players::PlayerOptions;
use crate::cli::{Failure, players};
use crate::games::players::Question;
use crate::games::players::aseba_script::Script;
use crate::games::players::grade::{
    self, Extent, Grade, GradeProgress, GradeStep, GradedPosition, Grader, Interrupted, ScriptGrader,
};
use crate::games::rules::{Cell, Mark};
use crate::games::runtime_game::GameList;
use crate::message::{Text, text};
use crate::native::interrupt;

/// The number of a script's instructions that run between two checks for Ctrl-C.
const SLICE: u64 = 1_000_000;

#[derive(clap::Args)]
#[command(
    after_help = "The four steps: a legal move in every position; every win taken; every single threat blocked; \
and no game lost, as either side, against every reply. The mark is the number of steps before the first that fails."
)]
pub struct Arguments {
    /// Tic-tac-toe players: .aseba files, folders of them, exec:COMMAND or searchers
    #[arg(value_name = "FILE", required = true)]
    players: Vec<String>,
    #[command(flatten)]
    options: PlayerOptions,
}

enum GradeOutcome {
    Graded {
        grade: Grade,
        uses_chance: bool,
    },
    /// The player does not compile or is too slow, so its mark is 0.
    Unusable(Text),
    /// The player cannot be found, which fails the command.
    Missing(Text),
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let entries = hand_ins::find(&arguments.players)?;
    interrupt::catch()?;
    let verdict_on = |entry| {
        judge(entry, &arguments.options).unwrap_or_else(|failure| match failure {
            Failure::Problem(problem) => GradeOutcome::Missing(problem.line()),
            Failure::Silent => GradeOutcome::Missing(Text::default()),
        })
    };
    let verdicts: Vec<GradeOutcome> = entries.par_iter().map(verdict_on).collect();
    fail_if_interrupted()?;
    for (entry, verdict) in entries.iter().zip(&verdicts) {
        if common.json {
            print(as_json(&entry.name, verdict))?;
        } else {
            print(as_text(&entry.name, verdict))?;
        }
    }
    let shows_a_board = |verdict: &GradeOutcome| matches!(verdict, GradeOutcome::Graded { grade, .. } if grade.first_failure().is_some());
    if !common.json && verdicts.iter().any(shows_a_board) {
        print(translate!("grade.legend"))?;
    }
    if verdicts
        .iter()
        .any(|verdict| matches!(verdict, GradeOutcome::Missing(_)))
    {
        return Err(Failure::Silent);
    }
    Ok(())
}

fn judge(entry: &HandInEntry, options: &PlayerOptions) -> Result<GradeOutcome, Failure> {
    if hand_ins::is_file(&entry.typed) {
        return match players::read_script(entry)? {
            Ok(script) => grade_script(&script),
            Err(error) => Ok(GradeOutcome::Unusable(error.report().clone())),
        };
    }
    let game = GameList::tictactoe();
    let entrant = options.entrant_for(entry, &*game)?;
    if let Some(plan) = entrant.player.plan() {
        return grade_answers(|position| {
            let chosen = plan.choose(&position.board, position.seed().into(), &until_interrupted());
            chosen.map(Cell::of_move).map_err(|error| Problem::from(error).line())
        });
    }
    let mut session = entrant.new_session(&*game)?.ok_or(UsageProblem::PersonInTheArena)?;
    grade_answers(|position| {
        let moves: Vec<_> = position.moves.iter().map(|cell| cell.as_move()).collect();
        let question = Question::in_tictactoe(&moves, position.seed().into());
        question.put_to(&mut *session).map(Cell::of_move)
    })
}

fn grade_script(script: &Script) -> Result<GradeOutcome, Failure> {
    let mut grader = ScriptGrader::default();
    loop {
        fail_if_interrupted()?;
        match grader.advance(script, Extent::AllSteps, SLICE).0 {
            GradeProgress::Unfinished => {}
            GradeProgress::TooSlow => return Ok(GradeOutcome::Unusable(grade::too_slow())),
            GradeProgress::Finished(grade) => {
                let uses_chance = script.uses_chance();
                return Ok(GradeOutcome::Graded { grade, uses_chance });
            }
        }
    }
}

fn grade_answers(mut answer: impl FnMut(&GradedPosition) -> Result<Cell, Text>) -> Result<GradeOutcome, Failure> {
    let graded = Grader::default().grade(Extent::AllSteps, &mut |position| {
        if interrupt::is_raised() {
            return Err(Interrupted);
        }
        Ok(answer(position))
    });
    Ok(GradeOutcome::Graded {
        grade: graded.map_err(|Interrupted| CommandProblem::Interrupted)?,
        uses_chance: false,
    })
}

fn as_json(name: &str, verdict: &GradeOutcome) -> Value {
    let (grade, uses_chance) = match verdict {
        GradeOutcome::Graded { grade, uses_chance } => (grade, uses_chance),
        GradeOutcome::Unusable(error) => return json!({ "name": name, "steps": 0, "error": error.english() }),
        GradeOutcome::Missing(error) => return json!({ "name": name, "error": error.english() }),
    };
    let passes = |step: GradeStep| grade.outcomes[step as usize].is_none();
    let loss = grade.outcomes[GradeStep::NeverLoses as usize].as_ref();
    let describe = |failure: &grade::StepFailure| json!({ "step": failure.step, "moves": failure.position.moves, "reason": reason(failure).english() });
    json!({
        "name": name,
        "steps": grade.steps(),
        "legal": passes(GradeStep::Legal),
        "takes_wins": passes(GradeStep::TakesWins),
        "blocks": passes(GradeStep::Blocks),
        "never_loses": passes(GradeStep::NeverLoses),
        "losing_game": loss.map(|loss| &loss.position.moves),
        "began_losing_game": loss.map(grade::StepFailure::did_player_begin),
        "failures": grade.outcomes.iter().flatten().map(describe).collect::<Vec<_>>(),
        "uses_chance": uses_chance,
    })
}

fn as_text(name: &str, verdict: &GradeOutcome) -> String {
    let name = printable(name);
    let indented = |error: &Text| translated(error).replace('\n', "\n  ");
    let (grade, uses_chance) = match verdict {
        GradeOutcome::Graded { grade, uses_chance } => (grade, *uses_chance),
        GradeOutcome::Unusable(error) => return translate!("grade.unusable", name, error = indented(error)),
        GradeOutcome::Missing(error) => return translate!("grade.missing", name, error = indented(error)),
    };
    let mut lines = vec![translate!("grade.mark", name, steps = grade.steps())];
    let titles = [
        translate!("grade.legal"),
        translate!("grade.takes_wins"),
        translate!("grade.blocks"),
        translate!("grade.never_loses"),
    ];
    let width = 1 + titles.iter().map(|title| title.chars().count()).max().unwrap_or(0);
    for (step, (title, failure)) in titles.into_iter().zip(&grade.outcomes).enumerate() {
        lines.push(match failure {
            None if step < grade.steps() => translate!("grade.passed", title),
            None => translate!("grade.passed_but_not_counted", title),
            Some(failure) => translate!(
                "grade.failed",
                title = format!("{title:<width$}"),
                board = picture(&failure.position),
                reason = translated(&reason(failure))
            ),
        });
    }
    if uses_chance {
        lines.push(translate!("grade.uses_chance"));
    }
    lines.join("\n")
}

/// Formats the board on one line, with `/` between its three rows.
fn picture(position: &GradedPosition) -> String {
    let symbol = |cell| position.board.at(cell).map_or('.', |mark| ['X', 'O'][mark as usize]);
    let cells: Vec<char> = Cell::all().map(symbol).collect();
    cells.chunks(3).map(String::from_iter).collect::<Vec<_>>().join("/")
}

fn reason(failure: &grade::StepFailure) -> Text {
    let list = |cells: &[Cell]| cells.iter().map(Cell::to_string).collect::<Vec<_>>().join(", ");
    let side = if failure.position.board.to_move() == Mark::Cross {
        'X'
    } else {
        'O'
    };
    let what = match &failure.played {
        None => {
            let moves = list(&failure.position.moves);
            text!("grade.loses", moves)
        }
        Some(Ok(cell)) => {
            let wanted = list(&failure.wanted);
            text!("grade.wrong_cell", cell, wanted)
        }
        Some(Err(reason)) => reason.clone(),
    };
    text!("grade.as_side", side, what)
}
