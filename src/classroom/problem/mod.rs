//! Everything that can go wrong for a user, and the one catalogue of its causes and cures.
//!
//! The lower layers report errors as plain enums, and this module maps each one to a [`CatalogueEntry`]. The `match`
//! expressions are exhaustive, so a problem that lacks a cause or a cure fails the build. The wording is in
//! `languages/`.

mod calibration;
mod commands;
mod entry;
mod files;
mod lab;
mod links;
mod robots;
mod stops;
mod usage;
mod workshop;

use std::io;

pub use commands::CommandProblem;
use entry::CatalogueEntry;
pub use lab::LabProblem;
pub use robots::{RobotPlace, RobotProblem, robot_name};
use serde::Serialize;
pub use usage::UsageProblem;
pub use workshop::WorkshopProblem;

use super::storage::StorageError;
use crate::aseba::aesl::ProgramError;
use crate::games::rules::Mark;
use crate::games::search::AgentError;
use crate::message::{Text, text};
use crate::robots::estimation::CalibrationError;
use crate::robots::table::{Role, Stop};
use crate::robots::transport::{LinkError, PortConflict};

#[derive(Debug)]
pub enum Problem {
    NoRobot,
    Link(LinkError),
    PortConflict(PortConflict),
    /// A problem with one robot, which `place` identifies.
    Robot {
        place: RobotPlace,
        problem: RobotProblem,
    },
    /// The table has stopped, and waits for somebody to fix the cause.
    Stop {
        stop: Stop,
        is_simulated: bool,
    },
    /// A stop that has ended the match.
    FinalStop {
        stop: Stop,
        is_simulated: bool,
    },
    Calibration(CalibrationError),
    Storage(StorageError),
    /// A stored calibration file that `doctor` could not read.
    StoredCalibration(StorageError),
    /// An error in a class's custom robot program.
    Program(ProgramError),
    Lab(LabProblem),
    /// A player program in a robot match has failed for this reason, and a person takes over its side.
    Forfeit(Text),
    /// A resumed match has this player on this side, but its journal does not hold the player's program.
    PlayerNotStored(Mark, String),
    /// The drawer runs a class's custom program, which cannot draw a team's custom mark.
    NoOwnMarks,
    Workshop(WorkshopProblem),
    /// Morpion is closing, and the workshop holds work that could not be written.
    UnsavedWork(StorageError),
    Command(CommandProblem),
    Usage(UsageProblem),
    /// The page cannot be served to other devices on the network.
    NoRoom(io::Error),
    /// The operating system has refused a resource, such as a thread.
    System(io::Error),
}

/// A problem as `doctor --json` prints it, always in English.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Finding {
    pub kind: &'static str,
    pub problem: String,
    pub cure: String,
}

/// A problem as the page shows it. It carries every translation, since each viewer chooses their own language.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PageWords {
    pub cause: Text,
    pub cure: Text,
    pub detail: Text,
}

impl Problem {
    pub fn at(place: impl ToString, problem: RobotProblem) -> Self {
        Self::Robot {
            place: RobotPlace {
                role: None,
                target: Some(place.to_string()),
            },
            problem,
        }
    }

    pub fn of(role: Role, problem: RobotProblem) -> Self {
        Self::Robot {
            place: RobotPlace {
                role: Some(role),
                target: None,
            },
            problem,
        }
    }

    pub fn kind(&self) -> &'static str {
        self.entry().kind
    }

    /// The problem as one line for a terminal: the robot concerned, if any, then the cause and the detail.
    pub fn line(&self) -> Text {
        let CatalogueEntry { cause, detail, .. } = self.entry();
        let parts = [self.place(), Some(cause), detail].into_iter().flatten();
        parts.reduce(|line, part| line.colon(&part)).expect("there is a cause")
    }

    pub fn cure_in_terminal(&self) -> Text {
        self.entry().cure.in_terminal
    }

    pub fn finding(&self) -> Finding {
        Finding {
            kind: self.kind(),
            problem: self.line().english(),
            cure: self.cure_in_terminal().english(),
        }
    }

    /// The problem in the page's words, which name a robot by its role if it has one.
    pub fn page_words(&self) -> PageWords {
        let place = match self {
            Self::Robot {
                place:
                    RobotPlace {
                        role: Some(role),
                        target: Some(_),
                    },
                ..
            } => Some(robot_name(*role)),
            _ => self.place(),
        };
        self.page_words_at(place)
    }

    /// Like [`Self::page_words`], with `place` as the name of the robot concerned.
    pub fn page_words_at(&self, place: Option<Text>) -> PageWords {
        let CatalogueEntry {
            cause, detail, cure, ..
        } = self.entry();
        let detail = [place, detail]
            .into_iter()
            .flatten()
            .reduce(|place, detail| place.colon(&detail));
        PageWords {
            cause: cause.as_sentence(),
            cure: cure.on_page,
            detail: detail.unwrap_or_default(),
        }
    }

    /// The target of the robot concerned, if the problem names one.
    pub fn target(&self) -> Option<&str> {
        let Self::Robot { place, .. } = self else { return None };
        place.target.as_deref()
    }

    fn place(&self) -> Option<Text> {
        let Self::Robot { place, .. } = self else { return None };
        let target = place.target.as_ref()?;
        Some(match place.role.map(robot_name) {
            Some(robot) => {
                text!("problem.robot_at_target", robot, target)
            }
            None => Text::verbatim(target),
        })
    }

    fn entry(&self) -> CatalogueEntry {
        match self {
            Self::NoRobot => links::no_robot(),
            Self::Link(error) => links::unopened(error),
            Self::PortConflict(conflict) => links::conflict(*conflict),
            Self::Robot { place, problem } => robots::entry(problem, place.role),
            Self::Stop { stop, is_simulated } => stops::waiting(stop, *is_simulated),
            Self::FinalStop { stop, is_simulated } => stops::ended(stop, *is_simulated),
            Self::Calibration(error) => calibration::entry(error),
            Self::Storage(error) => files::entry(error),
            Self::StoredCalibration(error) => CatalogueEntry {
                kind: "calibration",
                ..files::entry(error)
            },
            Self::Program(error) => files::program(error),
            Self::Lab(problem) => lab::entry(problem),
            Self::Forfeit(reason) => lab::forfeit(reason),
            Self::PlayerNotStored(side, player) => files::player_not_stored(*side, player),
            Self::UnsavedWork(error) => workshop::unsaved_work(error),
            Self::NoOwnMarks => files::no_own_marks(),
            Self::Workshop(problem) => workshop::entry(*problem),
            Self::Command(problem) => commands::entry(problem),
            Self::Usage(problem) => usage::entry(problem),
            Self::NoRoom(error) => links::no_room(error),
            Self::System(error) => {
                CatalogueEntry::new("failure", text!("problem.failure.cause"), text!("problem.failure.cure"))
                    .with_detail(Text::of_system_error(error))
            }
        }
    }
}

impl From<StorageError> for Problem {
    fn from(error: StorageError) -> Self {
        Self::Storage(error)
    }
}

impl From<LinkError> for Problem {
    fn from(error: LinkError) -> Self {
        Self::Link(error)
    }
}

impl From<ProgramError> for Problem {
    fn from(error: ProgramError) -> Self {
        Self::Program(error)
    }
}

impl From<AgentError> for Problem {
    fn from(error: AgentError) -> Self {
        Self::Lab(LabProblem::Agent(error))
    }
}

impl From<LabProblem> for Problem {
    fn from(problem: LabProblem) -> Self {
        Self::Lab(problem)
    }
}

impl From<WorkshopProblem> for Problem {
    fn from(problem: WorkshopProblem) -> Self {
        Self::Workshop(problem)
    }
}

impl From<CommandProblem> for Problem {
    fn from(problem: CommandProblem) -> Self {
        Self::Command(problem)
    }
}

impl From<UsageProblem> for Problem {
    fn from(problem: UsageProblem) -> Self {
        Self::Usage(problem)
    }
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        Self::System(error)
    }
}

#[cfg(test)]
mod tests;
