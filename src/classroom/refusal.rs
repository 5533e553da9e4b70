//! The error with which the classroom or the workshop refuses an action.

use serde::Serialize;

use super::problem::{PageWords, Problem};
use super::storage::StorageError;
use super::storage::journal::MatchName;
use crate::message::{Text, text};

#[derive(Debug, Serialize)]
#[serde(tag = "type", rename = "error")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Refusal {
    pub code: RefusalCode,
    /// The reason for the refusal. The WebSocket carries only its English translation.
    #[serde(serialize_with = "crate::message::in_english")]
    #[cfg_attr(test, ts(type = "string"))]
    pub text: Text,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub(super) words: Option<Box<PageWords>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum RefusalCode {
    BadMessage,
    NotAllowed,
    NotNow,
    IllegalMove,
    Failed,
}

impl Refusal {
    pub(super) fn new(code: RefusalCode, text: Text) -> Self {
        Self {
            code,
            text,
            words: None,
        }
    }

    /// A refusal for a malformed or invalid message. Only a program can send such a message, so the text is not
    /// translated.
    pub fn bad_message(text: impl ToString) -> Self {
        Self::new(RefusalCode::BadMessage, Text::verbatim(text))
    }

    pub fn illegal_move(text: Text) -> Self {
        Self::new(RefusalCode::IllegalMove, text)
    }

    pub fn not_allowed() -> Self {
        Self::new(RefusalCode::NotAllowed, text!("action.not_allowed"))
    }

    pub fn not_its_seat() -> Self {
        Self::new(
            RefusalCode::NotAllowed,
            Text::verbatim("a seat's connection can only send lab_play, for its own remote seat"),
        )
    }

    pub fn not_now() -> Self {
        Self::new(RefusalCode::NotNow, text!("action.not_now"))
    }

    pub fn failed(problem: impl Into<Problem>) -> Self {
        Self::because_of(&problem.into())
    }

    pub fn because_of(problem: &Problem) -> Self {
        Self {
            code: RefusalCode::Failed,
            text: problem.line(),
            words: Some(Box::new(problem.page_words())),
        }
    }
}

pub(super) fn match_name(typed: &str) -> Result<MatchName, Refusal> {
    typed
        .parse()
        .map_err(|_| Refusal::failed(StorageError::NoSuchMatch(typed.to_owned())))
}
