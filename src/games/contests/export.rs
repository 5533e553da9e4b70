//! Exports an arena's game as one line of JSON, with all the data needed to train a neural network. `docs/reference/lab.md`
//! describes the format.

use serde_json::{Value, json};

use super::arena::{Arena, Played};
use crate::games::runtime_game::Position;
use crate::games::search::search_result::SearchedMove;

pub fn exported(game: &Played, contest: &Arena, start: &dyn Position) -> Value {
    let result = &game.report.result;
    let mut position = start.copy();
    let mut names = Vec::new();
    let mut positions = Vec::new();
    for (mover, choice) in &game.report.choices {
        names.push(position.move_name(*mover, choice.found.best));
        if let Some(seat) = mover {
            positions.push(decision(&*position, *seat, choice));
        }
        position.play(*mover, choice.found.best);
    }
    let players = contest.schedule.seating(game.number, contest.players.len()).into_iter();
    json!({
        "game": start.name(),
        "seed": contest.schedule.seed,
        "number": game.number,
        "players": players.map(|player| &contest.players[player].name).collect::<Vec<_>>(),
        "forfeit": result.forfeit.as_ref().map(|reason| reason.english()),
        "random_moves": positions.len().min(contest.schedule.opening as usize),
        "moves": result.moves,
        "names": names,
        "seats": game.report.choices.iter().map(|(mover, _)| mover).collect::<Vec<_>>(),
        "result": result.winner.map_or(0, |seat| if seat == 0 { 1 } else { -1 }),
        "returns": result.forfeit.is_none().then(|| position.returns()),
        "positions": positions,
    })
}

fn decision(position: &dyn Position, seat: usize, choice: &SearchedMove) -> Value {
    let legal = position.legal_moves(Some(seat));
    let visits_of = |chosen: &u16| {
        let found = choice.visits.iter().find(|(known, _)| known == chosen);
        found.map_or(0, |(_, visits)| *visits)
    };
    json!({
        "seat": seat,
        "picture": position.picture(Some(seat)),
        "observation": position.observation(seat),
        "move": choice.found.best,
        "value": choice.value,
        "visits": (!choice.visits.is_empty()).then(|| legal.iter().map(visits_of).collect::<Vec<_>>()),
        "legal": legal,
    })
}
