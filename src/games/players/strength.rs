//! Measures how well a tic-tac-toe script plays against every possible opponent. Good players draw all their games with
//! each other, so a tournament needs these measures to find a champion.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::aseba_script::{self, Script};
use super::grade::{self, GradeStep, GradedPosition, Grader, Interrupted, POSITIONS, RUN_COST};
use crate::games::rules::{Board, Cell, Finish, scramble};

/// With how many seeds a script that uses chance must survive the search for a lost game.
const SEEDS: u64 = 16;
/// After this many runs into an endless loop, the script counts as having no move in the remaining positions.
const MAX_ENDLESS_RUNS: u32 = 5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Strength {
    /// Whether no opponent can beat the script, whichever side begins.
    pub cannot_lose: bool,
    /// The number of positions from which the script wins whatever the opponent does. Each such position follows a
    /// mistake by the opponent, and there are 2,836 of them.
    pub punished_mistakes: u32,
    /// How many of a million games the script wins against an opponent that plays at random. Each side begins half of
    /// the games. The number is computed exactly, and not sampled.
    pub wins_against_chance: u32,
    /// The number of instructions that the script executes in all 4,520 positions together.
    pub instructions: u64,
}

/// A measurement in progress. It runs in slices, so that many scripts can share one thread.
#[derive(Default)]
pub struct StrengthMeter {
    loss_search: Grader,
    survived_seeds: u64,
    /// `None` until the search for a lost game has ended.
    cannot_lose: Option<bool>,
    /// The script's move in each position that it was asked about, or `None` if it had no legal move there.
    moves: HashMap<Board, Option<Cell>>,
    instructions_of_moves: u64,
    endless_runs: u32,
    spent: u64,
}

impl StrengthMeter {
    /// Continues measuring for about `slice` instructions. Returns the result once the measurement is complete.
    pub fn advance(&mut self, script: &Script, slice: u64) -> Option<Strength> {
        let end_of_slice = self.spent + slice;
        let cannot_lose = match self.cannot_lose {
            Some(known) => known,
            None => self.search_for_a_loss(script, end_of_slice).ok()?,
        };
        self.cannot_lose = Some(cannot_lose);
        self.collect_moves(script, end_of_slice).ok()?;
        let empty = Board::default();
        let chance_to_win = (self.chance_to_win(empty) + self.chance_after_any_reply(empty)) / 2.0;
        Some(Strength {
            cannot_lose,
            punished_mistakes: POSITIONS
                .iter()
                .filter(|position| self.forces_a_win(position.board))
                .count() as u32,
            wins_against_chance: (chance_to_win * 1e6).round() as u32,
            instructions: self.instructions_of_moves,
        })
    }

    /// Returns whether the script cannot lose.
    fn search_for_a_loss(&mut self, script: &Script, end_of_slice: u64) -> Result<bool, Interrupted> {
        let seeds = if script.uses_chance() { SEEDS } else { 1 };
        while self.survived_seeds < seeds {
            if self.spent > grade::MAX_INSTRUCTIONS {
                return Ok(false);
            }
            let round = self.survived_seeds;
            let seed_of = |position: &GradedPosition| match round {
                0 => position.seed(),
                _ => scramble(round << 16 | u64::from(position.seed())) as u16,
            };
            let loss = self.loss_search.check(GradeStep::NeverLoses, &mut |position| {
                if self.spent >= end_of_slice {
                    return Err(Interrupted);
                }
                let decision = script.decide(&position.for_a_script(), seed_of(position));
                self.spent += RUN_COST + u64::from(decision.instructions);
                Ok(decision.cell)
            })?;
            if loss.is_some() {
                return Ok(false);
            }
            self.survived_seeds += 1;
            self.loss_search = Grader::default();
        }
        Ok(true)
    }

    fn collect_moves(&mut self, script: &Script, end_of_slice: u64) -> Result<(), Interrupted> {
        while let Some(position) = POSITIONS.get(self.moves.len())
            && self.endless_runs < MAX_ENDLESS_RUNS
            && self.instructions_of_moves <= grade::MAX_INSTRUCTIONS
        {
            if self.spent >= end_of_slice {
                return Err(Interrupted);
            }
            let decision = script.decide(&position.for_a_script(), position.seed());
            self.spent += RUN_COST + u64::from(decision.instructions);
            self.instructions_of_moves += u64::from(decision.instructions);
            self.endless_runs += u32::from(decision.instructions >= aseba_script::MAX_INSTRUCTIONS);
            self.moves.insert(position.board, decision.cell.ok());
        }
        Ok(())
    }

    /// The board after the script's move. `None` if the game is over, or if the script has no move.
    fn after_its_move(&self, board: Board) -> Option<Board> {
        Some(board.after((*self.moves.get(&board)?)?))
    }

    /// Whether the script, which is to move on `board`, wins against every defence.
    fn forces_a_win(&self, board: Board) -> bool {
        self.after_its_move(board).is_some_and(|after| match after.finish() {
            Some(finish) => finish != Finish::Draw,
            None => after.free_cells().all(|reply| self.forces_a_win(after.after(reply))),
        })
    }

    /// The probability that the script, which is to move on `board`, beats an opponent that plays at random.
    fn chance_to_win(&self, board: Board) -> f64 {
        self.after_its_move(board).map_or(0.0, |after| match after.finish() {
            Some(finish) => f64::from(finish != Finish::Draw),
            None => self.chance_after_any_reply(after),
        })
    }

    /// Like [`Self::chance_to_win`], for a board on which the opponent is to move.
    fn chance_after_any_reply(&self, board: Board) -> f64 {
        let chances = board.free_cells().map(|reply| self.chance_to_win(board.after(reply)));
        chances.sum::<f64>() / board.free_cells().count() as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn strength_of(source: &str) -> Strength {
        let script = Script::of_source("player", source).unwrap();
        let mut meter = StrengthMeter::default();
        std::iter::repeat_with(|| meter.advance(&script, 100_000))
            .flatten()
            .next()
            .unwrap()
    }

    #[test]
    fn a_perfect_search_punishes_every_mistake_that_minimax_finds() {
        fn value(board: Board) -> i32 {
            match board.finish() {
                Some(finish) => -i32::from(finish != Finish::Draw),
                None => board.free_cells().map(|cell| -value(board.after(cell))).max().unwrap(),
            }
        }
        let won_positions = POSITIONS.iter().filter(|position| value(position.board) == 1).count();
        let perfect = strength_of(include_str!("../../../examples/players/negamax.aseba"));
        assert_eq!(
            (perfect.cannot_lose, perfect.punished_mistakes, won_positions),
            (true, 2836, 2836)
        );
    }

    #[test]
    fn the_exact_rate_of_wins_agrees_with_sampled_games() {
        let first_free = strength_of("while board[cell] != 0 do cell++ end");
        let wins = (0..40_000u64).filter(|game| {
            let mut board = Board::default();
            let mut turn = game % 2;
            while board.finish().is_none() {
                let free = board.free_cells().count() as u64;
                let index = if turn % 2 == 0 {
                    0
                } else {
                    scramble(game << 4 | turn) % free
                };
                board = board.after(board.free_cells().nth(index as usize).unwrap());
                turn += 1;
            }
            board.finish() != Some(Finish::Draw) && turn % 2 == 1
        });
        let sampled = wins.count() as u32 * 25;
        assert!(!first_free.cannot_lose && first_free.wins_against_chance.abs_diff(sampled) < 8000);
    }

    #[test]
    fn an_endless_loop_is_given_up_early() {
        let endless = strength_of("var i\nwhile cell == 0 do i++ end");
        assert_eq!((endless.cannot_lose, endless.punished_mistakes), (false, 0));
        assert!(endless.instructions < 60_000_000);
    }
}
