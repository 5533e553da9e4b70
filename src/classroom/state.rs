//! The state that every viewer gets. `docs/websocket.md` describes its JSON.

use serde::Serialize;

use super::Refusal;
use super::match_view::MatchView;
use crate::game::Mark;
use crate::lab::lab_game::LabView;
use crate::problem::{Finding, PageWords, Problem};

const MAX_TEAM_NAME: usize = 40;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename = "state")]
pub struct State {
    pub stage: StageName,
    pub setup: Option<SetupView>,
    #[serde(rename = "match")]
    pub table: Option<MatchView>,
    pub trouble: Option<Trouble>,
    pub teams: Teams,
    /// The address at which the class can watch. Whoever serves the page fills it in.
    pub room: Option<String>,
    pub games: Vec<&'static str>,
    pub lab: Option<LabView>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum StageName {
    Welcome,
    Checking,
    Finding,
    Ready,
    Calibrating,
    Match,
    Lab,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum SetupView {
    Finding {
        robots: usize,
        has_master: bool,
        /// Whether anything is plugged in, which a terminal's prompt depends on.
        #[serde(skip)]
        has_ports: bool,
        problems: Vec<ProblemView>,
    },
    Ready {
        /// The latest first.
        calibrations: Vec<String>,
        problems: Vec<ProblemView>,
    },
    Calibrating {
        progress: f64,
    },
}

/// Something that the doctor has found.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ProblemView {
    #[serde(flatten)]
    pub finding: Finding,
    pub words: PageWords,
}

/// Why the last step failed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Trouble {
    pub kind: &'static str,
    pub text: String,
    pub words: PageWords,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Teams {
    cross: String,
    square: String,
}

impl From<&Problem> for ProblemView {
    fn from(problem: &Problem) -> Self {
        Self {
            finding: problem.finding(),
            words: problem.page_words(),
        }
    }
}

impl From<&Problem> for Trouble {
    fn from(problem: &Problem) -> Self {
        Self {
            kind: problem.kind(),
            text: problem.line().en,
            words: problem.page_words(),
        }
    }
}

impl Teams {
    pub fn name(&mut self, mark: Mark, name: &str) -> Result<(), Refusal> {
        if name.chars().count() > MAX_TEAM_NAME {
            return Err(Refusal::bad_message(format!(
                "a team's name has at most {MAX_TEAM_NAME} characters"
            )));
        }
        let team = match mark {
            Mark::Cross => &mut self.cross,
            Mark::Square => &mut self.square,
        };
        name.trim().clone_into(team);
        Ok(())
    }
}
