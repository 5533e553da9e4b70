//! Compiling and grading a team's player for the page: its compile error, the rule behind each move, and the grading
//! step that it has reached.

use std::ops::Range;

use serde::Serialize;

use crate::classroom::storage::workshop::Work;
use crate::games::players::aseba_script::{Script, ScriptError};
use crate::games::players::grade::{
    self, Extent, GradeProgress, GradeStep, GradedPosition, RUN_COST, ScriptGrader, StepFailure,
};
use crate::games::players::rule_cards::{Card, CardProgram};
use crate::games::rules::Cell;
use crate::message::{Text, text};

/// The instruction budget of one slice of grading, after which another team gets its turn. A slice takes about a
/// millisecond.
pub const SLICE_INSTRUCTIONS: u64 = 300_000;

pub struct CompiledWork {
    script: Result<Script, SourceMistake>,
    cards: Option<CardProgram>,
}

/// Why a program does not compile.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SourceMistake {
    message: Text,
    line: usize,
    /// The start of the source range to underline, which ends at `to`. Both offsets are in UTF-16 code units, as
    /// JavaScript counts them.
    from: usize,
    to: usize,
}

/// The move that a team's player chooses after `moves`, with the source line and the rule card that chose it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ExplainedMove {
    moves: Vec<Cell>,
    /// The chosen cell. It is `None` if the player failed to choose, and `failure` then says why.
    pub xy: Option<Cell>,
    pub failure: Option<Text>,
    line: Option<usize>,
    card: Option<Card>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GradeReport {
    /// The edit number of the version of the work that was graded.
    pub edit: u64,
    /// How many grading steps the player passes before the first step that it fails.
    pub steps: usize,
    pub mistake: Option<SourceMistake>,
    pub failure: Option<FailureView>,
    pub uses_chance: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FailureView {
    step: GradeStep,
    /// The moves that lead to the board on which the player fails, or to the end of the game that it loses. Cross moves
    /// first.
    moves: Vec<Cell>,
    player_began: bool,
    /// The player's wrong move or, if it loses a game, all of its moves in that game.
    choices: Vec<ExplainedMove>,
    wanted: Vec<Cell>,
}

/// An incremental grading of a player, which runs one slice at a time and ends at the first grading step that fails.
#[derive(Default)]
pub struct Assessment {
    grader: ScriptGrader,
}

impl SourceMistake {
    /// `span` is the range of bytes in `source` that is at fault.
    pub fn new(source: &str, message: Text, span: Range<usize>) -> Self {
        let place = |offset: usize| source[..offset].encode_utf16().count();
        Self {
            message,
            line: source[..span.start].split('\n').count(),
            from: place(span.start),
            to: place(span.end),
        }
    }
}

impl CompiledWork {
    pub fn of(work: &Work) -> Self {
        let cards = work.card_program();
        let player = Self::of_source(cards.as_ref().map_or(&work.code, |program| &program.source));
        Self { cards, ..player }
    }

    pub fn of_source(source: &str) -> Self {
        let locate = |ScriptError { message, span, .. }| SourceMistake::new(source, *message, span);
        Self {
            script: Script::of_source("player", source).map_err(locate),
            cards: None,
        }
    }

    pub fn compiles(&self) -> bool {
        self.script.is_ok()
    }

    /// Runs the player on `position`. Returns its move, and the number of instructions that it used.
    pub fn choose(&self, position: &GradedPosition) -> (ExplainedMove, u64) {
        let (cell, line, cost) = match &self.script {
            Ok(script) => {
                let decision = script.explain(&position.for_a_script(), position.seed());
                (decision.cell, decision.line, decision.instructions.into())
            }
            Err(mistake) => (Err(mistake.message.clone()), Some(mistake.line), 0),
        };
        (self.describe(position, cell, line), cost)
    }

    fn describe(&self, position: &GradedPosition, cell: Result<Cell, Text>, line: Option<usize>) -> ExplainedMove {
        // A player made of rule cards can fail in only one way: no card fits the position.
        let no_card = || text!("cards.none_fits");
        ExplainedMove {
            moves: position.moves.clone(),
            xy: cell.as_ref().ok().copied(),
            failure: cell
                .err()
                .map(|reason| self.cards.as_ref().map_or(reason, |_| no_card())),
            line,
            card: self
                .cards
                .as_ref()
                .zip(line)
                .and_then(|(cards, line)| cards.card_at(line)),
        }
    }

    fn show(&self, failure: StepFailure) -> (FailureView, u64) {
        let moves = &failure.position.moves;
        let turns: Vec<usize> = match failure.step {
            GradeStep::NeverLoses => (moves.len() % 2..moves.len()).step_by(2).collect(),
            _ => vec![moves.len()],
        };
        let positions = turns.into_iter().filter_map(|made| GradedPosition::of(&moves[..made]));
        let (choices, costs): (Vec<_>, Vec<_>) = positions.map(|position| self.choose(&position)).unzip();
        let view = FailureView {
            step: failure.step,
            player_began: failure.did_player_begin(),
            moves: failure.position.moves,
            choices,
            wanted: failure.wanted,
        };
        (view, costs.into_iter().sum())
    }
}

impl Assessment {
    /// Runs one slice of the grading. Returns the report if the grading has finished, and the slice's cost in
    /// instructions.
    pub fn advance(&mut self, player: &CompiledWork) -> (Option<GradeReport>, u64) {
        let script = match &player.script {
            Ok(script) => script,
            Err(mistake) => {
                let report = GradeReport {
                    mistake: Some(mistake.clone()),
                    ..GradeReport::default()
                };
                return (Some(report), RUN_COST);
            }
        };
        let (grade, cost) = match self.grader.advance(script, Extent::ToFirstFailure, SLICE_INSTRUCTIONS) {
            (GradeProgress::Unfinished, cost) => return (None, cost),
            (GradeProgress::TooSlow, cost) => return (Some(too_slow()), cost),
            (GradeProgress::Finished(grade), cost) => (grade, cost),
        };
        let shown = grade.first_failure().map(|failure| player.show(failure.clone()));
        let (failure, cost_of_showing) = shown.unzip();
        let report = GradeReport {
            steps: grade.steps(),
            failure,
            uses_chance: script.uses_chance(),
            ..GradeReport::default()
        };
        (Some(report), cost + cost_of_showing.unwrap_or(0))
    }
}

fn too_slow() -> GradeReport {
    let mistake = SourceMistake {
        message: grade::too_slow(),
        line: 1,
        from: 0,
        to: 0,
    };
    GradeReport {
        mistake: Some(mistake),
        ..GradeReport::default()
    }
}
