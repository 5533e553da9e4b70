//! A game in the lab as one viewer may see it. `docs/reference/websocket.md` describes its JSON.

use std::collections::BTreeMap;

use serde::Serialize;

use super::game::LabGame;
use crate::games::contests::single_game::winner_by_forfeit;
use crate::games::players::Player;
use crate::games::runtime_game::{Position, Step};
use crate::message::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LabViewer {
    Onlooker,
    /// The page or the terminal at which the `human` seats are played.
    People,
    /// The outside program that plays this seat. It sees the seat's secrets only while the seat's player is `remote`.
    Remote(usize),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TurnView {
    /// The seat that made the move, where seat 0 began. `None` for a chance event.
    pub seat: Option<usize>,
    #[serde(rename = "move")]
    pub name: String,
    /// The number of positions that were searched to choose the move. It is 0 for a move that was not searched for.
    pub nodes: u64,
    /// The depth of the search that chose the move. It is 0 for a move that was not searched for.
    pub depth: u8,
    /// The move's index in the full record. It is never sent to clients, because it also counts hidden moves and would
    /// reveal them.
    #[serde(skip)]
    pub number: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Observation {
    pub picture: Vec<String>,
    pub facts: BTreeMap<&'static str, Vec<i32>>,
}

/// All the data that the page or the terminal needs to show a lab game to one viewer, whatever the game.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LabView {
    /// The game's name with its options, such as `pig:3`.
    pub game: String,
    /// The game's name without its options, such as `pig`.
    pub kind: &'static str,
    pub players: Vec<String>,
    pub has_secrets: bool,
    /// The seat whose hidden information this view includes. `None` for an onlooker, or in a game without hidden
    /// information.
    pub viewer: Option<usize>,
    #[serde(flatten)]
    pub sight: Observation,
    /// The board's picture as it was before the last move in `turns`.
    pub picture_before: Option<Vec<String>>,
    pub columns: &'static str,
    /// Whether a move depends on the row as well as the column, so that the board needs row labels.
    pub has_row_numbers: bool,
    /// For each cell of the picture, the name of the move that a click on it makes, if any.
    pub cells: Vec<Vec<Option<String>>>,
    pub turns: Vec<TurnView>,
    pub awaited: Vec<usize>,
    /// One of the `awaited` seats: the viewer's own if it is among them, and otherwise the first. `None` once the game
    /// is over.
    pub to_move: Option<usize>,
    /// The names of the legal moves of the seat `to_move`. Empty if they are hidden from the viewer.
    pub legal: Vec<String>,
    pub winner: Option<usize>,
    pub returns: Option<Vec<f64>>,
    pub forfeiter: Option<usize>,
    pub forfeit: Option<Text>,
    pub can_take_back: bool,
}

impl Observation {
    pub fn of(position: &dyn Position, viewer: Option<usize>) -> Self {
        Self {
            picture: position.picture(viewer),
            facts: position.facts(viewer).into_iter().collect(),
        }
    }
}

impl LabGame {
    fn seat_of(&self, viewer: LabViewer) -> Option<usize> {
        match viewer {
            _ if !self.position().has_secrets() => None,
            LabViewer::Onlooker => None,
            LabViewer::Remote(seat) => Some(seat).filter(|seat| self.is_held_by(*seat, &Player::Remote)),
            LabViewer::People => {
                let last_to_move = self.record.steps().iter().rev().filter_map(|step| step.mover);
                let mut seats = self.awaited().chain(last_to_move).chain(0..self.entrants.len());
                seats.find(|seat| self.is_held_by(*seat, &Player::Human))
            }
        }
    }

    pub fn view(&self, viewer: LabViewer) -> LabView {
        let position = self.position();
        let seat = self.seat_of(viewer);
        let sight = Observation::of(position, seat);
        let turn = |(number, step): (usize, &Step)| TurnView {
            seat: step.mover,
            name: self.record.name_of(step),
            nodes: self.searches[number].nodes,
            depth: self.searches[number].depth,
            number,
        };
        let turns: Vec<TurnView> = self.record.steps_seen_by(seat).map(turn).collect();
        let awaited: Vec<usize> = self.awaited().collect();
        let to_move = seat.filter(|seat| awaited.contains(seat)).or(awaited.first().copied());
        let may_know_the_moves = to_move.is_some() && (to_move == seat || !position.has_secrets());
        let last_turn = turns.last().filter(|_| !sight.picture.is_empty());
        let forfeiter = self.forfeit.as_ref().map(|(seat, _)| *seat);
        LabView {
            game: position.name().to_owned(),
            kind: position.kind(),
            players: self.players(),
            has_secrets: position.has_secrets(),
            viewer: seat,
            picture_before: last_turn.map(|turn| self.record.after(turn.number).now().picture(seat)),
            columns: position.columns(),
            has_row_numbers: position.move_at(0, 0) != position.move_at(0, 1),
            cells: moves_of_cells(position, &sight.picture),
            sight,
            turns,
            awaited,
            to_move,
            legal: if may_know_the_moves {
                position.legal_names(to_move)
            } else {
                Vec::new()
            },
            winner: match forfeiter {
                Some(seat) => winner_by_forfeit(seat, position.seats()).filter(|_| !self.is_void),
                None => position.is_over().then(|| position.winner()).flatten(),
            },
            returns: position.is_over().then(|| position.returns()),
            forfeiter,
            forfeit: self.forfeit.as_ref().map(|(_, reason)| reason.clone()),
            can_take_back: self.step_to_take_back().is_some(),
        }
    }
}

fn moves_of_cells(position: &dyn Position, picture: &[String]) -> Vec<Vec<Option<String>>> {
    let name = |column, row| Some(position.move_name(Some(0), position.move_at(column, row)?));
    let names = |(row, cells): (usize, &String)| (0..cells.chars().count()).map(|column| name(column, row)).collect();
    picture.iter().enumerate().map(names).collect()
}
