//! The messages that visitors send to the workshop, and those that they receive from it.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use strum::VariantNames;

use super::grading::{ExplainedMove, GradeReport};
use super::practice::PracticeView;
use super::ranking::Verdict;
use super::team_studio::{ProgramStatus, StudioAction};
use crate::classroom::play::scene::SceneUpdate;
use crate::classroom::problem::PageWords;
use crate::classroom::storage::workshop::{ClassId, StoredHandIn, StudioStep, TeamId, Work};
use crate::classroom::studio::{CheckReport, Comparison, LiveTableView};
use crate::games::contests::tournament::Standing;
use crate::games::players::rule_cards::Card;
use crate::games::players::strength::Strength;
use crate::games::players::team_mark::TeamMark;
use crate::games::rules::Cell;
use crate::message::Text;
use crate::robots::table::Role;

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
    /// Asks which of a device's tokens belong to teams of the current class.
    Recognize {
        tokens: Vec<String>,
    },
    Exit,
    /// Asks for a sign that the connection is alive.
    Ping,
    /// Saves the team's work. `edit` is a number that the page chooses, and it is sent back as [`TeamView::saved`] once
    /// this work is stored.
    Save {
        work: Work,
        edit: u64,
        /// The `edit` of the last [`WorkshopMessage::Work`] that this work includes. If another device has saved since,
        /// the work is ignored, and the sender has to merge the newer work first. Without this field, the work
        /// replaces whatever is stored.
        after: Option<u64>,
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
    /// Asks for one of the team's hand-ins, by its number from 1, as work that can be edited.
    OpenHandIn {
        number: usize,
    },
    /// Asks for the player in a saved file, as work that can be edited.
    OpenFile {
        text: String,
    },
    SaveFile,
    Studio(StudioAction),
}

#[derive(Debug, Deserialize, VariantNames)]
#[serde(tag = "action", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum TeacherAction {
    Open,
    NewClass {
        name: String,
    },
    SwitchClass {
        name: String,
    },
    RenameClass {
        name: String,
    },
    SaveClass,
    TakeHandIns {
        open: bool,
    },
    Rename {
        team: TeamId,
        name: String,
    },
    Remove {
        team: TeamId,
    },
    RemoveEmpty,
    Invite {
        team: TeamId,
    },
    InviteAll,
    Read {
        team: TeamId,
        hand_in: Option<usize>,
        robot: Option<Role>,
    },
    Import {
        name: String,
        text: String,
    },
    Tournament,
    ShowTournament {
        number: u32,
    },
    DrawLots,
    Games {
        teams: [TeamId; 2],
    },
    SaveResults,
    Erase,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum WorkshopMessage<'a> {
    /// The first message on each connection.
    Welcome,
    Pong,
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
        /// The edit number of `work`.
        edit: u64,
        /// The number of this connection's last edit that `work` builds on, if the connection has saved any.
        accepted: Option<u64>,
    },
    Recognized {
        teams: Vec<RecognizedTeam>,
    },
    /// A hand-in or a file that the team has asked to open. The team's stored work has not changed.
    Opened {
        work: Work,
    },
    /// The token that the visitor sent does not belong to any team.
    UnknownToken,
    Choice(ExplainedMove),
    PracticeScene {
        scene: SceneUpdate<'a>,
    },
    StudioTable {
        table: Option<&'a LiveTableView>,
    },
    StudioScene {
        scene: SceneUpdate<'a>,
    },
    StudioCheck(CheckReport),
    StudioComparison(Comparison),
    /// An example or a file that the team has asked to open. The team's stored work has not changed.
    StudioProgram {
        robot: Role,
        source: String,
    },
    StudioNames {
        names: Vec<String>,
    },
    Invitation {
        team: TeamId,
        code: String,
    },
    Invitations {
        invitations: Vec<Invitation>,
    },
    Source {
        team: TeamId,
        /// The number of the hand-in that `text` is, or `None` if `text` is the team's draft.
        hand_in: Option<usize>,
        /// The robot whose program `text` is, or `None` if `text` is a player.
        robot: Option<Role>,
        text: String,
    },
    Imported {
        team: TeamId,
        name: String,
    },
    /// The answer to loading a saved class. It has the teacher's key, since the class may be the first one.
    ClassLoaded {
        name: String,
        key: String,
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
pub struct RecognizedTeam {
    pub token: String,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Invitation {
    pub team: TeamId,
    pub code: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ClassView {
    pub is_open: bool,
    pub id: Option<ClassId>,
    pub name: Option<String>,
    pub takes_hand_ins: bool,
    pub tournament: Option<ContestView>,
    pub teacher: Option<TeachersView>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TeachersView {
    pub key: Option<String>,
    /// The names of all the classes.
    pub classes: Vec<String>,
    /// The numbers of the current class's tournaments.
    pub tournaments: Vec<u32>,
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
    /// How many different players the team has handed in, and the number from 1 of the one that counts.
    pub hand_ins: usize,
    pub counting: Option<usize>,
    pub has_robot_programs: bool,
    pub studio_steps: usize,
    pub mark: Option<TeamMark>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct HandInSummary {
    pub steps: Option<usize>,
    /// `None` if the player was written as code.
    pub cards: Option<Vec<Card>>,
    pub mark: Option<TeamMark>,
    /// Whether tournaments and matches use this hand-in.
    pub counts: bool,
    /// Whether the team's current work is this player.
    pub is_the_draft: bool,
}

impl HandInSummary {
    pub fn new(hand_in: &StoredHandIn, counts: bool, is_the_draft: bool) -> Self {
        Self {
            steps: hand_in.steps,
            cards: hand_in.player.cards.clone(),
            mark: hand_in.player.mark.clone(),
            counts,
            is_the_draft,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TeamView {
    pub id: TeamId,
    pub name: String,
    /// The `edit` number of the latest work that has been received. The other fields describe that work.
    pub edit: u64,
    /// The `edit` number of the latest work that has been stored.
    pub saved: u64,
    /// The error that keeps the team's work from being stored, if any.
    pub trouble: Option<PageWords>,
    /// The source code that is generated from the rule cards. `None` while the team writes code instead.
    pub cards_source: Option<String>,
    /// The grading report of the latest work that has been graded.
    pub report: Option<GradeReport>,
    pub hand_in: HandInState,
    pub hand_ins: Vec<HandInSummary>,
    pub practice: Option<PracticeView>,
    /// The status of the master's program and of the drawer's. `None` while they are being compiled.
    pub robot_programs: Option<[ProgramStatus; 2]>,
    pub studio_steps: Vec<StudioStep>,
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
    pub(super) number: u32,
    pub(super) played: usize,
    pub(super) games: usize,
    pub(super) mostly_repeats: bool,
    pub(super) standings: Vec<TeamStanding>,
    /// A few of the latest games, which the page plays while the tournament runs.
    pub(super) featured: Vec<ReplayedGame>,
    /// Why the first team is the champion. `None` while the tournament runs, and if no team has scored.
    pub(super) verdict: Option<Verdict>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct TeamStanding {
    pub(super) team: TeamId,
    pub(super) name: String,
    pub(super) mark: Option<TeamMark>,
    /// The number, from 1, of the hand-in that played.
    pub(super) hand_in: usize,
    /// `None` while the tournament runs.
    pub(super) strength: Option<Strength>,
    #[serde(skip)]
    pub(super) first_handed_in: Option<u32>,
    /// How many rows the team has moved up since the standings were last computed.
    pub(super) climbed: i32,
    #[serde(flatten)]
    pub(super) standing: Standing,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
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
