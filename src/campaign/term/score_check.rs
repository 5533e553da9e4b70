//! Checks the rule for scores: every result that the page showed is stored under the team names and players that it had
//! at the time.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::campaign::invariant_checker::UmpireFinding;

/// The crosses' wins, the squares' wins and the draws, for each combination of teams and players.
type ScoreTotals = BTreeMap<String, [u64; 3]>;

#[derive(Default)]
pub struct ScoreCheck {
    shown: ScoreTotals,
    /// At the previous observation, the number of the game on the page and whether that game had a result.
    last_game: Option<(Value, bool)>,
}

fn line_up(teams: &Value, players: &Value) -> String {
    format!("{teams} played by {players}")
}

fn counts(score: &Value) -> [u64; 3] {
    ["cross", "square", "draws"].map(|field| score[field].as_u64().unwrap_or_default())
}

impl ScoreCheck {
    /// Counts a game's result when it first appears in the page's state. A result that a match already has when it
    /// opens is skipped, because a resumed match may show one that was counted before.
    pub fn observe(&mut self, state: &Value) {
        let game = &state["match"];
        let result = ["cross", "square", "draw"]
            .iter()
            .position(|name| game["result"] == *name);
        let this_game = game.is_object().then(|| (game["game"].clone(), result.is_some()));
        let last_game = std::mem::replace(&mut self.last_game, this_game.clone());
        if let Some(result) = result.filter(|_| last_game.is_some() && last_game != this_game) {
            self.shown
                .entry(line_up(&state["teams"], &game["players"]))
                .or_default()[result] += 1;
        }
    }

    /// Records the teacher's confirmation that the teams were only renamed, and moves the earlier score to the new
    /// names.
    pub fn note_kept_score(&mut self, state_before: &Value) {
        let game = &state_before["match"];
        let earlier = &game["earlier_score"];
        let old_line_up = line_up(&earlier["teams"], &earlier["players"]);
        let new_line_up = line_up(&state_before["teams"], &game["players"]);
        for (result, count) in counts(&earlier["score"]).into_iter().enumerate() {
            let old_total = &mut self.shown.entry(old_line_up.clone()).or_default()[result];
            let moved = count.min(*old_total);
            *old_total -= moved;
            self.shown.entry(new_line_up.clone()).or_default()[result] += moved;
        }
    }

    pub fn check(&self, state: &Value, past_matches: &[Value]) -> UmpireFinding {
        let mut stored = ScoreTotals::new();
        for entry in past_matches {
            let total = stored.entry(line_up(&entry["teams"], &entry["players"])).or_default();
            for (sum, count) in total.iter_mut().zip(counts(&entry["score"])) {
                *sum += count;
            }
        }
        let is_stored = |line_up: &String, score: [u64; 3]| {
            let total = stored.get(line_up).copied().unwrap_or_default();
            score.iter().zip(total).all(|(count, stored)| *count <= stored)
        };
        if let Some((line_up, score)) = self.shown.iter().find(|(line_up, score)| !is_stored(line_up, **score)) {
            return Err(format!(
                "score: {score:?} was shown for {line_up}, and is not stored so"
            ));
        }
        let live_line_up = line_up(&state["teams"], &state["match"]["players"]);
        let live_score = counts(&state["match"]["score"]);
        if !is_stored(&live_line_up, live_score) {
            return Err(format!(
                "score: the page gives {live_score:?} to {live_line_up}, who never got it"
            ));
        }
        Ok(())
    }
}
