//! Four steps, each checked on every position that it covers: legal, takes a win, blocks, never loses.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use serde::Serialize;

use super::aseba_script::{Script, ScriptBoard};
use crate::games::rules::{Board, Cell, Finish, Mark};
use crate::message::{Text, text};

/// For all the positions of one script together, which takes some seconds.
const MAX_INSTRUCTIONS: u64 = 2_000_000_000;
/// How many instructions it costs to set the VM up for one move.
pub const RUN_COST: u64 = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum GradeStep {
    Legal,
    TakesWins,
    Blocks,
    NeverLoses,
}

impl GradeStep {
    pub const ALL: [Self; 4] = [Self::Legal, Self::TakesWins, Self::Blocks, Self::NeverLoses];
}

/// A position with the player to move, and one way to reach it. Cross begins.
#[derive(Clone, Debug, Default)]
pub struct GradedPosition {
    pub board: Board,
    pub moves: Vec<Cell>,
}

#[derive(Clone, Debug)]
pub struct StepFailure {
    pub step: GradeStep,
    /// Where the player went wrong. For the last step, the end of the game that it lost.
    pub position: GradedPosition,
    /// What it played there, or why it had no move. `None` at the end of a lost game.
    pub played: Option<Result<Cell, Text>>,
    /// The cells that would have passed.
    pub wanted: Vec<Cell>,
}

/// It can be left after any question and taken up again, so that many players can share one thread.
#[derive(Default)]
pub struct Grader {
    answers: HashMap<Board, Result<Cell, Text>>,
    /// How many positions have passed the step that is being checked.
    passed: usize,
    /// For each step that has been checked, in order, the failure if there was one.
    outcomes: Vec<Option<StepFailure>>,
}

/// How far a grading goes. The mark is the same either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    ToFirstFailure,
    AllSteps,
}

/// The result of a grading.
#[derive(Clone, Debug)]
pub struct Grade {
    /// For each step that was checked, in the order of [`GradeStep::ALL`], the failure if there was one.
    pub outcomes: Vec<Option<StepFailure>>,
}

/// Grades a script within its budget of instructions. `morpion grade` and the workshop both use it.
#[derive(Default)]
pub struct ScriptGrader {
    grader: Grader,
    spent: u64,
}

pub enum GradeProgress {
    Unfinished,
    Finished(Grade),
    /// The script has used up its budget, and its mark is 0.
    TooSlow,
}

/// The caller wants its thread back.
#[derive(Debug)]
pub struct Interrupted;

/// Gives the player's free cell, or why it has none.
pub type Ask<'a> = dyn FnMut(&GradedPosition) -> Result<Result<Cell, Text>, Interrupted> + 'a;

/// All 4,520 unfinished positions, the emptiest first, so that a failure is shown at its simplest.
static POSITIONS: LazyLock<Vec<GradedPosition>> = LazyLock::new(|| {
    let mut positions = vec![GradedPosition::default()];
    let mut seen = HashSet::new();
    let mut next = 0;
    while let Some(position) = positions.get(next).cloned() {
        let later = position.board.free_cells().map(|cell| position.after(cell));
        positions.extend(later.filter(|later| later.board.finish().is_none() && seen.insert(later.board)));
        next += 1;
    }
    positions
});

pub fn too_slow() -> Text {
    text!("player.too_slow_to_grade")
}

impl GradedPosition {
    pub fn after(&self, cell: Cell) -> Self {
        Self {
            board: self.board.after(cell),
            moves: self.moves.iter().copied().chain([cell]).collect(),
        }
    }

    /// `None` if the moves break the rules.
    pub fn of(moves: &[Cell]) -> Option<Self> {
        moves.iter().try_fold(Self::default(), |position, cell| {
            let is_legal = position.board.finish().is_none() && position.board.at(*cell).is_none();
            is_legal.then(|| position.after(*cell))
        })
    }

    pub fn for_a_script(&self) -> ScriptBoard {
        let own = self.board.to_move();
        let holder = |mark: Mark| if mark == own { 1 } else { -1 };
        std::array::from_fn(|index| self.board.at(Cell::of_move(index as u16)).map_or(0, holder))
    }

    /// For `math.rand`. It is fixed, so a grade is too, and differs from one position to the next.
    pub fn seed(&self) -> u16 {
        let digits = self.for_a_script().map(|holder| (holder + 1) as u64);
        crate::games::rules::scramble(digits.into_iter().fold(0, |number, digit| number * 3 + digit)) as u16
    }

    /// The cells that pass a step here. `None` if the step does not cover this position.
    fn wanted_for(&self, step: GradeStep) -> Option<Vec<Cell>> {
        let own = self.board.to_move();
        let wins: Vec<Cell> = self.board.winning_cells(own).collect();
        let threats: Vec<Cell> = self.board.winning_cells(own.other()).collect();
        match step {
            GradeStep::Legal | GradeStep::NeverLoses => Some(self.board.free_cells().collect()),
            GradeStep::TakesWins => (!wins.is_empty()).then_some(wins),
            GradeStep::Blocks => (wins.is_empty() && threats.len() == 1).then_some(threats),
        }
    }
}

impl Grade {
    /// The player's mark: how many steps it passes before the first that it fails.
    pub fn steps(&self) -> usize {
        self.outcomes.iter().take_while(|failure| failure.is_none()).count()
    }

    pub fn first_failure(&self) -> Option<&StepFailure> {
        self.outcomes.iter().flatten().next()
    }
}

impl ScriptGrader {
    /// Works for about `slice` instructions, and returns the progress and the instructions that were used.
    pub fn advance(&mut self, script: &Script, extent: Extent, slice: u64) -> (GradeProgress, u64) {
        let spent_before = self.spent;
        let graded = self.grader.grade(extent, &mut |position| {
            if self.spent > MAX_INSTRUCTIONS || self.spent - spent_before >= slice {
                return Err(Interrupted);
            }
            let decision = script.decide(&position.for_a_script(), position.seed());
            self.spent += RUN_COST + u64::from(decision.instructions);
            Ok(decision.into_result())
        });
        let progress = match graded {
            Ok(grade) => GradeProgress::Finished(grade),
            Err(Interrupted) if self.spent > MAX_INSTRUCTIONS => GradeProgress::TooSlow,
            Err(Interrupted) => GradeProgress::Unfinished,
        };
        (progress, self.spent - spent_before)
    }
}

impl Grader {
    /// Checks the steps in order. After an interruption, another call goes on from where this one stopped.
    pub fn grade(&mut self, extent: Extent, ask: &mut Ask<'_>) -> Result<Grade, Interrupted> {
        while let Some(step) = GradeStep::ALL.get(self.outcomes.len()) {
            if extent == Extent::ToFirstFailure && self.outcomes.iter().any(Option::is_some) {
                break;
            }
            let failure = self.check(*step, ask)?;
            self.outcomes.push(failure);
        }
        Ok(Grade {
            outcomes: self.outcomes.clone(),
        })
    }

    /// `None` if the player passes. After an interruption, ask for the same step again.
    pub(super) fn check(&mut self, step: GradeStep, ask: &mut Ask<'_>) -> Result<Option<StepFailure>, Interrupted> {
        let failure = if step == GradeStep::NeverLoses {
            self.find_loss(ask)?
        } else {
            self.check_each_position(step, ask)?
        };
        self.passed = 0;
        Ok(failure)
    }

    fn answer(&mut self, position: &GradedPosition, ask: &mut Ask<'_>) -> Result<Result<Cell, Text>, Interrupted> {
        if let Some(known) = self.answers.get(&position.board) {
            return Ok(known.clone());
        }
        let answer = ask(position)?;
        self.answers.insert(position.board, answer.clone());
        Ok(answer)
    }

    fn check_each_position(&mut self, step: GradeStep, ask: &mut Ask<'_>) -> Result<Option<StepFailure>, Interrupted> {
        while let Some(position) = POSITIONS.get(self.passed) {
            if let Some(wanted) = position.wanted_for(step) {
                let played = self.answer(position, ask)?;
                if !played.as_ref().is_ok_and(|cell| wanted.contains(cell)) {
                    return Ok(Some(StepFailure {
                        step,
                        position: position.clone(),
                        played: Some(played),
                        wanted,
                    }));
                }
            }
            self.passed += 1;
        }
        Ok(None)
    }

    /// Breadth first, so the game that is shown is a shortest one. A game lost on the board goes before a forfeit.
    fn find_loss(&mut self, ask: &mut Ask<'_>) -> Result<Option<StepFailure>, Interrupted> {
        let failure = |position, played| StepFailure {
            step: GradeStep::NeverLoses,
            position,
            played,
            wanted: Vec::new(),
        };
        let empty = GradedPosition::default();
        let mut to_answer = vec![empty.clone()];
        to_answer.extend(Cell::all().map(|cell| empty.after(cell)));
        let mut forfeit = None;
        let mut next = 0;
        while let Some(position) = to_answer.get(next).cloned() {
            next += 1;
            let answered = match self.answer(&position, ask)? {
                Ok(cell) => position.after(cell),
                Err(reason) => {
                    forfeit.get_or_insert(failure(position, Some(Err(reason))));
                    continue;
                }
            };
            for reply in answered
                .board
                .free_cells()
                .filter(|_| answered.board.finish().is_none())
            {
                let replied = answered.after(reply);
                match replied.board.finish() {
                    Some(Finish::Win(_)) => return Ok(Some(failure(replied, None))),
                    Some(Finish::Draw) => {}
                    None => to_answer.push(replied),
                }
            }
        }
        Ok(forfeit)
    }
}

impl StepFailure {
    /// Whether the graded player made the first move of [`GradedPosition::moves`].
    pub fn did_player_begin(&self) -> bool {
        // It is to move there, and would be after the other side's winning move too.
        self.position.moves.len().is_multiple_of(2)
    }
}
