//! Who chooses a side's moves at the robots' table.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::plan::{Limit, Searcher};
use super::{Agent, AgentError};
use crate::games::rules::Board;
use crate::message::text;

/// The host thinks between two reads of the robots, so it must be quick.
const MAX_PLAYOUTS: u32 = 100_000;

impl Agent<Board> {
    pub(crate) const PERFECT: Self = Self::new(Searcher::Negamax, Limit::Usual);

    /// The master's three levels: takes a win, also blocks one, never loses.
    pub(crate) fn of_level(level: i16) -> Self {
        if level < 3 {
            Self::new(Searcher::Negamax, Limit::Count(level.max(1) as u32))
        } else {
            Self::PERFECT
        }
    }

    pub(crate) fn is_random(self) -> bool {
        self.plan.is_random()
    }

    /// The nearest of the master's levels.
    pub(crate) fn level(self) -> i16 {
        match (self.plan.searcher, self.plan.limit) {
            (Searcher::Random, _) | (_, Limit::Count(1)) => 1,
            (_, Limit::Count(2..=5)) => 2,
            _ => 3,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Player {
    Human,
    Computer(Agent<Board>),
    /// The master robot's own search.
    Master,
    /// The label of a player that people have written. It is only a name: whoever drives the table runs the program.
    Program(Arc<str>),
}

impl Player {
    pub const PEOPLE: [Self; 2] = [Self::Human, Self::Human];

    /// A master on its own has one level for both sides: the stronger's. `None` if neither has a level.
    pub fn shared_level(players: &[Self; 2]) -> Option<i16> {
        players.iter().filter_map(Self::agent).map(Agent::level).max()
    }

    pub fn agent(&self) -> Option<Agent<Board>> {
        match self {
            Self::Computer(agent) => Some(*agent),
            Self::Human | Self::Master | Self::Program(_) => None,
        }
    }

    pub fn is_person(&self) -> bool {
        *self == Self::Human
    }

    /// As an event has it. Unlike [`FromStr`], this takes a program's label too.
    pub fn from_event(text: &str) -> Result<Self, AgentError> {
        if text.starts_with("exec:") || text.ends_with(".aseba") {
            return Ok(Self::Program(text.into()));
        }
        text.parse()
    }
}

impl FromStr for Player {
    type Err = AgentError;

    fn from_str(text: &str) -> Result<Self, AgentError> {
        if text.trim().eq_ignore_ascii_case("human") {
            return Ok(Self::Human);
        }
        if text.trim().eq_ignore_ascii_case("master") {
            return Ok(Self::Master);
        }
        let agent: Agent<Board> = text.parse()?;
        let is_slow = !matches!(agent.plan.limit, Limit::Usual | Limit::Count(..=MAX_PLAYOUTS));
        if agent.plan.searcher == Searcher::MonteCarlo && is_slow {
            return Err(AgentError::Name(text!(
                "searcher.too_slow_for_robots",
                max_playouts = MAX_PLAYOUTS
            )));
        }
        Ok(Self::Computer(agent))
    }
}

impl fmt::Display for Player {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Human => out.write_str("human"),
            Self::Computer(agent) => agent.fmt(out),
            Self::Master => out.write_str("master"),
            Self::Program(label) => out.write_str(label),
        }
    }
}
