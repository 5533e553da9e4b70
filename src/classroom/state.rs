//! The state that every viewer gets. `docs/reference/websocket.md` describes its JSON.

use serde::Serialize;

use super::lab::LabState;
use super::past_matches::InterruptedMatch;
use super::play::match_view::{MatchView, Players};
use super::play::scene;
use super::play::scene::Geometry;
use super::problem::{Finding, PageWords, Problem};
use super::setup::team_programs::TeamProgramsView;
use super::storage::journal::Teams;
use super::trouble::Trouble;
use crate::robots::table::Role;

const PROTOCOL_VERSION: u32 = 1;

/// The first message that a viewer receives, before any state.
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
    /// The interrupted matches that can be resumed. They are listed only at the welcome stage and at the last setup
    /// step.
    pub interrupted: Vec<InterruptedMatch>,
    /// The team whose own programs run on the real robots, or are about to. The field is left out if there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub team_programs: Option<TeamProgramsView>,
    pub trouble: Option<Trouble>,
    pub teams: Teams,
    /// The players that the teacher has seated in advance for the next match.
    pub next_players: Option<Players>,
    /// The URL at which the class can watch from other devices, if the page is open to the network.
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
    /// A team's own programs are running on the real robots.
    Running,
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
        /// The robots that are still awaited. The list is empty unless their targets are known.
        missing: Vec<Role>,
        /// Whether any robot or dongle is plugged in. The terminal uses this to choose its prompt.
        #[serde(skip)]
        has_ports: bool,
        found: Vec<FoundRobot>,
        problems: Vec<ProblemView>,
    },
    Ready {
        /// The names of the stored calibrations, newest first.
        calibrations: Vec<String>,
        /// Whether the class's custom drawer program navigates without the host's guidance, and so needs a calibration
        /// to draw well.
        needs_calibration: bool,
        /// The outcome of the calibration that has just been run. `None` if there was none, or if it failed.
        last_calibration: Option<CalibrationOutcome>,
        /// The outcome of the flashing or erasing that has just been run. `None` if there was none.
        last_flash: Option<FlashOutcome>,
        found: Vec<FoundRobot>,
        missing: Vec<Role>,
        problems: Vec<ProblemView>,
    },
    Calibrating {
        progress: f64,
        missing: Vec<Role>,
    },
}

/// A robot that was found during setup, and which the teacher can make blink.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FoundRobot {
    pub target: String,
    pub role: Option<Role>,
}

/// A problem that the examination of the robots has found, in the forms for programs and for the page.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ProblemView {
    #[serde(flatten)]
    pub finding: Finding,
    /// The target of the robot concerned. `words` does not name that robot, since it may be given a role only later.
    pub target: Option<String>,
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
    /// Neither robot has confirmed that it stored the program.
    Failed,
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
            target: problem.target().map(str::to_owned),
            words: problem.page_words_at(None),
        }
    }
}
