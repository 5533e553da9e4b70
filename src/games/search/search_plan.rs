//! A searcher and its limits, as people type them: `SEARCHER[:LIMIT][:EVALUATOR]`.

use std::fmt;
use std::time::Duration;

use super::AgentError;
use super::evaluation::evaluator_names;
use crate::games::rules::{Game, GeneralGame};
use crate::message::{Text, text};

const SEARCHERS: [(&str, Searcher); 7] = [
    ("random", Searcher::Random),
    ("minimax", Searcher::Minimax),
    ("alphabeta", Searcher::AlphaBeta),
    ("negamax", Searcher::Negamax),
    ("expectimax", Searcher::Expectimax),
    ("mcts", Searcher::MonteCarlo),
    ("ismcts", Searcher::MonteCarlo),
];
const TOP_LEVEL: u32 = 6;
/// The number of Monte Carlo playouts for each difficulty level, in games with hidden information.
const PLAYOUTS: [u32; TOP_LEVEL as usize] = [5, 20, 100, 500, 2000, 10_000];
/// A game with more distinct moves than this counts as wide. Its difficulty levels get a limit on positions, since the
/// deepest levels would otherwise keep a person waiting.
const WIDE_GAME: u16 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Searcher {
    Random,
    Minimax,
    AlphaBeta,
    Negamax,
    Expectimax,
    MonteCarlo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Usual,
    /// A search depth in moves, or for Monte Carlo search, a number of playouts.
    Count(u32),
    /// A difficulty level: a search depth in moves, which is cut short if reaching it would take more than a few
    /// seconds.
    Level(u32),
    Time(Duration),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    pub searcher: Searcher,
    pub limit: Limit,
    pub evaluator: Option<&'static str>,
}

/// The searchers and evaluators that one game supports. It parses and validates search plans for that game.
#[derive(Clone, Copy)]
pub struct SupportedSearchers {
    game: &'static str,
    kind: GameKind,
    evaluators: fn() -> Vec<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum GameKind {
    Alternating { is_wide: bool },
    Open,
    Secret,
}

impl Searcher {
    fn named(name: &str) -> Option<Self> {
        let name = name.trim().to_lowercase().replace('-', "");
        let found = SEARCHERS.iter().find(|(known, _)| *known == name);
        found.map(|(_, searcher)| *searcher)
    }
}

impl SupportedSearchers {
    pub fn of_game<G: Game>() -> Self {
        Self {
            game: G::NAME,
            kind: GameKind::Alternating {
                is_wide: G::MOVES > WIDE_GAME,
            },
            evaluators: evaluator_names::<G>,
        }
    }

    pub fn of_general_game<G: GeneralGame>() -> Self {
        Self {
            game: G::NAME,
            kind: if G::HAS_SECRETS {
                GameKind::Secret
            } else {
                GameKind::Open
            },
            evaluators: || vec!["estimate", "flat"],
        }
    }

    /// The name of the searcher that a person plays against by default.
    pub fn usual_opponent(&self) -> &'static str {
        match self.kind {
            GameKind::Alternating { .. } => "negamax",
            GameKind::Open => "expectimax",
            GameKind::Secret => "mcts",
        }
    }

    pub fn evaluator(&self, name: &str) -> Result<&'static str, AgentError> {
        let known = (self.evaluators)();
        let found = known.iter().find(|known| known.eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| {
            let (game, known) = (self.game, known.join(", "));
            AgentError::Name(text!("searcher.no_such_evaluator", game, name, known))
        })
    }

    pub fn read(&self, text: &str) -> Result<Plan, AgentError> {
        let wrong = |why: Text| AgentError::Name(text!("searcher.no_such_player", text, why));
        let lower = text.trim().to_lowercase();
        if let Some(level) = lower.strip_prefix("level") {
            let level = level.trim_start_matches([':', '-', ' ']).parse().ok();
            let level = level.filter(|level| (1..=TOP_LEVEL).contains(level));
            return Ok(self.level(level.ok_or_else(|| wrong(text!("searcher.levels")))?));
        }
        let mut parts = lower.split(':').map(str::trim);
        let searcher = self.searcher(parts.next().unwrap_or_default()).map_err(wrong)?;
        let mut plan = Plan::new(searcher, Limit::Usual);
        for part in parts {
            match (searcher, part.starts_with(char::is_alphabetic)) {
                (Searcher::Random, _) => return Err(wrong(text!("searcher.random_has_no_options"))),
                (Searcher::MonteCarlo, true) => return Err(wrong(text!("searcher.mcts_has_no_evaluator"))),
                (_, true) if plan.evaluator.is_none() => plan.evaluator = Some(self.evaluator(part)?),
                (_, false) if plan.limit == Limit::Usual => plan.limit = limit(part, searcher).map_err(wrong)?,
                _ => return Err(wrong(text!("searcher.too_many_options"))),
            }
        }
        Ok(plan)
    }

    fn level(&self, level: u32) -> Plan {
        match self.kind {
            GameKind::Alternating { is_wide: false } => Plan::new(Searcher::Negamax, Limit::Count(level)),
            GameKind::Alternating { is_wide: true } => Plan::new(Searcher::Negamax, Limit::Level(level)),
            GameKind::Open => Plan::new(Searcher::Expectimax, Limit::Level(level)),
            GameKind::Secret => Plan::new(Searcher::MonteCarlo, Limit::Count(PLAYOUTS[level as usize - 1])),
        }
    }

    /// If `text` names a searcher that this game replaces with another, returns the name of the plan that really plays.
    /// Otherwise returns `None`.
    pub fn substitute_for(&self, text: &str) -> Option<String> {
        let named = Searcher::named(text.split(':').next()?)?;
        let plan = self.read(text).ok()?;
        (plan.searcher != named).then(|| plan.to_string())
    }

    /// Looks up a searcher by name, and adapts it to this game. Expectimax is negamax with chance added, so each
    /// replaces the other where the game calls for it. Games with hidden information accept only `random` and Monte
    /// Carlo search.
    fn searcher(&self, name: &str) -> Result<Searcher, Text> {
        let searcher = Searcher::named(name).ok_or_else(|| text!("searcher.choices"))?;
        match (searcher, self.kind) {
            (Searcher::Random | Searcher::MonteCarlo, _) => Ok(searcher),
            (_, GameKind::Secret) => Err(text!("searcher.sees_secrets")),
            (_, GameKind::Open) => Ok(Searcher::Expectimax),
            (Searcher::Expectimax, GameKind::Alternating { .. }) => Ok(Searcher::Negamax),
            (_, GameKind::Alternating { .. }) => Ok(searcher),
        }
    }
}

fn limit(text: &str, searcher: Searcher) -> Result<Limit, Text> {
    let seconds = |number: &str, unit: f64| number.parse().ok().map(|number: f64| number * unit);
    let time = text
        .strip_suffix("ms")
        .map_or_else(|| seconds(text.strip_suffix('s')?, 1.0), |ms| seconds(ms, 1e-3));
    match (searcher, time, text.parse()) {
        (Searcher::Negamax | Searcher::Expectimax | Searcher::MonteCarlo, Some(seconds @ 0.001..=3600.0), _) => {
            Ok(Limit::Time(Duration::from_secs_f64(seconds)))
        }
        (_, Some(_), _) => Err(text!("searcher.bad_time")),
        (Searcher::MonteCarlo, _, Ok(playouts @ 1..=10_000_000)) => Ok(Limit::Count(playouts)),
        (Searcher::MonteCarlo, ..) => Err(text!("searcher.bad_playouts")),
        (_, _, Ok(depth @ 1..=255)) => Ok(Limit::Count(depth)),
        _ => Err(text!("searcher.bad_depth")),
    }
}

impl Plan {
    pub const fn new(searcher: Searcher, limit: Limit) -> Self {
        Self {
            searcher,
            limit,
            evaluator: None,
        }
    }

    #[inline]
    pub fn is_random(&self) -> bool {
        self.searcher == Searcher::Random
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = SEARCHERS.iter().find(|(_, known)| *known == self.searcher);
        let (name, _) = named.expect("each has a name");
        match self.limit {
            Limit::Usual => write!(out, "{name}")?,
            Limit::Count(count) => write!(out, "{name}:{count}")?,
            Limit::Level(level) => write!(out, "level:{level}")?,
            Limit::Time(time) => write!(out, "{name}:{}ms", time.as_millis())?,
        }
        self.evaluator.map_or(Ok(()), |evaluator| write!(out, ":{evaluator}"))
    }
}
