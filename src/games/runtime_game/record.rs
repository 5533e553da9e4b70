//! A game's moves so far, and which viewers have seen each move.

use super::Position;
use crate::games::rules::{Move, Turn};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// The seat that made the move, or `None` for a chance event.
    pub mover: Option<usize>,
    pub chosen: Move,
    /// A bitmask of who saw the move: bit 0 for onlookers, and bit `n + 1` for seat `n`.
    seen_by: u64,
}

pub struct Record {
    start: Box<dyn Position>,
    now: Box<dyn Position>,
    steps: Vec<Step>,
    /// How many of the last steps belong to an unfinished simultaneous turn, and so are still hidden from the other
    /// seats.
    sealed: usize,
}

fn bit_of(viewer: Option<usize>) -> u64 {
    1 << viewer.map_or(0, |seat| seat + 1)
}

impl Clone for Record {
    fn clone(&self) -> Self {
        Self {
            start: self.start.copy(),
            now: self.now.copy(),
            steps: self.steps.clone(),
            sealed: self.sealed,
        }
    }
}

impl Record {
    pub fn new(start: Box<dyn Position>) -> Self {
        Self {
            now: start.copy(),
            start,
            steps: Vec::new(),
            sealed: 0,
        }
    }

    pub fn now(&self) -> &dyn Position {
        &*self.now
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Plays and records a move, which must be legal.
    pub fn play(&mut self, mover: Option<usize>, chosen: Move) {
        let viewers = (0..self.now.seats()).map(Some).chain([None]);
        let sees =
            |viewer: &Option<usize>| (mover.is_some() && *viewer == mover) || self.now.is_seen_by(mover, *viewer);
        let seen_by = viewers.filter(sees).map(bit_of).sum();
        let is_last_to_choose = self.now.turn() != Turn::Together || self.now().awaited().count() == 1;
        self.sealed = if is_last_to_choose { 0 } else { self.sealed + 1 };
        self.steps.push(Step { mover, chosen, seen_by });
        self.now.play(mover, chosen);
    }

    /// Whether a simultaneous turn is under way in which some seats, but not all, have chosen their moves.
    pub fn has_sealed_moves(&self) -> bool {
        self.sealed > 0
    }

    /// A copy of the record as it was after its first `steps` steps.
    pub fn after(&self, steps: usize) -> Self {
        let mut earlier = Self::new(self.start.copy());
        for step in &self.steps[..steps] {
            earlier.play(step.mover, step.chosen);
        }
        earlier
    }

    /// The steps that `viewer` has seen, each with its index in the full record. Once the game is over, every viewer
    /// sees all the steps.
    pub fn steps_seen_by(&self, viewer: Option<usize>) -> impl Iterator<Item = (usize, &Step)> {
        let is_over = self.now().is_over();
        let first_sealed = self.steps.len() - self.sealed;
        self.steps.iter().enumerate().filter(move |(number, step)| {
            let is_open = *number < first_sealed || step.mover == viewer;
            is_over || (is_open && step.seen_by & bit_of(viewer) != 0)
        })
    }

    pub fn name_of(&self, step: &Step) -> String {
        self.now.move_name(step.mover, step.chosen)
    }
}
