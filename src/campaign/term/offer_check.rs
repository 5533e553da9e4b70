//! Checks the rules for resuming: the page offers to resume an interrupted game, and the page, `--resume` and the list
//! of past matches agree on which match is the last one.

use serde_json::{Value, json};

use crate::campaign::invariant_checker::UmpireFinding;
use crate::classroom::storage::DataFolders;
use crate::classroom::storage::journal::PlayOrder;

#[derive(Default)]
pub struct OfferCheck {
    /// The interrupted match that the page must offer to resume: index 0 for real robots, and index 1 for simulated
    /// ones.
    unfinished: [Option<UnfinishedMatch>; 2],
    /// The `match` part of the page's state at the previous observation.
    last_view: Value,
    /// Whether the match on the page was resumed from a stored journal, as opposed to newly started.
    is_carried_on: bool,
}

struct UnfinishedMatch {
    name: Value,
    /// Whether the disk filled up during the match, in which case the journal may hold more than the page has shown.
    may_be_ahead: bool,
    /// Whether the teacher has since resumed another match and not ended it. That other match is then the last one, so
    /// this one need not be offered.
    is_displaced: bool,
}

impl OfferCheck {
    pub fn observe(&mut self, state: &Value, is_disk_full: bool) {
        let view = &state["match"];
        let last_view = std::mem::replace(&mut self.last_view, view.clone());
        if view.is_null() || last_view.is_null() {
            self.is_carried_on = view["match"].is_string();
            return;
        }
        let unfinished = &mut self.unfinished[usize::from(view["simulated"] == true)];
        let has_moves = view["moves"] != json!([]);
        let has_new_move = has_moves && view["moves"] != last_view["moves"];
        let has_new_journal = last_view["match"].is_string() && view["match"] != last_view["match"];
        let is_this_match = unfinished.as_ref().is_some_and(|known| known.name == view["match"]);
        if has_new_move || has_new_journal || is_this_match {
            *unfinished = (has_moves && view["result"].is_null()).then(|| UnfinishedMatch {
                name: view["match"].clone(),
                may_be_ahead: false,
                is_displaced: false,
            });
        }
        if let Some(unfinished) = unfinished {
            unfinished.may_be_ahead |= is_disk_full;
            unfinished.is_displaced |= self.is_carried_on && unfinished.name != view["match"];
        }
    }

    /// Records that the teacher has ended the match shown in `state_before`, so the page need not offer to resume it.
    pub fn note_ended(&mut self, state_before: &Value) {
        let view = &state_before["match"];
        self.unfinished[usize::from(view["simulated"] == true)].take_if(|known| known.name == view["match"]);
    }

    pub fn check(&self, state: &Value, past_matches: &[Value], folders: &DataFolders) -> UmpireFinding {
        if state["stage"] != "welcome" && state["stage"] != "ready" {
            return Ok(());
        }
        for (is_simulated, unfinished) in [false, true].into_iter().zip(&self.unfinished) {
            let mut offers = state["interrupted"].as_array().into_iter().flatten();
            let offered = offers.find(|offer| offer["simulated"] == is_simulated);
            let offered = offered.map(|offer| &offer["match"]);
            if let Some(UnfinishedMatch {
                name,
                may_be_ahead: false,
                is_displaced: false,
            }) = unfinished
                && offered != Some(name)
            {
                return Err(format!(
                    "offer: match {name} broke off, and the page offers {offered:?}"
                ));
            }
            let Some(offered) = offered else { continue };
            let resumed = json!(PlayOrder::read(folders).ok().and_then(|order| order.last(is_simulated)));
            let is_of_this_kind = |name: &&Value| {
                name.as_str()
                    .is_some_and(|name| name.starts_with("sim-") == is_simulated)
            };
            let listed_first = past_matches.iter().map(|entry| &entry["match"]).find(is_of_this_kind);
            if resumed != *offered || listed_first != Some(offered) {
                return Err(format!(
                    "last match: the page offers {offered}, --resume takes {resumed}, and the list begins with {listed_first:?}"
                ));
            }
        }
        Ok(())
    }
}
