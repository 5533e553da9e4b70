//! Tests of the contract that every game must keep, and of position counts that others have published.

use std::collections::{HashMap, HashSet};

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::*;

/// Plays one game of random moves, and returns every position, including the final one.
pub fn random_game<G: Game>(seed: u64) -> Vec<G> {
    let mut rng = Pcg64Mcg::seed_from_u64(seed);
    let next = |game: &G| {
        let mut next = game.clone();
        game.outcome().is_none().then(|| {
            next.play(game.random_move(rng.next_u32()));
            next
        })
    };
    std::iter::successors(Some(G::default()), next).collect()
}

pub fn after<G: Game>(moves: &str) -> G {
    let mut game = G::default();
    for text in moves.split_whitespace() {
        game.play(
            moves_of(&game)
                .into_iter()
                .find(|chosen| G::move_name(*chosen) == text)
                .unwrap(),
        );
    }
    game
}

fn keeps_the_contract<G: Game>() {
    let names: HashSet<String> = (0..G::MOVES).map(G::move_name).collect();
    assert_eq!(names.len(), usize::from(G::MOVES));
    let mut moves_by_key = HashMap::new();
    let mut outcomes = HashSet::new();
    for game in (0..30).flat_map(random_game::<G>) {
        let mut moves = moves_of(&game);
        outcomes.extend(game.outcome());
        assert_eq!(moves.is_empty(), game.outcome().is_some());
        let count = moves.len() as u64;
        let mut rolled: Vec<Move> = (0..count)
            .map(|n| game.random_move((((2 * n + 1) << 31) / count) as u32))
            .collect();
        moves.sort_unstable();
        rolled.sort_unstable();
        assert_eq!(rolled, moves, "evenly spread rolls give each legal move once");
        assert!(moves.windows(2).all(|pair| pair[0] < pair[1]) && moves.iter().all(|known| *known < G::MOVES));
        assert_eq!(*moves_by_key.entry(game.key()).or_insert(count), count);
        assert!(G::COLUMNS.is_empty() || game.picture().iter().all(|row| row.len() == G::COLUMNS.len()));
    }
    assert!(outcomes.contains(&Outcome::Loss) || outcomes.contains(&Outcome::Win));
}

#[test]
fn every_game_keeps_the_contract() {
    keeps_the_contract::<Board>();
    keeps_the_contract::<LastCoin>();
    keeps_the_contract::<ConnectFour>();
    keeps_the_contract::<Othello>();
    keeps_the_contract::<Gomoku>();
}

/// Walks the whole game tree from `board`, and adds each position to `positions`. Returns the number of possible games,
/// and the probabilities that the side to move wins and loses under random play, as shares of `total`.
fn explore(board: Board, total: u32, positions: &mut HashSet<Board>) -> [u32; 3] {
    positions.insert(board);
    let moves = moves_of(&board);
    let start = [
        u32::from(moves.is_empty()),
        0,
        if board.outcome() == Some(Outcome::Loss) {
            total
        } else {
            0
        },
    ];
    moves.iter().fold(start, |[games, wins, losses], chosen| {
        let mut next = board;
        next.play(*chosen);
        let [more, their_wins, their_losses] = explore(next, total / moves.len() as u32, positions);
        [games + more, wins + their_losses, losses + their_wins]
    })
}

#[test]
fn tic_tac_toe_has_its_known_counts_and_odds() {
    let mut positions = HashSet::new();
    let total = 362_880;
    assert_eq!(
        explore(Board::default(), total, &mut positions),
        [255_168, total / 1260 * 737, total / 420 * 121]
    );
    assert_eq!(positions.len(), 5_478);
    assert_eq!(
        positions.iter().map(Game::key).collect::<HashSet<_>>().len(),
        765,
        "apart from symmetry"
    );
}

#[test]
fn gomoku_ends_exactly_when_the_picture_shows_five_in_a_line() {
    for game in (0..30).flat_map(random_game::<Gomoku>) {
        let picture = game.picture();
        let at = |column: i32, row: i32| {
            picture
                .get(row as usize)
                .and_then(|row| row.as_bytes().get(column as usize))
        };
        let has_five = (0..225).any(|cell| {
            let x = cell % 15;
            let y = cell / 15;
            let is_five = |(dx, dy): &(i32, i32)| (1..5).all(|n| at(x + n * dx, y + n * dy) == at(x, y));
            at(x, y) != Some(&b'.') && [(1, 0), (0, 1), (1, 1), (1, -1)].iter().any(is_five)
        });
        assert_eq!(game.outcome() == Some(Outcome::Loss), has_five);
    }
}

#[test]
fn pictures_show_who_began() {
    assert_eq!(after::<Board>("22 31").picture(), ["..O", ".X.", "..."]);
    assert_eq!(after::<ConnectFour>("4 4 1").picture()[4..], ["...O...", "X..X..."]);
    assert_eq!(
        after::<Othello>("d3").picture()[2..5],
        ["...X....", "...XX...", "...XO..."]
    );
}
