//! The causes and cures of command-line mistakes that the argument parser cannot detect.

use std::path::PathBuf;

use super::entry::CatalogueEntry;
use crate::message::{Text, text};
use crate::robots::transport::target::Endpoint;

#[derive(Debug)]
pub enum UsageProblem {
    NoSuchProfile(String),
    /// An option that applies only to simulated robots was given with real robots.
    NotSimulated,
    OnePlaceForBoth(Endpoint),
    OneFileForTwoOutputs(PathBuf),
    PaperIsNotSvg(PathBuf),
    UnknownSheetFormat(PathBuf),
    EmptySweep,
    /// `flash` was given no calibration, and its options do not allow it to drive the drawer to measure one.
    FlashNeedsFigures,
    PersonInTheArena,
    TournamentSize,
    TournamentOfPairs,
    /// A user-written player or a team's custom mark was combined with `--standalone`, though both need a host.
    NeedsAHost,
    WorldWithoutRobots,
    NoProgramToRun,
    /// Options for one robot were given with a folder, or options for two robots with a file.
    OptionsOfRun,
    NoSuchColumn(Text),
    BadPosition(Text),
    /// The game's name is unknown. Like `IllegalMove`, this variant holds an error message from the games, which lists
    /// the valid names.
    NoSuchGame(Text),
    IllegalMove {
        number: usize,
        words: Text,
    },
}

pub fn entry(problem: &UsageProblem) -> CatalogueEntry {
    let (cause, cure) = match problem {
        UsageProblem::NoSuchProfile(name) => (
            text!("usage.no_such_profile.cause", name),
            text!("usage.no_such_profile.cure"),
        ),
        UsageProblem::WorldWithoutRobots => (text!("usage.no_thymio.cause"), text!("usage.no_thymio.cure")),
        UsageProblem::NoProgramToRun => (text!("usage.no_program.cause"), text!("usage.no_program.cure")),
        UsageProblem::OptionsOfRun => (text!("usage.options_of_run.cause"), text!("usage.options_of_run.cure")),
        UsageProblem::NoSuchColumn(cause) => (cause.clone(), text!("usage.columns.cure")),
        UsageProblem::TournamentOfPairs => (text!("usage.not_for_two.cause"), text!("usage.not_for_two.cure")),
        UsageProblem::TournamentSize => (
            text!("usage.tournament_size.cause"),
            text!("usage.tournament_size.cure"),
        ),
        UsageProblem::NeedsAHost => (text!("usage.needs_host.cause"), text!("usage.needs_host.cure")),
        UsageProblem::NotSimulated => (
            text!("usage.simulator_options.cause"),
            text!("usage.simulator_options.cure"),
        ),
        UsageProblem::OnePlaceForBoth(endpoint) => (
            text!("usage.same_target.cause", endpoint),
            text!("usage.same_target.cure"),
        ),
        UsageProblem::OneFileForTwoOutputs(path) => {
            let path = path.display();
            (
                text!("usage.one_file_for_two_outputs.cause", path),
                text!("usage.one_file_for_two_outputs.cure"),
            )
        }
        UsageProblem::PaperIsNotSvg(path) => {
            let path = path.display();
            (
                text!("usage.paper_format.cause"),
                text!("usage.paper_format.cure", path),
            )
        }
        UsageProblem::UnknownSheetFormat(path) => {
            let path = path.display();
            (
                text!("usage.sheet_format.cause", path),
                text!("usage.sheet_format.cure"),
            )
        }
        UsageProblem::EmptySweep => (text!("usage.no_such_act.cause"), text!("usage.no_such_act.cure")),
        UsageProblem::FlashNeedsFigures => (
            text!("usage.needs_calibration.cause"),
            text!("usage.needs_calibration.cure"),
        ),
        UsageProblem::PersonInTheArena => (text!("usage.agents_only.cause"), text!("usage.agents_only.cure")),
        UsageProblem::NoSuchGame(words) => (text!("usage.unknown_game.cause").colon(words), choose_one_of_those()),
        UsageProblem::BadPosition(cause) => (
            text!("usage.unreadable_position.cause").colon(cause),
            text!("usage.unreadable_position.cure"),
        ),
        UsageProblem::IllegalMove { number, words } => (
            text!("usage.move_number", number).colon(words),
            text!("usage.illegal_move.cure"),
        ),
    };
    CatalogueEntry::new("usage", cause, cure)
}

fn choose_one_of_those() -> Text {
    text!("usage.unknown_game.cure")
}
