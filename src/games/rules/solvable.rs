//! The trait that a game implements in order to be solved by the exact solver.

use super::Move;

/// A position of two sides, with no chance and no secrets, in the form that is quickest to solve.
///
/// A position's *score* is the final result for the side to move if both sides play their best. The score lies within
/// ±120, and the opponent gets its negative.
pub trait Solvable: Copy {
    /// The game whose positions these are.
    type Game;
    /// Any two scores that a position could have differ by a multiple of this.
    const STEP: i32 = 1;
    /// The solver stores only positions with at least this many [`Self::moves_left`] in its table. Positions nearer to
    /// the end are quicker to search again.
    const FEWEST_MOVES_KEPT: u8 = 1;
    /// Whether a quicker win has a higher score. If so, the solver tests extreme scores first, since they need only a
    /// shallow search.
    const QUICK_WINS_SCORE_MORE: bool = false;

    /// Converts a position of the game to the solver's form.
    fn of(game: &Self::Game) -> Self;

    /// The position's key in the solver's table. Two positions with the same key must have the same score.
    fn key(&self) -> u64;

    /// Whether the game has ended.
    fn is_over(&self) -> bool;

    /// The most moves that the game can still last, apart from passes. The solver uses this as a measure of the size of
    /// the search.
    fn moves_left(&self) -> u8;

    /// A lower and an upper bound on the score. Once the game is over, both must equal the score.
    ///
    /// The search asks whether the score is at least `goal`, so a costly bound that cannot answer that may be left out.
    fn bounds(&self, goal: i32) -> [i32; 2];

    /// Calls `visit` with each move of an unfinished game and the position after it, the most promising move first.
    /// Moves may be left out, such as those that lose at once, so long as a best move remains.
    fn successors(&self, visit: impl FnMut(Move, Self));

    /// If the side that made the last move is to move again, the points which that move added to its score.
    fn extra_turn(&self) -> Option<i32> {
        None
    }

    /// A heuristic for move ordering: how good the position is for the side to move, on any scale. The solver first
    /// tries the move that leads to the lowest estimate.
    fn estimate(&self) -> i32 {
        0
    }

    /// The depth of a shallow search from each successor that refines its [`Self::estimate`] for move ordering. This is
    /// worth its cost only where the remaining search is large.
    fn look_ahead(&self) -> u8 {
        0
    }

    /// How many more moves the game lasts with best play, if that can be derived from the position's `score`.
    fn moves_to_the_end(&self, _score: i32) -> Option<u8> {
        None
    }

    /// Whether an exact search could end within hours. Otherwise `solve` searches to ever greater depths.
    fn is_within_reach(&self) -> bool {
        true
    }
}
