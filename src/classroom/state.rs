//! The state that every viewer gets. `docs/websocket.md` describes its JSON.

use serde::Serialize;

use super::lab::LabState;
use super::past_matches::InterruptedMatch;
use super::play::match_view::{MatchView, Players};
use super::play::scene;
use super::play::scene::Geometry;
use super::problem::{Finding, PageWords, Problem};
use super::storage::journal::Teams;
use super::trouble::Trouble;
use crate::robots::table::Role;

const PROTOCOL_VERSION: u32 = 1;

/// What a viewer gets before the first state.
#[derive(Serialize)]
#[serde(tag = "type", rename = "hello")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Hello {
    version: u32,
    may_act: bool,
    sheet: Geometry,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename = "state")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct State {
    pub stage: StageName,
    pub setup: Option<SetupView>,
    #[serde(rename = "match")]
    pub table: Option<MatchView>,
    /// What can be carried on, at the welcome and at the last step of setting up.
    pub interrupted: Vec<InterruptedMatch>,
    pub trouble: Option<Trouble>,
    pub teams: Teams,
    /// Those who have been seated before the match has begun.
    pub next_players: Option<Players>,
    /// The address at which the class can watch.
    pub room: Option<String>,
    pub games: Vec<&'static str>,
    pub lab: Option<LabState>,
    pub lab_trouble: Option<Trouble>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum StageName {
    Welcome,
    Checking,
    Finding,
    Ready,
    Calibrating,
    Flashing,
    Match,
    Lab,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum SetupView {
    Finding {
        robots: usize,
        has_master: bool,
        /// Those that are waited for, if their places are known.
        missing: Vec<Role>,
        /// Whether anything is plugged in, which a terminal's prompt depends on.
        #[serde(skip)]
        has_ports: bool,
        found: Vec<FoundRobot>,
        problems: Vec<ProblemView>,
    },
    Ready {
        /// The latest first.
        calibrations: Vec<String>,
        /// The class's drawer finds its own way, so it draws well only with its own figures.
        needs_calibration: bool,
        /// How the calibration ended that has just been run, unless it failed.
        last_calibration: Option<CalibrationOutcome>,
        /// What has just been done to the robots' stored programs, unless it failed.
        last_flash: Option<FlashOutcome>,
        found: Vec<FoundRobot>,
        missing: Vec<Role>,
        problems: Vec<ProblemView>,
    },
    Calibrating {
        progress: f64,
    },
}

/// A robot that can be lit up.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FoundRobot {
    pub target: String,
    pub role: Option<Role>,
}

/// Something that the doctor has found.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ProblemView {
    #[serde(flatten)]
    pub finding: Finding,
    pub words: PageWords,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum CalibrationOutcome {
    Stored { name: String },
    Cancelled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum FlashOutcome {
    Flashed,
    Erased,
    /// The master's stored program was replaced or erased, and then the drawer failed.
    MasterOnly,
}

impl Hello {
    pub fn new(may_act: bool) -> Self {
        Self {
            version: PROTOCOL_VERSION,
            may_act,
            sheet: scene::geometry(),
        }
    }
}

impl From<&Problem> for ProblemView {
    fn from(problem: &Problem) -> Self {
        Self {
            finding: problem.finding(),
            words: problem.page_words(),
        }
    }
}
