//! Tic-tac-toe's search tree for "Why this move?", one level at a time. It shows which moves alpha-beta visits and
//! which it prunes.

use serde::Serialize;

use crate::games::rules::{Board, Cell, Finish};

/// One legal move from the position that was asked about, with its value and the size of its subtree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Branch {
    pub xy: Cell,
    /// The move's result with best play, for the side that makes it: 1 for a win, 0 for a draw, -1 for a loss.
    pub value: i8,
    pub ends_the_game: bool,
    /// The number of positions in this move's full subtree, including the position just after the move.
    pub positions: u32,
    /// How many of the subtree's positions alpha-beta visits. It is 0 if alpha-beta prunes the move.
    pub visited: u32,
}

/// Describes each legal move in the position that `path` leads to from `root`. The visit counts are those of an
/// alpha-beta search from `root` that tries cells in reading order. Returns `None` if `path` has an illegal move.
pub fn branches(root: Board, path: &[Cell]) -> Option<Vec<Branch>> {
    let board = follow(root, path)?;
    let mut visits = Vec::new();
    search(root, (-1, 1), Some(path), &mut visits);
    let branch = |xy: Cell| Branch {
        xy,
        value: -search(board.after(xy), (-1, 1), None, &mut Vec::new()).0,
        ends_the_game: board.after(xy).finish().is_some(),
        positions: size(board.after(xy)),
        visited: visits
            .iter()
            .find(|(cell, _)| *cell == xy)
            .map_or(0, |(_, visited)| *visited),
    };
    Some(
        board
            .free_cells()
            .filter(|_| board.finish().is_none())
            .map(branch)
            .collect(),
    )
}

pub fn follow(start: Board, moves: &[Cell]) -> Option<Board> {
    let is_legal = |board: Board, cell: Cell| board.finish().is_none() && board.at(cell).is_none();
    moves
        .iter()
        .try_fold(start, |board, cell| is_legal(board, *cell).then(|| board.after(*cell)))
}

fn size(board: Board) -> u32 {
    if board.finish().is_some() {
        1
    } else {
        1 + board.free_cells().map(|cell| size(board.after(cell))).sum::<u32>()
    }
}

/// An alpha-beta search, which returns the board's value for the side to move and the number of positions visited. At
/// the position that `path` leads to, it appends to `visits` the number of positions visited under each move.
fn search(
    board: Board,
    (mut alpha, beta): (i8, i8),
    path: Option<&[Cell]>,
    visits: &mut Vec<(Cell, u32)>,
) -> (i8, u32) {
    if let Some(finish) = board.finish() {
        return (-i8::from(finish != Finish::Draw), 1);
    }
    let mut visited = 1;
    for cell in board.free_cells() {
        let rest = path.and_then(|path| path.strip_prefix(&[cell]));
        let (reply, below) = search(board.after(cell), (-beta, -alpha), rest, visits);
        visits.extend(path.filter(|path| path.is_empty()).map(|_| (cell, below)));
        alpha = alpha.max(-reply);
        visited += below;
        if alpha >= beta {
            break;
        }
    }
    (alpha, visited)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::rules::tests::after;

    #[test]
    fn only_the_centre_answers_a_corner() {
        let values: Vec<(i16, i8)> = branches(after("11"), &[])
            .unwrap()
            .iter()
            .map(|b| (b.xy.xy(), b.value))
            .collect();
        assert_eq!(
            values.iter().filter(|(_, value)| *value != -1).collect::<Vec<_>>(),
            [&(22, 0)]
        );
    }

    #[test]
    fn each_level_adds_up_to_the_one_above_and_some_moves_are_cut_off() {
        let top = branches(Board::default(), &[]).unwrap();
        assert_eq!(top.iter().map(|branch| branch.positions).sum::<u32>(), 549_945);
        let below = branches(Board::default(), &[top[1].xy]).unwrap();
        assert_eq!(
            1 + below.iter().map(|branch| branch.visited).sum::<u32>(),
            top[1].visited
        );
        assert!(below.iter().any(|branch| branch.visited == 0));
        assert_eq!(branches(after("11"), &[top[0].xy]), None);
    }
}
