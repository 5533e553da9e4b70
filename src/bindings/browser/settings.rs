//! The options of `morpion play` that can be set in the page's URL, as in `?sim&seed=1&square=negamax:2`.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use crate::classroom::play::match_options::Robots;
use crate::classroom::{MatchOptions, Refusal};
use crate::games::players::Entrant;
use crate::simulator::profile::Profile;

/// Builds the match options from the URL's query parameters, given as a JSON object. A parameter with an invalid value
/// is skipped and returned as a refusal. Unknown parameters are ignored, because other sites add their own to links.
pub fn match_options(settings: &str) -> (MatchOptions, Vec<Refusal>) {
    let settings: BTreeMap<String, String> = serde_json::from_str(settings).expect("the script sends text alone");
    let mut options = MatchOptions::default();
    let mut refusals = Vec::new();
    for (name, value) in settings {
        if let Err(mistake) = apply(&name, &value, &mut options) {
            refusals.push(Refusal::bad_message(format!("{name}={value}: {mistake}")));
        }
    }
    (options, refusals)
}

fn apply(name: &str, value: &str, options: &mut MatchOptions) -> Result<(), String> {
    match name {
        "sim" => options.robots = Robots::SIMULATED,
        "seed" => options.seed = Some(value.parse().map_err(|_| "give a whole number")?),
        "games" => {
            let games = value.parse().ok().filter(|games| *games > 0);
            options.games = Some(games.ok_or("give a number from 1 on")?);
        }
        "cross" => options.players[0] = Some(Entrant::of(parse(value)?)),
        "square" => options.players[1] = Some(Entrant::of(parse(value)?)),
        "cross-name" => options.teams.cross = parse(value)?,
        "square-name" => options.teams.square = parse(value)?,
        "profile" => {
            options.simulator.table.profile = Profile::named(value).ok_or("choose ideal, nominal, typical or worst")?;
        }
        "speed" if value == "max" => options.simulator.speed = None,
        "speed" => {
            let factor = value.parse().ok().filter(|factor| (0.01..=1000.0).contains(factor));
            options.simulator.speed = Some(factor.ok_or("give a factor from 0.01 to 1000, or max")?);
        }
        _ => {}
    }
    Ok(())
}

fn parse<T: FromStr<Err: Display>>(value: &str) -> Result<T, String> {
    value.parse().map_err(|error: T::Err| error.to_string())
}
