use std::collections::HashSet;
use std::sync::atomic::AtomicBool;

use super::*;
use crate::games::rules::tests::{after, random_game};
use crate::games::rules::{
    Alternating, Board, ConnectFour, Game, Gomoku, LastCoin, Mark, Move, Othello, Outcome, moves_of,
};
use crate::testing::without_time_limit;

static GO_ON: AtomicBool = AtomicBool::new(false);

fn think<G: Game>(name: &str, game: &G) -> SearchResult {
    let request = choose_move::MoveRequest {
        plan: name.parse::<Agent<G>>().unwrap().plan,
        seat: 0,
        seed: 1,
        control: without_time_limit(),
    };
    let game = game.clone();
    choose_move::in_turns(&Alternating { game, seat: 0 }, &request, None)
        .unwrap()
        .found
}

fn choices<G: Game>(name: &str, game: &G) -> HashSet<Move> {
    (0..60)
        .map(|seed| {
            name.parse::<Agent<G>>()
                .unwrap()
                .plan
                .choose(game, seed, &without_time_limit())
                .unwrap()
        })
        .collect()
}

fn searchers_agree<G: Game>(game: &G, settings: &str) {
    if game.outcome().is_none() {
        let found = ["minimax", "alphabeta", "negamax"].map(|name| think(&format!("{name}:{settings}"), game));
        assert_eq!(
            [found[1].value, found[2].value],
            [found[0].value; 2],
            "{settings} in {:?}",
            game.picture()
        );
        assert!(found[1].nodes <= found[0].nodes);
    }
}

fn reach(board: Board, seen: &mut HashSet<Board>) {
    if seen.insert(board) && board.outcome().is_none() {
        for cell in board.free_cells() {
            reach(board.after(cell), seen);
        }
    }
}

#[test]
fn the_three_searchers_agree_on_every_position_of_tic_tac_toe() {
    let mut positions = HashSet::new();
    reach(Board::default(), &mut positions);
    for settings in ["1:lines", "2:cells", "3:lines", "4", "5:cells", "9"] {
        for board in &positions {
            searchers_agree(board, settings);
        }
    }
}

#[test]
fn the_three_searchers_agree_on_seeded_positions_of_the_other_games() {
    for (seed, depth) in (0..6).zip(1..) {
        for more in 0..15 {
            for game in &random_game::<LastCoin>(seed) {
                searchers_agree(game, &(depth + more).to_string());
            }
        }
        for game in &random_game::<ConnectFour>(seed) {
            searchers_agree(game, &depth.to_string());
        }
        for game in random_game::<Othello>(seed).iter().rev().step_by(5) {
            searchers_agree(game, &depth.min(4).to_string());
        }
        for game in random_game::<Othello>(seed).iter().rev().take(9) {
            searchers_agree(game, "12:discs");
        }
        for game in random_game::<Gomoku>(seed).iter().rev().skip(1).step_by(40) {
            searchers_agree(game, &depth.min(2).to_string());
        }
    }
}

/// Whether the agent called `name`, playing `side`, can lose from `board` with any of its tie-breaks, against any
/// opponent.
fn can_lose(board: Board, side: Mark, name: &str, seen: &mut HashSet<Board>) -> bool {
    if let Some(outcome) = board.outcome() {
        return outcome == Outcome::Loss && board.to_move() == side;
    }
    seen.insert(board) && {
        let moves = if board.to_move() == side {
            choices(name, &board)
        } else {
            moves_of(&board).into_iter().collect()
        };
        moves
            .into_iter()
            .any(|chosen| can_lose(evaluation::after(&board, chosen), side, name, seen))
    }
}

#[test]
fn negamax_never_loses_moving_first_or_second_but_a_shallow_one_can() {
    for side in Mark::BOTH {
        assert!(!can_lose(Board::default(), side, "negamax", &mut HashSet::new()));
    }
    assert!(can_lose(
        Board::default(),
        Mark::Square,
        "negamax:2",
        &mut HashSet::new()
    ));
}

#[test]
fn the_quickest_win_is_taken_and_equal_moves_vary() {
    // Playing cell 13 would win too, but two moves later.
    assert_eq!(choices("negamax", &after::<Board>("11 21 22 31")), [8].into());
    assert_eq!(choices("negamax", &Board::default()).len(), 9);
    assert_eq!(choices("negamax", &after::<Board>("11")), [4].into());
}

#[test]
fn tic_tac_toe_is_a_draw_and_last_coin_is_won_by_taking_four() {
    let draw = think("negamax", &Board::default());
    let win = think("negamax", &LastCoin::default());
    assert_eq!((draw.value, draw.is_certain), (0, true));
    assert_eq!(
        (LastCoin::move_name(win.best), win.value > 0, win.is_certain),
        ("4".to_owned(), true, true)
    );
}

#[test]
fn perft_gives_the_published_counts() {
    let othello: Vec<u64> = (1..=8)
        .map(|depth| perft::count(&Alternating::<Othello>::default(), depth, &mut Vec::new(), &GO_ON))
        .collect();
    assert_eq!(othello, [4, 12, 56, 244, 1396, 8200, 55_092, 390_216]);
    assert_eq!(
        perft::count(&Alternating::<ConnectFour>::default(), 7, &mut Vec::new(), &GO_ON),
        823_536
    );
    assert_eq!(
        perft::count(&Alternating::<Board>::default(), 9, &mut Vec::new(), &GO_ON),
        127_872
    );
}

#[test]
fn names_are_read_back_and_mistakes_explained() {
    for name in [
        "random",
        "minimax:3",
        "alphabeta:2:discs",
        "negamax:250ms:flat",
        "mcts:100",
    ] {
        assert_eq!(name.parse::<Agent<Othello>>().unwrap().to_string(), name);
    }
    assert_eq!(
        " Alpha-Beta:2 ".parse::<Agent<Othello>>().unwrap().to_string(),
        "alphabeta:2"
    );
    for (name, words) in [
        ("negamaks", "choose human, random"),
        ("negamax:0", "from 1 to 255"),
        ("minimax:2s", "only negamax and mcts"),
        ("negamax:lines", "corners, discs, flat"),
        ("level:7", "level:6"),
    ] {
        assert!(
            name.parse::<Agent<Othello>>().unwrap_err().to_string().contains(words),
            "{name}"
        );
    }
    let hopeless =
        "minimax:30"
            .parse::<Agent<Othello>>()
            .unwrap()
            .plan
            .choose(&Othello::default(), 0, &without_time_limit());
    assert_eq!(hopeless, Err(AgentError::TooDeep("minimax:30".to_owned())));
}

/// The moves with which the side to move wins at once.
fn winning_moves<G: Game>(game: &G) -> Vec<Move> {
    let wins = |chosen: &Move| evaluation::after(game, *chosen).outcome() == Some(Outcome::Loss);
    moves_of(game).into_iter().filter(wins).collect()
}

fn monte_carlo_sees_one_move_ahead<G: Game>(games: u64) {
    let (mut wins, mut blocks) = (0, 0);
    for game in (0..games)
        .flat_map(random_game::<G>)
        .filter(|game| game.outcome().is_none())
    {
        let is_safe = |chosen: &Move| winning_moves(&evaluation::after(&game, *chosen)).is_empty();
        let moves = moves_of(&game);
        if !winning_moves(&game).is_empty() {
            wins += 1;
            assert!(winning_moves(&game).contains(&think("mcts:10", &game).best));
        } else if !is_safe(&moves[moves.len() - 1]) && moves.iter().any(is_safe) {
            blocks += 1;
            assert!(is_safe(&think("mcts:10", &game).best));
        }
    }
    assert!(wins > 5 && blocks > 5, "{wins} {blocks}");
}

#[test]
fn monte_carlo_takes_every_win_and_blocks_every_threat() {
    monte_carlo_sees_one_move_ahead::<Board>(50);
    monte_carlo_sees_one_move_ahead::<ConnectFour>(50);
    monte_carlo_sees_one_move_ahead::<Gomoku>(4);
}

#[test]
fn monte_carlo_stops_an_open_three_at_gomoku() {
    let chosen = think("mcts", &after::<Gomoku>("f8 a1 g8 o1 h8")).best;
    assert!(["e8", "i8"].contains(&Gomoku::move_name(chosen).as_str()));
}

#[test]
fn the_top_level_at_gomoku_ends_within_its_count_of_positions() {
    let found = think("level:6", &after::<Gomoku>("h8 i9 g9 i7 i8 g8 h10 f8 j9 h9 f10 e11"));
    assert!(found.nodes < 8_100_000 && found.depth >= 4, "{found:?}");
}
