use std::collections::{HashMap, HashSet};

use rand::Rng;
use serde_json::json;

use super::arena::{Arena, Tally};
use crate::games::lab::game::LabGame;
use crate::games::lab::view::LabViewer;
use crate::games::players::{Entrant, Question};
use crate::games::runtime_game::schedule::{Pairing, Schedule};
use crate::games::runtime_game::{GameList, Record};
use crate::games::search::seeded_rng;
use crate::testing::without_time_limit;

fn entrants(game: &str, players: &str) -> Vec<Entrant> {
    let start = GameList::default().start(Some(game)).unwrap();
    players
        .split(' ')
        .map(|name| Entrant::for_the_lab(name, &*start).unwrap())
        .collect()
}

fn contest(game: &str, players: &str) -> Arena {
    Arena {
        players: entrants(game, players),
        schedule: Schedule {
            seed: 1,
            pairing: Pairing::Rotating,
            opening: 0,
        },
        keeps_games: false,
    }
}

fn hold(game: &str, contest: &Arena, games: u64) -> Tally {
    let start = GameList::default().start(Some(game)).unwrap();
    contest.hold(&*start, 0..games, without_time_limit(), &drop).unwrap()
}

#[test]
fn othellos_top_level_beats_its_lowest() {
    let mut contest = contest("othello", "level:6 level:1");
    contest.schedule.opening = 4;
    assert!(hold("othello", &contest, 100).totals.wins[0] >= 90);
}

#[test]
fn monte_carlo_and_each_games_evaluator_beat_weaker_play() {
    for (game, players, least) in [
        ("connect-four", "mcts:500 random", 19),
        ("last-coin", "mcts random", 18),
        ("connect-four", "negamax:4 negamax:4:flat", 14),
        ("gomoku", "negamax:2 negamax:2:flat", 19),
        ("othello", "negamax:3 negamax:3:discs", 17),
    ] {
        let wins = hold(game, &contest(game, players), 20).totals.wins[0];
        assert!(wins >= least, "{game}, {players}: {wins}");
    }
}

#[test]
fn each_new_games_searchers_beat_random_by_more_than_the_intervals() {
    for (game, players) in [
        ("pig", "expectimax:2 random"),
        ("pig", "mcts:100 random"),
        ("pig:3", "expectimax:2 random random"),
        ("dots-and-boxes", "expectimax:6 random"),
        ("dots-and-boxes:3x3", "mcts:200 random"),
        ("phantom-tictactoe", "mcts:500 random"),
        ("goofspiel", "mcts:500 random"),
    ] {
        let tally = hold(game, &contest(game, players), 100);
        let [searcher, random] = [0, 1].map(|player| tally.interval(tally.totals.wins[player]));
        assert!(searcher[0] > random[1], "{game}, {players}: {:?}", tally.totals);
    }
}

#[test]
fn the_arena_depends_on_the_seed_and_not_on_the_threads_or_on_keeping_games() {
    for (game, players) in [
        ("tictactoe", "mcts:20 random"),
        ("pig:3", "random level:1 random"),
        ("phantom-tictactoe", "level:1 random"),
        ("goofspiel:5", "random level:1"),
    ] {
        let on = |threads, seed, keeps_games| {
            let mut contest = contest(game, players);
            contest.schedule.seed = seed;
            contest.schedule.opening = 1;
            contest.keeps_games = keeps_games;
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| hold(game, &contest, 1500))
        };
        let kept = on(1, 5, true);
        assert_eq!(kept, on(3, 5, true));
        assert_eq!(kept.totals, on(2, 5, false).totals, "{game}");
        assert_ne!(kept.totals, on(2, 6, false).totals);
    }
}

#[test]
fn random_players_meet_the_known_odds() {
    let mut contest = contest("tictactoe", "random random");
    contest.schedule.pairing = Pairing::Fixed;
    let tally = hold("tictactoe", &contest, 2_000_000);
    for (wins, odds) in tally.totals.wins.iter().zip([737.0 / 1260.0, 121.0 / 420.0]) {
        let [low, high] = tally.interval(*wins);
        assert!(
            high - low < 0.002 && (2.0 * low - high..2.0 * high - low).contains(&odds),
            "{low} {high}"
        );
    }
}

/// Serialises everything that `seat` is shown in this position, and the move that its searcher then chooses.
fn all_that_follows(record: &Record, seat: usize) -> String {
    let position = record.now();
    let view = |players: &str, viewer| {
        json!(
            LabGame::new(record.clone(), &entrants(position.name(), players), 1)
                .unwrap()
                .view(viewer)
        )
    };
    let with_a_person = ["human random", "random human"][seat];
    let plan = position.supported_searchers().read("mcts:30").unwrap();
    let choice = position
        .think(plan, seat, &mut seeded_rng(1, 0), without_time_limit(), None)
        .unwrap();
    json!([
        Question::new(record, seat, 1),
        view("remote remote", LabViewer::Remote(seat)),
        view("remote remote", LabViewer::Onlooker),
        view(with_a_person, LabViewer::People),
        choice,
    ])
    .to_string()
}

/// Asserts that, in random games, positions that a seat cannot tell apart give it identical views and identical
/// searches. `knowledge` derives what a seat knows from the full list of moves, independently of the record's own
/// tracking of who saw what.
fn looks_alike(game: &str, knowledge: fn(&Record, usize) -> String) {
    let mut seen: HashMap<String, (String, Record)> = HashMap::new();
    let mut different_states = 0;
    for seed in 0..300 {
        let mut rng = seeded_rng(seed, 0);
        let mut record = Record::new(GameList::default().start(Some(game)).unwrap());
        while !record.now().is_over() {
            let mover = record.now().next_mover();
            if let Some(seat) = mover {
                let bytes = all_that_follows(&record, seat);
                let key = format!("{seat} {}", knowledge(&record, seat));
                let (first_bytes, first) = seen.entry(key).or_insert((bytes.clone(), record.clone()));
                assert_eq!(*first_bytes, bytes);
                different_states += usize::from(first.steps() != record.steps());
            }
            record.play(mover, record.now().random_move(mover, rng.next_u32()));
        }
    }
    assert!(different_states > 100, "{different_states}");
}

#[test]
fn two_states_that_look_alike_to_a_seat_give_it_the_same_bytes_and_the_same_choice() {
    looks_alike("phantom-tictactoe", |record, seat| {
        let steps = record.steps();
        let was_taken = |number: usize| steps[..number].iter().any(|step| step.chosen == steps[number].chosen);
        let own = (0..steps.len()).filter(|number| steps[*number].mover == Some(seat));
        format!(
            "{:?}",
            own.map(|number| (steps[number].chosen, was_taken(number)))
                .collect::<Vec<_>>()
        )
    });
    // Seat 1 bids just after seat 0, so the last step is hidden from seat 1.
    looks_alike("goofspiel:4", |record, seat| {
        let steps = record.steps();
        format!(
            "{:?}",
            steps[..steps.len() - seat]
                .iter()
                .map(|step| step.chosen)
                .collect::<Vec<_>>()
        )
    });
}

#[test]
fn taking_back_a_round_of_goofspiel_leaves_no_bid_that_the_other_person_has_seen() {
    let start = GameList::default().start(Some("goofspiel:5")).unwrap();
    let mut game = LabGame::new(Record::new(start), &entrants("goofspiel:5", "human human"), 1).unwrap();
    game.play(0, "4").unwrap();
    game.play(1, "2").unwrap();
    assert!(game.take_back());
    assert_eq!(game.awaited().collect::<Vec<_>>(), [0, 1]);
}

#[test]
fn with_any_seed_the_dice_are_not_the_players_own_chance() {
    for seed in [0, 1, u64::MAX] {
        let seeds = Schedule {
            seed,
            ..contest("tictactoe", "random").schedule
        }
        .seeds(0, 2);
        let rngs = [
            seeds.chance_rng(),
            seeds.shared_rng(),
            seeds.opening_rng(),
            seeds.seat_rng(0),
            seeds.seat_rng(1),
        ];
        assert_eq!(HashSet::from(rngs.map(|mut rng| rng.next_u64())).len(), 5);
    }
}
