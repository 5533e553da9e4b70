//! The causes and cures of problems that end a terminal command, and never reach the page.

use std::io;
use std::path::{Path, PathBuf};

use super::entry::CatalogueEntry;
use crate::aseba::aesl::ProgramError;
use crate::classroom::storage::StorageError;
use crate::classroom::storage::recording_playback::PlaybackError;
use crate::message::{Text, text};

#[derive(Debug)]
pub enum CommandProblem {
    NobodyPressedEnter,
    CannotPrint(io::Error),
    NoRobotsChosen,
    CalibrationInterrupted,
    StopUnconfirmed,
    /// A signal ended the command before its work was complete.
    Interrupted,
    /// The output path holds a file that Morpion does not recognise as its own unmodified output.
    WouldOverwrite(PathBuf),
    OutputIsAnInput(PathBuf),
    /// The digest by which Morpion later recognises an output file as its own could not be stored.
    OutputNotRemembered(StorageError),
    CannotServePage {
        address: String,
        error: io::Error,
    },
    CannotListen {
        port: u16,
        error: io::Error,
    },
    CannotServeManager {
        port: u16,
        error: io::Error,
    },
    CannotReplay {
        path: PathBuf,
        error: PlaybackError,
    },
    /// A pen path file is invalid. `line` is the number of the faulty line, if the error is in one row.
    PenPath {
        path: PathBuf,
        line: Option<usize>,
        cause: Text,
    },
    NoSuchProgram(PathBuf),
    /// There is an error in a program or a world file that was passed to a command.
    Mistake(ProgramError),
    /// The program that the `run` command was running has stopped with this runtime fault.
    ProgramFault(Text),
    MatchesWentWrong(usize),
}

pub fn entry(problem: &CommandProblem) -> CatalogueEntry {
    let (cause, cure) = match problem {
        CommandProblem::NobodyPressedEnter => (
            text!("problem.nobody_pressed_enter.cause"),
            text!("problem.nobody_pressed_enter.cure"),
        ),
        CommandProblem::CannotPrint(error) => (
            text!("problem.cannot_print.cause", error),
            text!("problem.cannot_print.cure"),
        ),
        CommandProblem::NoRobotsChosen => (
            text!("problem.no_robots_chosen.cause"),
            text!("problem.no_robots_chosen.cure"),
        ),
        CommandProblem::CalibrationInterrupted => (
            text!("problem.calibration_interrupted.cause"),
            text!("problem.calibration_interrupted.cure"),
        ),
        CommandProblem::StopUnconfirmed => (
            text!("problem.stop_unconfirmed.cause"),
            text!("problem.stop_unconfirmed.cure"),
        ),
        CommandProblem::WouldOverwrite(path) => would_overwrite(path),
        CommandProblem::OutputIsAnInput(path) => {
            let path = path.display();
            (
                text!("problem.output_is_an_input.cause", path),
                text!("problem.output_is_an_input.cure"),
            )
        }
        CommandProblem::OutputNotRemembered(error) => output_not_remembered(error),
        CommandProblem::Interrupted => (text!("problem.interrupted.cause"), text!("problem.interrupted.cure")),
        CommandProblem::CannotServePage { address, error } => (
            text!("problem.cannot_serve_page.cause", address, error),
            text!("problem.cannot_serve_page.cure"),
        ),
        CommandProblem::CannotListen { port, error } => (
            text!("problem.cannot_listen.cause", port, error),
            text!("problem.cannot_listen.cure"),
        ),
        CommandProblem::CannotServeManager { port, error } => (
            text!("problem.cannot_serve_device_manager.cause", port, error),
            text!("problem.cannot_serve_device_manager.cure"),
        ),
        CommandProblem::CannotReplay { path, error } => cannot_replay(path, error),
        CommandProblem::PenPath { path, line, cause } => {
            let place = match line {
                Some(line) => format!("{}:{line}", path.display()),
                None => path.display().to_string(),
            };
            (Text::verbatim(place).colon(cause), text!("problem.pen_path.cure"))
        }
        CommandProblem::NoSuchProgram(path) => {
            let path = path.display();
            (
                text!("problem.no_such_file.cause", path),
                text!("problem.no_such_file.cure"),
            )
        }
        CommandProblem::Mistake(error) => (error.report().clone(), correct_it()),
        CommandProblem::ProgramFault(fault) => (fault.clone(), correct_it()),
        CommandProblem::MatchesWentWrong(count) => (
            Text::plural(
                *count,
                text!("problem.wrong_matches.cause.one"),
                text!("problem.wrong_matches.cause.many", count),
            ),
            text!("problem.wrong_matches.cure"),
        ),
    };
    CatalogueEntry::new("command", cause, cure)
}

fn correct_it() -> Text {
    text!("problem.world.cure")
}

fn would_overwrite(path: &Path) -> (Text, Text) {
    let path = path.display();
    (
        text!("problem.would_overwrite.cause", path),
        text!("problem.would_overwrite.cure"),
    )
}

fn output_not_remembered(error: &StorageError) -> (Text, Text) {
    let cause = text!("problem.output_not_remembered.cause");
    (
        match error {
            StorageError::Io { path, error, .. } => {
                cause.colon(&Text::verbatim(format!("{}: {error}", path.display())))
            }
            _ => cause,
        },
        text!("problem.output_not_remembered.cure"),
    )
}

fn cannot_replay(path: &Path, error: &PlaybackError) -> (Text, Text) {
    let detail = match error {
        PlaybackError::Io(error) => Text::of_system_error(error),
        PlaybackError::Line(line, error) => {
            text!("problem.recording.bad_line", line, error)
        }
        PlaybackError::Newer => text!("problem.recording.newer"),
        PlaybackError::NoMatch => text!("problem.recording.not_a_match"),
        PlaybackError::NoBeginning => text!("problem.recording.beginning_missing"),
        PlaybackError::Program(error) => error.report().clone(),
        PlaybackError::Diverges { seconds, version } => {
            text!("problem.recording.differs", seconds = format!("{seconds:.3}"), version)
        }
    };
    let path = path.display();
    (
        text!("problem.recording.cause", path).colon(&detail),
        text!("problem.recording.cure"),
    )
}
