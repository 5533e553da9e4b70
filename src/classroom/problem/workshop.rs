//! The causes and cures of actions that the workshop refuses.

use super::entry::CatalogueEntry;
use super::files;
use crate::classroom::storage::StorageError;
use crate::games::players::aseba_script;
use crate::message::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorkshopProblem {
    NotOpen,
    /// The workshop is full. The value is its current number of teams.
    Full(usize),
    BadName,
    InvisibleName,
    NameTaken,
    WrongCode,
    HandInClosed,
    TooLarge,
    DoesNotCompile,
    NothingHandedIn,
    TooFewHandIns,
    TooManyHandIns,
    ClassNameTaken,
    NoSuchClass,
    NoRobotPrograms,
    RobotProgramTooLarge,
    RobotsInUse,
    TournamentRunning,
}

pub fn entry(problem: WorkshopProblem) -> CatalogueEntry {
    let ask_the_teacher = text!("workshop.ask_your_teacher");
    let (kind, cause, cure) = match problem {
        WorkshopProblem::NotOpen => ("not_open", text!("workshop.closed.cause"), ask_the_teacher),
        WorkshopProblem::Full(teams) => ("full", text!("workshop.full.cause", teams), text!("workshop.full.cure")),
        WorkshopProblem::BadName => (
            "bad_name",
            text!("workshop.name_length.cause"),
            text!("workshop.name_length.cure"),
        ),
        WorkshopProblem::InvisibleName => (
            "bad_name",
            text!("workshop.invisible_name.cause"),
            text!("workshop.invisible_name.cure"),
        ),
        WorkshopProblem::NameTaken => (
            "name_taken",
            text!("workshop.name_taken.cause"),
            text!("workshop.name_taken.cure"),
        ),
        WorkshopProblem::WrongCode => ("wrong_code", text!("workshop.wrong_code.cause"), ask_the_teacher),
        WorkshopProblem::HandInClosed => (
            "hand_in_closed",
            text!("workshop.hand_in_closed.cause"),
            ask_the_teacher,
        ),
        WorkshopProblem::TooLarge => ("too_large", aseba_script::too_large(), text!("workshop.too_large.cure")),
        WorkshopProblem::DoesNotCompile => (
            "does_not_compile",
            text!("workshop.mistake.cause"),
            text!("workshop.mistake.cure"),
        ),
        WorkshopProblem::NothingHandedIn => (
            "nothing_handed_in",
            text!("workshop.no_hand_in.cause"),
            text!("workshop.no_hand_in.cure"),
        ),
        WorkshopProblem::TooFewHandIns => (
            "too_few_hand_ins",
            text!("workshop.too_few_players.cause"),
            text!("workshop.too_few_players.cure"),
        ),
        WorkshopProblem::TooManyHandIns => (
            "too_many_hand_ins",
            text!("workshop.too_many_hand_ins.cause"),
            text!("workshop.too_many_hand_ins.cure"),
        ),
        WorkshopProblem::ClassNameTaken => (
            "class_name_taken",
            text!("workshop.class_name_taken.cause"),
            text!("workshop.class_name_taken.cure"),
        ),
        WorkshopProblem::NoSuchClass => (
            "no_such_class",
            text!("workshop.no_such_class.cause"),
            text!("workshop.no_such_class.cure"),
        ),
        WorkshopProblem::TournamentRunning => (
            "tournament_running",
            text!("workshop.tournament_running.cause"),
            text!("workshop.tournament_running.cure"),
        ),
        WorkshopProblem::NoRobotPrograms => (
            "no_robot_programs",
            text!("workshop.no_robot_programs.cause"),
            text!("workshop.no_robot_programs.cure"),
        ),
        WorkshopProblem::RobotProgramTooLarge => (
            "too_large",
            text!("workshop.robot_program_too_large"),
            text!("workshop.too_large.cure"),
        ),
        WorkshopProblem::RobotsInUse => (
            "robots_in_use",
            text!("workshop.robots_in_use.cause"),
            text!("workshop.robots_in_use.cure"),
        ),
    };
    CatalogueEntry::new(kind, cause, cure)
}

pub fn unsaved_work(error: &StorageError) -> CatalogueEntry {
    let cause = text!("workshop.unsaved_work.cause");
    let cure = text!("workshop.unsaved_work.cure");
    CatalogueEntry::new("unsaved_work", cause, cure).with_detail(files::entry(error).cause)
}
