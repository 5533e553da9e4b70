//! Tic-tac-toe's search tree, one level at a time, with what alpha-beta looks at and what it cuts off.

use serde::Serialize;

use crate::games::rules::{Board, Cell, Finish};

/// One move from the position that was asked about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Branch {
    pub xy: Cell,
    /// With best play, for the side that makes the move: 1 a win, 0 a draw, -1 a loss.
    pub value: i8,
    pub ends_the_game: bool,
    /// How many positions lie from this move on, and how many of them alpha-beta visits: 0 if it cuts the move off.
    pub positions: u32,
    pub visited: u32,
}

/// The moves after `path`, as a search from `root` that tries cells in reading order meets them.
/// `None` if the path breaks the rules.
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

/// The value and the positions visited. Where `path` ends, it notes the positions visited under each move.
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
