//! Tests of how a tournament finds its champion.

use rand::seq::SliceRandom;

use super::*;
use crate::games::search::seeded_rng;

const NINE_CARDS: [&str; 9] = [
    "win",
    "block",
    "fork",
    "stop_fork",
    "centre",
    "opposite_corner",
    "corner",
    "side",
    "anywhere",
];

fn tournament_of(orders: &[Vec<&str>]) -> Class {
    let mut class = Class::open();
    for (visitor, cards) in (1..).zip(orders) {
        class.join(visitor, &format!("Team {visitor}"));
        class.hand_in_cards(visitor, cards);
    }
    class.send(TEACHER, json!({ "action": "tournament" }));
    class
}

#[test]
fn fifteen_orders_of_the_nine_cards_have_one_champion_without_lots() {
    // The more cards keep their best places, the more alike the teams are.
    for (seed, fixed_cards) in (0..).zip([0, 2, 2, 4, 4, 4, 5]) {
        let mut rng = seeded_rng(seed, 0);
        let mut orders = Vec::new();
        while orders.len() < 15 {
            let mut cards = NINE_CARDS.to_vec();
            cards[fixed_cards..].shuffle(&mut rng);
            if !orders.contains(&cards) {
                orders.push(cards);
            }
        }
        let class = tournament_of(&orders);
        let tournament = class.tournament();
        let standings = tournament["standings"].as_array().unwrap();
        assert_eq!(
            [&standings[0]["rank"], &standings[1]["rank"]],
            [1, 2],
            "seed {seed}: {tournament}"
        );
        assert!(tournament["verdict"].is_string() && tournament["verdict"] != "lot");
        assert!(standings.is_sorted_by_key(|team| team["strength"]["cannot_lose"] != true));
    }
}

#[test]
fn a_player_that_can_lose_ranks_below_one_that_cannot_though_it_has_more_points() {
    let mut class = Class::open();
    class.hand_in(1, "Search", include_str!("../../../../examples/players/negamax.aseba"));
    class.join(2, "Careful");
    class.hand_in_cards(2, &NINE_CARDS);
    class.join(3, "Bold");
    class.hand_in_cards(3, &["win", "block", "centre", "corner", "side"]);
    class.send(TEACHER, json!({ "action": "tournament" }));
    let mut stored = class.workshop.contest.as_ref().unwrap().stored().clone();
    // Bold gets a win in every game that it drew.
    for game in stored
        .games
        .iter_mut()
        .filter(|game| game.players.contains(&2) && game.players.contains(&0))
    {
        game.result.winner = game.players.iter().position(|player| *player == 2);
    }
    let view = json!(
        ClassTournament::restore(1, stored)
            .unwrap()
            .view(&class.workshop.roster)
    );
    let [first, second] = [&view["standings"][0], &view["standings"][1]];
    assert_eq!(
        [&first["name"], &second["name"], &view["verdict"]],
        ["Careful", "Bold", "cannot_lose"]
    );
    assert!(first["wins"].as_u64() < second["wins"].as_u64());
}

#[test]
fn identical_players_have_no_champion_until_lots_are_drawn_once() {
    let mut class = tournament_of(&[vec!["anywhere"], NINE_CARDS.to_vec(), NINE_CARDS.to_vec()]);
    let ranks = |class: &Class| [0, 1, 2].map(|row| class.tournament()["standings"][row]["rank"].clone());
    assert_eq!(
        (ranks(&class), &class.tournament()["verdict"]),
        ([1, 1, 3].map(Value::from), &json!("equal"))
    );
    class.send(TEACHER, json!({ "action": "draw_lots" }));
    let drawn = class.tournament().clone();
    assert_eq!(
        (ranks(&class), &drawn["verdict"]),
        ([1, 2, 3].map(Value::from), &json!("lot"))
    );
    let mut class = class.restarted();
    assert!(
        class
            .refusal(TEACHER, json!({ "action": "draw_lots" }))
            .starts_with("not_now")
    );
    assert_eq!(*class.tournament(), drawn);
}

#[test]
fn a_player_from_a_file_is_not_ranked_below_an_equal_one_that_was_handed_in() {
    let mut class = Class::open();
    class.hand_in(1, "Typed", FIRST_FREE);
    class.send(
        TEACHER,
        json!({ "action": "import", "name": "Loaded.aseba", "text": format!("# ours\n{FIRST_FREE}") }),
    );
    class.send(TEACHER, json!({ "action": "tournament" }));
    assert_eq!(class.tournament()["verdict"], "equal");
}

#[test]
fn the_show_features_games_and_tells_no_result_before_its_end() {
    let class = tournament_of(&[vec!["anywhere"], vec!["win", "anywhere"], NINE_CARDS.to_vec()]);
    let views = class.received[&1].iter().map(|message| &message["tournament"]);
    let running: Vec<_> = views.filter(|view| view["played"] != view["games"]).collect();
    assert!(running.iter().all(|view| view["verdict"].is_null()));
    assert!(running.iter().any(|view| view["featured"][2]["moves"].is_array()));
    assert!(running.iter().any(|view| view["standings"][0]["climbed"] == 2));
}
