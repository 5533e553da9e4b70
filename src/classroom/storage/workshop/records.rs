//! What the workshop stores about classes, teams and tournaments, and how the records of format 1 are converted.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::FIRST_CLASS;
use crate::aseba::aesl::{ProgramError, ProgramFile};
use crate::games::contests::tournament::TournamentGame;
use crate::games::players::hand_in::HandIn;
use crate::games::players::rule_cards::{Card, CardProgram};
use crate::games::players::strength::Strength;
use crate::games::players::team_mark::TeamMark;
use crate::message::Language;
use crate::robots::own_programs::OwnPrograms;
use crate::robots::table::Role;

pub type ClassId = u32;
/// A team's id, which is unique within its class.
pub type TeamId = u32;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClassList {
    /// The secret key that identifies the teacher.
    pub key: String,
    /// The URL at which the teams have the page open.
    pub room: Option<String>,
    /// The class whose teams can enter. After a class has been erased there is none, until the teacher chooses one.
    pub current: Option<ClassId>,
    pub classes: Vec<ClassEntry>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClassEntry {
    pub id: ClassId,
    pub name: String,
    pub takes_hand_ins: bool,
}

/// All the teams and tournaments of one class.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct WholeClass {
    pub teams: BTreeMap<TeamId, StoredTeam>,
    pub tournaments: Vec<StoredTournament>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredTeam {
    pub name: String,
    /// The secret token that gives a device access to this team.
    pub token: String,
    pub work: Work,
    /// How many grading steps the team's work passed when it was last graded.
    pub steps: usize,
    /// Each different player that the team has handed in, from the oldest to the newest.
    pub hand_ins: Vec<StoredHandIn>,
    /// The index in `hand_ins` of the player that was handed in last. Tournaments and matches use that player.
    pub counting: usize,
    /// The steps of the robot studio that the team has passed, with any version of its programs.
    #[serde(default)]
    pub studio_steps: BTreeSet<StudioStep>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredHandIn {
    #[serde(flatten)]
    pub player: HandIn,
    /// How many grading steps the player passes. `None` until the player is graded.
    pub steps: Option<usize>,
    /// The hand-in's place among all the hand-ins of its class, from 1. `None` if it came from a file.
    pub sequence: Option<u32>,
}

/// A team's work in progress on its player and on its robots' programs. The rule cards and the code are both kept, so switching between them loses
/// nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Work {
    pub cards: Vec<Card>,
    pub code: String,
    pub uses_code: bool,
    pub mark: Option<TeamMark>,
    /// The language of the comments in the code that is generated from the rule cards.
    pub language: Language,
    pub master: String,
    pub drawer: String,
    /// The robot that the lesson's worked solution plays, in place of the team's own program.
    pub stand_in: Option<Role>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredTournament {
    /// The teams in the tournament. Each game refers to its players by their indexes in this list.
    pub teams: Vec<TeamId>,
    pub games: Vec<TournamentGame>,
    /// For each of `teams`, the player that took part. The list is empty in format 1, in which a team had one hand-in.
    pub entries: Vec<TournamentEntry>,
    /// The team that won the drawing of lots, if lots were drawn among equal teams.
    pub drawn_by_lot: Option<TeamId>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TournamentEntry {
    /// The player's index among its team's hand-ins.
    pub hand_in: usize,
    /// `None` until the player has been measured.
    pub strength: Option<Strength>,
    /// The lowest [`StoredHandIn::sequence`] with which any team of the class has handed in this program.
    pub first_handed_in: Option<u32>,
}

#[derive(Deserialize)]
pub(super) struct ClassOfFormat1 {
    key: String,
    takes_hand_ins: bool,
    room: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct TeamOfFormat1 {
    name: String,
    token: String,
    work: Work,
    steps: usize,
    hand_in: Option<HandIn>,
    hand_in_steps: Option<usize>,
}

/// A step of the robot studio. The drawer's six come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum StudioStep {
    Drive,
    Turn,
    Figures,
    GoToCell,
    NineMarks,
    StopOnLine,
    Choice,
    ColumnAndRow,
    TakenCell,
    SendAndWait,
    WinAndDraw,
    LightAndSound,
}

impl ClassList {
    pub(super) fn from_format_1(class: ClassOfFormat1) -> Self {
        Self {
            key: class.key,
            room: class.room,
            current: Some(FIRST_CLASS),
            classes: vec![ClassEntry {
                takes_hand_ins: class.takes_hand_ins,
                ..ClassEntry::new(FIRST_CLASS, ClassEntry::UNNAMED.to_owned())
            }],
        }
    }

    pub fn current_class(&self) -> Option<&ClassEntry> {
        self.classes.iter().find(|class| Some(class.id) == self.current)
    }
}

impl ClassEntry {
    /// The name of a first class that the teacher has not named.
    pub const UNNAMED: &str = "Class 1";

    pub fn new(id: ClassId, name: String) -> Self {
        Self {
            id,
            name,
            takes_hand_ins: true,
        }
    }
}

impl From<TeamOfFormat1> for StoredTeam {
    fn from(team: TeamOfFormat1) -> Self {
        let steps = team.hand_in_steps;
        Self {
            name: team.name,
            token: team.token,
            work: team.work,
            steps: team.steps,
            hand_ins: Vec::from_iter(team.hand_in.map(|player| StoredHandIn {
                player,
                steps,
                sequence: None,
            })),
            ..Self::default()
        }
    }
}

impl StoredTeam {
    /// The hand-in that tournaments and matches use. `None` if the team has handed nothing in.
    pub fn counting_hand_in(&self) -> Option<&StoredHandIn> {
        self.hand_ins.get(self.counting)
    }

    /// Makes `player` the hand-in that counts. A player that was handed in before is not stored a second time.
    pub fn hand_in(&mut self, player: HandIn, sequence: Option<u32>) {
        let earlier = self.hand_ins.iter().position(|given| given.player.is_same_as(&player));
        self.counting = earlier.unwrap_or(self.hand_ins.len());
        if earlier.is_none() {
            self.hand_ins.push(StoredHandIn {
                player,
                steps: None,
                sequence,
            });
        }
    }
}

impl Work {
    /// The work from which `player` can be edited further.
    pub fn of_player(player: &HandIn) -> Self {
        let cards = player.cards.clone();
        Self {
            uses_code: cards.is_none(),
            code: if cards.is_none() {
                player.source.clone()
            } else {
                String::new()
            },
            cards: cards.unwrap_or_default(),
            mark: player.mark.clone(),
            language: player.language_of_cards().unwrap_or_default(),
            ..Self::default()
        }
    }

    /// The team's own program for a robot.
    pub fn robot_program(&self, role: Role) -> ProgramFile {
        ProgramFile::plain(&role.to_string(), [&self.master, &self.drawer][role as usize])
    }

    pub fn has_robot_programs(&self) -> bool {
        !self.master.trim().is_empty() || !self.drawer.trim().is_empty()
    }

    /// The two programs that run together. Fails if one does not compile.
    pub fn robot_programs(&self) -> Result<OwnPrograms, ProgramError> {
        OwnPrograms::new(Role::BOTH.map(|role| (self.stand_in != Some(role)).then(|| self.robot_program(role))))
    }

    pub fn card_program(&self) -> Option<CardProgram> {
        (!self.uses_code).then(|| CardProgram::new(&self.cards, self.language))
    }

    pub fn to_hand_in(&self) -> HandIn {
        HandIn {
            source: self
                .card_program()
                .map_or_else(|| self.code.clone(), |program| program.source),
            cards: (!self.uses_code).then(|| self.cards.clone()),
            mark: self.mark.clone(),
        }
    }
}
