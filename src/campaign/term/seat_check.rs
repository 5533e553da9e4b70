//! Checks the rules for seats: each side keeps its team and its player, and no move is played that nobody chose.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::campaign::invariant_checker::UmpireFinding;
use crate::games::rules::{Cell, Mark};
use crate::robots::table::Event;

/// Returns the source of a player program that takes the first free cell from index `offset` on, wrapping around.
/// Programs with different offsets can therefore be told apart by their moves.
pub fn player_source(offset: usize) -> String {
    format!("cell = {offset}\nwhile board[cell] != 0 do cell = (cell + 1) % 9 end\n")
}

#[derive(Default)]
pub struct SeatCheck {
    /// The teams and players that the page has shown for each match, keyed by the match's name.
    matches: BTreeMap<String, KnownSeats>,
    /// The name of the match that the page is showing, if any.
    current: Option<String>,
    /// Whether the current match's teams and players have yet to be compared with those that it had when it was last
    /// shown.
    is_unchecked: bool,
    /// Whether a person has requested a move that has not been played yet: index 0 for real robots, and index 1 for
    /// simulated ones.
    is_move_requested: [bool; 2],
}

#[derive(Clone, Default)]
struct KnownSeats {
    /// The match's teams and players. It is `None` while a change that the teacher requested may still be pending.
    line_up: Option<Value>,
    /// For each side, the offsets of [`player_source`] that are consistent with all of its program's moves. It is
    /// `None` until the side's first move after it was seated, because that move may still come from the previous
    /// player.
    offsets: [Option<Vec<usize>>; 2],
}

impl SeatCheck {
    /// Forgets the current match's known seats, which may legitimately change: the teacher has asked for another team
    /// or player, or a full disk may have failed to store one.
    pub fn note_change(&mut self) {
        if let Some(name) = &self.current {
            self.matches.remove(name);
        }
    }

    pub fn note_move_request(&mut self, state: &Value) {
        self.is_move_requested[usize::from(state["match"]["simulated"] == true)] = true;
    }

    pub fn observe(&mut self, state: &Value, events: &[Event]) -> UmpireFinding {
        let view = &state["match"];
        let name = view["match"].as_str().map(str::to_owned);
        self.is_unchecked |= name != self.current;
        self.current.clone_from(&name);
        let Some(name) = name else { return Ok(()) };
        for event in events {
            if let Event::Move { mark, xy } = event {
                self.check_move(&name, view, *mark, *xy)?;
            }
        }
        if view["awaits_move"] == true || view["awaits_game"] == true {
            let line_up = json!([state["teams"], view["players"]]);
            let earlier = self
                .matches
                .entry(name.clone())
                .or_default()
                .line_up
                .replace(line_up.clone());
            if std::mem::take(&mut self.is_unchecked)
                && let Some(earlier) = earlier.filter(|earlier| *earlier != line_up)
            {
                return Err(format!(
                    "seat: match {name} had {earlier}, and is carried on with {line_up}"
                ));
            }
        }
        Ok(())
    }

    fn check_move(&mut self, name: &str, view: &Value, mark: Mark, xy: Cell) -> UmpireFinding {
        let player = view["players"][mark.to_string()].as_str().unwrap_or_default();
        if player == "human" && !std::mem::take(&mut self.is_move_requested[usize::from(view["simulated"] == true)]) {
            return Err(format!("unchosen: nobody chose the move at {xy}"));
        }
        if !player.ends_with(".aseba") {
            return Ok(());
        }
        let moves = view["moves"].as_array().into_iter().flatten();
        let taken: Vec<&Value> = moves
            .map(|made| &made["xy"])
            .take_while(|made| **made != xy.xy())
            .collect();
        let is_free = |cell: &Cell| !taken.contains(&&json!(cell.xy()));
        let explains_the_move = |offset: &usize| Cell::all().chain(Cell::all()).skip(*offset).find(is_free) == Some(xy);
        let Some(offsets) = &mut self.matches.entry(name.to_owned()).or_default().offsets[mark as usize] else {
            self.matches.entry(name.to_owned()).or_default().offsets[mark as usize] = Some((0..9).collect());
            return Ok(());
        };
        offsets.retain(explains_the_move);
        if offsets.is_empty() {
            return Err(format!(
                "player: another program has played {xy} in the seat of {player}"
            ));
        }
        Ok(())
    }
}
