//! What a game can offer the exact solver.

use super::Move;

/// A position of two sides, with no chance and no secrets, in the form that is quickest to solve.
///
/// Its *score* is what the side to move ends with if both play their best. It lies within ±120, and the other side gets
/// its negative.
pub trait Solvable: Copy {
    /// The game whose positions these are.
    type Game;
    /// Any two scores that a position could have differ by a multiple of this.
    const STEP: i32 = 1;
    /// The search keeps no position with fewer [`Self::moves_left`] in its table, since it is quicker to search again.
    const FEWEST_MOVES_KEPT: u8 = 1;
    /// Then asking for a high score needs only a shallow search.
    const QUICK_WINS_SCORE_MORE: bool = false;

    /// The same position as `game`.
    fn of(game: &Self::Game) -> Self;

    /// Two positions with one key have the same score.
    fn key(&self) -> u64;

    /// Whether the game has ended.
    fn is_over(&self) -> bool;

    /// The most moves that the game can still last, apart from passes. It stands for the size of the search.
    fn moves_left(&self) -> u8;

    /// The least and the most that the score can be. Both are the score once the game is over.
    ///
    /// The search asks whether the score is at least `goal`, so a costly bound that cannot answer that may be left out.
    fn bounds(&self, goal: i32) -> [i32; 2];

    /// Visits the moves of an unfinished game, each with the position after it, the most promising first.
    /// Any may be left out, such as those that lose at once, so long as a best one remains.
    fn successors(&self, visit: impl FnMut(Move, Self));

    /// If the side that made the last move is to move again, the points which that move added to its score.
    fn extra_turn(&self) -> Option<i32> {
        None
    }

    /// A guess at how well the side to move stands, on any scale. The search tries first the move that leaves the least.
    fn estimate(&self) -> i32 {
        0
    }

    /// How many moves to look beyond each successor for its [`Self::estimate`]. It pays where the search is large.
    fn look_ahead(&self) -> u8 {
        0
    }

    /// How long the game lasts with best play, if its score tells.
    fn moves_to_the_end(&self, _score: i32) -> Option<u8> {
        None
    }

    /// Whether an exact search could end within hours. Otherwise `solve` searches to ever greater depths.
    fn is_within_reach(&self) -> bool {
        true
    }
}
