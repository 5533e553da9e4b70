//! The messages that visitors send to the workshop, and those that they receive from it.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use strum::VariantNames;

use super::grading::{ExplainedMove, GradeReport};
use super::practice::PracticeView;
use crate::classroom::play::scene::SceneUpdate;
use crate::classroom::problem::PageWords;
use crate::classroom::storage::workshop::{TeamId, Work};
use crate::games::contests::tournament::Standing;
use crate::games::players::team_mark::TeamMark;
use crate::games::rules::Cell;
use crate::message::Text;

pub enum WorkshopAction {
    Team(TeamAction),
    Teacher(TeacherAction),
}

/// An action that a team can send. No action has a team id, since a connection belongs to one team and cannot reach any
/// other.
#[derive(Debug, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum TeamAction {
    Join {
        name: String,
    },
    Enter {
        token: String,
    },
    Redeem {
        code: String,
    },
    Exit,
    /// Saves the team's work. `edit` is a number that the page chooses, and it is sent back as [`TeamView::saved`] once
    /// this work is stored.
    Save {
        work: Work,
        edit: u64,
    },
    Ask {
        moves: Vec<Cell>,
    },
    PracticeBegin {
        player_begins: bool,
    },
    PracticePlay {
        xy: Cell,
    },
    PracticeEnd,
    HandIn,
    SaveFile,
}

#[derive(Debug, Deserialize, VariantNames)]
#[serde(tag = "action", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum TeacherAction {
    Open,
    TakeHandIns { open: bool },
    Rename { team: TeamId, name: String },
    Remove { team: TeamId },
    RemoveEmpty,
    Invite { team: TeamId },
    Read { team: TeamId },
    Import { name: String, text: String },
    Tournament,
    Games { teams: [TeamId; 2] },
    SaveResults,
    Erase,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum WorkshopMessage<'a> {
    /// The first message on each connection.
    Welcome,
    Class(&'a ClassView),
    Team {
        team: Option<&'a TeamView>,
    },
    /// The team's token and work. It is sent when a device enters the team, and when another of the team's devices has
    /// changed the work.
    Work {
        token: String,
        work: Work,
        is_on_entering: bool,
    },
    /// The token that the visitor sent does not belong to any team.
    UnknownToken,
    Choice(ExplainedMove),
    PracticeScene {
        scene: SceneUpdate<'a>,
    },
    Invitation {
        team: TeamId,
        code: String,
    },
    Source {
        team: TeamId,
        text: String,
    },
    Imported {
        name: String,
    },
    Games {
        games: Vec<ReplayedGame>,
    },
    File {
        name: String,
        text: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ClassView {
    pub is_open: bool,
    pub takes_hand_ins: bool,
    pub tournament: Option<ContestView>,
    pub teacher: Option<TeachersView>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TeachersView {
    pub key: Option<String>,
    pub teams: Vec<TeamSummary>,
    pub trouble: Option<PageWords>,
    /// Whether `trouble` is a failure to save work, which the teacher must see on every tab of the page.
    pub cannot_save: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TeamSummary {
    pub id: TeamId,
    pub name: String,
    pub is_here: bool,
    pub uses_code: bool,
    pub steps: usize,
    pub has_handed_in: bool,
    pub hand_in_steps: Option<usize>,
    pub mark: Option<TeamMark>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TeamView {
    pub id: TeamId,
    pub name: String,
    /// The `edit` number of the latest work that has been stored.
    pub saved: u64,
    /// The error that keeps the team's work from being stored, if any.
    pub trouble: Option<PageWords>,
    /// The source code that is generated from the rule cards. `None` while the team writes code instead.
    pub cards_source: Option<String>,
    /// The grading report of the latest work that has been graded.
    pub report: Option<GradeReport>,
    pub hand_in: HandInState,
    pub practice: Option<PracticeView>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum HandInState {
    None,
    Current,
    /// The team has changed its work since it handed in.
    Older,
}

impl WorkshopAction {
    pub fn parse(typed: &str) -> Result<Self, serde_json::Error> {
        let value: Value = serde_json::from_str(typed)?;
        if TeacherAction::VARIANTS.iter().any(|name| value["action"] == *name) {
            TeacherAction::deserialize(&value).map(Self::Teacher)
        } else {
            TeamAction::deserialize(&value).map(Self::Team)
        }
    }
}

pub fn to_json(message: &impl Serialize) -> String {
    serde_json::to_string(message).expect("its keys are all text")
}

pub type VisitorId = u64;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ContestView {
    pub(super) played: usize,
    pub(super) games: usize,
    pub(super) mostly_repeats: bool,
    pub(super) standings: Vec<TeamStanding>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct TeamStanding {
    pub(super) team: TeamId,
    pub(super) name: String,
    pub(super) mark: Option<TeamMark>,
    #[serde(flatten)]
    pub(super) standing: Standing,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ReplayedGame {
    /// The two teams. The first team played the crosses, and moved first.
    pub(super) teams: [TeamId; 2],
    pub(super) moves: Vec<Cell>,
    pub(super) winner: Option<TeamId>,
    pub(super) forfeit: Option<Text>,
    /// If both teams forfeited, `forfeit` is the first team's reason and this is the second team's.
    pub(super) second_forfeit: Option<Text>,
}
