//! [`Player`], which says who plays a side. It is parsed from, and printed as, the text that people type and that
//! events store.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::games::rules::Board;
use crate::games::search::{AgentError, Limit, Plan, Searcher, SupportedSearchers};
use crate::message::text;

/// The most Monte Carlo playouts that are allowed in a match with robots, where a search must fit between two polls of
/// the robots.
const MAX_PLAYOUTS: u32 = 100_000;

/// A parsed player specification. The robots' table, the lab and the contests all use this type.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
pub enum Player {
    Human,
    /// A program that sends its moves over the WebSocket. Only the lab has such seats.
    Remote,
    /// The master robot's own search. Only a match with robots has this player.
    Master,
    Computer(Plan),
    /// A program that people have written, identified by its label. Its [`Entrant`](super::Entrant) holds the program
    /// itself.
    Program(Arc<str>),
}

impl Player {
    pub const PEOPLE: [Self; 2] = [Self::Human, Self::Human];

    /// Parses a player's name, which must be that of one of `others` or of one of the game's `searchers`.
    pub fn parse(text: &str, searchers: SupportedSearchers, others: &[Self]) -> Result<Self, AgentError> {
        match others
            .iter()
            .find(|other| text.trim().eq_ignore_ascii_case(&other.to_string()))
        {
            Some(other) => Ok(other.clone()),
            None => searchers.read(text).map(Self::Computer),
        }
    }

    /// Reads a player of a match from an event. Unlike [`FromStr`], this also accepts a program's label.
    pub fn from_event(text: &str) -> Result<Self, AgentError> {
        if text.starts_with("exec:") || text.ends_with(".aseba") {
            return Ok(Self::Program(text.into()));
        }
        text.parse()
    }

    /// The difficulty level for a flashed master, which has only one level for both sides. It is the level of the
    /// stronger computer player, or `None` if neither side is a computer player.
    pub fn shared_level(players: &[Self; 2]) -> Option<i16> {
        players.iter().filter_map(Self::plan).map(Plan::master_level).max()
    }

    pub fn plan(&self) -> Option<Plan> {
        match self {
            Self::Computer(plan) => Some(*plan),
            Self::Human | Self::Remote | Self::Master | Self::Program(_) => None,
        }
    }

    pub fn is_person(&self) -> bool {
        *self == Self::Human
    }
}

/// Reads a player for a match with robots.
impl FromStr for Player {
    type Err = AgentError;

    fn from_str(text: &str) -> Result<Self, AgentError> {
        let player = Self::parse(
            text,
            SupportedSearchers::of_game::<Board>(),
            &[Self::Human, Self::Master],
        )?;
        let is_too_slow = |plan: Plan| {
            plan.searcher == Searcher::MonteCarlo && !matches!(plan.limit, Limit::Usual | Limit::Count(..=MAX_PLAYOUTS))
        };
        if player.plan().is_some_and(is_too_slow) {
            return Err(AgentError::Name(text!(
                "searcher.too_slow_for_robots",
                max_playouts = MAX_PLAYOUTS
            )));
        }
        Ok(player)
    }
}

impl fmt::Display for Player {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Human => out.write_str("human"),
            Self::Remote => out.write_str("remote"),
            Self::Master => out.write_str("master"),
            Self::Computer(plan) => plan.fmt(out),
            Self::Program(label) => out.write_str(label),
        }
    }
}

/// Conversions to and from the master robot's three levels of tic-tac-toe. Level 1 takes a win, level 2 also blocks the
/// opponent's win, and level 3 never loses.
impl Plan {
    pub const PERFECT: Self = Self::new(Searcher::Negamax, Limit::Usual);

    pub fn of_master_level(level: i16) -> Self {
        if level < 3 {
            Self::new(Searcher::Negamax, Limit::Count(level.max(1) as u32))
        } else {
            Self::PERFECT
        }
    }

    /// The master's level whose strength is nearest to this plan's.
    pub fn master_level(self) -> i16 {
        match (self.searcher, self.limit) {
            (Searcher::Random, _) | (_, Limit::Count(1)) => 1,
            (_, Limit::Count(2..=5)) => 2,
            _ => 3,
        }
    }
}
