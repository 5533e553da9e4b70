//! Agents as people type them: `SEARCHER[:LIMIT][:EVALUATOR]`.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use super::context::evaluator_names;
use super::{Agent, AgentError, Limit, Searcher};
use crate::game::Game;

const SEARCHERS: [(&str, Searcher); 5] = [
    ("random", Searcher::Random),
    ("minimax", Searcher::Minimax),
    ("alphabeta", Searcher::AlphaBeta),
    ("negamax", Searcher::Negamax),
    ("mcts", Searcher::MonteCarlo),
];
const TOP_LEVEL: u32 = 6;

pub fn evaluator<G: Game>(name: &str) -> Result<&'static str, AgentError> {
    evaluator_names::<G>()
        .into_iter()
        .find(|known| known.eq_ignore_ascii_case(name))
        .ok_or_else(|| {
            let known = evaluator_names::<G>().join(", ");
            AgentError::Name(format!("{} has no evaluator `{name}`: choose from {known}", G::NAME))
        })
}

fn limit(text: &str, searcher: Searcher) -> Result<Limit, &'static str> {
    let seconds = |number: &str, unit: f64| number.parse().ok().map(|number: f64| number * unit);
    let time = text
        .strip_suffix("ms")
        .map_or_else(|| seconds(text.strip_suffix('s')?, 1.0), |ms| seconds(ms, 1e-3));
    match (searcher, time, text.parse()) {
        (Searcher::Negamax | Searcher::MonteCarlo, Some(seconds @ 0.001..=3600.0), _) => {
            Ok(Limit::Time(Duration::from_secs_f64(seconds)))
        }
        (_, Some(_), _) => Err("only negamax and mcts take a time, from 1ms to 3600s"),
        (Searcher::MonteCarlo, _, Ok(playouts @ 1..=10_000_000)) => Ok(Limit::Count(playouts)),
        (Searcher::MonteCarlo, ..) => Err("mcts takes from 1 to 10000000 playouts, or a time such as 500ms"),
        (_, _, Ok(depth @ 1..=255)) => Ok(Limit::Count(depth)),
        _ => Err("a depth is a number from 1 to 255, as in negamax:2"),
    }
}

impl<G: Game> FromStr for Agent<G> {
    type Err = AgentError;

    fn from_str(text: &str) -> Result<Self, AgentError> {
        let wrong = |why: &str| AgentError::Name(format!("there is no player `{text}`: {why}"));
        let lower = text.trim().to_lowercase();
        if let Some(level) = lower.strip_prefix("level") {
            let level = level
                .trim_start_matches([':', '-', ' '])
                .parse()
                .ok()
                .filter(|n| (1..=TOP_LEVEL).contains(n));
            let level = level.ok_or_else(|| wrong("levels go from level:1 to level:6"))?;
            return Ok(Self::new(Searcher::Negamax, Limit::Count(level)));
        }
        let mut parts = lower.split(':').map(str::trim);
        let name = parts.next().unwrap_or_default().replace('-', "");
        let searcher = SEARCHERS
            .iter()
            .find(|(known, _)| *known == name)
            .map(|(_, searcher)| *searcher);
        let searcher = searcher
            .ok_or_else(|| wrong("choose human, random, minimax, alphabeta, negamax, mcts or level:1 to level:6"))?;
        let mut agent = Self::new(searcher, Limit::Usual);
        for part in parts {
            match (searcher, part.starts_with(char::is_alphabetic)) {
                (Searcher::Random, _) => return Err(wrong("random takes nothing after it")),
                (Searcher::MonteCarlo, true) => return Err(wrong("mcts plays each game out, and needs no evaluator")),
                (_, true) if agent.evaluator.is_none() => agent.evaluator = Some(evaluator::<G>(part)?),
                (_, false) if agent.limit == Limit::Usual => agent.limit = limit(part, searcher).map_err(wrong)?,
                _ => return Err(wrong("give one limit and one evaluator at most")),
            }
        }
        Ok(agent)
    }
}

impl<G> fmt::Display for Agent<G> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, _) in SEARCHERS.iter().filter(|(_, known)| *known == self.searcher) {
            out.write_str(name)?;
        }
        match self.limit {
            Limit::Usual => {}
            Limit::Count(count) => write!(out, ":{count}")?,
            Limit::Time(time) => write!(out, ":{}ms", time.as_millis())?,
        }
        self.evaluator.map_or(Ok(()), |evaluator| write!(out, ":{evaluator}"))
    }
}
