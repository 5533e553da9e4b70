//! Reports a command's failure: prints the problem's cause and remedy, and chooses the exit status.

use std::io;
use std::process::ExitCode;

use super::language::translated;
use super::output_streams::tell;
use crate::classroom::problem::{CommandProblem, LabProblem, Problem};
use crate::games::search::AgentError;
use crate::message::{Text, text};

#[derive(Debug)]
pub enum Failure {
    Problem(Box<Problem>),
    /// The command fails without a further message, because the failure was already reported or the output pipe is
    /// closed.
    Silent,
}

pub fn tell_error(problem: &Problem) {
    tell_problem(&text!("terminal.error"), problem);
}

pub fn tell_warning(problem: &Problem) {
    tell_problem(&warning(), problem);
}

pub fn warning() -> Text {
    text!("terminal.warning")
}

fn tell_problem(label: &Text, problem: &Problem) {
    tell(translated(&label.colon(&problem.line())));
    tell(translated(&problem.cure_in_terminal()));
}

impl Failure {
    pub fn of_output(error: io::Error) -> Self {
        // A broken pipe means that a reader such as `head` has read all that it wants, so no message is needed.
        if error.kind() == io::ErrorKind::BrokenPipe {
            Self::Silent
        } else {
            CommandProblem::CannotPrint(error).into()
        }
    }

    pub fn report(self) -> ExitCode {
        let Self::Problem(problem) = self else {
            return ExitCode::FAILURE;
        };
        tell_error(&problem);
        match *problem {
            // Usage errors exit with status 2, like the errors that clap finds itself.
            Problem::Usage(_) | Problem::Lab(LabProblem::Agent(AgentError::Name(_))) => ExitCode::from(2),
            _ => ExitCode::FAILURE,
        }
    }
}

impl<P: Into<Problem>> From<P> for Failure {
    fn from(problem: P) -> Self {
        Self::Problem(Box::new(problem.into()))
    }
}
