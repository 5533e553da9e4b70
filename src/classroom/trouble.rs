//! The latest failure, as the page shows it.

use serde::Serialize;

use super::problem::{PageWords, Problem};

/// The reason why the last step failed, in the form that is sent to the page.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Trouble {
    pub kind: &'static str,
    pub text: String,
    pub words: PageWords,
}

impl From<&Problem> for Trouble {
    fn from(problem: &Problem) -> Self {
        Self {
            kind: problem.kind(),
            text: problem.line().english(),
            words: problem.page_words(),
        }
    }
}
