//! The simulated teacher of a school term, who does what the page asks. She always uses the same robot as the master.

use serde_json::{Value, json};

use crate::games::rules::Cell;
use crate::simulator::random::Random;

#[derive(Debug)]
pub enum Response {
    Click(Value),
    SwitchRobotsOn,
    PressTheMaster,
    PutDrawerBack,
    /// The teacher puts down a fresh sheet, and then sends this action.
    OnAFreshSheet(Value),
}

/// Returns what the teacher does when the page shows `state`, or `None` if she only has to wait. With
/// `wants_real_robots`, she leaves any match and goes through the setup of real robots.
pub fn respond(state: &Value, are_robots_on: bool, wants_real_robots: bool, rng: &mut Random) -> Option<Response> {
    let click = |action: &str| Some(Response::Click(json!({ "action": action })));
    let view = &state["match"];
    match state["stage"].as_str()? {
        "welcome" if wants_real_robots => click("find"),
        "welcome" => match state["interrupted"].as_array()?.as_slice() {
            [] => click(rng.pick(&["find", "find", "simulate"])),
            offers => Some(Response::Click(
                json!({ "action": "carry_on", "match": rng.pick(offers)["match"] }),
            )),
        },
        "match" if wants_real_robots => click("leave"),
        _ if !are_robots_on && view["simulated"] != true => Some(Response::SwitchRobotsOn),
        "finding" if state["setup"]["robots"] == 2 && state["setup"]["has_master"] == false => {
            Some(Response::PressTheMaster)
        }
        "ready" => Some(Response::OnAFreshSheet(json!({ "action": "start" }))),
        "match" if view["stop"]["cause"] == "which_master" => Some(Response::PressTheMaster),
        "match" if view["stop"].is_object() && view["simulated"] == true => click("put_back"),
        "match" if view["stop"].is_object() => Some(Response::PutDrawerBack),
        "match" if view["unseated"][0].is_string() => Some(Response::Click(
            json!({ "action": "seat", "mark": view["unseated"][0], "player": "human" }),
        )),
        "match" if view["awaits_game"] == true => Some(Response::OnAFreshSheet(json!({ "action": "begin" }))),
        "match" if view["awaits_step"] == true => click("step"),
        "match" if view["awaits_move"] == true => {
            let moves = view["moves"].as_array()?;
            let free: Vec<Cell> = Cell::all()
                .filter(|cell| moves.iter().all(|made| made["xy"] != cell.xy()))
                .collect();
            Some(Response::Click(json!({ "action": "play", "xy": rng.pick(&free) })))
        }
        _ => None,
    }
}
