use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use rand::Rng;

use super::*;
use crate::games::search::seeded_rng;
use crate::games::search::solve::{ExactScore, Task};
use crate::testing::without_time_limit;

const NEW_GAMES: [&str; 7] = [
    "pig",
    "pig:4",
    "dots-and-boxes",
    "dots-and-boxes:5x3",
    "phantom-tictactoe",
    "goofspiel",
    "goofspiel:2",
];

fn at(game: &str, moves: &str) -> Box<dyn Position> {
    let mut position = GameList::default().start(Some(game)).unwrap();
    notation::play_all(&mut *position, moves).unwrap();
    position
}

/// Plays one game of random moves, and returns every position, including the final one.
fn random_game(game: &str, seed: u64) -> Vec<Box<dyn Position>> {
    let mut rng = seeded_rng(seed, 0);
    let mut positions = vec![at(game, "")];
    while let Some(mut next) = positions.last().filter(|last| !last.is_over()).map(|last| last.copy()) {
        let mover = next.next_mover();
        next.play(mover, next.random_move(mover, rng.next_u32()));
        positions.push(next);
    }
    positions
}

fn task() -> Task {
    Task {
        depth: None,
        evaluator: None,
        time: Duration::MAX,
        mebibytes: 1,
        wants_every_move: false,
    }
}

fn solved(position: &dyn Position, wants_every_move: bool) -> Solution {
    let task = Task {
        wants_every_move,
        ..task()
    };
    position.solve(&mut Solving::new(&task, without_time_limit())).unwrap()
}

#[test]
fn every_game_keeps_the_general_contract() {
    for game in GameList::default().names().into_iter().chain(NEW_GAMES) {
        let start = at(game, "");
        let names: BTreeSet<String> = (0..start.move_count())
            .map(|chosen| start.move_name(Some(0), chosen))
            .collect();
        assert_eq!(names.len(), usize::from(start.move_count()), "{game}");
        for position in (0..3).flat_map(|seed| random_game(game, seed)) {
            let mover = position.next_mover();
            let legal = position.legal_moves(mover);
            assert_eq!(legal.is_empty(), position.is_over(), "{game}");
            let count = legal.len() as u64;
            let rolls = (0..count).map(|n| (((2 * n + 1) << 31) / count) as u32);
            let rolled: BTreeSet<Move> = rolls.map(|roll| position.random_move(mover, roll)).collect();
            assert_eq!(
                Vec::from_iter(rolled),
                legal,
                "evenly spread rolls give each legal move once in {game}"
            );
            for chosen in legal.iter().take(2) {
                let typed = format!(" {} ", position.move_name(mover, *chosen).to_uppercase());
                assert_eq!(notation::read_move(&*position, mover, &typed).unwrap(), *chosen);
            }
            let seen = position.observation(1);
            assert!(seen.len() == start.observation(0).len() && seen.iter().all(|number| (0.0..=1.0).contains(number)));
            if position.is_over() {
                assert!(position.returns().iter().sum::<f64>().abs() < 1e-9, "{game}");
            }
        }
    }
}

#[test]
fn wrong_options_are_explained() {
    for (game, words) in [
        ("pig:5", "from 2 to 4"),
        ("dots-and-boxes:6x2", "1x1 to 5x5"),
        ("goofspiel:1", "from 2 to 13"),
        ("othello:6x6", "it has none"),
    ] {
        let error = GameList::default().start(Some(game)).err().unwrap().english();
        assert!(error.contains(words), "{error}");
    }
    assert_eq!(at("Pig:players=3", "").seats(), 3);
}

#[test]
fn runs_of_moves_are_read_as_lists_are() {
    for (game, run, list) in [
        ("connect-four", "4455", "4,4, 5;5"),
        ("tictactoe", "2211", "22 11"),
        ("gomoku", "h8H10a1", "h8,h10,a1"),
        ("othello", "d3c3b3b2f5a3a1c1f6", "d3,c3,b3,b2,f5,a3,a1,c1,pass,f6"),
        (
            "othello",
            "d3c3b3b2f5a3a1c1PAf6",
            "1. d3 c3 2.b3 b2 3. f5 a3 4. a1 c1 5. pa f6",
        ),
        ("pig", "roll4roll6stop", "roll,4,roll,6,stop"),
    ] {
        let sight = |position: Box<dyn Position>| (position.picture(None), position.facts(None), position.turn());
        assert_eq!(sight(at(game, run)), sight(at(game, list)));
        assert_ne!(sight(at(game, run)), sight(at(game, "")));
    }
    let (number, error) = notation::play_all(&mut *at("connect-four", ""), "448").unwrap_err();
    assert_eq!((number, error.english().contains("`8` is not a legal move")), (3, true));
}

/// The final score for seat 0 with best play. It is computed by plain minimax from the boards' pictures alone, as a
/// reference for the solver.
fn by_minimax(position: &dyn Position, known: &mut HashMap<(Vec<String>, Option<usize>), i32>) -> i32 {
    let mover = position.next_mover();
    let key = (position.picture(None), mover);
    if let Some(score) = known.get(&key) {
        return *score;
    }
    let count = |symbol: char| key.0.concat().matches(symbol).count() as i32;
    let after = |chosen: Move| {
        let mut next = position.copy();
        next.play(mover, chosen);
        by_minimax(&*next, known)
    };
    let scores = position.legal_moves(mover).into_iter().map(after);
    let lead = count('X') - count('O');
    let score = match (
        mover,
        position.kind(),
        position.is_over().then(|| position.winner()).flatten(),
    ) {
        (Some(0), ..) => scores.max().unwrap(),
        (Some(_), ..) => scores.min().unwrap(),
        (None, "connect-four", Some(0)) => 22 - count('X'),
        (None, "connect-four", Some(_)) => count('O') - 22,
        (None, "connect-four", None) => 0,
        (None, ..) => lead + lead.signum() * count('.'),
    };
    known.insert(key, score);
    score
}

#[test]
fn the_solver_gives_every_move_the_score_that_minimax_does() {
    for (game, most_free, seeds) in [
        ("connect-four", 13, 150),
        ("othello", 8, 8),
        ("dots-and-boxes:2x3", 10, 10),
    ] {
        let is_late = |position: &&dyn Position| position.picture(None).concat().matches('.').count() <= most_free;
        let mut checked = 0;
        for positions in (0..seeds).map(|seed| random_game(game, seed)) {
            let mut known = HashMap::new();
            for position in positions.iter().map(|position| &**position).filter(is_late) {
                let Some(seat) = position.next_mover() else { continue };
                let sign = if seat == 0 { 1 } else { -1 };
                let solution = solved(position, true);
                assert_eq!(
                    solution.score,
                    Some(ExactScore::Points(sign * by_minimax(position, &mut known)))
                );
                assert!(solution.every_move.contains(&(solution.best, solution.score)));
                for (chosen, score) in solution.every_move {
                    let mut next = position.copy();
                    next.play(Some(seat), chosen);
                    assert_eq!(score, Some(ExactScore::Points(sign * by_minimax(&*next, &mut known))));
                    checked += 1;
                }
            }
        }
        assert!(checked > 100, "{game}: {checked}");
    }
}

#[test]
fn a_table_that_is_far_too_small_changes_no_score() {
    let position = at("connect-four", "32751571231557");
    let with = |mebibytes| {
        let task = Task { mebibytes, ..task() };
        position.solve(&mut Solving::new(&task, without_time_limit())).unwrap()
    };
    let (small, large) = (with(0), with(64));
    assert_eq!(
        (small.score, small.moves_to_the_end),
        (large.score, large.moves_to_the_end)
    );
    assert!(small.nodes > large.nodes);
}

#[test]
fn the_known_values_of_pig_and_of_dots_and_boxes() {
    let Some(ExactScore::ChanceOfWinning(chance)) = solved(&*at("pig", ""), false).score else {
        panic!("Pig has a chance of winning");
    };
    assert_eq!((chance * 1e4).round(), 5306.0);
    assert_eq!(
        solved(&*at("dots-and-boxes:2x2", ""), false).score,
        Some(ExactScore::Points(2))
    );
    assert_eq!(
        solved(&*at("dots-and-boxes:3x3", ""), false).score,
        Some(ExactScore::Points(-3))
    );
    let quick = solved(&*at("connect-four", "4455"), false);
    assert_eq!(
        (quick.score, quick.moves_to_the_end),
        (Some(ExactScore::Points(18)), Some(3))
    );
}

#[test]
fn a_solver_that_runs_out_of_time_gives_nothing_untrue() {
    let cut_short = |position: &dyn Position| {
        let task = Task {
            time: Duration::ZERO,
            ..task()
        };
        position.solve(&mut Solving::new(&task, without_time_limit())).unwrap()
    };
    assert_ne!(
        cut_short(&*at("connect-four", "456634544462433223")).best,
        0,
        "it loses at once"
    );
    let won = cut_short(&*at("connect-four", "665257435563336566"));
    assert_eq!((won.outcome, won.estimate), (Some(1), None));
    for position in (0..20).flat_map(|seed| random_game("othello", seed).into_iter().skip(50)) {
        if !position.is_over() {
            let (short, whole) = (cut_short(&*position), solved(&*position, false));
            assert!([None, whole.moves_to_the_end].contains(&short.moves_to_the_end) || short.score.is_none());
            assert!([None, whole.score].contains(&short.score) && [None, whole.outcome].contains(&short.outcome));
        }
    }
}
