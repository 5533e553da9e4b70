//! Runs the master's program on a bare VM, and checks it against the Rust implementation of the rules.

use std::collections::{HashMap, HashSet};

use crate::aseba::vm::test_vm::TestVm;
use crate::games::rules::{Board, Cell, Finish, Mark};
use crate::robots::table::protocol::{answer, phase, result, sign};
use crate::robots::table::{Programs, Role};

fn press(master: &mut TestVm, button: &str) {
    for down in [1, 0] {
        master.set(button, &[down]);
        master.fire(button);
        for _ in 0..6 {
            master.fire("timer0");
        }
    }
}

fn enter(master: &mut TestVm, cell: Cell) {
    for value in [cell.column(), cell.row()] {
        match value {
            1 => press(master, "button.left"),
            3 => press(master, "button.right"),
            _ => {}
        }
        press(master, "button.center");
    }
}

/// Stands in for the drawer by reporting the master's current order as done. Returns that order without its sequence
/// number.
fn obey_order(master: &mut TestVm) -> i16 {
    let order = master.get("prox.comm.tx");
    master.set("prox.comm.rx", &[order + answer::DONE]);
    for event in ["prox.comm", "prox.comm", "timer0", "timer0"] {
        master.fire(event);
    }
    order % 200
}

fn begun() -> TestVm {
    let mut master = TestVm::load(Programs::built_in().file(Role::Master));
    master.start();
    press(&mut master, "button.center");
    obey_order(&mut master);
    master
}

/// Drives the master through every position that is reachable from `board`, by pressing its buttons, and calls `visit`
/// once for each position.
fn explore(master: &TestVm, board: Board, seen: &mut HashSet<Board>, visit: &mut impl FnMut(&TestVm, Board)) {
    if !seen.insert(board) {
        return;
    }
    visit(master, board);
    for cell in board.free_cells().filter(|_| board.finish().is_none()) {
        let mut next = master.clone();
        next.outputs.log.clear();
        enter(&mut next, cell);
        assert_eq!(obey_order(&mut next), 100 * board.to_move() as i16 + cell.xy());
        explore(&next, board.after(cell), seen, visit);
    }
}

fn cells(board: Board) -> Vec<i16> {
    Cell::all().map(|cell| board.at(cell).map_or(0, sign)).collect()
}

#[test]
fn the_master_agrees_with_the_rules_in_every_position() {
    let mut seen = HashSet::new();
    explore(&begun(), Board::new(Mark::Cross), &mut seen, &mut |master, board| {
        assert_eq!(master.array("board"), cells(board));
        let (result, phase, score) = match board.finish() {
            Some(Finish::Win(Mark::Cross)) => (1, phase::BETWEEN_GAMES, [1, 0, 0]),
            Some(Finish::Win(Mark::Square)) => (-1, phase::BETWEEN_GAMES, [0, 1, 0]),
            Some(Finish::Draw) => (result::DRAW, phase::BETWEEN_GAMES, [0, 0, 1]),
            None => (result::UNDECIDED, phase::COLUMN, [0, 0, 0]),
        };
        assert_eq!(
            (master.get("result"), master.get("phase"), master.array("score")),
            (result, phase, &score[..])
        );
        for taken in Cell::all().filter(|cell| board.finish().is_none() && board.at(*cell).is_some()) {
            let mut refusing = master.clone();
            refusing.outputs.log.clear();
            enter(&mut refusing, taken);
            assert_eq!(
                (refusing.array("board"), refusing.get("refused")),
                (&cells(board)[..], taken.xy())
            );
            assert_eq!(
                (refusing.get("player"), refusing.get("phase")),
                (sign(board.to_move()), phase::COLUMN)
            );
        }
    });
    assert_eq!(seen.len(), 5_478);
}

/// Runs the master's own search for the side to move. Returns the chosen cell and the number of VM instructions used.
fn think(master: &TestVm, board: Board, level: i16, luck: i16) -> (Cell, u32) {
    let mut master = master.clone();
    for (name, value) in [("phase", phase::COMPUTER), ("level", level), ("luck", luck)] {
        master.set(name, &[value]);
    }
    let mut instructions = master.fire("timer0");
    while master.get("phase") == phase::COMPUTER {
        instructions += master.fire("timer1");
    }
    assert!(master.longest_handler < 1000, "{}", master.longest_handler);
    let moves = 9 - board.free_cells().count();
    assert_eq!(master.get("moves") as usize, moves + 1);
    (super::cell(master.array("history")[moves]), instructions)
}

/// Returns the minimax value of `board` for the side to move: 1, 0 or -1. `known` caches the values.
fn value(board: Board, known: &mut HashMap<Board, i16>) -> i16 {
    if let Some(value) = known.get(&board) {
        return *value;
    }
    let found = match board.finish() {
        Some(outcome) => -i16::from(outcome != Finish::Draw),
        None => board
            .free_cells()
            .map(|cell| -value(board.after(cell), known))
            .max()
            .unwrap(),
    };
    *known.entry(board).or_insert(found)
}

#[test]
fn the_top_level_plays_perfectly_in_every_position_whatever_its_luck() {
    let mut known = HashMap::new();
    let mut most = 0;
    explore(
        &begun(),
        Board::new(Mark::Cross),
        &mut HashSet::new(),
        &mut |master, board| {
            for luck in (0..board.free_cells().count() as i16).filter(|_| board.finish().is_none()) {
                let (cell, instructions) = think(master, board, 3, luck);
                assert_eq!(
                    -value(board.after(cell), &mut known),
                    value(board, &mut known),
                    "{board:?}"
                );
                most = most.max(instructions);
            }
        },
    );
    println!("the longest thought took {most} instructions");
    assert!(most <= 250_000, "{most}");
}

#[test]
fn every_level_takes_a_win_and_the_second_blocks_one() {
    let wins = |board: Board, cell| matches!(board.after(cell).finish(), Some(Finish::Win(_)));
    let is_safe = |board: Board, cell| {
        !board
            .after(cell)
            .free_cells()
            .any(|reply| wins(board.after(cell), reply))
    };
    let mut blunders = 0;
    explore(
        &begun(),
        Board::new(Mark::Cross),
        &mut HashSet::new(),
        &mut |master, board| {
            if board.finish().is_some() {
            } else if board.free_cells().any(|cell| wins(board, cell)) {
                assert!((1..=3).all(|level| wins(board, think(master, board, level, -7).0)));
            } else if board.free_cells().any(|cell| is_safe(board, cell)) {
                assert!(is_safe(board, think(master, board, 2, -7).0));
                blunders += u32::from(!is_safe(board, think(master, board, 1, -7).0));
            }
        },
    );
    assert!(blunders > 0);
}
