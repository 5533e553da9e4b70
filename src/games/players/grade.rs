//! Grades a tic-tac-toe player in four steps: it plays legal moves, takes wins, blocks threats, and never loses. Each
//! step is checked on every position to which it applies.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use serde::Serialize;

use super::aseba_script::{Script, ScriptBoard};
use crate::games::rules::{Board, Cell, Finish, Mark};
use crate::message::{Text, text};

/// The budget of instructions for grading one script on all positions together. Using it up takes a few seconds.
pub(super) const MAX_INSTRUCTIONS: u64 = 2_000_000_000;
/// The overhead of setting the VM up for one move, counted as a number of instructions.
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

/// A position in which the graded player is to move, and one sequence of moves that reaches it. Cross moves first.
#[derive(Clone, Debug, Default)]
pub struct GradedPosition {
    pub board: Board,
    pub moves: Vec<Cell>,
}

#[derive(Clone, Debug)]
pub struct StepFailure {
    pub step: GradeStep,
    /// The position in which the player went wrong. If the player lost a game in [`GradeStep::NeverLoses`], this is
    /// that game's final position.
    pub position: GradedPosition,
    /// The cell that the player chose in `position`, or the reason why it had no move. `None` if `position` is the end
    /// of a lost game.
    pub played: Option<Result<Cell, Text>>,
    /// The cells that the player could have chosen to pass the step.
    pub wanted: Vec<Cell>,
}

/// The state of one player's grading. Grading can be interrupted after any position and resumed later, so that many
/// players can share one thread.
#[derive(Default)]
pub struct Grader {
    answers: HashMap<Board, Result<Cell, Text>>,
    /// How many positions have passed the step that is being checked.
    passed: usize,
    /// For each step that has been checked, in order, the failure if there was one.
    outcomes: Vec<Option<StepFailure>>,
}

/// Whether grading stops at the first failed step or checks all four. The player's grade is the same either way.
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
    /// The script has used up its budget of instructions, and its grade is 0.
    TooSlow,
}

/// The error with which an [`Ask`] callback pauses the grading, so that the caller's thread can do other work.
#[derive(Debug)]
pub struct Interrupted;

/// The callback that asks the graded player for a move. It returns the free cell that the player chose, or the reason
/// why it has no move, or [`Interrupted`] to pause the grading.
pub type Ask<'a> = dyn FnMut(&GradedPosition) -> Result<Result<Cell, Text>, Interrupted> + 'a;

/// All 4,520 unfinished positions, those with the fewest marks first, so that the simplest failing position is the one
/// reported.
pub(super) static POSITIONS: LazyLock<Vec<GradedPosition>> = LazyLock::new(|| {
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

    /// The position after `moves` from the empty board, or `None` if one of the moves is illegal.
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

    /// The seed for the script's `math.rand` in this position. It is derived from the board, so it differs between
    /// positions, and a script always gets the same grade.
    pub fn seed(&self) -> u16 {
        let digits = self.for_a_script().map(|holder| (holder + 1) as u64);
        crate::games::rules::scramble(digits.into_iter().fold(0, |number, digit| number * 3 + digit)) as u16
    }

    /// The cells that the player may choose in this position to pass `step`. `None` if the step does not apply to this
    /// position.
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
    /// The player's grade: how many steps it passes before the first that it fails.
    pub fn steps(&self) -> usize {
        self.outcomes.iter().take_while(|failure| failure.is_none()).count()
    }

    pub fn first_failure(&self) -> Option<&StepFailure> {
        self.outcomes.iter().flatten().next()
    }
}

impl ScriptGrader {
    /// Continues grading for about `slice` instructions. Returns the progress, and the number of instructions that this
    /// call used.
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

    /// Checks one step, and returns the failure, or `None` if the player passes. After an interruption, call this again
    /// with the same step.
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

    /// Looks for a game that the player loses, moving first or second. The search is breadth first, so it finds a
    /// shortest such game. A forfeit is reported only if no game is lost on the board.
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
        // The graded player is to move in this position. That also holds after the opponent's winning move.
        self.position.moves.len().is_multiple_of(2)
    }
}
