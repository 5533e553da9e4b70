//! A team's player as the page shows it: its mistake, the rule behind a move, and the step that it has reached.

use serde::Serialize;

use crate::classroom::storage::workshop::Work;
use crate::games::players::aseba_script::{Script, ScriptError};
use crate::games::players::grade::{
    self, Extent, GradeProgress, GradeStep, GradedPosition, RUN_COST, ScriptGrader, StepFailure,
};
use crate::games::players::rule_cards::{Card, CardProgram};
use crate::games::rules::Cell;
use crate::message::{Text, text};

/// After so many instructions it is another team's turn. That is about a millisecond.
const SLICE: u64 = 300_000;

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
    /// What to underline, as JavaScript counts the places in a string.
    from: usize,
    to: usize,
}

/// What the player does after some moves.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ExplainedMove {
    moves: Vec<Cell>,
    /// `None` with a `failure`.
    pub xy: Option<Cell>,
    pub failure: Option<Text>,
    line: Option<usize>,
    card: Option<Card>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GradeReport {
    /// The work that it is about.
    pub edit: u64,
    /// How many it has climbed, from the first on.
    pub steps: usize,
    pub mistake: Option<SourceMistake>,
    pub failure: Option<FailureView>,
    pub uses_chance: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FailureView {
    step: GradeStep,
    /// They lead to the board where it fails, or to the end of the game that it loses. Cross begins.
    moves: Vec<Cell>,
    player_began: bool,
    /// Its wrong choice, or all those of the game that it loses.
    choices: Vec<ExplainedMove>,
    wanted: Vec<Cell>,
}

/// A grading that runs a slice at a time, and ends at the first step that fails.
#[derive(Default)]
pub struct Assessment {
    grader: ScriptGrader,
}

impl CompiledWork {
    pub fn of(work: &Work) -> Self {
        let cards = work.card_program();
        let player = Self::of_source(cards.as_ref().map_or(&work.code, |program| &program.source));
        Self { cards, ..player }
    }

    pub fn of_source(source: &str) -> Self {
        let locate = |ScriptError { message, span, .. }| {
            let place = |offset: usize| source[..offset].encode_utf16().count();
            SourceMistake {
                message: *message,
                line: source[..span.start].split('\n').count(),
                from: place(span.start),
                to: place(span.end),
            }
        };
        Self {
            script: Script::of_source("player", source).map_err(locate),
            cards: None,
        }
    }

    pub fn compiles(&self) -> bool {
        self.script.is_ok()
    }

    /// With what it has cost.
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
        // Cards can fail in one way alone.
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
    /// Works for one slice. Returns the report if that was the last, and what the slice has cost.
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
        let (grade, cost) = match self.grader.advance(script, Extent::ToFirstFailure, SLICE) {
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
