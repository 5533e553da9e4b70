//! `morpion grade`

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use serde_json::{Value, json};

use crate::any_game::GameList;
use crate::cli::language::translated;
use crate::cli::players::{self, PlayerOptions, printable};
use crate::cli::{Common, Failure, print};
use crate::game::{Board, Cell, Mark};
use crate::lab::duel;
use crate::language::{Text, text};
use crate::platform;
use crate::player::grade::{self, Ask, Grader, Interrupted, Position, Step};
use crate::player::script::Script;
use crate::player::{Entrant, Program, Question};
use crate::problem::Problem;
use crate::search::{Agent, Control};

const LEGEND: &str = "\nA board is its three rows from the top. A move is a column and then a row: \
11, 21 and 31 are `cell` 0, 1 and 2.";

#[derive(clap::Args)]
#[command(
    after_help = "The four steps: a legal move in every position; every win taken; every single threat blocked; \
and no game lost, as either side, against every reply."
)]
pub struct Arguments {
    /// Tic-tac-toe players: .aseba files, folders of them, exec:COMMAND or searchers
    #[arg(value_name = "FILE", required = true)]
    players: Vec<String>,
    #[command(flatten)]
    options: PlayerOptions,
}

struct Grade {
    /// For each step.
    failures: Vec<Option<grade::Failure>>,
    uses_chance: bool,
}

struct Marked {
    name: String,
    grade: Result<Grade, Text>,
    /// The command has failed, and not the player.
    is_missing: bool,
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let typed = players::with_folders_opened(&arguments.players)?;
    let marked: Vec<Marked> = typed.par_iter().map(|typed| mark(typed, &arguments.options)).collect();
    for player in &marked {
        if common.json {
            print(as_json(player))?;
        } else {
            print(as_text(player))?;
        }
    }
    let has_failure = |grade: &Grade| grade.failures.iter().any(Option::is_some);
    if !common.json && marked.iter().any(|player| player.grade.as_ref().is_ok_and(has_failure)) {
        print(LEGEND)?;
    }
    if marked.iter().any(|player| player.is_missing) {
        return Err(Failure::Silent);
    }
    Ok(())
}

fn mark(typed: &str, options: &PlayerOptions) -> Marked {
    let path = Path::new(typed);
    let (name, grade) = if players::is_file(typed) {
        let script = players::read_script(path).map(|script| script.map_err(|error| error.report().clone()));
        (players::name_of(path), script.map(|script| grade_script(&script?)))
    } else {
        (
            typed.to_owned(),
            options.entrant(typed).and_then(|entrant| grade_other(&entrant)).map(Ok),
        )
    };
    Marked {
        name,
        is_missing: grade.is_err(),
        grade: grade.unwrap_or_else(|failure| match failure {
            Failure::Problem(problem) => Err(problem.line()),
            Failure::Silent => Err(Text::default()),
        }),
    }
}

fn all_steps(ask: &mut Ask<'_>) -> Result<Vec<Option<grade::Failure>>, Interrupted> {
    let mut grader = Grader::default();
    Step::ALL.into_iter().map(|step| grader.check(step, ask)).collect()
}

fn grade_script(script: &Script) -> Result<Grade, Text> {
    let mut spent = 0;
    let failures = all_steps(&mut |position| {
        if spent > grade::MAX_INSTRUCTIONS {
            return Err(Interrupted);
        }
        let decision = script.decide(&position.for_a_script(), position.seed());
        spent += u64::from(decision.instructions);
        Ok(decision.into_result())
    });
    Ok(Grade {
        failures: failures.map_err(|Interrupted| grade::too_slow())?,
        uses_chance: script.uses_chance(),
    })
}

fn grade_other(entrant: &Entrant) -> Result<Grade, Failure> {
    duel::check(entrant, &*GameList::tictactoe())?;
    let failures = match entrant {
        Entrant::Program(program) => grade_program(program),
        Entrant::Named(name) => {
            let agent: Agent<Board> = name.parse()?;
            all_steps(&mut |position| {
                let chosen = agent.choose_with(&position.board, position.seed().into(), &Control::new(platform::clock));
                Ok(chosen.map(Cell::of_move).map_err(|error| Problem::from(error).line()))
            })
        }
    };
    Ok(Grade {
        failures: failures.expect("nothing interrupts it"),
        uses_chance: false,
    })
}

fn grade_program(program: &Arc<dyn Program>) -> Result<Vec<Option<grade::Failure>>, Interrupted> {
    let mut seat = program.clone().sit_down();
    all_steps(&mut |position| {
        let moves: Vec<_> = position.moves.iter().map(|cell| cell.as_move()).collect();
        let question = Question::in_tictactoe(&moves, position.seed().into());
        Ok(question.put_to(&mut *seat).map(Cell::of_move))
    })
}

fn as_json(Marked { name, grade, .. }: &Marked) -> Value {
    let grade = match grade {
        Ok(grade) => grade,
        Err(error) => return json!({ "name": name, "error": error.en }),
    };
    let passes = |step: Step| grade.failures[step as usize].is_none();
    let loss = grade.failures[Step::NeverLoses as usize].as_ref();
    let describe = |failure: &grade::Failure| json!({ "step": failure.step, "moves": failure.position.moves, "reason": reason(failure).en });
    json!({
        "name": name,
        "legal": passes(Step::Legal),
        "takes_wins": passes(Step::TakesWins),
        "blocks": passes(Step::Blocks),
        "never_loses": passes(Step::NeverLoses),
        "losing_game": loss.map(|loss| &loss.position.moves),
        "began_losing_game": loss.map(grade::Failure::did_player_begin),
        "failures": grade.failures.iter().flatten().map(describe).collect::<Vec<_>>(),
        "uses_chance": grade.uses_chance,
    })
}

fn as_text(Marked { name, grade, .. }: &Marked) -> String {
    let name = printable(name);
    let grade = match grade {
        Ok(grade) => grade,
        Err(error) => return format!("{name}: not graded\n  {}", translated(error).replace('\n', "\n  ")),
    };
    let passed = grade.failures.iter().filter(|failure| failure.is_none()).count();
    let mut lines = vec![format!("{name}: {passed} of 4")];
    let titles = ["always legal", "takes a win", "blocks", "never loses"];
    for (title, failure) in titles.into_iter().zip(&grade.failures) {
        lines.push(match failure {
            None => format!("  yes  {title}"),
            Some(failure) => format!(
                "  NO   {title:<13} {}  {}",
                picture(&failure.position),
                translated(&reason(failure))
            ),
        });
    }
    if grade.uses_chance {
        lines.push("  It uses math.rand, and was graded with one fixed seed. With another it may do worse.".to_owned());
    }
    lines.join("\n")
}

/// The three rows, side by side.
fn picture(position: &Position) -> String {
    let symbol = |cell| position.board.at(cell).map_or('.', |mark| ['X', 'O'][mark as usize]);
    let cells: Vec<char> = Cell::all().map(symbol).collect();
    cells.chunks(3).map(String::from_iter).collect::<Vec<_>>().join("/")
}

fn reason(failure: &grade::Failure) -> Text {
    let list = |cells: &[Cell]| cells.iter().map(Cell::to_string).collect::<Vec<_>>().join(", ");
    let side = if failure.position.board.to_move() == Mark::Cross {
        'X'
    } else {
        'O'
    };
    let what = match &failure.played {
        None => {
            let moves = list(&failure.position.moves);
            text!(en: "it loses after {moves}", fr: "il perd après {moves}", de: "er verliert nach {moves}")
        }
        Some(Ok(cell)) => {
            let wanted = list(&failure.wanted);
            text!(en: "it plays {cell}, and not {wanted}", fr: "il joue {cell}, et non {wanted}", de: "er spielt {cell} statt {wanted}")
        }
        Some(Err(reason)) => reason.clone(),
    };
    text!(what; en: "as {side}, {what}", fr: "avec {side}, {what}", de: "als {side}: {what}")
}
